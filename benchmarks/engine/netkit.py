"""100 splits of the paper's classifiers, against NetKit 1.3.0."""

import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

import assortlab as al

from ..harness import Options, Row, agree, geometric_mean, seconds, timed, times

RUNS, RATIO = 100, 0.35
PATIENCE = 6.0
"""Seconds after which NetKit is stopped, and its remaining splits are counted at its latest pace."""
_RELATIONAL = {"wvrn": "wvrn", "prn": "prn", "cdrn": "cdrn-norm-cos", "nobayes": "nobayes"}
_INFERENCE = {"iterative": "iterative", "relaxation": "relaxlabel"}


def _netkit(jar: Path, dataset: str, relational: str, inference: str, patience: float) -> tuple[float, list[float]]:
    """The time of 100 splits, without Java's start and the reading of the graph; and the accuracy of each one run."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in al.datasets.local_files(dataset):
            content = file.read_bytes()
            (folder / file.name).write_bytes(content.replace(b" ", b",") if file.suffix == ".rn" else content)
        command = ["java", "-jar", jar, "-runs", RUNS, "-sample", RATIO, "-seed", 1, "-output", "out", "-format", "%ID"]
        command += ["-rclassifier", _RELATIONAL[relational], "-inferencemethod", _INFERENCE[inference]]
        command += [next(folder.glob("*.arff")).name]
        log, marks, accuracies, unread = folder / "netkit-run-0.log", list[float](), [], ""
        log.touch()
        quiet = subprocess.DEVNULL
        with subprocess.Popen(map(str, command), cwd=folder, stdout=quiet, stderr=quiet) as java, log.open() as lines:  # type: ignore[call-overload]
            while len(marks) <= RUNS and (len(marks) < 5 or marks[-1] - marks[0] < patience):
                ended = java.poll() is not None
                whole, _, unread = (unread + lines.read()).rpartition("\n")
                for accuracy in re.findall(r"after initial assortativity|Accuracy-\d+: (\S+)", whole):
                    marks.append(time.perf_counter())
                    accuracies += [float(accuracy)] if accuracy else []
                agree(not ended or len(marks) > RUNS, f"NetKit stopped early on {dataset}.")
                time.sleep(0.005)
            java.kill()
    done = len(marks) - 1
    pace = (marks[-1] - marks[done // 2]) / (done - done // 2)
    return marks[-1] - marks[0] + (RUNS - done) * pace, accuracies


def run(options: Options) -> Iterator[Row]:
    if options.netkit is None:
        return
    every: list[float] = []
    for dataset in al.datasets.PAPER_GRAPHS[: 1 if options.quick else None]:
        graph, ours, theirs, cut_short = al.load(dataset, keep_self_loops=True), [], [], 0
        for relational, inference in product(_RELATIONAL, _INFERENCE):
            name = al.classifier_name("prior", relational, inference)
            evaluate = partial(al.evaluate, graph, scores="none", classifiers=name, ratios=RATIO, runs=RUNS)
            evaluate(runs=16)
            ours.append(timed(evaluate, repeats=3)[0])
            taken, accuracies = _netkit(
                options.netkit, dataset, relational, inference, 0 if options.quick else PATIENCE
            )
            theirs.append(taken)
            cut_short += len(accuracies) < RUNS
            # The other classifiers differ from NetKit's on purpose, as docs/reproduction.md says.
            if name == "prior-wvrn-relaxation":
                row = evaluate().iloc[0]
                slack = 0.02 + row["unreached"] / 2 + 4 * row["accuracy_sd"] / np.sqrt(len(accuracies))
                agree(abs(np.mean(accuracies) - row["accuracy"]) < slack, f"NetKit's accuracy differs on {dataset}.")
        ratios = [peer / own for peer, own in zip(theirs, ours, strict=True)]
        every += ratios
        estimated = f" ({cut_short} of 8 extrapolated)" if cut_short else ""
        measured = f"{seconds(sum(ours))} against {seconds(sum(theirs))}{estimated}"
        spread = f"{times(min(ratios))} to {times(max(ratios))}"
        yield Row(f"{dataset}, 8 classifiers", measured, spread, "none under 30×", min(ratios) >= 30)
    mean = geometric_mean(every)
    yield Row(f"**Geometric mean of the {len(every)}**", "", f"**{times(mean)}**", "100×", mean >= 100)
