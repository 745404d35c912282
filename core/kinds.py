"""Kinds of edges, which are called relations, and kinds of nodes."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ._utils.arrays import Array, Flags, Floats, Integers, frozen
from ._utils.digests import digest


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Relation:
    """The ties of one type, sign or file, as the input gave them. A score changes the edges, and leaves these alone.

    Attributes
    ----------
    name : str
    negative : bool
        Whether its ties are bad ones, such as distrust. Those are never added to the graph's edges.
    source, target, weight : ndarray
        For each pair of different nodes its ends, with source < target, and its weight, which is positive.
    forward : ndarray or None
        The share of each weight that runs from source to target; None if the input has no directions.
    """

    name: str
    negative: bool = False
    source: Integers
    target: Integers
    weight: Floats
    forward: Floats | None = None

    def __post_init__(self) -> None:
        for name, dtype in {"source": np.int32, "target": np.int32, "weight": float, "forward": float}.items():
            if (values := getattr(self, name)) is not None:
                object.__setattr__(self, name, frozen(values, dtype))

    def __repr__(self) -> str:
        return f"<Relation {self.name}: {len(self.source)} {'negative ' if self.negative else ''}ties>"

    @property
    def digest(self) -> str:
        forward = () if self.forward is None else (self.forward,)
        return digest([self.name, self.negative], self.source, self.target, self.weight, *forward)

    def renumbered(self, number: Integers) -> Relation:
        """With each node's new number. The ties of a node that gets -1 go."""
        one, other = number[self.source], number[self.target]
        source, target = np.minimum(one, other), np.maximum(one, other)
        kept = np.flatnonzero(source >= 0)
        kept = kept[np.lexsort((target[kept], source[kept]))]
        forward = None if self.forward is None else np.where(one < other, self.forward, 1 - self.forward)[kept]
        return replace(self, source=source[kept], target=target[kept], weight=self.weight[kept], forward=forward)


@dataclass(frozen=True, eq=False)
class NodeKinds:
    """The kind of each node, such as buyer or shop. Only a kind that has labels is predicted.

    Attributes
    ----------
    names : tuple of str
    codes : ndarray of int
        For each node its place in `names`.
    """

    names: tuple[str, ...]
    codes: Integers

    def __post_init__(self) -> None:
        object.__setattr__(self, "codes", frozen(self.codes, np.int16))

    @property
    def digest(self) -> str:
        return digest(self.names, self.codes)

    @property
    def node_names(self) -> Array:
        """The name of each node's kind."""
        return np.array(self.names, object)[self.codes]

    def among(self, nodes: Flags) -> Flags:
        """For each kind, whether one of these nodes is of it."""
        return np.bincount(self.codes[nodes], minlength=len(self.names)) > 0

    def take(self, nodes: Integers) -> NodeKinds:
        return NodeKinds(self.names, self.codes[nodes])
