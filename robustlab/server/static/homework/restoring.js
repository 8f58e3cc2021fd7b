// Adding a report's work to this browser. Nothing is replaced until the student has seen both versions.

import { button, element } from "../../../stage/static/dom.js";
import { counted } from "./fields.js";
import { isSameName, notebook, usualNameKey } from "./notebook.js";
import { storePin } from "./pins.js";
import { storage } from "./storage.js";

export class Restoring {
  /** Each entry that was written, with what it held before. @type {Map<string, { before: string, after: string }>} */
  written = new Map();
  pinsLeftOut = 0;

  /**
   * Write what does not clash.
   * @param {Work} work
   * @param {Outline} outline The report's.
   */
  constructor(work, outline) {
    this.work = work;
    this.outline = outline;
    this.refuseAnotherStudent();
    const entries = notebook.entries(work, outline.id);
    this.clashes = entries.filter(([key, text]) => !key.startsWith("pin:") && ![text, ""].includes(storage.get(key)));
    for (const [key, text] of entries) {
      const isOrphan = key.startsWith("remark:") && !storage.get(key.replace("remark:", "pin:"));
      if (!storage.get(key) && !isOrphan) this.write(key, text);
    }
    this.added = this.written.size;
    this.write(`student:${outline.id}`, work.student);
    if (!storage.get(usualNameKey(outline.id))) this.write(usualNameKey(outline.id), work.student);
    notebook.markReported(entries.filter((entry) => !this.clashes.includes(entry)));
  }

  refuseAnotherStudent() {
    const { id } = this.outline;
    const { student } = this.work;
    const owners = storage.keys(`answer:${id}:`).length ? [notebook.name(id)] : notebook.names();
    const named = notebook.workKeys().length ? owners.filter((name) => name.trim()) : [];
    if (!named.length || named.some((name) => isSameName(name, student))) return;
    throw new Error(
      `Nothing was restored. The report is by “${student || "nobody named"}”, and this browser holds the work of “${named[0]}”. ` +
        "If both names are yours, open the report's assignment and change the name to the report's. " +
        "Otherwise use a private window, or clear this computer first.",
    );
  }

  /**
   * @param {string} key
   * @param {string} text
   */
  write(key, text) {
    this.written.set(key, { before: this.written.get(key)?.before ?? storage.get(key), after: text });
    if (!key.startsWith("pin:")) storage.set(key, text);
    else if (!storePin([key, text]) && this.written.delete(key)) this.pinsLeftOut += 1;
  }

  /** What has been typed since the restoring stays. So do the pins and the name that it belongs to. */
  undo() {
    for (const [key, { before, after }] of [...this.written].sort(([one], [other]) => order(one) - order(other))) {
      const isNeeded =
        (key.startsWith("pin:") && storage.get(key.replace("pin:", "remark:"))) ||
        (key.startsWith("student") && storage.keys(`answer:${this.outline.id}:`).length);
      if (storage.get(key) === after && !isNeeded) storage.set(key, before);
    }
  }

  /** @param {Element} parent */
  show(parent) {
    const box = Object.assign(element("div", "restoring"), { role: "status" });
    parent.replaceChildren(box);
    const said = [
      "The report has been restored.",
      this.added ? `It added ${counted(this.added, "item")}.` : "It added nothing new.",
      this.pinsLeftOut &&
        `There was no room for ${counted(this.pinsLeftOut, "pin")}. Remove some, and restore it again.`,
      this.clashes.length &&
        `It differs from this browser in ${counted(this.clashes.length, "place")}. This browser's version stays until you choose.`,
    ];
    const top = element("div", "row", box);
    element("p", "", top, said.filter(Boolean).join(" "));
    button(top, "Undo", () => {
      this.undo();
      box.replaceChildren(element("p", "", null, "The restoring has been undone."));
    });
    for (const clash of this.clashes) this.showClash(box, clash);
  }

  /**
   * @param {Element} parent
   * @param {Entry} clash
   */
  showClash(parent, [key, text]) {
    const [kind, id, taskKey, field] = key.split(":");
    const task = this.outline.tasks.find((each) => each.key === taskKey);
    const title = kind === "remark" ? this.work.pins.find((pin) => pin.id === id)?.title : (task?.title ?? taskKey);
    const clash = element("div", "card clash", parent);
    element("b", "", clash, `${title}: your ${{ given: "answer", prediction: "prediction" }[field] ?? "remark"}`);
    const versions = element("div", "versions", clash);
    for (const [where, version] of [
      ["In this browser", storage.get(key)],
      ["In the report", text],
    ]) {
      element("p", "", element("div", "", versions, where), version);
    }
    const row = element("div", "row", clash);
    /** @type {(label: string, chosen: () => string) => void} */
    const offer = (label, chosen) =>
      button(row, label, () => {
        if (chosen() !== storage.get(key)) this.write(key, chosen());
        if (chosen() === text) notebook.markReported([[key, text]]);
        clash.remove();
      });
    offer("Keep this browser's", () => storage.get(key));
    offer("Use the report's", () => text);
    if (kind === "remark" || (field === "given" && task?.form === "text"))
      offer("Keep both", () => `${storage.get(key)}\n\n${text}`);
  }
}

/** Words are undone first, then what they depend on. @param {string} key */
const order = (key) => Number(key.startsWith("pin:") || key.startsWith("student"));
