"""Multiply each edge's weight by a score."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from .._utils.arrays import Floats
from .._utils.registry import code_version
from ..errors import InputError
from ..graph import Graph
from .edges import Edges
from .registry import SCORES, Score, ScoreFunction, get_score

_DEFAULTS = {"power": 1.0, "floor": 0.0}


@dataclass(frozen=True)
class ScoreSetting:
    """A score with its two sliders: each edge gets max(score ** power, floor)."""

    name: str
    power: float = 1.0
    floor: float = 0.0
    function: ScoreFunction | None = None

    def __post_init__(self) -> None:
        for option in _DEFAULTS:
            if not 0 <= (value := getattr(self, option)) < math.inf:
                raise InputError(f"A score's {option} must be a number from 0 up, not {value}.")

    @staticmethod
    def parse(score: "ScoreLike", graph: Graph | None = None) -> "ScoreSetting":
        """From text such as `jaccard:power=2,floor=0.01`, or a function. With a graph, its edge columns count too."""
        if isinstance(score, ScoreSetting):
            return score
        if callable(score):
            return ScoreSetting(getattr(score, "__name__", "custom").strip("<>"), function=score)
        if not isinstance(score, str):
            raise InputError(f"A score is a name, an edge column or a function, not {type(score).__name__}.")
        columns = graph.edge_attributes if graph else {}
        name, colon, tail = score.rpartition(":")
        if score in columns or not colon or ("=" not in tail and name not in SCORES.all()):
            name, tail = score, ""
        if name not in columns and name.strip().lower() in SCORES.all():
            name = get_score(name).name
        options = {}
        for part in filter(None, tail.replace(" ", "").split(",")):
            option, _, value = part.lower().partition("=")
            try:
                options[option] = float(value)
            except ValueError:
                option = ""
            if option not in _DEFAULTS:
                raise InputError(f"Cannot read {part!r} in the score {score!r}. Write jaccard:power=2,floor=0.01.")
        return replace(ScoreSetting(name), **options)  # type: ignore[arg-type]

    def _changed(self) -> dict[str, str]:
        values = {option: float(getattr(self, option)) for option in _DEFAULTS}
        return {key: repr(value).removesuffix(".0") for key, value in values.items() if value != _DEFAULTS[key]}

    def __str__(self) -> str:
        options = ",".join(f"{option}={value}" for option, value in self._changed().items())
        return f"{self.name}:{options}" if options else self.name

    @property
    def title(self) -> str:
        known = None if self.function else SCORES.all().get(self.name)
        title = known.title if known else self.name
        options = ", ".join(f"{option} {value}" for option, value in self._changed().items())
        return f"{title} ({options})" if options else title

    def score(self, graph: Graph) -> Score:
        """The function, the registered score or the edge column that the name stands for."""
        if self.function is not None:
            return Score(name=self.name, title=self.name, compute=self.function, version=code_version(self.function))
        if self.name not in SCORES.all() and self.name in graph.edge_attributes:
            about = "A column of the edge table."
            return Score(name=self.name, title=self.name, explanation=about, compute=lambda e: e.attribute(self.name))
        return get_score(self.name)


ScoreLike: TypeAlias = str | ScoreFunction | ScoreSetting
NO_REWEIGHTING = ScoreSetting("none")


def score_settings(scores: "ScoreLike | Iterable[ScoreLike]", graph: Graph) -> dict[str, ScoreSetting]:
    """The distinct scores, checked, under the names that tables give them."""
    named: dict[str, ScoreSetting] = {}
    for score in scores if isinstance(scores, Iterable) and not isinstance(scores, str) else [scores]:
        setting = ScoreSetting.parse(score, graph)
        setting.score(graph)
        name, copies = str(setting), 1
        while named.get(name, NO_REWEIGHTING if name == "none" else setting) != setting:
            copies += 1
            name = f"{setting} {copies}"
        named[name] = setting
    return named


def edge_scores(graph: Graph, score: ScoreLike) -> Floats:
    """Each edge's score, without reweighting.

    Parameters
    ----------
    graph : Graph
    score : str or callable
        As `reweight` takes it.

    Returns
    -------
    ndarray
        One value for each edge, zeros included, in the order of `graph.source` and `graph.target`.

    Examples
    --------
    >>> import assortlab as al
    >>> int(al.edge_scores(al.load("karate"), "cn").sum() / 3)  # Each triangle has three edges.
    45
    """
    setting, edges = ScoreSetting.parse(score, graph), Edges(graph)
    result = setting.score(graph).compute(edges)
    try:
        values = np.asarray(result, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"The score {setting.name!r} must give numbers: {error}") from error
    if values.shape != (len(edges),):
        raise InputError(f"The score {setting.name!r} must give one value for each of the {len(edges)} edges.")
    _check(values, edges, f"The score {setting.name!r}", "A score must be finite, and 0 or more.")
    if setting.power != 1:
        with np.errstate(over="ignore"):
            values = values**setting.power
        _check(values, edges, f"The score {str(setting)!r}", "Lower the power.")
    return np.maximum(values, setting.floor) if setting.floor else values


def reweight(graph: Graph, score: ScoreLike) -> Graph:
    """The graph with each weight multiplied by its edge's score. An edge that scores 0 disappears.

    Parameters
    ----------
    graph : Graph
    score : str or callable
        A name such as `jaccard` or `jaccard:power=2,floor=0.01`, an edge column, or a function of `Edges`.

    Returns
    -------
    Graph
        With the same nodes and labels.

    Examples
    --------
    >>> import assortlab as al
    >>> karate = al.load("karate")
    >>> karate.edge_count, al.reweight(karate, "jaccard").edge_count
    (78, 67)
    """
    setting = ScoreSetting.parse(score, graph)
    if setting == NO_REWEIGHTING:
        return graph.with_weights(graph.weight)
    with np.errstate(over="ignore"):
        weight = edge_scores(graph, setting) * graph.weight
    _check(weight, Edges(graph), f"The weight under {str(setting)!r}", "Scale the score or the weights down.")
    return graph.with_weights(weight)


def _check(values: Floats, edges: Edges, subject: str, remedy: str) -> None:
    if not (values.min(initial=0) >= 0 and values.max(initial=0) < math.inf):
        edge = int(np.flatnonzero(~(np.isfinite(values) & (values >= 0)))[0])
        raise InputError(f"{subject} is {values[edge]} for the edge {edges.name(edge)}. {remedy}")
