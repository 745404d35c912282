"""How the rows of a node table belong to the nodes of the edges. Each plausible way counts the nodes it finds."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..._utils.arrays import Integers
from ...errors import InputError
from ..files import stem
from ..options import MATCHES, Layout
from ..tables import names
from ..tables.cells import Column, as_text, chained, column_of, flags, is_blank, is_in, matches, quoted
from ..tables.network import NodeList
from ..tables.numbers import is_key, mostly_numbers
from ..tables.problems import Question
from ..tables.table import Table
from .matrices import numbered
from .node_columns import likely_id, node_list

# Zeros and punctuation go on both sides, a prefix or a suffix on one side at a time.
_AFFIXES = (r"^.*[^\pN](\pN+)$", r"^.*[:/._#|-](.+)$", r"^(.+?)[@.(].*$")
_SHIFTS = {"plus-one": 1, "minus-one": -1}


class Join(NamedTuple):
    column: str
    match: str
    ids: Column
    """The node of each row, spelt as the edges spell it."""
    found: int
    """How many nodes of the edges get a row."""

    @property
    def title(self) -> str:
        return (
            MATCHES[self.match].capitalize() if "row" in self.match else f"{quoted(self.column)} {MATCHES[self.match]}"
        )


class Joiner:
    """Joins node tables to the nodes of the edges. `are_rows` says that those only number the rows of a matrix."""

    def __init__(self, name: str, ids: Column, lists: Sequence[NodeList], *, are_rows: bool) -> None:
        self.name, self.ids, self.lists, self.are_rows = name, ids, list(lists), are_rows
        self.rename: Callable[[Column], Column] | None = None
        """Gives the nodes the ids of the first node table, where the edges only have numbers for them."""

    @cached_property
    def _keys(self) -> Column:
        return _keys(self.ids)

    @cached_property
    def _numbers(self) -> Integers | None:
        return _whole_numbers(self._keys)

    def add(self, table: Table, layout: Layout, *, is_only: bool) -> None:
        """Append the table to `lists`. Among several tables, an option holds for those that it suits."""
        if not table.filled():
            table = replace(table, columns=table.columns or {"row": pa.chunked_array([pa.repeat("", len(table))])})
        wanted = layout.id if is_only or (layout.id is not None and table.find(layout.id)) else None
        join = self._chosen(table, wanted, layout.match, is_only)
        written, column = as_text(table.columns[join.column]), join.column
        if join.match != "exact":
            table = table.noting(f"{table.name} was matched with {self.name} {MATCHES[join.match]}.")
        if join.match.startswith("row") and not _holds_names(table, column):
            column = "row number"
            title = stem(table.name) if len(table.columns) == 1 and table.header is None else None
            columns = {title: written} if title else table.columns
            table = replace(
                table, columns=columns | {column: join.ids}, header=table.header and (*table.header, column)
            )
        elif join.match.startswith("row"):
            self.rename = self.rename or (lambda ids: _looked_up(ids, join.ids, written))
        elif step := _SHIFTS.get(join.match):
            self.rename = self.rename or (lambda ids: _shifted(ids, step))
        self.lists.append(node_list(table, column, self.ids, join.ids))

    def _chosen(self, table: Table, wanted: str | int | None, match: str | None, is_only: bool) -> Join:
        likely = likely_id(table, wanted)
        usual = self._join(likely, "exact", as_text(table.columns[likely]))
        is_named = wanted is not None or names.key(likely) in names.IDS
        if not (len(table) and len(self.ids)) or (is_named and usual.found == len(self.ids) and not match):
            return usual
        rivals = [name for name in table.filled()[:50] if name != likely and is_key(table.columns[name])]
        joins = [usual, *self._joins(table, likely, [] if wanted is not None else rivals, match)]
        if match:
            asked = max((join for join in joins if join.match == match), key=lambda join: join.found, default=None)
            if asked and (is_only or asked.found >= usual.found):
                return asked
            if is_only:
                raise InputError(f"{table.name} cannot be matched with {self.name} {MATCHES[match]}.")
        joins.sort(key=lambda join: -join.found)
        if not self._is_clear(table, joins, usual, is_named):
            raise self._question(table, joins, usual)
        if self.are_rows and not is_in(_keys(joins[0].ids), chained([self._keys, column_of([""])])).all():
            raise InputError(
                f"{self.name} has {len(self.ids):,} rows without names, and {table.name} lists {len(table):,} nodes. "
                "List one node for each row, in order, or use the rows' numbers as ids."
            )
        return joins[0]

    def _join(self, column: str, match: str, ids: Column) -> Join:
        found = int(np.count_nonzero(is_in(self._keys, keys := _keys(ids))))
        return Join(column, match, ids if match == "exact" else _looked_up(keys, self._keys, self.ids, ids), found)

    def _joins(self, table: Table, likely: str, rivals: list[str], match: str | None) -> Iterator[Join]:
        """The likelier come first, and so win a tie."""
        columns = {name: as_text(table.columns[name]) for name in (likely, *rivals)}
        yield from (self._join(name, "exact", columns[name]) for name in rivals)
        ends = self._numbers
        for name, ids in list(columns.items())[:5]:
            if len(table.columns) == 1 and not is_key(ids):
                continue
            if ends is not None and (own := _whole_numbers(_keys(ids))) is not None:
                for shift, step in _SHIFTS.items():
                    moved = step * (own.min() - ends.min()) > 0 < step * (own.max() - ends.max())
                    if match == shift or self.are_rows or (moved and min(own.min(), ends.min()) <= 1):
                        yield self._join(name, shift, _shifted(ids, -step))
            for other_names, nodes in self._other_names():
                yield self._join(name, "name", _looked_up(_keys(ids), _keys(other_names), nodes, ids))
            yield from (self._join(name, "alike", twins) for twins in self._twins(ids))
        firsts = [n for n in (0, 1) if ends is not None and n <= ends.min() and ends.max() < len(table) + n]
        yield from (self._join(likely, f"row-from-{first}", numbered(len(table), first)) for first in firsts)
        if not firsts and not _holds_names(table, likely):
            in_order = [nodes.ids for nodes in self.lists if len(nodes.ids) == len(table)]
            yield from (self._join(likely, "row-from-0", ids) for ids in in_order[:1])

    def _other_names(self) -> Iterator[tuple[Column, Column]]:
        """What else a graph file or an earlier table calls the nodes, with their ids."""
        for nodes in self.lists:
            texts = [cells for cells in list(nodes.table.columns.values())[:20] if not mostly_numbers(cells)]
            for cells in filter(None, [nodes.file_ids, *map(as_text, texts)]):
                if len(cells.unique()) == len(cells):
                    yield cells, nodes.ids

    def _twins(self, ids: Column) -> Iterator[Column]:
        """The ids, with those that no edge names replaced by unlisted nodes that look like them."""
        keys = _keys(ids)
        unlisted, unused = self.ids.filter(~is_in(self._keys, keys)), ids.filter(~is_in(keys, self._keys))
        if not (len(unlisted) and len(unused)):
            return
        for one, other in [(None, None), *((affix, None) for affix in _AFFIXES), *((None, a) for a in _AFFIXES)]:
            theirs, ours = _bare(unlisted, one), _bare(unused, other)
            twins = np.count_nonzero(is_in(ours.unique(), theirs))
            if twins >= (max(min(len(unlisted), len(unused)) / 2, 1) if one or other else 1):
                yield _looked_up(ids, unused, _looked_up(ours, theirs, unlisted, unused))

    def _is_clear(self, table: Table, joins: list[Join], usual: Join, is_named: bool) -> bool:
        """Whether the first join, which finds the most nodes, can be taken without asking."""
        best = joins[0]
        others = [j for j in joins if not j.ids.equals(best.ids) and is_key(table.columns[j.column]) and j.found]
        is_whole, is_close = (
            best.found == len(self.ids),
            any(2 * j.found > best.found for j in others if "row" not in j.match),
        )
        if best.match == "exact":
            if len(table.filled()) > 2 and any(j.found == best.found and j.match == "exact" for j in others):
                return is_named and best is usual
            if is_named:
                return best is usual or (is_whole and names.key(best.column) in names.IDS and not usual.found)
            return best is usual or not is_close or (is_whole and usual.column in table.untitled())
        if best.match.startswith("row"):
            rows = [join for join in joins if join.match.startswith("row")]
            has_numbers = is_named and mostly_numbers(table.columns[usual.column])
            is_last_used = is_in(best.ids[-1:], self.ids)[0] or any(len(each.ids) == len(table) for each in self.lists)
            return self.are_rows or bool(len(rows) == 1 and is_last_used and not has_numbers and not is_close)
        if best.match == "name":
            return not usual.found and 2 * best.found >= min(len(table), len(self.ids))
        return self.are_rows and best.match in _SHIFTS

    def _question(self, table: Table, joins: list[Join], usual: Join) -> Question:
        offered: dict[str, Join] = {}
        for join in [*(join for join in joins if 2 * join.found > joins[0].found), usual]:
            if join is usual or (len(offered) < 3 and not any(join.ids.equals(j.ids) for j in offered.values())):
                offered.setdefault(join.title, join)
        best, written = joins[0], as_text(table.columns[joins[0].column])
        doubt = f"Which rows of {table.name} are which nodes of {self.name}?"
        if best.match in _SHIFTS and self._numbers is not None:
            first, other = self._numbers.min() + np.array([0, _SHIFTS[best.match]])
            doubt = f"{self.name} seems to count its nodes from {first}, and {table.name} from {other}."
        elif best.match == "alike":
            row = int(np.argmax(flags(pc.not_equal(best.ids, written))))
            doubt = f"{table.where(row)} has {quoted(written[row])}, where {self.name} has {quoted(best.ids[row])}."
        counts = "; ".join(f"{title} finds {join.found:,}" for title, join in offered.items())
        varies = {"id": len({join.column for join in offered.values()}) > 1}
        varies["match"] = any(join.match != "exact" for join in offered.values())
        answers = {
            title: {option: value for option, value in (("id", join.column), ("match", join.match)) if varies[option]}
            for title, join in offered.items()
        }
        option = "id" if varies["id"] else "match"
        return Question(f"{doubt} Of the {len(self.ids):,} nodes in the edges, {counts}.", option, answers)


def _holds_names(table: Table, column: str) -> bool:
    cells, key = as_text(table.columns[column]), names.key(column)
    is_distinct = len(cells.unique()) == len(cells) and not is_blank(cells).any()
    return is_distinct and key not in names.CLASSES and (key in names.IDS or not mostly_numbers(cells))


def _keys(ids: Column) -> Column:
    """Ids in the form in which they are equal without asking: in lower case, and 7.0 as 7."""
    with suppress(pa.ArrowInvalid):
        if matches(ids[:100], r"^\d+\.0+$|e\+\d\d$").any():
            return as_text(ids.cast(pa.float64()))
    return pc.utf8_lower(ids)


def _bare(ids: Column, affix: str | None) -> Column:
    ids = pc.replace_substring_regex(ids, affix, r"\1") if affix else ids
    digits = pc.replace_substring_regex(pc.utf8_lower(pc.utf8_normalize(ids, "NFKD")), r"(^|\PN)0+(\pN)", r"\1\2")
    bare = pc.replace_substring_regex(digits, r"[^\pL\pN]", "")
    return pc.if_else(pc.equal(bare, ""), ids, bare)


def _whole_numbers(ids: Column) -> Integers | None:
    ids = ids.filter(~is_blank(ids))
    is_plain = len(ids) and all(matches(part, r"^(0|[1-9]\d{0,15})$").all() for part in (ids[:100], ids))
    return ids.cast(pa.int64()).to_numpy() if is_plain else None


def _shifted(ids: Column, step: int) -> Column:
    keys = _keys(ids)
    numbers = pc.if_else(matches(keys, r"^-?\d{1,16}$"), keys, None).cast(pa.int64())
    return pc.coalesce(pc.add(numbers, step).cast(pa.string()), ids)


def _looked_up(wanted: Column, keys: Column, values: Column, otherwise: Column | None = None) -> Column:
    """The value of each wanted key; where there is none, the key itself or its entry in `otherwise`."""
    return pc.coalesce(values.take(pc.index_in(wanted, value_set=keys)), wanted if otherwise is None else otherwise)
