// The Train page: which run and view are on the stage, and the experiments of several runs.
/** @import { Frame } from "../page/frame.js" */
/** @import { Answer, Content, Motion } from "../page/types" */
/** @import { Run } from "./types" */
import { button, el, setText } from "../page/dom.js";
import { showLinks } from "../page/links.js";
import { ask } from "../page/requests.js";
import { Painter } from "./painter.js";
import { Player } from "./player.js";
import { Tries } from "./tries.js";

export class Train {
  /** @type {Run | null} */
  #run = null;
  /** What each part has been asked to show. A request goes on only while its part still is. */
  #showing = { player: "", experiment: "", overlays: "" };
  /** How far the run on screen has been played, and the run before it as Python names one. */
  #furthest = 0;
  #previous = "";
  /** The epoch in the link, as far as the player knows. Any other was asked for by a button. */
  #epoch = "";
  #sweeping = false;
  #status = el("p.pb-warning", { role: "status" });
  #links = el("div.pb-row.pb-suggestions");
  #go = button("Run the sweep", () => this.#toggleSweep(), { class: "pb-filled" });
  #progress = el("progress", { "aria-label": "Progress of the sweep", value: 0 });
  #sweep = el("div.pb-sweep", {}, this.#go, this.#progress);
  #frame;
  #player;
  #painter;
  #tries;

