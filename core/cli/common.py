"""What subcommands share: the GRAPH arguments, the usual options, table output, notes and progress."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._utils.files import TABLE_SUFFIXES, check_writable
from ..export.escaping import printable
from ..io.options import OPTIONS

if TYPE_CHECKING:
    import pandas as pd

    from .._utils.parallel import Progress
    from ..graph import Graph
    from ..io import Report, Source

GRAPH_HELP = "a dataset's name (see `assortlab datasets`) or a file"


def model_option(text: str) -> tuple[str, Any]:
    from ..datasets.entries import MODEL_OPTIONS

    name, _, value = text.partition("=")
    if name not in MODEL_OPTIONS:
        raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(MODEL_OPTIONS)}")
    if name == "sizes":
        return name, [int(size) for size in value.split(",")]
    return name, int(value) if name == "seed" else float(value)


def add_graph(parser: argparse.ArgumentParser) -> None:
    """The GRAPH argument and its options."""
    parser.add_argument("graph", metavar="GRAPH", help=GRAPH_HELP)
    add_graph_options(parser).add_argument(
        "--edges", action="append", metavar="FILE", help="another edge file over the same nodes; repeatable"
    )


def add_graph_options(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """The options alone, for a command that names its graphs itself."""
    group = parser.add_argument_group("reading the graph", "A COLUMN is a name, or a number from 1.")
    group.add_argument(
        "--nodes", action="append", metavar="FILE", help="a table of nodes and their classes; repeatable"
    )
    for option in OPTIONS.values():
        group.add_argument(option.flag, dest=option.name, help=option.help, **option.type.argument)
    meaning = "for `sbm`, such as sizes=500,500 or degree=20; also homophily, monophily, closure and seed; repeatable"
    group.add_argument("--model", action="append", default=[], type=model_option, metavar="NAME=VALUE", help=meaning)
    return group


def read_source(args: argparse.Namespace, source: str | None = None, **changes: Any) -> Source:
    """Parse GRAPH, or `source`, with the options typed and any `changes` to them."""
    from .. import datasets
    from ..loading import read

    first = args.graph if source is None else source
    more = getattr(args, "edges", None)
    if not more and (entry := datasets.find(first)) and entry.public and not datasets.available(first):
        note(f"Downloading {entry.name} ({entry.download_size / 1e6:.1f} MB). Credit: {entry.credit}.")
    options = {name: getattr(args, name) for name in ("nodes", *OPTIONS)} | dict(args.model) | changes
    given = {name: value for name, value in options.items() if value is not None}
    return read([first, *more] if more else first, **given)


def read_graph(args: argparse.Namespace, source: str | Source | None = None, **changes: Any) -> Report:
    """Build the graph of what `read_source` takes, or gave."""
    parsed = read_source(args, source, **changes) if isinstance(source, str | None) else source
    report = parsed.report()
    check_output(args)
    if (args.missing or args.keep_class) and not args.bins and (values := parsed.label_values()):
        _note_absent_classes(args, values)
    return report


def _note_absent_classes(args: argparse.Namespace, values: list[str]) -> None:
    from ..io.tables.classes import plain

    for flag, given in (("--missing", args.missing), ("--keep-class", args.keep_class)):
        for value in given or ():
            if plain(value) not in map(plain, values):
                note(f"{flag} has no effect for {value!r}: no node has that class.")


def load_graph(
    args: argparse.Namespace, source: str | Source | None = None, *, needs_classes: bool = True, **changes: Any
) -> Graph:
    """`read_graph`, with what the import has to say printed as notes."""
    report = read_graph(args, source, **changes)
    note_reading(report, needs_classes=needs_classes)
    return report.graph


def load_graph_to_reweight(args: argparse.Namespace) -> Graph:
    """`load_graph` for a command that needs classes only if its `--score` does."""
    from ..scores.setting import ScoreSetting

    report = read_graph(args)
    score = ScoreSetting.parse(args.score, report.graph).score(report.graph)
    note_reading(report, needs_classes=score.uses_labels)
    return report.graph


def note_reading(report: Report, *, needs_classes: bool) -> None:
    """Print the import's notes, but ask for classes only where they are needed."""
    from ..io.build.report import NO_CLASSES

    for line in report.notes:
        if needs_classes or line != NO_CLASSES:
            note(line)


def add_score(parser: argparse.ArgumentParser, default: str, *, repeat: bool = False) -> None:
    """`--score`. If it is repeatable, its value is a list or None, and `default` is only what the help says."""
    meaning = "a score, such as jaccard or jaccard:power=2,floor=0.01, or an edge column; see `assortlab methods`"
    how: dict[str, Any] = {"action": "append"} if repeat else {"default": default}
    parser.add_argument("--score", help=f"{meaning} ({'repeatable; ' if repeat else ''}default: {default})", **how)


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help="fixes every random choice (default: 0)")


def add_output(parser: argparse.ArgumentParser, *, other_suffixes: Sequence[str] = ()) -> None:
    """`--format` and `-o`, which `emit` obeys. The command itself writes files with `other_suffixes`."""
    suffixes = [*TABLE_SUFFIXES, *other_suffixes]
    parser.add_argument("--format", choices=list(TABLE_SUFFIXES.values()), help="(default: table)")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=f"write to a file: {', '.join(suffixes)}")
    parser.set_defaults(suffixes=suffixes)


def check_output(args: argparse.Namespace) -> None:
    """Refuse a hopeless `-o` before the work, and not after it."""
    if "suffixes" in args and args.output:
        check_writable(args.output, () if args.format else args.suffixes)


def is_for_reading(args: argparse.Namespace) -> bool:
    """Whether the table goes to the screen, where minor columns would only make its lines wrap."""
    return not args.output and args.format in (None, "table")


def emit(table: pd.DataFrame, args: argparse.Namespace) -> None:
    """Print the table, or write it where `-o` says."""
    from ..export import save_table, table_text
    from ..export.tables import guard_note

    if args.output:
        save_table(table, args.output, format=args.format)
        note(f"Wrote {args.output}.")
    else:
        _write_out(table_text(table, args.format or "table"))
        if args.format in ("csv", "tsv") and (said := guard_note(table)):
            note(said)


def _write_out(text: str) -> None:
    """As bytes, so that a redirected table is UTF-8 with the same line ends on every system."""
    if hasattr(sys.stdout, "buffer"):
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
    else:  # A notebook's output takes only text.
        sys.stdout.write(text)
    sys.stdout.flush()


def note(text: str) -> None:
    print("\n".join(map(printable, text.split("\n"))), file=sys.stderr)


@contextmanager
def progress(title: str, *, counts: bool = False) -> Iterator[Progress]:
    """A callback that draws a bar with the time left, once the work has taken a moment."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else 5
    layout = "{desc}: {percentage:3.0f}%|{bar}| " + ("{n_fmt}/{total_fmt}, " if counts else "") + "{remaining} left"
    with tqdm(
        desc=title, smoothing=0, total=1, delay=max(interval, 1), mininterval=interval, leave=False, bar_format=layout
    ) as bar:

        def update(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield update
