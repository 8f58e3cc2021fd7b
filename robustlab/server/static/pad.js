// A pad to draw on with a mouse, pen or finger. It reports strokes in the form that stage/strokes.py reads.

import { button, element } from "../../stage/static/dom.js";

/** @typedef {{ code: string, label: string, alphabet: string, limit: number }} PadData */

const SIZE = 448;

class Pad {
  /** "sent" lasts until the server shows this drawing, so that its answer to one stroke cannot wipe out the next.
   * @type {"resting" | "drawing" | "sent"} */
  state = "resting";
  code = "";

  /** @param {Component<PadData>} component */
  constructor(component) {
    this.component = component;
    const root = element("div", "pad", component.parentElement);
    this.canvas = Object.assign(element("canvas", "", root), { width: SIZE, height: SIZE, role: "img" });
    this.canvas.onpointerdown = (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      this.state = "drawing";
      this.add((this.code ? "." : "") + this.point(event));
    };
    this.canvas.onpointermove = (event) => {
      if (this.state === "drawing" && !this.code.endsWith(this.point(event))) this.add(this.point(event));
    };
    this.canvas.onpointerup = this.canvas.onpointercancel = () => this.state === "drawing" && this.send();
    button(root, "Clear", () => {
      this.show("");
      this.send();
    });
  }

  /** @param {Component<PadData>} component */
  update(component) {
    this.component = component;
    this.canvas.ariaLabel = component.data.label;
    if (this.state === "sent" && component.data.code === this.code) this.state = "resting";
    if (this.state === "resting") this.show(component.data.code);
  }

  /** @param {PointerEvent} event */
  point(event) {
    const [box, { alphabet }] = [this.canvas.getBoundingClientRect(), this.component.data];
    return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height]
      .map((share) => alphabet[Math.round(Math.max(0, Math.min(1, share)) * (alphabet.length - 1))])
      .join("");
  }

  /** @param {string} text */
  add(text) {
    if (this.code.length + text.length <= this.component.data.limit) this.show(this.code + text);
  }

  send() {
    this.state = "sent";
    this.component.setTriggerValue("drawn", { code: this.code });
  }

  /** @param {string} code */
  show(code) {
    this.code = code;
    const { alphabet } = this.component.data;
    const at = (/** @type {string} */ character) => (SIZE * alphabet.indexOf(character)) / (alphabet.length - 1);
    const context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    context.clearRect(0, 0, SIZE, SIZE);
    Object.assign(context, { strokeStyle: "#fff", lineWidth: SIZE / 16, lineCap: "round", lineJoin: "round" });
    for (const stroke of code.split(".").filter(Boolean)) {
      context.beginPath();
      context.moveTo(at(stroke[0]), at(stroke[1]) + 0.01);
      for (const [x, y] of stroke.match(/../g) ?? []) context.lineTo(at(x), at(y));
      context.stroke();
    }
  }
}

/** @type {WeakMap<HTMLElement, Pad>} */
const pads = new WeakMap();

/** @param {Component<PadData>} component */
export default function (component) {
  const pad = pads.get(component.parentElement) ?? new Pad(component);
  pads.set(component.parentElement, pad);
  pad.update(component);
}
