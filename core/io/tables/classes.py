"""From the values of a column to classes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable
from typing import NamedTuple

import numpy as np

from ... import limits
from ..._utils.arrays import Integers
from ...errors import listed
from ...graph import UNLABELLED
from .cells import SEVERAL, Column, as_text

SHEET_ERRORS = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"]
# How people, R, pandas and Excel write "no value". "None" and "Unknown" are often real classes, so they stay.
BLANKS = frozenset({"", "?", "na", "n/a", "nan", "null", "<na>", *map(str.lower, SHEET_ERRORS)})
MINUS_ONE = frozenset({"-1", "(1)", "1-"})  # Also as a spreadsheet's formats for money show it.
_DECLARES_LIST = re.compile(rf"{SEVERAL}|^[\[{{](['\"].*['\"])?[\]}}]$")
_MAY_LIST = re.compile(f"[;|,]|{_DECLARES_LIST.pattern}")


class Classes(NamedTuple):
    codes: Integers
    names: tuple[str, ...]
    notes: list[str]


def plain(text: str) -> str:
    """The form in which two spellings of one name are equal."""
    return " ".join(unicodedata.normalize("NFKC", _whole(text)).casefold().split()).rstrip(".")


def _whole(text: str) -> str:
    """pandas writes the class 1 as 1.0 as soon as one node has none, and NumPy as 1.000e+00."""
    if match := re.fullmatch(r"[-−]?(\d{1,15}\.0+|\d(\.\d+)?[eE]\+0\d)|−\d{1,15}", text):
        number = float(match[0].replace("−", "-"))
        return str(int(number)) if number.is_integer() else text
    return text


def classes_of(values: Column, where: str, missing: Iterable[str], keep: Container[str]) -> Classes:
    """A class code for each value. Case and spaces do not make a new class, which takes its commonest spelling.

    The values in `keep` are classes just as they are written.
    """
    encoded = as_text(values).combine_chunks().dictionary_encode()
    places, spellings = encoded.indices.to_numpy(), encoded.dictionary.to_pylist()
    counts = np.bincount(places, minlength=len(spellings)).tolist()
    absent = BLANKS | {plain(value) for value in missing}
    groups: dict[str, list[int]] = {}
    for place, spelling in enumerate(spellings):
        kept = _whole(spelling.strip()) in keep
        groups.setdefault(f"kept\0{_whole(spelling.strip())}" if kept else plain(spelling), []).append(place)
    # scikit-learn and PyG write -1 for unlabelled, but -1 and 1 alone are two classes.
    others = groups.keys() - MINUS_ONE - {"1"}
    if any(map(str.isdecimal, others)) and not any(re.match(r"[-(]", key) for key in others):
        absent |= MINUS_ONE
    unlabelled = [place for key in sorted(absent) for place in groups.pop(key, [])]
    limits.check_classes(len(groups), where)

    def commonest(group: list[int]) -> str:
        best = min(group, key=lambda place: (-counts[place], spellings[place].isupper(), spellings[place].strip()))
        return unicodedata.normalize("NFC", spellings[best].strip())

    if all(key.removeprefix("kept\0").removeprefix("-").isdecimal() for key in groups):
        spellings = list(map(_whole, spellings))
    named = dict(sorted((commonest(group), group) for group in groups.values()))
    code = np.full(len(spellings), UNLABELLED, np.int16)
    notes = []
    for number, (name, group) in enumerate(named.items()):
        code[group] = number
        if merged := sorted({unicodedata.normalize("NFC", spellings[place].strip()) for place in group} - {name}):
            notes.append(f"{listed(merged)} counted as the class {name!r}.")
    if marks := [spellings[place] for place in unlabelled if spellings[place].strip()]:
        notes.append(f"Nodes whose class is {listed(marks, 'or')} are unlabelled.")
    return Classes(code[places], tuple(named), notes)


def listed_classes(spellings: list[str]) -> dict[str, list[str]]:
    """The cells that list classes, with those.

    A cell does if its format or its brackets say so, if each part also stands alone, or if another cell has the same
    parts in another order.
    """
    marked = {text: re.split(f"{SEVERAL}|[;|,]", text.strip("[]{}")) for text in spellings if _MAY_LIST.search(text)}
    parts = {text: [part.strip(" '\"") for part in each if part.strip()] for text, each in marked.items()}
    alone = {plain(text) for text in spellings if text not in marked} if marked else set()
    orders = defaultdict(set)
    for each in parts.values():
        orders[frozenset(map(plain, each))].add(tuple(map(plain, each)))

    def is_list(text: str) -> bool:
        own = frozenset(map(plain, parts[text]))
        return bool(_DECLARES_LIST.search(text)) or (len(own) > 1 and (own <= alone or len(orders[own]) > 1))

    return {text: list(dict.fromkeys(each)) for text, each in parts.items() if is_list(text)}


def distinct_values(column: Column) -> set[str]:
    """The classes that a column would give, in plain form. Cut short once there are clearly too many."""
    return {plain(value) for value in as_text(column).unique()[: 8 * limits.CLASSES].to_pylist()} - BLANKS
