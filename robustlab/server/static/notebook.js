// @ts-nocheck: remove this line as the file gets its JSDoc types.
// A student's work, kept in this browser alone. Each field is a record of its own and is written as it is
// typed, so that two tabs never overwrite each other's work.

export const PREFIX = "robustlab:1:";
const ROOM_FOR_PINS = 3_500_000; // Characters. Browsers allow about 5 million, and answers must always fit.
const NOTEBOOK_FULL = "The notebook is full. Download your report, then remove some pins.";

export const notebook = {
  get: (key) => localStorage.getItem(PREFIX + key) ?? "",

  set(key, value) {
    if (value) localStorage.setItem(PREFIX + key, value);
    else localStorage.removeItem(PREFIX + key);
  },

  // The rest of each key that starts so.
  under(start) {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => key.slice(PREFIX.length + start.length)).sort();
  },

  clear() {
    for (const key of this.under("")) this.set(key, "");
  },

  pins() {
    return this.under("pin:").map((id) => ({ ...JSON.parse(this.get(`pin:${id}`)), remark: this.get(`remark:${id}`) }));
  },

  checkRoomFor(pins) {
    const all = Object.fromEntries([...this.pins(), ...pins].map((pin) => [pin.id, pin.picture.length]));
    if (Object.values(all).reduce((sum, size) => sum + size, 0) > ROOM_FOR_PINS) throw new Error(NOTEBOOK_FULL);
  },

  work(id, assignment) {
    const answers = {};
    for (const name of this.under(`answer:${id}:`)) {
      const [key, field] = name.split(":");
      answers[key] = { ...answers[key], [field]: this.get(`answer:${id}:${name}`) };
    }
    return { format: 1, student: this.get("student"), assignment, answers, pins: this.pins() };
  },

  // The records that hold a report's work.
  records({ student, answers, pins }, id) {
    const fields = Object.entries(answers).flatMap(([key, answer]) =>
      Object.entries(answer).map(([field, text]) => [`answer:${id}:${key}:${field}`, text]),
    );
    const pinned = pins.flatMap(({ remark, ...pin }) => [
      [`pin:${pin.id}`, JSON.stringify(pin)],
      [`remark:${pin.id}`, remark],
    ]);
    return [["student", student], ...fields, ...pinned].filter(([, value]) => value);
  },

  // All of them or, if the browser runs out of room, none.
  write(records) {
    const before = records.map(([key]) => [key, this.get(key)]);
    try {
      for (const [key, value] of records) this.set(key, value);
    } catch {
      for (const [key] of before) this.set(key, "");
      for (const [key, value] of before) this.set(key, value);
      throw new Error(NOTEBOOK_FULL);
    }
  },
};
