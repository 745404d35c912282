"""Choosing a graph, and how it is read."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import streamlit as st

import assortlab as al
from assortlab.projects import Answer, LabelEdit, Project

from ..server import settings, shell, text, visitor, workspace
from ..server.cache import cached
from . import graph_origin, reading_controls
from .graph_origin import Origin


@dataclass(frozen=True, kw_only=True)
class Picked:
    graph: al.Graph
    """With the labels that were added to its project."""
    original: al.Graph
    """Without them."""
    name: str
    """The key that settings and links hold."""
    caption: str
    """Plain text that names the weight."""
    class_column: str | None
    label_scope: str
    """The class column and its bins, under which added labels are kept."""
    missing: tuple[str, ...]
    """The labels that stand for no class."""
    origin: Origin
    changes: dict[str, Any]
    """The options of `al.load` that the picker's controls have changed."""
    read_only: bool
    """Whether it is someone else's project."""

    @property
    def source(self) -> str | list[str]:
        """`al.load(source, **options)` gives the same graph."""
        return self.origin.source

    @property
    def options(self) -> dict[str, Any]:
        return self.origin.options | self.changes

    @property
    def project(self) -> Project | None:
        return self.origin.project

    @property
    def dataset(self) -> al.datasets.Dataset | None:
        """The catalogue's entry, if the graph is one of its datasets or a project made from one."""
        return al.datasets.find((self.project and self.project.dataset) or self.name)

    @property
    def has_sets(self) -> bool:
        """Whether its dataset comes with sets of nodes to rank for."""
        return bool(self.dataset and self.dataset.sets)

    @property
    def added(self) -> dict[str, LabelEdit]:
        """The edit in force for each node whose label was changed."""
        return self._present(self.project.labels(self.label_scope)) if self.project else {}

    def marks(self, kind: str, column: str | None = None) -> dict[str, str]:
        """The project's marks of one kind on the nodes of this graph; see `label_edits.mark`."""
        return self._present(dict(self.project.marks(kind, column))) if self.project else {}

    def answer(self, question: str, column: str) -> Answer | None:
        """What the user has said about a column; see `label_edits.answer`."""
        return self.project.answer(question, column) if self.project else None

    @property
    def subject(self) -> str:
        """For captions and file names: the graph, its class if it could have another, and where its edges end."""
        parts = [self.graph.name]
        if self.class_column and len(self.class_choices) > 1:
            bins = f" in {len(self.graph.classes)} bins" if self.label_scope != self.class_column else ""
            word = "column" if self.class_column.casefold() == "class" else "class"
            parts.append(f"{word} {self.class_column}{bins}")
        if last := self.changes.get("edges_before", reading_controls.offer(self.origin).usual["edges_before"]):
            parts.append(f"edges before {last}")
        return ", ".join(parts)

    @property
    def class_choices(self) -> list[str]:
        return reading_controls.offer(self.origin).classes

    @property
    def report(self) -> al.io.Report:
        """How the data was read. Slow the first time."""
        return _report(self.origin.identity, self.changes, self.origin)

    def _present(self, by_node: dict[str, Any]) -> dict[str, Any]:
        """A project keeps the labels of nodes that its present files lack."""
        with suppress(al.InputError):
            self.graph.index(by_node)
            return by_node
        present = set(self.graph.ids)
        return {node: value for node, value in by_node.items() if node in present}


def pick_graph() -> al.Graph:
    """The sidebar's picker, whose choice all pages share."""
    with st.sidebar:
        key = _choose("dataset", "Dataset", al.datasets.DEFAULT)
    # Outside the sidebar, so that a message or the offer of a download is in plain view.
    origin = graph_origin.find(key, "dataset")
    with _offering_answers(key), st.sidebar:
        return _read("dataset", key, origin).graph


def picked() -> Picked:
    """What `pick_graph` has picked in this run."""
    return visitor.this().picked["dataset"]


