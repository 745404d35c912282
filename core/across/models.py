"""The models that can move between graphs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from .._utils import parallel
from .._utils.arrays import Floats, Integers, softmax
from ..classifiers.auto.trees.forest import Forest, fit_forest
from ..classifiers.base import Classifier
from ..classifiers.linalg import unit_weights
from ..classifiers.logistic.logforest import log_forest, patterns, unit_range
from ..classifiers.logistic.regression import fit_logistic
from ..classifiers.refex.classifier import describe
from ..errors import InputError
from ..graph import UNLABELLED, Graph
from .measures import Measurer, is_weighted

LEADING_FEATURES = 10
_TREES = 200
_MOST_TRAINING_NODES = 50_000
_NODES_FOR_IMPORTANCE = 500
_ROWS_A_TASK = 2048


class Task(NamedTuple):
    places: Sequence[int]
    """Of the training graphs, and then of the test graph."""
    labels: Sequence[Integers]
    """For each training graph."""
    classes: int
    seed: int
    progress: parallel.Progress | None


class Learned(NamedTuple):
    probabilities: Floats
    """The test graph's nodes × classes."""
    leading: pd.DataFrame | None = None
    """The most important features: `feature`, `meaning` and `importance`."""
    values: Floats | None = None
    """The nodes of all the task's graphs × those features."""


Learner: TypeAlias = Callable[[Task], Learned]


def learner(classifier: Classifier, graphs: Sequence[Graph]) -> Learner:
    """Does once, for all these graphs, what needs no labels."""
    if classifier.node_features:
        tables = checked_tables(classifier.node_features(graphs), graphs)
        return partial(_log_forest, tables, partial(describe, weighted=is_weighted(graphs)))
    if classifier.transfers_by == "measures":
        return partial(_trees, Measurer(graphs))
    return partial(_link, graphs)


def _link(every_graph: Sequence[Graph], task: Task) -> Learned:
    """Columns are matched by id."""
    graphs, labels = [every_graph[place] for place in task.places], np.concatenate(task.labels)
    columns, ids = pd.factorize(np.concatenate([graph.ids for graph in graphs]))
    ends = np.cumsum([graph.node_count for graph in graphs])
    rows = [
        sparse.csr_array((own.data, column[own.indices], own.indptr), shape=(len(column), len(ids)))
        for own, column in zip(map(unit_weights, graphs), np.split(columns, ends[:-1]), strict=True)
    ]
    known = np.flatnonzero(labels != UNLABELLED)
    model = fit_logistic(sparse.vstack(rows[:-1], format="csr")[known], labels[known], task.classes)
    return Learned(model.probabilities(rows[-1]))


def checked_tables(found: object, graphs: Sequence[Graph]) -> list[pd.DataFrame]:
    """What a classifier's `node_features` returned, which for a plugin may be anything."""
    tables = [pd.DataFrame(table) for table in found] if isinstance(found, list | tuple) else []
    shapes_fit = [len(table) for table in tables] == [graph.node_count for graph in graphs]
    if not shapes_fit or not all(table.columns.equals(tables[0].columns) for table in tables):
        raise InputError("node_features must return a table for each graph, with a row a node and the same columns.")
    if not all(
        table.select_dtypes("number").shape == table.shape and np.isfinite(table).all(axis=None) for table in tables
    ):
        raise InputError("node_features must return finite numbers.")
    return tables


def _log_forest(tables: Sequence[pd.DataFrame], meaning: Callable[[str], str], task: Task) -> Learned:
    values = np.concatenate([unit_range(tables[place].to_numpy()) for place in task.places])
    labels, names = np.concatenate(task.labels), list(map(str, tables[0].columns))
    every_label = np.pad(labels, (0, len(values) - len(labels)), constant_values=UNLABELLED)
    forest = log_forest(patterns(values), every_label, task.classes, task.seed, task.progress)
    leading = _leading(values, forest.importance[: len(names)], names, list(map(meaning, names)))
    return Learned(forest.probabilities[len(labels) :], *leading)


def _trees(measurer: Measurer, task: Task) -> Learned:
    """Extremely randomised trees on the nodes' columns and roles."""
    parallel.report(task.progress, 0, 2)
    values, names, meanings = measurer.measures(task.places, task.labels)
    labels = np.concatenate(task.labels)
    training = np.random.default_rng(task.seed).permutation(np.flatnonzero(labels != UNLABELLED))
    training = training[:_MOST_TRAINING_NODES]
    shares = np.bincount(labels[training], minlength=task.classes) / len(training) + 1e-9
    parallel.report(task.progress, 1, 2)
    forest = fit_forest(values, training, labels[training], shares.astype(np.float32), _TREES, task.seed)
    tested = np.arange(len(labels), len(values))
    scores = np.concatenate(
        parallel.run(lambda rows: forest.scores(tested[rows]), parallel.slices(len(tested), _ROWS_A_TASK))
    )
    importance = _importance(forest, training[:_NODES_FOR_IMPORTANCE], labels)
    return Learned(softmax(scores + np.log(shares), axis=1), *_leading(values, importance, names, meanings))


def _importance(forest: Forest, nodes: Integers, labels: Integers) -> Floats:
    """Each input's share of the evidence for these nodes' own classes, in the trees that were grown without them."""
    evidence = forest.contributions(nodes, np.arange(forest.inputs.shape[1]))
    worth = np.maximum(evidence[:, np.arange(len(nodes)), labels[nodes]].sum(axis=1), 0)
    return worth / max(worth.sum(), 1e-9)


def _leading(
    values: Floats, importance: Floats, names: Sequence[str], meanings: Sequence[str]
) -> tuple[pd.DataFrame, Floats]:
    best = np.argsort(-importance, kind="stable")[:LEADING_FEATURES]
    table = pd.DataFrame({"feature": names, "meaning": meanings, "importance": importance})
    return table.iloc[best].reset_index(drop=True), values[:, best]


def feature_report(
    leading: pd.DataFrame, values: Floats, labels: Integers, truth: Integers, classes: Sequence[str]
) -> pd.DataFrame:
    """For each feature the class that it best tells apart in training, and whether it still does in the test graph."""
    trained = _separation(pd.DataFrame(values[: len(labels)]), labels, len(classes))
    tested = _separation(pd.DataFrame(values[len(labels) :]), truth, len(classes))
    # Rounded, so that of two classes, which mirror each other, the one with the higher values is named.
    best = np.nan_to_num(np.abs(trained - 0.5).round(9) + 1e-12 * (trained > 0.5)).argmax(axis=0)
    train_auc, test_auc = (table[best, np.arange(len(best))] for table in (trained, tested))
    higher = train_auc >= 0.5
    columns = {
        "class": [classes[code] for code in best],
        "direction": np.where(higher, "higher", "lower"),
        "train_auc": np.where(higher, train_auc, 1 - train_auc),
        "test_auc": np.where(higher, test_auc, 1 - test_auc),
    }
    return leading.assign(**columns)


def _separation(values: pd.DataFrame, labels: Integers, classes: int) -> Floats:
    """Classes × features: the AUC of each feature alone for each class against the rest; NaN where undefined."""
    ranks = values[labels >= 0].rank().groupby(labels[labels >= 0])
    size = ranks.size()
    others = (size.sum() - size).where(size < size.sum())
    return ranks.mean().sub((size + 1) / 2, axis=0).div(others, axis=0).reindex(range(classes)).to_numpy(np.float64)
