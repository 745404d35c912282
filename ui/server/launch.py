"""The script behind `assortlab serve`: `streamlit run app.py`, made ready while the browser is still opening."""

import atexit
import gc
import importlib
import os
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def stay_offline() -> None:
    """Streamlit would ask an outside host for our address, if it listens everywhere or meets a foreign origin."""
    from streamlit import net_util

    net_util.get_external_ip = cache(lambda: None)
    net_util.get_internal_ip = lambda: None


def _warm_up() -> None:
    """Load the libraries, and load or compile the kernels behind the first screen."""
    importlib.import_module("ui.explore.answer")
    from numba.core.event import install_timer

    import assortlab as al

    compilations: list[float] = []
    with install_timer("numba:compile", compilations.append):
        al.evaluate(al.load("karate"), ratios=[0.5], runs=2)
    if compilations:
        _compile_the_rest()


def _compile_the_rest() -> None:
    """On a first start. Another process stores the kernels, since compiling here would hold up every click."""
    command = [sys.executable, "-c", "import assortlab; assortlab.main(['prepare', '--no-download'])"]
    helper = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    atexit.register(helper.kill)
    if hasattr(os, "setpriority"):
        os.setpriority(os.PRIO_PROCESS, helper.pid, 19)
    helper.wait()


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    gc.disable()  # Until `ui` has loaded.

    from streamlit.web import cli

    stay_offline()
    threading.Thread(target=_warm_up, daemon=True).start()
    cli.main(["run", str(ROOT / "app.py"), *sys.argv[1:]], prog_name="assortlab serve")
