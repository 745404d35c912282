"""Each rule of each guess has an example here: files on which it applies, and the answer that it must give."""

import importlib
import pkgutil
from contextlib import suppress

import numpy as np
import pytest

import assortlab as al
from assortlab.io import detect
from assortlab.io.detect.rules import Finding, Guess
from tests.support.files import EDGE_TEXT, NODE_TEXT, read, saved, upload, workbook

MODULES = [importlib.import_module(f"{detect.__name__}.{each.name}") for each in pkgutil.iter_modules(detect.__path__)]
GUESSES = {id(value): value for module in MODULES for value in vars(module).values() if isinstance(value, Guess)}
RULES = {rule.__name__: rule for guess in GUESSES.values() for rank in guess.ranks for rule in rank}
ASKS, REFUSES = "asks", "refuses"


def lines(pattern, count=12, top=""):
    """In the pattern, i counts the lines from 0, j is the next in a ring, and k is 0, 1 or 2."""
    return top + "".join(pattern.format(i=i, j=(i + 1) % count, k=i % 3, t=100 * i + 100) + "\n" for i in range(count))


def square(top="", side=""):
    rows = (side.format(i) + ",".join(str(int(abs(i - j) == 1)) for j in range(6)) for i in range(6))
    return top + "\n".join(rows)


def book(**sheets):
    return {"b.xlsx": workbook(**{name: [row.split(",") for row in text.split()] for name, text in sheets.items()})}


PAIRS, CLASSES = "ann,bo\nbo,cy\ncy,di\nann,cy\n", NODE_TEXT.partition("\n")[2]
RING, NUMBERED = lines("{i},{j}", top="from,to\n"), lines("{i},c{k}", top="id,class\n")
NAMES = ",".join(f"n{i}" for i in range(6)) + "\n"
PAPERS = "paper_id,writer_id\n1,2\n2,3\n1,3\n"
GML = "graph [ " + lines('node [ id {i} label "c{k}" ]') + "edge [ source 0 target 1 ] ]"
MEASURED = lines("{i}.5,{j}.25,c{k}", top="a,b,kind\n")

