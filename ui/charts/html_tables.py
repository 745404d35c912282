"""HTML tables whose cells open Explore. Not being widgets, they can be drawn again and again as results come in."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import parse_qs, urlencode

import streamlit as st

from ..server import settings, shell, text

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def prepare() -> None:
    """Once a page, before any long work: the tables' style, and the way to Explore if a cell was clicked."""
    st.html(Path(__file__).with_suffix(".css"))
    with st.container(key="explore-links"):
        listener = st.components.v2.component("explore_links", js=_SCRIPT)
        query = listener(key="explore_links", on_opened_change=lambda: None).opened
    if query:
        # No more than the visitor could type in the address bar.
        shell.open_page("Explore", **parse_qs(str(query).removeprefix("?"), keep_blank_values=True))


def cell(content: str, about: str, explore: Mapping[str, object] | None) -> str:
    """HTML `content` with a tooltip, as a link to Explore with these settings if there are any."""
    if explore is None:
        return f'<span title="{text.html(about)}">{content}</span>'
    query = urlencode(settings.link_to("Explore", **explore), doseq=True)
    return f'<a class="opens-explore" href="./?{text.html(query)}" title="{text.html(about)}">{content}</a>'


def headings(*titles: str) -> str:
    return "".join(f'<th scope="col">{text.html(title)}</th>' for title in titles)


def row_name(name: str, about: str = "") -> str:
    return f'<th scope="row" title="{text.html(about)}">{text.html(name)}</th>' if name else "<td></td>"


def show(style: str, name: str, header: str, rows: Sequence[str], below: str = "") -> None:
    """`name` is for screen readers. The table scrolls by itself, also from the keyboard, where it does not fit."""
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    table = f"<table><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>"
    region = f'<div class="scroller" role="region" tabindex="0" aria-label="{text.html(name)}">{table}</div>'
    st.html(f'<div class="figures {style}">{region}{below}</div>')
