"""From a project to its graph, with the labels that were added."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from .. import datasets, io, limits
from ..graph import UNLABELLED, Graph
from ..io.tables.classes import plain
from .archive import unpack
from .project import Project, StoredFile

PICKED = "picked"
"""The node attribute that tells the estimate of accuracy which labels are a random sample, and which are not."""

_MANY_REPEATS = 0.2
"""As a share of the rows."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ProjectSource(io.Source):
    """A source whose graphs hold the project's added labels."""

    project: Project

    def report(self, **options: Any) -> io.Report:
        report = super().report(**options)
        column = class_column(self.using(**options))
        return replace(report, graph=amended(report.graph, self.project, column, report.options.missing))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(super().digest.encode() + self.project.to_json()).hexdigest()


def source(given: str | os.PathLike[str] | io.Upload, **options: Any) -> ProjectSource:
    """Read a `.assortlab` file. The options are those of `load`, and override the stored ones."""
    project, contents = unpack(given)
    given_options = {name: value for name, value in options.items() if value is not None}
    stored = dict(project.options)
    if given_options.get("label", stored.get("label")) != stored.get("label"):
        stored.pop("bins", None)
    options = {**stored, "name": project.name, **given_options}
    if project.dataset:
        unamended = datasets.source(project.dataset).using(**options)
    else:
        unamended = parse(project, contents).source(**options)
    return ProjectSource(
        project=project, **{part.name: getattr(unamended, part.name) for part in fields(unamended) if part.init}
    )


def parse(project: Project, contents: Mapping[StoredFile, bytes]) -> io.Draft:
    """As uploads, so that nothing a project names is ever looked for on disk."""
    edges, nodes = (
        [io.Upload(file.name, contents[file]) for file in project.files if file.role == role]
        for role in ("edges", "nodes")
    )
    return io.parse(edges, nodes=nodes)


def class_column(source: io.Source) -> str:
    """Names what the classes are, so that labels added under one column do not show under another."""
    options = source.options
    bins = [float(cut) for cut in options.bins] if isinstance(options.bins, Sequence) else options.bins
    return f"{options.label or ''}" + (f" in bins {bins}" if bins else "")


def uncounted_repeats(report: io.Report) -> int:
    """The rows that were merged without adding any weight, if they are so many that counting them may matter."""
    merged = report.edge_rows["merged into another row"]
    # A list that gives each edge from both ends would only double every weight.
    is_mirrored, is_weighted = merged == report.account.pairs, any(report.account.weights.values())
    return 0 if is_mirrored or is_weighted or merged < _MANY_REPEATS * report.edge_rows["read"] else merged


def amended(graph: Graph, project: Project, column: str, missing: Iterable[str] = ()) -> Graph:
    """The graph with the project's labels for this class column. Those of nodes that it lacks are passed over.

    A label in `missing` leaves its node unlabelled, as it would in the files.
    """
    edits, sample = project.labels(column), project.samples.get(column, ())
    if not (edits or sample):
        return graph
    number = _numbers(graph, [*edits, *sample])
    absent, new = set(map(plain, missing)), {edit.label for edit in edits.values()} - set(graph.classes)
    no_class = {label for label in new if label and plain(label) in absent}
    labels = {node: None if edit.label in no_class else edit.label for node, edit in edits.items() if node in number}
    graph = _relabelled(graph, {number[node]: label for node, label in labels.items()})
    marks = {node: "suggested" for node, label in labels.items() if label and edits[node].chosen == "suggested"}
    marks |= {node: "random sample" for node in sample if node in number}
    if not marks:
        return graph
    picked = np.array(graph.node_attributes.get(PICKED, [None] * graph.node_count), dtype=object)
    picked[[number[node] for node in marks]] = list(marks.values())
    return graph._same_structure(node_attributes={**graph.node_attributes, PICKED: picked})


def _numbers(graph: Graph, nodes: Sequence[str]) -> dict[str, int]:
    wanted = set(nodes)
    return {node: number for number, node in enumerate(graph.ids.tolist()) if node in wanted}


def _relabelled(graph: Graph, labels: Mapping[int, str | None]) -> Graph:
    """New classes come last, so that the others keep their colours. A class that loses its last node goes."""
    classes = list(dict.fromkeys([*graph.classes, *(label for label in labels.values() if label is not None)]))
    code = {name: number for number, name in enumerate(classes)}
    codes = graph.labels.astype(np.int64)
    codes[list(labels)] = [UNLABELLED if label is None else code[label] for label in labels.values()]
    used = np.bincount(codes[codes != UNLABELLED], minlength=len(classes)) > 0
    limits.check_classes(int(used.sum()))
    codes = np.append(np.cumsum(used) - 1, UNLABELLED)[codes]
    return graph._same_structure(labels=codes, classes=[name for name, kept in zip(classes, used, strict=True) if kept])
