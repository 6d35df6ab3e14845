// The views of a page: a few as tabs, and the rest under "More". Without any tabs, one menu lists all.
/** @import { Answer } from "./types" */
/** @import { State } from "./state.js" */
import { arrange, button, el, kept, setText } from "./dom.js";
import { Menu } from "./menu.js";

/** A phone has room for two tabs beside the menus. */
const NARROW = matchMedia("(max-width: 760px)");

export class Tabs {
  node = el("nav.pb-tabs", { "aria-label": "Views" });
  #title = el("b");
  #list = el("div.pb-list");
  #more = new Menu("More", this.#list);
  #button = kept(button);
  #state;

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
  }

  /** @param {Answer} answer */
  show({ tabs: { setting, views }, view: current }) {
    const buttonOf = (/** @type {{name: string, title: string}} */ { name, title }) => {
      const node = this.#button(name, title, () => this.#state.change({ [setting]: name }));
      node.ariaCurrent = `${name === current.name}`;
      return node;
    };
    const tabs = views.filter((view) => view.is_tab).slice(0, NARROW.matches ? 2 : undefined);
    const others = views.filter((view) => !tabs.includes(view));
    const entries = others.flatMap((view) => {
      const heading = view.heading ? [el("h2", {}, view.heading)] : [];
      return [...heading, buttonOf(view)];
    });
    arrange(this.#list, entries);
    const open = others.find(({ name }) => name === current.name);
    const more = open ? `More: ${open.title}` : "More";
    setText(this.#title, open?.title);
    setText(this.#more.button, tabs.length ? more : `All ${setting}s`);
    this.#more.button.ariaCurrent = `${Boolean(open && tabs.length)}`;
    this.#more.node.hidden = !others.length;
    this.node.hidden = !views.length;
    arrange(this.node, [...(tabs.length ? tabs.map(buttonOf) : [this.#title]), this.#more.node]);
  }
}
