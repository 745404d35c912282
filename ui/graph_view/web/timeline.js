// Play, step and scrub through collective inference, over a small chart of accuracy at each step.

import { element, icon, iconButton, percent } from "./dom.js";

const STEP_MS = 450;

export class Timeline {
  constructor(view) {
    this.view = view;
    this.playButton = iconButton("play", "Play or pause", () => (this.timer ? this.go(this.place) : this.play()));
    this.slider = element("input", { type: "range", min: 0, ariaLabel: "Step of inference" });
    this.slider.oninput = () => this.go(this.slider.valueAsNumber);
    this.chart = element("canvas", { ariaHidden: true });
    this.reading = element("output");
    this.root = element("div.timeline", { hidden: true }, [
      iconButton("back", "Previous step", () => this.go(this.place - 1)),
      this.playButton,
      iconButton("next", "Next step", () => this.go(this.place + 1)),
      element("div.track", { title: "Accuracy at each step" }, this.chart, this.slider),
      this.reading,
    ]);
  }

  /** The steps on offer. One side may settle before the other, and then has fewer. */
  get steps() {
    const [before, after] = ["before", "after"].map((side) => this.view.parts[`${side}_steps`]?.steps ?? []);
    return before.length > after.length ? before : after;
  }

  get place() {
    return this.steps.findLastIndex((step) => step <= this.view.state.step);
  }

  go(place) {
    this.pause();
    if (this.steps.length) this.view.set({ step: this.steps[Math.max(0, Math.min(this.steps.length - 1, place))] });
  }

  play() {
    const fromStart = this.view.state.step === null || this.place === this.steps.length - 1;
    this.timer = setInterval(() => {
      if (!this.steps.length) return;
      if (this.place + 2 >= this.steps.length) this.go(this.place + 1);
      else this.view.set({ step: this.steps[this.place + 1] });
    }, STEP_MS);
    this.view.set({ step: fromStart ? 0 : this.view.state.step });
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
  }

  close() {
    this.view.set({ step: null });
  }

  update() {
    const { state, panes, parts, theme } = this.view;
    this.root.hidden = state.step === null;
    if (this.root.hidden) return this.pause();
    const { steps, place } = this;
    this.playButton.replaceChildren(icon(this.timer ? "pause" : "play"));
    this.slider.max = Math.max(0, steps.length - 1);
    this.slider.value = place;
    const accuracies = panes.map((pane) => pane.look.nodes.outcome.accuracy).filter((share) => share !== null);
    const reading = [`Step ${steps[place]}`, accuracies.map(percent).join(" → ")].filter(Boolean).join(": ");
    this.reading.textContent = steps.length ? reading : "Working out the steps…";

    const { chart } = this;
    const { clientWidth: width, clientHeight: height } = chart;
    [chart.width, chart.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const context = chart.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.lineWidth = 1.75;
    for (const { side } of panes) {
      const accuracy = parts[`${side}_steps`]?.accuracy ?? [];
      context.strokeStyle = side === "before" ? theme.edge : theme.good;
      context.beginPath();
      steps.forEach((_, at) => {
        const share = accuracy[Math.min(at, accuracy.length - 1)] ?? 0;
        context.lineTo(2 + ((width - 4) * at) / (steps.length - 1), height - 2 - (height - 4) * share);
      });
      context.stroke();
    }
  }
}
