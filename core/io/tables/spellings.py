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
from .cells import Column, as_text, chained, flags, is_blank, is_distinct, is_in, looked_up, matches
from .numbers import sample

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
    if not (changes := _whole_numbers(ids) or _invisible_differences(ids)):
        return None
    usual = looked_up(ids, chained([list(changes)]), chained([list(changes.values())]))
    if not all(is_distinct(usual.take(np.unique(places[places >= 0]))) for places in lists):
        return None
    return usual, "Ids such as {!a} and {!a} were read as one node.".format(*next(iter(changes.items())))


def caseless(ids: Column) -> Column:
    return pc.utf8_rtrim(pc.utf8_lower(ids), ".")


def _whole_numbers(ids: Column) -> dict[str, str]:
    """Plain spellings for ids such as 7.0, if all ids are whole numbers and one is spelt twice or with an exponent."""
    others = ids.filter(~flags(pc.ascii_is_decimal(ids)))
    if not (len(others) and all(matches(part, f"{_FLOAT}|{_GROUPED}").all() for part in (others[:9], others))):
        return {}
    texts = pc.if_else(matches(others, _GROUPED), pc.replace_substring_regex(others, r"\D", ""), others).to_pylist()
    plain = dict(zip(others.to_pylist(), (f"{Decimal(text).normalize():f}" for text in texts), strict=True))
    has_twin = "e+" in texts[0] or is_in(ids, [*plain.values()]).any()
    return plain if has_twin and all(map(str.isdecimal, plain.values())) else {}


def _invisible_differences(ids: Column) -> dict[str, str]:
    """Plain spellings for ids that differ from another only by a combining accent, a no-break space or the like."""
    written = ids.filter(~flags(pc.string_is_ascii(ids))).to_pylist()
    plain = {text: unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip() for text in written}
    twins = set(ids.filter(is_in(ids, [new for old, new in plain.items() if new != old])).to_pylist())
    return {old: new for old, new in plain.items() if new != old and new in twins}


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
        if matches(sample(ids), r"(?i)^\d+\.0+$|e\+\d\d$").any():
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
