// What passes between Streamlit and our components.

type Trigger = (name: string, value: object) => void;
type Component<Data> = { parentElement: HTMLElement; data: Data; setTriggerValue: Trigger };

/** What server/frame.py says of the open view. */
type ViewData = {
  /** The name of its sweep, or null if `problem` says why there is none. */
  token: string | null;
  problem: string;
  link: Record<string, string>;
  settings: string[];
  /** The ids of the lesson's uploads, which the link does not hold. */
  files: string[];
  /** The page's address, and the lesson's. They differ in a lecture. */
  page: string;
  path: string;
  title: string;
  question: string;
  exportable: boolean;
  /** In a lecture: its slides, and the sweeps of those beside the open one. */
  deck?: { slides: Slide[]; near: Record<number, { token: string; settings: string[] }> };
  visit: string;
  /** The id of the last report of each kind that the server has taken up. */
  heard: { address?: string; changes?: string };
};

/** A control's new value, as text for a link. While `held` it is only glimpsed, and `near` may come next. */
type Change = { key: string; text: string; held: boolean; near?: string[]; onDrawn?(): void };

interface DocumentEventMap {
  "robustlab-change": CustomEvent<Change>;
  "robustlab-pin": CustomEvent<{ title: string; address: string; sentence: string; picture: string }>;
}
