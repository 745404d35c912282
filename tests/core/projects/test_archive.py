"""A project as a file: every format that was ever written opens, with its choices and labels."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import assortlab as al
from assortlab.projects import Project, amended, pack, source, unpack

FORMAT_1 = Path(__file__).with_name("format-1.assortlab")
"""Never write this file again: it stands for the projects that users already have."""
KARATE = al.load("karate")


def classes(graph):
    return dict(zip(graph.ids, graph.label_names, strict=True))


def upload(data):
    return al.io.Upload("staff.assortlab", data)


def edited(**changes):
    packed = io.BytesIO()
    with zipfile.ZipFile(FORMAT_1) as old, zipfile.ZipFile(packed, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, json.dumps(json.loads(data) | changes) if name == "project.json" else data)
    return packed.getvalue()


def test_format_1_opens_with_its_files_choices_labels_and_sample():
    graph = source(FORMAT_1).graph()
    assert (graph.name, graph.edge_count, graph.weight.sum()) == ("Staff", 7, 40)
    assert classes(graph) == {
        "ann": "sales",
        "bo": None,
        "cy": "sales",
        "di": "design",
        "eve": "légal",
        "fay": None,
    }
    picked = dict(zip(graph.ids, graph.node_attributes["picked"], strict=True))
    assert {node: how for node, how in picked.items() if how} == {"cy": "suggested", "fay": "random sample"}


def test_options_override_the_stored_ones_and_labels_stay_with_their_column():
    assert set(source(FORMAT_1, weight="none").graph().weight) == {1}
    for graph in (source(FORMAT_1, label="floor").graph(), source(FORMAT_1).graph(label="floor")):
        assert (graph.classes, graph.labelled_count) == (("1", "2"), 6)


def test_packing_loses_nothing_but_the_owner_and_the_link():
    project, contents = unpack(FORMAT_1)
    assert unpack(upload(pack(replace(project, id="1", owner="ada", shared=True), contents))) == (project, contents)


def test_a_project_on_a_catalogue_graph_needs_no_files():
    project = Project(name="mine", dataset="karate").with_labels({"0": "Officer"}, {"0": "hand"}, "")
    assert classes(source(upload(pack(project, {}))).graph()) == classes(KARATE) | {"0": "Officer"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no AssortLab project"),
        (FORMAT_1.read_bytes()[:-30], "no AssortLab project"),
        (edited(format=2), "Upgrade"),
        (edited(name=3), "damaged"),
        (edited(name="\ud800"), "damaged"),
        (edited(options={"name": "x"}), "damaged"),
        (edited(generator={"no name": 1}), "damaged"),
        (edited(edits=[{"node": "a"}]), "damaged"),
        (edited(files=[{"name": "e.csv", "role": "edges", "sha256": "../x", "size": 1}]), "damaged"),
        (edited(files=[{"name": "e.csv", "role": "edges", "sha256": "0" * 64, "size": 1}]), "e.csv is missing"),
        (edited(options={"colour": 1}), "colour"),
        (edited(options={"features": "nodes.csv"}), "nodes.csv|features"),
    ],
    ids=range(12),
)
def test_a_faulty_file_gets_a_message(data, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "nodes.csv").write_text("id,age\nann,3\nbo,4\ncy,3\ndi,9\neve,1\nfay,2\n")
    with pytest.raises(al.InputError, match=message):
        source(upload(data)).graph()


NODES = st.sampled_from([*KARATE.ids[:6], "gone"])
STEPS = st.lists(st.dictionaries(NODES, st.sampled_from(["Officer", "new", "newer", None]), min_size=1), max_size=4)


@given(STEPS)
def test_the_last_edit_counts_and_undoing_restores(steps):
    project, expected, earlier = Project(name="karate"), classes(KARATE), []
    for labels in steps:
        earlier.append(project)
        project = project.with_labels(labels, dict.fromkeys(labels, "hand"), "club")
        expected |= {node: label for node, label in labels.items() if node != "gone"}
    graph = amended(KARATE, project, "club")
    assert classes(graph) == expected
    assert graph.class_sizes.all()
    assert graph.classes[:2] == KARATE.classes
    while earlier:
        project = project.without_edits(edit for edit in project.edits if edit.step == project.edits[-1].step)
        assert project == earlier.pop()
