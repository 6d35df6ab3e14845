// The warning that this tab has tried more settings on one sample than δ is shared among.
/** @import { Address, Run } from "./types" */
import { el, remembered, setText } from "./dom.js";

export class Tries {
  #words = el("span");
  #remedy = el("span.pb-row");
  node = el("div.pb-warning.pb-tries", { role: "status", hidden: "" }, this.#words, this.#remedy);

  /** @param {Address} address */
  constructor(address) {
    this.address = address;
  }

  /**
   * Counts these tries as made, since even a live curve tells how well one did.
   * @param {Run} run
   * @param {number} count How many of the run's tries have been seen.
   */
  count(run, count = run.tries.length) {
    const made = run.tries.slice(0, count).map(({ sample, prior }) => {
      const tried = new Set(JSON.parse(remembered(`priors ${sample}`) ?? "[]")).add(prior);
      remembered(`priors ${sample}`, JSON.stringify([...tried]));
      return tried.size;
    });
    const most = Math.max(0, ...made);
    this.node.hidden = most <= run.allowed;
    setText(this.#words, run.warning.replace("{}", `${most}`));
    this.address.showLinks(this.#remedy, run.remedy);
  }
}
