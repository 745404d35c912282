"""Whether the only table lists edges, or things with features that have no edges at all."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from ..._utils.odd_cells import are_few
from ...errors import quoted
from ..tables import names
from ..tables.cells import as_text, is_blank, is_distinct
from ..tables.numbers import are_codes, distinct_cells, has_fractions, is_key, mostly_numbers
from ..tables.problems import NO_VALUE
from ..tables.table import Table
from .rules import Finding, Guess

COLUMNS_COMPARED = 50
NAMES_ROWS = 0.9
"""A column that refers to other rows has their ids in at least this share of its values."""
MANY_ROWS = 0.3
"""It must also refer to at least this share of the rows."""


@dataclass
class Lone:
    """A table under the header that it would have as a table of nodes. `label` is as the options give it."""

    table: Table
    label: str | int | None

    @cached_property
    def columns(self) -> list[str]:
        untitled = self.table.untitled()
        return [name for name in self.table.filled() if name not in untitled][:COLUMNS_COMPARED]

    @property
    def has_classes(self) -> bool:
        return bool(names.first_named(list(self.table.columns), names.SURE_CLASSES))


def names_two_ends(case: Lone) -> Finding[str] | None:
    """Features are often numbered too, as gene1 and gene2 are, but then there is a third."""
    for _, second in names.end_pairs(list(case.table.columns), letters=len(case.columns) < 5):
        if not (
            second.endswith("2")
            and f"{second[:-1]}3" in case.table.columns
            and has_fractions(case.table.columns[second])
        ):
            return Finding("edges", "its header names two ends")
    return None


def as_wide_as_long(case: Lone) -> Finding[str] | None:
    is_square = abs(len(case.table) - len(case.table.columns)) <= 1 and len(case.columns) > 2
    return Finding("edges", "it may be a matrix") if is_square and not (case.has_classes or case.label) else None


def rows_name_other_rows(case: Lone) -> Finding[str] | None:
    """As in a survey. Ages and other small numbers equal ids by chance, so with numeric ids two columns must agree."""
    columns = {name: case.table.columns[name] for name in case.columns}
    for key in [name for name in case.columns[:2] if is_key(columns[name]) and not has_fractions(columns[name])]:
        ids = distinct_cells(columns[key])
        values = (distinct_cells(column) for name, column in columns.items() if name != key)
        naming = [own for own in values if len(own & ids) >= max(NAMES_ROWS * len(own), MANY_ROWS * len(ids), 1)]
        if len(naming) >= (2 if mostly_numbers(columns[key]) and len(columns) > 2 else 1):
            return Finding("edges", f"other columns hold the ids in {quoted(key)}")
    return None


def class_is_given(case: Lone) -> Finding[str] | None:
    if case.label is not None and str(case.label) != "none" and (name := case.table.find(case.label)):
        return Finding("nodes", f"it has the class {quoted(name)}")
    return None


def ids_and_classes(case: Lone) -> Finding[str] | None:
    has_ids = names.first_named(case.columns, names.IDS)
    return Finding("nodes", "its header names ids and classes") if has_ids and case.has_classes else None


def measurements(case: Lone) -> Finding[str] | None:
    """Two or more columns of fractions, and at most one of ids. A titled column of whole numbers is no id."""
    table = case.table
    others = [name for name in case.columns if not has_fractions(table.columns[name])]
    if len(case.columns) - len(others) < 2:
        return None
    values = {name: distinct_cells(table.columns[name]) - {*NO_VALUE} for name in others}
    many = [name for name in others if len(values[name]) ** 2 > len(table)]
    ids = [n for n in many if table.header is None or names.is_id(n) or not mostly_numbers(table.columns[n])]
    if len(ids) > 1 or many[:2] == case.columns[:2] or any(values[a] & values[b] for a, b in combinations(others, 2)):
        return None
    return Finding("nodes", "it holds measurements, and no two columns of nodes")


def given_as_the_graph(case: Lone) -> Finding[str]:
    return Finding("edges", "it was given as the graph")


LONE_TABLE: Guess[Lone, str] = Guess(
    [names_two_ends],
    [as_wide_as_long, rows_name_other_rows],
    [class_is_given, ids_and_classes, measurements],
    [given_as_the_graph],
)


def _tells_rows_apart(table: Table, name: str) -> bool:
    """Whether the column's values are distinct. A few may be missing, and those rows are reported as errors later."""
    cells = as_text(table.columns[name])
    filled = cells.filter(~is_blank(cells))
    return is_distinct(filled) and len(filled) > len(cells) / 2 and are_few(len(cells) - len(filled), len(cells))


def distinct_and_called_an_id(table: Table) -> Finding[str | None] | None:
    named = (name for name in list(table.columns)[:COLUMNS_COMPARED] if names.is_id(name))
    found = next((name for name in named if _tells_rows_apart(table, name)), None)
    return Finding(found, "it is called like an id and names each row") if found else None


def distinct_names_in_the_first_column(table: Table) -> Finding[str | None] | None:
    for name in list(table.columns)[:1]:
        is_names = name in table.untitled() or not mostly_numbers(table.columns[name])
        if is_names and _tells_rows_apart(table, name):
            return Finding(name, "the first column names each row")
    return None


def distinct_codes(table: Table) -> Finding[str | None] | None:
    """Numbers such as 007 are no measurements."""
    codes = (name for name in list(table.columns)[:COLUMNS_COMPARED] if are_codes(as_text(table.columns[name])))
    found = next((name for name in codes if _tells_rows_apart(table, name)), None)
    return Finding(found, "it has a code for each row") if found else None


def no_ids(table: Table) -> Finding[str | None]:
    return Finding(None, "no column is plainly an id, and the option id names none")


OWN_IDS: Guess[Table, str | None] = Guess(
    [distinct_and_called_an_id], [distinct_names_in_the_first_column], [distinct_codes], [no_ids]
)
