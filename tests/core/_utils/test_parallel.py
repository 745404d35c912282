"""Array work that is shared between threads gives what NumPy gives."""

import numpy as np
import pytest

from assortlab._utils import parallel


@pytest.mark.parametrize("threads", [1, 2, 3, 7])
@pytest.mark.parametrize("count", [0, 1, 200_000, 200_001, 900_001])
def test_sorting_and_taking_agree_with_numpy(monkeypatch, threads, count):
    monkeypatch.setenv("ASSORTLAB_THREADS", str(threads))
    random = np.random.default_rng(count)
    values, places = random.integers(1000, size=count), random.permutation(count).astype(np.int32) - 1
    assert np.array_equal(parallel.taken(values, places), values[places])
    expected = np.sort(values)
    parallel.sort(values)
    assert np.array_equal(values, expected)
