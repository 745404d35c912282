"""What is said of a list's quality is what happens to the cases that were really hidden."""

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

import assortlab as al
from tests.support.ranking import planted

GRAPH, CASES = planted(nodes=3000, cases=240)


def test_the_recall_of_hidden_examples_foretells_that_of_the_other_cases():
    found = al.ranking.find(GRAPH, positives=CASES[:80])
    quality = al.ranking.assess(found)
    table = quality.table(200).set_index("method")
    assert list(table.columns) == ["recall"] and table.loc["Chance", "recall"] == pytest.approx(200 / 2920)
    really = np.isin(GRAPH.ids[found.listed(200)], CASES).sum() / 160
    assert table.loc["Auto", "recall"] == pytest.approx(really, abs=0.15)
    assert quality.basis == quality.tone(200) == "cross-validated" and "xpect" not in str(quality)


def test_the_figures_for_a_class_are_those_of_the_unlabelled_nodes():
    found = al.ranking.find(GRAPH, "case", known=al.known_ids(GRAPH, 0.5))
    quality, is_case = al.ranking.assess(found, random_labels=True), np.isin(GRAPH.ids[found.order], CASES)
    own = quality.table(120).iloc[0]
    assert own["precision"] == pytest.approx(is_case[:120].mean(), abs=0.12)
    assert own["recall"] == pytest.approx(is_case[:120].sum() / is_case.sum(), abs=0.12)
    assert own["average_precision"] == pytest.approx(
        average_precision_score(is_case, -np.arange(len(is_case))), abs=0.12
    )
    assert (quality.basis, quality.tone(120)) == ("measured", "good") and str(quality).startswith("Expect")
    undeclared = al.ranking.assess(found)
    assert undeclared.tone(120) == "cross-validated" and str(undeclared).startswith("If your labelled nodes")


def test_the_degree_baseline_is_scikit_learns_average_precision():
    known = al.known_ids(GRAPH, 0.3)
    table = al.ranking.assess(al.ranking.find(GRAPH, "case", known=known)).table().set_index("method")
    is_case = np.isin(known, CASES)
    expected = average_precision_score(is_case, GRAPH.degree[GRAPH.index(known)])
    assert table.loc["Most links first", "average_precision"] == pytest.approx(expected)
    assert table.loc["Chance", "average_precision"] == pytest.approx(is_case.mean())


@pytest.mark.parametrize("random_labels", [False, True])
def test_labels_that_are_unlike_the_rest_give_no_figure(random_labels):
    found = al.ranking.find(GRAPH, "case", known=GRAPH.ids[GRAPH.degree > 7])
    quality = al.ranking.assess(found, random_labels=random_labels)
    assert (quality.basis, quality.tone()) == ("unlike", "caution")
    assert quality.table().empty and quality.curve().empty and "%" not in str(quality)


def test_examples_drawn_at_random_are_not_called_findable():
    random = np.random.default_rng(1)
    quality = al.ranking.assess(al.ranking.find(GRAPH, positives=random.choice(GRAPH.ids, 60, replace=False)))
    assert quality.tone(300) == "caution" and "not clearly better than chance" in " ".join(quality.sentences(300))


def test_confirmed_candidates_never_count():
    confirmed = al.rank(GRAPH, positives=CASES[:4], top=20)["node"]
    quality = al.ranking.assess(al.ranking.find(GRAPH, positives=CASES[:4], confirmed=confirmed))
    assert quality.table().empty and "from 4 examples" in str(quality)


def test_the_curve_rises_through_the_tables_figures():
    quality = al.ranking.assess(al.ranking.find(GRAPH, positives=CASES[:40], classifier="rwr"))
    curve = quality.curve(500).pivot(index="checked", columns="method", values="found")
    assert (curve.diff().dropna() >= 0).all(axis=None) and not curve.loc[0].any()
    assert curve.loc[100].to_dict() == pytest.approx(quality.table(100).set_index("method")["recall"].to_dict())


def test_examples_alone_cannot_be_declared_random():
    with pytest.raises(al.InputError, match="no random sample"):
        al.ranking.assess(al.ranking.find(GRAPH, positives=CASES[:9]), random_labels=True)
