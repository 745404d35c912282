"""Apply a score to a graph."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from .._utils.arrays import Floats
from ..edge_lists import pair_keys, places_in
from ..errors import InputError
from ..graph import UNLABELLED, Graph
from ..masks import known_mask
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
    entry: Score | None = field(default=None, compare=False, repr=False)
    """What the name stood for when it was `resolved`."""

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
        known = self.entry or (None if self.function else SCORES.all().get(self.name))
        title = known.title if known else self.name
        options = ", ".join(f"{option} {value}" for option, value in self._changed().items())
        return f"{title} ({options})" if options else title

    def resolved(self, graph: Graph | None = None) -> "ScoreSetting":
        """With the score itself, so that a later use of its name changes nothing."""
        return replace(self, entry=self.score(graph))

    def score(self, graph: Graph | None = None) -> Score:
        """The function, the registered score or the edge column that the name stands for."""
        if self.entry is not None:
            return self.entry
        if self.function is not None:
            return Score(name=self.name, title=self.name, compute=self.function)
        if graph is not None and self.name in graph.edge_attributes and self.name not in SCORES.all():
            return _column_score(self.name)
        return get_score(self.name)


def _column_score(name: str) -> Score:
    about = "A column of the edge table."
    return Score(
        name=name, title=name, explanation=about, version="column", compute=lambda edges: edges.attribute(name)
    )


ScoreLike: TypeAlias = str | ScoreFunction | ScoreSetting
NO_REWEIGHTING = ScoreSetting("none")


def score_settings(scores: "ScoreLike | Iterable[ScoreLike]", graph: Graph) -> dict[str, ScoreSetting]:
    """The distinct scores, checked, under the names that tables give them."""
    named: dict[str, ScoreSetting] = {}
    for score in scores if isinstance(scores, Iterable) and not isinstance(scores, str) else [scores]:
        setting = ScoreSetting.parse(score, graph).resolved(graph)
        name, copies = str(setting), 1
        while named.get(name, NO_REWEIGHTING if name == "none" else setting) != setting:
            copies += 1
            name = f"{setting} {copies}"
        named[name] = setting
    return named


def edge_scores(graph: Graph, score: ScoreLike, *, known: Iterable[Any] | None = None) -> Floats:
    """Each edge's score, without reweighting.

    Parameters
    ----------
    graph : Graph
    score, known
        As `reweight` takes them.

    Returns
    -------
    ndarray
        One value for each edge, zeros included, in the order of `graph.source` and `graph.target`. For a score that
        adds edges, it is what the weight of each of the graph's own edges is multiplied by.

    Examples
    --------
    >>> import assortlab as al
    >>> int(al.edge_scores(al.load("karate"), "cn").sum() / 3)  # Each triangle has three edges.
    45
    """
    result = _computed(graph, ScoreSetting.parse(score, graph), known)
    if not isinstance(result, Graph):
        return result
    own, new = (pair_keys(each.source, each.target, graph.node_count) for each in (graph, result))
    return np.append(result.weight, 0)[places_in(new, own)] / graph.weight


def _computed(graph: Graph, setting: ScoreSetting, known: Iterable[Any] | None) -> Floats | Graph:
    """What the score gives, checked: a number for each edge, or the graph with its new edges."""
    score = setting.score(graph)
    labels = np.where(known_mask(graph, known), graph.labels, UNLABELLED) if score.uses_labels else None
    edges = Edges(graph, labels)
    result = score.compute(edges)
    return _rewired(graph, result, setting) if isinstance(result, Graph) else _scores(edges, result, setting)


def _rewired(graph: Graph, result: Graph, setting: ScoreSetting) -> Graph:
    """Only the edges are taken over, so a score can change neither a label nor a feature."""
    if result.ids is not graph.ids and not np.array_equal(result.ids, graph.ids):
        raise InputError(f"The score {setting.name!r} gave a graph of other nodes. Use edges.graph.with_edges.")
    if setting.power != 1 or setting.floor:
        raise InputError(f"The score {setting.name!r} makes its own edges, so it takes neither power nor floor.")
    return graph.with_edges(result.source, result.target, result.weight)


def _scores(edges: Edges, result: Any, setting: ScoreSetting) -> Floats:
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


def reweight(graph: Graph, score: ScoreLike, *, known: Iterable[Any] | None = None) -> Graph:
    """The graph with each weight multiplied by its edge's score, or with the edges that the score makes.

    An edge that scores 0 disappears.

    Parameters
    ----------
    graph : Graph
    score : str or callable
        A name such as `jaccard` or `jaccard:power=2,floor=0.01`, an edge column, or a function of `Edges`.
    known : ids or boolean mask, optional
        The nodes whose labels a score may learn from, by default all that have one. Few scores do. Those labels
        cannot be hidden afterwards; to evaluate such a score, give it to `evaluate`.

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
    given = known_mask(graph, known) if setting.score(graph).uses_labels else None
    result = _computed(graph, setting, given)
    after = result if isinstance(result, Graph) else _scaled(graph, result, setting)
    if given is None:
        return after
    return replace(after, labels_seen=given if graph.labels_seen is None else given | graph.labels_seen)


def _scaled(graph: Graph, scores: Floats, setting: ScoreSetting) -> Graph:
    with np.errstate(over="ignore"):
        weight = scores * graph.weight
    _check(weight, Edges(graph), f"The weight under {str(setting)!r}", "Scale the score or the weights down.")
    return graph.with_weights(weight)


def _check(values: Floats, edges: Edges, subject: str, remedy: str) -> None:
    if not (values.min(initial=0) >= 0 and values.max(initial=0) < math.inf):
        edge = int(np.flatnonzero(~(np.isfinite(values) & (values >= 0)))[0])
        raise InputError(f"{subject} is {values[edge]} for the edge {edges.name(edge)}. {remedy}")
