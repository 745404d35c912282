"""Relations, kinds of nodes and backtests on the pages, without a browser."""

import assortlab as al
from tests.support.kinds import market, typed_ties
from tests.support.pages import words
from tests.support.uploads import graph, press, uploaded

TIES = """source,target,how,date
ann,bo,kin,2024-01-01
bo,cy,rival,2024-02-01
cy,di,kin,2024-03-01
ann,di,work,2024-01-05
"""
PEOPLE = "id,class\nann,x\nbo,x\ncy,y\ndi,y\n"


def test_the_data_page_chooses_types_bad_ties_relations_and_a_date():
    app = uploaded(TIES, PEOPLE)
    assert graph(app).relations == ()
    app.selectbox(key="import_edge_type").set_value("how").run()
    app.multiselect(key="import_negative").set_value(["rival"]).run()
    assert [(each.name, each.negative) for each in graph(app).relations] == [
        ("kin", False),
        ("work", False),
        ("rival", True),
    ]
    app.multiselect(key="import_layers").set_value(["kin", "rival"]).run()
    assert graph(app).edge_count == 2
    app.text_input(key="import_edges_before").set_value("2024-02-15").run()
    assert graph(app).edge_count == 1
    app.text_input(key="import_edges_before").set_value("soon").run()
    assert "such as 2024" in app.error[0].value


def test_the_data_page_asks_about_kinds():
    edges, nodes, _ = market()
    app = uploaded(edges.to_csv(index=False), nodes.to_csv(index=False))
    assert "All labels are of nodes whose" in app.warning[0].value
    press(app, "Yes, predict only buyer")
    assert graph(app).kinds.names == ("buyer", "device", "shop") and "are predicted" in words(app)
    assert app.selectbox(key="import_node_kind").value == "kind"


def explored(app, **settings):
    """Explore, for the project that the Data page has made."""
    app.switch_page("app.py")
    app.query_params.update({"runs": 2} | settings)
    assert not app.run().exception
    return app


def test_explore_measures_each_relation_and_names_it_as_text():
    edges, nodes = typed_ties("alike", nodes=120)
    edges["type"] = edges["type"].replace({"a": "**kin**"})
    app = explored(uploaded(edges.to_csv(index=False), nodes.to_csv(index=False)), classifier="auto", ratio=0.5)
    (shown,) = (each.value for each in app.dataframe if "relation" in each.value)
    assert shown.equals(al.relation_assortativity(graph(app)))
    assert not any("“**kin**”" in each.value for each in app.markdown) and "“**kin**”" in words(app)


def test_explore_offers_equivalence_where_no_edge_joins_two_labels():
    edges, nodes, _ = market()
    app = explored(press(uploaded(edges.to_csv(index=False), nodes.to_csv(index=False)), "Yes, predict only buyer"))
    for reason in ("nothing to draw", "No edge joins two labelled nodes.", "Only the edges between two labelled"):
        assert reason in words(app)
    press(app, "Use structural equivalence")
    assert "equivalence" in app.query_params["score"] and "No edge joins two nodes" not in words(app)


def test_a_caption_says_where_the_edges_end():
    assert "edges before 2024-02-15" in words(explored(uploaded(TIES, PEOPLE), edges_before="2024-02-15", ratio=0.5))


def test_explore_runs_a_backtest():
    edges, nodes = al.load("karate").to_pandas()
    nodes["joined"] = [f"2024-01-{1 + 7 * number % 28:02}" for number in nodes.index]
    app = explored(uploaded(edges.to_csv(index=False), nodes.to_csv(index=False)), splits="backtest")
    app.text_input(key="backtest-before").set_value("2024-01-05").run()
    expected = al.evaluate(graph(app), splits="joined before 2024-01-05")["accuracy"]
    assert "backtest by joined, known before 2024-01-05" in words(app)
    assert f"{expected[0]:.3f} → {expected[1]:.3f}" in [metric.value for metric in app.metric]
    assert "to learn from" in app.text_input(key="backtest-before").set_value("2020-01-01").run().error[0].value
