"""What relations are worth to `auto`: `python -m benchmarks.kinds.relations [--write]`."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

import assortlab as al

from ..results import add_write_option, show_table

RATIO, RUNS, NODES, CLASSES, DEGREE, NOISE = 0.2, 5, 2000, 3, 10, 0.1
RULES = {
    "The type says whether the ends share a class": lambda one, other: {"type": np.where(one == other, "a", "b")},
    "The sign says so": lambda one, other: {"weight": np.where(one == other, 1, -1)},
    "The type is one end's class": lambda one, other: {"type": one},
    "The type depends on both classes, and is never about likeness": lambda one, other: {
        "type": (one + other) % CLASSES
    },
}
REAL = (
    "cora-cite",
    "polblogs",
    "texas-link",
    "fly-left",
    "airports-usa",
    "football",
    "imdb-prodco",
    "cora",
    "chameleon",
)
CUTS = ("2012-07-01", "2013-01-01", "2013-07-01", "2014-01-01", "2014-07-01")
"""Each half year between two of these is tested on what came before it."""


def generated(rule: str, seed: int) -> al.Graph:
    """Random pairs, so that without types and signs the edges say nothing. A tenth of the values are shuffled."""
    random = np.random.default_rng(seed)
    label, ends = random.integers(CLASSES, size=NODES), random.integers(NODES, size=(2, NODES * DEGREE // 2))
    ((name, values),) = RULES[rule](*label[ends]).items()
    values = np.where(random.random(len(values)) < NOISE, random.permutation(values), values)
    edges = pd.DataFrame({"source": ends[0], "target": ends[1], name: values})
    return al.Graph.from_pandas(edges, pd.DataFrame({"id": range(NODES), "class": label}))


def with_random_types(graph: al.Graph, count: int) -> al.Graph:
    edges = graph.to_pandas()[0][["source", "target", "weight"]]
    edges["type"] = np.random.default_rng(0).integers(count, size=len(edges))
    typed = al.Graph.from_pandas(edges, pd.DataFrame({"id": graph.ids}), label="none").reordered(graph.ids)
    # The table lists the lower id first, which is no direction and may give the class away.
    return replace(graph, relations=tuple(replace(each, forward=None) for each in typed.relations))


def _measured(graph: al.Graph, **splits: Any) -> pd.Series:
    return al.evaluate(graph, scores="none", classifiers="auto", **splits).iloc[0]


def _accuracy(graph: al.Graph, runs: int = RUNS) -> float:
    return 100 * float(_measured(graph, ratios=RATIO, runs=runs)["accuracy"])


def telling_types() -> Iterator[str]:
    yield "| Generated graph | With relations | Without |\n|---|--:|--:|"
    for rule in RULES:
        graphs = [generated(rule, seed) for seed in range(1, 4)]
        cells = [
            np.mean([_accuracy(each) for each in some]) for some in (graphs, [replace(g, relations=()) for g in graphs])
        ]
        yield f"| {rule} | {cells[0]:.1f} | {cells[1]:.1f} |"


def meaningless_types() -> Iterator[str]:
    yield "| Graph | No types | 3 random types | 30 |\n|---|--:|--:|--:|"
    for graph in map(al.load, REAL):
        plain, *typed = (
            _accuracy(each, 10) for each in (graph, *(with_random_types(graph, count) for count in (3, 30)))
        )
        yield f"| {graph.name} | {plain:.1f} | {' | '.join(f'{each - plain:+.2f}' for each in typed)} |"


def signs() -> Iterator[str]:
    yield "| Half year until | Accounts | Average precision | Without signs | AUC | Without signs |"
    yield "|---|--:|--:|--:|--:|--:|"
    for start, end in pairwise(CUTS):
        graphs = [al.load("bitcoin-otc", edges_before=end, layers=layers) for layers in (None, "positive")]
        both, trust = (_measured(graph, splits=f"joined before {start} until {end}") for graph in graphs)
        cells = [f"{row[metric]:.3f}" for metric in ("average_precision", "auc") for row in (both, trust)]
        yield f"| {end} | {both['tested']} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.kinds.relations", description=__doc__)
    add_write_option(parser)
    args = parser.parse_args()
    for table in (telling_types, meaningless_types, signs):
        show_table(table.__name__, table(), write=args.write)
        print()


if __name__ == "__main__":
    main()
