"""Columns that were filled in after the class was known."""

import numpy as np
import pandas as pd
import pytest

import assortlab as al
from assortlab.labels import leaks

WHOLE = al.datasets.block_model(sizes=[200, 200, 200], degree=12, homophily=0.5)
LABELS, NODES = WHOLE.labels, WHOLE.node_count
KNOWN = np.random.default_rng(1).random(NODES) < 0.4
PARTLY = WHOLE.with_labels(np.where(KNOWN, LABELS, -1))
NOISE = np.random.default_rng(2).random(NODES)
SERIAL = np.arange(NODES).astype(str).astype(object)
FLAGGED = KNOWN & (LABELS == 0)


def with_column(values):
    return PARTLY.with_features(pd.DataFrame({"column": values, "noise": NOISE}))


@pytest.mark.parametrize(
    "values",
    [
        np.where(FLAGGED, "yes", "no"),
        np.where(FLAGGED, 1 + 100 * NOISE, 0),
        np.where(FLAGGED & (NOISE < 0.5), 1, 0),
        np.where(KNOWN, LABELS + 1 + NOISE, -1),
        np.where(KNOWN, WHOLE.label_names, "pending"),
        np.where(FLAGGED, 1, np.where(KNOWN | (NOISE < 0.6), 0, np.nan)),
        np.where(KNOWN, LABELS, np.nan),
    ],
)
def test_a_column_filled_in_afterwards_is_left_out_until_it_is_named(values):
    graph = with_column(values)
    assert list(graph.features.columns) == ["noise"] and "filled" in graph.unused_columns["column"]
    assert list(graph.with_features(["column"]).features.columns) == ["column"]


@pytest.mark.parametrize(
    "values", [LABELS == 0, (LABELS == 0) & (NOISE < 0.1), np.where(KNOWN, 2020 + NOISE // 0.3, 2024)]
)
def test_a_column_that_also_varies_among_the_rest_or_tells_nothing_is_kept(values):
    assert "column" in with_column(values).features.columns


@pytest.mark.parametrize(
    "values",
    [
        np.where(NOISE < 0.5, WHOLE.label_names, None),
        np.where(NOISE < 0.5, LABELS + NOISE, np.nan),
        np.where(LABELS == 2, "closed", "open"),
        np.where((LABELS == 2) ^ (NOISE < 0.02), 1, 0),
        "case " + SERIAL + " was closed as " + np.array(["fraud", "fine", "spam"], object)[LABELS],
        "note " + SERIAL + np.where(LABELS == 1, np.where(NOISE < 0.5, " banned", " removed"), " seen").astype(object),
    ],
)
def test_a_column_that_names_a_class_is_asked_about(values):
    assert "all but names the class" in with_column(values).screen_columns()["column"].warning


@pytest.mark.parametrize("seed", range(20))
def test_columns_of_noise_are_not(seed):
    random = np.random.default_rng(seed)
    count, shares = random.integers(5, 400), random.dirichlet([0.5] * 3)
    labels = random.choice(3, count, p=shares)
    texts = np.array([" ".join(random.choice(list("abcdefghijklmnop"), 5)) for _ in labels], object)
    for values in (random.random(count), np.where(random.random(count) < 0.7, np.nan, 1), texts):
        assert not leaks.names_a_class(values, labels)


def test_an_edge_column_that_names_a_class_is_found():
    one, other, random = LABELS[WHOLE.source], LABELS[WHOLE.target], np.random.default_rng(0)
    noise = random.random(len(one))

    def is_found(values):
        return leaks.edges_name_a_class(values.astype(float), WHOLE.source, WHOLE.target, PARTLY.labels)

    assert is_found(1 + (one == other)) and is_found(noise + ((one == 1) | (other == 1)))
    assert is_found(np.where(noise < 0.5, one, other))
    assert not is_found(noise) and not is_found(noise // 0.3) and not is_found(noise + 0.3 * (one == other))
    assert not is_found(np.ones(len(one)))
