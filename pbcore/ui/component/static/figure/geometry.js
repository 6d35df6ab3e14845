// Where a figure's axes, ticks and values lie in pixels. Plotly is told these margins and ticks,
// so nothing has to be read back from its private objects.
/** @import { Axis, Figure, Font } from "./types" */
import { labelledAtEnd, labelText, styledLabel, textWidth, wrapLines } from "./text.js";

/** @typedef {{values: number[], texts: string[]}} Ticks */

const FAR = 1e5;
const MOST_TICKS = 5;
/** The space between a curve's end and its name. */
export const END_GAP = 9;

/** One axis over `length` pixels. A y axis runs upward, so its pixels are reversed. */
export class Scale {
  /**
   * @param {Axis} axis
   * @param {number} length
   * @param {boolean} upward
   */
  constructor(axis, length, upward) {
    this.log = axis.type === "log";
    this.low = axis.range[0];
    this.high = axis.range[1];
    this.length = length;
    this.upward = upward;
  }

  /** @param {number} value */
  pixel(value) {
    const share = ((this.log ? Math.log10(Math.max(value, 0)) : value) - this.low) / (this.high - this.low);
    return Math.max(-FAR, Math.min(FAR, this.length * (this.upward ? 1 - share : share)));
  }

  /** @param {number} pixel The nearest end stands for one outside the axis. */
  value(pixel) {
    const share = Math.max(0, Math.min(1, pixel / this.length));
    const value = this.low + (this.upward ? 1 - share : share) * (this.high - this.low);
    return this.log ? 10 ** value : value;
  }

  /** @param {number} value */
  holds(value) {
    const pixel = this.pixel(value);
    return pixel >= -0.5 && pixel <= this.length + 0.5;
  }
}

/**
 * A tick's text, such as 0.10, 250, 10k or 1e−6.
 * @param {number} value
 * @param {number} decimals
 */
function tickText(value, decimals = 0) {
  const round = (/** @type {number} */ number) => Number(number.toPrecision(12));
  const size = round(Math.abs(value));
  const sign = value < 0 ? "−" : "";
  if (!size) return "0";
  if (decimals) return sign + size.toFixed(decimals);
  if (size < 1e-4 || size >= 1e12) return sign + size.toExponential().replace("+", "").replace("-", "−");
  const thousands = Math.max(0, Math.floor(Math.log10(size) / 3));
  return sign + round(size / 1000 ** thousands) + ["", "k", "M", "B"][thousands];
}

/**
 * The multiples of round steps between two ends, from the finest step to the coarsest.
 * @param {number} low
 * @param {number} high
 * @returns {Ticks[]}
 */
function evenTicks(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / MOST_TICKS));
  const multiples = (/** @type {number} */ factor) => {
    const step = Number((factor * power).toPrecision(2));
    const first = Math.ceil(low / step - 1e-4);
    const count = Math.floor(high / step + 1e-4) - first + 1;
    const values = Array.from({ length: Math.min(count, 60) || 0 }, (_, i) => (first + i) * step + 0);
    const decimals = step.toFixed(12).replace(/0+$/, "").split(".")[1]?.length;
    return { values, texts: values.map((value) => tickText(value, Math.max(-low, high) < 1e-4 ? 0 : decimals)) };
  };
  // Quarters are less round, so they serve only where halves would leave two ticks.
  const factors = multiples(5).values.length < 3 ? [1, 2, 2.5, 5, 10, 20] : [1, 2, 5, 10, 20];
  return factors.map(multiples);
}

/**
 * `ticks`, then every second one of them, every third, and so on.
 * @param {Ticks} ticks
 * @returns {Ticks[]}
 */
function sparserTicks({ values, texts }) {
  return values.map((_, skipped) => {
    const kept = (/** @type {unknown} */ _, /** @type {number} */ i) => i % (skipped + 1) === 0;
    return { values: values.filter(kept), texts: texts.filter(kept) };
  });
}

/**
 * Ticks for a log axis between these powers of ten, from the finest to the coarsest.
 * @param {number} low
 * @param {number} high
 */
function logTicks(low, high) {
  const first = Math.floor(low);
  const powers = Array.from({ length: Math.ceil(high) - first + 1 }, (_, i) => first + i);
  const multiples = (/** @type {number[]} */ factors) => {
    const near = powers.flatMap((power) => factors.map((factor) => factor * 10 ** power));
    const values = near.filter((value) => Math.log10(value) >= low - 1e-4 && Math.log10(value) <= high + 1e-4);
    return { values, texts: values.map((value) => tickText(value)) };
  };
  const [fine, halves, decades] = [[1, 2, 5], [1, 3], [1]].map(multiples);
  if (fine.values.length < 3) return evenTicks(10 ** low, 10 ** high);
  return [fine, halves, ...sparserTicks(decades)];
}

