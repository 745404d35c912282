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
from ..classifiers.refex.classifier import feature_tables
from ..classifiers.refex.recursion import ALL_ROUNDS
from ..classifiers.registry import list_classifiers
from ..classifiers.runner import Answer, Prepared
from ..errors import InputError, listed
from ..evaluation.metrics import measure
from ..evaluation.splits import split_seeds
from ..graph import UNLABELLED, Graph
from ..method import Method, MethodLike
from ..scores.reweighting import reweight
from ..scores.setting import ScoreLike
from .matching import Classes, matched_classes, nodes_to_label, with_shared_evidence
from .models import Learned, Learner, Task, feature_report, learner
from .verdict import auc_margin, fate, is_copy, judge

TransferTask: TypeAlias = Literal["across-network", "across-layer"]

_METRICS = ("accuracy", "auc", "macro_f1", "majority")


class OtherNodes(InputError):
    """The classifier needs the same nodes in every graph, and nothing says that they are."""

    def __init__(self, cause: str) -> None:
        remedy = "If equal ids here really are the same nodes, declare it (--same-nodes, or same_nodes=True)."
        super().__init__(f"{cause} {remedy}")
        self.cause = cause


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
    """For each test node of a kind that is labelled: node, predicted, confidence, p_CLASS..., and any `label`."""
    features: pd.DataFrame | None
    """The model's inputs, structural features or node columns, the most important first. None for `link`."""
    verdict: str
    """Whether what was learned carries over, or why this test cannot tell. Empty if nothing was measured."""
    notes: tuple[str, ...]
    left_out: pd.DataFrame | None = None
    """For each of several training graphs, the metrics of a model that was trained on the others."""

    @property
    def estimate(self) -> str:
        """What `left_out` shows, in a sentence. Empty if there is none."""
        if self.left_out is None:
            return ""
        accuracy = self.left_out["accuracy"]
        return (
            f"Trained on the others, it labels {accuracy.mean():.0%} of a training graph correctly "
            f"({accuracy.min():.0%} to {accuracy.max():.0%} over {len(accuracy)} graphs), where always naming the "
            f"largest class gets {self.left_out['majority'].mean():.0%}. That holds for a graph that is like these."
        )

    def to_frame(self) -> pd.DataFrame:
        """The metrics as one row."""
        row = {name: getattr(self, name) for name in ("classifier", "task", *_METRICS, "tested")}
        return pd.DataFrame([row]).astype(dict.fromkeys(_METRICS, float))

    def __repr__(self) -> str:
        return "\n".join(
            [
                self.to_frame().to_string(index=False, na_rep=""),
                *filter(None, [self.verdict, self.estimate]),
                *self.notes,
            ]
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
    classifier : {"refex", "refex1", "refex2", "refex3", "auto", "link"}
        Or a plugin that has `node_features`. Only "auto" uses directions, and the training graphs' features, which it
        finds in `test` by name.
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
        With several training graphs, ``left_out`` has the metrics for each when it is left out of training, and
        ``estimate`` sums them up.

    Examples
    --------
    >>> import assortlab as al
    >>> al.transfer(al.load("fly-left"), al.load("fly-right"), "auto").verdict
    'What it learned carries over.'
    """
    train = list(train) if isinstance(train, Sequence) else [train]
    _check_graphs(train, test)
    train, test = [graph.without_accepted() for graph in train], test.without_accepted()
    method = Method.of(classifier, score, test)
    entry = method.classifier
    if method.uses_labels:
        raise InputError(f"{method.score.title} learns from a graph's labels, and the test graph's are not to be seen.")
    own_seed, task = int(split_seeds(seed, 0, 1)[0]), _task(train, test, entry, same_nodes)
    classes, wanted = matched_classes(train, test), nodes_to_label(train, test)
    *labels, truth = classes.labels
    truth = np.where(wanted, truth, UNLABELLED)
    copied = any(is_copy(test, graph, same_nodes=task == "across-layer") for graph in train)
    notes = list(_notes(test, task, classes.names[classes.trained :], copied))

    graphs = _prepared([*train, test], method, collection, notes)
    learn, rounds = learner(entry, graphs), _rounds(train, labels, notes)
    tasks = [
        Task(
            places,
            [labels[place] for place in places[:-1]],
            classes.trained,
            own_seed,
            _part(progress, number, len(rounds)),
        )
        for number, places in enumerate(rounds)
    ]
    learned, margin = learn(tasks[0]), np.inf if copied else auc_margin(truth)
    answer = _answer(test, entry, classes, learned.probabilities, own_seed)
    metrics = _metrics(truth, labels, answer)
    predictions = _prediction_table(test, classes.names[: classes.trained], learned.probabilities, answer.predicted[0])
    return Transfer(
        classifier=entry.name,
        task=task,
        tested=int(np.count_nonzero(truth != UNLABELLED)),
        predictions=predictions[wanted].reset_index(drop=True),
        features=_feature_table(learned, labels, truth, classes, margin),
        verdict=_verdict(metrics, task, margin, copied),
        notes=tuple(notes),
        left_out=_left_out(learn, tasks[1:], train, entry, classes),
        **metrics,
    )


def _prepared(graphs: list[Graph], method: Method, collection: Sequence[Graph] | None, notes: list[str]) -> list[Graph]:
    """What the classifier is handed: the graphs, reweighted and without labels, and for ReFeX their collection."""
    if method.classifier.transfers_by == "measures":
        graphs = with_shared_evidence(graphs, notes)
    elif any(graph.features for graph in graphs):
        notes.append(f"{method.classifier.name} does not use the node features. auto does.")
    if method.classifier.node_features:
        graphs = [*graphs, *(map(datasets.load, companions(graphs)) if collection is None else collection)]
    return [method.before_splits(graph.without_labels())[0] for graph in graphs]


def _rounds(train: list[Graph], labels: list[Integers], notes: list[str]) -> list[list[int]]:
    """The places of the graphs to train on and of the one to label: the test graph, then each training graph."""
    places = range(len(train))
    rounds = [[*places, len(train)]]
    for place in places if len(train) > 1 else ():
        others = [other for other in places if other != place]
        if any(is_copy(train[place], train[other], same_nodes=True) for other in others):
            notes.append(f"{train[place].name} is in training twice, so leaving it out would test nothing.")
        elif len(np.setdiff1d(np.concatenate([labels[other] for other in others]), UNLABELLED)) > 1:
            rounds.append([*others, place])
    return rounds


def _part(progress: parallel.Progress | None, number: int, parts: int) -> parallel.Progress | None:
    return progress and (lambda done, total: progress(number * total + done, parts * total))


def _left_out(
    learn: Learner, tasks: list[Task], train: list[Graph], entry: Classifier, classes: Classes
) -> pd.DataFrame | None:
    rows = []
    for task in tasks:
        graph, truth = train[task.places[-1]], classes.labels[task.places[-1]]
        answer = _answer(graph, entry, classes, learn(task).probabilities, task.seed)
        rows.append({"graph": graph.name, **_metrics(truth, task.labels, answer), "tested": graph.labelled_count})
    return pd.DataFrame(rows).astype(dict.fromkeys(_METRICS, float)) if rows else None


def _feature_table(
    learned: Learned, labels: list[Integers], truth: Integers, classes: Classes, margin: float
) -> pd.DataFrame | None:
    if learned.leading is None or learned.values is None:
        return None
    report = feature_report(learned.leading, learned.values, np.concatenate(labels), truth, classes.names)
    aucs = zip(report["train_auc"], report["test_auc"], strict=True)
    return report.assign(fate=[fate(*pair, margin=margin) for pair in aucs])


def _check_graphs(train: list[Graph], test: Graph) -> None:
    if not train or not all(isinstance(graph, Graph) for graph in (*train, test)):
        raise InputError("Give at least one training graph and one test graph, each as `load` returns it.")
    for graph in train:
        if not graph.labelled_count:
            raise InputError(f"The training graph {graph.name} has no labelled node. Give it its classes.")
    for graph in (*train, test):
        if graph.labels_seen is not None:
            raise InputError(
                f"{graph.name} was reweighted with its own labels, so the result would be too good. Give the original."
            )


def _task(train: list[Graph], test: Graph, entry: Classifier, declared: bool) -> TransferTask:
    """Refuses a classifier that the task does not admit."""
    shared = [declared or same_population([graph, test]) for graph in train]
    if not _is_admitted(entry, same_nodes=all(shared)):
        choices = f"Choose from {', '.join(other.name for other in admissible(same_nodes=all(shared)))}."
        if entry.transfers_by == "ids":
            reason = "it learns which particular neighbours go with which class, and another network has other nodes."
            raise OtherNodes(f"{entry.name} is label-dependent: {reason} {choices}")
        reason = "it passes known classes along edges, and no edge leads from one graph into another."
        if not entry.needs_path:
            reason = "it draws on the known labels of the graph that it runs on."
        raise InputError(f"{entry.name} is label-dependent: {reason} {choices}")
    if declared and not any(set(test.ids).intersection(graph.ids) for graph in train):
        raise InputError(
            f"The graphs are declared to have the same nodes, but no training graph has an id of {test.name}."
        )
    return "across-layer" if any(shared) else "across-network"


def _answer(test: Graph, entry: Classifier, classes: Classes, probabilities: Floats, seed: int) -> Answer:
    """The probabilities, read out as for any classifier on a graph in which no label is known."""
    padded = np.pad(probabilities, ((0, 0), (0, len(classes.names) - classes.trained)))
    trained = replace(entry, prepare=lambda graph: lambda known, seeds: padded[None], needs_path=False)
    blank = replace(test.without_labels(), classes=tuple(classes.names))
    return Prepared(blank, trained)(blank.labels[None], np.array([seed], np.uint64))


def _prediction_table(test: Graph, classes: list[str], probabilities: Floats, predicted: Integers) -> pd.DataFrame:
    columns = {
        "node": test.ids,
        "predicted": np.array(classes, object)[predicted],
        "confidence": probabilities.max(axis=1),
        **({"label": test.label_names} if test.labelled_count else {}),
    }
    return pd.DataFrame(columns | {f"p_{name}": probabilities[:, code] for code, name in enumerate(classes)})


def _metrics(truth: Integers, trained: Sequence[Integers], answer: Answer) -> dict[str, float | None]:
    tested, labels = truth != UNLABELLED, np.concatenate(trained)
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
