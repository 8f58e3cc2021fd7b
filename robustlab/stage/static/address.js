// The page's address, rewritten without adding to the history.

// Safari throws after 100 rewrites in 30 seconds, Streamlit's own among them.
const MOST_REWRITES = 80;
const PERIOD_MS = 30_000;

/** @type {number[]} */
let rewrites = [];
/** @type {{ path: string, changes: Record<string, string | number | null>, timer: number } | null} */
let putOff = null;
let toldHost = "";

/** The address's parameters, with any rewrite that had to be put off. */
export function parameters() {
  const all = new URLSearchParams(location.search);
  for (const [key, value] of Object.entries(putOff?.path === location.pathname ? putOff.changes : {})) {
    if (value === null) all.delete(key);
    else all.set(key, String(value));
  }
  return all;
}

/**
 * Set parameters in the address; null removes one.
 * @param {Record<string, string | number | null>} changes
 */
export function rewrite(changes) {
  clearTimeout(putOff?.timer);
  const path = location.pathname;
  const earlier = putOff?.path === path ? putOff.changes : {};
  putOff = { path, changes: { ...earlier, ...changes }, timer: setTimeout(() => rewrite({}), 1000) };
  const url = Object.assign(new URL(location.href), { search: parameters() });
  rewrites = rewrites.filter((time) => time > performance.now() - PERIOD_MS);
  if (url.href !== location.href) {
    if (rewrites.length >= MOST_REWRITES) return;
    rewrites.push(performance.now());
    try {
      history.replaceState(history.state, "", url);
    } catch {
      return; // The timer tries again.
    }
  }
  tellHost();
  forgetRewrites();
}

/** A host such as Streamlit's Community Cloud shows the app in a frame, and owns the address bar. */
function tellHost() {
  if (parent !== window && location.href !== toldHost)
    parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: location.search }, "*");
  toldHost = location.href;
}

/** Another address has been opened, so what was put off no longer applies. */
export function forgetRewrites() {
  clearTimeout(putOff?.timer);
  putOff = null;
}

/** @param {string} path */
export const api = (path) => new URL(`api/${path}`, location.href).href;
