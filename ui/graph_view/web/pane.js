// One canvas, showing the graph before or after the reweighting through the view's camera.

import { count, element, percent } from "./dom.js";
import { drawEdges, drawFocus } from "./edges.js";
import { listen } from "./gestures.js";
import { drawNodes, nodeRadius } from "./nodes.js";
import { paint } from "./paint.js";
import { easeCubicInOut, quadtree } from "./vendor/d3.js";

const MOVE_MS = 1400;
const MOST_STRETCH = { across: 1.3, down: 1.7 };
const CAPTION_HEIGHT = 20;
const CROWDED_RADIUS = 6;
const FEW_EDGES = 500;
// Sizes in edges. A larger picture is slid around while the camera moves, and drawn again when it rests.
const LIVE_SIZE = 5000;
// Beyond this, only nodes are drawn while they move.
const MOVING_SIZE = 200_000;

const equal = (one, other) => one.length === other.length && one.every((value, at) => value === other[at]);

function blank(canvas, { width, height }, density) {
  [canvas.width, canvas.height] = [Math.round(width * density), Math.round(height * density)];
  const context = canvas.getContext("2d");
  context.scale(density, density);
  return context;
}

export class Pane {
  constructor(view) {
    this.view = view;
    this.canvas = element("canvas", { role: "img" });
    this.caption = element("div.caption");
    this.root = element("div.pane", {}, this.canvas, this.caption);
    [this.still, this.layer] = [element("canvas"), element("canvas")];
    this.syncGestures = listen(this);
  }

  show(side) {
    const { parts, state, theme } = this.view;
    this.side = side;
    this.look = paint(parts, state, theme, side);
    const { xy } = side === "after" && state.apart ? (parts.moved ?? parts.structure) : parts.structure;
    if (xy !== this.goal) {
      const glides = this.structure === parts.structure && !matchMedia("(prefers-reduced-motion)").matches;
      this.move = glides ? { from: this.xy, start: performance.now() } : null;
      [this.goal, this.structure] = [xy, parts.structure];
      if (!glides) this.xy = xy;
    }
    this.describe();
    this.stale = true;
  }

  describe() {
    const { structure, weights } = this.view.parts;
    const { shown, outcome } = this.look.nodes;
    const drawn = shown.reduce((sum, one) => sum + one, 0);
    const { title } = this.side === "before" ? structure : weights;
    this.title = this.view.parts.after.groups ? "" : this.view.message.alone ? "Predictions" : title;
    this.notes = [
      outcome.accuracy !== null && `${percent(outcome.accuracy)} right in this picture`,
      drawn < shown.length && `showing ${count(drawn)} of ${count(shown.length)} nodes`,
      structure.omission,
    ].filter(Boolean);
    this.caption.replaceChildren(element("b", {}, this.title), ...this.notes.map((note) => element("span", {}, note)));
    this.canvas.ariaLabel = `${this.title}: ${count(drawn)} nodes. ${this.notes.join("; ")}`;
  }

  /** The pane's size, and the pixels that one unit of the layout takes when all of it is in view. */
  measure() {
    const { clientWidth: width, clientHeight: height } = this.root;
    let [right, top] = [0.05, 0.05];
    for (let at = 0; at < this.xy.length; at += 2) {
      right = Math.max(right, Math.abs(this.xy[at]));
      top = Math.max(top, Math.abs(this.xy[at + 1]));
    }
    const radius = nodeRadius(this.xy.length / 2, width * Math.min(width, height));
    const margin = radius + 7;
    const across = Math.max(1, width / 2 - margin - 8) / right;
    const down = Math.max(1, (height - CAPTION_HEIGHT) / 2 - margin) / top;
    const [unitX, unitY] = [Math.min(across, down * MOST_STRETCH.across), Math.min(down, across * MOST_STRETCH.down)];
    this.fit = { width, height, radius, unitX, unitY, middleX: width / 2, middleY: (height + CAPTION_HEIGHT) / 2 };
  }

  /** A layout position p is on the screen at shift + p × scale. */
  projection({ x, y, k } = this.view.camera) {
    const { unitX, unitY, middleX, middleY } = this.fit;
    return { k, scaleX: unitX * k, scaleY: unitY * k, shiftX: middleX - x * unitX * k, shiftY: middleY - y * unitY * k };
  }

