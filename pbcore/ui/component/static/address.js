// The address bar, which holds every setting. A change is sent to Python as the component's state.
import { button, el } from "./dom.js";

const RETRY_MS = 2000;
// The settings of the page that was shown last, if there was one.
let latest = null;

const query = (settings) => new URLSearchParams(settings).toString();
const same = (a, b) =>
  Object.keys(a).length === Object.keys(b).length && Object.keys(a).every((key) => a[key] === b[key]);
let sent = 0;

// Storage is a convenience, and some browsers refuse it.
export function remembered(key, value) {
  try {
    if (value !== undefined) sessionStorage.setItem(`pbcore ${key}`, value);
    return sessionStorage.getItem(`pbcore ${key}`);
  } catch {
    return null;
  }
}

export class Address {
  constructor(node, { root, page }) {
    Object.assign(this, { node, root, page, settings: {}, pending: null });
    this.path = location.pathname;
    // The menu opens a page without parameters. It takes up where it was left, in the same view.
    if (latest && !location.search) {
      this.resume = { ...Object.fromEntries(new URLSearchParams(remembered(page) ?? "")), present: latest.present };
    }
  }

  // Whether `answer` is for the latest settings. If so, they become the address.
  accept(answer) {
    if (this.resume) {
      this.change(this.resume);
      this.resume = null;
    }
    if (this.asked && !same(this.asked, answer.asked) && this.#shows(this.settings)) {
      // A restarted server answers for the link that the page was opened with.
      if (!this.pending) this.change({});
      return false;
    }
    this.asked = answer.asked;
    this.pending = null;
    latest = this.settings = answer.link;
    this.#write();
    return true;
  }

  // A null takes a setting out, so that the server gives it its default.
  change(changes) {
    const entries = Object.entries({ ...this.settings, ...changes });
    this.asked = this.pending = this.settings = Object.fromEntries(entries.filter(([, value]) => value !== null));
    this.#write();
    this.#ask();
  }

  // A control for a scene's link: a button if it changes settings, else a link to another page.
  control({ label, href, sets }) {
    if (sets) return button(label, () => this.change(sets));
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      history.pushState({}, "", this.root + href);
      dispatchEvent(new PopStateEvent("popstate"));
      // Streamlit follows that as it does Back, which keeps uploads. If it does not, load the page.
      setTimeout(() => this.node.isConnected && location.pathname !== this.path && location.reload(), 5000);
    };
    return el("a.pb-button", { href: this.root + href, onclick }, label);
  }

  query(changes = {}) {
    return query({ ...this.settings, ...changes });
  }

  #shows(settings) {
    return location.pathname === this.path && location.search === `?${query(settings)}`;
  }

  #write() {
    if (location.pathname !== this.path) return;
    remembered(this.page, this.query());
    // Safari throttles rewrites by throwing. A held arrow key can get there; #ask tries again.
    try {
      if (!this.#shows(this.settings)) history.replaceState({}, "", `?${this.query()}`);
    } catch {}
  }

  // Asks again until answered, which carries a change across a lost connection.
  #ask() {
    clearTimeout(this.timer);
    if (!this.pending || !this.node.isConnected || location.pathname !== this.path) return;
    this.#write();
    this.send("link", `${++sent}?${this.query()}`);
    this.timer = setTimeout(() => this.#ask(), RETRY_MS);
  }
}
