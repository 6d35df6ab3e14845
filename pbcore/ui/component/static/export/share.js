// The header's two buttons: large type, and the menu "Share" with every way to take the page away.
/** @import { Frame } from "../page/frame.js" */
/** @import { Answer } from "../page/types" */
import { button, el, fold, save, setText } from "../page/dom.js";
import { showLinks } from "../page/links.js";
import { Menu } from "../page/menu.js";
import { Downloads } from "./downloads.js";
import { SavePage } from "./save-page.js";

/**
 * Returns whether the text was copied. If not, it stays selected in a box, to be copied by hand.
 * @param {string} text
 * @param {HTMLElement} beside
 */
async function copy(text, beside) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // The clipboard's own interface is missing on plain http.
    const area = el("textarea", { readonly: "", "aria-label": "Text to copy" }, text);
    beside.after(area);
    area.select();
    const isCopied = document.execCommand("copy");
    area.onblur = () => area.remove();
    if (isCopied) beside.focus();
    return isCopied;
  }
}

export class Share {
  /** @type {Answer | undefined} */
  #answer;
  #code = el("code");
  #handOver = { heading: el("b"), links: el("div.pb-row.pb-buttons") };
  #onward = el("div.pb-group.pb-links", {}, this.#handOver.heading, this.#handOver.links);
  #frame;
  #present;
  #python;
  #downloads;
  #savePage;

  /** @param {Frame} frame */
  constructor(frame) {
    const { state } = frame;
    this.#frame = frame;
    this.#present = button("Large type", () => state.change({ present: state.settings.present === "1" ? "0" : "1" }));
    this.#present.classList.add("pb-large-type");
    this.#savePage = new SavePage(frame);
    this.#downloads = new Downloads(async () => {
      if (!(await state.settled()) || !frame.content) return undefined;
      return { caption: this.#answer?.actions.caption, ...frame.content };
    });
    const code = () => this.#code.textContent ?? "";
    const program = button("Python file", async () => {
      if (await state.settled()) save(`${this.#stem}.py`, new Blob([code()], { type: "text/x-python" }));
    });
    this.#python = el(
      "div.pb-group",
      {},
      el("b", {}, "Repeat it in Python"),
      el("div.pb-row", {}, this.#copyButton("Copy Python", code), program),
      fold("Show the code", el("pre", { tabindex: 0, role: "group", "aria-label": "Python" }, this.#code)),
    );
    const link = el(
      "div.pb-group",
      {},
      this.#copyButton("Copy link", () => location.href),
      fold("Prepare a link for a class", frame.controls.places.hide),
    );
    const menu = new Menu("Share", link, this.#downloads.node, this.#python, this.#savePage.node, this.#onward);
    frame.ondraw = () => this.#showDownloads();
    frame.tools.append(this.#present, menu.node);
  }

  get #stem() {
    return `pbcore-${this.#answer?.page}-${this.#answer?.view.name}`;
  }

  /** @param {Answer} answer */
  show(answer) {
    const { code, hand_over } = answer.actions;
    this.#answer = answer;
    this.#present.ariaPressed = `${answer.link.present === "1"}`;
    this.#showDownloads();
    setText(this.#code, code);
    this.#python.hidden = !code;
    this.#savePage.show(answer, this.#stem);
    setText(this.#handOver.heading, hand_over?.heading);
    showLinks(this.#frame.state, this.#handOver.links, hand_over?.links ?? []);
    this.#onward.hidden = !hand_over?.links.length;
  }

  #showDownloads() {
    if (this.#frame.content) this.#downloads.show(this.#frame.content, this.#stem);
  }

  /**
   * @param {string} label
   * @param {() => string} text
   */
  #copyButton(label, text) {
    const node = button(label, async () => {
      if (!(await this.#frame.state.settled())) return;
      const isCopied = await copy(text(), node);
      setText(node, isCopied ? "Copied" : "The browser refused: copy it from this box");
      setTimeout(() => setText(node, label), isCopied ? 1500 : 6000);
    });
    node.ariaLive = "polite";
    return node;
  }
}
