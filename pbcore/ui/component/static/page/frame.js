// The frame of every page: controls at the side, and tabs over the stage. It draws each answer.
/** @import { Answer, Content, Motion, Part, Source } from "./types" */
import { lightUp } from "./cards.js";
import { ControlPanel } from "./control-panel.js";
import { arrange, el, fold, setText } from "./dom.js";
import { Drag } from "./drag.js";
import { setProse } from "./glossary.js";
import { Lesson } from "./lesson.js";
import { showLinks } from "./links.js";
import { Menu } from "./menu.js";
import { Stage } from "./stage.js";
import { State } from "./state.js";
import { Tabs } from "./tabs.js";

export class Frame {
  /**
   * What was drawn last, with any figures that are folded away.
   * @type {Content | undefined}
   */
  content;
  /** Called when content comes to rest. A run draws its figures long after the answer. */
  ondraw = () => {};
  /** Called when an answer has been drawn. */
  onanswer = (/** @type {Answer} */ _) => {};
  /** Stands in the page's header. */
  tools = el("div.pb-tools");
  #title = el("h1.pb-unseen");
  #introduction = el("span");
  #firstStep = el("span");
  #problems = el("div.pb-problems", { role: "alert" });
  #staleNotice = el("p.pb-stale-notice", { role: "status" });
  #conditions = el("span");
  #notes = el("div.pb-notes");
  #help = el("dl");
  #helpFold = fold("What the controls mean", this.#help);
  /** @type {Part | undefined} */
  #training;
  #makeTraining;
  #tabs;
  #lesson;
  #drag;
  #answers = 0;

  /**
   * @param {Source} source
   * @param {(frame: Frame) => Part} makeTraining Makes what draws a view that trains nets.
   */
  constructor(source, makeTraining) {
    this.#makeTraining = makeTraining;
    /** @type {State} */
    this.state = new State(source, (answer) => this.#show(answer));
    this.node = el("div.pb", { "data-page": source.page });
    this.#drag = new Drag(this);
    /** @type {ControlPanel} */
    this.controls = new ControlPanel(this.state, this.#drag);
    this.stage = new Stage(this.state, this.controls.slider);
    this.#tabs = new Tabs(this.state);
    this.#lesson = new Lesson(this);

    const assumptions = new Menu("Assumptions", this.#notes, this.stage.cardNotes, this.#helpFold);
    assumptions.node.classList.add("pb-assumptions");
    const footer = el("div.pb-conditions", {}, this.#conditions, " ", assumptions.node);
    const introduction = el("p.pb-introduction", {}, this.#introduction, " ", this.#firstStep);
    const { opening, reveal, onward, further } = this.#lesson;
    this.side = el("div.pb-side", {}, introduction, opening, this.controls.node, this.controls.buttons, reveal);
    const bar = el("div.pb-bar", {}, this.#tabs.node, this.controls.options.node);
    const body = el("div.pb-body", {}, this.stage.node);
    const firstScreen = el("div.pb-first-screen", {}, bar, this.#problems, body, footer, onward);
    const below = el("div.pb-below", {}, this.stage.furtherCards, further);
    this.node.append(this.#title, this.tools, this.side, firstScreen, below, this.#staleNotice);
    this.state.onahead = () => this.markIfStale();
    // A menu that closes would take the message beside its control out of sight.
    this.node.addEventListener("toggle", () => this.#showProblems(), { capture: true });

    const light = (/** @type {EventTarget | null} */ target) => {
      if (this.#drag.isActive || !(target instanceof Element)) return;
      lightUp(this.node, target.closest("[data-setting]")?.getAttribute("data-setting") ?? "");
    };
    this.side.onpointerover = ({ target }) => light(target);
    this.side.addEventListener("focusin", ({ target }) => light(target));
    this.side.onpointerleave = () => light(document.activeElement);
  }

  /**
   * @param {Content} content
   * @param {Motion} motion
   */
  draw(content, motion = "") {
    this.content = content;
    this.stage.show(this.#lesson.draw(content, motion), motion);
    if (!motion) this.ondraw();
  }

  /** Fades numbers that are not those of the settings on screen. The styles allow an answer a moment to come. */
  markIfStale() {
    const isStale = this.state.isAhead || this.#drag.isAhead;
    const cause =
      this.#drag.isActive && !this.#drag.isFollowed ? "Let go to see the result." : "Waiting for the server…";
    if (isStale) setText(this.#staleNotice, `${cause} The faded numbers are for the earlier settings.`);
    this.node.classList.toggle("pb-stale", isStale);
  }

  /** @param {Answer} answer */
  #show(answer) {
    // A button may be gone after it is pressed. Focus then goes to whatever stands in its place.
    const focusable = () => [...this.node.querySelectorAll(":is(button, a, input, select)")];
    const place = focusable().indexOf(document.activeElement ?? document.body);
    this.#showFrame(answer);
    if (answer.training) {
      this.#training ??= this.#makeTraining(this);
      this.#training.show(answer);
    } else if (!this.#drag.isActive) this.draw(answer.content);
    this.onanswer(answer);
    this.#showProblems();
    this.markIfStale();
    const successor = focusable()[place];
    if (successor instanceof HTMLElement && document.activeElement === document.body)
      successor.focus({ preventScroll: true });
    this.node.dataset.answer = `${++this.#answers}`;
  }

  /** @param {Answer} answer */
  #showFrame(answer) {
    const { view, controls } = answer;
    document.documentElement.classList.toggle("pb-present", answer.link.present === "1");
    Object.assign(this.node.dataset, { layout: view.layout, view: view.name });
    this.#drag.isFollowed = view.follows_drags;
    setText(this.#title, view.title);
    setText(this.#introduction, answer.introduction);
    showLinks(this.state, this.#firstStep, answer.first_step ? [answer.first_step] : []);
    this.#tabs.show(answer);
    this.controls.show(answer);
    this.#lesson.show(answer);
    setProse(this.#conditions, view.conditions, this.state);
    this.#notes.replaceChildren(...view.notes.map((note) => setProse(el("p"), note, this.state)));
    const helped = [...controls.main, ...controls.folded, ...controls.bounds, ...controls.options];
    this.#help.replaceChildren(
      ...helped.flatMap(({ label, help }) => (help ? [el("dt", {}, label), el("dd", {}, help)] : [])),
    );
    this.#helpFold.hidden = !this.#help.children.length;
  }

  /** A message stands beside its control if that is in sight, and otherwise at the top. */
  #showProblems() {
    const others = this.controls.showProblems(this.state.answer?.problems ?? {});
    arrange(
      this.#problems,
      others.map((message) => el("p.pb-problem", {}, message)),
    );
    if (this.state.refused) this.node.querySelector(".pb-problem:not(:empty)")?.scrollIntoView({ block: "nearest" });
  }
}
