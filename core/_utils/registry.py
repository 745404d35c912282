"""What the registries of scores and of classifiers have in common."""

import difflib
import hashlib
import importlib
import pkgutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from ..errors import InputError
from .parallel import thread_count


@dataclass(frozen=True, kw_only=True)
class Entry:
    """What the pickers and the help say about a score, a classifier or a part of one."""

    name: str
    title: str
    explanation: str = ""
    formula: str = ""
    citation: str = ""
    version: str = ""
    """Changes whenever the results may. Empty if nothing tells that, and stored results are then never reused."""


class Cost(NamedTuple):
    """What a method is expected to take on one graph: right within a factor of about three on a laptop's core."""

    once: float = 0
    """Seconds to compute a score, or to prepare a classifier for the graph."""
    per_split: float = 0
    """Seconds of one thread for each split."""
    memory: float = 0
    """Bytes at the peak, beyond the graph's own edge list, with every thread busy."""

    def seconds(self, splits: int = 1) -> float:
        """The time until this many splits are done, on all the threads."""
        return self.once + self.per_split * splits / max(min(thread_count(), splits), 1)

    def __add__(self, then: "Cost") -> "Cost":  # type: ignore[override]
        """One piece of work after another."""
        return Cost(self.once + then.once, self.per_split + then.per_split, max(self.memory, then.memory))


Registered = TypeVar("Registered", bound=Entry)


@cache
def _file_digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:16]


@cache
def _import_modules(package: str) -> None:
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}")


class Registry(Generic[Registered]):
    """Methods by name. Each module of `package` is imported on first use, so a new method is one new file."""

    def __init__(self, kind: str, package: str, choices: Callable[[dict[str, Registered]], str] = ", ".join) -> None:
        """`choices` lists the methods for an error message."""
        self._kind, self._package, self._choices = kind, package, choices
        self._entries: dict[str, Registered] = {}
        self._built_in: set[str] = set()

    def add(self, entry: Registered, module: str | None) -> None:
        """Add a method that `module` defines. A user's own may replace an earlier one of theirs, but none of ours."""
        if module and module.startswith(f"{self._package}."):
            self._built_in.add(entry.name)
            entry = replace(entry, version=_file_digest(str(sys.modules[module].__file__)))
        else:
            _import_modules(self._package)
            if entry.name in self._built_in:
                raise InputError(f"{entry.name!r} is a built-in {self._kind}. Give yours another name.")
        self._entries[entry.name] = entry

    def is_built_in(self, entry: Entry) -> bool:
        return entry.name in self._built_in and self._entries[entry.name] is entry

    def remove(self, name: str) -> None:
        """Forget a user's own method."""
        if name not in self._built_in:
            self._entries.pop(name, None)

    def all(self) -> dict[str, Registered]:
        _import_modules(self._package)
        return dict(self._entries)

    def get(self, name: str) -> Registered:
        entries = self.all()
        for spelling in (name, str(name).strip().lower()):
            if spelling in entries:
                return entries[spelling]
        close = difflib.get_close_matches(str(name).lower(), entries, n=1)
        guess = f"Did you mean {close[0]}? " if close else ""
        raise InputError(f"There is no {self._kind} called {name!r}. {guess}Choose from {self._choices(entries)}.")
