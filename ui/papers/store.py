"""The finished cells of the studies on this page."""

from pathlib import Path

import streamlit as st

import assortlab as al


@st.cache_resource(max_entries=1, show_spinner=False)
def _results(cache_folder: Path) -> al.sweeps.Results:
    """The file is read once. All visitors share it, and fill it in together."""
    return al.paper1.saved_results()


def results() -> al.sweeps.Results:
    return _results(al.datasets.cache_folder())
