"""Get ready for a class without internet.

Downloads every dataset and compiles every kernel, so that no later click waits for either. Run it again after an
upgrade; what is already done is skipped.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial

from ..errors import InputError
from . import common
from .datasets import download


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-download", action="store_true", help="only compile the kernels")


def run(args: argparse.Namespace) -> None:
    from .._numba.jit import kernel
    from ..datasets import cache_folder

    failure = None
    try:
        download([] if args.no_download else ["all"])
    except InputError as error:
        failure = error
    if kernel(run).stats.cache_path is None:
        raise InputError("No folder can be written to keep the kernels in. Set NUMBA_CACHE_DIR to one, and run again.")
    steps = list(_rehearsal())
    with common.progress("Compiling the kernels") as progress:
        for done, step in enumerate(steps, 1):
            step()
            progress(done, len(steps))
    common.note("The kernels are compiled.")
    if failure:
        raise failure
    if not args.no_download:
        common.note(f"Every dataset with a public copy is on this machine. Downloads are in {cache_folder()}.")


def _rehearsal() -> Iterator[Callable[[], object]]:
    """A kernel is compiled for the types that it first meets, so everything is done once on small graphs."""
    from .. import datasets, explain, export
    from ..across.transfer import transfer
    from ..classifiers.laplacian import harmonic_extension
    from ..classifiers.registry import list_classifiers
    from ..evaluation.evaluate import evaluate
    from ..evaluation.prediction import classify
    from ..evaluation.splits import known_ids
    from ..evaluation.suggestions import suggest
    from ..evaluation.trust import assess
    from ..io.tables import hashing
    from ..io.tables.cells import column_of
    from ..mixing import assortativity_table, homophily, null_assortativity
    from ..scores.reweighting import reweight

    karate, digits = datasets.load("karate"), datasets.load("digits")
    # First the dashboard's first picture, since a server that is starting compiles the rest of that screen meanwhile.
    yield partial(explain.layout, karate)
    yield lambda: classify(reweight(digits, "jaccard"), "prior-wvrn-relaxation", known=digits.degree % 10 == 0)
    # Two classes, and more than two.
    fly = datasets.load("fly-left")
    for graph in (karate, fly, digits):
        yield partial(assortativity_table, graph)
        yield partial(homophily, graph)
        yield partial(null_assortativity, graph, shuffles=100)
        yield partial(lambda g: explain.layout(reweight(g, "jaccard"), start=explain.layout(g)), graph)
    yield partial(reweight, datasets.load("sbm"), "cn")  # Large and dense enough for rows of bits.
    yield partial(hashing.encode, column_of(karate.ids), karate.name)
    yield partial(reweight, fly.with_features(fly.weights), "best")
    beyond_the_cache = datasets.load("sbm", sizes=[4200, 4200], degree=2)
    yield partial(evaluate, beyond_the_cache, scores="none", runs=16, ratios=0.5)
    for entry in list_classifiers():
        for graph in (karate, fly):
            graph = graph.with_features(graph.weights) if entry.needs_features else graph
            yield partial(evaluate, graph, scores=["none", "cc"], classifiers=[entry.name], ratios=[0.5], runs=2)
            yield partial(classify, graph, entry.name, known=known_ids(graph, 0.5))
    yield partial(assess, fly, "auto", known=known_ids(fly, 0.5))
    yield partial(suggest, fly, known=known_ids(fly, 0.5))
    yield partial(harmonic_extension, karate.weights, karate.labels == 0, karate.labels[:, None] / 1.0)
    yield partial(datasets.load, "sbm", sizes=[50, 50], degree=6, closure=0.3)
    for name in ("auto", "refex1", "link"):
        yield partial(transfer, [karate], karate, name, same_nodes=True)
    # matplotlib lists the machine's fonts when it first draws.
    yield lambda: export.chart_bytes(export.bars_figure(homophily(karate), "class", "nodes"))
