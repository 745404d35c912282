"""Train on all the labels of one or more graphs, and label another."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from .._utils.files import TABLE_SUFFIXES, check_writable
from ..errors import InputError
from . import common

if TYPE_CHECKING:
    import pandas as pd

    from ..graph import Graph
    from ..io import Source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("train", nargs="+", metavar="TRAIN", help=common.GRAPH_HELP)
    parser.add_argument("test", metavar="TEST", help="the graph to label; it needs no labels of its own")
    reading = common.add_graph_options(parser)
    reading.add_argument(
        "--train-nodes", action="append", metavar="FILE", help="the node table of a TRAIN file; one for each, in order"
    )
    reading.add_argument("--test-nodes", metavar="FILE", help="the node table of TEST")
    common.add_score(parser, "none")
    parser.add_argument(
        "--classifier",
        action="append",
        help="auto, which also uses features and directions; refex1, refex2, refex3, refex or link "
        "(repeatable; default: refex)",
    )
    common.add_seed(parser)
    parser.add_argument(
        "--same-nodes", action="store_true", help="declare that equal ids are the same node, which admits link"
    )
    parser.add_argument("--predictions", type=Path, metavar="FILE", help="write a prediction for each node of TEST")
    common.add_output(parser)


def run(args: argparse.Namespace) -> pd.DataFrame:
    import pandas as pd

    from ..across.transfer import transfer
    from ..export import save_table

    *train, test = _load_graphs(args)
    if args.predictions:
        check_writable(args.predictions, list(TABLE_SUFFIXES))
        if args.output and args.output.resolve() == args.predictions.resolve():
            raise InputError("Give -o and --predictions different files.")
    results = []
    for name in dict.fromkeys(args.classifier or ["refex"]):
        with common.progress(name) as progress:
            options = {"score": args.score, "seed": args.seed, "same_nodes": args.same_nodes}
            results.append(transfer(train, test, name, progress=progress, **options))
    for line in dict.fromkeys(line for result in results for line in result.notes):
        common.note(line)
    for result in results:
        for sentence in filter(None, [result.verdict, result.estimate]):
            common.note(f"{result.classifier}: {sentence}")
    if args.predictions:
        tables = pd.concat({result.classifier: result.predictions for result in results}, names=["classifier"])
        save_table(tables.reset_index(0, drop=len(results) == 1), args.predictions)
        common.note(f"Wrote {args.predictions}.")
    return pd.concat([result.to_frame() for result in results], ignore_index=True)


def _load_graphs(args: argparse.Namespace) -> list[Graph]:
    """The training graphs and then the test graph. `--nodes` serves each file that has no table of its own."""
    files = [name for name in args.train if not _has_own_nodes(name)]
    if args.train_nodes and len(args.train_nodes) != len(files):
        raise InputError(f"Give --train-nodes once for each training file: {len(files)}, not {len(args.train_nodes)}.")
    given, names = iter(args.train_nodes or []), [*args.train, args.test]
    tables = [*(None if _has_own_nodes(name) else next(given, None) for name in args.train), args.test_nodes]
    served = [place for place, name in enumerate(names) if args.nodes and not (tables[place] or _has_own_nodes(name))]
    if args.nodes and not served:
        raise InputError("Every graph here has its own nodes, so --nodes would not be read. Leave it out.")
    graphs = {}
    if len(served) > 1 and not args.same_nodes:
        graphs = dict(zip(served, _divide_table(args, [names[place] for place in served]), strict=True))
    for place, name in enumerate(names):
        if place not in graphs:
            source = common.read_source(args, name, nodes=args.nodes if place in served else tables[place])
            is_test = place == len(args.train)
            graphs[place] = common.load_graph(args, _as_test(source) if is_test else source, needs_classes=not is_test)
    return [graphs[place] for place in range(len(names))]


def _has_own_nodes(name: str) -> bool:
    from .. import datasets, projects

    return bool(datasets.find(name)) or projects.is_project(name)


def _as_test(source: Source) -> Source:
    """`--label` names the training graphs' column, which a graph that is still to be labelled need not have."""
    label = source.defaults.label
    if label is None or any(nodes.table.find(label) for nodes in source.lists):
        return source
    return source.using(label="none", bins=0)


def _divide_table(args: argparse.Namespace, files: list[str]) -> list[Graph]:
    """Networks that share one node table, each with the rows of its own ids."""
    from ..io.tables.network import first_rows

    of_table = "nodes label id node_header features missing keep_class bins drop_unlabelled"
    graphs = [common.read_graph(args, name, **dict.fromkeys(of_table.split())).graph for name in files]
    overlap = len(set().union(*(graph.ids for graph in graphs))) < sum(graph.node_count for graph in graphs)
    if overlap or args.drop_unlabelled:
        cause = "the graphs have ids in common" if overlap else "of --drop-unlabelled"
        raise InputError(
            f"--nodes cannot be divided among the graphs, because {cause}. Give each its own table with "
            "--train-nodes and --test-nodes, or add --same-nodes if they do have the same nodes."
        )
    whole = common.load_graph(argparse.Namespace(**vars(args), edges=files[1:]), files[0], largest_component=False)
    parts = [(graph, whole.index(graph.ids)) for graph in graphs]
    return [
        replace(
            graph,
            labels=whole.labels[nodes],
            classes=whole.classes,
            node_attributes={name: values[nodes] for name, values in whole.node_attributes.items()},
            features=whole.features and whole.features.take(nodes),
            kinds=whole.kinds and whole.kinds.take(nodes),
            provenance=whole.provenance.renumbered(first_rows(nodes, whole.node_count)),
        )
        for graph, nodes in parts
    ]
