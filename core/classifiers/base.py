"""What every classifier provides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias

from .._utils.arrays import Floats, Integers
from .._utils.registry import Cost, Entry
from ..graph import Graph
from .terms import Votes

THREE_PARTS, SECOND_PAPER, OTHER_METHODS = "Three parts", "Second paper", "Other methods"
"""Headings under which pickers list the built-in classifiers."""

Model: TypeAlias = Callable[..., Floats]
"""A classifier prepared for one graph: `model(known, seeds)` gives probabilities, splits × nodes × classes.

`known` is int16, splits × nodes, with -1 for each node whose class is not given; `seeds` is uint64, one a split.
A split's answer must depend on its own row and seed alone. Several threads call one model at once.
The caller restores known labels, gives unreached nodes the local estimate and breaks ties.
"""


class CrossFit(Protocol):
    """One split's fit by a classifier that holds out known labels as it learns."""

    def probabilities(self) -> Floats:
        """Nodes × classes: what the classifier's model gives for the same labels and seed."""

    def cross_fitted(self) -> tuple[Integers, Floats]:
        """Known nodes, and for each of them class probabilities that were found without its label."""


Fitter: TypeAlias = Callable[[Integers, int], CrossFit]
"""Takes one split's class codes, of which at least one is known, and its seed."""


def graph_size(graph: Graph) -> tuple[int, int, int]:
    """What costs are reckoned in: the nodes, the entries of W, and the classes."""
    return graph.node_count, 2 * len(graph.source), max(len(graph.classes), 2)


def _usual_cost(graph: Graph) -> Cost:
    """For a classifier that gives no estimate: some dozens of sparse products a split."""
    nodes, entries, classes = graph_size(graph)
    return Cost(per_split=2e-8 * (entries + 20 * nodes) * classes, memory=200 * nodes * classes)


@dataclass(frozen=True, kw_only=True)
class Classifier(Entry):
    """A way to give classes to the nodes whose class is not known. `register_classifier` makes one."""

    prepare: Callable[[Graph], Model]
    """Runs once for each graph, which it receives without labels but with its class list."""
    group: str = "Your own"
    """The heading under which pickers list it."""
    batch_size: Callable[[Graph], int] = lambda graph: 4
    """How many splits the model likes to be given at once."""
    batch_multiple: int = 1
    """A batch that is no multiple of this many splits takes as long as the next one that is."""
    cost: Callable[[Graph], Cost] = _usual_cost
    """The time and memory of `prepare` and of the model."""
    steps: int = 0
    """If not 0, `model(known, seeds, steps=t)` stops after t of at most this many steps."""
    votes: Callable[..., Votes] | None = None
    """If neighbours vote: `votes(graph, known, seeds)` for a lone split, with `steps` as the model takes it."""
    hops: int | None = None
    """The most edges that a known label can travel, at one a step; None if it can cross the whole graph."""
    cross_fit: Callable[[Graph], Fitter] | None = None
    """Like `prepare`, if one fit gives held-out probabilities too, so that no cross-validation need repeat it."""
    weighs_evidence: bool = False
    """Whether it learns which kinds of evidence to trust, so that `reliance` explains it."""
    uniform_start: bool = False
    """Whether the local estimate is equal shares, and not the class shares among known nodes."""
    needs_path: bool = True
    """False if it can judge a node that has no path to a known one, from the shape of its neighbourhood."""
    needs_features: bool = False
    """Whether it refuses a graph without node features."""
    parts: tuple[Entry, ...] = ()
    """The local estimate, relational classifier and inference method of a collective classifier."""
    node_features: Callable[..., object] | None = None
    """For transfer: takes a list of graphs, and gives a table of structural features for each, as ReFeX does.

    They are computed without labels. They are not `Graph.features`, which come from the user's data.
    """
    transfers_by: Literal["measures", "ids"] | None = None
    """Without `node_features`, what it can take to another graph: a node's columns and role, or who its neighbours
    are, which needs the same nodes."""

    @property
    def shows_votes(self) -> bool:
        return self.votes is not None
