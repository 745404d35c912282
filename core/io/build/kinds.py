"""The kind of each node: from a node column, or from the two sides of a list of edges."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ... import limits
from ..._utils.arrays import Array, Flags
from ...errors import InputError, counted, listed, quoted
from ...graph import UNLABELLED, Graph
from ...kinds import NodeKinds
from ..tables import names
from ..tables.cells import cell_text
from ..tables.classes import plain
from ..tables.network import EdgeList, membership
from ..tables.problems import Question

SIDES, ONE_KIND = "sides", "none"
_KIND_COLUMNS = ("kind", "type", "nodekind", "nodetype", "entity", "entitytype", "mode", "bipartite", "side")
_BLANK = "other"
_FIRST_ROWS = 10_000
_UNLIKELY = 1e-3
"""A significance level: if random labels would all fall on one kind less often than this, we ask about kinds."""


def node_kinds(graph: Graph, layers: Sequence[EdgeList], wanted: str | int | None) -> NodeKinds | None:
    """The kinds that are asked for, or those of a two-mode file. Asks if the labels point to some."""
    if wanted is None:
        if all(edges.sides for edges in layers):
            return _of_sides(graph, layers)
        _ask_if_labels_lie_in_one_kind(graph, layers)
        return None
    by_name = {plain(name): name for name in graph.node_attributes}
    if (word := plain(str(wanted))) in by_name:
        return _of_column(graph.node_attributes[by_name[word]], by_name[word])
    if word == ONE_KIND:
        return None
    if word != SIDES:
        offer = listed([*graph.node_attributes, SIDES], "or", 20)
        raise InputError(f"There is no node column {quoted(wanted)} to use as the kind of a node. Choose {offer}.")
    if (kinds := _of_sides(graph, layers)) is None:
        raise InputError("The edges have no two sides, since some node is both a source and a target.")
    return kinds


def kinds_note(graph: Graph, kinds: NodeKinds) -> str:
    labelled, opening = kinds.among(graph.labels != UNLABELLED), f"There are {len(kinds.names)} kinds of nodes"
    if labelled.all() or not labelled.any():
        return f"{opening}: {listed(kinds.names)}." + (
            " Each has labels, so all are predicted." if labelled.any() else ""
        )
    with_labels, without = (np.array(kinds.names, object)[some] for some in (labelled, ~labelled))
    return (
        f"{opening}. Only nodes of the kind {listed(with_labels, 'or')} are predicted; {listed(without)} give evidence."
    )


def _of_column(column: Array, name: str) -> NodeKinds | None:
    """Case and spacing make no new kind, and the nodes without a value are one."""
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    limits.check_kinds(len(distinct), f"The column {quoted(name)}")
    texts = [cell_text(value).strip() or _BLANK for value in distinct]
    spelling = {plain(text): text for text in sorted(texts, reverse=True)}
    titles, place = np.unique([spelling[plain(text)] for text in texts], return_inverse=True)
    return NodeKinds(tuple(titles.tolist()), place[codes]) if len(titles) > 1 else None


def _of_sides(graph: Graph, layers: Sequence[EdgeList]) -> NodeKinds | None:
    """Each node's side, or None if a node is on both. An isolated node joins the side with more labels."""
    # In most graphs the first rows settle it.
    if np.intersect1d(layers[0].source[:_FIRST_ROWS], layers[0].target[:_FIRST_ROWS]).max(initial=-1) >= 0:
        return None
    is_source = membership(graph.node_count, [edges.source for edges in layers])
    is_target, labelled = membership(graph.node_count, [edges.target for edges in layers]), graph.labels != UNLABELLED
    if np.any(is_source & is_target) or not is_source.any():
        return None
    is_second = ~is_source if np.sum(labelled & is_target) > np.sum(labelled & is_source) else is_target
    ends = layers[0].ends if layers[0].table.header and len({edges.ends for edges in layers}) == 1 else None
    return NodeKinds(layers[0].sides or ends or ("left", "right"), is_second.astype(np.int16))


def _ask_if_labels_lie_in_one_kind(graph: Graph, layers: Sequence[EdgeList]) -> None:
    if not 0 < graph.labelled_count < graph.node_count:
        return
    for name, kinds in _possible_kinds(graph, layers):
        if (kind := _only_labelled_kind(graph, kinds, name)) is None:
            continue
        where = f"on the side {quoted(kind)}" if name == SIDES else f"of nodes whose {quoted(name)} is {quoted(kind)}"
        others = counted(int(np.sum(kinds.node_names != kind)), "node")
        doubt = f"All labels are {where}. Are the other {others} of another kind, which has no classes?"
        raise Question(doubt, "node_kind", {f"Yes, predict only {kind}": name, "No, predict every node": ONE_KIND})


def _possible_kinds(graph: Graph, layers: Sequence[EdgeList]) -> Iterator[tuple[str, NodeKinds]]:
    """Columns of a few words, those that are called like a kind first, and then the sides."""
    labelled = np.flatnonzero(graph.labels != UNLABELLED)[:1000]
    for name in sorted(graph.node_attributes, key=lambda name: not _is_called_kind(name)):
        column = graph.node_attributes[name]
        if not (column.dtype == object or _is_called_kind(name)):
            continue
        is_constant = len({plain(cell_text(value)) for value in pd.unique(column[labelled])}) == 1
        if is_constant and len(pd.unique(column)) <= limits.KINDS and (kinds := _of_column(column, name)):
            yield name, kinds
    if kinds := _of_sides(graph, layers):
        yield SIDES, kinds


def _is_called_kind(name: str) -> bool:
    return names.key(name) in _KIND_COLUMNS


def _only_labelled_kind(graph: Graph, kinds: NodeKinds, name: str) -> str | None:
    """The kind that has every label, unless that may be chance, or the column only marks which nodes are labelled."""
    labelled = graph.labels != UNLABELLED
    first, *others = np.flatnonzero(kinds.among(labelled))
    own: Flags = kinds.codes == first
    if others or (own.mean() ** graph.labelled_count > _UNLIKELY and not _is_called_kind(name)):
        return None
    links_its_own = np.any(own[graph.source] & own[graph.target])
    if links_its_own and labelled[own].all() and not _is_called_kind(name):
        return None
    return kinds.names[first]