  place() {
    const { k, scaleX, scaleY, shiftX, shiftY } = this.projection();
    const [x, y] = [new Float32Array(this.xy.length / 2), new Float32Array(this.xy.length / 2)];
    const put = (node, atX, atY) => {
      x[node] = shiftX + atX * scaleX;
      y[node] = shiftY + atY * scaleY;
    };
    for (let node = 0; node < x.length; node++) put(node, this.xy[2 * node], this.xy[2 * node + 1]);
    for (const [node, [atX, atY]] of this.view.pins) put(node, atX, atY);
    const usual = Math.min(Math.max(8, 1.3 * this.fit.radius), this.fit.radius * k ** 0.6);
    // When the edges are the subject, a crowd of nodes must not cover them.
    const radius = this.view.state.edges !== "weight" && usual < CROWDED_RADIUS ? 0.55 * usual : usual;
    this.frame = { x, y, radius, width: this.fit.width, height: this.fit.height, zoomed: k > 1.5 };
    this.tree = null;
  }

  /** Draw what is due, and say whether another frame is needed. */
  render(cameraMoving) {
    if (this.move) {
      const { from, start } = this.move;
      const share = easeCubicInOut(Math.min(1, (performance.now() - start) / MOVE_MS));
      this.xy = this.goal.map((goal, at) => from[at] + share * (goal - from[at]));
      if (share === 1) this.move = null;
      this.stale = true;
    }
    if (!this.root.clientWidth || !this.root.clientHeight) return false;
    const size = this.look.edges.level.length + this.xy.length;
    if (cameraMoving && size > LIVE_SIZE && !this.stale) {
      this.slide();
    } else if (this.stale || this.drawnWith !== this.view.camera) {
      this.measure();
      this.place();
      this.draw(this.canvas, devicePixelRatio, size < MOVING_SIZE || !(this.move || this.dragging));
      [this.stale, this.drawnWith, this.copied] = [false, this.view.camera, false];
    }
    this.syncGestures();
    return Boolean(this.move);
  }

  draw(canvas, density, withEdges = true) {
    const { parts, state, theme, selected } = this.view;
    const { frame, look } = this;
    const context = blank(canvas, frame, density);
    // Behind a selection the edges fade, but a few stay clear enough to be clicked.
    if (parts.focus) context.globalAlpha = state.only || look.edges.level.length < FEW_EDGES ? 0.6 : 0.25;
    if (withEdges) context.drawImage(this.edgeLayer(density), 0, 0, frame.width, frame.height);
    context.globalAlpha = 1;
    if (parts.focus) drawFocus(context, parts.focus, this.side, look.nodes, frame, theme);
    context.lineCap = "round";
    drawNodes(context, look.nodes, parts.names.names ?? parts.structure.ids, selected, frame, theme);
  }

  /** The edges are the costly part of a picture, and a click changes none of them. */
  edgeLayer(density) {
    const { frame, look, view } = this;
    const { level, tone, entries } = look.edges;
    const style = JSON.stringify([density, frame.width, frame.height, frame.radius, entries, view.theme]);
    const inputs = [[style], frame.x, frame.y, level, tone, look.edges.source, look.edges.target];
    if (!this.layerInputs?.every((values, at) => equal(values, inputs[at]))) {
      drawEdges(blank(this.layer, frame, density), look.edges, frame, view.theme);
    }
    this.layerInputs = inputs;
    return this.layer;
  }

  slide() {
    const { canvas, still } = this;
    if (!this.copied) {
      [still.width, still.height, this.copied] = [canvas.width, canvas.height, true];
      still.getContext("2d").drawImage(canvas, 0, 0);
    }
    const [then, now, { width, height }] = [this.projection(this.drawnWith), this.projection(), this.fit];
    const scale = now.k / then.k;
    const context = canvas.getContext("2d");
    context.clearRect(0, 0, width, height);
    const [left, top] = [now.shiftX - then.shiftX * scale, now.shiftY - then.shiftY * scale];
    context.drawImage(still, left, top, width * scale, height * scale);
  }

  nodeAt([atX, atY], slack) {
    if (this.drawnWith !== this.view.camera || this.stale) this.render(false);
    const { x, y, radius } = this.frame;
    const { shown } = this.look.nodes;
    this.tree ??= quadtree([...shown.keys()].filter((node) => shown[node]), (node) => x[node], (node) => y[node]);
    return this.tree.find(atX, atY, radius + slack) ?? null;
  }
}
