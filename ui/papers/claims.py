"""A paper's claim as a card."""

import streamlit as st

import assortlab as al

from ..server import text

_COLOURS = {"holds": "green", "partly": "orange", "fails": "red", "open": "gray"}


def card(number: int, claim: al.paper1.Claim, rule: str, aside: str = "") -> None:
    with st.container(gap="xsmall"):
        st.markdown(f"**{number}\\. {claim.statement}** :{_COLOURS[claim.finding]}-badge[{claim.verdict}]", help=rule)
        st.markdown(text.markdown(claim.evidence))
        if aside:
            st.caption(text.markdown(aside))
