"""The numbers that a node's card prints must give its probabilities, as a reader with a calculator would find."""

import re
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax

import assortlab as al
from tests.support.graphs import from_matrix, graphs
from ui.graph_view import Scene, cards
from ui.server import jobs

VOTE = "prior-wvrn-relaxation"
VOTING = [entry.name for entry in al.list_classifiers() if entry.shows_votes]
KARATE = al.load("karate")


@pytest.fixture(autouse=True, scope="module")
def without_a_page():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jobs, "job", lambda *_, **__: nullcontext())
        yield


def numbers(cells):
    """With half of the last digit of each, which rounding may have taken."""
    texts = [cell.replace("−", "-") for cell in cells if cell]
    values = np.array([float(text.removesuffix("%")) / (100 if "%" in text else 1) for text in texts])
    return values, 0.0005 if "%" in texts[0] else np.maximum(0.005, 0.005 * np.abs(values) * (np.abs(values) >= 100))


def assert_adds_up(table, graph, probabilities):
    titles = [title for title in table["columns"][1:] if title in (*graph.classes, "Others")]
    codes = [graph.classes.index(title) for title in titles if title != "Others"]
    wanted = [*probabilities[codes], np.delete(probabilities, codes).sum()][: len(titles)]
    totals = {re.sub(r",.*", "", row["name"]): row for row in table["totals"]}
    final = numbers(totals.pop("Probability")["cells"])[0]
    assert final == pytest.approx(wanted, abs=0.0006)

    reading = final
    if earlier := totals.pop("Its own earlier estimate", None):
        parts = [totals.pop("These votes"), earlier]
        reading = numbers(parts[0]["cells"])[0]
        mixed = sum(numbers(row["name"].split()[-1:])[0] * numbers(row["cells"])[0] for row in parts)
        assert mixed == pytest.approx(final, abs=0.002)
    log_odds = totals.pop("Sum of the log odds", None)
    terms = [numbers(row["cells"][-len(titles) :]) for row in (*table["rows"], *totals.values())]
    total, slack = (sum(parts) for parts in zip(*terms, strict=True))
    if log_odds is None:
        assert np.all(np.abs(total - reading) <= slack + 0.0006)
        return
    printed, rounding = numbers(log_odds["cells"])
    assert np.all(np.abs(total - printed[: len(codes)]) <= slack + rounding[: len(codes)] + 0.001)
    if np.abs(printed).max() < 100:
        assert softmax(printed) * reading.sum() == pytest.approx(reading, abs=0.005)
    assert "twice as likely" in table["rule"] and all(all(row["cells"]) for row in table["rows"])


def assert_card_adds_up(scene, node, original=False):
    graph, place = scene.graph, scene.graph.index([node])[0]
    options = {"known": graph.ids[scene.known], "seed": scene.seed, "steps": scene.step}
    result = al.classify(graph, scene.classifier, score="none" if original else scene.score, **options)
    card, _ = cards.node_card(scene, node, original=original)
    assert f"Predicted {graph.classes[result.predicted[place]]}" in card["summary"]
    assert_adds_up(card["evidence"] or card["neighbours"], graph, result.probabilities[place])
    return card


@pytest.mark.parametrize("classifier", VOTING)
@settings(max_examples=6)
@given(graphs(loops=True), st.data())
def test_every_cards_terms_give_its_probabilities(classifier, graph, data):
    last, seed = al.get_classifier(classifier).steps, data.draw(st.integers(0, 9))
    step = data.draw(st.none() | st.integers(0, min(last, 4)) | st.integers(0, last)) if last else None
    method = {"score": data.draw(st.sampled_from(["none", "jaccard", "pa"])), "classifier": classifier, "seed": seed}
    scene = Scene.knowing(graph, al.known_ids(graph, 0.4, seed=seed), **method, step=step)
    assert_card_adds_up(scene, data.draw(st.sampled_from(list(graph.ids[~scene.known]))), data.draw(st.booleans()))


def pictured(ratio, classifier=VOTE, **fields):
    return Scene.knowing(KARATE, al.known_ids(KARATE, ratio), score="jaccard", classifier=classifier, **fields)


def test_the_card_shows_the_nodes_own_earlier_estimate_and_what_neighbours_said_before_the_step():
    assert "earlier estimate" in str(assert_card_adds_up(pictured(0.2), "14")["neighbours"]["totals"])
    card = assert_card_adds_up(pictured(0.2, step=1), "12")
    assert "Predicted Officer" in card["summary"]
    assert any("Officer" in row["said"] for row in card["neighbours"]["rows"])


def test_with_the_original_graph_in_view_the_card_explains_that():
    original, reweighted = (assert_card_adds_up(pictured(0.35), "9", side) for side in (True, False))
    assert "cut off" in reweighted["heading"]
    assert original["heading"] == "2 neighbours in the original graph"


@pytest.mark.parametrize("original", [False, True])
def test_the_evidence_of_auto_adds_up(original):
    scene = pictured(0.5, "auto")
    for node in KARATE.ids[~scene.known][:3]:
        assert len(assert_card_adds_up(scene, node, original)["evidence"]["rows"]) > 1


@pytest.mark.parametrize("classifier", ["vote1", "prior-nobayes-relaxation"])
def test_neighbours_beyond_the_list_are_added_up_in_one_row(classifier):
    star = np.zeros((200, 200))
    star[0, 1:] = 1
    graph = from_matrix(star, np.arange(200) % 5)
    card = assert_card_adds_up(Scene.knowing(graph, graph.ids[1:], score="none", classifier=classifier), graph.ids[0])
    assert card["neighbours"]["totals"][0]["name"] == "49 more neighbours"


def test_a_classifier_that_does_not_vote_shows_no_votes():
    card, _ = cards.node_card(pictured(0.35, "link"), "9")
    assert card["neighbours"]["columns"] == ["Node", "Class", "Weight", "Score"]
    assert not card["neighbours"]["totals"]


def test_a_node_unlike_the_known_ones_is_given_no_probability():
    card, _ = cards.node_card(pictured(0.35, doubtful=np.ones(34, bool)), "9")
    assert "unlike any known node" in card["summary"]
    assert "%" not in str(card)


def test_cards_give_names_and_the_users_columns():
    nodes = {"id": [3432, 17, 5], "name": ["Lockheed Martin", "Boeing", "Airbus"], "class": ["a", "b", "a"]}
    edges = pd.DataFrame({"source": [3432, 17], "target": [17, 5]})
    graph = al.Graph.from_pandas(edges, pd.DataFrame(nodes | {"staff": [1220000, None, 3]}), label="class")
    scene = Scene.knowing(graph.reordered(graph.ids), ["17"], score="none", classifier=VOTE)
    card, _ = cards.node_card(scene, "3432")
    assert (card["title"], card["facts"]) == ("Lockheed Martin (3432)", [("staff", "1220000")])
    assert [row["name"] for row in card["neighbours"]["rows"]] == ["Boeing"]
    assert cards.edge_card(scene, ["3432", "17"])[0]["title"] == "Edge Boeing – Lockheed Martin"
