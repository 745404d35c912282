"""Label the unlabelled nodes, and say how far to trust the labels."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError, counted
from . import common

if TYPE_CHECKING:
    from ..evaluation.trust import Assessment
    from ..graph import Graph
    from ..io import Report


def threshold(text: str) -> float | dict[str, float]:
    name, equals, least = text.rpartition("=")
    return {name: float(least)} if equals else float(least)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_graph(parser)
    parser.add_argument("--classifier", default="auto", help="see `assortlab methods` (default: auto)")
    common.add_score(parser, "none")
    common.add_seed(parser)
    add_labels_option(parser)
    add_random_labels_option(parser)
    meaning = "give no class to unfamiliar nodes, nor to those with a confidence below P"
    parser.add_argument("--abstain", type=float, metavar="P", help=meaning)
    meaning = "name CLASS wherever its probability is at least P, and nowhere else; P alone is for the rare class"
    parser.add_argument("--threshold", type=threshold, metavar="CLASS=P", help=meaning)
    meaning = "also try the columns and the network apart and, without --score, Jaccard"
    parser.add_argument("--compare", action="store_true", help=meaning)
    parser.add_argument("--suspects", type=Path, metavar="FILE", help="save the known labels that look like mistakes")
    add_report_options(parser)
    meaning = "stop holding out labels after so many (default: 1000, or all with --suspects)"
    parser.add_argument("--enough", type=int, metavar="N", help=meaning)
    parser.add_argument("--no-estimate", action="store_true", help="skip holding out labels to estimate the accuracy")
    common.add_output(parser)


def add_labels_option(parser: argparse.ArgumentParser) -> None:
    meaning = "add the labels of a filled-in list from `assortlab suggest`; repeatable"
    parser.add_argument("--labels", action="append", default=[], type=Path, metavar="FILE", help=meaning)
    meaning = "a person checked each label that comes from a table of our predictions, so they may teach and count"
    parser.add_argument("--checked", action="store_true", help=meaning)


def add_random_labels_option(parser: argparse.ArgumentParser) -> None:
    meaning = "your word that the labelled nodes were picked at random, which makes the estimate a measurement"
    parser.add_argument("--random-labels", action="store_true", help=meaning)


def add_report_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="save it all as one page, to send or print")
    meaning = "a node column that the report may show, besides ids and classes; repeatable"
    parser.add_argument("--report-column", action="append", default=[], metavar="NAME", help=meaning)


def with_labels(reading: Report, args: argparse.Namespace) -> Graph:
    """The graph with the labels of `--labels`, and notes on the import and on any class that may mean "unlabelled"."""
    from ..evaluation.labelling import add_labels, placeholder_classes, to_check

    for line in reading.notes:
        common.note(line)
    graph = reading.graph
    for file in args.labels:
        before, graph = graph, add_labels(graph, file, missing=reading.options.missing)
        new = ", ".join(sorted(set(graph.classes) - set(before.classes)))
        count = int((graph.label_names != before.label_names).sum())
        common.note(f"{file} gives {counted(count, 'new label')}." + (f" New classes: {new}." if new else ""))
    if len(accepted := to_check(graph)) and args.checked:
        graph = graph.given_provenance(graph.provenance.without(accepted))
    elif len(accepted):
        common.note("Some labels are our own predictions, and are no evidence. If each was checked, pass --checked.")
    elif args.checked:
        common.note("--checked has no effect: no label comes from a table of our predictions.")
    for name in placeholder_classes(graph):
        common.note(f"{name!r} counts as a class. If it means that the class is not known, pass --missing {name!r}.")
    return graph


def run(args: argparse.Namespace) -> None:
    from ..evaluation import trust
    from ..evaluation.basis import declared_random
    from ..evaluation.thresholds import Threshold

    reading = common.read_graph(args)
    graph = with_labels(reading, args)
    _check_options(args)
    check_report_columns(graph, args)
    graph = declared_random(graph) if args.random_labels else graph
    decided = partial(trust.with_threshold, threshold=Threshold.of(args.threshold, graph), abstain=args.abstain)
    plain = trust.predicted(graph, args.classifier, score=args.score, seed=args.seed, abstain=args.abstain)
    result = decided(plain)
    # The predictions go out first, so that stopping a long estimate loses nothing.
    common.emit(result.predictions, args)
    _note_predictions(result)
    if not args.no_estimate:
        result = decided(_estimated(plain, decided, args))
    if result.rare_class_note:
        advice = (
            "" if args.threshold is not None else " --threshold names more of them, and `assortlab rank` lists them."
        )
        common.note(result.rare_class_note + advice)
    if args.report:
        from .._utils.files import write
        from ..export import prediction_report, report_contents

        write(args.report, prediction_report(result, reading=reading, columns=args.report_column))
        common.note(f"Wrote {args.report}. {report_contents(graph, args.report_column)}")


def _estimated(result: Assessment, decided: Callable[[Assessment], Assessment], args: argparse.Namespace) -> Assessment:
    from ..evaluation import trust
    from ..evaluation.accuracy.cross_validation import ENOUGH

    enough = ENOUGH if args.enough is None and not args.suspects else args.enough
    with common.progress("Holding out known labels") as progress:
        result = trust.cross_validated(result, enough=enough, progress=progress)
    _note_estimate(decided(result), args)
    with common.progress("Comparing") as progress:
        result = trust.with_score_judged(result, enough=enough, progress=progress)
        if args.compare:
            result = trust.with_sources(result, enough=enough, progress=progress)
    if result.comparison:
        common.note(result.comparison.sentence)
    if args.compare:
        _note_comparisons(result, enough)
    return result


def _check_options(args: argparse.Namespace) -> None:
    from .._utils.files import TABLE_SUFFIXES, check_writable

    for name in ("suspects", "report", "compare", "random_labels", "enough"):
        if args.no_estimate and getattr(args, name) not in (None, False):
            raise InputError(f"--{name.replace('_', '-')} needs the held-out labels that --no-estimate skips.")
    for file, suffixes in ((args.suspects, TABLE_SUFFIXES), (args.report, [".html"])):
        if file:
            check_writable(file, suffixes)
    files = [file.resolve() for file in (args.output, args.suspects, args.report) if file]
    if len(set(files)) < len(files):
        raise InputError("The predictions, the suspects and the report need a file each.")


def check_report_columns(graph: Graph, args: argparse.Namespace) -> None:
    from ..export.disclosure import chosen_columns

    if args.report_column and not args.report:
        raise InputError("--report-column needs --report.")
    chosen_columns(graph, args.report_column)


def _note_predictions(result: Assessment) -> None:
    from ..scores.best import choice_sentence

    if chosen := result.classification.graph.chosen_score:
        common.note(choice_sentence(chosen))
    if result.predictions.empty:
        common.note("Every node has a label, so there is none to predict. --suspects FILE checks the labels.")
    for sentence in (*result.prediction_notes, *result.column_notes):
        common.note(sentence)
    if "was not asked for" in result.unused_columns.values():
        common.note("To learn from the node columns too, pass --features all.")


def _note_estimate(result: Assessment, args: argparse.Namespace) -> None:
    from ..export import save_table, table_text

    held, expected = result.held_out, result.expected
    assert held and expected
    common.note(f"\n{expected}")
    if len(result.predictions) and expected.basis != "measured":
        can_declare = expected.basis == "cross-validated" and not result.graph.provenance.samples
        declare = " If your labels were picked at random, pass --random-labels." if can_declare else ""
        common.note(f"`assortlab suggest --random` draws a sample.{declare}")
    elif args.random_labels and expected.sampled:
        common.note("--random-labels has no effect: the estimate rests on the random sample.")
    if result.has_figures:
        common.note(f"\n{table_text(held.per_class(), 'table')}")
        if len(result.graph.classes) <= 12:
            common.note(table_text(held.confusion().rename_axis("known \\ predicted"), "table"))
    if args.suspects:
        save_table(held.suspects(), args.suspects, about=result.description)
        common.note(f"Wrote {args.suspects}. {result.suspects_note}")


def _note_comparisons(result: Assessment, enough: int | None) -> None:
    from ..evaluation import trust
    from ..evaluation.accuracy.comparison import score_to_judge
    from ..explain import reliance
    from ..export import table_text

    if not (result.has_figures and result.held_out):
        common.note("--compare has no effect: nothing can be compared until the accuracy can be estimated.")
        return
    if result.comparison is None:
        usual = score_to_judge(result.score, result.graph)
        held = trust.hold_out(result.graph, result.method, score=usual, seed=result.seed, enough=enough)
        tried = trust.compare(result.held_out, held, usual.title)
        common.note(tried.sentence + (f" To use it, pass --score {usual}." if tried.tone == "helps" else ""))
    elif result.sources is None:
        common.note("--compare has no effect: the score is judged without it, and the graph has no features.")
    if result.sources is not None:
        common.note(table_text(result.sources, "table"))
        if result.method.classifier.weighs_evidence:
            columns = reliance.behind(result.classification).columns
            shares = [f"{name} ({share:.0%})" for name, share in columns.head(5).to_numpy() if share >= 0.005]
            common.note(f"The columns that mattered most: {', '.join(shares)}." if shares else "No column mattered.")
