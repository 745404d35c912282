"""Relations, kinds of nodes and backtests on the pages, without a browser."""

from tests.support.kinds import market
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
