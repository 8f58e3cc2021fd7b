// The browser's storage. Each field is an entry of its own and is written as it is typed, so that two tabs never
// overwrite each other's work. docs/homework.md lists the keys.

const PREFIX = "robustlab:1:";
const changes = new EventTarget();

export const storage = {
  /** @param {string} key */
  get: (key) => localStorage.getItem(PREFIX + key) ?? "",

  /**
   * Throws if the browser has no room.
   * @param {string} key
   * @param {string} text
   */
  set(key, text) {
    if (text) localStorage.setItem(PREFIX + key, text);
    else localStorage.removeItem(PREFIX + key);
    changes.dispatchEvent(new CustomEvent("change", { detail: key }));
  },

  /** The keys that start so. */
  keys(start = "") {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => key.slice(PREFIX.length)).sort();
  },

  /**
   * Hear of each change, in this tab or another. The key is null if the browser has erased everything.
   * @param {(key: string | null) => void} listener
   * @param {AbortSignal} signal
   */
  watch(listener, signal) {
    changes.addEventListener("change", (event) => listener(/** @type {CustomEvent} */ (event).detail), { signal });
    /** @param {StorageEvent} event */
    const elsewhere = ({ key }) => (key?.startsWith(PREFIX) ?? true) && listener(key?.slice(PREFIX.length) ?? null);
    window.addEventListener("storage", elsewhere, { signal });
  },
};

/** What belongs to one tab. */
export const tabStorage = {
  /** @param {string} key */
  get: (key) => sessionStorage.getItem(PREFIX + key),
  /**
   * @param {string} key
   * @param {string} text
   */
  set: (key, text) => sessionStorage.setItem(PREFIX + key, text),
};

let hasAskedToPersist = false;

/** Ask the browser not to erase the storage. Firefox asks the user, so this waits until there is work to keep. */
export function persist() {
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => false);
  hasAskedToPersist = true;
}

/** A name that sorts by the time when it was made. */
export const newId = () => Date.now().toString(36) + Math.random().toString(36).slice(2, 6);
