"""`prior-wvrn-relaxation` against scikit-network's 99-step diffusion, on the same splits."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse
from sknetwork.classification import DiffusionClassifier

import assortlab as al

from ..harness import Options, Row, agree, faster, geometric_mean, timed, times

NAME, RATIO = "prior-wvrn-relaxation", 0.35


def _compare(graph: al.Graph, runs: int) -> tuple[float, float, float, float]:
    """Our time and the peer's for all the splits, then for one. Ours includes the splits and every metric."""
    matrix = sparse.csr_matrix(graph.to_scipy())
    ids = [al.known_ids(graph, RATIO, split=split) for split in range(runs)]
    seeds = np.full((runs, graph.node_count), -1)
    for row, known in zip(seeds, map(graph.index, ids), strict=True):
        row[known] = graph.labels[known]

    def diffuse(known: np.ndarray) -> np.ndarray:
        return DiffusionClassifier(n_iter=99, centering=False).fit_predict(matrix, known)

    # A fresh copy each time, so that nothing derived from the graph is reused.
    def evaluate() -> object:
        return al.evaluate(replace(graph), scores="none", classifiers=NAME, ratios=RATIO, runs=runs)

    evaluate()
    one_ours, answer = timed(lambda: al.classify(replace(graph), NAME, known=ids[0]), repeats=9)
    one_theirs, predicted = timed(lambda: diffuse(seeds[0]), repeats=9)
    clear = answer.reached & (np.diff(np.sort(answer.probabilities)[:, -2:])[:, 0] > 0.05)
    agree(np.mean(answer.predicted[clear] == predicted[clear]) > 0.97, f"The labels differ on {graph.name}.")
    return timed(evaluate)[0], timed(lambda: list(map(diffuse, seeds)), repeats=2)[0], one_ours, one_theirs


def run(options: Options) -> Iterator[Row]:
    runs, many, single = 8 if options.quick else 100, [], {}
    for dataset in al.datasets.PAPER_GRAPHS[: 1 if options.quick else None]:
        ours, theirs, one_ours, one_theirs = _compare(al.load(dataset), runs)
        many.append(theirs / ours)
        single[dataset] = (one_ours, one_theirs)
        yield faster(f"{dataset}, {runs} splits", ours, theirs, 25)
    mean = geometric_mean(many)
    yield Row(f"**Geometric mean of the {len(many)}**", "", f"**{times(mean)}**", "50×", mean >= 50)
    worst = min(single, key=lambda dataset: single[dataset][1] / single[dataset][0])
    yield faster(f"One split, at our worst ({worst})", *single[worst], 1)
    for dataset in ("karate",) if options.quick else ("polblogs", "amherst41", "berkeley13"):
        ours, theirs, *_ = _compare(al.load(dataset), runs := 8 if options.quick else 32)
        yield faster(f"{dataset}, {runs} splits", ours, theirs)
