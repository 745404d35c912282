"""Run a study of datasets × scores × classifiers × ratios.

STUDY is a TOML file with the keys datasets, scores, classifiers, ratios (or splits, or per_class), runs, seed and
baseline. With -o, each finished cell is saved beside the output, and the same command goes on from there after an
interruption.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from . import common

if TYPE_CHECKING:
    import pandas as pd


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", metavar="STUDY", help="a TOML file, or `paper1` for the first paper's study")
    common.add_output(parser)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, such as tcp://HOST:8786")


def run(args: argparse.Namespace) -> pd.DataFrame | None:
    from .. import sweeps
    from ..papers import paper1

    study = sweeps.read_study(paper1.STUDY if args.study == "paper1" and not Path("paper1").is_file() else args.study)
    if not args.output:
        common.note("Without -o nothing is saved, so an interrupted sweep starts again.")
    with common.progress("Sweep", counts=False) as progress:
        table = sweeps.run(
            study, output=args.output, format=args.format, scheduler=args.scheduler, progress=progress, note=common.note
        )
    if not args.output:
        return table
    common.note(f"Wrote {args.output}.")
    return None
