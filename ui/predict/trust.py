"""How far to trust the Predict page's labels: all of it is measured on known labels that are held out."""

from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al

from .. import charts
from ..server import jobs, settings, shell, text
from ..widgets import downloads
from . import labelling, tables
from .request import Request

_BOXES = {
    "good": (st.success, "check_circle"),
    "caution": (st.warning, "warning"),
    "helps": (st.success, "trending_up"),
    "hurts": (st.error, "trending_down"),
    "unclear": (st.info, "trending_flat"),
}
_MOST_MATRIX_CLASSES = 40


def _box(tone: str, markdown: str) -> None:
    box, icon = _BOXES[tone]
    box(markdown, icon=f":material/{icon}:")


def _figure(label: str, value: str, detail: str, about: str) -> None:
    st.metric(label, value, detail, delta_color="off", delta_arrow="off", help=about)


def summary(request: Request, result: al.trust.Assessment, expected: al.trust.Estimate) -> Any:
    """One sentence, and the figures behind it. Returns their row, at whose end the report goes."""
    predictions, (headline, *notes) = result.predictions, expected.sentences()
    if predictions.empty:
        notes.append(
            "Every node has a label, so none needs predicting. To see predictions, hide labels in the sidebar."
        )
    elif result.needs_sample:
        notes.append("See Check the estimate, below.")
    with st.container(key="verdict"):
        _box(expected.tone, f"**{text.markdown(headline)}**  \n{text.markdown(' '.join(notes))}")
    row = st.container(horizontal=True, vertical_alignment="center", key="numbers")
    with row:
        known = f"{result.graph.labelled_count:,} are known"
        _figure("Nodes to label", f"{len(predictions):,}", known, "The nodes that have no class.")
        _figure(
            "Accuracy to expect",
            "Unknown" if expected.accuracy is None else f"{expected.accuracy:.1%}",
            f"{expected.low:.1%} to {expected.high:.1%}",
            "A tenth of the known labels at a time is hidden and predicted from the rest. The range covers chance, "
            "and widens where the known nodes differ from the others. Check the estimate, below, settles any doubt.",
        )
        if request.ratio:
            answer = result.classification
            right = (answer.predicted == request.picked.graph.labels)[~answer.known].mean()
            about = "How many predictions agree with the labels that were hidden. The estimate never saw them."
            _figure("Really right", f"{right:.1%}", "against the hidden labels", about)
        if expected.accuracy is not None:
            about = "What naming the commonest class for every node would score on the known labels."
            _figure("Always guessing", f"{expected.majority:.1%}", "the largest class", about)
        if unfamiliar := predictions["unfamiliar"].sum():
            about = "No known node is like them, so their predictions are untested. The table flags them."
            _figure("Unfamiliar", f"{unfamiliar:,}", "unlike any known node", about)
        if len(predictions):
            about = "Unlabelled nodes with no path to a known one. The table flags them."
            _figure("Unreached", f"{(~predictions['reached']).sum():,}", "no path to a known node", about)
    return row


def report(request: Request, result: al.trust.Assessment) -> None:
    picked = request.picked
    code = al.export.recipe("predict", [(picked.source, picked.options)], **request.arguments).python
    columns: list[str] = []
    with st.container(gap="xsmall", width=250):
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            button = st.container(width="content")
            if further := list(result.graph.node_attributes):
                with st.popover("Add columns", type="tertiary", key="report-more"):
                    # Not a setting: a link must not decide what a report gives away.
                    key = f"report-columns-{picked.name}"
                    columns = st.multiselect("Node columns for the report", further, key=key, placeholder="None")
        st.caption(text.markdown(al.export.report_contents(result.graph, columns)))
    with button:
        downloads.button(
            "Report",
            lambda: al.export.prediction_report(result, reading=picked.report, code=code, columns=columns),
            "report",
            "html",
            "report",
            about=result.description,
            icon=":material/description:",
            help="All of this page as one HTML file, to send or print.",
        )


def by_class(request: Request, held: al.trust.HeldOut, about: str) -> None:
    st.subheader("Accuracy by class", anchor=False, help="On the known labels, each while it was held out.")
    confusion, classes = held.confusion(), held.per_class()
    matrix, table = st.tabs(["Confusion matrix", "Each class"])
    with matrix:
        chart = al.export.heat_map_chart(confusion, label="Held-out nodes")
        if len(confusion) <= _MOST_MATRIX_CLASSES:
            charts.show(chart, "confusion", height=300)
        else:
            st.dataframe(confusion, height=300, row_height=28)
        with st.container(horizontal=True):
            downloads.table(confusion, "confusion", about=about)
            downloads.chart(chart, "confusion", about=about)
            downloads.reproduce("suspects", about=about, enough=request.enough, **request.arguments)
    with table:
        columns = {
            "class": "Class",
            "held_out": st.column_config.NumberColumn("Held out", format="localized"),
            "recall": tables.share_column(
                "Found", "Recall: the share of this class's nodes that are given their class."
            ),
            "precision": tables.share_column(
                "Right when named", "Precision: how often predicting this class is right."
            ),
        }
        tables.show(classes, columns)
        downloads.table(classes, "accuracy-by-class", about=about)


