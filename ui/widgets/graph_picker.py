"""Choosing a graph, and how its weights are read.

A setting names a graph only by a key that is looked up among those on offer, so no URL makes the server read a path.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

import assortlab as al

from ..server import jobs, settings, text, visitor, workspace
from ..server.cache import cached
from .option_names import ABOUT, weight_title

_READING = ("weight", "log_weights", "layers")
"""The settings that belong to one graph, and are dropped when another is picked."""


@dataclass(frozen=True)
class Picked:
    graph: al.Graph
    name: str
    """The key that settings and links hold."""
    source: str | list[str]
    options: dict[str, Any]
    """`al.load(source, **options)` gives the same graph."""
    caption: str
    """Plain text that names the weight."""
    private: bool


def pick_graph() -> al.Graph:
    """The sidebar's picker, whose choice all pages share."""
    with st.sidebar:
        name = _choose("dataset", "Dataset", al.datasets.DEFAULT)
    # Outside the sidebar, so that a message or the offer of a download is in plain view.
    opened = _open(name, "dataset")
    with st.sidebar:
        return _read("dataset", name, *opened).graph


def picked() -> Picked:
    """What `pick_graph` has picked in this run."""
    return visitor.this().picked["dataset"]


def pick(name: str = "test", label: str = "Test graph", *, default: str = al.datasets.DEFAULT) -> Picked:
    """A further picker, in the current container, whose URL parameter is `name`."""
    key = _choose(name, label, default)
    return _read(name, key, *_open(key, name))


def pick_many(name: str, label: str, *, default: list[str]) -> list[Picked]:
    """Several graphs, each read in its usual way."""
    offered = titles()
    offered |= {key: _absent_title(key) for key in settings.current().get(name, []) if key and key not in offered}
    keys = settings.choices(name, label, offered, default=default)
    chosen = {f"{name} {key}": _picked(key, *_open(key, f"{name} {key}"), {}) for key in keys}
    visitor.this().picked |= chosen
    return list(chosen.values())


def open_graph(name: str, **changes: Any) -> al.Graph:
    """A graph by its key, without a picker, read in its usual way but for these options of `al.load`."""
    return _picked(name, *_open(name, f"open {name}"), changes).graph


def select(name: str | None, *, picker: str = "dataset") -> None:
    """Make this the current graph, from a callback or before the picker is drawn."""
    settings.write(picker, name)
    for setting in _READING:
        settings.write(_setting_name(picker, setting), None)


def titles() -> dict[str, str]:
    """Every graph on offer to this visitor, by key."""
    own = {key: f"{upload.source.name} (yours)" for key, upload in workspace.graphs().items()}
    if len(set(own.values())) < len(own):  # A select box tells its options apart by their titles.
        own = {key: f"{title[:-1]}, {number})" for number, (key, title) in enumerate(own.items(), 1)}
    shared = {workspace.SHARED + name: f"{name} (shared)" for name in workspace.shared_graphs()}
    catalogue = [name for name, entry in al.datasets.catalogue().items() if entry.public or al.datasets.available(name)]
    return own | shared | {name: name for name in catalogue}


def _setting_name(picker: str, setting: str) -> str:
    return setting if picker == "dataset" else f"{picker}_{setting}"


def _absent_title(key: str) -> str:
    return f"A private graph ({key[-6:]})" if key.startswith(workspace.PRIVATE) else f"{key[:40]} (not here)"


def _choose(picker: str, label: str, default: str) -> str:
    key = settings.read(picker, default, str)
    if entry := al.datasets.find(key):
        key = entry.name
    offered = titles()
    offered.setdefault(key, _absent_title(key))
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


def _open(key: str, asker: str) -> tuple[al.io.Source, str | list[str], dict[str, Any]]:
    """The graph's source, and the arguments of `al.load` that read it elsewhere."""
    if upload := workspace.graphs().get(key):
        return upload.source, upload.files, upload.options
    if key.startswith(workspace.PRIVATE):
        raise al.InputError(
            "This link is to a private graph, which only the tab that uploaded or generated it can see. "
            "Add it on the Data page, or pick another graph. To share a graph, put it in the host's folder."
        )
    if key.startswith(workspace.SHARED) and (files := workspace.shared_graphs().get(name := key.partition(":")[2])):
        return _shared(name, files), [file.name for file in files], {}
    if entry := al.datasets.find(key):
        if not al.datasets.available(entry.name):
            _offer_download(entry, asker)
        return _dataset(entry.name, al.datasets.local_files(entry.name)), entry.name, {}
    raise al.InputError(f"There is no graph called {key[:80]!r} on this server. Pick one from the list.")


