"""The first screen: the verdict, the numbers before and after, and the curves."""

from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al

from ..charts import common as charts
from ..server import text
from ..server.cache import cached
from ..widgets import controls, downloads, graph_picker
from ..widgets.reweighting import reweighted
from .trials import Question

_LOOKS: dict[str, tuple[Any, str]] = {
    "helps": (st.success, "trending_up"),
    "hurts": (st.error, "trending_down"),
    "unclear": (st.info, "trending_flat"),
}
ABOUT_EDGE = "How much of the weight stays within classes: 1 is all of it, 0 is chance, below 0 unlike nodes link."
ABOUT_NODE = "Like edge assortativity, but each class's links are divided among its nodes, so large classes count less."
ABOUT_KEPT = "An edge that scores 0 is deleted. A node that loses every edge is cut off, and can only be guessed."


@cached
def mixing_row(graph: al.Graph, score: str) -> pd.DataFrame:
    return al.assortativity_table(graph, [score])


def show_verdict(question: Question, summary: pd.DataFrame) -> None:
    mixing = pd.concat([mixing_row(question.graph, score) for score in question.scores])
    verdict = al.verdict(summary, mixing, score=question.score, ratio=question.ratio)
    box, icon = _LOOKS[verdict.tone]
    with st.container(key="verdict"):
        notes = text.markdown(" ".join(verdict.notes))
        box(f"**{text.markdown(verdict.sentence)}**  \n{notes}", icon=f":material/{icon}:")

    accuracy = summary[summary["ratio"] == question.ratio].set_index("score").loc[question.scores]
    edge, node, right, kept = st.container(key="numbers").columns(4)
    _before_and_after(edge, "Edge assortativity", mixing["edge"], ABOUT_EDGE)
    _before_and_after(node, "Node assortativity", mixing["node"], ABOUT_NODE)
    about = f"The share of the hidden labels that are found, as a mean over {accuracy['runs'].iloc[0]:,} splits."
    _before_and_after(right, f"Accuracy at {al.percent(question.ratio)} labelled", accuracy["accuracy"], about)
    cut_off = int(mixing["nodes_cut_off"].iloc[-1])
    kept.metric(
        "Edges kept",
        " → ".join(f"{count:,}" for count in mixing["edges_kept"]),
        f"{cut_off:,} node{'s' * (cut_off != 1)} cut off",
        delta_color="orange" if cut_off else "off",
        delta_arrow="off",
        help=ABOUT_KEPT,
    )
    if mixing["edge"].isna().any():
        undefined = mixing.loc[mixing["edge"].isna(), "score"].iloc[0]
        when = "" if undefined == "none" else "After reweighting: "
        st.caption(f"{when}{al.assortativity(reweighted(question.graph, undefined)).reason}")


def _before_and_after(place: Any, title: str, values: pd.Series, about: str) -> None:
    change = values.iloc[-1] - values.iloc[0]
    place.metric(
        title,
        " → ".join("undefined" if pd.isna(value) else f"{value:.3f}" for value in values),
        None if pd.isna(change) or len(values) == 1 else f"{change:+.3f}",
        # Only the verdict judges: a rise in assortativity, or even in accuracy, may be bad news.
        delta_color="off",
        delta_arrow="auto" if abs(change) >= 0.0005 else "off",
        help=about,
    )


def show_curves(question: Question, summary: pd.DataFrame) -> str:
    """Returns the metric that they show."""
    metric = controls.pick_metric(label_visibility="collapsed")
    if summary[metric].isna().all():
        st.info(f"{charts.METRICS[metric]} is undefined here, because the hidden nodes are all in one class.")
    else:
        charts.show(charts.curves(summary, metric, mark=question.ratio, height=380), key="curves")
    return metric


def show_caption_and_downloads(question: Question, summary: pd.DataFrame, metric: str) -> None:
    caption = f"Means, with bands of one standard deviation. {graph_picker.picked().caption}"
    st.caption(text.markdown(caption), help=controls.ABOUT_METRICS)
    with st.container(horizontal=True):
        downloads.table(summary, f"{question.graph.name}-results", key="download-results")
        downloads.curves(summary, metric, f"{question.graph.name}-{metric}", key="download-curves")
        downloads.reproduce(
            "evaluate",
            scores=question.scores,
            classifiers=[question.classifier],
            ratios=list(question.ratios),
            runs=question.runs,
            seed=question.seed,
        )
