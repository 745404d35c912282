"""How near relaxation's kernel comes to what one core can read and multiply."""

from collections.abc import Iterator

import numba
import numpy as np
from threadpoolctl import threadpool_limits

import assortlab as al

from ..harness import Options, Row, timed

SPLITS, STEPS = 32, 20
"""With AVX-512 the kernel takes as many columns at once as there are splits here, so no lane stays empty."""


def _operations_a_second() -> float:
    matrix = np.ones((1024, 1024), np.float32)
    return 2 * 1024**3 / timed(lambda: matrix @ matrix)[0]


@numba.njit
def _read(words: np.ndarray, repeats: int) -> int:
    seen = 0
    for repeat in range(repeats):
        for place in range(len(words)):
            seen ^= words[place]
        words[0] = repeat
    return seen


def _bytes_a_second(size: int) -> float:
    """Reading an array of this size in order, so from the same level of the cache as the kernel's estimates."""
    block, repeats = np.ones(size // 8 + 8, np.int64), (1 << 30) // size + 1
    words = block[-block.ctypes.data % 64 // 8 :]
    return words.nbytes * repeats / timed(lambda: _read(words, repeats), repeats=10)[0]


def _row(graph: al.Graph, peak: float) -> Row:
    model = al.get_classifier("prior-wvrn-relaxation").prepare(graph.without_labels())
    shown = np.random.default_rng(0).random((SPLITS, graph.node_count)) < 0.1
    known, seeds = np.where(shown, graph.labels, -1).astype(np.int16), np.zeros(SPLITS, np.uint64)
    # The difference leaves out the set-up.
    short, long = (timed(lambda n=n: model(known, seeds, steps=n), repeats=30)[0] for n in (1, STEPS + 1))  # type: ignore[misc]
    floats = 2 * graph.edge_count * len(graph.classes) * SPLITS * STEPS / (long - short)
    limit = _bytes_a_second(4 * graph.node_count * SPLITS)
    measured = f"{4 * floats / 1e9:.0f} of {limit / 1e9:.0f} GB/s; {2 * floats / 1e9:.0f} of {peak / 1e9:.0f} GFLOP/s"
    work = f"{graph.name}, {2 * graph.edge_count / graph.node_count:.0f} neighbours a node"
    return Row(work, measured, f"{4 * floats / limit:.0%} of the reading limit")


def run(options: Options) -> Iterator[Row]:
    with threadpool_limits(1):
        peak = _operations_a_second()
        for dataset in ("digits",) if options.quick else ("cora-cite", "cora-all", "digits", "cornell-cocite"):
            yield _row(al.load(dataset), peak)
