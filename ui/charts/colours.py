"""A class keeps one colour everywhere, and so does a score."""

import zlib
from collections.abc import Sequence

import assortlab as al

NEUTRAL = "#828c99"


def class_colours(classes: Sequence[str]) -> dict[str, str]:
    return dict(zip(classes, al.distinct_colours(len(classes)), strict=True))


def score_colour(score: str) -> str:
    """Grey for no reweighting. A score keeps its colour under any power and floor."""
    name = score.partition(":")[0]
    if name == "none":
        return NEUTRAL
    # Jaccard comes first, since most charts show it alone.
    names = list(dict.fromkeys(["jaccard", *(entry.name for entry in al.list_scores()[1:])]))
    place = names.index(name) if name in names else len(names) + zlib.crc32(name.encode()) % 8
    return al.distinct_colours(place + 1)[place]
