"""The two models that can move between graphs: LogForest on structural features, and LINK among the same nodes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from .._utils import parallel
from .._utils.arrays import Floats, Integers
from ..classifiers.linalg import unit_weights
from ..classifiers.logistic.logforest import log_forest, patterns, unit_range
from ..classifiers.logistic.regression import fit_logistic
from ..errors import InputError
from ..graph import Graph

LEADING_FEATURES = 10


def link_across(graphs: Sequence[Graph], labels: Integers, classes: int) -> Floats:
    """Probabilities for the last graph. `labels` covers the nodes of all the others; columns are matched by id."""
    columns, ids = pd.factorize(np.concatenate([graph.ids for graph in graphs]))
    ends = np.cumsum([graph.node_count for graph in graphs])
    rows = [
        sparse.csr_array((own.data, column[own.indices], own.indptr), shape=(len(column), len(ids)))
        for own, column in zip(map(unit_weights, graphs), np.split(columns, ends[:-1]), strict=True)
    ]
    known = np.flatnonzero(labels >= 0)
    model = fit_logistic(sparse.vstack(rows[:-1], format="csr")[known], labels[known], classes)
    return model.probabilities(rows[-1])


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


def forest_across(
    tables: Sequence[pd.DataFrame], labels: Integers, classes: int, seed: int, progress: parallel.Progress | None
) -> tuple[Floats, pd.DataFrame, pd.Series]:
    """Probabilities for the last table's rows; the leading features, scaled, for all rows; and their importance."""
    values, names = np.concatenate([unit_range(table.to_numpy()) for table in tables]), tables[0].columns.map(str)
    every_label = np.pad(labels, (0, len(tables[-1])), constant_values=-1)
    forest = log_forest(patterns(values), every_label, classes, seed, progress)
    leading = np.argsort(-forest.importance[: len(names)], kind="stable")[:LEADING_FEATURES]
    importance = pd.Series(forest.importance[leading], names[leading])
    return forest.probabilities[len(labels) :], pd.DataFrame(values[:, leading], columns=names[leading]), importance


def feature_report(
    values: pd.DataFrame, importance: pd.Series, labels: Integers, truth: Integers, classes: Sequence[str]
) -> pd.DataFrame:
    """For each feature the class that it best tells apart in training, and whether it still does in the test graph."""
    trained = _separation(values[: len(labels)], labels, len(classes))
    tested = _separation(values[len(labels) :], truth, len(classes))
    # Rounded, so that of two classes, which mirror each other, the one with the higher values is named.
    best = np.nan_to_num(np.abs(trained - 0.5).round(9) + 1e-12 * (trained > 0.5)).argmax(axis=0)
    train_auc, test_auc = (table[best, np.arange(len(best))] for table in (trained, tested))
    higher = train_auc >= 0.5
    return pd.DataFrame(
        {
            "feature": importance.index,
            "importance": importance.to_numpy(),
            "class": [classes[code] for code in best],
            "direction": np.where(higher, "higher", "lower"),
            "train_auc": np.where(higher, train_auc, 1 - train_auc),
            "test_auc": np.where(higher, test_auc, 1 - test_auc),
        }
    )


def _separation(values: pd.DataFrame, labels: Integers, classes: int) -> Floats:
    """Classes × features: the AUC of each feature alone for each class against the rest; NaN where undefined."""
    ranks = values[labels >= 0].rank().groupby(labels[labels >= 0])
    size = ranks.size()
    others = (size.sum() - size).where(size < size.sum())
    return ranks.mean().sub((size + 1) / 2, axis=0).div(others, axis=0).reindex(range(classes)).to_numpy(np.float64)
