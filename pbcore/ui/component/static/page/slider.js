// A slider over a setting's round values. Markers in figures and a lesson's buttons move it too.
/** @import { Widget } from "./types" */
/** @import { Drag } from "./drag.js" */
/** @import { State } from "./state.js" */
import { el } from "./dom.js";

/**
 * The position of the stop that is nearest to a value.
 * @param {number[]} stops
 * @param {number} value
 */
export function nearest(stops, value) {
  const distances = stops.map((stop) => Math.abs(stop - value));
  return distances.indexOf(Math.min(...distances));
}

/**
 * The number in a box, as far as placing a slider goes. Python decides what it really means.
 * @param {string} text
 */
export function roughly(text) {
  return Number(text.replace(/,(?=\d{3}\b)/g, "").replace(/ ?%$/, "e-2"));
}

export class Slider {
  /** Called when it has moved. */
  onmove = () => {};
  #isHeld = false;
  #texts;
  #state;
  #drag;

  /**
   * @param {Widget} widget
   * @param {State} state
   * @param {Drag} drag
   */
  constructor(widget, state, drag) {
    this.widget = widget;
    this.#state = state;
    this.#drag = drag;
    this.#texts = widget.stops.split(" ");
    this.stops = this.#texts.map(Number);
    const ends = { min: 0, max: this.stops.length - 1 };
    this.node = el("input", { type: "range", ...ends, autocomplete: "off", "aria-label": widget.label });
    this.node.onpointerenter = this.node.onpointerdown = () => this.prepare();
    this.node.oninput = () => this.#onMove();
    // A drag that ends where it began fires no change event.
    for (const kind of ["change", "pointerup", "pointercancel", "touchend"])
      this.node.addEventListener(kind, () => this.release());
  }

  /** The position among the stops. */
  get stop() {
    return this.node.valueAsNumber;
  }

  /** Fetches its frames, as soon as a drag looks likely. */
  prepare() {
    this.#drag.prepare(this);
  }

  /** @param {number} value */
  slide(value) {
    const stop = nearest(this.stops, value);
    if (this.#isHeld && stop === this.stop) return;
    this.node.valueAsNumber = stop;
    this.#onMove();
  }

  release() {
    if (!this.#isHeld) return;
    this.#isHeld = false;
    this.#drag.end();
    this.#state.release();
  }

  /** @param {string} text */
  show(text) {
    if (!this.#isHeld) this.node.valueAsNumber = Math.max(0, nearest(this.stops, roughly(text)));
    this.node.ariaValueText = text || "not set";
  }

  #onMove() {
    const state = this.#state;
    this.#isHeld = true;
    state.commitTyping();
    if (state.refused) return;
    state.held = { ...state.held, ...this.widget.also, [this.widget.name]: this.#texts[this.stop] };
    this.onmove();
    this.#drag.move(this);
  }
}
