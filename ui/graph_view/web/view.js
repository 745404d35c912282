// The whole view: its settings, and the pieces that show them. A change shows at once, and is then told to the
// server, which keeps it in the URL and answers with any part that the change calls for.

import { card } from "./card.js";
import { element, refill } from "./dom.js";
import { MOST_ZOOM } from "./gestures.js";
import { legend } from "./legend.js";
import { Pane } from "./pane.js";
import { themeOf } from "./theme.js";
import { Timeline } from "./timeline.js";
import { Toolbar } from "./toolbar.js";
import { Tooltip } from "./tooltip.js";

const SIDES = { original: ["before"], reweighted: ["after"], both: ["before", "after"] };
const REST_MS = 140;
const TELL_MS = 500;
const CARD_INSIDE_WIDTH = 760;
const NOTICE_MS = 4000;
const MOST_PINS = 100;

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const numbers = (text) => text.split("_").map(Number);
const written = (...values) => values.map((value) => Number(value.toFixed(5))).join("_");

export class View {
  constructor(parent, css) {
    this.panes = [];
    this.drawn = 0;
    this.tooltip = new Tooltip(this);
    this.timeline = new Timeline(this);
    this.notice = element("div.notice", { role: "status" });
    this.stage = element("div.stage", {}, this.tooltip.root, this.notice);
    this.legend = element("div.legend");
    this.card = element("aside.card", { hidden: true, tabIndex: -1, ariaLabel: "Explanation" });
    this.body = element("div.body", {}, element("div.picture", {}, this.stage, this.timeline.root, this.legend), this.card);
    // Tests and benchmarks find where a node is drawn through `view`.
    this.root = element("div.graph-view", { view: this }, element("style", {}, css), this.body);
    parent.append(this.root);
    this.resizing = new ResizeObserver(() => this.resized());
    this.resizing.observe(this.stage);
    this.resizing.observe(this.root);
    this.escape = ({ key }) => {
      if (key === "Escape" && this.selected.length) this.select([]);
      else if (key === "Escape" && this.state.wide) this.set({ wide: false });
    };
    addEventListener("keydown", this.escape);
    // Names that were drawn before their font arrived are drawn again.
    this.fontArrived = () => this.redraw(true);
    document.fonts.addEventListener("loadingdone", this.fontArrived);
  }

  close() {
    this.resizing.disconnect();
    this.timeline.pause();
    [this.resting, this.telling, this.noticing].forEach(clearTimeout);
    cancelAnimationFrame(this.frame);
    removeEventListener("keydown", this.escape);
    document.fonts.removeEventListener("loadingdone", this.fontArrived);
    this.root.remove();
  }

  receive(message, parts, send) {
    const fresh = this.message?.subject !== message.subject;
    if (fresh || message.answers === this.question) this.question = null;
    // An answer to an earlier change would undo the later ones. Otherwise, take whatever the server changed.
    const news = Object.entries(message.state).filter(
      ([name, value]) => fresh || (!this.question && !same(value, this.agreed[name])),
    );
    if (!this.question) this.agreed = message.state;
    Object.assign(this, { message, received: parts, send, theme: themeOf(this.root) });
    if (!this.toolbar) {
      this.toolbar = new Toolbar(this, message.choices);
      this.body.before(this.toolbar.root);
      this.stage.append(this.toolbar.rail);
    }
    this.set(Object.fromEntries(news), { tell: false });
  }

  set(changes, { tell = true } = {}) {
    this.state = { ...this.state, ...changes };
    if ("camera" in changes) {
      const [x, y, k] = changes.camera ? numbers(changes.camera) : [0, 0, 1];
      this.camera = { x, y, k };
    }
    if ("pins" in changes) this.pins = new Map(changes.pins.map(numbers).map(([node, x, y]) => [node, [x, y]]));
    if (tell) this.tell();
    this.update();
  }

  tell() {
    clearTimeout(this.telling);
    [this.question, this.agreed, this.cameraUntold] = [Math.random().toString(36), this.state, false];
    this.root.dataset.settled = false;
    this.send({ state: this.state, subject: this.message.subject, question: this.question });
  }

  update() {
    const { state, root, received, message, theme } = this;
    const selection = state.node === null ? state.edge : [state.node];
    const focus = same(received.focus?.selection, selection) ? received.focus : null;
    this.parts = { ...received, focus };
    this.selected = selection.map((id) => received.structure.ids.indexOf(id));

    root.style.setProperty("--height", message.height);
    root.style.colorScheme = theme.dark ? "dark" : "light";
    // A popover lies above everything on the page, the sidebar included.
    root.popover = state.wide ? "manual" : null;
    if (state.wide) root.togglePopover(true);
    // Until the server answers, the last explanation stays, so that the page does not jump.
    this.card.hidden = !focus && (this.card.hidden || !selection.length);
    // The page's style makes room for the card, and cannot see into this view.
    root.getRootNode().host.toggleAttribute("data-card-open", !this.card.hidden);

    const sides = SIDES[message.reweighted ? state.view : "original"];
    while (this.panes.length > sides.length) this.panes.shift().root.remove();
    while (this.panes.length < sides.length) {
      this.panes.unshift(new Pane(this));
      this.stage.prepend(this.panes[0].root);
    }
    // Working out the colours of a large graph takes a while, and many messages change none of them.
    const { camera, pins, table, wide, ...looks } = state;
    const picture = JSON.stringify([looks, sides, theme, Object.values(this.parts).map((part) => part?.stamp)]);
    if (picture !== this.picture) {
      this.picture = picture;
      this.panes.forEach((pane, at) => pane.show(sides[at]));
      refill(this.legend, legend(this));
      this.tooltip.hide();
      if (focus) refill(this.card, card(this));
      this.card.dataset.selection = focus?.selection.join(" ") ?? "";
    }
    this.toolbar.update();
    this.placeCard();
    if (focus && this.cardAwaited) this.revealCard();
    this.timeline.update();
    this.redraw(this.pins !== this.pinsDrawn);
    this.pinsDrawn = this.pins;
  }

