"""One `auto` prediction against scikit-network's 99-step diffusion, and the time and memory that it takes at scale."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse
from sknetwork.classification import DiffusionClassifier

import assortlab as al

from .harness import Options, Row, agree, in_new_process, seconds, size, timed, times

RATIO, MOST_DIFFUSIONS, MOST_BYTES = 0.35, 30, 2e9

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


def run(options: Options) -> Iterator[Row]:
    largest = "digits" if options.quick else "berkeley13"
    for name in () if options.quick else ("cornell-cocite", "cora-all"):
        yield _against_diffusion(name, None)
    yield _against_diffusion(largest, MOST_DIFFUSIONS)
    peak, _ = in_new_process(_ALONE.format(graph=f"al.load({largest!r})", features=None, ratio=RATIO))
    yield Row(f"{largest}, peak memory with loading", "", size(peak), size(MOST_BYTES), peak <= MOST_BYTES)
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
