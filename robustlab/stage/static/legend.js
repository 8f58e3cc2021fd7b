// A plot's legend. It is ours because Plotly's cannot wrap above the axes.

import { element } from "./dom.js";

/** @type {Record<string, string>} */
const DASHES = { dot: "2 3", dash: "7 4", longdash: "11 4", dashdot: "8 3 2 3", longdashdot: "11 3 2 3" };
/** @type {Record<string, string>} */
// biome-ignore format: a table
const SYMBOLS = {
  circle: "●", square: "■", diamond: "◆", cross: "✚", x: "✖", star: "★",
  "triangle-up": "▲", "triangle-down": "▼", arrow: "➤",
  "circle-open": "○", "square-open": "□", "diamond-open": "◇", "star-open": "☆",
  "triangle-up-open": "△", "triangle-down-open": "▽", "x-thin": "×", "cross-thin": "+",
};

/** @param {Trace} trace */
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

/**
 * Fill `node` with an entry for each named trace, and return the entries by trace.
 * @param {HTMLElement} node
 * @param {Record<string, Trace>} traces
 */
export function drawLegend(node, traces) {
  node.replaceChildren();
  /** @type {Map<string, HTMLElement>} */
  const entries = new Map();
  for (const [name, trace] of Object.entries(traces).filter(([, each]) => each.meta?.legend)) {
    const entry = element("span", "", node);
    entry.append(legendKey(trace), trace.meta.legend);
    entries.set(name, entry);
  }
  return entries;
}
