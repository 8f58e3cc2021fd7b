// The stage shows the frames that Python computed. It holds no mathematics.

import { button, element, setRich, setText } from "./dom.js";
import { Footer } from "./footer.js";
import { Grid } from "./grid.js";
import { listenForKeys } from "./keys.js";
import { Screen } from "./screen.js";
import { Transport } from "./transport.js";

/** @import { Reel } from "./reel.js" */

const PLAY_SECONDS = 8;
const DIM_MS = 300;

export class Stage {
  /**
   * "empty": a message stands in place of a picture.
   * "filling", "halted", "complete": the reel's frames are arriving, were stopped by the user, or are all here.
   * "glimpse": one frame, for a setting that is being dragged.
   * @type {"empty" | "filling" | "halted" | "complete" | "glimpse"}
   */
  state = "empty";
  /** The reel on show. @type {Reel | null} */
  reel = null;
  stop = 0;
  hidden = false;
  /** The thumb goes to the newest frame, until the user takes it. */
  following = false;
  pulling = new AbortController();
  listening = new AbortController();
  /** Timers: for Play, for telling the host where the thumb has come to rest, and for dimming an old picture. */
  playing = 0;
  resting = 0;
  dimming = 0;
  /** Keys that the page adds, by lower-case name. They come before the stage's own. @type {Record<string, () => void>} */
  keys = {};
  /** The same for the arrows, which apply only where no other control needs them. @type {Record<string, () => void>} */
  arrowKeys = {};
  /** What the picture was drawn from. @type {unknown[]} */
  painted = [];

  /**
   * @param {Element} parent
   * @param {Host} host
   */
  constructor(parent, host) {
    this.host = host;
    this.root = element("div", "stage", parent);
    Object.assign(this.root.dataset, { testid: "stage", drawn: 0 });
    this.transport = new Transport(this);
    this.hideButton = button(this.transport.row, "Hide", () => this.hide(!this.hidden));
    this.hideButton.title = "Hide or reveal the result, so that the class can predict it (H)";
    this.screen = new Screen(this.root, this.transport.row, host, this.listening.signal);
    this.grid = new Grid(this.root, host);
    this.message = element("p", "message", this.root);
    this.message.role = "status";
    this.sentence = element("p", "sentence", this.root);
    this.footer = new Footer(this);
    listenForKeys(this, this.listening.signal);
  }

  get axis() {
    return this.reel?.news.head?.axis;
  }

  get value() {
    return +(this.axis?.values[this.stop] ?? 0).toPrecision(8);
  }

  get isPlaying() {
    return this.playing !== 0;
  }

  /** @param {Stage["state"]} state */
  enter(state) {
    if (state !== "filling") this.pulling.abort();
    this.state = state;
    this.root.dataset.ready = String(state === "complete");
  }

  /**
   * Drop the reel and say something in its place.
   * @param {string} message
   */
  clear(message, isProblem = false) {
    this.play(false);
    this.enter("empty");
    this.reel = null;
    this.root.classList.toggle("problem", isProblem);
    this.footer.setProgress();
    setText(this.footer.note);
    setText(this.transport.readout);
    this.wait(message);
  }

  /** @param {string} message */
  wait(message) {
    delete this.root.dataset.frame;
    delete this.root.dataset.draft;
    this.painted = [];
    setText(this.message, message);
    setRich(this.sentence);
    this.footer.offer(null);
  }

  /**
   * Show a reel, and fetch what it lacks. With `keepPicture`, the one on show is of the same settings, and stays
   * until the reel has that frame too.
   * @param {Reel} reel
   */
  open(reel, { keepPicture = false } = {}) {
    if (!keepPicture) this.clear("Computing…");
    this.root.classList.toggle("dark", reel.dark);
    this.pull(reel).catch((error) => {
      this.clear("This picture could not be drawn. The browser's console has the details.", true);
      reportError(error);
    });
  }

  /** @param {Reel} reel */
  async pull(reel) {
    this.pulling.abort();
    this.pulling = new AbortController();
    const { signal } = this.pulling;
    this.enter("filling");
    const receive = () => {
      const keepsGlimpse = this.reel && this.reel !== reel && !reel.isComplete && !(this.stop in reel.frames);
      if (reel.isComplete) this.enter("complete");
      if (!keepsGlimpse) this.show(reel, this.reel ? this.stop : reel.start);
    };
    if (reel.news.head || reel.isComplete) receive();
    for await (const _ of reel.fill(() => this.stop, signal)) receive();
  }

  /**
   * Whether the picture is of an earlier value of a held control. It is dimmed if that lasts.
   * @param {boolean} on
   */
  setBehind(on) {
    clearTimeout(this.dimming);
    this.root.ariaBusy = on ? "true" : null;
    if (on) this.dimming = setTimeout(() => this.root.classList.add("behind"), DIM_MS);
    else this.root.classList.toggle("behind", false);
  }

  /** @param {Reel} reel */
  glimpse(reel) {
    this.enter("glimpse");
    this.show(reel, reel.start);
  }

