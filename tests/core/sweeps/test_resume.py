"""A sweep loses nothing, mixes nothing, and overwrites nothing of anybody else's."""

import json
import os
import subprocess
import zlib

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import assortlab as al
from assortlab.sweeps import versions
from tests.support.command import assortlab, refusal
from tests.support.dashboard import ROOT, until
from tests.support.graphs import random_graph
from tests.support.studies import COMMAND, GATED, GATED_PLUGIN, SMALL, write_graph, write_study


def sweep(folder, *options, output="out.csv"):
    outcome = assortlab("sweep", folder / "study.toml", "-o", folder / output, *options)
    assert outcome.status == 0, outcome.err
    return (folder / output).read_bytes(), outcome.err


def refused(folder, *options, output="out.csv"):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    message = refusal("sweep", folder / "study.toml", "-o", folder / output, *options)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    return message


@pytest.fixture
def plugin(tmp_path):
    path = tmp_path / "plugin.py"
    path.write_text(GATED_PLUGIN)
    yield path
    al.plugins.unload(path)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    write_study(folder)
    return folder, sweep(folder)[0], (folder / "out.csv.cells").read_bytes()


def test_a_killed_sweep_resumes_to_the_table_of_an_undisturbed_one(tmp_path, plugin):
    study, gate = write_study(tmp_path, GATED), tmp_path / "gate"
    gate.mkdir()
    words = [*COMMAND, "sweep", study, "-o", tmp_path / "out.csv", "--plugin", plugin]
    with subprocess.Popen(words, cwd=ROOT, env=os.environ | {"GATE": str(gate)}) as process:
        try:
            until(lambda: any(gate.iterdir()) or process.poll() is not None)
            assert process.poll() is None
        finally:
            process.kill()
    assert not (tmp_path / "out.csv").exists()
    table, notes = sweep(tmp_path, "--plugin", plugin)
    assert "10 cells of 5 runs to compute; 14 are saved" in notes
    assert table == sweep(tmp_path, "--plugin", plugin, output="again.csv")[0]


@settings(max_examples=12)
@given(cut=st.floats(0, 1), damage=st.floats(0.01, 1), tail=st.sampled_from([b"", b"\0" * 50]))
def test_a_torn_or_damaged_store_is_made_whole(undisturbed, cut, damage, tail):
    folder, table, cells = undisturbed
    kept = bytearray(cells[: int(cut * len(cells))])
    if len(kept) > 100:
        kept[40 + int(damage * (len(kept) - 41))] ^= 1
        kept += tail
    (folder / "out.csv").unlink()
    (folder / "out.csv.cells").write_bytes(kept)
    assert sweep(folder)[0] == table
    assert "0 cells of" in sweep(folder)[1].splitlines()[0][:10]


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files with setrlimit")
def test_a_full_disk_gives_a_message_and_the_next_run_is_right(tmp_path, undisturbed):
    _, table, cells = undisturbed
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({len(cells) // 2},) * 2); "
    words = [*COMMAND[:2], limit + COMMAND[2], "sweep", write_study(tmp_path), "-o", tmp_path / "out.csv"]
    failed = subprocess.run(words, cwd=ROOT, capture_output=True, text=True)
    assert failed.returncode == 2 and "saved so far are safe" in failed.stderr and "Traceback" not in failed.stderr
    resumed, notes = sweep(tmp_path)
    assert resumed == table and "are saved" in notes


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"seed": 4}, "seed = 3, not 4"),
        ({"runs": 6}, "runs = 5, not 6"),
        ({"stratified": True}, "stratified = false, not true"),
        ({"ratios": [0.2, 0.6]}, "the ratio 0.5"),
        ({"datasets": ["karate"]}, "the dataset fly-left"),
        ({"datasets": [{"dataset": "karate", "weight": "none"}, "fly-left"]}, "the data of karate has changed"),
    ],
)
def test_other_settings_are_refused(tmp_path, changes, message):
    write_study(tmp_path)
    sweep(tmp_path)
    write_study(tmp_path, **changes)
    assert message in refused(tmp_path)


def test_one_changed_label_is_refused_and_reordered_rows_are_not(tmp_path):
    write_study(tmp_path, datasets=[write_graph(tmp_path, random_graph(1))])
    table = sweep(tmp_path)[0]
    header, *rows = (tmp_path / "edges.csv").read_text().splitlines()
    (tmp_path / "edges.csv").write_text("\n".join([header, *reversed(rows)]))
    assert sweep(tmp_path)[0] == table
    (tmp_path / "nodes.csv").write_text((tmp_path / "nodes.csv").read_text().replace("c0", "c1", 1))
    assert "the data of edges.csv has changed" in refused(tmp_path)


