"""Tabs whose choice is a setting, so that Back, a reload and a link bring back the open one."""

from collections.abc import Mapping

import streamlit as st

from ..server import internals, settings


def show(
    name: str, titles: Mapping[str, str], *, default: str | None = None, resets: str = ""
) -> dict[str, internals.TabContainer]:
    """The tab for each key of `titles`; only one is `open`. A change returns the setting `resets` to its default."""
    key = f"{name}-{next(iter(titles))}"

    def turned() -> None:
        settings.write(name, next(value for value, title in titles.items() if title == st.session_state[key]))
        if resets:
            settings.write(resets, None)

    chosen = settings.read(name, default or next(iter(titles)), lambda given: settings.one_of(titles, given))
    st.session_state[key] = titles[chosen]
    tabs = st.tabs(list(titles.values()), key=key, on_change=turned)
    settings.publish()
    return dict(zip(titles, tabs, strict=True))
