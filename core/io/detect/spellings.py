"""Ids that are one node, or may be, although programs and people have written them differently."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..._utils.arrays import Integers
from ...errors import quoted
from ..tables.cells import Column, as_text, first_repeated, flags, is_blank, is_in, looked_up, matches

# pandas writes 7.0 in a column with a gap, R 1e+05, NumPy 7.000e+00, and a formatted spreadsheet 1,007.
_FLOAT = r"^(\d{1,15}\.0+|\d(\.\d+)?[eE]\+\d\d)$"
_GROUPED = r"^[1-9]\d{0,2}([,.'’ \x{a0}\x{202f}]\d{3})+$"
_NUMBERED = r"^(?P<prefix>\D*)(?P<digits>\d{1,16})$"
# What is left of an id without its prefix or its suffix.
_AFFIXES = (r"^.*\PN(\pN+)$", r"^.*[:/._#|-](.+)$", r"^(.+?)[@.(].*$")
_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\u200b\ufeff\u00ad")
# A Chinese or Japanese keyboard types ASCII at full width.
_INVISIBLE |= {0x3000: 0x20} | {code + 0xFEE0: code for code in range(0x21, 0x7F)}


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


def caseless(ids: Column) -> Column:
    return pc.utf8_rtrim(pc.utf8_lower(ids), ".")


def case_note(ids: Column) -> str | None:
    """Ids are text, so Ann and ann are two nodes; but the user may not have meant that."""
    if (lower := caseless(ids)).equals(ids) or (twice := first_repeated(lower)) is None:
        return None
    one, other = ids.filter(pc.equal(lower, twice))[:2]
    return f"{quoted(one)} and {quoted(other)} were read as two nodes. Spell them alike if they are one."


def _whole_numbers(ids: Column) -> dict[int, str]:
    """Only if all ids are whole numbers, and some are written in two ways or in NumPy's."""
    if not len(places := np.flatnonzero(~flags(pc.ascii_is_decimal(ids)))):
        return {}
    others = ids.take(places)
    if not all(matches(part, f"{_FLOAT}|{_GROUPED}").all() for part in (others[:9], others)):
        return {}
    ungrouped = pc.replace_substring_regex(others, r"\D", "")
    is_float = matches(others, _FLOAT) & ~matches(others, _GROUPED)
    values = [Decimal(text) for text in pc.if_else(is_float, others, ungrouped).to_pylist()]
    if any(value != value.to_integral_value() for value in values):
        return {}
    plain = [str(int(value)) for value in values]
    has_twin = is_in(ids, plain).any()
    return dict(zip(places.tolist(), plain, strict=True)) if has_twin or "e+" in others[0].as_py() else {}


def _invisible_differences(ids: Column) -> dict[int, str]:
    """A separate accent, a no-break space or a full-width letter. An id without a twin stays as it was written."""
    places = np.flatnonzero(~flags(pc.string_is_ascii(ids)))
    written = dict(zip(places.tolist(), ids.take(places).to_pylist(), strict=True))
    plain = {place: unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip() for place, text in written.items()}
    plain = {place: text for place, text in plain.items() if text != written[place]}
    twins = set(ids.filter(is_in(ids, [*plain.values()])).to_pylist())
    return {place: text for place, text in plain.items() if text in twins}


def look_alikes(ids: Column, nodes: Column) -> Iterator[Column]:
    """The ids, with those that are none of the nodes replaced by unmatched nodes that look like them."""
    unlisted, unused = nodes.filter(~is_in(folded(nodes), folded(ids))), ids.filter(~is_in(folded(ids), folded(nodes)))
    if not (len(unlisted) and len(unused)):
        return
    theirs, ours, half = _bare(unlisted), _bare(unused), min(len(unlisted), len(unused)) / 2
    # All ids start with the letters that the first and the last one share.
    extremes = ("\n".join(pc.min_max(side).as_py().values()) for side in (unlisted, unused))
    prefixes = [f"^{start[1]}(.+)$" for both in extremes if (start := re.match(r"([A-Za-z]+).*\n\1", both))]
    # An affix is lost on one side only, and must explain half of the misses, since short stems agree by chance.
    pairs = [(theirs, ours, 1.0)]
    for affix in (*_AFFIXES, *prefixes):
        one, other = (pc.replace_substring_regex(side, affix, r"\1") for side in (unlisted, unused))
        pairs += [] if one.equals(unlisted) else [(_bare(one), ours, half)]
        pairs += [] if other.equals(unused) else [(theirs, _bare(other), half)]
    for one, other, least in pairs:
        if is_in(other, one).sum() >= least:
            yield looked_up(ids, unused, looked_up(other, one, unlisted, unused))


def folded(ids: Column) -> Column:
    """Ids in the form in which they are equal without asking: in lower case, with accents alike, and 7.0 as 7."""
    if flags(pc.string_is_ascii(ids := _without_floats(ids))).all():
        return pc.ascii_lower(ids)
    return pc.utf8_lower(pc.utf8_normalize(ids, "NFKD"))


def _without_floats(ids: Column) -> Column:
    with suppress(pa.ArrowInvalid):
        if matches(ids[:100], r"(?i)^\d+\.0+$|e\+\d\d$").any():
            return as_text(ids.cast(pa.float64()))
    return ids


def _bare(ids: Column) -> Column:
    """Without leading zeros, accents and punctuation."""
    digits = pc.replace_substring_regex(folded(ids), r"(^|\PN)0+(\pN)", r"\1\2")
    bare = pc.replace_substring_regex(digits, r"[^\pL\pN]", "")
    return pc.if_else(pc.equal(bare, ""), ids, bare)


def numbering(ids: Column) -> tuple[str | None, Integers]:
    """The prefix and the numbers of ids such as 7, n7 or P007, if all are of one such kind; or else None."""
    ids = ids.filter(~is_blank(ids))
    if not len(ids) or not matches(ids[:100], _NUMBERED).all():
        return None, np.zeros(0, int)
    prefix, digits = pc.extract_regex(ids, _NUMBERED).flatten()
    is_one_kind = not digits.null_count and len(prefix.unique()) == 1
    return prefix[0].as_py() if is_one_kind else None, digits.drop_null().cast(pa.int64()).to_numpy()


def shifted(ids: Column, step: int) -> Column:
    prefix, digits = pc.extract_regex(_without_floats(ids), _NUMBERED).flatten()
    width = pc.max(pc.binary_length(digits.filter(pc.starts_with(digits, "0")))).as_py() or 0
    moved = pc.ascii_lpad(pc.add(digits.cast(pa.int64()), step).cast(pa.string()), width, "0")
    return pc.coalesce(pc.binary_join_element_wise(prefix, moved, ""), ids)