# For each rule: its answer, the files given as the graph, and perhaps those given as nodes and some options.
EXAMPLES = {
    # Comments and delimiters.
    "no_other_lines": (True, "#a,#b\n#b,#c\n"),
    "tag_in_a_later_cell": (True, "from,to\nann,#tea\n"),
    "tag_starts_a_row": (True, "from to\nann bo\n#tea ann\n"),
    "no_tags": (False, EDGE_TEXT + "#the end of it\n"),
    "numbers_between_spaces": (" ", "1 2 0,5\n2 3 1,5\n"),
    "space_between_the_ends_and_tab_before_the_weight": (" ", "a b\t1\nb c\t2\nc a\t3\n"),
    "header_between_spaces": (" ", "source target\na,1 b,2\n"),
    "title_of_one_column": ("\t", EDGE_TEXT, "id\nann|1\nbo|2\n"),
    "nothing_makes_a_table": ("\t", RING, lines("c{k}")),
    "most_regular_rows": (";", "a b;c\nd;e f g\n"),
    # Titles.
    "no_table_below": (False, RING, lines("c{k}")),
    "sizes_of_word2vec": (True, RING, lines("{i} 0.5 0.1 0.{k}", top="12 3\n")),
    "starts_with_a_number": (False, "1 2\n2 3\n"),
    "header_beside_row_names": (False, "V1 V2\n1 a b\n2 b c\n"),
    "names_a_node": (False, PAIRS),
    "lone_cell": (True, "Contacts\n" + PAIRS),
    "other_width_above_a_gap": (True, "Who,met,whom\n\n" + PAIRS + PAIRS.replace("\n", "\n\n")),
    "other_number_of_words": (True, "Who met whom today\n" + PAIRS.replace(",", " ")),
    "set_apart_with_a_number": (True, "Export,2024\n\n" + PAIRS),
    "header_below": (True, "Contacts,March\n\nwho,whom\n" + PAIRS),
    "like_the_rows_below": (False, "who,whom\n" + PAIRS),
    # Headers.
    "names_of_ends_are_nodes": (ASKS, "user1,user2\nuser2,user3\n"),
    "known_column_names": (True, EDGE_TEXT),
    "too_small_for_a_header": (False, "ann,bo\n"),
    "title_of_a_list": (True, RING, lines("c{k}", top="class\n")),
    "empty_corner": (True, lines("{i},a{i},a{j}", top=",p,q\n")),
    "numbered_by_pandas": (True, "0,1\n" + PAIRS),
    "holds_a_number": (False, "1,2\n2,3\n"),
    "words_above_numbers": (True, lines("{i},{j}", top="who,whom\n")),
    "holds_a_value_that_recurs": (False, PAIRS),
    "starts_with_a_node_in_other_letters": (False, EDGE_TEXT, "ANN,z\nbo,x\ncy,y\n"),
    "starts_with_a_numbered_id": (False, lines("n{i},n{j}"), "n99,z\nn1,x\nn2,y\n"),
    "words_that_describe_no_node": (True, EDGE_TEXT, "person,team\n" + CLASSES),
    "short_names_of_ends": (True, "u,v\n" + PAIRS),
    "only_row_without_listed_nodes": (True, "who,whom\n" + PAIRS, NODE_TEXT),
    "shaped_like_the_ids": (False, "n1,n2\nn3,n4\n"),
    "many_words": (True, "who,whom,where,how\nann,bo,home,walk\n"),
    # A first line of sizes.
    "no_counts": (False, PAIRS),
    "sizes_of_metis": (REFUSES, "4 5\n2 3 4\n1 3\n1 2 4\n1 3\n"),
    "other_number_of_edges": (False, lines("{i} {j}")),
    "other_number_of_nodes": (False, lines("{i} {j}", top="5 12\n")),
    "sizes_that_are_ids_too": (ASKS, "4 3\n1 2\n2 3\n3 4\n"),
    "counts_are_right": (True, lines("{i} {j}", top="12 12\n")),
    # Matrices, whose answer here is their first id, or None for no matrix.
    "an_edge_in_each_column": (REFUSES, "1 2 3 " * 9 + "\n" + "2 3 1 " * 9),
    "same_names_along_both_sides": ("n0", square("," + NAMES, "n{},")),
    "names_along_the_top": ("id0", square(NAMES.replace("n", "id"))),
    "names_down_the_side": ("n0", square(side="n{},")),
    "square_of_numbers": ("0", square()),
    "header_of_edges": (None, EDGE_TEXT),
    "numbers_below_an_empty_corner": (REFUSES, lines("n{i},{k},2,{j}", top=",may,june,july\n")),
    "zeros_where_the_ends_would_be": (REFUSES, "1,0,0\n0,1,1\n" * 4),
    "no_square": (None, lines("a{i},a{j},{k}")),
    # The ends.
    "named_by_the_header": (("from", "to"), RING),
    "one_column_of_nodes": (ASKS, "node,weight\na,1\nb,1\n"),
    "ids_and_their_attributes": (ASKS, "id,size\n1,10\n2,20\n"),
    "a_category_beside_measurements": (ASKS, lines("{i}.5,{t},c{k}", top="minutes,wait,length\n")),
    "only_two_columns": (("column 1", "column 2"), PAIRS),
    "listed_in_the_node_table": (("column 2", "column 3"), lines("{t} {i} {j}"), NUMBERED),
    "the_same_names_in_both": (("column 2", "column 3"), lines("{t} a{i} a{j}")),
    "another_pair_joins_better": (ASKS, lines("{t} {i} {j}")),
    "first_two_are_joined": (("who", "whom"), lines("{i},{j},{k}", top="who,whom,floor\n")),
    "first_two_by_custom": (("column 1", "column 2"), lines("a{i} b{k} x")),
    # Several targets.
    "numbered_targets": (["source", "target", "target2"], "source,target,target2\na,b,c\n"),
    "survey": (["name", "friend1", "friend2"], "name,friend1,friend2\nann,bo,cy\nbo,cy,\ncy,ann,\n"),
    "one_target": ([], EDGE_TEXT),
    "every_column_has_a_name": (False, EDGE_TEXT),
    "rows_of_one_length": (False, PAIRS),
    "further_cells_may_be_neighbours": (ASKS, "1 2 3\n2 3\n3 4 1 2\n"),
    "too_many_long_rows_for_slips": (ASKS, lines("{k} {j} x") + lines("{k} {i} x y", 9)),
    "further_cells_are_no_nodes": (False, lines("{k} {j}") + "1 2 x\n"),
    "cells_that_list_nodes": (ASKS, "from,to\nann,bo|cy\nbo,cy\n"),
    "one_node_a_cell": (False, EDGE_TEXT),
    "unused_columns_of_nodes": (ASKS, "from,to,cc\nann,bo,cy\nbo,cy,ann\n"),
    "no_other_column_of_nodes": (False, EDGE_TEXT),
    # Two kinds of things.
    "declared_by_konect": (True, "% bip\n1 1\n1 2\n"),
    "no_names_of_kinds": (False, "1 2\n2 3\n"),
    "names_of_one_kind": (False, lines("{i},{j}", top="user_id,friend_id\n")),
    "no_number_on_both_sides": (False, lines("{i},{t}", top="paper_id,writer_id\n")),
    "pairs_are_returned": (False, "white,black\n1,2\n2,1\n2,3\n3,2\n"),
    # The weight.
    "count_on_every_row_of_nodexl": (("Weight", "count", "none"), "Vertex 1,Vertex 2,Weight\na,b,2\na,b,2\n"),
    "called_a_weight": (("weight",), EDGE_TEXT),
    "zeros_in_a_long_matrix": (
        ("tie", "none"),
        "from,to,tie\n" + "".join(lines(f"{n},{{i}},{{k}}", 6) for n in range(6)),
    ),
    "no_column_called_a_weight": ((), "from,to,minutes\na,b,3\n"),
    "lone_number_after_the_ends": (("column 3",), lines("a{i} a{j} {k}")),
    "unnamed_numbers": (("none", "column 3"), lines("a{i} a{j} {t}")),
    # What a file says that it is.
    "bare_array": ("features", {"e.csv": RING, "x.npy": saved(np.save, np.ones((12, 2)))}),
    "header_names_ends": ("edges", {"a.csv": EDGE_TEXT}),
    "called_edges": ("edges", {"links.txt": PAIRS}),
    "called_features": ("features", {"e.csv": RING, "feats.txt": lines("{i} 0.5 0.{k}")}),
    "called_nodes": ("nodes", {"e.csv": EDGE_TEXT, "people.csv": CLASSES}),
    "header_names_ids": ("nodes", {"e.csv": EDGE_TEXT, "b.csv": NODE_TEXT}),
    "states_nothing": ("", {"a.csv": PAIRS}),
    # What it is, beside the edges.
    "stated_features": ("features", {"e.csv": RING, "feats.txt": lines("{i} 0.5 0.{k}")}),
    "spare_part": ("unused", book(Edges=EDGE_TEXT, Staff=NODE_TEXT), NODE_TEXT),
    "stated_nodes": ("nodes", {"e.csv": EDGE_TEXT, "people.csv": CLASSES}),
    "further_edges": ("edges", {"e.csv": RING, "b.csv": lines("{i},{j}") * 2}),
    "nodes_in_several_columns": (ASKS, book(Edges=RING, Lunch=lines("{j},{i}"))),
    "names_the_nodes": ("nodes", {"e.csv": EDGE_TEXT, "b.csv": CLASSES}),
    "unrelated_part": ("unused", book(Edges=EDGE_TEXT, About="Made,today")),
    "one_row_a_thing": ("nodes", {"e.csv": RING, "b.csv": lines("c{k}")}),
    "given_as_edges": ("edges", {"e.csv": EDGE_TEXT, "b.csv": lines("x{k},y{i}")}),
    "edges_given_as_nodes": (ASKS, lines("{i},c{k}", top="who,team\n"), lines("{i},{j}") + lines("{i},{k}")),
    "each_as_it_was_given": (False, EDGE_TEXT, NODE_TEXT),
    # The only table.
    "names_two_ends": ("edges", EDGE_TEXT),
    "as_wide_as_long": ("edges", square()),
    "rows_name_other_rows": ("edges", lines("a{i},a{j},c{k}", top="id,boss,class\n")),
    "class_is_given": ("nodes", lines("{t},{k},c{k}", top="age,size,team\n"), None, {"label": "team"}),
    "ids_and_classes": ("nodes", lines("a{i},{t},c{k}", top="id,age,class\n")),
    "measurements": ("nodes", MEASURED),
    "given_as_the_graph": ("edges", lines("a{k},b{i},{k}", top="buyer,shop,visits\n")),
    "distinct_and_called_an_id": ("cell_id", lines("{i}.5,{j}.25,{t}", top="a,b,cell_id\n")),
    "distinct_names_in_the_first_column": ("cell", lines("c{i},{i}.5,{j}.25", top="cell,a,b\n")),
    "distinct_codes": ("staff", lines("{i}.5,{j}.25,00{i}", top="a,b,staff\n")),
    "no_ids": (None, MEASURED),
    # The rows of a node table.
    "columns_of_one_length": ("columns", EDGE_TEXT, NODE_TEXT),
    "members_of_groups": ("name and members", RING, "oak 0 1 2\nelm 3 4 5 6\n"),
    "classes_of_a_node": ("classes", RING, lines("{i} c{k}", 11) + "11 c0 c1\n"),
    "columns_with_gaps": ("columns", RING, lines("{i} c{k}", 11) + "11 c0 tall\n"),
    # Its ids, and how they join; there the answer is the column and the match.
    "index_in_a_commented_header": ("index", RING, lines("{i},{t},c{k}", top="# index,id,class\n")),
    "called_an_id": ("id", EDGE_TEXT, NODE_TEXT),
    "first_column_but_the_class": ("who", RING, lines("c{k},{i}", top="class,who\n")),
    "ids_find_every_node": (("id", "exact"), EDGE_TEXT, NODE_TEXT),
    "named_after_one_side": (("writer_id", "target"), PAPERS, "writer_id,class\n2,x\n3,y\n", {"two_mode": True}),
    "nothing_finds_a_node": (REFUSES, EDGE_TEXT, "id,class\neve,x\nfay,y\n"),
    "rows_of_an_array": (("id", "plus-one"), square(), "id,class\n" + "".join(f"{i + 1},x\n" for i in range(6))),
    "edges_number_the_rows": (("name", "row-from-0"), RING, lines("a{i}x,c{k}", top="name,class\n")),
    "only_other_names_match": (
        ("id", "name"),
        {"g.net": '*Vertices 2\n1 "a"\n2 "b"\n*Edges\n1 2\n'},
        "id,class\n2,x\n",
    ),
    "clearly_finds_most": (("who", "exact"), EDGE_TEXT, "who,team\n" + CLASSES),
    # Whether a column may be the class.
    "empty": (False, RING, lines("{i},NA,c{k}", top="id,note,team\n")),
    "display_name": (False, RING, lines("{i},a{i}", top="id,label\n")),
    "kept_by_a_drawing_program": (False, RING, lines("{i},{k},{k}", top="id,x,y\n")),
    "computed_from_the_edges": (False, RING, lines("{i},{k}", top="id,degree\n")),
    "measured_in_fractions": (False, RING, lines("{i},{i}.5", 14, top="id,height\n")),
    "describes_the_nodes": (True, RING, lines("{i},c{k}", top="id,team\n")),
    # Which is.
    "called_the_class": (["class"], EDGE_TEXT, NODE_TEXT),
    "declared_by_the_format": (["value"], {"g.gml": GML.replace("label", "value")}),
    "empty_column_of_classes": ([], RING, lines("{i},,c{k}", top="id,class,team\n")),
    "labels_that_repeat": (["label"], RING, lines("{i},c{k},d{k}", top="id,label,team\n")),
    "values_that_repeat": (["team"], RING, lines("{i},c{k},a{i}", top="id,team,email\n")),
    "too_few_values_to_tell": (["team"], EDGE_TEXT, "id,team\nann,x\nbo,y\n"),
    "meant_as_the_class": (["status"], RING, lines("{i},active", top="id,status\n")),
    "display_names_that_repeat": (["label"], {"g.gml": GML}),
    "no_class": ([], RING, lines("{i},a{i}", top="id,email\n")),
    # Whether the only candidate is.
    "called_a_class_or_a_label": (True, EDGE_TEXT, NODE_TEXT),
    "single_value": (ASKS, RING, lines("{i},active", top="id,status\n")),
    "a_class_for_each_node": (ASKS, RING, lines("{i},a{i}", 6, top="id,team\n")),
    "numbers_that_may_measure": (ASKS, RING, lines("{i},{t}", 8, top="id,age\n") + "8,100\n9,-\n"),
    "makes_usable_classes": (True, RING, lines("{i},c{k}", top="id,team\n")),
}


