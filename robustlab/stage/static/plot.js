// A Plotly figure whose scatter traces change from frame to frame, over an optional image.

const DASHES = { dot: "2 3", dash: "7 4", longdash: "11 4", dashdot: "8 3 2 3", longdashdot: "11 3 2 3" };
const SYMBOLS = {
  circle: "●", square: "■", diamond: "◆", cross: "✚", x: "✖", star: "★",
  "triangle-up": "▲", "triangle-down": "▼", arrow: "➤",
  "circle-open": "○", "square-open": "□", "diamond-open": "◇", "star-open": "☆",
  "triangle-up-open": "△", "triangle-down-open": "▽", "x-thin": "×", "cross-thin": "+",
};

function legendKey(trace) {
  const key = element("span", "key");
  const { line = {}, marker = {} } = trace;
  if (trace.fill) {
    key.style.cssText = `background:${trace.fillcolor};height:.8em;border-radius:.15em`;
    if (line.width) key.style.outline = `1px solid ${line.color}`;
  } else if (trace.mode.includes("lines")) {
    const stroke = `stroke="${line.color}" stroke-width="3" stroke-dasharray="${DASHES[line.dash] ?? ""}"`;
    key.innerHTML = `<svg viewBox="0 0 24 12"><path d="M0 6h24" ${stroke}/></svg>`;
  } else {
    key.textContent = SYMBOLS[marker.symbol] ?? "●";
    key.style.cssText = `color:${marker.color};width:auto`;
  }
  return key;
}

class PlotPanel {
  constructor(node, spec, stage) {
    Object.assign(this, { spec, stage, names: Object.keys(spec.traces), shown: {} });
    const legend = element("div", "legend", node);
    for (const trace of Object.values(spec.traces).filter((each) => each.meta?.legend)) {
      element("span", "", legend).append(legendKey(trace), trace.meta.legend);
    }
    this.box = element("div", "body", node);
    this.canvas = element("canvas", "underlay", this.box);
    this.figure = element("div", "figure", this.box);
    if (spec.clicks) {
      this.box.classList.add("clickable");
      this.box.onclick = (event) => this.click(event);
    }
    // The title or the legend may wrap, so the figure follows its own box and not the window.
    this.observer = new ResizeObserver(() => this.update && this.size !== this.measure() && this.build());
    this.observer.observe(this.box);
  }

  measure() {
    return `${this.box.clientWidth} ${this.box.clientHeight}`;
  }

  // A full redraw: at first, after a resize, and when the result is hidden or revealed.
  build() {
    const { clientWidth: width, clientHeight: height } = this.box;
    if (!width || !height) return;
    const style = getComputedStyle(this.box);
    const font = { ...this.spec.layout.font, family: style.fontFamily, size: 0.92 * parseFloat(style.fontSize) };
    const layout = { ...structuredClone(this.spec.layout), width, height, font };
    for (const axis of Object.values(layout)) if (axis?.title?.text) axis.title.font = { size: font.size };
    const data = this.names.map((name) => {
      const first = this.spec.traces[name];
      return { ...structuredClone(first), visible: !this.stage.hidden || !!first.meta?.given };
    });
    this.names.forEach((name, i) => merge(data[i], this.part(name)));
    this.shown = this.update;
    this.size = this.measure();
    this.hidden = this.stage.hidden;
    Plotly.react(this.figure, data, layout, { staticPlot: true }).then(() => this.placeUnderlay());
  }

  placeUnderlay() {
    const { xaxis: x, yaxis: y } = this.figure._fullLayout ?? {};
    if (!x) return;
    this.canvas.style.cssText = `left:${x._offset}px;top:${y._offset}px;width:${x._length}px;height:${y._length}px`;
  }

  draw(update) {
    this.update = update;
    paint(this.canvas, update.image);
    if (!this.size || this.hidden !== this.stage.hidden) return this.build();
    const traces = this.names.flatMap((name, i) => (same(update[name], this.shown[name]) ? [] : [i]));
    this.shown = update;
    for (const i of traces) this.move(i, this.part(this.names[i]));
  }

  // What this frame gives a trace. Plotly drops one that has no points, so an empty trace gets a blank point.
  part(name) {
    const { x, y } = this.spec.traces[name];
    const part = { x, y, ...this.update[name] };
    return part.x?.length && part.y?.length ? part : { ...part, x: [null], y: [null] };
  }

  // Plotly.animate spends most of its time working out every style again. Its last two steps are
  // enough: place the trace's points, and draw it. Several at once would be restacked above the rest.
  move(i, part) {
    const { figure } = this;
    const trace = figure._fullData[i];
    if (trace.visible !== true) return;
    merge(figure.data[i], part);
    merge(trace, { ...part, _length: Math.min(part.x.length, part.y.length) });
    figure.calcdata[i] = trace._module.calc(figure, trace);
    Object.assign(figure.calcdata[i][0], { trace, t: {} });
    // Plotly empties any subplot that gets no trace, so each of the others draws one of its own again.
    const bySubplot = (each) => [each.xaxis + each.yaxis, each.index];
    const drawn = new Map([...figure._fullData.filter((each) => each.visible === true), trace].map(bySubplot));
    figure._fullLayout._basePlotModules[0].plot(figure, [...drawn.values()], { duration: 0 });
  }

  click(event) {
    const box = this.box.getBoundingClientRect();
    const { xaxis, yaxis } = this.figure._fullLayout;
    const [x, y] = [[xaxis, event.clientX - box.left], [yaxis, event.clientY - box.top]].map(([axis, pixel]) => {
      const along = pixel - axis._offset;
      if (along < 0 || along > axis._length) return null;
      // Keep only the digits that a pixel can tell apart, for a short link.
      const [value, step] = [axis.p2d(along), Math.abs(axis.p2d(along + 1) - axis.p2d(along))];
      return +value.toPrecision(Math.min(15, Math.max(1, Math.ceil(Math.log10(Math.abs(value) / step)) + 1)));
    });
    if (x !== null && y !== null) this.stage.host.click?.({ key: this.spec.clicks, x, y });
  }

  close() {
    this.observer.disconnect();
    Plotly.purge(this.figure);
  }
}

// Neighbouring frames often repeat a trace, and comparing is far cheaper than drawing.
function same(a, b) {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
}

function merge(target, source) {
  for (const [key, value] of Object.entries(source)) {
    if (value?.constructor === Object) merge((target[key] ??= {}), value);
    else target[key] = value;
  }
}
