// Draw the nodes and their names. A known node has a ring, a mistake is a cross, and a guess is pale.

import { inkDots } from "./ink.js";
import { GUESSED, KNOWN, WRONG } from "./paint.js";
import { rgb } from "./vendor/d3.js";

const TINY = 1.2;
const LARGE = 7;
const NAMED_NODES = 160;
const LONGEST_NAME = 26;
/** For each shape of a kind of node: its corners, and how far it is turned from a corner at the top. */
const POLYGONS = { square: [4, 0.5], triangle: [3, 0], diamond: [4, 0], wedge: [3, 0.5], hexagon: [6, 0] };

/** With the whole graph in view. Nodes are large only where they are few enough to carry their names. */
export function nodeRadius(count, area) {
  const most = count <= NAMED_NODES ? Math.max(11, Math.sqrt(area) / 62) : LARGE - 0.5;
  return Math.max(0.5, Math.min(most, 0.4 + 0.2 * Math.sqrt(area / count)));
}

export function drawNodes(context, nodes, names, selected, frame, theme) {
  const { x, y, width, height, radius } = frame;
  const { shown, lit, marks, tone, entries, kindOf, plain } = nodes;
  // From the back: dimmed nodes, plain ones, marked ones, and those of the selection.
  const layers = [[], [], [], []];
  for (let node = 0; node < shown.length; node++) {
    if (!shown[node] || x[node] < -radius || x[node] > width + radius) continue;
    if (y[node] < -radius || y[node] > height + radius) continue;
    const standsOut = entries[0].tally ? tone[node] % plain : marks[node] & (KNOWN | WRONG);
    layers[lit ? 3 * lit[node] : standsOut ? 2 : 1].push(node);
  }
  const washed = (colour, share) => blend(theme.paper, colour, share);
  layers.forEach((layer, depth) => {
    const share = depth ? 1 : radius >= LARGE ? 0.4 : 0.22;
    const [full, pale] = [1, 0.4].map((part) => entries.map(({ colour }) => washed(colour, share * part)));
    const ink = washed(theme.ink, share).hex;
    const size = depth === 3 ? Math.max(radius, 3.2) : radius;
    const colourOf = (node) => (marks[node] & GUESSED ? pale : full)[tone[node]];
    if (size < TINY && layer.length) return inkDots(context, layer, colourOf, frame);
    for (const node of layer) {
      drawNode(context, x[node], y[node], size, marks[node], colourOf(node).hex, ink, theme.paper, kindOf(node)?.shape);
    }
  });
  for (const node of selected) {
    disc(context, x[node], y[node], Math.max(radius, 3.2) + 4);
    outline(context, theme.ink, 2);
  }
  const candidates = layers.slice(1);
  const few = candidates.reduce((sum, { length }) => sum + length, 0) <= NAMED_NODES;
  const roomy = few && (radius >= 4.5 || frame.zoomed);
  drawNames(context, selected, roomy ? candidates.flat() : [], nodes, names, frame, theme);
}

function blend(paper, colour, share) {
  const [from, to] = [rgb(paper), rgb(colour)];
  const [r, g, b] = ["r", "g", "b"].map((part) => Math.round(from[part] + share * (to[part] - from[part])));
  return { r, g, b, hex: rgb(r, g, b).formatHex() };
}

export function drawNode(context, x, y, radius, mark, colour, ink, paper, shape) {
  context.fillStyle = colour;
  if (mark & WRONG && radius < LARGE) {
    const thickness = Math.min(radius * 0.65, 1 + radius * 0.2);
    cross(context, x, y, Math.min(radius * 0.95, 1.2 + radius * 0.45));
    if (radius > 2) outline(context, paper, thickness + 1.4);
    return outline(context, colour, thickness);
  }
  if (shape in POLYGONS) polygon(context, x, y, radius, ...POLYGONS[shape]);
  else disc(context, x, y, radius);
  context.fill();
  if (mark & KNOWN) outline(context, ink, Math.min(2.6, 0.42 * radius - 0.3));
  else if (radius > 2) outline(context, paper, Math.min(1.2, radius * 0.2));
  if (mark & WRONG) {
    cross(context, x + 0.85 * radius, y - 0.85 * radius, 3.4);
    outline(context, paper, 5);
    outline(context, ink, 2);
  }
}

function disc(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

function polygon(context, x, y, radius, corners, turn) {
  // As large in area as the disc.
  const reach = radius * Math.sqrt((2 * Math.PI) / (corners * Math.sin((2 * Math.PI) / corners)));
  context.beginPath();
  for (let corner = 0; corner < corners; corner++) {
    const angle = (2 * Math.PI * (corner + turn)) / corners;
    context.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  context.closePath();
}

function cross(context, x, y, arm) {
  context.beginPath();
  for (const slope of [1, -1]) {
    context.moveTo(x - arm, y - slope * arm);
    context.lineTo(x + arm, y + slope * arm);
  }
}

function outline(context, colour, width) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke();
}

/** A short name goes inside a large node. A longer one goes to a side of it that is free of nodes and names. */
function drawNames(context, selected, others, nodes, names, { x, y, radius, width }, theme) {
  const named = [...new Set([...selected, ...others])];
  const taken = named.map((node) => ({ from: x[node] - radius, to: x[node] + radius, row: y[node], reach: radius }));
  context.textBaseline = "middle";
  context.lineJoin = "round";
  for (const node of named) {
    const whole = names[node];
    if (radius >= LARGE && whole.length <= 2) {
      const { r, g, b } = rgb(nodes.entries[nodes.tone[node]].colour);
      const bright = 0.3 * r + 0.59 * g + 0.11 * b > 150;
      context.font = `600 ${radius * 1.1}px ${theme.font}`;
      context.textAlign = "center";
      context.fillStyle = nodes.marks[node] & GUESSED ? theme.ink : bright ? "#14181f" : "#fff";
      context.fillText(whole, x[node], y[node] + 0.5);
      continue;
    }
    const name = whole.length > LONGEST_NAME ? `${whole.slice(0, 12)}…${whole.slice(-12)}` : whole;
    context.font = `11px ${theme.font}`;
    context.textAlign = "left";
    const [length, gap] = [context.measureText(name).width, radius + 6];
    const sides = [x[node] + gap, x[node] - gap - length].filter((left) => left >= 0 && left + length <= width);
    const isFree = (left) =>
      taken.every(({ from, to, row, reach }) => left >= to || left + length <= from || Math.abs(row - y[node]) >= reach + 4);
    // A selected node is named even where there is no room.
    const left = sides.find(isFree) ?? (selected.includes(node) ? sides[0] : undefined);
    if (left === undefined) continue;
    taken.push({ from: left - 4, to: left + length + 4, row: y[node], reach: 8 });
    [context.strokeStyle, context.lineWidth, context.fillStyle] = [theme.paper, 3, theme.ink];
    context.strokeText(name, left, y[node]);
    context.fillText(name, left, y[node]);
  }
}
