"""Do suggested labels teach more than random ones? `python -m benchmarks.suggestions`."""

import argparse

import numpy as np
import pandas as pd

import assortlab as al

from .estimate import add_graph_options, graphs

FIRST, ROUNDS, EACH_ROUND = 20, 4, 20


def _accuracy(whole: al.Graph, partly: al.Graph) -> float:
    return float(np.mean((al.classify(partly, "auto").predicted == whole.labels)[partly.labels < 0]))


def trial(whole: al.Graph, seed: int) -> dict[str, float]:
    """The accuracy on the nodes that are left, after suggested labels, as many random ones, and twice as many."""
    place = np.random.default_rng([whole.node_count, seed]).permutation(whole.node_count)
    count = min(EACH_ROUND, whole.node_count // 12)
    partly = al.evaluation.keeping(whole, place < FIRST)
    for _ in range(ROUNDS):
        asked = al.suggest(partly, count, seed=seed)
        partly = al.add_labels(partly, asked.assign(label=whole.label_names[whole.index(asked["node"])]))
    real = _accuracy(whole, partly)
    random, twice = (_accuracy(whole, al.evaluation.keeping(whole, place < FIRST + n * ROUNDS * count)) for n in (1, 2))
    gains = {"suggested": real - random, "twice": twice - random}
    return {"random": random, **gains}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.suggestions", description=__doc__)
    add_graph_options(parser)
    parser.add_argument("--draws", type=int, default=10, help="of the first labels, for each graph (default: 10)")
    args, rows = parser.parse_args(), {}

    def line(name: str, row: pd.Series) -> str:
        gains = f"{100 * row['suggested']:+.1f} | {100 * row['twice']:+.1f}".replace("-", "−")
        return f"| {name} | {100 * row['random']:.1f} | {gains} |"

    print("| Graph | Random | Suggested | Twice as many at random |\n|---|--:|--:|--:|")
    for graph in graphs(args):
        # A person could label any node, so the nodes whose class the dataset lacks are left out.
        whole = graph.subgraph(graph.labels >= 0)
        if whole.node_count >= 4 * FIRST:
            rows[graph.name] = pd.DataFrame([trial(whole, seed) for seed in range(args.draws)]).mean()
            print(line(graph.name, rows[graph.name]), flush=True)
    print(line(f"**Mean of {len(rows)}**", pd.DataFrame(rows).mean(axis=1)))


if __name__ == "__main__":
    main()
