"""The ranking's page from top to bottom: the examples, the verdict, the list, the picture and the curve."""

import math
from typing import Any

import streamlit as st

import assortlab as al

from ...server import settings, shell, text
from ...widgets import controls, label_edits
from ...widgets.graph_picker import Picked
from . import candidates, examples, quality
from .request import Request

_GOALS = {"classes": "A class for every node", "more": "More of one kind"}
_MOST_ROWS = 100_000


def is_wanted(picked: Picked) -> bool:
    """Ask what the visitor wants. A graph with examples or sets, and without classes, opens on the ranking."""
    has_examples = picked.marks(examples.EXAMPLE) or picked.marks(examples.MEMBER) or picked.has_sets
    usual = "more" if has_examples and len(picked.graph.classes) < 2 else "classes"
    look: dict[str, Any] = {"widget": st.segmented_control, "label_visibility": "collapsed"}
    return settings.choice("goal", "What do you want?", _GOALS, default=usual, **look) == "more"


def _pick_request(picked: Picked, sought: examples.Sought) -> Request:
    graph = picked.graph
    with st.sidebar:
        score = controls.pick_score(graph, default="none")
        rankers = al.ranking.RANKERS
        about = "\n\n".join(f"**{each.title}.** {each.explanation}" for each in rankers.values())
        classifier = settings.choice(
            "ranker", "Method", {name: each.title for name, each in rankers.items()}, help=about
        )
        about = "Every node of this graph has a label. Hide most of them, to check the list against the truth."
        complete = sought.source == "class" and not graph.to_predict.any()
        trial = complete and settings.switch("trial", "Hide labels to try it", default=True, help=about)
        ratio = controls.pick_ratio(default=0.35) if trial else None
        return Request(picked, sought, classifier, score, controls.pick_seed(), ratio)


def _pick_cut(found: al.ranking.Ranking) -> tuple[int | None, float | None]:
    """Where the list ends: after a number of rows, or at a threshold. The other is None."""
    ways = {"budget": "Rows", "threshold": "Threshold"}
    look: dict[str, Any] = {"label_visibility": "collapsed"}
    usual = al.ranking.budget(found, None, None)
    if settings.choice("cut", "Cut the list by", ways, widget=st.segmented_control, **look) == "budget":
        return settings.number("top", "Rows to check", low=1, high=_MOST_ROWS, default=usual, width=140, **look), None
    if found.has_probabilities:
        bounds: dict[str, Any] = {"low": 0.0, "high": 1.0, "default": 0.5, "step": 0.05}
        return None, settings.number("probability", "Least probability", width=140, **bounds, **look)
    # Rounded down, so that the default threshold keeps the rows of the default budget.
    last = math.floor(1000 * min(found.scores[found.order[:usual]], default=0)) / 1000
    bounds = {"low": -1e3, "high": 1e3, "default": last, "step": 0.25, "format": "%.3f"}
    return None, settings.number("threshold", "Least score", width=140, **bounds, **look)


def draw(picked: Picked) -> None:
    if (sought := examples.pick(picked)) is None:
        label_edits.undo_buttons(picked)
        return
    request = _pick_request(picked, sought)
    found, verdict = request.found(), st.container(key="verdict")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Candidates", anchor=False, help=text.markdown(found.score_meaning), width="content")
        top, threshold = _pick_cut(found)
        label_edits.undo_buttons(picked)
    candidates.table(request, found, top, threshold)
    tools = candidates.offer_downloads(request, found, top, threshold)
    judged, rows = request.quality(), al.ranking.budget(found, top, threshold)
    with verdict:
        quality.verdict(request, judged, rows)
    with tools:
        candidates.offer_report(request, judged, top, threshold)
    candidates.checked(request)
    with shell.messages():
        candidates.picture(request, found, top, threshold)
    quality.comparison(judged, rows)
