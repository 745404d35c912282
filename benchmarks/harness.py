"""What the benchmarks share: their options, their rows, and ways to take time and memory."""

import json
import math
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Options:
    quick: bool = False
    """Smaller inputs and fewer repeats: a check that the benchmark runs, whose figures mean little."""
    netkit: Path | None = None
    """NetKit 1.3.0's jar."""
    refex: Path | None = None
    """The folder of LLNL's refex-rolx, compiled."""


class Row(NamedTuple):
    """One line of a table of timings."""

    work: str
    measured: str
    """Our figure and the peer's, as "12 ms against 3.4 s"."""
    result: str
    """A ratio, a time or a size."""
    target: str = ""
    """What we aim at. It is printed for developers, and left out of the written table."""
    met: bool | None = None
    """None if there is no target."""


class Disagreement(AssertionError):
    """Our answer and the peer's differ, so comparing their times would mean nothing."""


def agree(holds: object, about: str) -> None:
    if not holds:
        raise Disagreement(about)


def timed(
    work: Callable[[], Any], *, repeats: int = 5, budget: float = 3.0, clock: Callable[[], float] = time.perf_counter
) -> tuple[float, Any]:
    """The least time of several calls, and the last result. Slow work is repeated only while the budget lasts."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        started = clock()
        result = work()
        times.append(clock() - started)
    return min(times), result


def processor_time(work: Callable[[], Any]) -> tuple[float, Any]:
    """As `timed`, but the time of all threads together, which other programs on the machine disturb less."""
    return timed(work, repeats=3, budget=0.5, clock=time.process_time)


_REPORT = """
import json, resource, sys
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
if sys.platform == "linux":  # There, ru_maxrss carries over from the parent process.
    peak = 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
print(json.dumps([peak, globals().get("result")]))
"""


def in_new_process(code: str) -> tuple[int, Any]:
    """Run Python code alone. Returns its peak memory in bytes, and its variable `result`, which JSON must hold."""
    output = subprocess.run([sys.executable, "-c", code + _REPORT], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    peak, result = json.loads(output.splitlines()[-1])
    return peak, result


def geometric_mean(values: Iterable[float]) -> float:
    logs = [math.log(value) for value in values]
    return math.exp(sum(logs) / len(logs))


def _digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:#.2g}"


def seconds(value: float) -> str:
    return f"{_digits(1000 * value)} ms" if value < 1 else f"{_digits(value)} s"


def size(value: float) -> str:
    return f"{value / 1e6:,.0f} MB" if value < 1e9 else f"{value / 1e9:.2f} GB"


def times(ratio: float) -> str:
    return f"{_digits(ratio)}×"


def faster(work: str, ours: float, theirs: float, at_least: float | None = None) -> Row:
    """The row for our time against a peer's, both in seconds."""
    target, met = ("", None) if at_least is None else (f"{at_least:g}×", theirs / ours >= at_least)
    return Row(work, f"{seconds(ours)} against {seconds(theirs)}", times(theirs / ours), target, met)
