"""Shuffled labels tell a real assortativity from chance."""

from itertools import permutations

import numpy as np
import pytest

import assortlab as al
from tests.support.command import refusal, table
from tests.support.graphs import random_graph


@pytest.mark.parametrize("score", ["none", "jaccard"])
def test_false_alarms_come_in_one_case_of_twenty(score):
    graph = al.reweight(al.load("karate"), score)
    random = np.random.default_rng(0)
    shuffled = (graph.with_labels(random.permutation(graph.labels)) for _ in range(600))
    alarms = [al.null_assortativity(each, shuffles=199, seed=seed).beyond_chance for seed, each in enumerate(shuffled)]
    # Two standard errors either side of 5%.
    assert 0.032 < np.mean(alarms) < 0.068


def test_the_shuffles_are_the_coefficients_of_all_relabellings_of_the_labelled_nodes():
    graph = random_graph(3, loops=True)
    graph = graph.subgraph(np.arange(graph.node_count) < 14)
    nodes = np.argsort(-graph.degree)[:6]

    def labelled(codes):
        labels = np.full(graph.node_count, -1)
        labels[nodes] = codes
        return graph.with_labels(labels)

    codes = (0, 0, 0, 1, 1, 2)
    exact = {round(al.assortativity(labelled(order)).edge, 9) for order in set(permutations(codes))}
    assert set(al.null_assortativity(labelled(codes), shuffles=2000).values.round(9)) == exact


def test_it_says_on_which_side_of_chance_a_graph_lies():
    assert "more than chance" in al.null_assortativity(al.load("karate")).sentence
    assert "less than chance" in al.null_assortativity(al.load("sbm", degree=4, homophily=0.3)).sentence
    assert al.null_assortativity(al.load("karate", missing="Officer")) is None


def test_the_command_gives_the_librarys_range():
    row = table("assortativity", "karate", "--score", "cn", "--shuffles", "200", "--seed", "3").iloc[0]
    null = al.null_assortativity(al.reweight(al.load("karate"), "cn"), shuffles=200, seed=3)
    assert row[["chance_low", "chance_high", "p_value"]].tolist() == pytest.approx([null.low, null.high, 2 / 201])
    assert "shuffles" in refusal("assortativity", "karate", "--shuffles", "5")
