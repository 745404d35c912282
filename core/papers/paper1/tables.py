"""The paper's four tables, ours beside the published values. A graph that is not given has only the published ones."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...graph import Graph
from ...mixing import assortativity_table
from ...sweeps import correlations
from . import published
from .rows import one_row_a_pair, ordered_pairs

WEBKB_CLASSES = (
    "The WebKB collection has seven categories, and the seventh is “other”. NetKit's files leave those pages out, so "
    "they have six classes: course, department, faculty, project, staff and student. The paper's counts of nodes and "
    "edges equal ours, so it evidently used the same files and quoted the collection's number."
)
_HALF_A_FIFTH_DECIMAL = 0.5e-5 + 1e-12


def size_table(graphs: Mapping[str, Graph]) -> pd.DataFrame:
    """Table 1. `edges` counts ordered pairs, as the paper does; `pairs` is AssortLab's own count of edges."""
    rows = [
        (name, len(graph.classes), graph.node_count, len(ordered_pairs(name)), graph.edge_count, graph.self_loop_count)
        for name, graph in graphs.items()
    ]
    ours = pd.DataFrame(rows, columns=["dataset", "classes", "nodes", "edges", "pairs", "self_loops"])
    return published.sizes().join(ours.set_index("dataset").astype("Int64"), on="dataset")


def size_status(row: Mapping[Any, Any], column: str) -> str:
    """For a cell of Table 1, one of the statuses of `assortativity_cells`. `WEBKB_CLASSES` is the one explanation."""
    ours, paper = row[column], row[f"paper_{column}"]
    if pd.isna(ours) or ours == paper:
        return "absent" if pd.isna(ours) else "equal"
    is_webkb = row["dataset"].endswith(("-cocite", "-link")) and row["nodes"] == row["paper_nodes"]
    return "explained" if is_webkb and (column, ours, paper) == ("classes", 6, 7) else "different"


def mixing(graphs: Mapping[str, Graph]) -> pd.DataFrame:
    """Our assortativity of each graph under each of the paper's scores: measure, dataset, score, ours."""
    rows = [
        (measure, name, row["score"], row[measure])
        for name, graph in graphs.items()
        for row in assortativity_table(graph, published.SCORES).to_dict("records")
        for measure in ("edge", "node")
    ]
    return pd.DataFrame(rows, columns=["measure", "dataset", "score", "ours"]).astype({"ours": float})


def assortativity_cells(graphs: Mapping[str, Graph]) -> pd.DataFrame:
    """Tables 2 and 3, a row for each cell, from graphs that have their self-loops.

    `status` is `equal` to five decimals, `explained`, `different` or `absent`. A cell is explained if it is equal once
    each pair weighs what one of its rows does; that value is `one_row`, and is computed where a graph has a difference.
    """
    keys = ["measure", "dataset", "score"]

    def equal(column: str) -> pd.Series:
        return (cells[column] - cells["paper"]).abs() <= _HALF_A_FIFTH_DECIMAL

    cells = published.assortativity().merge(mixing(graphs), how="left", on=keys)
    differing = set(cells.loc[~equal("ours"), "dataset"])
    reread = {name: one_row_a_pair(name, graph) for name, graph in graphs.items() if name in differing}
    cells = cells.merge(mixing(reread).rename(columns={"ours": "one_row"}), how="left", on=keys)
    cases = [~cells["dataset"].isin(list(graphs)), equal("ours"), equal("one_row")]
    return cells.assign(status=np.select(cases, ["absent", "equal", "explained"], "different"))


def spearman_table(cells: pd.DataFrame) -> pd.DataFrame:
    """Table 4, from a table of finished cells."""
    ours = correlations(cells[cells["ratio"] == published.TABLE_RATIO])
    return published.spearman().join(ours.set_index("classifier"), on="classifier")
