"""From uploaded files to a graph in the visitor's workspace."""

from contextlib import suppress
from typing import Any

import streamlit as st

import assortlab as al

from ..server import cache, jobs, settings, workspace
from ..server.internals import UploadedFile
from ..widgets import graph_picker
from . import answers, choices, guide, outcome, previews
from .answers import LAYOUT, Answers

_PACKED = (".gz", ".tgz", ".bz2", ".xz", ".zip", ".xlsx", ".parquet", ".npz", ".mat")
_MEMORY_PER_BYTE = 7


def show() -> None:
    left, right = st.columns(2, gap="medium")
    edge_files = left.file_uploader(
        "Edges, or a whole graph", accept_multiple_files=True, key="edge_files", help=guide.EDGE_FILES
    )
    node_files = right.file_uploader(
        "Nodes and their classes", accept_multiple_files=True, key="node_files", help=guide.NODE_FILES
    )
    if edge_files:
        _from_files(edge_files, node_files)
        return
    if node_files:
        st.info("Now add the edges on the left.", icon=":material/arrow_back:")
    key = settings.read("dataset", "", str)
    if kept := workspace.graphs().get(key):
        said = answers.current()
        if said.key != key or said.files:
            said = answers.start(Answers(dict(kept.options), key=key))
        _finish(kept.source, said, st.container(), kept.files, {})
    else:
        answers.start(Answers())
        guide.show()


def _from_files(edge_files: list[UploadedFile], node_files: list[UploadedFile]) -> None:
    cache.keep_private()
    said = answers.current() if answers.current().files else answers.start(Answers())
    said.notice("edge files", [file.file_id for file in edge_files])
    said.notice("node files", [file.file_id for file in node_files])
    status = st.container()
    layout = {option: said.options[option] for option in (*LAYOUT, "decimal") if option in said.options}
    with st.spinner("Reading the files"):
        source, shown = _read(said.files, layout, edge_files, node_files)
    previews.show(shown, source, said)
    if isinstance(source, al.InputError):
        with status:
            outcome.problem(
                source, said, several_tables=sum(each.is_table and each.of == "edges" for each in shown) > 1
            )
        return
    nodes = {"nodes": _names(node_files)} if node_files else {}
    _finish(source, said, status, _names(edge_files), nodes)


def _finish(source: al.io.Source, said: Answers, status: Any, files: str | list[str], nodes: dict[str, Any]) -> None:
    """Ask for the class and the weight, and keep the graph as soon as there is one."""
    options = {option: value for option, value in said.options.items() if option not in (*LAYOUT, "nodes")}
    source = source.using(**options)
    choices.show(source, said)
    try:
        with st.spinner("Building the graph"):
            report = _report(source.digest, source)
    except al.InputError as error:
        with status:
            outcome.problem(error, said)
        return
    reading = {option: value for option, value in said.options.items() if option != "name"}
    # Without its earlier version, so that the two are not both charged to the visitor.
    earlier = workspace.graphs().pop(said.key or "", None)
    try:
        key = workspace.add(source, files=files, options=nodes | reading)
    except al.InputError as error:
        if earlier and said.key:
            workspace.graphs()[said.key] = earlier
        with status:
            outcome.problem(error, said)
        return
    if key != said.key:
        said.key = key
        graph_picker.select(key)
    with status:
        outcome.ready(report, key)
    outcome.account(report)


def _names(files: list[UploadedFile]) -> str | list[str]:
    return files[0].name if len(files) == 1 else [file.name for file in files]


@cache.cached
def _draft(file_ids: dict[str, list[str]], _edges: list[UploadedFile], _nodes: list[UploadedFile]) -> al.io.Draft:
    edges, nodes = ([al.io.Upload(file.name, file.getvalue()) for file in files] for files in (_edges, _nodes))
    return al.io.parse(edges, nodes=nodes)


@cache.cached
def _read(
    file_ids: dict[str, list[str]], layout: dict[str, Any], _edges: list[UploadedFile], _nodes: list[UploadedFile]
) -> tuple[al.io.Source | al.InputError, list[al.io.Preview]]:
    """A problem with the layout is returned, since the previews that help to solve it must still be drawn."""
    unpacked = sum(file.size * (5 if file.name.lower().endswith(_PACKED) else 1) for file in (*_edges, *_nodes))
    with jobs.job("Reading the files", memory=_MEMORY_PER_BYTE * min(unpacked, al.limits.UNPACKED_BYTES), bar=False):
        draft, shown = _draft(file_ids, _edges, _nodes), []
        with suppress(al.InputError):
            shown = draft.previews(**layout)
        try:
            return draft.source(**layout), shown
        except al.InputError as error:
            return error.with_traceback(None), shown


@cache.cached
def _report(digest: str, _source: al.io.Source) -> al.io.Report:
    return _source.report()
