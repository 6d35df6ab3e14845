// The button "Save as a web page", with the choice of the one slider that the file will have.
/** @import { Frame } from "../page/frame.js" */
/** @import { Answer } from "../page/types" */
import { button, el, save, setText } from "../page/dom.js";
import { toQuery } from "../page/history.js";
import { ask } from "../page/requests.js";

export class SavePage {
  #button = button("Save as a web page", () => this.#save());
  #slider = el("select", { "aria-label": "Slider of the saved page" });
  #choice = el("label.pb-row", {}, "with a slider for", this.#slider);
  #about = el("span.pb-hint");
  #status = el("span", { role: "status" });
  node = el(
    "div.pb-group",
    {},
    el("b", {}, "Use it offline, as on a slide"),
    el("div.pb-row", {}, this.#button, this.#choice),
    this.#about,
    this.#status,
  );
  #name = "";
  /** The settings that are being saved, or that the status is about. */
  #saved = "";
  #isBusy = false;
  #frame;

  /** @param {Frame} frame */
  constructor(frame) {
    this.#frame = frame;
  }

  /**
   * @param {Answer} answer
   * @param {string} stem The file's name, without an ending.
   */
  show({ saving: { refusal, sliders }, training, link }, stem) {
    this.#name = `${stem}.html`;
    const options = sliders.map((value) =>
      el("option", { value }, this.#frame.controls.slider(value)?.widget.label ?? ""),
    );
    if (options.map(({ text }) => text).join("") !== this.#slider.textContent) {
      const chosen = this.#slider.value;
      this.#slider.replaceChildren(...options);
      if (sliders.includes(chosen)) this.#slider.value = chosen;
    }
    this.#button.hidden = Boolean(refusal);
    this.#choice.hidden = Boolean(refusal) || !sliders.length;
    const recording = "It records the run up to the epoch on screen, or the whole run if that is epoch 0.";
    setText(this.#about, refusal || (training ? recording : ""));
    if (!this.#isBusy && this.#saved !== toQuery(link)) setText(this.#status);
  }

  async #save() {
    const { state } = this.#frame;
    if (!(await state.settle()) || this.#isBusy || this.#button.hidden) return;
    this.#isBusy = true;
    this.#saved = toQuery(state.settings);
    const name = this.#name;
    const route = `export/${state.source.page}?${this.#saved}&slider=${this.#slider.value}`;
    const tell = (why = "") => setText(this.#status, why || "Computing every frame…");
    tell();
    const answer = await ask(route, () => this.node.isConnected, tell);
    this.#isBusy = false;
    if (!answer?.file) return setText(this.#status, answer?.error);
    const file = new Blob([answer.file], { type: "text/html" });
    save(name, file);
    setText(this.#status, `Saved ${name}, ${(file.size / 1e6).toFixed(1)} MB.`);
  }
}
