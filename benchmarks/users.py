"""Many visitors: twenty with uploads of their own, thirty on one link, and one beside another's heavy work."""

import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil

from tests.support.dashboard import Server

from . import crowd, heaviest
from .client import Client
from .harness import Options, Row, agree, seconds, size, times

PAUSE = 5
"""The seconds for which a visitor looks at a result, on average."""


def run(options: Options) -> Iterator[Row]:
    with crowd.server() as server:
        yield from _crowded(server, 4, 10) if options.quick else _crowded(server, 20, 60)
        yield _on_one_link(server.port, 4 if options.quick else 30)
        yield _beside_compare(server.port, 2 if options.quick else 5)
        agree("Traceback" not in server.log, server.log)
    yield from heaviest.rows(options)


def _crowded(server: Server, count: int, duration: int) -> Iterator[Row]:
    process = psutil.Process(server.process.pid)
    crowd.together(server.port, 1, lambda visitor: len(visitor.views) < 3)
    before = peak = process.memory_info().rss
    end = time.monotonic() + duration
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(crowd.together, server.port, count, lambda v: not v.views or time.monotonic() < end, PAUSE)
        while not work.done():
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    visitors = work.result()
    time.sleep(2 * crowd.STAY)
    after = process.memory_info().rss

    agree(all(visitor.seen == {visitor.number} for visitor in visitors), "A visitor was sent another's data.")
    waits = [wait for visitor in visitors for wait in visitor.waits]
    yield Row(
        f"{count} visitors change settings on their own uploads for {duration} s",
        f"{len(waits):,} views; nine in ten whole within {seconds(float(np.quantile(waits, 0.9)))}",
        f"median {seconds(statistics.median(waits))}",
    )
    yield Row(
        "The server's memory meanwhile",
        f"{size(before)} before, {size(after)} after they left",
        f"{size(peak)} at most",
    )
    for visitor in visitors[:3]:
        agree(visitor.alone(server.port).views == visitor.views, f"Visitor {visitor.number} sees otherwise alone.")


def _on_one_link(port: int, count: int) -> Row:
    """Each link has a new seed, so that nothing comes from the cache."""

    def wait(seed: int) -> float:
        started = time.perf_counter()
        with Client(port) as client:
            client.visit(seed=seed)
            agree(not client.errors(), str(client.errors()))
        return time.perf_counter() - started

    _, alone = wait(1000), wait(1001)
    with ThreadPoolExecutor(count) as pool:
        waits = list(pool.map(wait, [1002] * count))
    measured = f"median {seconds(statistics.median(waits))}, against {seconds(alone)} for one alone"
    return Row(f"{count} visitors open one link to digits at once", measured, f"all whole after {seconds(max(waits))}")


def _beside_compare(port: int, views: int) -> Row:
    """Each view has a new seed, so that none comes from the cache."""
    with ThreadPoolExecutor(1) as pool, Client(port) as explorer, Client(port) as comparer:

        def median_wait(first_seed: int) -> float:
            waits = []
            for seed in range(first_seed, first_seed + views):
                time.sleep(1)  # Compare takes the cores back meanwhile.
                waits.append(explorer.visit(seed=seed))
            return statistics.median(waits)

        explorer.visit()
        usual = median_wait(1)
        comparer.visit("compare", methods="all", runs=100)
        grid = pool.submit(comparer.click, "Compute")
        time.sleep(5)
        beside = median_wait(100)
        agree(not grid.done(), "Compare ended too soon to be in the way.")
    work = "Explore on digits, while another visitor runs Compare's full grid"
    return Row(work, f"{seconds(beside)} against {seconds(usual)}", times(beside / usual))
