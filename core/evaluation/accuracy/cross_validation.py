"""Stratified k-fold cross-validation on the known labels."""

from typing import NamedTuple

import numpy as np

from ..._utils import parallel
from ..._utils.arrays import Flags, Floats, Integers
from ..._utils.stopping import checkpoint
from ..._utils.validation import check_whole
from ...errors import InputError
from ...graph import UNLABELLED, Graph
from ...method import Method, MethodLike, PreparedMethod
from ...scores.setting import ScoreLike
from .. import shift
from ..basis import basis_of, declared_random
from ..prediction import Classification, Known, classify, keeping, obstacle
from .held_out import HeldOut

FOLDS = 10
ENOUGH = 1000
"""Held-out labels that pin the accuracy down to about three points either way."""
_BATCH_BYTES = 1 << 26


class _Tested(NamedTuple):
    nodes: Integers
    predicted: Integers
    probabilities: Floats
    reached: Flags


def hold_out(
    graph: Graph,
    classifier: MethodLike,
    *,
    score: ScoreLike = "none",
    known: Known = None,
    random_labels: bool = False,
    seed: int = 0,
    enough: int | None = None,
    progress: parallel.Progress | None = None,
) -> HeldOut:
    """Hide a part of the known labels at a time and predict them from the rest, until each has had its turn.

    `auto` and `columns` do that as they learn, so one fit of theirs is enough for about a thousand labels.

    Parameters
    ----------
    graph, classifier, score, known, seed
        As for `predict`. The known labels must include two classes.
    random_labels : bool, default False
        Your word that the known nodes were picked at random, as those from `known_ids` are.
    enough : int, optional
        Stop once about this many labels were held out, and all of a random sample. By default, every label is.
    progress : callable, optional
        Called with the folds done and their total. Returning False stops the work.

    Returns
    -------
    HeldOut
        With `expected()`, `per_class()`, `confusion()` and `suspects()`.

    Examples
    --------
    >>> import assortlab as al
    >>> held = al.trust.hold_out(al.load("karate"), "prior-wvrn-relaxation")
    >>> print(held.expected().sentences()[0])
    On your 34 labelled nodes it gets 97% right (81% to 100%).
    """
    graph = keeping(graph, known)
    if reason := obstacle(graph):
        raise InputError(reason)
    check_whole("seed", seed, 0)
    graph, method = declared_random(graph) if random_labels else graph, Method.of(classifier, score, graph)
    result = classify(graph, method, seed=seed) if needs_one_fit(method, graph) else None
    return cross_validate(graph, method, result, seed=seed, enough=enough, progress=progress)


def needs_one_fit(method: Method, graph: Graph) -> bool:
    """Whether the classifier's own fit gives fair held-out probabilities. It does not if a score saw those labels."""
    return method.classifier.cross_fit is not None and not method.uses_labels and graph.labels_seen is None


def cross_validate(
    graph: Graph,
    method: Method,
    result: Classification | None,
    *,
    seed: int,
    enough: int | None,
    progress: parallel.Progress | None,
) -> HeldOut:
    """`hold_out` for a caller that may have the method's `result` on this graph already, and repeats none of it."""
    check_whole("number of labels that are enough", 1 if enough is None else enough, 1)
    labels, to_predict = graph.evidence_labels, np.flatnonzero(graph.to_predict)
    testable = (labels != UNLABELLED) & (np.bincount(labels + 1)[labels + 1] > 1)
    outputs = np.full((graph.node_count, len(graph.classes)), np.nan, np.float32)
    parts = []
    if result and needs_one_fit(method, graph):
        parts.append(_from_fit(result, testable))
        outputs[to_predict], to_predict = result.probabilities[to_predict], to_predict[:0]
        folds = _remaining_folds(graph, testable, parts[0].nodes, enough, seed)
    else:
        folds = _all_folds(graph, testable, enough, seed)
    parallel.report(progress, 0, max(len(folds), 1))
    if folds:
        after, left = method.before_splits(graph, lambda *_: result.graph) if result else (graph, method)
        parts += _by_folds(left.prepare(after), labels, folds, to_predict, outputs, seed, progress)
    nothing = _Tested(to_predict[:0], labels[:0], outputs[:0], testable[:0])
    tested = _Tested._make(np.concatenate(columns) for columns in zip(nothing, *parts, strict=True))
    outputs[tested.nodes] = tested.probabilities
    return HeldOut(graph, *tested, basis_of(graph, shift.output_traits(outputs, graph.classes)))


