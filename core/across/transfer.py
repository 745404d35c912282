"""Transfer: train on all the labels of some graphs, and label another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from .. import datasets
from .._utils import parallel
from .._utils.arrays import Floats, Integers
from .._utils.validation import check_whole
from ..classifiers.base import Classifier
from ..classifiers.refex.classifier import describe, feature_tables
from ..classifiers.refex.recursion import ALL_ROUNDS
from ..classifiers.registry import list_classifiers
from ..classifiers.runner import Answer, Prepared
from ..errors import InputError, listed
from ..evaluation.metrics import measure
from ..evaluation.splits import split_seeds
from ..graph import UNLABELLED, Graph
from ..io.tables.classes import plain
from ..method import Method, MethodLike
from ..scores.reweighting import ScoreLike, reweight
from .models import checked_tables, feature_report, forest_across, link_across
from .verdict import auc_margin, fate, is_copy, judge

TransferTask: TypeAlias = Literal["across-network", "across-layer"]

_METRICS = ("accuracy", "auc", "macro_f1", "majority")


@dataclass(frozen=True, kw_only=True, eq=False)
class Transfer:
    """What `transfer` found. The metrics cover the test graph's labelled nodes, and are None where undefined."""

    classifier: str
    task: TransferTask
    accuracy: float | None = None
    auc: float | None = None
    macro_f1: float | None = None
    majority: float | None = None
    """The accuracy of always naming the largest class of the training graphs."""
    tested: int
    predictions: pd.DataFrame
    """For every node of the test graph: node, predicted, confidence, p_CLASS..., and `label` if any has one."""
    features: pd.DataFrame | None
    """The features that carry the prediction, the most important first. None for `link`, which has none."""
    verdict: str
    """Whether what was learned carries over, or why this test cannot tell. Empty if nothing was measured."""
    notes: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        """The metrics as one row."""
        row = {name: getattr(self, name) for name in ("classifier", "task", *_METRICS, "tested")}
        return pd.DataFrame([row]).astype(dict.fromkeys(_METRICS, float))

    def __repr__(self) -> str:
        return "\n".join(
            [self.to_frame().to_string(index=False, na_rep=""), *filter(None, [self.verdict]), *self.notes]
        )


def features(graph: Graph, *, rounds: int | None = None, score: ScoreLike = "none") -> pd.DataFrame:
    """Describe each node by the shape of its neighbourhood: its ReFeX features (Henderson et al. 2011).

    Parameters
    ----------
    graph : Graph
    rounds : int, optional
        1 gives the base features. By default the rounds go on until they add nothing.
    score : str or callable
        Reweights the graph first.

    Returns
    -------
    DataFrame
        ``node``, and a column for each feature, which holds the number of the node's bin.

    Examples
    --------
    >>> import assortlab as al
    >>> table = al.features(al.load("karate"), rounds=1)
    >>> len(table), table.columns[0]
    (34, 'node')
    """
    if rounds is not None:
        check_whole("number of rounds", rounds, 1)
    bins = feature_tables([reweight(graph, score)], int(rounds or ALL_ROUNDS))[0].astype(np.int32)
    return pd.concat([pd.Series(graph.ids, name="node", dtype="str"), bins], axis=1)


def same_population(graphs: Sequence[Graph]) -> bool:
    """Whether the graphs themselves declare that they have the same nodes. Equal ids alone prove nothing."""
    return len(populations := {graph.population for graph in graphs}) == 1 and None not in populations


def companions(graphs: Sequence[Graph]) -> tuple[str, ...]:
    """The datasets that join these graphs' collection by default: with one month of the catalogue, every month."""
    return datasets.MONTHS if any(graph.population and graph.name in datasets.MONTHS for graph in graphs) else ()


def admissible(*, same_nodes: bool = False) -> list[Classifier]:
    """The classifiers that can move to another graph."""
    return [entry for entry in list_classifiers() if _is_admitted(entry, same_nodes=same_nodes)]


def _is_admitted(entry: Classifier, *, same_nodes: bool) -> bool:
    return same_nodes if entry.transfers_by == "ids" else bool(entry.transfers_by or entry.node_features)


