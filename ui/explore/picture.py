"""The graph in one of the splits, and which split that is."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import streamlit as st
from numpy.typing import NDArray

import assortlab as al

from .. import graph_view
from ..server import cache, settings
from ..widgets.controls import SplitChoice
from ..widgets.reweighting import Reweighting
from .runs import Question

_HEIGHT = "clamp(390px, 100vh - 390px, 45vw)"
_SPLITS_TRIED = 100


class Shown(NamedTuple):
    known: NDArray[np.bool_]
    classification: al.Classification
    about: str


def _known(graph: al.Graph, splits: SplitChoice, split: int) -> NDArray[np.bool_]:
    at_one_share = replace(splits, ratios=(splits.ratio,) if splits.ratio else ())
    (chosen,) = al.sweeps.Grid(**at_one_share.options).splits_of(graph)
    return chosen.draw(split - 1, 1)[0][0] >= 0


@cache.cached
def _tested(graph: al.Graph, name: str, split: int) -> NDArray[np.bool_]:
    """Given splits may leave nodes out of the test, as those for validation."""
    (given,) = al.sweeps.Grid(splits=name).splits_of(graph)
    return given.tested(split - 1, given.draw(split - 1, 1)[0])[0]


def _knows_one_class(graph: al.Graph, known: NDArray[np.bool_]) -> bool:
    return np.ptp(graph.labels[known]) == 0


@cache.cached
def _first_split_with_two_classes(graph: al.Graph, splits: SplitChoice) -> int:
    """If only one class is known, every classifier predicts it for the whole graph."""
    tried = range(1, min(splits.runs, _SPLITS_TRIED) + 1)
    return next((split for split in tried if not _knows_one_class(graph, _known(graph, splits, split))), 1)


def _split(question: Question) -> int:
    usual = _first_split_with_two_classes(question.graph, question.splits)
    # Fewer runs may have been chosen since, which is no reason for a warning.
    return min(settings.read("split", usual, settings.number_from(1, 10**6)), question.splits.runs)


def sides(question: Question) -> list[Reweighting]:
    """The graph before and after. A score that learns does so from the known labels of the split in the picture."""
    known = _known(question.graph, question.splits, _split(question))
    return [Reweighting.of(question.graph, score, known) for score in question.scores]


def show(question: Question) -> Shown:
    graph, splits, split = question.graph, question.splits, _split(question)
    known = _known(graph, splits, split)
    about = splits.caption(question.subject, split=split)
    scene = graph_view.show(
        graph,
        score=question.score,
        classifier=question.classifier,
        known=known,
        tested=_tested(graph, splits.splits, split) if splits.splits else None,
        seed=splits.seed,
        height=_HEIGHT,
        about=about,
    )

    words = f"Split {split:,} of {splits.runs:,}, with {al.counted(int(known.sum()), 'known node')}"
    if _knows_one_class(graph, known):
        words += ", all of one class: no other can be predicted"
    elif split == _first_split_with_two_classes(graph, splits) > 1:
        words += ": the first that knows more than one class"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{words}.", help="A split is one draw of the known labels. The numbers above are means over all.")
        if splits.runs > 1:
            following = ("split", split % splits.runs + 1)
            st.button("Next split", key="next-split", type="tertiary", on_click=settings.write, args=following)
    return Shown(known, graph_view.classified(scene), about)
