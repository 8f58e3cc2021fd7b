// The buttons under the stage that need the server or the browser's storage.

import { api } from "../../stage/static/address.js";
import { saveBlob } from "../../stage/static/dom.js";

import { collect } from "./collector.js";

/** @import { Mount } from "./mount.js" */

/**
 * @param {Mount} mount
 * @param {string} kind
 * @param {string} extension
 */
async function download(mount, kind, extension) {
  const { stage, data } = mount;
  const query = new URLSearchParams({
    stop: `${stage.stop}`,
    path: data.path,
    visit: data.visit,
    view: data.link.view,
    hide: `${+stage.hidden}`,
  });
  for (const setting of data.settings) query.append("setting", setting);
  const name = `${stage.host.name()}.${extension}`;
  const response = await fetch(api(`sweeps/${data.token}/${kind}?${query}`)).catch(() => null);
  if (response?.ok) saveBlob(await response.blob(), name);
  else mount.reportAddress();
}

/** @param {Mount} mount */
async function pin(mount) {
  const { stage } = mount;
  const words = { title: mount.data.title, address: mount.linkToView(), sentence: stage.sentence.textContent };
  const scale = Math.min(1, 1000 / stage.root.clientWidth);
  const picture = await window.robustlab.snapshot(stage.root, { scale, type: "image/webp" });
  document.dispatchEvent(new CustomEvent("robustlab-pin", { detail: { ...words, picture } }));
}

/** @param {Mount} mount */
function addToLecture(mount) {
  const { question, title } = mount.data;
  collect(mount.stage.root, { heading: question, name: title, link: mount.linkToView(), notes: "" });
}

/** @param {Mount} mount */
export const actionsFor = (mount) => [
  { label: "↓ Numbers", help: "Download this stop's numbers as CSV", run: () => download(mount, "numbers", "csv") },
  {
    label: "↓ Page",
    help: "Download an HTML file whose slider works offline",
    run: () => download(mount, "page", "html"),
  },
  { label: "Pin", help: "Keep this view in your notebook, with a remark", run: () => pin(mount) },
  { label: "Add to lecture", help: "Make this view a slide of your own lecture", run: () => addToLecture(mount) },
];
