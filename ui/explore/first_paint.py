"""Send a visitor's first screen in steps, since a browser that loads Plotly or draws charts shows nothing meanwhile."""

import streamlit as st

_SHOWN = {"graph": "[data-graph-drawn], .st-key-graph-ask", "curves": ".st-key-curves .main-svg, .st-key-no-curves"}
_SCRIPT = """
export default function ({ data: selector, setTriggerValue }) {
  let frame = requestAnimationFrame(function look() {
    if (document.querySelector(selector)) setTriggerValue("shown", true);
    else frame = requestAnimationFrame(look);
  });
  return () => cancelAnimationFrame(frame);
}
"""
_reporter = st.components.v2.component("first_paint", js=_SCRIPT)


def is_pending() -> bool:
    return bool(st.context.url) and len(st.session_state.get("_painted", ())) < len(_SHOWN)


def awaits(part: str) -> bool:
    """True until the browser has shown this part once in the session, which runs the page again."""
    shown: set[str] = st.session_state.setdefault("_painted", set())
    if part in shown or not st.context.url:
        return False
    _reporter(key=f"awaits-{part}", data=_SHOWN[part], on_shown_change=lambda: shown.add(part))
    st.skeleton(height=320)
    return True