def _from_fit(result: Classification, testable: Flags) -> _Tested:
    assert result.fit is not None
    nodes, probabilities = result.fit.cross_fitted()
    nodes, probabilities = nodes[testable[nodes]], probabilities[testable[nodes]].astype(np.float32)
    component = result.graph.component
    reached = np.bincount(component, result.graph.evidence_labels != UNLABELLED)[component[nodes]] > 1
    return _Tested(nodes, probabilities.argmax(axis=1).astype(np.int16), probabilities, reached)


def _dealt(graph: Graph, nodes: Flags, count: int, seed: int) -> list[Integers]:
    """Stratified folds of these nodes, so that hiding one hardly moves the class shares."""
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(nodes))
    by_class, count = shuffled[np.argsort(graph.labels[shuffled], kind="stable")], min(count, len(shuffled))
    return [by_class[number::count] for number in range(count)]


def _all_folds(graph: Graph, testable: Flags, enough: int | None, seed: int) -> list[Integers]:
    """The folds to hold out. There are no more of them than the largest class has labels, so they stay stratified."""
    sizes = np.bincount(graph.labels[testable], minlength=1)
    folds = _dealt(graph, testable, min(FOLDS, int(sizes.max())), seed)
    if enough is None or not folds or testable[graph.provenance.drawn].any():
        return folds
    # Take folds until `enough` labels are held out, and a fiftieth as many from the class of median size. Of two
    # classes that is the smaller one, so a rare class is tested too.
    middling = np.quantile(sizes[sizes > 0], 0.5, method="lower")
    return folds[: int(np.ceil(len(folds) * enough * max(1 / sizes.sum(), 1 / 50 / middling)))]


def _remaining_folds(graph: Graph, testable: Flags, done: Integers, enough: int | None, seed: int) -> list[Integers]:
    """Folds of the labels that the classifier's own fit did not hold out, since with many labels it takes only some.

    Every node of a random sample must be tested. If only those are lacking, they make two folds.
    """
    left, sampled = testable.copy(), np.zeros(graph.node_count, bool)
    left[done], sampled[graph.provenance.drawn] = False, True
    size = testable.sum() / FOLDS
    # A shortfall of a tenth is not worth another fit.
    wanted = left.sum() if enough is None else min(0.9 * enough - len(done), left.sum())
    if wanted <= 0:
        return _dealt(graph, left & sampled, 2, seed)
    folds = _dealt(graph, left, int(np.ceil(left.sum() / size)), seed)
    return folds if np.any(left & sampled) else folds[: int(np.ceil(len(folds) * wanted / left.sum()))]


def _by_folds(
    prepared: PreparedMethod,
    labels: Integers,
    folds: list[Integers],
    others: Integers,
    outputs: Floats,
    seed: int,
    progress: parallel.Progress | None,
) -> list[_Tested]:
    """Predict each fold with its labels hidden.

    Each fit also fills in `outputs` for a share of the unlabelled `others`, so that the answers for held-out and for
    unlabelled nodes rest on equally many labels.
    """
    seeds = np.random.default_rng(seed).integers(2**63, size=len(folds), dtype=np.uint64)

    def predict(numbers: range) -> list[_Tested]:
        known = np.tile(labels, (len(numbers), 1))
        for row, number in enumerate(numbers):
            known[row, folds[number]] = UNLABELLED
        answer, parts = prepared(known, seeds[numbers.start : numbers.stop]), []
        for row, number in enumerate(numbers):
            checkpoint()
            fold, share = folds[number], others[number :: len(folds)]
            outputs[share] = answer.probabilities[row, share]
            columns = (answer.predicted, answer.probabilities, answer.reached)
            parts.append(_Tested(fold, *(column[row, fold] for column in columns)))
        return parts

    most = min(prepared.method.classifier.batch_size(prepared.graph), _BATCH_BYTES // (8 * outputs.size))
    size, done = max(1, min(most, -(-len(folds) // parallel.thread_count()))), []
    for parts in parallel.stream(predict, (range(len(folds))[at : at + size] for at in range(0, len(folds), size))):
        done += parts
        parallel.report(progress, len(done), len(folds))
    return done
