"""The verdict says what the paired differences say."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import assortlab as al
from assortlab.cli import main
from assortlab.evaluation.verdicts.changes import Change
from assortlab.evaluation.verdicts.changes import judge as judge_changes

MIXING = pd.DataFrame(
    {"score": ["none", "jaccard"], "edge": [0.2, 0.3], "edges_kept": [1000, 400], "nodes_cut_off": [0, 25]}
)


def rows(before, after, *, ratio=0.35, won=0.9, lost=0.1, auc=(0.7, 0.7), majority=0.4):
    shared = {"ratio": ratio, "runs": 100, "majority": majority}
    paired = {"gain": after - before, "auc_gain": auc[1] - auc[0], "won": won, "lost": lost}
    paired |= {"auc_won": float(auc[1] > auc[0]), "auc_lost": float(auc[1] < auc[0])}
    margin = 0.001 if abs(won - lost) > 0.5 else 0.5
    paired |= {"gain_low": paired["gain"] - margin, "gain_high": paired["gain"] + margin}
    paired |= {"auc_gain_low": paired["auc_gain"] - 0.001, "auc_gain_high": paired["auc_gain"] + 0.001}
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
        (rows(0.6, 0.6, won=0, lost=0, auc=(0.7, 0.8)), "unclear", "AUC rises from 0.70 to 0.80"),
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


def test_it_says_at_every_share_what_has_overruled_accuracy():
    table = rows(0.6, 0.66) + rows(0.6, 0.61, ratio=0.05, won=0.5, lost=0.5, auc=(0.8, 0.7))
    table += rows(0.6, 0.66, ratio=0.5, auc=(0.8, 0.7))
    before, after = rows(0.6, 0.605, ratio=0.65)
    table += [before, after | {"macro_f1": 0.3, "macro_f1_gain": -0.2, "macro_f1_gain_high": -0.1}]
    assert judge(table).notes[-1].split(": ")[1].split("; ") == [
        "it hurts at 5%, because AUC falls",
        "it helps at 35%",
        "it brings no clear gain at 50%, because AUC falls while accuracy rises",
        "it hurts at 65%, because macro-F1 falls while accuracy rises.",
    ]


@pytest.mark.parametrize(
    ("auc", "tone"), [((0.6, 0.61), "helps"), ((0.61, 0.6), "hurts"), ((0.6, 0.6), "unclear"), ((0.4, 0.5), "unclear")]
)
def test_auc_alone_decides_where_it_is_the_usual_metric(auc, tone):
    verdict = judge([row | {"metric": "auc"} for row in rows(0.8, 0.7, won=0, lost=1, auc=auc)])
    assert verdict.tone == tone and "AUC at 35% labelled" in verdict.sentence and "accura" not in str(verdict)


@pytest.mark.data
def test_the_command_judges_minesweeper_by_auc(capsys):
    main(["evaluate", "minesweeper", "--classifier", "vote1", "--ratio", "0.5", "--runs", "6"])
    assert "AUC at 50% labelled" in "".join(capsys.readouterr())


@pytest.mark.data
@pytest.mark.parametrize("per_split", [False, True])
def test_the_library_and_its_report_judge_minesweeper_by_auc(per_split):
    graph = al.load("minesweeper")
    graph = graph.subgraph(np.arange(graph.node_count) < 600)
    table = al.evaluate(graph, classifiers="vote1", ratios=0.5, runs=6, per_split=per_split)
    table = al.summarise(table) if per_split else table
    assert "AUC at 50% labelled" in al.verdict(table, al.assortativity_table(graph), score="jaccard").sentence
    assert "The verdict goes by AUC" in al.export.reweighting_report(graph, table, score="jaccard")


def test_missing_rows_are_named():
    with pytest.raises(al.InputError, match="results for 'jaccard'"):
        judge(rows(0.6, 0.66)[:1])
    with pytest.raises(al.InputError, match="table needs rows for 'none'"):
        al.verdict(pd.DataFrame(rows(0.6, 0.66)), MIXING[1:], score="jaccard")


def test_a_scores_own_row_is_enough_for_a_verdict(capsys):
    assert judge(rows(0.6, 0.66)[1:]) == judge(rows(0.6, 0.66))
    alone = al.verdict(pd.DataFrame(rows(0.6, 0.66)[1:]), score="jaccard")
    assert alone.sentence == "Jaccard helps: accuracy at 35% labelled rises from 0.60 to 0.66."
    assert main(["evaluate", "karate", "--score", "jaccard", "--ratio", "0.5"]) == 0
    assert "Jaccard hurts: it raises assortativity" in capsys.readouterr().err


@pytest.mark.data
def test_jaccard_hurts_on_cora_cite():
    graph = al.load("cora-cite")
    results, mixing = al.evaluate(graph, ratios=0.35, runs=16), al.assortativity_table(graph, ["none", "jaccard"])
    verdict = al.verdict(results, mixing, score="jaccard", ratio=0.35)
    assert verdict.tone == "hurts"
    assert "raises assortativity from 0.74 to 0.85, but accuracy at 35% labelled falls" in verdict.sentence


def graph_with_a_rare_class():
    """One node in 200 is rare. They form cliques, and most of their edges go to random nodes of the other class."""
    random, nodes, rare = np.random.default_rng(0), 4000, 20
    common = nx.relabel_nodes(
        nx.connected_watts_strogatz_graph(nodes - rare, 8, 0.05, seed=0), lambda node: node + rare
    )
    common.add_edges_from((a, b) for a in range(rare) for b in range(a) if a // 10 == b // 10)
    common.add_edges_from((a, int(b)) for a in range(rare) for b in random.choice(np.arange(rare, nodes), 14))
    nx.set_node_attributes(common, {node: "rare" if node < rare else "common" for node in common}, "class")
    return al.Graph.from_networkx(common, label="class")


def test_a_rare_class_that_only_the_score_finds_is_a_gain():
    graph = graph_with_a_rare_class()
    results = al.evaluate(graph, ratios=0.5, runs=20)
    assert results["gain"][1] < 0.006 and results["macro_f1"].tolist() == pytest.approx([0.5, 1], abs=0.02)
    verdict = al.verdict(results, al.assortativity_table(graph), score="jaccard")
    assert verdict.tone == "helps" and "macro-F1" in verdict.sentence and "rises from 0.50" in verdict.sentence
    assert "100.0% of the hidden nodes without reweighting" in str(verdict) and "Try" not in str(verdict)
    assert "collapsed" in str(verdict) and al.evaluation.best_verdict(results).tone == "helps"


@pytest.mark.parametrize(
    ("accuracy", "macro_f1", "majority", "tone"),
    [
        ((0.995, 1.0), (0.5, 1.0), 0.995, "helps"),
        ((1.0, 0.995), (1.0, 0.5), 0.995, "hurts"),
        ((0.9995, 1.0), (0.5, 1.0), 0.9995, "helps"),
        ((0.995, 0.994), (0.5, 0.81), 0.995, "helps"),
        ((0.994, 0.995), (0.81, 0.5), 0.995, "hurts"),
        ((0.9, 0.901), (0.62, 0.95), 0.5, "helps"),
        ((0.8, 0.85), (0.75, 0.7), 0.5, "unclear"),
        ((0.85, 0.8), (0.7, 0.75), 0.5, "unclear"),
        ((0.6, 0.7), (0.4, 0.5), 0.9, "unclear"),
    ],
)
def test_accuracy_is_weighed_against_macro_f1(accuracy, macro_f1, majority, tone):
    assert judge_changes(Change(*accuracy), Change(*macro_f1), majority=majority, classes=2)[0] == tone
    by_chance = Change(*accuracy, clear=False), Change(*macro_f1, clear=False)
    assert judge_changes(*by_chance, majority=majority, classes=2)[0] == "unclear"


def test_the_verdict_agrees_with_the_interval_on_every_page():
    results = al.evaluate(al.load("digits"), ratios=0.35, runs=30)
    mixing = al.assortativity_table(al.load("digits"), ["none", "jaccard"])
    assert 0 < results["gain_low"][1] < results["gain"][1] < 0.01
    verdict = al.verdict(results, mixing, score="jaccard")
    assert verdict.tone == al.evaluation.best_verdict(results).tone == "helps"
    assert f"on this graph is {100 * results['gain_low'][1]:+.1f} to" in verdict.notes[0]


def test_macro_f1_alone_decides_if_it_is_asked_for():
    karate = al.load("karate")
    results = al.evaluate(karate, ratios=0.5, runs=20, metric="macro_f1")
    verdict = al.verdict(results, al.assortativity_table(karate, ["none", "jaccard"]), score="jaccard")
    assert verdict.tone == "hurts" and "macro-F1 at 50% labelled falls" in verdict.sentence
    assert "macro-F1" in al.evaluation.best_verdict(results).sentence


def test_a_few_splits_are_no_evidence():
    for runs, won in ((1, 1), (5, 1), (100, 0.03)):
        assert judge([row | {"runs": runs} for row in rows(0.6, 0.66, won=won, lost=0)]).tone == "unclear"
    assert "cannot be judged" in judge([row | {"runs": 1} for row in rows(0.6, 0.4, won=0, lost=1)]).sentence


def test_a_change_in_auc_needs_evidence_too():
    def by_chance(*accuracy, **options):
        return judge([row | {"auc_gain_low": -0.2, "auc_gain_high": 0.2} for row in rows(*accuracy, **options)])

    assert by_chance(0.6, 0.6, won=0, lost=0, auc=(0.8, 0.7)).tone == "unclear"
    assert by_chance(0.6, 0.66, auc=(0.8, 0.7)).tone == "unclear"
    assert "ranked better" not in str(by_chance(0.6, 0.6, won=0, lost=0, auc=(0.7, 0.8)))


def test_a_dataset_that_goes_by_auc_is_judged_and_ranked_by_it():
    cells = pd.DataFrame(rows(0.8, 0.79, won=0, lost=1, auc=(0.6, 0.7), majority=0.8))
    cells = cells.assign(classifier="vote1", baseline="none", metric="auc")
    verdict = al.evaluation.best_verdict(cells)
    assert verdict.tone == "helps" and "with Jaccard, at 70.0% AUC, 10.0 points above" in verdict.sentence
    assert "no clear change" in str(al.evaluation.best_verdict(cells.assign(auc_gain_low=-0.01)))
    assert "which gets 50.0% AUC" in str(al.evaluation.best_verdict(cells.assign(auc=0.505)))
    assert al.sweeps.leaderboard(cells)["behind"].tolist() == pytest.approx([0, 0.1])
    assert al.export.gains_chart(cells, ["none", "jaccard"], ["vote1"]).texts == [["60.0%", "+10.0"]]


def test_it_says_what_the_share_is_a_share_of_and_names_a_collapse():
    digits = al.load("digits")
    tenth = digits.with_labels(np.where(np.isin(digits.ids, al.known_ids(digits, 0.1)), digits.labels, -1))
    mixing = al.assortativity_table(tenth)
    for score in ("none", "jaccard"):
        said = str(al.verdict(al.evaluate(tenth, ratios=0.1, runs=8), mixing, score=score))
        assert "10% labelled is 18 of the 180 nodes that have a label, or 1% of all 1,797 nodes" in said
        assert "has collapsed" in said and ("or the classifier Auto" in said) == (score == "none")
    assert "collapsed" not in str(al.verdict(al.evaluate(digits, ratios=0.1, runs=8), mixing, score="jaccard"))


def test_no_verdict_on_reweighting_without_both_sides():
    def best(runs=20, **options):
        return str(al.evaluation.best_verdict(al.evaluate(al.load("karate"), ratios=0.5, runs=runs, **options)))

    assert "does not pay" in best()
    assert "No score was tried" in best(scores="none")
    assert "Nothing was tried without a score" in best(scores="jaccard")
    assert "in only 2 splits" in best(runs=2)
    assert "Nothing here clearly beats" in best(classifiers="majority")
    with pytest.raises(al.InputError, match="over the baseline 'none'"):
        al.verdict(al.evaluate(al.load("karate"), runs=2, baseline="jaccard"), MIXING, score="jaccard")


def test_assortativity_that_only_the_score_defines_is_given():
    found = al.verdict(pd.DataFrame(rows(0.5, 0.8)), MIXING.assign(edge=[np.nan, 0.6]), score="jaccard")
    assert "takes assortativity from undefined to 0.60, and accuracy" in found.sentence
