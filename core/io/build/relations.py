"""Sorting the rows of edges into relations, by their file, their type and their sign."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ... import limits
from ..._utils.arrays import Flags, Floats, Integers
from ...errors import InputError, listed, quoted
from ...kinds import Relation
from ..options import Options
from ..tables import names
from ..tables.cells import Column, as_text, matches
from ..tables.classes import plain
from ..tables.network import EdgeList, is_called
from ..tables.numbers import numbers_or_none
from ..tables.problems import Question
from .weights import COUNT, NONE, Pairs, are_signs, weigh, weight_name

_TYPE_COLUMNS = (
    "edgetype", "relation", "relationtype", "relationship", "relationshiptype", "linktype", "tietype",
    "tie", "type", "kind", "interaction", "interactiontype", "layer",
)  # fmt: skip
_SIGN_COLUMNS = ("sign", "polarity", "valence")
_NO_TYPES = {"directed", "undirected", "mutual", ""}
"""Gephi's column Type says whether an edge has a direction."""
_FEW_TYPES = 10
_UNTYPED = "no type"
_NEGATIVE_NAME = re.compile(
    r"(?i)^[-−]([\d.]+)?$|neg\b|"
    r"(?<![a-z])(dis(like|est|trust|resp)|negat|enem|foes?\b|hostil|conflict|blame|hate|avoid|antag)"
)


class Layer(NamedTuple):
    """A list of edges with its weights, which may be negative."""

    edges: EdgeList
    weight: Floats
    weight_column: str
    """A column's name, "none" or "count"."""
    usable: Flags | slice
    is_directed: bool = False
    """Whether the order of a row's ends may mean something."""

    @property
    def mirror_once(self) -> bool:
        """A weight that counts rows counts all of them, even if each pair is listed in both directions."""
        is_count = self.weight_column == COUNT and COUNT not in self.edges.table.columns
        return self.edges.mirror_once and not is_count


class _Group(NamedTuple):
    """The rows of one layer that have one type and one sign."""

    layer: int
    type: str
    is_negative: bool
    rows: Integers


class Sorting(NamedTuple):
    relations: tuple[Relation, ...]
    """Empty if all ties are of one kind."""
    added: list[Flags | slice]
    """For each layer, the rows that add up to the graph's edges."""
    set_aside: Counter[str]
    """How many usable rows give no edge, for each reason."""
    notes: list[str]
    groups: dict[str, list[_Group]]
    """The rows of each chosen relation."""

    def relation_of_rows(self, layer: int, count: int) -> Integers:
        """For each of a layer's rows its relation's place in `groups`, or -1 if it is left out."""
        places = np.full(count, -1, np.int32)
        places[self.added[layer]] = 0
        for place, groups in enumerate(self.groups.values()):
            for group in (group for group in groups if group.layer == layer):
                places[group.rows] = place
        return places


def sort_rows(layers: Sequence[Layer], options: Options, node_count: int) -> Sorting:
    """The chosen relations. The positive ones add up to the edges; negative ones only if there is no other."""
    notes: list[str] = []
    if (named := _sorted(layers, options, notes)) is None:
        return Sorting((), [layers[0].usable], Counter(), notes, {})
    chosen = _chosen(named, layers, options.layers)
    positive = {name: parts for name, parts in chosen.items() if not parts[0].is_negative}
    added = [np.zeros(len(layer.weight), bool) for layer in layers]
    for group in (group for parts in (positive or chosen).values() for group in parts):
        added[group.layer][group.rows] = True
    sizes = [sum(len(group.rows) for parts in each.values() for group in parts) for each in (named, chosen)]
    negative = sizes[1] - sum(map(np.count_nonzero, added))
    set_aside = Counter({"of a relation not chosen": sizes[0] - sizes[1], "kept apart as negative ties": negative})
    if len(chosen) < 2:
        return Sorting((), list(added), +set_aside, notes, chosen)
    relations = tuple(_relation(name, parts, layers, options, node_count) for name, parts in chosen.items())
    return Sorting(relations, list(added), +set_aside, [*notes, _summary(relations)], chosen)


def relation_names(lists: Sequence[EdgeList], options: Options) -> list[str]:
    """What the option `layers` can name, found without building the graph. Empty if there is no choice."""
    columns = [weight_name(edges, options.weight) for edges in lists]
    weights = [weigh(edges, name, options)[0] for edges, name in zip(lists, columns, strict=True)]
    layers = [Layer(*parts, slice(None)) for parts in zip(lists, weights, columns, strict=True)]
    return list(_sorted(layers, replace(options, layers=()), []) or ())


