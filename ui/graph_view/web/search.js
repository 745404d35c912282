// Find a node by any part of its name or id, or else of its other columns.

import { count, element, iconButton } from "./dom.js";

const SUGGESTIONS = 6;
const IN_DETAILS = 1e6;

export class Search {
  constructor(view) {
    this.view = view;
    this.input = element("input", { placeholder: "Node name", ariaLabel: "Node name", oninput: () => this.suggest() });
    this.list = element("div.matches");
    this.box = element("div.finder", { hidden: true }, this.input, this.list);
    this.button = iconButton("search", "Find a node", () => this.open(this.box.hidden));
    this.root = element("div.search", {}, this.button, this.box);
    this.box.onkeydown = (event) => {
      // Streamlit takes single letters as shortcuts, and cannot see into this view that they are being typed.
      event.stopPropagation();
      if (event.key === "Escape") this.open(false);
      if (event.key !== "Enter" || event.target !== this.input) return;
      event.preventDefault();
      this.list.querySelector("button")?.click();
    };
  }

  open(isOpen) {
    this.box.hidden = !isOpen;
    this.input.value = "";
    this.list.replaceChildren();
    (isOpen ? this.input : this.button).focus();
  }

  suggest() {
    const { ids } = this.view.parts.structure;
    const { names = ids, details } = this.view.parts.names;
    const typed = this.input.value.trim();
    if (!typed) return this.list.replaceChildren();
    const wanted = typed.toLowerCase();
    // Exact matches come first, then the shortest names.
    const distance = (text) => (text === typed ? 0 : text.toLowerCase().includes(wanted) ? text.length : Infinity);
    const distances = ids.map((id, node) =>
      Math.min(distance(id), distance(names[node]), IN_DETAILS + distance(details?.[node] ?? "")),
    );
    const matches = [...ids.keys()].filter((node) => distances[node] < Infinity);
    matches.sort((one, other) => distances[one] - distances[other]);
    const choose = (node) => {
      this.open(false);
      this.view.find(node);
    };
    const suggestion = (node) => {
      const about = [names[node] !== ids[node] && ids[node], details?.[node]].filter(Boolean).join(" · ");
      return element("button", { onclick: () => choose(node) }, names[node], about && element("small", {}, about));
    };
    const more = matches.length - SUGGESTIONS;
    this.list.replaceChildren(
      ...matches.slice(0, SUGGESTIONS).map(suggestion),
      element("small", {}, !matches.length ? "No node has that in its name." : more > 0 && `and ${count(more)} more`),
    );
  }
}
