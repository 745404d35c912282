"""List the nodes to label next, or a random sample that checks the estimate of accuracy."""

import argparse

from . import common
from .predict import add_labels_option, with_labels


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_graph(parser)
    parser.add_argument("-n", "--count", type=int, default=20, metavar="N", help="how many nodes (default: 20)")
    parser.add_argument("--random", action="store_true", help="draw them at random, to check the estimate")
    common.add_score(parser, "none")
    common.add_seed(parser)
    add_labels_option(parser)
    common.add_output(parser)


def run(args: argparse.Namespace) -> None:
    from ..evaluation.suggestions import suggest

    graph = with_labels(common.read_graph(args), args)
    table = suggest(graph, args.count, random=args.random, score=args.score, seed=args.seed)
    common.emit(table, args)
    if table.empty:
        common.note("No unlabelled node is left to suggest.")
    else:
        common.note(f"The list holds the columns {', '.join(table.columns)}.")
        common.note("Fill in the column `label`, and pass the file to `predict` or `suggest` with --labels.")
