"""Two invariants: every part of the files is used or listed, and one odd cell never changes what a column is."""

import io
import json
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import assortlab as al
from assortlab.io.tables.left_out import UNEXPLAINED
from tests.core.io.test_cases import CASES, FOLDER, arguments
from tests.support.command import assortlab, table
from tests.support.files import EDGE_TEXT, NODE_TEXT, load, read, saved, upload, zipped

RING = "".join(f"n{i},n{(i + 1) % 40}\n" for i in range(40))
ODD_LINES = ["", "# a remark", "% 1,2", "#climate,@user5", "n1,n1", "n1,n2", "n3,", "n1,n2,n3,n4", ",", "from,to"]


def listed_lines(report):
    """How many lines the report lists as left out before any row is judged."""
    count = 0
    for what in report.left_out()["what"]:
        if span := re.fullmatch(r"lines? (\d+)(?: to (\d+))?", what):
            count += int(span[2] or span[1]) - int(span[1]) + 1
        elif scattered := re.fullmatch(r"([\d,]+) lines from.*", what):
            count += int(scattered[1])
    return count


@settings(max_examples=60, deadline=None)
@given(
    st.sampled_from([[], ["Contacts"], ["# by hand", "Contacts", ""]]),
    st.lists(st.tuples(st.integers(1, 1300), st.sampled_from(ODD_LINES)), max_size=5),
)
def test_every_line_is_an_edge_or_has_its_reason(titles, odd):
    rows = (RING * 33).split()
    for place, line in odd:
        rows.insert(place, line)
    report = read("\n".join([*titles, "from,to", *rows]), drop_bad_rows=True).report()
    read_rows, *fates = report.edge_rows.values()
    assert read_rows == sum(fates) and min(fates) >= 0
    assert read_rows + listed_lines(report) == sum(bool(line.strip(",")) for line in titles + rows)
    assert ("#climate" in report.graph.ids) == ("#climate,@user5" in rows)


@pytest.mark.parametrize("case", [case for case in CASES if not case["error_names"]], ids=lambda case: case["case"])
def test_no_case_loses_a_row_or_a_column_without_a_reason(case, monkeypatch):
    monkeypatch.chdir(FOLDER / case["case"])
    file, options = arguments(case)
    reasons = al.io.read(file, **options).report().left_out()["reason"]
    assert not {UNEXPLAINED, "it ", ""} & set(reasons)


def test_a_row_that_a_reader_loses_is_still_listed(monkeypatch):
    monkeypatch.setattr("assortlab.io.formats.delimited.without_empty_rows", lambda rows: rows.select(slice(4)))
    assert read(EDGE_TEXT).report().notes[0] == f"edges.csv: left out 1 line: {UNEXPLAINED}."


@pytest.mark.parametrize("mark", ", \t")
def test_hashtags_far_down_are_rows(mark):
    text = "from,to\n" + RING * 30 + "".join(f"#climate,@user{n}\n" for n in range(200))
    assert load(text.replace(",", mark)).edge_count == 240


@settings(max_examples=25, deadline=None)
@given(st.lists(st.sampled_from(["note", "time", "", "empty", "size"]), unique=True), st.booleans())
def test_every_column_is_used_or_has_its_reason(titles, with_features):
    def text(header, rows):
        cells = [[f"{title}{n % 3}" if title != "empty" else "" for title in titles] for n in range(len(rows))]
        return "\n".join(",".join([row, *more]) for row, more in zip([header, *rows], [titles, *cells], strict=True))

    nodes = text("id,class", [f"n{n},{'xy'[n % 2]}" for n in range(40)])
    report = read(text("from,to", RING.split()), nodes, features="all" if with_features else "none").report()
    columns = report.columns()
    assert columns.groupby("file").size().tolist() == [len(titles) + 2] * 2
    unused = columns[columns["use"] == "not used"]
    assert all(unused["reason"]) and len(report.left_out()) == len(unused) >= len(titles)


def test_an_unused_edge_column_can_be_chosen_as_its_reason_says():
    source = read("from,to,date,minutes\nann,bo,2024-01-05,3\nbo,cy,2024-01-06,8\n")
    reasons = source.report().columns().set_index("column")["reason"]
    assert reasons["minutes"] == "was not chosen as the weight or type"
    assert source.graph(weight="minutes").weight.tolist() == [3, 8]


def test_hidden_sheets_nested_columns_and_other_files_are_listed():
    book = openpyxl.Workbook()
    for sheet, text in ((book.active, EDGE_TEXT), (book.create_sheet("Old"), NODE_TEXT)):
        for line in text.split():
            sheet.append(line.split(","))
    book["Old"].sheet_state = "hidden"
    nodes = pd.DataFrame({"id": ["ann", "bo"], "class": ["x", "y"], "home": [{"city": "Oslo"}] * 2})
    files = {"e.xlsx": saved(book.save), "n.parquet": saved(nodes.to_parquet), "README.md": "", "s.yaml": "a: 1"}
    source = read(zipped(files), name="all.zip")
    assert source.report().left_out().to_numpy().tolist() == [
        ["README.md", "all of it", "its name says that it is no data"],
        ["s.yaml", "all of it", "it is YAML, which is not read"],
        ["e.xlsx, sheet Old", "all of it", "it is hidden"],
        ["n.parquet", "the column 'home'", "a cell holds parts of its own"],
    ]
    assert load(files["e.xlsx"], name="e.xlsx", roles={"Old": "nodes"}).labelled_count == 4


