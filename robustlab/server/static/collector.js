// "Add to lecture": slides collected in this browser, to reorder and download as a lecture's file.

import { button, element, saveBlob } from "../../stage/static/dom.js";

/** @typedef {{ heading: string, name: string, link: string, notes: string }} Collected */
/** @typedef {{ title: string, slides: Collected[] }} Draft */

const DRAFT = "robustlab:lecture";

/** @returns {Draft} */
const readDraft = () => JSON.parse(localStorage.getItem(DRAFT) ?? "null") ?? { title: "My lecture", slides: [] };

/**
 * The draft is read afresh for each change, as another tab may have added to it.
 * @param {(draft: Draft) => unknown} change
 */
function changeDraft(change) {
  const draft = readDraft();
  change(draft);
  localStorage.setItem(DRAFT, JSON.stringify(draft));
}

/** @param {Draft} draft */
function asMarkdown({ title, slides }) {
  // A line of the notes must not start another slide.
  const plain = (/** @type {string} */ notes) => notes.trim().replace(/^( *)(#|-+ *$|=+ *$)/gm, "$1\\$2");
  const parts = slides.map(({ heading, name, link, notes }) => [`## ${heading}`, `[${name}](${link})`, plain(notes)]);
  return `${[`# ${title}`, ...parts.flat()].filter(Boolean).join("\n\n")}\n`;
}

/**
 * @param {HTMLElement} parent
 * @param {"input" | "textarea"} tag
 * @param {string} label
 * @param {string} value
 * @param {(draft: Draft, text: string) => unknown} keep
 */
function draftField(parent, tag, label, value, keep) {
  const input = Object.assign(element(tag, "", parent), { value, ariaLabel: label, placeholder: label });
  input.addEventListener("input", () => changeDraft((draft) => keep(draft, input.value)));
}

/** @param {HTMLDialogElement} dialog */
function drawDraft(dialog) {
  const { title, slides } = readDraft();
  dialog.replaceChildren();
  draftField(dialog, "input", "The lecture's title", title, (draft, text) => Object.assign(draft, { title: text }));
  const list = element("ol", "", dialog);
  for (const [i, slide] of slides.entries()) {
    const row = element("li", "", list);
    /** @type {(label: string, help: string, change: (slides: Collected[]) => unknown) => HTMLButtonElement} */
    const action = (label, help, change) => {
      const node = button(row, label, () => {
        changeDraft((draft) => change(draft.slides));
        drawDraft(dialog);
      });
      return Object.assign(node, { title: help, ariaLabel: help });
    };
    draftField(row, "input", "The question for the class", slide.heading, (draft, heading) =>
      Object.assign(draft.slides[i], { heading }),
    );
    action("↑", "Move up", (all) => all.splice(i - 1, 0, ...all.splice(i, 1))).disabled = i === 0;
    action("↓", "Move down", (all) => all.splice(i + 1, 0, ...all.splice(i, 1))).disabled = i === slides.length - 1;
    action("✕", "Remove this slide", (all) => all.splice(i, 1));
    Object.assign(element("a", "", row, slide.name), { href: slide.link, target: "_blank" });
    draftField(row, "textarea", "Your notes", slide.notes, (draft, notes) => Object.assign(draft.slides[i], { notes }));
  }
  const ending = element("p", "", dialog);
  const download = () => saveBlob(new Blob([asMarkdown(readDraft())], { type: "text/markdown" }), "lecture.md");
  button(ending, "Download the lecture", download);
  button(ending, "Done", () => dialog.close());
  ending.append("Then run ", element("code", "", null, "robustlab present lecture.md"));
}

/**
 * Add a slide, unless it is the last one already, and show them all.
 * @param {HTMLElement} parent
 * @param {Collected} slide
 */
export function collect(parent, slide) {
  const dialog = Object.assign(element("dialog", "collector", parent), { ariaLabel: "Your lecture" });
  const needsFile = [...new URLSearchParams(slide.link).values()].includes("upload");
  if (!needsFile) changeDraft(({ slides }) => slides.at(-1)?.link === slide.link || slides.push(slide));
  drawDraft(dialog);
  if (needsFile) dialog.prepend(element("p", "", null, "This view was not added: a slide cannot hold your own file."));
  const listening = new AbortController();
  window.addEventListener("storage", ({ key }) => key === DRAFT && drawDraft(dialog), { signal: listening.signal });
  dialog.onclose = () => {
    listening.abort();
    dialog.remove();
  };
  dialog.showModal();
  /** @type {HTMLInputElement | null} */ (dialog.querySelector("li:last-child input"))?.select();
}
