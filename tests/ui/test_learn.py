import re

import networkx as nx
import numpy as np
import pytest

import assortlab as al
from tests.support.dashboard import app_test

KARATE = al.load("karate")


def words(step, /, **settings):
    app = app_test("Learn", lesson=step, **{f"{step}_{name}": value for name, value in settings.items()})
    assert not app.exception
    assert not app.error
    assert not app.warning
    return " ".join(part.value for part in app.markdown)


def bold_numbers(text):
    return [
        float(number)
        for part in text.split("**")[1::2]
        for number in re.findall(r"-?\d+\.?\d*", part.replace("−", "-"))
    ]


@pytest.mark.parametrize("chance", [0, 50, 90, 100])
def test_assortativity_is_that_of_networkx(chance):
    network = al.datasets.block_model(sizes=(40, 40), degree=6, homophily=chance / 100).to_networkx(label="class")
    expected = nx.attribute_assortativity_coefficient(network, "class")
    assert bold_numbers(words("assortativity", chance=chance)) == [pytest.approx(expected, abs=0.005)]


def test_the_mean_scores_are_those_of_networkx():
    club = nx.karate_club_graph()
    scores = {True: [], False: []}
    for one, other, score in nx.adamic_adar_index(club, club.edges):
        scores[club.nodes[one]["club"] == club.nodes[other]["club"]].append(score)
    expected = [np.mean(scores[True]), np.mean(scores[False])]
    assert bold_numbers(words("scoring", score="aa")) == pytest.approx(expected, abs=0.005)


def test_more_strength_gives_more_assortativity():
    found = [bold_numbers(words("reweighting", power=power))[0] for power in (0, 1, 4)]
    assert found[0] == pytest.approx(al.assortativity(al.load("digits")).edge, abs=0.005)
    assert found[0] < found[1] < found[2]


def test_clustering_hurts_the_karate_club():
    assert bold_numbers(words("harm")) == pytest.approx([0.96, 0.58], abs=0.02)


def test_looking_beyond_the_neighbours_helps_the_fly():
    found, crosses = np.transpose([bold_numbers(words("unlike", voters=name)) for name in ("vote1", "vote2", "link")])
    assert found[0] < 101 / 209 < found[1] < found[2]
    assert 1 - crosses / 167 == pytest.approx(found, abs=0.03)


def test_across_networks_is_what_transfer_gives():
    expected = al.transfer([al.load("fly-left")], al.load("fly-right")).accuracy
    assert bold_numbers(words("across", task="across")) == [pytest.approx(expected, abs=0.005)]


def test_undecided_nodes_are_those_further_from_a_label_than_the_step():
    hops = nx.multi_source_dijkstra_path_length(nx.karate_club_graph(), {4, 26}, weight=None)
    for step in range(4):
        assert bold_numbers(words("inference", step=step))[2] == sum(far > step for far in hops.values())


def test_all_labels_or_none():
    assert "nothing is left to predict" in words("voting", flip=sorted(set(KARATE.ids) - {"0", "33"}))
    assert "With 1 of 34 labels known" in words("voting", flip=["0", "33"])


@pytest.mark.parametrize(("step", "settings"), [("voting", {}), ("voting", {"flip": "0"}), ("inference", {"step": 1})])
def test_the_wrong_nodes_are_the_crosses(step, settings):
    known = {"voting": {"0", "33"}, "inference": {"4", "26"}}[step] - {settings.get("flip")}
    classifier = "vote1" if step == "voting" else "prior-wvrn-relaxation"
    predicted = al.classify(KARATE, classifier, known=known, steps=settings.get("step")).predicted
    wrong = np.count_nonzero(predicted != KARATE.labels)
    assert bold_numbers(words(step, **settings))[:2] == [34 - len(known) - wrong, wrong]


def test_guesses_are_blamed_only_for_crosses_that_they_caused():
    assert "It leaves **3 undecided**." in words("voting")
    assert "account for 17 of the crosses" in words("inference")


def test_with_one_leader_known_those_who_are_not_his_friends_are_undecided():
    assert bold_numbers(words("voting", flip="0"))[2] == 33 - nx.karate_club_graph().degree[33] == 16


def test_added_edges_turn_the_flys_assortativity_round():
    (weak, guessing), (strong, better) = (bold_numbers(words("rewiring", strength=share)) for share in (0, 1))
    assert weak == pytest.approx(al.assortativity(al.load("fly-left")).edge, abs=0.005) and weak < 0 < 0.4 < strong
    assert better > guessing + 0.15
