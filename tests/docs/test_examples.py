"""The examples of the README and of docs/ run, page by page and in order, in an empty folder and offline.

A block whose first line is a comment that names a file, such as `# study.toml`, is saved under that name and not run.
Every `assortlab` command must parse; those that need only shipped datasets and the page's own files are run too.
"""

import re

import pytest

from tests.docs.examples import BLOCK, follow, steps
from tests.support.dashboard import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", [page for page in PAGES if any(steps(page))], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    follow(page, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_within_the_project_lead_somewhere(page):
    targets = re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
