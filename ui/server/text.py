"""Escapes that keep a user's text (ids, classes, column, file and graph names) from being read as markup."""

import re
from html import escape

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$&]|:(?=\S)|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]|(?<=\d{3})[.)](?=\s|$)")
# Streamlit makes icons, links and arrows out of these after Markdown's own escapes are gone.
_REPLACED_LATER = re.compile(
    r"(?<=:)(?=[\w+/-]+:|//)|(?<=www)(?=\.)|(?<=\w@)(?=\w)|(?<!\S)(?=(?:<->?|->|--|[<>~]=)(?!\S))", re.IGNORECASE
)
_INVISIBLE_JOINER = "\u2060"


def markdown(value: object) -> str:
    """For everything Streamlit renders as Markdown: messages, captions, labels, tooltips and radio options."""
    lines = (_REPLACED_LATER.sub(_INVISIBLE_JOINER, line.strip()) for line in str(value).splitlines())
    return "  \n".join(_MARKUP.sub(r"\\\g<0>", line) for line in lines)


def html(value: object) -> str:
    """For HTML content and quoted attributes."""
    return escape(str(value))


def plotly(value: object) -> str:
    """For Plotly's titles, names, ticks and hover text, which understand some tags, `%{...}` and `$...$`."""
    return escape(str(value), quote=False).replace("%{", "&#37;{").replace("$", "&#36;")
