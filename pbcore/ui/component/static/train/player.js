// Playing a run: the transport buttons, the clock, and each frame put on the stage.
/** @import { Figure } from "../figure/types" */
/** @import { Frame as PageFrame } from "../page/frame.js" */
/** @import { Content, Motion } from "../page/types" */
/** @import { Frame, Receipt as ReceiptContent } from "./types" */
import { button, el, setText } from "../page/dom.js";
import { Frames, withOverlay } from "./frames.js";
import { Receipt } from "./receipt.js";

const FRAMES_A_SECOND = 32;

/**
 * What the player needs of the page round it, and what it reports if that page is live.
 * @typedef {object} Host
 * @property {(content: Partial<Content>, motion: Motion) => void} draw
 * @property {() => void} [prepare] Another run is on its way.
 * @property {(why: string) => void} [tell]
 * @property {(epoch: number) => void} [reached] Any epoch has been shown.
 * @property {(epoch: number) => void} [rested] The player has stopped at this epoch.
 * @property {string} toCertify How to get a certificate from a run that is playing.
 */

export class Player {
  /** @type {Frames | undefined} */
  #frames;
  /** @type {Frame | undefined} */
  #frame;
  /** @type {ReceiptContent | null} */
  #certificate = null;
  /** @type {Record<string, Figure>} */
  #overlays = {};
  #playing = false;
  /** Play was pressed, and waits for the run's first frame. */
  #starting = false;
  #typing = false;
  #clock = 0;
  /** The epoch that the visitor asked for last. Steps add to it while frames are on their way. */
  #aim = 0;
  #restedAt = 0;
  /** Counts requests to move, so that a late answer to an earlier one is dropped. */
  #turn = 0;
  #resting = Promise.resolve();
  /** @type {Promise<Frame | undefined> | undefined} */
  #loading;
  #play = button("", () => this.#toggle(), { class: "pb-play", "aria-label": "Play" });
  #step = this.#stopButton("Step", () => this.#restAt(this.#aim + 1));
  #reset = this.#stopButton("Reset", () => this.#restAt(0));
  #scrubber = el("input", { type: "range", min: 0, max: 0, value: 0, autocomplete: "off", "aria-label": "Epoch" });
  #box = el("input.pb-box.pb-epoch", { type: "number", min: 0, "aria-label": "Epoch, exact value" });
  #total = el("span");
  #page;
  #receipt;

  /**
   * Puts itself at the top of the page's stage.
   * @param {PageFrame} page
   * @param {Host} host
   */
  constructor(page, host) {
    this.#page = page;
    this.host = host;
    this.#receipt = new Receipt(page);
    const counter = el("span.pb-counter", {}, "Epoch", this.#box, this.#total);
    const transport = el("div.pb-player", {}, this.#play, counter, this.#step, this.#reset, this.#scrubber);
    this.node = el("div.pb-run", {}, transport, this.#receipt.node);
    page.stage.node.prepend(this.node);
    let scrubbed = false;
    this.#scrubber.oninput = () => {
      scrubbed = true;
      this.#scrub(Number(this.#scrubber.value));
    };
    // A drag that ends where it began fires no change event.
    this.#scrubber.onchange = this.#scrubber.onpointerup = () => {
      if (scrubbed) this.#restAt(this.#aim);
      scrubbed = false;
    };
    this.#box.oninput = () => {
      this.#typing = true;
    };
    this.#box.onchange = this.#box.onblur = () => {
      if (!this.#typing) return;
      this.#typing = false;
      this.#restAt(Math.max(0, Math.round(Number(this.#box.value))));
      // Until the typed epoch has come, the box names the one whose numbers are on screen.
      this.redraw();
    };
  }

