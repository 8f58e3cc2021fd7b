// Small helpers for the other scripts. All text goes in as text, never as markup.

function element(tag, className = "", parent = null, text = "") {
  const node = document.createElement(tag);
  if (className) node.className = className;
  if (text) node.textContent = text;
  parent?.append(node);
  return node;
}

function setText(node, text = "") {
  if (node.textContent !== text) node.textContent = text;
}

// Text in which **this** is bold.
function setRich(node, text = "") {
  if (node.rich === text) return;
  node.rich = text;
  node.replaceChildren(...text.split("**").map((part, i) => (i % 2 ? element("b", "", null, part) : part)));
}

// One child of `parent` per item, reusing the children that are there.
function fill(parent, items, make, update) {
  while (parent.children.length > items.length) parent.lastChild.remove();
  items.forEach((item, i) => update(parent.children[i] ?? make(), item));
}

function save(url, name) {
  Object.assign(element("a"), { href: url, download: name }).click();
}

function saveBlob(blob, name) {
  const url = URL.createObjectURL(blob);
  save(url, name);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

const api = (path) => new URL(`api/${path}`, location.href).href;

// Set parameters in the address; null removes one.
function rewrite(changes) {
  const url = new URL(location.href);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) url.searchParams.delete(key);
    else url.searchParams.set(key, value);
  }
  if (url.href !== location.href) history.replaceState(history.state, "", url);
}
