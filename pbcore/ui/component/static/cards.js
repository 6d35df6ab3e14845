// A card: one number with its name, and below the figures, its formula and what to know about it.
import { el, setText } from "./dom.js";

export class Card {
  constructor({ title, colour, bound }, mathml = "") {
    this.parts = {
      badge: el("span.pb-badge"),
      value: el("div.pb-value"),
      detail: el("div.pb-detail"),
      note: el("p.pb-note"),
    };
    const { badge, value, detail, note } = this.parts;
    this.bar = el("div.pb-bar", { "aria-hidden": "true" }, el("div"));
    this.links = el("div.pb-row");
    this.formula = el("div.pb-formula");
    // The only markup that the page takes: Python makes it from the table of bounds.
    this.formula.innerHTML = mathml;
    this.head = el("div.pb-head", {}, el("h2", {}, title), badge, value, this.bar, detail);
    this.node = el("section.pb-card", { "data-card": bound || title }, this.head);
    this.foot = el("div.pb-foot", {}, this.formula, note, this.links, el("b", {}, title));
    if (colour) for (const node of [this.node, this.foot]) node.style.setProperty("--colour", colour);
  }

  read(readout) {
    for (const [name, node] of Object.entries(this.parts)) setText(node, readout[name]);
    this.parts.badge.dataset.kind = readout.badge ?? "";
    this.bar.hidden = readout.share === undefined;
    this.bar.firstChild.style.width = readout.share;
  }
}
