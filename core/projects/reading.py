"""From a project to its graph, with the labels that were added."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from .. import datasets, io
from .._utils.arrays import Integers
from ..errors import InputError
from ..evaluation.labelling import with_added_labels
from ..graph import Graph
from ..io.tables.classes import plain
from ..labels.provenance import Provenance
from .project import Contents, Project
from .samples import samples, samples_in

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
        return hashlib.sha256((super().digest + self.project.digest).encode()).hexdigest()


def source_of(project: Project, contents: Contents, **options: Any) -> ProjectSource:
    """The options are those of `load`, and override the stored ones."""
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


def parse(project: Project, contents: Contents) -> io.Draft:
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


def source_or_none(project: Project, contents: Callable[[], Contents]) -> io.Source | None:
    """A project with a damaged or unreadable file must still open, so that the file can be replaced."""
    with suppress(InputError):
        return source_of(project, contents())
    return None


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
    edits, stored = project.labels(column), samples(project, column)
    if not (edits or stored):
        return graph
    present = {*edits}.intersection(graph.ids.tolist())
    absent, new = set(map(plain, missing)), {edit.label for edit in edits.values()} - set(graph.classes)
    no_class = {label for label in new if label and plain(label) in absent}
    labels = {node: None if edit.label in no_class else edit.label for node, edit in edits.items() if node in present}
    after = with_added_labels(graph, labels)

    def chosen(how: str, in_files: Integers) -> Integers:
        nodes = [node for node, label in labels.items() if label and edits[node].chosen == how]
        return np.union1d(in_files, graph.index(nodes))

    own, given = samples_in(graph, stored), after.provenance
    # A copy of the project that was made for its readers has its samples in the files too.
    others = [
        each
        for each in given.samples
        if not any(np.isin(each.nodes, mine.nodes).all() for mine in own if not mine.declared)
    ]
    return after.given_provenance(
        Provenance(chosen("suggested", given.suggested), chosen("accepted", given.accepted), (*others, *own))
    )
