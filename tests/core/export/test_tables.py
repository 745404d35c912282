import csv
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import assortlab as al
from assortlab._utils import files
from tests.support.command import read_table


@given(st.lists(st.floats(allow_infinity=False), min_size=1))
def test_csv_and_json_keep_every_digit(values):
    frame = pd.DataFrame({"row": range(len(values)), "value": values})
    expected = [None if np.isnan(value) else value for value in values]
    cells = [row["value"] for row in csv.DictReader(io.StringIO(al.export.table_text(frame, "csv")))]
    assert [float(cell) if cell else None for cell in cells] == expected
    assert [row["value"] for row in json.loads(al.export.table_text(frame, "json"))] == expected


@given(st.lists(st.text("=+-@'\t\r\n\",; a1é", min_size=1), min_size=1))
def test_no_cell_is_a_formula_and_only_an_apostrophe_is_added(texts):
    written = al.export.table_text(pd.DataFrame({"=name": texts, "number": -1.5}))
    header, *rows = csv.reader(io.StringIO(written, newline=""))
    assert header == ["'=name", "number"]
    for (cell, number), text in zip(rows, texts, strict=True):
        assert cell in (text, "'" + text) and number == "-1.5"
        if cell[0] in "=+-@\t\r":
            assert np.isfinite(float(cell))


def test_signed_numbers_as_class_names_stay_as_they_are():
    assert al.export.table_text(pd.DataFrame({"class": ["-1", "+1", "-1+1"]})) == "class\n-1\n+1\n'-1+1\n"


def test_mixed_and_missing_values():
    frame = pd.DataFrame({"flag": [True, False], "count": pd.array([1, None]), "node": ["007", None], "x": [None, 0.1]})
    assert al.export.table_text(frame) == "flag,count,node,x\nTrue,1,007,\nFalse,,,0.1\n"
    assert json.loads(al.export.table_text(frame, "json"))[1] == {"flag": False, "count": None, "node": None, "x": 0.1}
    assert read_table(al.export.table_text(frame.iloc[:0])).columns.equals(frame.columns)
    assert json.loads(al.export.table_text(frame.iloc[:0], "json")) == []


def test_a_matrix_keeps_its_row_names():
    assert al.export.table_text(pd.DataFrame([[1, 2], [3, 4]], ["a", "b"], ["a", "b"])) == ",a,b\na,1,2\nb,3,4\n"


def test_latex_escapes_text():
    text = al.export.table_text(pd.DataFrame({"macro_f1": [0.5], "name": [r"\input{x} 5% & $"]}), "latex")
    assert r"macro\_f1 & name \\" in text
    assert r"0.5000 & \textbackslash{}input\{x\} 5\% \& \$ \\" in text


def test_a_terminal_is_shown_control_characters_and_not_sent_them():
    assert al.export.table_text(pd.DataFrame({"id": ["\x1b[2Ja\nb"]}), "table") == "id\n\\x1b[2Ja\\nb\n"


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    target = al.export.write(tmp_path / "out.csv", "old")
    monkeypatch.setattr(files.os, "fsync", full_disk)
    with pytest.raises(al.InputError, match="no space left"):
        al.export.write(target, "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_input_is_not_overwritten_under_any_of_its_names(tmp_path):
    edges = tmp_path / "edges.csv"
    edges.write_text("source,target\na,b\n")
    (tmp_path / "link.csv").hardlink_to(edges)
    (tmp_path / "sub").mkdir()
    graph = al.load(edges)
    for name in ("edges.csv", "link.csv", "sub/../edges.csv"):
        with pytest.raises(al.InputError, match="is an input"):
            al.export.save_graph(graph, tmp_path / "new.csv", nodes=tmp_path / name)
    assert edges.read_text() == "source,target\na,b\n" and not (tmp_path / "new.csv").exists()


AWKWARD = ["@user_0", "+1-202-555-0000", "=1+1", "007", "1e5", "#N/A", "{=A1}", "http://a.example", " x ", "_x0041_"]


def test_excel_keeps_text_as_text_and_numbers_as_numbers():
    frame = pd.DataFrame({"=node": AWKWARD, "p": [0.25, np.nan] * 5, "known": [True, False] * 5, "id": 10**17 + 1})
    content = al.export.table_bytes(frame, "xlsx", about="karate, seed 3")
    read = pd.read_excel(io.BytesIO(content), header=None, dtype=object, na_filter=False, engine="calamine")
    header, *rows = read.to_numpy().tolist()
    assert header == list(frame) and [row[0] for row in rows] == AWKWARD
    assert [row[1:] for row in rows[:2]] == [[0.25, True, str(10**17 + 1)], ["", False, str(10**17 + 1)]]
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        sheet = parts.read("xl/worksheets/sheet1.xml")
        assert b"<f" not in sheet and b"hyperlink" not in sheet and b"karate, seed 3" in parts.read("docProps/core.xml")


def test_what_excel_would_cut_short_is_refused():
    for frame in (pd.DataFrame({"text": ["x" * 40_000]}), pd.DataFrame({"row": range(2**20)})):
        with pytest.raises(al.InputError, match="Parquet"):
            al.export.table_bytes(frame, "xlsx")


@given(st.lists(st.tuples(st.text(), st.floats(), st.integers(-(2**63), 2**63 - 1)), min_size=1))
def test_parquet_is_exact(rows):
    frame = pd.DataFrame(rows, columns=["text", "float", "integer"])
    pd.testing.assert_frame_equal(pd.read_parquet(io.BytesIO(al.export.table_bytes(frame, "parquet"))), frame)


@pytest.mark.parametrize("format", files.TABLE_SUFFIXES.values())
def test_every_format_takes_dates_categories_mixed_columns_and_no_rows(format):
    dates = pd.to_datetime(["2020-01-02", None])
    frame = pd.DataFrame({"day": dates, "kind": pd.Categorical(["a", None]), "mixed": [1, "b"], 3: [np.inf, 0]})
    assert al.export.table_bytes(frame, format) != al.export.table_bytes(frame.iloc[:0], format)


def test_a_changed_cell_is_reported(tmp_path, recwarn):
    frame = pd.DataFrame({"node": ["@user_0", "-1", "plain", "@user_0", None], "value": -1.0})
    al.export.save_table(frame, tmp_path / "nodes.xlsx")
    al.export.save_table(frame.iloc[1:3], tmp_path / "nodes.csv")
    assert not recwarn
    with pytest.warns(UserWarning, match="2 cells, such as @user_0, get a leading apostrophe"):
        al.export.save_table(frame, tmp_path / "nodes.csv")


def test_rounded_formats_keep_the_decimals_asked_for_and_name_their_source():
    frame = pd.DataFrame({"name": ["a|b*"], "edge": [0.22701]})
    assert al.export.table_text(frame, "latex", decimals=5, about="karate\nseed 1").startswith("% karate\\nseed 1\n")
    assert "0.22701" in al.export.table_text(frame, "latex", decimals=5)
    assert al.export.table_text(frame, "markdown") == "| name | edge |\n| --- | --: |\n| a\\|b\\* | 0.2270 |\n"


def test_an_index_that_is_named_like_a_column_is_read_back(tmp_path):
    frame = pd.DataFrame({"class": ["x", "y"]}, pd.Index(["a", "b"], name="class"))
    read = pd.read_parquet(al.export.save_table(frame, tmp_path / "table.parquet"))
    assert read.to_dict("list") == {"class (row)": ["a", "b"], "class": ["x", "y"]}
