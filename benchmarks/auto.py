"""One `auto` prediction against scikit-network's diffusion and against LightGBM, and its time and memory at scale."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from lightgbm import LGBMClassifier
from numpy.typing import NDArray
from scipy import sparse
from sklearn.metrics import accuracy_score, roc_auc_score
from sknetwork.classification import DiffusionClassifier

import assortlab as al

from .harness import Options, Row, agree, geometric_mean, in_new_process, seconds, size, timed, times

RATIO, MOST_DIFFUSIONS, MOST_BYTES = 0.35, 30, 2e9
WITH_FEATURES = (
    "chameleon",
    "squirrel",
    "actor",
    "cora",
    "citeseer",
    "tolokers",
    "minesweeper",
    "amherst41",
)
SPLITS = 3

_ALONE = """
import time
import assortlab as al
import numpy as np
from scipy import sparse
al.predict(karate := al.load("karate"), "auto", known=karate.ids[::2])
graph, random = {graph}, np.random.default_rng(0)
graph = graph.with_features({features})
known = al.known_ids(graph, {ratio})
started = time.perf_counter()
al.predict(graph, "auto", known=known)
result = time.perf_counter() - started
"""
_NUMBERS = "random.standard_normal((graph.node_count, 20), np.float32) + 0.2 * graph.labels[:, None].astype(np.float32)"
_WORDS = "sparse.random_array((graph.node_count, 5000), density=0.01, rng=random)"


def _against_diffusion(name: str, at_most: int | None) -> Row:
    graph = al.load(name)
    known, matrix = al.known_ids(graph, RATIO), sparse.csr_matrix(graph.to_scipy())
    al.classify(graph, "auto", known=known)
    # A fresh copy each time, so that nothing derived from the graph is reused.
    ours, answer = timed(lambda: al.classify(replace(graph), "auto", known=known))
    seeds = np.where(answer.known, graph.labels, -1)
    theirs, diffused = timed(lambda: DiffusionClassifier(n_iter=99, centering=False).fit_predict(matrix, seeds))
    ours_right, theirs_right = (np.mean((said == graph.labels)[~answer.known]) for said in (answer.predicted, diffused))
    agree(ours_right > theirs_right - 0.05, f"auto is much less accurate than the diffusion on {name}.")
    measured = f"{seconds(ours)} against {seconds(theirs)}; accuracy {ours_right:.2f} against {theirs_right:.2f}"
    target, met = (f"at most {at_most}×", ours <= at_most * theirs) if at_most else ("", None)
    return Row(f"{name}, one prediction", measured, f"{times(ours / theirs)} as long", target, met)


def _by_lightgbm(graph: al.Graph, known: NDArray[np.bool_]) -> NDArray[np.floating]:
    """What an analyst would do: boosted trees as they come, on the columns and their means over the neighbours."""
    columns = al.unscaled(graph).astype(np.float32)
    if np.mean(columns != 0) < 0.1:
        columns = sparse.csr_array(columns)
    means = (sparse.diags_array(1 / np.maximum(graph.degree, 1)) @ graph.weights.sign()).astype(np.float32) @ columns
    table = sparse.csr_matrix(sparse.hstack([columns, means])) if sparse.issparse(columns) else np.c_[columns, means]
    model = LGBMClassifier(n_jobs=1, verbose=-1).fit(table[known], graph.labels[known])
    return np.asarray(model.predict_proba(table))


def _by_auto(graph: al.Graph, known: NDArray[np.bool_]) -> NDArray[np.floating]:
    return al.classify(replace(graph), "auto", known=graph.ids[known]).probabilities


def _time_and_points(
    method: Callable[[al.Graph, NDArray[np.bool_]], NDArray[np.floating]], graph: al.Graph
) -> NDArray[np.floating]:
    """The mean processor time, and the mean of the graph's usual metric in percent."""
    found = []
    for split in range(SPLITS):
        known = np.isin(graph.ids, al.known_ids(graph, RATIO, split=split))
        took, probabilities = timed(partial(method, graph, known), repeats=1, clock=time.process_time)
        truth, said = graph.labels[~known], probabilities[~known]
        right = (
            roc_auc_score(truth, said[:, 1]) if graph.metric == "auc" else accuracy_score(truth, said.argmax(axis=1))
        )
        found.append((took, 100 * right))
    return np.mean(found, axis=0)


def against_lightgbm(names: Sequence[str]) -> Iterator[Row]:
    ratios, leads = [], []
    for name in names:
        graph = al.load(name, features="all")
        _by_auto(graph, np.arange(graph.node_count) % 3 == 0)
        (ours, our_points), (theirs, their_points) = (_time_and_points(by, graph) for by in (_by_auto, _by_lightgbm))
        ratios.append(ours / theirs)
        leads.append(our_points - their_points)
        metric = "AUC" if graph.metric == "auc" else "accuracy"
        measured = f"{seconds(ours)} against {seconds(theirs)}; {metric} {our_points:.1f} against {their_points:.1f}"
        yield Row(f"{name}, against LightGBM", measured, f"{times(ours / theirs)} as long")
    yield Row(
        f"**Mean of the {len(names)}**", f"{np.mean(leads):+.1f} points", f"{times(geometric_mean(ratios))} as long"
    )


def run(options: Options) -> Iterator[Row]:
    largest = "digits" if options.quick else "berkeley13"
    for name in () if options.quick else ("cornell-cocite", "cora-all"):
        yield _against_diffusion(name, None)
    yield _against_diffusion(largest, MOST_DIFFUSIONS)
    peak, _ = in_new_process(_ALONE.format(graph=f"al.load({largest!r})", features=None, ratio=RATIO))
    yield Row(f"{largest}, peak memory with loading", "", size(peak), size(MOST_BYTES), peak <= MOST_BYTES)
    if not options.quick:
        yield from against_lightgbm(WITH_FEATURES)
    cases = [
        (100_000, 20, 0.05, None, ""),
        (1_000_000, 4, 0.05, None, ""),
        (22_000, 4, RATIO, _WORDS, ", with 5,000 sparse features, 50 a node"),
        (1_000_000, 4, RATIO, _NUMBERS, ", with 20 columns"),
    ]
    for nodes, classes, ratio, features, about in [(2000, *cases[-1][1:])] if options.quick else cases:
        graph = f"al.datasets.block_model(sizes=({nodes // classes},) * {classes}, degree=10)"
        peak, took = in_new_process(_ALONE.format(graph=graph, features=features, ratio=ratio))
        work = f"Block model of {nodes:,} nodes, {5 * nodes:,} edges and {classes} classes, {ratio:.0%} labelled{about}"
        yield Row(work, f"{size(peak)} at the peak", seconds(took))
