"""The cache of results: its keys, its bound, and whose entries are whose."""

import threading
import time
from dataclasses import replace

import numpy as np
import pytest

import assortlab as al
from ui.server import cache, visitor


@pytest.fixture
def be(monkeypatch):
    """Act as the visitor of this name, on a fresh cache of 10 MB."""
    monkeypatch.setenv("ASSORTLAB_CACHE_MB", "10")
    monkeypatch.setenv("ASSORTLAB_VISITOR_MB", "20")
    visitors = {}

    def be(name):
        chosen = visitors.setdefault(name, visitor.Visitor())
        monkeypatch.setattr(visitor, "current", lambda: chosen)
        return chosen

    cache._entries.cache_clear()
    be("ada")
    yield be
    cache._entries.cache_clear()


@cache.cached
def token(*arguments, progress=None, _hint=None):
    return object()


@cache.cached
def block(megabytes, number=0):
    return np.zeros(megabytes * 1_000_000, np.uint8)


def test_any_change_to_a_graph_is_another_key(be):
    graph = al.datasets.block_model(seed=1)
    weight, labels = graph.weight.copy(), graph.labels.copy()
    weight[len(weight) // 2] += 1e-9
    labels[7] = -1
    assert token(graph) is token(replace(graph), progress=print, _hint=3)
    assert len({token(graph), token(replace(graph, weight=weight)), token(graph.with_labels(labels))}) == 3


def test_one_value_in_a_large_array_is_noticed(be):
    values = np.zeros(1_000_000)
    before = token(values)
    values[777_777] = 1
    assert token(values) is not before
    assert len({token(1), token(1.0), token(True), token("1")}) == 4


def test_editing_a_plugin_invalidates(be, tmp_path):
    @cache.cached
    def total(graph):
        return al.edge_scores(graph, "mine").sum()

    graph, plugin = al.load("karate"), tmp_path / "plugin.py"
    try:
        for factor in (2, 3):
            plugin.write_text(f"import assortlab as al\nal.register_score('mine')(lambda e: e.weight * 0 + {factor})")
            al.plugins.load(plugin)
            assert total(graph) == factor * graph.edge_count
    finally:
        al.plugins.unload(plugin)


def test_results_are_shared_until_a_visitor_brings_data_of_their_own(be):
    public = token("public")
    bob = be("bob")
    cache.keep_private()
    assert token("public") is public
    secret = token("secret")
    assert token("secret") is secret
    be("ada")
    assert token.peek("secret") is None
    cache.forget(bob.name)
    be("bob")
    assert (token.peek("secret"), token.peek("public")) == (None, public)


def test_results_of_a_project_are_for_all_who_have_opened_it_and_go_with_it(be):
    be("ada").projects = frozenset({"staff"})
    result, cache.results["cell"] = token("of staff"), 1
    be("bob")
    assert (token.peek("of staff"), cache.results.get("cell")) == (None, None)
    be("bob").projects = frozenset({"staff", "other"})
    assert (token("of staff"), cache.results.get("cell")) == (result, 1)
    token("of both")
    cache.forget("staff")
    assert (token.peek("of staff"), token.peek("of both"), cache.results.get("cell")) == (None, None, None)


def test_the_oldest_results_make_room_and_a_large_one_is_its_visitors_own(be):
    for number in range(5):
        block(3, number)
    assert [block.peek(3, number) is not None for number in range(5)] == [False, False, True, True, True]
    assert block(8) is block(8)
    assert block(25) is not block(25)
    be("bob")
    assert block.peek(8) is None
    assert block.peek(3, 2) is not None


def test_what_is_derived_from_a_kept_graph_counts(be):
    @cache.cached
    def karate():
        return al.load("karate")

    graph = karate()
    before, model = cache._entries().currsize, np.zeros(2_000_000, np.uint8)
    graph.derived("a closure", lambda: lambda: model)
    cache.measure_again(visitor.current())
    assert cache._entries().currsize - before == pytest.approx(2e6, rel=0.01)


def test_sizes_count_shared_memory_once_and_text_in_full():
    numbers, words = np.zeros(1_000_000), np.array([f"{number:051}" for number in range(10_000)], dtype=object)
    assert cache.size_in_bytes({"all": numbers, "views": [numbers[:5], numbers[5:]]}) == pytest.approx(8e6, rel=0.01)
    assert cache.size_in_bytes(words) == pytest.approx(10_000 * 104, rel=0.1)


def test_simultaneous_askers_compute_once(be):
    calls = []

    @cache.cached
    def slow():
        calls.append(time.sleep(0.3))

    threads = [threading.Thread(target=slow) for _ in range(4)]
    for act in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            act(thread)
    assert len(calls) == 1