def test_arrays_that_are_not_read_are_listed():
    arrays = {"adj": 1 - np.eye(3), "y": [0, 1, 1], "means": np.ones(7), "about": np.array({}, object)}
    left_out = read(saved(np.savez, **arrays), name="g.npz").report().left_out()
    assert left_out["what"].tolist() == ["the array 'about'", "the array 'means'"]


def test_a_column_of_the_edges_that_plays_no_part_gets_a_note():
    assert "weighted without 'note'" in read("from,to,note\na,b,late\nb,c,early\n").report().notes[0]


COLUMNS = {
    "number": [lambda n: str(1000 + 37 * n), lambda n: f"{n % 5}", lambda n: f"{n / 7:.2f}", lambda n: f"${37 * n}"],
    "date": [
        lambda n: f"2024-{n % 12 + 1:02}-{n % 28 + 1:02}",
        lambda n: f"{n % 28 + 1}/{n % 12 + 1}/2024",
        lambda n: f"{n % 28 + 1} May 2024",
    ],
    "yes/no": [lambda n: ("yes", "no")[n % 3 > 0]],
    "category": [lambda n: "abc"[n % 3], lambda n: f"0{n % 4}1"],
}
ODD_CELLS = ["-", "unknown", "<5", "0000-00-00", "$1500", "12%", "007", "1e400", "3.5", "2024-01-01", "yes", "1, 2"]


@settings(max_examples=60, deadline=None)
@given(
    st.sampled_from([(kind, cell) for kind, cells in COLUMNS.items() for cell in cells]),
    st.sampled_from(ODD_CELLS),
    st.integers(0, 39),
    st.sampled_from(["csv", "json", "pandas"]),
)
def test_one_odd_cell_never_changes_what_a_column_is(column, odd, place, way):
    kind, cell = column
    nodes = pd.DataFrame({"id": [f"n{n}" for n in range(40)], "class": ["x", "y"] * 20, "v": [*map(cell, range(40))]})
    nodes.loc[place, "v"] = odd
    if way == "pandas":
        # pandas itself would have read a column of numbers alone as numbers.
        nodes = pd.read_csv(io.StringIO(nodes.to_csv(index=False)), dtype={"v": str} if kind == "category" else None)
        graph = al.Graph.from_pandas(pd.DataFrame([row.split(",") for row in RING.split()]), nodes, features="v")
    else:
        graph = load(
            RING, nodes.to_csv(index=False) if way == "csv" else json.dumps(nodes.to_dict("records")), features="v"
        )
    assert graph.features.kinds["v"] == kind


def test_odd_cells_are_gaps_with_a_note_and_money_and_shares_are_numbers(tmp_path, monkeypatch):
    incomes = ["-", "unknown", '"$1,500"', "12%", *map(str, range(100, 136))]
    days = ["0000-00-00", *(f"2024-01-{n % 28 + 1:02}" for n in range(39))]
    nodes = "id,class,income,joined\n" + "".join(f"n{n},{'xy'[n % 2]},{incomes[n]},{days[n]}\n" for n in range(40))
    report = read(RING, nodes, features="all").report()
    values = report.graph.features.columns["income"][report.graph.index(["n0", "n1", "n2", "n3", "n4"])]
    np.testing.assert_equal(values, [np.nan, np.nan, 1500, 0.12, 100])
    assert any("'income' holds numbers, so 2 cells with '-' or 'unknown'" in note for note in report.notes)
    assert any("'joined'" in note and "'0000-00-00'" in note for note in report.notes)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "e.csv").write_text(RING)
    (tmp_path / "n.csv").write_text(nodes)
    words = "inspect", "e.csv", "--nodes", "n.csv", "--features", "all"
    shown = table(*words, "--columns").set_index("column")
    assert shown.loc[["income", "joined"], ["use", "kind", "gaps"]].to_numpy().tolist() == [
        ["feature", "number", 2],
        ["feature", "date", 1],
    ]
    assert re.search(r"income +feature +number +2", assortlab(*words).err)


def test_an_odd_cell_in_a_column_of_the_edges_leaves_it_numbers():
    text = "from,to,minutes\n" + "".join(f"{row},{n or '-'}\n" for n, row in enumerate(RING.split()))
    assert np.nansum(load(text).edge_attributes["minutes"]) == sum(range(40))


def test_a_feature_whose_decimal_mark_is_in_doubt_is_asked_about():
    nodes = upload('id,class,pay\nann,x,"1,500"\nbo,y,"2,250"\ncy,y,900\n', "nodes.csv")
    with pytest.raises(al.io.Question, match="decimal mark"):
        al.load(upload(EDGE_TEXT), nodes=nodes, features="all")
    assert al.load(upload(EDGE_TEXT), nodes=nodes).labelled_count == 3
