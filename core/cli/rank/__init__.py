"""List the nodes that are most like a few examples, best first, and say how good the list is."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...errors import InputError
from .. import common
from ..predict import add_labels_option, add_random_labels_option, add_report_options, check_report_columns, with_labels

if TYPE_CHECKING:
    import pandas as pd

    from ...io import Report
    from ...ranking.results import Ranking

_ON_SCREEN = 25
"""Rows of each list, where no file or format is asked for."""
_NODES = "a file of ids, or ids between commas; repeatable"
_OF_ONE_LIST = ("confirmed", "rejected", "report", "chart")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_graph(parser)
    what = parser.add_argument_group("what to find more of", "Give a class, positives, or sets.")
    what.add_argument("--class", "--set", dest="sought", metavar="NAME", help="a class, or with --sets the only set")
    what.add_argument("--positives", action="append", metavar="IDS", help=f"examples alone: {_NODES}")
    meaning = "many sets: a long table, a set a line, GMT, or the name interactome or ppi"
    what.add_argument("--sets", metavar="FILE", help=meaning)
    meaning = "of --sets, if that is in doubt: node-a-line, set-a-line, ids-only or set-a-column"
    what.add_argument("--layout", help=meaning)
    what.add_argument("--confirmed", action="append", metavar="IDS", help=f"candidates that proved right: {_NODES}")
    what.add_argument("--rejected", action="append", metavar="IDS", help=f"candidates that proved wrong: {_NODES}")
    meaning = f"keep this many rows of each list (default: all, but {_ON_SCREEN} on the screen)"
    parser.add_argument("--top", type=int, metavar="N", help=meaning)
    parser.add_argument("--threshold", type=float, metavar="SCORE", help="keep the rows that score at least this")
    parser.add_argument("--classifier", default="auto", help="auto, or rwr for a random walk (default: auto)")
    common.add_score(parser, "none")
    common.add_seed(parser)
    add_labels_option(parser)
    add_random_labels_option(parser)
    add_report_options(parser)
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw cases found against nodes checked: .svg, .png")
    common.add_output(parser)


def run(args: argparse.Namespace) -> pd.DataFrame | None:
    from ...ranking.requests import find, rank
    from ...ranking.results import check_cut
    from . import inputs

    _check_options(args)
    check_cut(args.top, args.threshold)
    reading = common.read_graph(args)
    graph = (
        with_labels(reading, args)
        if args.positives is None and args.sets is None
        else inputs.graph_without_classes(reading, args)
    )
    check_report_columns(graph, args)
    _check_files(args)
    is_shortened = common.is_for_reading(args) and args.top is None and args.threshold is None
    top = _ON_SCREEN if is_shortened else args.top
    options: dict[str, Any] = {"classifier": args.classifier, "score": args.score, "seed": args.seed}
    options["sets"] = None if args.sets is None else inputs.given_sets(graph, args)
    if is_shortened:
        common.note(f"Showing {_ON_SCREEN} rows at most. Pass --top for more, or -o for all.")
    if args.sets is not None and args.sought is None:
        with common.progress("Ranking", counts=True) as progress:
            return rank(graph, top=top, threshold=args.threshold, progress=progress, **options)
    options |= {
        name: inputs.given_ids(graph, ids)
        for name in ("positives", "confirmed", "rejected")
        if (ids := getattr(args, name))
    }
    found = find(graph, args.sought, **options)
    for line in found.notes(most=None):
        common.note(line)
    common.emit(found.table(top, args.threshold), args)
    _judge(found, reading, args, top)
    return None


def _check_options(args: argparse.Namespace) -> None:
    if args.sets is None and (args.sought is None) == (args.positives is None):
        raise InputError("Say what to find more of, with one of --class, --positives and --sets.")
    if args.sets is not None and args.positives:
        raise InputError("Give either --positives or --sets.")
    if args.random_labels and (args.positives or args.sets):
        raise InputError("--random-labels goes with a class: examples alone are no random sample of the nodes.")
    if args.layout and args.sets is None:
        raise InputError("--layout needs --sets.")
    if args.sets is not None and args.sought is None and (given := [one for one in _OF_ONE_LIST if getattr(args, one)]):
        raise InputError(f"--{given[0]} is for one list. Name its set with --set.")


def _check_files(args: argparse.Namespace) -> None:
    from ..._utils.files import CHART_SUFFIXES, check_writable

    for file, suffixes in ((args.report, [".html"]), (args.chart, CHART_SUFFIXES)):
        if file:
            check_writable(file, suffixes)
    if args.output and args.output.resolve() in [file.resolve() for file in (args.report, args.chart) if file]:
        raise InputError("The list, the report and the chart need a file each.")


def _judge(found: Ranking, reading: Report, args: argparse.Namespace, top: int | None) -> None:
    from ... import export
    from ..._utils.files import write
    from ...ranking.quality import assess, budget

    if not len(found.order):
        common.note("No node is left to rank. The figures below are for the labelled ones.")
    quality, rows = assess(found, random_labels=args.random_labels), budget(found, top, args.threshold)
    common.note(f"\n{found.score_meaning}\n{' '.join(quality.sentences(rows))}")
    if quality.has_figures:
        common.note(f"\n{export.table_text(quality.table(rows), 'table')}")
    if args.report:
        cut = {"top": args.top, "threshold": args.threshold}
        write(args.report, export.ranking_report(quality, **cut, reading=reading, columns=args.report_column))
        common.note(f"Wrote {args.report}. {export.ranking_contents(found.graph, args.report_column)}")
    if args.chart and not quality.has_figures:
        common.note(f"There is no figure to draw, so {args.chart} was not written.")
    elif args.chart:
        common.note(f"Wrote {export.save_chart(export.figure(export.found_chart(quality, rows)), args.chart)}.")
