"""How the rows of a node table belong to the nodes of the edges. Each plausible way counts the nodes it finds."""

import re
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
from ..tables.cells import Column, as_text, chained, flags, is_blank, is_in, listed, matches, quoted
from ..tables.network import NodeList
from ..tables.numbers import is_key, mostly_numbers
from ..tables.problems import Question
from ..tables.table import Table
from .matrices import numbered
from .node_columns import likely_id, node_list

# What is left of an id without its prefix or its suffix.
_AFFIXES = (r"^.*\PN(\pN+)$", r"^.*[:/._#|-](.+)$", r"^(.+?)[@.(].*$")
_NUMBERED = r"^(?P<prefix>\D*)(?P<digits>\d{1,16})$"
_SHIFTS = {"plus-one": 1, "minus-one": -1}


class Join(NamedTuple):
    column: str
    match: str
    ids: Column
    """The node of each row, spelt as the edges spell it."""
    found: int
    """How many nodes of the edges get a row."""

    @property
    def is_by_row(self) -> bool:
        return self.match.startswith("row")


class Joiner:
    """Joins node tables to the nodes of the edges. `are_rows` says that those only number the rows of a matrix."""

    def __init__(self, name: str, ids: Column, lists: Sequence[NodeList], *, are_rows: bool) -> None:
        self.name, self.ids, self.lists, self.are_rows = name, ids, list(lists), are_rows
        self._keys = _keys(ids)
        self.renamings: list[Callable[[Column], Column]] = []
        """Give the nodes the ids of the first node table, where the edges have numbers or other spellings for them."""

    @cached_property
    def _numbers(self) -> tuple[str | None, Integers]:
        return _numbers(self._keys)

    def add(self, table: Table, layout: Layout, *, is_only: bool) -> None:
        """Append the table to `lists`. Among several tables, an option holds for those that it suits."""
        table = replace(table, columns=table.columns or {"": chained([pa.repeat("", len(table))])})
        join = self._chosen(table, layout.id if is_only else table.find(layout.id or ""), layout.match, is_only)
        written = as_text(table.columns[join.column])
        if not join.found and len(table) and len(self.ids):
            if not any(map(is_key, table.columns.values())):
                sizes = f"{table.name} has no ids and {len(table):,} rows, and {self.name} has {len(self.ids):,} nodes"
                raise InputError(f"{sizes}. Give each row the id of its node, or number the nodes by their rows.")
            raise InputError(
                f"No id in {table.name} ({listed(written[:3].to_pylist())}) is a node in {self.name} "
                f"({listed(self.ids[:3].to_pylist())}). Choose other columns, or write the ids alike in both."
            )
        if join.match != "exact":
            table = table.noting(f"{table.name} was matched with {self.name} {MATCHES[join.match]}.")
        nodes = self._ignoring_case(node_list(table, join.column, self.ids, join.ids), layout.match)
        is_first = not any(each.id_column for each in self.lists)
        if step := _SHIFTS.get(join.match):
            self.renamings += [lambda ids: _shifted(ids, step)] * is_first
        elif join.is_by_row and _holds_names(table, join.column):
            self.renamings += [lambda ids: _looked_up(_keys(ids), join.ids, written, ids)] * is_first
        elif join.is_by_row:
            is_bare = len(table.columns) == 1 and table.header is None
            nodes = replace(nodes, id_column="row number", table=table.titled([stem(table.name)]) if is_bare else table)
        self.lists.append(nodes)

    def _chosen(self, table: Table, wanted: str | int | None, match: str | None, is_only: bool) -> Join:
        likely = likely_id(table, wanted)
        usual = self._join(likely, "exact", as_text(table.columns[likely]))
        is_named = wanted is not None or names.is_id(likely)
        if not (len(table) and len(self.ids)) or (is_named and usual.found == len(self.ids) and not match):
            return usual
        others = [name for name in table.filled()[:50] if wanted is None and is_key(table.columns[name])]
        counters = [numbered(len(table), first) for first in (0, 1)]
        others = [name for name in others if name not in table.untitled() or table.columns[name] not in counters]
        if len(table.columns) == 1 and not is_named and not is_key(usual.ids):
            usual = usual._replace(found=0)
        joins = [usual, *self._joins(table, list(dict.fromkeys([likely, *others])), match)]
        joins.sort(key=lambda join: (-join.found, join.is_by_row, not names.is_id(join.column)))
        asked = next((join for join in joins if join.match == match), None)
        if asked and (is_only or asked.found >= usual.found):
            return asked
        if match and match != "alike" and is_only:
            raise InputError(f"{table.name} cannot be matched with {self.name} {MATCHES[match]}.")
        if not self._is_clear(table, joins, usual, is_named):
            raise self._question(table, joins, usual)
        if self.are_rows and not (is_in(_keys(joins[0].ids), self._keys) | is_blank(joins[0].ids)).all():
            raise InputError(
                f"{self.name} has {len(self.ids):,} rows without names, and {table.name} lists {len(table):,} nodes. "
                "List one node for each row, in order, or use the rows' numbers as ids."
            )
        return joins[0]

    def _join(self, column: str, match: str, ids: Column) -> Join:
        return Join(column, match, ids, int(np.count_nonzero(is_in(self._keys, _keys(ids)))))

    def _joins(self, table: Table, columns: list[str], match: str | None) -> Iterator[Join]:
        """The likelier come first, and so win a tie."""
        cells, (prefix, ends) = {name: as_text(table.columns[name]) for name in columns}, self._numbers
        yield from (self._join(name, "exact", cells[name]) for name in columns[1:])
        for name in (name for name in columns[:5] if len(table.columns) > 1 or is_key(cells[name])):
            own_prefix, own = _numbers(_keys(cells[name]))
            for shift, step in _SHIFTS.items() if prefix is not None and own_prefix == prefix else ():
                is_moved = step * (own.min() - ends.min()) > 0 < step * (own.max() - ends.max())
                if match == shift or self.are_rows or is_moved:
                    yield self._join(name, shift, _shifted(cells[name], -step))
            for nodes in self.lists:
                texts = [column for column in list(nodes.table.columns.values())[:20] if not mostly_numbers(column)]
                for known in filter(_is_distinct, filter(None, [nodes.file_ids, *map(as_text, texts)])):
                    yield self._join(name, "name", _looked_up(_keys(cells[name]), _keys(known), nodes.ids, cells[name]))
            yield from (self._join(name, "alike", twins) for twins in self._twins(cells[name]))
        named = next((name for name in columns if _holds_names(table, name)), None)
        rows: list[Integers] = [np.arange(len(table))]
        if len(table.columns) == 1 and table.unit == "line":
            # With one label a line, an empty line is a node without one.
            rows.append(table.lines - 1 - (table.header is not None))
        fitting = [
            (n, row) for row in rows for n in (0, 1) if prefix == "" and n <= ends.min() and ends.max() <= row[-1] + n
        ]
        orders = [(n, chained([row + n])) for n, row in fitting if row is fitting[0][1]]
        if not (orders or named):
            orders = [(0, nodes.ids) for nodes in self.lists if len(nodes.ids) == len(table)][:1]
        yield from (self._join(named or columns[0], f"row-from-{first}", ids) for first, ids in orders)

    def _twins(self, ids: Column) -> Iterator[Column]:
        """The ids, with those that no edge names replaced by unlisted nodes that look like them."""
        unlisted, unused = self.ids.filter(~is_in(self._keys, _keys(ids))), ids.filter(~is_in(_keys(ids), self._keys))
        if not (len(unlisted) and len(unused)):
            return
        theirs, ours = _bare(unlisted), _bare(unused)
        pairs = [(theirs, ours, 1.0)]
        # The first and the last id share what all of them share.
        extremes = ("\n".join(pc.min_max(side).as_py().values()) for side in (unlisted, unused))
        shared = filter(None, (re.match(r"([A-Za-z]+).*\n\1", both) for both in extremes))
        for affix in (*_AFFIXES, *(f"^{start[1]}(.+)$" for start in shared)):
            one, other = (pc.replace_substring_regex(side, affix, r"\1") for side in (unlisted, unused))
            half = min(len(unlisted), len(unused)) / 2
            pairs += [] if one.equals(unlisted) else [(_bare(one), ours, half)]
            pairs += [] if other.equals(unused) else [(theirs, _bare(other), half)]
        for one, other, least in pairs:
            if is_in(other, one).sum() >= least:
                yield _looked_up(ids, unused, _looked_up(other, one, unlisted, unused))

    def _is_clear(self, table: Table, joins: list[Join], usual: Join, is_named: bool) -> bool:
        """Whether the first join, which finds the most nodes, can be taken without asking."""
        best = joins[0]
        close = [join for join in joins if 2 * join.found > best.found and not join.ids.equals(best.ids)]
        close = [join for join in close if join.is_by_row or is_key(table.columns[join.column])]
        if best.is_by_row:
            is_last_used = is_in(best.ids[-1:], self._keys)[0] or any(
                len(each.ids) == len(table) for each in self.lists
            )
            has_numbers = is_named and mostly_numbers(table.columns[usual.column])
            return self.are_rows or bool(is_last_used and not has_numbers and not close)
        if best.match == "name":
            return not usual.found and 2 * best.found >= min(len(table), len(self.ids))
        if best.match != "exact" and not (self.are_rows and best.match in _SHIFTS):
            return False
        if best.column != usual.column and is_named:
            return names.is_id(best.column) and not usual.found
        if is_named or names.is_id(best.column) or len(table.filled()) <= 2:
            return True
        # The first column is the id by custom. Any other may only count the rows, or rank them.
        is_custom = best.column == usual.column and names.key(best.column) not in ("rank", "order")
        rivals = [join for join in close if join.match != "alike" and not (join.is_by_row and is_custom)]
        return not any(
            join.is_by_row or (join.column != best.column and join.found >= 0.9 * best.found) for join in rivals
        )

    def _question(self, table: Table, joins: list[Join], usual: Join) -> Question:
        best, offered = joins[0], list[Join]()
        for join in [
            *(join for join in joins if 2 * join.found > best.found),
            *[usual] * (not best.is_by_row or usual.found > 0),
        ]:
            if (len(offered) < 4 or join is usual) and not any(join.ids.equals(other.ids) for other in offered):
                offered.append(join)
        doubt, written = (
            f"Which of the {len(table):,} rows of {table.name} are which nodes of {self.name}?",
            as_text(table.columns[best.column]),
        )
        if step := _SHIFTS.get(best.match):
            first = self._numbers[1].min()
            doubt = f"{self.name} seems to count its nodes from {first}, and {table.name} from {first + step}."
        elif best.match == "alike":
            row = int(np.argmax(flags(pc.not_equal(best.ids, written))))
            doubt = f"{table.where(row)} has {quoted(written[row])}, where {self.name} has {quoted(best.ids[row])}."
        has_id = any(join.column != usual.column for join in offered)
        has_match = any(join.match != "exact" for join in offered)
        ways = {f"{f'in {quoted(j.column)} ' * (has_id and not j.is_by_row)}{MATCHES[j.match]}": j for j in offered}
        counts = "; ".join(f"{join.found:,} {way}" for way, join in ways.items())
        answers: dict[str, dict[str, object]] = {
            f"Match ids {way}": dict([("id", join.column)] * has_id + [("match", join.match)] * has_match)
            for way, join in ways.items()
        }
        if best.is_by_row and table.header is None:
            answers[f"The first row of {table.name} is a header"] = {"node_header": True}
        doubt = f"{doubt} Of the {len(self.ids):,} nodes in the edges, these are found: {counts}."
        return Question(doubt, "id" if has_id else "match", answers)

    def _ignoring_case(self, nodes: NodeList, match: str | None) -> NodeList:
        """Ids are text, so two spellings are one node unasked only when each file has just one of them."""
        unlisted = self.ids.filter(~is_in(self.ids, chained(each.ids for each in [nodes, *self.lists])))
        if not (len(unlisted) and len(twins := unlisted.filter(is_in(_lower(unlisted), _lower(nodes.ids))))):
            return nodes
        as_listed = _looked_up(_lower(twins), _lower(nodes.ids), nodes.ids)
        taken = is_in(as_listed, self.ids)
        if not taken.any() and _is_distinct(as_listed) and _is_distinct(_lower(chained([nodes.ids.unique()]))):
            note = f"{nodes.table.name}: ids such as {quoted(as_listed[0])} matched but for letter case."
            return replace(nodes, table=nodes.table.noting(note), ids=_looked_up(nodes.ids, as_listed, twins))
        if match == "alike":
            self.renamings.insert(0, lambda ids: _looked_up(ids, twins, as_listed))
        # Where many nodes are unlisted, some short ids are bound to differ only in case.
        elif match is None and 2 * len(twins) >= len(unlisted):
            one, other = quoted(twins[taken.argmax()]), quoted(as_listed[taken.argmax()])
            doubt = (
                f"{self.name} has {one}, and {nodes.table.name} only {other}. Does letter case or a full stop matter?"
            )
            raise Question(doubt, "match", {"They are one node": "alike", "They are two": "exact"})
        return nodes


