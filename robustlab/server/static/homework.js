// The homework panel. Python poses and marks; this shows the cards and keeps the work in the browser.

import { parameters, rewrite } from "../../stage/static/address.js";
import { button, element, setText } from "../../stage/static/dom.js";
import { ask, messageOf, Refusal } from "./homework/ask.js";
import { Card } from "./homework/card.js";
import { filePicker, labelled, savedField } from "./homework/fields.js";
import { clearComputer, downloadReport, keepingStatus } from "./homework/keeping.js";
import { nameField } from "./homework/name.js";
import { answerKey, notebook } from "./homework/notebook.js";
import { pinBoard, pinDialog } from "./homework/pins.js";
import { Restoring } from "./homework/restoring.js";
import { storage, tabStorage } from "./homework/storage.js";

class Panel {
  /** @type {Outline | null} */
  outline = null;
  /** Ends with the panel, and `drawing` with its present contents. */
  life = new AbortController();
  drawing = new AbortController();
  /** @type {Card[]} */
  cards = [];
  notice = Object.assign(element("p", "notice"), { role: "alert" });
  restored = element("div");
  typing = 0;

  /** @param {Component<PanelData>} component */
  constructor(component) {
    this.component = component;
    this.root = element("div", "homework", component.parentElement);
    this.root.append(this.notice);
    const { signal } = this.life;
    const page = document.querySelector(".stApp") ?? document.body;
    document.addEventListener("robustlab-pin", (event) => pinDialog(event.detail, page), { signal });
    // A tab that is opened from this one starts on its assignment.
    this.root.addEventListener("pointerdown", () => this.outline && storage.set("current", this.outline.code));
    storage.watch((key) => this.changed(key), signal);
    this.start();
  }

  /** @param {Component<PanelData>} component */
  update(component) {
    const isOtherPage = component.data.lesson !== this.component.data.lesson;
    this.component = component;
    if (isOtherPage) this.start();
    else this.reportFold();
  }

  reportFold() {
    const { data, setTriggerValue } = this.component;
    if (this.outline && this.outline.fold !== data.fold) setTriggerValue("fold", { on: this.outline.fold });
  }

  /** Open the first that can be read: the link's assignment, this tab's, or practice. */
  async start() {
    const codes = [parameters().get("assignment"), tabStorage.get("current") ?? storage.get("current"), ""];
    setText(this.notice);
    for (const code of new Set(codes.filter((each) => each !== null))) {
      try {
        return await this.open(code, code === codes[0]);
      } catch (error) {
        setText(this.notice, messageOf(error));
        if (error instanceof Refusal) continue;
        button(this.notice, "Try again", () => void this.start());
        return;
      }
    }
  }

  /**
   * @param {string} code
   * @param {boolean} isChosen The student asked for it just now.
   */
  async open(code, isChosen) {
    /** @type {Outline} */
    const outline = { ...(await ask("outline", { assignment: code })), code };
    this.outline = outline;
    tabStorage.set("current", code);
    if (isChosen) {
      storage.set("current", code);
      notebook.keepAssignment(outline);
    }
    this.reportFold();
    if (!this.life.signal.aborted) this.draw(outline);
  }

  /** @param {string} code */
  async choose(code) {
    await this.open(code, true);
    rewrite({ assignment: null });
  }

  /** Run one of the student's commands, and show what goes wrong. @param {() => unknown} command */
  async attempt(command) {
    setText(this.notice);
    try {
      await command();
    } catch (error) {
      setText(this.notice, messageOf(error));
    }
  }

  /** @param {string | null} key */
  changed(key) {
    const { outline } = this;
    if (!outline) return;
    // Another tab may have cleared the computer, and an answer must not outlive its assignment's title.
    const isAnswered = key?.startsWith(`answer:${outline.id}:`) && storage.get(key);
    if (isAnswered && !storage.get(`assignment:${outline.id}`)) notebook.keepAssignment(outline);
    if (!(key?.startsWith("student") ?? true)) return;
    clearTimeout(this.typing);
    this.typing = setTimeout(() => this.cards.map((card) => card.renumber()), 400);
  }

