// A view's controls and buttons, each in the place that its record names.
/** @import { Answer, Control, Widget } from "./types" */
/** @import { Drag } from "./drag.js" */
/** @import { Slider } from "./slider.js" */
/** @import { State } from "./state.js" */
import { arrange, button, el, kept, setText } from "./dom.js";
import { showLinks } from "./links.js";
import { Menu } from "./menu.js";
import { BUILDERS } from "./widgets.js";

/** @typedef {Control & {hint: HTMLElement, problem: HTMLElement, isText: boolean}} Labelled */

export class ControlPanel {
  /** A list of controls for each place. `hide` is shown in the menu "Share". */
  places = {
    main: el("div.pb-controls"),
    folded: el("div.pb-controls.pb-folded"),
    bounds: el("div.pb-controls"),
    options: el("div.pb-controls"),
    hide: el("div.pb-controls"),
  };
  #links = { buttons: el("span.pb-buttons"), presets: el("div.pb-list"), options: el("div.pb-list") };
  #unfold = button("More settings", () => this.#toggleFold(), { class: "pb-unfold", "aria-expanded": "false" });
  #presets = new Menu("Presets", this.#links.presets);
  #bounds = new Menu("Bounds", this.places.bounds);
  options = new Menu("Options", this.places.options, this.#links.options);
  node = el("div.pb-settings", {}, this.places.main, this.#unfold, this.places.folded);
  buttons = el("div.pb-row.pb-actions", {}, this.#presets.node, this.#bounds.node, this.#links.buttons);
  #built = kept((/** @type {Widget} */ widget) => this.#build(widget));
  /** @type {Map<string, Labelled>} */
  #shown = new Map();
  /** @type {Answer["controls"] | undefined} */
  #controls;
  #state;
  #drag;

  /**
   * @param {State} state
   * @param {Drag} drag
   */
  constructor(state, drag) {
    this.#state = state;
    this.#drag = drag;
  }

  /**
   * The slider of a setting, if the view has it and it is enabled.
   * @type {(name: string) => Slider | undefined}
   */
  slider = (name) => (this.#controls?.idle[name] ? undefined : this.#shown.get(name)?.slider);

  /** @param {Answer} answer */
  show({ controls, actions, asked, problems }) {
    this.#controls = controls;
    this.#shown = new Map();
    for (const place of /** @type {const} */ (["main", "folded", "bounds", "options", "hide"])) {
      arrange(
        this.places[place],
        controls[place].map((widget) => this.#showControl(widget, controls)),
      );
    }
    // A refused text stays in its box, where it can be mended. A number is soon typed again.
    for (const name of Object.keys(problems)) {
      const control = this.#shown.get(name);
      if (control?.isText && this.#state.value(name) === this.#state.settings[name]) control.show(asked[name]);
    }
    for (const place of /** @type {const} */ (["buttons", "presets", "options"]))
      showLinks(this.#state, this.#links[place], actions[place], place === "presets");
    this.#unfold.hidden = !controls.folded.length;
    this.#presets.node.hidden = !this.#links.presets.children.length;
    this.#bounds.node.hidden = !controls.bounds.length;
    this.options.node.hidden = !controls.options.length && !this.#links.options.children.length;
  }

  /**
   * Puts each message beside its control, and returns those whose control is not in sight.
   * @param {Record<string, string>} problems
   */
  showProblems(problems) {
    const others = { ...problems };
    for (const [name, { node, problem }] of this.#shown) {
      const isBeside = name in problems && node.checkVisibility();
      setText(problem, isBeside ? problems[name] : "");
      if (isBeside) delete others[name];
    }
    return Object.values(others);
  }

  /**
   * @param {Widget} widget
   * @param {Answer["controls"]} controls
   */
  #showControl(widget, { idle, changed }) {
    const { name } = widget;
    const control = this.#built(`${name} ${widget.label} ${widget.options} ${widget.stops}`, widget);
    this.#shown.set(name, control);
    control.show(this.#state.value(name), widget.placeholder);
    for (const input of control.node.querySelectorAll("input, select")) input.toggleAttribute("disabled", name in idle);
    control.node.classList.toggle("pb-idle", name in idle);
    control.node.classList.toggle("pb-changed", changed.includes(name));
    setText(control.hint, idle[name] ?? widget.hints?.[this.#state.value(name)] ?? widget.hint);
    return control.node;
  }

  /** @param {Widget} widget */
  #build(widget) {
    const { name, also, kind } = widget;
    const changesFor = (/** @type {string} */ value) => ({
      ...also,
      ...this.#controls?.implied[name]?.[value],
      [name]: value,
    });
    const control = BUILDERS[kind](widget, { state: this.#state, drag: this.#drag, changesFor });
    const [hint, problem] = [el("span.pb-hint"), el("p.pb-problem", { role: "alert" })];
    control.node.append(hint, problem);
    control.node.dataset.setting = name;
    return { ...control, hint, problem, isText: kind === "text" };
  }

  #toggleFold() {
    this.#unfold.ariaExpanded = `${this.#unfold.ariaExpanded === "false"}`;
  }
}
