"""Files are written in pieces, between which the work can stop."""

import io

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from assortlab._utils import stopping

READERS = {"csv": pd.read_csv, "json": pd.read_json, "parquet": pd.read_parquet}


def table(rows):
    return pd.DataFrame({"node": pd.Categorical([f"n{row % 7}" for row in range(rows)]), "row": np.arange(rows)})


def checks_while(monkeypatch, work):
    checks = []
    monkeypatch.setattr(stopping, "INTERVAL", 0)
    with al.stop_when(lambda: checks.append(1)):
        work()
    return len(checks)


@pytest.mark.parametrize("format", READERS)
def test_no_row_is_lost_between_pieces(format):
    long = table(20_001)
    read = READERS[format](io.BytesIO(al.export.table_bytes(long, format)))
    assert read.to_numpy().tolist() == long.to_numpy().tolist()


@pytest.mark.parametrize("format", ["csv", "json", "latex", "markdown", "table"])
def test_a_longer_table_has_more_places_to_stop(monkeypatch, format):
    few, many = (checks_while(monkeypatch, lambda n=n: al.export.table_bytes(table(n), format)) for n in (9, 20_001))
    assert many >= few + 2


def test_a_workbook_can_stop_while_it_is_closed(monkeypatch):
    assert checks_while(monkeypatch, lambda: al.export.table_bytes(table(50), "xlsx")) > 50


@pytest.mark.parametrize("format", ["graphml", "gexf"])
def test_a_graph_can_stop_among_its_edges(monkeypatch, format):
    digits = al.load("digits")
    assert checks_while(monkeypatch, lambda: al.export.graph_bytes(digits, format)) > digits.edge_count / 1000
