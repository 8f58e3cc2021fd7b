// What Python sends to the stage. stage/scene.py, stage/panels.py and stage/sweep.py say what each field means.

/** Loaded before the stage. It has no types here, because plot.js uses its internals. */
declare const Plotly: any;
/** Each light colour with its dark one. bundle.py declares it. */
declare const DARK: Record<string, string>;

type Trace = Record<string, any>;
type Bitmap = { url: string; bitmap: ImageBitmap };
type Bar = { label: string; share: number; text: string; colour: string; bold: boolean };
type Line = { text: string; state: string; detail: string; math: string };

/** What one panel shows. A plot's other keys are the names of its traces. */
type Update = { title?: string; image?: Bitmap; caption?: string; bars?: Bar[]; lines?: Line[]; [trace: string]: any };
type Updates = Record<string, Update>;

type PanelSpec = {
  kind: "plot" | "picture" | "bars" | "lines" | "sign";
  title: string;
  given?: boolean;
  colour: string;
  traces: Record<string, Trace>;
  layout: Record<string, any>;
  clicks: string;
};

type Axis = { key: string; label: string; values: number[]; labels: string[]; default: number };

type Head = {
  axis: Axis;
  panels: Record<string, PanelSpec>;
  constant: Updates;
  grid: string[];
  columns: number[];
  rows: number[];
  follow: boolean;
  note: string;
};

type Frame = {
  panels: Updates;
  sentence: string;
  prompt: string;
  download: { panel: string; label: string; name: string; note: string } | null;
};

type News = {
  head?: Head;
  start?: number | null;
  frames?: Record<number, Frame>;
  drafts?: Record<number, Frame>;
  overview: Updates;
  version: number;
  done: boolean;
  status: string;
  ahead?: number;
  problem?: string;
  /** Only a glimpse has these. It is partial if a curve lacks the other stops. */
  partial?: boolean;
  token?: string;
  settings?: string[];
};

/** Gives the JSON text of the news after version `since`, or null to stop. `lacks` is 1 if `stop` has no frame. */
type Source = (wish: { since: number; stop: number; lacks: number }, signal: AbortSignal) => Promise<string | null>;

/** The page round the stage. Only `name` is needed, so that an exported page can be one too. */
type Host = {
  /** For the files that the stage saves. */
  name(): string;
  /** The user has moved the main slider, or hidden the result. */
  moved?(key: string, value: number): void;
  hid?(on: boolean): void;
  /** A click on a plot, as stage/clicks.py reads it. While `held`, a point is still being dragged. */
  click?(key: string, text: string, held: boolean): void;
  /** The page has other controls, which its styles show beside a stage of class "with-settings". */
  hasSettings?: boolean;
  actions?: { label: string; help: string; run(): unknown }[];
};

/** From publish/lecture.py. The first three are HTML, and a slide of text has no link. */
type Slide = { heading: string; text: string; notes: string; link: Record<string, string> | null; to: string | null };

type DeckHost = {
  /** Show this slide's view. The address is already its own. */
  open(index: number): void;
  /** A neighbouring slide's reel, once it has its first picture. */
  loadAhead(index: number): Promise<import("./reel.js").Reel | null>;
};

type Panel = {
  draw(update: Update, hidden: boolean): void;
  /** Take over another spec of the same kind. */
  adopt?(spec: PanelSpec, isHeld: boolean): void;
  close?(): void;
};

interface Window {
  robustlab: typeof import("./index.js").default;
}
