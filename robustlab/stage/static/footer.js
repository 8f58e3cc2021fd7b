// The row under the sentence: small print, progress, and the buttons that save things.

import { button, element, save, setText } from "./dom.js";
import { snapshot } from "./snapshot.js";

export class Footer {
  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    const row = element("div", "footer", stage.root);
    this.file = button(row, "", () => {});
    const words = element("span", "small", row);
    this.settings = element("span", "settings", words);
    this.fileNote = element("span", "result", words);
    this.note = element("span", "", words);
    this.status = element("span", "status", row);
    this.stop = button(row, "Stop", () => stage.halt(stage.state !== "halted"));
    const picture = async () => save(await snapshot(stage.root), `${stage.host.name()}.png`);
    const actions = [{ label: "↓ Picture", help: "Download as PNG", run: picture }, ...(stage.host.actions ?? [])];
    for (const { label, help, run } of actions) {
      const node = button(row, label, async () => {
        if (!("frame" in stage.root.dataset) || node.ariaBusy) return;
        node.ariaBusy = "true";
        try {
          await run();
        } finally {
          node.ariaBusy = null;
        }
      });
      Object.assign(node, { title: help, className: "action" }).dataset.action = label;
    }
  }

  /**
   * @param {Frame["download"]} download
   * @param {Bitmap} [image]
   */
  offer(download, image) {
    this.file.hidden = !download;
    this.file.onclick = () => download && image && save(image.url, download.name);
    setText(this.file, download?.label);
    setText(this.fileNote, download?.note);
  }

  /** @param {"" | "Stop" | "Resume"} action */
  setProgress(status = "", action = "") {
    setText(this.status, status);
    setText(this.stop, action);
    this.stop.hidden = !action;
  }
}
