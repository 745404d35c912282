"""The Data page, driven with AppTest."""

import json

import pytest

import assortlab as al
from tests.support.files import CLASSES, EDGE_TEXT, EDGES, NODE_TEXT, classes_of, contents, edges_of, upload, workbook
from tests.support.uploads import graph, press, stored, uploaded
from ui.data import guide

TEAMS = "id,team,floor\nann,x,1\nbo,x,2\ncy,y,1\ndi,y,Unknown\n"


def test_the_examples_on_offer_can_be_predicted():
    app = uploaded(guide._EDGES, guide._NODES)
    assert (graph(app).node_count, graph(app).labelled_count) == (6, 4)
    assert app.button("predict_upload")


def test_a_node_table_added_later_replaces_the_unlabelled_graph():
    app = uploaded(EDGE_TEXT)
    assert "No node has a class yet" in app.info[0].value
    assert contents(graph(uploaded(None, NODE_TEXT, app))) == (EDGES, CLASSES)


def test_both_files_may_be_dropped_on_one_side():
    assert contents(graph(uploaded({"a.csv": NODE_TEXT, "b.csv": EDGE_TEXT}))) == (EDGES, CLASSES)


def test_the_class_is_asked_for_switched_and_partly_unlabelled():
    app = uploaded(EDGE_TEXT, TEAMS)
    assert "which column is the class" in app.warning[0].value
    assert classes_of(graph(press(app, "team"))) == CLASSES
    app.selectbox("import_label").set_value("floor").run()
    app.multiselect("import_missing").set_value(["Unknown"]).run()
    assert classes_of(graph(app)) == {"ann": "1", "bo": "2", "cy": "1", "di": None}
    app.checkbox("import_drop_unlabelled").check().run()
    assert graph(app).node_count == 3


@pytest.mark.parametrize(
    ("edges", "answer", "expected"),
    [
        ("person,friend\nann,bo\n", "A header", {("ann", "bo"): 1}),
        ("source;target;weight\na;b;1.234\n", "A comma", {("a", "b"): 1234}),
        (
            "20 1 2\n40 2 3\n60 3 1\n80 1 2\n",
            "'column 2' and 'column 3'",
            {("1", "2"): 1, ("2", "3"): 1, ("1", "3"): 1},
        ),
        ("a b 2 7\nb c 3 8\n", "column 4", {("a", "b"): 7, ("b", "c"): 8}),
        (EDGE_TEXT + "ann,,1\nbo,,1\n", "Drop all 2 unreadable rows", EDGES),
    ],
)
def test_one_click_settles_a_problem_and_the_options_reproduce_it(edges, answer, expected):
    app = uploaded(edges)
    assert not any("nodes and" in message.value for message in (*app.success, *app.info))
    assert edges_of(graph(press(app, answer))) == expected
    assert edges_of(al.load(upload(edges), **stored(app)[0].options)) == expected


def test_a_choice_that_fails_can_be_taken_back():
    app = uploaded(EDGE_TEXT, NODE_TEXT)
    app.selectbox("import_id").set_value("class").run()
    assert "No id in nodes.csv" in app.error[0].value
    assert contents(graph(press(app, "Start again"))) == (EDGES, CLASSES)
    assert not app.error


def test_answers_do_not_carry_over_to_other_files():
    app = press(uploaded(EDGE_TEXT + "ann,,1\n"), "Drop this row")
    assert "line 2" in press(uploaded({"other.csv": "from,to\n,bo\n"}, app=app), "Replace edges.csv").error[0].value


def test_each_of_several_files_has_its_own_columns():
    files = {"calls.csv": "from,to,via\na,b,c\nb,c,a\n", "log.txt": "20 1 2\n40 2 3\n60 3 1\n"}
    app = uploaded(files)
    assert "there are nodes in 'via'" in app.warning[0].value
    assert "under **One end** and **The other end**" in "".join(caption.value for caption in app.caption)
    app.selectbox("import_source_1").set_value("column 2").run()
    app.selectbox("import_target_0").set_value("via").run()
    expected = {("a", "b"), ("a", "c"), ("1", "2"), ("1", "3"), ("2", "3")}
    assert set(edges_of(graph(app))) == expected
    assert (
        set(edges_of(al.load([upload(text, name) for name, text in files.items()], **stored(app)[0].options)))
        == expected
    )


