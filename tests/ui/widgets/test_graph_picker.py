"""Picking a graph: from the catalogue, the host's folder and a visitor's own."""

from functools import partial

import pytest
from streamlit.testing.v1 import AppTest

import assortlab as al
from tests.support.dashboard import PATIENCE
from tests.support.uploads import stored
from ui.server import workspace
from ui.widgets import graph_picker, label_edits

EDGES = "source,target,weight\na,b,3\nb,c,1\nc,a,2\nc,d,9\nd,d,1\n"
NODES = "id,class\na,x\nb,x\nc,y\nd,y\n"


def script():
    import streamlit as st

    from ui.server import shell
    from ui.widgets import graph_picker

    with shell.page("Explore"):
        st.session_state["picked"] = None
        graph_picker.pick_graph()
        st.session_state["picked"] = graph_picker.picked()
        st.button("Act", key="act", on_click=lambda: st.session_state["action"]())


def opened(secret=None, **link):
    app = AppTest.from_function(script, default_timeout=PATIENCE)
    app.query_params.update(link)
    if secret:
        app.session_state["_secret"] = secret
    assert not app.run().exception
    return app


def act(app, action, *arguments, **options):
    """Call this from a button's callback, as pages do."""
    app.session_state["action"] = partial(action, *arguments, **options)
    assert not app.button("act").click().run().exception
    return picked(app)


def label(app, labels, **options):
    return act(app, label_edits.add, picked(app), labels, **options)


def classes(chosen):
    return dict(zip(chosen.graph.ids, chosen.graph.label_names, strict=True))


