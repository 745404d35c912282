"""Which two columns of a table hold the ends of its edges."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, pairwise
from typing import NamedTuple, TypeAlias

from ...errors import InputError, counted, listed, quoted
from ..options import Options
from ..tables import names
from ..tables.cells import Column, is_in
from ..tables.numbers import distinct_cells, has_fractions, is_date, is_key, is_time, mostly_numbers
from ..tables.problems import Question
from ..tables.table import Table
from .rules import Finding, Guess

Pair: TypeAlias = tuple[str, str]

COLUMNS_COMPARED = 12
LISTED = 0.9
"""The node table lists a column if it has this share of its values."""
JOINED = 0.4
"""Two columns are joined if they have this share of their values in common, or each names this share of the nodes."""
CLEARLY_MORE = 1.25
"""A pair of columns must fit better than another by this factor to beat it."""
BEYOND_CHANCE = 8
"""Two columns seldom have this many values in common by chance."""
SURVEY_OVERLAP = 0.5
"""In a survey, at least this share of the people both answer and are named in an answer."""


class Fit(NamedTuple):
    """Two columns read as the ends, and how well they join each other and the node table."""

    columns: Pair
    size: int
    """The number of distinct values in both."""
    shared: int
    listed: float
    """The least share of either column's values that the node table lists."""
    cover: float
    """The least share of the node table that either column names."""

    @property
    def overlap(self) -> float:
        return self.shared / self.size

    @property
    def support(self) -> float:
        return max(self.overlap, self.cover)

    def beats(self, other: "Fit") -> bool:
        # In a small table, chance gives a value or two more.
        shares_more = self.shared > (CLEARLY_MORE * other.shared + 2 if other.shared else 0)
        overlaps_more = self.shared >= BEYOND_CHANCE and self.overlap > CLEARLY_MORE * other.overlap
        return self.support >= JOINED and (shares_more or overlaps_more)


def _merit(fit: Fit) -> tuple[bool, bool, float]:
    return fit.listed >= LISTED, fit.shared >= BEYOND_CHANCE, fit.overlap + fit.cover


def fits(table: Table, pairs: Iterable[Pair], known: Column | None) -> list[Fit]:
    values = cache(lambda name: distinct_cells(table.columns[name]))
    found = cache(lambda name: 0 if known is None else len(known.filter(is_in(known, list(values(name)))).unique()))
    # `distinct_cells` looks at no more rows than this.
    most = max(min(len(known or ()), len(table), 20_000), 1)
    return [
        Fit(
            columns=(one, other),
            size=max(len(values(one) | values(other)), 1),
            shared=len(values(one) & values(other)),
            listed=min(found(name) / max(len(values(name)), 1) for name in (one, other)),
            cover=min(found(one), found(other)) / most,
        )
        for one, other in pairs
    ]


