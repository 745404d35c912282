"""The types of reading option: how a value is checked, read from a command line, and written as one.

`assortlab --help` imports this, so it must not import NumPy.
"""

import argparse
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from numbers import Integral, Real
from typing import Any, NamedTuple

from ..errors import listed

ROLES = ("edges", "nodes", "features", "unused")


def _flag_and_value(flag: str, value: Any) -> list[str]:
    """A list repeats the flag. argparse would take a value that starts with a hyphen for another flag."""
    texts = map(str, value if isinstance(value, list | tuple) else [value])
    return [word for text in texts for word in ([f"{flag}={text}"] if text.startswith("-") else [flag, text])]


class OptionType(NamedTuple):
    takes: str
    """Ends the sentence "The option takes …"."""
    checked: Callable[[Any], Any]
    """Gives a value in the form in which it is kept, or raises ValueError."""
    argument: Mapping[str, Any]
    """For argparse's `add_argument`."""
    words: Callable[[str, Any], list[str]] = _flag_and_value
    """A flag and a value as they are typed."""


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _truth(value: Any) -> bool:
    if _is_collection(value) or value not in (True, False):
        raise ValueError
    return bool(value)


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError
    return value


def _count(value: Any) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < 1:
        raise ValueError
    return int(value)


def _column(value: Any) -> str | int:
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else _text(value)


def _moment(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | Real | date):
        raise ValueError
    return str(value)


def _columns(value: Any) -> str | int:
    return "+".join(str(_column(each)) for each in value) if isinstance(value, list | tuple) else _column(value)


def _values(value: Any) -> tuple[str, ...]:
    values = list(value) if _is_collection(value) else [value]
    if isinstance(value, Mapping) or any(map(_is_collection, values)):
        raise ValueError
    return tuple(map(str, values))


def _roles(value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping) or any(_text(role) not in ROLES for role in value.values()):
        raise ValueError
    return {_text(name): role for name, role in value.items()}


def _bins(value: Any) -> int | list[float] | None:
    """0 and "none" take back an earlier choice."""
    if _is_collection(value):
        if isinstance(value, Mapping) or not all(isinstance(cut, Real) for cut in value):
            raise ValueError
        return [int(cut) if isinstance(cut, Integral) else float(cut) for cut in value]
    if value in (0, "none"):
        return None
    if not isinstance(value, Integral) or int(value) < 2:
        raise ValueError
    return int(value)


def bins(text: str) -> int | list[float]:
    """As typed: a number of bins, or cut points with commas."""
    return int(text) if text.isdecimal() else [float(cut) for cut in text.split(",") if cut]


def yes_or_no(text: str) -> bool:
    if text.lower() not in ("yes", "no"):
        raise argparse.ArgumentTypeError(f"give yes or no, not {text!r}")
    return text.lower() == "yes"


class _AddRole(argparse.Action):
    def __call__(self, parser: Any, namespace: argparse.Namespace, text: Any, flag: str | None = None) -> None:
        name, _, role = text.rpartition("=")
        setattr(namespace, self.dest, (getattr(namespace, self.dest) or {}) | {name: role})


def one_of(choices: Sequence[str], metavar: str) -> OptionType:
    def checked(value: Any) -> str:
        if _text(value) not in choices:
            raise ValueError
        return value

    return OptionType(listed(choices, "or", len(choices)), checked, {"metavar": metavar})


COLUMN = OptionType("a column's name or its number from 1", _column, {"metavar": "COLUMN"})
COLUMNS = OptionType("a column's name or its number from 1, or a list of them", _columns, {"metavar": "COLUMN"})
MOMENT = OptionType("a date such as 2024-01-31, or a number", _moment, {"metavar": "DATE"})
COUNT = OptionType("a whole number from 1", _count, {"type": int, "metavar": "N"})
MARK = OptionType("text", _text, {"metavar": "MARK"})
VALUES = OptionType(
    "a value or a list of values",
    _values,
    {"action": "append", "metavar": "VALUE"},
)
SWITCH = OptionType(
    "True or False",
    _truth,
    {"action": "store_true", "default": None},
    lambda flag, is_on: [flag] if is_on else [],
)
ON_OR_OFF = OptionType(
    "True or False",
    _truth,
    {"action": argparse.BooleanOptionalAction},
    lambda flag, is_on: [flag if is_on else f"--no-{flag.removeprefix('--')}"],
)
YES_OR_NO = OptionType(
    "True or False",
    _truth,
    {"type": yes_or_no, "metavar": "yes|no"},
    lambda flag, is_so: [flag, "yes" if is_so else "no"],
)
YES_UNLESS_NO = YES_OR_NO._replace(argument={**YES_OR_NO.argument, "nargs": "?", "const": True})
FEATURES = VALUES._replace(words=lambda flag, wanted: _flag_and_value(flag, wanted or "none"))
BINS = OptionType(
    "a number of bins from 2, or a list of cut points",
    _bins,
    {"type": bins, "metavar": "N"},
    # The last comma tells one cut point from a number of bins.
    lambda flag, cuts: _flag_and_value(flag, "".join(f"{cut}," for cut in cuts) if _is_collection(cuts) else cuts),
)
ROLE_BY_NAME = OptionType(
    f'the role of each file or sheet, as in {{"Staff": "nodes"}}, out of {listed(ROLES)}',
    _roles,
    {"action": _AddRole, "metavar": "NAME=ROLE"},
    lambda flag, roles: _flag_and_value(flag, [f"{name}={role}" for name, role in roles.items()]),
)