def picked(app):
    return app.session_state["picked"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "shared"
    (folder / "phones").mkdir(parents=True)
    files = {
        "club-edges.csv": EDGES,
        "club-nodes.csv": NODES,
        "phones/calls.csv": "source,target\na,b\nb,c\n",
        "phones/messages.csv": "source,target\nc,d\n",
        "phones/nodes.csv": NODES,
        "study.csv": "dataset,score,classifier,ratio,runs\n",
        "study.csv.cells": "",
        "running.csv.cells": "",
        "study.toml": "",
        "README.txt": "",
        "../outside.csv": EDGES,
    }
    for name, content in files.items():
        (folder / name).write_text(content)
    monkeypatch.setenv("ASSORTLAB_FOLDER", str(folder))
    return folder


def test_it_opens_on_digits_with_the_credit():
    app = opened()
    assert picked(app).graph.digest == al.load("digits").digest
    assert "Alpaydin" in app.sidebar.caption[0].value
    assert "loops" not in [toggle.key for toggle in app.toggle]


def test_the_hosts_folder_holds_graphs_and_sweeps(folder):
    assert {name: len(files) for name, files in workspace.shared_graphs().items()} == {"club": 2, "phones": 3}
    assert workspace.sweep_tables() == {name: folder / name for name in ("running.csv.cells", "study.csv")}


@pytest.mark.parametrize(
    ("link", "weights"),
    [
        ({"dataset": "shared:club"}, [3, 2, 1, 9]),
        ({"dataset": "shared:club", "weight": "none"}, [1, 1, 1, 1]),
        ({"dataset": "shared:club", "loops": "true"}, [3, 2, 1, 9, 1]),
        ({"dataset": "shared:club", "log_weights": "true"}, [1.386, 1.099, 0.693, 2.303]),
        ({"dataset": "shared:phones"}, [1, 1, 1]),
        ({"dataset": "shared:phones", "layers": "messages.csv"}, [1]),
    ],
)
def test_a_link_says_how_the_graph_is_read_and_load_can_repeat_it(folder, monkeypatch, link, weights):
    chosen = picked(opened(**link))
    assert chosen.graph.weight == pytest.approx(weights, abs=1e-3)
    monkeypatch.chdir(folder / "phones" if "phones" in link["dataset"] else folder)
    assert al.load(chosen.source, **chosen.options).structure_digest == chosen.graph.structure_digest


def test_a_file_that_the_host_changes_is_read_again(folder):
    app = opened(dataset="shared:club")
    (folder / "club-edges.csv").write_text(EDGES + "a,d,4\n")
    assert picked(app.run()).graph.edge_count == 5


def test_the_weight_of_one_graph_is_not_carried_to_the_next(folder):
    app = opened(dataset="shared:club", weight="none").selectbox(key="dataset").select("karate").run()
    assert picked(app).graph.digest == al.load("karate").digest
    assert app.query_params == {"dataset": "karate"}


@pytest.mark.parametrize(
    "name", ["{outside}", "shared:{outside}", "shared:../outside", "shared:../outside.csv", "", "\0"]
)
def test_no_link_makes_the_server_read_a_path(folder, name):
    app = opened(dataset=name.format(outside=folder.parent / "outside.csv"))
    assert picked(app) is None
    assert "There is no graph called" in app.error[0].value
    assert picked(app.selectbox(key="dataset").select("digits").run()).name == "digits"


@pytest.mark.parametrize(("key", "node"), [("karate", "0"), ("shared:club", "a")])
def test_the_first_label_makes_a_project_that_is_read_alike_and_can_be_loaded(folder, monkeypatch, key, node):
    app = opened(dataset=key, log_weights="true", node=node)
    before = picked(app)
    after = label(app, {node: "new"}, chosen="suggested")
    assert classes(after) == classes(before) | {node: "new"}
    assert after.graph.structure_digest == before.graph.structure_digest
    assert (after.added[node].chosen, after.original.label_digest) == ("suggested", before.graph.label_digest)
    assert dict(app.query_params) == {"dataset": after.name, "node": node}
    (folder / after.source).write_bytes(al.projects.pack(*stored(app)))
    monkeypatch.chdir(folder)
    assert al.projects.source(after.source, **after.options).graph().digest == after.graph.digest
    assert classes(act(app, label_edits.undo, after)) == classes(before)
    assert picked(app).project.steps == ()
    assert classes(act(app, label_edits.redo, picked(app))) == classes(after)


def test_two_tabs_lose_no_label_and_each_undoes_what_it_showed():
    one = opened(dataset="karate")
    label(one, {"0": "a"})
    other = opened(one.session_state["_secret"], **one.query_params)
    label(one, {"1": "b"})
    label(other, {"2": "c"})
    act(other, label_edits.set_samples, picked(other), [al.projects.StoredSample(["5", "6"])])
    last = act(one, label_edits.undo, picked(one))
    assert {node: edit.label for node, edit in last.added.items()} == {"0": "a", "2": "c"}
    assert list(last.graph.ids[last.graph.provenance.drawn]) == ["5", "6"]


def test_a_label_that_cannot_be_kept_gets_a_message_and_changes_nothing(monkeypatch):
    app = opened(dataset="karate")
    assert label(app, {"nobody": "a"}).project is None
    assert "no node 'nobody'" in app.error[0].value
    monkeypatch.setattr(al.limits, "CLASSES", 3)
    assert label(app, {"0": "a", "1": "b"}).project is None
    assert "the limit is 3" in app.error[0].value


def test_a_project_is_private_and_a_label_on_a_shared_one_goes_into_a_copy():
    owner = opened(dataset="karate")
    original = label(owner, {"0": "a"})
    other = opened(**owner.query_params)
    assert picked(other) is None
    assert "belongs to another browser" in other.error[0].value
    act(owner, workspace.share, original.project, True)
    assert (picked(other.run()).read_only, picked(other).graph.digest) == (True, original.graph.digest)
    assert set(label(other, {"1": "b"}).added) == {"0", "1"}
    assert set(picked(owner.run()).added) == {"0"}


def test_another_column_can_be_the_class_and_has_labels_of_its_own(folder, monkeypatch):
    (folder / "club-nodes.csv").write_text("id,class,town\na,x,p\nb,x,q\nc,y,Unknown\nd,y,q\n")
    app = opened(dataset="shared:club")
    assert picked(app).class_choices == ["class", "town"]
    act(app, graph_picker.set_class, "town")
    chosen = act(app, graph_picker.treat_as_missing, "Unknown")
    assert classes(chosen) == {"a": "p", "b": "q", "c": None, "d": "q"}
    monkeypatch.chdir(folder)
    assert al.load(chosen.source, **chosen.options).label_digest == chosen.graph.label_digest
    assert classes(label(app, {"c": "p"}))["c"] == "p"
    assert classes(act(app, graph_picker.set_class, "class"))["c"] == "y"


def test_features_directions_and_bins_are_switched_in_the_picker_and_load_repeats_them(folder, monkeypatch):
    rows = "".join(f"n{number},{'xy'[number % 2]},{20 + number % 7}\n" for number in range(40))
    (folder / "ring-nodes.csv").write_text("id,class,age\n" + rows)
    (folder / "ring-edges.csv").write_text("from,to\n" + "".join(f"n{n},n{(n + 1) % 40}\n" for n in range(40)))
    monkeypatch.chdir(folder)

    def checked(chosen):
        assert al.load(chosen.source, **chosen.options).structure_digest == chosen.graph.structure_digest
        assert al.load(chosen.source, **chosen.options).label_digest == chosen.graph.label_digest
        return chosen.graph

    app = opened(dataset="shared:ring", features="false")
    assert (picked(app).graph.features, picked(app).graph.arcs) == (None, None)
    graph = checked(picked(app.toggle("features").set_value(True).run().toggle("directions").set_value(True).run()))
    assert (list(graph.features.columns), graph.arcs.nnz) == (["age"], 40)
    assert "With 1 feature and directions." in app.sidebar.caption[0].value
    assert len(checked(act(app, graph_picker.set_class, "age", bins=3)).classes) == 3
    assert sorted(checked(act(app, graph_picker.set_class, "age", bins=[20.5])).class_sizes) == [6, 34]
    assert picked(app.selectbox("class").select("class").run()).graph.classes == ("x", "y")
    assert checked(picked(opened(dataset="fly-left", directions="false"))).arcs is None


def test_a_dataset_is_downloaded_only_on_request(monkeypatch, tmp_path):
    asked = []

    def download(name, **_):
        asked.append(name)
        raise al.InputError("The connection failed.")

    monkeypatch.delenv("ASSORTLAB_DATA", raising=False)
    monkeypatch.setenv("ASSORTLAB_CACHE", str(tmp_path))
    monkeypatch.setattr("assortlab.datasets.storage._fetch", lambda entry, file: download(entry.name))
    app = opened(dataset="football")
    assert (asked, picked(app)) == ([], None)
    assert app.button[0].click().run().error[0].value == "The connection failed."
    assert asked == ["football"]
