"""Each limit holds at its edge, and a small file that promises much is refused without the memory being spent."""

import gzip
import io
import struct
import tracemalloc
import zlib

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

import assortlab as al
from tests.support.files import EDGE_TEXT, load, saved, zipped


def path(edges):
    return "source,target\n" + "".join(f"n{n},n{n + 1}\n" for n in range(edges))


@pytest.mark.parametrize("size", [20, 500])
@pytest.mark.parametrize(("limit", "spare"), [("NODES", 1), ("EDGES", 0)])
def test_nodes_and_edges_at_the_edge(limit, spare, size, monkeypatch):
    monkeypatch.setattr(al.limits, limit, size + spare)
    assert load("A title\n" + path(size)).edge_count == size
    with pytest.raises(al.limits.LimitError, match=f"has {size + spare + 1} .*the limit is {size + spare}"):
        load(path(size + 1))


@pytest.mark.parametrize("title", ["class", "team"])
def test_classes_at_the_edge(title):
    def nodes(classes):
        return f"id,{title}\n" + "".join(f"n{n},c{n % classes}\n" for n in range(600))

    assert len(load(path(3), nodes(256)).classes) == 256
    with pytest.raises(al.limits.LimitError, match="257 classes; the limit is 256"):
        load(path(3), nodes(257))


def test_bytes_at_the_edge(monkeypatch):
    monkeypatch.setattr(al.limits, "UNPACKED_BYTES", len(EDGE_TEXT))
    for name, pack in (("e.csv.gz", gzip.compress), ("e.zip", lambda data: zipped({"e.csv": data}))):
        assert load(pack(EDGE_TEXT.encode()), name=name).edge_count == 4
        with pytest.raises(al.limits.LimitError, match="unpacked"):
            load(pack(EDGE_TEXT.encode() + b"\n"), name=name)
    monkeypatch.setattr(al.limits, "UPLOAD_BYTES", len(EDGE_TEXT) - 1)
    with pytest.raises(al.limits.LimitError, match="an upload"):
        load(EDGE_TEXT)


def overstated_zip():
    content = bytearray(zipped({"e.csv": EDGE_TEXT}))
    struct.pack_into("<I", content, content.rindex(b"PK\1\2") + 24, 2**30 + 1)
    return bytes(content)


def sheet(rows, columns):
    book = openpyxl.Workbook()
    book.active.cell(1, 1).value = book.active.cell(rows, columns).value = "a"
    return saved(book.save)


def matlab_stream():
    stream = zlib.compress(struct.pack("<II", 14, 2**30 + 1) + bytes(1000))
    return b"MATLAB 5.0".ljust(124) + b"\0\1IM" + struct.pack("<II", 15, len(stream)) + stream


def long_array():
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**5, 10**5)}
    return saved(np.lib.format.write_array_header_1_0, header)


def repeated_text():
    cells = pa.DictionaryArray.from_arrays(np.zeros(20_000, np.int32), ["a" * 100_000])
    stream = io.BytesIO()
    parquet.write_table(pa.table({"source": cells, "target": cells}), stream, store_schema=False)
    return stream.getvalue()


MARKET = "%%MatrixMarket matrix {} real general\n{}\n1 2 1\n"
PROMISES = {
    "zeros.csv.gz": (lambda: gzip.compress(bytes(2**24)) * 65, "1 GB unpacked"),
    "rows.csv.gz": (lambda: gzip.compress(b"a,b\n" * 1_000_001) * 20, "20,000,000"),
    "overstated.zip": (overstated_zip, "1 GB unpacked"),
    "overstated.xlsx": (overstated_zip, "1 GB unpacked"),
    "overstated.npz": (overstated_zip, "1 GB unpacked"),
    "nested.zip": (lambda: zipped({"inner.zip": zipped({"e.csv": EDGE_TEXT})}), "inside an archive"),
    "far.xlsx": (lambda: sheet(2**20, 2**14), "1,048,576 rows by 16,384 columns"),
    "nodes.mtx": (lambda: MARKET.format("coordinate", "2000001 2000001 1"), "2,000,001 nodes"),
    "edges.mtx": (lambda: MARKET.format("coordinate", "90000 90000 900000000"), "limit is 20,000,000"),
    "dense.mtx": (lambda: MARKET.format("array", "90000 90000"), "promises"),
    "nodes.net": (lambda: "*Vertices 2000001\n", "2,000,001 nodes"),
    "nodes.npz": (lambda: saved(np.savez, format="coo", shape=[10**9] * 2, data=[1], row=[0], col=[1]), "nodes"),
    "long.npy": (long_array, "promises"),
    "stream.mat": (matlab_stream, "1 GB unpacked"),
    "text.parquet": (repeated_text, "1 GB unpacked"),
    "wide.csv": (lambda: "," * 30_000 + "a\n", "columns"),
    "deep.gml": (lambda: "graph [ " * 100_000, "out of place"),
    "laughs.graphml": (lambda: '<!DOCTYPE g [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><graphml>&b;</graphml>', "Entit"),
}


@pytest.mark.parametrize("name", PROMISES)
def test_a_small_file_that_promises_much(name):
    make, words = PROMISES[name]
    content = make()
    tracemalloc.start()
    try:
        with pytest.raises(al.InputError, match=words):
            load(content, name=name)
        assert tracemalloc.get_traced_memory()[1] < 400e6
    finally:
        tracemalloc.stop()


JUST_PAST = {
    "cells.xlsx": (lambda: sheet(30_001, 1000), "the limit is 30,000,000"),
    "files.zip": (lambda: zipped({f"{n}.csv": EDGE_TEXT for n in range(201)}), "Pack from 1 to 200"),
    "nodes.gml": (lambda: b"graph [" + b"node [ ]" * 2_000_001, "the limit is 2,000,000"),
    "edges.graphml.gz": (lambda: gzip.compress(b"<edge />" * 952_381) * 21, "20,000,001 edges"),
}


@pytest.mark.parametrize("name", JUST_PAST)
def test_the_other_limits_under_a_cap_on_memory_and_time(name, tmp_path):
    from tests.core.test_limits import assert_refused, inspect

    make, words = JUST_PAST[name]
    (tmp_path / name).write_bytes(make())
    assert_refused(inspect(tmp_path / name), words)
