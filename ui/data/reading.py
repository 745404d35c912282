"""From a project's files to its graph: the previews, the questions and the choices."""

from contextlib import suppress
from typing import Any

import streamlit as st

import assortlab as al

from ..server import cache, jobs, workspace
from ..server.internals import DeltaGenerator
from . import choices, outcome, previews
from .answers import Answers


def show(files: workspace.Files, said: Answers, status: DeltaGenerator) -> al.io.Report | None:
    """Draws the outcome into `status`. Returns None while there is a problem."""
    layout = {option: said.options[option] for option in (*al.io.LAYOUT, "decimal", "layers") if option in said.options}
    with st.spinner("Reading the files"):
        source, shown = _read(files.key, layout, files)
    previews.show(shown, source, said)
    if isinstance(source, al.InputError):
        several = sum(each.is_table and each.role == "edges" for each in shown) > 1
        with status:
            outcome.problem(source, said, several_tables=several)
        return None
    options = {option: value for option, value in said.options.items() if option not in al.io.LAYOUT}
    source = source.using(name=files.project.name, **options)
    choices.show(source, said)
    try:
        with st.spinner("Building the graph"):
            report = _report((files.key, source.name), said.options, source, files.memory)
    except al.InputError as error:
        with status:
            outcome.problem(error, said)
        return None
    with status:
        outcome.ready(report, said.key)
        outcome.offers(report, said)
    choices.features(source, report.graph, _screened(files.key, said.options, report.graph), said)
    outcome.account(report)
    return report


@cache.cached
def _read(
    key: object, layout: dict[str, Any], _files: workspace.Files
) -> tuple[al.io.Source | al.InputError, list[al.io.Preview]]:
    """A problem with the layout is returned, since the previews that help to solve it must still be drawn."""
    draft, shown = _files.draft(), []
    with suppress(al.InputError):
        shown = draft.previews(**layout)
    try:
        return _files.source(layout), shown
    except al.InputError as error:
        return error.with_traceback(None), shown


@cache.cached
def _report(key: object, options: dict[str, Any], _source: al.io.Source, _memory: int) -> al.io.Report:
    with jobs.job("Building the graph", memory=_memory, bar=False):
        return _source.report()


@cache.cached
def _screened(key: object, options: dict[str, Any], _graph: al.Graph) -> dict[str, Any]:
    return _graph.screen_columns()
