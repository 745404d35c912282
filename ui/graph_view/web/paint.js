// Decide how each node and edge of one side ("before" or "after") looks, and what the legend says about it.

import { interpolateRgbBasis } from "./vendor/d3.js";

export const KNOWN = 1;
export const WRONG = 2;
export const GUESSED = 4;
/** Unlike any known node. It is always GUESSED too, and so drawn pale. */
export const UNFAMILIAR = 8;
const RAMP_STEPS = 32;

/** The side's outcome, at the chosen step of inference if there is one. */
export function outcomeOf(parts, side, step) {
  const [final, steps] = [parts[side], parts[`${side}_steps`]];
  if (step === null || !steps) return final;
  const frame = steps.steps.findLastIndex((number) => number <= step);
  const size = final.predicted.length;
  const cut = (values) => values.subarray(frame * size, (frame + 1) * size);
  const [predicted, confidence, marks] = [steps.predicted, steps.confidence, steps.marks].map(cut);
  return { predicted, confidence, marks, accuracy: steps.accuracy[frame] };
}

// Each colouring gives its legend's entries, and for a node the place of its colour among them.
const NODE_COLOURINGS = {
  predicted: ({ classes, outcome }) => ({ entries: classes, pick: (node) => outcome.predicted[node] }),
  true: ({ classes, truth, theme }) => ({
    entries: truth.includes(-1) ? [...classes, { name: "no label", colour: theme.quiet }] : classes,
    pick: (node) => (truth[node] < 0 ? classes.length : truth[node]),
  }),
  right: ({ outcome: { marks }, truth, theme }) => ({
    entries: tallied(["not tested", theme.quiet], ["right", theme.good], ["wrong", theme.bad]),
    pick: (node) => (marks[node] & KNOWN || truth[node] < 0 ? 0 : marks[node] & WRONG ? 2 : 1),
  }),
  confidence: ({ outcome, theme }) => ({
    ramp: theme.ramp,
    entries: Array.from({ length: RAMP_STEPS }, (_, place) => ({
      colour: interpolateRgbBasis(theme.ramp)(place / (RAMP_STEPS - 1)),
    })),
    pick: (node) => (outcome.confidence[node] * RAMP_STEPS) >> 8,
  }),
  change: ({ parts, state, theme }) => {
    const [before, after] = ["before", "after"].map((side) => outcomeOf(parts, side, state.step).marks);
    return {
      entries: tallied(["no change", theme.quiet], ["fixed", theme.good], ["broken", theme.bad]),
      pick: (node) => (!((before[node] ^ after[node]) & WRONG) ? 0 : after[node] & WRONG ? 2 : 1),
    };
  },
};

const tallied = (...entries) => entries.map(([name, colour]) => ({ name, colour, tally: true }));

function paintNodes(parts, state, theme, side) {
  const { classes: names, colours, truth } = parts.labels;
  const outcome = outcomeOf(parts, side, state.step);
  const classes = names.map((name, code) => ({ name, colour: colours[code], isClass: true }));
  const { entries, pick, ramp } = NODE_COLOURINGS[state.colour]({ classes, outcome, truth, theme, parts, state });
  const kindOf = (node) => parts.labels.kinds[parts.labels.kind?.[node]];
  // A node of a kind without classes has one plain colour, which the legend gives with its shape.
  const isEvidence = (node) => kindOf(node)?.predicted === false;
  const plain = entries.length;
  if (parts.labels.kinds.length) entries.push({ colour: theme.quiet });
  const tone = truth.map((_, node) => (isEvidence(node) ? plain : pick(node)));
  for (const entry of entries) entry.count = 0;
  for (const place of tone) entries[place].count++;

  const switchedOff = names.map((name) => state.hide.includes(name));
  const classOf = state.colour === "predicted" ? outcome.predicted : truth;
  const shown = classOf.map((code, node) => isEvidence(node) || !switchedOff[code]);
  let lit = null;
  if (parts.focus) {
    lit = new Uint8Array(shown.length);
    for (const node of parts.focus.lit) lit[node] = 1;
    if (state.only) lit.forEach((isLit, node) => (shown[node] &= isLit));
  }
  const marked = { predicted: KNOWN | WRONG | GUESSED, right: KNOWN | GUESSED }[state.colour] ?? KNOWN;
  const allKnown = outcome.marks.every((mark) => mark & KNOWN);
  const marks = outcome.marks.map((mark, node) => (allKnown || isEvidence(node) ? 0 : mark & marked));
  return { entries, plain, ramp, tone, shown, lit, marks, outcome, kindOf, byClass: entries[0]?.isClass };
}

function joined(first, second) {
  if (!second.length) return first;
  const all = new first.constructor(first.length + second.length);
  all.set(first);
  all.set(second, first.length);
  return all;
}

// Each colouring gives its legend's entries, and for an edge the place of its colour among them.
const EDGE_COLOURINGS = {
  weight: ({ nodes, theme, isAdded, added }) => ({
    entries: [{ colour: theme.edge }, added, ...(nodes.byClass ? nodes.entries.map(({ colour }) => ({ colour })) : [])],
    pick: (edge, one, other) => {
      if (isAdded(edge)) return 1;
      const alike = nodes.byClass && nodes.tone[one] === nodes.tone[other];
      return alike && !((nodes.marks[one] | nodes.marks[other]) & GUESSED) ? 2 + nodes.tone[one] : 0;
    },
  }),
  class: ({ truth, theme }) => ({
    entries: [
      { colour: theme.quiet },
      { name: "same class", colour: theme.edge },
      { name: "different classes", colour: theme.bad },
    ],
    pick: (_, one, other) => (truth[one] < 0 || truth[other] < 0 ? 0 : truth[one] === truth[other] ? 1 : 2),
  }),
  deleted: ({ theme, isAdded, added, reweighted }) => ({
    entries: [{ name: "kept", colour: theme.edge }, added, { name: "deleted", colour: theme.bad, dashed: true }],
    pick: (edge) => (isAdded(edge) ? 1 : reweighted[edge] ? 0 : 2),
  }),
};

function paintEdges({ structure, weights, labels: { truth } }, state, theme, side, nodes) {
  const { level: original } = structure;
  const [source, target] = ["source", "target"].map((end) =>
    side === "before" ? structure[end] : joined(structure[end], weights[end]),
  );
  const level = (side === "before" ? original : weights.level).slice();
  const added = { name: level.length > original.length ? "added" : undefined, colour: theme.added };
  const isAdded = (edge) => edge >= original.length;
  const reweighted = weights.level;
  const { entries, pick } = EDGE_COLOURINGS[state.edges]({ nodes, truth, theme, isAdded, added, reweighted });
  const tone = new Int16Array(level.length);
  for (let edge = 0; edge < level.length; edge++) {
    tone[edge] = pick(edge, source[edge], target[edge]);
    if (state.edges === "deleted" && !reweighted[edge]) level[edge] = original[edge];
    if (!nodes.shown[source[edge]] || !nodes.shown[target[edge]]) level[edge] = 0;
  }
  return { source, target, level, tone, entries };
}

export function paint(parts, state, theme, side) {
  const nodes = paintNodes(parts, state, theme, side);
  return { nodes, edges: paintEdges(parts, state, theme, side, nodes) };
}
