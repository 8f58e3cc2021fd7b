// A student's work, as entries in the browser's storage.

import { storage } from "./storage.js";

const FORMAT = 2;

/**
 * @param {string} id The assignment's.
 * @param {string} key The task's.
 */
export const answerKey = (id, key, field = "given") => `answer:${id}:${key}:${field}`;

/**
 * Where the name for new assignments of this kind is kept. A name that was typed for practice is not offered to a
 * graded assignment, which asks for an ID.
 * @param {string} id
 */
export const usualNameKey = (id) => (id.endsWith(".graded") ? "student.graded" : "student");

/** Whether two names give the same numbers. @type {(one: string, other: string) => boolean} */
export function isSameName(one, other) {
  /** @param {string} name */
  const plain = (name) => name.normalize("NFKC").toUpperCase().trim().replace(/\s+/g, " ");
  return plain(one) === plain(other);
}

/** A short text that changes when an entry does. A pin never changes. @param {Entry} entry */
function fingerprint([key, text]) {
  if (key.startsWith("pin:")) return "pin";
  return `${text.length}.${[...text].reduce((sum, each) => (Math.imul(sum, 31) + each.charCodeAt(0)) | 0, 0)}`;
}

export const notebook = {
  /** The name that this assignment's numbers were drawn for. @param {string} id */
  name: (id) => storage.get(`student:${id}`) || storage.get(usualNameKey(id)),

  names: () => storage.keys("student").map(storage.get),

  /**
   * Name the student in this assignment and in later ones. Those that have answers keep their name and numbers.
   * @param {string} id
   * @param {string} name
   */
  rename(id, name) {
    for (const other of new Set(storage.keys("answer:").map((key) => key.split(":")[1]))) {
      if (other !== id) storage.set(`student:${other}`, notebook.name(other));
    }
    storage.set(`student:${id}`, name);
    storage.set(usualNameKey(id), name);
  },

  /** @returns {{ id: string, code: string, title: string }[]} */
  assignments: () => [
    { id: "practice", code: "", title: "All exercises" },
    ...storage.keys("assignment:").map((key) => ({ id: key.split(":")[1], ...JSON.parse(storage.get(key)) })),
  ],

  /** @param {Outline} outline */
  keepAssignment({ id, code, title }) {
    if (code) storage.set(`assignment:${id}`, JSON.stringify({ code, title }));
  },

  /** @returns {Pin[]} */
  pins: () =>
    storage.keys("pin:").map((key) => {
      const pin = JSON.parse(storage.get(key));
      return { ...pin, remark: storage.get(`remark:${pin.id}`) };
    }),

  /** @type {(outline: Outline) => Work} */
  work({ id, code }) {
    /** @type {Work["answers"]} */
    const answers = {};
    for (const entry of storage.keys(`answer:${id}:`)) {
      const [, , key, field] = entry.split(":");
      answers[key] = { ...answers[key], [field]: storage.get(entry) };
    }
    return { format: FORMAT, student: notebook.name(id), assignment: code, answers, pins: notebook.pins() };
  },

  /** The entries that hold a report's answers and pins. @type {(work: Work, id: string) => Entry[]} */
  entries({ answers, pins }, id) {
    const typed = Object.entries(answers).flatMap(([key, answer]) =>
      Object.entries(answer).map(([field, text]) => [answerKey(id, key, field), text]),
    );
    const pinned = pins.flatMap(({ remark, ...pin }) => [
      [`pin:${pin.id}`, JSON.stringify(pin)],
      [`remark:${pin.id}`, remark],
    ]);
    return /** @type {Entry[]} */ ([...typed, ...pinned]).filter(([, text]) => text);
  },

  /** The keys of all answers, pins and remarks. */
  workKeys: () => ["answer:", "pin:", "remark:"].flatMap(storage.keys),

  /** Note that a report holds these entries. @param {Entry[]} entries */
  markReported(entries) {
    const marks = Object.fromEntries(entries.map((entry) => [entry[0], fingerprint(entry)]));
    storage.set("reported", JSON.stringify({ ...JSON.parse(storage.get("reported") || "{}"), ...marks }));
  },

  /** The keys of the work that no downloaded report holds. */
  unreported() {
    const reported = JSON.parse(storage.get("reported") || "{}");
    /** @type {(key: string) => Entry} */
    const entry = (key) => [key, key.startsWith("pin:") ? "" : storage.get(key)];
    return notebook.workKeys().filter((key) => reported[key] !== fingerprint(entry(key)));
  },
};
