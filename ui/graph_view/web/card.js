// The explanation of the selected node or edge. Every word and number in it comes from the server, in cards.py.

import { element, iconButton, swatch } from "./dom.js";

export function card(view) {
  const { title, summary, facts, odds, evidence, heading, neighbours, note } = view.parts.focus.card;
  const only = element("input", { type: "checkbox", checked: view.state.only });
  only.onchange = () => view.showOnly(only.checked);
  return [
    element("header", {}, element("h4", {}, title), iconButton("close", "Close", () => view.select([]))),
    element("p", {}, summary),
    facts.length && element("dl.facts", {}, facts.flatMap(fact)),
    odds && table("odds", odds, oddsRow),
    evidence && table("evidence", evidence, (row) => termRow(row, 1)),
    element("div.heading", {}, element("b", {}, heading), element("label", {}, only, "Show only these")),
    neighbours && table("neighbours", neighbours, (row) => neighbourRow(view, row)),
    note && element("small", {}, note),
  ].filter(Boolean);
}

const fact = ([name, value]) => [element("dt", {}, name), element("dd", {}, value)];
const cell = (text) => element("td", {}, text);

function table(kind, { columns, rows, totals = [], rule }, row) {
  const head = element("tr", {}, columns.map((name) => element("th", { title: name }, name)));
  return element(`table.${kind}`, {}, [
    rule && element("caption", {}, rule),
    element("thead", {}, head),
    element("tbody", {}, rows.map(row)),
    totals.length && element("tfoot", {}, totals.map((total) => termRow(total, columns.length - total.cells.length))),
  ]);
}

const termRow = ({ name, about = "", cells }, colSpan) =>
  element("tr", {}, element("td.term", { colSpan, title: about }, name), cells.map(cell));

function oddsRow({ name, colour, shares }) {
  const bar = ([share, text]) => element("td.bar", { style: `--colour: ${colour}; --share: ${100 * share}%` }, text);
  return element("tr", {}, element("td", { title: name }, swatch(colour), name), shares.map(bar));
}

function neighbourRow(view, { id, name, said, colour, known, cells, edge, deleted }) {
  const link = (text, title, selection) => element("button.link", { title, onclick: () => view.select(selection) }, text);
  return element(deleted ? "tr.deleted" : "tr", {}, [
    element("td", {}, link(name, name, [id])),
    element("td", { title: said }, colour && swatch(colour, known ? "ring" : "dot"), said),
    ...cells.map((text, at) => cell(edge && at === 1 ? link(text, "Work out this score", edge) : text)),
  ]);
}
