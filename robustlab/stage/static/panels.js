// The panels other than plots. Each draws what a frame gives it; stage/panels.py lists the keys.

import { element, setRich, setText } from "./dom.js";
import { paint } from "./pictures.js";

/**
 * One child of `parent` for each item, reusing the children that are there.
 * @template Item
 * @param {HTMLElement} parent
 * @param {Item[]} items
 * @param {() => Element} make
 * @param {(row: Element, item: Item) => void} update
 */
function fill(parent, items, make, update) {
  while (parent.children.length > items.length) parent.lastChild?.remove();
  for (const [i, item] of items.entries()) update(parent.children[i] ?? make(), item);
}

/** @implements {Panel} */
export class PicturePanel {
  /**
   * @param {HTMLElement} node
   * @param {PanelSpec} spec
   */
  constructor(node, spec) {
    this.node = node;
    this.canvas = element("canvas", "", element("div", "body", node));
    this.canvas.role = "img";
    this.caption = element("div", "caption", node);
    this.adopt(spec);
  }

  /** @param {PanelSpec} spec */
  adopt(spec) {
    this.node.style.setProperty("--accent", spec.colour);
    this.canvas.ariaLabel = spec.title || "Picture";
  }

  /** @param {Update} update */
  draw({ image, caption }) {
    paint(this.canvas, image);
    this.canvas.classList.toggle("empty", !image);
    this.canvas.classList.toggle("coarse", this.canvas.width < 200);
    setRich(this.caption, caption);
  }
}

/** @implements {Panel} */
export class BarsPanel {
  /** @param {HTMLElement} node */
  constructor(node) {
    this.list = element("div", "body", node);
  }

  /** @param {Update} update */
  draw({ bars = [] }) {
    const make = () => {
      const row = element("div", "bar", this.list);
      element("span", "name", row);
      element("i", "", element("span", "track", row));
      element("span", "value", row);
      return row;
    };
    fill(this.list, bars, make, (row, bar) => {
      const [name, track, value] = row.children;
      row.classList.toggle("bold", bar.bold);
      setText(name, bar.label);
      setText(value, bar.text);
      track.children[0].setAttribute("style", `transform:scaleX(${bar.share});background:${bar.colour}`);
    });
  }
}

/** @implements {Panel} */
export class LinesPanel {
  /** @type {WeakMap<Element, string>} */
  formulas = new WeakMap();

  /** @param {HTMLElement} node */
  constructor(node) {
    this.list = element("div", "body", node);
  }

  /** @param {Update} update */
  draw({ lines = [] }) {
    const make = () => {
      const row = element("div", "", this.list);
      for (const part of ["words", "formula", "detail"]) element("span", part, row);
      return row;
    };
    fill(this.list, lines, make, (row, line) => {
      const [words, formula, detail] = row.children;
      row.className = `step ${line.state}`;
      setRich(words, line.text);
      setRich(detail, line.detail);
      if (this.formulas.get(formula) !== line.math) formula.innerHTML = line.math;
      this.formulas.set(formula, line.math);
    });
  }
}

/** @implements {Panel} */
export class SignPanel {
  draw() {}
}
