"""Measure cells on a Dask cluster.

Reweighted graphs and users' own methods travel with the tasks, so a worker needs AssortLab and no other file.
"""

import asyncio
import logging
import pickle
import threading
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from .._utils.registry import Entry
from ..classifiers.registry import CLASSIFIERS
from ..errors import InputError
from ..evaluation.pairing import Measured
from ..evaluation.tasks import Task, measure_tasks
from ..graph import Graph
from ..method import Method
from ..scores.registry import SCORES
from .grid import Cell
from .versions import all_versions, method_version

CONNECT_SECONDS = 15
_TASKS_PER_THREAD = 4


class _Sent(NamedTuple):
    """A score or a classifier on its way to a worker. `code` is None if it cannot be pickled."""

    kind: str
    name: str
    version: str
    code: bytes | None


def measure_on_cluster(
    tasks: Iterator[Task], address: str, *, tick: Callable[[], None], note: Callable[[str], object]
) -> Generator[tuple[Cell, Measured], None, None]:
    """Yield cells as they arrive. Only a few tasks are out at a time, so the cluster never holds every graph."""
    with _connected(address) as client:
        send, news = _Sender(client), threading.Event()
        running: set[Any] = set()
        threads: int | None = None
        while True:
            before, threads = threads, sum(client.nthreads().values())
            if not threads and before != 0:
                note(f"The scheduler at {address} has no worker. Waiting for one.")
            for task in islice(tasks, max(0, _TASKS_PER_THREAD * max(threads, 2) - len(running))):
                running.add(future := send(task))
                future.add_done_callback(lambda _: news.set())
            if not running:
                return
            news.wait(1)
            news.clear()
            # A lost connection cancels the futures, and gathering them then says so.
            for future in [future for future in running if future.done()]:
                running.remove(future)
                yield from _result(future)
            tick()


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask. Install it with: pip install distributed") from None
    for name in ("distributed.batched", "distributed.client"):
        logging.getLogger(name).addFilter(_is_worth_logging)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {address!r}. An address is like tcp://HOST:8786.") from None
    with client:
        try:
            yield client
        except Exception as error:
            # A client that has given up reconnecting fails in several ways, and only its status tells why.
            if client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            lost = f"The scheduler at {address} was lost. The same sweep goes on from its saved cells."
            raise InputError(lost) from None


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Dask logs a traceback for a lost connection, and another when its attempt to reconnect is cancelled."""
    return not (record.exc_info and isinstance(record.exc_info[1], OSError | asyncio.CancelledError))


class _Sender:
    """Submits tasks, and each graph once."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._graph: Graph | None = None
        self._entries: dict[tuple[str, str], _Sent] = {}

    def __call__(self, task: Task) -> Any:
        if task.graph is not self._graph:
            # Submitted and not scattered: the scheduler keeps a task, and can make it again if its worker dies.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                packed = pickle.dumps(task.graph.without_labels())
                self._sent_graph = self._client.submit(pickle.loads, packed, pure=False)
            self._graph = task.graph
        setting, classifier = task.method.score, task.method.classifier
        entries = self._packed("score", setting.score()), self._packed("classifier", classifier)
        order = pickle.dumps((task.jobs, replace(setting, entry=None), *entries))
        return self._client.submit(_work, self._sent_graph, order, all_versions(), pure=False)

    def _packed(self, kind: str, entry: Entry) -> _Sent:
        if (kind, entry.name) not in self._entries:
            self._entries[kind, entry.name] = _Sent(kind, entry.name, method_version(entry), _pickled(entry))
        return self._entries[kind, entry.name]


def _pickled(entry: Entry) -> bytes | None:
    import cloudpickle

    try:
        return cloudpickle.dumps(entry)
    except (pickle.PicklingError, TypeError):
        return None


def _result(future: Any) -> list[tuple[Cell, Measured]]:
    try:
        return future.result()
    except (InputError, CancelledError):
        raise
    except Exception as error:
        advice = "The scheduler and each worker need the same AssortLab as this machine, and enough memory."
        raise InputError(f"The cluster failed with {type(error).__name__}: {error} {advice}") from error


def _work(graph: Graph, order: bytes, versions: str) -> list[tuple[Cell, Measured]]:
    """What a worker runs."""
    if versions != all_versions():
        raise InputError("A worker has a version of AssortLab that gives other results. Install the same on all.")
    jobs, setting, score, classifier = pickle.loads(order)
    method = Method(replace(setting, entry=_received(score)), _received(classifier))
    return list(measure_tasks([Task(jobs, graph, method)], many=True))


@lru_cache(maxsize=64)
def _received(sent: _Sent) -> Any:
    own = (SCORES if sent.kind == "score" else CLASSIFIERS).all().get(sent.name)
    if own is not None and method_version(own) == sent.version:
        return own
    if sent.code is None:
        raise InputError(f"The {sent.kind} {sent.name} cannot be sent to a worker: it holds an open file or a lock.")
    try:
        return pickle.loads(sent.code)
    except ImportError as error:
        raise InputError(f"The {sent.kind} {sent.name} needs the module {error.name}, which a worker lacks.") from None
