"""Baselines, intervals and ranks."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier

import assortlab as al
from assortlab.evaluation.pairing import critical_t
from assortlab.evaluation.ranks import holm
from tests.support.graphs import random_graph

GRAPH = random_graph(0, nodes=60, density=0.1)
METHODS = {"classifiers": ["vote1", "vote2"], "ratios": 0.3, "runs": 12}


@pytest.mark.parametrize(
    ("baseline", "partner"),
    [
        ("none", ("none", "vote2")),
        ("AA", ("aa", "vote2")),
        ("vote1", ("jaccard", "vote1")),
        ("harmonic+aa", ("aa", "harmonic")),
    ],
)
def test_any_method_can_be_the_baseline(baseline, partner):
    every = {"scores": ["none", "jaccard", "aa"], "classifiers": ["vote1", "vote2", "harmonic"]}
    splits = al.evaluate(GRAPH, **METHODS | every, per_split=True)
    wide = splits.pivot(index="split", columns=["score", "classifier"], values="accuracy")
    gain = wide["jaccard", "vote2"] - wide[partner]
    table = al.evaluate(GRAPH, **METHODS, baseline=baseline)
    row = table.iloc[-1]
    assert len(table) == 4 and (row.gain, row.won) == pytest.approx((gain.mean(), (gain > 0).mean()))
    assert al.evaluation.is_baseline(table).equals(table["gain_sd"] == 0)
    interval = stats.t.interval(0.95, 11, gain.mean(), stats.sem(gain))
    assert (row.gain_low, row.gain_high) == pytest.approx(interval)
    pd.testing.assert_frame_equal(al.summarise(al.evaluate(GRAPH, **METHODS, baseline=baseline, per_split=True)), table)
    later = al.summarise(splits, baseline=baseline.lower()).merge(table[["score", "classifier"]])
    pd.testing.assert_frame_equal(later, table)


def test_splits_of_different_seeds_are_never_paired():
    options = {"ratios": 0.3, "runs": 12, "per_split": True}
    plain = al.evaluate(GRAPH, scores="none", seed=0, **options)
    other = al.evaluate(GRAPH, scores="jaccard", seed=1, **options)
    row = al.summarise(pd.concat([plain, other])).iloc[1]
    assert (row.gain, row.gain_sd) == pytest.approx((other["gain"].mean(), other["gain"].std()))
    for changes in ({"seed": 1}, {"stratified": True}):
        apart = al.evaluate(al.reweight(GRAPH, "jaccard"), scores="none", **options, **changes).assign(score="jaccard")
        row = al.summarise(pd.concat([plain, apart])).iloc[1]
        assert row[["gain", "won", "gain_low"]].isna().all() and row.accuracy == pytest.approx(apart["accuracy"].mean())


def test_pairing_does_not_depend_on_the_order_of_the_rows():
    splits = al.evaluate(GRAPH, **METHODS, per_split=True)
    keys = ["score", "classifier"]
    shuffled = al.summarise(splits.sample(frac=1, random_state=0), baseline="vote1").sort_values(
        keys, ignore_index=True
    )
    pd.testing.assert_frame_equal(shuffled, al.summarise(splits, baseline="vote1").sort_values(keys, ignore_index=True))
    with pytest.raises(al.InputError, match="no method 'auto'"):
        al.summarise(splits, baseline="auto")


def test_the_critical_value_is_scipys():
    freedoms = [*range(1, 120), 999, 10**6]
    assert [critical_t(freedom) for freedom in freedoms] == pytest.approx(stats.t.ppf(0.975, freedoms), rel=1e-6)


def test_a_score_that_loses_every_split_has_an_interval_below_zero():
    row = al.evaluate(al.load("karate"), scores="cc", ratios=0.5, runs=30).iloc[0]
    assert row.lost == 1 and row.gain_high < 0


def test_an_unknown_baseline_is_not_taken_for_a_score_alone():
    with pytest.raises(al.InputError, match="must be a classifier, a score"):
        al.evaluate(GRAPH, baseline="harmonc")


def test_one_split_has_no_interval():
    assert al.evaluate(GRAPH, ratios=0.3, runs=1)[["gain_low", "gain_high"]].isna().all(axis=None)


@pytest.mark.parametrize("ratio", [0.2, 0.8])
def test_the_interval_holds_the_mean_gain_over_all_splits_of_the_graph(ratio):
    splits = al.evaluate(GRAPH, scores="jaccard", classifiers="vote1", ratios=ratio, runs=9000, per_split=True)
    rows = al.summarise(splits.assign(dataset=splits["split"] // 30))
    assert (
        0.92 < ((rows["gain_low"] < splits["gain"].mean()) & (splits["gain"].mean() < rows["gain_high"])).mean() < 0.98
    )


def cells_of(accuracy):
    rows = [(f"d{place}", "none", name, value) for name in accuracy for place, value in enumerate(accuracy[name])]
    return pd.DataFrame(rows, columns=["dataset", "score", "classifier", "accuracy"]).assign(ratio=0.5, runs=10)


def test_ranks_and_tests_equal_scipys():
    random = np.random.default_rng(0)
    accuracy = {"a": random.uniform(0.5, 0.8, 9)}
    accuracy |= {"b": accuracy["a"] + random.uniform(0.01, 0.1, 9), "c": accuracy["a"] + random.normal(0, 0.05, 9)}
    table = al.sweeps.mean_ranks(cells_of(accuracy), baseline="a").set_index("method")
    expected = stats.rankdata(-np.array(list(accuracy.values())), axis=0).mean(axis=1)
    assert table.index[0] == "b" and table.loc[list(accuracy), "mean_rank"].tolist() == pytest.approx(expected)
    assert table.loc["b", ["won", "lost", "p", "p_holm"]].tolist() == pytest.approx([9, 0, 2 / 2**9, 4 / 2**9])
    assert table.loc["c", "p"] == pytest.approx(stats.wilcoxon(accuracy["c"], accuracy["a"]).pvalue)
    assert pd.isna(table.loc["a", "p"])


def test_more_ratios_are_no_more_evidence_and_equal_methods_tie():
    cells = cells_of({"a": [0.5, 0.6, 0.7], "b": [0.6, 0.8, 0.75], "c": [0.5, 0.6, 0.7]})
    once = al.sweeps.mean_ranks(cells, baseline="a")
    pd.testing.assert_frame_equal(al.sweeps.mean_ranks(pd.concat([cells, cells.assign(ratio=0.2)]), baseline="a"), once)
    assert once["mean_rank"].tolist() == [1, 2.5, 2.5] and once["p"].iloc[-1] == 1


def test_the_baseline_needs_no_rows_of_its_own():
    def ranks(scores):
        tables = {str(seed): al.evaluate(random_graph(seed), scores=scores, ratios=0.5, runs=4) for seed in range(5)}
        return al.sweeps.mean_ranks(tables).query("score == 'jaccard'")[["won", "lost", "p"]].to_numpy()

    assert np.array_equal(ranks(["jaccard"]), ranks(["none", "jaccard"]))


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8), st.sampled_from([0.013, 0.051, 0.37]))
def test_holm_rejects_what_the_step_down_procedure_does(p_values, level):
    rejected = 0
    for value in sorted(p_values):
        if value * (len(p_values) - rejected) > level:
            break
        rejected += 1
    assert sorted(np.array(p_values)[holm(np.array(p_values)) <= level]) == sorted(p_values)[:rejected]


def test_classifiers_may_be_functions_and_namesakes_are_numbered():
    def votes(name):
        return lambda graph: al.get_classifier(name).prepare(graph)

    own = al.evaluate(GRAPH, **METHODS | {"classifiers": [votes("vote1"), votes("harmonic")]})
    ours = al.evaluate(GRAPH, **METHODS | {"classifiers": ["vote1", "harmonic"]})
    assert own["accuracy"].equals(ours["accuracy"]) and own["classifier"].nunique() == 2


def test_a_scikit_learn_classifier_is_fitted_on_the_features():
    features = np.random.default_rng(0).normal(size=(60, 3)) + 8 * np.eye(3)[GRAPH.labels]
    forest = RandomForestClassifier(5, random_state=0)
    given = [KNeighborsClassifier(1), KNeighborsClassifier(18), forest, forest]
    options = {"scores": "none", "ratios": 0.3, "runs": 3, "baseline": "KNeighborsClassifier 2"}
    table = al.evaluate(GRAPH.with_features(features), classifiers=given, **options)
    assert list(table["classifier"]) == ["KNeighborsClassifier", "KNeighborsClassifier 2", "RandomForestClassifier"]
    assert table["accuracy"][0] > 0.9 and table["gain"][0] > 0.4 and not hasattr(forest, "classes_")
    with pytest.raises(al.InputError, match="features"):
        al.evaluate(GRAPH, classifiers=forest)
