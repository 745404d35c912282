"""A project as a file: every format that was ever written opens, with its choices and labels."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import assortlab as al
from assortlab.projects import Project, StoredSample, amended, pack, samples, source, unpack, with_samples

FORMAT_1 = Path(__file__).with_name("format-1.assortlab")
"""Never write this file again: it stands for the projects that users already have."""
KARATE = al.load("karate")


def classes(graph):
    return dict(zip(graph.ids, graph.label_names, strict=True))


def upload(data):
    return al.io.Upload("staff.assortlab", data)


def edited(**changes):
    packed = io.BytesIO()
    with zipfile.ZipFile(FORMAT_1) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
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
    picked = dict(zip(graph.ids, graph.provenance.marks(graph.to_predict), strict=True))
    assert {node: how for node, how in picked.items() if how} == {"cy": "suggested", "fay": "random sample"}


def test_options_override_the_stored_ones_and_labels_stay_with_their_column():
    assert set(source(FORMAT_1, weight="none").graph().weight) == {1}
    for graph in (source(FORMAT_1, label="floor").graph(), source(FORMAT_1).graph(label="floor")):
        assert (graph.classes, graph.labelled_count) == (("1", "2"), 6)


def test_packing_loses_nothing_but_the_owner_and_the_link():
    project, contents = unpack(FORMAT_1)
    assert unpack(upload(pack(replace(project, id="1", owner="ada", shared=True), contents))) == (project, contents)


def test_a_project_on_a_catalogue_graph_needs_no_files():
    project = Project(name="mine", dataset="karate").with_labels({"0": "Officer"}, {"0": "hand"}, "club")
    assert classes(source(upload(pack(project, {}))).graph()) == classes(KARATE) | {"0": "Officer"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no AssortLab project"),
        (FORMAT_1.read_bytes()[:-30], "no AssortLab project"),
        (edited(format=3), "Upgrade"),
        (edited(name=3), "damaged"),
        (edited(name="\ud800"), "damaged"),
        (edited(options={"name": "x"}), "damaged"),
        (edited(generator={"no name": 1}), "damaged"),
        (edited(edits=[{"node": "a"}]), "damaged"),
        (edited(files=[{"name": "e.csv", "role": "edges", "sha256": "../x", "size": 1}]), "damaged"),
        (edited(files=[{"name": "e.csv", "role": "edges", "sha256": "0" * 64, "size": 1}]), "e.csv is missing"),
        (edited(options={"label": ["team"]}), "damaged.*label"),
        (edited(options={"weight": {"a": 1}}), "damaged.*weight"),
        (edited(options={"split": 3}), "damaged.*split"),
        (edited(edits=[{}] * 2_000_000), "larger than any project's"),
        (edited(options={"colour": 1}), "colour"),
        (edited(options={"features": "nodes.csv"}), "nodes.csv|features"),
    ],
    ids=range(16),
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
        project = project.undo(project.last_step("club"))
        assert project.steps == earlier.pop().steps
    while step := project.next_step("club"):
        project = project.redo(step)
    assert classes(amended(KARATE, project, "club")) == expected


def test_a_list_and_a_project_add_labels_alike():
    labels = {"0": "Absent", "1": "Officer"}
    project = Project(name="karate").with_labels(labels, dict.fromkeys(labels, "hand"), "club")
    listed = al.add_labels(KARATE, pd.DataFrame({"node": list(labels), "label": list(labels.values())}))
    assert listed.digest == amended(KARATE, project, "club").digest


def test_a_label_belongs_to_one_class_column_even_if_there_was_none():
    project, contents = unpack(FORMAT_1)
    packed = upload(pack(project.with_labels({"ann": "x"}, {"ann": "hand"}, ""), contents))
    found = [classes(source(packed, label=column).graph())["ann"] for column in ("none", "team", "floor")]
    assert found == ["x", "sales", "1"]


def test_a_label_of_format_1_without_a_column_goes_to_the_one_that_its_project_shows():
    edit = {"node": "ann", "label": "x", "chosen": "hand", "step": 1, "column": ""}
    chosen = upload(edited(edits=[edit]))
    assert [classes(source(chosen, label=column).graph())["ann"] for column in ("team", "floor")] == ["x", "1"]
    guessed = upload(edited(files=[], dataset="karate", options={}, edits=[edit | {"node": "0"}]))
    assert classes(source(guessed).graph())["0"] == "x"


def test_a_large_description_of_format_1_is_not_taken_for_a_damaged_one():
    edit = {"label": "a long name of a class " * 3, "chosen": "suggested", "step": 1, "column": "a long title " * 5}
    project, _ = unpack(upload(edited(edits=[{"node": f"{number:06}", **edit} for number in range(50_000)])))
    assert len(project.labels(edit["column"])) == 50_000


def test_marks_samples_and_answers_are_kept_and_withdrawn():
    first, second = StoredSample(["1"], ["1", "2", "3"], 3), StoredSample(["4"], ["4", "5"], 2, declared=True)
    project = with_samples(Project(name="mine", dataset="karate"), [first, second], "club", title="two samples")
    project = project.with_marks({"checked": {"1": "yes", "2": "no"}}, title="2 rows").with_answer("leaks", "age", True)
    project, _ = unpack(upload(pack(project.with_marks({"checked": {"1": None}}, title="1 row"), {})))
    assert (project.marks("checked"), project.answer("leaks", "age")) == ({"2": "no"}, True)
    assert (samples(project, "club"), samples(project, "town")) == ([first, second], [])
    project = with_samples(project, [second], "club", title="discarding")
    assert samples(project, "club") == [second]
    assert samples(project.undo(project.last_step("club")), "club") == [first, second]
