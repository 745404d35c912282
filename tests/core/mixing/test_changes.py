"""What a reweighting does to the edges, against dense matrices."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import assortlab as al
from tests.support.graphs import random_graph


@given(st.integers(0, 1000), st.sampled_from(["jaccard", "sparsify", "equivalence:k=3", "ppr:k=2,strength=0.5"]))
def test_the_weight_that_moves_is_that_of_the_dense_matrices(seed, score):
    graph = random_graph(seed)
    after = al.reweight(graph, score)
    changes, (old, new) = al.edge_changes(graph, after), (np.triu(each.weights.toarray()) for each in (graph, after))
    assert (changes.kept, changes.added) == (np.sum((old > 0) & (new > 0)), np.sum((old == 0) & (new > 0)))
    assert np.array_equal(changes.cut_off, (graph.degree > 0) & (after.degree == 0))
    same, moved = graph.labels[:, None] == graph.labels, new / new.sum() - old / old.sum()
    for row, ends in zip(changes.fates().itertuples(), (same, ~same), strict=True):
        assert row.weight_added == pytest.approx(moved[ends & (moved > 0)].sum())
        assert row.weight_removed == pytest.approx(-moved[ends & (moved < 0)].sum())
        assert row.edges_before - row.edges_deleted + row.edges_added == row.edges_after == np.sum(new[ends] > 0)


def test_the_reasons_name_who_was_cut_off():
    karate = al.load("karate")
    few, many = (al.edge_changes(karate, al.reweight(karate, score)).sentences() for score in ("jaccard", "cc"))
    assert few[1] == "Cut off: nodes 11, 9." and "loses most" in many[1]
    assert al.edge_changes(karate, al.reweight(karate, "none")).sentences() == []


def test_the_verdict_counts_added_edges_apart_from_kept_ones():
    fly, scores = al.load("fly-left"), ["none", "equivalence:strength=0.5"]
    mixing = al.assortativity_table(fly, scores)
    assert mixing["edges_kept"].tolist() == [fly.edge_count] * 2
    said = str(al.verdict(al.evaluate(fly, scores=scores, ratios=0.35, runs=8), mixing, score=scores[1]))
    assert f"It adds {al.reweight(fly, scores[1]).edge_count - fly.edge_count:,} edges." in said
