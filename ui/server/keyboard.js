// Streamlit puts an open popover at the end of the document and leaves the focus on its button, so the keyboard would
// reach it only after the whole page. Here Tab goes from the button into it, and from either end of it back.
if (!window.assortlabKeyboard) {
  window.assortlabKeyboard = true;
  const last = selector => [...document.querySelectorAll(selector)].at(-1);
  const onKey = event => {
    const button = last("[data-testid=stPopoverButton][aria-expanded=true]");
    const body = last("[data-testid=stPopoverBody]");
    if (!button || !body) return;
    const focused = document.activeElement;
    if (event.key === "Escape" && body.contains(focused)) {
      // Unless it only closed a list inside the popover.
      setTimeout(() => button.ariaExpanded === "false" && button.focus(), 50);
    }
    if (event.key !== "Tab") return;
    const controls = [...body.querySelectorAll("a[href], button, input, textarea, [tabindex]")].filter(
      control => control.tabIndex >= 0 && !control.disabled && control.checkVisibility({ visibilityProperty: true }),
    );
    const leaving = focused === controls.at(event.shiftKey ? 0 : -1);
    const next = focused === button && !event.shiftKey ? controls[0] : leaving ? button : null;
    if (next) {
      event.preventDefault();
      next.focus();
    }
  };
  document.addEventListener("keydown", onKey, true);
}