def edge_types(lists: Sequence[EdgeList], options: Options) -> dict[str, bool]:
    """The types and files, each with whether its name or the options make it negative."""
    found = [_types(edges, options, []) for edges in lists]
    titles = [
        title for edges, own in zip(lists, found, strict=True) for title in (own[0] if own else [edges.table.name])
    ]
    types = sorted(_spellings(titles).values())
    negative = _negative_types(types, options)
    return {title: title in negative for title in types}


def _spellings(titles: Iterable[str]) -> dict[str, str]:
    """One spelling for each name, whatever the order of the rows."""
    return {plain(title): title for title in sorted(titles, reverse=True)}


def _sorted(layers: Sequence[Layer], options: Options, notes: list[str]) -> dict[str, list[_Group]] | None:
    """None for one plain list of edges, which needs no sorting."""
    _check_type_column([layer.edges for layer in layers], options.edge_type)
    keys = [(_types(layer.edges, options, notes), _minus_signs(layer, options)) for layer in layers]
    if len(layers) == 1 and keys[0][0] is None and keys[0][1] is None and not (options.negative or options.layers):
        return None
    return _named([group for number, key in enumerate(keys) for group in _groups(layers, number, *key)], options)


def type_column(edges: EdgeList, wanted: str | int | None) -> str | None:
    """The column that is asked for, or else one that is called like a type and holds a few values."""
    table = edges.table
    if wanted is not None:
        name = table.find(wanted)
        return name if name in edges.attributes else None
    if (name := names.first_named(edges.attributes, _TYPE_COLUMNS)) is None or name in edges.weights:
        return None
    values = as_text(table.columns[name]).unique()
    # A column with nearly as many values as rows is free text.
    if len(values) > min(limits.RELATIONS, max(_FEW_TYPES, len(table) / _FEW_TYPES)):
        return None
    return name if set(map(plain, values.to_pylist())) - _NO_TYPES else None


def sign_column(edges: EdgeList) -> str | None:
    return names.first_named(edges.attributes, _SIGN_COLUMNS)


def _check_type_column(layers: Sequence[EdgeList], wanted: str | int | None) -> None:
    if wanted is not None and plain(str(wanted)) != NONE and not any(type_column(each, wanted) for each in layers):
        name = layers[0].table.get(wanted, "type of an edge")
        raise InputError(f"{layers[0].table.name}: the column {quoted(name)} holds nodes, so it cannot be the type.")


def _types(edges: EdgeList, options: Options, notes: list[str]) -> tuple[list[str], Integers] | None:
    """The types, and each row's place among them. Case and spacing make no new type."""
    if (name := type_column(edges, options.edge_type)) is None:
        return None
    table = edges.table
    encoded = as_text(table.columns[name]).combine_chunks().dictionary_encode()
    limits.check_relations(len(encoded.dictionary), f"{table.name}: the column {quoted(name)}")
    if options.edge_type is None and len(encoded.dictionary) > 1:
        notes.append(f"{table.name}: {quoted(name)} was taken as the type of an edge.")
    return [text.strip() or _UNTYPED for text in encoded.dictionary.to_pylist()], encoded.indices.to_numpy()


def _minus_signs(layer: Layer, options: Options) -> Flags | None:
    """The rows that a weight or a column of signs makes negative; None if there are none."""
    if options.signed is False:
        return None
    table, minus = layer.edges.table, layer.weight < 0
    if minus.any() and options.signed is None and not are_signs(layer.weight[layer.usable]):
        _ask_about_signs(layer)
    # Leaving the weights out must not turn distrust into trust.
    for name in layer.edges.weights if layer.weight_column not in table.columns else ():
        values = numbers_or_none(table, name, options.decimal) if name in table.columns else None
        if values is not None and (options.signed or are_signs(values)):
            minus |= values < 0
    if signs := sign_column(layer.edges):
        minus |= _says_negative(table.columns[signs])
    return minus if minus[layer.usable].any() else None


def _says_negative(column: Column) -> Flags:
    return matches(as_text(column), r"(?i)^\s*([-−][\d.]*|neg(ative)?)\s*$")


def _ask_about_signs(layer: Layer) -> None:
    row = int(np.argmax(layer.weight < 0))
    doubt = (
        f"{layer.edges.table.where(row)}: the weight {layer.weight[row]:g} is negative. "
        "Does a negative weight mean a bad tie, such as distrust, or is it a mistake?"
    )
    raise Question(doubt, "signed", {"A bad tie": True, "A mistake": False})


