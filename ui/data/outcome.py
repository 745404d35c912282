"""How an import went: the problem and its remedy, or the graph and the account of every row."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

import assortlab as al

from ..server import shell, text
from ..server.internals import DeltaGenerator
from ..widgets import downloads, missing_labels, text_columns
from .answers import NEW, Answers

_MOST_BUTTONS = 8
_ENDS = "**One end** and **The other end**"
_CONTROLS = {"source": _ENDS, "target": _ENDS, "label": "**Class**", "weight": "**Weight of an edge**"}


def problem(error: al.InputError, said: Answers, *, several_tables: bool = False) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if isinstance(error, al.io.Question):
            _question(error, said, several_tables)
        elif isinstance(error, al.io.RowError):
            st.error(text.markdown(error.cause), icon=":material/error:")
            if error.are_slips:
                rows = "this row" if error.count == 1 else f"all {error.count:,} unreadable rows"
                about = "The report lists what is dropped."
                st.button(f"Drop {rows}", "drop_bad_rows", about, said.set, ("drop_bad_rows", True), type="primary")
        else:
            st.error(text.markdown(error), icon=":material/error:")
            if "feature" in str(error) and said.options.get("features", "none") != "none":
                st.button(
                    "Use no features", "no_features", on_click=said.set, args=("features", "none"), type="primary"
                )
        if said.options and said.options != NEW:
            about = "Forget your choices, and guess the columns again."
            st.button("Start again", "guess_again", about, said.clear, type="tertiary")


def _question(question: al.io.Question, said: Answers, several_tables: bool) -> None:
    with st.container():
        st.warning(text.markdown(question.doubt), icon=":material/help:")
        control = _CONTROLS.get(question.option)
        if control and (
            len(question.answers) > _MOST_BUTTONS or (several_tables and question.option in ("source", "target"))
        ):
            st.caption(f"Choose below, under {control}.")
            return
        with st.container(horizontal=True):
            for number, (title, answer) in enumerate(question.answers.items()):
                # The columns come in the file's order, so none is recommended as the class.
                kind = "secondary" if number or question.option == "label" else "primary"
                st.button(text.markdown(title), f"answer_{number}", on_click=said.update, args=(answer,), type=kind)  # type: ignore[arg-type]


def ready(report: al.io.Report, key: str) -> None:
    graph = report.graph
    size = f"{graph.node_count:,} nodes and {graph.edge_count:,} edges, {report.weighting}"
    with st.container(horizontal=True, vertical_alignment="center"):
        if not graph.labelled_count:
            advice = "No node has a class yet: add a table under “Nodes and their classes”, or choose the Class."
            st.info(text.markdown(f"“{graph.name}” has {size}. {advice}"), icon=":material/info:")
            about = "Train on a labelled graph of the same kind, and label this one from what the two have in common."
            if st.button("Label it from another graph", key="transfer_upload", help=about):
                shell.open_page("Transfer", test=key)
            if st.button("Find more like a few examples", key="rank_upload", help="Ranking needs no classes."):
                shell.open_page("Predict", dataset=key, goal="more")
            return
        classes = f"{len(graph.classes)} classes" if len(graph.classes) > 1 else "a single class"
        labelled = f"{graph.labelled_count:,} labelled, in {classes}"
        if in_doubt := bool(missing_labels.in_doubt(graph, report.options.keep_class)):
            st.info(text.markdown(f"“{graph.name}” has {size}; {labelled}."), icon=":material/info:")
        else:
            st.success(text.markdown(f"“{graph.name}” is ready: {size}; {labelled}."), icon=":material/check_circle:")
        if st.button("Explore it", type="secondary" if in_doubt else "primary", key="explore_upload"):
            shell.open_page("Explore", dataset=key)
        if graph.to_predict.any() and st.button("Predict the rest", key="predict_upload"):
            shell.open_page("Predict", dataset=key)


def offers(report: al.io.Report, said: Answers) -> None:
    """One click for each default that may not be what the files mean."""

    def adding_to(option: str) -> Callable[[str], None]:
        return lambda name: said.set(option, [*getattr(report.options, option), name])

    missing_labels.offer_to_unlabel(
        report.graph, adding_to("missing"), adding_to("keep_class"), report.options.keep_class
    )
    if "weight" not in said.options and (repeats := al.projects.uncounted_repeats(report)):
        note = f"{repeats:,} of {report.edge_rows['read']:,} rows repeat a pair, and each pair counts once."
        if not report.options.directions:
            note += " If a row runs one way, as a message does, also tick **Edges have directions** below."
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(note, icon=":material/lightbulb:")
            about = "A pair with more rows gets a stronger edge."
            st.button("Weigh by the number of rows", "count_rows", about, said.set, ("weight", "count"))


def account(report: al.io.Report) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Import report", anchor=False)
        downloads.table(report.to_frame(), "import-report", label="Report")
        if len(unmatched := report.unmatched()):
            downloads.table(unmatched, "unmatched-ids", label=f"Unmatched ids ({len(unmatched):,})")
    if report.notes:
        st.markdown("\n".join(f"- {text.markdown(note)}" for note in report.notes))
    sizes = dict(zip(report.graph.classes, report.graph.class_sizes.tolist(), strict=True))
    parts = {"Edge rows": report.edge_rows, "Node rows": report.node_rows, "Graph": report.totals, "Class": sizes}
    for (title, counts), column in zip(parts.items(), st.columns(4), strict=True):
        if not counts:
            continue
        column.dataframe(
            pd.DataFrame({title: list(counts), "Count": list(counts.values())}),
            hide_index=True,
            row_height=26,
            height="content" if len(counts) < 9 else 220,
            column_config={"Count": st.column_config.NumberColumn(format="localized")},
        )
    _details(report)


def _details(report: al.io.Report) -> None:
    columns, left_out = report.columns(), report.left_out()
    titles = ["Columns", f"Left out ({len(left_out):,})", f"Guesses ({len(report.guesses):,})"]
    of_columns, of_parts, of_guesses = st.tabs(titles)
    _with_reasons(of_columns, columns)
    if len(left_out):
        _with_reasons(of_parts, left_out)
    else:
        of_parts.caption("Every line, column, sheet and file was used.")
    of_guesses.markdown("\n".join(f"- {text.markdown(guess)}" for guess in report.guesses) or "Nothing was guessed.")


def _with_reasons(place: DeltaGenerator, table: pd.DataFrame) -> None:
    table = table.rename(columns=str.capitalize)
    config = text_columns.fitted(table, ["Reason"])
    place.dataframe(table, hide_index=True, row_height=26, placeholder="", column_config=config)