@dataclass
class Columns:
    """A table whose header is settled. `known` holds the ids of the node table."""

    table: Table
    known: Column | None

    @cached_property
    def named(self) -> list[Pair]:
        """The pairs that the header calls the ends."""
        table, pairs = self.table, names.end_pairs(list(self.table.columns))
        if pairs and len(table.columns) > 3 and is_date(table.columns[pairs[0][0]]):
            # "from" and "to" are the dates of a period.
            pairs = names.end_pairs([name for name in table.columns if name not in pairs[0]])
        if len(pairs) < 2:
            return pairs
        # Of "from type" and "from name", the nodes are those that the node table lists, or else the more numerous.
        found = fits(table, pairs, self.known)
        found = [fit for fit in found if fit.listed] or found
        return [fit.columns for fit in found if 2 * fit.size >= max(other.size for other in found)]

    @cached_property
    def usable(self) -> list[str]:
        """The columns that could hold nodes. Each test is waived if it would leave fewer than two."""
        table = self.table
        usable = table.filled()[:50] if len(table) else list(table.columns)
        for is_unlikely in (
            lambda name: name in table.untitled(),
            lambda name: names.first_named([name], (*names.WEIGHTS, *names.TIMES)),
            lambda name: has_fractions(table.columns[name]),
            lambda name: name in self._times,
        ):
            if len(usable) > 2 and len(likely := [name for name in usable if not is_unlikely(name)]) >= 2:
                usable = likely
        if len(usable) < 2:
            remedy = "Separate the two ends of an edge with commas, semicolons, tabs or spaces"
            raise InputError(f"{table.name} has fewer than two columns. {remedy}.")
        return usable

    @cached_property
    def _times(self) -> list[str]:
        """Columns that look like times. Phone numbers do too, but they recur in another column or in the node table."""
        table = self.table
        times = [name for name in table.filled()[:50] if is_time(table, name) and names.key(name) not in names.TIMES]
        return [] if any(fit.shared or fit.listed for fit in fits(table, pairwise(times), self.known)) else times

    @cached_property
    def fits(self) -> list[Fit]:
        return fits(self.table, self.named or combinations(self.usable[:COLUMNS_COMPARED], 2), self.known)

    @property
    def first(self) -> Fit:
        return self.fits[0]

    @cached_property
    def others(self) -> list[Fit]:
        """The likeliest first."""
        return sorted(self.fits[1:], key=_merit, reverse=True)

    @cached_property
    def starts_with_key(self) -> bool:
        return is_key(self.table.columns[self.first.columns[0]])

    @property
    def is_survey(self) -> bool:
        return self.starts_with_key and self.first.overlap >= SURVEY_OVERLAP

    @cached_property
    def first_are_alike(self) -> bool:
        """Whether the first two are both numbers, or both not."""
        return len({mostly_numbers(self.table.columns[name]) for name in self.first.columns}) == 1

    @cached_property
    def rivals(self) -> list[Fit]:
        """The pairs that fit better than the first. A survey's further answers do not count: `targets.py` has those."""
        first, best = self.first, self.others[0]
        rivals = [fit for fit in self.others if fit.beats(first)]
        rivals = [fit for fit in rivals if not (self.is_survey and fit.columns[0] == first.columns[0])]
        # A first column that only numbers the rows shares small numbers with any other, so its fit proves nothing.
        return [best, *rivals] if self.starts_with_key and best.listed >= LISTED > first.listed else rivals

    def best_unless_close(self, evidence: str) -> Finding[Pair] | Question:
        best, *rest = self.others
        is_close = any(fit.listed >= best.listed and CLEARLY_MORE * fit.support > best.support for fit in rest)
        return self.question() if is_close else Finding(best.columns, evidence)

    def question(self) -> Question:
        likeliest = [*self.rivals[:3], self.first] if self.rivals else sorted(self.fits, key=_merit, reverse=True)[:4]
        offered = {listed(fit.columns): fit for fit in [*likeliest, self.first]}
        counts = "; ".join(f"{title} share {counted(fit.shared, 'id')}" for title, fit in offered.items())
        answers = {title: {"source": fit.columns[0], "target": fit.columns[1]} for title, fit in offered.items()}
        if self.is_survey:
            source, *targets = self.usable
            answers[f"{quoted(source)} and all the others"] = {"source": source, "target": "+".join(targets)}
        return Question(f"{self.table.name}: which columns hold the two nodes? {counts}.", "source", answers)


def named_by_the_header(case: Columns) -> Finding[Pair] | None:
    if len(case.named) == 1 or (case.named and case.known is None):
        return Finding(case.named[0], "the header calls them so")
    return None


def one_column_of_nodes(case: Columns) -> Question | None:
    if len(case.usable) == 2 and (odd := names.first_named(case.usable, ("weight", "date", "time", "timestamp"))):
        doubt = f"{case.table.name} has no second column of nodes, unless {quoted(odd)} is one."
        return Question(doubt, "source", case.usable)
    return None


def ids_and_their_attributes(case: Columns) -> Question | None:
    if case.known is not None or names.key(case.usable[0]) not in ("id", "nodeid") or not case.starts_with_key:
        return None
    if len(case.table) > 3 and any(fit.overlap > JOINED for fit in case.fits):
        return None
    source, target = case.usable[:2]
    doubt = f"{case.table.name} seems to list nodes, not edges."
    doubt += f" Add an edge list, unless {listed([source, target])} are ends."
    return Question(doubt, "source", {"They are the ends": {"source": source, "target": target}})


