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
   * @param {Record<string, string>} changes
   */
  sendChanges(view, changes) {
    this.changes = { ...this.changes, ...changes };
    this.changesId = newId();
    if (!this.address) this.trigger("changes", { view, changes: this.changes, id: this.changesId });
  }

  /** @param {ViewData} data */
  tickOff({ heard, link }) {
    if (heard.changes === this.changesId) this.changes = {};
    if (heard.address !== this.address) return;
    const meanwhile = this.changes;
    this.forget();
    if (Object.keys(meanwhile).length) this.sendChanges(link.view, meanwhile);
  }

  forget() {
    Object.assign(this, { address: null, changes: {} });
    for (const node of this.greyed) node.inert = false;
  }
}
