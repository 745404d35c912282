"""The graph view in Chromium: what it says, against the library and NetworkX, and moving around in it."""

import networkx as nx
import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

import assortlab as al
from tests.support.dashboard import choose, turn_to, until
from tests.support.picture import in_url
from ui.charts.colours import class_colours

VOTE = "prior-wvrn-relaxation"
LINK = {"dataset": "karate", "score": "jaccard", "classifier": VOTE, "ratio": 0.2, "runs": 6, "ratios": ""}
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


def test_a_click_on_a_node_explains_it(opened):
    picture = opened(**LINK)
    before, after = classified("none"), classified("jaccard")
    assert_drawn_as(picture, after)
    place = int(np.argmax(KARATE.degree * ~after.known))
    places = picture.places()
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
    for other, (said, weight, score, *votes) in rows.items():
        voter = KARATE.index(str(other))[0]
        assert said.endswith(KARATE.classes[after.predicted[voter]])
        assert [float(weight), float(score)] == pytest.approx([weights[other], scores[other]], rel=5e-3)
        cast = weights[other] * scores[other] / total * np.sort(after.probabilities[voter])
        assert sorted(map(percent, votes)) == pytest.approx(cast, abs=6e-4)
    assert percent(picture.rows("neighbours", "tfoot")[-1][1]) == pytest.approx(after.confidence[place], abs=6e-4)

    card, curves = picture.card.bounding_box(), picture.page.locator(".st-key-curves").bounding_box()
    assert curves["y"] >= card["y"] + card["height"]
    assert points(picture.places()) == pytest.approx(points(places), abs=3)
    picture.press("Original")
    expect(picture.card).to_contain_text("neighbours in the original graph")
    assert percent(picture.rows("neighbours", "tfoot")[-1][1]) == pytest.approx(before.confidence[place], abs=6e-4)


def test_a_click_on_an_edge_works_out_its_score(opened):
    picture, club = opened(**LINK), nx.karate_club_graph()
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

    choose(picture.page, "score", "Preferential attachment")
    expect(picture.card).to_contain_text(f"{i} × {j} = {i * j}")


def test_inference_can_be_stepped_scrubbed_and_played(opened):
    picture = opened(**LINK, step=0)
    reading = picture.root.locator("output")
    for step in range(3):
        result = classified("jaccard", steps=step)
        expect(reading).to_have_text(f"Step {step}: {accuracy(result):.1%}")
        assert_drawn_as(picture, result)
        picture.press("Next step")
    picture.root.get_by_label("Step of inference").fill("12")
    expect(reading).to_have_text(f"Step 15: {accuracy(classified('jaccard', steps=15)):.1%}")
    picture.button("Play or pause").click()
    picture.page.wait_for_url(lambda url: "step=99" in url)
    expect(reading).to_have_text(f"Step 99: {accuracy(classified('jaccard')):.1%}")


def points(places):
    return np.array(list(places.values()))


def test_the_two_sides_pan_and_zoom_together(opened):
    picture = opened(**LINK, view="both")
    start = points(picture.places())
    box = picture.canvases.first.bounding_box()
    corner = (box["x"] + 8, box["y"] + box["height"] - 8)
    picture.drag(corner, (30, -20))
    picture.settle()
    assert points(picture.places()) - start == pytest.approx(np.tile([30, -20], (34, 1)), abs=1)
    picture.page.mouse.wheel(0, -400)
    picture.page.wait_for_url(lambda url: not in_url(picture.page)["camera"][0].endswith("_1"))
    picture.settle()
    left, right = (points(picture.places(pane)) for pane in (0, 1))
    assert left.std(axis=0) == pytest.approx(right.std(axis=0), rel=0.01)
    assert np.all(right.std(axis=0) > 1.2 * start.std(axis=0))
    picture.press("Show the whole graph, and put dragged nodes back")
    assert points(picture.places()) == pytest.approx(start)


