// The row of controls above the picture, and the buttons on it.

import { element, iconButton } from "./dom.js";
import { saveImage } from "./image.js";
import { Search } from "./search.js";

export class Toolbar {
  /** `choices` holds the titles of the options for `view`, `colour` and `edges`. */
  constructor(view, choices) {
    const toggle = (name, title, onclick) => element("button", { title, onclick }, name);
    const menu = (setting, title) => {
      const options = Object.entries(choices[setting]).map(([value, name]) => element("option", { value }, name));
      const onchange = ({ target }) => view.set({ [setting]: target.value });
      return element("select", { title, ariaLabel: title, onchange }, element("optgroup", { label: title }, options));
    };
    this.view = view;
    this.sides = Object.entries(choices.view).map(([value, name]) =>
      element("button", { value, onclick: () => view.set({ view: value }) }, name),
    );
    this.controls = {
      view: element("div.segments", { role: "group", ariaLabel: "Graph to show" }, this.sides),
      colour: menu("colour", "Colour nodes by"),
      edges: menu("edges", "Draw edges by"),
      apart: toggle("Pull apart", "Let the new weights move the nodes", () => {
        const { apart, view: side } = view.state;
        view.set({ apart: !apart, view: side === "original" && !apart ? "reweighted" : side });
      }),
      step: toggle("Steps", "", () => (view.state.step === null ? view.timeline.play() : view.timeline.close())),
    };
    this.root = element("div.toolbar", {}, Object.values(this.controls));

    this.search = new Search(view);
    this.wide = iconButton("wide", "Fill the window", () => view.set({ wide: !view.state.wide }));
    this.table = iconButton("table", "Show as a table", () => view.set({ table: !view.state.table, wide: false }));
    this.rail = element("div.rail", {}, [
      this.wide,
      this.search.root,
      iconButton("plus", "Zoom in", () => view.zoomBy(1.6)),
      iconButton("minus", "Zoom out", () => view.zoomBy(1 / 1.6)),
      iconButton("fit", "Show the whole graph, and put dragged nodes back", () => view.set({ camera: null, pins: [] })),
      iconButton("save", "Save as PNG", () => saveImage(view)),
      this.table,
    ]);
  }

  update() {
    const { state, message } = this.view;
    const { colour, edges, apart, step } = this.controls;
    for (const [name, control] of Object.entries(this.controls)) control.hidden = !message.controls.includes(name);
    this.root.hidden = Object.values(this.controls).every((control) => control.hidden);
    for (const side of this.sides) side.ariaPressed = side.value === state.view;
    [colour.value, edges.value] = [state.colour, state.edges];
    [apart.ariaPressed, step.ariaPressed] = [state.apart, state.step !== null];
    [this.wide.ariaPressed, this.table.ariaPressed] = [state.wide, state.table];
    for (const control of [...this.sides, apart]) control.disabled = !message.reweighted;
    const untested = this.view.parts.after.accuracy === null;
    const meaningless = { right: untested, change: untested || !message.compared, deleted: !message.reweighted };
    for (const option of [...colour.options, ...edges.options]) {
      option.hidden = option.disabled = meaningless[option.value] ?? false;
    }
    step.disabled = !message.stepwise;
    step.title = message.stepwise ? "Play collective inference step by step" : "This classifier does not work in steps";
  }
}
