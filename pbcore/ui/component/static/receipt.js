// The certificate's receipt, and the count of priors that this tab has tried on each sample.
import { remembered } from "./address.js";
import { button, el, save } from "./dom.js";

function priorsTried({ sample, prior }) {
  const tried = new Set(JSON.parse(remembered(`priors ${sample}`) ?? "[]")).add(prior);
  remembered(`priors ${sample}`, JSON.stringify([...tried]));
  return tried.size;
}

export class Receipt {
  constructor(address) {
    this.address = address;
    this.node = el("section.pb-receipt");
    this.warning = el("div.pb-warning.pb-row", { role: "status" });
  }

  // Counts a run once it is trained, since its live curve already tells how well it did.
  count(run) {
    const tried = priorsTried(run);
    const remedy = run.remedy.map((link) => this.address.control(link));
    this.warning.replaceChildren(...(tried > 1 ? [run.warning.replace("{}", tried), ...remedy] : []));
  }

  show(receipt) {
    if (!receipt?.rows) return this.node.replaceChildren();
    const row = ([term, ...cells]) => el("tr", {}, el("th", { scope: "row" }, term), ...cells.map((text) => el("td", {}, text)));
    const file = new Blob([receipt.file], { type: "application/json" });
    const download = button("Download certificate (JSON)", () => save("certificate.json", file));
    const links = receipt.links.map((link) => this.address.control(link));
    this.node.replaceChildren(
      el("h2", {}, receipt.heading),
      el("table", {}, el("tbody", {}, ...receipt.rows.map(row))),
      el("div.pb-row", {}, download, receipt.onward, ...links),
    );
  }
}
