"""Labels that come back from a person."""

import os
from collections.abc import Iterable, Mapping
from itertools import compress

import numpy as np
import pandas as pd

from .. import io, limits
from .._utils.arrays import Array, Integers
from ..errors import InputError, listed
from ..graph import UNLABELLED, Graph
from ..io.tables.classes import BLANKS, plain
from ..labels import leaks
from ..labels.provenance import ACCEPTED, PICKED, is_prediction_table, marks_of

_PLACEHOLDERS = {
    *("unknown", "not known", "don't know", "unlabelled", "unlabeled", "no label", "unclassified", "unassigned"),
    *("missing", "none", "undefined", "unspecified", "not specified", "tbd", "todo", "-", "--", "–", "—", "??", "???"),
}


def placeholder_classes(graph: Graph) -> list[str]:
    """The classes, such as "Unknown", that may only stand for a missing label. The largest comes first."""
    sizes = dict(zip(graph.classes, graph.class_sizes.tolist(), strict=True))
    return sorted((name for name in sizes if sizes[name] and plain(name) in _PLACEHOLDERS), key=lambda n: -sizes[n])


def leak_questions(graph: Graph) -> dict[str | None, str]:
    """A question about each node column in use that all but names the class, and under None about the edges."""
    asked: dict[str | None, str] = {}
    ask = "all but names the class. Is it known before the class is? If not, leave it out."
    if graph.features is not None:
        columns = graph.features.columns.items()
        named = [name for name, values in columns if leaks.names_a_class(values, graph.evidence_labels)]
        asked = {name: f"The column {name!r} {ask}" for name in named}
    weight = graph.weight if graph.original_weight is None else graph.original_weight
    ends = graph.source, graph.target, graph.evidence_labels
    if len(weight) and np.ptp(weight) and leaks.edges_name_a_class(weight, *ends):
        return {**asked, None: f"The edge column that gives the weights {ask}"}
    if len(graph.relations) > 1 and leaks.edges_name_a_class(*_typed_ties(graph), graph.evidence_labels):
        return {**asked, None: f"The edge column that gives the types {ask}"}
    return asked


def _typed_ties(graph: Graph) -> tuple[Array, Integers, Integers]:
    """The name of each tie's relation, and its ends."""
    parts = [(np.full(len(each.source), each.name, object), each.source, each.target) for each in graph.relations]
    names, source, target = map(np.concatenate, zip(*parts, strict=True))
    return names, source, target


def spelled_as_classes(graph: Graph, typed: Iterable[str], missing: Iterable[str] = ()) -> list[str | None]:
    """Each label as the graph spells that class, so that case or a space makes no new one. None if blank or missing."""
    spellings: dict[str, str | None] = dict.fromkeys(BLANKS) | {plain(name): name for name in reversed(graph.classes)}
    spellings |= dict.fromkeys(plain(str(value)) for value in missing)
    return [label if label in graph.classes else spellings.setdefault(plain(label), label.strip()) for label in typed]


def read_labels(
    graph: Graph,
    given: pd.DataFrame | str | os.PathLike[str] | io.Upload,
    missing: Iterable[str] = (),
    *,
    checked: bool = False,
) -> pd.DataFrame:
    """A filled-in list as `node`, `label` and `picked`, with None for a blank. Classes get the graph's spelling."""
    table = given.astype("string").fillna("") if isinstance(given, pd.DataFrame) else io.read_table(given)
    columns = _list_columns(graph, table)
    typed = columns.get("label", columns.get("predicted") if is_prediction_table(columns) else None)
    if "node" not in columns or typed is None:
        found = listed(list(table.columns)) or "none"
        raise InputError(f"The list needs the columns node and label, but has {found}. Rename those that hold them.")
    labels, is_used = spelled_as_classes(graph, typed, missing), (columns["node"] != "") | (typed != "")
    if (nameless := typed[is_used & (columns["node"] == "")]).size:
        raise InputError(f"The list has a row with the label {nameless[0]!r} and no node.")
    marks = marks_of(columns, np.array(labels, object), checked=checked)
    # A prediction never replaces a real label.
    is_used[is_used] = (marks[is_used] != ACCEPTED) | (graph.evidence_labels[graph.index(columns["node"][is_used])] < 0)
    rows: dict[str, tuple[str | None, str | None]] = {}
    for node, label, mark in compress(zip(columns["node"], labels, marks, strict=True), is_used):
        earlier, its_mark = rows.get(node, (None, None))
        if label and earlier and label != earlier:
            raise InputError(f"The list gives the node {node!r} two labels, {earlier!r} and {label!r}.")
        rows[node] = label or earlier, mark or its_mark
    return pd.DataFrame([(node, *rest) for node, rest in rows.items()], columns=["node", "label", PICKED], dtype=object)