  /**
   * Shows another run, or another view of the same one.
   * @param {Frames["ask"] | null} ask Null puts the player away.
   * @param {number | null} epoch Where to stand. Null stays at the epoch on screen, and plays on.
   */
  async load(ask, epoch) {
    const playing = this.#playing && epoch === null;
    if (playing && !ask) this.host.rested?.(this.#aim);
    this.#halt();
    this.#aim = epoch ?? this.#aim;
    this.#overlays = {};
    const frames = ask ? new Frames(ask) : undefined;
    this.#frames = frames;
    if (epoch !== null || !frames) {
      this.#frame = undefined;
      this.#certificate = null;
      this.#receipt.show(undefined, null);
      if (frames) this.host.prepare?.();
    }
    if (!frames) return;
    if (playing) this.#start(false);
    this.#loading = frames.at(0);
    const first = await this.#loading;
    if (frames !== this.#frames) return;
    if (!first) {
      this.#starting = false;
      this.#halt();
      this.host.tell?.(frames.failure);
      return this.host.draw({ sentence: "This run cannot start.", figures: {} }, "");
    }
    if (epoch !== null) this.#show(first);
    if (!this.#playing) this.#restAt(this.#aim);
  }

  /** @param {Record<string, Figure>} figures Other runs' curves, by the figure that they go in. */
  overlay(figures) {
    this.#overlays = figures;
    this.redraw();
  }

  /** Pauses, and resolves when the epoch on screen is certified and in the link. */
  async rest() {
    if (this.#playing) this.#restAt(this.#aim);
    await this.#loading;
    return this.#resting;
  }

  /** @param {boolean} inMotion */
  redraw(inMotion = false) {
    const [frames, frame, certificate] = [this.#frames, this.#frame, this.#certificate];
    if (!frames || !frame || frames.held.get(frame.epoch) !== frame) return;
    const entries = Object.entries(frames.figures(frame, certificate?.value)).map(([name, figure]) => [
      name,
      withOverlay(figure, this.#overlays[name]),
    ]);
    let sentence = certificate?.sentence ?? frame.sentence;
    if (this.#playing && frame.estimate) sentence += ` ${this.host.toCertify}`;
    else if (!frame.epoch) sentence = `Press Play to train the net. ${sentence}`;
    this.#receipt.show(frame, certificate);
    // A recording, or a run that diverged, ends before its last planned epoch.
    const end = frames.last ?? frames.epochs;
    this.#scrubber.max = this.#box.max = `${end}`;
    this.#scrubber.value = `${this.#aim}`;
    this.#scrubber.setAttribute("aria-valuetext", `${frame.epoch} of ${end}`);
    if (!this.#typing) this.#box.value = `${frame.epoch}`;
    setText(this.#total, ` of ${end}`);
    this.#step.disabled = frame.epoch === frames.last;
    this.#reset.disabled = !frame.epoch;
    // A screen reader should not be read every frame.
    this.#page.stage.sentence.ariaLive = this.#playing ? "off" : "polite";
    const first = frames.held.get(0);
    const objective = first?.objectives?.[frame.phase ?? 0];
    // The styles could find these out with :has(), but that doubles the browser's work for a frame.
    this.#page.stage.result.dataset.figures = entries.map(([name]) => name).join(" ");
    this.#page.stage.result.classList.toggle("pb-long-objective", Boolean(first?.is_long));
    const content = {
      cards: objective ? [{ ...objective, readout: { ...objective.readout, numbers: frame.numbers } }] : [],
      sentence,
      remark: certificate?.remark ?? "",
      figures: Object.fromEntries(entries),
      stressed: "bound",
      ruler: frame.ruler ?? (frame.bar ? (certificate?.bar ?? frame.bar) : null),
      caption: `Epoch ${frame.epoch} of ${frames.epochs}. ${certificate?.caption ?? frame.sentence}`,
    };
    this.host.draw(content, inMotion ? "play" : "");
  }

  /**
   * @param {Frame} frame
   * @param {boolean} inMotion
   */
  #show(frame, inMotion = false) {
    // A certificate belongs to the epoch that it was issued for.
    if (frame.epoch !== this.#frame?.epoch) this.#certificate = null;
    this.#frame = frame;
    if (frame.epoch) this.host.reached?.(frame.epoch);
    this.redraw(inMotion);
  }

  /**
   * A button that also takes back a press of Play that is still waiting.
   * @param {string} label
   * @param {() => unknown} action
   */
  #stopButton(label, action) {
    return button(label, () => {
      this.#starting = false;
      action();
    });
  }

  #toggle() {
    if (this.#play.ariaLabel === "Play") return this.#start();
    this.#starting = false;
    this.#restAt(this.#aim);
  }

  #halt() {
    this.#turn++;
    this.#playing = false;
    cancelAnimationFrame(this.#clock);
    if (!this.#starting) this.#play.ariaLabel = "Play";
  }

  /** @param {boolean} pressed By the visitor, who may have just typed a setting of another run. */
  async #start(pressed = true) {
    if (this.#playing) return;
    if (pressed) {
      this.#starting = true;
      this.#play.ariaLabel = "Pause";
      const goesOn = (await this.#page.state.settle()) && this.#starting;
      this.#starting = false;
      if (!goesOn) return this.#restAt(this.#aim);
    }
    const frames = this.#frames;
    this.#halt();
    if (!frames) return;
    if (this.#aim >= (frames.last ?? Infinity)) this.#aim = 0;
    this.#playing = true;
    this.#play.ariaLabel = "Pause";
    let due = 0;
    // A visitor who pauses gives up any place in the server's queue.
    const turn = this.#turn;
    const wanted = () => turn === this.#turn;
    const tick = (/** @type {number} */ now) => {
      if (!this.node.isConnected) return this.#halt();
      const next = frames.held.has(0) ? frames.after(this.#aim, wanted) : undefined;
      if (next && now >= due) {
        // Time lost to a slow server or a hidden tab is not made up for.
        due = Math.max(due + 1000 / FRAMES_A_SECOND, now);
        this.#aim = next.epoch;
        this.#show(next, true);
      }
      if (this.#aim >= (frames.last ?? Infinity)) this.#restAt(this.#aim);
      else this.#clock = requestAnimationFrame(tick);
    };
    this.#clock = requestAnimationFrame(tick);
  }

  /** @param {number} epoch Shown by the nearest frame at hand, until the scrubber is let go. */
  #scrub(epoch) {
    this.#halt();
    this.#aim = epoch;
    const frames = this.#frames;
    if (!frames?.held.has(0)) return;
    frames.after(epoch - 1);
    const nearest = [...frames.held.values()].reduce((a, b) =>
      Math.abs(b.epoch - epoch) < Math.abs(a.epoch - epoch) ? b : a,
    );
    this.#show(nearest, true);
  }

  /**
   * Trains on to `epoch` if need be, shows it, puts it in the link and certifies it.
   * @param {number} epoch
   */
  #restAt(epoch) {
    this.#halt();
    const [frames, turn] = [this.#frames, this.#turn];
    this.#aim = Math.min(epoch, frames?.last ?? (frames?.epochs || epoch));
    if (!frames?.held.has(0)) return;
    const wanted = () => turn === this.#turn;
    // One at a time, so that a visitor who steps on does not leave the server a pile of them.
    this.#resting = this.#resting.then(async () => {
      const frame = wanted() ? await frames.at(this.#aim, wanted, this.#restedAt) : undefined;
      if (!wanted()) return;
      this.host.tell?.(frame && frame.epoch !== frames.last ? "" : frames.failure);
      if (!frame) return;
      this.#aim = this.#restedAt = frame.epoch;
      this.#show(frame);
      this.host.rested?.(frame.epoch);
      if (!frame.epoch || !frame.estimate || this.#certificate) return;
      const receipt = await frames.ask(`certificate/${frame.epoch}`, wanted);
      if (!receipt) return;
      this.host.tell?.(receipt.error ?? (frame.epoch === frames.last ? frames.failure : ""));
      this.#certificate = receipt.error ? null : receipt;
      this.redraw();
    });
  }
}
