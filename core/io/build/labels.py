"""The class of each node, from the node lists."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from ... import limits
from ...errors import InputError, listed, quoted
from ...graph import UNLABELLED
from ..detect.node_columns import label_candidates
from ..options import Options
from ..tables import names
from ..tables.cells import SEVERAL, chained, flags, is_in
from ..tables.classes import MINUS_ONE, Classes, classes_of, distinct_values, plain
from ..tables.network import NodeList
from ..tables.numbers import numbers_or_none
from ..tables.problems import Fault, Question
from ..tables.table import Table

NO_LABEL = "none"
Label = tuple[NodeList, str]


def find_label(lists: Sequence[NodeList], wanted: str | int | None) -> list[Label]:
    """The lists and columns that give the class. Node tables add up, and come before a graph file's own attributes."""
    lists = [each for each in lists if not each.is_features]
    for is_table in (True, False):
        if found := _label_among([each for each in lists if bool(each.id_column) == is_table], wanted):
            return found
    if wanted is None or plain(str(wanted)) == NO_LABEL:
        return []
    if not lists:
        raise InputError(f"There is no table of nodes in which to find the class {quoted(wanted)}. Add one.")
    return [(lists[-1], lists[-1].table.get(wanted, "class"))]


def _label_among(lists: list[NodeList], wanted: str | int | None) -> list[Label]:
    def called(name: str | int) -> list[Label]:
        return [(each, column) for each in lists if (column := each.table.find(name))]

    if wanted is not None and len(found := called(wanted)) in (0, len(lists)):
        return found
    possible = [(each, name) for each in lists for name in label_candidates(each)]
    sure = wanted or names.first_named([name for _, name in possible], names.CLASSES[:3])
    if not (sure or possible):
        return []
    found = called(sure or possible[0][1])
    for label in possible:
        if not any(label[0] is each for each, _ in found) and _continues(label, found[0]):
            found.append(label)
    rivals = [name for each, name in possible if not any(each is other and name == own for other, own in found)]
    if rivals and not sure:
        columns = list(dict.fromkeys([possible[0][1], *rivals]))
        files = " and ".join(dict.fromkeys(each.table.name for each, _ in possible))
        answers = {name: name for name in columns[:19] + columns[-1:]} | {"No class": NO_LABEL}
        raise Question(f"{files}: which column is the class, {listed(columns, 'or', 20)}?", "label", answers)
    return found


def _continues(label: Label, first: Label) -> bool:
    """Whether a column of another name gives classes of the same kind to other nodes."""
    one, other = (distinct_values(each.table.columns[name]) for each, name in (label, first))
    is_alike = all(names.key(name) in names.CLASSES for _, name in (label, first)) or 2 * len(one & other) >= len(one)
    return is_alike and bool(np.isin(label[0].places, first[0].places).mean() < 0.5)


def label_nodes(found: Sequence[Label], count: int, options: Options) -> tuple[Classes, list[Fault]]:
    """Each node's class. A node that is given two classes gets neither."""
    nodes, column = found[0]
    rows = [np.flatnonzero(each.usable) for each, _ in found]
    values = chained(each.table.columns[name].take(own) for (each, name), own in zip(found, rows, strict=True))
    places = np.concatenate([each.places[own] for (each, _), own in zip(found, rows, strict=True)])
    owners, lines = np.repeat(np.arange(len(found)), list(map(len, rows))), np.concatenate(rows)

    def where(entry: int) -> str:
        owner = found[owners[entry]][0]
        return f"{owner.table.where(lines[entry])}: the node {quoted(owner.ids[lines[entry]])}"

    faults = []
    if len(several := np.flatnonzero(is_several := flags(pc.match_substring(values, SEVERAL)))):
        cause = f"{where(several[0])} has the classes {listed(values[several[0]].as_py().split(SEVERAL))}"
        faults.append(Fault(several, cause, "Give each node one class, or choose another column."))
        values = pc.if_else(is_several, "", values)
    if options.bins:
        given = _binned(Table.of(nodes.table.name, {column: values}, len(values)), column, options)
    else:
        title = f"The column {quoted(column)} of {nodes.table.name}"
        given = classes_of(values, title, options.missing, options.keep_class)
        _check_classes(given, distinct_values(values), nodes, column, options)
    known = np.flatnonzero(given.codes >= 0)
    codes, places = given.codes[known], places[known]
    labels = np.full(count, UNLABELLED, np.int16)
    labels[places[::-1]] = codes[::-1]
    if (differs := labels[places] != codes).any():
        earlier = int(np.argmax(places == places[later := int(differs.argmax())]))
        before = found[owners[known[earlier]]][0].table.where(lines[known[earlier]])
        second, first = (quoted(given.names[codes[entry]]) for entry in (later, earlier))
        cause = f"{where(known[later])} has the class {second}, but {first} in {before}"
        labels[places[differs]] = UNLABELLED
        faults.append(Fault(known[labels[places] < 0], cause, "Give each node one class."))
    return given._replace(codes=labels), faults


