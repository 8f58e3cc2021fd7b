// A Plotly figure whose scatter traces change from frame to frame, over an optional image.

import { steadied } from "./axes.js";
import { element } from "./dom.js";
import { drawLegend } from "./legend.js";
import { paint } from "./pictures.js";
import { listenForClicks } from "./pointer.js";

/** @implements {Panel} */
export class PlotPanel {
  /** @type {Update | null} */
  update = null;
  hidden = false;
  /** What the figure on the screen was drawn from, or null if it must be drawn afresh.
   * @type {{ size: string, hidden: boolean, parts: Trace[] } | null} */
  drawn = null;

  /**
   * @param {HTMLElement} node
   * @param {PanelSpec} spec
   * @param {Host} host
   */
  constructor(node, spec, host) {
    this.spec = spec;
    this.legend = element("div", "legend", node);
    this.entries = drawLegend(this.legend, spec.traces);
    this.box = element("div", "body", node);
    this.canvas = element("canvas", "underlay", this.box);
    /** @type {any} */
    this.figure = element("div", "figure", this.box);
    if (spec.clicks && host.click) {
      this.box.classList.add("clickable");
      listenForClicks(this.box, this.figure, (text, held) => host.click?.(spec.clicks, text, held));
    }
    // The title or the legend may wrap, so the figure follows its own box and not the window.
    this.observer = new ResizeObserver(() => this.update && this.drawn?.size !== this.measure() && this.build());
    this.observer.observe(this.box);
  }

  /**
   * Other settings often change only the traces' points, which can be moved without a redraw.
   * @param {PanelSpec} spec
   * @param {boolean} isHeld A control is being dragged, so the axes stay put where they can.
   */
  adopt(spec, isHeld) {
    /** @param {PanelSpec} each */
    const styles = (each) => Object.values(each.traces).map(({ x, y, text, customdata, ...style }) => style);
    const isRestyled = !same(styles(spec), styles(this.spec));
    // An image behind the traces fills exactly the axes that it was made for.
    const layout = isHeld && !this.update?.image ? steadied(spec.layout, this.spec.layout) : spec.layout;
    if (isRestyled || !same(Object.keys(spec.traces), Object.keys(this.spec.traces)))
      this.entries = drawLegend(this.legend, spec.traces);
    if (isRestyled || !same(layout, this.spec.layout)) this.drawn = null;
    this.spec = { ...spec, layout };
  }

  measure() {
    return `${this.box.clientWidth} ${this.box.clientHeight}`;
  }

  /** Each trace's points in the present frame. Plotly drops a trace without any, so it gets a blank one. */
  parts() {
    return Object.entries(this.spec.traces).map(([name, { x, y, text, customdata }]) => {
      const part = { x, y, ...(text && { text }), customdata, ...this.update?.[name] };
      const hasPoints = part.x?.length && part.y?.some((/** @type {unknown} */ value) => value !== null);
      this.entries.get(name)?.classList.toggle("absent", !hasPoints && !this.hidden);
      return hasPoints ? part : { ...part, x: [null], y: [null] };
    });
  }

  /**
   * @param {Update} update
   * @param {boolean} hidden
   */
  draw(update, hidden) {
    Object.assign(this, { update, hidden });
    paint(this.canvas, update.image);
    const { drawn } = this;
    if (drawn?.hidden !== hidden) return this.build();
    this.parts().forEach((part, i) => {
      if (!same(part, drawn.parts[i])) this.move(i, part);
      drawn.parts[i] = part;
    });
  }

  /** A full redraw: at first, after a resize, and when the result is hidden or revealed. */
  build() {
    const parts = this.parts();
    const { clientWidth: width, clientHeight: height } = this.box;
    if (!width || !height) return;
    const style = getComputedStyle(this.box);
    const font = { ...this.spec.layout.font, family: style.fontFamily, size: 0.92 * parseFloat(style.fontSize) };
    const layout = { ...structuredClone(this.spec.layout), width, height, font };
    for (const axis of Object.values(layout)) if (axis?.title?.text) axis.title.font = { size: font.size };
    const data = Object.values(this.spec.traces).map(({ x, y, ...first }, i) =>
      merge({ ...structuredClone(first), visible: !this.hidden || !!first.meta?.given }, parts[i]),
    );
    this.drawn = { size: this.measure(), hidden: this.hidden, parts };
    Plotly.react(this.figure, data, layout, { staticPlot: true }).then(() => this.placeUnderlay());
  }

  placeUnderlay() {
    const { xaxis: x, yaxis: y } = this.figure._fullLayout ?? {};
    if (!x) return;
    this.canvas.style.cssText = `left:${x._offset}px;top:${y._offset}px;width:${x._length}px;height:${y._length}px`;
  }

  /**
   * Plotly.animate spends most of its time working out every style again. Its last two steps are
   * enough: place the trace's points, and draw it. Several at once would be restacked above the rest.
   * @param {number} i
   * @param {Trace} part
   */
  move(i, part) {
    const { figure } = this;
    const trace = figure._fullData[i];
    if (trace.visible !== true) return;
    merge(figure.data[i], part);
    merge(trace, { ...part, _length: Math.min(part.x.length, part.y.length) });
    figure.calcdata[i] = trace._module.calc(figure, trace);
    Object.assign(figure.calcdata[i][0], { trace, t: {} });
    // Plotly empties any subplot that gets no trace, so each of the others draws one of its own again.
    const shown = [...figure._fullData.filter((/** @type {Trace} */ each) => each.visible === true), trace];
    const bySubplot = new Map(shown.map((each) => [each.xaxis + each.yaxis, each.index]));
    figure._fullLayout._basePlotModules[0].plot(figure, [...bySubplot.values()], { duration: 0 });
  }

  close() {
    this.observer.disconnect();
    Plotly.purge(this.figure);
  }
}

/**
 * Neighbouring frames often repeat a trace, and comparing is far cheaper than drawing.
 * @param {any} a
 * @param {any} b
 * @returns {boolean}
 */
function same(a, b) {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
}

/**
 * @param {Trace} target
 * @param {Trace} source
 */
function merge(target, source) {
  for (const [key, value] of Object.entries(source)) {
    target[key] = value?.constructor === Object ? merge(target[key] ?? {}, value) : value;
  }
  return target;
}
