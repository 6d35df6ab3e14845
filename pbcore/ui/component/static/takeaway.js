// Taking a scene away: its figures as SVG or PNG, their numbers as CSV, and its Python.
import { button, el, fold, save, setText } from "./dom.js";
import { styled } from "./plot.js";

const WIDTH = 620;
const PRINT = { ink: "#31333f", size: 14, family: "Helvetica, Arial, sans-serif" };

// A button that copies `text()`. The clipboard's own interface is missing on plain http.
export function copyButton(label, text) {
  const node = button(label, async () => {
    try {
      await navigator.clipboard.writeText(text());
    } catch {
      const area = node.parentNode.appendChild(el("textarea", {}, text()));
      area.select();
      document.execCommand("copy");
      area.remove();
      node.focus();
    }
    setText(node, "Copied");
    setTimeout(() => setText(node, label), 1500);
  });
  node.setAttribute("aria-live", "polite");
  return node;
}

// The page's settings in small print, so that a figure says what it was drawn for.
function footer(width, top) {
  const settings = [...new URLSearchParams(location.search)].filter(([name, value]) => value && name !== "present");
  const words = settings.map((pair) => pair.join("=")).join(", ");
  const lines = words.match(new RegExp(`.{1,${Math.floor(width / 6)}}( |$)`, "g")) ?? [];
  const style = { x: 12, fill: "#666666", "font-size": 10, "font-family": PRINT.family };
  const markup = lines.map((line, i) => el("text", { ...style, y: top + 13 * (i + 1) }, line).outerHTML);
  return { markup: markup.join(""), height: 13 * lines.length + 8 };
}

async function sheet(figures) {
  const columns = figures.length === 4 ? 2 : Math.min(figures.length, 3);
  const entries = Math.max(...figures.map(({ data }) => data.filter((trace) => trace.showlegend).length));
  const tall = 400 + 22 * entries;
  const [width, bottom] = [WIDTH * columns, tall * Math.ceil(figures.length / columns)];
  const small = footer(width, bottom);
  const height = bottom + small.height;
  let body = small.markup;
  for (const [i, figure] of figures.entries()) {
    const printed = styled(figure, PRINT);
    printed.layout.legend = { orientation: "h", y: -0.18, yanchor: "top", maxheight: 1 };
    printed.layout.margin = { l: 60, r: 20, t: 50, b: 50 };
    const url = await Plotly.toImage(printed, { format: "svg", width: WIDTH, height: tall });
    const svg = decodeURIComponent(url.slice(url.indexOf(",") + 1));
    body += `<g transform="translate(${WIDTH * (i % columns)},${tall * Math.floor(i / columns)})">${svg}</g>`;
  }
  const open = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">`;
  return new Blob([`${open}<rect width="100%" height="100%" fill="white"/>${body}</svg>`], {
    type: "image/svg+xml",
  });
}

async function png(figures) {
  const image = el("img", { src: URL.createObjectURL(await sheet(figures)) });
  await image.decode();
  URL.revokeObjectURL(image.src);
  const canvas = el("canvas", { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// Text that a spreadsheet would run as a formula gets an apostrophe in front.
const cell = (text) => `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;

function csv(figures) {
  const rows = ["figure,series,x_label,x,y_label,y,z"];
  for (const { data, layout } of figures) {
    const [title, across, up] = [layout, layout.xaxis, layout.yaxis].map((part) => cell(part.title.text));
    for (const { name, x, y, z } of data) {
      const add = (...point) => rows.push([title, cell(name), across, point[0], up, point[1], point[2]].join());
      if (z) z.forEach((row, i) => row.forEach((value, j) => add(x[j], y[i], value)));
      else y.forEach((value, i) => Number.isFinite(value) && add(x[i], value));
    }
  }
  return new Blob([`\ufeff${rows.join("\r\n")}\r\n`], { type: "text/csv" });
}

export class Takeaway {
  constructor(address, stage) {
    Object.assign(this, { address, stage });
    this.which = el("select", { "aria-label": "Figures to download" });
    this.code = el("code");
    const download = (ending, make) =>
      button(ending.toUpperCase(), async () => {
        const plots = this.which.value ? [stage.plots[this.which.value]] : Object.values(stage.plots);
        save(`pbcore-${address.page}.${ending}`, await make(plots.map((plot) => plot.figure)));
      });
    this.downloads = el("div.pb-row", {}, "Download", this.which);
    this.downloads.append(download("svg", sheet), download("png", png), download("csv", csv));
    const listing = el("pre", { tabindex: 0, role: "group", "aria-label": "Python snippet" }, this.code);
    this.python = fold("Python", listing, copyButton("Copy Python", () => this.code.textContent));
    this.node = el("div", {}, this.downloads, this.python);
  }

  show(code) {
    const titles = Object.entries(this.stage.plots).map(([name, plot]) => [name, plot.figure.layout.title.text]);
    const chosen = this.which.value;
    const choices = [["", "All figures"], ...titles];
    this.which.replaceChildren(...choices.map(([value, title]) => el("option", { value }, title)));
    this.which.value = chosen in this.stage.plots ? chosen : "";
    this.which.hidden = titles.length < 2;
    this.downloads.hidden = !titles.length;
    this.python.hidden = !code;
    setText(this.code, code);
  }
}
