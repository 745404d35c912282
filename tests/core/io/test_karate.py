"""The karate club as people would save it: relatives of the files in cases/, at a size where chance matters."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import assortlab as al
from tests.support.files import saved, upload, workbook, zipped

CLUB = nx.Graph(nx.karate_club_graph().edges)
SIDES = np.array([side == "Officer" for _, side in nx.karate_club_graph().nodes(data="club")], int)
MATRIX, ENDS = nx.to_numpy_array(CLUB, range(34)), np.array(CLUB.edges)
NAMES = [a + b for a in ("Ann", "Bob", "Cy", "Di", "Eve", "Fay") for b in ("Lee", "Kim", "Roy", "Poe", "Orr", "Day")][
    :34
]
NEIGHBOURS = {node: list(CLUB[node]) for node in range(34)}
named = NAMES.__getitem__


def from_one(node):
    return str(node + 1)


def edges(spell=str, top="source,target\n", mark=","):
    return top + "".join(f"{spell(one)}{mark}{spell(other)}\n" for one, other in CLUB.edges)


def nodes(spell=str, top="id,class\n"):
    return top + "".join(f"{spell(node)},{'xy'[side]}\n" for node, side in enumerate(SIDES))


def lists(spell, after, between, fill=None):
    rows = ((one, ([*map(spell, others)] + [fill] * 17 * bool(fill))[:17]) for one, others in NEIGHBOURS.items())
    return "".join(f"{spell(one)}{after}{between.join(others)}\n" for one, others in rows)


def rows(text):
    return [line.split(",") for line in text.splitlines()]


def matrix(cells):
    return pd.DataFrame(cells, NAMES, NAMES)


FRIENDS = "id," + ",".join(f"friend{n}" for n in range(17)) + "\n"
QUALTRICS = FRIENDS.replace("id", "Q1").replace("friend", "Q2_") + "Your name" + ",A friend" * 17 + "\n"
QUALTRICS += ",".join(['"{""ImportId"":""QID1""}"'] * 18) + "\n"
LINES = "\n".join(map(str, SIDES))
BY_PLACE = {
    "graph": [],
    "nodes": [{"id": 33 - node, "class": int(side)} for node, side in enumerate(SIDES)],
    "links": [{"source": one, "target": other} for one, other in CLUB.edges],
}
BY_ID = [{"key": node, "class": int(side)} for node, side in enumerate(SIDES)]
CERTAIN = {
    "labels from savetxt": (saved(np.savetxt, ENDS), saved(np.savetxt, SIDES)),
    "a partition beside an edge list": (edges(from_one), {"y.clu": "*Vertices 34\n" + LINES}),
    "one column a class": ({"a.npy": saved(np.save, MATRIX)}, {"targets.npy": saved(np.save, np.eye(2)[SIDES])}),
    "arrays of ends": ({"g.npz": saved(np.savez, src=ENDS[:, 0], dst=ENDS[:, 1], label=SIDES)}, None),
    "ends from 1 in an array": ({"g.npz": saved(np.savez, edges=ENDS + 1, target=SIDES)}, None),
    "0 for nobody": (FRIENDS + lists(from_one, ",", ",", "0"), nodes(from_one)),
    "-99 for nobody": (FRIENDS + lists(from_one, ",", ",", "-99"), nodes(from_one)),
    "an id for each edge": ("id,a,b\n" + "".join(f"{n},{a},{b}\n" for n, (a, b) in enumerate(ENDS)), nodes()),
    "only the number of nodes": (edges(top="34\n", mark=" "), nodes()),
    "sizes on two lines": (edges(top="34\n78\n", mark=" "), nodes()),
    "sizes above names": (edges(named, "34 78\n", " "), nodes(named)),
    "R's row names": (edges(from_one), nodes(lambda node: f"{node + 1},{NAMES[node]}", ",name,club\n")),
    "crosses": (matrix(np.where(MATRIX, "x", "")).to_csv(), nodes(named)),
    "a diagonal that is crossed out": (
        matrix(np.where(np.eye(34), "*", MATRIX.astype(int).astype(str))).to_csv(),
        nodes(named),
    ),
    "BioGRID's names for the ends": (edges(named, "Symbol Interactor A,Symbol Interactor B\n"), nodes(named)),
    "a matrix in Parquet": ({"m.parquet": saved(matrix(MATRIX).to_parquet)}, nodes(named)),
    "a matrix on a sheet": (
        {"b.xlsx": workbook(Staff=rows(nodes(named, "Who,Team\n")), Advice=rows(matrix(MATRIX).to_csv()))},
        None,
    ),
    "arrays with ids": ({"g.npz": saved(np.savez, edges=ENDS + 1, nodes=np.arange(34, 0, -1), y=SIDES[::-1])}, None),
    "arrays with names": ({"g.npz": saved(np.savez, edges=np.array(NAMES)[ENDS], names=NAMES, y=SIDES)}, None),
    "a matrix with totals": (
        pd.crosstab(*np.array(NAMES)[np.array(MATRIX.nonzero())], margins=True).to_csv(),
        nodes(named),
    ),
    "a matrix with ids": ({"g.npz": saved(np.savez, adj=MATRIX[::-1, ::-1], node_ids=np.arange(34)[::-1])}, nodes()),
    "a Series": (edges(), pd.Series(SIDES).to_csv()),
    "a Series called label": (edges(), pd.Series(SIDES, name="label")[::-1].to_csv()),
    "edges as pairs in JSON": ({"g.json": json.dumps({"nodes": BY_ID, "edges": ENDS.tolist()})}, None),
    "GraphML behind a long comment": (
        {"g.graphml": f"<?xml version='1.0'?><!--{' ' * 9000}-->" + "".join(nx.generate_graphml(CLUB))},
        nodes(),
    ),
    "the dates of a period before the ends": (
        "from,to,ego,alter\n" + "".join(f"2024-01-01,2024-02-0{a % 9 + 1},{a},{b}\n" for a, b in ENDS),
        nodes(),
    ),
    "two pairs of ends, of which the node table lists one": (
        "gene1,gene2,protein1,protein2\n" + "".join(f"g{a},g{b},{a},{b}\n" for a, b in ENDS),
        nodes(),
    ),
    "phone numbers before two other numbers": (
        "".join(f"{2125550100 + a},{2125550100 + b},1700000000,x\n" for a, b in ENDS),
        nodes(lambda node: 2125550100 + node),
    ),
    "addresses before a port and a text": (
        "attacker,victim,port,name\n" + "".join(f"10.0.1.{a + 1},10.0.1.{b + 1},80,x\n" for a, b in ENDS),
        nodes(lambda node: f"10.0.1.{node + 1}"),
    ),
    "a label beside splits in JSON": (
        {
            "g.json": json.dumps(
                {"nodes": [{"id": n, "label": int(SIDES[n]), "val": n < 9} for n in range(34)], "edges": ENDS.tolist()}
            )
        },
        None,
    ),
    "Markdown": (edges(named, "source|target\n---|---\n", "|"), nodes(named)),
    "early NetworkX's JSON": ({"g.json": json.dumps(BY_PLACE)}, None),
    "full-width digits": (edges().replace("\n1,", "\n\uff11,", 1), nodes()),
    "Qualtrics' three headers": (QUALTRICS + lists(named, ",", ","), nodes(named)),
    "friends in words": (
        "id,first friend,second friend," + FRIENDS.split(",", 3)[3] + lists(named, ",", ","),
        nodes(named),
    ),
    "BlogCatalog's archive": (
        {"b.zip": zipped({"edges.csv": edges(from_one, ""), "group-edges.csv": nodes(from_one, "")})},
        None,
    ),
    "KONECT's archive": (
        {"k.zip": zipped({"out.k": edges(from_one, "% sym\n", " "), "meta.k": "name: K\n"})},
        LINES,
    ),
    "Netzschleuder's archive": (
        {
            "k.zip": zipped(
                {
                    "edges.csv": edges(top="# source, target\n"),
                    "gprops.csv": "# prop_name, value\nname,karate\ndescription,A club\n",
                    "nodes.csv": nodes(lambda node: f"{node},{node + 1}", "# index, name, groups\n"),
                }
            )
        },
        None,
    ),
}
ASKED = {
    "a shift behind a prefix": (edges("n{}".format), nodes(lambda node: f"n{node + 1}")),
    "a shift behind zeros": (edges("P{:03}".format), nodes(lambda node: f"P{node + 1:03}")),
    "a letter before some ids": (edges(lambda node: "X" * (node < 20) + NAMES[node]), nodes(named)),
    "a sign before some ids": (edges(lambda node: "@" * (node % 2) + NAMES[node]), nodes(named)),
    "slashes in a cell": ("from,to\n" + lists(named, ",", "/"), nodes(named)),
    "lines in a cell": ("from,to\n" + lists(named, ',"', "/").replace("\n", '"\n').replace("/", "\n"), nodes(named)),
    "and in a cell": ("from,to\n" + lists(named, ",", " and "), nodes(named)),
    "a semicolon after every name": ("from,to\n" + edges(named, "").replace("\n", ";\n"), nodes(named)),
    "a matrix in long form": (
        matrix(MATRIX).stack().to_csv(index_label=["ego", "alter"], header=["tie"]),
        nodes(named),
    ),
    "short rows of neighbours": (
        "".join(" ".join(str(n) for n in [one, *NEIGHBOURS[one]] if n >= one) + "\n" for one in reversed(range(34))),
        nodes(),
    ),
    "a long matrix with some pairs missing": (
        matrix(MATRIX).stack().drop([(NAMES[9], NAMES[14])]).to_csv(index_label=["ego", "alter"], header=["tie"]),
        nodes(named),
    ),
    "colons and commas": (lists(str, ": ", ", "), nodes()),
    "SIF under another name": (lists(named, " pp ", " "), nodes(named)),
}


def load(graph, table, **options):
    def files(given, name):
        return [upload(content, key) for key, content in (given if isinstance(given, dict) else {name: given}).items()]

    return al.load(files(graph, "edges.csv"), nodes=table and files(table, "nodes.csv"), **options)


def check(graph):
    assert (graph.node_count, graph.edge_count, graph.labelled_count) == (34, 78, 34)
    expected = nx.attribute_assortativity_coefficient(nx.karate_club_graph(), "club")
    assert al.assortativity(graph).edge == pytest.approx(expected)


@pytest.mark.parametrize("files", CERTAIN.values(), ids=CERTAIN)
def test_no_question_is_needed(files):
    check(load(*files))


@pytest.mark.parametrize("files", ASKED.values(), ids=ASKED)
def test_the_first_answer_is_right(files):
    with pytest.raises(al.io.Question) as asked:
        load(*files)
    check(load(*files, **next(iter(asked.value.answers.values()))))


def test_names_and_measurements_are_never_taken_for_the_class():
    shown = "Id,Label\n" + "".join(f"{node},{NAMES[max(node, 1)]}\n" for node in range(34))
    places = "id,code,height\n" + "".join(f"{node},c{node},{150 + node}\n" for node in range(34))
    assert not load(edges(), shown).labelled_count and not load(edges(), places).labelled_count
    weights = "id,weight\n" + "".join(f"{node},{node % 5}\n" for node in range(34))
    assert not load(edges(), weights).labelled_count
    assert load(edges(named), "nome\n" + "\n".join([*NAMES, "The Brown Lands"])).node_count == 35
    with pytest.raises(al.io.Question, match="'age' holds 14 values for 34 nodes") as asked:
        load(edges(), ages := "id,age\n" + "".join(f"{node},{20 + node % 14}\n" for node in range(34)))
    assert [len(load(edges(), ages, **answer).classes) for answer in asked.value.answers.values()] == [14, 0]
    assert len(load(edges(), "id,team\n" + "".join(f"{node},{node % 14}\n" for node in range(34))).classes) == 14


@pytest.mark.parametrize("kind", ["graphml", "gexf", "gml"])
def test_a_stopped_import_is_not_called_damaged(kind):
    text = "\n".join(getattr(nx, f"generate_{kind}")(CLUB))
    with pytest.raises(al.Stopped), al.stop_when(lambda: True):
        load({f"g.{kind}": text}, None)


def test_of_two_named_pairs_of_columns_the_kinds_are_not_the_nodes():
    text = "From Type,From Name,To Type,To Name\n" + "".join(f"k{a % 2},{a},k{b % 3},{b}\n" for a, b in ENDS)
    assert load(text, None).edge_count == 78


@pytest.mark.parametrize(
    "text",
    ["a,b,2020\nb,c,2019\nc,a,2020\n", "Vertex 1,Vertex 2,Edge Weight\na,b,2\na,b,2\nb,c,1\n"],
    ids=["years", "NodeXL's count on every row"],
)
def test_a_weight_in_doubt_is_asked_about(text):
    with pytest.raises(al.io.Question, match="the weight"):
        load(text, None)


def test_a_second_matrix_is_no_table_of_nodes():
    book = workbook(Staff=rows(nodes(named)), **dict.fromkeys(("Advice", "Lunch"), rows(matrix(MATRIX).to_csv())))
    with pytest.raises(al.io.Question, match="further edges"):
        load({"b.xlsx": book}, None)


def test_a_first_edge_that_could_be_the_sizes_is_asked_about():
    ring = "".join(f"{node} {node - 1 or 20}\n" for node in range(20, 0, -1))
    with pytest.raises(al.io.Question, match="an edge, or the numbers"):
        load(ring, None)
    assert load(ring, None, header=False).edge_count == 20


def test_an_empty_line_among_the_labels_is_a_node_without_one():
    graph = load(edges(), LINES[:10] + LINES[11:])
    assert graph.label_names[graph.index(range(34))].tolist() == [None if n == 5 else str(SIDES[n]) for n in range(34)]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ((edges(), LINES[:-8]), "30 rows that do not name the 34 nodes"),
        ((edges(), pd.DataFrame(SIDES).to_csv(index=False)), "35 rows.*node_header=True"),
        (("34 78\n" + "".join(" ".join(map(from_one, each)) + "\n" for each in NEIGHBOURS.values()), None), "METIS"),
        (("34 78 0\n" + "".join(" ".join(map(from_one, each)) + "\n" for each in NEIGHBOURS.values()), None), "METIS"),
        (("\n".join(nx.generate_multiline_adjlist(CLUB)), None), "multiline adjacency list"),
        (("\n".join(map(str, CLUB.edges)), None), "Python tuples"),
        ((saved(np.savetxt, ENDS.T), None), "an edge in each column"),
        (({"g.npz": saved(np.savez, edges=ENDS, ids=np.arange(34)[::-1], y=SIDES[::-1])}, None), "ids or row numbers"),
        (({"g.sif": edges(named, "", " pp ").replace("pp ", "pp\u00a0", 1)}, None), "line 1.*has no target"),
        ((edges() + "\n" + nodes(), None), "line 81 starts another table"),
        (({"g.yaml": "edges:\n  - [0, 1]\n"}, None), "YAML"),
    ],
    ids=[
        "too few labels",
        "one label too many",
        "METIS",
        "METIS with its code",
        "multiline",
        "tuples",
        "by columns",
        "ids or rows",
        "SIF",
        "two tables",
        "YAML",
    ],
)
def test_what_cannot_be_right_stops(files, words):
    with pytest.raises(al.InputError, match=words):
        load(*files)