def _offer_download(entry: al.datasets.Dataset, asker: str) -> None:
    if not entry.public:
        raise al.InputError(f"No public copy of {entry.name} is known. The Data page says where its files go.")
    offer = st.empty()
    with offer.container():
        st.info(text.markdown(f"{entry.name} is not on this machine yet. {entry.shows} Credit: {entry.credit}"))
        wanted = st.button(f"Download it ({entry.download_size / 1e6:.1f} MB)", key=f"download {asker}", type="primary")
    if not wanted:
        raise visitor.Waiting
    with jobs.job(f"Downloading {entry.name}", memory=0) as progress:
        al.datasets.download(entry.name, progress=progress)
    offer.empty()


@cached
def _dataset(name: str, files: list[Path]) -> al.io.Source:
    """`files` is in the key, so that a file that changes on disk is read again."""
    return al.datasets.source(name)


@cached
def _shared(name: str, files: list[Path]) -> al.io.Source:
    return al.io.read(files).using(name=name)


@cached
def _built(digest: str, options: dict[str, Any], _source: al.io.Source) -> tuple[al.Graph, str]:
    report = _source.report(**options)
    return report.graph, report.weighting


def _picked(
    key: str, source: al.io.Source, files: str | list[str], given: dict[str, Any], changes: dict[str, Any]
) -> Picked:
    graph, weighting = _built(source.digest, changes, source)
    return Picked(graph, key, files, given | changes, f"Edges are {weighting}.", key.startswith(workspace.PRIVATE))


def _read(picker: str, key: str, source: al.io.Source, files: str | list[str], given: dict[str, Any]) -> Picked:
    """Draw the controls for reading the graph, folded away under a line that sums it up."""
    summary = st.empty()
    with st.popover(
        "Weights and layers" if len(source.layer_names) > 1 else "Weights", icon=":material/tune:", width="stretch"
    ):
        changes = _weight_controls(picker, source)
    chosen = _picked(key, source, files, given, changes)
    usual = source.defaults.keep_self_loops
    if loops := chosen.graph.self_loop_count:
        label = f"Count its {loops:,} self-loops"
        about = ABOUT["keep_self_loops"]
        if settings.switch(_setting_name(picker, "loops"), label, default=usual, help=about) != usual:
            chosen = _picked(key, source, files, given, changes | {"keep_self_loops": not usual})
    graph, entry = chosen.graph, al.datasets.find(key)
    size = f"{graph.node_count:,} nodes, {graph.edge_count:,} edges, {len(graph.classes)} classes."
    summary.caption(text.markdown(f"{size} {chosen.caption} {entry.credit if entry else ''}"))
    visitor.this().picked[picker] = chosen
    return chosen


def _weight_controls(picker: str, source: al.io.Source) -> dict[str, Any]:
    """The options that the visitor has set otherwise than the source has them."""
    weight, logarithm, layers = (_setting_name(picker, setting) for setting in _READING)
    usual: dict[str, Any] = {"weight": source.options.weight or "", "log_weights": source.defaults.log_weights}
    columns = {name: weight_title(name) for name in (*source.weight_choices, usual["weight"])}
    chosen = {
        "weight": settings.choice(
            weight,
            "Weight of an edge",
            columns,
            default=usual["weight"],
            help=ABOUT["weight"],
        ),
        "log_weights": settings.switch(
            logarithm,
            "Take the logarithm",
            default=usual["log_weights"],
            help=ABOUT["log_weights"],
        ),
    }
    if len(source.layer_names) > 1:
        usual["layers"] = [edges.table.name for edges in source.chosen_layers(source.defaults.layers)]
        about = "One file of edges, or several added up. The nodes and the splits stay the same."
        chosen["layers"] = settings.choices(layers, "Layers", source.layer_names, default=usual["layers"], help=about)
        if not chosen["layers"]:
            raise al.InputError("Choose at least one layer.")
    return {option: value for option, value in chosen.items() if value != usual[option]}
