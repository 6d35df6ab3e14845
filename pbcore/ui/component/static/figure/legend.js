// The key to a figure whose curves are not labelled where they run. As HTML, it wraps.
/** @import { Figure, Trace } from "./types" */
import { el } from "../page/dom.js";
import { screenColour } from "./plotly-figure.js";

/** @type {Record<string, string>} */
const DASHES = { solid: "", dot: "2,3", dash: "7,5", longdash: "12,5", dashdot: "7,3,2,3", longdashdot: "12,3,2,3" };
/** @type {Record<string, string>} */
const SYMBOLS = { x: "✖", diamond: "◆", square: "■", "triangle-up": "▲", "circle-open": "○" };

/**
 * The lengths of a dash pattern's strokes and gaps.
 * @param {string} dash
 */
export function dashLengths(dash) {
  return (DASHES[dash] ?? dash).split(",").filter(Boolean).map(parseFloat);
}

/** @param {Trace} trace */
export function glyph({ marker }) {
  return SYMBOLS[marker?.symbol ?? ""] ?? "●";
}

/** @param {Figure} figure */
export function legendTraces({ data, layout }) {
  return layout.meta?.labelled ? [] : data.filter((trace) => trace.showlegend);
}

/** @param {Trace} trace */
export function legendEntry(trace) {
  const { line, marker, opacity = 1 } = trace;
  const colour = screenColour((line ?? marker)?.color);
  if (!line)
    return el("span", {}, el("i", { style: `color:${colour}`, "aria-hidden": "true" }, glyph(trace)), trace.name);
  const dashes = dashLengths(line.dash).join();
  const style = `stroke:${colour};stroke-width:${line.width};stroke-dasharray:${dashes};opacity:${opacity}`;
  return el("span", {}, el("svg", { "aria-hidden": "true" }, el("path", { d: "M0,5H26", style })), trace.name);
}
