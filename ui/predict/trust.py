"""How far to trust the Predict page's labels: all of it is measured on known labels that are held out."""

import zlib
from dataclasses import replace

import pandas as pd
import streamlit as st

import assortlab as al

from .. import charts
from ..server import jobs, settings, shell, text
from ..server.internals import DeltaGenerator
from ..widgets import downloads, label_edits, verdicts
from . import labelling, samples, tables
from .request import Request, estimate_seconds

_MOST_MATRIX_CLASSES = 40
_ACCURACY = {
    "measured": (
        "Accuracy to expect",
        "Measured on randomly picked labels, each while it was hidden. The range covers chance.",
    ),
    "cross-validated": (
        "On labelled nodes",
        "A part of your labels at a time is hidden and predicted from the rest. The other nodes may be harder.",
    ),
    "unlike": ("Accuracy", "These labels say too little about the other nodes. A random sample would measure it."),
}
_KNOWN_BEFOREHAND = "known before the class"


def _figure(label: str, value: str, detail: str, about: str) -> None:
    st.metric(label, value, detail, delta_color="off", delta_arrow="off", help=about)


def summary(request: Request, result: al.trust.Assessment, expected: al.trust.Estimate) -> DeltaGenerator:
    """One sentence, and the figures behind it. Returns their row, at whose end the report goes."""
    notes = list(expected.notes)
    if result.predictions.empty:
        notes.append(
            "Every node has a label, so none needs predicting. To see predictions, hide labels in the sidebar."
        )
    with st.container(key="verdict", gap="xsmall"):
        is_plain = expected.basis == "cross-validated" and expected.beats_majority
        verdicts.show(expected.basis if is_plain else expected.tone, expected.headline, notes)
        with st.container(horizontal=True):
            samples.offer(request, result, expected)
            labelling.offer_to_vouch(request.picked)
        _ask_about_columns(request, expected)
    row = st.container(horizontal=True, vertical_alignment="center", key="numbers")
    with row:
        _figures(request, result, expected)
    return row


def _ask_about_columns(request: Request, expected: al.trust.Estimate) -> None:
    picked = request.picked
    for number, (column, question) in enumerate(expected.questions.items()):
        # An answer holds for one class column. The question about the edges is stored under an empty name.
        if picked.answer(_KNOWN_BEFOREHAND, column or "") == _digest(picked.label_scope):
            continue
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(text.markdown(question), icon=":material/help:")
            shell.link("Data", "Leave it out")
            answer = picked, _KNOWN_BEFOREHAND, column or "", _digest(picked.label_scope)
            st.button("It is known beforehand", key=f"known-before-{number}", on_click=label_edits.answer, args=answer)  # type: ignore[arg-type]


def _digest(title: str) -> int:
    """Stands for the class column in a stored answer, which must not give its name away to the project's readers."""
    return zlib.crc32(title.encode())


def _figures(request: Request, result: al.trust.Assessment, expected: al.trust.Estimate) -> None:
    predictions, (title, about) = result.predictions, _ACCURACY[expected.basis]
    percent = al.evaluation.rounded_percent
    known = f"{result.graph.labelled_count:,} are known"
    _figure("Nodes to label", f"{len(predictions):,}", known, "The nodes that have no class.")
    if expected.accuracy is None:
        _figure(title, "Unknown", "a sample would measure it", about)
    else:
        _figure(title, percent(expected.accuracy), f"{percent(expected.low)} to {percent(expected.high)}", about)
    if request.ratio:
        answer = result.classification
        right = (answer.predicted == request.picked.graph.labels)[answer.to_predict].mean()
        about = "How many predictions agree with the labels that were hidden. The estimate never saw them."
        _figure("Really right", f"{right:.1%}", "against the hidden labels", about)
    if expected.accuracy is not None:
        about = "What naming the commonest class for every node would score on the same labels."
        _figure("Always guessing", percent(expected.majority), "the largest class", about)
    if unfamiliar := predictions["unfamiliar"].sum():
        about = "They resemble no labelled node, so their class may be missing. Label next offers them first."
        _figure("Unfamiliar", f"{unfamiliar:,}", "perhaps none of these", about)
    if len(predictions):
        about = "Unlabelled nodes with no path to a known one. The table flags them."
        _figure("Unreached", f"{(~predictions['reached']).sum():,}", "no path to a known node", about)


def report(request: Request, result: al.trust.Assessment) -> None:
    picked = request.picked
    code = al.export.recipe("predict", [(picked.source, picked.options)], **request.arguments).python
    with st.container(gap="xsmall", width=250):
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            button = st.container(width="content")
            columns = downloads.report_columns(picked, "Node columns for the report")
        st.caption(text.markdown(al.export.report_contents(result.graph, columns)))
    with button:
        downloads.button(
            "Report",
            lambda: al.export.prediction_report(result, reading=picked.report, code=code, columns=columns),
            "report",
            "html",
            "report",
            about=request.about(result),
            icon=":material/description:",
            help="All of this page as one HTML file, to send or print.",
        )


