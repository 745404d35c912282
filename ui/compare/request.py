"""The Compare page's sidebar: which methods, on which splits, against which baseline."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import streamlit as st

import assortlab as al

from ..server import settings
from ..widgets import controls, graph_picker, missing_labels

_RUNS = 16
_MAIN_CLASSIFIERS = ("auto", "prior-wvrn-relaxation", "spreading", "vote2", "link", "refex", "columns")
"""One of each kind: learned, friends, diffusion, friends of friends, identities, roles, and the nodes' own columns."""
_MAIN_SCORES = ("jaccard", "blend", "equivalence", "knn")


@dataclass(frozen=True)
class Request:
    picked: list[graph_picker.Picked]
    """The graph of the page, and then any others for the table across datasets."""
    scores: list[str]
    classifiers: list[str]
    baseline: str
    splits: controls.SplitChoice

    def arguments(self, *, curves: bool = False) -> dict[str, Any]:
        """For `al.evaluate` and `al.sweeps.Grid`, at the chosen labelled share or at all those of the curves."""
        methods = {"scores": self.scores, "classifiers": self.classifiers}
        share = {} if curves or self.splits.ratio is None else {"ratios": [self.splits.ratio]}
        return methods | self.splits.options | share | ({} if self.baseline == "none" else {"baseline": self.baseline})


def pick() -> Request:
    graph = graph_picker.pick_graph()
    missing_labels.check(graph_picker.picked(), "Compare")
    with st.sidebar:
        scores, classifiers = _pick_methods(graph)
        baseline = pick_baseline(scores, classifiers)
        splits = controls.pick_splits(graph, runs=_RUNS, ratios=al.sweeps.Grid().ratios)
        others = graph_picker.pick_many("also", "Also on these graphs", default=[])
    by_name = {graph.name: graph_picker.picked()}
    for other in others:
        by_name.setdefault(other.graph.name, other)
    return Request(list(by_name.values()), scores, classifiers, baseline, splits)


def _pick_methods(graph: al.Graph) -> tuple[list[str], list[str]]:
    usable = [entry for entry in al.list_classifiers() if graph.features or not entry.needs_features]
    every = {entry.name: entry.title for entry in usable}
    main = [name for name in _MAIN_CLASSIFIERS if name in every]
    sets = {"main": "Main", "paper": "Paper's 24", "all": "All", "chosen": "Choose"}
    about = f"One method of each kind, the first paper's 24, all {len(every)}, or your own choice."
    chosen = settings.choice("methods", "Classifiers", sets, widget=st.pills, help=about)
    if chosen == "chosen":
        classifiers = settings.choices("classifiers", "Which classifiers", every, default=main)
    else:
        classifiers = {"main": main, "paper": al.paper_classifiers(), "all": list(every)}[chosen]
    offered = [score for score in al.list_scores(graph) if score.name != "none"]
    titles = {score.name: score.title for score in offered}
    about = "Each changes the edges in its own way. The original graph is always shown beside them."
    # Scores that use labels are slow, since they run again for every split of every classifier.
    quick = [score.name for score in offered if not score.uses_labels]
    usual = [name for name in {"paper": al.PAPER_SCORES, "all": quick}.get(chosen, _MAIN_SCORES) if name in titles]
    scores = settings.choices("scores", "Scores", titles, default=usual, help=about)
    if not classifiers:
        raise al.InputError("Choose at least one classifier.")
    return ["none", *scores], classifiers


def pick_baseline(
    scores: Sequence[str], classifiers: Sequence[str], *, name: str = "baseline", default: str = "none"
) -> str:
    pairs = (f"{classifier}+{score}" for classifier, score in product(classifiers, scores))
    titles = {value: al.export.baseline_title(value, classifiers) for value in (default, *scores, *classifiers, *pairs)}
    offered = {value: title[0].upper() + title[1:] for value, title in titles.items()}
    about = (
        "What every gain is measured from, on the same splits: a score with each row's own classifier, "
        "a classifier with each column's own score, or one pair of them."
    )
    return settings.choice(name, "Baseline", offered, default=default, help=about, width=420)
