// Redrawing while a slider is held. On Compare, Python sends all frames of the slider at once.
// Other pages are asked for a scene at a time. Either way the release brings the exact scene.

const unpack = (step) => (step ? 2 ** (step / 512 - 64) : 0);

async function readFrames(response) {
  const body = await response.arrayBuffer();
  let at = new Uint8Array(body).indexOf(10) + 1;
  const head = JSON.parse(new TextDecoder().decode(body.slice(0, at)));
  return { ...head, tables: head.sizes.map((size) => new Uint16Array(body.slice(at, (at += size)))) };
}

async function fetched(url, read = (response) => response.json()) {
  try {
    const response = await fetch(url);
    return response.ok ? await read(response) : null;
  } catch {
    return null;
  }
}

export class Drag {
  constructor(root, address, stage) {
    Object.assign(this, { root, address, stage, at: null, film: null, asking: false });
  }

  prepare(slider) {
    if (this.address.page !== "compare") return;
    // The address names the other settings, so frames made for older ones are never shown.
    const settings = new URLSearchParams(this.address.query());
    for (const name of [slider, "hide", "present"]) settings.delete(name);
    const url = `${this.address.root}api/drag/${slider}?${settings}`;
    if (this.film?.url === url) return;
    const film = (this.film = { url });
    fetched(url, readFrames).then((frames) => {
      if (this.film !== film) return;
      if (!frames) return (this.film = null);
      film.frames = frames;
      if (this.at) this.#showFrame();
    });
  }

  move(slider, stop, value) {
    if (!this.at) {
      // Words rewrap as they change. On a phone that must not push the slider from the finger.
      this.stage.node.style.height = `${this.stage.node.offsetHeight}px`;
      this.root.classList.add("pb-dragging");
      this.prepare(slider);
    }
    this.at = { slider, stop, value };
    if (this.address.page === "compare") this.#showFrame();
    else if (this.address.page !== "train") this.#showScene();
  }

  end() {
    this.at = null;
    this.stage.node.style.height = "";
    this.root.classList.remove("pb-dragging");
  }

  #showFrame() {
    if (!this.film?.frames) return;
    const { sentence, cards, stops, tables, moves } = this.film.frames;
    const { stop } = this.at;
    const rows = tables.map((table) => {
      const length = table.length / stops;
      return Array.from(table.subarray(stop * length, (stop + 1) * length), unpack);
    });
    const changes = {};
    for (const { figure, uid, axis, table } of moves) {
      ((changes[figure] ??= {})[uid] ??= {})[axis] = rows[table];
    }
    const join = (text) => text.map((piece) => (Array.isArray(piece) ? piece[stop % piece.length] : piece)).join("");
    const readout = (card) => Object.fromEntries(Object.entries(card).map(([name, text]) => [name, join(text)]));
    this.stage.move(join(sentence), cards.map(readout), changes);
  }

  async #showScene() {
    if (this.asking) return;
    const { at, address } = this;
    this.asking = true;
    const changes = { [at.slider]: at.value };
    const scene = await fetched(`${address.root}api/content/${address.page}?${address.query(changes)}`);
    this.asking = false;
    if (!this.at) return;
    if (scene) this.stage.show(scene, true);
    if (this.at !== at) this.#showScene();
  }
}
