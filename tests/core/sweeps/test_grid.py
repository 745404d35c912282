"""The grid gives what `evaluate` gives, without repeating work."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

import assortlab as al
from assortlab.sweeps import computing, tasks
from tests.support.graphs import random_graph

GRAPHS = {"first": random_graph(1), "second": random_graph(2, loops=True)}
GRID = al.sweeps.Grid(
    scores=["jaccard", "none", "cc:floor=0.1"],
    classifiers=["prior-wvrn-relaxation", "uniform-nobayes-iterative", "vote2"],
    ratios=[0.5, 0.2],
    runs=7,
    seed=4,
)


def finish(grid=GRID, results=None, **options):
    results = {} if results is None else results
    list(al.sweeps.compute(GRAPHS, grid, results, **options))
    return al.sweeps.table(GRAPHS, grid, results)


@pytest.mark.parametrize("stratified", [False, True])
def test_every_column_equals_that_of_evaluate_and_assortativity(stratified):
    grid = replace(GRID, stratified=stratified)
    table = finish(grid)
    for name, graph in GRAPHS.items():
        expected = al.evaluate(graph, **vars(grid)).merge(al.assortativity_table(graph, grid.scores), on="score")
        keys = ["score", "classifier", "ratio"]
        own = table[table["dataset"] == name][expected.columns]
        pd.testing.assert_frame_equal(own.set_index(keys).sort_index(), expected.set_index(keys).sort_index())


def test_gain_needs_no_listed_baseline():
    whole = finish()
    alone = finish(replace(GRID, scores=["jaccard"]))
    pd.testing.assert_frame_equal(alone, whole[whole["score"] == "jaccard"].reset_index(drop=True))


def test_nothing_is_reweighted_prepared_or_measured_twice(monkeypatch):
    calls = []

    def count(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, **named: calls.append(name) or real(*given, **named))

    for module, name in ((computing, "reweight"), (tasks, "Prepared"), (tasks, "measure_splits")):
        count(module, name)
    results = {}
    finish(results=results)
    finish(results=results)
    assert Counter(calls) == {"reweight": 2 * 3, "Prepared": 2 * 3 * 3, "measure_splits": 2 * 3 * 3 * 2}


def test_progress_rises_to_its_total_and_can_stop_the_work():
    heard, results = [], {}
    finish(progress=lambda done, total: heard.append((done, total)))
    assert heard == sorted(heard)
    assert heard[-1] == (al.sweeps.work_left(GRAPHS, GRID, {}),) * 2
    with pytest.raises(al.Stopped):
        finish(results=results, progress=lambda done, total: done < total / 2)
    assert 0 < len(results) < 36
    pd.testing.assert_frame_equal(finish(results=results), finish())


def test_cells_may_arrive_before_their_baseline(monkeypatch):
    def backwards(sent, grid, address, **_):
        yield from reversed(list(tasks.measure_here(sent, grid)))

    monkeypatch.setattr("assortlab.sweeps.cluster.measure_on_cluster", backwards)
    pd.testing.assert_frame_equal(finish(scheduler="anywhere"), finish())


def test_the_leaderboard_holds_paired_differences():
    cells = finish().query("dataset == 'first' and ratio == 0.5")
    board = al.sweeps.leaderboard(cells)
    splits = al.evaluate(GRAPHS["first"], **vars(replace(GRID, ratios=[0.5])), per_split=True)
    accuracy = splits.pivot_table(index="split", columns=["score", "classifier"], values="accuracy")
    best = accuracy[accuracy.mean().idxmax()]
    assert board["rank"].is_monotonic_increasing and board["rank"][0] == 1
    for row in board.itertuples():
        assert row.behind == pytest.approx((best - accuracy[row.score, row.classifier]).mean())


@given(st.lists(st.tuples(*[st.sampled_from([np.nan, -1, 0, 0.5, 0.7, 2])] * 2), max_size=20))
def test_spearman_equals_scipy_and_is_never_nan(pairs):
    frame = pd.DataFrame(pairs, columns=["x", "y"], dtype=float)
    defined = frame.dropna()
    ours = al.sweeps.spearman(frame["x"], frame["y"])
    if len(defined) < 3 or defined.nunique().min() == 1:
        assert ours is None
    else:
        assert ours == pytest.approx(spearmanr(defined["x"], defined["y"]).statistic, abs=1e-12)
