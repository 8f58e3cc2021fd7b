// Joins the stage to a Streamlit page: feeds it from the server, and keeps the address up to date.
//
// The server's memory of the lesson is the truth. Whatever changes on this side is reported to it (reports.js),
// and what the server says is not acted on until it has taken those reports up.

import { forgetRewrites, parameters, rewrite } from "../../stage/static/address.js";
import { actionsFor } from "./actions.js";
import { Glimpses } from "./glimpses.js";
import { LiveLecture } from "./lecture.js";
import { fetchPatiently, loadStage } from "./load.js";
import { Reports } from "./reports.js";

/** @import { Reel } from "../../stage/static/reel.js" */

/** Parameters that belong to the page, and not to the view. */
const OF_THE_PAGE = ["hide", "slide", "embed", "embed_options"];

export class Mount {
  reports = new Reports();
  listening = new AbortController();
  glimpses = new Glimpses(
    (query, isAhead) => this.reel(`glimpses/${this.data.visit}`, query, isAhead ? { lacks: 0 } : {}),
    (reel, isBehind) => this.showGlimpse(reel, isBehind),
  );
  /** A name for all that the open sweep depends on. */
  opened = "";

  /**
   * @param {HTMLElement} parent
   * @param {ViewData} data
   * @param {Trigger} trigger
   */
  constructor(parent, data, trigger) {
    this.reports.trigger = trigger;
    this.parent = parent;
    this.data = data;
    this.stage = new window.robustlab.Stage(parent, {
      name: () => `${this.data.path}-${this.data.link.view}-${this.stage.axis?.key}-${this.stage.value}`,
      moved: (key, value) => this.commit(key, String(value)),
      hid: (on) => this.isHere && rewrite({ hide: on ? 1 : null }),
      click: (key, text, held) => this.change({ key, held, text: [this.link[key], text].filter(Boolean).join("~") }),
      hasSettings: true,
      actions: actionsFor(this),
    });
    this.takeUpHiding();
    this.lecture = data.deck && new LiveLecture(this, data.deck.slides);
    const { signal } = this.listening;
    document.addEventListener("robustlab-change", (event) => this.change(event.detail), { signal });
    document.addEventListener("click", (event) => this.followLink(event), { signal, capture: true });
    // A click elsewhere may change the view, and the server must know the thumb's position by then.
    document.addEventListener("pointerdown", (event) => this.isOutside(event) && this.settle(), {
      signal,
      capture: true,
    });
    window.addEventListener("popstate", () => this.isHere && this.arrive(), { signal });
    // Streamlit reconnects to a restarted server in silence, and would drop the user's next change.
    const [app, state] = [/** @type {Element} */ (document.querySelector(".stApp")), "data-test-connection-state"];
    this.connection = new MutationObserver(() => app.getAttribute(state) === "CONNECTED" && this.reportAddress());
    this.connection.observe(app, { attributeFilter: [state] });
    this.lecture?.deck.takeUpAddress();
  }

  get isHere() {
    return location.pathname.split("/").filter(Boolean).at(-1) === this.data.page;
  }

  get isDark() {
    const [red, green, blue] = (getComputedStyle(this.parent).color.match(/[\d.]+/g) ?? []).map(Number);
    return red + green + blue > 384;
  }

  /** The view's parameters, with the changes that are on their way. */
  get link() {
    return { ...this.data.link, ...this.reports.changes };
  }

  /** @param {Event} event */
  isOutside(event) {
    return !this.stage.root.contains(/** @type {Node} */ (event.target));
  }

  /** Bring the thumb to rest, and report where. */
  settle() {
    this.stage.play(false);
    this.stage.flush();
  }

  linkToView() {
    this.settle();
    return `${this.data.path}?${new URLSearchParams({ ...this.link, ...(this.stage.hidden && { hide: "1" }) })}`;
  }

  /** @param {MouseEvent} event */
  followLink(event) {
    const link = /** @type {HTMLAnchorElement | null} */ (
      /** @type {Element} */ (event.target).closest?.("a[href^='?']")
    );
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    this.settle();
    history.pushState({}, "", link.href);
    link.blur();
    this.parent.closest("[data-testid=stMain]")?.scrollTo({ top: 0, behavior: "smooth" });
    this.arrive();
  }

  /** The browser has gone to another address on this page. */
  arrive() {
    forgetRewrites();
    this.takeUpHiding();
    this.reportAddress();
    this.lecture?.deck.takeUpAddress();
  }

  takeUpHiding() {
    this.stage.hide((parameters().get("hide") ?? "0") !== "0");
  }

  reportAddress() {
    this.endGlimpses();
    this.opened = "";
    this.stage.clear("Computing…");
    this.reports.sendAddress(parameters().toString());
  }

