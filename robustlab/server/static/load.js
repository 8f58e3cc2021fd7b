// Fetching from a server that may be away for a moment.

import { api } from "../../stage/static/address.js";

const pause = () => new Promise((resume) => setTimeout(resume, 1000));

/**
 * @param {"link" | "script"} tag
 * @param {object} attributes
 */
function load(tag, attributes) {
  const node = document.head.appendChild(Object.assign(document.createElement(tag), attributes));
  return new Promise((resolve) => {
    node.onload = () => resolve(true);
    node.onerror = () => resolve(node.remove());
  });
}

/** Load the stage's own files, which set `window.robustlab`. */
export async function loadStage() {
  while (!(window.robustlab && "Plotly" in window && document.getElementById("stage-style"))) {
    const loaded = await Promise.all([
      document.getElementById("stage-style") ??
        load("link", { id: "stage-style", rel: "stylesheet", href: api("files/stage.css") }),
      "Plotly" in window || load("script", { src: api("files/plotly.js") }),
      window.robustlab ?? load("script", { src: api("files/stage.js") }),
    ]);
    if (!loaded.every(Boolean)) await pause();
  }
}

/**
 * The text at one of our routes. It is null if the request was dropped, and if the server does not know of it,
 * in which case `onLost` is called.
 * @param {string} route
 * @param {AbortSignal} signal
 * @param {{ onWait(status: string): void, onLost(): void }} watcher
 */
export async function fetchPatiently(route, signal, { onWait, onLost }) {
  while (!signal.aborted) {
    const response = await fetch(api(route), { signal }).catch(() => null);
    if (response?.status === 200) return response.text();
    if (signal.aborted) break;
    if (response?.status === 404) {
      onLost();
      break;
    }
    onWait(response?.status === 503 ? "The queue is full. Waiting…" : "Waiting for the server…");
    await pause();
  }
  return null;
}
