"""Send a visitor's first screen before the rest, since a browser that starts Plotly shows nothing meanwhile."""

import streamlit as st

_SCRIPT = """
export default function ({ setTriggerValue }) {
  let frame = requestAnimationFrame(function look() {
    if (document.querySelector("[data-graph-drawn], .st-key-graph-ask")) setTriggerValue("shown", true);
    else frame = requestAnimationFrame(look);
  });
  return () => cancelAnimationFrame(frame);
}
"""
_reporter = st.components.v2.component("first_paint", js=_SCRIPT)


def awaits_picture() -> bool:
    """True until the browser has shown the graph once in the session, which runs the page again."""
    if st.session_state.get("_painted") or not st.context.url:
        return False
    _reporter(key="awaits-picture", on_shown_change=lambda: st.session_state.update(_painted=True))
    st.skeleton(height=320)
    return True
