// The speaker's second window: the notes, and the next slide.

import { button, element } from "./dom.js";
import { stageStyle } from "./snapshot.js";
import { Stage } from "./stage.js";

const NOTES_STYLE = `
  :root { color-scheme: light dark; }
  body { display: grid; grid-template-columns: 2fr 3fr; gap: 2rem; margin: 1.2rem; font: 20px/1.4 "Stage Sans", sans-serif; }
  h1, h2 { margin: 0.4rem 0; font-size: 1.2em; }
  button { margin-right: 0.5rem; font: inherit; }
  section { min-width: 0; }
  .stage { height: 26rem; font-size: 13px; }
  .stage :is(.controls, .footer) { display: none; }`;

export class NotesWindow {
  /** @type {Window | null} */
  window = null;
  /** @type {Stage | null} */
  preview = null;

  /** @param {import("./deck.js").Deck} deck */
  constructor(deck) {
    this.deck = deck;
    const { signal } = deck.stage.listening;
    window.addEventListener("pagehide", () => this.window?.close(), { signal });
    signal.addEventListener("abort", () => this.window?.close());
  }

  async open() {
    if (this.window && !this.window.closed) return this.window.focus();
    this.window = window.open("", "_blank", "popup,width=1200,height=640");
    if (!this.window) return;
    const page = this.window.document;
    page.title = "Notes";
    // The keys work in this window too.
    page.onkeydown = (event) => document.body.dispatchEvent(new KeyboardEvent("keydown", event));
    element("style", "", page.head, (await stageStyle()) + NOTES_STYLE);
    this.update();
  }

  async update() {
    if (!this.window || this.window.closed) return;
    const { deck } = this;
    const { body } = this.window.document;
    this.preview?.close();
    body.replaceChildren();
    const [now, next] = [element("section", "", body), element("section", "", body)];
    button(now, "Previous", () => deck.go(deck.index - 1));
    button(now, "Next", () => deck.go(deck.index + 1));
    now.append(`Slide ${deck.index} of ${deck.slides.length - 1}`);
    element("h1", "", now).innerHTML = deck.slide.heading;
    element("div", "", now).innerHTML = deck.slide.notes;
    const following = deck.slides[deck.index + 1];
    element("h2", "", next).innerHTML = following ? `Next: ${following.heading}` : "This is the last slide.";
    if (!following?.link) {
      element("div", "", next).innerHTML = following?.text ?? "";
      return;
    }
    const preview = new Stage(next, { name: () => "" });
    this.preview = preview;
    preview.listening.abort(); // The keys belong to the stage that the class sees.
    preview.clear("Computing…");
    const reel = await deck.host.loadAhead(deck.index + 1);
    if (!reel || preview !== this.preview) return;
    preview.root.classList.toggle("dark", reel.dark);
    preview.glimpse(reel);
  }
}
