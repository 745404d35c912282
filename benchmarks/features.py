"""What node features and directions are worth: `python -m benchmarks.features [--write]`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import assortlab as al

from .catalogue import publish

PUBLISHED = ("chameleon", "squirrel", "actor", "tolokers", "minesweeper")
RANDOM = dict.fromkeys(("cora", "citeseer", "fly-left", "polblogs", "amherst41"), (0.35, 0.05)) | {
    "blogcatalog": (0.1,)
}
"""The shares of labels that are known."""
RUNS, NOISE_COLUMNS = 10, 20
NOT_APPLICABLE = "–"


def _cell(graph: al.Graph, classifier: str, **splits: Any) -> str:
    if al.get_classifier(classifier).needs_features and graph.features is None:
        return NOT_APPLICABLE
    table = al.evaluate(graph, scores="none", classifiers=classifier, runs=RUNS, per_split=True, **splits)
    points = 100 * table[al.datasets.get(graph.name).metric].astype(float)
    return f"{points.mean():.1f} ± {points.std():.1f}"


def _network(graph: al.Graph) -> al.Graph:
    return graph.with_features(None).with_directions(False)


def _sources(graph: al.Graph, **splits: Any) -> list[str]:
    return [
        _cell(graph, "auto", **splits),
        _cell(graph.with_directions(False), "auto", **splits) if graph.directions else NOT_APPLICABLE,
        _cell(_network(graph), "auto", **splits),
        _cell(graph, "columns", **splits),
        _cell(graph, "sgc", **splits),
    ]


def _header(*titles: str) -> Iterator[str]:
    yield f"| Graph | {' | '.join(titles)} |"
    yield "|---" + "|--:" * len(titles) + "|"


def tables(only: list[str] | None) -> Iterator[str]:
    sources = ("`auto`", "Without directions", "Edges alone", "`columns`", "`sgc`")
    yield from _header(*sources, "`auto` on training labels alone")
    for name in (name for name in PUBLISHED if not only or name in only):
        graph = al.load(name)
        cells = [*_sources(graph, splits="published+validation"), _cell(graph, "auto", splits="published")]
        yield f"| {name}{', AUC' * (al.datasets.get(name).metric == 'auc')} | {' | '.join(cells)} |"
    yield ""
    yield from _header(*sources, "Edges and noise")
    for name in (name for name in RANDOM if not only or name in only):
        graph = al.load(name, features="all") if name == "amherst41" else al.load(name)
        noisy = _network(graph).with_features(np.random.default_rng(0).normal(size=(graph.node_count, NOISE_COLUMNS)))
        for ratio in RANDOM[name]:
            cells = [*_sources(graph, ratios=ratio), _cell(noisy, "auto", ratios=ratio)]
            yield f"| {name}, {ratio:.0%} | {' | '.join(cells)} |"


if __name__ == "__main__":
    publish("features", tables, __doc__)
