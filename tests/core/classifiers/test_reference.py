"""Against values that others computed: NetKit, the first paper, and independent float64 code."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from tests.support.graphs import REFERENCE

ASSORTATIVITY = pd.read_csv(REFERENCE / "assortativity.csv").dropna(subset="edge")
ACCURACY = pd.read_csv(REFERENCE / "accuracy.csv")


@cache
def small(folder, **options):
    return al.load(REFERENCE / folder / "edges.csv", nodes=REFERENCE / folder / "nodes.csv", label="class", **options)


def cases(file, *keys):
    table = pd.read_csv(REFERENCE / file, dtype={"node": str})
    return [pytest.param(rows, id="-".join(map(str, key))) for key, rows in table.groupby(list(keys))]


def assert_matches(graph, expected, tolerance):
    found = al.predict(graph, expected["classifier"].iloc[0]).set_index("node")
    wanted = expected.set_index("node").filter(like="p_")
    assert set(wanted.index) == set(found.index)
    np.testing.assert_allclose(found.loc[wanted.index, wanted.columns], wanted, rtol=0, atol=tolerance)


@pytest.mark.parametrize("expected", cases("small/netkit_one_sweep.csv", "weights", "classifier"))
def test_one_step_matches_netkit(expected):
    weighted = expected["weights"].iloc[0] == "weighted"
    assert_matches(small("small") if weighted else small("small", weight="none"), expected, 1e-5)


@pytest.mark.parametrize("expected", cases("small/relaxation.csv", "classifier"))
def test_relaxation_on_the_small_graph(expected):
    assert_matches(small("small"), expected, 1e-4)


@pytest.mark.parametrize("expected", cases("path/relaxation.csv", "classifier"))
def test_relaxation_on_a_path_that_does_not_settle(expected):
    assert_matches(small("path"), expected, 1e-4)


@pytest.mark.data
@pytest.mark.parametrize("dataset", ASSORTATIVITY["dataset"].unique())
@pytest.mark.parametrize("suffix", ["", "_no_loops"])
def test_assortativity(dataset, suffix):
    expected = ASSORTATIVITY[ASSORTATIVITY["dataset"] == dataset]
    found = al.assortativity_table(al.load(dataset, keep_self_loops=not suffix), expected["score"])
    np.testing.assert_allclose(found[["edge", "node"]], expected[[f"edge{suffix}", f"node{suffix}"]], rtol=0, atol=1e-5)


@pytest.mark.data
@pytest.mark.parametrize("dataset", ACCURACY["dataset"].unique())
def test_accuracy(dataset):
    expected, runs = ACCURACY[ACCURACY["dataset"] == dataset], 96
    settings = {f"{name}s": expected[name].unique() for name in ("score", "classifier", "ratio")}
    found = al.evaluate(al.load(dataset), runs=runs, **settings)
    both = expected.merge(found, on=["score", "classifier", "ratio"], suffixes=("", "_ours"))
    tolerance = 0.005 + 4 * both["accuracy_sd"] * np.sqrt(1 / both["runs"] + 1 / runs)
    assert len(both) == len(expected)
    assert both[~((both["accuracy_ours"] - both["accuracy"]).abs() <= tolerance)].empty
