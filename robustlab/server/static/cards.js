// @ts-nocheck: remove this line as the file gets its JSDoc types.
// The parts of the homework panel: fields that save themselves, exercise cards and pins.

import { api } from "../../stage/static/address.js";
import { button, element, setText } from "../../stage/static/dom.js";
import { notebook, PREFIX } from "./notebook.js";

export async function ask(name, body) {
  const options = { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(api(`homework/${name}`), options).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok) return answer;
  throw new Error(answer?.problem ?? "The server did not answer. Your work is still saved in this browser.");
}

export function field(parent, label, key, { tag = "input", maxLength = 10_000 } = {}) {
  const input = element(tag, "", element("label", "", parent, label));
  Object.assign(input, { maxLength, value: notebook.get(key), autocomplete: "off" });
  input.dataset.key = key;
  input.addEventListener("input", () => {
    try {
      notebook.write([[key, input.value]]);
    } catch (error) {
      alert(`This could not be saved. ${error.message}`);
    }
  });
  return input;
}

// An exercise is posed when its card is opened, since posing may load a network.
export function exerciseCard(parent, { key, title, predict }, { id, code }, onLessonPage) {
  const record = (name) => `answer:${id}:${key}:${name}`;
  const card = element("details", "card", parent);
  card.dataset.exercise = key;
  const badge = element("span", "badge", element("summary", "", card, title));
  field(card, `1. Predict. ${predict}`, record("prediction"));
  const task = element("div", "task", card);
  const question = element("div", "question", task);
  const link = element("a", "", task, "2. Explore it in the lesson");
  const form = element("form", "row", card);
  const given = field(form, "3. Answer", record("given"), { maxLength: 200 });
  element("button", "", form, "Check");
  const verdict = element("p", "verdict", card);
  verdict.role = "status";

  const show = (state, text) => {
    card.dataset.state = state;
    setText(verdict, text);
    setText(badge, { right: "✓ right", wrong: "✗ not yet" }[state] ?? (given.value ? "answered" : ""));
  };
  let latest;
  card.refresh = async () => {
    const asked = { assignment: code, student: notebook.get("student"), key, given: given.value };
    latest = asked;
    if (!asked.student.trim()) {
      setText(question, "Type your name or ID above to get your own numbers.");
      link.hidden = form.hidden = true;
      return show("", "");
    }
    if (!link.href) setText(question, "Setting your numbers…");
    const posed = await ask("card", asked).catch((error) => void show("", error.message));
    if (!posed || asked !== latest) return;
    question.innerHTML = posed.question; // Ours alone: no user's text is in it.
    link.setAttribute("href", onLessonPage ? posed.explore.slice(posed.explore.indexOf("?")) : posed.explore);
    link.hidden = form.hidden = false;
    if (!posed.verdict || asked.given !== given.value) return show("", "");
    show(
      posed.verdict.correct ? "right" : "wrong",
      `${posed.verdict.correct ? "Right." : "Not yet."} ${posed.verdict.hint}`,
    );
  };
  card.ontoggle = () => {
    sessionStorage.setItem(PREFIX + key, card.open ? "open" : "");
    if (card.open) card.refresh();
  };
  given.oninput = () => show("", "");
  form.onsubmit = (event) => {
    event.preventDefault();
    card.refresh();
  };
  link.hidden = form.hidden = true;
  show("", "");
  card.open = !!sessionStorage.getItem(PREFIX + key);
}

export function pinCard(parent, pin) {
  const card = element("div", "card pin", parent);
  element("a", "", card, pin.title).href = pin.address;
  Object.assign(element("img", "", card), { src: pin.picture, alt: pin.sentence });
  field(card, "Remark", `remark:${pin.id}`, { tag: "textarea" });
  button(card, "Remove", () => {
    if (!confirm("Remove this pin and its remark?")) return;
    notebook.write([
      [`pin:${pin.id}`, ""],
      [`remark:${pin.id}`, ""],
    ]);
    card.remove();
  });
}

// The pin is saved before its remark is asked for.
export function pinDialog(view) {
  const pin = { id: Date.now().toString(36) + Math.random().toString(36).slice(2, 6), ...view };
  const dialog = element("dialog", "homework", document.body);
  dialog.ariaLabel = "Pin this view";
  try {
    notebook.checkRoomFor([pin]);
    notebook.write([[`pin:${pin.id}`, JSON.stringify(pin)]]);
    element("p", "", dialog, "Pinned to your notebook, on the homework page.");
    field(dialog, "What do you notice?", `remark:${pin.id}`, { tag: "textarea" });
  } catch (error) {
    element("p", "", dialog, error.message);
  }
  button(dialog, "Done", () => dialog.close());
  dialog.onclose = () => dialog.remove();
  dialog.showModal();
}
