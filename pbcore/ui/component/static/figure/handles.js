// Markers that can be dragged. Each works the sliders of its settings, which do the rest.
// A marker that opens something is a button instead.
/** @import { AxisName, Figure, Trace } from "./types" */
/** @import { Sliders } from "../page/types" */
/** @import { State } from "../page/state.js" */
/** @import { Slider } from "../page/slider.js" */
/** @import { Geometry } from "./geometry.js" */
import { arrange, el, kept } from "../page/dom.js";
import { screenColour } from "./plotly-figure.js";

/** @type {AxisName[]} */
export const AXES = ["x", "y"];
/** A hand wobbles by a few pixels, which must not round a typed value to a slider's stop. */
const DEAD_ZONE = 5;

export class Handles {
  /**
   * @param {State | null} state
   * @param {Sliders} sliders
   */
  constructor(state, sliders) {
    this.state = state;
    this.sliders = sliders;
    this.node = el("div.pb-handles");
    this.handle = kept(el);
  }

  /**
   * @param {Figure} figure
   * @param {Geometry} geometry
   */
  show(figure, geometry) {
    const movable = figure.data.filter((trace) => trace.meta?.opens || this.#slidersOf(trace).length);
    const nodes = movable.map((trace) => {
      const [opens, sliders] = [trace.meta?.opens, this.#slidersOf(trace)];
      const node = this.handle(trace.uid, opens ? "button.pb-handle" : "div.pb-handle", { "data-handle": trace.uid });
      node.dataset.along = sliders.map(([axis]) => axis).join("");
      node.style.translate = `${geometry.x.pixel(trace.x[0])}px ${geometry.y.pixel(trace.y[0])}px`;
      node.hidden = !Number.isFinite(trace.x[0] + trace.y[0]);
      node.style.color = screenColour(trace.marker?.color);
      if (opens) {
        node.ariaLabel = opens.label;
        node.onclick = () => this.state?.change(opens.sets ?? {});
        return node;
      }
      node.onpointerenter = () => sliders[0][1].prepare();
      node.onpointerdown = (event) => this.#grab(event, node, trace, geometry);
      return node;
    });
    arrange(this.node, nodes);
  }

  /**
   * @param {Trace} trace
   * @returns {[AxisName, Slider][]}
   */
  #slidersOf({ meta }) {
    return AXES.flatMap((axis) => {
      const slider = this.sliders(meta?.drag?.[axis] ?? "");
      return slider ? [[axis, slider]] : [];
    });
  }

  /**
   * The whole drag uses the axes as they were when it began, so that a pointer held still keeps
   * its value even if they follow the marker.
   * @param {PointerEvent} down
   * @param {HTMLElement} node
   * @param {Trace} trace
   * @param {Geometry} geometry
   */
  #grab(down, node, trace, geometry) {
    const sliders = this.#slidersOf(trace);
    down.preventDefault();
    node.setPointerCapture(down.pointerId);
    sliders[0][1].prepare();
    /** @type {Set<Slider>} */
    const moving = new Set();
    node.onpointermove = (event) => {
      const moved = { x: event.clientX - down.clientX, y: event.clientY - down.clientY };
      for (const [axis, slider] of sliders) {
        if (Math.abs(moved[axis]) >= DEAD_ZONE) moving.add(slider);
        if (!moving.has(slider)) continue;
        const place = geometry[axis].value(geometry[axis].pixel(trace[axis][0]) + moved[axis]);
        const { from, unit } = trace.meta?.measure ?? { from: 0, unit: 1 };
        slider.slide((place - Number(from)) / unit);
      }
    };
    node.onlostpointercapture = () => {
      node.onpointermove = null;
      for (const slider of moving) slider.release();
    };
  }
}