def transfer(
    train: Graph | Sequence[Graph],
    test: Graph,
    classifier: MethodLike = "refex",
    *,
    score: ScoreLike = "none",
    seed: int = 0,
    same_nodes: bool = False,
    collection: Sequence[Graph] | None = None,
    progress: parallel.Progress | None = None,
) -> Transfer:
    """Train on every label of `train` and label every node of `test`, whose own labels serve only to score that.

    Parameters
    ----------
    train : Graph or list of Graph
        Their classes are matched with those of `test` by name.
    test : Graph
        It needs no labels.
    classifier : {"refex", "refex1", "refex2", "refex3", "link"}
        Or a plugin that has `node_features`.
    score : str or callable
        Reweights every graph first.
    seed : int
    same_nodes : bool
        Declares that equal ids are the same node, which admits `link`.
    collection : list of Graph, optional
        Features that survive on one of these are used too. A month of Reality Mining brings in all the others.
    progress : callable, optional
        ``progress(done, total)`` stops the work by returning False.

    Returns
    -------
    Transfer
        With ``task``, ``accuracy``, ``auc``, ``macro_f1``, ``majority``, ``verdict``, ``notes`` and two tables.
        ``predictions`` has ``node``, ``predicted``, ``confidence``, ``label`` and ``p_CLASS``. ``features`` has
        ``feature``, ``meaning``, ``importance``, ``class``, ``direction``, ``train_auc``, ``test_auc`` and ``fate``.

    Examples
    --------
    >>> import assortlab as al
    >>> al.transfer(al.load("fly-left"), al.load("fly-right"), "refex1").verdict
    'What it learned carries over.'
    """
    train = list(train) if isinstance(train, Sequence) else [train]
    _check_graphs(train, test)
    method = Method.of(classifier, score, test)
    entry = method.classifier
    if method.uses_labels:
        raise InputError(f"{method.score.title} learns from a graph's labels, and the test graph's are not to be seen.")
    seeds = split_seeds(seed, 0, 1)
    task = _task(train, test, entry, same_nodes)
    classes, labels, truth = _matched_classes(train, test)
    trained = int(labels.max()) + 1

    if collection is None:
        collection = [datasets.load(name) for name in companions([*train, test]) if entry.node_features]
    graphs = [method.before_splits(graph.without_labels())[0] for graph in (*train, test, *collection)]
    copied = any(is_copy(test, graph, same_nodes=task == "across-layer") for graph in train)
    margin, report = np.inf if copied else auc_margin(truth), None
    if entry.node_features:
        tables = checked_tables(entry.node_features(graphs), graphs)[: len(train) + 1]
        probabilities, values, importance = forest_across(tables, labels, trained, int(seeds[0]), progress)
        report = feature_report(values, importance, labels, truth, classes)
        weighted = any(np.any(graph.weight != graph.weight[:1]) for graph in graphs)
        report.insert(1, "meaning", [describe(name, weighted=weighted) for name in report["feature"]])
        aucs = zip(report["train_auc"], report["test_auc"], strict=True)
        report["fate"] = [fate(*pair, margin=margin) for pair in aucs]
    else:
        probabilities = link_across(graphs[: len(train) + 1], labels, trained)
    answer = _answer(test, entry, classes, probabilities, seeds)
    metrics = _metrics(truth, labels, answer)
    return Transfer(
        classifier=entry.name,
        task=task,
        tested=test.labelled_count,
        predictions=_prediction_table(test, classes[:trained], probabilities, answer.predicted[0]),
        features=report,
        verdict=_verdict(metrics, task, margin, copied),
        notes=tuple(_notes(test, task, classes[trained:], copied)),
        **metrics,
    )


def _check_graphs(train: list[Graph], test: Graph) -> None:
    if not train or not all(isinstance(graph, Graph) for graph in (*train, test)):
        raise InputError("Give at least one training graph and one test graph, each as `load` returns it.")
    for graph in train:
        if not graph.labelled_count:
            raise InputError(f"The training graph {graph.name} has no labelled node. Give it its classes.")


