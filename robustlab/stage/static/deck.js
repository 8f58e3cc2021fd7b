// A lecture's slides on one stage. Its host fetches each slide's view.

import { parameters, rewrite } from "./address.js";
import { button, element, setText } from "./dom.js";
import { NotesWindow } from "./notes.js";
import { stopAt } from "./reel.js";

/** A clicker goes stop by stop over a short way, and covers a longer one in so many presses. */
const SHORT_WAY = 16;
const PRESSES = 4;

export class Deck {
  index = 0;

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {Slide[]} slides
   * @param {DeckHost} host
   */
  constructor(stage, slides, host) {
    this.stage = stage;
    this.slides = slides;
    this.host = host;
    this.notes = new NotesWindow(this);
    const bar = element("div", "slide-bar");
    this.heading = element("h1", "", bar);
    this.count = element("span", "count", bar);
    button(bar, "‹", () => this.go(this.index - 1)).ariaLabel = "Previous slide (P)";
    button(bar, "›", () => this.go(this.index + 1)).ariaLabel = "Next slide (N)";
    button(bar, "Notes", () => this.notes.open()).title = "The notes and the next slide, in a second window (W)";
    bar.append(stage.screen.button);
    this.text = element("div", "slide-text");
    stage.root.prepend(bar, this.text);
    stage.screen.alwaysFills = true;
    stage.screen.update();
    const [back, on] = [-1, 1].map((way) => () => this.click(way));
    stage.keys = { n: () => this.go(this.index + 1), p: () => this.go(this.index - 1), w: () => this.notes.open() };
    stage.keys = { ...stage.keys, pageup: back, pagedown: on };
    stage.arrowKeys = { arrowleft: back, arrowup: back, arrowright: on, arrowdown: on };
  }

  get slide() {
    return this.slides[this.index];
  }

  /** Open the slide that the address names. One that also names a view has that state, and keeps it. */
  takeUpAddress() {
    const asked = Number(parameters().get("slide"));
    const index = asked in this.slides ? asked : 0;
    if (parameters().has("view") && this.slides[index].link) this.display(index);
    else this.go(index);
  }

  /** @param {number} index */
  go(index) {
    const slide = this.slides[index];
    if (!slide) return;
    this.stage.clear("Computing…");
    const old = [...parameters().keys()].filter((key) => key !== "embed").map((key) => [key, null]);
    rewrite({ ...Object.fromEntries(old), slide: index, ...slide.link });
    this.stage.hide((slide.link?.hide ?? "0") !== "0");
    this.display(index);
    this.host.open(index);
  }

  /** @param {number} index */
  display(index) {
    this.index = index;
    const { heading, text, link } = this.slide;
    // Python made these from the lecturer's Markdown, in which any HTML stays text.
    this.heading.innerHTML = heading;
    this.text.innerHTML = text;
    setText(this.count, index ? `${index} / ${this.slides.length - 1}` : "");
    Object.assign(this.stage.root.dataset, { slide: index, slideKind: link ? "view" : index ? "text" : "title" });
    this.notes.update();
  }

  /**
   * One of a clicker's two buttons. Forward reveals, then steps, then moves on, and back undoes that.
   * @param {number} way
   */
  click(way) {
    const { stage } = this;
    const { link, to } = this.slide;
    if (link && stage.hidden && way > 0) return stage.hide(false);
    if (link && stage.axis && !stage.following) {
      const first = stopAt(stage.axis, link[stage.axis.key]) ?? stage.axis.default;
      const length = (stopAt(stage.axis, to) ?? stage.axis.values.length - 1) - first;
      const presses = Math.abs(length) <= SHORT_WAY ? Math.abs(length) : PRESSES;
      const stops = Array.from({ length: presses + 1 }, (_, i) => first + Math.round((i * length) / (presses || 1)));
      const heading = way * Math.sign(length);
      const next = (way > 0 ? stops : stops.reverse()).find((stop) => (stop - stage.stop) * heading > 0);
      if (next !== undefined) return stage.take(next);
    }
    if (way < 0 && link?.hide === "1" && !stage.hidden) return stage.hide(true);
    this.go(this.index + way);
  }
}
