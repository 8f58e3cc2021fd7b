// Single frames for a control that is being dragged. Python computes each, at the main slider's stop.

/** @import { Reel } from "../../stage/static/reel.js" */

/** A request that the thumb has passed is finished if it is this young, so that a drag always shows something. */
const GRACE_MS = 200;
/** A curve over all the stops costs a whole sweep, so it is asked for last. */
const WITH_CURVES = "&curves=1";
const MOST_KEPT = 200;

export class Glimpses {
  /** @type {Map<string, Reel>} */
  kept = new Map();
  /** The control's newest value until the server has it, and the link for any value.
   * @type {(Change & { query(text: string): string }) | null} */
  wanted = null;
  /** The one request in flight. @type {{ query: string, isAhead: boolean, since: number, stop: AbortController } | null} */
  flight = null;
  timer = 0;
  basis = "";

  /**
   * @param {(query: string, isAhead: boolean) => Reel} reelFor
   * @param {(reel: Reel, isBehind: boolean) => void} show
   */
  constructor(reelFor, show) {
    this.reelFor = reelFor;
    this.show = show;
  }

  /** @param {string} basis Whatever the frames depend on besides their links. */
  keepFor(basis) {
    if (basis !== this.basis) this.kept.clear();
    this.basis = basis;
  }

  /** @param {Glimpses["wanted"]} wanted */
  want(wanted) {
    this.wanted = wanted;
    const reel = wanted && this.best(wanted.query(wanted.text));
    if (reel) this.draw(reel, wanted);
    this.steer();
  }

  /** @param {string} query */
  best(query) {
    return this.kept.get(query + WITH_CURVES) ?? this.kept.get(query);
  }

  /**
   * @param {Reel} reel
   * @param {Change} change
   */
  draw(reel, change) {
    this.show(reel, change.text !== this.wanted?.text);
    change.onDrawn?.();
  }

  /** Keep one request in flight: for the wanted value or, once that is here, for its neighbours and its curves. */
  steer() {
    clearTimeout(this.timer);
    const { wanted, flight } = this;
    const queries = wanted ? [wanted.text, ...(wanted.near ?? [])].map(wanted.query) : [];
    if (this.kept.get(queries[0])?.news.partial) queries.push(queries[0] + WITH_CURVES);
    const query = queries.find((each) => !this.kept.has(each));
    if (flight && (!wanted || query === queries[0])) {
      // A neighbour's request ranks low on the server. If the thumb has reached it and it is slow, it is sent again.
      const isUseful = !!wanted && flight.isAhead === (flight.query === query);
      const grace = isUseful ? flight.since + GRACE_MS - performance.now() : 0;
      if (grace > 0) this.timer = setTimeout(() => this.steer(), grace);
      else if (flight.isAhead || flight.query !== query) this.drop();
    }
    if (wanted && query && !this.flight) this.fetch(query, query === queries[0] ? wanted : null);
  }

  drop() {
    this.flight?.stop.abort();
    this.flight = null;
  }

  /**
   * @param {string} query
   * @param {Change | null} change Null for a neighbour.
   */
  async fetch(query, change) {
    const stop = new AbortController();
    this.flight = { query, isAhead: !change, since: performance.now(), stop };
    const reel = this.reelFor(query, !change);
    await reel.loadAhead(stop.signal);
    if (stop.signal.aborted) return;
    this.flight = null;
    if (!reel.isComplete) return;
    this.kept.set(query, reel);
    if (this.kept.size > MOST_KEPT) this.kept.delete([...this.kept.keys()][0]);
    const { wanted } = this;
    this.steer(); // The server works on the next while this one is drawn.
    if (wanted && this.best(wanted.query(wanted.text)) === reel) this.draw(reel, wanted);
    else if (wanted && change && !this.kept.has(wanted.query(wanted.text))) this.draw(reel, change);
  }
}
