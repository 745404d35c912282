"""How the rows of a node table belong to the nodes of the edges. Each plausible way counts the nodes that it finds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from ..._utils.arrays import Integers
from ..._utils.stopping import checkpoint
from ...errors import InputError, listed, quoted
from ..files import stem
from ..options import MATCHES
from ..tables import names
from ..tables.cells import Column, as_text, chained, flags, is_blank, is_distinct, is_in, looked_up, numbered
from ..tables.network import NodeList
from ..tables.numbers import is_key, mostly_numbers
from ..tables.problems import Question
from ..tables.reshaping import on_side
from ..tables.spellings import folded, look_alikes, numbering, shifted
from ..tables.table import Table
from .node_columns import likely_id
from .rules import Finding, Guess

SHIFTS = {"plus-one": 1, "minus-one": -1}
CLOSE = 0.5
"""A way that finds this share of what the best one finds is offered beside it."""
AS_GOOD = 0.9
"""A column that finds this share of what the best one finds is its rival."""


class Join(NamedTuple):
    column: str
    match: str
    ids: Column
    """The node of each row, spelt as the edges spell it."""
    found: int
    """How many nodes of the edges get a row."""

    @property
    def is_by_row(self) -> bool:
        return self.match.startswith("row")


@dataclass
class Nodes:
    """The nodes of the edges, and the lists joined to them so far."""

    name: str
    ids: Column
    lists: list[NodeList]
    are_rows: bool
    """Whether the ids only number the rows of an array."""
    sides: tuple[str, str] | None

    @cached_property
    def keys(self) -> Column:
        return folded(self.ids)

    @cached_property
    def numbering(self) -> tuple[str | None, Integers]:
        return numbering(self.keys)


class Ways:
    """The ways to join one table. The usual one takes the likeliest column of ids as it is written."""

    def __init__(self, nodes: Nodes, table: Table, wanted: str | int | None, match: str | None) -> None:
        self.nodes, self.table, self.wanted, self.match = nodes, table, wanted, match
        self.usual = self._join(column := likely_id(table, wanted), "exact", as_text(table.columns[column]))
        self.is_named = wanted is not None or names.is_id(column)
        if len(table.columns) == 1 and not self.is_named and not is_key(self.usual.ids):
            # This is a list of classes, one a line. Any that equal an id do so by chance.
            self.usual = self.usual._replace(found=0)

    @property
    def best(self) -> Join:
        return self.ranked[0]

    @cached_property
    def ranked(self) -> list[Join]:
        """Every way, by how many nodes it finds. Among equals, ids beat row numbers, and a column called id wins."""
        table, columns = self.table, self._columns()
        joins = [self.usual, *(self._join(name, "exact", ids) for name, ids in list(columns.items())[1:])]
        if self.nodes.sides:
            joins += self.by_side.values()
        else:
            for name, ids in list(columns.items())[:5]:
                joins += self._respelt(name, ids) if len(table.columns) > 1 or is_key(ids) else []
            joins += self._by_row(next((name for name in columns if holds_names(table, name)), None))
        return sorted(joins, key=lambda join: (-join.found, join.is_by_row, not names.is_id(join.column)))

    @cached_property
    def close(self) -> list[Join]:
        """The other ways that find nearly as many nodes, and give some row another one."""
        close = [
            join for join in self.ranked if join.found > CLOSE * self.best.found and not join.ids.equals(self.best.ids)
        ]
        return [join for join in close if join.is_by_row or is_key(self.table.columns[join.column])]

    @cached_property
    def by_side(self) -> dict[str, Join]:
        """In a graph of two kinds of things, the table as a list of either kind."""
        sides = zip(self.nodes.sides or (), ("source", "target"), strict=False)
        return {side: self._join(self.usual.column, end, on_side(side, self.usual.ids)) for side, end in sides}

    def _columns(self) -> dict[str, Column]:
        """The columns that may hold the ids: the usual one, and any other key that is not a row number."""
        table, counters = self.table, [numbered(len(self.table), first) for first in (0, 1)]
        others = [name for name in table.filled()[:50] if self.wanted is None and is_key(table.columns[name])]
        others = [name for name in others if name not in table.untitled() or table.columns[name] not in counters]
        return {name: as_text(table.columns[name]) for name in (self.usual.column, *others)}

    def _join(self, column: str, match: str, ids: Column) -> Join:
        checkpoint()
        return Join(column, match, ids, int(np.count_nonzero(is_in(self.nodes.keys, folded(ids)))))

    def _respelt(self, column: str, ids: Column) -> Iterator[Join]:
        """Joins that first change the ids: by 1 up or down, through an earlier list's names, or to look-alikes."""
        (prefix, ends), (own_prefix, own) = self.nodes.numbering, numbering(folded(ids))
        for shift, step in SHIFTS.items() if prefix is not None and own_prefix == prefix else ():
            is_moved = np.sign(own.min() - ends.min()) == np.sign(own.max() - ends.max()) == step
            if is_moved or self.match == shift or self.nodes.are_rows:
                yield self._join(column, shift, shifted(ids, -step))
        for nodes in self.nodes.lists:
            texts = [as_text(cells) for cells in nodes.table.first_columns(20) if not mostly_numbers(cells)]
            for known in filter(is_distinct, filter(None, [nodes.file_ids, *texts])):
                yield self._join(column, "name", looked_up(folded(ids), folded(known), nodes.ids, ids))
        yield from (self._join(column, "alike", twins) for twins in look_alikes(ids, self.nodes.ids))

    def _by_row(self, names_column: str | None) -> list[Join]:
        """Joins by row number: the edges refer to rows, or the rows follow the order of an earlier list of nodes."""
        table, column, (prefix, ends) = self.table, names_column or self.usual.column, self.nodes.numbering
        numberings: list[Integers] = [np.arange(len(table))]
        if len(table.columns) == 1:
            # With one class a line, an empty line is a node without one.
            numberings.append(table.lines - (1 if table.header is None else 2))
        for rows in numberings if prefix == "" else []:
            if firsts := [first for first in (0, 1) if first <= ends.min() and ends.max() <= rows[-1] + first]:
                return [self._join(column, f"row-from-{first}", chained([rows + first])) for first in firsts]
        as_long = [each.ids for each in self.nodes.lists if len(each.ids) == len(table) and not names_column]
        return [self._join(column, "row-from-0", ids) for ids in as_long[:1]]

    def _offered(self) -> list[Join]:
        """The best few ways, the usual one and each side, unless two give every row the same node."""
        ways = [join for join in self.ranked if join.found > CLOSE * self.best.found]
        ways += [join for join in (self.usual, *self.by_side.values()) if join.found]
        return [join for n, join in enumerate(ways) if all(join.ids != other.ids for other in ways[:n])][:5]

    def question(self) -> Question:
        offered, best = self._offered(), self.best
        by_column = any(join.column != self.usual.column for join in offered)
        by_match = any(join.match != "exact" for join in offered)
        answers, counts = dict[str, Any](), []
        for join in offered:
            way = MATCHES[join.match]
            if by_column and not join.is_by_row:
                way = f"in {quoted(join.column)} {way}"
            answer = {"id": join.column if by_column else None, "match": join.match if by_match else None}
            answers[f"Match ids {way}"] = {option: value for option, value in answer.items() if value}
            counts.append(f"{way} finds {join.found:,}")
        if best.is_by_row and self.table.header is None:
            answers[f"The first row of {self.table.name} is a header"] = {"node_header": True}
        doubt = f"{self._doubt(by_match)} Of the {len(self.nodes.ids):,} nodes, matching ids {'; '.join(counts)}."
        return Question(doubt, "id" if by_column else "match", answers)

    def _doubt(self, by_match: bool) -> str:
        nodes, table, best = self.nodes, self.table, self.best
        if step := SHIFTS.get(best.match):
            first = nodes.numbering[1].min()
            return f"{nodes.name} seems to count its nodes from {first}, and {table.name} from {first + step}."
        if best.match == "alike":
            written = as_text(table.columns[best.column])
            row = int(np.argmax(flags(pc.not_equal(best.ids, written))))
            return f"{table.where(row)} has {quoted(written[row])}, where {nodes.name} has {quoted(best.ids[row])}."
        if by_match:
            return f"How do the {len(table):,} rows of {table.name} name the nodes of {nodes.name}?"
        return f"Which column of {table.name} names the nodes of {nodes.name}?"


