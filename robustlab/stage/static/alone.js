// The stage in an exported page or deck, whose frames are all in files.

import { parameters, rewrite } from "./address.js";
import { Deck } from "./deck.js";
import { Reel, stopAt } from "./reel.js";
import { Stage } from "./stage.js";

/** @typedef {{ name: string, news: string, settings: string[], hidden: boolean }} Exported */

/** @param {string} news */
async function storedReel(news) {
  const reel = new Reel(async () => news, matchMedia("(prefers-color-scheme: dark)").matches);
  await reel.loadAhead(new AbortController().signal);
  return reel;
}

/**
 * @param {HTMLElement} parent
 * @param {string} name
 */
function stageAlone(parent, name) {
  const keep = location.protocol === "about:" ? () => {} : rewrite; // A notebook's frame has no address.
  const stage = new Stage(parent, {
    name: () => name,
    moved: (key, value) => keep({ [key]: value }),
    hid: (on) => keep({ hide: on || parameters().has("hide") ? +on : null }),
  });
  stage.root.classList.add("alone");
  stage.root.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
  return stage;
}

/**
 * Open a reel at the address's position.
 * @param {Stage} stage
 * @param {Reel} reel
 */
function openAsAddressed(stage, reel) {
  const axis = reel.news.head?.axis;
  if (axis) reel.news.start = stopAt(axis, parameters().get(axis.key)) ?? reel.news.start;
  stage.open(reel);
}

/**
 * The page opens as it was saved, unless its address gives a position or `hide`.
 * @param {HTMLElement} parent
 * @param {Exported} view
 */
export async function showAlone(parent, { name, news, settings, hidden }) {
  const stage = stageAlone(parent, name);
  stage.describe(settings);
  stage.hide((parameters().get("hide") ?? `${+hidden}`) !== "0");
  openAsAddressed(stage, await storedReel(news));
}

/**
 * A script is the one kind of file that a page on disk may load.
 * @param {number} index
 * @returns {Promise<{ reel: Reel, settings: string[] } | null>}
 */
function loadSlide(index) {
  /** @type {HTMLScriptElement & { view?: Exported }} */
  const script = Object.assign(document.createElement("script"), { src: `slide-${index}.js` });
  return new Promise((resolve) => {
    script.onload = script.onerror = async () => {
      script.remove();
      resolve(script.view ? { reel: await storedReel(script.view.news), settings: script.view.settings } : null);
    };
    document.head.append(script);
  });
}

/**
 * @param {HTMLElement} parent
 * @param {Slide[]} slides
 */
export function showDeck(parent, slides) {
  const stage = stageAlone(parent, "slide");
  /** The open slide and its neighbours. @type {Map<number, ReturnType<typeof loadSlide>>} */
  let near = new Map();
  const open = async (/** @type {number} */ index) => {
    const wanted = [index, index + 1, index - 1].filter((each) => slides[each]?.link);
    near = new Map(wanted.map((each) => [each, near.get(each) ?? loadSlide(each)]));
    const view = await near.get(index);
    if (deck.index !== index || view === undefined) return;
    if (!view) return stage.clear(`The file slide-${index}.js could not be loaded.`, true);
    stage.describe(view.settings);
    view.reel.news.start = null; // The address has the slide's own position.
    openAsAddressed(stage, view.reel);
  };
  const loadAhead = async (/** @type {number} */ index) => (await (near.get(index) ?? loadSlide(index)))?.reel ?? null;
  const deck = new Deck(stage, slides, { open, loadAhead });
  const wasOpen = parameters().has("view");
  stage.hide((parameters().get("hide") ?? "0") !== "0");
  deck.takeUpAddress();
  if (wasOpen) open(deck.index);
}
