"""A judgement from the library, in a box whose colour and icon follow its tone."""

from collections.abc import Sequence

import streamlit as st

from ..server import text

_BOXES = {
    "good": (st.success, "check_circle"),
    "cross-validated": (st.info, "info"),
    "caution": (st.warning, "warning"),
    "helps": (st.success, "trending_up"),
    "unclear": (st.info, "trending_flat"),
    "hurts": (st.error, "trending_down"),
}


def show(tone: str, headline: str, notes: Sequence[str] = ()) -> None:
    """The headline in bold, and the notes under it. All are plain text."""
    box, icon = _BOXES[tone]
    box(f"**{text.markdown(headline)}**  \n{text.markdown(' '.join(notes))}", icon=f":material/{icon}:")
