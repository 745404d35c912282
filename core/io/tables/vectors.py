"""Columns whose cells each hold a list of numbers, such as an embedding."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..._utils.arrays import Floats
from ..._utils.odd_cells import are_few
from .cells import Column, is_blank, matches, with_gaps

_NUMBER = r"([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|nan)"
_MARKED = rf"{_NUMBER}(\s*[,;‖]\s*{_NUMBER})+"
_SPACED = rf"{_NUMBER}(\s+{_NUMBER})+"
_FRACTION = r"[-+]?\d*\.\d+([eE][-+]?\d+)?"
# Whole numbers between bare spaces are more often a phone number or an address.
_VECTOR = rf"^({_MARKED}|[\[(]\s*({_MARKED}|{_SPACED})\s*[\])]|{_FRACTION}(\s+{_NUMBER})+)$"


def of_lists(lists: pa.Array) -> Floats | None:
    """A row for each list of numbers, if all but a few have one length. Those, and gaps, are rows of NaN."""
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    if not lengths.any():
        return None
    width = int(np.bincount(lengths[lengths > 0]).argmax())
    fits, filled = lengths == width, int(np.count_nonzero(lengths))
    if width < 2 or 2 * fits.sum() <= filled or not are_few(filled - int(fits.sum()), filled):
        return None
    matrix = np.full((len(lists), width), np.nan, np.float32)
    values = lists.filter(fits).flatten().cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    with np.errstate(over="ignore"):
        matrix[fits] = values.reshape(-1, width)
    return np.where(np.isinf(matrix), np.nan, matrix)


def of_texts(texts: Column) -> Floats | None:
    """The same for cells such as "0.5, 1, 2" or "[0.5 1 2]"."""
    filled = texts.filter(~is_blank(texts))
    if not matches(filled[:: max(len(filled) // 20, 1)], _VECTOR).any():
        return None
    is_vector = matches(texts, _VECTOR)
    if not are_few(len(filled) - int(is_vector.sum()), len(filled)) or 2 * is_vector.sum() <= len(filled):
        return None
    bare = pc.utf8_trim(with_gaps(texts, ~is_vector), "[]() \r\n").combine_chunks()
    return of_lists(pc.split_pattern_regex(bare, r"\s*[,;‖]\s*|\s+"))
