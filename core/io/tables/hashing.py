"""A code for each distinct id in a long column.

Arrow's `dictionary_encode` does the same, but waits for memory at every cell and cannot be stopped. This hash table
is prefetched, which is several times as fast on millions of cells.
"""

import secrets
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from ... import limits
from ..._numba.jit import inlined, kernel, prefetch
from ..._numba.random import scramble
from ..._utils import parallel
from ..._utils.arrays import Array, Flags, Integers
from .cells import Column

_PIECE = 2**16
_AHEAD = 12
"""How many cells ahead the table is prefetched."""


def encode(cells: Column, where: str) -> tuple[pa.Array, Integers]:
    """The distinct texts in the order in which they first occur, and each cell's place among them."""
    most = min(len(cells), limits.NODES + 1 + _PIECE)
    # A record is a word with a text's code and length, and then the text in words of eight bytes.
    records = np.empty(2 * most + cells.nbytes // 8 + 1, np.uint64)
    # A slot holds the place of a record, or 0 if it is empty.
    slots = np.zeros(1 << (2 * most - 1).bit_length(), np.int32)
    # A new key each time, so that no file can be made to collide. The result does not depend on it.
    key = np.uint64(secrets.randbits(64))
    pieces = [chunk[part] for chunk in cells.chunks if len(chunk) for part in parallel.slices(len(chunk), _PIECE)]
    codes, texts = np.empty(len(cells), np.int32), []
    row, count, free = 0, 0, 1
    for piece, hashed in zip(pieces, parallel.stream(partial(_hashed, key=key), pieces), strict=True):
        is_new = np.zeros(len(piece), bool)
        count, free = _look_up(*hashed, slots, records, count, free, codes[row:], is_new)
        # One of the texts may be empty, which is no node.
        limits.check_nodes(count - 1, where, at_least=True)
        texts.append(piece.take(np.flatnonzero(is_new)))
        row += len(piece)
    return pa.concat_arrays(texts), codes


def _hashed(piece: pa.Array, key: np.uint64) -> tuple[Integers, Array, Array]:
    """Where each text starts, the eight bytes from each byte on as one word, and each text's hash."""
    _, offsets, data = piece.buffers()
    starts = np.frombuffer(offsets, np.int32)[piece.offset : piece.offset + len(piece) + 1]
    padded = np.concatenate([np.frombuffer(data, np.uint8)[starts[0] : starts[-1]], np.zeros(16, np.uint8)])
    words = np.ndarray(len(padded) - 7, np.uint64, padded, strides=(1,))
    starts, hashes = starts - starts[0], np.empty(len(piece), np.uint64)
    _hash(starts, words, key, hashes)
    return starts, words, hashes


@inlined
def _word(words: Any, at: Any, end: Any) -> Any:
    """The bytes from `at` on, with zeros in place of those from `end` on."""
    return words[np.uint64(at)] & (~np.uint64(0) >> np.uint64(8 * max(at + 8 - end, 0)))


@kernel(allocates=False)
def _hash(starts: Integers, words: Array, key: np.uint64, hashes: Array) -> None:
    for cell in range(len(hashes)):
        at, end = np.int64(starts[cell]), np.int64(starts[cell + 1])
        bits = key ^ np.uint64(end - at)
        while at < end:
            bits = scramble(bits, _word(words, at, end))
            at += 8
        hashes[cell] = bits


@inlined
def _holds(records: Any, record: int, words: Any, at: Any, end: Any) -> bool:
    differences = np.uint64(np.uint32(records[np.uint64(record)]) ^ np.uint32(end - at))
    while at < end and not differences:
        record += 1
        differences = records[np.uint64(record)] ^ _word(words, at, end)
        at += 8
    return not differences


@kernel(allocates=False)
def _look_up(
    starts: Integers,
    words: Array,
    hashes: Array,
    slots: Integers,
    records: Array,
    count: int,
    free: int,
    codes: Integers,
    is_new: Flags,
) -> tuple[int, int]:
    """Fill `codes` and `is_new` by linear probing. Returns the `count` of texts and the first `free` word."""
    mask, last = np.uint64(len(slots) - 1), len(hashes) - 1
    for cell in range(len(hashes)):
        prefetch(slots, hashes[min(cell + 2 * _AHEAD, last)] & mask)
        prefetch(records, slots[hashes[min(cell + _AHEAD, last)] & mask])
        at, end, slot = np.int64(starts[cell]), np.int64(starts[cell + 1]), hashes[cell] & mask
        while slots[slot] and not _holds(records, slots[slot], words, at, end):
            slot = (slot + np.uint64(1)) & mask
        if not slots[slot]:
            slots[slot], is_new[cell] = free, True
            records[free] = np.uint64((count << 32) | (end - at))
            count, free = count + 1, free + 1
            while at < end:
                records[free] = _word(words, at, end)
                at, free = at + 8, free + 1
        codes[cell] = records[slots[slot]] >> np.uint64(32)
    return count, free
