// The frames of one sweep, as they arrive from a source.

import { decodeImages } from "./pictures.js";

const COLOUR = /#[0-9a-f]{6}|rgba\(\d+,\d+,\d+,/g;

export class Reel {
  /** @type {Record<number, Frame>} */
  frames = {};
  /** Everything that has arrived but the frames, with later news over earlier. @type {Omit<News, "frames">} */
  news = { overview: {}, version: 0, done: false, status: "" };
  /** The last request said that the thumb has no frame, which puts it first in the server's queue. */
  isHurrying = false;

  /**
   * @param {Source} source
   * @param {boolean} dark
   */
  constructor(source, dark) {
    this.source = source;
    this.dark = dark;
  }

  /** Whether there is nothing more to ask for. */
  get isComplete() {
    return this.news.done || !!this.news.problem;
  }

  /** The stop that the link or the scene opens on. */
  get start() {
    return this.news.start ?? this.news.head?.axis.default ?? 0;
  }

  /**
   * Ask for news until the reel is complete, yielding after each piece. The caller may stop at any time.
   * @param {() => number} thumb
   * @param {AbortSignal} signal
   */
  async *fill(thumb, signal) {
    /** @type {(since: number, more?: object) => Promise<string | null>} */
    const ask = (since, more = {}) => {
      const stop = thumb();
      this.isHurrying = !(stop in this.frames || stop in more);
      return this.source({ since, stop, lacks: +this.isHurrying }, signal).catch(() => null);
    };
    let next = null;
    while (!this.isComplete) {
      const text = await (next ?? ask(this.news.version));
      if (text === null) return;
      /** @type {News} */
      const { frames = {}, ...news } = JSON.parse(
        this.dark ? text.replace(COLOUR, (light) => DARK[light] ?? light) : text,
      );
      // The server works on the next piece while this one is drawn, except that the first picture goes first.
      next = news.done || news.problem || news.head ? null : ask(news.version, frames);
      const pictures = [...Object.values(frames), ...Object.values(news.drafts ?? {})];
      const updates = [news.head?.constant, news.overview, ...pictures.map((frame) => frame.panels)];
      await Promise.all([
        ...updates.map((each) => decodeImages(each ?? {})),
        document.fonts.load("1em 'Stage Sans'").catch(() => {}),
      ]);
      if (signal.aborted) return;
      Object.assign(this.frames, frames);
      Object.assign(this.news, news);
      yield;
    }
  }

  /**
   * Fetch the opening picture without showing it.
   * @param {AbortSignal} signal
   */
  async loadAhead(signal) {
    if (this.start in this.frames) return;
    for await (const _ of this.fill(() => this.start, signal)) if (this.start in this.frames) return;
  }
}

/**
 * The stop whose value is nearest to a link's, if that is in range, for a page that has no server to ask.
 * @param {Axis} axis
 * @param {string | null | undefined} text
 */
export function stopAt(axis, text) {
  const [top, bottom = 1] = (text || "none").replace(",", ".").split("/").map(Number);
  const gaps = axis.values.map((value) => Math.abs(value - top / bottom));
  const stop = gaps.indexOf(Math.min(...gaps));
  const isInRange = Math.min(...axis.values) <= top / bottom && top / bottom <= Math.max(...axis.values);
  return isInRange || gaps[stop] <= 1e-7 * Math.abs(axis.values[stop]) ? stop : null;
}
