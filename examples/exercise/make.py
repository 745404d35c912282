"""Make the exercise's graph: `python make.py [SEED]`. Another seed gives a class answers that it cannot look up.

It is the message network of an invented company. Engineers write to each other, and so do designers. Sales and support
write to each other but seldom among themselves. A few people of any team write to everyone.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

TEAMS = np.array(["design", "engineering", "sales", "support"])
PEOPLE, HUBS, KNOWN = 800, 20, 120
AFFINITY = np.array([[10, 1, 1, 1], [1, 10, 1, 1], [1, 1, 1, 10], [1, 1, 10, 1]])
CONTACTS, HUB_CONTACTS = 26, 320


def tables(seed: int = 0) -> dict[str, pd.DataFrame]:
    """Each file's table, by its name."""
    # The old generator, because NumPy promises never to change its stream.
    random = np.random.RandomState(seed)
    team, ids = random.choice(len(TEAMS), PEOPLE, p=[0.2, 0.35, 0.2, 0.25]), np.char.mod("p%03d", np.arange(PEOPLE))
    chance = AFFINITY[team][:, team] * CONTACTS / PEOPLE / AFFINITY.mean()
    hubs = random.choice(PEOPLE, HUBS, replace=False)
    chance[hubs, :] = chance[:, hubs] = HUB_CONTACTS / PEOPLE
    source, target = np.nonzero(np.triu(random.rand(PEOPLE, PEOPLE) < chance, 1))
    is_known = random.permutation(PEOPLE) < KNOWN
    return {
        "edges.csv": pd.DataFrame({"source": ids[source], "target": ids[target]}),
        "nodes.csv": pd.DataFrame({"id": ids, "class": np.where(is_known, TEAMS[team], "")}),
        "answers.csv": pd.DataFrame({"id": ids, "class": TEAMS[team]}),
    }


if __name__ == "__main__":
    for name, table in tables(*map(int, sys.argv[1:2])).items():
        table.to_csv(Path(__file__).with_name(name), index=False, lineterminator="\n")
