"""100 splits of the weighted vote with relaxation, against NetKit 1.3.0. Both run to the end."""

import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import assortlab as al

from ..harness import Options, Row, agree, faster, geometric_mean, timed, times

NAME, RUNS, RATIO = "prior-wvrn-relaxation", 100, 0.35


def _netkit(jar: Path, dataset: str) -> tuple[float, list[float]]:
    """The time of all the splits, without Java's start and the reading of the graph; and the accuracy of each."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in al.datasets.local_files(dataset):
            content = file.read_bytes()
            (folder / file.name).write_bytes(content.replace(b" ", b",") if file.suffix == ".rn" else content)
        command = ["java", "-jar", jar, "-runs", RUNS, "-sample", RATIO, "-seed", 1, "-output", "out", "-format", "%ID"]
        command += ["-rclassifier", "wvrn", "-inferencemethod", "relaxlabel"]
        command += [next(folder.glob("*.arff")).name]
        log, marks, accuracies, unread = folder / "netkit-run-0.log", list[float](), [], ""
        log.touch()
        quiet = subprocess.DEVNULL
        with subprocess.Popen(map(str, command), cwd=folder, stdout=quiet, stderr=quiet) as java, log.open() as lines:  # type: ignore[call-overload]
            while len(marks) <= RUNS:
                ended = java.poll() is not None
                whole, _, unread = (unread + lines.read()).rpartition("\n")
                for accuracy in re.findall(r"after initial assortativity|Accuracy-\d+: (\S+)", whole):
                    marks.append(time.perf_counter())
                    accuracies += [float(accuracy)] if accuracy else []
                agree(not ended or len(marks) > RUNS, f"NetKit stopped early on {dataset}.")
                time.sleep(0.005)
            java.kill()
    return marks[-1] - marks[0], accuracies


def run(options: Options) -> Iterator[Row]:
    if options.netkit is None:
        return
    ratios = []
    for dataset in al.datasets.PAPER_GRAPHS[: 1 if options.quick else None]:
        graph = al.load(dataset, keep_self_loops=True)
        evaluate = partial(al.evaluate, graph, scores="none", classifiers=NAME, ratios=RATIO, runs=RUNS)
        evaluate()  # Compiling the kernels would use up the time for repeats.
        ours, table = timed(evaluate)
        (theirs, accuracies), row = _netkit(options.netkit, dataset), table.iloc[0]
        slack = 0.02 + row["unreached"] / 2 + 4 * row["accuracy_sd"] / np.sqrt(RUNS)
        agree(abs(np.mean(accuracies) - row["accuracy"]) < slack, f"NetKit's accuracy differs on {dataset}.")
        ratios.append(theirs / ours)
        yield faster(dataset, ours, theirs)
    yield Row(f"**Geometric mean of the {len(ratios)}**", "", f"**{times(geometric_mean(ratios))}**")
