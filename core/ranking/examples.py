"""What a ranking is asked to find more of."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from .. import io
from .._utils.arrays import Flags, Integers
from ..errors import InputError, counted, listed, quoted
from ..graph import UNLABELLED, Graph
from ..masks import as_masks
from .matching import Matched, NodeFinder
from .reading import read_ids

Nodes: TypeAlias = Iterable[Any] | str | os.PathLike[str] | io.Upload | pd.DataFrame
"""Ids, a mask over `graph.ids`, or a file or table that lists ids."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Examples:
    """Each array has a flag for each node."""

    name: str
    """Of the class or set; empty for a plain list."""
    members: Flags
    """Known to be of the kind that is sought."""
    others: Flags
    """Known not to be."""
    checked: Flags
    """Those of either that were confirmed or rejected from a list. We chose them, so they count in no estimate."""
    candidates: Flags
    unmatched: tuple[str, ...] = ()
    """The given ids that name no node."""
    notes: tuple[str, ...] = ()

    @property
    def positives_only(self) -> bool:
        """Whether there are no counter-examples. Rejected candidates do not count, since they are no random sample."""
        return not np.any(self.others & ~self.checked)

    def with_checks(self, graph: Graph, confirmed: Nodes, rejected: Nodes) -> "Examples":
        yes, of_yes = _matched(graph, confirmed, "confirmed")
        no, of_no = _matched(graph, rejected, "rejected")
        is_confirmed, is_rejected = _flags(graph, yes.nodes), _flags(graph, no.nodes)
        if len(both := graph.ids[is_confirmed & is_rejected]):
            raise InputError(f"A node cannot be both confirmed and rejected, as {listed(both)} is.")
        news = (is_confirmed & ~self.members) | (is_rejected & ~self.others)
        members = (self.members | is_confirmed) & ~is_rejected
        if not members.any():
            raise InputError("Every example is rejected, so there is nothing to find more of.")
        return replace(
            self,
            members=members,
            others=(self.others | is_rejected) & ~is_confirmed,
            checked=self.checked | news,
            candidates=self.candidates & ~news,
            unmatched=(*self.unmatched, *yes.unmatched, *no.unmatched),
            notes=(*self.notes, *of_yes, *of_no),
        )


def of_class(graph: Graph, name: Any) -> Examples:
    """One class against the graph's other labels. The candidates are the unlabelled nodes."""
    if not graph.classes:
        raise InputError(f"No node has a class, so {quoted(name)} is none. Give the examples' ids as the positives.")
    if str(name) not in graph.classes:
        raise InputError(f"There is no class {quoted(name)}. Choose {listed(graph.classes, 'or', most=12)}.")
    labels = graph.evidence_labels
    members, labelled = labels == graph.classes.index(str(name)), labels != UNLABELLED
    if not members.any():
        raise InputError(f"No node is known to be {quoted(name)}, so there is no example to learn from.")
    nobody = np.zeros(graph.node_count, bool)
    others, candidates = labelled & ~members, graph.to_predict
    return Examples(name=str(name), members=members, others=others, checked=nobody, candidates=candidates)


def of_positives(graph: Graph, positives: Nodes) -> Examples:
    found, notes = _matched(graph, positives, "positives")
    if not len(found.nodes):
        given = f"None of {listed(found.unmatched)} names a node" if found.unmatched else "No example is given"
        raise InputError(f"{given}. The graph's ids are like {listed(graph.ids[:3])}.")
    return replace(of_members(graph, "", found), notes=notes)


def of_members(graph: Graph, name: str, found: Matched) -> Examples:
    """Examples without counter-examples. Every other node of their kind is a candidate."""
    members, nobody = _flags(graph, found.nodes), np.zeros(graph.node_count, bool)
    candidates = graph.same_kind_as(members) & ~members
    return Examples(
        name=name, members=members, others=nobody, checked=nobody, candidates=candidates, unmatched=found.unmatched
    )


def unmatched_note(ids: tuple[str, ...], most: int | None = 20) -> str:
    return f"{counted(len(ids), 'id')} named no node: {listed(ids, most=most or len(ids))}."


def _flags(graph: Graph, nodes: Integers) -> Flags:
    flags = np.zeros(graph.node_count, bool)
    flags[nodes] = True
    return flags


def _matched(graph: Graph, given: Nodes, option: str) -> tuple[Matched, tuple[str, ...]]:
    """The nodes, and notes on how a file was read."""
    finder = NodeFinder(graph)
    if isinstance(given, str) and given in finder:
        return finder.match([given]), ()
    if isinstance(given, str | os.PathLike | io.Upload | pd.DataFrame):
        ids, notes = read_ids(graph, given)
        return finder.match(ids), tuple(notes)
    if not isinstance(given, Iterable):
        raise InputError(f"Give the nodes as a list of ids or as a file, not as {quoted(given)}.")
    items = list(given)
    if not items or not all(isinstance(item, bool | np.bool_) for item in items):
        return finder.match(items), ()
    (mask,) = as_masks(graph, given if isinstance(given, pd.Series) else items, option)
    return Matched(np.flatnonzero(mask), ()), ()
