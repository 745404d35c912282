"""Which column of an edge list is the weight.

The answer lists the possibilities, which include "none" if there is any doubt. The question is left until a graph is
built, so that the files can be read once and then weighted in several ways.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from ...errors import quoted
from ..tables import names
from ..tables.cells import as_text, is_in, matches
from ..tables.network import EdgeList
from ..tables.numbers import is_time, mostly_numbers, numbers, sample
from ..tables.table import SPACES
from .rules import Finding, Guess

Weights: TypeAlias = tuple[str, ...]

NEARLY_ALL_PAIRS = 0.4
"""A share of all ordered pairs of nodes. It is under a half, so that one triangle of a matrix reaches it."""
MANY_ZEROS = 0.2
FEWEST_TICKS = 4
SHORTEST_TICK = 10
"""A column holds timestamps if it never falls, rises `FEWEST_TICKS` times or more, and by over this on average."""
_YEAR = r"^(19|20)\d\d$"


@dataclass
class Attributes:
    edges: EdgeList

    @cached_property
    def numeric(self) -> list[str]:
        table = self.edges.table
        return [n for n in self.edges.attributes[:50] if mostly_numbers(table.columns[n]) and not is_time(table, n)]

    @cached_property
    def named(self) -> str | None:
        certain = names.first_named(self.edges.attributes, names.SURE_WEIGHTS)
        return certain or names.first_named(self.numeric, names.WEIGHTS)

    @cached_property
    def pair_count(self) -> int:
        return len(np.unique(self.edges.source * np.int64(len(self.edges.ids)) + self.edges.target))

    @property
    def has_names(self) -> bool:
        return not all(map(names.is_made_up, self.edges.table.header or ()))

    def places_after_the_ends(self, name: str) -> int:
        order = list(self.edges.table.columns)
        return order.index(name) - max(map(order.index, self.edges.ends or ()))

    def steps(self, name: str) -> np.ndarray:
        return np.diff(numbers(self.edges.table, name, "."))


def count_on_every_row_of_nodexl(case: Attributes) -> Finding[Weights] | None:
    if case.named and case.edges.ends == ("Vertex 1", "Vertex 2") and case.pair_count < len(case.edges.table):
        return Finding((case.named, "count", "none"), "NodeXL may write the number of a pair's rows on each of them")
    return None


def called_a_weight(case: Attributes) -> Finding[Weights] | None:
    return Finding((case.named,), "the header calls it so") if case.named else None


def zeros_in_a_long_matrix(case: Attributes) -> Finding[Weights] | None:
    table, nodes = case.edges.table, len(case.edges.ids)
    nearly_all = NEARLY_ALL_PAIRS * nodes * (nodes - 1)
    if not case.has_names or nodes <= 4 or len(table) < nearly_all or case.pair_count < nearly_all:
        return None
    zeros = [name for name in case.numeric if is_in(as_text(table.columns[name]), ["0", "0.0"]).mean() > MANY_ZEROS]
    return Finding((*zeros, "none"), "nearly every pair has a row, and 0 may mean no edge") if zeros else None


def no_column_called_a_weight(case: Attributes) -> Finding[Weights] | None:
    """Between spaces, unknown words may be a title that happens to have a word for each column."""
    table = case.edges.table
    header = table.header or ()
    if case.has_names and (table.delimiter != SPACES or names.known_words(header) or names.end_pairs(header)):
        return Finding((), "no column is called a weight")
    return None


def lone_number_after_the_ends(case: Attributes) -> Finding[Weights] | None:
    """Only `i j weight` is a convention; a number after `time i j` is as often a class or a place."""
    if case.has_names or len(case.numeric) != 1 or case.places_after_the_ends(name := case.numeric[0]) != 1:
        return None
    ticks = (steps := case.steps(name))[np.nan_to_num(steps) != 0]
    is_clock = len(ticks) >= FEWEST_TICKS and ticks.min() > 0 and ticks.mean() > SHORTEST_TICK
    if is_clock or matches(as_text(sample(case.edges.table.columns[name])), _YEAR).mean() > 0.9:
        return None
    return Finding((name,), f"{quoted(name)} is the only number, and follows the ends")


def unnamed_numbers(case: Attributes) -> Finding[Weights]:
    """A sorted column before the ends is a time or the number of the row."""
    possible = [n for n in case.numeric if case.places_after_the_ends(n) > 0 or np.any(case.steps(n) < 0)]
    if possible:
        return Finding(("none", *possible), "the columns have no names")
    return Finding((), "no other column holds an amount")


WEIGHTS: Guess[Attributes, Weights] = Guess(
    [count_on_every_row_of_nodexl],
    [called_a_weight],
    [zeros_in_a_long_matrix],
    [no_column_called_a_weight, lone_number_after_the_ends],
    [unnamed_numbers],
)
