"""Does the range of the accuracy to expect hold the real accuracy? `python -m benchmarks.estimate`."""

import argparse
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import breadth_first_order

import assortlab as al
from assortlab.evaluation.prediction import obstacle

RATIOS = (0.05, 0.15, 0.35)
COLUMNS = ["graph", "labels", "ratio", "real", "accuracy", "low", "high"]
Order = Callable[[al.Graph, np.ndarray, np.random.Generator], np.ndarray]
"""Given the labelled nodes in random order, the order in which somebody labels them."""


def _snowball(graph: al.Graph, nodes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    starts = nodes[np.sort(np.unique(graph.component[nodes], return_index=True)[1])]
    links = graph.to_scipy()
    order = np.concatenate([breadth_first_order(links, start, return_predecessors=False) for start in starts])
    return order[graph.labels[order] >= 0]


def _by(key: Callable[[np.ndarray, np.random.Generator], np.ndarray]) -> Order:
    return lambda graph, nodes, random: nodes[np.argsort(key(graph.degree[nodes], random), kind="stable")]


def _one_class_first(graph: al.Graph, nodes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A class drawn at random is five times as likely to be labelled."""
    favoured = graph.labels[nodes] == random.choice(np.flatnonzero(graph.class_sizes))
    return nodes[np.argsort(random.exponential(size=len(nodes)) / np.where(favoured, 5, 1))]


ORDERS: dict[str, Order] = {
    "random": lambda graph, nodes, random: nodes,
    "degree-weighted": _by(lambda degree, random: random.exponential(size=len(degree)) / (degree + 0.01)),
    "hubs": _by(lambda degree, random: -degree),
    "fringe": _by(lambda degree, random: degree),
    "snowball": _snowball,
    "one class": _one_class_first,
}


def add_graph_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", nargs="+", metavar="NAME", help="by default, all on disk with at most 100,000 edges")
    parser.add_argument("--edges-only", action="store_true", help="without features and directions, which take longer")


def graphs(args: argparse.Namespace) -> Iterator[al.Graph]:
    """Of Reality Mining's many graphs, only the whole."""
    table = al.datasets.table()
    names = table["name"][table["available"] & (table["edges"] <= 100_000) & ~table["name"].str.contains("mining-")]
    for graph in map(al.load, args.only or names):
        yield graph.with_features(None).with_directions(False) if args.edges_only else graph


def cases(graph: al.Graph, classifier: str, draws: int) -> Iterator[tuple[object, ...]]:
    for number, (way, order) in enumerate(ORDERS.items()):
        for ratio in RATIOS:
            # The hubs and the fringe are nearly the same nodes in every draw.
            for draw in range(1 if way in ("hubs", "fringe") else draws):
                random = np.random.default_rng([graph.node_count, number, round(100 * ratio), draw])
                nodes = order(graph, random.permutation(np.flatnonzero(graph.labels >= 0)), random)
                known = np.isin(np.arange(graph.node_count), nodes[: max(round(ratio * len(nodes)), 4)])
                partly, hidden = graph.with_labels(np.where(known, graph.labels, -1)), ~known & (graph.labels >= 0)
                if obstacle(partly):
                    continue
                real = np.mean((al.classify(partly, classifier).predicted == graph.labels)[hidden])
                accuracy, low, high = al.trust.hold_out(partly, classifier, enough=1000).expected()[:3]
                yield graph.name, way, ratio, real, accuracy, low, high


def summary(results: pd.DataFrame) -> Iterator[str]:
    yield "| Labels | Cases | Range holds the real accuracy | A figure is given | There, the range holds | Mean width |"
    yield "|---|--:|--:|--:|--:|--:|"
    for way, rows in [*results.groupby("labels", sort=False), ("all", results)]:
        holds, given = rows["real"].between(rows["low"], rows["high"]), rows["accuracy"].notna()
        there = f"{holds[given].mean():.0%}" if given.any() else "–"
        width = 100 * (rows["high"] - rows["low"]).mean()
        yield f"| {way} | {len(rows)} | {holds.mean():.0%} | {given.mean():.0%} | {there} | {width:.1f} points |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.estimate", description=__doc__)
    add_graph_options(parser)
    parser.add_argument("--classifier", default="auto")
    parser.add_argument("--draws", type=int, default=3, help="for each graph, way of picking and share (default: 3)")
    parser.add_argument("-o", "--output", metavar="FILE.csv", help="save every case")
    args = parser.parse_args()
    results = pd.DataFrame(
        [row for graph in graphs(args) for row in cases(graph, args.classifier, args.draws)], columns=COLUMNS
    )
    if args.output:
        results.to_csv(args.output, index=False)
    print(*summary(results), sep="\n")


if __name__ == "__main__":
    main()
