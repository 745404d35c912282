"""Is a class that nobody labelled flagged as unfamiliar? `python -m benchmarks.labelling.unfamiliar`."""

import argparse
from collections.abc import Iterator

import numpy as np

import assortlab as al

from ..results import add_write_option, show_table

RATIOS = (0.05, 0.1, 0.2, 0.35)


def flagged(whole: al.Graph, ratio: float, missing: int, seed: int) -> tuple[float, float]:
    """The shares of the missing class, and of the other unlabelled nodes, that are flagged."""
    absent = whole.labels == missing
    known = (np.random.default_rng([missing, seed, 24]).random(whole.node_count) < ratio) & ~absent
    flags = al.classify(whole, "majority", known=whole.ids[known]).unfamiliar
    return flags[absent].mean(), flags[~absent & ~known].mean()


def table(names: list[str]) -> Iterator[str]:
    yield "| Graph | " + " | ".join(f"{ratio:.0%} labelled" for ratio in RATIOS) + " |"
    yield "|---|" + "--:|" * len(RATIOS)
    for graph in map(al.load, names):
        trials = [(missing, seed) for missing in range(len(graph.classes)) for seed in range(3)]
        means = (np.mean([flagged(graph, ratio, *trial) for trial in trials], axis=0) for ratio in RATIOS)
        yield f"| {graph.name} | " + " | ".join(f"{found:.0%} at {false:.0%}" for found, false in means) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.labelling.unfamiliar", description=__doc__)
    usual = ["digits", "cora", "blogcatalog", "citeseer", "chameleon"]
    parser.add_argument("--only", nargs="+", metavar="NAME", default=usual)
    add_write_option(parser)
    args = parser.parse_args()
    show_table("unfamiliar", table(args.only), write=args.write)


if __name__ == "__main__":
    main()