def _task(train: list[Graph], test: Graph, entry: Classifier, declared: bool) -> TransferTask:
    """Refuses a classifier that the task does not admit."""
    shared = [declared or same_population([graph, test]) for graph in train]
    if not _is_admitted(entry, same_nodes=all(shared)):
        allowed = [other.name for other in admissible(same_nodes=all(shared))]
        reason = "it passes known classes along edges, and no edge leads from one graph into another."
        if entry.transfers_by == "ids":
            reason = (
                "it learns which particular neighbours go with which class, and another network has other nodes. "
                "If equal ids here really are the same nodes, declare it (--same-nodes, or same_nodes=True)."
            )
        elif not entry.needs_path:
            reason = "it draws on the known labels of the graph that it runs on."
        raise InputError(f"{entry.name} is label-dependent: {reason} Choose from {', '.join(allowed)}.")
    if declared and not any(set(test.ids).intersection(graph.ids) for graph in train):
        raise InputError(
            f"The graphs are declared to have the same nodes, but no training graph has an id of {test.name}."
        )
    return "across-layer" if any(shared) else "across-network"


def _matched_classes(train: list[Graph], test: Graph) -> tuple[list[str], Integers, Integers]:
    """The classes seen in training and then the others; the codes of all training nodes; those of the test nodes."""

    def present(graph: Graph) -> dict[str, str]:
        return {plain(name): name for name, size in zip(graph.classes, graph.class_sizes, strict=True) if size}

    trained = dict(sorted({key: name for graph in train[::-1] for key, name in present(graph).items()}.items()))
    if len(trained) < 2:
        raise InputError(f"Every labelled training node is {listed(list(trained.values()))}. Two classes are needed.")
    if test.labelled_count and not trained.keys() & present(test):
        raise InputError(
            f"Classes are matched by name, and the graphs share none: training has {listed(list(trained.values()))}, "
            f"and {test.name} has {listed(list(present(test).values()))}. Rename them, or leave its labels out."
        )
    names = trained | {key: name for key, name in present(test).items() if key not in trained}
    place = {key: code for code, key in enumerate(names)}

    def codes(graph: Graph) -> Integers:
        return np.array([*(place.get(plain(name), UNLABELLED) for name in graph.classes), UNLABELLED])[graph.labels]

    return list(names.values()), np.concatenate([codes(graph) for graph in train]), codes(test)


def _answer(test: Graph, entry: Classifier, classes: list[str], probabilities: Floats, seeds: Integers) -> Answer:
    """The probabilities, read out as for any classifier on a graph in which no label is known."""
    padded = np.pad(probabilities, ((0, 0), (0, len(classes) - probabilities.shape[1])))
    trained = replace(entry, prepare=lambda graph: lambda known, seeds: padded[None], needs_path=False)
    blank = replace(test.without_labels(), classes=tuple(classes))
    return Prepared(blank, trained)(blank.labels[None], seeds)


def _prediction_table(test: Graph, classes: list[str], probabilities: Floats, predicted: Integers) -> pd.DataFrame:
    columns = {
        "node": test.ids,
        "predicted": np.array(classes, object)[predicted],
        "confidence": probabilities.max(axis=1),
        **({"label": test.label_names} if test.labelled_count else {}),
    }
    return pd.DataFrame(columns | {f"p_{name}": probabilities[:, code] for code, name in enumerate(classes)})


def _metrics(truth: Integers, labels: Integers, answer: Answer) -> dict[str, float | None]:
    tested = truth != UNLABELLED
    if not tested.any():
        return {}
    measured = measure(truth, tested[None], answer)
    values = {name: measured[name][0] for name in ("accuracy", "auc", "macro_f1")}
    values["majority"] = np.mean(truth[tested] == np.bincount(labels[labels != UNLABELLED]).argmax())
    return {name: None if np.isnan(value) else float(value) for name, value in values.items()}


def _verdict(metrics: dict[str, float | None], task: TransferTask, margin: float, copied: bool) -> str:
    auc, accuracy, majority = map(metrics.get, ("auc", "accuracy", "majority"))
    if copied:
        return "This is no test of transfer."
    if auc is None or accuracy is None or majority is None:
        return ""
    return judge(auc, accuracy, majority, margin=margin, same_nodes=task == "across-layer")


def _notes(test: Graph, task: TransferTask, unseen: list[str], copied: bool) -> Iterator[str]:
    if copied:
        yield f"{test.name} is also a training graph, in whole or in part, so this says nothing about another network."
    elif task == "across-layer":
        yield "The graphs have the same nodes. This across-layer task is easier than moving to another network."
    if unseen:
        yield f"No training node is {listed(unseen, 'or')}, so such nodes of {test.name} are all counted as wrong."
    if not test.labelled_count:
        yield f"{test.name} has no labels, so nothing measures how right its predictions are."
