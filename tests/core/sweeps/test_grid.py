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
from assortlab import method
from assortlab.evaluation import tasks
from assortlab.sweeps import sweep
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
    work = al.sweeps.Sweep(GRAPHS, grid, results)
    list(work.compute(**options))
    assert work.finished
    return work.table()


def as_options(grid):
    return vars(grid) | ({"ratios": None} if grid.per_class else {})


@pytest.mark.parametrize(
    "changes", [{}, {"stratified": True}, {"per_class": 3}, {"baseline": "vote1"}, {"baseline": "vote2+aa"}], ids=str
)
def test_every_column_equals_that_of_evaluate_and_assortativity(changes):
    grid = replace(GRID, **changes)
    table = finish(grid)
    for name, graph in GRAPHS.items():
        expected = al.evaluate(graph, **as_options(grid)).merge(al.assortativity_table(graph, grid.scores), on="score")
        keys = ["score", "classifier", "ratio"]
        own = table[table["dataset"] == name][expected.columns]
        pd.testing.assert_frame_equal(own.set_index(keys).sort_index(), expected.set_index(keys).sort_index())


def test_gain_needs_no_listed_baseline():
    whole = finish().drop(columns="cells")
    alone = finish(replace(GRID, scores=["jaccard"])).drop(columns="cells")
    pd.testing.assert_frame_equal(alone, whole[whole["score"] == "jaccard"].reset_index(drop=True))


def test_nothing_is_reweighted_prepared_or_measured_twice(monkeypatch):
    calls = []

    def count(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, **named: calls.append(name) or real(*given, **named))

    for module, name in (
        (al, "reweight"),
        (sweep, "assortativity_table"),
        (method, "Prepared"),
        (tasks, "measure_splits"),
    ):
        count(module, name)
    results = {}
    for grid in (GRID, GRID, replace(GRID, runs=3), replace(GRID, baseline="vote2")):
        finish(grid, results, reweight=al.reweight)
    graphs = 2 * 3
    assert Counter(calls) == {
        "reweight": graphs,
        "assortativity_table": graphs,
        "Prepared": graphs * 3,
        "measure_splits": graphs * 3 * 2,
    }


def test_one_store_serves_any_number_of_runs_and_mixes_nothing_up():
    results, few = {}, replace(GRID, runs=3)
    first = finish(few, results)
    later = al.sweeps.Sweep(GRAPHS, GRID, results)
    assert later.missing == later.cells
    assert later.work_left == al.sweeps.Sweep(GRAPHS, replace(GRID, runs=4)).work_left
    assert later.table().empty and al.sweeps.unfinished(later.table())
    pd.testing.assert_frame_equal(finish(GRID, results), finish(), check_exact=True)
    pd.testing.assert_frame_equal(al.sweeps.Sweep(GRAPHS, few, results).table(), first, check_exact=True)
    swapped = dict(zip(GRAPHS, reversed(GRAPHS.values()), strict=True))
    for graphs, grid in ((swapped, GRID), (GRAPHS, replace(GRID, seed=5)), (GRAPHS, replace(GRID, stratified=True))):
        other = al.sweeps.Sweep(graphs, grid, results)
        assert other.missing == other.cells


def test_progress_rises_to_its_total_and_can_stop_the_work():
    heard, results = [], {}
    finish(progress=lambda done, total: heard.append((done, total)))
    assert heard == sorted(heard)
    assert heard[-1] == (al.sweeps.Sweep(GRAPHS, GRID).work_left,) * 2
    with pytest.raises(al.Stopped):
        finish(results=results, progress=lambda done, total: done < total / 2)
    stopped = al.sweeps.Sweep(GRAPHS, GRID, results).table()
    assert 0 < len(results) < 36 and f"{len(results)} of 36 cells" in al.sweeps.unfinished(stopped)
    pd.testing.assert_frame_equal(finish(results=results), finish())


def test_cells_may_arrive_before_their_baseline(monkeypatch):
    def backwards(sent, address, **_):
        yield from reversed(list(tasks.measure_tasks(sent)))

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
