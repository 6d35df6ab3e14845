// A button that moves sliders to given values as a hand would, so that a class can watch.
/** @import { Glide as GlideContent } from "./types" */
/** @import { Frame } from "./frame.js" */
import { button, setText } from "./dom.js";
import { nearest } from "./slider.js";

export class Glide {
  /** @type {GlideContent | null} */
  #content = null;
  /**
   * Ends the glide that is under way, if there is one.
   * @type {(() => void) | null}
   */
  #stop = null;
  node = button("", () => (this.#stop ? this.#stop() : this.#start()), { class: "pb-glide" });

  /** @param {Frame} frame */
  constructor({ node: root, state, controls }) {
    this.state = state;
    this.sliders = controls.slider;
    // The visitor's own hand takes over.
    for (const kind of ["pointerdown", "keydown"]) {
      const interrupt = (/** @type {Event} */ { target }) => {
        const control = target instanceof Element && target.closest("input, select, label, button, a, .pb-handle");
        if (control && control !== this.node) this.#stop?.();
      };
      root.addEventListener(kind, interrupt, { capture: true });
    }
  }

  /** @param {GlideContent | null} content */
  show(content) {
    this.#content = content;
    this.node.hidden = !content || !Object.keys(content.sets).every((name) => this.sliders(name));
    setText(this.node, this.#stop ? "Stop" : content?.label);
  }

  async #start() {
    if (!(await this.state.settle()) || !this.#content || this.#stop) return;
    const { sets, restart, seconds } = this.#content;
    const { settings } = this.state;
    const arrived = Object.keys(sets).every((name) => settings[name] === sets[name]);
    const moves = Object.keys(sets).flatMap((name) => {
      const slider = this.sliders(name);
      if (!slider) return [];
      const from = (arrived && restart[name]) || settings[name];
      return [{ slider, from: nearest(slider.stops, Number(from)), to: nearest(slider.stops, Number(sets[name])) }];
    });
    const began = performance.now();
    let frame = 0;
    const stop = () => {
      cancelAnimationFrame(frame);
      this.#stop = null;
      this.show(this.#content);
      for (const { slider } of moves) slider.release();
    };
    const step = () => {
      if (!this.node.isConnected) return;
      const share = Math.min((performance.now() - began) / (1000 * seconds), 1);
      for (const { slider, from, to } of moves) slider.slide(slider.stops[Math.round(from + share * (to - from))]);
      frame = requestAnimationFrame(step);
      if (share < 1 && moves.some(({ from, to }) => from !== to)) return;
      // The goal may lie between two stops.
      this.state.held = { ...this.state.held, ...sets };
      stop();
    };
    this.#stop = stop;
    this.show(this.#content);
    step();
  }
}