def by_class(request: Request, held: al.trust.HeldOut, about: str) -> None:
    st.subheader(
        "Accuracy by class",
        anchor=False,
        help="On the labels behind the figure at the top, each while it was held out.",
    )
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
            downloads.reproduce("suspects", about=about, **request.checking_arguments)
    with table:
        columns = {
            "class": "Class",
            "held_out": st.column_config.NumberColumn("Held out", format="localized"),
            "recall": tables.share_column("Recall", "The share of this class's nodes that are given their class."),
            "precision": tables.share_column("Precision", "How often predicting this class is right."),
        }
        tables.show(classes, columns)
        downloads.table(classes, "accuracy-by-class", about=about)


def suspects(request: Request, result: al.trust.Assessment, held: al.trust.HeldOut) -> None:
    table = held.suspects()
    advice = " They are worth a look, and need not be wrong." if len(table) else ""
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
        # The leading space avoids a clash with the user's columns, whose names are trimmed on import.
        shown = table.copy(deep=False)
        shown.insert(list(table).index("predicted") + 1, " corrected", pd.Series(index=table.index, dtype="string"))
        labelling.editor(request.picked, shown, " corrected", columns, "suspects")
    downloads.table(table, "suspect-labels", about=request.about(result))


def sources(request: Request, result: al.trust.Assessment) -> al.trust.Assessment:
    """Draw what the columns add, and return the result with that comparison if it was asked for."""
    graph = request.graph
    if graph.features is None and not result.column_notes:
        return result
    about = "The accuracy from the nodes' own columns, from Auto on the edges alone, and from Auto on both."
    st.subheader("What the columns add", anchor=False, help=about)
    if graph.features is not None and result.has_figures:
        seconds = estimate_seconds(graph, "columns") + (
            0 if request.weighs_evidence else estimate_seconds(graph, "auto")
        )
        if settings.switch("by_source", f"Try the columns and the network separately ({jobs.duration(seconds)})"):
            result = replace(result, sources=request.sources())
    if result.sources is not None:
        percent = {"accuracy": "Accuracy", "low": "From", "high": "To"}
        columns = {name: st.column_config.NumberColumn(title, format="%.1f%%") for name, title in percent.items()}
        shown = result.sources.assign(**{name: 100 * result.sources[name] for name in percent})
        tables.show(shown, {"source": "Source", **columns})
        downloads.table(result.sources, "sources", about=request.about(result))
    for sentence in result.column_notes:
        st.caption(text.markdown(sentence))
    return result


def reweighting(request: Request, result: al.trust.Assessment) -> None:
    about = "Reweighting strengthens some edges and weakens others before classifying. Choose a score in the sidebar."
    st.subheader("Does reweighting help?", anchor=False, help=about)
    if chosen := result.classification.graph.chosen_score:
        st.markdown(text.markdown(al.choice_sentence(chosen)))
    if comparison := result.comparison:
        verdicts.show(comparison.tone, comparison.sentence)
        if comparison.tone == "hurts":
            st.button("Predict without it", key="better-score", on_click=settings.write, args=("score", "none"))
    elif result.has_figures:
        _usual_score(request)
    else:
        st.markdown("The edges are used as they are. No score can be judged until the accuracy can be estimated.")
    about = "The same labels under each score. The best of many tends to look a little better than it is."
    if result.has_figures and settings.switch("every_score", "Try every score", help=about):
        _every_score(request, request.about(result))


def _usual_score(request: Request) -> None:
    judged = al.evaluation.score_to_judge(request.score, request.graph)
    seconds = estimate_seconds(request.graph, request.classifier, str(judged))
    if not settings.switch("try_score", f"Try {judged.title} ({jobs.duration(seconds)})"):
        return
    if (tried := request.compared(judged)).tone == "helps":
        verdicts.show("helps", tried.sentence)
        st.button(
            f"Predict with {judged.title}", key="better-score", on_click=settings.write, args=("score", str(judged))
        )
    else:
        st.markdown(text.markdown(f"The edges are used as they are. {tried.sentence}"))


def _every_score(request: Request, about: str) -> None:
    rows, titles = [], {score.name: score.title for score in al.list_scores(request.graph)}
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
        "accuracy": st.column_config.NumberColumn("Accuracy", format="%.1f%%", help="On held-out labels."),
        "corrected": st.column_config.NumberColumn("Fixed", help="Held-out labels that only this score gets right."),
        "spoiled": st.column_config.NumberColumn("Broken", help="Held-out labels that are right only without it."),
        "verdict": "Verdict",
    }
    tables.show(table.assign(score=table["score"].map(titles), accuracy=100 * table["accuracy"]), columns, rows=20)
    downloads.table(table, "scores-held-out", about=about)