def plain(found):
    if isinstance(found, al.InputError):
        return ASKS if isinstance(found, al.io.Question) else REFUSES
    assert found.evidence
    if hasattr(found.answer, "has_top"):
        return found.answer.ids[0] if found.answer.ids else str(found.answer.first_number)
    return found.answer[:2] if hasattr(found.answer, "match") else found.answer


def uploads(given, name):
    return [upload(content, key) for key, content in (given if isinstance(given, dict) else {name: given}).items()]


def test_no_two_rules_share_a_name():
    assert len(RULES) == sum(len(rank) for guess in GUESSES.values() for rank in guess.ranks) == len(EXAMPLES)


@pytest.mark.parametrize("name", RULES)
def test_each_rule_answers_its_example(name, monkeypatch):
    expected, graph, nodes, options = (*EXAMPLES[name], None, None)[:4]
    answers = []

    def watched(case):
        if (found := RULES[name](case)) is not None:
            answers.append(plain(found))
        return found

    for guess in GUESSES.values():
        monkeypatch.setattr(
            guess, "ranks", [[watched if r is RULES[name] else r for r in rank] for rank in guess.ranks]
        )
    with suppress(al.InputError):
        al.load(uploads(graph, "graph.txt"), nodes=nodes and uploads(nodes, "b.txt"), **options or {})
    assert expected in answers


