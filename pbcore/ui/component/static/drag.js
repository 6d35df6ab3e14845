// Redrawing while a slider or a marker is held. On Compare, Python sends all frames of one slider
// at once. Otherwise it is asked for one frame at a time. The release brings the exact content.
/** @import { Address, Content, Trace } from "./types" */
/** @import { Stage } from "./stage.js" */
import { lightUp } from "./cards.js";
import { dragFrames, unpacked } from "./payload.js";
import { fetchApi } from "./requests.js";

/**
 * @template Answer
 * @param {string} url
 * @param {(response: Response) => Promise<Answer>} read
 */
async function fetched(url, read) {
  try {
    const response = await fetchApi(url);
    return response.ok ? await read(response) : null;
  } catch {
    return null;
  }
}

export class Drag {
  /**
   * The sliders in hand, by name. A point in a plane holds two.
   * @type {Record<string, {stop: number, value: string}> | null}
   */
  at = null;
  /** @type {{url: string, contentAt?: (stop: number) => Content} | null} */
  #frames = null;
  #asking = false;

  /**
   * @param {HTMLElement} root
   * @param {Address} address
   * @param {Stage} stage
   */
  constructor(root, address, stage) {
    this.root = root;
    this.address = address;
    this.stage = stage;
  }

  /**
   * Fetches a slider's frames, as soon as a drag of it looks likely.
   * @param {string} slider
   */
  async prepare(slider) {
    if (this.address.page !== "compare") return;
    // The address names the other settings, so frames made for older ones are never shown.
    const settings = new URLSearchParams(this.address.query());
    for (const name of [slider, "hide", "present"]) settings.delete(name);
    const url = `${this.address.root}api/drag/${slider}?${settings}`;
    if (this.#frames?.url === url) return;
    this.#frames = { url };
    const contentAt = await fetched(url, dragFrames);
    if (this.#frames?.url !== url) return;
    this.#frames = contentAt && { url, contentAt };
    if (contentAt) this.#draw();
  }

  /**
   * @param {string} slider
   * @param {number} stop
   * @param {string} value
   */
  move(slider, stop, value) {
    if (!this.at) {
      // Words rewrap as they change, which must not push a marker or a slider from the finger.
      for (const node of this.#wordy()) node.style.height = `${node.offsetHeight}px`;
      this.root.classList.add("pb-dragging");
      lightUp(this.root, slider);
      this.prepare(slider);
    }
    this.at = { ...this.at, [slider]: { stop, value } };
    this.#draw();
  }

  end() {
    this.at = null;
    for (const node of this.#wordy()) node.style.height = "";
    this.root.classList.remove("pb-dragging");
  }

  /** @returns {NodeListOf<HTMLElement>} */
  #wordy() {
    return this.root.querySelectorAll(".pb-words, .pb-head, .pb-about");
  }

  #draw() {
    if (!this.at || this.address.page === "train") return;
    const held = Object.values(this.at);
    if (this.address.page !== "compare" || held.length > 1) {
      if (this.stage.content) this.#show(this.stage.content);
      this.#ask();
    } else if (this.#frames?.contentAt) this.#show(this.#frames.contentAt(held[0].stop));
  }

  /**
   * A point that is free in both directions goes to the pointer without waiting for the server.
   * @param {Content} content
   */
  #show(content) {
    const placed = (/** @type {Trace} */ trace) => {
      const [x, y] = [trace.meta?.drag?.x, trace.meta?.drag?.y].map((name) => this.at?.[name ?? ""]);
      return x && y && Number(x.value) ? { ...trace, x: [Number(x.value)], y: [Number(y.value)] } : trace;
    };
    const figures = Object.entries(content.figures).map(([name, figure]) => [
      name,
      { ...figure, data: figure.data.map(placed) },
    ]);
    this.stage.show({ ...content, figures: Object.fromEntries(figures) }, "drag");
  }

  async #ask() {
    const { at, address } = this;
    if (this.#asking || !at) return;
    this.#asking = true;
    const query = address.query(Object.fromEntries(Object.entries(at).map(([name, { value }]) => [name, value])));
    const content = await fetched(`${address.root}api/content/${address.page}?${query}`, (response) => response.json());
    this.#asking = false;
    if (this.at && this.at !== at) this.#ask();
    if (this.at && content) this.#show(unpacked(content));
  }
}
