"""Bad input that a caller can offer to mend: questions, and rows that cannot be what they seem."""

import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from ..._utils.arrays import Integers
from ...errors import InputError, Stopped, listed, quoted
from ..options import OPTIONS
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
        super().__init__(self._with_ways(_as_arguments))

    @property
    def for_command_line(self) -> str:
        """The message, with flags in place of Python's arguments."""
        return self._with_ways(_as_flags)

    def _with_ways(self, spell: Callable[[Mapping[str, Any]], str]) -> str:
        ways = ", or ".join(map(spell, self.answers.values()))
        return f"{self.doubt} Choose with the option {self.option}: {ways}" if self.option else self.doubt


def _as_arguments(answer: Mapping[str, Any]) -> str:
    return " and ".join(f"{name}={value!r}" for name, value in answer.items())


def _as_flags(answer: Mapping[str, Any]) -> str:
    return shlex.join(word for name, value in answer.items() for word in OPTIONS[name].words(value))


class RowError(InputError):
    """Some rows cannot be read. The option `drop_bad_rows` leaves out `count` rows in all.

    That is advised only if they `are_slips`: a few rows, which say nothing that the user could want to keep.
    """

    def __init__(self, cause: str, count: int = 0, *, are_slips: bool = False) -> None:
        advice = ""
        if are_slips:
            rows = "it" if count == 1 else f"all {count:,} rows that cannot be read"
            advice = f" Or drop {rows} with the option drop_bad_rows (--drop-bad-rows)."
        super().__init__(cause + advice)
        self.cause, self.count, self.are_slips = cause, count, are_slips


class NotRead(InputError):
    """A file of a kind that holds no graph and no table. Among others in an archive, it is left out."""


class Fault(NamedTuple):
    """Rows that share a defect, described by the first of them."""

    rows: Integers
    cause: str
    remedy: str
    is_signal: bool = False
    """Whether the rows mean something, as negative weights do, and so are no slips however few."""


@contextmanager
def reading_as(kind: str, name: str) -> Iterator[None]:
    """Format libraries raise all sorts of exceptions on a damaged file; each is bad input."""
    try:
        yield
    except (InputError, MemoryError, Stopped):
        raise
    except Exception as error:
        detail = " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__
        raise InputError(f"{name} cannot be read as {kind}: {detail}. Save or export it again.") from error


def misshapen(table: Table, nodes: Column | None) -> Iterator[Fault]:
    """Rows that a separator inside a cell has made too long, and a row of totals. `nodes` are another file's ids."""
    if (last := len(table) - 1) < 0:
        return
    if table.widths is not None and len(table.columns) > 2:
        width = len(table.header or ()) or int(np.bincount(table.widths).argmax())
        extra = [~is_blank(column) for column in list(table.columns.values())[max(width, 2) :]]
        if len(rows := np.flatnonzero(np.any(extra, axis=0))):
            cells = listed(table.cells(rows[0]))
            cause = f"{table.where(rows[0])} has {table.widths[rows[0]]} cells where {width} are expected: {cells}"
            yield Fault(rows, cause, "Put a cell that holds the separator in quotes, or name the extra column.")
    word, *sums = table.cells(last) or [""]
    elsewhere = [*(column[:last] for column in table.columns.values()), *filter(None, [nodes])]
    if TOTAL.fullmatch(word) and number_like(chained([sums])).all() and not occurs(word, elsewhere):
        yield Fault(np.array([last]), f"{table.where(last)} is a row of totals, {listed([word, *sums])}", "Delete it.")


def false_ends(table: Table, ends: dict[str, Integers], ids: Column, known: Column | None) -> Iterator[Fault]:
    """Edges with an end that is no node. "NA" counts as a node if the node table lists it, or other ids are words."""
    is_mark = is_in(ids, NO_VALUE + SHEET_ERRORS)
    if is_mark.any() and known is None and not (number_like(ids) | is_blank(ids) | is_mark).all():
        is_mark = is_in(ids, SHEET_ERRORS)
    # A word or two among many numbers is a heading or a mark for "nobody", unless such words fill a whole column.
    words = ~flags(pc.ascii_is_decimal(ids)) & ~is_blank(ids)
    if len(ids) > 100 and 0 < words.sum() <= 3 and not any(words[end].all() for end in ends.values()):
        is_mark |= words & flags(pc.ascii_is_alpha(ids))
    both, as_text = "Give each edge both of its nodes", "Import the ids as text there, and save it again."
    for is_false, what, remedy in (
        (is_blank(ids), "empty", f"{both}; a node without edges belongs in the node table."),
        (is_mark & ~is_in(ids, known or []), "{}", f"{both}, or list it in a node table if it is one."),
        (matches(ids, _ROUNDED), "{}, a long id that a spreadsheet has rounded", as_text),
    ):
        if is_false.any() and len(rows := np.flatnonzero(np.any([is_false[end] for end in ends.values()], axis=0))):
            name = next(name for name, end in ends.items() if is_false[end[rows[0]]])
            value = ids[ends[name][rows[0]]].as_py()
            beside = listed([cell for cell in table.cells(rows[0]) if cell != value]) or "nothing"
            cause = f"{table.where(rows[0])}: {quoted(name)} is {what.format(quoted(value))}, beside {beside}"
            yield Fault(rows, cause, remedy)
