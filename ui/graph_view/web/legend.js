// The legend. Its classes are switches.

import { count, element, swatch } from "./dom.js";
import { GUESSED, KNOWN, WRONG } from "./paint.js";

const MARKS = [
  { mark: KNOWN, shape: "ring", name: "known", title: "The classifier was given this node's class" },
  { mark: WRONG, shape: "cross", name: "wrong", title: "The predicted class is not the true one" },
  { mark: GUESSED, shape: "pale", name: "guess", title: "No known label has influenced this node, or no known node is like it" },
];

/** What the panes need explained, as {name, colour, shape}. The last pane's counts are given. */
export function legendItems({ panes, parts, theme, state }) {
  const { nodes, edges } = panes.at(-1).look;
  const used = panes.reduce((all, pane) => pane.look.nodes.marks.reduce((some, mark) => some | mark, all), 0);
  const colours = nodes.ramp
    ? [0, 0.25, 0.5, 0.75, 1].map((share) => ({
        name: `${100 * share}%`,
        colour: nodes.entries[Math.round(share * (nodes.plain - 1))].colour,
      }))
    : nodes.entries.slice(0, nodes.plain).map((entry) => ({
        ...entry,
        name: entry.tally ? `${entry.name} ${count(entry.count)}` : entry.name,
        off: entry.isClass && state.hide.includes(entry.name),
      }));
  return [
    ...colours,
    ...parts.labels.kinds.map(({ name, shape, predicted }) => ({
      name,
      shape,
      colour: predicted ? theme.edge : theme.quiet,
      title: predicted ? "Nodes of this kind are predicted" : "Nodes of this kind have no class, and carry evidence",
    })),
    ...MARKS.filter(({ mark }) => used & mark).map((item) => ({ ...item, colour: theme.edge })),
    ...edges.entries.filter(({ name }) => name).map((entry) => ({ ...entry, shape: "line" })),
  ];
}

export function legend(view) {
  const { hide } = view.state;
  const items = legendItems(view).map(({ name, colour, shape, title = "", isClass, off, count: size }) => {
    if (!isClass) return element("span", { title }, swatch(colour, shape), name);
    const onclick = () => view.set({ hide: off ? hide.filter((other) => other !== name) : [...hide, name] });
    const hint = `${name}: ${count(size)} nodes. Click to ${off ? "show" : "hide"} them.`;
    return element("button", { title: hint, ariaPressed: !off, onclick }, swatch(colour), element("span", {}, name));
  });
  if (hide.length) items.push(element("button.link", { onclick: () => view.set({ hide: [] }) }, "Show all classes"));
  return items;
}
