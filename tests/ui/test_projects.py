"""Projects on the Data page: their files, names, links, copies and bounds."""

import os
from pathlib import Path
from urllib.parse import urlencode

import networkx as nx
import pytest

import assortlab as al
from tests.support.dashboard import ROOT, app_test
from tests.support.files import CLASSES, EDGE_TEXT, EDGES, NODE_TEXT, classes_of, contents, edges_of
from tests.support.uploads import graph, press, stored, uploaded
from ui.server import workspace

OTHER = {"other.csv": "source,target\nann,di\n"}
SAMPLE = ROOT / "tests/core/projects/format-1.assortlab"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ASSORTLAB_PROJECTS", str(tmp_path / "projects"))
    return tmp_path / "projects"


def reloaded(app, page="Data"):
    """A new session in the same browser."""
    again = app_test(page, run=False, **app.query_params)
    again.session_state["_secret"] = app.session_state["_secret"]
    assert not again.run().exception
    return again


def listed(app):
    return [button.label for button in app.sidebar.button]


def files_on(folder):
    return [path for path in Path(folder).rglob("*") if path.is_file() and path.name != "lock"]


def test_the_bare_address_leads_to_ones_own_projects():
    app = uploaded(EDGE_TEXT)
    address = app.query_params.pop("dataset")
    links = [link.proto.query_string for link in reloaded(app, "Explore").get("page_link")]
    assert urlencode({"dataset": address, "afresh": 1}, doseq=True) in links


def test_files_and_choices_outlive_a_reload_at_one_address():
    app = uploaded(EDGE_TEXT)
    address = app.query_params["dataset"]
    app = uploaded(nodes=NODE_TEXT, app=reloaded(app))
    assert contents(graph(app)) == (EDGES, CLASSES)
    app.selectbox("import_weight").set_value("none").run()
    app.text_input("project-name").set_value("*Office*").run()
    app = reloaded(app)
    assert (app.query_params["dataset"], listed(app)) == (address, [r"\*Office\*"])
    assert (app.selectbox("import_weight").value, set(graph(app).weight)) == ("none", {1})
    assert app.selectbox("import_id").value == "id"
    assert not any(box.value for box in app.file_uploader)


@pytest.mark.parametrize(
    ("answer", "projects", "edges"),
    [
        ("Start a new project", ["edges", "other"], {("ann", "di")}),
        ("Replace edges.csv", ["edges"], {("ann", "di")}),
        ("Add to this project", ["edges"], {*EDGES, ("ann", "di")}),
        ("Cancel", ["edges"], set(EDGES)),
    ],
)
def test_other_edges_change_nothing_until_the_visitor_says_what_they_are(answer, projects, edges):
    app = uploaded(OTHER, app=uploaded(EDGE_TEXT, NODE_TEXT))
    assert edges_of(graph(app)) == EDGES
    press(app, answer)
    assert (listed(app), set(edges_of(graph(app)))) == (projects, edges)
    assert classes_of(graph(app)) == (CLASSES if len(projects) == 1 else {"ann": None, "di": None})


def test_a_project_file_opens_and_keeps_its_labels_when_its_nodes_are_replaced():
    app = uploaded({"staff.assortlab": SAMPLE.read_bytes()})
    assert graph(app).digest == al.projects.source(SAMPLE).graph().digest
    press(uploaded(nodes="id,team\nann,sales\ndi,design\nfay,design\n", app=app), "Replace nodes.csv")
    assert [classes_of(graph(app))[node] for node in ("cy", "eve", "fay")] == ["sales", "légal", "design"]
    assert press(app, "Remove it").query_params["dataset"]
    assert (stored(app)[0].file_names("nodes"), len(stored(app)[0].labels("team"))) == ([], 3)


def test_a_link_is_read_only_can_be_copied_and_can_be_taken_back():
    owner = uploaded(EDGE_TEXT, NODE_TEXT)
    link = {"dataset": owner.query_params["dataset"]}
    other = app_test("Data", **link)
    assert ("is not shared" in other.error[0].value, listed(other)) == (True, [])
    press(owner, "Share a read-only link")
    assert link["dataset"].replace(":", "%3A") in owner.code[0].value
    assert other.run().text_input("project-name").disabled
    assert not {"Delete for good", "Take the link back"} & {button.label for button in other.button}
    assert not other.selectbox
    assert contents(graph(press(other, "Make a copy"))) == (EDGES, CLASSES)
    assert not stored(other)[0].shared
    late = app_test("Data", **link)
    press(owner, "Take the link back")
    assert "is not shared" in press(late, "Make a copy").error[0].value
    assert listed(late) == []


@pytest.mark.parametrize(
    "edges, named",
    [(EDGE_TEXT, "their weights, the"), ("source,target,type\nann,bo,call\nbo,cy,dispute\n", "weights and types")],
)
def test_the_share_box_says_when_readers_get_the_types_of_edges(edges, named):
    app = uploaded({"edges.csv": edges}, {"nodes.csv": NODE_TEXT})
    said = [part.value for part in (*app.markdown, *app.caption) if "They get" in part.value]
    assert said and all(named in sentence for sentence in said)


def test_a_deleted_project_leaves_nothing_and_a_damaged_one_can_be_deleted(folder):
    app = press(uploaded(EDGE_TEXT), "Make a copy")
    assert listed(app) == ["edges", "edges 2"]
    project = stored(app)[0]
    (folder / project.owner / project.id / "project.json").write_text("{")
    assert "damaged" in app.run().error[0].value
    assert edges_of(graph(press(press(app, "Delete for good"), "edges"))) == EDGES
    assert (listed(press(app, "Delete for good")), files_on(folder)) == ([], [])


