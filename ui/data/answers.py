"""What the visitor has said about the files in hand: the options of `al.load` that differ from the guess."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from ..server import settings

LAYOUT = ("header", "source", "target", "node_header", "id")
UNANSWERED: dict[str, Any] = {"index": None, "placeholder": "Choose"}
_DEPENDENTS = {
    "edge files": ("header", "source", "target", "weight", "decimal", "drop_bad_rows", "id"),
    "node files": ("node_header", "id", "label", "missing", "drop_bad_rows", "drop_unlabelled"),
    "header": ("source", "target", "weight"),
    "node_header": ("id", "label", "missing"),
    "label": ("missing",),
    "source": ("drop_bad_rows",),
    "target": ("drop_bad_rows",),
    "weight": ("drop_bad_rows", "decimal"),
}


@dataclass
class Answers:
    options: dict[str, Any] = field(default_factory=dict)
    files: dict[str, list[str]] = field(default_factory=dict)
    key: str | None = None
    """The workspace's key for the graph that these answers gave, which a correction replaces."""

    def set(self, option: str, value: Any) -> None:
        self.forget_what_depends_on(option)
        self.options[option] = value

    def forget_what_depends_on(self, cause: str) -> None:
        for option in _DEPENDENTS.get(cause, ()):
            self.options.pop(option, None)

    def notice(self, which: str, file_ids: list[str]) -> None:
        """Answers about one set of files say nothing about another."""
        if self.files.get(which, []) != file_ids:
            self.forget_what_depends_on(which)
        self.files[which] = file_ids

    def ask(self, widget: Callable[..., Any], label: str, option: str, guess: Any, **details: Any) -> Any:
        """A widget that shows the answer if there is one, and otherwise the guess."""
        value = self.options.get(option, guess)
        if widget is st.selectbox and value not in details["options"]:
            value, details = None, details | UNANSWERED
        key = f"import_{option}"
        return settings.show(widget, label, key, value, on_change=lambda new: self.set(option, new), **details)


def current() -> Answers:
    return st.session_state.setdefault("_import", Answers())


def start(answers: Answers) -> Answers:
    st.session_state["_import"] = answers
    return answers
