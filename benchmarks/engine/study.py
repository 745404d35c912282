"""The first paper's whole study as `assortlab sweep paper1` runs it, and the verdicts that it gives."""

import tempfile
import textwrap
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import assortlab as al

from ..harness import Options, Row, agree, in_new_process, seconds, size

_MOST_SECONDS, _MOST_BYTES = 300, 2e9
_SWEEP = """
from dataclasses import replace
import assortlab as al

study = al.sweeps.read_study(al.paper1.STUDY)
al.sweeps.run(replace(study, grid=replace(study.grid, **{changes})), output={output!r})
"""


def _sweep(output: Path, **changes: object) -> tuple[float, int]:
    """The seconds and peak bytes of a new process, from its start to the written table."""
    started = time.perf_counter()
    peak, _ = in_new_process(_SWEEP.format(changes=changes, output=str(output)))
    return time.perf_counter() - started, peak


def run(options: Options) -> Iterator[Row]:
    changes = {"runs": 2, "ratios": [al.paper1.TABLE_RATIO]} if options.quick else {}
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "paper1.csv")
        taken, peak = _sweep(output, **changes)
        cells = al.sweeps.read_table(output)
        resumed, _ = _sweep(output, **changes)
        agree(cells.equals(al.sweeps.read_table(output)), "A resumed sweep wrote another table.")

    count = cells["runs"].sum()
    work = f"The first paper's study: {len(cells):,} cells, {count:,} classifications"
    yield Row(work, f"{count / taken:,.0f} a second", seconds(taken), seconds(_MOST_SECONDS), taken <= _MOST_SECONDS)
    yield Row("Its peak memory", "", size(peak), size(_MOST_BYTES), peak <= _MOST_BYTES)
    yield Row("The same sweep again, with every cell saved", "", seconds(resumed))

    print(f"\nFor the verdicts in docs/reference/papers.md:\n\n{_verdicts(cells)}\n")


def _verdicts(cells: pd.DataFrame) -> str:
    claims = (al.paper1.correlation_claim(cells), al.paper1.gain_claim(cells))
    items = (f"{number}. **{claim.verdict}.** {claim.evidence}" for number, claim in enumerate(claims, 2))
    listed = "\n".join(textwrap.fill(item, 120, subsequent_indent="   ") for item in items)
    runs, seed = cells["runs"].iloc[0], cells["seed"].iloc[0]
    method = f"These accuracies are from `python -m benchmarks study`: {runs} runs a cell, seed {seed}."
    return "\n\n".join([listed, textwrap.fill(al.paper1.figure_summary(cells), 120), method])
