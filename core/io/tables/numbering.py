"""Numbering ids, which is most of the work of reading a large file."""

import threading
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ..._utils import parallel
from ..._utils.arrays import Array, Integers
from .cells import Column, as_text, blocks, text_bytes

_LONGEST_KEY = 64
_POWERS = 10 ** np.arange(1, 9)
Numbered = tuple[pa.StringArray, Integers]
"""The sorted ids, and the number that each of the three ways below has written into `numbers` for their cells."""


def number_ids(columns: Sequence[Column], where: str = "The graph") -> tuple[Column, list[Integers]]:
    """The distinct ids in these columns as sorted text, and each cell's place among them. "" counts as an id."""
    cells = pa.chunked_array([chunk for column in columns for chunk in as_text(column).chunks], pa.string())
    places = np.empty(len(cells), np.int32)
    ids, numbers = _by_value(cells, places) or _by_key(cells, places, where) or _by_dictionary(cells, places)
    limits.check_nodes(len(ids) - (ids[:1].to_pylist() == [""]), where)
    rank = np.empty(int(numbers.max(initial=0)) + 1, np.int32)
    rank[numbers] = np.arange(len(numbers), dtype=np.int32)
    parallel.run(lambda rows: np.copyto(places[rows], rank.take(places[rows])), blocks(len(places)))
    return pa.chunked_array([ids]), np.split(places, np.cumsum([len(column) for column in columns])[:-1])


def _by_value(cells: Column, numbers: Integers) -> Numbered | None:
    """Small whole numbers stand for themselves, if that loses nothing: 007 is not 7."""
    used = np.zeros(min(50 * len(cells), 2**26) + 1, bool)

    def fill(rows: slice) -> bool:
        texts = cells[rows].combine_chunks()
        try:
            numbers[rows] = values = texts.cast(pa.uint32()).to_numpy()
        except pa.ArrowInvalid:
            return False
        offsets, data = text_bytes(texts)
        if values.max() >= len(used) or np.any((data.take(offsets[:-1]) <= ord("0")) & (np.diff(offsets) > 1)):
            return False
        used[values.astype(np.intp)] = True
        return True

    if not (len(cells) and fill(slice(0, 100)) and all(parallel.run(fill, blocks(len(cells))))):
        return None
    values = np.flatnonzero(used)
    # In the order of their text, 10 before 9.
    digits = np.searchsorted(_POWERS, values, side="right")
    values = values[np.argsort(values * 10 ** (9 - digits) + digits)]
    return pa.array(values).cast(pa.string()), values


def _by_key(cells: Column, numbers: Integers, where: str) -> Numbered | None:
    longest = max(parallel.run(lambda rows: _key_length(cells[rows]), blocks(len(cells))))
    return _KeyTable(longest, len(cells), where).number(cells, numbers) if longest <= _LONGEST_KEY else None


def _by_dictionary(cells: Column, numbers: Integers) -> Numbered:
    encoded = cells.dictionary_encode()
    np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks], out=numbers)
    ids = encoded.chunks[-1].dictionary
    order = pc.sort_indices(ids).to_numpy()
    return ids.take(order), order


def _key_length(cells: Column) -> int:
    """Keys are padded with zero bytes, so no length will do for an id that holds one."""
    parts = [text_bytes(chunk) for chunk in cells.chunks if len(chunk)]
    return max([1, *(int(np.diff(offsets).max()) if data.all() else _LONGEST_KEY + 1 for offsets, data in parts)])


class _KeyTable:
    """A hash table of ids padded to one length, probed for a whole block of cells at a time.

    Arrow's own table waits for memory at each cell, and takes several times as long as parsing the file.
    """

    def __init__(self, length: int, cells: int, where: str) -> None:
        self._width, self._where = -(-length // 8) * 8, where
        capacity = min(cells, limits.NODES + 1 + blocks(cells)[0].stop)
        self._slots = np.zeros(2 ** (capacity * 3 // 2 + 1).bit_length(), np.int32)
        self._keys = np.empty((capacity + 1, self._width // 8), np.uint64)
        # An empty slot points to key 0, which is not UTF-8 and so equals no id.
        self._keys[0], self._count = 2**64 - 1, 1
        self._masks = (np.tri(self._width + 1, self._width, -1, np.uint8) * 255).view(np.uint64)
        # The result does not depend on these, and no file can be made to collide under them.
        self._factors = np.random.default_rng().integers(2**64, size=self._width // 8, dtype=np.uint64) | 1
        self._adding = threading.Lock()

    def number(self, cells: Column, numbers: Integers) -> Numbered:
        def fill(rows: slice) -> None:
            numbers[rows] = self._find_or_add(self._padded(cells[rows].combine_chunks()))

        parallel.run(fill, blocks(len(cells)) if len(cells) else [])
        keys = self._keys[1 : self._count]
        order = _sorted_order(keys.view(">u8").astype(np.uint64))
        return pa.array(keys[order].view(f"S{self._width}").ravel(), pa.binary()).cast(pa.string()), order + 1

    def _padded(self, texts: pa.StringArray) -> Array:
        offsets, data = text_bytes(texts)
        data = np.concatenate([data, np.zeros(self._width, np.uint8)])
        windows: Array = np.ndarray(len(data) - self._width + 1, f"V{self._width}", data, strides=(1,))
        keys = windows[offsets[:-1]].view(np.uint64).reshape(len(texts), -1)
        keys &= self._masks.take(np.diff(offsets), axis=0)
        return keys

    def _find_or_add(self, keys: Array) -> Integers:
        hashes = np.zeros(len(keys), np.uint64)
        for word, factor in zip(keys.T, self._factors, strict=True):
            hashes += word
            hashes ^= hashes >> 32
            hashes *= factor
        slots = (hashes >> (65 - len(self._slots).bit_length())).view(np.int64)
        numbers = self._slots.take(slots)
        rows = self._differing(numbers, keys)
        while len(rows):
            # A key that met another key moves on to the next slot; one that met an empty slot claims it.
            slots[rows] = (slots[rows] + (numbers[rows] > 0)) & (len(self._slots) - 1)
            if len(claiming := rows[self._slots.take(slots[rows]) == 0]):
                self._add(slots[claiming], keys.take(claiming, axis=0))
            numbers[rows] = found = self._slots.take(slots[rows])
            rows = rows[self._differing(found, keys.take(rows, axis=0))]
        return numbers

    def _differing(self, numbers: Integers, keys: Array) -> Integers:
        first, *others = (self._keys.take(numbers, axis=0) != keys).T
        for word in others:
            first = first | word
        return np.flatnonzero(first)

    def _add(self, slots: Integers, keys: Array) -> None:
        """Give each of these slots that is still empty to one of the keys that claim it."""
        claims = np.sort(slots << 32 | np.arange(len(slots)))
        claims = claims[np.diff(claims >> 32, prepend=-1) > 0]
        with self._adding:
            claims = claims[self._slots.take(claims >> 32) == 0]
            start, self._count = self._count, self._count + len(claims)
            limits.check_nodes(self._count - 2, self._where, at_least=True)
            # The key first, since other threads read without the lock.
            self._keys[start : self._count] = keys.take(claims & (2**32 - 1), axis=0)
            self._slots[claims >> 32] = np.arange(start, self._count, dtype=np.int32)


def _sorted_order(words: Array) -> Integers:
    """As np.lexsort by the first column and then the next, but with the far faster unstable sort."""
    key = words[:, 0]
    for word in words.T[1:]:
        key = np.unique(key, return_inverse=True)[1] << 32 | np.unique(word, return_inverse=True)[1]
    return np.argsort(key)
