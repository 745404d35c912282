"""Hide labels at random, and measure how well each score and classifier recovers them."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from . import common

if TYPE_CHECKING:
    import pandas as pd

    from ..graph import Graph


def ratio(text: str) -> float:
    """A share, as 0.35 or 35%."""
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_graph(parser)
    common.add_score(parser, "none and jaccard", repeat=True)
    parser.add_argument("--classifier", action="append", help="repeatable (default: prior-wvrn-relaxation)")
    parser.add_argument("--ratio", action="append", type=ratio, help="the share of labels revealed; repeatable")
    parser.add_argument("--runs", type=int, default=100, help="the number of random splits (default: 100)")
    common.add_seed(parser)
    parser.add_argument("--stratified", action="store_true", help="reveal the same share of each class")
    parser.add_argument("--per-split", action="store_true", help="one row for each split, in place of the means")
    common.add_output(parser)
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw the curves: .svg, .png or .pdf")


def run(args: argparse.Namespace) -> None:
    from .. import export
    from .._utils.files import CHART_SUFFIXES, check_writable
    from ..evaluation.evaluate import evaluate

    graph = common.load_graph(args)
    if args.chart:
        check_writable(args.chart, CHART_SUFFIXES)
    lists = {"scores": args.score or ["none", "jaccard"], "classifiers": args.classifier, "ratios": args.ratio}
    with common.progress("Evaluating") as progress:
        table = evaluate(
            graph,
            **{name: values for name, values in lists.items() if values},
            runs=args.runs,
            seed=args.seed,
            stratified=args.stratified,
            per_split=args.per_split,
            progress=progress,
        )
    if common.is_for_reading(args) and not args.per_split:
        common.emit(table.loc[:, :"unreached"], args)
        _note_verdicts(graph, table)
    else:
        common.emit(table, args)
    if args.chart:
        common.note(f"Wrote {export.save_chart(export.curves_figure(table), args.chart)}.")


def _note_verdicts(graph: Graph, table: pd.DataFrame) -> None:
    """Explore's sentence for each score, at the first ratio. Several classifiers would need too many."""
    from ..evaluation.verdict import verdict
    from ..mixing import assortativity_table

    scores = list(table["score"].unique())
    if "none" in scores and table["classifier"].nunique() == 1:
        mixing = assortativity_table(graph, scores)
        for score in (score for score in scores if score != "none"):
            common.note(f"\n{verdict(table, mixing, score=score, ratio=table['ratio'].iloc[0])}")
