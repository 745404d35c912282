"""What `auto` and `columns` gain from node features and directions."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import Ridge

import assortlab as al
from assortlab.classifiers.auto import cross_validation, evidence, features, ridge, spreading, stacking
from assortlab.classifiers.auto.cross_validation import Folds
from assortlab.classifiers.auto.model import fit, sources_of
from assortlab.classifiers.auto.trees import forest
from tests.support.networks import NETWORKS, blocks, calibration, directed, measured, with_random_directions, with_table

UNINFORMATIVE = blocks((300, 300), 8, 0.5)


def accuracy(graph, method="auto", ratio=0.35, runs=1):
    return measured(graph, [method], ratio, runs)["accuracy"].item()


def shifted(graph, by):
    """Features whose mean differs between the classes."""
    return np.random.default_rng(0).normal(size=(graph.node_count, 3)) + by * np.eye(3)[graph.labels]


def test_both_sources_together_beat_each_alone():
    network = NETWORKS["homophily"]
    both = network.with_features(shifted(network, 1.3))
    assert accuracy(both) > max(accuracy(network), accuracy(both, "columns"), accuracy(both, "sgc")) + 0.01


@pytest.mark.parametrize("kind", ["income", "office", "remote", "joined", "bio"])
def test_each_kind_of_column_is_learned_from(kind):
    graph = with_table(UNINFORMATIVE).with_features([kind])
    assert accuracy(graph, "columns", ratio=0.045, runs=5) > 0.54


@pytest.mark.parametrize(("ratio", "runs"), [(0.02, 20), (0.35, 2)])
@pytest.mark.parametrize("width", [3, 200])
def test_noise_costs_under_a_point(width, ratio, runs):
    graph = NETWORKS["homophily"]
    noisy = with_random_directions(graph).with_features(np.random.default_rng(0).normal(size=(600, width)))
    assert accuracy(noisy, ratio=ratio, runs=runs) > accuracy(graph, ratio=ratio, runs=runs) - 0.01


@pytest.mark.parametrize("network", [UNINFORMATIVE, NETWORKS["homophily"]])
def test_its_confidence_is_the_share_that_it_gets_right_with_features_too(network):
    assert calibration(with_random_directions(network).with_features(shifted(network, 1)), splits=3).error < 0.06


def test_noise_adds_no_confidence():
    noisy = with_random_directions(UNINFORMATIVE).with_features(shifted(UNINFORMATIVE, 0))
    assert calibration(noisy, splits=3).confidence < calibration(UNINFORMATIVE, splits=3).confidence + 0.02


def test_a_rare_class_in_a_narrow_range_of_one_column():
    graph, random = blocks((1000, 1000), 6, 0.5), np.random.default_rng(0)
    table = pd.DataFrame({"views": random.lognormal(8, 2, 2000), "age": random.uniform(18, 80, 2000)}, graph.ids)
    table["plan"] = random.choice(["free", "paid", "trial"], 2000)
    rare = table["age"].between(40, 46) & (table["plan"] == "paid") & (random.random(2000) < 0.9)
    graph = graph.with_labels(rare.to_numpy(int)).with_features(table)
    found = measured(graph, ["auto", HistGradientBoostingClassifier(max_iter=30)], 0.35, 1)["auc"]
    assert found["auto"] > max(0.97, found["HistGradientBoostingClassifier"] - 0.01)


def rings(graph):
    """Each class lies on a ring of its own, which no straight line parts from the other."""
    random = np.random.default_rng(0)
    angle, radius = random.uniform(0, 2 * np.pi, graph.node_count), 1 + graph.labels
    return graph.with_features(np.c_[radius * np.cos(angle), radius * np.sin(angle)])


@pytest.mark.parametrize("method", ["auto", "columns"])
def test_a_few_labels_spread_to_the_nodes_with_similar_features(method, monkeypatch):
    assert accuracy(rings(UNINFORMATIVE), method, ratio=0.045, runs=5) > 0.85
    monkeypatch.setattr(features, "_MOST_SEARCHED", 599)
    assert accuracy(rings(UNINFORMATIVE), method, ratio=0.045, runs=5) < 0.7


def test_feature_neighbours_that_say_nothing_are_refused():
    graph = NETWORKS["homophily"].with_features(shifted(NETWORKS["homophily"], 0))
    fitted = fit(graph.without_labels(), np.where(np.arange(600) % 3, -1, graph.labels), 0)
    assert fitted.stack.weights[fitted.names.index("similar_columns")] < 0.01


def test_directions_alone_can_tell_the_class():
    graph = UNINFORMATIVE
    assert accuracy(directed(graph, flip=graph.labels[graph.source] > graph.labels[graph.target])) > 0.85
    assert accuracy(graph) < 0.56


def test_directions_on_a_real_graph():
    assert accuracy(al.load("fly-left").with_directions(True), runs=5) > 0.94


def test_no_base_model_or_tree_sees_the_label_of_a_held_out_node():
    """The labels are random, so whatever scored a node's own class above the other would have seen it."""
    words = sparse.csr_array(np.random.default_rng(1).random((600, 400)) < 0.02)
    graph = with_random_directions(UNINFORMATIVE).with_features(sparse.hstack([words, shifted(UNINFORMATIVE, 0)]))
    fitted = fit(graph.without_labels(), graph.labels, seed=0)
    assert len(fitted.names) == 19 and len(fitted.trees) == 2
    for scores in (*fitted.evidence, *(trees.forest.scores().T for trees in fitted.trees)):
        assert np.corrcoef(scores[1] - scores[0], graph.labels)[0, 1] < 0.13


