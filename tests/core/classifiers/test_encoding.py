"""From node features to matrices, and the baselines that take them as they are."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import assortlab as al
from assortlab.classifiers import estimators
from assortlab.classifiers.encoding import dense, encode
from tests.support.graphs import random_graph
from tests.support.networks import with_table

GRAPH = random_graph(3, nodes=150, density=0.04)
KNOWN = np.arange(150) % 2 == 0
RANDOM = np.random.default_rng(0)
NUMBERS = (RANDOM.normal(size=(150, 3)) + np.eye(3)[GRAPH.labels]).astype(np.float32)
WORDS = (RANDOM.random((150, 240)) < 0.05 + 0.1 * (np.arange(240) % 3 == GRAPH.labels[:, None])).astype(np.float32)


def encoded(**columns):
    return encode(GRAPH.with_features(pd.DataFrame(columns, GRAPH.ids)))


def probabilities(features, method):
    return al.classify(GRAPH.with_features(features), method, known=GRAPH.ids[KNOWN]).probabilities[~KNOWN]


def test_every_kind_of_column_is_encoded_without_gaps():
    graph = with_table(GRAPH)
    found = encode(graph)
    assert set(graph.features.kinds.values()) == {"number", "category", "yes/no", "date", "text"}
    assert set(found.names) == set(found.compact_names) == set(graph.features.kinds)
    assert np.isfinite(dense(found.matrix)).all() and np.isfinite(found.compact).all()
    assert found.names.count("income") == 2  # The number, and whether it is missing.
    assert found.names.count("office") == 4  # Three offices, and none.
    assert found.names.count("bio") == 5  # The words that occur at more than one node.


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_unit_of_a_number_does_not_matter(unit):
    values = NUMBERS[:, 0].astype(float)
    expected = StandardScaler().fit_transform(values[:, None])
    np.testing.assert_allclose(encoded(size=(values + 50) * unit).matrix, expected, atol=1e-4)


def test_one_huge_value_does_not_flatten_the_others():
    values = np.append(NUMBERS[:-1, 0], 1e12)
    assert np.corrcoef(encoded(size=values).matrix[:-1, 0], values[:-1])[0, 1] > 0.98


def test_words_are_encoded_alike_however_they_were_stored():
    expected = TfidfTransformer().fit_transform(WORDS).toarray()
    for stored in (WORDS, sparse.csr_array(WORDS), pd.DataFrame(WORDS, GRAPH.ids).add_prefix("word")):
        found = encode(GRAPH.with_features(stored))
        np.testing.assert_allclose(found.matrix.toarray(), expected, atol=1e-6)
        assert found.compact.shape[1] < 20


def test_counts_of_words_are_damped_and_a_word_that_nearly_all_use_stays_a_word():
    counts = np.c_[WORDS, np.where(np.arange(150) % 5, 1, 32)]
    damped = np.c_[WORDS, np.log2(1 + counts[:, -1] / 2)]
    found = encode(GRAPH.with_features(counts)).matrix.toarray()
    np.testing.assert_allclose(found, TfidfTransformer().fit_transform(damped).toarray(), atol=1e-6)


def test_a_plain_column_among_words_stays_plain():
    found = encode(GRAPH.with_features(sparse.csr_array(np.c_[WORDS, 1000 * NUMBERS[:, 0]])))
    assert found.compact_names[0] == "feature 240"
    assert np.corrcoef(found.compact[:, 0], NUMBERS[:, 0])[0, 1] > 0.999


def test_text_without_spaces_and_text_that_never_repeats():
    assert len(encoded(bio=[f"我喜欢{'猫狗鸟'[label]} {node}x" for node, label in enumerate(GRAPH.labels)]).names) == 6
    assert not encoded(bio=[f"a{node} b{node}" for node in range(150)]).matrix.any()


def test_sgc_is_logistic_regression_on_twice_smoothed_features():
    weights = GRAPH.weights.toarray() / GRAPH.weight.mean() + np.eye(150)
    step = weights / np.sqrt(np.outer(weights.sum(axis=1), weights.sum(axis=1)))
    rows = step @ step @ StandardScaler().fit_transform(NUMBERS)
    peer = LogisticRegression(C=5 / rows.var(axis=0).sum(), tol=1e-8).fit(rows[KNOWN], GRAPH.labels[KNOWN])
    np.testing.assert_allclose(probabilities(NUMBERS, "sgc"), peer.predict_proba(rows[~KNOWN]), atol=2e-3)


@pytest.mark.parametrize(
    ("estimator", "features"),
    [
        (make_pipeline(StandardScaler(), LogisticRegression()), 100 * NUMBERS),
        (MultinomialNB(), sparse.csr_array(WORDS)),
        (GaussianNB(var_smoothing=0.1), sparse.csr_array(WORDS)),
        (DecisionTreeClassifier(random_state=3), sparse.csr_array(WORDS)),
    ],
)
def test_an_estimator_answers_as_it_does_on_the_features_themselves(estimator, features):
    found = probabilities(features, estimator)
    assert not hasattr(estimator, "classes_")
    rows = dense(features).astype(float)
    expected = estimator.fit(rows[KNOWN], GRAPH.labels[KNOWN]).predict_proba(rows[~KNOWN])
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_an_estimator_without_probabilities_keeps_its_predictions():
    expected = LinearSVC().fit(NUMBERS[KNOWN], GRAPH.labels[KNOWN]).predict(NUMBERS[~KNOWN])
    assert np.array_equal(probabilities(NUMBERS, LinearSVC()).argmax(axis=1), expected)


def test_an_estimator_can_be_sent_to_a_worker():
    first, same = (al.get_classifier(LogisticRegression(C=2)) for _ in range(2))
    assert first.name == "LogisticRegression"
    assert np.array_equal(probabilities(NUMBERS, pickle.loads(pickle.dumps(first))), probabilities(NUMBERS, same))


@pytest.mark.parametrize(
    ("given", "message"), [(LinearRegression(), "not a scikit-learn classifier"), (GaussianNB, r"GaussianNB\(\)")]
)
def test_what_is_no_classifier_is_refused(given, message):
    with pytest.raises(al.InputError, match=message):
        probabilities(NUMBERS, given)


@pytest.mark.parametrize("method", ["sgc", GaussianNB()])
def test_too_many_cells_for_a_dense_table_are_refused(method, monkeypatch):
    monkeypatch.setattr(estimators, "CELLS", 1000)
    with pytest.raises(al.limits.LimitError, match="150 × 240 features as a dense table"):
        probabilities(sparse.csr_array(WORDS), method)
