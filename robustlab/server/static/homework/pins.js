// Views that the student keeps, each with a picture and a remark.

import { button, element } from "../../../stage/static/dom.js";
import { savedField } from "./fields.js";
import { notebook } from "./notebook.js";
import { newId, persist, storage } from "./storage.js";

// In characters. Browsers store about five million.
const LARGEST_PICTURE = 40_000;
const ROOM_FOR_ANSWERS = 500_000;

/** The picture at the best quality that fits. Safari cannot write WebP. @param {string} picture */
async function shrunk(picture) {
  const image = Object.assign(new Image(), { src: picture });
  await image.decode();
  const canvas = element("canvas");
  const type = canvas.toDataURL("image/webp").startsWith("data:image/webp") ? "image/webp" : "image/jpeg";
  let result = picture;
  for (let scale = 1; result.length > LARGEST_PICTURE; scale *= 0.85) {
    Object.assign(canvas, { width: scale * image.width, height: scale * image.height });
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    result = canvas.toDataURL(type, 0.65);
  }
  return result;
}

/**
 * Store a pin, unless that would leave too little room for answers.
 * @param {Entry} entry
 */
export function storePin([key, text]) {
  try {
    localStorage.setItem("robustlab-reserve", " ".repeat(ROOM_FOR_ANSWERS));
    storage.set(key, text);
    return true;
  } catch {
    return false;
  } finally {
    localStorage.removeItem("robustlab-reserve");
  }
}

/**
 * The dialog opens at once, so that typing never reaches the stage's keys.
 * @param {Omit<Pin, "id" | "remark">} view
 * @param {Element} page Gives the theme's colours.
 */
export async function pinDialog(view, page) {
  const id = newId();
  const closed = new AbortController();
  const dialog = element("dialog", "homework", document.fullscreenElement ?? document.body);
  const { color, backgroundColor, colorScheme } = getComputedStyle(page);
  Object.assign(dialog.style, { color, backgroundColor, colorScheme });
  dialog.ariaLabel = "Pin this view";
  const said = Object.assign(element("p", "", dialog, "Pinning…"), { role: "status" });
  const remark = savedField("textarea", dialog, "What do you notice?", `remark:${id}`, closed.signal);
  button(dialog, "Done", () => dialog.close());
  dialog.onclose = () => {
    closed.abort();
    dialog.remove();
  };
  dialog.showModal();
  if (storePin([`pin:${id}`, JSON.stringify({ id, ...view, picture: await shrunk(view.picture) })])) {
    said.textContent = "Pinned to your notebook, on the homework page.";
    persist();
  } else {
    said.textContent =
      "This view is not pinned, because the notebook is full. Download your report, and then remove some pins.";
    remark.parentElement?.remove();
    storage.set(`remark:${id}`, "");
  }
}

/**
 * The pins, which come and go without disturbing a remark that is being typed.
 * @param {Element} parent
 * @param {AbortSignal} signal
 */
export function pinBoard(parent, signal) {
  const board = element("div", "pins", parent);
  /** @type {Map<string, Element>} */
  const cards = new Map();
  function follow() {
    for (const [id, card] of cards) if (!storage.get(`pin:${id}`) && cards.delete(id)) card.remove();
    for (const pin of notebook.pins()) if (!cards.has(pin.id)) cards.set(pin.id, pinCard(board, pin, signal));
  }
  storage.watch((key) => (key?.startsWith("pin:") ?? true) && follow(), signal);
  follow();
}

/**
 * @param {Element} parent
 * @param {Pin} pin
 * @param {AbortSignal} signal
 */
function pinCard(parent, pin, signal) {
  const card = element("div", "card pin", parent);
  element("a", "", card, pin.title).href = pin.address;
  Object.assign(element("img", "", card), { src: pin.picture, alt: pin.sentence });
  savedField("textarea", card, "Remark", `remark:${pin.id}`, signal);
  button(card, "Remove", () => {
    if (confirm("Remove this pin and its remark?"))
      for (const kind of ["pin", "remark"]) storage.set(`${kind}:${pin.id}`, "");
  });
  return card;
}
