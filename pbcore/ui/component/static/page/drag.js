// Redrawing while a slider or a marker is held. Python computes the frames of all its stops in one
// batch. The release brings the exact content.
/** @import { Trace } from "../figure/types" */
/** @import { Content, FrameAt, Stops } from "./types" */
/** @import { Frame } from "./frame.js" */
/** @import { Slider } from "./slider.js" */
import { lightUp } from "./cards.js";
import { withChanges } from "./state.js";

const MOST_REQUESTS = 4;
const MOST_BATCHES = 32;
const RETRY_MS = 500;

export class Drag {
  /** If not, the view is drawn only on release. */
  isFollowed = false;
  /**
   * A point in a plane holds two sliders.
   * @type {Slider[]}
   */
  #inHand = [];
  /**
   * By the request for each. One that is on its way is null.
   * @type {Map<string, FrameAt | null>}
   */
  #batches = new Map();
  #requests = 0;
  /** Counts the pointer's moves, so that a late answer never replaces a newer frame. */
  #move = 0;
  #drawnMove = 0;
  #frame;

  /** @param {Frame} frame */
  constructor(frame) {
    this.#frame = frame;
  }

  get isActive() {
    return this.#inHand.length > 0;
  }

  /** Whether a slider in hand has moved on from the frame that is drawn. */
  get isAhead() {
    return this.#drawnMove < this.#move;
  }

  /** @param {Slider} slider */
  prepare(slider) {
    if (!this.isActive) this.#fetch(slider);
  }

  /** @param {Slider} slider */
  move(slider) {
    if (!this.isActive) {
      this.#holdStill(true);
      lightUp(this.#frame.node, slider.widget.name);
    }
    if (!this.#inHand.includes(slider)) this.#inHand.push(slider);
    this.#move++;
    this.#follow();
    this.#frame.markIfStale();
  }

  end() {
    this.#inHand = [];
    this.#drawnMove = ++this.#move;
    this.#holdStill(false);
  }

  /**
   * Words rewrap as they change, which must not push a marker or a slider from the finger.
   * @param {boolean} isStill
   */
  #holdStill(isStill) {
    const nodes = /** @type {HTMLElement[]} */ ([...this.#frame.node.querySelectorAll(".pb-words, .pb-head")]);
    const heights = nodes.map((node) => (isStill ? `${node.getBoundingClientRect().height}px` : ""));
    for (const [i, node] of nodes.entries()) node.style.height = heights[i];
    this.#frame.node.classList.toggle("pb-dragging", isStill);
  }

  /** Draws the frame under the pointer if it is at hand, and otherwise sends for it. */
  #follow() {
    const [slider, second] = this.#inHand;
    if (!slider || !this.isFollowed) return;
    const batch = this.#batchOf(slider);
    const frameAt = this.#batches.get(JSON.stringify(batch));
    if (frameAt) this.#draw(frameAt(slider.stop - batch.first), this.#move);
    else if (second && this.#frame.content) this.#draw(this.#frame.content, this.#drawnMove);
    this.#fetch(slider);
  }

  /**
   * @param {Slider} slider
   * @returns {Stops}
   */
  #batchOf({ widget: { name, also }, stop, stops }) {
    const { settings, held } = this.#frame.state;
    // With two sliders in hand, each move changes the other setting, so further stops are of no use.
    const [first, count] = this.#inHand.length > 1 ? [stop, 1] : [0, stops.length];
    // It names the other settings, so frames that were made for older ones are never shown.
    return { slider: name, first, count, settings: withChanges(settings, { ...held, ...also, [name]: null }) };
  }

  /** @param {Slider} slider */
  async #fetch(slider) {
    const batch = this.#batchOf(slider);
    const [key, move, stop] = [JSON.stringify(batch), this.#move, slider.stop];
    if (!this.isFollowed || this.#requests >= MOST_REQUESTS || this.#batches.has(key)) return;
    const [oldest] = this.#batches.keys();
    if (this.#batches.size >= MOST_BATCHES) this.#batches.delete(oldest);
    this.#batches.set(key, null);
    this.#requests++;
    const frameAt = await this.#frame.state.source.frames(batch);
    this.#requests--;
    if (frameAt) {
      this.#batches.set(key, frameAt);
      // A point in a plane may have moved on. Until its own frame comes, this is the newest that there is.
      if (batch.count === 1 && move > this.#drawnMove) this.#draw(frameAt(stop - batch.first), move);
    } else {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      this.#batches.delete(key);
    }
    if (this.isAhead) this.#follow();
  }

  /**
   * @param {Content} content
   * @param {number} move
   */
  #draw(content, move) {
    this.#drawnMove = move;
    const figures = Object.entries(content.figures).map(([name, figure]) => [
      name,
      { ...figure, data: figure.data.map((trace) => this.#atPointer(trace)) },
    ]);
    this.#frame.draw({ ...content, figures: Object.fromEntries(figures) }, "drag");
    this.#frame.markIfStale();
  }

  /**
   * A point that is free in both directions goes to the pointer without waiting for the server.
   * @param {Trace} trace
   */
  #atPointer(trace) {
    const [x, y] = [trace.meta?.drag?.x, trace.meta?.drag?.y].map((name) => this.#frame.state.held[name ?? ""]);
    return x && y && Number(x) ? { ...trace, x: [Number(x)], y: [Number(y)] } : trace;
  }
}