@pytest.mark.parametrize("is_sparse", [False, True])
def test_the_ridge_on_the_neighbours_features_agrees_with_scikit_learn(is_sparse, monkeypatch):
    monkeypatch.setattr(ridge, "_log_odds", lambda folds, departure: departure)
    graph = NETWORKS["homophily"]
    matrix = sparse.csr_array(np.random.default_rng(1).random((600, 150)) < 0.05) if is_sparse else shifted(graph, 1)
    source = sources_of(graph.with_features(matrix))[1]
    folds, regression = Folds(graph.labels, 3, seed=0), source.ridges["neighbour_columns"]
    rows = source.mean @ sparse.csr_array(source.encoded.matrix).toarray()
    held, one_hot = folds.fold == 2, np.eye(3)[graph.labels]
    expected = Ridge(regression.penalty).fit(rows[~held], one_hot[~held]).predict(rows[held]) - one_hot[~held].mean(
        axis=0
    )
    assert regression.penalty == pytest.approx(ridge.PENALTY * rows.var(axis=0).sum(), rel=0.1)
    np.testing.assert_allclose(regression.evidence("", folds).values[held], expected, atol=0.02)


def test_ruling_out_priors_on_a_tenth_of_the_labels_changes_next_to_nothing(monkeypatch):
    graph = blocks((1500,) * 3, 6, 0.7)
    graph = graph.with_features(shifted(graph, 1))
    with_all = fit(graph.without_labels(), graph.labels, 0)
    monkeypatch.setattr(stacking, "_MANY_CELLS", 0)
    screened = fit(graph.without_labels(), graph.labels, 0)
    assert np.count_nonzero(screened.stack.posterior) < len(screened.priors) / 2
    np.testing.assert_allclose(screened.probabilities(), with_all.probabilities(), atol=0.02)


@pytest.mark.parametrize("method", ["auto", "columns"])
def test_new_labels_repeat_no_work_that_does_not_depend_on_them(method, monkeypatch):
    graph = with_table(with_random_directions(NETWORKS["homophily"]))
    first = graph.with_labels(np.where(np.arange(600) % 5, -1, graph.labels))
    al.classify(first, method)
    for name in ("structure.roles", "directions.directed_roles", "features.encode", "features.feature_neighbours"):
        monkeypatch.setattr(f"assortlab.classifiers.auto.{name}", None)
    assert al.classify(first.with_labels(np.where(np.arange(600) % 4, -1, graph.labels)), method).known.sum() == 150


