"""Which column of a node table holds the class."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ... import limits
from ..._utils.odd_cells import are_few
from ...errors import listed, quoted
from ..tables import names
from ..tables.cells import Column, as_text, is_blank, is_in, is_number
from ..tables.classes import Classes, distinct_values
from ..tables.network import NodeList
from ..tables.numbers import has_fractions, mostly_numbers
from ..tables.problems import NO_VALUE, Question
from .rules import Finding, Guess

NO_LABEL = "none"
COLUMNS_COMPARED = 200
FEW_VALUES = 10
"""Up to this many different values may be classes, however few nodes have each."""
NEARLY_DISTINCT = 0.8
"""With this many different values for each filled cell, a column names nodes and does not group them."""
MOST_NUMBERS = 12
"""More different numbers than this may be a measurement."""
FEWEST_TO_TELL = 4
"""Fewer values than this are often all distinct, even if they are classes."""

_DISPLAY = ("label", "labels", "name", "title", "displayname", "fullname", "id", "nxname")
_BOOKKEEPING = ("timeset", "selected", "suid", "sharedname", "pos", "nodenames")
_DRAWING = ("size", "r", "g", "b", "z", "shape", "index", "x", "y", "color", "visibility", "opacity")
_OF_STRUCTURE = "degree|centrality|betweenn|closeness|pagerank|eccentricity|clustering|triangles|reciproc|^weight$"


class Attribute:
    """One column of a list of nodes."""

    def __init__(self, nodes: NodeList, name: str, *, beside_positions: bool) -> None:
        self.nodes, self.name, self.key, self.beside_positions = nodes, name, names.key(name), beside_positions
        self.cells = nodes.table.columns[name]
        self.size = len(distinct_values(self.cells))
        """The number of different values."""
        self.count = int(np.count_nonzero(~is_blank(self.cells)))
        """The number of filled cells."""

    @property
    def described(self) -> int:
        """The nodes that have a value other than NA, however many rows each has."""
        return len(self.nodes.ids.filter(~is_in(as_text(self.cells), ["", *NO_VALUE])).unique())

    @property
    def is_distinct(self) -> bool:
        return self.size == self.count or self.size > max(FEW_VALUES, NEARLY_DISTINCT * self.count)

    @property
    def repeats(self) -> bool:
        return self.size <= min(self.count / 2, limits.CLASSES)


def empty(column: Attribute) -> Finding[bool] | None:
    return None if column.size else Finding(False, "it is empty")


def display_name(column: Attribute) -> Finding[bool] | None:
    if column.name == column.nodes.display:
        return Finding(False, "the format shows it as the name")
    if column.key not in _DISPLAY or (count := column.described) < FEWEST_TO_TELL:
        return None
    is_rare = column.size >= count or column.size > max(FEW_VALUES, count / 2)
    return Finding(False, "it names the nodes") if is_rare else None


def kept_by_a_drawing_program(column: Attribute) -> Finding[bool] | None:
    if column.key in _BOOKKEEPING or (column.beside_positions and column.key in _DRAWING):
        return Finding(False, "it says how a node is drawn")
    return None


def computed_from_the_edges(column: Attribute) -> Finding[bool] | None:
    if re.search(_OF_STRUCTURE, column.name, re.IGNORECASE) and mostly_numbers(column.cells):
        return Finding(False, "it follows from the edges")
    return None


def measured_in_fractions(column: Attribute) -> Finding[bool] | None:
    return Finding(False, "it is a measurement") if column.size > MOST_NUMBERS and has_fractions(column.cells) else None


def describes_the_nodes(column: Attribute) -> Finding[bool]:
    return Finding(True, "it describes the nodes")


MAY_BE_CLASS: Guess[Attribute, bool] = Guess(
    [empty, display_name, kept_by_a_drawing_program, computed_from_the_edges, measured_in_fractions],
    [describes_the_nodes],
)


@dataclass
class Attributes:
    nodes: NodeList

    @cached_property
    def names(self) -> list[str]:
        found = self.nodes.attributes
        if len(found) > COLUMNS_COMPARED:
            return [name for name in found if names.key(name) in names.CLASSES] or found[:COLUMNS_COMPARED]
        return found

    @cached_property
    def columns(self) -> list[Attribute]:
        has_positions = {"x", "y"} <= set(map(names.key, self.names))
        return [Attribute(self.nodes, name, beside_positions=has_positions) for name in self.names]

    @cached_property
    def possible(self) -> list[Attribute]:
        return [column for column in self.columns if MAY_BE_CLASS.decide(column).answer]


def _candidates(columns: list[Attribute], evidence: str) -> Finding[list[str]] | None:
    return Finding([column.name for column in columns], evidence) if columns else None


def called_the_class(case: Attributes) -> Finding[list[str]] | None:
    name = names.first_named(case.names, names.SURE_CLASSES)
    return Finding([name], "the header calls it so") if name else None


def declared_by_the_format(case: Attributes) -> Finding[list[str]] | None:
    label = case.nodes.label
    return Finding([label], "the format keeps it there") if label and label in case.nodes.table.columns else None


def empty_column_of_classes(case: Attributes) -> Finding[list[str]] | None:
    return Finding([], "the column 'class' is empty") if "class" in case.nodes.table.columns else None


def labels_that_repeat(case: Attributes) -> Finding[list[str]] | None:
    found = [each for each in case.possible if each.name in ("label", "labels") and each.repeats and each.size > 1]
    return _candidates(found[:1], "it is called so, and its values repeat")


def values_that_repeat(case: Attributes) -> Finding[list[str]] | None:
    found = [each for each in case.possible if 1 < each.size <= limits.CLASSES and not each.is_distinct]
    return _candidates(found, "no other column has a few values that repeat")


def too_few_values_to_tell(case: Attributes) -> Finding[list[str]] | None:
    is_small = any(each.count < FEWEST_TO_TELL for each in case.possible)
    return _candidates(case.possible, "no other column describes the nodes") if is_small else None


def meant_as_the_class(case: Attributes) -> Finding[list[str]] | None:
    """A node table's only column, or one with a single value, is taken so that `IS_CLASS` can say what is wrong."""
    if not case.nodes.id_column:
        return None
    if len(case.possible) == 1 and not (case.possible[0].is_distinct and case.possible[0].count > FEW_VALUES):
        return _candidates(case.possible, "no other column describes the nodes")
    return _candidates([each for each in case.possible if each.size == 1], "no other column has values that repeat")


