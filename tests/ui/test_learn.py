import re

import networkx as nx
import numpy as np
import pytest
from playwright.sync_api import expect

import assortlab as al
from tests.support.dashboard import app_test, wait_idle
from tests.support.picture import Picture
from ui.learn import STEPS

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
    found = [bold_numbers(words("unlike", voters=voters))[0] for voters in ("vote1", "vote2", "link")]
    assert found[0] < 101 / 209 < found[1] < found[2]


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


def test_a_student_goes_through_it_and_reveals_a_label(page, server):
    picture = Picture(page, server.url("learn"))
    images = []
    for name, step in STEPS.items():
        expect(page.get_by_role("heading", name=step.title)).to_be_visible()
        picture.settle()
        images.append(tuple(picture.image()))
        if name == "voting":
            finding = page.locator(".st-key-finding")
            picture.click("24")
            expect(finding).to_contain_text("With 3 of 34 labels known")
            assert tuple(picture.image()) != images[-1]
            picture.click("24")
            expect(finding).to_contain_text("With 2 of 34 labels known")
            assert tuple(picture.image()) == images[-1]
        if name != "across":
            page.get_by_role("button", name="Next:").click()
    assert len(set(images)) == len(STEPS)


def test_a_step_opens_in_explore(page, server):
    Picture(page, server.url("learn", lesson="harm"))
    page.get_by_role("link", name="Open this in Explore").click()
    page.locator(".graph-view[data-showing='karate cc prior-wvrn-relaxation']").wait_for()
    page.wait_for_function("document.title.startsWith('Explore')")
    wait_idle(page)
    expect(page.get_by_text("cannot be used here")).to_have_count(0)
    expect(page.get_by_test_id("stMain")).to_contain_text("58")
