"""Label the unlabelled nodes, and say how far to trust the labels."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from . import common

if TYPE_CHECKING:
    from ..evaluation.trust import Assessment
    from ..graph import Graph
    from ..io import Report

_UNASKED_SECONDS = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_graph(parser)
    parser.add_argument("--classifier", required=True, help="`auto` if in doubt; see `assortlab methods`")
    common.add_score(parser, "none")
    common.add_seed(parser)
    add_labels_option(parser)
    parser.add_argument("--suspects", type=Path, metavar="FILE", help="save the known labels that look like mistakes")
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="save it all as one page, to send or print")
    meaning = "a node column for the report to hold, besides ids and classes; repeatable"
    parser.add_argument("--report-column", action="append", default=[], metavar="NAME", help=meaning)
    meaning = "stop holding out labels after so many (default: 2000, or all with --suspects)"
    parser.add_argument("--enough", type=int, metavar="N", help=meaning)
    parser.add_argument("--no-estimate", action="store_true", help="skip holding out labels to estimate the accuracy")
    common.add_output(parser)


def add_labels_option(parser: argparse.ArgumentParser) -> None:
    meaning = "add the labels of a filled-in list from `assortlab suggest`; repeatable"
    parser.add_argument("--labels", action="append", default=[], type=Path, metavar="FILE", help=meaning)


def with_labels(reading: Report, args: argparse.Namespace) -> Graph:
    """The graph with the labels of `--labels`, and notes on the import and on any class that may mean "unlabelled"."""
    from ..evaluation.labelling import add_labels, placeholder_classes

    for line in reading.notes:
        common.note(line)
    graph = reading.graph
    for file in args.labels:
        before, graph = graph, add_labels(graph, file, missing=reading.options.missing)
        new = ", ".join(sorted(set(graph.classes) - set(before.classes)))
        count = int((graph.label_names != before.label_names).sum())
        common.note(f"{file} gives {count:,} new label{'s' * (count != 1)}." + f" New classes: {new}." * bool(new))
    for name in placeholder_classes(graph):
        common.note(f"{name!r} counts as a class. If it means that the class is not known, pass --missing {name!r}.")
    return graph


def run(args: argparse.Namespace) -> None:
    from ..evaluation import trust

    reading = common.read_graph(args)
    graph = with_labels(reading, args)
    _check_files(args)
    _check_report_columns(graph, args)
    result = trust.predicted(graph, args.classifier, score=args.score, seed=args.seed)
    # The predictions go out first, so that stopping a long estimate loses nothing.
    common.emit(result.predictions, args)
    _note_predictions(result)
    if result.obstacle and args.suspects:
        raise InputError(result.obstacle)
    if result.obstacle:
        common.note(result.obstacle)
    elif not args.no_estimate:
        enough = trust.ENOUGH if args.enough is None and not args.suspects else args.enough
        with common.progress("Holding out known labels") as progress:
            result = trust.cross_validated(result, enough=enough, progress=progress)
        _note_estimate(result, args)
        with common.progress("Comparing") as progress:
            result = trust.with_comparisons(result, enough=enough, progress=progress)
        _note_comparisons(result, enough)
    if args.report:
        from .._utils.files import write
        from ..export import prediction_report, report_contents

        write(args.report, prediction_report(result, reading=reading, columns=args.report_column))
        common.note(f"Wrote {args.report}. {report_contents(graph, args.report_column)}")


def _check_files(args: argparse.Namespace) -> None:
    from .._utils.files import TABLE_SUFFIXES, check_writable

    for option, file, suffixes in (("--suspects", args.suspects, TABLE_SUFFIXES), ("--report", args.report, [".html"])):
        if file and args.no_estimate:
            raise InputError(f"{option} needs the held-out labels that --no-estimate skips.")
        if file:
            check_writable(file, suffixes)
    files = [file.resolve() for file in (args.output, args.suspects, args.report) if file]
    if len(set(files)) < len(files):
        raise InputError("The predictions, the suspects and the report need a file each.")


def _check_report_columns(graph: Graph, args: argparse.Namespace) -> None:
    from ..export.disclosure import chosen_columns

    if args.report_column and not args.report:
        raise InputError("--report-column needs --report.")
    chosen_columns(graph, args.report_column)


def _note_predictions(result: Assessment) -> None:
    table = result.predictions
    if table.empty:
        common.note("Every node has a label, so there is none to predict. --suspects FILE checks the labels.")
    if unreached := int((~table["reached"]).sum()):
        common.note(f"{unreached:,} of {len(table):,} nodes have no path to a known node: the edges say nothing there.")
    if unfamiliar := int(table["unfamiliar"].sum()):
        common.note(f"{unfamiliar:,} of {len(table):,} nodes are unlike any known one, and are given no confidence.")
    for sentence in result.column_notes:
        common.note(sentence)
    if "was not asked for" in result.unused_columns.values():
        common.note("To learn from the node columns too, pass --features all.")


def _note_estimate(result: Assessment, args: argparse.Namespace) -> None:
    from ..export import save_table, table_text

    held, expected = result.held_out, result.expected
    assert held and expected
    advice = " `assortlab suggest --random` draws a sample." * result.needs_sample
    common.note(f"\n{expected}{advice}\n\n{table_text(held.per_class(), 'table')}")
    if len(result.graph.classes) <= 12:
        common.note(table_text(held.confusion().rename_axis("known \\ predicted"), "table"))
    if args.suspects:
        save_table(held.suspects(), args.suspects, about=result.description)
        common.note(f"Wrote {args.suspects}. {result.suspects_note}")


def _note_comparisons(result: Assessment, enough: int | None) -> None:
    from ..evaluation import trust
    from ..explain import reliance
    from ..export import table_text
    from ..method import estimate_cost

    if result.comparison:
        common.note(result.comparison.sentence)
    elif (
        result.held_out
        and estimate_cost(result.graph, [result.method.classifier]).seconds(trust.FOLDS) < _UNASKED_SECONDS
    ):
        usual = trust.score_to_judge(result.score, result.graph)
        held = trust.hold_out(result.graph, result.method, score=usual, seed=result.seed, enough=enough)
        if (tried := trust.compare(result.held_out, held, usual.title)).tone == "helps":
            common.note(f"{tried.sentence} To use it, pass --score {usual}.")
    if result.sources is not None:
        common.note(table_text(result.sources, "table"))
        if result.method.classifier.weighs_evidence:
            columns = reliance.measure(result.classification.graph, seed=result.seed).columns
            shares = [f"{name} ({share:.0%})" for name, share in columns.head(5).to_numpy() if share >= 0.005]
            common.note(f"The columns that mattered most: {', '.join(shares)}." if shares else "No column mattered.")
