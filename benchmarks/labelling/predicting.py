"""Predict: what the estimate adds to one fit, and how long a saved label takes to update the page."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
import psutil
from scipy import sparse

import assortlab as al
from tests.support.dashboard import running

from ..client import Client
from ..harness import Options, Row, processor_time, seconds


def _partly(whole: al.Graph, seed: int = 0) -> al.Graph:
    return al.evaluation.keeping(whole, al.known_ids(whole, 0.35, seed=seed))


def _beside_one_fit(whole: al.Graph) -> Row:
    """In processor time, with all that does not depend on the labels done already."""
    al.trust.assess(_partly(whole), "auto")
    graphs = [_partly(whole, seed) for seed in (1, 2, 3)]
    fit, assessed = (
        median(processor_time(lambda graph=graph, work=work: work(graph, "auto"))[0] for graph in graphs)  # type: ignore[misc]
        for work in (al.classify, al.trust.assess)
    )
    measured = f"one fit {seconds(fit)}, with the table and the estimate {seconds(assessed)}"
    return Row(f"{whole.name}, 35% labelled", measured, f"{assessed / fit:.1f} fits", "at most 3", assessed <= 3 * fit)


def _saved_label(whole: al.Graph) -> Row:
    graph, taken, used = _partly(whole), [], []
    with tempfile.TemporaryDirectory() as name:
        _save(graph, Path(name))
        folders = {"ASSORTLAB_FOLDER": name, "ASSORTLAB_PROJECTS": Path(name, "projects")}
        with running(env=folders) as server, Client(server.port) as client:
            process, dataset = psutil.Process(server.process.pid), "shared:partly"
            for node in graph.ids[graph.to_predict][:6]:
                client.visit("predict", dataset=dataset, node=node)
                box = next(box for box in client.find("selectbox") if box.label.startswith("Label of"))
                client.set(box.id.split("-", 2)[2], string_value=box.options[0])
                start, before = perf_counter(), sum(process.cpu_times()[:2])
                client.click("Save")
                taken.append(perf_counter() - start)
                used.append(sum(process.cpu_times()[:2]) - before)
                dataset = client.settings["dataset"]
    # The first label also makes the project, whose files are then read.
    later = median(taken[1:])
    measured = f"{seconds(median(used[1:]))} of processor time; the first label {seconds(taken[0])}"
    return Row(f"{whole.name}: a saved label, until the page is whole", measured, seconds(later), "1 s", later <= 1)


def _save(graph: al.Graph, folder: Path) -> None:
    features = graph.features.matrix if graph.features else np.zeros((graph.node_count, 0))
    edges, features = np.column_stack([graph.source, graph.target]), sparse.csr_array(features).toarray()
    np.savez_compressed(folder / "partly.npz", edges=edges, node_labels=graph.labels, node_features=features)


def run(options: Options) -> Iterator[Row]:
    for name in ("fly-left",) if options.quick else ("cora", "chameleon", "citeseer", "tolokers", "cora-all"):
        yield _beside_one_fit(al.load(name))
    yield _saved_label(al.load("digits" if options.quick else "cora"))
