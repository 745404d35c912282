"""Real installs into empty environments. They download packages, so they run only when this file is named."""

import csv
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from benchmarks.client import Client
from tests.support.dashboard import ROOT, running
from ui.server.shell import PAGES

PYTHON = os.environ.get("ASSORTLAB_TEST_PYTHON", sys.executable)
UV = (sys.executable, "-m", "uv")
# Root may write anywhere, unless it gives up these two rights.
BOUND_BY_PERMISSIONS = ("setpriv", "--bounding-set=-dac_override,-fowner", "--inh-caps=-all") * (os.geteuid() == 0)


def call(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install_wheel(place):
    """With every dependency at its lower bound."""
    call(*UV, "build", "--wheel", "--out-dir", place / "dist", ROOT)
    (wheel,) = (place / "dist").glob("*.whl")
    # Copies, because making a hard link read-only would do the same to uv's cache.
    install = (*UV, "pip", "install", "--link-mode=copy", "--python", place / "venv/bin/python")
    call(*install, "--resolution=lowest-direct", "--requirements", ROOT / "pyproject.toml")
    call(*install, "--no-deps", wheel)


def install_from_git(place):
    call(place / "venv/bin/pip", "install", "--no-compile", f"git+{ROOT.as_uri()}")


@pytest.fixture(scope="module", params=[install_wheel, install_from_git])
def place(request, tmp_path_factory):
    place = tmp_path_factory.mktemp("install")
    call(PYTHON, "-m", "venv", place / "venv")
    request.param(place)
    for name in ("home", "empty"):
        (place / name).mkdir()
    yield place
    call("rm", "-r", place / "venv")


@contextmanager
def read_only(place):
    call("chmod", "-R", "a-w", place)
    try:
        assert subprocess.run([*BOUND_BY_PERMISSIONS, "touch", place / "home/x"], capture_output=True).returncode
        yield BOUND_BY_PERMISSIONS
    finally:
        call("chmod", "-R", "u+w", place)


@contextmanager
def writable(place):
    yield ()


@pytest.mark.parametrize("rights", [read_only, writable])
def test_the_command_line_and_every_page_run_from_an_empty_folder(place, rights):
    env = {"HOME": str(place / "home"), "PATH": os.environ["PATH"]}
    with rights(place) as prefix:
        command = (*prefix, place / "venv/bin/assortlab")
        table = call(*command, "evaluate", "digits", "--ratio=0.05", "--format=csv", cwd=place / "empty", env=env)
        accuracy = {row["score"]: float(row["accuracy"]) for row in csv.DictReader(table.splitlines())}
        assert accuracy == pytest.approx({"none": 0.90, "jaccard": 0.93}, abs=0.02)

        alone = dict.fromkeys(os.environ) | env
        with running(command, "serve", "--port={port}", cwd=place / "empty", env=alone) as server:
            with Client(server.port) as client:
                for title in PAGES:
                    client.visit("" if title == "Explore" else title.lower(), runs=2, methods="chosen")
                    assert len(client.elements) > 5, title
                    assert not client.errors(), title
            assert "Traceback" not in server.log, server.log
    assert not list((place / "empty").iterdir())


@pytest.mark.parametrize("platform", ["x86_64-apple-darwin", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"])
def test_the_versions_that_another_platform_gets_need_no_compiler(platform):
    resolve = (*UV, "pip", "compile", ROOT / "pyproject.toml", "--python-platform", platform, "--no-header")
    assert call(*resolve) == call(*resolve, "--only-binary=:all:")
