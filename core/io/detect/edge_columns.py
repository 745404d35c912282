"""Which columns of a table are the two ends of an edge, and which is its weight."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import numpy as np

from ... import limits
from ...errors import InputError, counted, listed, quoted
from ..options import Options
from ..tables import names
from ..tables.cells import Column, as_text, chained, is_in, matches
from ..tables.network import EdgeList, number_ids
from ..tables.numbers import DATE, distinct_cells, has_fractions, is_key, is_time, mostly_numbers, numbers
from ..tables.problems import Question, false_ends, misshapen
from ..tables.table import SPACES, Table

# As SNAP, KONECT and Matrix Market say it in a comment.
_DIRECTED = re.compile(r"(?im)^# *directed\b|^% *asym\b")
_UNDIRECTED = re.compile(r"(?i)\bundirected\b|^% *(sym|bip)\b|MatrixMarket.*symmetric")
_YEAR = r"^(19|20)\d\d$"


class Fit(NamedTuple):
    """Two columns read as the ends, and how well they join each other and the node table."""

    columns: tuple[str, str]
    size: int
    shared: int
    overlap: float
    listed: float
    """The least share of either column's values that the node table lists."""
    cover: float
    """The least share of the node table that either column names."""
    support: float


def edge_list(table: Table, ends: tuple[str, str], known: Column | None = None, *loners: Column) -> EdgeList:
    """The edges in a table whose header is settled. `known` holds the ids of the node table, `loners` other nodes."""
    limits.check_rows(len(table), table.name)
    ids, places = number_ids([*(table.columns[table.get(name, "end")] for name in ends), *loners], table.name)
    others = [name for name in table.filled() if name not in ends and name not in table.untitled()]
    gephi_type = names.first_named(others, ["type"])
    kinds = set(map(names.key, as_text(table.columns[gephi_type]).unique().to_pylist())) if gephi_type else {""}
    if kinds <= {"directed", "undirected", "mixed"}:
        others = [name for name in others if names.key(name) not in ("type", "id", "label")]
    faults = (*false_ends(table, dict(zip(ends, places, strict=False)), ids, known), *misshapen(table, known))
    weights = _weights(table, others, ends, places, len(ids))
    if not weights and (empty := names.first_named(list(table.columns), ["weight"])) and empty not in ends:
        table = table.noting(f"{table.name} was read without weights, since the column {quoted(empty)} is empty.")
    is_undirected = kinds == {"undirected"} or _UNDIRECTED.search(table.comment)
    directed = False if is_undirected else True if kinds == {"directed"} or _DIRECTED.search(table.comment) else None
    # The ends are numbered now, and their text is the bulk of a large file.
    table = replace(table, columns=table.columns | dict.fromkeys(ends, chained([])), widths=None)
    edges = EdgeList.of(table, ids, places[:2], {directed})
    return replace(edges, attributes=tuple(others), ends=ends, weights=weights, faults=faults)


def find_ends(table: Table, options: Options, known: Column | None) -> tuple[str, str]:
    source = None if options.source is None else table.get(options.source, "source")
    target = None if options.target is None else table.get(options.target, "target")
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
        found = fits(table, [(given, name) for name in partners if name != given], None)
        partners = [fit.columns[1] for fit in found if all(2 * fit.overlap >= other.overlap for other in found)]
        if len(partners) != 1:
            role = "target" if source else "source"
            raise Question(f"{table.name}: which column is the {role}, {listed(partners, 'or')}?", role, partners)
        return source or partners[0], target or partners[0]
    # Of "from type" and "from name", the nodes are those that the node table lists, or else the more numerous.
    found = sorted(fits(table, pairs, known), key=lambda fit: (not fit.listed, -fit.size)) if pairs[1:] else []
    lesser = [fit.columns for fit in found if (found[0].listed and not fit.listed) or 2 * fit.size < found[0].size]
    pairs = [pair for pair in pairs if pair not in lesser]
    return pairs[0] if pairs and (len(pairs) == 1 or known is None) else _ends_by_values(table, pairs, known)


def fits(table: Table, pairs: Iterable[tuple[str, str]], known: Column | None) -> list[Fit]:
    values = cache(lambda name: distinct_cells(table.columns[name]))
    found = cache(lambda name: 0 if known is None else len(known.filter(is_in(known, list(values(name)))).unique()))
    result = []
    for one, other in pairs:
        shared, size = len(values(one) & values(other)), max(len(values(one) | values(other)), 1)
        listed = min(found(name) / max(len(values(name)), 1) for name in (one, other))
        cover = min(found(one), found(other)) / max(min(len(known or ()), len(table), 20_000), 1)
        result.append(Fit((one, other), size, shared, shared / size, listed, cover, max(shared / size, cover)))
    return result


def _usable(table: Table, known: Column | None) -> list[str]:
    """Columns that could hold nodes. Each test is waived if it would leave fewer than two."""
    usable = table.filled()[:50] if len(table) else list(table.columns)
    # Phone numbers look like Unix times, but then the same ones stand in two columns or in the node table.
    times = [name for name in usable if is_time(table, name) and names.key(name) not in names.TIMES]
    for unlikely in (
        lambda name: name in table.untitled(),
        lambda name: names.first_named([name], (*names.WEIGHTS, *names.TIMES)),
        lambda name: has_fractions(table.columns[name]),
        lambda name: name in times and not any(fit.shared or fit.listed for fit in fits(table, pairwise(times), known)),
    ):
        if len(usable) > 2 and len(likely := [name for name in usable if not unlikely(name)]) >= 2:
            usable = likely
    if len(usable) < 2:
        remedy = "Separate the two ends of an edge with commas, semicolons, tabs or spaces"
        raise InputError(f"{table.name} has fewer than two columns. {remedy}.")
    return usable


