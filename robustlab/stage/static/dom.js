// Small helpers for the other scripts. All text goes in as text, never as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Element | null} parent
 */
export function element(tag, className = "", parent = null, text = "") {
  const node = document.createElement(tag);
  if (className) node.className = className;
  if (text) node.textContent = text;
  parent?.append(node);
  return node;
}

/**
 * @param {Element} parent
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function button(parent, label, onclick) {
  return Object.assign(element("button", "", parent, label), { type: "button", onclick });
}

/** @param {Node} node */
export function setText(node, text = "") {
  if (node.textContent !== text) node.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const richTexts = new WeakMap();

/**
 * Text in which **this** is bold.
 * @param {Element} node
 */
export function setRich(node, text = "") {
  if (richTexts.get(node) === text) return;
  richTexts.set(node, text);
  node.replaceChildren(...text.split("**").map((part, i) => (i % 2 ? element("b", "", null, part) : part)));
}

/**
 * @param {string} url
 * @param {string} name
 */
export function save(url, name) {
  Object.assign(element("a"), { href: url, download: name }).click();
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function saveBlob(blob, name) {
  const url = URL.createObjectURL(blob);
  save(url, name);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
