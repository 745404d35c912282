"""Sweeps on a real Dask scheduler, with worker processes on loopback."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest

import assortlab as al
from assortlab.sweeps import cluster
from tests.support.command import assortlab, refusal
from tests.support.dashboard import PATIENCE, ROOT, free_port, until
from tests.support.graphs import random_graph
from tests.support.studies import COMMAND, GATED, GATED_PLUGIN, write_graph, write_study

DASK = (sys.executable, "-m", "dask")
ON_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def start():
    with ExitStack() as stack:

        def start(*words, cwd=ROOT, env=(), **options):
            variables = os.environ | {"PYTHONPATH": str(ROOT)} | dict(env)
            process = stack.enter_context(subprocess.Popen(words, cwd=cwd, env=variables, **options))
            stack.callback(process.kill)
            return process

        yield start


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(port))) == 0


def test_two_workers_of_which_one_is_killed_give_the_table_of_an_undisturbed_run(tmp_path, start):
    home, away, gate = (tmp_path / name for name in ("home", "away", "gate"))
    for folder in (home, away, gate):
        folder.mkdir()
    plugin = home / "plugin.py"
    plugin.write_text(GATED_PLUGIN)
    study = write_study(home, GATED, datasets=["karate", write_graph(home, random_graph(1, nodes=150)), "fly-left"])
    alone = start(*COMMAND, "sweep", study, "-o", tmp_path / "alone.csv", "--plugin", plugin)

    port = str(free_port())
    address = f"tcp://127.0.0.1:{port}"
    start(*DASK, "scheduler", "--port", port, *ON_LOOPBACK, cwd=away)
    assert alone.wait(PATIENCE) == 0
    until(lambda: is_listening(port))
    words = (*COMMAND, "sweep", study, "-o", tmp_path / "out.csv", "--plugin", plugin, "--scheduler", address)
    sweep = start(*words, stderr=subprocess.PIPE, text=True)
    assert any("has no worker" in line for line in sweep.stderr)

    # The workers start after the graph's files and the plugin are gone, so they cannot have read them.
    for path in home.iterdir():
        path.unlink()
    words = (*DASK, "worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", away, *ON_LOOPBACK)
    workers = [start(*words, cwd=away, env={"GATE": str(gate)}) for _ in range(2)]
    until(lambda: any(gate.iterdir()) or sweep.poll() is not None)
    assert sweep.poll() is None, sweep.stderr.read()
    busy = next(worker for worker in workers if (gate / str(worker.pid)).exists())
    busy.kill()
    busy.wait()
    assert sweep.poll() is None
    (gate / "open").touch()
    notes = sweep.communicate(timeout=PATIENCE)[1]
    assert sweep.returncode == 0 and "Traceback" not in notes, notes
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()


HOLD = """
import sys, time, distributed
method = distributed.{method}
def held(self, *arguments, **options):
    getattr(self, "client", self)._timeout = 0.5  # How long the client tries to reconnect.
    print("held", file=sys.stderr, flush=True)
    while getattr(self, "client", self).status not in {statuses}:
        time.sleep(0.01)
    return method(self, *arguments, **options)
distributed.{method} = held
"""
# The sweep is held in a call to Dask until its client has seen the scheduler go, or has given it up.
MOMENTS = {
    "waiting for cells": HOLD.format(method="Future.done", statuses=["connecting", "closed"]),
    "asking for workers": HOLD.format(method="Client.nthreads", statuses=["connecting", "closed"]),
    "sending after a long pause": HOLD.format(method="Client.submit", statuses=["closed"]),
}


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_lost_scheduler_is_a_message(tmp_path, start, moment):
    port = str(free_port())
    scheduler = start(*DASK, "scheduler", "--port", port, *ON_LOOPBACK, cwd=tmp_path)
    until(lambda: is_listening(port))
    words = (*COMMAND[:2], MOMENTS[moment] + COMMAND[2], "sweep", write_study(tmp_path))
    sweep = start(*words, "--scheduler", f"tcp://127.0.0.1:{port}", stderr=subprocess.PIPE, text=True)
    assert any("held" in line for line in sweep.stderr)
    scheduler.kill()
    notes = sweep.communicate(timeout=PATIENCE)[1]
    assert sweep.returncode == 2 and "was lost" in notes and "Traceback" not in notes, notes


def test_an_absent_scheduler_or_dask_is_a_message(tmp_path, monkeypatch):
    study = write_study(tmp_path)
    done = ("sweep", study, "-o", tmp_path / "out.csv")
    assert assortlab(*done).status == 0
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install distributed" in refusal("sweep", study, "--scheduler", "unused")
    assert assortlab(*done, "--scheduler", "unused").status == 0


def test_a_scheduler_that_does_not_answer_is_a_message(tmp_path):
    impatient = "from assortlab.sweeps import cluster; cluster.CONNECT_SECONDS = 1; "
    words = [*COMMAND[:2], impatient + COMMAND[2], "sweep", write_study(tmp_path)]
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        outcome = subprocess.run([*words, "--scheduler", address], cwd=ROOT, capture_output=True, text=True)
    assert outcome.returncode == 2 and "No Dask scheduler answers" in outcome.stderr
    assert "Traceback" not in outcome.stderr


def test_a_worker_refuses_what_it_cannot_run_alike():
    with pytest.raises(al.InputError, match="gives other results"):
        cluster._work(random_graph(1), b"", "other")
    lock = threading.Lock()
    held = al.Classifier(name="held", title="Held", prepare=lambda graph: lock)
    with pytest.raises(al.InputError, match="held cannot be sent"):
        cluster._received(cluster._Sent("classifier", "held", "1", cluster._pickled(held)))
