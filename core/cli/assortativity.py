"""Measure how strongly like links with like, under each score.

Without weights, the edge form is the adjusted homophily of Platonov et al. (2023).
"""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from . import common

if TYPE_CHECKING:
    import pandas as pd


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_graph(parser)
    common.add_score(parser, "all", repeat=True)
    asked = parser.add_mutually_exclusive_group()
    asked.add_argument("--shuffles", type=int, metavar="N", help="add what N shuffles of the labels give, such as 1000")
    asked.add_argument("--columns", action="store_true", help="measure every node column, not only the class")
    asked.add_argument("--relations", action="store_true", help="measure each type, sign or file of edges apart")
    common.add_seed(parser)
    common.add_output(parser)


def run(args: argparse.Namespace) -> pd.DataFrame:
    from ..mixing import assortativity, assortativity_table, column_assortativity, relation_assortativity

    graph = common.load_graph(args)
    if args.relations:
        return relation_assortativity(graph)
    if args.columns:
        return column_assortativity(graph, args.score or ["none"])
    table = assortativity_table(graph, scores=args.score, shuffles=args.shuffles, seed=args.seed)
    if table["edge"].isna().any():
        common.note(
            assortativity(graph).reason or "Assortativity is undefined where a score leaves under two classes linked."
        )
    return table
