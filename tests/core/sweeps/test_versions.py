"""A stored result is reused exactly as long as its method answers the same."""

import copy
from dataclasses import replace

import numpy as np
import pytest

import assortlab as al
from assortlab.evaluation import splits
from assortlab.graph import Rows, Splits
from assortlab.sweeps import versions
from tests.core.sweeps import behaviour


@pytest.fixture(scope="module")
def answers():
    return behaviour.answers()


def test_results_change_only_with_their_version(answers):
    assert len(answers["classifiers"]) > 60
    changed = behaviour.changed(answers, *behaviour.on_file())
    assert not changed, "If these are meant to answer differently, run: python -m tests.core.sweeps.behaviour"


def test_other_answers_are_noticed(answers, monkeypatch):
    vote = al.get_classifier("vote1")
    blunt = replace(vote, prepare=lambda graph: lambda known, seeds: vote.prepare(graph)(known, seeds) ** 0.99)
    other = copy.deepcopy(answers)
    other["classifiers"]["vote1"] = behaviour.classifier_answer(blunt)
    key = splits._key
    monkeypatch.setattr(splits, "_key", lambda text: key(text + "another generator"))
    other["engine"] = behaviour.engine_answers()
    noticed = set(behaviour.changed(other, *behaviour.on_file())) - set(
        behaviour.changed(answers, *behaviour.on_file())
    )
    assert noticed == {("engine", "evaluation"), ("classifiers", "vote1")}


def test_our_methods_go_by_their_number_a_plugin_by_its_code_and_others_by_nothing():
    ours = al.get_classifier("deepwalk")
    assert versions.method_version(ours).isdecimal()
    plugin, unknown = replace(ours, version="a file's digest"), replace(ours, version="")
    assert versions.method_version(plugin) == versions.method_version(plugin) != versions.method_version(ours)
    assert versions.method_version(plugin) != versions.method_version(replace(plugin, version="edited"))
    assert versions.method_version(unknown) != versions.method_version(unknown)


def test_the_data_version_of_a_plain_graph_is_the_released_one():
    karate = al.load("karate")
    assert al.sweeps.data_version(karate) == "gc79b948d7752"
    assert al.sweeps.data_version(karate.with_labels(np.roll(karate.labels, 1))) != "gc79b948d7752"


def test_the_data_version_covers_features_directions_and_splits():
    rich, masks = behaviour.RICH, np.eye(3, 90, dtype=bool)[:, None]
    plain = rich.with_features(None).with_directions(False)
    turned = replace(rich, rows=Rows(rich.rows.target, rich.rows.source, rich.rows.weight))
    graphs = [plain, rich, turned, rich.with_features(None), rich.with_features(rich.features.matrix + 1)]
    graphs += [replace(plain, splits=Splits(*order)) for order in (masks, masks[::-1])]
    found = [al.sweeps.data_version(graph) for graph in graphs]
    assert len(set(found)) == len(graphs) and all(al.sweeps.is_same_data(found[0], each) for each in found)
    assert not al.sweeps.is_same_data(found[1], found[2])