def test_an_account_owns_its_projects_in_any_browser_and_under_any_address(monkeypatch):
    monkeypatch.setenv("ASSORTLAB_PUBLIC", "1")

    def signed_in(subject, address):
        app = app_test("Data", run=False)
        app.secrets.update({"auth": {"client_id": "x"}, "access": {"issuers": ["https://lab.okta.com"]}})
        app.user = {"is_logged_in": True, "iss": "https://lab.okta.com", "sub": subject, "email": address}
        return app.run()

    assert stored(uploaded(EDGE_TEXT, app=signed_in("1", "ada@lab.test")))
    assert "edges" in listed(signed_in("1", "lovelace@lab.test"))
    assert "edges" not in listed(signed_in("2", "ada@lab.test"))


def test_a_public_server_keeps_projects_in_memory_for_a_stated_time_unless_its_host_asks(folder, monkeypatch):
    monkeypatch.setenv("ASSORTLAB_PUBLIC", "1")
    app = app_test("Data")
    assert any("writes no project to disk" in each.value and "60 minutes" in each.value for each in app.caption)
    app = reloaded(uploaded(EDGE_TEXT, NODE_TEXT, app))
    assert (listed(app), "is ready" in app.success[0].value, folder.exists()) == (["edges"], True, False)
    monkeypatch.setenv("ASSORTLAB_MEMORY_MINUTES", "0")
    monkeypatch.setattr(workspace, "_SHORTEST_LIFETIME", 0)
    assert workspace.expire(in_use=())
    assert "forgets a project after" in app.run().error[0].value
    monkeypatch.setenv("ASSORTLAB_STORE_PROJECTS", "1")
    assert edges_of(graph(uploaded(EDGE_TEXT))) == EDGES


def test_past_the_quota_nothing_is_saved_and_the_page_says_why(monkeypatch):
    app = uploaded(EDGE_TEXT)
    monkeypatch.setenv("ASSORTLAB_VISITOR_MB", "1")
    assert "allows each visitor 1 MB" in uploaded(nodes=NODE_TEXT + "\n" * 10**6, app=app).error[0].value
    monkeypatch.setenv("ASSORTLAB_VISITOR_MB", "0")
    assert "Nothing was saved" in app.selectbox("import_weight").set_value("none").run().error[0].value
    assert edges_of(graph(app)) == EDGES


def test_a_question_about_a_graph_in_the_hosts_folder_can_be_answered(tmp_path, monkeypatch):
    (tmp_path / "club.csv").write_text("person,friend\nann,bo\n")
    monkeypatch.setenv("ASSORTLAB_FOLDER", str(tmp_path))
    app = app_test("Predict", dataset="shared:club")
    assert app.warning[0].value
    assert not any("--" in message.value for message in (*app.warning, *app.error))
    press(app, "Answer on the Data page").switch_page("pages/data.py")
    assert edges_of(graph(press(reloaded(app), "A header"))) == {("ann", "bo"): 1}


def test_nodes_can_be_added_to_a_graph_of_the_host_and_predict_opens_that_very_project(tmp_path, monkeypatch):
    (tmp_path / "club.csv").write_text(EDGE_TEXT)
    monkeypatch.setenv("ASSORTLAB_FOLDER", str(tmp_path))
    app = press(app_test("Data", dataset="shared:club"), "Make “club” a project of yours")
    address = uploaded(nodes="id,class\nann,x\ndi,y\n", app=app).query_params["dataset"]
    assert graph(app).labelled_count == 2
    assert press(app, "Predict the rest").selectbox("dataset").value == address


def test_with_a_read_only_home_projects_stay_in_memory(tmp_path, monkeypatch):
    monkeypatch.delenv("ASSORTLAB_PROJECTS")
    monkeypatch.setattr(al.projects, "default_folder", lambda: tmp_path / "data")
    monkeypatch.setattr(os, "access", lambda path, mode, usual=os.access: path != tmp_path and usual(path, mode))
    app = uploaded(EDGE_TEXT, NODE_TEXT)
    assert any("writes no project to disk" in caption.value for caption in app.caption)
    assert (listed(app), files_on(tmp_path)) == (["edges"], [])


def test_a_generated_graph_becomes_one_project_with_the_same_graph():
    model = {"sbm_size_A": 50, "sbm_size_B": 100, "sbm_degree": 2, "tab": "generate"}
    app = press(app_test("Data", **model), "Explore this graph")
    made = al.datasets.block_model(**stored(app)[0].generator)
    assert (list(graph(app).ids), contents(graph(app))) == (list(made.ids), contents(made))
    address = app.query_params["dataset"]
    app.query_params.clear()
    app.query_params.update(model)
    assert press(reloaded(app), "Explore this graph").query_params["dataset"] == address


def test_the_catalogue_shows_every_dataset_with_its_credit():
    shown = ""
    for group in {entry.group for entry in al.datasets.catalogue().values()}:
        app = app_test("Data", tab="catalogue", collection=group)
        shown += "".join(element.value for element in (*app.markdown, *app.caption))
    assert all(f"`{name}`" in shown for name in al.datasets.catalogue())
    assert shown.count("Credit: ") == len(al.datasets.catalogue())


def test_the_generator_shows_what_it_made_beside_what_was_asked():
    app = app_test("Data", tab="generate", sbm_size_A=200, sbm_size_B=200, sbm_degree=6, sbm_closure=0.3)
    made = al.datasets.block_model(sizes=[200, 200], degree=6, closure=0.3).to_networkx()
    shown = "".join(part.value for part in app.markdown)
    assert f"| Clustering | 0.30 | {nx.transitivity(made):.2f} |" in shown
    assert f"| Mean degree | 6.00 | {2 * made.size() / len(made):.2f} |" in shown
