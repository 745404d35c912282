"""A class keeps one colour everywhere, and so does a score."""

import zlib
from collections.abc import Sequence

import assortlab as al

NEUTRAL = "#828c99"


def class_colours(classes: Sequence[str]) -> dict[str, str]:
    return dict(zip(classes, al.distinct_colours(len(classes)), strict=True))


def score_colour(score: str) -> str:
    """Grey for no reweighting. A score keeps its colour under any options."""
    name = score.partition(":")[0]
    if name == "none":
        return NEUTRAL
    # These come first, since most charts show one of them alone.
    names = list(dict.fromkeys(["jaccard", "equivalence", "best", *(entry.name for entry in al.list_scores()[1:])]))
    place = names.index(name) if name in names else len(names) + zlib.crc32(name.encode()) % 8
    return al.distinct_colours(place + 1)[place]


def series_colours(by: str | None, names: Sequence[str]) -> dict[str, str]:
    """For a chart's series, which are the values of the column `by`."""
    if by == "score":
        return {name: score_colour(name) for name in names}
    if by == "classifier" and set(names) <= set(al.paper2.METHODS):
        names = al.paper2.METHODS
    if by is None and len(names) == 2:
        # Before and after, or a baseline and a result.
        return dict(zip(names, (NEUTRAL, *al.distinct_colours(1)), strict=True))
    return class_colours(names)
