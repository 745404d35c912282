"""The script behind `assortlab serve`: `streamlit run app.py`, made ready while the browser is still opening."""

import atexit
import importlib.util
import os
import runpy
import subprocess
import sys
import threading
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_HEAD_START_SECONDS = 5


def _warm_up() -> None:
    """Load the libraries, and load or compile the kernels behind the first screen, in the order that it needs them."""
    importlib.import_module("ui")
    from numba.core.event import install_timer

    import assortlab as al

    compilations: list[float] = []
    with install_timer("numba:compile", compilations.append):
        graph = al.load(al.datasets.DEFAULT)
        al.evaluate(graph, ratios=[0.1], runs=8)
        al.classify(graph, "prior-wvrn-relaxation", known=al.known_ids(graph, 0.1))
        al.explain.layout(al.load("fly-left"))
    for module in ("ui.explore.answer", "ui.explore.picture"):
        importlib.import_module(module)
    if compilations:
        # The first visitor's page comes first.
        time.sleep(_HEAD_START_SECONDS)
        _compile_the_rest()


def _compile_the_rest() -> None:
    """On a first start. Another process stores the kernels, since compiling here would hold up every click."""
    command = [sys.executable, "-c", "import assortlab; assortlab.main(['prepare', '--no-download'])"]
    helper = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    atexit.register(helper.kill)
    if hasattr(os, "setpriority"):
        os.setpriority(os.PRIO_PROCESS, helper.pid, 19)
    helper.wait()


def _stay_offline() -> None:
    """By its path, since importing `ui` would make the server wait for the large libraries before it listens."""
    spec = importlib.util.spec_from_file_location("internals", Path(__file__).with_name("internals.py"))
    assert spec is not None and spec.loader is not None
    internals = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(internals)
    internals.stay_offline()


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    _stay_offline()
    threading.Thread(target=_warm_up, daemon=True).start()
    sys.argv = ["streamlit", "run", str(ROOT / "app.py"), *sys.argv[1:]]
    runpy.run_module("streamlit", run_name="__main__")