def display_names_that_repeat(case: Attributes) -> Finding[list[str]] | None:
    """GML and GEXF call the display name "label"."""
    found = [each for each in case.columns if each.name == case.nodes.display and each.repeats and each.size > 1]
    return _candidates(found, "its values repeat, and no other column's do")


def no_class(case: Attributes) -> Finding[list[str]]:
    return Finding([], "no column has a few values that repeat")


CLASS_COLUMNS: Guess[Attributes, list[str]] = Guess(
    [called_the_class],
    [declared_by_the_format],
    [empty_column_of_classes],
    [labels_that_repeat],
    [values_that_repeat],
    [too_few_values_to_tell],
    [meant_as_the_class],
    [display_names_that_repeat],
    [no_class],
)


def label_candidates(nodes: NodeList) -> Finding[list[str]]:
    """The columns that may be the class: one if that is clear, and none if there is no class."""
    return CLASS_COLUMNS.decide(Attributes(nodes))


@dataclass
class GuessedClass:
    """The only column that may be the class, and the classes that its `cells` give."""

    nodes: NodeList
    name: str
    cells: Column
    classes: Classes

    @cached_property
    def values(self) -> set[str]:
        return distinct_values(self.cells)

    @property
    def labelled(self) -> int:
        return int(np.count_nonzero(self.classes.codes >= 0))

    def question(self, holds: str = "") -> Question:
        holds = holds or f"{len(self.values)} values for {self.labelled:,} nodes"
        doubt = f"{self.nodes.table.name}: the column {quoted(self.name)} holds {holds}. Is it the class?"
        return Question(doubt, "label", {"It is": self.name, "No class": NO_LABEL})


def called_a_class_or_a_label(case: GuessedClass) -> Finding[bool] | None:
    is_called_so = case.name == case.nodes.label or names.key(case.name) in names.CLASSES
    return Finding(True, "it is called so") if is_called_so else None


def single_value(case: GuessedClass) -> Question | None:
    return case.question(f"only {listed(case.classes.names)}") if len(case.values) == 1 else None


def a_class_for_each_node(case: GuessedClass) -> Question | None:
    return case.question() if len(case.classes.names) == case.labelled >= FEWEST_TO_TELL else None


def numbers_that_may_measure(case: GuessedClass) -> Question | None:
    """Class codes count up from 0 or 1, or their column's name says so. An age or a size does neither."""
    numbers = set(filter(is_number, case.values))
    if case.nodes.table.header is None or not are_few(len(case.values - numbers), len(case.values)):
        return None
    are_codes = numbers <= set(map(str, range(-1, len(numbers) + 2))) or re.search(
        "(?i)class|cluster|communit", case.name
    )
    return None if are_codes or len(numbers) <= min(MOST_NUMBERS, case.labelled / 2) else case.question()


def makes_usable_classes(case: GuessedClass) -> Finding[bool]:
    return Finding(True, "it gives several classes")


IS_CLASS: Guess[GuessedClass, bool] = Guess(
    [called_a_class_or_a_label],
    [single_value, a_class_for_each_node, numbers_that_may_measure],
    [makes_usable_classes],
)