/**
 * The finest ticks that are few enough and clear of each other. Named ones may be many.
 * @param {Axis} axis
 * @param {number} length
 * @param {(text: string) => number} room How much of the axis a tick's text takes.
 * @returns {Ticks}
 */
function ticksOf(axis, length, room) {
  const scale = new Scale(axis, length, false);
  const clear = (/** @type {Ticks} */ { values, texts }) =>
    values.slice(1).every((value, i) => {
      const apart = Math.abs(scale.pixel(value) - scale.pixel(values[i]));
      return apart >= (room(texts[i]) + room(texts[i + 1])) / 2;
    });
  const none = { values: [], texts: [] };
  if (axis.tickvals) return sparserTicks({ values: axis.tickvals, texts: axis.ticktext ?? [] }).find(clear) ?? none;
  const choices = (scale.log ? logTicks : evenTicks)(scale.low, scale.high);
  return choices.find((ticks) => ticks.values.length <= MOST_TICKS && clear(ticks)) ?? none;
}

/**
 * The room on the right for names at the curves' ends, or 0 if they would take too much of the figure.
 * @param {Figure} figure
 * @param {number} width
 * @param {Font} font
 */
function roomForEnds(figure, width, font) {
  const named = figure.data.filter((trace) => labelledAtEnd(trace, figure) && labelText(trace, figure));
  const widths = named.map((trace) => styledLabel(labelText(trace, figure), trace, font, Infinity).width);
  const room = Math.ceil(Math.max(0, ...widths)) + END_GAP + 2;
  return named.length && room <= 0.34 * width ? room : 0;
}

/**
 * The margins, scales and ticks of `figure` in a box of this size.
 * @param {Figure} figure
 * @param {number} width
 * @param {number} height
 * @param {Font} font
 */
export function geometry(figure, width, height, font) {
  const em = font.size;
  const { xaxis, yaxis, meta = {} } = figure.layout;
  const axes = { x: xaxis, y: yaxis };
  const untitled = { title: { text: "" } };
  if (meta.bare) axes.x = { ...xaxis, ...untitled, tickvals: [] };
  if (meta.bare) axes.y = { ...yaxis, ...untitled, tickvals: [] };
  else if (meta.quiet) axes.y = { ...yaxis, ...untitled };
  const upTicks = (/** @type {number} */ length) => ticksOf(axes.y, length, () => (yaxis.tickvals ? 1.1 : 1.7) * em);
  const acrossTicks = (/** @type {number} */ length) => ticksOf(axes.x, length, (text) => textWidth(text, font) + em);
  const widest = (/** @type {string[]} */ texts) => Math.max(0, ...texts.map((text) => textWidth(text, font)));

  const ends = roomForEnds(figure, width, font);
  const margin = { l: 0, r: ends, t: 0, b: 0 };
  const titles = {
    x: wrapLines(axes.x.title.text, font, width - 5 * em),
    y: wrapLines(axes.y.title.text, font, height - 3 * em),
  };
  const titleRoom = (/** @type {string[]} */ lines) => (lines[0] ? 0.3 + 1.3 * lines.length : 0);
  if (!meta.bare) {
    margin.t = Math.round(0.7 * em);
    margin.b = Math.round((1.7 + titleRoom(titles.x)) * em);
    // At least three digits' room, so that the plot seldom shifts when its ticks change.
    const { texts } = upTicks(height - margin.t - margin.b);
    margin.l = Math.round(widest([...texts, texts.length ? "0.00" : ""]) + (0.8 + titleRoom(titles.y)) * em);
    margin.r = Math.ceil(Math.max(ends, 1.2 * em, widest(acrossTicks(width).texts) / 2));
  }
  const [wide, tall] = [width - margin.l - margin.r, height - margin.t - margin.b];
  if (axes.y.scaleanchor) {
    const perPixel = Math.max(...[axes.x, axes.y].map(({ range }, i) => (range[1] - range[0]) / [wide, tall][i]));
    const equal = (/** @type {Axis} */ axis, /** @type {number} */ length) => {
      const middle = (axis.range[0] + axis.range[1]) / 2;
      return { ...axis, range: [-1, 1].map((side) => middle + (side * perPixel * length) / 2) };
    };
    Object.assign(axes, { x: equal(axes.x, wide), y: equal(axes.y, tall) });
  }
  return {
    width,
    height,
    font,
    margin,
    axes,
    titles,
    ticks: { x: acrossTicks(wide), y: upTicks(tall) },
    /** Upright gridlines help only where both axes are read alike. A heat map has none. */
    grid: { x: Boolean(meta.plane || yaxis.scaleanchor), y: !figure.data.some(({ z }) => z) },
    namesAtEnds: ends > 0,
    x: new Scale(axes.x, wide, false),
    y: new Scale(axes.y, tall, true),
  };
}

/** @typedef {ReturnType<typeof geometry>} Geometry */