def _lower(ids: Column) -> Column:
    return pc.utf8_rtrim(pc.utf8_lower(ids), ".")


def _is_distinct(cells: Column) -> bool:
    return len(cells.unique()) == len(cells)


def _holds_names(table: Table, column: str) -> bool:
    cells = as_text(table.columns[column])
    is_text = names.is_id(column) or not (mostly_numbers(cells) or names.key(column) in names.CLASSES)
    return is_text and _is_distinct(cells) and not is_blank(cells).any()


def _keys(ids: Column) -> Column:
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
    digits = pc.replace_substring_regex(_keys(ids), r"(^|\PN)0+(\pN)", r"\1\2")
    bare = pc.replace_substring_regex(digits, r"[^\pL\pN]", "")
    return pc.if_else(pc.equal(bare, ""), ids, bare)


def _numbers(ids: Column) -> tuple[str | None, Integers]:
    """The prefix and the numbers of ids such as 7, n7 or P007, if all are of one such kind; or else None."""
    ids = ids.filter(~is_blank(ids))
    if not len(ids) or not matches(ids[:100], _NUMBERED).all():
        return None, np.zeros(0, int)
    prefix, digits = pc.extract_regex(ids, _NUMBERED).flatten()
    is_one_kind = not digits.null_count and len(prefix.unique()) == 1
    return prefix[0].as_py() if is_one_kind else None, digits.drop_null().cast(pa.int64()).to_numpy()


def _shifted(ids: Column, step: int) -> Column:
    prefix, digits = pc.extract_regex(_without_floats(ids), _NUMBERED).flatten()
    width = pc.max(pc.binary_length(digits.filter(pc.starts_with(digits, "0")))).as_py() or 0
    moved = pc.ascii_lpad(pc.add(digits.cast(pa.int64()), step).cast(pa.string()), width, "0")
    return pc.coalesce(pc.binary_join_element_wise(prefix, moved, ""), ids)


def _looked_up(wanted: Column, keys: Column, values: Column, otherwise: Column | None = None) -> Column:
    """The value of each wanted key; where there is none, the key itself or its entry in `otherwise`."""
    return pc.coalesce(values.take(pc.index_in(wanted, value_set=keys)), wanted if otherwise is None else otherwise)
