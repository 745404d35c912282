"""ReFeX against LLNL's refex-rolx; LogForest and LINK against scikit-learn."""

import math
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import BaggingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import minmax_scale

import assortlab as al

from ..harness import Options, Row, agree, faster, in_new_process, seconds, size, timed

RATIO = 0.5


def _llnl(graph: al.Graph, classes: Path) -> tuple[float, pd.DataFrame]:
    """The time that LLNL's program takes, and its features with the nodes in our order."""
    both_ways = graph.to_scipy().tocoo()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.savetxt(folder / "edges.csv", np.c_[*both_ways.coords, both_ways.data], "%d,%d,%.17g")
        # Its comparator never reports a tie, on which Java's sort since version 7 may throw.
        java = ["java", "-Djava.util.Arrays.useLegacyMergeSort=true", "-cp", str(classes)]
        command = [*java, "GenerateFeatures", "edges.csv", "0", "0.5", "out"]
        started = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        taken = time.perf_counter() - started
        names = (folder / "out-featureNames.csv").read_text("utf-8").strip().split(",")
        return taken, pd.read_csv(folder / "out-featureValues.csv", names=["node", *names], index_col=0).sort_index()


def _refex(graph: al.Graph, classes: Path | None) -> Row:
    # A fresh copy each time, so that nothing derived from the graph is reused.
    ours, table = timed(lambda: al.features(replace(graph)).drop(columns="node"))
    work = f"ReFeX on {graph.name}, all rounds, {table.shape[1]} features"
    if classes is None:
        return Row(work, seconds(ours), seconds(ours))
    theirs, expected = _llnl(graph, classes)
    agree(set(table) == set(expected), f"The features differ on {graph.name}.")
    agree(np.array_equal(table, expected[table.columns]), f"The bins differ on {graph.name}.")
    return faster(f"{work}, against refex-rolx", ours, theirs, 100)


def _refex_memory(dataset: str) -> Row:
    code = f"""
import time, assortlab as al
graph, started = al.load({dataset!r}), time.perf_counter()
result = al.features(graph).shape[1] - 1, time.perf_counter() - started
"""
    peak, (count, taken) = in_new_process(code)
    work = f"Loading {dataset} and all of ReFeX: peak memory"
    return Row(work, f"{count} features in {seconds(taken)}", size(peak), "2 GB", peak <= 2e9)


def _known(graph: al.Graph, split: int) -> np.ndarray:
    return np.isin(np.arange(graph.node_count), graph.index(al.known_ids(graph, RATIO, split=split)))


def _auc(truth: np.ndarray, probabilities: np.ndarray) -> float:
    return roc_auc_score(
        truth, probabilities[:, 1] if probabilities.shape[1] == 2 else probabilities, multi_class="ovr"
    )


def _log_forest(graph: al.Graph) -> Row:
    known, features = _known(graph, 0), minmax_scale(al.features(graph).drop(columns="node"))
    model = al.get_classifier("refex").prepare(graph.without_labels())
    fit = partial(model, np.where(known, graph.labels, -1).astype(np.int16)[None], np.zeros(1, np.uint64))
    drawn = round(math.log(features.shape[1])) + 1
    peer = BaggingClassifier(
        LogisticRegression(C=10_000, max_iter=1000), n_estimators=500, max_features=drawn, n_jobs=-1, random_state=0
    )
    fit()
    ours, found = timed(fit)
    theirs, expected = timed(
        lambda: peer.fit(features[known], graph.labels[known]).predict_proba(features), repeats=2, budget=30
    )
    our_auc, their_auc = (_auc(graph.labels[~known], answer[~known]) for answer in (found[0], expected))
    agree(abs(our_auc - their_auc) <= 0.01, f"LogForest's AUC differs on {graph.name}.")
    work = f"LogForest on {graph.name}, against `BaggingClassifier` on all cores (AUC {our_auc:.3f}, {their_auc:.3f})"
    return faster(work, ours, theirs, 20)


def _link(graph: al.Graph, runs: int, target: float | None) -> Row:
    """Ours includes the splits and every metric. The peer is given its splits, and the faster of its solvers."""
    rows, splits = graph.to_scipy() / graph.weight.mean(), [_known(graph, split) for split in range(runs)]

    def evaluate() -> pd.DataFrame:
        return al.evaluate(replace(graph), scores="none", classifiers="link", ratios=RATIO, runs=runs)

    def loop(solver: str) -> float:
        models = (LogisticRegression(solver=solver, max_iter=1000).fit(rows[k], graph.labels[k]) for k in splits)
        tested = zip(models, splits, strict=True)
        return float(np.mean([_auc(graph.labels[~k], model.predict_proba(rows[~k])) for model, k in tested]))

    evaluate()
    ours, summary = timed(evaluate)
    solvers = ("lbfgs", "liblinear") if len(graph.classes) == 2 else ("lbfgs",)
    theirs, auc = min(timed(partial(loop, solver), repeats=3) for solver in solvers)
    agree(abs(summary["auc"].item() - auc) < 0.005, f"LINK's AUC differs on {graph.name}.")
    return faster(f"`link` on {graph.name}, {runs} splits, against a loop over scikit-learn", ours, theirs, target)


def run(options: Options) -> Iterator[Row]:
    school = al.load("karate" if options.quick else "amherst41")
    yield _refex(school, options.refex)
    yield _refex_memory("fly-left" if options.quick else "berkeley13")
    yield _log_forest(school)
    yield _link(school, 25, 2)
    if not options.quick:
        yield _log_forest(al.load("airports-usa"))
        yield _link(al.load("mit8"), 25, None)
        yield _link(al.load("digits"), 25, None)
