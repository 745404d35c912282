"""Keeping users' text as text in a spreadsheet, in LaTeX, in Markdown and in a terminal."""

import re

# Text that already looks guarded is guarded again, so that a reader can always take off exactly one apostrophe.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-]([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
# Every usual separator is quoted, since a spreadsheet set to another one would start a new cell there.
_NEEDS_QUOTES = re.compile(r'[,;|"\t\r\n]|^[\s#%]|\s$')
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~$&]")
_LATEX = str.maketrans(
    {symbol: "\\" + symbol for symbol in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    # A bracket or a star that starts a row would be read as an argument of the line break before it.
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "*": "{*}"}
)


def is_formula(text: str) -> bool:
    """Whether a spreadsheet would run it. A number such as -1 is no formula."""
    return bool(FORMULA.match(text)) and not _SIGNED_NUMBER.fullmatch(text)


def field(text: str) -> str:
    """One CSV cell, behind an apostrophe if it is a formula."""
    if is_formula(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def printable(text: str) -> str:
    """With control characters, which a terminal would obey, spelled out."""
    return _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text)


def latex(text: str) -> str:
    return _CONTROLS.sub(" ", text).translate(_LATEX)


def markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", _CONTROLS.sub(" ", text))
