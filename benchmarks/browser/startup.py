"""From typing `assortlab serve` until Chromium, already open, shows each part of Explore's first screen."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any

from tests.support.dashboard import COMMAND, SERVE, launched, running, until

from ..harness import ROOT, Options, Row, seconds, timed

PARTS = {
    "verdict": ".st-key-verdict strong",
    "four numbers": ".st-key-numbers [data-testid=stMetricValue]",
    "graph": ".graph-view[data-settled=true]",
    "curves": ".st-key-curves .scatterlayer .trace",
}
ALL_RUNS = ".st-key-results"
"""The first screen shows the first runs, and says so until the others are in."""


def run(options: Options) -> Iterator[Row]:
    repeats = 1 if options.quick else 3
    # As pip does when it installs.
    subprocess.run([sys.executable, "-m", "compileall", "-q", "core", "ui"], cwd=ROOT, check=True)
    first, later = [], []
    with launched() as browser:
        for _ in range(repeats):
            with tempfile.TemporaryDirectory() as kernels:
                first.append(_start(browser, kernels))
                later.append(_start(browser, kernels))
    for work, starts in (("First start, compiling the kernels", first), ("A later start", later)):
        *moments, final = map(statistics.median, zip(*starts, strict=True))
        measured = ", ".join(f"{part} {seconds(at)}" for part, at in zip(PARTS, moments, strict=True))
        yield Row(work, f"{measured}; all 100 runs {seconds(final)}", f"whole after {seconds(max(moments))}")

    least, _ = timed(lambda: subprocess.run([*COMMAND, "--help"], cwd=ROOT, capture_output=True, check=True))
    yield Row("`assortlab --help`", seconds(least), seconds(least))


def _start(browser: Any, kernels: str) -> list[float]:
    """The browser's cache is empty every time."""
    with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
        started = time.perf_counter()
        with running(SERVE, env={"NUMBA_CACHE_DIR": kernels}) as server:
            moments = []
            page.goto(server.url(), wait_until="commit")
            for part in (*PARTS.values(), ALL_RUNS):
                until(page.locator(part).count)
                moments.append(time.perf_counter())
            page.close()
    return [moment - started for moment in moments]
