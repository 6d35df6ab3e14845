// Drawing Python's figures with plotly.js, in the page's theme.
import { decoded, el } from "./dom.js";

const INK = "#31333f";
const SVG = "http://www.w3.org/2000/svg";
// Static plots let a swipe scroll the page, and have no hover to round a bound the wrong way.
const CONFIG = { staticPlot: true, displayModeBar: false, showSendToCloud: false };
const DASHES = { dot: "2,3", dash: "7,5", longdash: "12,5", dashdot: "7,3,2,3", longdashdot: "12,3,2,3" };
const SYMBOLS = { x: "✖", diamond: "◆", square: "■", "triangle-up": "▲", "circle-open": "○" };
let revision = 0;

// Plotly reads some HTML in its labels, and a label may come from a visitor's file.
const literal = (text) => text?.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export function styled(figure, { ink, size, family }) {
  const tint = (style) => ({ ...style, color: style?.color === INK ? ink : style?.color });
  const axis = (layout) => ({
    ...layout,
    title: { ...layout.title, text: literal(layout.title.text) },
    gridcolor: "#88888830",
    linecolor: "#888888",
    showline: true,
  });
  const trace = (each) => ({ ...each, name: literal(each.name), line: tint(each.line), marker: tint(each.marker) });
  return {
    data: figure.data.map(trace),
    layout: {
      ...figure.layout,
      xaxis: axis(figure.layout.xaxis),
      yaxis: axis(figure.layout.yaxis),
      font: { color: ink, size, family },
    },
  };
}

// The legend is HTML so that it wraps, and can serve several figures.
export function legend(figures) {
  const entries = new Map();
  for (const trace of figures.flatMap((figure) => figure.data)) {
    const strongest = !(entries.get(trace.name)?.opacity >= trace.opacity);
    if (!trace.showlegend || !strongest) continue;
    entries.delete(trace.name);
    entries.set(trace.name, trace);
  }
  return [...entries.values()].map((trace) => el("span", {}, swatch(trace), trace.name));
}

function swatch({ line, marker, opacity }) {
  const { color } = line ?? marker;
  const colour = color === INK ? "currentColor" : color;
  if (!line) return el("i", { style: `color:${colour}`, "aria-hidden": "true" }, SYMBOLS[marker.symbol] ?? "●");
  const svg = document.createElementNS(SVG, "svg");
  const path = svg.appendChild(document.createElementNS(SVG, "path"));
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", "M0,5H26");
  const strokeDasharray = DASHES[line.dash] ?? line.dash.replace("solid", "none");
  Object.assign(path.style, { stroke: colour, strokeWidth: line.width, strokeDasharray, opacity });
  return svg;
}

export class Plot {
  constructor() {
    this.node = el("div.pb-plot", { role: "img" });
    this.watcher = new ResizeObserver(() => {
      if (this.node.clientWidth !== this.width || this.node.clientHeight !== this.height) this.redraw();
    });
    this.watcher.observe(this.node);
  }

  // With `hold`, the axes keep the ranges they have.
  draw(figure, hold = false) {
    if (hold && this.figure) {
      for (const axis of ["xaxis", "yaxis"]) figure.layout[axis] = this.figure.layout[axis];
    }
    for (const trace of figure.data) {
      for (const axis of "xy") if (trace[axis].bdata !== undefined) trace[axis] = [...decoded(trace[axis].bdata, Float64Array)];
    }
    this.figure = figure;
    const { title, xaxis, yaxis } = figure.layout;
    this.node.setAttribute("aria-label", `${title.text}: ${yaxis.title.text} against ${xaxis.title.text}`);
    this.redraw();
  }

  redraw() {
    const { clientWidth: width, clientHeight: height } = this.node;
    if (!this.figure || !width) return;
    Object.assign(this, { width, height });
    const { color: ink, fontSize, fontFamily: family } = getComputedStyle(this.node);
    const { data, layout } = styled(this.figure, { ink, size: parseFloat(fontSize), family });
    // Narrow panels share one y axis, and leave its title to the first of them.
    if (getComputedStyle(this.node).getPropertyValue("--shared-axis")) layout.yaxis.title = undefined;
    Object.assign(layout, {
      width,
      height,
      title: undefined,
      images: this.#axes() || !this.image ? undefined : layout.images,
      showlegend: false,
      margin: { l: 22, r: 12, t: 8, b: 30 },
      paper_bgcolor: "#0000",
      plot_bgcolor: "#0000",
      // `move` changes the drawing behind Plotly's back, so Plotly must never skip a redraw.
      datarevision: ++revision,
    });
    Plotly.react(this.node, data, layout, CONFIG);
    this.#paint();
  }

  // Shows a picture behind the traces. A canvas changes without the blink of an SVG image.
  shade(image) {
    this.figure.layout.images[0].source = image.src;
    this.image = image;
    if (this.#axes()) this.#paint();
    else this.redraw();
  }

  #paint() {
    if (!this.image || !this.#axes()) return;
    this.canvas ??= el("canvas.pb-shading");
    if (!this.canvas.isConnected) this.node.prepend(this.canvas);
    const { xaxis, yaxis } = this.#axes();
    const [left, top, width, height] = [xaxis._offset, yaxis._offset, xaxis._length, yaxis._length];
    this.canvas.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    Object.assign(this.canvas, { width: this.image.width, height: this.image.height });
    this.canvas.getContext("2d").drawImage(this.image, 0, 0);
  }

  // The one use of Plotly's private objects: they say where each axis and value lies in pixels.
  // Without them every change goes through Plotly.react, which is slower.
  #axes() {
    const layout = this.node._fullLayout;
    return layout?.xaxis?.c2p && layout.xaxis._length ? layout : null;
  }

  // Gives traces new coordinates, as {uid: {x, y}}, by rewriting their SVG. That is several
  // times faster than Plotly.react, which cannot keep up with a pointer.
  move(changes) {
    let complete = true;
    for (const trace of this.figure.data) {
      if (!changes[trace.uid]) continue;
      Object.assign(trace, changes[trace.uid]);
      complete = this.#rewrite(trace) && complete;
    }
    if (!complete) this.redraw();
  }

  #rewrite({ uid, x, y, mode }) {
    if (!this.#axes()) return !this.width;
    const { xaxis, yaxis } = this.#axes();
    const near = (pixel) => Math.max(-1e5, Math.min(1e5, pixel)).toFixed(1);
    const at = (i) => `${near(xaxis.c2p(x[i], true))},${near(yaxis.c2p(y[i], true))}`;
    const group = this.node.querySelector(`.scatterlayer .trace${uid}`);
    const [first, ...rest] = group?.querySelectorAll(mode === "lines" ? "path.js-line" : "path.point") ?? [];
    if (mode !== "lines") {
      if (!Number.isFinite(y[0])) first?.remove();
      else first?.setAttribute("transform", `translate(${at(0)})`);
      return Boolean(first) || !Number.isFinite(y[0]);
    }
    let path = "";
    for (let i = 0, pen = "M"; i < y.length; i++) {
      const drawn = Number.isFinite(x[i]) && Number.isFinite(y[i]);
      if (drawn) path += pen + at(i);
      pen = drawn ? "L" : "M";
    }
    rest.forEach((piece) => piece.remove());
    first?.setAttribute("d", path);
    return Boolean(first) || !path.includes("L");
  }
}
