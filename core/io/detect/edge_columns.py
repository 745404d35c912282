"""Which columns of a table are the two ends of an edge, and which is its weight."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, combinations, pairwise
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from ... import limits
from ..._utils.arrays import Floats
from ...errors import InputError, counted, listed, quoted
from ..options import Layout
from ..tables import names
from ..tables.cells import Column, as_text, chained, is_in, matches, numbered
from ..tables.network import EdgeList
from ..tables.numbering import number_ids
from ..tables.numbers import (
    DATE,
    distinct_cells,
    has_fractions,
    is_key,
    looks_like_time,
    mostly_numbers,
    numbers,
    sample,
)
from ..tables.problems import Question, false_ends, misshapen
from ..tables.table import Table
from .separators import SPACES

# As SNAP, KONECT and Matrix Market say it in a comment.
_DIRECTED = re.compile(r"(?im)^# *directed\b|^% *asym\b")
_UNDIRECTED = re.compile(r"(?i)\bundirected\b|^% *(sym|bip)\b|MatrixMarket.*symmetric")


def edge_list(table: Table, layout: Layout, known: Column | None = None, loners: Sequence[Column] = ()) -> EdgeList:
    """The edges in a table whose header is settled. `known` holds the ids of the node table, `loners` other nodes."""
    limits.check_rows(len(table), table.name)
    ends = find_ends(table, layout, known)
    ids, (source, target, *_) = number_ids([*(table.columns[name] for name in ends), *loners], table.name)
    others = [name for name in table.filled() if name not in ends and name not in table.untitled()]
    gephi_type = names.first_named(others, ["type"])
    kinds = set(map(names.key, as_text(table.columns[gephi_type]).unique().to_pylist())) if gephi_type else {""}
    if kinds <= {"directed", "undirected", "mixed"}:
        others = [name for name in others if names.key(name) not in ("type", "id", "label")]
    faults = (*false_ends(table, ends, ids, [source, target], known), *misshapen(table, known))
    weights = _weights(table, others, ends, len(ids))
    if not weights and (empty := names.first_named(list(table.columns), ["weight"])) and empty not in ends:
        table = table.noting(f"{table.name} was read without weights, since the column {quoted(empty)} is empty.")
    # The ends are numbered now, and their text is the bulk of a large file.
    emptied = {name: pa.chunked_array([], pa.string()) for name in ends}
    return EdgeList(
        table=replace(table, columns=table.columns | emptied, widths=None),
        ids=ids,
        source=source,
        target=target,
        attributes=tuple(others),
        ends=ends,
        weights=weights,
        directed=kinds != {"undirected"} and not _UNDIRECTED.search(table.comment),
        declares_directions=kinds == {"directed"} or bool(_DIRECTED.search(table.comment)),
        faults=faults,
    )


def find_ends(table: Table, layout: Layout, known: Column | None) -> tuple[str, str]:
    source = None if layout.source is None else table.get(layout.source, "source")
    target = None if layout.target is None else table.get(layout.target, "target")
    if source and source == target:
        raise InputError(f"{table.name}: the source and the target are both {quoted(source)}. Choose two columns.")
    if source and target:
        return source, target
    pairs = names.end_pairs(list(table.columns))
    if pairs and len(table.columns) > 3 and matches(as_text(table.columns[pairs[0][0]][:1]), DATE).any():
        # "from" and "to" are the dates of a period.
        pairs = names.end_pairs([name for name in table.columns if name not in pairs[0]])
    if given := source or target:
        partners = [name for pair in pairs if given in pair for name in pair]
        partners = partners or [pair[1 if source else 0] for pair in pairs] or _usable(table, known)
        partners = [name for name in partners if name != given]
        overlaps = {name: _overlap(table, (given, name)) for name in partners}
        partners = [name for name in partners if 2 * overlaps[name] >= max(overlaps.values())]
        if len(partners) != 1:
            role = "target" if source else "source"
            raise Question(f"{table.name}: which column is the {role}, {listed(partners, 'or')}?", role, partners)
        return source or partners[0], target or partners[0]
    if len(pairs) > 1 and known is not None:
        pairs = [pair for pair in pairs if _are_known(table, pair, known)] or pairs
    if pairs and (len(pairs) == 1 or known is None):
        return pairs[0]
    return _ends_by_values(table, pairs, known)


def _usable(table: Table, known: Column | None) -> list[str]:
    """Columns that could hold nodes. Each test is waived if it would leave fewer than two."""

    def is_time(name: str) -> bool:
        return looks_like_time(table.columns[name]) and not _are_known(table, [name], known)

    usable = table.filled() if len(table) else list(table.columns)
    for unlikely in (
        lambda name: name in table.untitled(),
        lambda name: names.first_named([name], (*names.WEIGHTS, *names.TIMES)),
        lambda name: has_fractions(table.columns[name]),
        is_time,
        lambda name: _numbers_the_edges(table, name, known),
    ):
        if len(usable) > 2 and len(likely := [name for name in usable[:50] if not unlikely(name)]) >= 2:
            usable = likely if unlikely is not is_time or _times_stand_apart(table, usable, likely) else usable
    if len(usable) < 2:
        raise InputError(
            f"{table.name} has fewer than two columns, and an edge list needs one for each end. "
            "Separate them with commas, semicolons, tabs or spaces."
        )
    return usable


def _numbers_the_edges(table: Table, name: str, known: Column | None) -> bool:
    """A titled column that counts the rows, and so far beyond the node table that it cannot count the nodes."""
    if table.header is None or known is None or len(known) > 0.5 * len(table) or not is_key(table.columns[name]):
        return False
    others = chained(column for other, column in list(table.columns.items())[:12] if other != name)
    is_counter = as_text(table.columns[name]) in [numbered(len(table), first) for first in (0, 1)]
    return is_counter and is_in(known, others).mean() >= 0.8


def _times_stand_apart(table: Table, usable: list[str], likely: list[str]) -> bool:
    """Phone numbers look like Unix times, but then the same ones stand in two columns."""
    return not any(_overlap(table, pair) for pair in pairwise(usable) if not set(pair) & set(likely))


class _Ends(NamedTuple):
    """Two columns read as the ends, and how well they join each other and the node table."""

    columns: tuple[str, str]
    shared: int
    overlap: float
    listed: float
    """The least share of either column's values that the node table lists."""
    cover: float
    """The least share of the node table that either column names."""

    @property
    def support(self) -> float:
        return max(self.overlap, self.cover)

    def beats(self, other: Self) -> bool:
        """By more than chance gives in a small table."""
        has_more = self.shared > 1.25 * other.shared + 2 * bool(other.shared)
        return self.support >= 0.4 and (has_more or (self.shared >= 8 and self.overlap > 1.25 * other.overlap))


