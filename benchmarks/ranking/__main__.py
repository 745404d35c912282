"""Ranking: disease genes, protein functions, classes from a few examples, and how long it takes."""

import argparse
import time
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import average_precision_score, f1_score

import assortlab as al

from ..results import add_write_option, show_table

SMALLEST, LARGEST = 40, 300
DIFFUSION = 0.7
DISEASE_SPLITS, PPI_SPLITS = 3, 5
FEW_EXAMPLES = 30
UNSEEN_GRAPHS = ("digits", "citeseer", "chameleon", "wisconsin-cocite", "airports-europe", "amherst41")
"""No design choice was made on these, nor on every second disease."""


def _sets(graph: al.Graph) -> dict[str, np.ndarray]:
    finder, members = al.ranking.NodeFinder(graph), al.ranking.read_sets(graph, graph.name).members
    return {name: finder.match(members[name]).nodes for name in sorted(members)}


def _scores(graph: al.Graph, examples: dict[str, np.ndarray]) -> np.ndarray:
    """Nodes × sets, by `al.rank`. An example gets minus infinity."""
    table = al.rank(graph, sets={name: graph.ids[nodes] for name, nodes in examples.items()})
    scores = np.full((graph.node_count, len(examples)), -np.inf)
    rows = pd.Index(graph.ids).get_indexer(pd.Index(table["node"]))
    columns = pd.Index(list(examples)).get_indexer(pd.Index(table["set"]))
    scores[rows, columns] = table["score"]
    return scores


def _baselines(graph: al.Graph, examples: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    starts = np.column_stack([np.isin(np.arange(graph.node_count), nodes) for nodes in examples.values()])
    scale = sparse.diags_array(np.where(graph.strength > 0, graph.strength, 1) ** -0.5)
    step, diffused = DIFFUSION * scale @ graph.weights @ scale, starts.astype(float)
    for _ in range(40):
        diffused = starts + step @ diffused
    walks = {
        f"Random walk, restart {restart}": al.ranking.restart_walk(graph, starts, restart) for restart in (0.5, 0.15)
    }
    return {"Degree": np.tile(graph.degree[:, None], len(examples)), **walks, "Symmetric diffusion": diffused}


def _precisions(graph: al.Graph, sets: dict[str, np.ndarray], examples: dict[str, np.ndarray]) -> pd.DataFrame:
    """Sets × methods: the average precision with which the other members are found among all other nodes."""
    everyone, found = np.arange(graph.node_count), {}
    for method, scores in (_baselines(graph, examples) | {"`al.rank`": _scores(graph, examples)}).items():
        rests = (np.setdiff1d(everyone, nodes) for nodes in examples.values())
        found[method] = [
            average_precision_score(np.isin(rest, members), column[rest])
            for rest, members, column in zip(rests, sets.values(), scores.T, strict=True)
        ]
    return pd.DataFrame(found)


def _table(rows: dict[str, pd.Series]) -> Iterator[str]:
    methods = next(iter(rows.values())).index
    yield f"| Mean average precision | {' | '.join(methods)} |"
    yield "|---" + "|--:" * len(methods) + "|"
    for name, values in rows.items():
        yield f"| {name} | {' | '.join(f'{value:.4f}' for value in values)} |"


def diseases() -> Iterator[str]:
    graph, random = al.load("interactome"), np.random.default_rng(0)
    sets = {name: nodes for name, nodes in _sets(graph).items() if SMALLEST <= len(nodes) <= LARGEST}
    splits = (
        {name: random.permutation(nodes)[len(nodes) // 3 :] for name, nodes in sets.items()}
        for _ in range(DISEASE_SPLITS)
    )
    found = pd.concat(_precisions(graph, sets, examples) for examples in splits).groupby(level=0).mean()
    unseen = found[1::2]
    yield from _table({f"All {len(found)} diseases": found.mean(), f"The {len(unseen)} unseen": unseen.mean()})


def classes() -> Iterator[str]:
    """Each class of a graph is sought from a few of its nodes, with no other label."""
    rows, random = {}, np.random.default_rng(0)
    for graph in map(al.load, UNSEEN_GRAPHS):
        sets = {name: np.flatnonzero(graph.label_names == name) for name in graph.classes}
        sets = {name: nodes for name, nodes in sets.items() if len(nodes) >= 15}
        examples = {
            name: random.permutation(nodes)[: min(len(nodes) // 3, FEW_EXAMPLES)] for name, nodes in sets.items()
        }
        rows[graph.name] = _precisions(graph, sets, examples).mean()
    yield from _table(rows)


def functions() -> Iterator[str]:
    """The usual protocol: each tested protein gets its k best functions, where k is how many it really has."""
    graph, results = al.load("ppi"), []
    sets = _sets(graph)
    truth = np.column_stack([np.isin(np.arange(graph.node_count), nodes) for nodes in sets.values()])
    for split in range(PPI_SPLITS):
        known = np.random.default_rng(100 + split).permutation(graph.node_count) < graph.node_count // 2
        scores = _scores(graph, {name: nodes[known[nodes]] for name, nodes in sets.items()})[~known]
        chosen = (-scores).argsort(axis=1).argsort(axis=1) < truth[~known].sum(axis=1, keepdims=True)
        results.append([f1_score(truth[~known], chosen, average=average) for average in ("macro", "micro")])
    (macro, micro), deviation = np.mean(results, axis=0), np.std(results, axis=0)[0]
    yield f"ppi, half labelled, {PPI_SPLITS} splits: macro-F1 {macro:.3f} ± {deviation:.3f}, micro-F1 {micro:.3f}"


def speed() -> Iterator[str]:
    al.rank(al.load("karate"), positives=["0", "1"])
    graph = al.load("interactome")
    sets = {name: graph.ids[nodes] for name, nodes in _sets(graph).items() if SMALLEST <= len(nodes) <= LARGEST}
    first, second = list(sets.values())[:2]
    yield "| Work | Time | Processor time |\n|---|--:|--:|"
    for title, options in {
        "One set, on a graph just loaded": {"positives": first},
        "Another set": {"positives": second},
        f"All {len(sets)} diseases, every row with its reasons": {"sets": sets},
    }.items():
        wall, processor = time.perf_counter(), time.process_time()
        al.rank(graph, **options)
        yield f"| {title} | {time.perf_counter() - wall:.2f} s | {time.process_time() - processor:.2f} s |"


PARTS = {part.__name__: part for part in (diseases, classes, functions, speed)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ranking", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"by default all of: {', '.join(PARTS)}")
    add_write_option(parser)
    args = parser.parse_args()
    for name in args.parts or PARTS:
        show_table(f"ranking-{name}", PARTS[name](), write=args.write)
        print()


if __name__ == "__main__":
    main()
