"""The examples of the README and of docs/ run, page by page and in order, in an empty folder and offline.

A block whose first line is a comment that names a file, such as `# study.toml`, is saved under that name and not run.
Every `assortlab` command must parse; those that need only shipped datasets and the page's own files are run too.
A block that is marked `text output` must be an excerpt of what the example before it printed.
"""

import re

import pytest

from tests.docs.examples import BLOCK, anchors, follow, steps
from tests.docs.reader import is_excerpt
from tests.support.dashboard import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
LINKING = [*PAGES, ROOT / "CHANGELOG.md", *sorted((ROOT / "benchmarks").rglob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", [page for page in PAGES if any(steps(page))], ids=name_of)
def test_the_examples_run(page, tmp_path):
    follow(page, tmp_path)


@pytest.mark.parametrize(
    "shown, fits",
    [("gets 92%\nright", True), ("It ... right.", True), ("93%", True), ("gets 70%", False), ("right ... It", False)],
)
def test_shown_output_must_be_an_excerpt(shown, fits):
    assert is_excerpt(shown, "It gets 92% right.") == fits


@pytest.mark.parametrize("page", LINKING, ids=name_of)
def test_links_within_the_project_lead_somewhere(page):
    def is_broken(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return not target.exists() or (anchor and anchor not in anchors(target))

    links = re.findall(r"\]\((?!\w+:)([^)\s]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert list(filter(is_broken, links)) == []
