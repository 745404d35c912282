// Many edges at once. Each adds ink to the pixels that it crosses, and the total sets each pixel's opacity:
// far faster than stroking them, and dense regions keep their detail instead of going black.

import { rgb } from "./vendor/d3.js";

const SMOOTH_EDGES = 150_000;
const sheet = document.createElement("canvas");
let ink = new Float32Array(0);
let image = null;

export function inkEdges(context, edges, { x, y, width, height }, theme) {
  const smooth = edges.level.length <= SMOOTH_EDGES;
  const density = smooth ? Math.min(context.getTransform().a, 2) : 1;
  const [columns, rows] = [Math.ceil(width * density), Math.ceil(height * density)];
  if (image?.width !== columns || image?.height !== rows) {
    [image, ink] = [new ImageData(columns, rows), new Float32Array(4 * columns * rows)];
  }
  ink.fill(0);
  const colours = edges.entries.map(({ colour }) => rgb(colour));
  const { source, target, level, tone } = edges;
  for (let edge = 0; edge < level.length; edge++) {
    if (!level[edge]) continue;
    const one = source[edge];
    const other = target[edge];
    const x0 = x[one] * density;
    const y0 = y[one] * density;
    const x1 = x[other] * density;
    const y1 = y[other] * density;
    const amount = (level[edge] / 128) ** 2;
    if (Math.abs(x1 - x0) > Math.abs(y1 - y0)) {
      addLine(ink, x0, y0, x1, y1, columns, rows, 4, 4 * columns, amount, colours[tone[edge]], smooth);
    } else {
      addLine(ink, y0, x0, y1, x1, rows, columns, 4 * columns, 4, amount, colours[tone[edge]], smooth);
    }
  }
  toneMap(ink, image.data, theme.dark ? 0.72 : 0.8);
  paste(context, image, density);
}

/** Nodes too small for a shape, as squares of whole pixels, in one image. `colourOf(node)` gives an {r, g, b}. */
export function inkDots(context, nodes, colourOf, { x, y, radius }) {
  const { width: columns, height: rows } = context.canvas;
  const density = context.getTransform().a;
  const side = Math.max(1, Math.round(2 * radius * density));
  const dots = new ImageData(columns, rows);
  const pixels = new Uint32Array(dots.data.buffer);
  for (const node of nodes) {
    const { r, g, b } = colourOf(node);
    const left = Math.round(x[node] * density - side / 2);
    const top = Math.round(y[node] * density - side / 2);
    for (let row = Math.max(0, top); row < Math.min(rows, top + side); row++) {
      for (let column = Math.max(0, left); column < Math.min(columns, left + side); column++) {
        pixels[row * columns + column] = r | (g << 8) | (b << 16) | (255 << 24);
      }
    }
  }
  paste(context, dots, density);
}

function paste(context, picture, density) {
  [sheet.width, sheet.height] = [picture.width, picture.height];
  sheet.getContext("2d").putImageData(picture, 0, 0);
  context.drawImage(sheet, 0, 0, picture.width / density, picture.height / density);
}

/** Walk the line pixel by pixel along u, its longer axis, sharing the ink between the two nearest pixels in v. */
function addLine(ink, u0, v0, u1, v1, uSize, vSize, uStride, vStride, amount, { r, g, b }, smooth) {
  if (u0 === u1) return;
  const slope = (v1 - v0) / (u1 - u0) || 1e-9;
  const entering = u0 + (0.5 - v0) / slope;
  const leaving = u0 + (vSize - 1.5 - v0) / slope;
  const first = Math.ceil(Math.max(Math.min(u0, u1), Math.min(entering, leaving), 0.5) - 0.5);
  const last = Math.floor(Math.min(Math.max(u0, u1), Math.max(entering, leaving), uSize - 0.5) - 0.5);
  amount *= Math.sqrt(1 + slope * slope);
  for (let u = first, v = v0 + slope * (first + 0.5 - u0) - 0.5; u <= last; u++, v += slope) {
    let at = u * uStride + (v | 0) * vStride;
    const far = smooth ? amount * (v - (v | 0)) : 0;
    const near = amount - far;
    ink[at] += near * r;
    ink[at + 1] += near * g;
    ink[at + 2] += near * b;
    ink[at + 3] += near;
    if (!smooth) continue;
    at += vStride;
    ink[at] += far * r;
    ink[at + 1] += far * g;
    ink[at + 2] += far * b;
    ink[at + 3] += far;
  }
}

function toneMap(ink, pixels, darkest) {
  let [total, touched] = [0, 0];
  for (let at = 3; at < ink.length; at += 4) {
    total += ink[at];
    if (ink[at]) touched++;
  }
  const halfTone = 1.2 + (1.3 * total) / (touched || 1);
  for (let at = 0; at < ink.length; at += 4) {
    const amount = ink[at + 3];
    pixels[at + 3] = (255 * darkest * amount) / (amount + halfTone);
    if (!amount) continue;
    pixels[at] = ink[at] / amount;
    pixels[at + 1] = ink[at + 1] / amount;
    pixels[at + 2] = ink[at + 2] / amount;
  }
}