def pick(name: str = "test", label: str = "Test graph", *, default: str = al.datasets.DEFAULT) -> Picked:
    """A further picker, in the current container, whose URL parameter is `name`."""
    key = _choose(name, label, default)
    with _offering_answers(key):
        return _read(name, key, graph_origin.find(key, name))


def pick_many(name: str, label: str, *, default: list[str]) -> list[Picked]:
    """Several graphs, each read in its usual way."""
    offered, chosen = titles(), {}
    offered |= {key: _other_title(key) for key in settings.current().get(name, []) if key and key not in offered}
    for key in settings.choices(name, label, offered, default=default):
        with _offering_answers(key):
            chosen[f"{name} {key}"] = _picked(key, graph_origin.find(key, f"{name} {key}"), {})
    visitor.this().picked |= chosen
    return list(chosen.values())


def open_graph(name: str, **changes: Any) -> al.Graph:
    """A graph by its key, without a picker, read in its usual way but for these options of `al.load`."""
    return _picked(name, graph_origin.find(name, f"open {name}"), changes).graph


def select(name: str | None, *, picker: str = "dataset") -> None:
    """Make this the current graph, from a callback or before the picker is drawn."""
    settings.write(picker, name)
    if picker != "dataset":
        reading_controls.reset(picker)


def set_class(column: str | None, *, bins: int | None = None) -> None:
    """Make a node column the class, from a callback: a numeric one in so many bins."""
    settings.write("class", column)
    settings.write("bins", bins)


def treat_as_missing(value: str) -> None:
    """Count the nodes of this class as unlabelled, from a callback. A project of one's own keeps the choice."""
    now = picked()
    missing = list(
        dict.fromkeys([*now.changes.get("missing", reading_controls.offer(now.origin).usual["missing"]), value])
    )
    if now.project is None or now.read_only or {"label", "missing"} & now.changes.keys():
        settings.write("missing", missing)
        return
    with visitor.noting_failure():
        workspace.update(now.project, lambda project: replace(project, options={**project.options, "missing": missing}))


def make_own(key: str, options: dict[str, Any], change: Callable[[Project], Project] = replace) -> None:
    """Go on with a project of the visitor's own, made from this graph as it is read under these options."""
    project, contents = graph_origin.as_project(key)
    project = workspace.create(change(replace(project, options={**project.options, **options})), contents)
    settings.rename_graph(workspace.key_of(project))


def titles() -> dict[str, str]:
    """Every graph on offer to this visitor, by key."""
    own = {key: f"{name} (yours)" for key, name in workspace.graphs().items()}
    shared = {workspace.SHARED + name: f"{name} (shared)" for name in workspace.shared_graphs()}
    catalogue = [name for name, entry in al.datasets.catalogue().items() if entry.public or al.datasets.available(name)]
    return own | shared | {name: name for name in catalogue}


def _other_title(key: str) -> str:
    """For a graph that a link names and the list lacks."""
    if not key.startswith(workspace.PROJECT):
        return f"{key[:40]} (not here)"
    with suppress(al.InputError):
        return f"{workspace.open_project(key).name} (shared with you)"
    return f"A private project ({key[-6:]})"


def _choose(picker: str, label: str, default: str) -> str:
    key = settings.read(picker, default, str)
    if entry := al.datasets.find(key):
        key = entry.name
    if key not in (offered := titles()):
        offered = {key: _other_title(key)} | offered
    about = f"{entry.title}. {entry.shows}\n\nCredit: {entry.credit}" if entry else "Add your own on the Data page."
    return settings.show(
        st.selectbox,
        label,
        picker,
        key,
        on_change=lambda new: select(new, picker=picker),
        options=list(offered),
        format_func=offered.get,
        help=text.markdown(about),
    )


