// The frame of every page: a title bar, controls, the stage, and what stands below it.
import { Address } from "./address.js";
import { Controls } from "./controls.js";
import { arrange, button, el, fold, kept, setText } from "./dom.js";
import { Drag } from "./drag.js";
import { Player } from "./player.js";
import { Stage } from "./stage.js";
import { Takeaway, copyButton } from "./takeaway.js";

class Explorer {
  constructor(answer) {
    const root = (this.root = el("div.pb", { "data-page": answer.page }));
    const address = (this.address = new Address(root, answer));
    this.stage = new Stage(address);
    this.drag = new Drag(root, address, this.stage);
    this.controls = new Controls(address, this.drag);
    this.takeaway = new Takeaway(address, this.stage);
    this.exercise = kept();

    const names = ["tabs", "problems", "controls", "more", "hide", "exercise", "links", "notes"];
    const part = (this.part = Object.fromEntries(names.map((name) => [name, el(`div.pb-${name}`)])));
    part.problems.setAttribute("role", "alert");
    this.help = el("dl");
    this.folds = { more: fold("More settings", part.more), help: fold("What the controls mean", this.help) };
    this.present = button("Presenter view", () =>
      address.change({ present: address.settings.present === "1" ? "0" : "1" }),
    );
    const tools = el("div.pb-row", {}, copyButton("Copy link", () => location.href), this.present);
    const title = el("div.pb-title", {}, el("h1", {}, answer.question), part.tabs, tools);
    const side = el("div.pb-side", {}, part.controls, this.folds.more);
    const below = el("div.pb-below", {}, this.stage.feet, part.exercise, part.links, part.notes);
    this.folds.hide = fold("Prepare a link for a class", part.hide);
    below.append(el("div.pb-extras", {}, this.takeaway.node, this.folds.help, this.folds.hide));
    root.append(title, part.problems, side, this.stage.node, below);
    if (answer.page === "train") this.player = new Player(root, address, this.stage, this.takeaway, below);
  }

  show(answer) {
    if (!this.address.accept(answer)) return;
    // A button may be gone after it is pressed. Focus then goes to whatever stands in its place.
    const focusable = () => [...this.root.querySelectorAll("button, a, input, select, summary")];
    const place = focusable().indexOf(document.activeElement);
    this.#draw(answer);
    if (place >= 0 && document.activeElement === document.body) focusable()[place]?.focus({ preventScroll: true });
  }

  #draw(answer) {
    const { content: scene, problems } = answer;
    this.stage.formulas = answer.formulas;
    const { part, root } = this;
    root.classList.toggle("pb-present", answer.link.present === "1");
    root.classList.toggle("pb-bare", !answer.controls.length && !answer.more.length);
    this.present.setAttribute("aria-pressed", answer.link.present === "1");
    this.#showControls(answer);
    // A message stands beside its control if that is in sight, and otherwise at the top.
    const beside = [...answer.controls, ...(this.folds.more.open ? answer.more : [])].map(({ name }) => name);
    const others = Object.keys(problems).filter((name) => !beside.includes(name));
    part.problems.replaceChildren(...others.map((name) => el("p.pb-problem", {}, problems[name])));

    if (this.player) this.player.show(answer);
    else if (!this.drag.at) this.stage.show(scene);
    this.#showLinks(scene.links);
    this.#showExercise(scene.exercise);
    part.notes.replaceChildren(...scene.notes.map((note) => el("p", {}, note)));
    if (!this.player) this.takeaway.show(scene.code);
    root.dataset.answer = answer.answer;
  }

  #showControls({ tabs, controls, more, hide, problems }) {
    this.controls.show(this.part.tabs, tabs.map((widget) => ({ ...widget, kind: "segments" })));
    this.controls.show(this.part.controls, controls, problems);
    this.controls.show(this.part.more, more, this.folds.more.open ? problems : {});
    this.controls.show(this.part.hide, [hide]);
    const helped = [...controls, ...more].filter(({ help }) => help);
    this.help.replaceChildren(...helped.flatMap(({ label, help }) => [el("dt", {}, label), el("dd", {}, help)]));
    this.folds.more.hidden = !more.length;
    this.folds.help.hidden = !helped.length;
  }

  #showLinks(rows) {
    const row = ([heading, links]) => el("div.pb-row", {}, heading, ...links.map((l) => this.address.control(l)));
    this.part.links.replaceChildren(...Object.entries(rows).filter(([, links]) => links.length).map(row));
  }

  #showExercise(exercise) {
    if (!exercise) return arrange(this.part.exercise, []);
    const [question, solution] = exercise;
    const build = () => el("div", {}, el("p", {}, el("b", {}, "Try this. "), question), fold("Reveal the answer", el("p")));
    const node = this.exercise(question, build);
    setText(node.querySelector("details p"), solution);
    arrange(this.part.exercise, [node]);
  }
}

// A scene with no controls of its own.
class Inset {
  constructor({ page }) {
    this.root = el("div.pb.pb-inset");
    this.stage = new Stage({ page });
    this.takeaway = new Takeaway({ page }, this.stage);
    this.notes = el("div.pb-notes");
    this.root.append(this.stage.node, this.takeaway.node, this.notes);
  }

  show({ content: scene }) {
    this.stage.show(scene);
    this.takeaway.show(scene.code);
    this.notes.replaceChildren(...scene.notes.map((note) => el("p", {}, note)));
  }
}

const mounted = new WeakMap();

export function show(parent, answer, send) {
  if (!parent.isConnected) return;
  if (mounted.get(parent)?.page !== answer.page) {
    const view = answer.kind === "inset" ? new Inset(answer) : new Explorer(answer);
    mounted.set(parent, { page: answer.page, view });
    parent.replaceChildren(view.root);
    // On a phone Streamlit leaves its menu open over the page that was chosen.
    document.querySelector('[data-testid="stSidebarCollapseButton"] button[aria-expanded="true"]')?.click();
  }
  const { view } = mounted.get(parent);
  if (view.address) view.address.send = send;
  view.show(answer);
}
