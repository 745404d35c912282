"""Examples and sets as people paste and save them."""

import io

import pandas as pd
import pytest

import assortlab as al

IDS = ["TP53", "BRCA1", "EGFR", "MYC", "Ann Lee", "Lee, Bo"]
GRAPH = al.Graph.from_pandas(pd.DataFrame({"source": IDS[:-1], "target": IDS[1:]}))
KARATE = al.load("karate")
SETS = {"cancer": ["TP53", "BRCA1", "MYC"], "growth": ["EGFR", "MYC"]}
FILES = {
    "long.csv": "gene,disease\nTP53,cancer\nBRCA1,cancer\nEGFR,growth\nMYC,cancer\nMYC,growth\n",
    "long-without-header.txt": "TP53 cancer\nBRCA1 cancer\nEGFR growth\nMYC cancer\nMYC growth\n",
    "set-first.tsv": "cancer\tTP53\ncancer\tBRCA1\ncancer\tMYC\ngrowth\tEGFR\ngrowth\tMYC\n",
    "titled.csv": "Ours\n\nSet;Via;ID\ncancer;a;TP53\ncancer;a;BRCA1\ncancer;b;MYC\ngrowth;b;EGFR\ngrowth;a;MYC\n",
    "in-a-cell.csv": "id,classes\nTP53,cancer\nBRCA1,cancer\nEGFR,growth\nMYC,cancer|growth\nAnn Lee,\n",
    "commas-in-a-cell.csv": 'id,topic\nTP53,cancer\nBRCA1,cancer\nEGFR,growth\nMYC,"cancer, growth"\n',
    "printed.csv": "id,labels\nTP53,['cancer']\nBRCA1,['cancer']\nEGFR,['growth']\nMYC,\"['cancer', 'growth']\"\n",
    "along-the-row.txt": "TP53 cancer\nBRCA1 cancer\nEGFR growth\nMYC cancer growth\n",
    "numbered-columns.csv": "id,label1,label2\nTP53,cancer,\nBRCA1,cancer,\nEGFR,growth,\nMYC,cancer,growth\n",
    "a-group-a-line.tsv": "\tcancer\tTP53\tBRCA1\tMYC\n\tgrowth\tEGFR\tMYC\n",
    "ids-in-a-cell.csv": 'set,members\ncancer,"TP53, BRCA1, MYC"\ngrowth,EGFR;MYC\n',
    "a-set-a-column.csv": "cancer,growth\nTP53,EGFR\nBRCA1,MYC\nMYC,\n",
    "ticks.csv": "id,cancer,growth\nTP53,1,0\nBRCA1,1,0\nEGFR,0,1\nMYC,1,1\nAnn Lee,0,0\n",
    "pathways.gmt": "cancer\thttp://example.org/a b\tTP53\tBRCA1\tMYC\r\n\r\ngrowth\t\tEGFR\tMYC\t\r\n",
}


def upload(name, text):
    return al.io.Upload(name, text.encode())


@pytest.mark.parametrize("name", FILES)
def test_every_layout_gives_the_same_sets(name):
    assert al.ranking.read_sets(GRAPH, upload(name, FILES[name])).members == SETS


def test_a_data_frame_and_a_workbook_are_read_like_the_file():
    long = pd.read_csv(io.StringIO(FILES["long.csv"]))
    long.to_excel(book := io.BytesIO(), index=False)
    for given in (long, long.groupby("gene", sort=False).agg(list), al.io.Upload("sets.xlsx", book.getvalue())):
        assert al.ranking.read_sets(GRAPH, given).members == SETS


def test_what_a_spreadsheet_does_to_ids_and_names_changes_nothing():
    members = al.ranking.read_sets(KARATE, upload("a.csv", "id,set\n4.0,Chess\n5.0,chess\n")).members
    assert al.rank(KARATE, sets=members).equals(al.rank(KARATE, sets={"Chess": [4, 5]}))


def test_a_comma_in_a_long_table_is_part_of_the_name():
    text = "TP53\tarthritis, rheumatoid\nMYC\tarthritis, rheumatoid\nMYC\tgout\n"
    assert list(al.ranking.read_sets(GRAPH, upload("a.tsv", text)).members) == ["arthritis, rheumatoid", "gout"]


