// Draw the edges, and find the one under the pointer. `frame` holds the nodes' places on the screen.

import { inkEdges } from "./ink.js";

const STROKED_EDGES = 2500;

export function drawEdges(context, edges, frame, theme) {
  const { source, target, level, tone, entries } = edges;
  const { x, y, width, height, radius } = frame;
  const inView = [];
  const loops = [];
  for (let edge = 0; edge < level.length; edge++) {
    if (!level[edge]) continue;
    const one = source[edge];
    const other = target[edge];
    if (one === other) loops.push(edge);
    else if (inView.length > STROKED_EDGES) continue;
    else if (Math.max(x[one], x[other]) > 0 && Math.min(x[one], x[other]) < width) {
      if (Math.max(y[one], y[other]) > 0 && Math.min(y[one], y[other]) < height) inView.push(edge);
    }
  }
  const inked = inView.length > STROKED_EDGES;
  if (inked) inkEdges(context, edges, frame, theme);

  const opacity = Math.min(0.85, 14 / Math.sqrt(inView.length + 1));
  const thickness = Math.min(radius / 3, 40 / Math.sqrt(inView.length + 1));
  for (const edge of inked ? loops : [...inView, ...loops]) {
    const { colour, dashed } = entries[tone[edge]];
    context.globalAlpha = opacity * (0.4 + (0.6 * level[edge]) / 255);
    context.setLineDash(dashed && radius > 4 ? [5, 3] : []);
    stroke(context, frame, source[edge], target[edge], colour, 0.5 + thickness * (level[edge] / 255) ** 1.5);
  }
  context.globalAlpha = 1;
  context.setLineDash([]);
}

/** The selected node's edges, or the selected edge and its triangles. Those that the reweighting deleted are dashed. */
export function drawFocus(context, focus, side, nodes, frame, theme) {
  const { source, target, [side]: level } = focus;
  const opacity = Math.min(0.9, 8 / Math.sqrt(source.length));
  for (let edge = source.length - 1; edge >= 0; edge--) {
    const added = !focus.before[edge];
    if (!nodes.shown[source[edge]] || !nodes.shown[target[edge]] || (added && side === "before")) continue;
    const chosen = focus.selection.length === 2 && edge === 0;
    const width = chosen ? 3.5 : 0.7 + Math.min(2.6, frame.radius / 2.5) * (level[edge] / 255) ** 1.5;
    context.globalAlpha = chosen ? 1 : opacity;
    context.setLineDash(level[edge] ? [] : [4, 4]);
    const colour = !level[edge] ? theme.bad : added ? theme.added : chosen ? theme.ink : theme.edge;
    stroke(context, frame, source[edge], target[edge], colour, width);
  }
  context.globalAlpha = 1;
  context.setLineDash([]);
}

function stroke(context, { x, y, radius }, one, other, colour, width) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.beginPath();
  if (one === other) {
    context.arc(x[one] - radius, y[one] - radius, radius, 0, 2 * Math.PI);
  } else {
    context.moveTo(x[one], y[one]);
    context.lineTo(x[other], y[other]);
  }
  context.stroke();
}

/** The two ends of the nearest edge within `reach` pixels, or null. An edge of level 0 is not drawn. */
export function edgeAt({ source, target, level }, { x, y }, [pointX, pointY], reach) {
  let [nearest, least] = [null, reach * reach];
  for (let edge = 0; edge < source.length; edge++) {
    if (level && !level[edge]) continue;
    const [one, other] = [source[edge], target[edge]];
    const [dx, dy, px, py] = [x[other] - x[one], y[other] - y[one], pointX - x[one], pointY - y[one]];
    const along = Math.max(0, Math.min(1, (px * dx + py * dy) / (dx * dx + dy * dy)));
    const squared = (px - along * dx) ** 2 + (py - along * dy) ** 2;
    if (squared < least) [nearest, least] = [[one, other], squared];
  }
  return nearest;
}
