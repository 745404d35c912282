"""The rows of a NetKit edge file, which the paper counted and weighed in its own way."""

import io
from pathlib import Path

import numpy as np
import pandas as pd

from ... import datasets
from ..._utils.arrays import Integers
from ...graph import Graph


def _columns(path: Path, names: list[str]) -> pd.DataFrame:
    # The paper's files separate by commas or by spaces, and their ids hold neither.
    lines = (line for line in path.read_bytes().replace(b",", b" ").splitlines() if line[:1] not in b"%#")
    text = io.BytesIO(b"\n".join(lines))
    return pd.read_csv(text, sep=r"\s+", names=names, usecols=range(len(names)), dtype=str, na_filter=False)


def ordered_pairs(dataset: str) -> pd.DataFrame:
    """The first row that the file has for each ordered pair of nodes. Table 1 counts these as edges."""
    _, _, edges = datasets.local_files(dataset)
    return _columns(edges, ["source", "target", "weight"]).drop_duplicates(["source", "target"])


def one_row_a_pair(dataset: str, graph: Graph) -> Graph:
    """The graph with each pair weighed by one of its rows, not their sum, as the paper's reweighted graphs are.

    It is the first row from the later node to the earlier, in the node file's order, or else the first the other way.
    """
    _, nodes, _ = datasets.local_files(dataset)
    rows, order = ordered_pairs(dataset), pd.Index(_columns(nodes, ["id"])["id"])

    def places(ids: pd.Index) -> Integers:
        return np.array([ids.get_indexer(pd.Index(rows[end])) for end in ("source", "target")])

    rows = rows.iloc[np.argsort(np.less(*places(order)), kind="stable")]
    ends = np.sort(places(pd.Index(graph.ids)), axis=0)
    weights = pd.Series(rows["weight"].to_numpy(float), pd.MultiIndex.from_arrays(list(ends)))
    chosen = weights[~weights.index.duplicated()].reindex(pd.MultiIndex.from_arrays([graph.source, graph.target]))
    # A loop's row is then not doubled either.
    return graph.with_weights(chosen.fillna(0).to_numpy() / np.where(graph.source == graph.target, 2, 1))
