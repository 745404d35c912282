"""Make the manual's screenshots and animation from the running dashboard: `python -m docs.images.make`."""

import io
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

import assortlab as al
from tests.support.dashboard import ROOT, choose, guarded_page, launched, running, turn_to, visit, wait_idle
from tests.support.picture import Picture

FOLDER = Path(__file__).parent
WIDTH = 1024
CAPTION_HEIGHT = 40
MOVE_FRAMES = 8


class Film:
    def __init__(self, page: Any) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.milliseconds: list[int] = []

    def shoot(self, caption: str, seconds: float) -> None:
        self.page.mouse.move(1100, 20)
        shot = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        shot.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
        frame = Image.new("RGB", (WIDTH, shot.height + CAPTION_HEIGHT), "#1b2430")
        frame.paste(shot)
        font = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 17)
        ImageDraw.Draw(frame).text((WIDTH / 2, shot.height + CAPTION_HEIGHT / 2), caption, "white", font, anchor="mm")
        self.frames.append(frame)
        self.milliseconds.append(round(1000 * seconds))

    def pull_apart(self, picture: Picture, caption: str) -> None:
        """The page's clock is moved by hand, so that a slow machine gets the same frames."""
        self.page.evaluate("() => { window.clock = performance.now(); performance.now = () => window.clock }")
        picture.button("Pull apart").click()
        self.page.wait_for_function("root => root.view.panes[0].move", arg=picture.root.element_handle())
        for _ in range(MOVE_FRAMES):
            self.page.evaluate("step => { window.clock += step; return new Promise(requestAnimationFrame) }", 160)
            self.shoot(caption, 0.12)
        self.page.evaluate("delete performance.now")
        picture.settle()

    def save(self, path: Path) -> None:
        """One palette for all frames, so that each stores only what changed."""
        strip = Image.fromarray(np.concatenate(self.frames)).quantize(255, kmeans=20_000)
        height = self.frames[0].height
        first, *rest = (strip.crop((0, top, WIDTH, top + height)) for top in range(0, strip.height, height))
        first.save(path, save_all=True, append_images=rest, duration=self.milliseconds, loop=0)


def _a_fixed_node() -> str:
    """In Explore's first picture, the node that reweighting puts right most firmly."""
    graph = al.load("digits")
    known = al.known_ids(graph, 0.1)
    before, after = (
        al.explain.outcome(al.classify(graph, "prior-wvrn-relaxation", score=score, known=known))
        for score in ("none", "jaccard")
    )
    return graph.ids[np.argmax(after.confidence * before.wrong * ~after.wrong)]


def _still(page: Any, name: str) -> None:
    wait_idle(page)
    page.mouse.move(1100, 20)
    shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    shot.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2000, dither=Image.Dither.NONE).save(
        FOLDER / name, optimize=True
    )


def _follow_the_tutorial(page: Any, server: Any) -> None:
    visit(page, server.url("data"))
    for box, name in (("edge_files", "sample_data/fly-left-edges.csv"), ("node_files", "examples/fly-some-types.csv")):
        page.locator(f".st-key-{box} input[type=file]").set_input_files(ROOT / name)
        page.get_by_text(f"{Path(name).name}: ").first.wait_for()
        wait_idle(page)
    page.get_by_text("Edges have directions").click()
    page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    _still(page, "data.png")
    page.get_by_role("button", name="Share").click()
    _still(page, "project.png")
    page.keyboard.press("Escape")

    turn_to(page, "Predict")
    page.get_by_role("button", name="They were picked at random").click()
    _still(page, "predict.png")

    page.get_by_text("More of one kind").click()
    page.get_by_text("My own examples").click()
    page.get_by_role("textbox", name="Paste their ids").fill("L125, L130, L135, L140, L148, L150")
    page.get_by_role("button", name="Save the examples").click()
    _still(page, "ranking.png")


def _tour(page: Any, server: Any) -> None:
    film, picture = Film(page), Picture(page, server.url())
    _still(page, "explore.png")
    film.shoot("Pick a graph, a score and a classifier: does reweighting help?", 2.5)
    film.pull_apart(picture, caption := "The new weights pull the classes apart")
    film.shoot(caption, 1)

    picture.button("Find a node").click()
    page.keyboard.type(f"{_a_fixed_node()}\n")
    picture.settle()
    film.shoot("Pick a node to see why it got its label", 3)

    picture = Picture(page, server.url(step=0))
    for _ in range(4):
        film.shoot("Step through collective inference", 0.7)
        picture.press("Next step")

    picture = Picture(page, server.url(dataset="karate", ratio=0.5, edge=["0", "3"]))
    film.shoot("Pick an edge to see its score worked out", 2.5)
    picture.press("Close")
    choose(page, "score", al.get_score("cc").title)
    picture.choose("Draw edges by", "Added or deleted")
    film.shoot("When reweighting hurts, it says so, and shows why", 3)

    Picture(page, server.url("predict", dataset="digits", trial="true"))
    film.shoot("Predict the missing labels, and see how far to trust them", 3)
    film.save(FOLDER / "tour.gif")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as projects,
        launched() as browser,
        running(env={"ASSORTLAB_PROJECTS": projects}) as server,
    ):
        for scene in (_tour, _follow_the_tutorial):
            with guarded_page(browser) as page:
                scene(page, server)


if __name__ == "__main__":
    main()
