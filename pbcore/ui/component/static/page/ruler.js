// Bars of the same parts on one scale. Each part is named where it starts, and may be printed too.
/** @import { Ruler as RulerContent } from "./types" */
import { arrange, el, kept, setText } from "./dom.js";

/**
 * @param {string} title
 * @param {number} count
 */
function barRow(title, count) {
  const pieces = Array.from({ length: count }, (_, i) => el("i", { "data-part": i }));
  const pin = el("b");
  const cells = Array.from({ length: count + 1 }, () => el("td.pb-printed"));
  const track = el("td.pb-track", {}, el("div", {}, ...pieces, pin));
  const node = el("tr", { "data-bar": title }, el("th", { scope: "row" }, title), track, ...cells);
  return { pieces, pin, cells, track, node };
}

/** @param {RulerContent} ruler */
function headRow({ names, total_name }) {
  const keys = names.map((name, i) => el("span", {}, el("i", { "data-part": i }), name));
  const headings = names.map((name, i) => el("th.pb-printed", { scope: "col" }, el("i", { "data-part": i }), name));
  const total = el("th.pb-printed", { scope: "col" }, total_name);
  return { keys, node: el("tr", {}, el("td"), el("td.pb-keys", {}, el("div", {}, ...keys)), ...headings, total) };
}

export class Ruler {
  #top = 1;
  #head = el("thead");
  #body = el("tbody");
  #row = kept(barRow);
  #headRow = kept(headRow);
  node = el("table.pb-ruler", { hidden: "" }, this.#head, this.#body);

  /**
   * @param {RulerContent | null} ruler
   * @param {boolean} hold Keep the scale while the bars fit, as in a drag.
   */
  show(ruler, hold = false) {
    this.node.hidden = !ruler;
    if (!ruler) return;
    const { names, bars, scale } = ruler;
    const longest = Math.max(...bars.flatMap(({ ends }) => ends));
    if (!hold || longest > this.#top) this.#top = scale[1];
    this.node.dataset.parts = `${names.length}`;
    this.node.classList.toggle("pb-with-numbers", ruler.numbers);
    const percent = (/** @type {number} */ value) => 100 * Math.min(value / this.#top, 1);

    const head = this.#headRow(`${names} ${ruler.total_name}`, ruler);
    head.node.style.setProperty("--colour", bars[0].colour);
    const { ends: first } = bars[0];
    for (const [i, key] of head.keys.entries())
      key.style.flexBasis = `${percent(first[i]) - percent(first[i - 1] ?? 0)}%`;
    arrange(this.#head, [head.node]);

    const rows = bars.map(({ title, colour, ends, parts, total, pinned }) => {
      const row = this.#row(`${title} ${names}`, title, names.length);
      row.node.style.setProperty("--colour", colour);
      for (const [i, piece] of row.pieces.entries())
        piece.style.cssText = `left:${percent(ends[i - 1] ?? 0)}%;right:${100 - percent(ends[i])}%`;
      row.track.classList.toggle("pb-past", ends[ends.length - 1] > this.#top);
      row.pin.hidden = pinned === null;
      row.pin.style.left = `${percent(pinned ?? 0)}%`;
      if (ruler.numbers) for (const [i, text] of [...parts, total].entries()) setText(row.cells[i], text);
      return row.node;
    });
    arrange(this.#body, rows);
  }
}
