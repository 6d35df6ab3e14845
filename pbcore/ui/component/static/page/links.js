// Python's links: a button for each that changes settings, and an anchor for each that leads to a page.
/** @import { Link } from "./types" */
/** @import { State } from "./state.js" */
import { arrange, el, setText } from "./dom.js";

/**
 * The link that each control stands for now.
 * @type {WeakMap<Element, Link>}
 */
const linkOf = new WeakMap();

/**
 * @param {State} state
 * @param {Link} first
 * @param {boolean} isStep
 */
function control(state, first, isStep) {
  const node = first.sets ? el("button", { type: "button" }) : el("a");
  node.onclick = async (event) => {
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (first.href !== undefined && opensElsewhere) return;
    event.preventDefault();
    if (!(await state.settle()) || !node.isConnected) return;
    // Looked up only now, since the answer to a value just typed may have changed it.
    const link = linkOf.get(node) ?? first;
    const { address } = state.source;
    if (link.sets) state.change(link.sets, isStep);
    else address?.go(address.href(link));
  };
  return node;
}

/**
 * Makes `parent` hold a control for each link. They outlast an answer, so that a click which began
 * before it still lands. A saved page has nowhere to lead to, and shows none.
 * @param {State} state
 * @param {HTMLElement} parent
 * @param {Link[]} links
 * @param {boolean} areSteps Whether Back undoes the settings that they change.
 */
export function showLinks(state, parent, links, areSteps = false) {
  const { address } = state.source;
  if (!address) return;
  const offered = links.filter(({ sets }) => !sets || !Object.keys(sets).every((name) => state.isHidden(name)));
  const nodes = offered.map((link) => {
    const node =
      [...parent.children].find((each) => linkOf.get(each)?.label === link.label) ?? control(state, link, areSteps);
    linkOf.set(node, link);
    setText(node, link.label);
    if (link.href !== undefined) node.setAttribute("href", address.href(link));
    return node;
  });
  arrange(parent, nodes);
}
