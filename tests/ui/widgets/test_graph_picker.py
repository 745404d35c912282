"""Picking a graph: from the catalogue, the host's folder and a visitor's own."""

import pytest
from streamlit.testing.v1 import AppTest

import assortlab as al
from tests.support.dashboard import PATIENCE
from ui.server import workspace

EDGES = "source,target,weight\na,b,3\nb,c,1\nc,a,2\nc,d,9\nd,d,1\n"
NODES = "id,class\na,x\nb,x\nc,y\nd,y\n"


def script():
    import streamlit as st

    import assortlab as al
    from ui.server import shell, workspace
    from ui.widgets import graph_picker

    with shell.page("Explore"):
        if files := st.session_state.pop("files", None):
            uploads = [al.io.Upload(name, content.encode()) for name, content in files.items()]
            graph_picker.select(workspace.add(al.io.read(uploads)))
        st.session_state["picked"] = None
        graph_picker.pick_graph()
        st.session_state["picked"] = graph_picker.picked()


def opened(files=None, **link):
    app = AppTest.from_function(script, default_timeout=PATIENCE)
    app.query_params.update(link)
    app.session_state["files"] = files
    assert not app.run().exception
    return app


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
    assert workspace.sweep_tables() == {"study.csv": folder / "study.csv"}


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


def test_a_link_to_an_upload_shows_nobody_else_a_graph():
    owner = opened({"edges.csv": EDGES, "nodes.csv": NODES})
    assert (picked(owner).private, picked(owner).graph.edge_count) == (True, 4)
    namesake = opened({"edges.csv": EDGES + "a,d,1\n", "nodes.csv": NODES})
    namesake.run().query_params.update(owner.query_params)
    for other in (opened(**owner.query_params), namesake.run()):
        assert picked(other) is None
        assert "private graph" in other.error[0].value


def test_a_visitors_graphs_are_bounded(monkeypatch):
    monkeypatch.setenv("ASSORTLAB_VISITOR_MB", "1")
    app = opened({"edges.csv": "source,target\n" + "".join(f"a{i},b{i}\n" for i in range(30_000))})
    assert "allows each visitor 1 MB" in app.error[0].value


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
