"""The datasets that load by name, a group at a time."""

import streamlit as st

import assortlab as al

from ..server import settings, shell, text

_ACROSS = 3


def show() -> None:
    entries = list(al.datasets.catalogue().values())
    groups = list(dict.fromkeys(entry.group for entry in entries))
    group = settings.choice("collection", "Collection", groups, widget=st.pills)
    shown = [entry for entry in entries if entry.group == group]
    for start in range(0, len(shown), _ACROSS):
        for entry, column in zip(shown[start : start + _ACROSS], st.columns(_ACROSS), strict=False):
            with column.container(border=True, height="stretch", gap="xsmall"):
                _card(entry)


def _extras(entry: al.datasets.Dataset) -> list[str]:
    has = {
        "Node features": entry.features,
        "Directions": entry.directions,
        al.counted(entry.splits, "published split"): entry.splits > 0,
        f"Usually scored by {al.export.METRIC_TITLES[entry.metric]}": entry.metric != "accuracy",
        "Sets to rank for": entry.sets is not None,
    }
    return [title for title, present in has.items() if present]


def _card(entry: al.datasets.Dataset) -> None:
    st.markdown(f"**{text.markdown(entry.title)}** `{entry.name}`")
    classes = f", {entry.classes} classes" if entry.classes else ""
    st.caption(f"{entry.nodes:,} nodes, {entry.edges:,} edges{classes}")
    if extras := _extras(entry):
        st.markdown(" ".join(f":gray-badge[{extra}]" for extra in extras))
    st.markdown(text.markdown(entry.shows))
    st.caption(text.markdown(f"Credit: {entry.credit}"))
    st.space("stretch")
    available = al.datasets.available(entry.name)
    if not (available or entry.public):
        files = ", ".join(f"`{file.path}`" for file in entry.files)
        st.caption(f"If you have a copy, put {files} in the folder that `ASSORTLAB_DATA` names.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        label, page = ("Explore", "Explore") if entry.classes else ("Rank its nodes", "Predict")
        if st.button(label, key=f"open {entry.name}"):
            settings.write("tab", None)
            shell.open_page(page, dataset=entry.name)
        if not available:
            st.caption(f"Needs a download of {entry.download_size / 1e6:.1f} MB")
