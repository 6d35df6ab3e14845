// What a saved page holds.
import type { Answer, Term } from "../page/types";
import type { Receipt } from "../train/types";

/** From views/export/web_page.py. `run` is one answer with every frame, as `Frames` reads it. */
export interface SavedRun {
  run: { last: number };
  receipt: Receipt;
}

/** From views/export/document.py. A page without a replay has one slider, the answer's only control. */
export interface Saved {
  answer: Answer;
  glossary: Term[];
  /** The label and the value of each setting that is held. */
  fixed: [string, string][];
  origin: string;
  replay?: SavedRun;
}
