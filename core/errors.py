"""The two exceptions that the library raises on purpose, and the phrases that messages are made of."""

from collections.abc import Iterable
from typing import Any

ONE_CLASS = "A node can have only one class. For several, rank the nodes for each with `assortlab rank` or `al.rank`."


class InputError(ValueError):
    """Bad input. The message names the cause and, where there is one, the remedy."""


class Stopped(Exception):
    """A progress callback asked for the work to stop."""


def quoted(value: Any) -> str:
    """A value for a message, cut short if long."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(values: Any, word: str = "and", most: int = 6) -> str:
    """A sequence of values for a message: 'a', 'b' and 'c'."""
    parts = [quoted(value) for value in values[:most]]
    if len(values) > most:
        parts.append(f"{len(values) - most:,} more")
    return f" {word} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def in_words(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last
