// Painting a distribution: blobs of two classes, placed and moved over the boundary's figure.
/** @import { State } from "../page/state.js" */
/** @import { Run } from "./types" */
/** @import { Plot } from "../figure/plot.js" */
import { arrange, button, el, setText } from "../page/dom.js";

/** @typedef {[x: number, y: number, label: number]} Blob */

const HINT = "Examples scatter round each blob. Click to place one, and drag to move it.";
/** A press that moves by no more pixels than this is a click, and leaves the blob where it is. */
const WOBBLE = 4;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, 0.1], ArrowDown: [0, -0.1] };

export class Painter {
  /** @type {Blob[]} */
  #blobs = [];
  /** @type {HTMLButtonElement[]} */
  #nodes = [];
  /** @type {Run["paint"]} */
  #rules;
  #label = 0;
  #chosen = 0;
  #dragging = false;
  #layer = el("div.pb-paint");
  #message = el("span", { role: "status" });
  #brushes = [0, 1].map((label) => button(`Class ${label}`, () => this.#pick(label)));
  node = el(
    "div.pb-row.pb-brushes",
    {},
    ...this.#brushes,
    button("Add a blob", () => this.#add(0, 0)),
    button("Remove the blob", () => this.#remove(this.#chosen)),
    this.#message,
  );

  /**
   * @param {State} state
   * @param {Plot} plot
   */
  constructor(state, plot) {
    this.state = state;
    this.plot = plot;
    plot.overlay.append(this.#layer);
    plot.ondraw = () => this.#place();
    // By the time of the click, the browser has closed the menu.
    let closesMenu = false;
    this.#layer.onpointerdown = () => {
      closesMenu = Boolean(document.querySelector(":popover-open"));
    };
    this.#layer.onclick = (event) => {
      if (event.target === this.#layer && !closesMenu) this.#add(...this.#under(event));
    };
    this.#pick(0);
  }

  /** @param {Run["paint"]} rules Missing where there is nothing to paint. */
  show(rules) {
    this.#rules = rules;
    this.node.hidden = this.#layer.hidden = !rules;
    if (!rules || this.#dragging) return;
    for (const [label, brush] of this.#brushes.entries()) brush.style.setProperty("--colour", rules.colours[label]);
    this.#blobs = this.state.settings.blobs.split(" ").map((text) => /** @type {Blob} */ (text.split(",").map(Number)));
    setText(this.#message, HINT);
    this.#place();
  }

  /** @param {number} label */
  #pick(label) {
    this.#label = label;
    for (const [i, brush] of this.#brushes.entries()) brush.setAttribute("aria-pressed", `${i === label}`);
  }

  /**
   * @param {{clientX: number, clientY: number}} event
   * @returns {[number, number]}
   */
  #under({ clientX, clientY }) {
    const { left, top } = this.#layer.getBoundingClientRect();
    return [this.plot.geometry?.x.value(clientX - left) ?? 0, this.plot.geometry?.y.value(clientY - top) ?? 0];
  }

  /**
   * @param {number} at
   * @param {number} x
   * @param {number} y
   */
  #move(at, x, y) {
    const reach = this.#rules?.reach ?? 0;
    const near = (/** @type {number} */ value) => Math.round(100 * Math.max(-reach, Math.min(reach, value))) / 100;
    this.#blobs[at] = [near(x), near(y), this.#blobs[at][2]];
    this.#chosen = at;
    this.#place();
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #add(x, y) {
    if (!this.#rules) return;
    if (this.#blobs.length >= this.#rules.most)
      return setText(this.#message, `A link holds ${this.#rules.most} blobs. Remove one first.`);
    this.#move(this.#blobs.push([x, y, this.#label]) - 1, x, y);
    this.#nodes[this.#chosen].focus({ preventScroll: true });
    this.#commit();
  }

  /** @param {number} at */
  #remove(at) {
    const isLastOfItsClass = this.#blobs.filter(([, , label]) => label === this.#blobs[at][2]).length === 1;
    if (isLastOfItsClass) return setText(this.#message, "Each class needs a blob. Place another first.");
    this.#blobs.splice(at, 1);
    this.#place();
    this.#nodes[this.#chosen].focus({ preventScroll: true });
    this.#commit();
  }

  #commit() {
    const blobs = this.#blobs.join(" ");
    if (blobs !== this.state.settings.blobs) this.state.change({ blobs, epoch: null });
  }

  /** @param {number} at */
  #handle(at) {
    const node = el("button.pb-blob", { type: "button" });
    node.onfocus = () => {
      this.#chosen = at;
      this.#place();
    };
    let [grabbed, centre, moved] = [{ clientX: 0, clientY: 0 }, [0, 0], false];
    node.onpointerdown = ({ pointerId, clientX, clientY }) => {
      [grabbed, centre, moved] = [{ clientX, clientY }, this.#blobs[at], false];
      node.setPointerCapture(pointerId);
      node.focus({ preventScroll: true });
      this.#dragging = true;
    };
    node.onpointermove = (event) => {
      if (!this.#dragging) return;
      moved ||= Math.hypot(event.clientX - grabbed.clientX, event.clientY - grabbed.clientY) > WOBBLE;
      if (!moved) return;
      const [from, to] = [this.#under(grabbed), this.#under(event)];
      this.#move(at, centre[0] + to[0] - from[0], centre[1] + to[1] - from[1]);
    };
    node.onlostpointercapture = () => {
      this.#dragging = false;
      this.#commit();
    };
    node.onkeydown = (event) => {
      const step = ARROWS[event.key];
      if (event.key === "Delete" || event.key === "Backspace") this.#remove(at);
      if (!step) return;
      event.preventDefault();
      this.#move(at, this.#blobs[at][0] + step[0], this.#blobs[at][1] + step[1]);
      this.#commit();
    };
    return node;
  }

  #place() {
    const [scales, rules] = [this.plot.geometry, this.#rules];
    if (!rules) return;
    this.#chosen = Math.min(this.#chosen, this.#blobs.length - 1);
    const nodes = this.#blobs.map(([x, y, label], at) => {
      this.#nodes[at] ??= this.#handle(at);
      const node = this.#nodes[at];
      setText(node, `${label}`);
      node.ariaLabel = `Blob of class ${label} at ${x}, ${y}`;
      node.classList.toggle("pb-chosen", at === this.#chosen);
      node.style.cssText = `translate:${scales?.x.pixel(x)}px ${scales?.y.pixel(y)}px;--colour:${rules.colours[label]}`;
      return node;
    });
    arrange(this.#layer, nodes);
  }
}