def holds_names(table: Table, column: str) -> bool:
    cells = as_text(table.columns[column])
    is_text = names.is_id(column) or not (mostly_numbers(cells) or names.key(column) in names.CLASSES)
    return is_text and is_distinct(cells) and not is_blank(cells).any()


def ids_find_every_node(ways: Ways) -> Finding[Join] | None:
    if ways.is_named and ways.usual.found == len(ways.nodes.ids):
        return Finding(ways.usual, "they name every node")
    return None


def named_after_one_side(ways: Ways) -> Finding[Join] | None:
    for title in (ways.usual.column, stem(ways.table.name)):
        named = [join for side, join in ways.by_side.items() if names.key(title).startswith(names.key(side))]
        if len(named) == 1 and named[0].found:
            return Finding(named[0], f"{quoted(title)} is named after that side")
    return None


def nothing_finds_a_node(ways: Ways) -> InputError | None:
    return None if ways.best.found else _no_match(ways, ways.best)


def rows_of_an_array(ways: Ways) -> Finding[Join] | None:
    if ways.nodes.are_rows and (ways.best.is_by_row or (ways.best.match in SHIFTS and not _has_rival(ways))):
        return Finding(ways.best, "the edges come from a matrix or an array without names")
    return None


def edges_number_the_rows(ways: Ways) -> Finding[Join] | None:
    """The edges' numbers end at the last row, and the table has no numeric ids that they could mean instead."""
    nodes, best = ways.nodes, ways.best
    if not best.is_by_row or ways.close or (ways.is_named and mostly_numbers(ways.usual.ids)):
        return None
    if is_in(best.ids[-1:], nodes.keys)[0] or len(ways.table) in (len(each.ids) for each in nodes.lists):
        return Finding(best, "it has exactly one row for each node")
    return None


