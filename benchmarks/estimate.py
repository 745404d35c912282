"""Does the estimate say only what is true, however the labels came about? `python -m benchmarks.estimate`."""

import argparse
from collections.abc import Iterator

import numpy as np
import pandas as pd

import assortlab as al

from .labelling.ways import WAYS, with_sample
from .results import add_write_option, show_table

RATIOS = (0.05, 0.15, 0.35)
COLUMNS = ["graph", "labels", "ratio", "then_sampled", "real", "basis", "low", "high"]
FAR = 0.05


def add_graph_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", nargs="+", metavar="NAME", help="by default, all on disk with at most 100,000 edges")
    parser.add_argument("--edges-only", action="store_true", help="without features and directions, which take longer")


def graphs(args: argparse.Namespace) -> Iterator[al.Graph]:
    """Those with classes. Of Reality Mining's many graphs, only the whole."""
    table = al.datasets.table().query("classes > 1")
    names = table["name"][table["available"] & (table["edges"] <= 100_000) & ~table["name"].str.contains("mining-")]
    for graph in map(al.load, args.only or names):
        yield graph.with_features(None).with_directions(False) if args.edges_only else graph


def _judged(whole: al.Graph, graph: al.Graph, classifier: str) -> tuple[float, str, float, float]:
    if al.evaluation.obstacle(graph):
        return np.nan, "refused", 0, 1
    result = al.trust.assess(graph, classifier)
    assert result.expected
    table = result.predictions
    real = np.mean(table["predicted"].to_numpy() == whole.label_names[whole.index(table["node"])])
    return float(real), result.expected.basis, result.expected.low, result.expected.high


def cases(whole: al.Graph, classifier: str, draws: int, wanted: str, seed: int) -> Iterator[tuple[object, ...]]:
    """Each way as it leaves the labels, and again after a new sample."""
    whole = whole.subgraph(whole.labels >= 0)
    for number, (name, way) in enumerate(WAYS.items()):
        for ratio in RATIOS:
            for draw in range(draws if wanted in name else 0):
                random = np.random.default_rng([whole.node_count, number, round(100 * ratio), draw, seed])
                if (graph := way(whole, ratio, random)) is not None:
                    yield whole.name, name, ratio, False, *_judged(whole, graph, classifier)
                    yield whole.name, name, ratio, True, *_judged(whole, with_sample(whole, graph, random), classifier)


def summary(results: pd.DataFrame) -> Iterator[str]:
    yield "| Labels | Cases | No figure | 5 points under its range | “Expect” | Its range holds | After a sample |"
    yield "|---|--:|--:|--:|--:|--:|--:|"

    def holds(rows: pd.DataFrame) -> str:
        promised = rows[rows["basis"] == "measured"]
        return f"{promised['real'].between(promised['low'], promised['high']).mean():.0%}" if len(promised) else "–"

    for way, both in [*results.groupby("labels", sort=False), ("all", results)]:
        rows = both[~both["then_sampled"]]
        shares = (
            rows["basis"].isin(["unlike", "refused"]),
            rows["real"] < rows["low"] - FAR,
            rows["basis"] == "measured",
        )
        cells = [
            way,
            len(rows),
            *(f"{share.mean():.0%}" for share in shares),
            holds(rows),
            holds(both[both["then_sampled"]]),
        ]
        yield f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.estimate", description=__doc__)
    add_graph_options(parser)
    parser.add_argument("--classifier", default="auto")
    parser.add_argument("--draws", type=int, default=1, help="for each graph, way and share (default: 1)")
    parser.add_argument("--seed", type=int, default=1, help="for drawing the labels (default: 1)")
    parser.add_argument("--ways", default="", metavar="TEXT", help="only the ways whose names have this text")
    parser.add_argument("-o", "--output", metavar="FILE.csv", help="save every case")
    add_write_option(parser)
    args = parser.parse_args()
    rows: list[tuple[object, ...]] = []
    for graph in graphs(args):
        rows += cases(graph, args.classifier, args.draws, args.ways, args.seed)
        results = pd.DataFrame(rows, columns=COLUMNS)
        if args.output:
            results.to_csv(args.output, index=False)
    show_table("estimate-edges" if args.edges_only else "estimate-features", summary(results), write=args.write)


if __name__ == "__main__":
    main()
