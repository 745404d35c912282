"""The library's tests on the oldest dependencies that we declare. It downloads them, so it runs only when named."""

import os

from tests.install.check_installs import PYTHON, UV, call
from tests.support.dashboard import ROOT

TOOLS = ("hypothesis", "igraph", "openpyxl", "playwright", "psutil", "pytest", "pytest-xdist")


def test_the_library_passes_at_its_floors(tmp_path):
    python = tmp_path / "venv/bin/python"
    call(PYTHON, "-m", "venv", "--without-pip", tmp_path / "venv")
    install = (*UV, "pip", "install", "--python", python)
    call(*install, "--resolution=lowest-direct", "--requirements", ROOT / "pyproject.toml", "--extra", "cluster")
    (tmp_path / "floors.txt").write_text(floors := call(*UV, "pip", "freeze", "--python", python))
    assert "numba==0.61" in floors
    call(*install, "--constraints", tmp_path / "floors.txt", *TOOLS)
    # Kernels of its own, so that the two versions of numba do not take turns to replace each other's.
    env = os.environ | {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    assert " passed" in call(python, "-m", "pytest", "-q", "tests/core", cwd=ROOT, env=env)
