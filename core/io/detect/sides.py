"""Whether the two ends of an edge are two kinds of things, each numbered on its own."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from ...errors import listed, quoted
from ..tables import names
from ..tables.cells import flags
from ..tables.network import EdgeList, membership
from ..tables.problems import Question
from .rules import Finding, Guess

MOSTLY_RETURNED = 0.5
"""If this share of the pairs is listed in both directions, the two sides are the same nodes."""
_OF_THE_SAME_KIND = re.compile(
    "friend|neighbo|partner|contact|follow|peer|other|alter|whom|mate|colleague|manager|reportsto|parent|cite|next|^to|^end"
)


@dataclass
class Sides:
    edges: EdgeList

    @property
    def titles(self) -> tuple[str, ...]:
        return self.edges.ends or ()

    @cached_property
    def shared(self) -> list[str]:
        """The first few whole numbers that stand on both sides."""
        edges, count = self.edges, len(self.edges.ids)
        on_both = membership(count, [edges.source]) & membership(count, [edges.target])
        return edges.ids.filter(on_both & flags(pc.ascii_is_decimal(edges.ids)))[:3].to_pylist()

    def question(self) -> Question:
        doubt = (
            f"{self.edges.table.name}: {listed(self.titles)} both hold numbers such as {quoted(self.shared[0])}. "
            "Is that one node, or are these two kinds of things, each numbered on its own?"
        )
        return Question(doubt, "two_mode", {"One node": False, "Two kinds of things": True})


def declared_by_konect(case: Sides) -> Finding[bool] | None:
    return Finding(True, "the file declares it") if re.match(r"% *bip", case.edges.table.comment) else None


def no_names_of_kinds(case: Sides) -> Finding[bool] | None:
    if case.edges.table.header is None or any(len(title) < 2 or names.is_made_up(title) for title in case.titles):
        return Finding(False, "no header names two kinds")
    return None


def names_of_one_kind(case: Sides) -> Finding[bool] | None:
    """Such as from and to, user1 and user2, or user and friend."""
    one, other = (re.sub(r"\d+|(?<=..)[abxy]$", "", names.key(title)) for title in case.titles)
    if names.end_pairs(case.titles) or one == other or any(map(_OF_THE_SAME_KIND.search, (one, other))):
        return Finding(False, "the header names two ends of one kind")
    return None


def no_number_on_both_sides(case: Sides) -> Finding[bool] | None:
    return None if case.shared else Finding(False, "no number stands on both sides")


def pairs_are_returned(case: Sides) -> Finding[bool] | None:
    edges, count = case.edges, np.int64(len(case.edges.ids))
    there, back = edges.source * count + edges.target, edges.target * count + edges.source
    if np.mean(np.isin(there, back) & (there != back)) >= MOSTLY_RETURNED:
        return Finding(False, "most pairs are listed in both directions")
    return None


IS_TWO_MODE: Guess[Sides, bool] = Guess(
    [declared_by_konect],
    [no_names_of_kinds, names_of_one_kind],
    [no_number_on_both_sides],
    [pairs_are_returned],
    ask=Sides.question,
)
