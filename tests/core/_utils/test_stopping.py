"""Work ends when it is told to, on every thread. How soon is measured in benchmarks/engine/stopping.py."""

import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numba
import numpy as np
import pytest

import assortlab as al
from assortlab._numba.jit import is_stopped
from assortlab._utils import parallel
from assortlab._utils.stopping import pieces, stop_flag
from assortlab.classifiers.runner import Prepared
from tests.support.dashboard import ROOT
from tests.support.graphs import from_matrix, random_graph

PATIENCE = 60


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    monkeypatch.setenv("ASSORTLAB_THREADS", "2")


class Endless:
    """A task that only a checkpoint ends."""

    def __init__(self):
        self.began, self.ended = threading.Event(), threading.Event()

    def __call__(self, _=None):
        self.began.set()
        try:
            while not self.ended.wait(0.001):
                al.checkpoint()
        finally:
            self.ended.set()


def run_two(task):
    parallel.run(lambda work: work(), [task, lambda: None])


@pytest.mark.parametrize("start", [lambda task: task(), run_two, parallel.abandonable])
def test_the_check_runs_on_its_own_thread_and_ends_the_work_on_any(start):
    task, threads = Endless(), set()

    def check():
        threads.add(threading.get_ident())
        return task.began.is_set()

    with al.stop_when(check), al.stop_when(lambda: False), pytest.raises(al.Stopped):
        start(task)
    assert task.ended.wait(PATIENCE)
    assert threads == {threading.get_ident()}
    al.checkpoint()


def test_what_the_check_raises_comes_out_unchanged():
    with al.stop_when(lambda: 1 / 0), pytest.raises(ZeroDivisionError):
        list(pieces(10, 1))


def test_one_failed_task_ends_the_others():
    task = Endless()
    with pytest.raises(ZeroDivisionError):
        parallel.run(lambda work: work(), [lambda: task.began.wait(PATIENCE) / 0, task])
    assert task.ended.wait(PATIENCE)


def test_tasks_pause_while_the_check_runs():
    turns, began, paused, seen = count(), threading.Event(), threading.Event(), []

    def work():
        began.set()
        while not paused.wait(0.001):
            al.checkpoint()
            next(turns)

    def check():
        if began.is_set():
            seen.append(next(turns))
            paused.wait(0.1)
            seen.append(next(turns))
        return bool(seen)

    with al.stop_when(check), pytest.raises(al.Stopped):
        run_two(work)
    assert seen[1] - seen[0] <= 2


def test_a_kernel_pauses_while_the_check_runs():
    @numba.njit(nogil=True)
    def spin(turns, stop):
        while not is_stopped(stop):
            turns[0] += 1

    turns, seen = np.zeros(1, int), []

    def check():
        if turns[0]:
            seen.append(turns[0])
            time.sleep(0.1)
            seen.append(turns[0])
        return bool(seen)

    with al.stop_when(check), pytest.raises(al.Stopped):
        parallel.interruptible(spin, turns)
    assert seen[1] - seen[0] < 1000


def test_repeating_in_pieces():
    counts = np.random.default_rng(0).integers(0, 3, 50) * 50_000
    values = np.arange(50, dtype=np.int8)
    assert np.array_equal(parallel.repeated(values, np.append(0, counts.cumsum())), values.repeat(counts))


def test_one_callers_tasks_do_not_hold_up_anothers():
    tasks = [Endless(), Endless()]
    with ThreadPoolExecutor(1) as visitor:
        heavy = visitor.submit(parallel.run, lambda task: task(), tasks)
        assert all(task.began.wait(PATIENCE) for task in tasks)
        assert parallel.run(abs, [-1, -2]) == [1, 2]
        for task in tasks:
            task.ended.set()
        heavy.result(PATIENCE)


def cancelled_midway(monkeypatch, work):
    """Run the work as a task whose caller leaves at the moment that a kernel is handed its flag."""
    results = []

    def interruptible(kernel, *arguments, brief=False):
        stop_flag()[0] = 1
        results.append((kernel(*arguments, np.frombuffer(stop_flag(), np.uint64)), arguments))
        al.checkpoint()

    monkeypatch.setattr(parallel, "interruptible", interruptible)
    with pytest.raises(al.Stopped):
        run_two(work)
    return results[0]


def test_long_kernels_heed_their_flag(monkeypatch):
    graph = random_graph(0)
    known = np.where(np.arange(40) % 2, graph.labels, -1)[None]
    clique = from_matrix(1 - np.eye(9), [0] * 9)
    assert al.Edges(clique).common.all()
    gibbs, link, forest = (Prepared(graph, name) for name in ("prior-wvrn-gibbs", "link", "refex1"))
    assert not cancelled_midway(monkeypatch, lambda: gibbs(known, [0]))[1][-1].any()
    assert cancelled_midway(monkeypatch, lambda: link(known, [0]))[0] == -1
    assert cancelled_midway(monkeypatch, lambda: forest(known, [0]))[0] is False
    assert not cancelled_midway(monkeypatch, lambda: al.reweight(clique, "cc"))[1][-1].any()


@pytest.mark.parametrize("name", ["prior-nobayes-relaxation", "prior-wvrn-relaxation", "harmonic", "vote2", "deepwalk"])
def test_one_split_has_checkpoints_all_along(name, monkeypatch):
    graph, calls = random_graph(0), count()
    known = np.where(np.arange(40) % 2, graph.labels, -1)[None]
    prepared = Prepared(graph, name)
    whole = prepared(known, [0])
    # Every piece is now as small as it can be.
    monkeypatch.setattr("assortlab._utils.stopping.INTERVAL", 0)
    with al.stop_when(lambda: next(calls) < 0):
        assert np.array_equal(prepared(known, [0]).probabilities, whole.probabilities)
    assert next(calls) >= 3


@pytest.mark.skipif(sys.platform == "win32", reason="no signal can be sent to one process there")
def test_ctrl_c_ends_the_process_in_the_middle_of_a_batch():
    code = """
import signal, assortlab as al
signal.signal(signal.SIGINT, signal.default_int_handler)
from assortlab.classifiers.collective import relaxation
from tests.support.graphs import random_graph
graph, relax = random_graph(0, nodes=2000, classes=200, density=0.01), relaxation._side_by_side
relaxation._side_by_side = lambda *given: print(flush=True) or relax(*given[:-1], 10_000)
al.evaluate(graph, scores="none", classifiers="prior-nobayes-relaxation", ratios=0.5, runs=1000)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, **pipes) as process:
        try:
            assert process.stdout.readline(), process.stderr.read()
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=PATIENCE)[1]
        finally:
            process.kill()
