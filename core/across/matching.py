"""What several graphs have in common: classes, node columns, relations and kinds, which are matched by name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from .._utils.arrays import Array, Flags, Integers
from ..errors import InputError, listed, quoted
from ..graph import UNLABELLED, Graph
from ..io.tables.classes import plain
from ..kinds import Relation
from ..node_features import Kind, NodeFeatures, typed

_FORMS = {"number": "numbers", "yes/no": "numbers", "date": "dates", "category": "words", "text": "words"}
"""Kinds of one form can be read alike."""
_MOST_RELATIONS = 8


class Classes(NamedTuple):
    names: list[str]
    """Those seen in training, and then those that only the test graph has."""
    trained: int
    """How many were seen in training."""
    labels: list[Integers]
    """For each training graph and then the test graph, each node's place in `names`, or -1."""


def matched_classes(train: Sequence[Graph], test: Graph) -> Classes:
    _check_shared_classes(train)
    trained = dict(sorted({key: name for graph in train[::-1] for key, name in _present(graph).items()}.items()))
    if len(trained) < 2:
        raise InputError(f"Every labelled training node is {listed(list(trained.values()))}. Two classes are needed.")
    if test.labelled_count and not trained.keys() & _present(test):
        raise InputError(
            f"Classes are matched by name, and the graphs share none: training has {listed(list(trained.values()))}, "
            f"and {test.name} has {listed(list(_present(test).values()))}. Rename them, or leave its labels out."
        )
    names = trained | {key: name for key, name in _present(test).items() if key not in trained}
    place = {key: code for code, key in enumerate(names)}

    def codes(graph: Graph) -> Integers:
        return np.array([*(place.get(plain(name), UNLABELLED) for name in graph.classes), UNLABELLED])[graph.labels]

    return Classes(list(names.values()), len(trained), [codes(graph) for graph in (*train, test)])


def _present(graph: Graph) -> dict[str, str]:
    return {plain(name): name for name, size in zip(graph.classes, graph.class_sizes, strict=True) if size}


def _check_shared_classes(train: Sequence[Graph]) -> None:
    """Where no chain of shared classes joins the graphs, a model would learn which graph a node comes from."""
    present = [_present(graph) for graph in train]
    _, group = connected_components(np.array([[bool(one.keys() & other) for other in present] for one in present]))
    if group.any():
        first, other = train[0], train[int(group.argmax())]
        raise InputError(
            f"The training graphs {first.name} and {other.name} share no class: one has "
            f"{listed(list(_present(first).values()))}, and the other {listed(list(_present(other).values()))}. "
            "Train on graphs whose classes mean the same, and give those the same names."
        )


def nodes_to_label(train: Sequence[Graph], test: Graph) -> Flags:
    """Those of the kinds that have labels in training; all, unless both sides name such kinds."""
    wanted = {
        plain(name)
        for graph in train
        if graph.kinds
        for name in compress(graph.kinds.names, graph.kinds.among(graph.labels != UNLABELLED))
    }
    if test.kinds is None or not wanted:
        return np.ones(test.node_count, bool)
    if not (chosen := np.isin([plain(name) for name in test.kinds.names], list(wanted))).any():
        raise InputError(
            f"The labelled training nodes are of the kind {listed(sorted(wanted), 'or')}, but {test.name} has only "
            f"{listed(test.kinds.names)}. Give the kinds the same names."
        )
    return chosen[test.kinds.codes]


def with_shared_evidence(graphs: Sequence[Graph], notes: list[str]) -> list[Graph]:
    """The graphs with the features, directions and relations that all of them have. The rest gets a note.

    The training graphs' features say which columns count. The test graph, which comes last, need only have them.
    """
    undirected = [graph.name for graph in graphs if not graph.directions]
    if 0 < len(undirected) < len(graphs):
        notes.append(f"Directions were left out: {undirected[0]} is read without them.")
    parts = zip(graphs, _shared_features(graphs, notes), _shared_relations(graphs, notes), strict=True)
    return [
        replace(graph, features=features if features.width else None, relations=relations, directions=not undirected)
        for graph, features, relations in parts
    ]


def _shared_relations(graphs: Sequence[Graph], notes: list[str]) -> list[tuple[Relation, ...]]:
    """The largest of them, in one order."""
    named = [{plain(relation.name): relation for relation in graph.relations} for graph in graphs]
    shared = [key for key in named[0] if all(key in own for own in named)]
    shared = sorted(shared, key=lambda key: -len(named[0][key].source))[:_MOST_RELATIONS]
    if others := sorted({relation.name for own in named for key, relation in own.items() if key not in shared}):
        rule = f"a relation must be in every graph, and among the {_MOST_RELATIONS} largest"
        notes.append(f"Ties of {listed(others)} were not counted apart: {rule}.")
    return [tuple(own[key] for key in shared) for own in named]


def _shared_features(graphs: Sequence[Graph], notes: list[str]) -> list[NodeFeatures]:
    columns, kinds = {}, {}
    for name, kind in _wanted_columns(graphs[:-1]).items():
        found = [_column(graph, name, is_test=place == len(graphs) - 1) for place, graph in enumerate(graphs)]
        if obstacle := next(_obstacles(graphs, found, kind), None):
            notes.append(f"The column {quoted(name)} was left out: {obstacle}.")
        else:
            columns[name], kinds[name] = [column[1] for column in found if column], kind
    notes += _only_in_test(graphs)
    matrices = [graph.features.matrix if graph.features else None for graph in graphs]
    if len({None if matrix is None else matrix.shape[1] for matrix in matrices}) > 1:
        notes.append("The features without names were left out: the graphs do not have the same number of them.")
        matrices = [None] * len(graphs)
    return [
        NodeFeatures(columns={name: each[place] for name, each in columns.items()}, kinds=kinds, matrix=matrix)
        for place, matrix in enumerate(matrices)
    ]


def _wanted_columns(train: Sequence[Graph]) -> dict[str, Kind]:
    """Each under the first spelling of its name."""
    wanted: dict[str, tuple[str, Kind]] = {}
    for graph in train:
        for name, kind in graph.features.kinds.items() if graph.features else ():
            wanted.setdefault(plain(name), (name, kind))
    return dict(wanted.values())


def _column(graph: Graph, name: str, *, is_test: bool) -> tuple[Kind, Array] | None:
    """Ignores whether the test graph's screening kept the column, since that depends on its hidden labels."""
    features = graph.features or NodeFeatures()
    offered = [*features.columns, *graph.node_attributes] if is_test else list(features.columns)
    own = name if name in offered else next((other for other in offered if plain(other) == plain(name)), None)
    if own is None:
        return None
    return (
        (features.kinds[own], features.columns[own]) if own in features.columns else typed(graph.node_attributes[own])
    )


def _obstacles(graphs: Sequence[Graph], found: list[tuple[Kind, Array] | None], kind: Kind) -> Iterator[str]:
    for graph, column in zip(graphs, found, strict=True):
        if column is None:
            yield f"{graph.name} has no such feature"
        elif column[1].dtype != object and np.isnan(column[1]).all():
            yield f"it is empty in {graph.name}"
        elif _FORMS[column[0]] != _FORMS[kind]:
            yield f"it holds {_FORMS[column[0]]} in {graph.name}, and {_FORMS[kind]} elsewhere"


def _only_in_test(graphs: Sequence[Graph]) -> Iterator[str]:
    *train, test = graphs
    wanted = set(map(plain, _wanted_columns(train)))
    if extra := [name for name in (test.features.columns if test.features else ()) if plain(name) not in wanted]:
        yield f"Only {test.name} has {listed(extra)} as features, so nothing was learned about them."
