"""Long work is bounded, and gives way."""

import threading
import time
from dataclasses import replace

import pandas as pd
import pytest

import assortlab as al
from tests.support.dashboard import until
from ui.server import internals, jobs


def test_work_past_the_time_limit_is_refused_before_it_starts(monkeypatch):
    monkeypatch.setenv("ASSORTLAB_JOB_SECONDS", "600")
    with jobs.job("Comparing", seconds=600, memory=0):
        pass
    with pytest.raises(al.InputError, match="allows 10 min"), jobs.job("Comparing", seconds=601, memory=0):
        pytest.fail("It started.")


def test_work_that_outlasts_its_estimate_is_stopped_at_the_limit(monkeypatch):
    monkeypatch.setenv("ASSORTLAB_JOB_SECONDS", "1")
    with pytest.raises(jobs.OutOfTime, match="Comparing was stopped"), jobs.job("Comparing", memory=0) as progress:
        until(lambda: progress(0, 1), seconds=30)


def test_the_limit_stops_the_library_too_where_it_reports_no_progress_and_is_in_no_job(monkeypatch):
    monkeypatch.setenv("ASSORTLAB_JOB_SECONDS", "0")
    karate = al.load("karate")
    with pytest.raises(jobs.OutOfTime, match="The work was stopped"), jobs.page_run():
        al.evaluate(karate, runs=2)


def test_a_job_reserves_the_memory_of_the_method_that_was_estimated(monkeypatch):
    graph, light = al.load("karate"), "prior-wvrn-relaxation"
    heavy = [replace(al.get_classifier(light), cost=lambda graph: al.Cost(memory=1e9))]
    monkeypatch.setenv("ASSORTLAB_WORK_MB", "500")
    with jobs.page_run():
        with jobs.job("Counting", seconds=jobs.estimate(graph, light)):
            pass
        with pytest.raises(al.InputError, match="MB of memory"):
            jobs.job("Walking", seconds=jobs.estimate(graph, heavy)).__enter__()


def test_work_waits_for_memory_and_is_refused_if_it_can_never_fit(monkeypatch):
    monkeypatch.setenv("ASSORTLAB_WORK_MB", "10")
    with pytest.raises(al.InputError, match="allows 10 MB"), jobs.job("Comparing", memory=10_000_001):
        pytest.fail("It started.")
    order = []

    def second():
        with jobs.job("Second", memory=6_000_000):
            order.append("second")

    other = threading.Thread(target=second)
    with jobs.job("First", memory=6_000_000), jobs.job("Inside the first", memory=6_000_000):
        other.start()
        time.sleep(0.3)
        order.append("first")
    other.join()
    assert order == ["first", "second"]


@pytest.mark.parametrize(
    ("seconds", "pause", "wanted"),
    [(0, 60, ["page", "long"]), (20, 60, ["page", "long"]), (0, 0.01, ["long", "page"]), (500, 60, ["long", "page"])],
)
def test_long_work_gives_way_to_much_shorter_work_but_not_for_ever(monkeypatch, seconds, pause, wanted):
    monkeypatch.setattr(jobs, "_LONGEST_PAUSE", pause)
    order = []

    def long_work():
        with jobs.page_run(), jobs.job("Comparing", seconds=1000, memory=0) as progress:
            progress(1, 2)
            order.append("long")

    other = threading.Thread(target=long_work)
    with jobs.job("A page", seconds=seconds, memory=0):
        other.start()
        other.join(timeout=0.5 if wanted[0] == "page" else 30)
        order.append("page")
    other.join()
    assert order == wanted


def test_long_work_does_not_give_way_to_a_run_that_waits_for_it(monkeypatch):
    monkeypatch.setattr(jobs, "_LONGEST_PAUSE", 60)

    def long_work():
        with jobs.job("Comparing", seconds=1000, memory=0) as progress:
            progress(1, 2)

    other = threading.Thread(target=long_work)
    with jobs.page_run(), jobs.waiting():
        other.start()
        other.join(timeout=30)
        assert not other.is_alive()


def test_work_that_reports_no_progress_still_shows_that_it_runs(monkeypatch):
    shown = []
    monkeypatch.setattr(jobs._Progress, "_show", lambda self, share, note: shown.append(note))
    with jobs.job("Predicting", memory=0):
        until(lambda: al.checkpoint() or shown, seconds=30)
    assert shown[0].endswith("s so far")


def test_a_download_ends_with_its_tab_and_at_the_time_limit(monkeypatch):
    is_open, table = [True], pd.DataFrame({"node": ["a"]})
    monkeypatch.setattr(internals, "this_tab", lambda: internals.Tab("tab", lambda: is_open[0], print))
    download = jobs.deferred(lambda: al.export.table_bytes(table))
    assert download() == b"node\na\n"
    monkeypatch.setenv("ASSORTLAB_JOB_SECONDS", "0")
    with pytest.raises(jobs.OutOfTime):
        download()
    is_open[0] = False
    with pytest.raises(al.Stopped, match="tab was closed"):
        download()


def test_a_job_outside_a_page_draws_nothing(monkeypatch):
    monkeypatch.setattr(jobs.st, "empty", lambda: pytest.fail("It made room for a bar."))
    with jobs.job("Reading the files", seconds=60, memory=0) as progress:
        progress(1, 2)


def test_work_of_a_few_seconds_gives_way_to_a_page_that_has_just_begun():
    page, work = jobs._Run(), jobs._Run(started=time.monotonic() - 3)
    assert work.length > jobs._MUCH_LONGER * page.length
    work.paused = 3
    assert work.length < jobs._MUCH_LONGER * page.length