def _ends_by_values(table: Table, named: list[tuple[str, str]], known: Column | None) -> tuple[str, str]:
    """The first two columns, unless two others join clearly better, as in a log whose rows are `time i j`."""
    usable = _usable(table, known)
    if len(usable) == 2 and (odd := names.first_named(usable, ("weight", "date", "time", "timestamp"))):
        raise Question(f"{table.name} has no second column of nodes, unless {quoted(odd)} is one.", "source", usable)
    first, *others = every = fits(table, named or combinations(usable[:12], 2), known)
    is_keyed = is_key(table.columns[first.columns[0]])
    has_links = len(table) > 3 and any(fit.overlap > 0.4 for fit in every)
    if known is None and is_keyed and names.key(usable[0]) in ("id", "nodeid") and not has_links:
        doubt = f"{table.name} seems to list nodes, not edges. Add an edge list, unless {listed(usable[:2])} are ends."
        raise Question(doubt, "source", {"They are the ends": {"source": usable[0], "target": usable[1]}})
    if not others:
        return first.columns
    others.sort(key=lambda fit: (fit.listed >= 0.9, fit.shared >= 8, fit.overlap + fit.cover), reverse=True)
    best, mixed = others[0], len({mostly_numbers(table.columns[name]) for name in first.columns}) > 1
    # In a survey every column beside the first is an end, which is asked about later.
    is_survey = is_keyed and first.overlap >= 0.5
    rivals = [fit for fit in others if _beats(fit, first) and not (is_survey and fit.columns[0] == first.columns[0])]
    # A column that numbers the edges shares small numbers with any other.
    rivals = [best, *rivals] if is_keyed and best.listed >= 0.9 > first.listed else rivals
    # The first two lose unasked to the only pair that the node table lists, or to two columns of the same names.
    is_joined = best.listed >= 0.9 > first.listed and (best.cover >= 0.4 or best.shared >= first.shared)
    are_names = mixed and not first.shared and best.shared and not mostly_numbers(table.columns[best.columns[0]])
    if (is_joined and best.support >= 0.4) or are_names:
        if not any(fit.listed >= best.listed and fit.support > 0.8 * best.support for fit in others[1:]):
            return best.columns
    elif not rivals and (first.shared or first.cover >= 0.4 or (table.header is None and not mixed)):
        return first.columns
    offered = {listed(fit.columns): fit for fit in [*(rivals or others)[:3], first]}
    counts = "; ".join(f"{title} share {counted(fit.shared, 'id')}" for title, fit in offered.items())
    answers = {title: dict(zip(("source", "target"), fit.columns, strict=True)) for title, fit in offered.items()}
    if is_survey:
        answers[f"{quoted(usable[0])} and all the others"] = {"source": usable[0], "target": "+".join(usable[1:])}
    raise Question(f"{table.name}: which columns hold the two nodes? {counts}.", "source", answers)


def _beats(one: Fit, other: Fit) -> bool:
    """By more than chance gives in a small table."""
    has_more = one.shared > 1.25 * other.shared + 2 * bool(other.shared)
    return one.support >= 0.4 and (has_more or (one.shared >= 8 and one.overlap > 1.25 * other.overlap))


def _weights(table: Table, others: list[str], ends: tuple[str, str], places: Any, nodes: int) -> tuple[str, ...]:
    pairs = cache(lambda: len(np.unique(places[0] * np.int64(nodes) + places[1])))
    numeric = [name for name in others[:50] if mostly_numbers(table.columns[name]) and not is_time(table, name)]
    if named := names.first_named(others, names.WEIGHTS[:-3]) or names.first_named(numeric, names.WEIGHTS):
        # NodeXL may write the number of a pair's rows on each of them.
        return (named, "count", "none") if ends == ("Vertex 1", "Vertex 2") and pairs() < len(table) else (named,)
    header = table.header or ()
    is_named = not all(re.fullmatch(r"([VX]?\d+)?", title) for title in header)
    # Between spaces, a title of as many words as there are columns looks just like a header.
    if is_named and (table.delimiter != SPACES or names.known_words(header) or names.end_pairs(header)):
        # A matrix in long form has a row for nearly every pair, and 0 for those without an edge.
        is_long = nodes > 4 and len(table) >= (nearly_all := 0.4 * nodes * (nodes - 1)) and pairs() >= nearly_all
        zeros = [name for name in numeric if is_long and is_in(as_text(table.columns[name]), ["0", "0.0"]).mean() > 0.2]
        return (*zeros, "none") if zeros else ()
    order = list(table.columns)
    after = [name for name in numeric if order.index(name) > max(map(order.index, ends))]
    steps = {name: np.diff(numbers(table, name, ".")) for name in numeric}
    # A sorted column before the ends is a time or the number of the row.
    possible = [name for name in numeric if name in after or np.any(steps[name] < 0)]
    # Only `i j weight` is a convention; a number after `time i j` is as often a class or a place.
    if not is_named and len(after) == len(numeric) == 1 and not matches(as_text(table.columns[after[0]]), _YEAR).all():
        rises = steps[after[0]][steps[after[0]] != 0]
        # The seconds since the start of a log only rise.
        if len(rises) < 4 or not rises.min() > 0 or rises.mean() <= 10:
            return (after[0],)
    return ("none", *possible) if possible else ()
