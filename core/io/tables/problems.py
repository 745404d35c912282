"""Bad input that a caller can offer to mend: questions, and rows that cannot be what they seem."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from ..._utils.arrays import Integers
from ...errors import InputError, listed, quoted
from .cells import Column, chained, flags, is_blank, is_in, matches, number_like, occurs
from .classes import SHEET_ERRORS
from .table import Table

NO_VALUE = ["NA", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL", "null", "None", "?", "-"]
_ROUNDED = r"^\d([.,]\d{1,5})?E\+(1[1-9]|[2-9]\d)$"
TOTAL = re.compile(r"(?i)((grand )?totals?|sum|summe|gesamt):?")


class Question(InputError):
    """Several readings are plausible. `doubt` says which, and `answers` gives each a title and its options of `load`.

    `choices` lists values of `option`, or maps a title to such a value or to a dict of options.
    """

    def __init__(self, doubt: str, option: str = "", choices: Sequence[str] | Mapping[str, Any] = ()) -> None:
        titled = choices if isinstance(choices, Mapping) else {choice: choice for choice in choices}
        self.answers = {title: value if isinstance(value, dict) else {option: value} for title, value in titled.items()}
        self.doubt, self.option = doubt, option
        ways = ", or ".join(" ".join(starmap(_typed, answer.items())) for answer in self.answers.values())
        super().__init__(f"{doubt} Choose with the option {option}: {ways}" if option else doubt)


def _typed(option: str, value: Any) -> str:
    """An option as it is typed on the command line."""
    if isinstance(value, dict):
        value = [f"{name}={role}" for name, role in value.items()]
    words = value if isinstance(value, list) else [("no", "yes")[value] if isinstance(value, bool) else str(value)]
    flag = {"roles": "role", "layers": "layer"}.get(option, option.replace("_", "-"))
    return " ".join(f"--{flag} {shlex.quote(word)}" for word in words)


class RowError(InputError):
    """Some rows cannot be read. The option `drop_bad_rows` leaves them out."""

    def __init__(self, cause: str, count: int = 0) -> None:
        rows = "it" if count == 1 else f"all {count:,} such rows"
        super().__init__(f"{cause} Or drop {rows} with the option drop_bad_rows (--drop-bad-rows)." if count else cause)
        self.cause, self.count = cause, count


class Fault(NamedTuple):
    """Rows that share a defect, described by the first of them."""

    rows: Integers
    cause: str
    remedy: str

    def refuse(self) -> RowError:
        return RowError(f"{self.cause}. {self.remedy}", len(self.rows))


@contextmanager
def reading_as(kind: str, name: str) -> Iterator[None]:
    """Format libraries raise all sorts of exceptions on a damaged file; each is bad input."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        detail = " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__
        raise InputError(f"{name} cannot be read as {kind}: {detail}. Save or export it again.") from error


def misshapen(table: Table, nodes: Column | None) -> list[Fault]:
    """Rows that are too long, and a row of totals. `nodes` are the ids in the other file."""
    return [*_overflowing(table), *_totals(table, nodes)] if len(table) else []


def false_ends(
    table: Table, ends: tuple[str, str], ids: Column, places: list[Integers], known: Column | None
) -> list[Fault]:
    """Edges with an end that is no node. NA is one if the node table lists it, or if other ids are words too."""
    is_mark = is_in(ids, NO_VALUE + SHEET_ERRORS)
    if is_mark.any() and known is None and not (number_like(ids) | is_blank(ids) | is_mark).all():
        is_mark = is_in(ids, SHEET_ERRORS)
    # A word or two among many numbers is a heading or a mark for "nobody", unless such words fill a whole column.
    words = ~flags(pc.ascii_is_decimal(ids)) & ~is_blank(ids)
    if len(ids) > 100 and 0 < words.sum() <= 3 and not any(words[end].all() for end in places):
        is_mark |= words & flags(pc.ascii_is_alpha(ids))
    if is_mark.any():
        is_mark &= ~is_in(ids, known or [])
    both_nodes = "Give each edge both of its nodes"
    kinds = (
        (is_blank(ids), "empty", f"{both_nodes}; a node without edges belongs in the node table."),
        (is_mark, "{}", f"{both_nodes}, or list it in a node table if it is one."),
        (
            matches(ids, _ROUNDED),
            "{}, a long id that a spreadsheet has rounded",
            "Import the ids as text there, and save it again.",
        ),
    )
    faults = []
    for is_false, what, remedy in kinds:
        if is_false.any() and len(rows := np.flatnonzero(is_false[places[0]] | is_false[places[1]])):
            end = 0 if is_false[places[0][rows[0]]] else 1
            value = ids[places[end][rows[0]]].as_py()
            beside = listed([cell for cell in table.row(rows[0]) if cell and cell != value]) or "nothing"
            cause = f"{table.where(rows[0])}: {quoted(ends[end])} is {what.format(quoted(value))}, beside {beside}"
            faults.append(Fault(rows, cause, remedy))
    return faults


def _overflowing(table: Table) -> list[Fault]:
    """Rows with more cells than the header or most rows have. A separator inside a cell has shifted them."""
    if table.widths is None:
        return []
    width = table.header_width or int(np.bincount(table.widths[:1000]).argmax())
    extra = np.zeros(len(table), bool)
    for column in list(table.columns.values())[max(width, 2) :]:
        extra |= ~is_blank(column)
    if not len(rows := np.flatnonzero(extra)):
        return []
    cells = listed(table.cells(rows[0]))
    cause = f"{table.where(rows[0])} has {table.widths[rows[0]]} cells where {width} are expected: {cells}"
    return [Fault(rows, cause, "Put a cell that holds the separator in quotes, or name the extra column.")]


def _totals(table: Table, nodes: Column | None) -> list[Fault]:
    last = len(table) - 1
    word, *sums = table.cells(last) or [""]
    if not (TOTAL.fullmatch(word) and number_like(chained([sums])).all()):
        return []
    elsewhere = [column[:last] for column in table.columns.values()] + ([] if nodes is None else [nodes])
    if occurs(word, elsewhere):
        return []
    return [Fault(np.array([last]), f"{table.where(last)} is a row of totals, {listed([word, *sums])}", "Delete it.")]
