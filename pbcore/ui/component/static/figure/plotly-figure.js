// A figure from Python as plotly.js takes it, for the screen and for a download.
/** @import { AxisName, Figure } from "./types" */
/** @import { Geometry } from "./geometry.js" */

/** The colours of text and of axis text, as on paper. On screen, figure.css swaps them for the theme's. */
export const INK = "#31333f";
export const QUIET = "#5e6069";
/** Faint on both themes. */
const GRID = "#88888826";

/**
 * A trace's colour for a style on the page, where ink follows the theme.
 * @param {string} colour
 */
export function screenColour(colour = INK) {
  return colour === INK ? "var(--ink)" : colour;
}

/**
 * Plotly reads some HTML in its labels, and a label may come from a visitor's file.
 * @param {string} text
 */
export function literal(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/**
 * @param {Figure} figure
 * @param {Geometry} geometry
 */
export function plotlyFigure(figure, { width, height, font, margin, axes, titles, ticks, grid, y }) {
  const axis = (/** @type {AxisName} */ name, /** @type {boolean} */ worded) => ({
    type: axes[name].type,
    range: [...axes[name].range],
    title: { text: worded ? titles[name].map(literal).join("<br>") : "", standoff: 0.4 * font.size, font },
    tickvals: ticks[name].values,
    ticktext: ticks[name].texts.map(literal),
    showticklabels: worded,
    ticks: "",
    tickangle: 0,
    ticklabelstandoff: name === "x" ? 7 : 5,
    ticklabeloverflow: "allow",
    zeroline: false,
    showgrid: grid[name],
    gridcolor: GRID,
  });
  // Plotly leaves out a gridline at the very end of an axis.
  const heights = grid.y ? ticks.y.values.map((value) => y.pixel(value)) : [];
  const edges = heights.filter((pixel) => pixel <= 1 || pixel >= y.length - 1);
  const across = { type: "line", layer: "below", xref: "paper", yref: "paper", x0: 0, x1: 1 };
  const rules = edges.map((pixel) => {
    const share = 1 - pixel / y.length;
    return { ...across, y0: share, y1: share, line: { color: GRID, width: 1 } };
  });
  // Words are left to labels.js, which keeps them inside the axes and clear of each other.
  const drawn = figure.data.filter(({ text }) => !text);
  return {
    data: drawn.map(({ meta, ...trace }) => ({
      ...trace,
      name: literal(trace.name),
      ...(trace.textfont && { textfont: { ...trace.textfont, size: font.size } }),
      // A marker that waits at the edge is drawn whole.
      ...(meta?.follow && { cliponaxis: false }),
    })),
    layout: {
      width,
      height,
      margin: { ...margin, autoexpand: false },
      font: { ...font, color: QUIET },
      xaxis: axis("x", true),
      yaxis: axis("y", !figure.layout.meta?.shares_y),
      shapes: rules,
      showlegend: false,
      paper_bgcolor: "#0000",
      plot_bgcolor: "#0000",
    },
  };
}
