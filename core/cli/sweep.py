"""Run a study of datasets × scores × classifiers × ratios.

STUDY is a TOML file with the keys datasets, scores, classifiers, ratios (or splits, or per_class), runs, seed and
baseline. With -o, each finished cell is saved beside the output, and the same command goes on from there after an
interruption.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from .._utils.files import TABLE_SUFFIXES, check_writable
from . import common
from .evaluate import add_methods_table, check_outputs, write_methods_tables

_ON_SCREEN = "dataset score classifier ratio runs accuracy accuracy_sd gain gain_low gain_high won auc macro_f1 edge"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", metavar="STUDY", help="a TOML file, or `paper1` for the first paper's study")
    common.add_output(parser)
    add_methods_table(parser)
    meaning = "also write each method's mean rank over the datasets, with Wilcoxon's test against the baseline"
    parser.add_argument("--ranks", type=Path, metavar="FILE", help=meaning)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, such as tcp://HOST:8786")


def run(args: argparse.Namespace) -> None:
    from .. import export, sweeps
    from ..evaluation.pairing import ASSUMPTIONS
    from ..papers import paper1

    study = sweeps.read_study(paper1.STUDY if args.study == "paper1" and not Path("paper1").is_file() else args.study)
    check_outputs(args, args.ranks)
    if args.ranks:
        check_writable(args.ranks, TABLE_SUFFIXES)
    if not args.output:
        common.note("Without -o nothing is saved, so an interrupted sweep starts again.")
    with common.progress("Sweep") as progress:
        table = sweeps.run(
            study, output=args.output, format=args.format, scheduler=args.scheduler, progress=progress, note=common.note
        )
    if args.output:
        common.note(f"Wrote {args.output}.")
    else:
        common.emit(table[_ON_SCREEN.split()] if common.is_for_reading(args) else table, args)
    write_methods_tables(table, args)
    if args.ranks:
        path = export.save_table(sweeps.mean_ranks(table, metric=args.metric), args.ranks)
        common.note(f"Wrote {path}. {ASSUMPTIONS['ranks']}")
