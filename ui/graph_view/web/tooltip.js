// What the pointer is over.

import { element, percent, swatch } from "./dom.js";
import { GUESSED, KNOWN, UNFAMILIAR } from "./paint.js";

export class Tooltip {
  constructor(view) {
    this.view = view;
    this.root = element("div.tooltip", { hidden: true });
  }

  show(pane, node) {
    const { structure, labels } = this.view.parts;
    const { names = structure.ids, details } = this.view.parts.names;
    const { predicted, confidence, marks } = pane.look.nodes.outcome;
    const line = (words, code, more = "") =>
      element("div", {}, words, swatch(labels.colours[code]), labels.classes[code], more);
    const [truth, known] = [labels.truth[node], marks[node] & KNOWN];
    const doubt = marks[node] & UNFAMILIAR ? "but unlike any known node" : marks[node] & GUESSED && "a guess";
    const sureness = `, ${doubt || percent(confidence[node] / 255)}`;
    const { groups } = this.view.parts.after;
    const kind = pane.look.nodes.kindOf(node);
    const lines = [
      element("b", {}, names[node]),
      kind && element("div", {}, kind.name),
      details?.[node] && element("div", {}, element("small", {}, details[node])),
      !known && !groups && kind?.predicted !== false && line("predicted ", predicted[node], sureness),
      truth >= 0 && line(groups ? "" : known ? "known as " : "true class ", truth),
    ];
    this.root.replaceChildren(...lines.filter(Boolean));
    this.root.hidden = false;
    const [x, y] = [pane.root.offsetLeft + pane.frame.x[node], pane.root.offsetTop + pane.frame.y[node]];
    const { offsetWidth: width, offsetHeight: height, parentElement: stage } = this.root;
    const gap = pane.frame.radius + 8;
    this.root.style.left = `${Math.max(0, Math.min(stage.clientWidth - width, x - width / 2))}px`;
    this.root.style.top = `${y - gap - height < 0 ? y + gap : y - gap - height}px`;
  }

  hide() {
    this.root.hidden = true;
  }
}