  /** @param {Outline} outline */
  draw(outline) {
    this.drawing.abort();
    this.drawing = new AbortController();
    const { signal } = this.drawing;
    const { lesson } = this.component.data;
    this.root.replaceChildren();
    const top = element("div", "row", this.root);
    nameField(top, outline, signal);
    this.drawMenu(top, outline);
    if (!lesson) this.drawCommands(outline);
    const advice = element("p", "advice", this.root);
    keepingStatus(advice, signal);
    if (lesson) element("a", "", advice, "Go to the homework page.").href = "homework";
    const graded =
      "This assignment is graded. The page says whether it can read an answer, but not whether the answer is right.";
    if (outline.graded) element("p", "advice", this.root, graded);
    this.root.append(this.notice, this.restored);
    this.drawTasks(outline, signal);
    if (lesson) return;
    element("h2", "", this.root, "Notebook");
    element("p", "advice", this.root, "Press Pin under any view to keep it here with a remark.");
    pinBoard(this.root, signal);
  }

  /**
   * @param {Element} parent
   * @param {Outline} outline
   */
  drawMenu(parent, outline) {
    const menu = labelled("select", parent, "Assignment");
    const list = () => {
      const all = new Map([...notebook.assignments(), outline].map((each) => [each.id, each]));
      menu.replaceChildren(...[...all.values()].map(({ title, code }) => new Option(title, code)));
      menu.value = outline.code;
    };
    list();
    storage.watch((key) => key?.startsWith("assignment:") && list(), this.drawing.signal);
    menu.onchange = () => this.attempt(() => this.choose(menu.value)).then(list);
  }

  /** @param {Outline} outline */
  drawCommands(outline) {
    const row = element("div", "row", this.root);
    button(row, "Download the report", () => this.attempt(() => downloadReport(outline))).className = "primary";
    const picker = filePicker(row, (file) => this.attempt(() => this.restore(file)));
    button(row, "Restore from a report", () => picker.click());
    button(row, "Clear this computer", () => this.attempt(() => this.clear()));
  }

  /**
   * @param {Outline} outline
   * @param {AbortSignal} signal
   */
  drawTasks(outline, signal) {
    const { lesson, names } = this.component.data;
    const headings = lesson ? { [lesson]: "" } : { ...names, "": "Your instructor's questions" };
    this.cards = Object.entries(headings).flatMap(([path, heading]) => {
      const tasks = outline.tasks.filter((task) => task.lesson === path);
      if (tasks.length && heading) element("h2", "", this.root, heading);
      return tasks.map((task) => new Card(this.root, task, outline, { onLessonPage: !!lesson, signal }));
    });
    if (lesson && !this.cards.length) element("p", "", this.root, `“${outline.title}” has no exercise in this lesson.`);
    const asked = new Set(outline.tasks.map((task) => answerKey(outline.id, task.key)));
    const unasked = storage.keys(`answer:${outline.id}:`).filter((key) => key.endsWith(":given") && !asked.has(key));
    if (lesson || !unasked.length) return;
    element("h2", "", this.root, "No longer in the assignment");
    for (const key of unasked) savedField("textarea", this.root, `Your answer to ${key.split(":")[2]}`, key, signal);
  }

  /** @param {File} file */
  async restore(file) {
    const { work, outline } = await ask("restore", file);
    const restoring = new Restoring(work, outline);
    restoring.show(this.restored);
    // This browser may know a later version of the report's assignment.
    await this.choose(notebook.assignments().find(({ id }) => id === outline.id)?.code ?? work.assignment);
  }

  async clear() {
    if (!clearComputer()) return;
    this.restored.replaceChildren();
    tabStorage.set("current", "");
    rewrite({ assignment: null });
    await this.open("", false);
    setText(this.notice, "This computer has been cleared.");
  }

  close() {
    clearTimeout(this.typing);
    this.life.abort();
    this.drawing.abort();
    this.root.remove();
  }
}

/** @type {WeakMap<HTMLElement, Panel>} */
const panels = new WeakMap();

/** @param {Component<PanelData>} component */
export default function (component) {
  const panel = panels.get(component.parentElement) ?? new Panel(component);
  panels.set(component.parentElement, panel);
  panel.update(component);
  return () => {
    panel.close();
    panels.delete(component.parentElement);
  };
}
