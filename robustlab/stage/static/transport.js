// The row above the picture: Play, the steps and the main slider.

import { button, element, setText } from "./dom.js";

const ICONS = {
  back: "M15 5 7 12l8 7z",
  next: "m9 5 8 7-8 7z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zm8 0h4v14h-4z",
};

/**
 * @param {HTMLButtonElement} node
 * @param {keyof typeof ICONS} icon
 * @param {string} label
 */
function setIcon(node, icon, label) {
  node.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
  node.classList.add("icon");
  node.title = node.ariaLabel = label;
  node.dataset.word = label.split(" ")[0];
}

export class Transport {
  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.row = element("div", "controls", stage.root);
    this.play = button(this.row, "", () => stage.play(!stage.isPlaying));
    this.play.classList.add("primary");
    this.setPlaying(false);
    const [back, next] = [-1, 1].map((by) => button(this.row, "", () => stage.take(stage.stop + by)));
    setIcon(back, "back", "Step back (←)");
    setIcon(next, "next", "Step forward (→)");
    this.readout = element("output", "readout", this.row);
    this.readout.ariaLive = "off";
    const rail = element("div", "rail", this.row);
    this.arrived = element("div", "arrived", rail);
    this.range = Object.assign(element("input", "", rail), { type: "range", min: "0", max: "0", ariaLabel: "Stop" });
    this.range.oninput = () => stage.take(+this.range.value);
    this.range.onpointerup = () => stage.flush();
  }

  /** @param {boolean} on */
  setPlaying(on) {
    setIcon(this.play, on ? "pause" : "play", on ? "Pause (space)" : "Play (space)");
  }

  /** @param {Axis} axis */
  setAxis(axis) {
    Object.assign(this.range, { max: axis.values.length - 1, ariaLabel: axis.label });
    const longest = Math.max(...axis.labels.map((label) => label.length));
    this.readout.style.minWidth = `${0.95 * (axis.label.length + longest) + 2}ch`;
    this.play.classList.toggle("worded", axis.default === 0); // A story, which waits to be played.
  }

  /** @param {boolean[]} stops Whether each has arrived. */
  setArrived(stops) {
    const bands = stops.map((ready, i) => `var(${ready ? "--ready" : "--line"}) 0 ${(100 * (i + 1)) / stops.length}%`);
    this.arrived.style.background = `linear-gradient(90deg, ${bands})`;
  }

  /**
   * @param {number} stop
   * @param {string} position
   */
  setThumb(stop, position) {
    Object.assign(this.range, { value: stop, ariaValueText: position });
    setText(this.readout, position);
  }
}
