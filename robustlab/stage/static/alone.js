// The stage in an exported page, whose frames are all in the file.

import { parameters, rewrite } from "./address.js";
import { Reel } from "./reel.js";
import { Stage } from "./stage.js";

/** @typedef {{ name: string, news: string, settings: string[], hidden: boolean }} Exported */

/** @param {string} news */
export function storedReel(news) {
  return new Reel(async () => news, matchMedia("(prefers-color-scheme: dark)").matches);
}

/**
 * The stop whose value is nearest to a link's, if that is in range.
 * @param {Axis} axis
 * @param {string | null} text
 */
export function stopAt(axis, text) {
  const [top, bottom = 1] = (text || "none").split("/").map(Number);
  const gaps = axis.values.map((value) => Math.abs(value - top / bottom));
  const stop = gaps.indexOf(Math.min(...gaps));
  const isInRange = Math.min(...axis.values) <= top / bottom && top / bottom <= Math.max(...axis.values);
  return isInRange || gaps[stop] <= 1e-7 * Math.abs(axis.values[stop]) ? stop : null;
}

/**
 * The page opens as it was saved, unless its address gives a position or `hide`.
 * @param {HTMLElement} parent
 * @param {Exported} view
 */
export async function showAlone(parent, { name, news, settings, hidden }) {
  const asked = parameters();
  const keep = location.protocol === "about:" ? () => {} : rewrite; // A notebook's frame has no address.
  const stage = new Stage(parent, { name: () => name, moved: (key, value) => keep({ [key]: value }) });
  stage.root.classList.add("alone");
  stage.describe(settings);
  stage.hide(asked.has("hide") ? asked.get("hide") !== "0" : hidden);
  stage.host.hid = (on) => keep({ hide: on === hidden ? null : +on });
  const reel = storedReel(news);
  await reel.loadAhead(stage.listening.signal);
  const axis = reel.news.head?.axis;
  if (axis) reel.news.start = stopAt(axis, asked.get(axis.key)) ?? reel.news.start;
  stage.open(reel);
}