def test_an_edited_plugin_is_computed_again_and_the_earlier_table_is_kept(tmp_path, plugin):
    write_study(tmp_path, GATED)
    earlier = sweep(tmp_path, "--plugin", plugin)[0]
    plugin.write_text(GATED_PLUGIN.replace("+ 0.5", "+ 5"))
    table, notes = sweep(tmp_path, "--plugin", plugin)
    assert "16 cells of 5 runs to compute; 8 are saved" in notes and "16 of them were saved by another" in notes
    assert earlier != table == sweep(tmp_path, "--plugin", plugin, output="fresh.csv")[0]
    assert (tmp_path / "out-earlier-1.csv").read_bytes() == earlier


@pytest.mark.parametrize(
    ("kind", "name", "count"), [("classifiers", "deepwalk", 0), ("scores", "cc", 8), ("engine", "evaluation", 24)]
)
def test_an_upgrade_computes_only_what_has_changed(tmp_path, undisturbed, monkeypatch, kind, name, count):
    write_study(tmp_path)
    (tmp_path / "out.csv.cells").write_bytes(undisturbed[2])
    monkeypatch.setitem(versions._numbers()[kind], name, 1000)
    table, notes = sweep(tmp_path)
    assert notes.startswith(f"{count} cells of") and table == undisturbed[1]
    assert (tmp_path / "out.csv.cells").read_bytes().startswith(undisturbed[2])


def test_the_saved_cells_open_as_a_table_at_any_moment(undisturbed):
    _, table, cells = undisturbed
    whole = al.sweeps.read_table(al.io.Upload("out.csv", table))
    read = al.sweeps.read_table(al.io.Upload("out.csv.cells", cells))
    pd.testing.assert_frame_equal(read, whole, check_dtype=False, check_exact=True)
    part = al.sweeps.read_table(al.io.Upload("out.csv.cells", cells[: len(cells) // 2]))
    assert f"{len(part)} of 24 cells" in al.sweeps.unfinished(part) and not part["finished"].any()
    pd.testing.assert_frame_equal(part.assign(finished=1), read[: len(part)])
    with pytest.raises(al.InputError, match="no finished cell"):
        al.sweeps.read_table(al.io.Upload("out.csv.cells", cells[:100]))


@pytest.mark.parametrize(
    ("record", "message"),
    [({"plan": {"grid": 1}}, "cells"), ({"measured": [[], ""], "runs": 10**12, "constant": {"auc": 1}}, "too large")],
)
def test_cells_that_no_sweep_wrote_are_refused(undisturbed, record, message):
    text = json.dumps(record).encode()
    with pytest.raises(al.InputError, match=message):
        al.sweeps.read_table(al.io.Upload("x", undisturbed[2] + b"\n%08x %s" % (zlib.crc32(text), text)))


def test_a_study_may_grow(tmp_path, undisturbed):
    write_study(tmp_path, datasets=["fly-left"], scores=["cc"], ratios=SMALL["ratios"][1:])
    sweep(tmp_path)
    write_study(tmp_path)
    table, notes = sweep(tmp_path)
    assert table == undisturbed[1] and "4 are saved" in notes and not list(tmp_path.glob("*earlier*"))


def test_no_other_file_is_overwritten(tmp_path):
    write_study(tmp_path, datasets=[write_graph(tmp_path, random_graph(1))])
    assert "is an input" in refused(tmp_path, output="nodes.csv")
    assert "is an input" in refused(tmp_path, "--format", "csv", output="study.toml")
    (tmp_path / "thesis.csv").write_text("years,of,work\n")
    assert "this sweep did not write it" in refused(tmp_path, output="thesis.csv")
    (tmp_path / "other.csv.cells").write_text("blood,skin\n")
    assert "some other file" in refused(tmp_path, output="other.csv")
    (tmp_path / "later.csv.cells").write_text("AssortLab sweep cells, format 2\n")
    assert "format 2" in refused(tmp_path, output="later.csv")
    (tmp_path / "out.csv").write_bytes(sweep(tmp_path)[0] + b"a remark\n")
    assert "changed since" in refused(tmp_path)
