"""The first paper's tables and claims."""

import shutil
from dataclasses import replace

import pandas as pd
import pytest

import assortlab as al
from assortlab.papers.paper1 import published
from assortlab.papers.paper1.rows import one_row_a_pair
from tests.support.graphs import REFERENCE, random_graph


@pytest.fixture(scope="module")
def graphs():
    return al.paper1.load()


def test_the_published_values_are_those_of_the_reference():
    reference = pd.read_csv(REFERENCE / "assortativity.csv").set_index(["dataset", "score"])
    for row in published.assortativity().itertuples():
        assert row.paper == reference.loc[(row.dataset, row.score), f"paper_{row.measure}"]
    assert len(published.assortativity()) == 2 * len(reference)
    pd.testing.assert_frame_equal(published.spearman(), pd.read_csv(REFERENCE / "spearman.csv"))


def test_the_shipped_study_is_the_papers():
    study = al.sweeps.read_study(al.paper1.STUDY)
    assert set(study.datasets) == set(al.datasets.PAPER_GRAPHS)
    assert all(dataset.options == {"keep_self_loops": True} for dataset in study.datasets.values())
    assert (study.grid.scores, study.grid.classifiers) == (list(al.PAPER_SCORES), al.paper_classifiers())
    grid = study.grid
    assert len(study.datasets) * len(grid.scores) * len(grid.classifiers) * len(grid.ratios) * grid.runs == 691_200


@pytest.mark.data
def test_tables_1_to_3(graphs):
    sizes = al.paper1.size_table(graphs.with_loops).dropna()
    assert len(sizes) == 12
    assert (sizes["nodes"] == sizes["paper_nodes"]).all() and (sizes["edges"] == sizes["paper_edges"]).all()
    statuses = [al.paper1.size_status(row, "classes") for row in sizes.to_dict("records")]
    assert statuses == ["explained"] * 8 + ["equal"] * 4
    assert all(name in al.paper1.WEBKB_CLASSES for name in graphs.with_loops["texas-link"].classes)
    cells = al.paper1.assortativity_cells(graphs.with_loops)
    assert cells["status"].value_counts().to_dict() == {"equal": 132, "absent": 24, "explained": 10, "different": 2}


@pytest.mark.data
def test_one_row_a_pair_is_a_rule_for_every_reweighted_graph(graphs):
    reread = {name: one_row_a_pair(name, graph) for name, graph in graphs.with_loops.items()}
    cells = published.assortativity().merge(al.paper1.mixing(reread)).query("score != 'none'")
    off = cells[(cells["ours"] - cells["paper"]).abs() > 1e-5]
    assert len(cells) == 120
    assert off[["measure", "dataset", "score"]].to_numpy().tolist() == [["node", "texas-link", "cc"]]


@pytest.mark.data
def test_spearman_is_positive_for_all_24_classifiers(graphs):
    study = al.sweeps.read_study(al.paper1.STUDY)
    cells = al.sweeps.run(replace(study, grid=replace(study.grid, ratios=[0.35], runs=2)))
    table = al.paper1.spearman_table(cells)
    assert len(table) == 24 and (table["graphs"] == 72).all()
    assert (table[["edge", "node"]] > 0.4).all(axis=None)
    assert al.paper1.correlation_claim(cells).finding == "holds"


def test_industry_is_computed_when_its_files_are_there_and_a_run_is_kept(netkit_folder):
    graphs = al.paper1.load()
    assert list(graphs.with_loops) == ["cornell-cocite", "industry-pr"]
    cells = al.paper1.assortativity_cells(graphs.with_loops).set_index(["measure", "dataset", "score"])
    expected = al.assortativity(al.reweight(random_graph(1, loops=True), "jaccard")).edge
    assert cells.loc[("edge", "industry-pr", "jaccard"), "ours"] == pytest.approx(expected)

    assert opened(graphs).share_done == 0 and next(opened(graphs).compute()) == "cornell-cocite"
    resumed = opened(graphs)
    assert resumed.share_done == pytest.approx(4 / 6) and not resumed.finished and al.sweeps.unfinished(resumed.table())
    assert list(resumed.compute()) == ["industry-pr"] * 2 and resumed.finished
    assert not resumed.table().equals(resumed.table(self_loops=False))
    pd.testing.assert_frame_equal(al.paper1.run(), resumed.table())

    shutil.copy(netkit_folder / "industry-pr.rn", netkit_folder / "WebKB-cornell-cocite.rn")
    assert set(opened(al.paper1.load()).table()["dataset"]) == {"industry-pr"}
    for file in (al.datasets.cache_folder() / "paper1").iterdir():
        file.write_bytes(b"damaged")
    assert opened(graphs).share_done == 0


def opened(graphs):
    return al.paper1.Run(graphs, al.paper1.saved_results())


def test_a_run_needs_no_writable_cache(netkit_folder, monkeypatch):
    monkeypatch.setenv("ASSORTLAB_CACHE", str(netkit_folder / "industry-pr.rn"))
    run = opened(al.paper1.load())
    next(run.compute())
    assert al.paper1.saved_results() == {} and len(run.table()) == 144 * 4


def test_no_claim_is_judged_on_some_of_the_graphs():
    names = al.datasets.PAPER_GRAPHS
    steps = {"none": 0.0, "jaccard": 0.1, "pa": 0.05}
    mixing = pd.DataFrame(
        [(measure, name, *step) for measure in ("edge", "node") for name in names for step in steps.items()],
        columns=["measure", "dataset", "score", "ours"],
    )
    cells = mixing.query("measure == 'edge'").assign(classifier="c", ratio=0.35, accuracy=0.9, majority=0.5)
    cells = cells.assign(**dict.fromkeys(("edge", "node", "gain", "error_reduction"), cells["ours"]))

    def findings(mixing, cells):
        return [claim.finding for claim in al.paper1.all_claims(mixing, cells)]

    assert findings(mixing, cells) == ["holds"] * 3
    assert findings(mixing, cells.iloc[:-3]) == findings(mixing, cells.iloc[:0]) == ["holds", "open", "open"]
    assert findings(mixing[mixing["dataset"] == names[0]], cells.iloc[:3]) == ["open"] * 3


@pytest.mark.parametrize(("helped", "finding"), [(10, "holds"), (6, "partly"), (5, "fails"), (0, "fails")])
def test_the_verdicts_follow_the_numbers(helped, finding):
    signs = [1] * helped + [-1] * (10 - helped)
    mixing = [
        {"measure": measure, "dataset": f"g{number}", "score": score, "ours": 0.5 + sign * step}
        for number, sign in enumerate(signs)
        for measure in ("edge", "node")
        for score, step in (("none", 0), ("jaccard", 0.1), ("pa", -0.1))
    ]
    claim = al.paper1.assortativity_claim(pd.DataFrame(mixing))
    assert claim.finding == finding and f"on {helped} of 10 graphs" in claim.brief
    assert f"Preferential attachment on {10 - helped}" in claim.detail

    gains = pd.DataFrame({"dataset": list("abcdefghij"), "gain": signs})
    claim = al.paper1.gain_claim(gains.assign(score="jaccard", accuracy=0.5, majority=0.6))
    assert claim.finding == finding and ("no better than naming" in claim.detail) == (helped > 0)

    cells = [
        {"dataset": "g", "classifier": number, "ratio": 0.35, "edge": x, "node": x, "error_reduction": sign * x}
        for number, sign in enumerate(signs)
        for x in (0.1, 0.2, 0.4)
    ]
    claim = al.paper1.correlation_claim(pd.DataFrame(cells))
    assert claim.finding == finding and f"{helped} of 10 classifiers" in claim.brief
