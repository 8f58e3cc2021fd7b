// The student's name. It decides the numbers, so a change that would leave answers behind is asked about first.

import { button, element, setText } from "../../../stage/static/dom.js";
import { counted, labelled } from "./fields.js";
import { answerKey, isSameName, notebook } from "./notebook.js";
import { storage } from "./storage.js";

/**
 * @param {Element} row Takes the field. The question about a change goes after it.
 * @param {Outline} outline
 * @param {AbortSignal} signal
 */
export function nameField(row, { id, graded, tasks }, signal) {
  const label = graded ? "Your student ID, login or e-mail" : "Your name or ID";
  const input = labelled("input", row, `${label}, which decides your numbers`);
  Object.assign(input, { maxLength: 200, value: notebook.name(id) });
  const question = Object.assign(element("div", "notice renaming"), { hidden: true, role: "alert" });
  row.after(question);
  const words = element("p", "", question);
  const buttons = element("div", "row", question);
  const keep = button(buttons, "", () => settle(notebook.name(id)));
  const change = button(buttons, "Change my name and my numbers", () => settle(input.value));
  /** The name before the present edit. Answers that were given under no name have no numbers to lose. */
  let before = input.value;

  /** @param {string} name */
  function settle(name) {
    if (input.value !== name) input.value = name;
    question.hidden = true;
    notebook.rename(id, name);
  }

  input.onfocus = () => {
    before = notebook.name(id);
  };
  input.oninput = () => {
    const name = notebook.name(id);
    const drawn = tasks.filter((task) => task.lesson && task.form !== "text" && storage.get(answerKey(id, task.key)));
    if (!drawn.length || !before.trim() || isSameName(name, input.value)) return settle(input.value);
    const answers = counted(drawn.length, "answer");
    setText(
      words,
      `You have ${answers} for the numbers of “${name}”. Another name gets other numbers, so a right answer would become wrong. The name has not been changed yet.`,
    );
    setText(keep, `Keep “${name}”`);
    change.disabled = !input.value.trim();
    question.hidden = false;
  };
  storage.watch((key) => {
    const isOurs = key?.startsWith("student") ?? true;
    if (isOurs && question.hidden && !(document.hasFocus() && input.matches(":focus"))) input.value = notebook.name(id);
  }, signal);
}
