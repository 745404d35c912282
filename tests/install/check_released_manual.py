"""Programs that follow the released manual still run. It is read from the history, so this runs only when named."""

import subprocess

import pytest

from tests.docs.examples import follow, steps
from tests.support.dashboard import ROOT

EXAMPLES = {"4ffee33": 41, "6d81fb3": 65}
"""For the commit of each release, the number of examples in its manual."""


def git(*words):
    return subprocess.run(["git", *words], cwd=ROOT, capture_output=True, encoding="utf-8", check=True).stdout


@pytest.mark.parametrize("release", EXAMPLES)
def test_every_example_of_a_released_manual_runs_unchanged(tmp_path, release):
    names = [
        name
        for name in git("ls-tree", "-r", "--name-only", release, "README.md", "docs").split()
        if name.endswith(".md")
    ]
    examples = 0
    for number, name in enumerate(names):
        (folder := tmp_path / str(number)).mkdir()
        (page := tmp_path / name.replace("/", "-")).write_text(git("show", f"{release}:{name}"), "utf-8")
        examples += len(list(steps(page)))
        follow(page, folder)
    assert examples == EXAMPLES[release]
