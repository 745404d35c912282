"""Every score, family of classifiers and feature, on awkward shapes at two sizes; and the worst cells of that matrix.

The library runs every cell. The command line and the pages call the library, so they run each piece of work on the
shape on which it was slowest there, and their own paths on every shape at both sizes. Times are the processor's.
"""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import psutil

import assortlab as al
from tests.support.dashboard import Server, running

from ..client import Client
from ..harness import ROOT, Options, Row, agree, seconds, size, times
from . import growth, shapes

PATIENCE = 20
"""Seconds of the processor after which a cell is stopped."""
_WORST = 3
_NOTICEABLE = 0.05
"""Seconds below which no cell is among the worst."""


class Work(NamedTuple):
    call: Callable[[al.Graph], object]
    cost: Callable[[al.Graph], tuple[float, float]] | None = None
    """The seconds and bytes that the library expects."""
    command: tuple[object, ...] = ()
    page: tuple[str, dict[str, object]] | None = None


def _score(name: str) -> Work:
    def cost(graph: al.Graph) -> tuple[float, float]:
        expected = al.estimate_cost(graph, scores=[name])
        return expected.once, expected.memory

    page = "", {"score": name, "runs": 2, "ratios": 0.1}
    return Work(partial(al.reweight, score=name), cost, ("assortativity", "--score", name), page)


def _classifier(name: str) -> Work:
    def cost(graph: al.Graph) -> tuple[float, float]:
        expected = al.estimate_cost(graph, [name])
        return expected.once + expected.per_split * growth.runs(name), expected.memory

    command = ("evaluate", "--score", "none", "--classifier", name, "--ratio", 0.35, "--runs", growth.runs(name))
    page = "", {"score": "none", "classifier": name, "runs": 2, "ratios": 0.1}
    return Work(partial(growth.evaluate, name=name), cost, command, page)


def _known(graph: al.Graph) -> object:
    return al.known_ids(graph, 0.35)


def _prediction(name: str) -> Work:
    def call(graph: al.Graph) -> str:
        return al.export.prediction_report(al.trust.assess(graph, name, known=_known(graph)))  # type: ignore[arg-type]

    command = ("predict", "--classifier", name, "--report", "report.html")
    return Work(call, command=command, page=("predict", {"classifier": name}))


def works() -> dict[str, Work]:
    """Those whose names end in "with columns" are given node features."""
    return {
        **{f"`{score.name}`": _score(score.name) for score in al.list_scores()[1:] if not score.needs_features},
        "`knn` with columns": _score("knn"),
        **{f"`{name}`": _classifier(name) for name in growth.FAMILIES},
        **{f"`{name}` with columns": _classifier(name) for name in ("auto", "columns", "sgc")},
        "the null model": Work(partial(al.null_assortativity, shuffles=200)),
        "assortativity with columns": Work(al.column_assortativity),
        "the layout": Work(al.explain.layout),
        "suggestions": Work(lambda graph: al.suggest(graph, known=_known(graph)), command=("suggest",)),  # type: ignore[arg-type]
        "a prediction by `auto` with columns": _prediction("auto"),
        "a prediction with its estimate and report": _prediction("prior-wvrn-relaxation"),
    }


def graph_for(name: str, graph: al.Graph) -> al.Graph:
    """A copy from which nothing is derived yet."""
    return shapes.with_columns(replace(graph)) if name.endswith("with columns") else replace(graph)


def _time(work: Work, graph: al.Graph) -> float:
    started = time.process_time()
    with al.stop_when(lambda: time.process_time() > started + PATIENCE), suppress(al.Stopped):
        work.call(graph)
    return time.process_time() - started


def _measure(work: Work, graph: Callable[[], al.Graph], with_memory: bool) -> dict[str, float]:
    cell = {"time": _time(work, graph())}
    if with_memory and work.cost and cell["time"] < PATIENCE:
        given = graph()
        tracemalloc.start()
        _time(work, given)
        cell["memory"] = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        cell["expected_time"], cell["expected_memory"] = work.cost(given)
    return cell


def library_cells(sizes: tuple[int, int], chosen: dict[str, Work]) -> pd.DataFrame:
    for name, shape in product(chosen, ("plain", "chains")):
        chosen[name].call(graph_for(name, shapes.make(shape, 300)))
    cells = []
    for shape, nodes in product(shapes.SHAPES, sizes):
        graph = shapes.make(shape, nodes)
        for name, work in chosen.items():
            cell = _measure(work, partial(graph_for, name, graph), nodes == sizes[-1])
            cells.append({"work": name, "shape": shape, "nodes": nodes, **cell})
    return pd.DataFrame(cells)


