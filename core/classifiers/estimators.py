"""Any scikit-learn classifier, fitted on the node features."""

from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from .._utils import parallel
from .._utils.arrays import Floats, Integers, softmax
from ..errors import InputError
from ..graph import Graph
from ..limits import CELLS, LimitError
from .base import Classifier, Model
from .encoding import dense, unscaled


def is_estimator(candidate: object) -> bool:
    return hasattr(candidate, "fit")


def from_estimator(estimator: Any, name: str | None = None) -> Classifier:
    """A classifier that fits a clone of `estimator` on each split's known nodes. It never sees an edge."""
    from sklearn.base import clone, is_classifier

    if isinstance(estimator, type):
        raise InputError(f"Give a classifier, not its class: {estimator.__name__}().")
    name = name or type(estimator).__name__
    if not hasattr(estimator, "__sklearn_tags__") or not is_classifier(estimator):
        raise InputError(f"{name} is not a scikit-learn classifier.")
    estimator = clone(estimator)
    return Classifier(
        name=name,
        title=name,
        explanation="A scikit-learn classifier, fitted on the node features.",
        prepare=partial(_prepare, estimator),
        batch_size=_one_split,
        needs_path=False,
        needs_features=True,
    )


def _one_split(graph: Graph) -> int:
    """Not a lambda, which could not be sent to a worker."""
    return 1


def dense_within_limit(rows: Any, method: str) -> Floats:
    if rows.shape[0] * rows.shape[1] > CELLS:
        raise LimitError(
            f"{method} needs the {rows.shape[0]:,} × {rows.shape[1]:,} features as a dense table; the limit is "
            f"{CELLS:,} cells. Use fewer features, or auto."
        )
    return dense(rows)


def _prepare(estimator: Any, graph: Graph) -> Model:
    from sklearn.base import clone
    from sklearn.utils import get_tags

    rows, classes = unscaled(graph), len(graph.classes)
    if sparse.issparse(rows) and get_tags(estimator).input_tags.sparse:
        # Trees refuse 64-bit indices.
        rows = sparse.csr_array((rows.data, rows.indices.astype(np.int32), rows.indptr.astype(np.int32)), rows.shape)
    else:
        rows = dense_within_limit(rows, type(estimator).__name__)
    settings = estimator.get_params()
    unseeded = [key for key, value in settings.items() if key.endswith("random_state") and value is None]

    def probabilities(labels: Integers, seed: int) -> Floats:
        training = np.flatnonzero(labels >= 0)
        present, codes = np.unique(labels[training], return_inverse=True)
        answer = np.zeros((len(labels), classes), np.float32)
        if len(present) < 2:
            answer[:, present] = 1
            return answer
        fitted = clone(estimator).set_params(**dict.fromkeys(unseeded, seed % 2**32)).fit(rows[training], codes)
        if hasattr(fitted, "predict_proba"):
            answer[:, present] = fitted.predict_proba(rows)
        elif hasattr(fitted, "decision_function"):
            # Margins are no probabilities, but they rank the nodes, which is what AUC needs.
            margins = fitted.decision_function(rows)
            answer[:, present] = softmax(np.c_[np.zeros(len(margins)), margins] if margins.ndim == 1 else margins)
        else:
            answer[np.arange(len(labels)), present[fitted.predict(rows)]] = 1
        return answer

    def model(known: Integers, seeds: Integers) -> Floats:
        splits = zip(known, seeds.tolist(), strict=True)
        return np.array([parallel.abandonable(partial(probabilities, *split)) for split in splits])

    return model
