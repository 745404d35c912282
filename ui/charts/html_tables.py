"""HTML tables whose cells open Explore. Not being widgets, they can be drawn again and again as results come in."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import parse_qs, urlencode

import streamlit as st

from ..server import settings, shell, text

_HERE = Path(__file__).parent
_SCRIPT = (_HERE / "compare_links.js").read_text("utf-8")


def prepare() -> None:
    """Once a page, before any long work: the tables' style, and the way to Explore if a cell was clicked."""
    st.html(_HERE / "compare_tables.css")
    with st.container(key="explore-links"):
        listener = st.components.v2.component("explore_links", js=_SCRIPT)
        query = listener(key="explore_links", on_opened_change=lambda: None).opened
    if query:
        # No more than the visitor could type in the address bar.
        wanted = parse_qs(str(query).removeprefix("?"), keep_blank_values=True)
        for name in settings.current().keys() | wanted.keys():
            settings.write(name, wanted.get(name))
        shell.open_page("Explore")


def reading(dataset: str, *, loops: bool) -> dict[str, object]:
    """The settings that open a graph as its files have it, whatever the visitor last chose."""
    return {"dataset": dataset, "loops": loops, "weight": None, "log_weights": None, "layers": None}


def cell(content: str, about: str, explore: Mapping[str, object] | None) -> str:
    """HTML `content` with a tooltip, as a link to Explore with these settings if there are any."""
    if explore is None:
        return f'<span title="{text.html(about)}">{content}</span>'
    query = urlencode(settings.current(**explore), doseq=True)
    return f'<a class="opens-explore" href="./?{text.html(query)}" title="{text.html(about)}">{content}</a>'


def table(header_rows: list[str], rows: list[str], style: str = "") -> str:
    head, body = ("".join(f"<tr>{row}</tr>" for row in part) for part in (header_rows, rows))
    return f'<table class="{style}"><thead>{head}</thead><tbody>{body}</tbody></table>'


def show(style: str, *parts: str) -> None:
    st.html(f'<div class="figures {style}">{"".join(parts)}</div>')
