// A slider among the settings. It tells the stage's mount of each move, and shows the value that has been drawn.

import { element, setText } from "../../stage/static/dom.js";

/** @typedef {{ key: string, label: string, help: string, texts: string[], labels: string[], stop: number, slow: boolean }} SliderData */

class Slider {
  /** "released" lasts until the server shows the new value. @type {"resting" | "held" | "released"} */
  state = "resting";

  /**
   * @param {HTMLElement} parent
   * @param {SliderData} data
   */
  constructor(parent, data) {
    this.data = data;
    this.root = element("div", "slider", parent);
    this.label = element("span", "name", this.root);
    this.readout = element("output", "", this.root);
    this.help = Object.assign(element("span", "help", this.root, "?"), { tabIndex: 0, role: "note" });
    this.range = Object.assign(element("input", "", this.root), { type: "range", min: "0" });
    this.range.oninput = () => this.report(true);
    this.range.onchange = () => this.report(false);
    // A drag that ends where it began changes nothing, but the stage must hear that it has ended.
    this.range.onpointerup = this.range.onpointercancel = () =>
      setTimeout(() => this.state === "held" && this.report(false));
  }

  /** @param {SliderData} data */
  update(data) {
    const isStale = this.state === "released" && data.texts[data.stop] === this.data.texts[this.data.stop];
    if (this.state === "held" || isStale) return;
    const help = data.help + (data.slow ? " It acts when you let go, as it starts a long computation." : "");
    Object.assign(this, { data, state: "resting" });
    this.root.dataset.control = data.key;
    this.root.classList.toggle("slow", data.slow);
    Object.assign(this.range, { max: data.texts.length - 1, value: data.stop, ariaLabel: data.label });
    this.help.ariaLabel = this.range.ariaDescription = help;
    setText(this.label, data.label);
    this.showValue(data.stop);
  }

  /** @param {number} stop */
  showValue(stop, before = "") {
    setText(this.readout, before + this.data.labels[stop]);
    this.range.ariaValueText = this.data.labels[stop];
  }

  /** @param {boolean} held */
  report(held) {
    const { key, texts, labels, slow, stop: before } = this.data;
    const stop = +this.range.value;
    this.state = held ? "held" : stop === before ? "resting" : "released";
    this.root.classList.toggle("held", held && !slow);
    document.documentElement.classList.toggle("slider-held", held && !slow);
    if (slow) this.showValue(stop, stop === before ? "" : `${labels[before]} → `);
    if (slow && held) return;
    const near = held ? [1, -1, 2, -2].flatMap((by) => texts[stop + by] ?? []) : [];
    const detail = { key, text: texts[stop], held, near, onDrawn: () => this.showValue(stop) };
    document.dispatchEvent(new CustomEvent("robustlab-change", { detail }));
    if (this.state === "resting") this.showValue(stop);
  }
}

/** @type {WeakMap<HTMLElement, Slider>} */
const sliders = new WeakMap();

/** @param {Component<SliderData>} component */
export default function ({ parentElement, data }) {
  const slider = sliders.get(parentElement) ?? new Slider(parentElement, data);
  sliders.set(parentElement, slider);
  slider.update(data);
}
