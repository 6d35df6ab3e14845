// Building elements. Strings always become text nodes, so nothing is ever read as markup.

export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const isSvg = name === "svg" || name === "path";
  const node = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", name) : document.createElement(name);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node[key] = value;
    else node.setAttribute(key, value);
  }
  node.append(...children);
  return node;
}

export function button(label, onclick, attributes = {}) {
  return el("button", { type: "button", onclick, ...attributes }, label);
}

export function fold(title, ...children) {
  return el("details", {}, el("summary", {}, title), ...children);
}

export function setText(node, text = "") {
  if (node.textContent !== text) node.textContent = text;
}

// Makes `nodes` the children of `parent`, leaving in place (and in focus) those already there.
export function arrange(parent, nodes) {
  for (const child of [...parent.children]) if (!nodes.includes(child)) child.remove();
  nodes.forEach((node, i) => {
    if (parent.children[i] !== node) parent.insertBefore(node, parent.children[i] ?? null);
  });
}

// A lookup that builds the item for each key once, from the arguments that follow the key.
export function kept(build) {
  const items = new Map();
  return (key, ...parts) => items.get(key) ?? items.set(key, build(...parts)).get(key);
}

export function save(name, blob) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Storage is a convenience, and some browsers refuse it.
export function remembered(key, value) {
  try {
    if (value !== undefined) sessionStorage.setItem(`pbcore ${key}`, value);
    return sessionStorage.getItem(`pbcore ${key}`);
  } catch {
    return null;
  }
}
