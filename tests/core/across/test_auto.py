"""Transfer with `auto`: columns, roles and directions, and the estimate from several training graphs."""

from dataclasses import replace
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from assortlab.across.measures import keeps_its_scale
from assortlab.kinds import NodeKinds
from assortlab.labels.provenance import Provenance
from tests.support.command import assortlab, read_table, table

NODES = 600


def month(seed, share=0.5, unit=1.0, tiers=("basic", "gold", "trial")):
    """Random edges. Who leaves shows in `spend` and in `tier`, and nowhere else."""
    random = np.random.default_rng(seed)
    leaves = random.random(NODES) < share
    ids = np.array([f"{seed}-{number}" for number in range(NODES)])
    edges = pd.DataFrame(ids[random.integers(NODES, size=(4 * NODES, 2))], columns=["source", "target"])
    columns = {
        "churn": np.where(leaves, "left", "stayed"),
        "spend": unit * np.exp(random.normal(3 * leaves)),
        "tier": np.where(leaves & (random.random(NODES) < 0.8), "gold", random.choice(tiers, NODES)),
    }
    return edges, pd.DataFrame({"id": ids, **columns})


def graph(seed, features="all", change=lambda nodes: nodes, **options):
    edges, nodes = month(seed, **options)
    return replace(al.Graph.from_pandas(edges, change(nodes), label="churn", features=features), name=f"month {seed}")


@pytest.mark.parametrize("names", [("fly-left", "fly-right"), ("fly-right", "fly-left")])
def test_it_carries_cell_types_between_the_flies(names):
    assert al.transfer(*map(al.load, names), "auto").accuracy > 0.93


@pytest.mark.data
def test_it_beats_refex_over_the_airports():
    pairs = list(permutations([al.load(f"airports-{name}") for name in ("usa", "europe", "brazil")], 2))
    auto, refex = (np.mean([al.transfer(*pair, name).accuracy for pair in pairs]) for name in ("auto", "refex"))
    assert auto > refex + 0.01


def test_columns_are_matched_by_name_and_encoded_alike():
    def shuffled(nodes):
        return nodes[["id", "tier", "churn", "spend"]].rename(columns={"tier": "Tier "})

    train = graph(0, ["tier"])
    # The test graph lacks the first category, so its own encoding would put gold in another place.
    result = al.transfer(train, graph(1, "none", shuffled, tiers=("gold", "trial")), "auto")
    assert result.features["meaning"][0] == "tier is gold" and result.notes == ()
    assert result.accuracy > 0.65
    assert al.transfer(graph(0, "none"), graph(1, "none"), "auto").accuracy < 0.58


@pytest.mark.parametrize(("change", "scale"), [({"share": 0.1}, "value"), ({"unit": 100}, "rank")])
def test_values_count_under_other_class_shares_and_ranks_under_another_unit(change, scale):
    result = al.transfer(graph(0, ["spend"]), graph(1, ["spend"], **change), "auto")
    assert result.features["feature"][0] == f"spend ({scale})"
    assert result.accuracy > 0.88


def test_a_mixture_of_the_training_classes_keeps_its_scale():
    random = np.random.default_rng(0)
    labels = [np.arange(2000) % 2]
    train, mostly_first = random.normal(3 * labels[0]), random.normal(3 * (np.arange(2000) % 10 == 0))
    assert keeps_its_scale([train, mostly_first], labels)
    assert not keeps_its_scale([train, mostly_first + 1], labels)


def test_what_cannot_be_matched_is_left_out_with_a_note():
    def changed(nodes):
        return nodes.assign(spend=np.where(nodes["spend"] > 1, "high", "low"), age=nodes.index % 50).drop(
            columns="tier"
        )

    notes = " ".join(al.transfer(graph(0).with_directions(), graph(1, change=changed), "auto").notes)
    for words in ("Directions were left out", "'spend' was left out: it holds words", "'tier' was left out", "'age'"):
        assert words in notes
    assert "refex does not use the node features" in al.transfer(graph(0), graph(1), "refex").notes[0]