  /** @param {Change} change */
  change(change) {
    const { key, text, held } = change;
    if (this.stage.following) this.stage.take(this.stage.stop);
    this.settle();
    /** @param {string} each */
    const query = (each) => new URLSearchParams(Object.entries({ ...this.link, [key]: each }).sort()).toString();
    if (held || this.glimpses.wanted) {
      if (!this.stage.root.ariaBusy) this.stage.setBehind(true);
      this.glimpses.want({ ...change, query });
    }
    if (!held) this.commit(key, text);
  }

  /**
   * @param {string} key
   * @param {string} text
   */
  commit(key, text) {
    if (!this.isHere) return;
    rewrite({ [key]: text });
    this.reports.sendChanges(this.data.link.view, { [key]: text });
  }

  /**
   * @param {Reel} reel
   * @param {boolean} isBehind
   */
  showGlimpse(reel, isBehind) {
    this.stage.setBehind(isBehind);
    this.stage.describe(reel.news.settings ?? []);
    this.stage.glimpse(reel);
  }

  /**
   * @param {string} route
   * @param {string} link Places the thumb.
   */
  reel(route, link, more = {}) {
    const watcher = {
      onWait: (/** @type {string} */ status) => this.stage.footer.setProgress(status),
      onLost: () => this.reportAddress(),
    };
    /** @type {Source} */
    const source = (wish, signal) => {
      const query = new URLSearchParams(
        Object.entries({ ...wish, ...more, ...(wish.since ? {} : { link }) }).map(([key, value]) => [key, `${value}`]),
      );
      return fetchPatiently(`${route}?${query}`, signal, watcher);
    };
    return new window.robustlab.Reel(source, this.isDark);
  }

  /** @param {ViewData} data */
  update(data) {
    const before = this.data;
    this.data = data;
    // After a restart the server knows only the address that the page was opened with.
    if (before.visit !== data.visit) return this.reportAddress();
    const isOtherView = before.path !== data.path || before.link.view !== data.link.view;
    if (isOtherView && !this.reports.address) this.reports.changes = {};
    this.reports.tickOff(data);
    if (this.reports.address || Object.keys(this.reports.changes).length || this.glimpses.wanted?.held) return;
    this.endGlimpses();
    const dropped = [...parameters().keys()].filter((key) => !OF_THE_PAGE.includes(key)).map((key) => [key, null]);
    if (this.isHere) rewrite({ ...Object.fromEntries(dropped), ...data.link, hide: this.stage.hidden ? 1 : null });
    this.open();
    this.lecture?.update();
  }

  endGlimpses() {
    this.glimpses.want(null);
    this.stage.setBehind(false);
  }

  /**
   * A name for all that a picture depends on.
   * @param {string | null} token
   * @param {string} [view]
   */
  nameOf(token, view, problem = "") {
    return JSON.stringify([token, view, problem, this.isDark]);
  }

  /** Show the view that the server has described, unless it is on show already. */
  open() {
    const { stage } = this;
    const { token, problem, link, settings, path, files, exportable } = this.data;
    const name = this.nameOf(token, link.view, problem);
    stage.root.classList.toggle("dark", this.isDark);
    stage.root.classList.toggle("unexportable", !exportable);
    this.glimpses.keepFor(JSON.stringify([path, files, this.isDark]));
    if (name === this.opened && (!token || !["empty", "glimpse"].includes(stage.state))) return;
    this.opened = name;
    // On a phone the views' tabs are one row, which scrolls.
    const tab = /** @type {HTMLElement | null} */ (document.querySelector(".st-key-views [aria-checked=true]"));
    tab?.parentElement?.scrollTo({ left: tab.offsetLeft - tab.offsetWidth / 2 });
    if (!token) return stage.clear(problem, true);
    this.show(this.reel(`sweeps/${token}`, new URLSearchParams(link).toString()), { token, view: link.view, settings });
  }

  /**
   * @param {Reel} reel
   * @param {{ token: string, view?: string, settings: string[] }} about
   */
  show(reel, { token, view, settings }) {
    const { stage } = this;
    this.opened = this.nameOf(token, view);
    stage.describe(settings);
    stage.open(reel, { keepPicture: stage.state === "glimpse" && stage.reel?.news.token === token });
  }

  close() {
    this.reports.forget();
    this.glimpses.want(null);
    this.listening.abort();
    this.connection.disconnect();
    this.stage.close();
  }
}

/** Each parent's mount, once the stage's files have loaded. @type {WeakMap<HTMLElement, Promise<Mount>>} */
const mounts = new WeakMap();

/** @param {Component<ViewData>} component */
export default function ({ parentElement, data, setTriggerValue }) {
  const mounted = mounts.get(parentElement) ?? loadStage().then(() => new Mount(parentElement, data, setTriggerValue));
  mounts.set(parentElement, mounted);
  mounted.then((mount) => {
    mount.reports.trigger = setTriggerValue;
    mount.update(data);
  });
  return () => {
    mounts.delete(parentElement);
    mounted.then((mount) => mount.close());
  };
}
