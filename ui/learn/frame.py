"""The order of the steps, and the page around them."""

import streamlit as st

from .. import graph_view
from ..server import settings
from . import beyond, edges, votes

STEPS = {
    step.name: step
    for step in (
        edges.ASSORTATIVITY,
        edges.SCORING,
        edges.REWEIGHTING,
        votes.VOTING,
        votes.INFERENCE,
        votes.HARM,
        beyond.UNLIKE,
        beyond.REWIRING,
        beyond.ACROSS,
    )
}
_NAMES = list(STEPS)
_HEIGHT = "clamp(460px, 100vh - 160px, 80vw)"
# On a phone, Next is a screen below the start of the text.
_BRING_TITLE_INTO_VIEW = 'document.querySelector(".st-key-lesson-title").scrollIntoView({ block: "nearest" });'


def show() -> None:
    tabs = {name: f"{number}\\. {step.tab}" for number, (name, step) in enumerate(STEPS.items(), 1)}
    name = settings.choice("lesson", "Step", tabs, widget=st.segmented_control, label_visibility="collapsed")
    step, place = STEPS[name], _NAMES.index(name)
    words, picture = st.container(key="lesson-page").columns([1, 2], gap="medium")
    with words:
        with st.container(key="lesson-title"):
            st.subheader(step.title, anchor=False)
            settings.run_script(f"/* {name} */ {_BRING_TITLE_INTO_VIEW}")
        scene = step.tell(step.store)
        with st.container(horizontal=True, key="lesson-buttons"):
            if place:
                st.button("Back", key="back", on_click=settings.write, args=("lesson", _NAMES[place - 1]))
            for following in _NAMES[place + 1 : place + 2]:
                label = f"Next: {STEPS[following].tab.lower()}"
                st.button(label, key="next", type="primary", on_click=settings.write, args=("lesson", following))
    with picture:
        graph_view.draw(scene, step.store, key="lesson-picture", height=_HEIGHT, controls=step.controls)
