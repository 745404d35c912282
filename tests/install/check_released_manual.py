"""Programs that follow the released manual still run. It is read from the history, so this runs only when named."""

import subprocess

from tests.docs.examples import follow, steps
from tests.support.dashboard import ROOT

RELEASED = "4ffee33"


def git(*words):
    return subprocess.run(["git", *words], cwd=ROOT, capture_output=True, encoding="utf-8", check=True).stdout


def test_every_example_of_the_released_manual_runs_unchanged(tmp_path):
    names = [
        name
        for name in git("ls-tree", "-r", "--name-only", RELEASED, "README.md", "docs").split()
        if name.endswith(".md")
    ]
    examples = 0
    for number, name in enumerate(names):
        (folder := tmp_path / str(number)).mkdir()
        (page := tmp_path / name.replace("/", "-")).write_text(git("show", f"{RELEASED}:{name}"), "utf-8")
        examples += len(list(steps(page)))
        follow(page, folder)
    assert examples == 41
