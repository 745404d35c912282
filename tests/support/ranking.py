"""A graph with something to find."""

import numpy as np
import pandas as pd

import assortlab as al


def planted(nodes=600, cases=50, seed=0):
    """A random graph whose rare class also links among itself, and that class's ids in a random order."""
    random = np.random.default_rng(seed)
    ids = np.array([f"n{node}" for node in random.permutation(nodes)])
    ends = np.vstack([random.integers(nodes, size=(3 * nodes, 2)), random.integers(cases, size=(4 * cases, 2))])
    labels = pd.DataFrame({"id": ids, "class": np.where(np.arange(nodes) < cases, "case", "ok")})
    return al.Graph.from_pandas(pd.DataFrame(ids[ends], columns=["source", "target"]), labels), ids[:cases].tolist()
