"""A damaged or unwritable store of compiled kernels costs a compilation, and nothing else."""

import errno
import importlib
import sys
from pathlib import Path

import pytest

INNER = "from assortlab._numba.jit import {kind}\n@{kind}\ndef scaled(x):\n    return {factor} * x\n"
OUTER = (
    "from assortlab._numba.jit import kernel\nfrom inner import scaled\n@kernel\ndef f(x):\n    return scaled(x) + 1\n"
)


@pytest.fixture
def start(tmp_path, monkeypatch):
    """As a new process would: returns f(10), and whether it came from the disk."""
    (tmp_path / "inner.py").write_text(INNER.format(kind="kernel", factor=2))
    (tmp_path / "outer.py").write_text(OUTER)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("numba.core.config.CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def start():
        importlib.import_module("assortlab._numba.cache")._file_digest.cache_clear()
        try:
            function = importlib.import_module("outer").f
            return function(10), bool(function.stats.cache_hits)
        finally:
            del sys.modules["outer"], sys.modules["inner"]

    return start


def flip_middle(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize("damage", [lambda content: b"", lambda content: content[:500], flip_middle])
def test_a_damaged_file_is_compiled_again_and_mended(start, tmp_path, damage):
    assert [start(), start()] == [(21, False), (21, True)]
    for path in tmp_path.rglob("*.nbc"):
        path.write_bytes(damage(path.read_bytes()))
    assert [start(), start()] == [(21, False), (21, True)]


@pytest.mark.parametrize("kind", ["kernel", "inlined"])
def test_a_change_to_a_called_part_in_another_file_is_noticed(start, tmp_path, kind):
    for factor in (2, 3):
        (tmp_path / "inner.py").write_text(INNER.format(kind=kind, factor=factor))
        assert start() == (10 * factor + 1, False)


def test_a_full_disk_leaves_no_half_file(start, tmp_path, monkeypatch):
    def fill(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill)
        assert start() == (21, False)
    assert not [*tmp_path.rglob("*.part"), *tmp_path.rglob("*.nbc")]
    assert start() == (21, False)
