"""The class of each node, from the node lists."""

from collections.abc import Container, Sequence

import numpy as np
import pyarrow.compute as pc

from ... import limits
from ...errors import ONE_CLASS, InputError, listed, quoted
from ...graph import UNLABELLED
from ..detect.classes import IS_CLASS, NO_LABEL, GuessedClass, label_candidates
from ..options import Options
from ..tables import names
from ..tables.cells import SEVERAL, Column, chained, is_in, looked_up
from ..tables.classes import MINUS_ONE, Classes, classes_of, distinct_values, listed_classes, plain
from ..tables.network import NodeList
from ..tables.numbers import column_of_numbers, odd_cells_note
from ..tables.problems import Fault, Question
from ..tables.table import Table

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
    """One column, and those of the other lists that continue it."""
    if wanted is not None and len(found := _called(lists, wanted)) in (0, len(lists)):
        return found
    possible = [(each, name) for each in lists for name in label_candidates(each).answer]
    sure = wanted or names.first_named([name for _, name in possible], names.SURE_CLASSES)
    if not (sure or possible):
        return []
    found = _called(lists, sure or possible[0][1])
    for label in possible:
        if all(label[0] is not each for each, _ in found) and _continues(label, found[0]):
            found.append(label)
    if not sure:
        _ask_about_rivals(possible, found)
    return found


def _called(lists: list[NodeList], name: str | int) -> list[Label]:
    return [(each, column) for each in lists if (column := each.table.find(name))]


def _ask_about_rivals(possible: list[Label], found: list[Label]) -> None:
    taken = {(id(each), name) for each, name in found}
    if rivals := [name for each, name in possible if (id(each), name) not in taken]:
        columns = list(dict.fromkeys([possible[0][1], *rivals]))
        files = " and ".join(dict.fromkeys(each.table.name for each, _ in possible))
        answers = {name: name for name in columns[:19] + columns[-1:]} | {"No class": NO_LABEL}
        raise Question(f"{files}: which column is the class, {listed(columns, 'or', 20)}?", "label", answers)


def _continues(label: Label, first: Label) -> bool:
    """Whether a column of another name gives classes of the same kind to other nodes."""
    one, other = (distinct_values(each.table.columns[name]) for each, name in (label, first))
    is_alike = all(names.key(name) in names.CLASSES for _, name in (label, first)) or 2 * len(one & other) >= len(one)
    return is_alike and bool(np.isin(label[0].places, first[0].places).mean() < 0.5)


class _Entries:
    """The cells of the columns that give the class, one below the other."""

    def __init__(self, found: Sequence[Label]) -> None:
        rows = [np.flatnonzero(each.usable) for each, _ in found]
        self.values = chained(each.table.columns[name].take(own) for (each, name), own in zip(found, rows, strict=True))
        self.places = np.concatenate([each.places[own] for (each, _), own in zip(found, rows, strict=True)])
        self._lists = np.repeat(np.arange(len(found)), list(map(len, rows)))
        self._found, self._rows = found, np.concatenate(rows)

    def where(self, entry: int) -> str:
        return self._found[self._lists[entry]][0].table.where(self._rows[entry])

    def node(self, entry: int) -> str:
        return f"{self.where(entry)}: the node {quoted(self._found[self._lists[entry]][0].ids[self._rows[entry]])}"


def label_nodes(found: Sequence[Label], count: int, options: Options) -> tuple[Classes, list[Fault]]:
    """Each node's class. A node that is given two classes gets neither."""
    (nodes, column), entries = found[0], _Entries(found)
    faults: list[Fault] = []
    if options.bins:
        given = _binned(Table.of(nodes.table.name, {column: entries.values}, len(entries.values)), options)
    else:
        values, faults = _without_lists(entries, options.keep_class)
        title = f"The column {quoted(column)} of {nodes.table.name}"
        given = classes_of(values, title, options.missing, options.keep_class)
        if not faults or options.drop_bad_rows:
            _ask_about_minus_one(distinct_values(values), nodes, column, options)
            if options.label is None:
                IS_CLASS.decide(GuessedClass(nodes, column, values, given))
    known = np.flatnonzero(given.codes >= 0)
    codes, places = given.codes[known], entries.places[known]
    labels = np.full(count, UNLABELLED, np.int16)
    labels[places[::-1]] = codes[::-1]
    if (differs := labels[places] != codes).any():
        earlier = int(np.argmax(places == places[later := int(differs.argmax())]))
        second, first = (quoted(given.names[codes[entry]]) for entry in (later, earlier))
        cause = f"{entries.node(known[later])} has the class {second}, but {first} in {entries.where(known[earlier])}"
        labels[places[differs]] = UNLABELLED
        faults.append(Fault(known[labels[places] < 0], cause, ONE_CLASS))
    return given._replace(codes=labels), faults


def _without_lists(entries: _Entries, keep: Container[str]) -> tuple[Column, list[Fault]]:
    """The cells, of which those that list several classes are emptied."""
    values = entries.values
    lists = listed_classes([text for text in values.unique().to_pylist() if text not in keep])
    if not lists:
        return values, []
    single = [classes[0] if len(classes) == 1 else "" for classes in lists.values()]
    several = np.flatnonzero(is_in(values, [text for text, classes in lists.items() if len(classes) > 1]))
    emptied = looked_up(values, chained([list(lists)]), chained([single]))
    if not len(several):
        return emptied, []
    first = values[several[0]].as_py()
    cause = f"{entries.node(several[0])} has the classes {listed(lists[first])}"
    remedy = ONE_CLASS if SEVERAL in first else f"{ONE_CLASS} If {quoted(first)} is one class, name it in keep_class."
    return emptied, [Fault(several, cause, remedy, is_signal=True)]


def _ask_about_minus_one(values: set[str], nodes: NodeList, column: str, options: Options) -> None:
    mark = min(values & MINUS_ONE, default=None)
    if values == {mark, "0", "1"} and not nodes.table.is_typed and mark not in options.missing + options.keep_class:
        unlabelled, kept = {"missing": [*options.missing, mark]}, {"keep_class": [*options.keep_class, mark]}
        where = f"{nodes.table.name}: the column {quoted(column)}"
        doubt = f"{where} holds {mark}, 0 and 1. Does {mark} mean unlabelled, or is it a class?"
        raise Question(doubt, "missing", {"Unlabelled": unlabelled, "A class": kept})


def _binned(table: Table, options: Options) -> Classes:
    """Numbers cut into bins of about equal size, or at the given points, each of which starts a bin."""
    [(column, cells)], absent = table.columns.items(), {plain(value) for value in options.missing}
    gaps = [text for text in cells.unique().to_pylist() if plain(text) in absent] if absent else []
    table.columns[column] = pc.if_else(is_in(cells, gaps), "", cells)
    if (found := column_of_numbers(table, column, options.decimal)) is None:
        raise InputError(f"The column {quoted(column)} of {table.name} holds more than numbers, so it has no bins.")
    values, notes = found.values, [odd_cells_note(table, column, found)] if found.odd else []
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
    return Classes(codes, tuple(titles), notes)
