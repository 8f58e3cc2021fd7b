// A lecture in the app: the next slide's picture is fetched ahead, and shown before the server has caught up.

/** @import { Reel } from "../../stage/static/reel.js" */

/** @implements {DeckHost} */
export class LiveLecture {
  /** The neighbouring slides' reels. @type {Map<number, { token: string, reel: Reel, loaded: Promise<void>, loading: AbortController }>} */
  ahead = new Map();

  /**
   * @param {import("./mount.js").Mount} mount
   * @param {Slide[]} slides
   */
  constructor(mount, slides) {
    this.mount = mount;
    this.deck = new window.robustlab.Deck(mount.stage, slides, this);
  }

  /** @param {number} index */
  open(index) {
    const near = this.ahead.get(index);
    const settings = this.mount.data.deck?.near[index]?.settings ?? [];
    this.ahead.delete(index);
    near?.loading.abort();
    this.mount.reportAddress();
    if (near) this.mount.show(near.reel, { token: near.token, view: this.deck.slide.link?.view, settings });
  }

  /** @param {number} index */
  async loadAhead(index) {
    const near = this.ahead.get(index);
    await near?.loaded;
    return near?.reel.news.head ? near.reel : null;
  }

  /** The server has caught up with the open slide, and has named the sweeps of its neighbours. */
  update() {
    const near = Object.entries(this.mount.data.deck?.near ?? {}).map(([index, { token }]) => ({
      index: +index,
      token,
    }));
    for (const [index, { loading }] of this.ahead) {
      if (near.some((each) => each.index === index)) continue;
      loading.abort();
      this.ahead.delete(index);
    }
    const fresh = near.filter(({ index }) => !this.ahead.has(index)).reverse();
    for (const { index, token } of fresh) {
      const link = new URLSearchParams(this.deck.slides[index].link ?? {}).toString();
      const [reel, loading] = [this.mount.reel(`sweeps/${token}`, link), new AbortController()];
      this.ahead.set(index, { token, reel, loading, loaded: reel.loadAhead(loading.signal) });
    }
    if (fresh.length) this.deck.notes.update();
  }
}