def _ends_by_values(table: Table, named: list[tuple[str, str]], known: Column | None) -> tuple[str, str]:
    """The first two columns, unless two others join clearly better, as in a log whose rows are `time i j`."""
    usable = _usable(table, known)
    if len(usable) == 2 and (odd := names.first_named(usable, ("weight", "date", "time", "timestamp"))):
        raise Question(f"{table.name} has no second column of nodes, unless {quoted(odd)} is one.", "source", usable)
    is_keyed = known is None and names.key(usable[0]) in ("id", "nodeid") and is_key(table.columns[usable[0]])
    if is_keyed and (len(table) < 4 or not any(_overlap(table, pair) > 0.4 for pair in combinations(usable[:12], 2))):
        doubt = f"{table.name} seems to list nodes, not edges. Add an edge list, unless {listed(usable[:2])} are ends."
        raise Question(doubt, "source", {"They are the ends": {"source": usable[0], "target": usable[1]}})
    if len(pairs := named or list(combinations(usable[:12], 2))) == 1:
        return pairs[0]
    values = {name: distinct_cells(table.columns[name]) for name in {*chain(*pairs)}}
    found = {name: 0 if known is None else _known_count(cells, known) for name, cells in values.items()}

    def weighed(pair: tuple[str, str]) -> _Ends:
        one, other = (values[name] for name in pair)
        listed = min(found[name] / max(len(values[name]), 1) for name in pair)
        cover = min(found[name] for name in pair) / max(min(len(known or ()), len(table), 20_000), 1)
        return _Ends(pair, len(one & other), len(one & other) / max(len(one | other), 1), listed, cover)

    first, *others = map(weighed, pairs)
    others.sort(key=lambda ends: (ends.listed >= 0.9, ends.overlap + ends.cover), reverse=True)
    best, mixed = others[0], len({mostly_numbers(table.columns[name]) for name in first.columns}) > 1
    # In a survey every column beside the first is an end, which is asked about later.
    is_survey = first.overlap >= 0.5 and is_key(table.columns[first.columns[0]])
    rivals = [ends for ends in others if ends.beats(first) and not (is_survey and ends.columns[0] == first.columns[0])]
    # The first two lose unasked to the only pair that the node table lists, or to two columns of the same names.
    is_joined = best.listed >= 0.9 > first.listed and best.support >= 0.4 and best.shared >= first.shared
    if is_joined or (mixed and not first.shared and best.shared and not mostly_numbers(table.columns[best.columns[0]])):
        if not any(ends.listed >= best.listed and ends.support > 0.8 * best.support for ends in others[1:]):
            return best.columns
    elif not rivals and (first.shared or first.cover >= 0.4 or (table.header is None and not mixed)):
        return first.columns
    offered = {listed(ends.columns): ends for ends in [*(rivals or others)[:3], first]}
    counts = "; ".join(f"{title} share {counted(ends.shared, 'id')}" for title, ends in offered.items())
    answers = {title: dict(zip(("source", "target"), ends.columns, strict=True)) for title, ends in offered.items()}
    if is_survey:
        answers[f"{quoted(usable[0])} and all the others"] = {"source": usable[0], "target": "+".join(usable[1:])}
    raise Question(f"{table.name}: which columns hold the two nodes? {counts}.", "source", answers)