@contextmanager
def _offering_answers(key: str) -> Iterator[None]:
    """A question about a graph's files is answered on the Data page, in a project of the visitor's own."""
    try:
        yield
    except (al.io.Question, al.io.RowError) as error:
        doubt = error.doubt if isinstance(error, al.io.Question) else error.cause
        st.warning(text.markdown(doubt), icon=":material/help:")
        own = key in workspace.graphs()
        about = None if own else f"Its files are copied into a project of your own. {workspace.where_kept()}"
        if st.button("Answer on the Data page", key=f"answer {key}", type="primary", help=about):
            if not own:
                make_own(key, {})
            shell.open_page("Data", dataset=key if own else settings.current()["dataset"])
        raise visitor.Waiting from error


class _Built(NamedTuple):
    graph: al.Graph
    weighting: str
    class_column: str | None
    label_scope: str
    missing: tuple[str, ...]


@cached
def _built(identity: Hashable, changes: dict[str, Any], _origin: Origin) -> _Built:
    """Without the parsed files, which a click does not need and which may be far larger."""
    source = _origin.read().using(**changes)
    report = source.report()
    column, scope = source.options.label, al.projects.class_column(source)
    # The pages make their masks from the graph itself.
    graph = report.graph.reordered(report.graph.ids)
    return _Built(graph, report.weighting, str(column) if column else None, scope, tuple(source.options.missing))


@cached
def _report(identity: Hashable, changes: dict[str, Any], _origin: Origin) -> al.io.Report:
    return _origin.read().report(**changes)


@cached
def _amended(graph: al.Graph, scope: str, missing: tuple[str, ...], edits_digest: str, _project: Project) -> al.Graph:
    return al.projects.amended(graph, _project, scope, missing)


def _picked(key: str, origin: Origin, changes: dict[str, Any]) -> Picked:
    built, project = _built(origin.identity, changes, origin), origin.project
    graph = built.graph
    if project and project.steps:
        graph = _amended(graph, built.label_scope, built.missing, project.digest, project)
    return Picked(
        graph=graph,
        original=built.graph,
        name=key,
        caption=f"Edges are {built.weighting}.",
        class_column=built.class_column,
        label_scope=built.label_scope,
        missing=built.missing,
        origin=origin,
        changes=changes,
        read_only=project is not None and not workspace.is_own(project),
    )


def _read(picker: str, key: str, origin: Origin) -> Picked:
    """Draw the controls for reading the graph, folded away under a line that sums it up."""
    summary = st.empty()
    with (controls := st.popover("How it is read", icon=":material/tune:", width="stretch", key=f"{picker}-reading")):
        changes = reading_controls.ask_before_building(picker, origin)
    chosen = _picked(key, origin, changes)
    with controls:
        further = reading_controls.ask_about_graph(picker, origin, chosen.original)
    further |= reading_controls.ask_about_loops(picker, origin, chosen.original)
    if further:
        chosen = _picked(key, origin, changes | further)
    summary.caption(text.markdown(_summary(chosen)))
    visitor.this().picked[picker] = chosen
    return chosen


def _summary(chosen: Picked) -> str:
    graph, entry = chosen.graph, chosen.dataset
    by_column = f" by {chosen.class_column}" if {"label", "bins"} & chosen.changes.keys() else ""
    classes = {0: "no classes", 1: "1 class"}.get(len(graph.classes), f"{len(graph.classes)} classes")
    parts = [f"{graph.node_count:,} nodes, {graph.edge_count:,} edges, {classes}{by_column}."]
    extras = [al.counted(graph.features.width, "feature")] if graph.features else []
    if graph.directions:
        extras.append("directions")
    extras += [f"{len(graph.relations)} relations"] if graph.relations else []
    extras += [f"{len(graph.kinds.names)} kinds of nodes"] if graph.kinds else []
    listed = " and ".join(filter(None, [", ".join(extras[:-1]), *extras[-1:]]))
    parts += [chosen.caption, f"With {listed}." if extras else "", entry.credit if entry else ""]
    return " ".join(filter(None, parts))
