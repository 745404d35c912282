"""Tables whose rows are not one edge each: lines of sizes, rows with several targets, and lists in a cell."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ...errors import InputError, listed, quoted
from ..options import Options
from ..tables import names
from ..tables.cells import Column, as_text, chained, column_of, flags, is_blank, is_distinct, is_in, matches, numbered
from ..tables.network import EdgeList, Network, NodeList
from ..tables.numbers import distinct_cells, is_key, is_time, mostly_numbers, sample
from ..tables.problems import NO_VALUE, Question
from ..tables.table import Table
from .edge_columns import edge_list, find_ends

_OF_EDGES = (*names.WEIGHTS, "interaction", "type")
_ORDINAL = r"\d+(st|nd|rd|th)?|first|second|third|(four|fif|six|seven|eigh|nin|ten)th"
_BRACKETS = " \r[]{}()'\""


def table_network(table: Table, options: Options, known: Column | None) -> Network:
    """The edges in a table whose header is settled. Asks if they leave out nodes that the table names."""
    table, loners = _without_sizes(table) if table.header is None and options.header is None else (table, [])
    if re.match(r"% *(sym|asym|bip)\b", table.comment) and options.source is None and options.target is None:
        options = replace(options, source=1, target=2)
    if re.match(r"% *bip", table.comment):
        sides = zip(("left ", "right "), table.columns.items(), strict=False)
        apart = {name: pc.binary_join_element_wise(side, cells, "") for side, (name, cells) in sides}
        note = f"{table.name} has two kinds of nodes, each numbered on its own, and so called 'left 1' and 'right 1'."
        table = replace(table, columns=table.columns | apart).noting(note)
    if options.adjacency_list and not names.end_pairs(list(table.columns)):
        table = as_adjacency_list(table)
    elif options.adjacency_list is None and options.target is None:
        _check_ragged(table, known)
    source, *targets = ends = end_columns(table, options, known)
    nodes = None
    if len(targets) > 1 or options.split not in (None, "none"):
        loners.append(table.columns[source].filter(~is_blank(table.columns[source])))
        table, nodes = _one_edge_a_row(table, source, targets, options.split)
    edges = edge_list(table, (source, targets[0]), known, *loners)
    everyone = chained([edges.ids, *filter(None, [known])])
    if options.split is None:
        _check_lists(edges, known, everyone)
    if options.target is None and options.adjacency_list is not False:
        _check_unused(edges, nodes, ends, everyone)
    return Network(edges, nodes)


def end_columns(table: Table, options: Options, known: Column | None) -> list[str]:
    """The source and the targets. A survey has several, such as friend1 or Q2_1, which `target` joins with +."""
    if options.target is not None and table.find(options.target) is None and "+" in str(options.target):
        targets = [table.get(name, "target") for name in str(options.target).split("+")]
        return [find_ends(table, replace(options, target=targets[0]), known)[0], *targets]
    stems: dict[str, list[str]] = {}
    for name in table.columns if table.header and options.target is None else ():
        question = re.match(r"Q\d+_", name)
        stems.setdefault(question[0] if question else re.sub(_ORDINAL, "", names.key(name)), []).append(name)
    pairs = names.end_pairs(list(table.columns))
    for stem, group in stems.items():
        if len(group) < 2 or stem in ("", "v", "x", "column", "unnamed"):
            continue
        if pairs and pairs[0][1] in group and pairs[0][0] not in group:
            return [pairs[0][0], *group]
        named = set().union(*(distinct_cells(table.columns[name]) for name in group)) - {*NO_VALUE}
        keys = [name for name in list(table.columns)[:50] if name not in (*group, *table.untitled())]
        values = {name: distinct_cells(table.columns[name]) for name in keys if is_key(table.columns[name])}
        shares = {name: len(own & named) / len(own | named) for name, own in values.items()}
        source = max(shares, key=shares.__getitem__, default="")
        # The number of a row shares many values with ids that are numbers.
        least = 0.7 if source and mostly_numbers(table.columns[source]) else 0.3
        if shares.get(source, 0) >= least and (not pairs or len(group) > 2) and options.source in (None, source):
            return [source, *group]
    return list(find_ends(table, options, known))


def as_adjacency_list(table: Table, *, is_sif: bool = False) -> Table:
    """A node and its neighbours in each row, titled as a survey would be. SIF has the kind of tie between them."""
    cells = [*table.columns.values(), *[pa.chunked_array([pa.repeat("", len(table))])] * 3]
    if matches(cells[0], r"^\S+:( |$)").all():
        node, neighbour = pc.extract_regex(cells[0], r"^(?P<node>\S+):\s*(?P<neighbour>.*)").flatten()
        cells[:1] = node, neighbour
    kinds = list(distinct_cells(cells[1]))
    are_nodes = mostly_numbers(cells[1]) or is_in(chained([cells[0], cells[2]]), kinds).any()
    first = ("source", "interaction")[: 1 + (is_sif or (not are_nodes and 0 < 10 * len(kinds) <= len(table)))]
    if first[1:] and (is_cut := ~is_blank(cells[1]) & is_blank(cells[2])).any():
        row = int(is_cut.argmax())
        raise InputError(f"{table.where(row)}: {listed(table.cells(row))} has no target. Put a tab before each cell.")
    titles = (*first, "target", *(f"target {number}" for number in range(2, len(cells) - len(first) + 1)))
    return replace(table, columns=dict(zip(titles, cells, strict=True)), header=titles, widths=None)


def _one_edge_a_row(table: Table, source: str, targets: list[str], split: str | None) -> tuple[Table, NodeList | None]:
    """Also the other columns as a list of nodes, if each source has one row."""
    sources = as_text(table.columns[source])
    rows, cells = np.tile(np.arange(len(table)), len(targets)), chained(table.columns[name] for name in targets)
    if split not in (None, "none"):
        lists = pc.split_pattern(cells.combine_chunks(), split)
        rows, cells = rows[lists.value_parent_indices()], column_of(pc.utf8_trim(lists.flatten(), _BRACKETS))
    # A code for "nobody", such as 0 or 99, is no respondent and fills the last columns of some rows.
    last = [as_text(table.columns[name]) for name in targets[-2:]]
    codes = last[0].filter(pc.equal(*last)).unique().to_pylist() if last[1:] else []
    is_nobody = is_in(cells, [*NO_VALUE, *filter(str.isdecimal, codes)]) | matches(cells, r"^-\d+$")
    named = ~is_blank(cells) & ~(is_nobody & ~is_in(cells, sources))
    others = {name: column for name, column in table.columns.items() if name != source and name not in targets}
    own = {name: column for name, column in others.items() if not names.first_named([name], _OF_EDGES)}
    own = own if is_distinct(sources) else {}
    columns = {source: sources.take(rows[named]), targets[0]: cells.filter(named)}
    columns |= {name: column.take(rows[named]) for name, column in others.items() if name not in own}
    edges = replace(table, columns=columns, header=tuple(columns), lines=table.lines[rows[named]], widths=None)
    edges = edges.noting(f"{table.name}: each row gave an edge from {quoted(source)} to every node that it lists.")
    return edges, NodeList(table=replace(table, columns=own, header=tuple(own), notes=()), ids=sources) if own else None


def _without_sizes(table: Table) -> tuple[Table, list[Column]]:
    """Without a first line of `nodes`, `nodes edges` or `rows columns entries`, if those counts are right."""
    top = [table.cells(row) for row in range(min(len(table), 2))]
    top = top if all(len(row) == 1 for row in top) else top[:1]
    first, body = [cell for row in top for cell in row], table.select(slice(len(top), None))
    are_counts = 0 < len(first) <= 3 and all(re.fullmatch("[0-9]{1,9}", cell) for cell in first)
    if not are_counts or len(body) < 3 or len(body.columns) < 2:
        return table, []
    *sizes, count = [*map(int, first), *[len(body)] * (len(first) == 1)]
    if len(body) not in (count, 2 * count):
        filled = sum((~is_blank(cells)).sum() for cells in body.columns.values())
        if len(body) <= sizes[0] and filled == 2 * [*sizes, count][1]:
            raise InputError(f"{table.name} is in the format METIS, which is not read. Write it as an edge list.")
        return table, []
    ends = chained(list(body.columns.values())[:2])
    is_market = ".mtx" in table.name or "MatrixMarket" in table.comment
    is_numbered = flags(pc.ascii_is_decimal(ends)).all()
    low, high = pc.min_max(ends.cast(pa.float64())).as_py().values() if is_numbered else (1, len(ends.unique()))
    if high > max(sizes) or not (is_market or (sizes[0] == sizes[-1] <= 1.1 * high + 1)):
        return table, []
    if is_numbered and len(top[0]) == len(body.filled()) == 2 and max(sizes[0], count) <= high:
        doubt = f"{table.where(0)}: is {listed(first)} an edge, or the numbers of nodes and edges?"
        raise Question(doubt, "header", {"The numbers": True, "An edge": False})
    body = body.noting(f"{table.where(0)} was read as the size of the graph.")
    if sizes[0] != sizes[-1]:
        return replace(body, comment="% bip"), []
    limits.check_nodes(sizes[0], table.name)
    is_sure = is_numbered and ((low == 0) != (high == sizes[0]) or (is_market and low > 0))
    return body, [numbered(sizes[0], int(low > 0))] if is_sure else []


def _check_ragged(table: Table, known: Column | None) -> None:
    columns = [as_text(sample(column)) for column in list(table.columns.values())[:50]]
    is_titled = table.header and (not {*table.untitled()} & {*table.filled()[2:]} or names.end_pairs(table.header))
    if is_titled or len(columns) < 3 or len(np.unique(sum(~is_blank(column) for column in columns))) < 2:
        return
    more = column_of(sorted(distinct_cells(chained(columns[2:]))))
    if len(more) and (is_key(columns[0]) or is_in(more, chained([*columns[:2], *filter(None, [known])])).mean() >= 0.8):
        row = int(np.argmin(is_blank(list(table.columns.values())[2])))
        doubt = f"{table.where(row)} has {listed(table.cells(row))}; rows differ in length. Is it an adjacency list?"
        raise Question(doubt, "adjacency_list", {"A node and its neighbours": True, "One edge a row": False})


def _check_lists(edges: EdgeList, known: Column | None, everyone: Column) -> None:
    """Ids that are no known node, but whose parts are."""
    ids = edges.ids.filter(~flags(pc.ascii_is_alnum(edges.ids)))
    ids = ids if known is None else ids.filter(~is_in(ids, known))
    for mark in (*"|;,/\n&", " and ", " "):
        if not len(marked := ids.filter(pc.match_substring(ids, mark))[:1000].combine_chunks()):
            continue
        parts = pc.split_pattern(pc.utf8_rtrim(marked, mark[0]), mark).flatten()
        parts = chained([column_of(parts), column_of(pc.utf8_trim(parts, _BRACKETS))])
        is_listing = mark in "|;," and known is None and 3 * len(marked) > len(edges.ids)
        if is_in(parts, everyone).reshape(2, -1).any(axis=0).mean() >= (0.3 if is_listing else 0.7):
            is_list = is_in(edges.ids, marked.to_pylist())
            row = int(np.argmax(is_list[edges.source] | is_list[edges.target]))
            cell = edges.ids[(edges.target if is_list[edges.target[row]] else edges.source)[row]]
            doubt = f"{edges.table.where(row)}: {quoted(cell)} seems to list several nodes."
            raise Question(doubt, "split", {f"Split at {mark!r}": mark, "It is one node": "none"})


def _check_unused(edges: EdgeList, nodes: NodeList | None, ends: list[str], everyone: Column) -> None:
    """Columns full of node ids. Small numbers are often ids by chance, so those must name many of the nodes."""
    table, unused, is_sure = edges.table, [], False
    columns = {name: table.columns[name] for name in edges.attributes[:50] if not is_time(table, name)}
    # A column may repeat an end, or count the rows.
    copies = [edges.ids.take(end[:99]) for end in (edges.source, edges.target)]
    copies += [numbered(min(len(table), 99), first) for first in (0, 1)]
    is_survey = len(ends) > 2 or is_key(column_of(edges.source))
    many = max(4 if is_survey else 8, min(len(edges.ids), len(table), 20_000) / 2)
    for name, column in (columns | (nodes.table.columns if nodes else {})).items():
        values, is_numeric = column_of(sorted(distinct_cells(column) - {*NO_VALUE})), mostly_numbers(column)
        if not len(values) or names.first_named([name], (*names.WEIGHTS, *names.IDS)):
            continue
        is_copy = as_text(column[:99]) in copies
        if is_in(values, everyone).mean() >= (0.9 if is_numeric else 0.5) and not is_copy:
            has_many = len(values) >= (many if is_numeric else 2)
            unused += [name] if has_many or is_survey else []
            is_sure |= has_many
    if is_sure:
        doubt = f"{table.name}: besides {listed(ends)}, there are nodes in {listed(unused)}. Are they ends of edges?"
        ways = {"Further targets": [*ends[1:], *unused], "Leave them out": ends[1:]}
        raise Question(doubt, "target", {way: {"source": ends[0], "target": "+".join(to)} for way, to in ways.items()})
