// Labelled inputs.

import { element, setText } from "../../../stage/static/dom.js";
import { persist, storage } from "./storage.js";

/**
 * @template {"input" | "textarea" | "select"} Tag
 * @param {Tag} tag
 * @param {Element} parent
 * @param {string} label
 */
export function labelled(tag, parent, label) {
  const input = element(tag, "", element("label", "", parent, label));
  input.autocomplete = "off";
  return input;
}

/**
 * @param {"checkbox" | "radio"} type
 * @param {Element} parent
 */
export function ticked(type, parent, text = "") {
  const label = element("label", "tick", parent);
  const input = Object.assign(element("input", "", label), { type });
  return { input, words: element("span", "", label, text) };
}

/**
 * A field that is saved as it is typed, and follows its entry when that is changed elsewhere.
 * @param {"input" | "textarea"} tag
 * @param {Element} parent
 * @param {string} label
 * @param {string} key
 * @param {AbortSignal} signal
 */
export function savedField(tag, parent, label, key, signal) {
  const input = labelled(tag, parent, label);
  const warning = Object.assign(element("p", "notice", parent), { role: "alert" });
  input.value = storage.get(key);
  input.addEventListener("input", () => {
    try {
      storage.set(key, input.value);
      setText(warning);
      persist();
    } catch {
      setText(warning, "This is not saved, because the browser's storage is full. Copy it, and remove some pins.");
    }
  });
  storage.watch((changed) => {
    if ((changed ?? key) === key && input.value !== storage.get(key)) input.value = storage.get(key);
  }, signal);
  return input;
}

/**
 * A hidden file input.
 * @param {Element} parent
 * @param {(file: File) => Promise<unknown>} onFile
 */
export function filePicker(parent, onFile) {
  const picker = Object.assign(element("input", "", parent), { type: "file", hidden: true });
  picker.onchange = async () => {
    if (picker.files?.length) await onFile(picker.files[0]);
    picker.value = "";
  };
  return picker;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
