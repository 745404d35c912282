"""Edge lists and node tables as people and programs save them."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import assortlab as al
from tests.support.files import (
    CLASSES,
    EDGE_TEXT,
    EDGES,
    NODE_TEXT,
    UNWEIGHTED,
    classes_of,
    contents,
    edges_of,
    load,
    read,
    renamed,
    upload,
    workbook,
)

BODY = EDGE_TEXT.partition("\n")[2]
PAIRS = "ann,bo\nbo,cy\ncy,di\nann,cy\n"
FRAME, NODE_FRAME = pd.read_csv(io.StringIO(EDGE_TEXT)), pd.read_csv(io.StringIO(NODE_TEXT))
NETWORK = nx.from_pandas_edgelist(FRAME, edge_attr=True)

WEIGHTED = {
    "no header": BODY,
    "tabs": EDGE_TEXT.replace(",", "\t"),
    "pipes": EDGE_TEXT.replace(",", "|"),
    "aligned spaces": EDGE_TEXT.replace(",", "   ").replace("\n", " \n  "),
    "tabs and spaces": "ann bo\t9\nbo\tcy 1\ncy  di\t9\nann cy 0.5\n",
    "a space between the ends and a tab before the weight": "ann bo\t9\nbo cy\t1\ncy di\t9\nann cy\t0.5\n",
    "spaces and decimal commas": BODY.replace(",", " ").replace(".", ","),
    "space after the comma": EDGE_TEXT.replace(",", ", "),
    "old Mac line ends": EDGE_TEXT.replace("\n", "\r"),
    "doubled line ends": EDGE_TEXT.replace("\n", "\r\r\n"),
    "UTF-16": EDGE_TEXT.replace(",", "\t").encode("utf-16"),
    "Excel's separator hint": "sep=;\n" + EDGE_TEXT.replace(",", ";"),
    "quoted decimal comma": EDGE_TEXT.replace("0.5", '"0,5"'),
    "trailing separators": EDGE_TEXT.replace("\n", ",,\n"),
    "empty first column": "".join(f",{line}\n" for line in EDGE_TEXT.split()),
    "titles": "Who met whom, March 2024\nExported by: Ann\n\n" + EDGE_TEXT,
    "title of three words": "Contacts in March\n" + EDGE_TEXT.replace(",", " "),
    "title without a header": "Contacts in March\n\n" + BODY,
    "comments": "# one, two\n" + EDGE_TEXT.replace("cy,di", "# three, four, five\ncy,di") + "# end\n",
    "commented header": "#weight,target,source\n9,bo,ann\n1,cy,bo\n9,di,cy\n0.5,cy,ann\n",
    "joined files": EDGE_TEXT.replace("cy,di", "source,target,weight\ncy,di"),
    "capitals": EDGE_TEXT.replace("source,target,weight", "SOURCE,TARGET,WEIGHT"),
    "other order": FRAME[["weight", "target", "source"]].to_csv(index=False),
    "other language": "Quelle;Ziel;Gewicht\n" + BODY.replace(",", ";").replace(".", ","),
    "numbered ends": "time,Person 1,Person 2,Weight (h)\n" + "".join(f"3,{row}\n" for row in BODY.split()),
    "copied from a README": f"```csv\n{EDGE_TEXT}```\n",
    "pandas index": FRAME.to_csv(),
    "pandas index saved twice": pd.read_csv(io.StringIO(FRAME.to_csv())).to_csv(),
    "pandas without names": FRAME.set_axis(range(3), axis=1).to_csv(),
    "pandas without names or index": FRAME.set_axis(range(3), axis=1).to_csv(index=False),
    "R write.csv": '"","from","to","weight"\n"1","ann","bo",9\n"2","bo","cy",1\n"3","cy","di",9\n"4","ann","cy",0.5\n',
    "R write.csv2": '"";"V1";"V2";"V3"\n"1";"ann";"bo";9\n"2";"bo";"cy";1\n"3";"cy";"di";9\n"4";"ann";"cy";0,5\n',
    "R write.table": '"from" "to" "weight"\n"1" "ann" "bo" 9\n"2" "bo" "cy" 1\n"3" "cy" "di" 9\n"4" "ann" "cy" 0.5\n',
    "R write.table, unnamed": "V1 V2 V3\n1 ann bo 9\n2 bo cy 1\n3 cy di 9\n4 ann cy 0.5\n",
    "NetworkX edgelist": "\n".join(nx.generate_edgelist(NETWORK)),
    "NetworkX edgelist, commas": "\n".join(nx.generate_edgelist(NETWORK, ",")).replace("0.5", "np.float64(0.5)"),
    "KONECT": "% sym positive\n% 4 4 4\n" + BODY.replace(",", " ").replace("\n", " 1262454010\n"),
    "pandas matrix": nx.to_pandas_adjacency(NETWORK).to_csv(),
    "matrix with a corner": nx.to_pandas_adjacency(NETWORK).to_csv(index_label="id"),
    "matrix in another order": nx.to_pandas_adjacency(NETWORK).iloc[::-1].to_csv(),
    "matrix without a side": nx.to_pandas_adjacency(NETWORK).to_csv(index=False),
    "matrix without a top": nx.to_pandas_adjacency(NETWORK).to_csv(header=False),
    "matrix from write.table": nx.to_pandas_adjacency(NETWORK).to_csv(sep=" ", index_label=False),
    "half a matrix, with a title": "Meetings\n;ann;bo;cy;di\nann;;9;0,5;\nbo;;;1;\ncy;;;;9\ndi;;;;\n",
    "bare matrix": nx.to_pandas_adjacency(NETWORK).to_csv(index=False, header=False),
}
WITHOUT_WEIGHTS = {
    "no header": PAIRS,
    "unknown names": "person,friend\n" + PAIRS,
    "letters": "u,v\n" + PAIRS,
    "a title with a comma": "Contacts, March\n\nsource,target\n" + PAIRS,
    "pandas without names": "0,1\n" + PAIRS,
    "R edge list": '"","V1","V2"\n' + "".join(f'"{n}",{row}\n' for n, row in enumerate(PAIRS.split(), 1)),
    "NetworkX": PAIRS.replace(",", " ").replace("\n", " {}\n"),
    "times after": PAIRS.replace("\n", ",1700000000\n"),
    "dates before": "".join(f"2024-03-0{n} 10:00,{row}\n" for n, row in enumerate(PAIRS.split(), 1)),
    "seconds before": "".join(f"{20 * n} {row.replace(',', ' ')} A B\n" for n, row in enumerate(PAIRS.split())),
    "a commented header with a quoted comma": '# from,to,"size, kg"\n' + PAIRS.replace("\n", ",3\n"),
    "a long header behind a hash": "#Row id\tGene A\tGene B\tLab name\tFull text\n"
    + "".join(f"r{n}\t{row.replace(',', chr(9))}\tOslo\t-\n" for n, row in enumerate(PAIRS.split())),
    "Cytoscape SIF": PAIRS.replace(",", " pp "),
    "a year is no weight": "source,target,year\n" + PAIRS.replace("\n", ",2020\n"),
}
NODES = {
    "no header": NODE_TEXT.partition("\n")[2],
    "unknown names": NODE_TEXT.replace("id,class", "person,team"),
    "class first": NODE_FRAME[["class", "id"]].to_csv(index=False),
    "unknown names, class first": NODE_FRAME[["class", "id"]].to_csv(index=False, header=["team", "person"]),
    "title": "Staff list\n" + NODE_TEXT,
    "title and unknown names": "Staff list,\n,\n" + NODE_TEXT.replace("id,class", "person,team"),
    "pandas index": NODE_FRAME.to_csv(),
    "pandas index, unknown names": NODE_FRAME.to_csv(header=["person", "team"]),
    "pandas Series": pd.Series(CLASSES).to_csv(),
    "R row names": '"","team"\n"ann","x"\n"bo","x"\n"cy","y"\n"di","y"\n',
    "R write.table": '"team"\n"ann" "x"\n"bo" "x"\n"cy" "y"\n"di" "y"\n',
    "igraph": '"","name","team"\n"ann","ann","x"\n"bo","bo","x"\n"cy","cy","y"\n"di","di","y"\n',
    "Gephi": "Id,Label,timeset,team,pagerank\nann,A,,x,0.1\nbo,B,,x,0.2\ncy,C,,y,0.4\ndi,D,,y,0.3\n",
    "names and ages": "id,name,email,team\nann,A,a@,x\nbo,B,b@,x\ncy,C,c@,y\ndi,D,d@,y\n",
    "Gephi's statistics": "Id,Degree,team,Eccentricity\nann,2,x,2\nbo,2,x,2\ncy,3,y,1\ndi,1,y,2\n",
    "listed twice alike": NODE_TEXT + "ann,X\nbo,\n",
    "first id in capitals, no header": "ANN,X\nbo,x\ncy,y\ndi,y\n",
    "a slip after a class": NODE_TEXT.replace("di,y", "di,y."),
    "many features": pd.DataFrame(np.eye(4, 300), list(CLASSES)).assign(label=list("xxyy")).to_csv(index_label="id"),
    "ids in capitals": "id,class\nANN,x\nBO,x\ncy,y\nDi,y\n",
}


@pytest.mark.parametrize("content", WEIGHTED.values(), ids=WEIGHTED)
def test_weighted_edges(content):
    assert contents(load(content, NODE_TEXT)) == (EDGES, CLASSES)


@pytest.mark.parametrize("content", WEIGHTED.values(), ids=WEIGHTED)
def test_without_a_node_table_the_result_is_right_or_a_question(content):
    try:
        graph = load(content)
    except al.io.Question as question:
        assert question.option == "header"
    else:
        assert edges_of(graph) in (EDGES, renamed(range(4))[0])


@pytest.mark.parametrize("content", WITHOUT_WEIGHTS.values(), ids=WITHOUT_WEIGHTS)
def test_unweighted_edges(content):
    assert contents(load(content, NODE_TEXT)) == (UNWEIGHTED, CLASSES)


@pytest.mark.parametrize("content", NODES.values(), ids=NODES)
def test_node_tables(content):
    assert contents(load(EDGE_TEXT, content)) == (EDGES, CLASSES)


def test_a_name_with_a_space_far_down_a_list_with_tabs():
    rows = "".join(f"n{n % 9}\tn{(n + 1) % 9}\t1\n" for n in range(150))
    assert "New York" in load(rows + "New York\tn1\t1\n").ids


def test_a_column_that_both_files_name_alike_is_no_node():
    nodes = NODE_TEXT.replace("id,class", "member,side")
    assert contents(load("member,friend\n" + PAIRS, nodes)) == (UNWEIGHTED, CLASSES)


@pytest.mark.parametrize("title", ["Network export\n", "Network export, 2024\n\n", "Contacts, March\n\n"])
@pytest.mark.parametrize("delimiter", ",;\t ")
@pytest.mark.parametrize("header", [True, False])
def test_the_same_title_above_both_files(title, delimiter, header):
    edges, nodes = "user,friend\n" * header + PAIRS, "user,party\n" * header + NODES["no header"]
    assert contents(load(*(title + text.replace(",", delimiter) for text in (edges, nodes)))) == (UNWEIGHTED, CLASSES)


def test_a_node_that_stands_only_in_the_first_rows_is_no_header():
    graph = load("eve,bo\n" + PAIRS, "eve,z\n" + NODES["no header"])
    assert (graph.edge_count, classes_of(graph)) == (5, CLASSES | {"eve": "z"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_accents_in_any_encoding_match_those_in_utf8(encoding):
    ids = ["Zoë", "José María", "Ångström", "œ€"]
    edges, classes = renamed(ids)
    text = "source,target,weight\n" + "".join(f"{one},{other},{weight}\n" for (one, other), weight in edges.items())
    nodes = "id,class\n" + "".join(f"{node},{name}\n" for node, name in classes.items())
    assert contents(load(text.encode(encoding), nodes)) == (edges, classes)


@pytest.mark.parametrize(
    "ids",
    [["#a", "#b", "#c", "d"], ["a b", "c d", "e f", "g h"], ["u", "v", "i", "j"], [3, 1, 0, 2], ["1.1", "1.10", 2, "x"],
     [2125550101, 2125550102, 2125550103, 2125550104], ["a;b", "c|d", "e,f", 'g"h'], ["0x10", 16, "+16", "016"],
     ["name", "id", "node", "key"]],
    ids=str,
)  # fmt: skip
@pytest.mark.parametrize("header", [True, False])
def test_awkward_ids(ids, header):
    new = dict(zip(CLASSES, map(str, ids), strict=True))
    edges = FRAME.replace(new).to_csv(index=False, header=header)
    assert contents(load(edges, NODE_FRAME.replace(new).to_csv(index=False))) == renamed(ids)


def test_a_first_row_that_names_nodes_as_a_header_would_is_asked_about():
    edges = "user1,user2\nuser2,user3\nuser3,user1\n"
    with pytest.raises(al.io.Question, match="a header or an edge"):
        load(edges)
    assert load(edges, header=False).edge_count == 3


def test_numpy_and_pandas_write_whole_ids_as_floats():
    saved = io.StringIO()
    np.savetxt(saved, [[1, 2, 9], [2, 3, 1], [3, 4, 9], [1, 3, 0.5]], header="source target weight")
    assert contents(load(saved.getvalue(), "1 x\n2 x\n3 y\n4 y")) == renamed([1, 2, 3, 4])
    gap = pd.DataFrame({"source": [1, 2, 3], "target": [2, 3, None]}).to_csv(index=False)
    assert edges_of(load(gap, drop_bad_rows=True)) == {("1", "2"): 1, ("2", "3"): 1}


@pytest.mark.parametrize("written", ["1e+05", "100000.0", '"100,000"', "100 000"])
def test_a_number_that_a_program_respelt_is_the_same_node(written):
    report = read(f"from,to\n7,{written}\n100000,8\n", "id,class\n7.0,1.0\n8.0,\n100000.0,0.0\n").report()
    assert contents(report.graph) == ({("100000", "7"): 1, ("100000", "8"): 1}, {"7": "1", "8": None, "100000": "0"})
    assert "were read as one node" in report.notes[0]


def test_spellings_that_the_node_table_tells_apart_stay_apart():
    assert load("from,to\n1,1.0\n1,2\n", "id,class\n1,x\n1.0,y\n2,y\n").ids.tolist() == ["1", "1.0", "2"]


@pytest.mark.parametrize("twin", ["Zoe\u0308 M", "Zoë\u00a0M", "Zoë M\u200b"], ids=ascii)
def test_a_difference_that_nobody_can_see_makes_no_new_node(twin):
    assert load(f"from,to\nZoë M,bo\n{twin},cy\n").ids.tolist() == ["Zoë M", "bo", "cy"]
    assert twin in load(f"from,to\n{twin},cy\n").ids


def test_ids_that_differ_in_case_are_two_nodes_and_the_report_says_so():
    report = read(EDGE_TEXT + "Ann,di,1\n").report()
    assert report.graph.node_count == 5
    assert "'Ann' and 'ann' were read as two nodes" in report.notes[0]


def test_an_accent_far_down_a_large_windows_file():
    graph = load(("from,to\n" + "aaaaaaaaaa,bbbbbbbbbb\n" * 500_000 + "é,€\n").encode("cp1252"))
    assert graph.ids[2:].tolist() == ["é", "€"]


@pytest.mark.parametrize("first", [0, 1])
def test_a_matrix_without_names_is_numbered_as_the_node_table_is(first):
    nodes = "".join(f"{n},{name}\n" for n, name in enumerate("xxyy", first))
    assert contents(load(WEIGHTED["bare matrix"], nodes)) == renamed(range(first, first + 4))


@pytest.mark.parametrize("nodes", ["x\nx\ny\ny\n", "class\nx\nx\ny\ny\n"])
def test_a_matrix_without_names_takes_one_class_a_line(nodes):
    assert contents(load(WEIGHTED["bare matrix"], nodes)) == renamed(range(4))


def test_a_small_matrix_of_similarities_is_no_edge_list():
    graph = load("a,b,c,d\n1,0.7,0.8,0.9\n0.7,1,0.6,0.5\n0.8,0.6,1,0.4\n0.9,0.5,0.4,1\n")
    assert (graph.ids.tolist(), graph.weight.tolist()) == (list("abcd"), [0.7, 0.8, 0.9, 0.6, 0.5, 0.4])


@pytest.mark.parametrize(
    "text", ["1 2 3\n2 3 1\n3 1 2\n", "0 1 5\n1 2 1\n0 2 2\n", "1 2\n2 3\n", "a b 1\nb a 1\nb c 1\n"]
)
def test_a_short_edge_list_is_no_matrix(text):
    assert set(edges_of(load(text))) == {tuple(sorted(line.split()[:2])) for line in text.splitlines()}


@pytest.mark.parametrize(
    ("cells", "delimiter", "values"),
    [(["1,234.5", "2,000"], "\t", [1234.5, 2000]), (["1.234,5", "2.000"], ";", [1234.5, 2000]),
     (["1 234,5", "1,500"], ";", [1234.5, 1.5]), (["1.234", "2"], ",", [1.234, 2]), (["1E3", "+.5"], ",", [1000, 0.5]),
     (["0,125", "1,250"], ";", [0.125, 1.25]), (["1,234,567", "1,000"], "\t", [1234567, 1000])],
)  # fmt: skip
def test_numbers_in_any_style(cells, delimiter, values):
    rows = [("source", "target", "weight"), ("a", "b", cells[0]), ("b", "c", cells[1])]
    assert load("\n".join(map(delimiter.join, rows))).weight.tolist() == values


def test_a_workbook_with_both_tables_and_notes():
    edges = [
        ["March"],
        [],
        [None, "From", "To", "Weight"],
        *([None, *pair, w] for pair, w in [((1, 2), 9), ((2, 3), 0.5)]),
    ]
    content = workbook(
        About=[["Made by", "hand"]], Links=edges, Staff=[["ID", "Team"], [1, "x"], [2.0, "x"], ["3", "y"]]
    )
    report = read(content, name="book.xlsx").report()
    assert contents(report.graph) == ({("1", "2"): 9, ("2", "3"): 0.5}, {"1": "x", "2": "x", "3": "y"})
    assert "book.xlsx, sheet About was not used: none of its columns names the nodes." in report.notes


def test_a_sheet_of_notes_beside_either_table():
    notes = [["Exported on 1 March"], ["by", "hand"]]
    edges, nodes = (
        upload(workbook(Notes=notes, Sheet1=[line.split(",") for line in text.split()]), name)
        for text, name in ((EDGE_TEXT, "a.xlsx"), (NODES["unknown names"], "b.xlsx"))
    )
    assert contents(al.load(edges, nodes=nodes)) == (EDGES, CLASSES)
    assert edges_of(al.load(edges)) == EDGES


def test_an_error_in_a_workbook_names_its_row():
    with pytest.raises(al.InputError, match="row 4: the weight 'lots'"):
        load(workbook(One=[[], ["source", "target", "weight"], ["a", "b", 1], ["b", "c", "lots"]]), name="e.xlsx")


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet", ".csv.gz", ".csv.bz2", ".csv.zip"])
def test_what_pandas_saves(suffix, tmp_path):
    for name, frame in (("e", FRAME), ("n", NODE_FRAME.set_index("id"))):
        getattr(frame, {".xlsx": "to_excel", ".parquet": "to_parquet"}.get(suffix, "to_csv"))(
            tmp_path / (name + suffix)
        )
    assert contents(al.load(tmp_path / f"e{suffix}", nodes=tmp_path / f"n{suffix}")) == (EDGES, CLASSES)


@pytest.mark.parametrize("names", [("edges.csv", "nodes.csv"), ("a.csv", "b.csv")])
@pytest.mark.parametrize("nodes", [NODE_TEXT, NODES["no header"], NODES["unknown names"]])
def test_files_given_together_are_told_apart(names, nodes):
    assert contents(al.load([upload(nodes, names[1]), upload(BODY, names[0])])) == (EDGES, CLASSES)


def test_marked_values_are_unlabelled_and_none_is_a_class():
    graph = load(EDGE_TEXT, "id,class\nann,None\nbo, unknown\ncy,#N/A\ndi\n", missing="Unknown")
    assert classes_of(graph) == {"ann": "None", "bo": None, "cy": None, "di": None}


def test_words_between_spaces_that_may_be_a_title_do_not_silently_cost_the_weights():
    text = "Contacts in March\n" + BODY.replace(",", " ")
    with pytest.raises(al.InputError, match="'March' the weight"):
        load(text)
    assert edges_of(load(text, weight=3)) == EDGES