def _worst(title: str, ratios: pd.Series, write: Callable[[float], str] = times) -> Row:
    worst = ratios.dropna().nlargest(_WORST)
    listed = "; ".join(f"{work} on {shape}, {write(value)}" for (work, shape), value in worst.items())  # type: ignore[has-type,misc]
    return Row(title, listed, write(worst.max()))


def _library_rows(cells: pd.DataFrame) -> Iterator[Row]:
    small, large = (part.set_index(["work", "shape"]) for _, part in cells.groupby("nodes"))
    long = large[large["time"] > _NOTICEABLE]
    plain = large["time"].xs("plain", level="shape")
    yield _worst("Slowest", large["time"], seconds)
    yield _worst("Ten times the size", long["time"] / small["time"])
    yield _worst("Against the plain shape", long["time"].drop("many classes", level="shape").div(plain, level="work"))
    yield _worst("Time beyond the estimate", long["time"] / long["expected_time"])
    yield _worst("Time short of the estimate", long["expected_time"] / long["time"])
    yield _worst("Memory beyond the estimate", long["memory"] / long["expected_memory"])
    yield _worst("Most memory", large["memory"], size)


def _save(folder: Path, nodes: int) -> None:
    """Each shape as a file, with the labels of 35% of the nodes and two columns."""
    for shape in shapes.SHAPES:
        graph = shapes.make(shape, nodes)
        labels = dict(zip(graph.ids, graph.label_names, strict=True))
        columns = dict(zip("xy", shapes.columns(graph).T, strict=False))
        partly = graph.with_labels({node: labels[node] for node in al.known_ids(graph, 0.35)})
        al.export.save_graph(replace(partly, node_attributes=columns), folder / f"{shape}-{nodes}.graphml")


def _command(folder: Path, file: str, name: str, command: tuple[object, ...]) -> float:
    features = ["--features", "all"] * name.endswith("with columns")
    words = [sys.executable, "-c", "import assortlab, sys; sys.exit(assortlab.main())", command[0], folder / file]
    words += [*(folder / word if word == "report.html" else word for word in command[1:]), *features]
    before = sum(psutil.Process().cpu_times()[2:4])
    done = subprocess.run(list(map(str, words)), cwd=ROOT, capture_output=True)
    agree(done.returncode == 0, f"{name} failed on {file}: {done.stderr.decode()}")
    return sum(psutil.Process().cpu_times()[2:4]) - before


def _page(server: Server, file: str, name: str, page: tuple[str, dict[str, object]]) -> float:
    # The host's folder offers its columns as features unless told otherwise, and the command does not.
    features, process = str(name.endswith("with columns")), psutil.Process(server.process.pid)
    before = sum(process.cpu_times()[:2])
    with Client(server.port) as client:
        client.visit(page[0], dataset=f"shared:{Path(file).stem}", features=features, **page[1])  # type: ignore[arg-type]
        agree(not client.errors(), f"{name} failed on {file}: {client.errors()}")
        agree(client.settings["dataset"].startswith("shared:"), f"The page did not open {file}.")
    return sum(process.cpu_times()[:2]) - before


def _other_routes(cells: pd.DataFrame, chosen: dict[str, Work]) -> Iterator[Row]:
    slowest = cells.loc[cells[cells["time"] < PATIENCE].groupby("work")["time"].idxmax()]
    own_paths = set(product(["`jaccard`", list(chosen)[-1]], shapes.SHAPES))
    # The heaviest of all, which the library's patience may have cut short.
    own_paths |= {("a prediction by `auto` with columns", shape) for shape in ("plain", "many classes")}
    small, large = cells["nodes"].unique().tolist()
    plan = {small: own_paths, large: own_paths | set(zip(slowest["work"], slowest["shape"], strict=True))}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for nodes in plan:
            _save(folder, nodes)
        with running(env={"ASSORTLAB_FOLDER": folder}) as server, Client(server.port) as first:
            first.visit(dataset="karate")
            for nodes, pairs in plan.items():
                commands, pages = {}, {}
                for work, shape in sorted(pairs):
                    file, (_, _, command, page) = f"{shape}-{nodes}.graphml", chosen[work]
                    if command:
                        commands[work, shape] = _command(folder, file, work, command)
                    if page:
                        pages[work, shape] = _page(server, file, work, page)
                for route, taken in {"command": commands, "page": pages}.items():
                    print(f"\nEach {route} at {nodes:,} nodes:\n{pd.Series(taken).round(2).to_string()}", flush=True)
                    yield _worst(f"Slowest {route} of {len(taken)}, at {nodes:,} nodes", pd.Series(taken), seconds)


def run(options: Options) -> Iterator[Row]:
    chosen = works()
    cells = library_cells((500, 1000) if options.quick else (2000, 20_000), chosen)
    print(cells.pivot(index="work", columns=["nodes", "shape"], values="time").sort_index(axis=1).round(3).to_string())
    yield from _library_rows(cells)
    yield from _other_routes(cells, chosen)
