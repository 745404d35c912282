"""Scores by name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from .._utils.arrays import Array
from .._utils.registry import Cost, Entry, Registry
from ..common_neighbours import common_cost
from ..graph import Graph
from .edges import Edges

ScoreFunction: TypeAlias = Callable[..., Array | Graph]
"""A function of `Edges`, and of the score's own options by name."""
Function = TypeVar("Function", bound=ScoreFunction)

PAPER_SCORES = ("none", "cn", "jaccard", "aa", "pa", "cc")


@dataclass(frozen=True, kw_only=True)
class Score(Entry):
    """A change to a graph's edges. `register_score` makes one."""

    compute: ScoreFunction
    """Gives a number for each edge, which multiplies its weight, or a graph with the new edges."""
    options: Mapping[str, float] = field(default_factory=dict, hash=False)
    """Its own options, such as `k`, with their defaults. `compute` and `worked_pair` get them by name."""
    adds_edges: bool = False
    """Whether `compute` gives a graph, so that neither a power nor a floor applies."""
    needs_features: bool = False
    """Whether it refuses a graph without node features."""
    uses_labels: bool = False
    """Whether `compute` finds the known labels in `edges.graph.labels`. It then runs anew in each split and fold."""
    worked: Callable[[Edges, int], str] = lambda edges, edge: ""
    """The formula with one edge's own numbers put in, without the result; empty if there is none to show."""
    worked_pair: Callable[..., str] = lambda edges, i, j, **options: ""
    """If it `adds_edges`: the same for the new weight between the nodes i ≤ j."""
    choose: Callable[[Edges], str] | None = None
    """If it stands for one of the other scores: which."""
    cost: Callable[[Graph], Cost] = common_cost
    """The time and memory of `compute`; by default those of a sum over the common neighbours."""


SCORES: Registry[Score] = Registry("score", __name__.rpartition(".")[0])


def register_score(name: str, *, title: str = "", **details: Any) -> Callable[[Function], Function]:
    """Make the decorated function of `Edges` a score that every picker and command offers.

    The function gives one finite number from 0 up for each edge, which multiplies its weight. To add edges, it gives
    ``edges.graph.with_edges(source, target, weight)`` instead.

    Parameters
    ----------
    name : str
        What `scores=` and `--score` call it. It cannot be a built-in score's.
    title : str, optional
        What the dashboard calls it; by default the name.
    **details
        Other fields of `Score`, such as `formula`, `explanation` and `citation`. With ``uses_labels=True``,
        ``edges.graph.labels`` holds the known labels of one split at a time. With ``options={"k": 10}``, the function
        takes `k` too, which users set as in ``name:k=5``. Say ``adds_edges=True`` if it gives a graph.

    Returns
    -------
    callable
        The decorator, which returns the function unchanged.

    Examples
    --------
    >>> import assortlab as al
    >>> @al.register_score("dice", title="Dice")
    ... def dice(edges):
    ...     return 2 * edges.common / (edges.source_degree + edges.target_degree)
    >>> float(al.edge_scores(al.load("karate"), "dice")[0])  # 7 common neighbours, of 16 and 9
    0.56

    For one use, the function needs no registering:

    >>> al.reweight(al.load("karate"), lambda edges: edges.common).edge_count
    67
    """

    def register(compute: Function) -> Function:
        entry = Score(name=name, title=title or name, compute=compute, **details)
        SCORES.add(entry, compute.__module__)
        return compute

    return register


def get_score(name: str) -> Score:
    """The registered score of this name.

    Parameters
    ----------
    name : str

    Returns
    -------
    Score
        With its `title`, `formula`, `explanation` and `citation`.

    Examples
    --------
    >>> import assortlab as al
    >>> al.get_score("pa").formula
    'd(i) d(j)'
    """
    return SCORES.get(name)


def list_scores(graph: Graph | None = None) -> list[Score]:
    """Every registered score.

    Parameters
    ----------
    graph : Graph, optional
        Leave out the scores that need features, if this graph has none.

    Returns
    -------
    list of Score
        The first paper's come first, and a user's own last.

    Examples
    --------
    >>> import assortlab as al
    >>> [score.name for score in al.list_scores()][:6]
    ['none', 'cn', 'jaccard', 'aa', 'pa', 'cc']
    """
    scores = SCORES.all()
    first = [scores.pop(name) for name in PAPER_SCORES]
    others = sorted(
        scores.values(), key=lambda score: (not SCORES.is_built_in(score), score.uses_labels, score.adds_edges)
    )
    return [score for score in first + others if graph is None or graph.features or not score.needs_features]
