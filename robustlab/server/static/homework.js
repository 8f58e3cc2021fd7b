// @ts-nocheck: remove this line as the file gets its JSDoc types.
// The homework panel. Python poses and marks; this shows the cards and keeps the work in the browser.

import { rewrite } from "../../stage/static/address.js";
import { button, element, saveBlob, setText } from "../../stage/static/dom.js";
import { ask, exerciseCard, field, pinCard, pinDialog } from "./cards.js";
import { notebook, PREFIX } from "./notebook.js";

const KEEP_A_COPY =
  "Your work is saved in this browser only, and only at this address. Download the report to keep it safe.";

class Homework {
  constructor(parent) {
    this.root = element("div", "homework", parent);
    this.listening = new AbortController();
    const { signal } = this.listening;
    window.addEventListener("storage", (event) => this.changedElsewhere(event), { signal });
    document.addEventListener("robustlab-pin", (event) => pinDialog(event.detail), { signal });
  }

  update(data, trigger) {
    const isNew = this.data?.lesson !== data.lesson;
    Object.assign(this, { data, trigger });
    if (isNew) this.open(new URLSearchParams(location.search).get("assignment"));
    else this.reportFold();
  }

  reportFold() {
    if (this.outline && this.outline.fold !== this.data.fold) this.trigger("fold", { on: this.outline.fold });
  }

  // Show the assignment with this code or, without one, the assignment last worked on.
  async open(asked = null, said = "") {
    const code = asked ?? notebook.get("current");
    try {
      this.outline = { ...(await ask("outline", { assignment: code })), code };
    } catch (error) {
      if (asked !== null || code) return this.open(asked === null ? "" : null, error.message);
      return setText(this.root, error.message);
    }
    if (asked !== null && !said) {
      notebook.set("current", code);
      if (code) notebook.set(`assignment:${this.outline.id}`, JSON.stringify({ code, title: this.outline.title }));
    }
    this.reportFold();
    this.draw(said);
  }

  choose(code, said) {
    rewrite({ assignment: null });
    notebook.set("current", code);
    return this.open(code).then(() => setText(this.notice, said));
  }

  draw(said) {
    const { lesson, names } = this.data;
    const { id, title, exercises, questions } = this.outline;
    this.root.replaceChildren();
    const top = element("div", "row", this.root);
    const name = field(top, "Your name or ID, which decides your numbers", "student", { maxLength: 200 });
    name.oninput = () => {
      clearTimeout(this.typing);
      this.typing = setTimeout(() => this.refreshCards(), 400);
    };
    this.drawAssignments(top);
    if (!lesson) this.drawActions();
    const advice = element("p", "advice", this.root, `${KEEP_A_COPY} `);
    if (lesson) element("a", "", advice, "Go to the homework page.").href = "homework";
    this.notice = element("p", "notice", this.root, said);
    this.notice.role = "alert";
    const sections = element("div", "", this.root);
    for (const path of lesson ? [lesson] : Object.keys(names)) {
      const here = exercises.filter((exercise) => exercise.lesson === path);
      if (here.length && !lesson) element("h2", "", sections, names[path]);
      if (!here.length && lesson) element("p", "", sections, `“${title}” has no exercise in this lesson.`);
      for (const exercise of here) exerciseCard(sections, exercise, this.outline, !!lesson);
    }
    if (lesson) return;
    if (Object.keys(questions).length) element("h2", "", sections, "Your instructor's questions");
    for (const [key, text] of Object.entries(questions))
      field(sections, text, `answer:${id}:${key}:given`, { tag: "textarea" });
    element("h2", "", this.root, "Notebook");
    element("p", "advice", this.root, "Press Pin under any view to keep it here with a remark.");
    const pins = element("div", "pins", this.root);
    for (const pin of notebook.pins()) pinCard(pins, pin);
  }

  drawAssignments(parent) {
    const menu = element("select", "", element("label", "", parent, "Assignment"));
    const known = notebook.under("assignment:").map((id) => JSON.parse(notebook.get(`assignment:${id}`)));
    for (const { code, title } of [{ code: "", title: "All exercises" }, ...known]) menu.add(new Option(title, code));
    menu.value = this.outline.code;
    menu.onchange = () => this.choose(menu.value);
  }

  drawActions() {
    const row = element("div", "row", this.root);
    const attempt = (action) => () => action().catch((error) => setText(this.notice, error.message));
    button(
      row,
      "Download the report",
      attempt(() => this.download()),
    ).className = "primary";
    const picker = Object.assign(element("input", "", row), { type: "file", hidden: true });
    picker.onchange = attempt(() => this.restore(picker.files[0]).finally(() => (picker.value = "")));
    button(row, "Restore from a report", () => picker.click());
    button(row, "Clear this computer", () => {
      if (
        !confirm(
          "Delete the name, all answers and all pins from this browser? Only a downloaded report can bring them back.",
        )
      )
        return;
      notebook.clear();
      this.choose("", "This computer has been cleared.");
    });
  }

  async download() {
    const work = notebook.work(this.outline.id, this.outline.code);
    const report = await ask("report", { work, site: new URL(".", location.href).href });
    saveBlob(new Blob([report], { type: "text/html" }), `${this.outline.title} - ${work.student || "report"}.html`);
  }

  // A report adds to what is here. It replaces nothing without asking.
  async restore(file) {
    const { work, id } = await ask("restore", file);
    const records = notebook.records(work, id);
    const clashes = records.filter(([key, value]) => notebook.get(key) && notebook.get(key) !== value);
    if (
      clashes.length &&
      !confirm(`The report differs from this browser in ${clashes.length} place(s). Use the report's version?`)
    )
      return;
    notebook.checkRoomFor(work.pins);
    notebook.write(records);
    await this.choose(work.assignment, "The report has been restored.");
  }

  refreshCards() {
    for (const card of this.root.querySelectorAll("details")) if (card.open || card.dataset.state) card.refresh();
  }

  changedElsewhere({ key }) {
    const input = [...this.root.querySelectorAll("[data-key]")].find((node) => PREFIX + node.dataset.key === key);
    if (input) {
      input.value = notebook.get(input.dataset.key);
      input.oninput?.();
    } else if (key === null || key.startsWith(`${PREFIX}pin:`) || key === `${PREFIX}current`) {
      this.open();
    }
  }

  close() {
    this.listening.abort();
    this.root.remove();
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  parentElement.homework ??= new Homework(parentElement);
  const panel = parentElement.homework;
  panel.update(data, setTriggerValue);
  return () => {
    panel.close();
    delete parentElement.homework;
  };
}
