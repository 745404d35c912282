"""Reweight or add edges by a score, and print the edges or save the graph."""

import argparse
from pathlib import Path

from .._utils.files import GRAPH_SUFFIXES
from ..errors import InputError
from . import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_graph(parser)
    common.add_score(parser, "jaccard")
    parser.add_argument("--directed", action="store_true", help="keep the input's own rows and their directions")
    common.add_output(parser, other_suffixes=GRAPH_SUFFIXES)
    parser.add_argument("--node-output", type=Path, metavar="FILE", help="with -o, write the node table here")


def run(args: argparse.Namespace) -> None:
    import numpy as np

    from .. import export
    from ..scores.best import choice_sentence
    from ..scores.reweighting import reweight

    if args.node_output and not args.output:
        raise InputError("--node-output goes with -o, which names the file for the edges.")
    graph = common.load_graph_to_reweight(args)
    after = reweight(graph, args.score)
    if args.output:
        files = export.save_graph(
            after, args.output, nodes=args.node_output, directed=args.directed, format=args.format
        )
        common.note(f"Wrote {' and '.join(map(str, files))}.")
    else:
        common.emit(export.edge_table(after, directed=args.directed), args)
    if after.chosen_score:
        common.note(choice_sentence(after.chosen_score))
    added = np.count_nonzero(after.original_weight == 0)
    kept = f"{args.score} keeps {after.edge_count - added:,} of {graph.edge_count:,} edges"
    common.note(f"{kept}, and adds {added:,}." if added else f"{kept}.")
