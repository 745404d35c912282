"""Where a ranking's examples come from: a class, a list, or one of many sets. A project keeps them as marks."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import streamlit as st

import assortlab as al

from ... import graph_view
from ...server import settings, text, visitor, workspace
from ...server.cache import cached
from ...widgets import label_edits
from ...widgets.graph_picker import Picked

EXAMPLE, MEMBER = "example", "sets"
"""Kinds of marks. The second holds the names of a node's sets, one a line."""
_SOURCES = {"class": "A class", "list": "My own examples", "set": "One of many sets"}
_MOST_LISTED_IDS = 300


class Sought(NamedTuple):
    source: str
    name: str
    """Of the class or set."""
    positives: tuple[str, ...] | None
    """None for a class."""

    @property
    def checks(self) -> str:
        """The kind of mark that says whether a candidate was confirmed or rejected."""
        return f"checked for {self.source} {self.name}".strip()

    def column(self, picked: Picked) -> str | None:
        return picked.label_scope if self.source == "class" else None


def pick(picked: Picked) -> Sought | None:
    """Draw the controls. None until there is an example."""
    graph = picked.graph
    offered = {name: title for name, title in _SOURCES.items() if name != "class" or graph.labelled_count}
    has = {
        "list": picked.marks(EXAMPLE),
        "set": picked.marks(MEMBER) or picked.has_sets,
        "class": "class" in offered,
    }
    usual = next((name for name, present in has.items() if present), "list")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = settings.choice("like", "Find more like", offered, default=usual, widget=st.segmented_control)
        if source == "class":
            return _pick_class(graph)
        sought = _pick_set(picked) if source == "set" else None
    if source == "list":
        sought = _own_list(picked)
    _say_what_was_read(picked)
    return sought


def _pick_class(graph: al.Graph) -> Sought:
    sizes = {name: size for name, size in zip(graph.classes, graph.class_sizes.tolist(), strict=True) if size}
    titles = {name: f"{name} ({al.counted(sizes[name], 'node')})" for name in sorted(sizes, key=sizes.__getitem__)}
    return Sought("class", settings.choice("sought", "Class", titles, width=280), None)


def _own_list(picked: Picked) -> Sought | None:
    ids, is_picking = tuple(picked.marks(EXAMPLE)), settings.read("picking", False, settings.on_or_off)
    title = f"Your examples ({len(ids):,})" if ids else "Give a few examples"
    with st.expander(title, expanded=is_picking or not ids):
        left, right = st.columns(2, gap="medium")
        with left:
            _paste_box(picked, ids)
        with right:
            key = _uploader_key("examples")
            st.file_uploader("Or add a file that lists them", key=key, on_change=_add_file, args=(picked, key))
            st.caption(text.markdown(f"They are kept in a project of your own. {workspace.where_kept()}"))
        if settings.switch("picking", "Pick them in the picture"):
            _picking_picture(picked, ids)
    return Sought("list", "", ids) if ids and not is_picking else None


def _paste_box(picked: Picked, ids: tuple[str, ...]) -> None:
    key = f"pasted-{hash(ids)}"

    def save() -> None:
        _keep_examples(picked, al.ranking.pasted_ids(picked.graph, st.session_state[key]), replacing=ids)

    with st.form("examples-form", border=False):
        about = "Ids or names, on lines or between commas. Delete one to take it out."
        st.text_area("Paste their ids", "\n".join(ids), key=key, height=130, help=about)
        st.form_submit_button("Save the examples", key="save-examples", type="primary", on_click=save)


def _keep_examples(
    picked: Picked, given: Iterable[str], replacing: Iterable[str] = (), notes: Iterable[str] = ()
) -> None:
    nodes, unmatched = al.ranking.NodeFinder(picked.graph).match(given)
    _remember(notes, unmatched)
    if unmatched and not len(nodes):
        return
    marks: dict[str, str | None] = dict.fromkeys(replacing)
    marks |= dict.fromkeys(picked.graph.ids[nodes].tolist(), "yes")
    if marks:
        label_edits.mark(picked, {EXAMPLE: marks}, column=None, title="the examples")


def _add_file(picked: Picked, key: str) -> None:
    if file := _take_upload(key):
        with visitor.noting_failure():
            ids, notes = al.ranking.read_ids(picked.graph, file)
            _keep_examples(picked, ids, notes=notes)


