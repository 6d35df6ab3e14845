// One run's frames, fetched a few ahead of the player. No asking means no training.
import { decoded, el } from "./dom.js";

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Reel {
  // `wanted` says whether anyone still looks at this run, and `tell` shows why it is waiting.
  constructor(root, query, wanted, tell) {
    Object.assign(this, { root, query, wanted, tell, frames: [], series: {}, setup: null, failure: "", request: null });
  }

  get complete() {
    return Boolean(this.failure) || (this.setup && this.frames.length > this.setup.epochs);
  }

  // Resolves when the next frames have come, or when none will.
  more() {
    if (this.complete) return Promise.resolve();
    return (this.request ??= this.#fetchFrames().finally(() => (this.request = null)));
  }

  // One at a time, so that a visitor who scrubs on does not leave the server a pile of them.
  certificate(epoch, stillWanted) {
    const ask = () => this.#ask(`certificate/${epoch}`, () => this.wanted() && stillWanted());
    return (this.certifying = this.certifying?.then(ask) ?? ask());
  }

  async #fetchFrames() {
    const answer = await this.#ask(`frames/${this.frames.length}`, this.wanted);
    if (!answer) return;
    for (const frame of answer.frames ?? []) {
      frame.image = el("img", { src: frame.shading });
      if (!frame.image.complete) await new Promise((done) => (frame.image.onload = frame.image.onerror = done));
    }
    for (const trace of Object.values(answer.figures ?? {}).flatMap(({ data }) => data)) {
      if (trace.meta?.grows) this.series[trace.uid] = [...decoded(trace.y.bdata, Float64Array)];
    }
    if (answer.figures) this.setup = { epochs: answer.epochs, figures: { ...this.setup?.figures, ...answer.figures } };
    this.frames.push(...(answer.frames ?? []));
    this.failure = answer.error ?? answer.failure;
  }

  // Asks until there is an answer: through a queue, a lost connection or a restart.
  async #ask(route, wanted) {
    while (wanted()) {
      let answer = { wait: "The server cannot be reached. Trying again…", full: true };
      try {
        answer = await (await fetch(`${this.root}api/${route}?${this.query}`)).json();
      } catch {}
      if (!wanted()) break;
      this.tell(answer.full ? answer.wait : "");
      if (!answer.wait) return answer;
      if (answer.full) await pause(700);
    }
    return null;
  }
}
