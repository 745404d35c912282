"""How far to trust the Predict page's labels: all of it is measured on known labels that are held out."""

import pandas as pd
import streamlit as st

import assortlab as al

from ..charts import common as charts
from ..server import jobs, settings, shell, text
from ..widgets import downloads
from .labels import share_column, show_table
from .request import Request

_TONES = {
    "helps": (st.success, "trending_up"),
    "hurts": (st.error, "trending_down"),
    "unclear": (st.info, "trending_flat"),
}
_MOST_MATRIX_CLASSES = 40
_SOUND = 0.85


def summary(request: Request) -> None:
    """One sentence, and the figures behind it."""
    expected = request.held_out().expected()
    reached = request.classified()[1]["reached"] if request.unlabelled_count else None
    headline, *notes = expected.sentences()
    if not request.unlabelled_count:
        notes.append(
            "Every node has a label, so none needs predicting. To see predictions, hide labels in the sidebar."
        )
    box, icon = (st.success, "check_circle") if expected.tone == "good" else (st.warning, "warning")
    with st.container(key="verdict"):
        box(f"**{text.markdown(headline)}**  \n{text.markdown(' '.join(notes))}", icon=f":material/{icon}:")
    with st.container(horizontal=True, key="numbers"):
        known = f"{request.graph.labelled_count:,} are known"
        _figure("Nodes to label", f"{request.unlabelled_count:,}", known, "The nodes that have no class.")
        _figure(
            "Accuracy to expect",
            "Unknown" if expected.accuracy is None else f"{expected.accuracy:.1%}",
            f"{expected.low:.1%} to {expected.high:.1%}",
            "A tenth of the known labels at a time is hidden and predicted from the rest. The range covers chance, "
            "but not a bias in which nodes were labelled, such as only the obvious ones.",
        )
        if request.known is not None:
            hidden = request.graph.labels < 0
            right = (request.classified()[0].predicted == request.whole.labels)[hidden].mean()
            about = "How many predictions agree with the labels that were hidden. The estimate never saw them."
            _figure("Really right", f"{right:.1%}", "against the hidden labels", about)
        about = "What naming the commonest known class for every node would score."
        _figure("Always guessing", f"{expected.majority:.1%}", "the largest class", about)
        if reached is not None:
            about = "Unlabelled nodes with no path to a known one. The table flags them."
            _figure("Unreached", f"{(~reached).sum():,}", "no path to a known node", about)


def _figure(label: str, value: str, detail: str, about: str) -> None:
    st.metric(label, value, detail, delta_color="off", delta_arrow="off", help=about)


def by_class(request: Request) -> None:
    st.subheader("Accuracy by class", anchor=False)
    held = request.held_out()
    confusion, classes = held.confusion(), held.per_class()
    matrix, table = st.tabs(["Confusion matrix", "Each class"])
    with matrix:
        if len(confusion) <= _MOST_MATRIX_CLASSES:
            charts.show(charts.heat_map(confusion, height=270), key="confusion")
        else:
            st.dataframe(confusion, height=270, row_height=28)
        with st.container(horizontal=True):
            downloads.table(confusion, "confusion")
            downloads.chart("confusion", lambda: al.export.heat_map_figure(confusion, label="Held-out nodes"))
    with table:
        columns = {
            "class": "Class",
            "held_out": st.column_config.NumberColumn("Held out", format="localized"),
            "recall": share_column("Found", "Recall: the share of this class's nodes that are given their class."),
            "precision": share_column("Right when named", "Precision: how often predicting this class is right."),
        }
        show_table(classes, columns, rows=8)
        downloads.table(classes, "accuracy-by-class")


def suspects(request: Request) -> None:
    about = "Each was hidden and predicted from the other known labels. They are worth a look, and need not be wrong."
    st.subheader("Known labels that may be mistakes", anchor=False, help=about)
    held, labelled = request.held_out(), request.graph.labelled_count
    if len(held.nodes) < labelled:
        seconds = request.seconds(al.trust.FOLDS)
        label = f"Check all {labelled:,} labels ({jobs.duration(seconds)})"
        if seconds < jobs.QUICK or settings.switch("check_all", label):
            held = request.held_out(every_label=True)
    table = held.suspects()
    if table.empty:
        st.caption(f"The classifier contradicts none of {len(held.nodes):,} held-out labels.")
        return
    columns = {
        "node": "Node",
        "label": "Given label",
        "predicted": "Predicted",
        "confidence": share_column("Confidence", "The probability of the predicted class."),
        "p_label": share_column("In the given label", "The probability of the label that the node has."),
    }
    show_table(table, columns)
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.table(table, "suspect-labels")
        if request.known is None:
            downloads.reproduce("suspects", classifier=request.classifier, score=request.score, seed=request.seed)
        # Few labels are wrong in most data, so a weak classifier's list is mostly its own errors.
        advice = "many will be its own errors" if held.accuracy < _SOUND else "the firmest come first"
        st.caption(f"The classifier contradicts {len(table):,} of {len(held.nodes):,} labels; {advice}.")


def reweighting(request: Request) -> None:
    st.subheader("Does reweighting help?", anchor=False)
    judged = al.trust.score_to_judge(request.score, request.graph)
    comparison = _compared(request, judged)
    message, icon = _TONES[comparison.tone]
    message(text.markdown(comparison.sentence), icon=f":material/{icon}:")
    better = {"helps": judged, "hurts": al.ScoreSetting("none")}.get(comparison.tone)
    if better and str(better) != request.score:
        label = "Predict without it" if comparison.tone == "hurts" else f"Predict with {text.markdown(better.title)}"
        st.button(label, key="better-score", on_click=settings.write, args=("score", str(better)))
    about = "The same folds under each score. The best of many tends to look a little better than it is."
    if not settings.switch("every_score", "Try every score", help=about):
        return
    rows, titles = [], {score.name: score.title for score in al.list_scores()}
    for name in titles:
        # A user's own score may fail on this graph, and must not take the others with it.
        with shell.messages():
            comparison = _compared(request, al.ScoreSetting(name))
            accuracy, verdict = request.held_out(name).expected().accuracy, None if name == "none" else comparison.tone
            rows.append((name, accuracy, comparison.fixed, comparison.broken, verdict))
    table = pd.DataFrame(rows, columns=["score", "accuracy", "corrected", "spoiled", "verdict"])
    columns = {
        "score": "Score",
        "accuracy": st.column_config.NumberColumn("Accuracy", format="%.1f%%", help="The accuracy to expect."),
        "corrected": st.column_config.NumberColumn("Corrects", help="Held-out labels that only this score gets right."),
        "spoiled": st.column_config.NumberColumn("Spoils", help="Held-out labels that are right only without it."),
        "verdict": "Verdict",
    }
    show_table(table.assign(score=table["score"].map(titles), accuracy=100 * table["accuracy"]), columns, rows=20)
    downloads.table(table, "scores-held-out")


def _compared(request: Request, score: al.ScoreSetting) -> al.trust.Comparison:
    return al.trust.compare(request.held_out("none"), request.held_out(str(score)), score.title)