def _picking_picture(picked: Picked, ids: tuple[str, ...]) -> None:
    graph, chosen = picked.graph, set(ids)
    roles = {node: "example" if node in chosen else "candidate" for node in graph.ids}

    def below(node: str | None) -> None:
        if node is None:
            st.caption("Click a node, or search for it. Switch picking off to see the list.")
        elif st.button(text.markdown(f"Take out {node}" if node in chosen else f"Add {node}"), key="pick-node"):
            label_edits.mark(picked, {EXAMPLE: {node: None if node in chosen else "yes"}}, column=None, title="a pick")
            st.rerun()

    graph_view.show_groups(graph.with_labels(roles), below=below, key="picking-picture")


@cached
def _catalogue_sets(graph: al.Graph, name: str) -> dict[str, list[str]]:
    return _matched(graph, al.ranking.read_sets(graph, name).members)[0]


def _matched(graph: al.Graph, members: dict[str, list[str]]) -> tuple[dict[str, list[str]], tuple[str, ...]]:
    """The sets that hold a node, by their nodes' own ids, and the ids that name none."""
    finder = al.ranking.NodeFinder(graph)
    found = {name: finder.match(ids) for name, ids in members.items()}
    unmatched = tuple(dict.fromkeys(node for each in found.values() for node in each.unmatched))
    return {name: graph.ids[each.nodes].tolist() for name, each in found.items() if len(each.nodes)}, unmatched


def sets_of(picked: Picked) -> dict[str, list[str]]:
    """The project's own sets, or else those that come with its dataset."""
    members: dict[str, list[str]] = {}
    for node, names in picked.marks(MEMBER).items():
        for name in names.split("\n"):
            members.setdefault(name, []).append(node)
    entry = picked.dataset
    return members or (_catalogue_sets(picked.graph, entry.name) if entry and entry.sets else {})


def _pick_set(picked: Picked) -> Sought | None:
    sets, sought = sets_of(picked), None
    if sets:
        titles = {name: f"{name} ({al.counted(len(sets[name]), 'node')})" for name in sorted(sets, key=str.casefold)}
        typical = sorted(titles, key=lambda name: len(sets[name]))[int(0.9 * len(sets))]
        name = settings.choice("set", "Set", titles, default=typical, width=360)
        sought = Sought("set", name, tuple(sets[name]))
    key = _uploader_key("sets")
    with st.popover("Upload other sets" if sets else "Upload the sets", icon=":material/upload:", key=f"{key}-menu"):
        layouts = {"": "Tell it from the file"} | al.ranking.LAYOUTS
        st.selectbox("What a line holds", layouts, format_func=layouts.__getitem__, key="sets-layout")
        label = "A table of nodes and their sets, a set a line, or GMT. It replaces the sets that are here."
        st.file_uploader(label, key=key, on_change=partial(_replace_sets, picked, key))
    return sought


def _replace_sets(picked: Picked, key: str) -> None:
    if (file := _take_upload(key)) is None:
        return
    with visitor.noting_failure():
        try:
            members, notes = al.ranking.read_sets(picked.graph, file, layout=st.session_state["sets-layout"] or None)
        except al.ranking.UnclearLayout as unclear:
            raise al.InputError(f"{unclear.doubt} Choose what a line holds, and upload it again.") from None
        sets, unmatched = _matched(picked.graph, members)
        _remember(notes, unmatched)
        names: dict[str, list[str]] = {}
        for name, ids in sets.items():
            for node in ids:
                names.setdefault(node, []).append(" ".join(name.split()))
        marks = dict.fromkeys(picked.marks(MEMBER)) | {node: "\n".join(own) for node, own in names.items()}
        if sets and label_edits.mark(picked, {MEMBER: marks}, column=None, title="the sets"):
            settings.write("set", None)


def _uploader_key(name: str) -> str:
    """A new key empties the box after each upload."""
    return f"{name}-file-{st.session_state.get('_ranking_uploads', 0)}"


def _take_upload(key: str) -> al.io.Upload | None:
    file = st.session_state[key]
    st.session_state["_ranking_uploads"] = st.session_state.get("_ranking_uploads", 0) + 1
    return None if file is None else al.io.Upload(file.name, file.getvalue())


def _remember(notes: Iterable[str], unmatched: tuple[str, ...]) -> None:
    st.session_state["_ranking_read"] = {"notes": list(notes), "unmatched": unmatched}


def _say_what_was_read(picked: Picked) -> None:
    """What came of the last paste or upload, until the project changes again."""
    last, now = st.session_state.get("_ranking_read"), (picked.name, picked.project and picked.project.digest)
    if not last or last.setdefault("project", now) != now:
        return
    if unmatched := last["unmatched"]:
        note = al.ranking.unmatched_note(unmatched, _MOST_LISTED_IDS)
        st.warning(text.markdown(note), icon=":material/search_off:")
    for note in last["notes"]:
        st.caption(text.markdown(note))
