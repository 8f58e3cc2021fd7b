// One task: its question, the student's answer, and what the server says of that answer.

import { parameters } from "../../../stage/static/address.js";
import { button, element, setText } from "../../../stage/static/dom.js";
import { ask, messageOf } from "./ask.js";
import { counted, savedField, ticked } from "./fields.js";
import { answerKey, notebook } from "./notebook.js";
import { persist, storage, tabStorage } from "./storage.js";

/** @typedef {Feedback["state"] | "unchecked"} CardState "unchecked" lasts from a change until the server's answer. */

/** @type {Partial<Record<CardState, string>>} */
const BADGES = { right: "✓ right", wrong: "✗ not yet", unreadable: "cannot be read" };
/** @type {Partial<Record<CardState, string>>} */
const OPENINGS = { right: "Right. ", wrong: "Not yet. " };

export class Card {
  /** The request whose answer is wanted. @type {object | null} */
  latest = null;

  /**
   * @param {Element} parent
   * @param {Task} task
   * @param {Outline} outline
   * @param {{ onLessonPage: boolean, signal: AbortSignal }} place
   */
  constructor(parent, task, outline, { onLessonPage, signal }) {
    this.task = task;
    this.outline = outline;
    this.onLessonPage = onLessonPage;
    this.key = answerKey(outline.id, task.key);
    this.root = element("details", "card", parent);
    this.root.dataset.exercise = task.key;
    const summary = element("summary", "", this.root, task.title);
    if (outline.graded) element("span", "points", summary, counted(task.points, "point"));
    this.badge = element("span", "badge", summary);
    const prediction = answerKey(outline.id, task.key, "prediction");
    if (task.predict) savedField("input", this.root, `Predict first. ${task.predict}`, prediction, signal);
    const box = element("div", "task", this.root);
    this.question = element("div", "question", box);
    this.question.innerHTML = task.question; // homework/markup.py has made the instructor's text safe.
    const opens = task.inView ? "Open your own numbers in the lesson" : "Explore the idea in the lesson";
    const other = task.form === "numbers" && !task.inView ? ", with other numbers" : "";
    this.link = Object.assign(element("a", "", box, opens + other), { hidden: true });
    this.answer = element("div", "", this.root);
    this.verdict = Object.assign(element("p", "verdict", this.root), { role: "status" });
    this[task.form](signal);
    this.show("unchecked");
    storage.watch((key) => (key ?? this.key) === this.key && this.show("unchecked"), signal);
    const usually = task.lesson ? "closed" : "open";
    this.root.open = (tabStorage.get(task.key) ?? usually) === "open";
    this.root.ontoggle = () => {
      tabStorage.set(task.key, this.root.open ? "open" : "closed");
      if (this.root.open) this.refresh();
    };
  }

  /** @param {AbortSignal} signal */
  numbers(signal) {
    const form = element("form", "row", this.answer);
    const input = savedField("input", form, `Answer${this.task.unit && `, in ${this.task.unit}`}`, this.key, signal);
    const givesVerdict = this.task.lesson && !this.outline.graded;
    element("button", "", form, givesVerdict ? "Check" : "Check that it can be read");
    if (!givesVerdict) input.onchange = () => this.refresh();
    form.onsubmit = (event) => {
      event.preventDefault();
      this.refresh();
    };
  }

  /** @param {AbortSignal} signal */
  text(signal) {
    savedField("textarea", this.answer, "Answer", this.key, signal);
  }

  /** @param {AbortSignal} signal */
  choice(signal) {
    Object.assign(this.answer, { role: "radiogroup", ariaLabel: this.task.title });
    for (const { text, html } of this.task.choices) {
      const { input, words } = ticked("radio", this.answer);
      words.innerHTML = html;
      input.name = this.key;
      input.onchange = () => this.save(text);
      const follow = () => Object.assign(input, { checked: storage.get(this.key) === text });
      storage.watch(follow, signal);
      follow();
    }
  }

  /** @param {AbortSignal} signal */
  view(signal) {
    const row = element("div", "row handing", this.answer);
    if (this.onLessonPage) button(row, "Hand in the view as it is now", () => this.handIn()).className = "primary";
    else element("span", "", row, "Build your answer in the lesson, and hand it in there, under the picture.");
    const handed = element("a", "", row, "Open what you handed in");
    const follow = () => {
      handed.hidden = !storage.get(this.key).startsWith(`${this.task.lesson}?`);
      if (!handed.hidden) handed.href = this.href(storage.get(this.key));
    };
    storage.watch(follow, signal);
    follow();
  }

  /** An earlier answer is not replaced by a view that belongs to something else. */
  async handIn() {
    const address = `${this.task.lesson}?${parameters()}`;
    this.show("unchecked", "Handing in…");
    const posed = await this.pose(address).catch(() => null);
    if (posed?.feedback.state !== "unreadable") return this.save(address);
    this.show("unchecked", `Nothing was handed in. ${posed.feedback.text}`);
  }

  /** @param {string} given */
  save(given) {
    storage.set(this.key, given);
    persist();
    this.refresh();
  }

  /** On its lesson's page, a link is followed without loading the page again. @param {string} address */
  href(address) {
    return this.onLessonPage ? address.slice(address.indexOf("?")) : address;
  }

  /** @type {(given: string) => Promise<Posed>} */
  pose(given) {
    const { id, code } = this.outline;
    return ask("card", { assignment: code, student: notebook.name(id), key: this.task.key, given });
  }

  /** An exercise is posed only once its card is open, since posing may load a network. */
  async refresh() {
    const { lesson, form } = this.task;
    const given = storage.get(this.key);
    const request = {};
    this.latest = request;
    this.answer.hidden = !!lesson && form !== "text" && !notebook.name(this.outline.id).trim();
    if (this.answer.hidden) {
      setText(this.question, "Type your name or ID above to get your own numbers.");
      this.link.hidden = true;
      return this.show("unchecked");
    }
    if (lesson && this.link.hidden) setText(this.question, "Loading your question…");
    try {
      const { question, explore, feedback } = await this.pose(form === "text" ? "" : given);
      if (request !== this.latest) return;
      this.question.innerHTML = question;
      if (lesson) Object.assign(this.link, { hidden: false, href: this.href(explore) });
      if (given === storage.get(this.key)) this.show(feedback.state, feedback.text);
    } catch (error) {
      if (request === this.latest) this.show("unchecked", messageOf(error));
    }
  }

  /** The name has changed, and with it the numbers. */
  renumber() {
    this.show("unchecked");
    if (this.root.open) this.refresh();
  }

  /** @param {CardState} state */
  show(state, text = "") {
    this.root.dataset.state = state;
    setText(this.verdict, (OPENINGS[state] ?? "") + text);
    setText(this.badge, BADGES[state] ?? (storage.get(this.key) ? "answered" : ""));
  }
}
