"""Which columns of a table are the two ends of an edge, and which is its weight."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ...errors import InputError
from ..options import Layout
from ..tables import names
from ..tables.cells import Column, as_text, flags, listed, quoted
from ..tables.network import EdgeList
from ..tables.numbering import number_ids
from ..tables.numbers import has_fractions, looks_like_time, mostly_numbers, sample
from ..tables.problems import Question, false_ends, misshapen
from ..tables.table import Table
from .separators import SPACES


def edge_list(table: Table, layout: Layout, known: Column | None = None) -> EdgeList:
    """The edges in a table whose header is settled. `known` holds the ids of the node table."""
    limits.check_rows(len(table), table.name)
    ends = find_ends(table, layout, known)
    ids, (source, target) = number_ids([table.columns[name] for name in ends], table.name)
    others = [name for name in table.filled() if name not in ends and name not in table.untitled()]
    gephi_type = names.first_named(others, ["type"])
    kinds = (
        {names.key(kind) for kind in as_text(table.columns[gephi_type]).unique().to_pylist()} if gephi_type else {""}
    )
    if kinds <= {"directed", "undirected", "mixed"}:
        others = [name for name in others if names.key(name) not in ("type", "id", "label")]
    undirected = kinds == {"undirected"} or re.search(r"(?i)\bundirected\b|^% *sym\b", table.comment)
    faults = (*false_ends(table, ends, ids, [source, target], known), *misshapen(table, known))
    weights = _weights(table, others, ends)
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
        directed=not undirected,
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
        pairs = [pair for pair in pairs if _known_share(table, pair, known) > 0] or pairs
    if pairs and (len(pairs) == 1 or known is None):
        return pairs[0]
    return _ends_by_values(table, pairs, known)


def _usable(table: Table, known: Column | None) -> list[str]:
    """Columns that could hold nodes. Each test is waived if it would leave fewer than two."""

    def is_time(name: str) -> bool:
        return looks_like_time(table.columns[name]) and not (known and _known_share(table, [name], known))

    usable = table.filled() if len(table) else list(table.columns)
    for unlikely in (
        lambda name: name in table.untitled(),
        lambda name: names.first_named([name], (*names.WEIGHTS, *names.TIMES)),
        lambda name: has_fractions(table.columns[name]),
        is_time,
    ):
        if len(usable) > 2 and len(likely := [name for name in usable[:50] if not unlikely(name)]) >= 2:
            usable = likely if unlikely is not is_time or _times_stand_apart(table, usable, likely) else usable
    if len(usable) < 2:
        raise InputError(
            f"{table.name} has fewer than two columns, and an edge list needs one for each end. "
            "Separate them with commas, semicolons, tabs or spaces."
        )
    return usable


def _times_stand_apart(table: Table, usable: list[str], likely: list[str]) -> bool:
    """Phone numbers look like Unix times, but then the same ones stand in two columns."""
    return not any(_overlap(table, pair) for pair in pairwise(usable) if not set(pair) & set(likely))


def _ends_by_values(table: Table, named: list[tuple[str, str]], known: Column | None) -> tuple[str, str]:
    """The first two columns, unless the values say otherwise, as in a log whose rows are `time i j`."""
    usable = _usable(table, known)
    if len(usable) == 2 and (odd := names.first_named(usable, ("weight", "date", "time", "timestamp"))):
        raise Question(f"{table.name} has no second column of nodes, unless {quoted(odd)} is one.", "source", usable)
    pairs = named or list(pairwise(usable))
    if len(pairs) == 1:
        return pairs[0]
    first = pairs[0]
    if not named and _is_relation(table, *usable[:3]):
        if known is not None and _known_share(table, first[1:], known) == 0:
            return usable[0], usable[2]
        doubt = f"{table.name}: is the other end of an edge in {listed(usable[1:3], 'or')}?"
        raise Question(doubt, "target", usable[1:3])
    if known is not None:
        matching = [pair for pair in pairs if _known_share(table, pair, known) >= 0.9]
        if matching == [first] and min(len(_values(table, name)) for name in first) > 1:
            return first
        # A constant weight of 1 is also an id, but it does not vary as an end does.
        if matching and first not in matching and min(len(_values(table, name)) for name in matching[0]) > 1:
            if len(matching) == 1 and _overlap(table, matching[0]) >= _overlap(table, first):
                return matching[0]
            pairs = [first, *matching]
    rival = max(pairs[1:], key=lambda pair: _overlap(table, pair))
    same_kind = mostly_numbers(table.columns[first[0]]) == mostly_numbers(table.columns[first[1]])
    own, other = _overlap(table, first), _overlap(table, rival)
    if not same_kind and not own and other:
        return rival
    if same_kind and not (other >= 0.4 and other > 2 * own) and (own or table.header is None):
        return first
    doubt = f"{table.name}: which columns hold the two nodes, {listed(first)} or {listed(rival)}?"
    raise Question(doubt, "source", usable)


def _is_relation(table: Table, one: str, middle: str, other: str) -> bool:
    """As in `ann likes bo`."""
    is_text = not mostly_numbers(table.columns[middle])
    return is_text and not _overlap(table, (one, middle)) and _overlap(table, (one, other)) > 0


def _values(table: Table, name: str) -> set[str]:
    return set(as_text(sample(table.columns[name], 20_000)).unique().to_pylist()) - {""}


def _overlap(table: Table, pair: Sequence[str]) -> float:
    one, other = (_values(table, name) for name in pair)
    return len(one & other) / max(len(one | other), 1)


def _known_share(table: Table, columns: Sequence[str], known: Column) -> float:
    """The least share of a column's distinct values that are ids in the node table."""
    values = [pa.array(list(_values(table, name)) or [""]) for name in columns]
    return min(float(flags(pc.is_in(each, value_set=known.combine_chunks())).mean()) for each in values)


def _weights(table: Table, others: list[str], ends: tuple[str, str]) -> tuple[str, ...]:
    if named := names.first_named(others, names.WEIGHTS[:-3]):
        return (named,)
    numeric = [name for name in others[:50] if mostly_numbers(table.columns[name]) and not is_time(table, name)]
    if named := names.first_named(numeric, names.WEIGHTS):
        return (named,)
    is_named = table.header is not None and not all(re.fullmatch(r"([VX]?\d+)?", title) for title in table.header)
    if is_named and not _may_be_title(table):
        return ()
    order = list(table.columns)
    after = [name for name in numeric if order.index(name) > max(map(order.index, ends))]
    # Only `i j weight` is a convention; a number after `time i j` is as often a class or a place.
    is_sure = not is_named and len(after) == len(numeric) == 1 and not _only_rises(table.columns[after[0]])
    return tuple(after) if is_sure or not after else ("none", *after)


def _may_be_title(table: Table) -> bool:
    """Between spaces, a title of as many words as there are columns looks just like a header."""
    header = table.header or ()
    return table.delimiter == SPACES and not (names.known_words(header) or names.end_pairs(header))


def _only_rises(column: Column) -> bool:
    """As the seconds since the start of a log do."""
    try:
        steps = np.diff(as_text(sample(column)).cast(pa.float64()).to_numpy())
    except pa.ArrowInvalid:
        return False
    return bool(np.all(steps >= 0) and np.count_nonzero(steps) >= 4 and steps.sum() > 10 * np.count_nonzero(steps))


def is_time(table: Table, name: str) -> bool:
    return names.key(name) in names.TIMES or looks_like_time(table.columns[name])
