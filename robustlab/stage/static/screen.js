// The stage over the whole window: for presenting, and inside another page's frame.

import { button, setText } from "./dom.js";

export class Screen {
  /** The stage fills the window even when it is not presenting: when embedded, and in a notebook's frame. */
  alwaysFills = new URLSearchParams(location.search).get("embed") === "true" || location.href === "about:srcdoc";
  presenting = false;
  showsSettings = false;

  /**
   * @param {HTMLElement} root
   * @param {HTMLElement} row
   * @param {Host} host
   * @param {AbortSignal} signal
   */
  constructor(root, row, host, signal) {
    this.root = root;
    this.settingsButton = host.hasSettings ? button(row, "Settings", () => this.toggleSettings()) : null;
    this.settingsButton?.classList.add("when-filling");
    this.settingsButton?.setAttribute("title", "Show or hide the other controls (S)");
    this.button = button(row, "Present", () => this.present(!this.presenting));
    this.button.title = "Full screen (F)";
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.present(false), { signal });
    signal.addEventListener("abort", () => {
      this.alwaysFills = false;
      if (this.presenting) this.present(false);
      else this.update();
    });
    this.update();
  }

  get fills() {
    return this.alwaysFills || this.presenting;
  }

  /**
   * The whole page goes full screen, so that its controls can be reached. Where it cannot, the window is filled.
   * @param {boolean} on
   */
  present(on) {
    this.presenting = on;
    if (on) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    this.update();
  }

  toggleSettings() {
    this.showsSettings = !this.showsSettings && !!this.settingsButton;
    this.update();
  }

  update() {
    this.root.classList.toggle("filling", this.fills);
    this.root.classList.toggle("with-settings", this.fills && this.showsSettings);
    const page = this.root.ownerDocument.documentElement;
    page.classList.toggle("stage-fills", this.fills);
    page.classList.toggle("stage-with-settings", this.fills && this.showsSettings);
    this.settingsButton?.setAttribute("aria-pressed", String(this.showsSettings));
    setText(this.button, this.presenting ? "Leave" : "Present");
  }
}
