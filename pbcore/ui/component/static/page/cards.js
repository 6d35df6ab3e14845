// A card: one number with its name, and any formula, figure and buttons that go with it.
/** @import { Card as CardContent } from "./types" */
/** @import { State } from "./state.js" */
import { INK } from "../figure/plotly-figure.js";
import { arrange, el, setText } from "./dom.js";
import { setProse } from "./glossary.js";
import { showLinks } from "./links.js";
import { Menu } from "./menu.js";

/** A formula that would have to shrink more than this to fit its card opens from a button. */
const LEAST_SCALE = 0.65;

export class Card {
  #value = el("div.pb-value");
  #badge = el("span.pb-badge");
  #detail = el("div.pb-detail");
  #note = el("p.pb-note");
  #links = el("div.pb-row");
  #formula = el("div.pb-formula");
  #inFull = new Menu("Show the formula");
  slot = el("div.pb-slot");
  #head;
  #name;
  #state;

  /**
   * @param {CardContent} content
   * @param {State | null} state
   */
  constructor({ title, colour, bound, formula }, state) {
    this.#state = state;
    // The only markup that the page takes: Python makes it from the table of bounds.
    this.#formula.innerHTML = formula;
    for (const name of this.#formula.querySelectorAll("[data-term]")) setProse(name, name.textContent ?? "", state);
    this.#inFull.node.classList.add("pb-in-full");
    this.#inFull.panel.addEventListener("beforetoggle", () => {
      const parts = [...this.#formula.children].filter((part) => part !== this.#inFull.node);
      const copies = parts.map((part) => /** @type {Element} */ (part.cloneNode(true)));
      this.#inFull.panel.replaceChildren(el("div", { class: this.#formula.className }, ...copies));
    });
    this.#head = el("div.pb-head", {}, el("h2", {}, title), this.#value, this.#badge, this.#detail);
    this.#name = el("b", {}, title);
    this.node = el("section.pb-card", { "data-card": bound || title });
    /** The card's note, which stands under "Assumptions". */
    this.about = el("div.pb-about", { "data-about": bound || title });
    // A card for a curve in the colour of text is left plain.
    if (colour === INK) return;
    for (const node of [this.node, this.about]) node.style.setProperty("--colour", colour);
  }

  /**
   * @param {CardContent} content
   * @param {boolean} isCramped The formula then joins the note.
   */
  show({ readout, links }, isCramped) {
    setText(this.#value, readout.value);
    setText(this.#badge, readout.badge);
    setText(this.#detail, readout.detail);
    setProse(this.#note, readout.note ?? "", this.#state);
    if (this.#state) showLinks(this.#state, this.#links, links);
    this.#formula.classList.toggle("pb-numbers", Boolean(readout.numbers));
    for (const input of this.#formula.querySelectorAll("[data-input]")) {
      setText(input.children[1], readout.numbers?.[input.getAttribute("data-input") ?? ""]);
    }
    const formula = this.#formula.children.length ? [this.#formula] : [];
    arrange(this.node, [this.#head, ...(isCramped ? [] : formula), this.slot, this.#links]);
    arrange(this.about, [this.#name, ...(isCramped ? formula : []), this.#note]);
    this.about.hidden = !readout.note && !(isCramped && formula.length);
  }

  /** Shrinks a formula that is wider than its card. */
  fit() {
    const { children, style, clientWidth } = this.#formula;
    const parts = [...children].filter((part) => part !== this.#inFull.node);
    const width = parts.reduce((sum, part) => sum + part.getBoundingClientRect().width, 0);
    if (!width) return;
    const now = parseFloat(style.getPropertyValue("--shrink") || "1");
    const wanted = Math.min(1, (now * (clientWidth - 4)) / width);
    const isTooWide = wanted < LEAST_SCALE;
    arrange(this.#formula, isTooWide ? [this.#inFull.node, ...parts] : parts);
    if (!isTooWide && Math.abs(wanted - now) > 0.005) style.setProperty("--shrink", `${wanted}`);
  }
}

/**
 * Lights up an input's symbol in every formula, and puts out the others.
 * @param {Element} root
 * @param {string} name
 */
export function lightUp(root, name) {
  for (const node of root.querySelectorAll("[data-input]"))
    node.classList.toggle("pb-lit", node.getAttribute("data-input") === name);
}