  /**
   * @param {Reel} reel
   * @param {number} stop
   */
  show(reel, stop) {
    const { head, start, problem } = reel.news;
    if (problem) return this.clear(problem, true);
    if (!head) return this.footer.setProgress(`${reel.news.ahead} ahead in the queue`);
    if (reel !== this.reel) {
      this.reel = reel;
      this.following = head.follow && start == null;
      this.root.classList.remove("problem");
      this.transport.setAxis(head.axis);
      this.grid.arrange(head, this.state === "glimpse");
      setText(this.footer.note, head.note);
    }
    const stops = head.axis.values.map((_, i) => i in reel.frames);
    this.stop = this.following ? Math.max(0, stops.lastIndexOf(true)) : Math.min(stop, stops.length - 1);
    this.transport.setArrived(stops);
    this.showProgress(`${stops.filter(Boolean).length} of ${stops.length} ready`, reel.news);
    this.draw();
  }

  /**
   * @param {string} count
   * @param {Reel["news"]} news
   */
  showProgress(count, { status, ahead }) {
    if (this.state === "halted") this.footer.setProgress(`Stopped with ${count}`, "Resume");
    else if (this.state !== "filling") this.footer.setProgress();
    else this.footer.setProgress((status || count) + (ahead ? ` · ${ahead} ahead in the queue` : ""), "Stop");
  }

  draw() {
    const { reel, hidden } = this;
    const { head, overview = {} } = reel?.news ?? {};
    if (!reel || !head) return;
    const position = `${head.axis.label} = ${head.axis.labels[this.stop]}`;
    this.transport.setThumb(this.stop, position);
    const isDraft = !(this.stop in reel.frames) && this.state !== "halted";
    const frame = (isDraft ? reel.news.drafts : reel.frames)?.[this.stop];
    if (!frame) return this.wait(this.state === "halted" ? `Stopped before ${position}.` : `Computing ${position}…`);
    const from = [frame, overview, hidden];
    if (from.every((part, i) => part === this.painted[i])) return;
    this.painted = from;
    setText(this.message);
    const said = `${frame.sentence} ${this.host.click ? frame.prompt : ""}`.trim();
    setRich(this.sentence, hidden ? "What do you expect? Press **H** to reveal." : said);
    /** @param {string} name */
    const updateOf = (name) => ({ ...head.constant[name], ...overview[name], ...frame.panels[name] });
    this.footer.offer(frame.download, frame.download ? updateOf(frame.download.panel).image : undefined);
    this.grid.draw(updateOf, hidden);
    // A draft is no result, so whatever saves or pins a frame does not see it.
    const { dataset } = this.root;
    delete dataset[isDraft ? "frame" : "draft"];
    Object.assign(dataset, { [isDraft ? "draft" : "frame"]: this.stop, drawn: Number(dataset.drawn) + 1 });
  }

  /**
   * The user has moved the thumb.
   * @param {number} stop
   */
  take(stop) {
    if (!this.axis) return;
    this.play(false);
    this.following = false;
    this.stop = Math.max(0, Math.min(stop, this.axis.values.length - 1));
    this.draw();
    const { reel } = this;
    if (this.state === "filling" && reel && !reel.news.done && !(this.stop in reel.frames) && !reel.isHurrying) {
      this.open(reel, { keepPicture: true });
    }
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.transport.range.matches(":active") || this.flush(), 100);
  }

  /** Tell the host now of a move that it has not heard of. */
  flush() {
    if (!this.resting) return;
    clearTimeout(this.resting);
    this.resting = 0;
    if (this.axis) this.host.moved?.(this.axis.key, this.value);
  }

  /** @param {boolean} on */
  play(on) {
    if (this.isPlaying) {
      clearInterval(this.playing);
      this.playing = 0;
      this.transport.setPlaying(false);
      this.take(this.stop);
    }
    if (!on || !this.axis) return;
    const last = this.axis.values.length - 1;
    this.take(this.stop === last ? 0 : this.stop);
    this.transport.setPlaying(true);
    const tick = () => {
      if (this.stop === last) return this.play(false);
      if (this.reel?.frames[this.stop + 1]) this.stop++;
      this.draw();
    };
    this.playing = setInterval(tick, Math.min(1200, Math.max(60, (1000 * PLAY_SECONDS) / last)));
  }

  /** @param {boolean} on */
  halt(on) {
    if (!this.reel) return;
    if (!on) return this.open(this.reel, { keepPicture: true });
    this.enter("halted");
    this.show(this.reel, this.stop);
  }

  /** @param {boolean} on */
  hide(on) {
    this.hidden = on;
    this.root.classList.toggle("concealed", on);
    setText(this.hideButton, on ? "Reveal" : "Hide");
    this.host.hid?.(on);
    this.draw();
  }

  /** @param {string[]} settings The other controls' values, for when those are out of sight. */
  describe(settings) {
    setText(this.footer.settings, settings.join(" · "));
  }

  close() {
    this.clear("");
    this.listening.abort();
    this.grid.close();
    this.root.remove();
  }
}
