"""Count a graph's nodes, edges and classes, and account for every row read."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from ..errors import counted
from . import common

if TYPE_CHECKING:
    import pandas as pd

    from ..io import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_graph(parser)
    parser.add_argument("--unmatched", action="store_true", help="list the ids that only the edges or the nodes have")
    common.add_output(parser)


def run(args: argparse.Namespace) -> pd.DataFrame:
    import numpy as np
    import pandas as pd

    from ..export import table_text

    report = common.read_graph(args)
    common.note(table_text(report.to_frame(), "table"))
    for line in report.notes:
        common.note(line)
    common.note(_evidence(report))
    if args.unmatched:
        return report.unmatched()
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