def _list_columns(graph: Graph, table: pd.DataFrame) -> dict[str, Array]:
    """By plain title, and without the user's own node columns, which our tables carry along."""
    columns: dict[str, Array] = {}
    for title, cells in table.items():
        columns.setdefault(plain(str(title)), cells.to_numpy(object))
    own = {plain(name): values for name, values in graph.node_attributes.items()}
    carried = {title for title in own if f"{title} (input)" not in columns} - {"node", "label", PICKED}
    columns = {title: cells for title, cells in columns.items() if title not in carried}
    # In a table of predictions, `label` may be theirs too, as in GML, where it holds the nodes' names.
    if "label" in own and "label" in columns and "predicted" in columns and is_prediction_table(columns):
        typed = set(columns["label"]) - {""}
        if not typed & set(graph.classes) or np.isin(list(typed), own["label"].astype(str)).all():
            del columns["label"]
    return columns


def add_labels(
    graph: Graph,
    labels: pd.DataFrame | str | os.PathLike[str],
    *,
    missing: str | Iterable[str] = (),
    checked: bool = False,
) -> Graph:
    """The graph with the labels of a filled-in list from `suggest`, or of a table from `predict`.

    Parameters
    ----------
    graph : Graph
    labels : DataFrame or path
        With the columns `node` and `label`. A blank label changes nothing, and any other replaces the node's own.
        Keep the column `picked`: by it the estimate of accuracy tells a random sample from suggested nodes.
    missing : str or list of str, optional
        Labels such as "Unknown" that count as blank, as for `load`.
    checked : bool, default False
        Labels in a table of our predictions are only accepted: the classifier does not learn from them, and they
        count in no estimate. True says that a person checked each one, which makes them labels like any other.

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
    table = read_labels(graph, labels, [missing] if isinstance(missing, str) else missing, checked=checked)
    filled = table[table["label"].notna()]
    after = with_added_labels(graph, dict(zip(filled["node"], filled["label"], strict=True)))
    return after.given_provenance(after.provenance.with_marks(*marked_nodes(graph, table), graph.to_predict))


def marked_nodes(graph: Graph, table: pd.DataFrame) -> tuple[Integers, Array]:
    """The nodes of a list from `read_labels`, and their marks."""
    return graph.index(table["node"]), np.array(
        [mark if isinstance(mark, str) else None for mark in table[PICKED]], object
    )


def to_check(graph: Graph) -> Integers:
    """The nodes whose labels become plain ones if the user says that each accepted prediction was checked.

    The hard nodes are among them. Without the corrections, only the predictions that were right would count.
    """
    accepted, suggested = (
        nodes[graph.labels[nodes] >= 0] for nodes in (graph.provenance.accepted, graph.provenance.suggested)
    )
    return np.union1d(accepted, suggested) if len(accepted) else accepted


def with_added_labels(graph: Graph, labels: Mapping[str, str | None]) -> Graph:
    """The one place where labels are added, from a list or a project. None takes a node's label away.

    New classes come last, so that the others keep their colours, and a class that loses its last node goes.
    """
    classes = list(dict.fromkeys([*graph.classes, *(label for label in labels.values() if label is not None)]))
    code = {name: number for number, name in enumerate(classes)}
    codes = graph.labels.astype(np.int64)
    codes[graph.index(labels)] = [UNLABELLED if label is None else code[label] for label in labels.values()]
    stays = np.bincount(codes[codes != UNLABELLED], minlength=len(classes)) > 0
    stays[: len(graph.classes)] |= graph.class_sizes == 0
    limits.check_classes(int(stays.sum()))
    codes = np.append(np.cumsum(stays) - 1, UNLABELLED)[codes]
    provenance = graph.provenance.without(graph.index(labels))
    return graph._same_structure(labels=codes, classes=list(compress(classes, stays)), provenance=provenance)
