// A view's content: its sentence, cards, figures, table and ruler. The styles give each its room.
/** @import { Figure } from "../figure/types" */
/** @import { Card as CardContent, Content, Motion, Sliders } from "./types" */
/** @import { State } from "./state.js" */
import { legendEntry, legendTraces } from "../figure/legend.js";
import { Plot } from "../figure/plot.js";
import { Card } from "./cards.js";
import { arrange, el, kept, setText } from "./dom.js";
import { setProse } from "./glossary.js";
import { Ruler } from "./ruler.js";

/** A phone, upright or sideways, has room for one bound's figure and for no formulas. */
const CRAMPED = matchMedia("(max-width: 700px), (max-height: 480px)");
/** How many cards with formulas stand side by side. Further ones go below the first screen. */
const IN_A_ROW = 4;

/** @param {Plot} plot */
function panel(plot) {
  const [title, subtitle] = [el("b"), el("span")];
  const caption = el("figcaption", {}, title, " ", subtitle);
  return { node: el("figure"), caption, title, subtitle, key: el("div.pb-legend"), entries: "", plot };
}

/**
 * A figure in a row of alike ones. The first has the y axis and the curves' names for all.
 * @param {Figure} figure
 * @param {boolean} isFirst
 * @param {boolean} sharesAxis
 * @returns {Figure}
 */
function inRow({ data, layout }, isFirst, sharesAxis = !isFirst) {
  const traces = isFirst ? data : data.map((trace) => ({ ...trace, showlegend: false }));
  return { data: traces, layout: { ...layout, meta: { ...layout.meta, quiet: true, shares_y: sharesAxis } } };
}

export class Stage {
  /** @type {Content | undefined} */
  content;
  sentence = el("p.pb-sentence", { "aria-live": "polite" });
  #remark = el("span.pb-remark");
  #warning = el("span.pb-flags");
  words = el("div.pb-words", {}, this.sentence, el("p.pb-aside", {}, this.#warning, " ", this.#remark));
  #firstCards = el("div.pb-cards");
  #figures = el("div.pb-figures");
  #table = el("table.pb-table");
  #sheet = el("div.pb-sheet", { tabindex: 0, role: "group", "aria-label": "Table" }, this.#table);
  #ruler = new Ruler();
  result = el("div.pb-result", {}, this.#firstCards, this.#figures, this.#sheet);
  node = el("div.pb-stage", {}, this.words, this.result, this.#ruler.node);
  /** The frame finds a place for these two. */
  furtherCards = el("div.pb-cards.pb-further-cards");
  cardNotes = el("div");
  #card = kept((/** @type {CardContent} */ content) => new Card(content, this.#state));
  /** A figure's panel, by the figure's name. */
  panel = kept(() => panel(new Plot(this.#state, this.#sliders)));
  /** @type {Card[]} */
  #cards = [];
  #stressed = "";
  #state;
  #sliders;

  /**
   * @param {State | null} state
   * @param {Sliders} sliders
   */
  constructor(state, sliders = () => undefined) {
    this.#state = state;
    this.#sliders = sliders;
    const resized = () => {
      if (!this.node.isConnected) removeEventListener("resize", resized);
      else if (this.content) this.show(this.content);
    };
    addEventListener("resize", resized);
    document.fonts.load('1em "pbcore math"').then(() => this.#fitFormulas());
  }

  /**
   * @param {Content} content
   * @param {Motion} motion
   */
  show(content, motion = "") {
    this.content = content;
    if (!motion) this.#stressed = content.stressed;
    setProse(this.sentence, content.sentence, this.#state);
    setProse(this.#remark, content.remark.trim(), this.#state);
    setText(this.#warning, content.warning.trim());
    const { inCards, free } = this.#showCards(content);
    const areAlike = Object.values(free).some(({ layout }) => layout.meta?.alike);
    for (const [at, name] of Object.keys(areAlike ? free : {}).entries())
      free[name] = inRow(free[name], at === 0, at > 0 && !CRAMPED.matches);
    this.#figures.classList.toggle("pb-in-a-row", areAlike && !CRAMPED.matches);
    arrange(
      this.#figures,
      Object.entries(free).map(([name, figure]) => this.#showPanel(name, figure)),
    );
    this.#figures.dataset.count = `${Object.keys(free).length}`;
    this.#showTable(content.table);
    this.#ruler.show(content.ruler, motion === "drag");
    if (!motion || content.cards[0]?.readout.numbers) this.#fitFormulas();
    const figures = { ...inCards, ...free };
    for (const [name, figure] of Object.entries(figures))
      this.panel(name).plot.draw(figure, motion === "drag", Object.values(figures));
  }

  /**
   * Returns the figures to draw: those inside the cards, and the others.
   * @param {Content} content
   */
  #showCards({ cards, figures }) {
    const arePanels = cards.some(({ formula, figure }) => formula && figure);
    // A formula that only the first card has is a statement, which stays.
    const isCramped = CRAMPED.matches && cards.slice(1).some(({ formula }) => formula);
    /** @type {Record<string, Figure>} */
    const inCards = {};
    const free = { ...figures };
    this.#cards = cards.map((content, at) => {
      const { title, colour, bound, formula, figure: name } = content;
      const card = this.#card(`${title} ${colour} ${bound} ${formula}`, content);
      card.show(content, isCramped);
      if (name && !isCramped) inCards[name] = arePanels ? inRow(figures[name], at % IN_A_ROW === 0) : figures[name];
      if (!isCramped || name !== this.#stressed) delete free[name];
      arrange(card.slot, name in inCards ? [this.panel(name).plot.node] : []);
      return card;
    });
    const nodes = this.#cards.map((card) => card.node);
    const areTooMany = cards.every(({ formula }) => formula) || (CRAMPED.matches && cards.length > IN_A_ROW);
    // On a phone, cards that hold only words would take the figures' room.
    const fitting = cards.filter(({ readout }) => readout.value || !CRAMPED.matches);
    const count = areTooMany ? IN_A_ROW : fitting.length;
    arrange(this.#firstCards, nodes.slice(0, count));
    arrange(this.furtherCards, nodes.slice(count));
    arrange(
      this.cardNotes,
      this.#cards.map((card) => card.about),
    );
    this.#firstCards.classList.toggle("pb-with-figures", Object.keys(inCards).length > 0);
    return { inCards, free };
  }

  /**
   * @param {string} name
   * @param {Figure} figure
   */
  #showPanel(name, figure) {
    const framed = this.panel(name);
    const { node, caption, title, subtitle, key, plot } = framed;
    node.dataset.figure = name;
    node.toggleAttribute("data-untitled", Boolean(figure.layout.meta?.alike));
    setText(title, figure.layout.title.text);
    setText(subtitle, figure.layout.title.subtitle?.text);
    const traces = legendTraces(figure);
    const entries = traces.map(({ uid, name }) => uid + name).join();
    if (entries !== framed.entries) key.replaceChildren(...traces.map(legendEntry));
    framed.entries = entries;
    arrange(node, [caption, plot.node, key]);
    return node;
  }

  /** @param {string[][]} rows */
  #showTable(rows) {
    const cell = (/** @type {string} */ text, /** @type {number} */ row, /** @type {number} */ column) =>
      row && column ? el("td", {}, text) : el("th", { scope: row ? "row" : "col" }, text);
    this.#sheet.hidden = !rows.length;
    this.#table.replaceChildren(
      ...rows.map((cells, row) => el("tr", {}, ...cells.map((text, column) => cell(text, row, column)))),
    );
  }

  #fitFormulas() {
    for (const card of this.#cards) card.fit();
  }
}
