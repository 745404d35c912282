"""Is a class that nobody labelled flagged as unfamiliar? `python -m benchmarks.labelling.unfamiliar`."""

import argparse

import numpy as np

import assortlab as al


def flagged(whole: al.Graph, ratio: float, missing: int, seed: int) -> tuple[float, float]:
    """The shares of the missing class, and of the other unlabelled nodes, that are flagged."""
    absent = whole.labels == missing
    known = (np.random.default_rng([missing, seed, 24]).random(whole.node_count) < ratio) & ~absent
    flags = al.classify(whole, "majority", known=whole.ids[known]).unfamiliar
    return flags[absent].mean(), flags[~absent & ~known].mean()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.labelling.unfamiliar", description=__doc__)
    usual = ["digits", "cora", "blogcatalog", "citeseer", "chameleon"]
    parser.add_argument("--only", nargs="+", metavar="NAME", default=usual)
    ratios = (0.05, 0.1, 0.2, 0.35)
    print("| Graph | " + " | ".join(f"{ratio:.0%} labelled" for ratio in ratios) + " |\n|---|" + "--:|" * len(ratios))
    for graph in map(al.load, parser.parse_args().only):
        trials = [(missing, seed) for missing in range(len(graph.classes)) for seed in range(3)]
        means = (np.mean([flagged(graph, ratio, *trial) for trial in trials], axis=0) for ratio in ratios)
        print(f"| {graph.name} | " + " | ".join(f"{found:.0%} at {false:.0%}" for found, false in means) + " |")


if __name__ == "__main__":
    main()