def test_the_layout_holds_still_until_it_is_pulled_apart(opened):
    picture = opened(**LINK)
    start, image = picture.places(), picture.image()
    picture.press("Original")
    assert picture.image() != image
    choose(picture.page, "score", "Adamic–Adar")
    picture.press("Reweighted")
    expect(picture.root.locator(".caption")).to_contain_text("Adamic–Adar")
    corner = points(picture.places())[0] - points(start)[0]
    assert points(picture.places()) - corner == pytest.approx(points(start))
    picture.press("Pull apart")
    assert np.abs(points(picture.places()) - corner - points(start)).max() > 20


def test_search_legend_table_and_image(opened):
    picture, karate = opened(**LINK, colour="true"), al.load("karate")
    picture.press("Officer")
    assert set(picture.places()) == set(karate.ids[karate.label_names == "Mr. Hi"])
    expect(picture.root.locator(".caption")).to_contain_text("showing 17 of 34 nodes")
    picture.press("Show as a table")
    expect(picture.page.get_by_text("17 rows")).to_be_visible()
    with picture.page.expect_download() as download:
        picture.button("Save as PNG").click()
    saved = imread(download.value.path(), format="png")
    assert saved.shape[1] >= 2000
    assert 0.002 < np.mean(saved[..., 2] - saved[..., 0] > 0.3) < 0.2

    picture.press("Zoom in")
    picture.button("Find a node").press("Enter")
    picture.page.keyboard.type("13\n")
    expect(picture.card.locator("h4")).to_have_text("Node 13")
    expect(picture.card).to_be_focused()
    assert in_url(picture.page)["camera"][0].endswith("_1.6")
    picture.page.keyboard.press("Escape")
    expect(picture.card).to_be_hidden()


def test_it_follows_a_change_of_theme(opened):
    picture = opened("learn", lesson="voting")
    light = picture.image()
    picture.page.emulate_media(color_scheme="dark")
    until(lambda: picture.image() != light)
    picture.settle()
    switched = picture.image()
    opened(**LINK)
    ink = "label => getComputedStyle(label).fill == getComputedStyle(document.querySelector('.stApp')).color"
    assert picture.page.locator(".heatmap-label text").first.evaluate(ink)
    assert opened("learn", lesson="voting").image() == switched
    picture.page.emulate_media(color_scheme="light")


def test_only_what_changed_is_sent_again(opened):
    sizes, page = [], opened("learn", lesson="voting").page
    network = page.context.new_cdp_session(page)
    network.on("Network.webSocketFrameReceived", lambda frame: sizes.append(len(frame["response"]["payloadData"])))
    network.send("Network.enable")
    picture = opened("learn", lesson="reweighting")
    first = max(sizes)
    sizes.clear()
    picture.click("100")
    expect(picture.card).to_be_visible()
    network.detach()
    assert max(sizes) < first / 10


def test_it_is_as_it_was_after_a_turn_to_another_page(opened):
    picture = opened(**LINK, node=2)
    image = picture.image()
    turn_to(picture.page, "Learn")
    picture.settle()
    assert picture.image() != image
    turn_to(picture.page, "Explore")
    picture.settle()
    assert picture.image() == image


def test_one_action_is_one_step_of_history(opened):
    picture = opened(**LINK, view="both", node=2, camera="0_0_2", hide="Officer", colour="true")
    page = picture.page
    seen = [(page.url, picture.image())]

    def step():
        picture.settle()
        seen.append((page.url, picture.image()))

    choose(page, "dataset", "fly-left")
    step()
    assert len(picture.places()) == 209
    assert in_url(page).keys() & {"node", "hide", "camera", "colour"} == {"colour"}
    expect(page.get_by_text("cannot be used here")).to_have_count(0)
    turn_to(page, "Learn")
    step()
    page.get_by_role("button", name="Next:").click()
    step()
    for url, image in reversed(seen[:-1]):
        page.go_back()
        picture.settle()
        assert (page.url, picture.image()) == (url, image)


def test_a_card_shows_many_neighbours_on_a_laptop(opened):
    picture = opened(dataset="digits", runs=2, ratios=0.1, node="5")
    card, rows = picture.card.bounding_box(), picture.card.locator("table.neighbours tbody tr").all()
    assert sum(row.bounding_box()["y"] < card["y"] + card["height"] for row in rows) >= 18
