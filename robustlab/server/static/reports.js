// What the page has told the server and has not yet seen taken up.

const CONTROLS = "[data-testid=stSidebarUserContent], .st-key-views";

const newId = () => Math.random().toString(36);

export class Reports {
  /** @type {Trigger} */
  trigger = () => {};
  /** The id of the address that the server is to take its settings from. @type {string | null} */
  address = null;
  /** Values set on this side: the main slider, the other sliders, and clicks. @type {Record<string, string>} */
  changes = {};
  changesId = "";
  /** @type {Iterable<HTMLElement>} */
  greyed = [];

  /**
   * The controls wait meanwhile, as the address would undo a change to them.
   * @param {string} query
   */
  sendAddress(query) {
    this.forget();
    this.address = newId();
    this.greyed = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(CONTROLS));
    for (const node of this.greyed) node.inert = true;
    this.trigger("address", { query, id: this.address });
  }

  /**
   * @param {string} view
   * @param {string} key
   * @param {string} text
   */
  sendChange(view, key, text) {
    this.changes = { ...this.changes, [key]: text };
    this.changesId = newId();
    this.trigger("changes", { view, changes: this.changes, id: this.changesId });
  }

  /** @param {ViewData["heard"]} heard */
  tickOff(heard) {
    if (heard.address === this.address) this.forget();
    if (heard.changes === this.changesId) this.changes = {};
  }

  forget() {
    Object.assign(this, { address: null, changes: {} });
    for (const node of this.greyed) node.inert = false;
  }
}
