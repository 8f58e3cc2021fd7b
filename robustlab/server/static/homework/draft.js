// The fields of the instructor's form. Each writes straight into the draft.

import { button, element } from "../../../stage/static/dom.js";
import { labelled, ticked } from "./fields.js";
import { newId } from "./storage.js";

const KINDS = { text: "Free text", number: "A number", choice: "Multiple choice" };
const FORM_NOTES = { numbers: "", choice: "", view: " (built in the view)", text: " (marked by hand)" };

/** @returns {Draft} */
export const emptyDraft = () => ({
  id: newId(),
  title: "Homework 1",
  graded: true,
  fold_proofs: false,
  exercises: {},
  questions: [],
});

/** @returns {DraftQuestion} */
export const emptyQuestion = () => ({
  id: newId(),
  text: "",
  kind: "text",
  points: "1",
  choices: "",
  right_choice: "",
  number: "",
  tolerance: "",
  unit: "",
});

/**
 * @template {"input" | "textarea" | "select"} Tag
 * @template {string} Key
 * @param {Tag} tag
 * @param {Element} parent
 * @param {string} label
 * @param {Record<NoInfer<Key>, string>} owner
 * @param {Key} key
 */
function bound(tag, parent, label, owner, key, options = {}) {
  const input = labelled(tag, parent, label);
  input.append(...Object.entries(options).map(([value, text]) => new Option(text, value)));
  input.value = owner[key];
  input.addEventListener("input", () => {
    owner[key] = input.value;
  });
  return input;
}

/**
 * @param {Element} parent
 * @param {Draft} draft
 */
export function drawSettings(parent, draft) {
  bound("input", parent, "Title", draft, "title").maxLength = 120;
  const labels = /** @type {const} */ ([
    ["graded", "Graded: students are not told whether an answer is right. Changing this gives them other numbers."],
    ["fold_proofs", "Fold the worked proofs away. Students can still open them."],
  ]);
  for (const [key, label] of labels) {
    const { input } = ticked("checkbox", parent, label);
    input.checked = draft[key];
    input.oninput = () => Object.assign(draft, { [key]: input.checked });
  }
}

/**
 * @param {Element} parent
 * @param {Draft} draft
 * @param {FormOptions["lessons"]} lessons
 */
export function drawExercises(parent, draft, lessons) {
  const grid = element("div", "lessons", parent);
  for (const { name, exercises } of lessons) {
    const group = element("fieldset", "card", grid);
    element("legend", "", group, name);
    for (const { key, title, form } of exercises) {
      const row = element("div", "exercise", group);
      const { input } = ticked("checkbox", row, title + FORM_NOTES[form]);
      input.checked = key in draft.exercises;
      const points = Object.assign(element("input", "", row), { ariaLabel: `Points for ${title}`, title: "Points" });
      Object.assign(points, { value: draft.exercises[key] ?? "1", hidden: !input.checked, inputMode: "decimal" });
      row.oninput = () => {
        points.hidden = !input.checked;
        if (input.checked) draft.exercises[key] = points.value;
        else delete draft.exercises[key];
      };
    }
  }
}

/**
 * @param {Element} parent
 * @param {DraftQuestion[]} questions
 * @param {number} index
 * @param {() => void} rearranged
 * @returns {Element} The place for its preview.
 */
export function drawQuestion(parent, questions, index, rearranged) {
  const question = questions[index];
  const card = element("fieldset", "card own", parent);
  element("legend", "", card, `Question ${index + 1}`);
  bound("textarea", card, "Text, in Markdown with $LaTeX$", question, "text");
  const preview = element("div", "task question", card);
  const row = element("div", "row", card);
  const kind = bound("select", row, "Answered with", question, "kind", KINDS);
  bound("input", row, "Points", question, "points");

  const number = element("div", "row", card);
  bound("input", number, "Right answer", question, "number");
  bound("input", number, "Tolerance (±)", question, "tolerance");
  bound("input", number, "Unit, such as % (optional)", question, "unit");

  const choice = element("div", "", card);
  const choices = bound("textarea", choice, "Choices, one on each line", question, "choices");
  const right = bound("select", choice, "Right choice", question, "right_choice");

  function follow() {
    number.hidden = question.kind !== "number";
    choice.hidden = question.kind !== "choice";
    const lines = question.choices.split("\n").map((line) => line.trim());
    right.replaceChildren(...["", ...lines.filter(Boolean)].map((line) => new Option(line, line)));
    right.value = question.right_choice;
  }
  for (const input of [kind, choices]) input.addEventListener("input", follow);
  follow();

  const buttons = element("div", "row", card);
  button(buttons, "Move up", () => {
    questions.splice(index - 1, 0, ...questions.splice(index, 1));
    rearranged();
  }).disabled = index === 0;
  button(buttons, "Remove", () => {
    if (question.text && !confirm(`Remove question ${index + 1}?`)) return;
    questions.splice(index, 1);
    rearranged();
  });
  return preview;
}
