// Which work is safe in a downloaded report, and which would be lost with the browser's storage.

import { element, saveBlob, setText } from "../../../stage/static/dom.js";
import { ask } from "./ask.js";
import { counted } from "./fields.js";
import { notebook } from "./notebook.js";
import { storage } from "./storage.js";

/** The work that no report holds, in words: a line for each assignment, and one for the pins. */
function unreportedWork() {
  const keys = notebook.unreported().map((key) => key.split(":"));
  const titles = new Map(notebook.assignments().map(({ id, title }) => [id, title]));
  const answers = keys.filter(([kind]) => kind === "answer");
  const lines = [...new Set(answers.map(([, id]) => id))].map((id) => {
    const tasks = new Set(answers.filter((key) => key[1] === id).map(([, , task]) => task));
    return `${counted(tasks.size, "answer")} in “${titles.get(id) ?? "another assignment"}”`;
  });
  const pins = new Set(keys.filter(([kind]) => kind !== "answer").map(([, id]) => id));
  return pins.size ? [...lines, counted(pins.size, "pin")] : lines;
}

/**
 * @param {Element} parent
 * @param {AbortSignal} signal
 */
export function keepingStatus(parent, signal) {
  const status = element("span", "keeping", parent);
  function follow() {
    const lines = unreportedWork();
    const state = lines.length ? "unreported" : notebook.workKeys().length ? "reported" : "empty";
    const words = {
      empty: "Your work is saved in this browser as you type. Download the report to keep it safe.",
      reported: "✓ All your work is in a downloaded report.",
      unreported: `Not yet in a downloaded report: ${lines.join("; ")}. A browser can erase its storage, so download the report before you stop.`,
    };
    status.dataset.state = state;
    setText(status, words[state]);
  }
  storage.watch(follow, signal);
  follow();
}

/** @param {Outline} outline */
export async function downloadReport(outline) {
  const work = notebook.work(outline);
  const report = await ask("report", { work, site: new URL(".", location.href).href });
  saveBlob(new Blob([report], { type: "text/html" }), `${outline.title} - ${work.student}.html`);
  notebook.markReported(notebook.entries(work, outline.id));
}

/** Whether the user agreed. */
export function clearComputer() {
  const lost = unreportedWork();
  const form = JSON.parse(storage.get("draft") || "{}");
  if (form.isUnsaved) lost.push(`the assignment “${form.draft.title}”, in the instructor's form`);
  const warning = lost.length
    ? `No downloaded file holds this work, so it will be lost:\n\n${lost.map((line) => `• ${line}`).join("\n")}`
    : "All the work here is in downloaded reports.";
  if (!confirm(`${warning}\n\nDelete the name, all answers and all pins from this browser?`)) return false;
  for (const key of storage.keys()) storage.set(key, "");
  return true;
}