def test_classes_solved_in_blocks_get_the_answer_that_they_get_together(monkeypatch):
    graph = with_table(NETWORKS["many classes"])
    known = np.where(np.arange(144) % 2, -1, graph.labels)
    together = fit(graph.without_labels(), known, 0)
    monkeypatch.setattr(cross_validation, "_BLOCK_CELLS", 0)
    monkeypatch.setattr(cross_validation, "_BLOCK_WIDTH", 40)
    in_blocks = fit(graph.without_labels(), known, 0)
    assert np.abs(in_blocks.evidence - together.evidence).mean(axis=(1, 2)).max() < 0.02


@pytest.mark.parametrize("solver", [evidence, ridge, spreading, stacking])
def test_a_solver_that_runs_out_of_steps_gives_no_answer(solver, monkeypatch):
    monkeypatch.setattr(solver, "MOST_STEPS", 1)
    with pytest.raises(al.InputError, match="did not converge"):
        accuracy(NETWORKS["homophily"].with_features(np.random.default_rng(0).normal(size=(600, 120))))


def test_the_forests_contributions_add_up_and_go_to_the_input_that_tells():
    inputs = np.random.default_rng(0).normal(size=(200, 3)).astype(np.float32)
    labels, shares = (inputs[:120, 1] > 0).astype(int), np.array([0.49, 0.49, 0.02])
    grown = forest.fit_forest(inputs, np.arange(120), labels, shares, 100, seed=0)
    parts = grown.contributions(np.arange(200), np.arange(3))
    np.testing.assert_allclose(parts.sum(axis=0), grown.scores(), atol=1e-4)
    sizes = np.abs(parts).sum(axis=(1, 2))
    assert sizes[1] > 0.85 * sizes.sum()


@pytest.mark.parametrize(("width", "classes"), [(1, 2), (5, 3), (170, 40)])
def test_each_leaf_holds_the_class_shares_of_the_rows_that_reach_it(width, classes):
    random = np.random.default_rng(width)
    inputs, labels = random.integers(6, size=(300, width)).astype(np.float32), random.integers(classes, size=300)
    grown = forest.fit_forest(inputs, np.arange(300), labels, np.full(classes, 1 / classes), 3, seed=0)
    for tree, bag in zip(grown.trees, grown.in_bag.toarray().T.astype(bool), strict=True):
        leaf, one_hot = np.zeros(bag.sum(), int), np.eye(classes)[labels[bag]]
        for _ in tree.left:
            leaf = tree.left[leaf] + (inputs[bag, tree.tested[leaf]] > tree.threshold[leaf])
        assert np.bincount(leaf)[leaf].min() >= 3
        shares = pd.DataFrame(one_hot).groupby(leaf).transform("mean")
        np.testing.assert_allclose(tree.value[leaf], shares - one_hot.mean(axis=0), atol=1e-6)


def test_the_forest_agrees_with_scikit_learns():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(1500, 64)).astype(np.float32)
    labels = (inputs[:, 0] + random.normal(0, 0.5, 1500) > 0).astype(int) + (np.abs(inputs[:, 1]) > 1)
    shares = np.bincount(labels[:1000]) / 1000
    scores = forest.fit_forest(inputs, np.arange(1000), labels[:1000], shares, 200, seed=0).scores()[1000:]
    peer = ExtraTreesClassifier(200, max_features=0.4, min_samples_leaf=4, random_state=0)
    expected = peer.fit(inputs[:700], labels[:700]).predict_proba(inputs[1000:])
    assert np.abs(shares * (1.1 * np.exp(scores) - 0.1) - expected).mean() < 0.04


@pytest.mark.filterwarnings("error")
def test_many_classes_with_few_labels_raise_no_warning():
    graph = blocks((6,) * 26, 8, 0.6)
    graph = graph.with_features(np.random.default_rng(0).normal(size=(156, 3)) + graph.labels[:, None])
    assert accuracy(graph, ratio=0.2) > 2 / 26


