"""What the visitor has said about the files in hand: the options of `al.load` that differ from the guess."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from ..server import settings

LAYOUT = ("header", "source", "target", "node_header", "id")
UNANSWERED: dict[str, Any] = {"index": None, "placeholder": "Choose"}
_DEPENDENTS = {
    "edges": ("header", "source", "target", "weight", "decimal", "drop_bad_rows", "id"),
    "nodes": ("node_header", "id", "label", "missing", "drop_bad_rows", "drop_unlabelled"),
    "header": ("source", "target", "weight"),
    "node_header": ("id", "label", "missing"),
    "label": ("missing",),
    "source": ("drop_bad_rows",),
    "target": ("drop_bad_rows",),
    "weight": ("drop_bad_rows", "decimal"),
}


@dataclass
class Answers:
    options: dict[str, Any]
    save: Callable[[dict[str, Any]], None]
    key: str
    """The graph's key, for links."""

    def set(self, option: str, value: Any) -> None:
        self.options = still_valid(self.options, option) | {option: value}
        self.save(self.options)

    def clear(self) -> None:
        self.options = {}
        self.save(self.options)

    def ask(self, widget: Callable[..., Any], label: str, option: str, guess: Any, **details: Any) -> Any:
        """A widget that shows the answer if there is one, and otherwise the guess."""
        value = self.options.get(option, guess)
        if widget is st.selectbox and value not in details["options"]:
            value, details = None, details | UNANSWERED
        key = f"import_{option}"
        return settings.show(widget, label, key, value, on_change=lambda new: self.set(option, new), **details)


def still_valid(options: dict[str, Any], changed: str) -> dict[str, Any]:
    """Without the answers that depend on a changed option, or on the files of "edges" or "nodes"."""
    return {option: value for option, value in options.items() if option not in _DEPENDENTS.get(changed, ())}
