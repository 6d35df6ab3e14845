// One figure on the page: drawn by plotly.js, with its labels and handles laid over it.
/** @import { Axis, Figure, Trace } from "./types" */
/** @import { Sliders } from "../page/types" */
/** @import { State } from "../page/state.js" */
/** @import { Geometry } from "./geometry.js" */
/** @import { Label } from "./labels.js" */
import { arrange, el, kept, setText } from "../page/dom.js";
import { geometry, Scale } from "./geometry.js";
import { AXES, Handles } from "./handles.js";
import { placeLabels } from "./labels.js";
import { dashLengths } from "./legend.js";
import { plotlyFigure, screenColour } from "./plotly-figure.js";
import { loadPlotly } from "./plotly-script.js";

// Static plots let a swipe scroll the page, and have no hover to round a bound the wrong way.
const CONFIG = { staticPlot: true, displayModeBar: false, showSendToCloud: false };
const SMALLEST_TYPE = 13;
let revision = 0;

/**
 * All that Plotly has to draw anew if it changes: everything but the places of lines and markers.
 * @param {Figure} figure
 */
function look({ data, layout }) {
  const movable = (/** @type {Trace} */ { mode }) => mode === "lines" || mode === "markers" || mode === "text";
  const traces = data.map((trace) => {
    if (trace.meta?.restyled) return trace.uid;
    return movable(trace) ? { ...trace, x: 0, y: 0, meta: 0, name: 0 } : trace;
  });
  return JSON.stringify([layout.xaxis, layout.yaxis, { ...layout.meta, tops: 0 }, traces]);
}

/**
 * `figure` on the axes of `before`, but for any that a marker has left, in it or in a figure that shares the axis.
 * @param {Figure} figure
 * @param {Figure} before
 * @param {Figure[]} beside
 * @returns {Figure}
 */
function onHeldAxes(figure, before, beside) {
  const [xaxis, yaxis] = AXES.map((name) => {
    const [held, wanted] = [before, figure].map(({ layout }) => layout[`${name}axis`]);
    const span = (/** @type {Axis} */ { type, range }) => `${type} ${range}`;
    const sharing = [figure, ...beside.filter(({ layout }) => span(layout[`${name}axis`]) === span(wanted))];
    const markers = sharing.flatMap(({ data }) => data.filter(({ meta }) => meta?.follow));
    const scale = new Scale(held, 1000, false);
    return markers.every((marker) => scale.holds(marker[name][0])) ? held : wanted;
  });
  return { ...figure, layout: { ...figure.layout, xaxis, yaxis } };
}

/** @param {Label} label */
function labelStyle({ left, top, font, lineHeight, colour, inkShare, halo }) {
  return [
    `translate: ${left}px ${top}px`,
    `font-size: ${font.size}px`,
    `font-weight: ${font.weight}`,
    `line-height: ${lineHeight}px`,
    `color: color-mix(in srgb, ${screenColour(colour)}, var(--ink) ${100 * inkShare}%)`,
    `-webkit-text-stroke: ${halo}px var(--paper)`,
  ].join(";");
}

export class Plot {
  /** @type {Figure | undefined} */
  figure;
  /** @type {Geometry | undefined} */
  geometry;
  /** Called after each drawing, for whoever lays more over the plot. */
  ondraw = () => {};
  /** @type {Label[]} */
  #labels = [];
  #labelNode = kept(() => el("span"));
  #leaderNode = kept(() => el("i"));
  #look = "";
  #shading = el("div.pb-shading");
  #canvas = kept(() => el("canvas"));
  /** @type {WeakMap<HTMLCanvasElement, string>} */
  #sources = new WeakMap();
  #drawing = el("div");
  #words = el("div.pb-labels");
  /** Stands in for the drawing until plotly.js has come. */
  #notice = el("p.pb-plot-notice", {}, "Loading the figure…");
  #handles;

