"""The weighted vote's accuracy under each score: `python -m benchmarks.rewiring.accuracy [--write]`."""

from collections.abc import Iterator

import pandas as pd

import assortlab as al

from ..catalogue import RATIO, publish

SCORES = ("none", "blend", "sparsify", "curvature", "ppr", "equivalence", "knn", "best")
SEEN = (
    *("digits", "karate", "fly-left", "amherst41", "airports-usa", "polblogs", "football"),
    *("reality-mining-2004-08", "reality-mining-2005-02", "reality-mining-2005-05"),
    *("cora", "citeseer", "blogcatalog", "chameleon"),
)
"""The graphs besides the first paper's on which some design was tried."""


def _measure(graph: al.Graph) -> tuple[pd.Series, str]:
    """Each score's mean in the graph's own metric, and what `best` chose most often."""
    runs = 100 if graph.edge_count < 20_000 else 20 if graph.edge_count < 150_000 else 5
    scores = [score.name for score in al.list_scores(graph) if score.name in SCORES]
    splits = al.evaluate(graph, scores=scores, ratios=RATIO, runs=runs, per_split=True)
    means = 100 * splits.groupby("score")[graph.metric].mean().reindex(SCORES)
    return means, splits["chosen"][splits["score"] == "best"].mode()[0]


def _line(title: str, means: pd.Series, last: str) -> str:
    points = means.round(1)
    cells = ["" if pd.isna(value) else f"**{value}**" if value == points.max() else str(value) for value in points]
    return f"| {' | '.join([title, *cells, last])} |"


def table(names: list[str] | None) -> Iterator[str]:
    """By default for the datasets on disk that come with classes."""
    with_classes = [name for name, entry in al.datasets.catalogue().items() if entry.classes]
    names = names or list(filter(al.datasets.available, with_classes))
    paper = [name for name in names if name in al.datasets.PAPER_GRAPHS]
    seen = [name for name in names if name in SEEN]
    unseen = [name for name in names if name not in paper + seen]
    yield f"| Graph | Original | {' | '.join(f'`{score}`' for score in SCORES[1:])} | Chosen most |"
    yield "|---" + "|--:" * len(SCORES) + "|---|"
    for group, members in {"paper graphs": paper, "other graphs seen": seen, "unseen graphs": unseen}.items():
        rows = []
        for graph in map(al.load, members):
            means, chosen = _measure(graph)
            rows.append(means)
            metric = "" if graph.metric == "accuracy" else f" ({al.export.METRIC_TITLES[graph.metric]})"
            yield _line(graph.name + metric, means, f"`{chosen}`")
        if rows:
            yield _line(f"**Mean of the {len(rows)} {group}**", pd.DataFrame(rows).mean(skipna=False), "")


if __name__ == "__main__":
    publish("accuracy", table, __doc__)
