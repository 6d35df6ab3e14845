// A page that was saved as one file: the app's own frame, with the file in the server's place.
/** @import { Answer, FrameAt, Part, Settings } from "../page/types" */
/** @import { Saved, SavedRun } from "./types" */
import { el, fold } from "../page/dom.js";
import { Frame } from "../page/frame.js";
import { setGlossary } from "../page/glossary.js";
import { bytesOf, framesOf, unpack } from "../page/payload.js";
import { nearest, roughly } from "../page/slider.js";
import { Player } from "../train/player.js";

/**
 * One of the file's compressed elements.
 * @param {string} id
 */
function inflate(id) {
  const bytes = bytesOf(document.getElementById(id)?.textContent ?? "");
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
 * It opens on the certificate, so that a slide shows the result before anyone presses Play.
 * @param {Frame} frame
 * @param {Saved} saved
 * @returns {Part}
 */
function replayPlayer(frame, { answer: { content }, replay }) {
  const { run, receipt } = /** @type {SavedRun} */ (replay);
  const nothing = () => {};
  const player = new Player(frame, {
    draw: (parts, motion) => frame.draw({ ...content, ...parts, remark: `${content.remark} ${parts.remark}` }, motion),
    prepare: nothing,
    tell: nothing,
    reached: nothing,
    rested: nothing,
    toCertify: `Epoch ${run.last} has the certificate.`,
  });
  player.node.toggleAttribute("data-playable");
  player.load(async (route) => {
    if (route.startsWith("frame")) return run;
    return route === `certificate/${run.last}` ? receipt : null;
  }, run.last);
  return { show: nothing };
}

/** @param {Saved} saved */
function fixedSettings({ fixed, origin }) {
  const rows = fixed.map(([label, value]) => el("div", {}, el("dt", {}, label), el("dd", {}, value)));
  const list = rows.length ? [el("b", {}, "Held fixed"), el("dl", {}, ...rows)] : [];
  return el("div.pb-fixed", {}, ...list, fold("Where this page comes from", el("p", {}, origin)));
}

export async function start() {
  document.head.append(el("script", {}, await inflate("plotly").text()));
  /** @type {Saved} */
  const saved = unpack(await inflate("saved").json());
  const frameAt = framesOf(await inflate("frames").arrayBuffer());
  const { answer } = saved;
  setGlossary(saved.glossary);
  const frame = new Frame(
    {
      page: answer.page,
      ask: async (asked, shown) => (saved.replay ? { ...answer, asked } : answerAtStop(answer, frameAt, asked, shown)),
      frames: async () => frameAt,
    },
    (frame) => replayPlayer(frame, saved),
  );
  frame.controls.node.after(fixedSettings(saved));
  document.querySelector("main")?.replaceChildren(frame.node);
  await frame.state.receive(answer);
}