  placeCard() {
    this.root.dataset.card = this.root.clientWidth >= CARD_INSIDE_WIDTH ? "inside" : "below";
  }

  /** After the visitor's own choice, take the keyboard to its card, and on a phone the screen too. */
  revealCard() {
    this.cardAwaited = false;
    this.card.scrollTop = 0;
    this.card.focus({ preventScroll: true });
    if (this.root.dataset.card === "below") this.card.querySelector("p").scrollIntoView({ block: "nearest" });
  }

  resized() {
    const [{ fit, root }] = this.panes;
    this.placeCard();
    this.timeline.update();
    this.redraw(fit?.width !== root.clientWidth || fit?.height !== root.clientHeight);
  }

  redraw(everything = false) {
    for (const pane of this.panes) pane.stale ||= everything;
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      const moving = this.panes.map((pane) => pane.render(this.cameraMoving)).includes(true);
      if (moving) this.redraw();
      const settled = !moving && !this.question && !this.cameraMoving && !this.cameraUntold;
      Object.assign(this.root.dataset, { drawn: ++this.drawn, showing: this.message.showing, settled });
      this.root.getRootNode().host.toggleAttribute("data-graph-drawn", true);
    });
  }

  look(camera) {
    [this.camera, this.cameraMoving, this.cameraUntold] = [camera, true, true];
    this.state = { ...this.state, camera: written(camera.x, camera.y, camera.k) };
    this.root.dataset.settled = false;
    this.tooltip.hide();
    this.redraw();
    [this.resting, this.telling].forEach(clearTimeout);
    this.resting = setTimeout(() => {
      this.cameraMoving = false;
      this.set({ camera: this.state.camera }, { tell: false });
    }, REST_MS);
    this.telling = setTimeout(() => this.tell(), TELL_MS);
  }

  zoomBy(factor) {
    const { x, y, k } = this.camera;
    this.set({ camera: k * factor <= 1.001 ? null : written(x, y, Math.min(MOST_ZOOM, k * factor)) });
  }

  /** A camera that shows these nodes, no nearer than `most`. */
  cameraOn(nodes, most) {
    const { xy, fit } = this.panes.at(-1);
    const [[x, width], [y, height]] = [0, 1].map((axis) => {
      const values = Float32Array.from(nodes, (node) => this.pins.get(node)?.[axis] ?? xy[2 * node + axis]).sort();
      return [(values[0] + values.at(-1)) / 2, values.at(-1) - values[0]];
    });
    const k = 0.75 * Math.min(fit.width / (width * fit.unitX), fit.height / (height * fit.unitY));
    return Math.min(k, most) <= 1 ? null : written(x, y, Math.min(k, most));
  }

  pin(node, position) {
    this.pins.set(node, position);
    this.redraw(true);
  }

  keepPins() {
    this.set({ pins: [...this.pins].slice(-MOST_PINS).map(([node, [x, y]]) => written(node, x, y)) });
  }

  /** A click on one node, on an edge given by its two ends, or on nothing. */
  click(nodes) {
    const ids = nodes.map((node) => this.parts.structure.ids[node]);
    if (this.message.controls.includes("flip") && ids.length === 1) this.flip(ids[0]);
    else this.select(ids);
  }

  /** Reveal a hidden label or hide a known one, unless it is the last. */
  flip(id) {
    const { flip: before } = this.state;
    const flip = before.includes(id) ? before.filter((other) => other !== id) : [...before, id];
    if (!same(flip.toSorted(), this.message.known_unflipped.toSorted())) return this.set({ flip });
    this.notice.textContent = "One label must stay in view, or there is nothing to learn from.";
    clearTimeout(this.noticing);
    this.noticing = setTimeout(() => this.notice.replaceChildren(), NOTICE_MS);
  }

  select(ids, more = {}) {
    const only = this.state.only && ids.length > 0;
    this.cardAwaited = ids.length > 0;
    this.set({ node: ids.length === 1 ? ids[0] : null, edge: ids.length === 2 ? ids : [], only, ...more });
  }

  find(node) {
    const { ids } = this.parts.structure;
    const zoom = Math.max(this.camera.k, Math.min(MOST_ZOOM, Math.sqrt(ids.length / 200)));
    this.select([ids[node]], { camera: this.cameraOn([node], zoom) });
  }

  showOnly(only) {
    this.set({ only, camera: only ? this.cameraOn(this.parts.focus.lit, 40) : null });
  }
}