def test_an_answer_about_one_file_s_header_leaves_the_others_alone():
    app = press(uploaded({"a.csv": "person,friend\nann,bo\nann,bo\n", "b.csv": "1,2\n2,3\n3,2\n2,1\n"}), "A header")
    assert set(edges_of(graph(app))) == {("ann", "bo"), ("1", "2"), ("2", "3")}


def rows(text):
    return [line.split(",") for line in text.split()]


def test_each_sheet_can_be_given_another_role_or_left_out():
    book = workbook(
        Employees=rows(NODE_TEXT), Edges=rows(EDGE_TEXT), Lunch=rows("host,guest ann,di bo,di di,cy cy,ann")
    )
    app = uploaded({"book.xlsx": book})
    assert "sheet Lunch" in app.warning[0].value and "--" not in app.warning[0].value
    assert contents(graph(press(app, "Leave it out"))) == (EDGES, CLASSES)
    assert [app.selectbox(f"import_role_{n}").value for n in range(3)] == ["edges", "nodes", "unused"]
    app.selectbox("import_role_2").set_value("edges").run()
    assert ("ann", "di") in edges_of(graph(app))
    app.selectbox("import_role_2").set_value("unused").run()
    assert not graph(press(app, "A header")).labelled_count


def test_a_shift_is_mended_by_one_click_and_can_be_taken_back():
    app = uploaded("from,to\n0,1\n1,2\n2,3\n", "id,class\n1,x\n2,x\n3,y\n4,y\n")
    assert not app.success and "from 0" in app.warning[0].value
    assert graph(app.button("answer_0").click().run()).ids.tolist() == list("1234")
    app.selectbox("import_more_match").set_value("exact").run()
    assert graph(app).ids.tolist() == list("01234")


def test_usable_columns_are_ticked_and_directions_are_a_switch():
    nodes = "id,class,name,age,floor\nann,x,A,30,1\nbo,x,B,45,2\ncy,y,C,30,2\ndi,y,D,45,1\n"
    app = uploaded(EDGE_TEXT, nodes)
    assert [app.checkbox(f"import_feature_{n}").value for n in range(3)] == [False, True, True]
    assert "identifies the nodes" in "".join(caption.value for caption in app.caption)
    app.checkbox("import_feature_1").uncheck().run()
    assert (list(graph(app).features.columns), graph(app).arcs) == (["floor"], None)
    app.checkbox("import_directions").check().run()
    app.selectbox("import_label").set_value("floor").run()
    assert not app.error and graph(app).features is None and graph(app).arcs.nnz == 4


def test_features_past_the_limit_can_be_left_out(monkeypatch):
    def refuse(*_):
        raise al.limits.LimitError("There are too many features.")

    with monkeypatch.context() as patch:
        patch.setattr(al.limits, "check_features", lambda width, _: width and refuse())
        app = uploaded(EDGE_TEXT, "id,class,height\nann,x,1.5\nbo,x,1.7\ncy,y,1.6\ndi,y,1.9\n")
        assert press(app, "Use no features").success


@pytest.mark.parametrize(("button", "label"), [("unlabel", None), ("keep_class", "Unknown")])
def test_a_class_called_unknown_is_not_ready_until_one_click(button, label):
    app = uploaded(EDGE_TEXT, "id,class\nann,x\nbo,x\ncy,y\ndi,Unknown\n")
    assert not app.success
    app.button(button).click().run()
    assert app.success and classes_of(graph(app))["di"] == label


def test_many_repeated_rows_can_be_counted_with_one_click():
    app = uploaded("source,target\na,b\na,b\na,b\nb,c\nb,c\nc,d\nd,a\n")
    assert "3 of 7 rows repeat a pair" in app.info[-1].value and set(graph(app).weight) == {1}
    app.button("count_rows").click().run()
    assert sorted(graph(app).weight) == [1, 1, 2, 3]
    for quiet in (app, uploaded("source,target\na,b\nb,a\nb,c\nc,b\n")):
        assert not any("repeat a pair" in box.value for box in quiet.info)


def test_the_reason_for_leaving_a_column_out_has_room():
    app = uploaded("from,to,note\na,b,x\nb,c,x\n")
    columns, left_out = (table for table in app.dataframe if "Reason" in table.value)
    for table in (columns, left_out):
        assert json.loads(table.proto.columns)["Reason"]["width"] > 5 * len("not chosen as the weight or type")


def test_a_copys_only_column_is_named_in_the_singular():
    app = uploaded(EDGE_TEXT, "id,class,floor\nann,x,1\nbo,x,2\ncy,y,1\ndi,y,2\n")
    assert any("the column “floor”, and no other" in caption.value for caption in app.caption)
