// Says in plain words what stands in the way of Streamlit's uploader, just above this component.
// Streamlit sends this file whole, so it can import nothing.

const FAILED = "The file did not reach the server. Choose it again, and if that fails, reload the page.";
const TOO_LARGE = "The file is larger than this server accepts.";
const LOST = "The server no longer holds your file, or your choices for it. Choose it again.";
const FRAMED = "Your browser does not let a page inside another site's frame upload files. ";

/**
 * @typedef {object} State From `upload_notice.py`.
 * @property {string} slot
 * @property {string} storage Names the visitor's storage on the server.
 * @property {boolean} held Whether that has a file in this slot.
 * @property {boolean} guarded Whether an upload needs Streamlit's cookie against forged requests.
 */

/**
 * Whether the file that was last held here went with an earlier storage.
 * @param {State} state
 */
function isLost({ slot, storage, held }) {
  // Kept on the window, because Streamlit may evaluate this file anew.
  const page = /** @type {{pbcoreHeldIn?: Record<string, string>}} */ (window);
  page.pbcoreHeldIn ??= {};
  if (held) page.pbcoreHeldIn[slot] = storage;
  else if (page.pbcoreHeldIn[slot] === storage) delete page.pbcoreHeldIn[slot];
  return (page.pbcoreHeldIn[slot] ?? storage) !== storage;
}

function cookieIsBlocked() {
  return window.top !== window && !document.cookie.includes("_streamlit_xsrf=");
}

function ownTabLink() {
  const link = Object.assign(document.createElement("a"), { textContent: "Open it in its own tab", target: "_blank" });
  link.style.color = "inherit";
  // The address changes with every setting, so it is read again when the link is used.
  const locate = () => {
    const url = new URL(location.href);
    for (const name of ["embed", "embed_options"]) url.searchParams.delete(name);
    link.href = url.href;
  };
  locate();
  for (const event of ["pointerdown", "focus", "click"]) link.addEventListener(event, locate);
  return link;
}

/**
 * Streamlit quotes its HTTP library, in a tooltip and in a text for screen readers.
 * @param {Element} node
 */
function reword(node) {
  const texts = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    if (text.nodeValue?.startsWith("AxiosError")) text.nodeValue = text.nodeValue.includes("413") ? TOO_LARGE : FAILED;
  }
}

/**
 * Why the file that was chosen last was not taken, if it was not.
 * @param {Element | null} picker
 */
function failure(picker) {
  for (const node of document.querySelectorAll('.stFileUploader, [role="tooltip"]')) reword(node);
  const chip = [...(picker?.querySelectorAll(".stFileChip") ?? [])].at(-1);
  if (!chip?.hasAttribute("aria-invalid")) return "";
  const reason = document.getElementById(chip.getAttribute("aria-describedby") ?? "");
  return reason?.textContent?.replace(/^Error: /, "") || FAILED;
}

/** @param {{parentElement: HTMLElement, data: Uint8Array}} component */
export default function ({ parentElement, data }) {
  /** @type {State} */
  const state = JSON.parse(new TextDecoder().decode(data));
  const notice = Object.assign(document.createElement("p"), { className: "pb-problem", role: "alert" });
  parentElement.replaceChildren(notice);
  notice.style.margin = "0";
  if (state.guarded && cookieIsBlocked()) notice.replaceChildren(FRAMED, ownTabLink(), ".");

  const standing = isLost(state) ? LOST : "";
  const update = () => {
    const text = failure(parentElement.closest(".st-key-file-picker")) || standing;
    if (!notice.querySelector("a") && notice.textContent !== text) notice.textContent = text;
  };
  update();
  // Python never hears of a failed upload, so the page itself is watched.
  const watcher = new MutationObserver(() => (notice.isConnected ? update() : watcher.disconnect()));
  watcher.observe(document.body, { childList: true, subtree: true });
}
