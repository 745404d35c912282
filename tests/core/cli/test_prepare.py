"""After `prepare`, nothing is left to compile."""

import json
import subprocess
import sys

from assortlab.cli import prepare
from tests.support.command import assortlab, refusal

USE = """
import gc, json
from numba.core.dispatcher import Dispatcher
import assortlab as al

def compiled():
    kernels = (item for item in gc.get_objects() if isinstance(item, Dispatcher))
    ours = (kernel for kernel in kernels if kernel.__module__.startswith(al.__name__))
    return {f"{kernel.__module__}.{kernel.__name__} {types}" for kernel in ours for types in kernel.signatures}

assert al.main(["prepare", "--no-download"]) == 0
prepared = compiled()
graph = al.load("sbm", sizes=[150, 200, 250], degree=6, closure=0.3)
other = al.load("fly-right", keep_self_loops=True)
for each in (graph, other):
    al.evaluate(each, scores=[score.name for score in al.list_scores(each)], ratios=[0.3], runs=20, stratified=True)
    al.explain.layout(al.reweight(each, "cc"), start=al.explain.layout(each))
known = al.known_ids(graph, 0.2)
al.reweight(graph.with_features(graph.weights), "best"), al.reweight(graph.with_features(graph.degree), "knn")
for entry in al.list_classifiers():
    given = graph.with_features(graph.degree[:, None]) if entry.needs_features else graph
    al.predict(given, entry.name, score="jaccard", known=known)
for name in ("auto", "prior-wvrn-iterative"):
    al.trust.hold_out(graph, name)
    al.evaluate(graph, classifiers=[name], ratios=[0.1], runs=3)
al.null_assortativity(graph), al.suggest(graph, known=known)
al.classify(graph.with_weights(10.0 ** (graph.target % 13)), "harmonic", known=known[:5])
al.explain.steps(graph, "prior-wvrn-relaxation", known=known)
al.transfer([al.load("fly-left")], other, "refex2", score="jaccard")
print(json.dumps([len(prepared), sorted(compiled() - prepared)]))
"""


def test_other_graphs_need_no_further_kernel():
    # In a process of its own, since other tests have loaded kernels into this one.
    done = subprocess.run([sys.executable, "-c", USE], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    prepared, late = json.loads(done.stdout)
    assert prepared > 10 and late == []


def test_it_does_not_claim_to_have_kept_what_it_cannot(monkeypatch):
    monkeypatch.setattr("assortlab._numba.jit.keep_on_disk", lambda compiled: None)
    assert "NUMBA_CACHE_DIR" in refusal("prepare", "--no-download")


def test_a_failed_download_is_reported_after_the_kernels_are_compiled(monkeypatch):
    def fail(names):
        raise prepare.InputError(f"No {names[0]}.")

    steps = []
    monkeypatch.setattr(prepare, "download", fail)
    monkeypatch.setattr(prepare, "_rehearsal", lambda: [lambda: steps.append("compiled")])
    outcome = assortlab("prepare")
    assert (outcome.status, steps) == (2, ["compiled"])
    assert outcome.err.endswith("assortlab: No all.\n")
