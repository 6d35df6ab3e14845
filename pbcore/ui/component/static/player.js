// Playing a run: the transport buttons, the clock, and each frame put into the figures.
import { button, decoded, el, setText } from "./dom.js";
import { Receipt } from "./receipt.js";
import { Reel } from "./reel.js";

const RUN_SECONDS = 10;
const LEAST_RATE = 21;
const READ_AHEAD = 20;

// Segments packed as 16-bit shares of each axis, as one line with gaps.
function path(packed, { xaxis, yaxis }) {
  const ends = decoded(packed);
  const along = ({ range: [low, high] }, offset) => {
    const values = [];
    const at = (i) => low + (ends[i + offset] / 65535) * (high - low);
    for (let i = 0; i < ends.length; i += 4) values.push(at(i), at(i + 2), null);
    return values;
  };
  return { x: along(xaxis, 0), y: along(yaxis, 1) };
}

export class Player {
  constructor(root, address, stage, takeaway, below) {
    Object.assign(this, { root, address, stage, takeaway, reel: null, epoch: 0, playing: false, turn: 0 });
    this.buttons = {
      play: button("Play", () => this.#play()),
      pause: button("Pause", () => this.#stop(true)),
      step: button("Step", () => this.#reach(() => this.epoch + 1)),
      reset: button("Reset", () => this.#reset()),
    };
    this.scrubber = el("input", { type: "range", min: 0, value: 0, "aria-label": "Epoch" });
    let aim = null;
    this.scrubber.oninput = () => {
      aim = Number(this.scrubber.value);
      this.#stop(false);
      this.#seek(aim);
    };
    // Past the frames at hand the thumb is held back, and then a release fires no change event.
    this.scrubber.onchange = this.scrubber.onpointerup = this.scrubber.onkeyup = () => {
      const epoch = aim;
      aim = null;
      if (epoch !== null) this.#reach(() => epoch);
    };
    this.counter = el("span");
    this.status = el("p.pb-warning", { role: "status" });
    this.receipt = new Receipt(address);
    this.transport = el("div.pb-row.pb-transport", {}, ...Object.values(this.buttons), this.scrubber, this.counter);
    stage.node.prepend(this.transport, this.status);
    stage.node.append(this.receipt.warning);
    below.prepend(this.receipt.node);
  }

  async show({ run, content: scene }) {
    Object.assign(this, { run, scene });
    this.transport.hidden = !run;
    const query = run && `${run.query}&${run.view}`;
    if (run && query === this.reel?.query) return this.reel.setup && this.#layOut();

    const resume = run && this.reel?.query.startsWith(`${run.query}&`) ? this.epoch : 0;
    if (this.epoch > 0 && !resume) this.#keepCurve();
    const reel = (this.reel =
      run &&
      new Reel(this.address.root, query, () => this.root.isConnected && this.reel === reel, (text) =>
        setText(this.status, text),
      ));
    this.epoch = 0;
    this.#withdraw();
    this.receipt.warning.replaceChildren();
    setText(this.status);
    setText(this.stage.sentence, run ? "Preparing the net…" : scene.sentence);
    await reel?.more();
    if (reel !== this.reel) return;
    if (reel?.frames.length) return this.#layOut(), resume && this.#reach(() => resume);
    this.#setPlaying(false);
    this.stage.showFigures({});
    this.takeaway.show(run?.code);
    setText(this.status, reel?.failure);
    if (run) setText(this.stage.sentence, "This run cannot start.");
  }

  #keepCurve() {
    const { x, y } = this.stage.plots.bound.figure.data[0];
    const line = { color: "#85888f", dash: "solid", width: 4 };
    this.previous = { uid: "previous", name: "Previous run", mode: "lines", x, y, line, opacity: 0.35, showlegend: true };
  }

  // Draws Python's figures anew, as when the run or an axis has changed.
  #layOut() {
    const { figures, epochs } = structuredClone(this.reel.setup);
    if (this.previous) figures.bound.data.push(this.previous);
    for (const figure of Object.values(figures)) {
      for (const trace of figure.data) Object.assign(trace, this.#coordinates(trace, figure));
    }
    this.scrubber.max = epochs;
    this.stage.showFigures(figures);
    this.takeaway.show(this.certificate?.code ?? this.run.code);
    this.#draw();
  }

  #coordinates({ uid, meta }, figure) {
    const packed = this.reel.frames[this.epoch].paths[uid];
    if (packed !== undefined) return path(packed, figure.layout);
    if (uid === "certificate") return { x: [this.epoch], y: [this.certificate?.value ?? null] };
    const y = meta?.grows && this.reel.series[uid].slice(0, this.epoch + 1);
    return y ? { x: y.map((_, epoch) => epoch), y } : null;
  }

  #draw() {
    const { frames, setup } = this.reel;
    for (const [name, plot] of Object.entries(this.stage.plots)) {
      if (plot.figure.layout.yaxis.range[1] !== setup.figures[name].layout.yaxis.range[1]) return this.#layOut();
      const moving = plot.figure.data.filter(({ uid }) => uid !== "certificate");
      plot.move(Object.fromEntries(moving.map((trace) => [trace.uid, this.#coordinates(trace, plot.figure)])));
      if (name === "boundary") plot.shade(frames[this.epoch].image);
    }
    this.scrubber.value = this.epoch;
    this.scrubber.setAttribute("aria-valuetext", `${this.epoch} of ${setup.epochs}`);
    setText(this.counter, `Epoch ${this.epoch} of ${setup.epochs}`);
    const untouched = this.epoch === 0 && !this.playing ? " Press Play." : "";
    setText(this.stage.sentence, this.certificate?.sentence ?? frames[this.epoch].say + untouched);
    setText(this.stage.remark, this.certificate?.remark || this.scene.remark);
  }

  // Takes down the certificate, which belongs to the epoch that it was issued for.
  #withdraw() {
    this.turn++;
    if (!this.certificate) return;
    this.certificate = null;
    this.receipt.show(null);
    this.stage.plots.bound?.move({ certificate: { y: [null] } });
    this.takeaway.show(this.run?.code);
  }

  #seek(epoch) {
    if (!this.reel?.frames.length || !this.stage.plots.bound) return;
    if (this.epoch === 0 && epoch > 0) this.receipt.count(this.run);
    this.epoch = Math.min(epoch, this.reel.frames.length - 1);
    this.#withdraw();
    this.#draw();
  }

  get #atEnd() {
    return this.reel.complete && this.epoch >= this.reel.frames.length - 1;
  }

  #setPlaying(playing) {
    cancelAnimationFrame(this.clock);
    this.playing = playing;
    this.buttons.play.setAttribute("aria-pressed", playing);
    // A screen reader should not be read every frame.
    this.stage.sentence.setAttribute("aria-live", playing ? "off" : "polite");
  }

  #play() {
    if (this.playing || !this.reel) return;
    if (this.#atEnd) this.#reset();
    this.journey = null;
    this.#setPlaying(true);
    let [last, owed] = [performance.now(), 0];
    const tick = (now) => {
      if (!this.playing || !this.root.isConnected || !this.reel) return this.#setPlaying(false);
      const { frames, setup } = this.reel;
      const rate = Math.max((setup?.epochs ?? 0) / RUN_SECONDS, LEAST_RATE);
      // Time lost to a slow server or a hidden tab is not made up for.
      owed = Math.min(owed + (Math.max(now - last, 0) / 1000) * rate, 1 + rate / 20);
      last = now;
      if (frames.length - this.epoch < READ_AHEAD) this.reel.more();
      if (owed >= 1 && this.epoch + 1 < frames.length) {
        this.#seek(this.epoch + Math.floor(owed));
        owed %= 1;
      }
      if (this.#atEnd) this.#stop(true);
      else this.clock = requestAnimationFrame(tick);
    };
    this.clock = requestAnimationFrame(tick);
  }

  #stop(certify) {
    this.journey = null;
    this.#setPlaying(false);
    if (certify) this.#certify();
  }

  async #certify() {
    if (!this.reel?.frames.length || this.certificate) return;
    const turn = ++this.turn;
    const receipt = await this.reel.certificate(this.epoch, () => turn === this.turn);
    if (!receipt || turn !== this.turn) return;
    setText(this.status, receipt.error ?? (this.#atEnd ? this.reel.failure : ""));
    if (receipt.error) return;
    this.certificate = receipt;
    this.receipt.show(receipt);
    this.#layOut();
  }

  // Trains on to the epoch that `aim` gives, and certifies it. Calls queue up, so that each Step
  // counts even while frames are on their way. Any other button calls them off.
  #reach(aim) {
    const { reel } = this;
    const journey = (this.journey ??= { done: Promise.resolve() });
    const wanted = () => reel?.wanted() && this.journey === journey;
    this.#setPlaying(false);
    journey.done = journey.done.then(async () => {
      const epoch = aim();
      while (wanted() && !reel.complete && reel.frames.length <= epoch) {
        await reel.more();
        if (wanted()) this.#seek(epoch);
      }
      if (!wanted()) return;
      this.#seek(epoch);
      this.#certify();
    });
  }

  #reset() {
    this.#stop(false);
    if (!this.reel?.frames.length) return;
    if (this.epoch > 0) this.#keepCurve();
    this.epoch = 0;
    this.#withdraw();
    setText(this.status);
    this.#layOut();
  }
}
