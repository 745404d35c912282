"""Predict's ranking shows what the library computes, and keeps the examples and the checks."""

import pandas as pd
import pytest

import assortlab as al
from tests.support.dashboard import app_test
from tests.support.pages import opened, words
from tests.support.ranking import planted
from tests.support.uploads import press, uploaded

KARATE = al.load("karate")


def listed(app):
    assert not app.exception and not app.error
    return app.dataframe[0].value


def pasted(text, app=None):
    app = app or opened("Predict", dataset="karate", goal="more", like="list")
    app.text_area[0].set_value(text)
    return press(app, "Save the examples")


def same(shown, expected):
    columns = ["node", "rank", "score", "reasons"]
    pd.testing.assert_frame_equal(shown[columns], expected[columns], check_dtype=False)


def test_pasted_examples_give_the_librarys_list_and_name_the_ids_that_match_nothing():
    app = pasted("4, 5\n6 nobody")
    same(listed(app), al.rank(KARATE, positives=["4", "5", "6"], top=7))
    assert "1 id named no node: 'nobody'" in words(app) and "cannot be told from 3 examples" in words(app)
    assert app.query_params["dataset"].startswith("project")


def test_examples_can_be_taken_out_and_brought_back():
    app = pasted("4", pasted("4 5 6"))
    same(listed(app), al.rank(KARATE, positives=["4"], top=8))
    same(listed(app.button(key="undo").click().run()), al.rank(KARATE, positives=["4", "5", "6"], top=7))


def test_a_paste_without_any_node_loses_no_example():
    app = pasted("ann bo", pasted("4 5 6"))
    assert "named no node: 'ann bo'" in words(app)
    same(listed(app), al.rank(KARATE, positives=["4", "5", "6"], top=7))


def test_a_node_that_is_confirmed_in_the_picture_leaves_the_list_and_teaches_it():
    app = pasted("4 5 6")
    best = listed(app)["node"][0]
    app.query_params["node"] = best
    press(app.run(), f"Confirm {best}")
    same(listed(app), al.rank(KARATE, positives=["4", "5", "6"], confirmed=[best], top=7))
    assert app.dataframe[1].value[["node", "outcome"]].to_numpy().tolist() == [[best, "confirmed"]]
    assert app.toast[0].value.startswith(f"{best} is confirmed")


def test_an_example_can_be_picked_in_the_picture():
    app = press(opened("Predict", dataset="karate", goal="more", like="list", picking=True, node="33"), "Add 33")
    same(listed(app.toggle(key="picking").set_value(False).run()), al.rank(KARATE, positives=["33"], top=8))


def test_a_class_is_tried_on_hidden_labels_and_cut_by_a_threshold():
    graph = al.load("fly-left")
    app = opened("Predict", dataset="fly-left", goal="more", sought=graph.classes[1], cut="threshold", probability=0.4)
    expected = al.rank(graph, graph.classes[1], known=al.known_ids(graph, 0.35), threshold=0.4)
    same(listed(app), expected)
    right = (graph.label_names[graph.index(expected["node"])] == graph.classes[1]).sum()
    said = " ".join(box.value for box in (*app.success, *app.warning)).replace("\\", "")
    assert "Expect about" in said and f"{right} of these {len(expected)} really are {graph.classes[1]!r}" in said


def test_uploaded_sets_are_kept_and_ranked_one_at_a_time():
    app = opened("Predict", dataset="karate", goal="more", like="set")
    app.file_uploader[0].set_value(("clubs.gmt", b"*chess*\t\t4\t5\nchoir\t\t23\t25\t99\n", "text/plain")).run()
    assert "'99'" in words(app) and len(app.selectbox(key="set").options) == 2
    same(listed(app.selectbox(key="set").set_value("*chess*").run()), al.rank(KARATE, positives=["4", "5"], top=8))


def test_sets_in_an_unclear_layout_are_asked_about():
    app = opened("Predict", dataset="karate", goal="more", like="set")
    file = ("groups.txt", b"1 2 3 4\n5 6 7\n", "text/plain")
    assert "Choose what a line holds" in app.file_uploader[0].set_value(file).run().error[0].value
    app.selectbox(key="sets-layout").set_value("ids-only").run()
    assert app.file_uploader[0].set_value(file).run().selectbox(key="set").options == [
        "set 1 (4 nodes)",
        "set 2 (3 nodes)",
    ]


def test_a_rare_class_gets_a_threshold_and_a_way_to_its_list(tmp_path, monkeypatch):
    monkeypatch.setenv("ASSORTLAB_FOLDER", str(tmp_path))
    whole = planted()[0]
    graph = al.evaluation.keeping(whole, al.known_ids(whole, 0.5))
    al.export.save_graph(graph, tmp_path / "mine-edges.csv", nodes=tmp_path / "mine-nodes.csv")
    app = opened("Predict", dataset="shared:mine", flagging=True, least=0.05)
    assert "flagging" in [switch.key for switch in app.main.toggle]
    assert listed(app)["predicted"].tolist() == al.predict(graph, threshold=0.05)["predicted"].tolist()
    assert listed(press(app, "List the likeliest"))["node"][0] == al.rank(graph, "case")["node"][0]


def test_a_class_stays_text_in_the_tooltips(tmp_path, monkeypatch):
    monkeypatch.setenv("ASSORTLAB_FOLDER", str(tmp_path))
    marked = KARATE.with_labels({node: "**a**" if int(node) < 8 else "b" for node in KARATE.ids[::2]})
    al.export.save_graph(marked, tmp_path / "mine-edges.csv", nodes=tmp_path / "mine-nodes.csv")
    app = opened("Predict", dataset="shared:mine", goal="more", sought="**a**")
    assert r"\*\*a\*\*" in app.subheader[0].help
    assert "**a**" not in app.dataframe[0].proto.columns


@pytest.mark.data
def test_a_dataset_with_sets_opens_on_its_ranking():
    app = app_test("Predict", dataset="ppi", set="5")
    same(listed(app), al.rank(al.load("ppi"), "5", sets="ppi", top=100))


@pytest.mark.data
@pytest.mark.parametrize("page", ["Explore", "Compare"])
def test_pages_that_need_classes_send_a_dataset_with_sets_to_its_ranking(page):
    app = opened(page, dataset="ppi")
    assert "sets of nodes instead of classes" in app.info[0].value
    link = app.get("page_link")[-1].proto
    assert (link.page, link.query_string) == ("predict", "dataset=ppi&goal=more&like=set")


def test_the_default_threshold_keeps_about_the_rows_of_the_default_budget():
    app = pasted("4 5 6")
    app.query_params.update(ranker="rwr")
    budget = listed(app.run())
    app.query_params.update(cut="threshold")
    assert app.run().number_input(key="threshold").value == pytest.approx(budget["score"].min(), abs=0.001)
    assert len(budget) <= len(listed(app)) < 31


def test_an_upload_without_classes_leads_to_the_ranking():
    app = press(uploaded("source,target\nann,bo\nbo,cy\n"), "Find more like a few examples")
    assert app.query_params["goal"] in ("more", ["more"])
