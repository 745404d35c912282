"""Gains in assortativity against gains in accuracy."""

import pandas as pd
import pytest
from scipy import stats

import assortlab as al


def test_the_gains_are_the_paired_ones_and_their_correlation_is_scipys():
    club, scores = al.load("karate"), ["none", "jaccard", "aa", "pa", "equivalence"]
    cells = al.evaluate(club, scores=scores, classifiers=["vote1", "vote2"], ratios=0.35, runs=4)
    cells = cells.merge(al.assortativity_table(club, scores))
    gains, reweighted = al.sweeps.gains_over_original(cells), cells[cells["score"] != "none"]
    assert gains["metric_gain"].tolist() == pytest.approx(reweighted["gain"].tolist())
    assert set(gains.query("change == 'adds edges'")["score"]) == {"equivalence"}
    scaled = reweighted.query("classifier == 'vote1' and score != 'equivalence'")
    assert al.sweeps.gain_correlations(gains)["spearman"][0] == pytest.approx(
        stats.spearmanr(scaled["edge"], scaled["gain"]).statistic
    )


def test_a_claim_holds_in_part_if_it_does_for_some_classifiers():
    rows = [
        (classifier, "none" if not step else f"{added} {step}", step / 10, 0.5 + sign * step / 100, added * step)
        for classifier, sign in (("vote1", 1), ("link", -1))
        for added, steps in ((0, range(4)), (5, range(1, 3)))
        for step in steps
    ]
    cells = pd.DataFrame(rows, columns=["classifier", "score", "edge", "accuracy", "edges_added"])
    few, many = (pd.concat(cells.assign(dataset=name) for name in range(count)) for count in (2, 10))
    assert [claim.finding for claim in al.rewiring.claims(few)] == ["open", "open"]
    assert [claim.finding for claim in al.rewiring.claims(many)] == ["partly", "partly"]
