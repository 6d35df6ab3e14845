// The scene itself: a sentence, cards and figures.
import { Card } from "./cards.js";
import { arrange, el, kept, setText } from "./dom.js";
import { Plot, legend } from "./plot.js";

export class Stage {
  constructor(address) {
    Object.assign(this, { address, card: kept(), panel: kept(), cards: [], plots: {}, formulas: {} });
    this.sentence = el("p.pb-sentence", { "aria-live": "polite" });
    this.remark = el("p.pb-remark");
    this.heads = el("div.pb-cards");
    this.figures = el("div.pb-figures");
    this.legend = el("div.pb-legend");
    this.feet = el("div.pb-feet");
    const words = el("div.pb-words", {}, this.sentence, this.remark);
    this.node = el("div.pb-stage", {}, words, this.heads, this.figures, this.legend);
  }

  // With `hold`, as during a drag, the axes stay as they are.
  show(scene, hold = false) {
    setText(this.sentence, scene.sentence);
    setText(this.remark, scene.remark);
    this.cards = scene.cards.map((spec) => {
      const card = this.card(`${spec.title} ${spec.bound}`, () => new Card(spec, this.formulas[spec.bound]));
      card.read(spec.readout);
      card.links.replaceChildren(...spec.links.map((link) => this.address.control(link)));
      arrange(card.node, [card.head, ...(spec.figure ? [this.#panel(spec.figure).plot.node] : [])]);
      return card;
    });
    arrange(this.heads, this.cards.map((card) => card.node));
    arrange(this.feet, this.cards.map((card) => card.foot));
    this.feet.hidden = !scene.cards.some((card) => card.bound || card.readout.note || card.links.length);
    for (const row of [this.heads, this.feet]) row.dataset.count = this.cards.length;
    this.showFigures(scene.figures, scene.cards.map((card) => card.figure), hold);
  }

  showFigures(figures, inCards = [], hold = false) {
    const free = Object.keys(figures).filter((name) => !inCards.includes(name));
    const legends = free.map((name) => legend([figures[name]]).map((entry) => entry.textContent));
    // Figures that draw the same things share one legend.
    const shared = !free.length || (free.length > 2 && legends[0].every((name) => legends[1].includes(name)));
    const nodes = free.map((name) => {
      const { node, caption, key, plot } = this.#panel(name);
      setText(caption, figures[name].layout.title.text);
      key.replaceChildren(...(shared ? [] : legend([figures[name]])));
      arrange(node, [caption, plot.node, key]);
      return node;
    });
    arrange(this.figures, nodes);
    this.figures.dataset.count = free.length;
    this.legend.replaceChildren(...(shared ? legend(Object.values(figures)) : []));
    this.plots = Object.fromEntries(Object.keys(figures).map((name) => [name, this.#panel(name).plot]));
    for (const [name, plot] of Object.entries(this.plots)) plot.draw(figures[name], hold);
  }

  // One frame of a drag: new words, and new coordinates by figure and trace.
  move(sentence, readouts, changes) {
    setText(this.sentence, sentence);
    readouts.forEach((readout, i) => this.cards[i]?.read(readout));
    for (const [name, traces] of Object.entries(changes)) this.plots[name]?.move(traces);
  }

  #panel(name) {
    return this.panel(name, () => ({
      node: el("figure", { "data-figure": name }),
      caption: el("figcaption"),
      key: el("div.pb-legend"),
      plot: new Plot(),
    }));
  }
}
