"""Whether a row gives more than one edge: in a survey, in an adjacency list, or with a list in a cell."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from ..._utils.odd_cells import are_few
from ...errors import listed, quoted
from ..tables import names
from ..tables.cells import Column, as_text, chained, column_of, flags, is_blank, is_in, numbered
from ..tables.network import EdgeList, NodeList
from ..tables.numbers import distinct_cells, is_key, is_time, mostly_numbers, sample
from ..tables.problems import NO_VALUE, Question
from ..tables.reshaping import BRACKETS
from ..tables.table import Table
from .rules import Finding, Guess

NAMED_RESPONDENTS = 0.3
"""A column holds the respondents if it has this share of its values in common with the answers."""
NUMBERED_RESPONDENTS = 0.7
"""The same for a column of numbers, which has many in common by chance."""
# The rest are the shares of some cells, or of their parts, that must be known nodes.
NEIGHBOURS_ARE_NODES = 0.8
PARTS_ARE_NODES = 0.7
PARTS_OF_MANY_LISTS_ARE_NODES = 0.3
"""Lower, since without a node table many nodes occur only inside the lists."""
NAMES_ARE_NODES = 0.5
NUMBERS_ARE_NODES = 0.9
_ORDINAL = r"\d+(st|nd|rd|th)?|first|second|third|(four|fif|six|seven|eigh|nin|ten)th"


@dataclass
class Header:
    table: Table
    source: str | int | None
    """As the options give it."""

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        return names.end_pairs(list(self.table.columns))

    @cached_property
    def series(self) -> list[list[str]]:
        """Columns whose names differ only in a number, such as friend1 and friend2, or Q2_1 and Q2_2."""
        by_stem: dict[str, list[str]] = {}
        for name in self.table.columns if self.table.header else ():
            question = re.match(r"Q\d+_", name)
            by_stem.setdefault(question[0] if question else re.sub(_ORDINAL, "", names.key(name)), []).append(name)
        return [
            group for stem, group in by_stem.items() if group[1:] and stem not in ("", "v", "x", "column", "unnamed")
        ]

    def respondents(self, series: list[str]) -> str | None:
        """The column with a value for each row that has the most in common with the series."""
        table = self.table
        named = set().union(*(distinct_cells(table.columns[name]) for name in series)) - {*NO_VALUE}
        others = [name for name in list(table.columns)[:50] if name not in (*series, *table.untitled())]
        values = {name: distinct_cells(table.columns[name]) for name in others if is_key(table.columns[name])}
        shares = {name: len(own & named) / len(own | named) for name, own in values.items()}
        if (best := max(shares, key=shares.__getitem__, default=None)) is None:
            return None
        least = NUMBERED_RESPONDENTS if mostly_numbers(table.columns[best]) else NAMED_RESPONDENTS
        return best if shares[best] >= least else None


def numbered_targets(case: Header) -> Finding[list[str]] | None:
    for source, target in case.pairs[:1]:
        for series in case.series:
            if target in series and source not in series:
                return Finding([source, *series], "the header numbers several targets")
    return None


def survey(case: Header) -> Finding[list[str]] | None:
    """Two columns such as node1 and node2 are the ends themselves."""
    for series in case.series:
        source = case.respondents(series) if len(series) > 2 or not case.pairs else None
        if source and case.source in (None, source):
            return Finding([source, *series], f"the numbered columns name the people in {quoted(source)}")
    return None


def one_target(case: Header) -> Finding[list[str]]:
    return Finding([], "no series of columns names nodes")


SURVEY_COLUMNS: Guess[Header, list[str]] = Guess([numbered_targets], [survey], [one_target])


@dataclass
class Rows:
    """`known` holds the ids of the node table."""

    table: Table
    known: Column | None

    def question(self, *, is_likely: bool) -> Question:
        row = int(np.argmin(is_blank(list(self.table.columns.values())[2])))
        doubt = f"{self.table.where(row)} has {listed(self.table.cells(row))}; rows differ in length."
        answers = {"A node and its neighbours": True, "One edge a row, with further columns": False}
        answers = answers if is_likely else dict(reversed(answers.items()))
        return Question(f"{doubt} Is it an adjacency list?", "adjacency_list", answers)


def every_column_has_a_name(case: Rows) -> Finding[bool] | None:
    table = case.table
    if table.header and (names.end_pairs(table.header) or set(table.untitled()).isdisjoint(table.filled()[2:])):
        return Finding(False, "the header names the columns")
    return None


def rows_of_one_length(case: Rows) -> Finding[bool] | None:
    columns = case.table.first_columns(50)
    if len(columns) < 3 or np.ptp(sum(~is_blank(column) for column in columns)) == 0:
        return Finding(False, "all rows have the same length")
    return None


def further_cells_may_be_neighbours(case: Rows) -> Question | None:
    columns = [as_text(sample(column)) for column in case.table.first_columns(50)]
    if not len(further := column_of(sorted(distinct_cells(chained(columns[2:]))))):
        return None
    nodes = chained([*columns[:2], *filter(None, [case.known])])
    is_likely = is_key(columns[0]) or is_in(further, nodes).mean() >= NEIGHBOURS_ARE_NODES
    return case.question(is_likely=True) if is_likely else None


def too_many_long_rows_for_slips(case: Rows) -> Question | None:
    table = case.table
    if table.header is None and table.widths is not None:
        long = int(np.count_nonzero(table.widths > np.bincount(table.widths).argmax()))
        return None if are_few(long, len(table)) else case.question(is_likely=False)
    return None


def further_cells_are_no_nodes(case: Rows) -> Finding[bool]:
    return Finding(False, "the further cells are no nodes")


IS_ADJACENCY_LIST: Guess[Rows, bool] = Guess(
    [every_column_has_a_name],
    [rows_of_one_length],
    [further_cells_may_be_neighbours, too_many_long_rows_for_slips],
    [further_cells_are_no_nodes],
)


@dataclass
class Reading:
    """The edges as they would be read. The rules below check that this leaves out no node that the table names."""

    edges: EdgeList
    own_nodes: NodeList | None
    ends: list[str]
    known: Column | None

    @cached_property
    def everyone(self) -> Column:
        return chained([self.edges.ids, *filter(None, [self.known])])


def cells_that_list_nodes(case: Reading) -> Question | None:
    """Ids that are no known node, but whose parts are."""
    edges = case.edges
    ids = edges.ids.filter(~flags(pc.ascii_is_alnum(edges.ids)))
    ids = ids if case.known is None else ids.filter(~is_in(ids, case.known))
    for mark in (*"|;,/\n&", " and ", " "):
        marked = sample(ids.filter(pc.match_substring(ids, mark)), 1000)
        are_many = mark in "|;," and case.known is None and 3 * len(marked) > len(edges.ids)
        least = PARTS_OF_MANY_LISTS_ARE_NODES if are_many else PARTS_ARE_NODES
        if len(marked) and _share_of_nodes_among_parts(marked, mark, case.everyone) >= least:
            is_list = is_in(edges.ids, marked)
            row = int(np.argmax(is_list[edges.source] | is_list[edges.target]))
            cell = edges.ids[(edges.target if is_list[edges.target[row]] else edges.source)[row]]
            doubt = f"{edges.table.where(row)}: {quoted(cell)} seems to list several nodes."
            return Question(doubt, "split", {f"Split at {mark!r}": mark, "It is one node": "none"})
    return None


def _share_of_nodes_among_parts(cells: Column, mark: str, nodes: Column) -> float:
    parts = column_of(pc.split_pattern(pc.utf8_rtrim(cells.combine_chunks(), mark[0]), mark).flatten())
    return float(np.mean(is_in(parts, nodes) | is_in(pc.utf8_trim(parts, BRACKETS), nodes)))


def one_node_a_cell(case: Reading) -> Finding[bool]:
    return Finding(False, "no cell is made of other nodes' ids")


HAS_LISTS: Guess[Reading, bool] = Guess([cells_that_list_nodes], [one_node_a_cell])


def unused_columns_of_nodes(case: Reading) -> Question | None:
    """Small numbers are often ids by chance, so a column of numbers must name many of the nodes."""
    edges, table, ends = case.edges, case.edges.table, case.ends
    columns = {name: table.columns[name] for name in edges.attributes[:50]}
    columns |= case.own_nodes.table.columns if case.own_nodes else {}
    found = {name: count for name, column in columns.items() if (count := _nodes_named(case, name, column))}
    if not found:
        return None
    is_survey = len(ends) > 2 or is_key(column_of(edges.source))
    many = max(4 if is_survey else 8, min(len(edges.ids), len(table), 20_000) / 2)
    sure = [name for name, count in found.items() if count >= (many if mostly_numbers(columns[name]) else 2)]
    if not sure:
        return None
    unused = list(found) if is_survey else sure
    doubt = f"{table.name}: besides {listed(ends)}, there are nodes in {listed(unused)}. Are they ends of edges?"
    ways = {"Further targets": [*ends[1:], *unused], "Leave them out": ends[1:]}
    return Question(doubt, "target", {way: {"source": ends[0], "target": "+".join(to)} for way, to in ways.items()})


def _nodes_named(case: Reading, name: str, column: Column) -> int:
    """How many nodes a column names. 0 if its values are not nodes, or if it copies an end or numbers the rows."""
    edges, top = case.edges, as_text(column[:99])
    if names.first_named([name], (*names.WEIGHTS, *names.IDS)) or (
        name in edges.attributes and is_time(edges.table, name)
    ):
        return 0
    copies = [edges.ids.take(end[:99]) for end in (edges.source, edges.target)]
    if top in copies or top in (numbered(len(top), 0), numbered(len(top), 1)):
        return 0
    values = column_of(sorted(distinct_cells(column) - {*NO_VALUE}))
    least = NUMBERS_ARE_NODES if mostly_numbers(column) else NAMES_ARE_NODES
    return len(values) if len(values) and is_in(values, case.everyone).mean() >= least else 0


def no_other_column_of_nodes(case: Reading) -> Finding[bool]:
    return Finding(False, "no other column is full of nodes")


HAS_FURTHER_TARGETS: Guess[Reading, bool] = Guess([unused_columns_of_nodes], [no_other_column_of_nodes])