def test_numbered_sets_are_told_from_nodes_by_being_few():
    pairs = [(node, node % 3) for node in range(30)]
    expected = {str(rest): [str(node) for node in range(rest, 30, 3)] for rest in range(3)}
    for order in (1, -1):
        text = "".join("{} {}\n".format(*pair[::order]) for pair in pairs)
        assert al.ranking.read_sets(KARATE, upload("a.txt", text)).members == expected


def test_lines_of_nothing_but_nodes_are_asked_about():
    file = upload("communities.txt", "1 2 3 4\n5 6 7\n")
    with pytest.raises(al.InputError, match="option layout"):
        al.ranking.read_sets(KARATE, file)
    assert al.ranking.read_sets(KARATE, file, layout="ids-only").members == {"set 1": [*"1234"], "set 2": [*"567"]}
    assert al.ranking.read_sets(KARATE, file, layout="set-a-line").members == {"1": [*"234"], "5": [*"67"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [("id,a,b\nTP53,u,v\n", "Title it 'set'"), ("TP53\nMYC\n", "as the positives"), ("a,b\nc,d\n", "names no node")],
)
def test_a_file_without_sets_says_why(text, message):
    with pytest.raises(al.InputError, match=message):
        al.ranking.read_sets(GRAPH, upload("a.csv", text))


@pytest.mark.parametrize(
    "text",
    [
        "TP53\nMYC\nXYZ\n",
        "gene\ntp53\n\n MYC \nXYZ\n",
        "TP53,MYC,XYZ\n",
        "Cases of March\nrank;id\n1;TP53\n2;MYC\n3;XYZ\n",
        "TP53\t0.1\nMYC\t0.3\nXYZ\t0.2\n",
    ],
)
def test_a_file_of_examples_lists_the_ids_that_name_no_node(text):
    found = al.ranking.find(GRAPH, positives=upload("cases.csv", text), classifier="rwr")
    assert (set(GRAPH.ids[found.examples.members]), found.unmatched) == ({"TP53", "MYC"}, ("XYZ",))


def test_a_table_that_also_says_who_is_no_example_is_refused():
    with pytest.raises(al.InputError, match="'fraud'"):
        al.rank(GRAPH, positives=upload("cases.csv", "id,fraud\nTP53,yes\nMYC,no\nEGFR,no\n"))


def test_a_column_of_ranks_is_not_taken_for_the_ids():
    assert al.ranking.read_ids(KARATE, upload("a.csv", "rank,node\n1,20\n2,99\n3,21\n")).ids == ["20", "99", "21"]


def test_pasted_ids_may_hold_spaces_and_commas():
    text = "Lee, Bo\nAnn Lee; tp53,MYC\n\nEGFR  XYZ\nNo One\n['BRCA1', 'MYC']"
    assert al.ranking.pasted_ids(GRAPH, text) == ["Lee, Bo", "Ann Lee", "tp53", "MYC", "EGFR", "XYZ", "No One", "BRCA1"]


@pytest.mark.data
@pytest.mark.parametrize(("name", "count"), [("interactome", 1489), ("ppi", 50)])
def test_the_catalogues_sets_read_alike_by_name_and_as_files(name, count):
    graph, path = al.load(name), al.datasets.local_files(name)[-1]
    members = al.ranking.read_sets(graph, name).members
    assert len(members) == count and al.ranking.read_sets(graph, path).members == members


@pytest.mark.parametrize(
    ("top", "unmatched"),
    [("IBAN", []), ("Our cases\n\nIBAN", []), ("Top 7 suspects", []), ("Cases in week 12", []), ("99", ["99"])],
)
def test_a_word_above_numbered_ids_is_their_title(top, unmatched):
    found = al.ranking.find(KARATE, positives=upload("cases.csv", f"{top}\n1\n2\n3\n"))
    assert list(found.unmatched) == unmatched and ("header" in " ".join(found.notes())) == (not unmatched)
    assert set(KARATE.ids[found.examples.members]) == {"1", "2", "3"}
