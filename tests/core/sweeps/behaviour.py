"""What each built-in method answers on two small graphs, and the versions that go with those answers.

After changing what a method answers, or adding one, run `python -m tests.core.sweeps.behaviour`. It raises the version
of whatever has changed, and of any method named as an argument, for a change that these graphs do not show.
"""

import json
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import assortlab as al
from assortlab.classifiers.runner import Prepared
from assortlab.evaluation.splits import RandomSplits
from assortlab.graph import Rows
from assortlab.sweeps.versions import VERSIONS_FILE
from tests.support.graphs import from_matrix

ANSWERS_FILE = Path(__file__).with_suffix(".json")
# Processors round float32 differently, and library versions grow other trees and stop solvers elsewhere.
TOLERANCE = 2e-4
LOOSER = {"auto": 0.01, "columns": 0.01, "sgc": 0.01, "deepwalk": 0.002}


def probe_graph(seed, nodes, *, rich):
    # The old generator, because NumPy promises never to change its stream.
    random = np.random.RandomState(seed)
    labels = random.choice(3, nodes, p=[0.5, 0.3, 0.2])
    reach = random.uniform(0.4, 1.6, nodes)
    chance = np.outer(reach, reach) * np.where(labels[:, None] == labels, 0.2, 0.08)
    matrix = np.triu((random.rand(nodes, nodes) < chance) * random.uniform(0.2, 3, (nodes, nodes)), 1)
    graph = from_matrix(matrix, labels)
    if not rich:
        return graph
    ends = np.array([graph.source, graph.target])
    ends = np.where(random.rand(graph.edge_count) < 0.2 + 0.3 * labels[graph.source], ends, ends[::-1])
    directed = replace(graph, rows=Rows(*ends, graph.weight)).with_directions()
    return directed.with_features(random.randn(nodes, 4) + np.eye(4)[labels])


PLAIN, RICH = probe_graph(1, 60, rich=False), probe_graph(2, 90, rich=True)


def moments(values):
    """A few numbers that any change in the values, or in their order, will move."""
    values = np.ravel(values).astype(float)
    signs = np.random.RandomState(0).choice([-1, 1], (3, len(values)))
    return [np.sqrt(np.mean(values**2)), *(signs @ values / np.sqrt(len(values)))]


def classifier_answer(entry):
    graphs = [RICH] if entry.needs_features else [PLAIN, RICH]
    answers = (Prepared(graph, entry)(*RandomSplits(graph.labels, 0.4, 0).draw(0, 2)) for graph in graphs)
    return [value for answer in answers for value in moments(answer.probabilities)]


def score_answer(entry):
    if entry.adds_edges:
        return moments(np.log1p(al.reweight(RICH, entry.name).weights.toarray()))
    return moments(np.log1p(al.edge_scores(PLAIN, entry.name)))


def engine_answers():
    kinds = [{"ratios": 0.3}, {"ratios": 0.3, "stratified": True}, {"per_class": 4}]
    splits = pd.concat(al.evaluate(PLAIN, scores="none", classifiers="vote1", runs=3, **kind) for kind in kinds)
    seeds = RandomSplits(PLAIN.labels, 0.3, 5).draw(0, 2)[1] / 2**64
    metrics = ["accuracy", "auc", "macro_f1", "unreached", "top_share", "error_reduction", "average_precision"]
    return {
        "evaluation": [*splits[metrics].to_numpy().ravel(), *seeds],
        "mixing": al.assortativity_table(PLAIN, ["none", "jaccard:power=2"]).iloc[1, 1:].tolist(),
    }


def answers():
    def ours(entries):
        return sorted((entry for entry in entries if is_built_in(entry)), key=lambda entry: entry.name)

    return {
        "engine": engine_answers(),
        "scores": {entry.name: score_answer(entry) for entry in ours(al.list_scores())},
        "classifiers": {entry.name: classifier_answer(entry) for entry in ours(al.list_classifiers())},
    }


def is_built_in(entry):
    function = entry.prepare if isinstance(entry, al.Classifier) else entry.compute
    return getattr(function, "func", function).__module__.startswith("assortlab.")


def changed(found, saved, versions):
    """The (kind, name) of each answer that is new, or is not the one saved under the version in force."""

    def agrees(kind, name, values):
        version, *expected = saved.get(f"{kind}/{name}", [0])
        is_same_shape = version == versions.get(kind, {}).get(name) and len(expected) == len(values)
        return is_same_shape and np.allclose(values, expected, rtol=0, atol=LOOSER.get(name, TOLERANCE))

    return [(kind, name) for kind in found for name, values in found[kind].items() if not agrees(kind, name, values)]


def on_file():
    return json.loads(ANSWERS_FILE.read_text("utf-8")), tomllib.loads(VERSIONS_FILE.read_text("utf-8"))


def refresh(by_hand):
    found, (saved, versions) = answers(), on_file()
    named = [(kind, name) for kind in found for name in found[kind] if name in by_hand]
    for kind, name in dict.fromkeys(changed(found, saved, versions) + named):
        version = versions.setdefault(kind, {})[name] = versions.get(kind, {}).get(name, 0) + 1
        saved[f"{kind}/{name}"] = [version, *(round(float(value), 6) for value in found[kind][name])]
        print(f"{name} is now at version {version}")
    lines = ["# Raised when results change, by `python -m tests.core.sweeps.behaviour`. Stored results depend on them."]
    for kind in found:
        lines += ["", f"[{kind}]", *(f"{name} = {versions[kind][name]}" for name in found[kind])]
    VERSIONS_FILE.write_text("\n".join(lines) + "\n", "utf-8")
    rows = (
        f'"{key}": {json.dumps(saved[key])}' for kind in found for key in (f"{kind}/{name}" for name in found[kind])
    )
    ANSWERS_FILE.write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")


if __name__ == "__main__":
    refresh(sys.argv[1:])
