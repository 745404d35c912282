"""Splits that are given: masks, published ones, node columns; and so many a class."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import assortlab as al
from assortlab.graph import Splits
from assortlab.masks import known_mask
from tests.support.command import refusal, table
from tests.support.graphs import random_graph
from tests.support.studies import write_graph, write_study

ROLES = np.random.default_rng(0).choice(["train", "val", "test", ""], (3, 60), p=[0.3, 0.2, 0.4, 0.1])
TRAIN, VALIDATION, TEST = (role == ROLES for role in ("train", "val", "test"))
COLUMNS = {"fold": ROLES[0].astype(object), "other": ROLES[1].astype(object), "smoker": TRAIN[2], "is_train": TRAIN[2]}
GRAPH = replace(random_graph(0, nodes=60), splits=Splits(TRAIN, VALIDATION, TEST), node_attributes=COLUMNS)
METRICS = ["score", "ratio", "runs", "accuracy", "gain", "auc", "macro_f1", "known", "tested"]


def run(graph=GRAPH, **options):
    return al.evaluate(graph, classifiers="vote2", **options)


def test_each_given_split_is_scored_on_its_own_test_nodes():
    rows = run(scores="none", splits=TRAIN, test=TEST, per_split=True)
    assert len(rows) == 3 and rows["tested"].nunique() > 1
    for row, known, test in zip(rows.itertuples(), TRAIN, TEST, strict=True):
        predicted = al.classify(GRAPH, "vote2", known=GRAPH.ids[known]).predicted
        assert (row.known, row.tested) == (known.sum(), test.sum())
        assert row.accuracy == pytest.approx(metrics.accuracy_score(GRAPH.labels[test], predicted[test]))
        assert row.macro_f1 == pytest.approx(metrics.f1_score(GRAPH.labels[test], predicted[test], average="macro"))


@pytest.mark.parametrize(
    ("options", "known", "test"),
    [
        ({"splits": "published"}, TRAIN, TEST),
        ({"splits": "published+validation"}, TRAIN | VALIDATION, TEST),
        ({"splits": "published", "test": VALIDATION}, TRAIN, VALIDATION),
        ({"splits": "fold"}, TRAIN[0], TEST[0]),
        ({"splits": ["fold+validation", "other+validation"]}, (TRAIN | VALIDATION)[:2], TEST[:2]),
        ({"splits": "is_train"}, TRAIN[2], ~TRAIN[2]),
        ({"splits": TRAIN.astype(int).tolist()}, TRAIN, ~TRAIN),
        ({"splits": pd.Series(TRAIN[0], GRAPH.ids)[::-1]}, TRAIN[0], ~TRAIN[0]),
        ({"splits": pd.DataFrame(TRAIN.T, GRAPH.ids)[::-1]}, TRAIN, ~TRAIN),
    ],
)
def test_every_way_to_give_splits_equals_its_masks(options, known, test):
    pd.testing.assert_frame_equal(run(**options)[METRICS], run(splits=known, test=test)[METRICS])


def test_runs_takes_the_first_of_the_given_splits():
    whole, first = (run(scores="none", splits="published", runs=runs, per_split=True) for runs in (100, 2))
    assert len(whole) == 3
    pd.testing.assert_frame_equal(first, whole[:2])


def test_labels_that_are_neither_known_nor_tested_change_nothing():
    changed = GRAPH.with_labels(np.where(VALIDATION[0], (GRAPH.labels + 1) % 3, GRAPH.labels))
    pd.testing.assert_frame_equal(run(changed, splits="fold")[METRICS], run(splits="fold")[METRICS])


def test_nodes_without_a_label_take_no_part():
    partly = GRAPH.with_labels(np.where(np.arange(60) < 20, -1, GRAPH.labels))
    row = run(partly, splits="fold").iloc[0]
    assert (row.known, row.tested) == (TRAIN[0, 20:].sum(), TEST[0, 20:].sum())


@given(st.integers(1, 19), st.integers(0, 50))
def test_so_many_of_each_class_are_known(count, split):
    known = GRAPH.index(al.known_ids(GRAPH, per_class=count, split=split))
    assert np.bincount(GRAPH.labels[known]).tolist() == [count] * 3


@pytest.mark.parametrize("options", [{"per_class": 3}, {"ratios": 0.5}])
def test_random_splits_keep_out_of_a_given_test_set(options):
    seen = []

    def spy(graph):
        return lambda known, seeds: seen.append(known >= 0) or np.ones((*known.shape, 3))

    row = al.evaluate(GRAPH, scores="none", classifiers=spy, test="fold", runs=9, **options).iloc[0]
    known = np.concatenate(seen)
    assert al.evaluation.share_of(row).endswith(f"{row.known} of the 60 nodes, and is scored on {row.tested} others.")
    assert row.tested == TEST[0].sum() and not known[:, TEST[0]].any() and len(np.unique(known, axis=0)) == 9


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"splits": TRAIN.T}, "Transpose it"),
        ({"splits": [3, 4, 5]}, "each of the 60 nodes"),
        ({"splits": np.arange(60)}, "other values"),
        ({"splits": [TRAIN[0], TRAIN[1, 1:]]}, "differ in length"),
        ({"splits": pd.Series(TRAIN[0], range(1, 61))}, "each node's id once"),
        ({"splits": TRAIN, "test": TRAIN}, "both known and tested in split 0"),
        ({"splits": TRAIN, "test": TEST[:2]}, "one for each"),
        ({"splits": np.zeros(60, bool)}, "no labelled node to reveal"),
        ({"splits": np.ones(60, bool)}, "no labelled node to test on"),
        ({"splits": "fould"}, "Its splits are published, published\\+validation, fold"),
        ({"splits": "published", "ratios": 0.5}, "Give only one"),
        ({"splits": "published", "stratified": True}, "cannot be stratified"),
        ({"splits": "published", "first_run": 3}, "no split 3"),
        ({"test": TEST}, "one mask for all"),
        ({"per_class": 20}, "has 20 labelled nodes"),
        ({"per_class": 0}, "whole number from 1"),
    ],
)
def test_bad_splits_are_named(options, cause):
    with pytest.raises(al.InputError, match=cause):
        run(**options)


def test_only_plain_splits_are_offered():
    both = [name + more for name in ("published", "fold", "other") for more in ("", "+validation")]
    assert al.split_choices(GRAPH) == [*both, "is_train"]
    with pytest.raises(al.InputError, match="karate has no published splits"):
        run(al.load("karate"), splits="published")


def test_known_takes_ids_or_a_mask():
    mask, ids = TRAIN[0], GRAPH.ids[TRAIN[0]]
    for given_ in (mask, mask.tolist(), mask.astype(int), pd.Series(mask, GRAPH.ids)[::-1], ids, set(ids), iter(ids)):
        assert np.array_equal(known_mask(GRAPH, given_), mask)
    karate = al.load("karate")
    assert set(karate.ids[known_mask(karate, [0, 1])]) == {"0", "1"}
    with pytest.raises(al.InputError, match="each of the 60 nodes"):
        known_mask(GRAPH, mask[1:])


def test_a_numbered_series_goes_by_id_where_the_ids_are_those_numbers():
    karate, first = al.load("karate"), pd.Series(np.arange(34) < 6)
    assert list(karate.ids[:3]) == ["0", "1", "10"]
    assert set(karate.ids[known_mask(karate, first)]) == set("012345")


def test_the_command_and_a_sweep_take_splits_too(tmp_path):
    files = write_graph(tmp_path, GRAPH)
    words = ("evaluate", tmp_path / "edges.csv", "--nodes", tmp_path / "nodes.csv", "--label", "class")
    for options in ({"splits": "fold"}, {"per_class": 4, "test": "fold", "baseline": "vote1"}):
        flags = [word for key, value in options.items() for word in ("--" + key.replace("_", "-"), value)]
        study = {"datasets": [files | {"label": "class"}], "classifiers": ["vote2"]} | options
        for found in (table(*words, "--classifier", "vote2", *flags), table("sweep", write_study(tmp_path, study))):
            pd.testing.assert_frame_equal(found[METRICS], run(**options)[METRICS], check_dtype=False)

    command = ("sweep", write_study(tmp_path, study | {"test": "fold"}), "-o", tmp_path / "out.csv")
    al.sweeps.run(command[1], output=command[3])
    write_study(tmp_path, study | {"test": "other"})
    assert "the splits of edges.csv have changed" in refusal(*command)
