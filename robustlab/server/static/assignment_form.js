// The instructor's form. It is kept in this browser as it is typed. Python makes its link and its file.

import { button, element, saveBlob, setText } from "../../stage/static/dom.js";
import { ask, messageOf } from "./homework/ask.js";
import { drawExercises, drawQuestion, drawSettings, emptyDraft, emptyQuestion } from "./homework/draft.js";
import { filePicker, labelled } from "./homework/fields.js";
import { newId, storage } from "./homework/storage.js";

/**
 * @typedef {object} Kept
 * @property {Draft} draft
 * @property {boolean} isUnsaved No downloaded file holds it.
 * @property {string | null} sharedAs Its title when students may first have seen it.
 */

class AssignmentForm {
  life = new AbortController();
  /** @type {Element[]} */
  previews = [];
  notice = Object.assign(element("p", "notice"), { role: "alert" });
  said = Object.assign(element("p", "advice"), { role: "status" });
  renaming = element("div", "notice");
  link = Object.assign(element("textarea", "link"), { readOnly: true, ariaLabel: "The link for students" });
  typing = 0;
  /** What this tab last wrote to the storage. */
  written = "";

  /** @param {Component<FormOptions>} component */
  constructor({ parentElement, data }) {
    this.lessons = data.lessons;
    this.root = element("div", "homework setting", parentElement);
    this.link.oncopy = () => this.keep({ sharedAs: this.kept.draft.title });
    this.kept = this.stored();
    storage.watch((key) => {
      if ((key ?? "draft") !== "draft" || storage.get("draft") === this.written) return;
      this.kept = this.stored();
      this.draw();
    }, this.life.signal);
    this.draw();
  }

  /** @returns {Kept} */
  stored() {
    this.written = storage.get("draft");
    return this.written ? JSON.parse(this.written) : { draft: emptyDraft(), isUnsaved: false, sharedAs: null };
  }

  /** @param {Partial<Kept>} changes */
  keep(changes) {
    this.written = JSON.stringify(Object.assign(this.kept, changes));
    storage.set("draft", this.written);
  }

  draw() {
    const { draft } = this.kept;
    this.root.replaceChildren();
    this.drawOpening();
    const fields = element("div", "", this.root);
    fields.oninput = () => this.edited();
    drawSettings(fields, draft);
    element("h2", "", fields, "Exercises, with their points");
    drawExercises(fields, draft, this.lessons);
    element("h2", "", fields, "Your own questions");
    const rearranged = () => {
      this.edited();
      this.draw();
    };
    this.previews = draft.questions.map((_, index) => drawQuestion(fields, draft.questions, index, rearranged));
    button(element("div", "row", fields), "Add a question", () => {
      draft.questions.push(emptyQuestion());
      rearranged();
      this.previews.at(-1)?.parentElement?.querySelector("textarea")?.focus();
    });
    this.drawSharing();
    this.publish();
  }

  drawOpening() {
    const row = element("div", "row", this.root);
    button(row, "New assignment", () => this.load(async () => null));
    const picker = filePicker(row, (file) => this.load(() => ask("load-file", file)));
    button(row, "Open a file", () => picker.click());
    const link = labelled("input", row, "Or paste an assignment's link");
    button(
      row,
      "Open the link",
      () => link.value.trim() && this.load(() => ask("load-link", { assignment: link.value })),
    );
    this.root.append(this.notice);
  }

  drawSharing() {
    element("h2", "", this.root, "Share it");
    this.renaming.replaceChildren();
    const question = "Students may already have this assignment under its earlier title. Is it still the same one?";
    element("p", "", this.renaming, question);
    const choices = element("div", "row", this.renaming);
    /** @param {string} id */
    const settle = (id) => {
      this.keep({ sharedAs: id === this.kept.draft.id ? this.kept.draft.title : null });
      this.kept.draft.id = id;
      this.edited();
    };
    button(choices, "The same: keep their numbers and answers", () => settle(this.kept.draft.id));
    button(choices, "A new assignment", () => settle(newId()));
    this.root.append(this.renaming, this.link);
    const row = element("div", "row", this.root);
    button(row, "Copy the link", () => this.copy()).className = "primary";
    button(row, "Download the file", () => this.download());
    this.root.append(this.said);
    const advice = "Give students the link. Keep the file, which alone holds the key, and mark with it: ";
    const command = "robustlab check reports.zip --assignment FILE.toml --output grades.csv";
    element("code", "", element("p", "advice", this.root, advice), command);
  }

  /** @param {() => Promise<Draft | null>} fetchDraft Gives null for an empty form. */
  async load(fetchDraft) {
    setText(this.notice);
    try {
      const draft = await fetchDraft();
      if (this.kept.isUnsaved && !confirm(`No downloaded file holds “${this.kept.draft.title}”. Replace it?`)) return;
      this.keep({ draft: draft ?? emptyDraft(), isUnsaved: false, sharedAs: draft?.title ?? null });
      this.draw();
    } catch (error) {
      setText(this.notice, messageOf(error));
    }
  }

  /** The old link goes at once, so that it cannot be copied. */
  edited() {
    this.keep({ isUnsaved: true });
    this.link.value = "";
    clearTimeout(this.typing);
    this.typing = setTimeout(() => this.publish(), 250);
  }

  /** The link and the file for the form as it is now, if it is complete. @returns {Promise<Published | null>} */
  async publish() {
    clearTimeout(this.typing);
    const { draft, sharedAs } = this.kept;
    const asked = JSON.stringify(draft);
    this.renaming.hidden = (sharedAs ?? draft.title) === draft.title;
    /** @type {Published} */
    const published = await ask("publish", draft).catch((error) => ({ fault: messageOf(error), previews: [] }));
    if (asked !== JSON.stringify(this.kept.draft)) return this.publish();
    published.previews.forEach((html, index) => {
      this.previews[index].innerHTML = html; // homework/markup.py has made it safe.
    });
    const fault = published.fault || (this.renaming.hidden ? "" : "Answer the question above to get the link.");
    setText(this.said, fault);
    this.link.value = fault ? "" : new URL(`homework?assignment=${published.code}`, location.href).href;
    return fault ? null : published;
  }

  async copy() {
    if (!(await this.publish())) return;
    this.keep({ sharedAs: this.kept.draft.title });
    this.link.select();
    // The newer clipboard API is missing on a plain http:// address, such as a classroom's.
    setText(
      this.said,
      document.execCommand("copy") ? "The link has been copied." : "The link is selected. Copy it now.",
    );
  }

  async download() {
    const published = await this.publish();
    if (!published) return;
    const { title } = this.kept.draft;
    saveBlob(new Blob([published.file], { type: "application/toml" }), `${title}.toml`);
    this.keep({ isUnsaved: false, sharedAs: title });
  }

  close() {
    clearTimeout(this.typing);
    this.life.abort();
    this.root.remove();
  }
}

/** @type {WeakMap<HTMLElement, AssignmentForm>} */
const forms = new WeakMap();

/** @param {Component<FormOptions>} component */
export default function (component) {
  const form = forms.get(component.parentElement) ?? new AssignmentForm(component);
  forms.set(component.parentElement, form);
  return () => {
    form.close();
    forms.delete(component.parentElement);
  };
}
