// One action is one step of history. Streamlit adds a step for every change of the address, and one click can cause
// several: a new page and then its settings, or a setting and then the removal of those that it made meaningless.
// So only the first change after an action adds a step, and the others amend that step.
if (!Object.hasOwn(history, "pushState")) {
  let acted = false;
  const on = (type, listener) => addEventListener(type, listener, { capture: true, passive: true });
  for (const type of ["pointerdown", "click", "keydown", "input", "change", "drop"]) on(type, () => (acted = true));
  on("wheel", (event) => (acted ||= event.composedPath()[0] instanceof HTMLCanvasElement));
  on("popstate", () => (acted = false));
  history.pushState = (...step) => {
    History.prototype[acted ? "pushState" : "replaceState"].apply(history, step);
    acted = false;
  };
}
