"""Scores by name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from .._utils.arrays import Array
from .._utils.registry import Method, Registry, code_version
from .edges import Edges

ScoreFunction: TypeAlias = Callable[[Edges], Array]
Function = TypeVar("Function", bound=ScoreFunction)

PAPER_SCORES = ("none", "cn", "jaccard", "aa", "pa", "cc")


@dataclass(frozen=True, kw_only=True)
class Score(Method):
    compute: ScoreFunction
    """One value for each edge: finite, and 0 or more."""
    worked: Callable[[Edges, int], str] = lambda edges, edge: ""
    """The formula with one edge's own numbers put in, without the result; empty if there is none to show."""


SCORES: Registry[Score] = Registry("score", __name__.rpartition(".")[0])


def register_score(name: str, *, title: str = "", **details: Any) -> Callable[[Function], Function]:
    """Register the decorated `score(edges) -> values` function. `details` are the fields of `Score`."""

    def register(compute: Function) -> Function:
        entry = Score(name=name, title=title or name, compute=compute, version=code_version(compute), **details)
        SCORES.add(entry, compute.__module__)
        return compute

    return register


def get_score(name: str) -> Score:
    return SCORES.get(name)


def list_scores() -> list[Score]:
    """Every score, the paper's first."""
    scores = SCORES.all()
    return [*(scores.pop(name) for name in PAPER_SCORES), *scores.values()]
