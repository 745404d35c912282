// Save the picture, with its captions and legend, as a PNG sharp enough for a slide.

import { element } from "./dom.js";
import { legendItems } from "./legend.js";
import { drawNode } from "./nodes.js";

const LEAST_WIDTH = 2400;
const ROW = 20;
const MARGIN = 10;

export function saveImage(view) {
  const { panes, theme } = view;
  const width = Math.max(...panes.map(({ root }) => root.offsetLeft + root.clientWidth));
  const height = Math.max(...panes.map(({ root }) => root.offsetTop + root.clientHeight));
  const density = Math.max(2, LEAST_WIDTH / width);
  const canvas = element("canvas");
  const context = canvas.getContext("2d");
  const font = `12px ${theme.font}`;

  context.font = font;
  let [left, top] = [MARGIN, height + ROW / 2];
  const items = legendItems(view).filter(({ off }) => !off);
  for (const item of items) {
    const length = 28 + context.measureText(item.name).width;
    if (left > MARGIN && left + length > width) [left, top] = [MARGIN, top + ROW];
    [item.x, item.y, left] = [left, top, left + length];
  }

  [canvas.width, canvas.height] = [width * density, (top + ROW) * density];
  context.scale(density, density);
  [context.font, context.textBaseline, context.fillStyle] = [font, "middle", theme.paper];
  context.fillRect(0, 0, width, top + ROW);
  for (const pane of panes) {
    const { offsetLeft, offsetTop, clientWidth, clientHeight } = pane.root;
    const sheet = element("canvas");
    pane.draw(sheet, density);
    context.drawImage(sheet, offsetLeft, offsetTop, clientWidth, clientHeight);
    context.fillStyle = theme.ink;
    context.fillText([pane.title, ...pane.notes].join(" · "), offsetLeft + MARGIN, offsetTop + 13, clientWidth - 2 * MARGIN);
  }
  for (const { name, colour, shape, mark, x, y } of items) {
    context.fillStyle = colour;
    context.globalAlpha = shape === "pale" ? 0.4 : 1;
    if (shape === "line") context.fillRect(x, y - 1, 11, 2);
    else drawNode(context, x + 5, y, 4.5, mark, shape === "ring" ? theme.paper : colour, theme.ink, theme.paper, shape);
    [context.globalAlpha, context.fillStyle] = [1, theme.ink];
    context.fillText(name, x + 15, y);
  }
  const name = view.message.name.replace("%", "pct").replace(/[^\p{L}\p{N}.]+/gu, "-");
  element("a", { href: canvas.toDataURL("image/png"), download: `${name}.png` }).click();
}