def _groups(
    layers: Sequence[Layer], number: int, types: tuple[list[str], Integers] | None, minus: Flags | None
) -> Iterator[_Group]:
    """One sort puts the rows of each relation together, however many relations there are."""
    layer = layers[number]
    rows = np.arange(len(layer.weight), dtype=np.int32)[layer.usable]
    titles, codes = types or ([layer.edges.table.name if layers[1:] else ""], np.zeros(len(layer.weight), np.int16))
    keys = 2 * codes[rows].astype(np.int16)
    if minus is not None:
        keys[minus[rows]] += 1
    sizes = np.bincount(keys)
    for key, own in enumerate(np.split(rows[np.argsort(keys, kind="stable")], np.cumsum(sizes)[:-1])):
        if len(own):
            yield _Group(number, titles[key // 2], bool(key % 2), own)


def _named(groups: list[_Group], options: Options) -> dict[str, list[_Group]]:
    """The groups of each relation, under its name. A type that several files have is one relation."""
    spelling = _spellings(group.type for group in groups)
    limits.check_relations(len(spelling), "The graph")
    bad = _negative_types(list(spelling.values()), options)
    groups = [group._replace(type=spelling[plain(group.type)]) for group in groups]
    groups = [group._replace(is_negative=True) if group.type in bad else group for group in groups]
    signs = Counter(title for title, _ in {(group.type, group.is_negative) for group in groups})
    named: dict[str, list[_Group]] = {}
    for group in sorted(groups, key=lambda group: (group.is_negative, group.type)):
        sign = "negative" if group.is_negative else "positive"
        name = f"{group.type} ({sign})" if signs[group.type] > 1 else group.type
        named.setdefault(name if group.type else sign, []).append(group)
    return named


def _negative_types(types: list[str], options: Options) -> set[str]:
    if not options.negative:
        return {title for title in types if _NEGATIVE_NAME.search(title.rpartition(", ")[2])}
    wanted = [name for name in options.negative if plain(name) != NONE]
    if unknown := [name for name in wanted if not any(_is_named(title, [name]) for title in types)]:
        offer = f"Choose from {listed(types, most=30)}." if types[1:] else "All edges are of one type."
        raise InputError(f"There is no relation {quoted(unknown[0])} to count as negative. {offer}")
    return {title for title in types if _is_named(title, wanted)}


def _is_named(title: str, wanted: Sequence[str]) -> bool:
    return plain(title) in map(plain, wanted) or is_called(title, wanted)


def _chosen(named: dict[str, list[_Group]], layers: Sequence[Layer], wanted: Sequence[str]) -> dict[str, list[_Group]]:
    """A name in `wanted` stands for a relation, for both signs of a type, or for all that a file holds."""

    def is_meant(name: str, group: _Group, word: str) -> bool:
        return plain(word) in (plain(name), plain(group.type)) or is_called(files[group.layer], [word])

    if not wanted:
        return named
    files = [layer.edges.table.name for layer in layers]
    for word in wanted:
        is_file = any(is_called(file, [word]) for file in files)
        if not (is_file or any(is_meant(name, group, word) for name, groups in named.items() for group in groups)):
            choices = listed(list(named) if len(named) > 1 else files, most=30)
            raise InputError(f"There is no layer or relation {quoted(word)}. Choose from {choices}.")
    kept = {
        name: [group for group in groups if any(is_meant(name, group, word) for word in wanted)]
        for name, groups in named.items()
    }
    return {name: groups for name, groups in kept.items() if groups}


def _relation(name: str, groups: list[_Group], layers: Sequence[Layer], options: Options, node_count: int) -> Relation:
    """Its rows merge into pairs as those of any edge list do."""
    own = [layers[group.layer] for group in groups]
    columns = [(layer.edges.source, layer.edges.target, layer.weight) for layer in own]
    parts = [[column[group.rows] for column in each] for group, each in zip(groups, columns, strict=True)]
    source, target, weight = map(np.concatenate, zip(*parts, strict=True))
    is_tie = (source != target) & (weight != 0)
    source, target, weight = source[is_tie], target[is_tie], np.abs(weight[is_tie])
    pairs = Pairs(source, target, node_count)
    total: Floats = np.ones(len(pairs.low))
    if any(layer.weight_column != NONE for layer in own):
        total = pairs.total(weight, mirror_once=all(layer.mirror_once for layer in own))
        total = np.log1p(total) if options.log_weights else total
    forward = None
    if all(layer.is_directed for layer in own):
        forward = pairs.total(np.where(source < target, weight, 0), mirror_once=False)
        forward /= pairs.total(weight, mirror_once=False)
    ends = {"source": pairs.low, "target": pairs.high}
    return Relation(name=name, negative=groups[0].is_negative, weight=total, forward=forward, **ends)


def _summary(relations: Sequence[Relation]) -> str:
    good, bad = ([each.name for each in relations if each.negative == negative] for negative in (False, True))
    opening = f"There are {len(relations)} relations, which auto weighs apart. Other methods use"
    if not (good and bad):
        return f"{opening} their sum: {listed(good or bad)}."
    return f"{opening} only {listed(good)}, since ties of {listed(bad)} count as negative."
