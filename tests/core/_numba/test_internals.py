"""What we assume of numba's internals. A failure here means that `_numba/internals.py` must follow a new release."""

import re

import numba
import numpy as np
import pytest

from assortlab._numba import internals
from assortlab._numba.jit import kernel
from tests.support.dashboard import ROOT


def test_no_other_module_reaches_into_numba():
    # The events are documented.
    private = re.compile(
        r"numba\.(core(?!\.event| import event$)|np|cpython)\b|\b_nrt\b|no_c\w+_wrapper|\.make_array\(", re.M
    )
    files = [path for folder in ("core", "ui", "pages") for path in (ROOT / folder).rglob("*.py")]
    found = [path.relative_to(ROOT).as_posix() for path in files if private.search(path.read_text("utf-8"))]
    assert found == ["core/_numba/internals.py"]


def test_numba_saves_to_our_store_and_loads_from_it():
    class Store(dict):
        load, save = dict.get, dict.__setitem__

    def double(x):
        return 2 * x

    store, hits = Store(), []
    for _ in range(2):
        compiled = numba.njit(double)
        internals.attach_store(compiled, lambda stem: store)
        assert compiled(21) == 42
        hits.append(sum(compiled.stats.cache_hits.values()))
    assert hits == [0, 1], "numba no longer goes through Dispatcher._cache and FunctionCache._cache_file"
    assert len(store) == 1


def test_the_option_against_allocation_still_acts():
    with pytest.raises(Exception, match=r"NRT|Only accept returning of array"):
        kernel(lambda: np.zeros(3), allocates=False)()


def test_the_helpers_that_we_emit_instructions_with_exist():
    used = {
        name
        for path in (ROOT / "core").rglob("*.py")
        for name in re.findall(r"cgutils\.(\w+)", path.read_text("utf-8"))
    }
    assert used and all(hasattr(internals.cgutils, name) for name in used)