def test_a_higher_rank_decides_and_disagreement_or_silence_is_a_question():
    yes, no, silent = (lambda _: Finding(True, "yes")), (lambda _: Finding(False, "no")), (lambda _: None)
    assert Guess([silent], [yes, silent, yes], [no]).decide(None) == (True, "yes")
    for ranks in ([[yes, no], [yes]], [[silent], [silent]]):
        with pytest.raises(al.io.Question, match="Which"):
            Guess(*ranks, ask=lambda _: al.io.Question("Which?")).decide(None)


def test_the_report_gives_the_evidence_for_what_the_options_leave_open():
    source = read("who;whom;weight\n1;2;3\n2;3;1\n", "id,team\n1,x\n2,x\n3,y\n")
    assert source.report().guesses == [
        "edges.csv: the cells are between semicolons, since they give the most regular rows.",
        "edges.csv: the first row is the header, since it holds the usual names of columns.",
        "edges.csv: the ends are 'who' and 'whom', since no other column could hold nodes.",
        "edges.csv: the weight is 'weight', since the header calls it so.",
        "nodes.csv: the cells are between commas, since they give the most regular rows.",
        "nodes.csv: the first row is the header, since it holds the usual names of columns.",
        "nodes.csv: the ids in 'id' match as written, since they name every node.",
        "nodes.csv: the class is 'team', since no other column has a few values that repeat.",
    ]
    assert len(source.report(weight="none", label="team").guesses) == 6
