// A choice from small pictures of dots. The options that have no picture are listed under "More".
/** @import { Builder } from "./widgets.js" */
import { button, el, setText } from "./dom.js";
import { Menu } from "./menu.js";

/** @param {[colour: string, path: string][]} groups */
function picture(groups) {
  return el("svg", { viewBox: "0 0 100 100" }, ...groups.map(([stroke, d]) => el("path", { d, stroke })));
}

/** @type {Builder} */
export function thumbnails({ name, label, options, pictures = {} }, { state, changesFor }) {
  const choose = (/** @type {string} */ value) => state.change(changesFor(value));
  const pictured = options.filter(([value]) => value in pictures);
  const inputs = pictured.map(([value, words]) =>
    el("input", { type: "radio", name: `pb-${name}`, value, "aria-label": words, onchange: () => choose(value) }),
  );
  const tiles = pictured.map(([value, words], i) =>
    el("label", { title: words }, inputs[i], el("span", {}, picture(pictures[value]))),
  );
  const others = options.filter(([value]) => !(value in pictures));
  const more = new Menu(
    "More",
    el("div.pb-list", {}, ...others.map(([value, words]) => button(words, () => choose(value)))),
  );
  more.button.ariaLabel = `More ${label.toLowerCase()}`;
  const legend = el("legend.pb-label");
  const show = (/** @type {string} */ value) => {
    for (const input of inputs) input.checked = input.value === value;
    more.button.ariaCurrent = `${!(value in pictures)}`;
    setText(legend, `${label}: ${Object.fromEntries(options)[value]}`);
  };
  return { node: el("fieldset.pb-radio.pb-thumbnails", {}, legend, el("div", {}, ...tiles, more.node)), show };
}