def only_other_names_match(ways: Ways) -> Finding[Join] | None:
    best = ways.best
    if (
        best.match == "name"
        and not ways.usual.found
        and best.found >= CLOSE * min(len(ways.table), len(ways.nodes.ids))
    ):
        return Finding(best, "no id matches, and these names do")
    return None


def clearly_finds_most(ways: Ways) -> Finding[Join] | None:
    if ways.best.match == "exact" and not _has_rival(ways):
        return Finding(
            ways.best, f"that finds {ways.best.found:,} of the {len(ways.nodes.ids):,} nodes, and no way more"
        )
    return None


def _has_rival(ways: Ways) -> bool:
    """Whether another column may hold the ids, although it finds no more nodes."""
    best, usual = ways.best, ways.usual
    if ways.is_named:
        return best.column != usual.column and bool(usual.found or not names.is_id(best.column))
    if names.is_id(best.column) or len(ways.table.filled()) <= 2:
        return False
    others = [
        join for join in ways.close if not join.is_by_row and join.match != "alike" and join.column != best.column
    ]
    # The first column usually holds the ids. Another that matches may just be a row number or a rank.
    is_usual = best.column == usual.column and names.key(best.column) not in ("rank", "order")
    may_count_rows = not is_usual and any(join.is_by_row for join in ways.close)
    return may_count_rows or any(join.found >= AS_GOOD * best.found for join in others)


JOIN: Guess[Ways, Join] = Guess(
    [ids_find_every_node],
    [named_after_one_side],
    [nothing_finds_a_node],
    [rows_of_an_array],
    [edges_number_the_rows, only_other_names_match, clearly_finds_most],
    ask=Ways.question,
)


def find_join(ways: Ways, *, is_only: bool) -> Finding[Join]:
    """Among several tables, the option `match` holds for those that it suits. A given way needs no evidence."""
    nodes, table = ways.nodes, ways.table
    if not (len(table) and len(nodes.ids)):
        return Finding(ways.usual, "")
    given = next((join for join in ways.ranked if join.match == ways.match), None) if ways.match else None
    if not given and is_only and ways.match not in (None, "alike"):
        raise InputError(f"{table.name} cannot be matched with {nodes.name} {MATCHES[ways.match or '']}.")
    is_suited = given and (is_only or (given.found >= ways.usual.found and not named_after_one_side(ways)))
    join, evidence = Finding(given, "") if given and is_suited else JOIN.decide(ways)
    if not join.found or (nodes.are_rows and not (is_in(folded(join.ids), nodes.keys) | is_blank(join.ids)).all()):
        raise _no_match(ways, join)
    return Finding(join, evidence)


def _no_match(ways: Ways, join: Join) -> InputError:
    nodes, table = ways.nodes, ways.table
    if not join.found and any(map(is_key, table.columns.values())):
        own, theirs = (listed(ids[:3].to_pylist()) for ids in (join.ids, nodes.ids))
        cause = f"No id in {table.name} ({own}) is a node in {nodes.name} ({theirs})"
        return InputError(f"{cause}. Choose other columns, or write the ids alike in both.")
    cause = f"has {len(table):,} rows that do not name the {len(nodes.ids):,} nodes of {nodes.name}"
    return InputError(f"{table.name} {cause}. Give each row its node's id, or list every node in their order.")
