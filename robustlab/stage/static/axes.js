// Keeping a plot's axes still while a control is dragged, although each value comes with ranges of its own.

/** An axis stays while the new range lies within it and fills at least this share of it. */
const LEAST_SHARE = 0.55;
/** An axis that must grow takes this share more, for the values to come. */
const SPARE = 0.15;

/**
 * @param {Record<string, any>} axis
 * @param {Record<string, any>} before
 */
function steadyAxis(axis, before) {
  const [[low, high], [oldLow, oldHigh]] = [axis.range, before.range];
  const length = high - low;
  if (length <= 0 || axis.ticktext || axis.type !== before.type || axis.title?.text !== before.title?.text) return axis;
  if (low < oldLow || high > oldHigh) {
    const [below, above] = [low < oldLow, high > oldHigh].map((grows) => (grows ? SPARE * length : 0));
    return { ...axis, range: [low - below, high + above] };
  }
  return length >= LEAST_SHARE * (oldHigh - oldLow) ? before : axis;
}

/**
 * The layout, with the axes that are on the screen wherever those still serve.
 * @param {Record<string, any>} layout
 * @param {Record<string, any>} before
 */
export function steadied(layout, before) {
  const parts = Object.entries(layout);
  return Object.fromEntries(
    parts.map(([key, part]) => [key, part?.range && before[key]?.range ? steadyAxis(part, before[key]) : part]),
  );
}
