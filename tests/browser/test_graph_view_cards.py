"""What the view says about a node, an edge and the steps of inference, against the library and NetworkX."""

import networkx as nx
import numpy as np
import pytest
from playwright.sync_api import expect

import assortlab as al
from tests.support.dashboard import choose, guarded_page, running
from tests.support.picture import Picture
from ui.charts.colours import class_colours

VOTE = "prior-wvrn-relaxation"
LINK = {"dataset": "karate", "score": "jaccard", "classifier": VOTE, "ratio": 0.2, "runs": 5}
KARATE = al.load("karate")
BELOW_NAME = np.array([0, 7])


def classified(score, **options):
    return al.classify(KARATE, VOTE, score=score, known=al.known_ids(KARATE, LINK["ratio"]), **options)


def accuracy(result):
    return np.mean((result.predicted == KARATE.labels)[~result.known])


def percent(text):
    return float(text.removesuffix("%")) / 100


def assert_drawn_as(picture, result):
    """The canvas's own pixels, beside each node's name."""
    places, palette = picture.places(), list(class_colours(KARATE.classes).values())
    swayed = ~al.explain.outcome(result).guessed
    drawn = picture.colours_at(places[node] + BELOW_NAME for node in KARATE.ids[swayed])
    assert drawn == [palette[code].lower() for code in result.predicted[swayed]]


def test_a_click_on_a_node_explains_it(page, server):
    picture = Picture(page, server.url(**LINK))
    before, after = classified("none"), classified("jaccard")
    assert_drawn_as(picture, after)
    place = int(np.argmax(KARATE.degree * ~after.known))
    picture.click(KARATE.ids[place])

    expect(picture.card).to_contain_text(f"Predicted {KARATE.classes[after.predicted[place]]}")
    odds = {name: [percent(share) for share in shares] for name, *shares in picture.rows("odds")}
    for code, name in enumerate(KARATE.classes):
        assert odds[name] == pytest.approx([side.probabilities[place, code] for side in (before, after)], abs=6e-4)

    club, node = nx.karate_club_graph(), int(KARATE.ids[place])
    scores = {other: score for _, other, score in nx.jaccard_coefficient(club, club.edges(node))}
    weights = {other: club[node][other]["weight"] for other in scores}
    total = sum(scores[other] * weights[other] for other in scores)
    rows = {int(row[0]): row[1:] for row in picture.rows("neighbours")}
    assert rows.keys() == scores.keys()
    for other, (name, *numbers, vote) in rows.items():
        new = weights[other] * scores[other]
        assert name == KARATE.classes[after.predicted[KARATE.index(str(other))[0]]]
        assert [float(number) for number in numbers] == pytest.approx([weights[other], scores[other], new], rel=5e-3)
        assert percent(vote) == pytest.approx(new / total, abs=6e-4)


def test_a_click_on_an_edge_works_out_its_score(page, server):
    picture, club = Picture(page, server.url(**LINK)), nx.karate_club_graph()
    places = picture.places()

    def room(edge):
        """How far its middle is from every node and every other edge."""
        middle, along = np.mean([places[str(end)] for end in edge], axis=0), np.linspace(0, 1, 99)[:, None]
        lines = [along * places[str(a)] + (1 - along) * places[str(b)] for a, b in club.edges if (a, b) != edge]
        return np.linalg.norm(np.concatenate(lines) - middle, axis=1).min()

    one, other = max((edge for edge in club.edges if len(nx.common_neighbors(club, *edge)) > 1), key=room)
    one, other = sorted((one, other), key=str)
    picture.click(str(one), str(other))
    common, score = nx.common_neighbors(club, one, other), next(nx.jaccard_coefficient(club, [(one, other)]))[2]
    k, i, j = len(common), club.degree[one], club.degree[other]
    expect(picture.card).to_contain_text(f"{k} / ({i} + {j} − {k}) = {score:.3g}")
    assert {int(row[0]) for row in picture.rows("neighbours")} == common

    lit, palette = {str(node) for node in (one, other, *common)}, class_colours(KARATE.classes).values()
    places = picture.places()
    drawn = zip(places, picture.colours_at(place + BELOW_NAME for place in places.values()), strict=True)
    assert {node for node, colour in drawn if colour in palette} == lit
    picture.card.get_by_label("Show only these").check()
    picture.settle()
    assert picture.places().keys() == lit

    choose(page, "score", "Preferential attachment")
    expect(picture.card).to_contain_text(f"{i} × {j} = {i * j}")


def test_inference_can_be_stepped_scrubbed_and_played(page, server):
    picture = Picture(page, server.url(**LINK, step=0))
    reading = picture.root.locator("output")
    for step in range(3):
        result = classified("jaccard", steps=step)
        expect(reading).to_have_text(f"Step {step}: {accuracy(result):.1%}")
        assert_drawn_as(picture, result)
        picture.press("Next step")
    picture.root.get_by_label("Step of inference").fill("12")
    expect(reading).to_have_text(f"Step 15: {accuracy(classified('jaccard', steps=15)):.1%}")
    picture.button("Play or pause").click()
    page.wait_for_url(lambda url: "step=99" in url)
    expect(reading).to_have_text(f"Step 99: {accuracy(classified('jaccard')):.1%}")


def test_a_copied_link_gives_the_same_view_on_a_fresh_server(page, server, chromium):
    picture = Picture(page, server.url(**LINK))
    picture.press("Both")
    picture.press("Pull apart")
    picture.choose("Colour nodes by", "Fixed or broken")
    picture.choose("Draw edges by", "Deleted edges")
    picture.drag(picture.places()["2"], (10, -40))
    picture.settle()
    picture.press("Zoom in")
    picture.click("2")
    link, image, words = page.url, picture.image(), picture.root.inner_text()
    assert "Node 2" in words
    with running() as fresh, guarded_page(chromium) as other:
        again = Picture(other, link.replace(f":{server.port}/", f":{fresh.port}/"))
        assert again.root.inner_text() == words
        assert again.image() == image