def test_the_test_graphs_labels_never_reach_the_predictions():
    train, test = graph(0), graph(1)
    seen, blind = (al.transfer(train, each, "auto").predictions for each in (test, test.with_labels({})))
    pd.testing.assert_frame_equal(seen.drop(columns="label"), blind)


@pytest.mark.parametrize("classifier", ["auto", "refex1"])
def test_the_estimate_is_a_transfer_to_each_training_graph_from_the_others(classifier):
    train, test = [graph(seed) for seed in range(3)], graph(3)
    result = al.transfer(train, test.with_labels({}), classifier)
    assert result.left_out["graph"].tolist() == [each.name for each in train]
    alone = al.transfer(train[1:], train[0], classifier)
    assert result.left_out["accuracy"][0] == pytest.approx(alone.accuracy, abs=0.04)
    assert result.left_out["accuracy"].mean() == pytest.approx(al.transfer(train, test, classifier).accuracy, abs=0.05)
    assert f"{result.left_out['accuracy'].mean():.0%}" in result.estimate
    assert al.transfer(train[0], test, classifier).estimate == ""


def test_only_the_kind_that_training_labels_is_predicted():
    is_shop = np.arange(NODES) % 3 == 0
    train, test = (replace(graph(seed), kinds=NodeKinds(("buyer", "shop"), is_shop)) for seed in (0, 1))
    train = train.with_labels(dict(zip(train.ids[~is_shop], train.label_names[~is_shop], strict=True)))
    assert al.transfer(train, test.with_labels({}), "auto").predictions["node"].tolist() == list(test.ids[~is_shop])


def test_accepted_predictions_neither_teach_nor_test():
    accepted = Provenance(accepted=np.arange(NODES // 2))
    marked = [replace(graph(seed), provenance=accepted) for seed in (0, 1)]
    hidden = [
        each.with_labels(dict(zip(each.ids[NODES // 2 :], each.label_names[NODES // 2 :], strict=True)))
        for each in (graph(0), graph(1))
    ]
    assert al.transfer(*marked, "auto").to_frame().equals(al.transfer(*hidden, "auto").to_frame())


@pytest.fixture
def months(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, seed in (("may", 0), ("june", 1)):
        edges, nodes = month(seed)
        edges.to_csv(f"{name}.csv", index=False)
        nodes.to_csv(f"{name}-nodes.csv", index=False)
    nodes.drop(columns="churn").to_csv("june-unlabelled.csv", index=False)
    pd.concat([month(0)[1], nodes]).to_csv("both.csv", index=False)
    return nodes.set_index("id")["churn"]


@pytest.mark.parametrize("tables", ["--train-nodes may-nodes.csv --test-nodes june-nodes.csv", "--nodes both.csv"])
def test_the_command_uses_the_features_that_it_is_given(months, tables):
    words = f"transfer may.csv june.csv {tables} --label churn --classifier auto".split()
    assert table(*words)["accuracy"].item() < 0.6 < 0.9 < table(*words, "--features", "all")["accuracy"].item()


def test_a_project_can_be_the_training_graph(months):
    project = Path(__file__).parents[1] / "projects" / "format-1.assortlab"
    words = ("transfer", project, "june.csv", "--classifier", "auto", "--predictions", "out.csv")
    assert assortlab(*words).status == 0
    # That class was added in the dashboard, and is in none of the project's files.
    assert "p_légal" in pd.read_csv("out.csv")


def test_next_months_table_needs_no_class_column(months, tmp_path):
    tables = "--train-nodes may-nodes.csv --test-nodes june-unlabelled.csv --label churn --features all"
    words = f"transfer may.csv june.csv {tables} --classifier auto"
    assert assortlab(*words.split(), "--predictions", "out.csv").status == 0
    predicted = read_table((tmp_path / "out.csv").read_text()).set_index("node")["predicted"]
    assert np.mean(predicted == months[predicted.index]) > 0.9
