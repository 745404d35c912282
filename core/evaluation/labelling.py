"""Labels that come back from a person."""

import os
from collections.abc import Iterable, Mapping
from itertools import compress

import numpy as np
import pandas as pd

from .. import io, limits
from ..errors import InputError
from ..graph import UNLABELLED, Graph
from ..io.tables.classes import BLANKS, plain
from . import shift

_PLACEHOLDERS = {
    *("unknown", "not known", "don't know", "unlabelled", "unlabeled", "no label", "unclassified", "unassigned"),
    *("missing", "none", "undefined", "unspecified", "not specified", "tbd", "todo", "-", "--", "–", "—", "??", "???"),
}


def placeholder_classes(graph: Graph) -> list[str]:
    """The classes, such as "Unknown", that may only stand for a missing label. The largest comes first."""
    sizes = dict(zip(graph.classes, graph.class_sizes.tolist(), strict=True))
    return sorted((name for name in sizes if sizes[name] and plain(name) in _PLACEHOLDERS), key=lambda n: -sizes[n])


def spelled_as_classes(graph: Graph, typed: Iterable[str], missing: Iterable[str] = ()) -> list[str | None]:
    """Each label as the graph spells that class, so that case or a space makes no new one. None if blank or missing."""
    spellings: dict[str, str | None] = dict.fromkeys(BLANKS) | {plain(name): name for name in reversed(graph.classes)}
    spellings |= dict.fromkeys(plain(str(value)) for value in missing)
    return [label if label in graph.classes else spellings.setdefault(plain(label), label.strip()) for label in typed]


def read_labels(
    graph: Graph, given: pd.DataFrame | str | os.PathLike[str] | io.Upload, missing: Iterable[str] = ()
) -> pd.DataFrame:
    """A filled-in list as `node`, `label` and `picked`, with None for a blank. Classes get the graph's spelling."""
    table = given.astype("string").fillna("") if isinstance(given, pd.DataFrame) else io.read_table(given)
    table = table.rename(columns=lambda title: plain(str(title)))
    table = table.loc[:, ~table.columns.duplicated()]
    if not {"node", "label"} <= set(table.columns):
        raise InputError("The list needs the columns node and label, as in the one that you downloaded.")
    table = table.reindex(columns=["node", "label", shift.PICKED], fill_value="").astype(object)
    table = table[(table["node"] != "") | (table["label"] != "")]
    graph.index(table["node"])
    rows: dict[str, tuple[str | None, str | None]] = {}
    labels = spelled_as_classes(graph, table["label"], missing)
    for node, label, mark in zip(table["node"], labels, table[shift.PICKED], strict=True):
        earlier = rows.get(node, (None, None))[0]
        if label and earlier and label != earlier:
            raise InputError(f"The list gives the node {node!r} two labels, {earlier!r} and {label!r}.")
        rows[node] = label or earlier, mark if mark in (shift.SUGGESTED, shift.SAMPLED) else None
    return pd.DataFrame([(node, *rest) for node, rest in rows.items()], columns=table.columns, dtype=object)


def add_labels(
    graph: Graph, labels: pd.DataFrame | str | os.PathLike[str], *, missing: str | Iterable[str] = ()
) -> Graph:
    """The graph with the labels of a filled-in list from `suggest`.

    Parameters
    ----------
    graph : Graph
    labels : DataFrame or path
        With the columns `node` and `label`. A blank label changes nothing, and any other replaces the node's own.
        Keep the column `picked`: by it the estimate of accuracy tells a random sample from suggested nodes.
    missing : str or list of str, optional
        Labels such as "Unknown" that count as blank, as for `load`.

    Returns
    -------
    Graph

    Examples
    --------
    >>> import assortlab as al
    >>> karate = al.load("karate")
    >>> partly = karate.with_labels({"0": "Mr. Hi", "33": "Officer"})
    >>> asked = al.suggest(partly, 5)
    >>> asked["label"] = karate.label_names[karate.index(asked["node"])]
    >>> al.add_labels(partly, asked).labelled_count
    7
    """
    table = read_labels(graph, labels, [missing] if isinstance(missing, str) else missing)
    filled = table[table["label"].notna()]
    how = dict(zip(filled["node"], filled[shift.PICKED], strict=True))
    # A sampled node is marked even without a label, so that skipping the hard ones cannot flatter the estimate.
    how |= dict.fromkeys(table["node"][table[shift.PICKED] == shift.SAMPLED], shift.SAMPLED)
    return with_added_labels(graph, dict(zip(filled["node"], filled["label"], strict=True)), how)


def with_added_labels(graph: Graph, labels: Mapping[str, str | None], picked: Mapping[str, str | None]) -> Graph:
    """The one place where labels are added, from a list or a project. None takes a node's label away.

    `picked` says how nodes came to be labelled. New classes come last, so that the others keep their colours, and a
    class that loses its last node goes.
    """
    classes = list(dict.fromkeys([*graph.classes, *(label for label in labels.values() if label is not None)]))
    code = {name: number for number, name in enumerate(classes)}
    codes = graph.labels.astype(np.int64)
    codes[graph.index(labels)] = [UNLABELLED if label is None else code[label] for label in labels.values()]
    stays = np.bincount(codes[codes != UNLABELLED], minlength=len(classes)) > 0
    stays[: len(graph.classes)] |= graph.class_sizes == 0
    limits.check_classes(int(stays.sum()))
    codes = np.append(np.cumsum(stays) - 1, UNLABELLED)[codes]
    graph = graph._same_structure(labels=codes, classes=list(compress(classes, stays)))
    return _with_picked(graph, {node: how for node, how in picked.items() if how})


def _with_picked(graph: Graph, picked: Mapping[str, str]) -> Graph:
    """A node of the random sample stays one."""
    if not picked:
        return graph
    marks = np.array(graph.node_attributes.get(shift.PICKED, [None] * graph.node_count), dtype=object)
    marks[graph.index(picked)] = list(picked.values())
    marks[shift.picked(graph, shift.SAMPLED)] = shift.SAMPLED
    return graph._same_structure(node_attributes={**graph.node_attributes, shift.PICKED: marks})
