"""Each stated limit, at its real size and just past it, in a process with a cap on memory and on processor time."""

import gzip
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import csv

import assortlab as al
from tests.support.dashboard import ROOT

pytest.importorskip("resource")

CAPPED = """
import os, resource, sys
os.environ.update(ASSORTLAB_THREADS="2", OMP_NUM_THREADS="2", OPENBLAS_NUM_THREADS="1")
resource.setrlimit(resource.RLIMIT_DATA, ({megabytes} * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
import assortlab
sys.exit(assortlab.main())
"""


def inspect(*arguments, megabytes=1000):
    command = [sys.executable, "-c", CAPPED.format(megabytes=megabytes), "inspect", *arguments, "--format=csv"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def assert_refused(done, limit):
    assert (done.returncode, done.stdout) == (2, "")
    assert limit in done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr


def table(path, **columns):
    csv.write_csv(pa.table(columns), path)
    return path


def test_classes(tmp_path):
    nodes = np.arange(1028)
    edges = table(tmp_path / "edges.csv", source=nodes[:-1], target=nodes[1:])
    for count in (256, 257):
        done = inspect(edges, "--nodes", table(tmp_path / "nodes.csv", id=nodes, label=nodes % count))
        assert done.returncode == (0 if count == 256 else 2)
    assert_refused(done, "257 classes; the limit is 256")


def test_nodes(tmp_path):
    nodes = np.arange(2_000_001)
    done = inspect(table(tmp_path / "edges.csv", source=nodes[:-1], target=nodes[1:]))
    assert_refused(done, "2,000,001 nodes; the limit is 2,000,000")


def test_edges(tmp_path):
    pairs = np.arange(20_000_001, dtype=np.int32)
    edges = table(tmp_path / "edges.csv", source=pairs // 5000, target=5000 + pairs % 5000)
    done = inspect(edges, megabytes=1500)
    edges.unlink()
    assert_refused(done, "the limit is 20,000,000")


@pytest.mark.parametrize(
    ("rows", "columns", "limit"), [(3, 20_001, "the limit is 20,000."), (200_001, 1000, "the limit is 200,000,000.")]
)
def test_columns_and_cells(tmp_path, rows, columns, limit):
    header = ",".join(["source", "target", *(f"c{number}" for number in range(columns - 2))])
    with gzip.open(tmp_path / "edges.csv.gz", "wt", compresslevel=1) as stream:
        stream.writelines([header + "\n", *["a,b" + "," * (columns - 2) + "\n"] * rows])
    assert_refused(inspect(tmp_path / "edges.csv.gz"), limit)


def test_a_header_that_only_claims_too_much(tmp_path):
    (tmp_path / "g.mtx").write_text("%%MatrixMarket matrix coordinate real general\n2000001 2000001 1\n1 2 1\n")
    assert_refused(inspect(tmp_path / "g.mtx"), "the limit is 2,000,000")


MEGABYTE = b"a,b\n" * 2**18


def plain(path):
    with path.open("wb") as stream:
        stream.truncate(2**30 + 1)


def gzipped(path):
    path.write_bytes(gzip.compress(MEGABYTE) * 1024 + gzip.compress(b"\n"))


def zipped(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("e.csv", "w") as out,
    ):
        for part in [MEGABYTE] * 1024 + [b"\n"]:
            out.write(part)


@pytest.mark.parametrize(("name", "write"), [("e.csv", plain), ("e.csv.gz", gzipped), ("e.zip", zipped)])
def test_unpacked_size(tmp_path, name, write):
    write(tmp_path / name)
    assert_refused(inspect(tmp_path / name), "1 GB unpacked")


def test_upload_size():
    with pytest.raises(al.InputError, match="200 MB an upload"):
        al.load(al.io.Upload("edges.csv", bytes(200 * 2**20 + 1)))


def test_the_browser_refuses_a_larger_upload_without_sending_it(page, server, tmp_path):
    with (tmp_path / "edges.csv").open("wb") as stream:
        stream.truncate(200 * 2**20 + 1)
    sent = []
    page.on("request", lambda request: request.method == "PUT" and sent.append(request))
    page.goto(server.url("data"))
    page.locator("input[type=file]").first.set_input_files(tmp_path / "edges.csv")
    page.get_by_text("or smaller").first.wait_for(state="attached")
    assert not sent
