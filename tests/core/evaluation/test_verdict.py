"""The verdict says what the paired differences say."""

import pandas as pd
import pytest

import assortlab as al

MIXING = pd.DataFrame(
    {"score": ["none", "jaccard"], "edge": [0.2, 0.3], "edges_kept": [1000, 400], "nodes_cut_off": [0, 25]}
)


def rows(before, after, *, ratio=0.35, won=0.9, lost=0.1, auc=(0.7, 0.7), majority=0.4):
    shared = {"ratio": ratio, "runs": 100, "majority": majority}
    paired = {"gain": after - before, "auc_gain": auc[1] - auc[0], "won": won, "lost": lost}
    return [
        shared | {"score": "none", "accuracy": before, "auc": auc[0]},
        shared | {"score": "jaccard", "accuracy": after, "auc": auc[1]} | paired,
    ]


def judge(table):
    return al.verdict(pd.DataFrame(table), MIXING, score="jaccard", ratio=0.35)


@pytest.mark.parametrize(
    ("table", "tone", "words"),
    [
        (rows(0.6, 0.66), "helps", "from 0.20 to 0.30, and accuracy at 35% labelled rises from 0.60 to 0.66"),
        (rows(0.79, 0.67, won=0, lost=1), "hurts", "but accuracy at 35% labelled falls from 0.79 to 0.67"),
        (rows(0.6, 0.61, won=0.55, lost=0.45), "unclear", "no clear change"),
        (rows(0.769, 0.781, auc=(0.62, 0.52), majority=0.78), "hurts", "0.780, and AUC falls from 0.62 to 0.52"),
        (rows(0.2, 0.3), "unclear", "always naming the largest class scores 0.400"),
        (rows(0.6, 0.66, auc=(0.8, 0.7)), "unclear", "AUC falls"),
        (rows(0.6, 0.6, won=0, lost=0, auc=(0.8, 0.7)), "hurts", "AUC falls"),
    ],
)
def test_tone_and_figures(table, tone, words):
    verdict = judge(table)
    assert verdict.tone == tone
    assert words in verdict.sentence
    assert "deletes 600 of 1,000 edges, which leaves 25 nodes without a neighbour" in str(verdict)
    assert "labelled share" not in str(verdict)


def test_it_says_when_the_answer_changes_with_the_ratio():
    table = rows(0.6, 0.66) + rows(0.6, 0.5, ratio=0.05, won=0, lost=1) + rows(0.7, 0.75, ratio=0.5)
    assert "it hurts at 5%; it helps at 35% and 50%" in str(judge(table))


def test_missing_rows_are_named():
    with pytest.raises(al.InputError, match="results for 'none'"):
        judge(rows(0.6, 0.66)[1:])


@pytest.mark.data
def test_jaccard_hurts_on_cora_cite():
    graph = al.load("cora-cite")
    results, mixing = al.evaluate(graph, ratios=0.35, runs=16), al.assortativity_table(graph, ["none", "jaccard"])
    verdict = al.verdict(results, mixing, score="jaccard", ratio=0.35)
    assert verdict.tone == "hurts"
    assert "raises assortativity from 0.74 to 0.85, but accuracy at 35% labelled falls" in verdict.sentence
