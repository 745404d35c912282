"""The classifiers that judge a node by the shape of its neighbourhood: LogForest on ReFeX features."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

import numpy as np
import pandas as pd

from ..._utils import parallel
from ..._utils.arrays import Floats, Integers
from ..._utils.registry import Cost
from ...common_neighbours import common_cost
from ...graph import Graph
from ..base import SECOND_PAPER, Model, graph_size
from ..logistic.logforest import MODELS, log_forest, patterns, unit_range
from ..registry import register_classifier
from .recursion import ALL_ROUNDS, shared_features

_DEPTHS = {
    "refex1": (1, "ReFeX, 1 round", "the counts and weights of the edges around it"),
    "refex2": (2, "ReFeX, 2 rounds", "the edges around it and around its neighbours"),
    "refex3": (3, "ReFeX, 3 rounds", "the edges around it, summed and averaged over neighbours up to twice"),
    "refex": (ALL_ROUNDS, "ReFeX, all rounds", "the edges around it, summed and averaged until nothing new appears"),
}
_EDGES = {
    "we0": "in self-loops",
    "we1": "within the neighbourhood",
    "xe0": "at the node",
    "xe1": "out of the neighbourhood",
}
_MEASURES = {"u": "number of edges", "t": "weight of edges", "m": "mean weight of edges"}
_COUNTS = _MEASURES | {"t": "number of edges", "m": "having any edge"}
"""What the measures come to when every edge weighs the same."""
_STEPS = {"wn1": "summed over neighbours", "wnm1": "averaged over neighbours", "xe1": "summed over friends of friends"}


def feature_tables(graphs: Sequence[Graph], rounds: int = ALL_ROUNDS) -> list[pd.DataFrame]:
    """For each graph, nodes × the features that survive on any of the graphs."""
    found = shared_features(graphs, rounds)
    return [pd.DataFrame(bins, index=range(graph.node_count)) for graph, bins in zip(graphs, found, strict=True)]


def describe(name: str, *, weighted: bool = True) -> str:
    """A ReFeX feature's name in plain words. Any other name is returned as it is."""
    base, *steps = reversed(name.split("-"))
    measures = _MEASURES if weighted else _COUNTS
    edges, measure = _EDGES.get(base[:2] + base[-1:]), measures.get(base[-2:-1])
    words = {"wn0": "having any edge", "wn1": "number of neighbours"}.get(
        base, edges and measure and f"{measure} {edges}"
    )
    if not words or not set(steps) <= set(_STEPS):
        return name
    runs = [(_STEPS[step], len(list(run))) for step, run in groupby(steps)]
    phrases = [step + {1: "", 2: " twice"}.get(times, f" {times} times") for step, times in runs]
    return f"{words}, {', then '.join(phrases)}" if phrases else words


def _prepare(rounds: int, graph: Graph) -> Model:
    features, classes = patterns(unit_range(feature_tables([graph], rounds)[0].to_numpy())), len(graph.classes)

    def model(known: Integers, seeds: Integers) -> Floats:
        splits = zip(known, seeds.tolist(), strict=True)
        return np.stack([log_forest(features, labels, classes, seed).probabilities for labels, seed in splits])

    return model


def _cost(rounds: int, graph: Graph) -> Cost:
    nodes, entries, classes = graph_size(graph)
    features = 1e-9 * (20 * entries + 1000 * nodes) * min(rounds, 4)
    # A model is fitted to the distinct rows of a few binned features, which grow slowly with the graph.
    cells = min(nodes, 1.8 * min(rounds, 4) ** 2 * nodes**0.35)
    # With more classes, each has fewer nodes and is fitted more closely, which takes more steps.
    model = 1e-9 * (1.2 * nodes * min(rounds, 4) + cells * classes * (30 + 0.6 * classes)) + 1e-5
    memory = 50 * entries + (600 + 40 * classes) * nodes * parallel.thread_count()
    return common_cost(graph) + Cost(features, MODELS * model, memory)


def _register(name: str, rounds: int, title: str, evidence: str) -> None:
    @register_classifier(
        name,
        title=title,
        explanation=f"Judges a node by {evidence}, never by who its neighbours are. So it can move to another network.",
        formula="the mean of 500 logistic regressions, each on a bootstrap sample and round(ln F) + 1 of F features",
        citation="Henderson et al. (2011), KDD; Altenburger and Ugander (2018)",
        group=SECOND_PAPER,
        batch_size=lambda graph: 1,
        cost=partial(_cost, rounds),
        needs_path=False,
        node_features=partial(feature_tables, rounds=rounds),
    )
    def prepare(graph: Graph) -> Model:
        return _prepare(rounds, graph)


for _name, _depth in _DEPTHS.items():
    _register(_name, *_depth)