def _overlap(table: Table, pair: Sequence[str]) -> float:
    one, other = (distinct_cells(table.columns[name]) for name in pair)
    return len(one & other) / max(len(one | other), 1)


def _known_count(cells: set[str], known: Column) -> int:
    return len(known.filter(is_in(known, list(cells))).unique())


def _are_known(table: Table, columns: Sequence[str], known: Column | None) -> bool:
    return known is not None and all(_known_count(distinct_cells(table.columns[name]), known) for name in columns)


def _weights(table: Table, others: list[str], ends: tuple[str, str], nodes: int) -> tuple[str, ...]:
    if named := names.first_named(others, names.WEIGHTS[:-3]):
        return (named,)
    numeric = [name for name in others[:50] if mostly_numbers(table.columns[name]) and not is_time(table, name)]
    if named := names.first_named(numeric, names.WEIGHTS):
        return (named,)
    is_named = table.header is not None and not all(re.fullmatch(r"([VX]?\d+)?", title) for title in table.header)
    if is_named and not _may_be_title(table):
        # A matrix in long form has a row for every pair, and 0 for those without an edge.
        is_long = nodes > 4 and len(table) in (nodes**2, nodes**2 - nodes, (nodes**2 - nodes) // 2)
        zeros = [name for name in numeric if is_long and is_in(as_text(table.columns[name]), ["0", "0.0"]).mean() > 0.2]
        return (*zeros, "none") if zeros else ()
    order = list(table.columns)
    after = [name for name in numeric if order.index(name) > max(map(order.index, ends))]
    # A sorted column before the ends is a time or the number of the row.
    possible = [name for name in numeric if name in after or np.any(_steps(table.columns[name]) < 0)]
    # Only `i j weight` is a convention; a number after `time i j` is as often a class or a place.
    is_sure = not is_named and len(after) == len(numeric) == 1 and not _only_rises(table.columns[after[0]])
    return tuple(possible) if is_sure or not possible else ("none", *possible)


def _may_be_title(table: Table) -> bool:
    """Between spaces, a title of as many words as there are columns looks just like a header."""
    header = table.header or ()
    return table.delimiter == SPACES and not (names.known_words(header) or names.end_pairs(header))


def _steps(column: Column) -> Floats:
    return np.diff(numbers(Table.of("", {"cells": sample(column)}, 0), "cells", "."))


def _only_rises(column: Column) -> bool:
    """As the seconds since the start of a log do."""
    steps = _steps(column)
    return bool(np.all(steps >= 0) and np.count_nonzero(steps) >= 4 and steps.sum() > 10 * np.count_nonzero(steps))


def is_time(table: Table, name: str) -> bool:
    return names.key(name) in names.TIMES or looks_like_time(table.columns[name])