  /** @param {Frame} frame */
  constructor(frame) {
    const { state, stage } = frame;
    this.#frame = frame;
    this.#tries = new Tries(state);
    this.#painter = new Painter(state, stage.panel("boundary").plot);
    this.#player = new Player(frame, {
      draw: (content, motion) => this.#draw(content, motion),
      prepare: () => {
        // The figures keep their places, emptied, so that nothing jumps and a blob keeps its focus.
        this.#draw({ sentence: "Preparing the net…", figures: stage.content?.figures ?? {} });
        stage.node.classList.add("pb-preparing");
      },
      tell: (why) => setText(this.#status, why),
      reached: (epoch) => this.#onReached(epoch),
      rested: (epoch) => {
        this.#epoch = `${epoch}`;
        if (state.settings.epoch !== this.#epoch) state.update({ epoch: this.#epoch });
      },
      toCertify: "Pause to prove one.",
    });
    state.comeToRest = () => this.#player.rest();
    this.#player.node.prepend(this.#sweep);
    stage.words.after(this.#status, this.#links, this.#painter.node);
    stage.node.append(this.#tries.node);
  }

  /** @param {Answer} answer */
  show(answer) {
    const [before, run] = [this.#run, /** @type {Run | null} */ (answer.training?.run)];
    const isAnother = run?.id !== before?.id || run?.upload !== before?.upload;
    this.#run = run;
    if (isAnother) this.#leave(before);
    // The comparison says for itself that its best is optimistic, so its runs are only counted.
    if (run?.kept_tries) this.#tries.count(run, run.kept_tries);
    const isSameSweep = run?.sweep && run.experiment === this.#showing.experiment;
    if (!isSameSweep) this.#tries.count(run, run?.player && this.#furthest ? run.tries : []);
    this.#frame.stage.node.toggleAttribute("data-ready", Boolean(run));
    this.#player.node.toggleAttribute("data-playable", Boolean(run?.player));
    this.#sweep.hidden = !run?.sweep;
    showLinks(this.#frame.state, this.#links, run?.links ?? []);
    this.#painter.show(answer.view.name === "watch" ? run?.paint : undefined);
    this.#showPlayer(answer.link.epoch, isAnother);
    if (!run) this.#draw({ sentence: answer.content.sentence });
    this.#showOverlays();
    this.#showExperiment(run?.experiment ?? "");
  }

  /**
   * @param {string} epoch
   * @param {boolean} isAnother
   */
  #showPlayer(epoch, isAnother) {
    const query = this.#run?.player ?? "";
    const moved = isAnother || epoch !== this.#epoch || (query && !this.#showing.player);
    this.#epoch = epoch;
    if (query === this.#showing.player && !moved) return this.#player.redraw();
    this.#showing.player = query;
    this.#showing.overlays = "";
    setText(this.#status);
    const asking = (/** @type {string} */ route, wanted = () => true) =>
      this.#ask(`${route}?${query}`, () => this.#showing.player === query && wanted());
    this.#player.load(query ? asking : null, moved ? Number(epoch) : null);
  }

  /** @param {Run | null} run The run that has just been replaced. */
  #leave(run) {
    if (run?.upload !== this.#run?.upload) this.#previous = "";
    else if (run && this.#furthest) this.#previous = `${run.id};epoch:${this.#furthest}`;
    this.#furthest = 0;
  }

  /** @param {number} epoch */
  #onReached(epoch) {
    if (!this.#furthest && this.#run) this.#tries.count(this.#run, this.#run.tries);
    this.#furthest = Math.max(this.#furthest, epoch);
  }

  /**
   * @param {string} route
   * @param {() => boolean} wanted
   */
  #ask(route, wanted, tell = (/** @type {string} */ why) => setText(this.#status, why)) {
    return ask(route, () => this.#frame.node.isConnected && wanted(), tell);
  }

  /**
   * @param {Partial<Content>} parts What training adds to the page's own content.
   * @param {Motion} motion
   */
  #draw(parts, motion = "") {
    const { answer } = this.#frame.state;
    if (!answer) return;
    const { content, actions } = answer;
    this.#frame.stage.node.classList.remove("pb-preparing");
    const caption = this.#showing.player ? `${parts.caption} ${actions.caption}` : parts.caption;
    const [remark, warning] = [`${content.remark} ${parts.remark ?? ""}`, `${content.warning} ${parts.warning ?? ""}`];
    this.#frame.draw({ ...content, ...parts, caption, remark, warning }, motion);
  }

  async #showOverlays() {
    const { player, kept = "" } = this.#run ?? {};
    const previous = `previous=${encodeURIComponent(this.#previous)}`;
    const route = player && (this.#previous || kept) ? `overlays?${player}&${previous}&${kept}` : "";
    if (route === this.#showing.overlays) return;
    this.#showing.overlays = route;
    if (!route) return this.#player.overlay({});
    const keepQuiet = () => {};
    for (let drawn = ""; ; ) {
      const answer = await this.#ask(route, () => this.#showing.overlays === route, keepQuiet);
      if (!answer?.figures) return;
      const uids = Object.values(answer.figures).flatMap(({ data }) =>
        data.map((/** @type {{uid: string}} */ { uid }) => uid),
      );
      if (`${uids}` !== drawn || answer.done) this.#player.overlay(answer.figures);
      if (answer.done) return;
      drawn = `${uids}`;
    }
  }

  /** @param {string} route */
  #showExperiment(route) {
    if (route === this.#showing.experiment) return;
    this.#showing.experiment = route;
    this.#setSweeping(false);
    if (!route) return;
    this.#draw({ sentence: "Preparing…" });
    // Kept runs train by themselves, and a sweep waits for its button.
    this.#follow(route, () => !this.#run?.sweep);
  }

  /**
   * Draws each answer, and asks again while there is more to train and `goOn` says so.
   * @param {string} route
   * @param {() => boolean} goOn
   */
  async #follow(route, goOn, extra = "") {
    const wanted = () => this.#showing.experiment === route;
    do {
      const answer = await this.#ask(route + extra, () => wanted() && (!extra || goOn()));
      if (!answer || !this.#run) return;
      const { tries } = this.#run;
      if (answer.share) this.#tries.count(this.#run, tries.slice(0, Math.floor(answer.share * tries.length + 1e-9)));
      if (answer.error) setText(this.#status, answer.error);
      else this.#draw({ ...answer.content, caption: answer.caption });
      this.#progress.value = answer.share ?? 0;
      this.#go.disabled = Boolean(answer.done || this.#run.sweep?.refusal);
      if (answer.done || answer.error) return this.#setSweeping(false);
    } while (goOn());
  }

  /** @param {boolean} sweeping */
  #setSweeping(sweeping) {
    this.#sweeping = sweeping;
    setText(this.#go, sweeping ? "Stop" : "Run the sweep");
  }

  async #toggleSweep() {
    if (this.#sweeping) return this.#setSweeping(false);
    if (!(await this.#frame.state.settle()) || this.#run?.sweep?.refusal) return;
    this.#setSweeping(true);
    this.#follow(this.#showing.experiment, () => this.#sweeping, "&go=1");
  }
}
