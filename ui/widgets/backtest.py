"""The column and the dates of a backtest, which the setting `backtest` holds as `splits=` takes them."""

import streamlit as st

import assortlab as al

from ..server import settings
from ..server.cache import cached

_ABOUT = (
    "The labelled nodes from before this date are known, and those from then on are tested. Write it as 2024-01-31. "
    "If the edges have dates, leave out the later ones under How it is read."
)

usual = cached(al.backtest_choices)


def pick(graph: al.Graph) -> str:
    offered = {each.column: each for each in usual(graph)}

    def parse(given: str) -> al.Backtest:
        if (found := al.Backtest.parse(given)) is None or found.column not in offered:
            raise ValueError(f"Write it as “{next(iter(offered.values()))}”.")
        return found

    chosen = settings.read("backtest", next(iter(offered.values())), parse)

    def write(new: al.Backtest) -> None:
        settings.write("backtest", str(new if new.before else offered[new.column]))

    if len(offered) > 1:
        settings.show(
            st.selectbox,
            "Date of a node",
            "backtest-column",
            chosen.column,
            on_change=lambda name: write(offered[name]),
            options=list(offered),
        )
    left, right = st.columns(2)
    with left:
        settings.show(
            st.text_input,
            "Known before",
            "backtest-before",
            chosen.before,
            on_change=lambda new: write(chosen._replace(before=new.strip())),
            help=_ABOUT,
        )
    with right:
        settings.show(
            st.text_input,
            "Tested until",
            "backtest-until",
            chosen.until or "",
            on_change=lambda new: write(chosen._replace(until=new.strip())),
            placeholder="The end",
        )
    return str(chosen)
