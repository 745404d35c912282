"""`auto` and `columns` in the registry."""

import numpy as np

from ..._utils.arrays import Floats, Integers
from ...graph import Graph
from ..base import OTHER_METHODS, Fitter, Model
from ..registry import register_classifier
from .costs import auto_cost, columns_cost
from .features import Columns
from .model import check_size, fit_sources, sources_of


def _auto_fitter(graph: Graph) -> Fitter:
    sources = sources_of(graph)
    return lambda known, seed: fit_sources(sources, known, len(graph.classes), seed)


def _columns_fitter(graph: Graph) -> Fitter:
    check_size(graph, "columns")
    source = graph.derived("auto columns", lambda: Columns(graph))
    return lambda known, seed: fit_sources([source], known, len(graph.classes), seed)


def _model(fitter: Fitter, classes: int) -> Model:
    def model(known: Integers, seeds: Integers) -> Floats:
        answer = np.zeros((*known.shape, classes), np.float32)
        for split in np.flatnonzero(known.max(axis=1) >= 0):
            answer[split] = fitter(known[split], int(seeds[split])).probabilities()
        return answer

    return model


@register_classifier(
    "auto",
    title="Auto",
    explanation="Tries several kinds of evidence on known labels that it holds out, and trusts each as far as it "
    "proved right. It uses node features, directions and relations too. There is nothing to choose.",
    formula="p = softmax(Σ weight(kind) × evidence(kind) + bias), with weights fitted on held-out known labels",
    citation="AssortLab, after stacked generalisation (Wolpert 1992)",
    group="Learns what to trust",
    batch_size=lambda graph: 1,
    needs_path=False,
    weighs_evidence=True,
    cross_fit=_auto_fitter,
    transfers_by="measures",
    cost=auto_cost,
)
def auto(graph: Graph) -> Model:
    return _model(_auto_fitter(graph), len(graph.classes))


@register_classifier(
    "columns",
    title="Columns alone",
    explanation="Ignores the edges and learns from the node features. Beside Auto, it shows what the network adds.",
    formula="p = softmax(a × ridge regression + b × similar nodes + c × randomised trees + bias), weighted as in Auto",
    citation="Hoerl and Kennard (1970); Geurts, Ernst and Wehenkel (2006)",
    group=OTHER_METHODS,
    batch_size=lambda graph: 1,
    needs_path=False,
    needs_features=True,
    cross_fit=_columns_fitter,
    cost=columns_cost,
)
def columns(graph: Graph) -> Model:
    return _model(_columns_fitter(graph), len(graph.classes))