def a_category_beside_measurements(case: Columns) -> Question | None:
    """If one of the two possible ends holds only a few values, this may be a table of measurements without edges."""
    table = case.table
    if case.known is not None or len(case.usable) > 2 or case.first.shared or table.header is None:
        return None
    has_category = any(len(distinct_cells(table.columns[name])) ** 2 < len(table) for name in case.usable)
    if not has_category or not any(map(has_fractions, table.columns.values())):
        return None
    source, target = case.usable
    doubt = f"{table.name}: are {listed(case.usable)} the ends of its edges? They have no value in common."
    return Question(doubt, "source", {"They are the ends": {"source": source, "target": target}})


def only_two_columns(case: Columns) -> Finding[Pair] | None:
    return Finding(case.first.columns, "no other column could hold nodes") if len(case.usable) == 2 else None


def listed_in_the_node_table(case: Columns) -> Finding[Pair] | Question | None:
    """The ends need not come first: in a log whose rows are `time i j`, the node table's ids point to them."""
    first, best = case.first, case.others[0]
    is_joined = best.cover >= JOINED or (best.shared >= first.shared and best.overlap >= JOINED)
    if best.listed >= LISTED > first.listed and is_joined:
        return case.best_unless_close("only they hold the ids of the node table")
    return None


def the_same_names_in_both(case: Columns) -> Finding[Pair] | Question | None:
    best = case.others[0]
    are_names = best.shared and not mostly_numbers(case.table.columns[best.columns[0]])
    if are_names and not case.first_are_alike and not case.first.shared:
        return case.best_unless_close("only they hold the same names")
    return None


def another_pair_joins_better(case: Columns) -> Question | None:
    return case.question() if case.rivals else None


def first_two_are_joined(case: Columns) -> Finding[Pair] | None:
    """In a long table they must hold more than two values in all, or they are flags and not nodes."""
    first = case.first
    has_nodes = first.size > 2 or len(case.table) < BEYOND_CHANCE
    if has_nodes and (first.shared or first.cover >= JOINED):
        return Finding(first.columns, "they come first and name the same nodes")
    return None


def first_two_by_custom(case: Columns) -> Finding[Pair] | None:
    if case.table.header is None and case.first_are_alike:
        return Finding(case.first.columns, "they come first in a file without a header")
    return None


ENDS: Guess[Columns, Pair] = Guess(
    [named_by_the_header],
    [one_column_of_nodes, ids_and_their_attributes, a_category_beside_measurements],
    [only_two_columns],
    [listed_in_the_node_table, the_same_names_in_both],
    [another_pair_joins_better],
    [first_two_are_joined, first_two_by_custom],
    ask=Columns.question,
)


def find_ends(table: Table, options: Options, known: Column | None) -> Finding[Pair]:
    """Ends that the options name are not guessed, so they come without evidence."""
    source = None if options.source is None else table.get(options.source, "source")
    target = None if options.target is None else table.get(options.target, "target")
    if source and source == target:
        raise InputError(f"{table.name}: the source and the target are both {quoted(source)}. Choose two columns.")
    if source:
        return Finding((source, target or _partner(Columns(table, known), source, "target")), "")
    if target:
        return Finding((_partner(Columns(table, known), target, "source"), target), "")
    return ENDS.decide(Columns(table, known))


def _partner(case: Columns, given: str, role: str) -> str:
    """The other end: by the header, or else the one column that has clearly the most values in common."""
    partners = [name for pair in case.named if given in pair for name in pair]
    partners = partners or [pair[0 if role == "source" else 1] for pair in case.named] or case.usable
    found = fits(case.table, [(given, name) for name in partners if name != given], None)
    partners = [fit.columns[1] for fit in found if all(2 * fit.overlap >= other.overlap for other in found)]
    if len(partners) != 1:
        raise Question(f"{case.table.name}: which column is the {role}, {listed(partners, 'or')}?", role, partners)
    return partners[0]
