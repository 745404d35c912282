"""Study files for tests."""

import json
import sys

import pytest

from tests.support.graphs import random_graph

COMMAND = (sys.executable, "-c", "import assortlab; raise SystemExit(assortlab.main())")
SMALL = {
    "datasets": ["karate", "fly-left"],
    "scores": ["none", "jaccard", "cc"],
    "classifiers": ["prior-wvrn-relaxation", "uniform-cdrn-iterative"],
    "ratios": [0.2, 0.5],
    "runs": 5,
    "seed": 3,
}

# Each call leaves a mark, and waits while the gate is shut, so a test decides where a sweep is interrupted.
GATED_PLUGIN = """
import os, time
from pathlib import Path
import assortlab as al

@al.register_score("near")
def near(edges):
    return edges.common + 0.5

@al.register_classifier("gated")
def gated(graph):
    model = al.get_classifier("vote1").prepare(graph)

    def classify(known, seeds):
        if (gate := os.environ.get("GATE")) and graph.node_count > 100:
            Path(gate, str(os.getpid())).touch()
            while not Path(gate, "open").exists():
                time.sleep(0.02)
        return model(known, seeds)

    return classify
"""
GATED = SMALL | {"scores": ["none", "jaccard", "near"], "classifiers": ["prior-wvrn-relaxation", "gated"]}


def write_study(folder, settings=SMALL, **changes):
    def toml(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + "}"
        return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value)

    path = folder / "study.toml"
    path.write_text("".join(f"{key} = {toml(value)}\n" for key, value in (settings | changes).items()))
    return path


def write_graph(folder, graph):
    edges, nodes = graph.to_pandas()
    edges.to_csv(folder / "edges.csv", index=False)
    nodes.to_csv(folder / "nodes.csv", index=False)
    return {"file": "edges.csv", "nodes": "nodes.csv"}


@pytest.fixture
def netkit_folder(tmp_path, monkeypatch):
    """A data folder in which small random graphs stand in for two of the paper's, and an empty cache."""
    folder = tmp_path / "data" / "netkit"
    folder.mkdir(parents=True)
    for stem, loops in (("WebKB-cornell-cocite", False), ("industry-pr", True)):
        edges, nodes = random_graph(1, loops=loops).to_pandas()
        edges[["source", "target", "weight"]].to_csv(folder / f"{stem}.rn", header=False, index=False)
        nodes.to_csv(folder / f"{stem}.csv", header=False, index=False)
        (folder / f"{stem}.arff").write_text(
            f"@nodetype entity\n@attribute id KEY\n@attribute class CATEGORICAL\n@nodedata {stem}.csv\n\n"
            f"@edgetype link entity entity\n@reversible\n@edgedata {stem}.rn\n"
        )
    monkeypatch.setenv("ASSORTLAB_DATA", str(folder.parent))
    monkeypatch.setenv("ASSORTLAB_CACHE", str(tmp_path / "cache"))
    return folder
