"""The script behind `assortlab serve`: `streamlit run app.py`, made ready while the browser is still opening."""

import atexit
import gc
import importlib.util
import os
import runpy
import subprocess
import sys
import threading
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_helper_started = threading.Lock()


def _warm_up() -> None:
    """Load the libraries, and load or compile the kernels behind the first screen, in the order that it needs them."""
    importlib.import_module("ui")
    from numba.core import event

    import assortlab as al

    class FirstStart(event.Listener):
        def on_start(self, _: event.Event) -> None:
            if _helper_started.acquire(blocking=False):
                threading.Thread(target=_compile_elsewhere, daemon=True).start()

        def on_end(self, _: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", FirstStart()):
        graph = al.load(al.datasets.DEFAULT)
        al.evaluate(graph, ratios=[0.1], runs=8)
        al.classify(graph, "prior-wvrn-relaxation", known=al.known_ids(graph, 0.1))
        al.explain.layout(al.load("karate"))
    for module in ("ui.explore.answer", "ui.explore.picture"):
        importlib.import_module(module)


def _compile_elsewhere() -> None:
    """A process compiles one kernel at a time, and holds up every click meanwhile. So a second one uses an idle core.

    It begins with those that the first screen needs last, which this one then finds on disk.
    """
    command = [sys.executable, "-c", "import assortlab; assortlab.main(['prepare', '--no-download'])"]
    helper = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    atexit.register(helper.kill)
    if hasattr(os, "setpriority"):
        os.setpriority(os.PRIO_PROCESS, helper.pid, 19)
    helper.wait()


def _adjust_streamlit() -> None:
    """By its path, since importing `ui` would make the server wait for the large libraries before it listens."""
    spec = importlib.util.spec_from_file_location("internals", Path(__file__).with_name("internals.py"))
    assert spec is not None and spec.loader is not None
    internals = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(internals)
    internals.stay_offline()
    internals.start_quickly()
    if token := os.environ.get("ASSORTLAB_TOKEN"):
        internals.print_link_at_start(token)


def switch_interval(platform: str) -> float:
    """A page lets go of Python's lock hundreds of times, and would wait 5 ms each time behind a busy thread.

    Windows waits for whole milliseconds, so with less it would not wait at all.
    """
    return 0.001 if platform == "win32" else 0.0005


if __name__ == "__main__":
    # At the usual 700, a sixth of a first start goes to collecting garbage, and every visitor waits meanwhile.
    gc.set_threshold(20_000)
    sys.setswitchinterval(switch_interval(sys.platform))
    sys.path.insert(0, str(ROOT))
    _adjust_streamlit()
    threading.Thread(target=_warm_up, daemon=True).start()
    sys.argv = ["streamlit", "run", str(ROOT / "app.py"), *sys.argv[1:]]
    runpy.run_module("streamlit", run_name="__main__")
