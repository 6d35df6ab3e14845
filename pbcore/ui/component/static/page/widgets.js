// A control for each kind of setting. It shows the state's value, and keeps none of its own.
/** @import { Changes, Control, Widget } from "./types" */
/** @import { Drag } from "./drag.js" */
/** @import { State } from "./state.js" */
import { arrange, button, el, kept } from "./dom.js";
import { setProse } from "./glossary.js";
import { Slider } from "./slider.js";
import { thumbnails } from "./thumbnails.js";

/**
 * @typedef {object} Wiring
 * @property {State} state
 * @property {Drag} drag
 * @property {(value: string) => Changes} changesFor All that choosing this value sets.
 * @typedef {(widget: Widget, wiring: Wiring) => Control} Builder
 */

/** Such a list gets its options only when it is used. A wide table has a dozen lists of thousands. */
const LONG_LIST = 200;

/**
 * @param {Widget} widget
 * @param {State} state
 */
function labelOf({ name, label, explained }, state) {
  // A button inside a label would also send the focus to the box.
  if (explained) return setProse(el("span.pb-label"), label, state);
  return el("label.pb-label", { for: `pb-${name}` }, label);
}

/**
 * @param {Widget} widget
 * @param {Wiring} wiring
 */
function box({ name, label }, { state, changesFor }) {
  const plain = { type: "text", autocomplete: "off", spellcheck: "false" };
  const node = el("input.pb-box", { id: `pb-${name}`, "aria-label": label, ...plain });
  const fit = () => node.style.setProperty("--characters", `${node.value.length}`);
  node.oninput = () => {
    state.type(changesFor(node.value));
    fit();
  };
  node.onchange = node.onblur = () => state.commitTyping();
  const show = (/** @type {string} */ value) => {
    if (node.value !== value) node.value = value;
    fit();
  };
  return { node, show };
}

/**
 * @param {string[][]} options
 * @param {Record<string, string>} attributes
 */
function select(options, attributes) {
  return el("select", attributes, ...options.map(option));
}

/** @param {string[]} option */
function option([value, label]) {
  return el("option", { value }, label);
}

/** @type {Builder} */
function number(widget, wiring) {
  const { state, drag } = wiring;
  const exact = box(widget, wiring);
  const node = el("div.pb-number", {}, labelOf(widget, state), exact.node);
  if (!widget.stops) return { node, show: exact.show };
  const slider = new Slider(widget, state, drag);
  exact.node.ariaLabel = `${widget.label}, exact value`;
  node.append(slider.node);
  const show = (/** @type {string} */ value, placeholder = exact.node.placeholder) => {
    exact.node.placeholder = placeholder;
    exact.show(value);
    slider.show(value || placeholder);
  };
  slider.onmove = () => show(state.value(widget.name));
  return { node, show, slider };
}

/** @type {Builder} */
function text(widget, wiring) {
  const { state, changesFor } = wiring;
  const typed = box(widget, wiring);
  const node = el("div.pb-field", {}, labelOf(widget, state), typed.node);
  if (!widget.options) return { node, show: typed.show };
  const options = [["", "Start from an example…"], ...widget.options];
  const examples = select(options, { "aria-label": "Examples to start from" });
  examples.onchange = () => state.change(changesFor(examples.value));
  typed.node.placeholder = widget.options[0][0];
  node.append(examples);
  const show = (/** @type {string} */ value) => {
    typed.show(value);
    examples.value = options.some(([example]) => example === value) ? value : "";
  };
  return { node, show };
}

/**
 * @param {"radio" | "checkbox"} type
 * @returns {Builder}
 */
function group(type) {
  return ({ name, label, options }, { state, changesFor }) => {
    const inputs = options.map(([value]) => el("input", { type, name: `pb-${name}`, value }));
    const labels = options.map(([, words], i) => el("label", {}, inputs[i], el("span", {}, words)));
    const node = el(`fieldset.pb-${type}`, {}, el("legend.pb-label", {}, label), el("div", {}, ...labels));
    node.onchange = () => {
      const chosen = inputs.filter(({ checked }) => checked).map(({ value }) => value);
      state.change(changesFor(chosen.join(" ")));
    };
    const show = (/** @type {string} */ value) => {
      for (const input of inputs) input.checked = value.split(" ").includes(input.value);
    };
    return { node, show };
  };
}

/** @type {Builder} */
function list(widget, { state, changesFor }) {
  const input = select([], { id: `pb-${widget.name}` });
  input.onchange = () => state.change(changesFor(input.value));
  let isWhole = widget.options.length < LONG_LIST;
  const show = (/** @type {string} */ value) => {
    const options = widget.options.filter(([each]) => isWhole || each === value);
    if (!isWhole || input.length < options.length) input.replaceChildren(...options.map(option));
    input.value = value;
  };
  input.onfocus = input.onpointerdown = () => {
    if (isWhole) return;
    isWhole = true;
    show(input.value);
  };
  return { node: el("div.pb-field", {}, labelOf(widget, state), input), show };
}

/**
 * Any number of many options: a list that adds one, and for each chosen a button that removes it.
 * @type {Builder}
 */
function picks(widget, { state, changesFor }) {
  const input = select([["", "Add a column…"], ...widget.options], { id: `pb-${widget.name}` });
  const chosen = el("div.pb-row.pb-picks");
  const current = () => new Set(state.value(widget.name).split(" "));
  const put = (/** @type {string} */ value, /** @type {boolean} */ isChosen) => {
    const before = current();
    const after = widget.options.map(([each]) => each).filter((each) => (each === value ? isChosen : before.has(each)));
    state.change(changesFor(after.join(" ")));
  };
  input.onchange = () => put(input.value, true);
  const built = kept(button);
  const remover = (/** @type {string[]} */ [value, label]) =>
    built(value, label, () => put(value, false), { "aria-label": `Remove ${label}` });
  const show = () => {
    const values = current();
    input.value = "";
    arrange(chosen, widget.options.filter(([each]) => values.has(each)).map(remover));
  };
  return { node: el("div.pb-field", {}, labelOf(widget, state), input, chosen), show };
}

/** @type {Builder} */
function flag({ name, label }, { state, changesFor }) {
  const input = el("input", { id: `pb-${name}`, type: "checkbox" });
  input.onchange = () => state.change(changesFor(input.checked ? "1" : "0"));
  const show = (/** @type {string} */ value) => {
    input.checked = value === "1";
  };
  return { node: el("div", {}, el("label.pb-flag", {}, input, el("span", {}, label))), show };
}

/** @type {Record<string, Builder>} */
export const BUILDERS = {
  number,
  text,
  list,
  picks,
  flag,
  thumbnails,
  segments: group("radio"),
  several: group("checkbox"),
};
