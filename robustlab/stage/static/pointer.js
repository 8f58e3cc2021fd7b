// Clicks and drags on a plot, turned into the text that stage/clicks.py reads.

const REACH_PX = 11;
const DRAG_PX = 4;

/**
 * The value at a pixel along one of Plotly's axes, with only the digits that a pixel can tell apart.
 * @param {any} axis
 * @returns {(pixel: number) => number}
 */
function reader(axis) {
  // Copied, so that a drag keeps its scale if the axis is redrawn meanwhile.
  const [length, low, high, isLog] = [axis._length, axis.p2l(0), axis.p2l(axis._length), axis.type === "log"];
  /** @param {number} pixel */
  const at = (pixel) => {
    const along = low + ((high - low) * pixel) / length;
    return isLog ? 10 ** along : along;
  };
  return (pixel) => {
    const inside = Math.max(0, Math.min(pixel, length));
    const digits = Math.ceil(Math.log10(Math.abs(at(inside) / (at(inside + 1) - at(inside))))) + 1;
    return +at(inside).toPrecision(Math.min(15, Math.max(1, digits)));
  };
}

/**
 * What lies under the pointer: null outside the axes.
 * @param {any} figure
 * @param {MouseEvent} event
 */
function under(figure, event) {
  const { xaxis, yaxis } = figure._fullLayout ?? {};
  if (!xaxis) return null;
  const box = figure.getBoundingClientRect();
  const [left, top] = [box.left + xaxis._offset, box.top + yaxis._offset];
  const [x, y] = [event.clientX - left, event.clientY - top];
  if (x < 0 || x > xaxis._length || y < 0 || y > yaxis._length) return null;
  /** @type {Trace[]} */
  const numbered = figure.data.filter((/** @type {Trace} */ trace) => trace.customdata);
  const points = numbered
    .filter((trace) => trace.visible)
    .flatMap((trace) =>
      trace.customdata.map((/** @type {number} */ id, /** @type {number} */ i) => {
        const isDrawn = trace.x[i] != null && trace.y[i] != null;
        return { id, distance: isDrawn ? Math.hypot(xaxis.d2p(trace.x[i]) - x, yaxis.d2p(trace.y[i]) - y) : Infinity };
      }),
    );
  const [nearest] = points.filter((point) => point.distance <= REACH_PX).sort((a, b) => a.distance - b.distance);
  const [readX, readY] = [reader(xaxis), reader(yaxis)];
  return {
    /** @type {number | undefined} */
    point: nearest?.id,
    hasPoints: numbered.length > 0,
    place: (/** @type {MouseEvent} */ at) => `${readX(at.clientX - left)}_${readY(at.clientY - top)}`,
  };
}

/**
 * @param {HTMLElement} box
 * @param {HTMLElement} figure
 * @param {(text: string, held: boolean) => void} report
 */
export function listenForClicks(box, figure, report) {
  let dragged = false;
  box.onpointermove = (event) => box.classList.toggle("grab", under(figure, event)?.point !== undefined);
  box.onpointerdown = (down) => {
    dragged = false;
    const target = under(figure, down);
    if (target?.point === undefined || down.button) return;
    const holding = new AbortController();
    /** @param {PointerEvent} event */
    const follow = (event) => {
      dragged ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG_PX;
      const held = event.type === "pointermove";
      if (dragged) report(`${target.place(event)}_m${target.point}`, held);
      if (!held) holding.abort();
    };
    for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
      window.addEventListener(type, follow, { signal: holding.signal });
    }
  };
  // A finger on a point drags the point, and not the page.
  box.addEventListener("touchstart", (event) => event.touches.length === 1 && holdStill(box, figure, event));
  box.onclick = (event) => {
    const target = under(figure, event);
    if (!target || dragged || event.detail > 1) return; // A double click counts once.
    const act = target.point !== undefined ? `_r${target.point}` : target.hasPoints ? "_a" : "";
    report(target.place(event) + act, false);
  };
}

/**
 * @param {HTMLElement} box
 * @param {HTMLElement} figure
 * @param {TouchEvent} start
 */
function holdStill(box, figure, start) {
  const isOnPoint = under(figure, /** @type {any} */ (start.touches[0]))?.point !== undefined;
  box.ontouchmove = isOnPoint ? (event) => event.preventDefault() : null;
}
