"""Each classifier's accuracy on the edges alone: `python -m benchmarks.catalogue [--write]`."""

import argparse
from collections.abc import Callable, Iterator

import pandas as pd

import assortlab as al

from .results import add_write_option, show_table

RATIO, LOW_RATIO = 0.35, 0.05
WVRN = "prior-wvrn-relaxation"
SCORES = ("jaccard", "ra", "closed", "blend")
OTHERS = {"gibbs": "prior-wvrn-gibbs"} | {part: f"prior-{part}-relaxation" for part in ("nlb", "cosine", "bayes")}
OTHERS |= {name: name for name in ("link", "harmonic", "spreading", "linbp", "deepwalk", "auto")}
COLUMNS = {"majority": ("none", "majority"), "wvrn": ("none", WVRN)}
COLUMNS |= {score: (score, WVRN) for score in SCORES} | {title: ("none", name) for title, name in OTHERS.items()}


def _measure(graph: al.Graph) -> pd.DataFrame:
    runs = 100 if graph.edge_count < 50_000 else 20
    tables = [
        al.evaluate(graph, scores=SCORES, classifiers=WVRN, ratios=RATIO, runs=runs),
        al.evaluate(graph, scores="none", classifiers=["majority", WVRN, *OTHERS.values()], ratios=RATIO, runs=runs),
        al.evaluate(graph, scores="none", classifiers=["majority", WVRN, "link", "auto"], ratios=LOW_RATIO, runs=runs),
    ]
    return pd.concat(tables).set_index(["ratio", "score", "classifier"]).sort_index()[["accuracy", "auc"]].astype(float)


def _lead(graph: al.Graph, results: pd.DataFrame, ratio: float) -> str:
    """`auto` less the best of its rivals, in accuracy or AUC, whichever is worse."""
    few, plain = ratio * graph.labelled_count < 5 * len(graph.classes), results.loc[ratio].loc["none"]
    rivals = plain.loc[[WVRN] if few else [WVRN, "link", "majority"]]
    return f"{100 * (plain.loc['auto'] - rivals.max()).min():+.1f}".replace("-", "−") + "†" * few


def _line(name: str, accuracy: pd.Series, leads: list[str]) -> str:
    points = (100 * accuracy).round(1)
    cells = [f"**{value}**" if value == points.max() else str(value) for value in points]
    return f"| {' | '.join([name, *cells, *leads])} |"


def table(names: list[str] | None) -> Iterator[str]:
    """By default for the datasets on disk that come with classes and without features. Directions are left out."""
    plain = [name for name, entry in al.datasets.catalogue().items() if entry.classes and not entry.features]
    names = names or list(filter(al.datasets.available, plain))
    yield f"| Graph | {' | '.join(COLUMNS)} | Lead at {RATIO:.0%} | Lead at {LOW_RATIO:.0%} |"
    yield "|---" + "|--:" * (len(COLUMNS) + 2) + "|"
    paper = [name for name in names if name in al.datasets.PAPER_GRAPHS]
    for group, members in (("paper graphs", paper), ("others", [name for name in names if name not in paper])):
        rows = []
        for graph in map(al.load, members):
            results = _measure(graph.with_features(None).with_directions(False))
            rows.append(pd.Series([results["accuracy"][RATIO, *setting] for setting in COLUMNS.values()]))
            yield _line(graph.name, rows[-1], [_lead(graph, results, ratio) for ratio in (RATIO, LOW_RATIO)])
        if rows:
            yield _line(f"**Mean of the {len(rows)} {group}**", pd.DataFrame(rows).mean(), ["", ""])


def publish(name: str, table: Callable[[list[str] | None], Iterator[str]], about: str | None) -> None:
    """The command line of a table with a row for each graph. `table` takes their names, or None for all."""
    parser = argparse.ArgumentParser(description=about)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--only", nargs="+", metavar="NAME", help="these datasets, and not all")
    add_write_option(choice)
    args = parser.parse_args()
    show_table(name, table(args.only), write=args.write)


if __name__ == "__main__":
    publish("catalogue", table, __doc__)