  /**
   * @param {State | null} state
   * @param {Sliders} sliders
   */
  constructor(state, sliders) {
    this.#handles = new Handles(state, sliders);
    /** Covers the area inside the axes. */
    this.overlay = el("div.pb-overlay", {}, this.#handles.node, this.#words);
    this.node = el("div.pb-plot", {}, this.#shading, this.#drawing, this.overlay);
    this.#drawing.role = "img";
    new ResizeObserver(() => {
      const { clientWidth, clientHeight } = this.node;
      if (clientWidth !== this.geometry?.width || clientHeight !== this.geometry?.height) this.redraw();
    }).observe(this.node);
    if (!("Plotly" in window)) this.#drawWhenLoaded();
  }

  async #drawWhenLoaded() {
    this.node.append(this.#notice);
    try {
      await loadPlotly();
    } catch {
      return setText(this.#notice, "The figure did not load. Reload to try again.");
    }
    this.#notice.remove();
    this.redraw();
  }

  /**
   * @param {Figure} given
   * @param {boolean} hold Keep the axes while the markers fit, as in a drag.
   * @param {Figure[]} beside The figures drawn with it. Those that share an axis hold it, or follow, together.
   */
  draw(given, hold = false, beside = []) {
    const before = this.figure;
    const figure = hold && before ? onHeldAxes(given, before, beside) : given;
    this.figure = figure;
    const moved = (/** @type {Trace} */ trace, /** @type {number} */ i) => {
      if (trace.meta?.restyled) return this.#restyle(trace, before?.data[i]);
      return (trace.x === before?.data[i].x && trace.y === before?.data[i].y) || this.#rewrite(trace);
    };
    if (look(figure) === this.#look && figure.data.every(moved)) this.#decorate();
    else this.redraw();
  }

  redraw() {
    const { clientWidth: width, clientHeight: height } = this.node;
    this.#look = "";
    if (!this.figure || !width || !("Plotly" in window)) return;
    const { fontSize, fontFamily } = getComputedStyle(this.node);
    const font = { size: Math.max(parseFloat(fontSize), SMALLEST_TYPE), family: fontFamily };
    this.geometry = geometry(this.figure, width, height, font);
    this.node.classList.toggle("pb-bare-plot", Boolean(this.figure.layout.meta?.bare));
    const { data, layout } = plotlyFigure(this.figure, this.geometry);
    // `#rewrite` changes the drawing behind Plotly's back, so Plotly must never skip a redraw.
    const drawn = Plotly.react(this.#drawing, data, { ...layout, datarevision: ++revision }, CONFIG);
    // Until Plotly has finished, it may draw these traces again over any that were rewritten.
    const { figure } = this;
    drawn.then(() => {
      if (this.figure === figure) this.#look = look(figure);
    });
    const { title, xaxis, yaxis } = this.figure.layout;
    const plotted = `${yaxis.title.text} against ${xaxis.title.text}`;
    this.#drawing.ariaLabel = `${title.text}: ${this.figure.layout.meta?.columns ? title.subtitle?.text : plotted}`;
    const { margin, x, y } = this.geometry;
    const place = `left:${margin.l}px;top:${margin.t}px;width:${x.length}px;height:${y.length}px`;
    for (const node of [this.overlay, this.#shading]) node.style.cssText = place;
    this.#decorate();
  }

  #decorate() {
    if (!this.figure || !this.geometry) return;
    this.#labels = placeLabels(this.figure, this.geometry, this.#labels);
    const nodes = this.#labels.map((label) => {
      const node = this.#labelNode(label.uid);
      setText(node, label.lines.join("\n"));
      node.style.cssText = labelStyle(label);
      return node;
    });
    const leaders = this.#labels.flatMap(({ leader = [] }) => leader);
    const leaderNodes = leaders.map(({ left, top, width, height }, i) => {
      const node = this.#leaderNode(`${i}`);
      node.style.cssText = `translate:${left}px ${top}px;width:${width}px;height:${height}px`;
      return node;
    });
    arrange(this.#words, [...nodes, ...leaderNodes]);
    this.#handles.show(this.figure, this.geometry);
    const canvases = (this.figure.layout.images ?? []).map(({ source, x, y, sizex, sizey }, at) => {
      const canvas = this.#canvas(`${at}`);
      canvas.style.cssText = `left:${100 * x}%;top:${100 - 100 * y}%;width:${100 * sizex}%;height:${100 * sizey}%`;
      this.#shade(canvas, source);
      return canvas;
    });
    arrange(this.#shading, canvases);
    this.ondraw();
  }

  /**
   * Shows a picture behind the traces. A canvas changes without the blink of an SVG image.
   * @param {HTMLCanvasElement} canvas
   * @param {string} source
   */
  #shade(canvas, source) {
    if (source === this.#sources.get(canvas)) return;
    this.#sources.set(canvas, source);
    const image = el("img", { src: source });
    const paint = () => {
      if (this.#sources.get(canvas) !== source) return;
      Object.assign(canvas, { width: image.width, height: image.height });
      canvas.getContext("2d")?.drawImage(image, 0, 0);
    };
    // The load event comes after the lines are on screen, so waiting for it paints each frame twice.
    queueMicrotask(() => (image.complete ? paint() : image.addEventListener("load", paint)));
  }

  /**
   * As `#rewrite`, for a line that stays in place.
   * @param {Trace} trace
   * @param {Trace} [before]
   */
  #restyle({ uid, line }, before) {
    if (!line || JSON.stringify(line) === JSON.stringify(before?.line)) return true;
    const node = this.#drawing.querySelector(`.scatterlayer .trace${uid} path.js-line`);
    if (!(node instanceof SVGElement)) return false;
    const strokeDasharray = dashLengths(line.dash).join();
    Object.assign(node.style, { stroke: line.color, strokeWidth: line.width, strokeDasharray });
    return true;
  }

  /**
   * Moves a trace by rewriting its SVG, which is several times faster than Plotly.react. This is
   * the one place that leans on Plotly's markup. If that is not as expected, the answer is false
   * and Plotly redraws.
   * @param {Trace} trace
   */
  #rewrite({ uid, x, y, mode, fill }) {
    const scales = this.geometry;
    if (!scales) return false;
    if (mode !== "lines" && mode !== "markers") return true;
    const places = y.map((value, i) =>
      Number.isNaN(value + x[i]) ? "" : `${scales.x.pixel(x[i]).toFixed(1)},${scales.y.pixel(value).toFixed(1)}`,
    );
    const kind = mode === "markers" ? "point" : fill ? "js-fill" : "js-line";
    const nodes = [...this.#drawing.querySelectorAll(`.scatterlayer .trace${uid} path.${kind}`)];
    if (mode === "markers") {
      const drawn = places.filter(Boolean);
      if (!nodes.length || !drawn.length) return nodes.length === drawn.length;
      // A trace's markers all look alike, so a new one is a copy of the first.
      for (const node of nodes.splice(drawn.length)) node.remove();
      const added = drawn.slice(nodes.length).map(() => /** @type {Element} */ (nodes[0].cloneNode()));
      nodes[0].parentNode?.append(...added);
      for (const [i, node] of [...nodes, ...added].entries()) {
        const transform = `translate(${drawn[i]})`;
        if (node.getAttribute("transform") !== transform) node.setAttribute("transform", transform);
      }
      return true;
    }
    const path = places.map((place, i) => place && (places[i - 1] ? "L" : "M") + place).join("");
    // Plotly makes a path for each piece of a broken line, and a decision boundary has hundreds.
    for (const node of nodes.splice(1)) node.remove();
    nodes[0]?.setAttribute("d", path);
    return nodes.length > 0 || !path.includes("L");
  }
}