def suspects(request: Request, result: al.trust.Assessment, held: al.trust.HeldOut) -> None:
    table = held.suspects()
    advice = " They are worth a look, and need not be wrong." * bool(len(table))
    st.caption(f"Each known label was hidden and predicted from the others. {result.suspects_note}{advice}")
    if table.empty:
        return
    columns = {
        "node": "Node",
        "label": "Given label",
        "predicted": "Predicted",
        "confidence": tables.share_column("Confidence", "The probability of the predicted class."),
        "p_label": tables.share_column("In the given label", "The probability of the label that the node has."),
    }
    if request.ratio:
        tables.show(table, columns)
    else:
        # No column of the user's is called so: the readers trim names.
        shown = table.copy(deep=False)
        shown.insert(list(table).index("predicted") + 1, " corrected", pd.Series(index=table.index, dtype="string"))
        labelling.editor(request.picked, shown, " corrected", columns, "suspects")
    downloads.table(table, "suspect-labels", about=result.description)


def sources(request: Request, result: al.trust.Assessment) -> al.trust.Assessment:
    """Draw what the columns add, and return the result with its comparisons."""
    graph = request.graph
    if graph.features is None and not result.unused_columns:
        return request.with_comparisons(by_source=False)
    about = "The accuracy to expect from the nodes' own columns, from Auto on the edges alone, and from Auto on both."
    st.subheader("What the columns add", anchor=False, help=about)
    wanted = graph.features is not None
    if wanted:
        unfitted = ["columns"] + ([] if request.weighs_evidence else ["auto"])
        seconds = jobs.estimate(graph, unfitted, splits=al.trust.FOLDS)
        wanted = request.wants("by_source", "Try the columns and the network apart", seconds)
    result = request.with_comparisons(by_source=wanted)
    if result.sources is not None:
        percent = {"accuracy": "Accuracy", "low": "From", "high": "To"}
        columns = {name: st.column_config.NumberColumn(title, format="%.1f%%") for name, title in percent.items()}
        shown = result.sources.assign(**{name: 100 * result.sources[name] for name in percent})
        tables.show(shown, {"source": "Source", **columns})
        downloads.table(result.sources, "sources", about=result.description)
    for sentence in result.column_notes:
        st.caption(text.markdown(sentence))
    return result


def reweighting(request: Request, result: al.trust.Assessment) -> None:
    about = "Reweighting strengthens some edges and weakens others before classifying. Choose a score in the sidebar."
    st.subheader("Does reweighting help?", anchor=False, help=about)
    judged, comparison = al.trust.score_to_judge(request.score, request.graph), result.comparison
    seconds = jobs.estimate(request.graph, request.classifier, splits=al.trust.FOLDS)
    if comparison:
        _box(comparison.tone, text.markdown(comparison.sentence))
        if comparison.tone == "hurts":
            st.button("Predict without it", key="better-score", on_click=settings.write, args=("score", "none"))
    elif result.needs_sample:
        st.markdown("The edges are used as they are. No score can be judged until the accuracy can be estimated.")
    elif seconds < jobs.QUICK or settings.switch("try_score", f"Try {judged.title} ({jobs.duration(seconds)})"):
        tried = request.compared(judged)
        if tried.tone == "helps":
            _box("helps", text.markdown(tried.sentence))
            change = ("score", str(judged))
            st.button(f"Predict with {judged.title}", key="better-score", on_click=settings.write, args=change)
        else:
            st.markdown(f"The edges are used as they are. {judged.title}, the usual score, showed no gain here.")
    about = "The same folds under each score. The best of many tends to look a little better than it is."
    if settings.switch("every_score", "Try every score", help=about):
        _every_score(request, result.description)


def _every_score(request: Request, about: str) -> None:
    rows, titles = [], {score.name: score.title for score in al.list_scores()}
    for name in titles:
        # A user's own score may fail on this graph, and must not take the others with it.
        with shell.messages():
            comparison = request.compared(al.ScoreSetting(name))
            accuracy, verdict = request.held_out(name).expected().accuracy, None if name == "none" else comparison.tone
            rows.append((name, accuracy, comparison.fixed, comparison.broken, verdict))
    table = pd.DataFrame(rows, columns=["score", "accuracy", "corrected", "spoiled", "verdict"])
    table = table.astype({"accuracy": float}).sort_values("accuracy", ascending=False, kind="stable")
    columns = {
        "score": "Score",
        "accuracy": st.column_config.NumberColumn("Accuracy", format="%.1f%%", help="The accuracy to expect."),
        "corrected": st.column_config.NumberColumn("Corrects", help="Held-out labels that only this score gets right."),
        "spoiled": st.column_config.NumberColumn("Spoils", help="Held-out labels that are right only without it."),
        "verdict": "Verdict",
    }
    tables.show(table.assign(score=table["score"].map(titles), accuracy=100 * table["accuracy"]), columns, rows=20)
    downloads.table(table, "scores-held-out", about=about)
