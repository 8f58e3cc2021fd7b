// Keeping a plot's axes still while a control is dragged, although each value comes with ranges of its own.

/** An axis only grows, while the new range fills at least this share of it. */
const LEAST_SHARE = 0.2;
/** An axis that must grow takes this share more, for the values to come. */
const SPARE = 0.25;

/**
 * @param {Record<string, any>} axis
 * @param {Record<string, any>} before
 */
function steadyAxis(axis, before) {
  const [[low, high], [oldLow, oldHigh]] = [axis.range, before.range];
  const length = high - low;
  if (length <= 0 || axis.ticktext || axis.type !== before.type || axis.title?.text !== before.title?.text) return axis;
  const range = [low < oldLow ? low - SPARE * length : oldLow, high > oldHigh ? high + SPARE * length : oldHigh];
  if (length < LEAST_SHARE * (range[1] - range[0])) return axis;
  return low < oldLow || high > oldHigh ? { ...axis, range } : before;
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
