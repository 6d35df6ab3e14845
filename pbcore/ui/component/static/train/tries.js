// The warning that this tab has tried more settings on one sample than δ is shared among.
/** @import { State } from "../page/state.js" */
/** @import { Run, Try } from "./types" */
import { el, remembered, setText } from "../page/dom.js";
import { showLinks } from "../page/links.js";

/** Each try as JSON. They are kept here too, since a browser may refuse to store them. */
const texts = new Set();

export class Tries {
  #words = el("span");
  #remedy = el("span");
  node = el("div.pb-tries", { role: "status", hidden: "" }, this.#words, this.#remedy);

  /** @param {State} state */
  constructor(state) {
    this.state = state;
  }

  /**
   * Counts these tries as made, since even a live curve tells how well one did.
   * @param {Run | null} run
   * @param {Try[]} seen
   */
  count(run, seen) {
    for (const text of JSON.parse(remembered("tries") ?? "[]")) texts.add(text);
    for (const each of seen) texts.add(JSON.stringify(each));
    remembered("tries", JSON.stringify([...texts]));
    /** @type {Try[]} */
    const made = [...texts].map((text) => JSON.parse(text));
    /** The most different values of this field on any sample that has more than its δ allows. */
    const tooMany = (/** @type {"prior" | "run"} */ field) => {
      const counts = seen.map((now) => {
        const { size } = new Set(made.filter((each) => each.sample === now.sample).map((each) => each[field]));
        return size > now.allowed ? size : 0;
      });
      return Math.max(0, ...counts);
    };
    const [priors, runs] = [tooMany("prior"), tooMany("run")];
    const words = priors
      ? `${priors} settings on this one sample. Each certificate holds alone, but the best of them is optimistic.`
      : `${runs} settings on this one sample. The best certificate still holds, but the best bound on one fixed net, in the receipt, is optimistic.`;
    this.node.hidden = !runs;
    setText(this.#words, runs ? `You have tried ${words} ${run?.advice} ` : "");
    showLinks(this.state, this.#remedy, run?.remedy ?? []);
  }
}
