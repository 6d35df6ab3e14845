// One stay on a page, from the link that opened it. All its entries in the browser's history share
// one copy of the settings, so Back undoes a step, such as a tab or a preset, and keeps all later work.
/** @import { Settings } from "./types" */
import { remembered } from "./dom.js";

/**
 * The settings that a step changed. A null stands for the default. One that a link leaves out is empty.
 * @typedef {{name: string, before: string, after: string | null}[]} Step
 */

export class Visit {
  id = `${Date.now()} ${Math.random()}`;
  /** @type {Settings} */
  settings = {};
  /** @type {Step[]} */
  steps = [];
  /** How many of the steps are in force. */
  taken = 0;

  /**
   * @param {string | null | undefined} id
   * @returns {Visit | null}
   */
  static find(id) {
    const stored = id && remembered(`visit ${id}`);
    return stored ? Object.assign(new Visit(), JSON.parse(stored)) : null;
  }

  /** @param {Settings} settings */
  store(settings) {
    this.settings = settings;
    remembered(`visit ${this.id}`, JSON.stringify(this));
  }

  /** @param {Settings} settings Those after the step. */
  addStep(settings) {
    const step = Object.keys({ ...this.settings, ...settings })
      .map((name) => ({ name, before: this.settings[name] ?? "", after: settings[name] ?? null }))
      .filter(({ before, after }) => before !== after);
    this.steps = [...this.steps.slice(0, this.taken), step];
    this.taken = this.steps.length;
  }

  /**
   * Undoes or repeats steps until this many are in force.
   * @param {number} taken
   */
  goTo(taken) {
    const settings = { ...this.settings };
    const move = (/** @type {Step} */ step, /** @type {boolean} */ isUndone) => {
      for (const { name, before, after } of step) {
        const [from, to] = isUndone ? [after, before] : [before, after];
        // What the visitor has changed since the step is their work, and stays.
        if (from !== null && (settings[name] ?? "") !== from) continue;
        if (to === null) delete settings[name];
        else settings[name] = to;
      }
    };
    for (const step of this.steps.slice(taken, this.taken).reverse()) move(step, true);
    for (const step of this.steps.slice(this.taken, taken)) move(step, false);
    this.taken = taken;
    this.store(settings);
  }
}
