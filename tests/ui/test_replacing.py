"""Next month's files on the Data page: what lasts, what is refused, what changed, and the way back."""

import pytest

import assortlab as al
from tests.support.dashboard import app_test
from tests.support.files import classes_of, edges_of
from tests.support.uploads import graph, press, stored, uploaded
from ui.server import workspace

EDGES = "source,target,calls,minutes\nann,bo,2,9\nbo,cy,3,9\ncy,di,1,9\ndi,eve,4,9\neve,fay,5,9\n"
NODES = "id,class,age,salary\nann,x,31,5.5\nbo,x,45,7.5\ncy,,31,5.5\ndi,y,52,6.5\neve,y,45,7.5\nfay,,52,5.5\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ASSORTLAB_PROJECTS", str(tmp_path))
    return tmp_path


@pytest.fixture
def app():
    app = uploaded(EDGES, NODES)
    app.selectbox("import_weight").set_value("calls").run()
    app.checkbox("import_directions").check().run()
    next(box for box in app.checkbox if box.label.startswith("salary")).uncheck().run()
    return app


def choices(app):
    found = graph(app)
    return edges_of(found)["ann", "bo"], found.directions, list(found.features.columns) if found.features else []


def label(app, labels, column="class"):
    project = stored(app)[0]
    store = al.projects.FolderStore(al.projects.default_folder(), quota=10**6, capacity=10**6)
    store.update(project.owner, project.id, lambda now: now.with_labels(labels, dict.fromkeys(labels, "hand"), column))


def test_a_choice_lasts_as_long_as_what_it_names_and_a_new_column_comes_unticked(app):
    press(uploaded({"february.csv": EDGES.replace("bo,2", "bo,7")}, app=app), "Replace edges.csv")
    assert choices(app) == (7, True, ["age"])
    wider = "".join(f"{line},{'diagnosis' if not row else row % 2}\n" for row, line in enumerate(NODES.splitlines()))
    press(uploaded(nodes=wider, app=app), "Replace nodes.csv")
    assert choices(app) == (7, True, ["age"])
    press(
        uploaded(EDGES.replace("calls", "weight"), NODES.replace("age", "years"), app),
        "Replace february.csv, nodes.csv",
    )
    assert choices(app) == (2, True, [])


@pytest.mark.parametrize("bad", [b"\n", b"source,target,calls\n", b"\x89PNG\r\n\x1a\n\0\0\0"])
def test_a_file_that_cannot_be_read_replaces_nothing(app, bad):
    before = stored(app)
    assert "Nothing was changed" in press(uploaded(bad, app=app), "Replace edges.csv").error[0].value
    assert stored(app) == before
    assert not any(box.value for box in app.file_uploader)


def test_a_replacement_says_what_changed_and_can_be_undone_and_redone(app):
    label(app, {"cy": "x", "fay": "y", "ann": "y"})
    before = graph(app).digest
    edges = EDGES.replace("eve,fay,5", "eve,gus,5").replace("bo,2", "bo,7")
    nodes = NODES.replace("fay,", "gus,").replace("cy,,", "cy,y,").replace("di,y", "di,x")
    press(uploaded(edges, nodes, app), "Replace edges.csv, nodes.csv")
    rows = next(table.value for table in app.dataframe if "other_node" in table.value)
    assert sorted(map(tuple, rows.to_numpy())) == [
        ("edge added", "eve", "gus", "", "5.0"),
        ("edge removed", "eve", "fay", "5.0", ""),
        ("label changed in the files", "di", "", "y", "x"),
        ("label in conflict", "cy", "", "x", "y"),
        ("label kept", "ann", "", "y", "y"),
        ("label without its node", "fay", "", "y", ""),
        ("node added", "gus", "", "", ""),
        ("node removed", "fay", "", "", ""),
        ("weight changed", "ann", "bo", "2.0", "7.0"),
    ]
    after = graph(app).digest
    assert graph(press(app, "Undo replacing edges.csv, nodes.csv")).digest == before
    assert graph(press(app, "Redo replacing edges.csv, nodes.csv")).digest == after
    assert classes_of(graph(press(app, "Take the files' labels")))["cy"] == "y"
    now = graph(app).digest
    project, contents = stored(press(app, "Clear it for good"))
    assert (len(contents), project.last_step("class"), graph(app).digest) == (2, None, now)


def test_what_changed_covers_files_that_were_replaced_one_after_the_other(app):
    def changes():
        return set(next(table.value for table in app.dataframe if "other_node" in table.value)["change"])

    edges = EDGES + "fay,gus,1,9\n"
    press(uploaded(edges, app=app), "Replace edges.csv")
    press(uploaded(nodes=NODES.replace("di,y", "di,x"), app=app), "Replace nodes.csv")
    assert changes() >= {"node added", "edge added", "label changed in the files"}
    assert app.expander[0].label == "What changed by replacing edges.csv and replacing nodes.csv"
    press(uploaded(nodes=NODES, app=app), "Replace nodes.csv")
    assert "node added" not in changes()


def test_a_replacement_lists_the_predictions_that_changed():
    ring = [f"{team}{number},{team}{(number + 1) % 8}\n" for team in "ab" for number in range(8)]
    nodes = "id,class\n" + "".join(f"{team}{number},{team}\n" for team in "ab" for number in range(8)) + "new,\n"
    months = ["source,target\n" + "".join(ring) + f"new,{team}1\nnew,{team}2\n" for team in "ab"]
    app = press(uploaded(months[1], app=uploaded(months[0], nodes)), "Replace edges.csv")
    rows = next(table.value for table in app.dataframe if "other_node" in table.value)
    assert rows[rows["change"] == "prediction changed"].to_numpy().tolist() == [
        ["prediction changed", "new", "", "a", "b"]
    ]


def test_labels_given_without_a_class_column_wait_until_they_are_wanted_under_one():
    app = uploaded(EDGES)
    label(app, {"ann": "y"}, "")
    assert classes_of(graph(uploaded(nodes=NODES, app=app)))["ann"] == "x"
    assert classes_of(graph(press(app, "Use them here")))["ann"] == "y"


def test_the_link_in_the_terminal_opens_every_project_and_no_other_token_does(monkeypatch):
    monkeypatch.setenv("ASSORTLAB_TOKEN", "right")
    address = uploaded(EDGES, NODES).query_params["dataset"]
    stranger = app_test("Data", dataset=address, token="wröng")
    assert ["earlier start" in stranger.error[0].value, "in its terminal" in stranger.error[1].value] == [True, True]
    host = app_test("Data", dataset=address, token="right")
    assert (dict(host.query_params), list(host.error)) == ({"dataset": address}, [])
    host.text_input("project-name").set_value("mine").run()
    later = app_test("Data", run=False)
    later.session_state["_secret"] = host.session_state["_secret"]
    assert [button.label for button in later.run().sidebar.button] == ["mine"]
    monkeypatch.setenv("ASSORTLAB_PUBLIC", "1")
    monkeypatch.setenv("ASSORTLAB_STORE_PROJECTS", "1")
    assert not later.run().sidebar.button
    assert not app_test("Data", token="right").sidebar.button


def test_the_systems_own_files_do_not_break_a_hosts_folder(tmp_path, monkeypatch):
    (club := tmp_path / "shared" / "club").mkdir(parents=True)
    for name in ("edges.csv", "desktop.ini", "Thumbs.db", "edges.csv~", "../Desktop.ini"):
        (club / name).write_text(EDGES)
    monkeypatch.setenv("ASSORTLAB_FOLDER", str(club.parent))
    assert workspace.shared_graphs() == {"club": [club / "edges.csv"]}
