"""What the options of `rank` name: the graph, ids, and sets. Notes on how they were read are printed."""

import argparse
import re
from pathlib import Path

from ...errors import InputError
from ...graph import Graph
from ...io import Report
from ...ranking.matching import NodeFinder
from ...ranking.reading import pasted_ids, read_ids
from ...ranking.sets import read_sets
from .. import common


def graph_without_classes(reading: Report, args: argparse.Namespace) -> Graph:
    """Examples and sets need no classes, so nothing is said of those."""
    if args.labels or args.checked:
        raise InputError("--labels and --checked go with a class. Add to examples with --confirmed and --rejected.")
    common.note_reading(reading, needs_classes=False)
    return reading.graph


def given_sets(graph: Graph, args: argparse.Namespace) -> dict[str, list[str]]:
    members, notes = read_sets(graph, args.sets, layout=args.layout)
    for line in notes:
        common.note(line)
    return members


def given_ids(graph: Graph, values: list[str]) -> list[str]:
    """A value is a file unless it names a node. One that names neither is a missing file if it looks like a path."""
    finder, ids = NodeFinder(graph), []
    for value in values:
        typed = pasted_ids(graph, value)
        is_path = Path(value[:255]).is_file() or re.search(r"[/\\]|\.[a-z]{2,7}$", value)
        if is_path and not all(node in finder for node in typed) and not any(node in finder for node in typed[1:]):
            typed, notes = read_ids(graph, value)
            for line in notes:
                common.note(line)
        ids += typed
    return ids
