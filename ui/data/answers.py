"""What the visitor has said about the files in hand: the options of `al.load` that differ from the guess."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

import assortlab as al

from ..server import settings

NEW: dict[str, Any] = {"features": "all"}
"""The options of a fresh upload."""
UNANSWERED: dict[str, Any] = {"index": None, "placeholder": "Choose"}


@dataclass
class Answers:
    options: dict[str, Any]
    save: Callable[[dict[str, Any]], None]
    key: str
    """The graph's key, for links."""

    def set(self, option: str, value: Any) -> None:
        self.update({option: value})

    def update(self, changes: dict[str, Any]) -> None:
        """None takes an answer back. Roles add to those of the other files."""
        options = self.options
        if "roles" in changes:
            changes = changes | {"roles": options.get("roles", {}) | changes["roles"]}
        for option in changes:
            options = al.projects.without_dependents(options, option)
        if isinstance(ticked := options.get("features"), list):
            taken = (changes.get("label"), changes.get("id"))
            options = options | {"features": [name for name in ticked if name not in taken] or "none"}
        self.options = {option: value for option, value in (options | changes).items() if value is not None}
        self.save(self.options)

    def clear(self) -> None:
        self.options = dict(NEW)
        self.save(self.options)

    def ask(self, widget: Callable[..., Any], label: str, option: str, guess: Any, **details: Any) -> Any:
        """A widget that shows the answer if there is one, and otherwise the guess."""
        value = self.options.get(option, guess)
        if widget is st.selectbox and value not in details["options"]:
            value, details = None, details | UNANSWERED
        key = f"import_{option}"
        return settings.show(widget, label, key, value, on_change=lambda new: self.set(option, new), **details)