def cross_fitted_and_true(graph, ratio, splits):
    """The mean accuracy and confidence on held-out nodes, and on unknown ones."""
    found = []
    for split in range(splits):
        known = np.where(np.isin(graph.ids, al.known_ids(graph, ratio, split=split)), graph.labels, -1)
        fitted = fit(graph.without_labels(), known, split)
        pairs = fitted.cross_fitted(), (known < 0, fitted.probabilities()[known < 0])
        found.append([(np.mean(p.argmax(axis=1) == graph.labels[at]), p.max(axis=1).mean()) for at, p in pairs])
    return np.mean(found, axis=0)


@pytest.mark.parametrize(("ratio", "splits"), [(0.07, 20), (0.5, 5)])
@pytest.mark.parametrize("network", [UNINFORMATIVE, NETWORKS["homophily"]])
def test_cross_fitted_nodes_fare_as_unknown_ones_do(network, ratio, splits):
    held_out, unknown = cross_fitted_and_true(network.with_features(shifted(network, 1)), ratio, splits)
    np.testing.assert_allclose(held_out, unknown, atol=0.05)


def test_on_random_labels_cross_fitted_nodes_do_little_better_than_the_largest_class():
    graph, random, leads = UNINFORMATIVE.with_features(shifted(UNINFORMATIVE, 0)), np.random.default_rng(0), []
    for seed in range(12):
        labels = random.integers(2, size=600)
        nodes, probabilities = fit(graph.without_labels(), labels, seed).cross_fitted()
        leads.append(np.mean(probabilities.argmax(axis=1) == labels[nodes]) - np.bincount(labels).max() / 600)
    assert np.mean(leads) < 0.03


@pytest.mark.parametrize("count", [1, 2, 7])
def test_a_handful_of_labels_can_be_cross_fitted(count):
    known = np.where(np.arange(600) < count, UNINFORMATIVE.labels, -1)
    nodes, probabilities = fit(UNINFORMATIVE.without_labels(), known, 0).cross_fitted()
    assert sorted(nodes) == list(range(count))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


def test_it_tells_communities_from_roles():
    def share(graph):
        known = np.where(np.arange(graph.node_count) % 20, -1, graph.labels)
        return fit(graph.without_labels(), known, 0).community_share()

    assert share(al.load("digits")) > 0.7
    assert share(NETWORKS["roles"]) < 0.3


@pytest.mark.data
@pytest.mark.parametrize(("name", "least"), [("cora", 0.81), ("citeseer", 0.69), ("blogcatalog", 0.92)])
def test_graphs_with_words_and_few_labels(name, least):
    assert accuracy(al.load(name), ratio=0.05, runs=4) > least


@pytest.mark.data
@pytest.mark.parametrize(
    ("name", "metric", "runs", "low", "high"),
    [("chameleon", "accuracy", 4, 0.47, 0.56), ("minesweeper", "auc", 1, 0.92, 0.96)],
)
def test_published_splits(name, metric, runs, low, high):
    """Far more on minesweeper would take a model of that game's rule, which helps on no real graph."""
    table = al.evaluate(al.load(name), scores="none", classifiers="auto", splits="published+validation", runs=runs)
    assert low < table[metric].item() < high


@pytest.mark.parametrize("name", [entry.name for entry in al.list_classifiers() if entry.cross_fit])
def test_a_cross_fit_gives_the_models_answer(name):
    graph, entry = with_table(NETWORKS["homophily"]), al.get_classifier(name)
    known = np.where(np.arange(600) % 4, -1, graph.labels)
    answer = entry.prepare(graph.without_labels())(known[None], np.array([5]))[0]
    fitted = entry.cross_fit(graph.without_labels())(known, 5)
    assert np.array_equal(fitted.probabilities().astype(np.float32), answer)
    assert sorted(fitted.cross_fitted()[0]) == list(range(0, 600, 4))
