// A page or a tour that was saved as one file: the app's own frame, with the file in the server's place.
/** @import { Answer, FrameAt, Part, Settings } from "../page/types" */
/** @import { Common, Saved, SavedRun } from "./types" */
import { button, el, fold } from "../page/dom.js";
import { Frame } from "../page/frame.js";
import { setGlossary } from "../page/glossary.js";
import { bytesOf, framesOf, unpack } from "../page/payload.js";
import { nearest, roughly } from "../page/slider.js";
import { Strip } from "../tour/strip.js";
import { Player } from "../train/player.js";

/**
 * One of the file's compressed elements.
 * @param {string} selector
 */
function inflate(selector, at = 0) {
  const bytes = bytesOf(document.querySelectorAll(`script${selector}`)[at].textContent);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/**
 * The file has a frame for each stop of its one slider, and for nothing between them.
 * @param {Answer} first
 * @param {FrameAt} frameAt
 * @param {Settings} asked
 * @param {Settings} shown
 * @returns {Answer}
 */
function answerAtStop(first, frameAt, asked, shown) {
  const [{ name, stops }] = first.controls.main;
  const [texts, typed] = [stops.split(" "), asked[name].trim()];
  const isNumber = typed !== "" && Number.isFinite(roughly(typed));
  const at = nearest(texts.map(Number), roughly(isNumber ? typed : shown[name]));
  /** @type {Settings} */
  const problems = {};
  if (!isNumber) problems[name] = `“${typed}” is not a number like 0.5. It stays ${texts[at]}.`;
  else if (Number(texts[at]) !== roughly(typed))
    problems[name] = `This saved page has no ${typed}, so it shows the nearest value, ${texts[at]}.`;
  return { ...first, asked, link: { ...asked, [name]: texts[at] }, problems, content: frameAt(at) };
}

/**
 * The recording of a run, in Train's own player.
 * @param {Frame} frame
 * @param {Saved} saved
 * @returns {Part}
 */
function replayPlayer(frame, { answer: { content }, replay }) {
  const { run, receipt, opens_at } = /** @type {SavedRun} */ (replay);
  const player = new Player(frame, {
    draw: (parts, motion) => frame.draw({ ...content, ...parts, remark: `${content.remark} ${parts.remark}` }, motion),
    toCertify: `Epoch ${run.last} has the certificate.`,
  });
  player.node.toggleAttribute("data-playable");
  player.load(async (route) => {
    if (route.startsWith("frame")) return run;
    return route === `certificate/${run.last}` ? receipt : null;
  }, opens_at);
  return { show: () => player.redraw() };
}

/** @param {Saved} saved */
function fixedSettings({ fixed, origin }) {
  const rows = fixed.map(([label, value]) => el("div", {}, el("dt", {}, label), el("dd", {}, value)));
  const list = rows.length ? [el("b", {}, "Held fixed"), el("dl", {}, ...rows)] : [];
  return el("div.pb-fixed", {}, ...list, fold("Where this page comes from", el("p", {}, origin)));
}

/** @param {number} at The position of a part. */
async function loadPart(at) {
  /** @type {Saved} */
  const saved = unpack(await inflate(".saved", at).json());
  return { saved, frameAt: framesOf(await inflate(".frames", at).arrayBuffer()) };
}

/**
 * @param {Saved} saved
 * @param {FrameAt} frameAt
 */
function frameOf(saved, frameAt) {
  const { answer, what_works } = saved;
  const frame = new Frame(
    {
      page: answer.page,
      ask: async (asked, shown) =>
        answer.controls.main.length ? answerAtStop(answer, frameAt, asked, shown) : { ...answer, asked, link: asked },
      frames: async () => frameAt,
    },
    (frame) => replayPlayer(frame, saved),
  );
  frame.controls.node.after(fixedSettings(saved));
  if (what_works) frame.side.querySelector(".pb-introduction")?.replaceWith(el("p.pb-what-works", {}, what_works));
  return frame;
}

/** The hash holds the stop, and the size of type once the visitor has chosen one. */
function place() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {Settings} changes */
function keepPlace(changes) {
  history.replaceState(null, "", `#${new URLSearchParams({ ...Object.fromEntries(place()), ...changes })}`);
}

export async function start() {
  document.head.append(el("script", {}, await inflate("#plotly").text()));
  /** @type {Common} */
  const { glossary, tour } = await inflate("#common").json();
  setGlossary(glossary);
  /** @type {Frame | undefined} */
  let frame;
  let turns = 0;
  const strip = new Strip((at) => {
    keepPlace({ stop: `${at + 1}` });
    showPlace();
  });
  const largeType = button("Large type", () => {
    const present = frame?.state.settings.present === "1" ? "0" : "1";
    frame?.state.change({ present });
    if (tour) keepPlace({ present });
  });
  largeType.classList.add("pb-large-type");
  // These outlast the stops, so that a button keeps the focus.
  document.body.append(el("div.pb.pb-inset", {}, el("div.pb-tools", {}, largeType), strip.node));

  async function showPlace() {
    const [turn, asked] = [++turns, Number(place().get("stop")) - 1];
    const at = tour?.stops[asked] ? asked : 0;
    strip.show(tour, at);
    const { saved, frameAt } = await loadPart(at);
    if (turn !== turns) return;
    saved.answer.link.present = place().get("present") ?? saved.answer.link.present;
    frame?.state.close();
    frame = frameOf(saved, frameAt);
    frame.onanswer = ({ link }) => largeType.setAttribute("aria-pressed", `${link.present === "1"}`);
    document.querySelector("main")?.replaceChildren(frame.node);
    scrollTo(0, 0);
    await frame.state.receive(saved.answer);
  }
  addEventListener("hashchange", showPlace);
  await showPlace();
}
