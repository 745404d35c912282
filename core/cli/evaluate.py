"""Hide labels, and measure how well each score and classifier recovers them."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from .._utils.files import CHART_SUFFIXES, check_writable
from ..errors import InputError
from . import common

if TYPE_CHECKING:
    import pandas as pd

    from ..evaluation.ranks import Tables
    from ..graph import Graph

_OPTIONS = ("splits", "per_class", "runs", "seed", "stratified", "baseline", "metric", "per_split")
_AGAINST_BASELINE = "score classifier ratio runs accuracy accuracy_sd gain gain_low gain_high won auc macro_f1"


def ratio(text: str) -> float:
    """A share, as 0.35 or 35%."""
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_graph(parser)
    common.add_score(parser, "none and jaccard", repeat=True)
    parser.add_argument("--classifier", action="append", help="repeatable (default: prior-wvrn-relaxation)")
    known = parser.add_mutually_exclusive_group()
    known.add_argument("--ratio", action="append", type=ratio, help="the share of the labels to reveal; repeatable")
    meaning = (
        "published, published+validation, a node column of train, validation and test, or a backtest such as "
        "'joined before 2024-01-31'; repeatable"
    )
    known.add_argument("--splits", action="append", metavar="NAME", help=meaning)
    known.add_argument("--per-class", type=int, metavar="COUNT", help="reveal so many random nodes of each class")
    parser.add_argument(
        "--test", dest="test_column", metavar="COLUMN", help="score only the nodes that this node column marks"
    )
    parser.add_argument("--runs", type=int, help="the number of splits (default: 100, or all of --splits)")
    meaning = "what gains are measured from: a score, a classifier, or CLASSIFIER+SCORE (default: none)"
    parser.add_argument("--baseline", metavar="METHOD", help=meaning)
    common.add_seed(parser)
    parser.add_argument("--stratified", action="store_true", help="reveal the same share of each class")
    parser.add_argument("--per-split", action="store_true", help="one row for each split, in place of the means")
    common.add_output(parser)
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw the curves: .svg, .png or .pdf")
    add_methods_table(parser)


def add_methods_table(parser: argparse.ArgumentParser) -> None:
    meaning = "also write methods × datasets as a paper prints it: .tex, .md or .xlsx; repeatable"
    parser.add_argument("--table", action="append", default=[], type=Path, metavar="FILE", help=meaning)
    meaning = "what to judge by (default: each dataset's usual metric)"
    parser.add_argument("--metric", choices=("accuracy", "auc", "macro_f1", "average_precision"), help=meaning)


def check_outputs(args: argparse.Namespace, *others: Path | None) -> None:
    """Refuse a hopeless `--table` before the work, and two outputs of one name."""
    for path in args.table:
        from ..export.methods import METHODS_TABLE_SUFFIXES

        check_writable(path, METHODS_TABLE_SUFFIXES)
    paths = [path.expanduser().resolve() for path in (args.output, *args.table, *others) if path]
    if len(set(paths)) < len(paths):
        raise InputError("Two outputs have the same name. Give each its own.")


def write_methods_tables(results: Tables, args: argparse.Namespace) -> None:
    from .. import export

    for path in args.table:
        common.note(f"Wrote {export.methods_table(results, metric=args.metric).save(path)}.")


def run(args: argparse.Namespace) -> None:
    from .. import export
    from ..evaluation.evaluate import evaluate
    from ..evaluation.pairing import ASSUMPTIONS
    from ..export.titles import splits_title

    graph = common.load_graph(args)
    check_outputs(args, args.chart)
    if args.chart:
        check_writable(args.chart, CHART_SUFFIXES)
    options = {"scores": args.score, "classifiers": args.classifier, "ratios": args.ratio, "test": args.test_column}
    options |= {name: getattr(args, name) for name in _OPTIONS}
    given = {name: value for name, value in options.items() if value is not None}
    with common.progress("Evaluating") as progress:
        table = evaluate(graph, **given, progress=progress)
    further = ["average_precision"] if table["metric"].iloc[0] == "average_precision" else []
    if args.per_split or not common.is_for_reading(args):
        common.emit(table, args)
    elif args.baseline:
        common.emit(table[[*_AGAINST_BASELINE.split(), *further]], args)
        common.note(f"\nFrom gain_low to gain_high: {ASSUMPTIONS['interval']}")
    else:
        common.emit(table.loc[:, :"unreached"].join(table[further]), args)
        _note_verdicts(graph, table)
    if "chosen" in table and common.is_for_reading(args) and not args.per_split:
        for row in table[table["chosen"] != ""].drop_duplicates(["score", "ratio"]).itertuples():
            common.note(f"\nOf {row.runs} splits at the ratio {row.ratio:.3g}, {row.score} chose {row.chosen}.")
    name = f"{graph.name}, edges before {args.edges_before}" if args.edges_before else graph.name
    write_methods_tables({name: table}, args)
    if args.chart:
        # The axis tells of a share of the labels, but not of how they were chosen.
        title = export.caption(name, splits=splits_title(args.splits)) if args.splits else ""
        common.note(f"Wrote {export.save_chart(export.curves_figure(table, title=title), args.chart)}.")


def _note_verdicts(graph: Graph, table: pd.DataFrame) -> None:
    """Explore's sentence for each score, at the first ratio. Several classifiers would need too many."""
    from ..evaluation.splits import known_ids
    from ..evaluation.verdicts.score import verdict
    from ..mixing import assortativity_table

    if table["classifier"].nunique() > 1:
        return
    if not (scores := [score for score in table["score"].unique() if score != "none"]):
        common.note(f"\n{verdict(table, score='none')}")
        return
    # A score that learns gets the labels of one split.
    mixing = assortativity_table(graph, ["none", *scores], known=known_ids(graph, table["ratio"].iloc[0]))
    for score in scores:
        common.note(f"\n{verdict(table, mixing, score=score)}")
