// How a figure's words look and how much room they take. The screen and every file read this.
/** @import { Figure, Font, Trace } from "./types" */

const LINE_HEIGHT = 1.15;
const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/**
 * @param {string} text
 * @param {Font} font
 */
export function textWidth(text, { size, family, weight = 400 }) {
  pen.font = `${weight} ${size}px ${family}`;
  return pen.measureText(text).width;
}

/**
 * `text` broken at spaces into lines that are at most `width` wide.
 * @param {string} text
 * @param {Font} font
 * @param {number} width
 */
export function wrapLines(text, font, width) {
  const [first, ...words] = text.split(" ");
  const lines = [first];
  for (const word of words) {
    const longer = `${lines.at(-1)} ${word}`;
    if (textWidth(longer, font) > width) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines;
}

/**
 * The words to write beside a trace, if any.
 * @param {Trace} trace
 * @param {Figure} figure
 */
export function labelText({ meta, text, name, line, showlegend }, { layout }) {
  if (line && showlegend && layout.meta?.labelled && !meta?.context) return meta?.label ?? name;
  return meta?.label ?? text?.[0] ?? "";
}

/**
 * Whether a trace's label stands at its right end. An upright line has no such end.
 * @param {Trace} trace
 * @param {Figure} figure
 */
export function labelledAtEnd({ line, fill, x }, { layout }) {
  const upright = x.length > 1 && x[0] === x.at(-1);
  return layout.meta?.labelled === "ends" && Boolean(line) && !fill && !upright;
}

/**
 * A label's lines, look and extent, in pixels.
 * @param {string} text
 * @param {Trace} trace
 * @param {Font} base The figure's own font.
 * @param {number} widest
 */
export function styledLabel(text, { uid, mode, line, marker, meta }, base, widest) {
  const { size } = base;
  // A thin line is a guide, and its name is as light as it is.
  const font = { ...base, weight: line && line.width < 2 ? 400 : 600 };
  const lines = wrapLines(text, font, widest);
  let halo = 0.25 * size;
  // A value written on its curve must hide it, or the curve would show as a minus sign.
  if (line && meta?.label) halo = 0.55 * size;
  if (mode === "text") halo = 0;
  return {
    uid,
    lines,
    font,
    lineHeight: LINE_HEIGHT * size,
    colour: (line ?? marker)?.color ?? "",
    /** This share of the colour of text is mixed in, since a curve's own is too pale to read. */
    inkShare: 0.25,
    /** The width of the stroke round each letter, in the colour of the background. */
    halo,
    width: Math.max(...lines.map((each) => textWidth(each, font))),
    height: LINE_HEIGHT * size * lines.length,
  };
}

/** @typedef {ReturnType<typeof styledLabel>} StyledLabel */
