// What Python sends, as the scripts see it after `unpacked`. ui/content.py has the meanings.

export type AxisName = "x" | "y";

/** Hints on a trace, from `with_meta` in figures/parts.py. */
export interface Meta {
  /** Words to write beside it, in place of its name. */
  label?: string;
  /** In a drag the axes hold still until this marker would leave them. */
  follow?: boolean;
  /** The settings that dragging this marker sets. */
  drag?: Partial<Record<AxisName, string>>;
  /** The setting is the marker's distance from `from`, in this unit, in place of its position. */
  measure?: { from: number; unit: number };
  /** Where a marker really is, if it is drawn at the edge. */
  true?: Record<AxisName, number[]>;
  /** It has a point for each epoch, and is drawn up to the epoch on screen. */
  grows?: boolean;
  /** It marks the end of the growing trace with this uid. */
  tip?: string;
  /** A click on this marker follows the link. */
  opens?: Link;
}

export interface Trace {
  type: string;
  uid: string;
  name: string;
  mode?: string;
  x: number[];
  y: number[];
  /** A null cell is left empty. */
  z?: (number | null)[][];
  zmin?: number;
  zmax?: number;
  colorscale?: [number, string][];
  text?: string[];
  texttemplate?: string;
  fill?: string;
  opacity?: number;
  showlegend?: boolean;
  line?: { color: string; dash: string; width: number };
  marker?: { color: string; symbol?: string; size?: number };
  textfont?: { color: string };
  meta?: Meta;
}

export interface Axis {
  title: { text: string };
  type: "log" | "linear";
  /** On a log axis, the powers of ten. */
  range: number[];
  scaleanchor?: string;
  tickvals?: number[];
  ticktext?: string[];
}

export interface Figure {
  data: Trace[];
  layout: {
    title: { text: string };
    xaxis: Axis;
    yaxis: Axis;
    images?: { source: string }[];
    /** `tops` is the top of the y axis at each epoch. */
    meta?: { labelled?: boolean; tops?: number[] };
  };
}

export interface Link {
  label: string;
  href?: string;
  sets?: Record<string, string>;
}

export interface Card {
  title: string;
  readout: { value: string; badge?: string; detail?: string; note?: string };
  colour: string;
  bound: string;
  formula: string;
  figure: string;
  links: Link[];
}

export interface Ruler {
  names: string[];
  total_name: string;
  scale: number[];
  bars: { title: string; colour: string; ends: number[]; parts: string[]; total: string; pinned: number | null }[];
}

export interface Glide {
  label: string;
  sets: Record<string, string>;
  seconds: number;
  restart: Record<string, string>;
}

export interface Lesson {
  setup: string;
  question: { text: string; answer: string } | null;
  onward: string;
  next: Link;
  glide: Glide | null;
}

export interface Content {
  sentence: string;
  cards: Card[];
  figures: Record<string, Figure>;
  ruler: Ruler | null;
  table: string[][];
  remark: string;
  warning: string;
  numbers: Record<string, string> | null;
  stressed: string;
  notes: string[];
  lesson: Lesson | null;
  further: { title: string; text: string; figures: string[]; cards: Card[] } | null;
  links: Record<string, Link[]>;
  actions: Link[];
  caption: string;
  code: string;
}

/** address.js */
export interface Address {
  root: string;
  page: string;
  settings: Record<string, string>;
  change(changes: Record<string, string | null>): void;
  query(changes?: Record<string, string>): string;
  /** Resolves once whatever was typed has been answered and drawn. */
  settled(): Promise<void>;
  /** What else has to come to rest first. */
  before?: () => Promise<void>;
  /** Makes `parent` hold a control for each link. */
  showLinks(parent: HTMLElement, links: Link[]): void;
}

/** controls.js: a slider that is on screen and enabled. */
export interface Slider {
  stops: number[];
  prepare(): void;
  slide(value: number): void;
  release(): void;
}
export type Sliders = (name: string) => Slider | undefined;

export interface Try {
  sample: string;
  prior: string;
  /** How many tries its δ is shared among. */
  allowed: number;
}

/** From `player_settings` in train/content.py. The first five are parts of a query. */
export interface Run {
  query: string;
  view: string;
  kept: string;
  sweep: string;
  upload: string;
  id: string;
  refusal: string;
  /** The run or the sweep's runs, and the kept runs that this view shows. */
  tries: Try[];
  kept_tries: Try[];
  warning: string;
  remedy: Link[];
  paint: false | { most: number; reach: number; colours: string[] };
}

/** One epoch, from train/playback.py. A phase with no bound has no KL, estimate or bar. */
export interface Frame {
  epoch: number;
  /** Only its boundary lines are of this epoch, so it is never the one to stop at. */
  passing?: boolean;
  sentence: string;
  figures: Record<string, Figure>;
  kl?: string;
  estimate?: string;
  bar?: Ruler;
  ruler?: Ruler;
}

/** From train/receipt.py. */
export interface Receipt {
  sentence: string;
  remark: string;
  heading: string;
  bar: Ruler;
  rows: string[][];
  value: number;
  file: string;
  links: Link[];
  onward: string;
  promises: string[];
  /** The drawn net. A saved page has none, since it takes the server. */
  net: { promise: string; route: string } | null;
}

/** From views/export/sliders.py. */
export interface SavedStops {
  name: string;
  label: string;
  hint: string;
  stops: string[];
  /** The place among the stops of the link's own value. */
  first: number;
  /** The content at each stop as JSON, in which {"array": i} stands for `arrays[i]`. */
  frames: string[];
  arrays: unknown[];
}

/** From views/export/replay.py. `run` is one answer with every frame, as `Frames` reads it. */
export interface SavedRun {
  run: unknown;
  receipt: Receipt;
  content: Content;
}

/** All that a saved page shows, from views/export/document.py. It has a slider or a replay. */
export interface Saved {
  page: string;
  title: string;
  view: string;
  layout: string;
  present: boolean;
  /** The label and the value of each setting that is held. */
  fixed: [string, string][];
  origin: string;
  slider?: SavedStops;
  replay?: SavedRun;
}

export interface Font {
  size: number;
  family: string;
}

declare global {
  const Plotly: {
    react(node: HTMLElement, data: object[], layout: object, config: object): Promise<unknown>;
    toImage(figure: object, options: object): Promise<string>;
  };
}
