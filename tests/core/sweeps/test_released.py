"""The files that AssortLab 0.1 and 0.2 wrote keep opening, whole."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import assortlab as al
from tests.support.command import assortlab

RELEASED = Path(__file__).parent / "released"
TABLE = pd.read_csv(RELEASED / "results.csv", engine="pyarrow").drop(columns="format")


@pytest.mark.parametrize("name", ["results.csv", "results.csv.cells"])
def test_a_finished_sweep_opens_with_every_value(name):
    read = al.sweeps.read_table(RELEASED / name)
    pd.testing.assert_frame_equal(read[TABLE.columns], TABLE, check_dtype=False, check_exact=True)
    assert al.sweeps.unfinished(read) is None
    own = read.query("dataset == 'karate' and classifier == 'prior-wvrn-relaxation'")
    assert al.verdict(own, score="jaccard", ratio=0.5).tone == "hurts"
    assert all(
        al.sweeps.is_same_data(data, al.sweeps.data_version(al.load(name)))
        for name, data in read[["dataset", "data"]].drop_duplicates().to_numpy()
    )


def test_an_unfinished_sweep_opens_and_says_so():
    read = al.sweeps.read_table(RELEASED / "unfinished.csv.cells")
    assert 0 < len(read) < len(TABLE) and "unfinished" in al.sweeps.unfinished(read)
    pd.testing.assert_frame_equal(read[TABLE.columns], TABLE[: len(read)], check_dtype=False)


@pytest.mark.parametrize("rows", [5, 11, 13, 16, 20, 23])
def test_a_table_cut_off_at_the_end_of_a_line_is_unfinished(rows):
    lines = (RELEASED / "results.csv").read_bytes().splitlines(keepends=True)
    assert al.sweeps.unfinished(al.sweeps.read_table(al.io.Upload("cut.csv", b"".join(lines[: rows + 1]))))


@pytest.mark.parametrize("output", ["results.csv", "unfinished.csv"])
def test_resuming_gives_the_released_results_and_loses_nothing(tmp_path, output):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    outcome = assortlab("sweep", tmp_path / "study.toml", "-o", tmp_path / output)
    assert outcome.status == 0 and "saved by another version" in outcome.err, outcome.err
    # Rounding decides the order of nodes whose probabilities are equal, which only AUC sees.
    read, ranked = al.sweeps.read_table(tmp_path / output), TABLE.filter(like="auc").columns
    for same, margin in ((TABLE.columns.drop(["data", *ranked]), 1e-8), (ranked, 2e-4)):
        pd.testing.assert_frame_equal(read[same], TABLE[same], check_dtype=False, atol=margin)
    assert (tmp_path / f"{output}.cells").read_bytes().startswith((RELEASED / f"{output}.cells").read_bytes())
    assert (RELEASED / "results.csv").read_bytes() in [path.read_bytes() for path in tmp_path.glob("results*.csv")]


@pytest.mark.parametrize("name", ["results.csv", "results.csv.cells"])
def test_a_sweep_of_0_2_opens_with_every_value_and_todays_intervals(name):
    folder = RELEASED.with_name("released-0.2")
    read, written = al.sweeps.read_table(folder / name), pd.read_csv(folder / "results.csv", engine="pyarrow")
    intervals = written.filter(regex="_low|_high").columns
    kept = written.columns.drop([*intervals, "format"])
    pd.testing.assert_frame_equal(read[kept], written[kept], check_dtype=False)
    from_splits = al.sweeps.read_table(folder / "results.csv.cells")[intervals]
    pd.testing.assert_frame_equal(read[intervals], from_splits.where(read[intervals].notna()))
    assert read[["gain_low", "auc_gain_low"]].notna().all(axis=None)
