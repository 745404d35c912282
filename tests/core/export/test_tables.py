import csv
import io
import json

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
