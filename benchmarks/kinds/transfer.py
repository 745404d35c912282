"""`auto` beside `refex`, from one graph to another: `python -m benchmarks.kinds.transfer [--write]`."""

import argparse
from collections.abc import Iterator
from itertools import pairwise, permutations

import numpy as np

import assortlab as al

from ..results import add_write_option, show_table

UNIVERSITIES = ("cornell", "texas", "washington", "wisconsin")
PAIRS = {
    "`fly-left` to `fly-right`": [("fly-left", "fly-right")],
    "`fly-right` to `fly-left`": [("fly-right", "fly-left")],
    "The airports, six pairs": list(permutations([f"airports-{name}" for name in ("usa", "europe", "brazil")], 2)),
    "Reality Mining, each month to the next": list(pairwise(al.datasets.MONTHS)),
    "WebKB by co-citation, twelve pairs": list(permutations([f"{name}-cocite" for name in UNIVERSITIES], 2)),
    "WebKB by links, twelve pairs": list(permutations([f"{name}-link" for name in UNIVERSITIES], 2)),
}


def table() -> Iterator[str]:
    yield "| Graphs | `auto` | `refex` | Largest class |\n|---|--:|--:|--:|"
    for title, pairs in PAIRS.items():
        graphs = [(al.load(train), al.load(test)) for train, test in pairs]
        auto, refex = ([al.transfer(*pair, name) for pair in graphs] for name in ("auto", "refex"))
        cells = [[each.accuracy for each in auto], [each.accuracy for each in refex], [each.majority for each in auto]]
        yield f"| {title} | {' | '.join(f'{100 * np.mean(np.array(cell, float)):.1f}' for cell in cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.kinds.transfer", description=__doc__)
    add_write_option(parser)
    show_table("transfer", table(), write=parser.parse_args().write)


if __name__ == "__main__":
    main()
