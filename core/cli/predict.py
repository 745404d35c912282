"""Label the unlabelled nodes, and say how far to trust the labels."""

from __future__ import annotations

import argparse
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from . import common

if TYPE_CHECKING:
    from ..graph import Graph


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_graph(parser)
    parser.add_argument("--classifier", required=True, help="`auto` if in doubt; see `assortlab methods`")
    common.add_score(parser, "none")
    common.add_seed(parser)
    checks = parser.add_mutually_exclusive_group()
    checks.add_argument("--suspects", type=Path, metavar="FILE", help="save the known labels that look like mistakes")
    checks.add_argument("--no-estimate", action="store_true", help="skip holding out labels to estimate the accuracy")
    common.add_output(parser)


def run(args: argparse.Namespace) -> None:
    from .._utils.files import TABLE_SUFFIXES, check_writable
    from ..evaluation.prediction import predict
    from ..evaluation.trust import obstacle

    graph = common.load_graph(args)
    if args.suspects:
        check_writable(args.suspects, TABLE_SUFFIXES)
        if args.output and args.output.resolve() == args.suspects.resolve():
            raise InputError("The predictions and the suspects need a file each.")
    table = predict(graph, args.classifier, score=args.score, seed=args.seed)
    # The predictions go out first, so that stopping a long estimate loses nothing.
    common.emit(table, args)
    if table.empty:
        common.note("Every node has a label, so there is none to predict. --suspects FILE checks the labels.")
    elif unreached := int((~table["reached"]).sum()):
        common.note(f"{unreached:,} of {len(table):,} nodes have no path to a known node: their labels are guesses.")
    if (reason := obstacle(graph)) and not args.suspects:
        common.note(reason)
    elif not args.no_estimate:
        _report_trust(graph, args)


def _report_trust(graph: Graph, args: argparse.Namespace) -> None:
    from ..evaluation import trust
    from ..export import save_table, table_text
    from ..scores.reweighting import NO_REWEIGHTING, ScoreSetting

    @cache
    def hold_out(score: ScoreSetting) -> trust.HeldOut:
        with common.progress("Holding out known labels") as progress:
            enough = None if args.suspects else trust.ENOUGH
            return trust.hold_out(graph, args.classifier, score=score, seed=args.seed, enough=enough, progress=progress)

    held = hold_out(ScoreSetting.parse(args.score, graph))
    common.note(f"\n{held.expected()}\n\n{table_text(held.per_class(), 'table')}")
    if len(graph.classes) <= 12:
        common.note(table_text(held.confusion().rename_axis("known \\ predicted"), "table"))
    if args.suspects:
        save_table(held.suspects(), args.suspects)
        common.note(f"Wrote {args.suspects}.")
    judged = trust.score_to_judge(args.score, graph)
    common.note(trust.compare(hold_out(NO_REWEIGHTING), hold_out(judged), judged.title).sentence)
