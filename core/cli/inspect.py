"""Count a graph's nodes, edges and classes, and account for every row read."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from ..errors import counted
from . import common

if TYPE_CHECKING:
    import pandas as pd

    from ..io import Report

_MOST_COLUMNS = 100
_TABLES = {
    "unmatched": "list the ids that only the edges or the nodes have",
    "columns": "list the use of every column, with each feature's kind and gaps",
    "left_out": "list every file, sheet, column and line that is not used, with the reason",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_graph(parser)
    instead = parser.add_mutually_exclusive_group()
    for table, meaning in _TABLES.items():
        flag = f"--{table.replace('_', '-')}"
        instead.add_argument(flag, dest="show", action="store_const", const=table, help=meaning)
    common.add_output(parser)


def run(args: argparse.Namespace) -> pd.DataFrame:
    import numpy as np
    import pandas as pd

    from ..export import table_text

    report = common.read_graph(args)
    common.note(table_text(report.to_frame(), "table"))
    common.note(table_text(report.columns().astype(object).fillna("").head(_MOST_COLUMNS), "table"))
    for line in (*report.guesses, *report.routine_notes, *report.notes):
        common.note(line)
    common.note(_evidence(report))
    if args.show:
        return getattr(report, args.show)()
    graph = report.graph
    counts = {
        "nodes": graph.node_count,
        "edges": graph.edge_count,
        "labelled": graph.labelled_count,
        "classes": len(graph.classes),
        "self_loops": graph.self_loop_count,
        "isolated": np.count_nonzero(graph.degree == 0),
        "components": len(np.unique(graph.component)),
    }
    return pd.DataFrame([counts])


def _evidence(report: Report) -> str:
    graph = report.graph
    edges = f"Edges are {report.weighting}, and {'have' if graph.directions else 'are read without'} directions."
    return f"{edges} Nodes have {counted(graph.features.width if graph.features else 0, 'feature')}."
