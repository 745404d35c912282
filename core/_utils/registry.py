"""What the registries of scores and of classifiers have in common."""

import difflib
import hashlib
import importlib
import inspect
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from ..errors import InputError


@dataclass(frozen=True, kw_only=True)
class Method:
    """What the pickers and the help say about a score, a classifier or a part of one."""

    name: str
    title: str
    explanation: str = ""
    formula: str = ""
    citation: str = ""
    version: str = ""
    """Changes when the code does, so that stored results are not reused."""


Entry = TypeVar("Entry", bound=Method)


def code_version(function: Callable[..., Any]) -> str:
    """A digest of the file that defines the function, or of the function's identity if it has none."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    path = Path(code.co_filename if code else "")
    return hashlib.sha256(path.read_bytes() if path.is_file() else repr((function, code)).encode()).hexdigest()[:16]


@cache
def _import_modules(package: str) -> None:
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}")


class Registry(Generic[Entry]):
    """Methods by name. Each module of `package` is imported on first use, so a new method is one new file."""

    def __init__(self, kind: str, package: str) -> None:
        self._kind, self._package = kind, package
        self._entries: dict[str, Entry] = {}
        self._built_in: set[str] = set()

    def add(self, entry: Entry, module: str) -> None:
        """Add a method that `module` defines. A user's own may replace an earlier one of theirs, but none of ours."""
        if module.startswith(f"{self._package}."):
            self._built_in.add(entry.name)
        else:
            _import_modules(self._package)
            if entry.name in self._built_in:
                raise InputError(f"{entry.name!r} is a built-in {self._kind}. Give yours another name.")
        self._entries[entry.name] = entry

    def remove(self, name: str) -> None:
        """Forget a user's own method."""
        if name not in self._built_in:
            self._entries.pop(name, None)

    def all(self) -> dict[str, Entry]:
        _import_modules(self._package)
        return dict(self._entries)

    def get(self, name: str) -> Entry:
        entries = self.all()
        for spelling in (name, str(name).strip().lower()):
            if spelling in entries:
                return entries[spelling]
        close = difflib.get_close_matches(str(name).lower(), entries, n=3)
        advice = f"Did you mean {' or '.join(close)}?" if close else f"Choose from {', '.join(entries)}."
        raise InputError(f"There is no {self._kind} called {name!r}. {advice}")
