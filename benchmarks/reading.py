"""Reading each format, against the library that usually reads it."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from scipy import io as scipy_io
from scipy import sparse

import assortlab as al

from .harness import Options, Row, agree, faster, in_new_process, seconds, size, timed, times


def run(options: Options) -> Iterator[Row]:
    scale = 100 if options.quick else 1
    with tempfile.TemporaryDirectory() as folder:
        yield from _large_csv(Path(folder), 3_000_000 // scale)
        yield from _formats(Path(folder), 100_000 // scale)


def _edges(count: int) -> pd.DataFrame:
    """Ten rows a node, in no order and with hubs. A few repeat a pair or are loops."""
    random, nodes = np.random.default_rng(0), count // 10
    source = random.permutation(nodes)[(nodes * random.random(count) ** 2).astype(int)]
    weight = random.integers(1, 10_000, count) / 100
    return pd.DataFrame({"source": source, "target": random.integers(nodes, size=count), "weight": weight})


def _pair_count(edges: pd.DataFrame) -> int:
    low, high = np.sort(edges[["source", "target"]].to_numpy(), axis=1).T
    return len(pd.unique((low << 32 | high)[low < high]))


def write_csv(frame: pd.DataFrame, path: Path) -> Path:
    plain = csv.WriteOptions(quoting_style="none", quoting_header="none")
    csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), path, plain)
    return path


def _large_csv(folder: Path, count: int) -> Iterator[Row]:
    edges = _edges(count)
    named = edges.assign(**{end: "user" + edges[end].astype(str) for end in ("source", "target")})
    kinds = {"numbers as ids": edges[["source", "target"]], "with weights": edges, "text as ids, with weights": named}
    pairs = _pair_count(edges)
    for kind, frame in kinds.items():
        path = write_csv(frame, folder / "large.csv")
        ours, graph = timed(partial(al.load, path), budget=8)
        theirs, _ = timed(partial(pd.read_csv, path))
        agree(graph.edge_count == pairs, f"the edges of the CSV, {kind}")
        yield _multiple(f"`load`, a CSV of {count:,} edges, {kind}, against `pandas.read_csv`", ours, theirs, most=5)
        ours, (peak, _) = timed(partial(in_new_process, f"import assortlab\nassortlab.load({str(path)!r})"), budget=8)
        theirs, _ = timed(partial(in_new_process, f"import pandas\npandas.read_csv({str(path)!r})"))
        yield _multiple("The same, each as a whole script with its imports", ours, theirs)
        yield Row("The same, peak memory", "", size(peak), "1.5 GB", peak <= 1.5e9)


def _multiple(work: str, ours: float, theirs: float, most: float | None = None) -> Row:
    measured = f"{seconds(ours)} against {seconds(theirs)}"
    row = Row(work, measured, f"{times(ours / theirs)} the time")
    return row if most is None else Row(*row[:3], f"{times(most)} at most", ours <= most * theirs)


def _formats(folder: Path, count: int) -> Iterator[Row]:
    """Ours goes on to a Graph, while pandas and SciPy stop at a table or a matrix."""
    edges = _edges(count)
    network = nx.from_pandas_edgelist(edges, edge_attr=True)
    matrix = sparse.coo_array((edges.weight, (edges.source, edges.target)), shape=(count // 10,) * 2).tocsr()
    formats: dict[str, tuple[str, Callable[[Path], Any], Callable[[Path], Any]]] = {
        "xlsx": ("pandas", partial(edges.to_excel, index=False), pd.read_excel),
        "parquet": ("pandas", edges.to_parquet, pd.read_parquet),
        "csv.gz": ("pandas", partial(edges.to_csv, index=False), pd.read_csv),
        "edgelist": ("NetworkX", partial(nx.write_edgelist, network), nx.read_edgelist),
        "graphml": ("NetworkX", partial(nx.write_graphml, network), nx.read_graphml),
        "gexf": ("NetworkX", partial(nx.write_gexf, network), nx.read_gexf),
        "gml": ("NetworkX", partial(nx.write_gml, network), nx.read_gml),
        "net": ("NetworkX", partial(nx.write_pajek, network), nx.read_pajek),
        "mtx": ("SciPy", lambda path: scipy_io.mmwrite(path, matrix), scipy_io.mmread),
        "mat": ("SciPy", lambda path: scipy_io.savemat(path, {"A": matrix}), scipy_io.loadmat),
        "npz": ("SciPy", lambda path: sparse.save_npz(path, matrix), sparse.load_npz),
    }
    pairs = _pair_count(edges)
    for suffix, (peer, write, read) in formats.items():
        write(path := folder / f"graph.{suffix}")
        ours, graph = timed(partial(al.load, path), budget=2)
        agree(graph.edge_count == pairs, f"the edges of the .{suffix} file")
        work = f"`load`, {count:,} edges as .{suffix}, against {peer}'s reader"
        yield faster(work, ours, timed(partial(read, path), budget=2)[0])