def _check_classes(given: Classes, values: set[str], nodes: NodeList, column: str, options: Options) -> None:
    where = f"{nodes.table.name}: the column {quoted(column)}"
    mark = min(values & MINUS_ONE, default=None)
    if values == {mark, "0", "1"} and not nodes.table.is_typed and mark not in options.missing + options.keep_class:
        unlabelled, kept = {"missing": [*options.missing, mark]}, {"keep_class": [*options.keep_class, mark]}
        doubt = f"{where} holds {mark}, 0 and 1. Does {mark} mean unlabelled, or is it a class?"
        raise Question(doubt, "missing", {"Unlabelled": unlabelled, "A class": kept})
    is_guess = options.label is None and column != nodes.label and names.key(column) not in names.CLASSES
    labelled, numbers = np.count_nonzero(given.codes >= 0), all(re.fullmatch(r"[-\d.,e]+", each) for each in values)
    # Codes count up from 0 or 1, or say what they are, unlike an age or a size.
    are_codes = values <= set(map(str, range(-1, len(values) + 2))) or re.search("(?i)class|cluster|communit", column)
    is_measure = numbers and nodes.table.header is not None and not are_codes and len(values) > min(12, labelled / 2)
    if is_guess and (len(values) == 1 or len(given.names) == labelled > 3 or is_measure):
        holds = f"only {listed(given.names)}" if len(values) == 1 else f"{len(values)} values for {labelled:,} nodes"
        raise Question(f"{where} holds {holds}. Is it the class?", "label", {"It is": column, "No class": NO_LABEL})


def _binned(table: Table, column: str, options: Options) -> Classes:
    """Numbers cut into bins of about equal size, or at the given points, each of which starts a bin."""
    cells, absent = table.columns[column], {plain(value) for value in options.missing}
    gaps = [text for text in cells.unique().to_pylist() if plain(text) in absent] if absent else []
    table.columns[column] = pc.if_else(is_in(cells, gaps), "", cells)
    if (values := numbers_or_none(table, column, options.decimal)) is None:
        raise InputError(f"The column {quoted(column)} of {table.name} holds more than numbers, so it has no bins.")
    known, bins = np.isfinite(values), options.bins or []
    limits.check_classes(bins if isinstance(bins, int) else len(bins) + 1)
    if isinstance(bins, int):
        cuts = np.quantile(values[known], np.arange(1, bins) / bins, method="higher")
        # A cut at the lowest value would leave the first bin empty, so the next value starts one.
        bins = np.maximum(cuts, np.unique(values[known])[:2].max()).tolist()
    codes = np.full(len(values), UNLABELLED, np.int16)
    codes[known] = np.unique(np.searchsorted(np.sort(bins), values[known], side="right"), return_inverse=True)[1]
    ranges = (values[codes == code] for code in range(codes.max() + 1))
    titles = (" to ".join(dict.fromkeys(f"{end:.12g}" for end in (each.min(), each.max()))) for each in ranges)
    return Classes(codes, tuple(titles), [])
