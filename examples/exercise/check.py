"""Check a score against the hidden labels: `check(my_score)`, or for handed-in files `python check.py FILE.py…`.

The score sees the graph and at most the labels of nodes.csv. Those of answers.csv only mark the vote's predictions.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np

import assortlab as al

FOLDER = Path(__file__).parent
GOALS = {"Reweighting the edges": 0.60, "Adding edges": 0.90}


def accuracy(score: Any) -> float:
    """Of the weighted vote under this score, on the nodes that have no class in nodes.csv."""
    given, answers = (al.load(FOLDER / "edges.csv", nodes=FOLDER / name) for name in ("nodes.csv", "answers.csv"))
    result, hidden = al.classify(given, "prior-wvrn-relaxation", score=score), given.labels < 0
    said, true = np.array(given.classes)[result.predicted], answers.label_names[answers.index(given.ids)]
    return float(np.mean((said == true)[hidden]))


def check(score: Any) -> None:
    """Print how a score does: a function of `Edges`, or the name of a registered one."""
    found = accuracy(score)
    print(f"Your score gets {found:.1%} of the hidden labels right. The original graph gets {accuracy('none'):.1%}.")
    for goal, wanted in GOALS.items():
        print(f"{goal} can get {wanted:.0%}: {'reached' if found >= wanted else 'not yet'}.")


def mark(path: Path) -> str:
    """A line for a plugin file that registers a score called `mine`. The file is run, with your rights."""
    try:
        al.plugins.load(path)
        return f"{path.name}: {accuracy('mine'):.1%}"
    except al.InputError as error:
        return f"{path.name}: {error}"
    finally:
        al.plugins.unload(path)


if __name__ == "__main__":
    print(*map(mark, map(Path, sys.argv[1:])), sep="\n")
