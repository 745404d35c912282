"""Ids that are one node although programs have written them differently."""

import unicodedata
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..._utils.arrays import Integers
from ..tables.cells import Column, flags, quoted

# pandas writes 7.0 in a column with a gap, R 1e+05, NumPy 7.000e+00, and a formatted spreadsheet 1,007.
_FLOAT = r"^(\d{1,15}\.0+|\d(\.\d+)?[eE]\+\d\d)$"
_GROUPED = r"^[1-9]\d{0,2}([,.'’ \x{a0}\x{202f}]\d{3})+$"
_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\u200b\ufeff\u00ad")


def usual_spellings(ids: Column, lists: Sequence[Integers]) -> tuple[Column, str] | None:
    """The ids with one spelling for each node, and a note; None if nothing changes.

    `lists` holds the places of each node table's ids. Spellings that one table lists side by side are two nodes.
    """
    changes = _whole_numbers(ids) or _invisible_differences(ids)
    if not changes:
        return None
    texts = ids.to_numpy()
    first = next(iter(changes))
    note = f"Ids such as {texts[first]!a} and {changes[first]!a} were read as one node."
    texts[list(changes)] = list(changes.values())
    if any(len(set(texts[listed])) < len(listed) for places in lists for listed in [np.unique(places[places >= 0])]):
        return None
    return pa.chunked_array([texts], pa.string()), note


def case_note(ids: Column) -> str | None:
    """Ids are text, so Ann and ann are two nodes; but the user may not have meant that."""
    lower = pc.utf8_rtrim(pc.utf8_lower(ids), ".")
    if lower.equals(ids) or len(counts := lower.value_counts()) == len(ids):
        return None
    twice = counts.field("values").filter(pc.greater(counts.field("counts"), 1))[0]
    one, other = ids.filter(pc.equal(lower, twice))[:2]
    return f"{quoted(one)} and {quoted(other)} were read as two nodes. Spell them alike if they are one."


def _whole_numbers(ids: Column) -> dict[int, str]:
    """Only if all ids are whole numbers, and some are written in two ways or in NumPy's."""
    if not len(places := np.flatnonzero(~flags(pc.ascii_is_decimal(ids)))):
        return {}
    others = ids.take(places)
    if not all(flags(pc.match_substring_regex(part, f"{_FLOAT}|{_GROUPED}")).all() for part in (others[:9], others)):
        return {}
    ungrouped = pc.replace_substring_regex(others, r"\D", "")
    is_float = flags(pc.match_substring_regex(others, _FLOAT)) & ~flags(pc.match_substring_regex(others, _GROUPED))
    values = [Decimal(text) for text in pc.if_else(is_float, others, ungrouped).to_pylist()]
    if any(value != value.to_integral_value() for value in values):
        return {}
    plain = [str(int(value)) for value in values]
    has_twin = pc.any(pc.is_in(ids, value_set=pa.array(plain))).as_py()
    return dict(zip(places.tolist(), plain, strict=True)) if has_twin or "e+" in others[0].as_py() else {}


def _invisible_differences(ids: Column) -> dict[int, str]:
    """An accent as a character of its own, or a no-break space. An id without a twin stays as it was written."""
    places = np.flatnonzero(~flags(pc.string_is_ascii(ids)))
    written = dict(zip(places.tolist(), ids.take(places).to_pylist(), strict=True))
    plain = {place: unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip() for place, text in written.items()}
    plain = {place: text for place, text in plain.items() if text != written[place]}
    if not plain:
        return {}
    twins = set(ids.filter(pc.is_in(ids, value_set=pa.array(plain.values()))).to_pylist())
    return {place: text for place, text in plain.items() if text in twins}
