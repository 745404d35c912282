"""How the rows of a node table belong to the nodes of the edges. Each plausible way counts the nodes it finds."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..._utils.arrays import Integers
from ..._utils.stopping import checkpoint
from ...errors import InputError, listed, quoted
from ..files import stem
from ..options import MATCHES, Options
from ..tables import names
from ..tables.cells import Column, as_text, chained, flags, is_blank, is_distinct, is_in, looked_up, numbered
from ..tables.network import EdgeList, NodeList
from ..tables.numbers import is_key, mostly_numbers
from ..tables.problems import Question
from ..tables.table import Table
from .node_columns import likely_id, node_list
from .spellings import caseless, folded, look_alikes, numbering, shifted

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


class Nodes:
    """The nodes of the edges, and the lists joined to them so far."""

    def __init__(self, layers: list[EdgeList], lists: list[NodeList]) -> None:
        self.name, self.lists, self.are_rows = layers[0].table.name, lists, all(edges.are_rows for edges in layers)
        ids = chained([chained([edges.ids for edges in layers] + [nodes.ids for nodes in lists]).unique()])
        self.ids, self.renamings = ids.filter(~is_blank(ids)), list[Callable[[Column], Column]]()
        self.keys = folded(self.ids)

    def renamed(self, part: Any) -> Any:
        """A list with the ids of the first node table, where the edges have numbers or other spellings."""
        return replace(part, ids=reduce(lambda ids, rename: rename(ids), self.renamings, part.ids))

    def join(self, table: Table, options: Options, *, is_only: bool) -> None:
        """Append the table to `lists`. Among several tables, an option holds for those that it suits."""
        table = replace(table, columns=table.columns or {"": chained([pa.repeat("", len(table))])})
        wanted = options.id if is_only else table.find(options.id or "")
        join = _Joins(self, table, wanted, options.match).chosen(is_only)
        if join.match != "exact":
            table = table.noting(f"{table.name} was matched with {self.name} {MATCHES[join.match]}.")
        nodes = self._ignoring_case(node_list(table, join.column, self.ids, join.ids), options.match)
        written, is_first = as_text(table.columns[join.column]), not any(each.id_column for each in self.lists)
        if join.is_by_row and not _holds_names(table, join.column):
            is_bare = len(table.columns) == 1 and table.header is None
            nodes = replace(nodes, id_column="row number", table=table.titled([stem(table.name)]) if is_bare else table)
        elif join.is_by_row and is_first:
            self.renamings.append(lambda ids: looked_up(folded(ids), join.ids, written, ids))
        elif join.match in _SHIFTS and is_first:
            self.renamings.append(lambda ids: shifted(ids, _SHIFTS[join.match]))
        self.lists.append(nodes)

    def _ignoring_case(self, nodes: NodeList, match: str | None) -> NodeList:
        """Ids are text, so two spellings are one node unasked only when each file has just one of them."""
        unlisted = self.ids.filter(~is_in(self.ids, chained(each.ids for each in [nodes, *self.lists])))
        if not (len(unlisted) and len(twins := unlisted.filter(is_in(caseless(unlisted), caseless(nodes.ids))))):
            return nodes
        name, as_listed = nodes.table.name, looked_up(caseless(twins), caseless(nodes.ids), nodes.ids)
        taken = is_in(as_listed, self.ids)
        if not taken.any() and is_distinct(as_listed) and is_distinct(caseless(nodes.ids.unique())):
            note = f"{name}: ids such as {quoted(as_listed[0])} matched but for letter case."
            return replace(nodes, table=nodes.table.noting(note), ids=looked_up(nodes.ids, as_listed, twins))
        if match == "alike":
            self.renamings.insert(0, lambda ids: looked_up(ids, twins, as_listed))
        # Where many nodes are unlisted, some short ids are bound to differ only in case.
        elif match is None and 2 * len(twins) >= len(unlisted):
            one, other = quoted(twins[taken.argmax()]), quoted(as_listed[taken.argmax()])
            doubt = f"{self.name} has {one}, and {name} only {other}. Does letter case or a full stop matter?"
            raise Question(doubt, "match", {"They are one node": "alike", "They are two": "exact"})
        return nodes


class _Joins:
    """The ways to join one table. The usual one takes the likeliest column of ids as it is written."""

    def __init__(self, nodes: Nodes, table: Table, wanted: str | int | None, match: str | None) -> None:
        self.nodes, self.table, self.wanted, self.match = nodes, table, wanted, match
        self.usual = self._join(column := likely_id(table, wanted), "exact", as_text(table.columns[column]))
        self.is_named = wanted is not None or names.is_id(column)
        if len(table.columns) == 1 and not self.is_named and not is_key(self.usual.ids):
            # One class a line, and the classes are ids by chance.
            self.usual = self.usual._replace(found=0)

    def chosen(self, is_only: bool) -> Join:
        nodes, table, usual, match = self.nodes, self.table, self.usual, self.match
        if not (len(table) and len(nodes.ids)) or (self.is_named and usual.found == len(nodes.ids) and not match):
            return usual
        best = next((join for join in self.ranked if join.match == match), None)
        if not best and is_only and match not in (None, "alike"):
            raise InputError(f"{table.name} cannot be matched with {nodes.name} {MATCHES[match]}.")
        if not best or (best.found < usual.found and not is_only):
            best = self.ranked[0]
            if best.found and not self._is_clear():
                raise self._question()
        if not best.found and any(map(is_key, table.columns.values())):
            own, theirs = (listed(ids[:3].to_pylist()) for ids in (best.ids, nodes.ids))
            cause = f"No id in {table.name} ({own}) is a node in {nodes.name} ({theirs})"
            raise InputError(f"{cause}. Choose other columns, or write the ids alike in both.")
        if not best.found or (nodes.are_rows and not (is_in(folded(best.ids), nodes.keys) | is_blank(best.ids)).all()):
            cause = f"has {len(table):,} rows that do not name the {len(nodes.ids):,} nodes of {nodes.name}"
            raise InputError(f"{table.name} {cause}. Give each row its node's id, or list every node in their order.")
        return best

    @cached_property
    def ranked(self) -> list[Join]:
        """Those that find most first. Among equals, ids come before row numbers, and the likelier column first."""
        table, joins = self.table, [self.usual]
        counters = [numbered(len(table), first) for first in (0, 1)]
        others = [name for name in table.filled()[:50] if self.wanted is None and is_key(table.columns[name])]
        others = [name for name in others if name not in table.untitled() or table.columns[name] not in counters]
        columns = {name: as_text(table.columns[name]) for name in (self.usual.column, *others)}
        joins += [self._join(name, "exact", ids) for name, ids in list(columns.items())[1:]]
        for name, ids in list(columns.items())[:5]:
            joins += self._respelt(name, ids) if len(table.columns) > 1 or is_key(ids) else []
        joins += self._by_row(next((name for name in columns if _holds_names(table, name)), None))
        return sorted(joins, key=lambda join: (-join.found, join.is_by_row, not names.is_id(join.column)))

    @cached_property
    def _numbering(self) -> tuple[str | None, Integers]:
        return numbering(self.nodes.keys)

    def _join(self, column: str, match: str, ids: Column) -> Join:
        checkpoint()
        return Join(column, match, ids, int(np.count_nonzero(is_in(self.nodes.keys, folded(ids)))))

    def _respelt(self, column: str, ids: Column) -> Iterator[Join]:
        """The ids shifted by one, as the names in an earlier list, or as look-alikes."""
        (prefix, ends), (own_prefix, own) = self._numbering, numbering(folded(ids))
        for shift, step in _SHIFTS.items() if prefix is not None and own_prefix == prefix else ():
            is_moved = step * (own.min() - ends.min()) > 0 < step * (own.max() - ends.max())
            if is_moved or self.match == shift or self.nodes.are_rows:
                yield self._join(column, shift, shifted(ids, -step))
        for nodes in self.nodes.lists:
            texts = [as_text(cells) for cells in list(nodes.table.columns.values())[:20] if not mostly_numbers(cells)]
            for known in filter(is_distinct, filter(None, [nodes.file_ids, *texts])):
                yield self._join(column, "name", looked_up(folded(ids), folded(known), nodes.ids, ids))
        yield from (self._join(column, "alike", twins) for twins in look_alikes(ids, self.nodes.ids))

    def _by_row(self, names_column: str | None) -> list[Join]:
        """Rows as the nodes' numbers; failing that, rows without names in the order of an earlier list."""
        table, column, (prefix, ends) = self.table, names_column or self.usual.column, self._numbering
        # With one class a line, an empty line is a node without one.
        lines = [table.lines - 1 - (table.header is not None)] if len(table.columns) == 1 else []
        for rows in [np.arange(len(table)), *lines] if prefix == "" else []:
            if firsts := [first for first in (0, 1) if first <= ends.min() and ends.max() <= rows[-1] + first]:
                return [self._join(column, f"row-from-{first}", chained([rows + first])) for first in firsts]
        as_long = [each.ids for each in self.nodes.lists if len(each.ids) == len(table) and not names_column]
        return [self._join(column, "row-from-0", ids) for ids in as_long[:1]]

    def _is_clear(self) -> bool:
        """Whether the join that finds most can be taken without asking."""
        nodes, table, usual, best = self.nodes, self.table, self.usual, self.ranked[0]
        close = [join for join in self.ranked if 2 * join.found > best.found and not join.ids.equals(best.ids)]
        close = [join for join in close if join.is_by_row or is_key(table.columns[join.column])]
        if best.is_by_row:
            is_tight = is_in(best.ids[-1:], nodes.keys)[0] or len(table) in (len(each.ids) for each in nodes.lists)
            has_own_numbers = self.is_named and mostly_numbers(usual.ids)
            return nodes.are_rows or bool(is_tight and not has_own_numbers and not close)
        if best.match == "name":
            return not usual.found and 2 * best.found >= min(len(table), len(nodes.ids))
        if best.match != "exact" and not (nodes.are_rows and best.match in _SHIFTS):
            return False
        if self.is_named:
            return best.column == usual.column or (names.is_id(best.column) and not usual.found)
        # The first column is the id by custom. Any other may only count the rows, or rank them.
        is_custom = best.column == usual.column and names.key(best.column) not in ("rank", "order")
        others = [join for join in close if not join.is_by_row and join.match != "alike" and join.column != best.column]
        has_rival = any(join.found >= 0.9 * best.found for join in others)
        has_rival |= not is_custom and any(join.is_by_row for join in close)
        return names.is_id(best.column) or len(table.filled()) <= 2 or not has_rival

    def _question(self) -> Question:
        """Offers the best few joins, and the usual one."""
        nodes, table, usual, best = self.nodes, self.table, self.usual, self.ranked[0]
        offered = [join for join in self.ranked if 2 * join.found > best.found or (join is usual and join.found)]
        offered = [join for n, join in enumerate(offered) if all(join.ids != other.ids for other in offered[:n])]
        is_exact = all(join.match == "exact" for join in offered)
        part = "Which column of" if is_exact else f"How do the {len(table):,} rows of"
        doubt = f"{part} {table.name} name{'s' * is_exact} the nodes of {nodes.name}?"
        if step := _SHIFTS.get(best.match):
            first = self._numbering[1].min()
            doubt = f"{nodes.name} seems to count its nodes from {first}, and {table.name} from {first + step}."
        elif best.match == "alike":
            written = as_text(table.columns[best.column])
            row = int(np.argmax(flags(pc.not_equal(best.ids, written))))
            doubt = f"{table.where(row)} has {quoted(written[row])}, where {nodes.name} has {quoted(best.ids[row])}."
        in_doubt = {"id": any(join.column != usual.column for join in offered), "match": not is_exact}
        answers, counts = dict[str, Any](), []
        for join in offered[:5]:
            way = f"in {quoted(join.column)} " * (in_doubt["id"] and not join.is_by_row) + MATCHES[join.match]
            answers[f"Match ids {way}"] = {k: v for k, v in (("id", join.column), ("match", join.match)) if in_doubt[k]}
            counts.append(f"{way} finds {join.found:,}")
        if best.is_by_row and table.header is None:
            answers[f"The first row of {table.name} is a header"] = {"node_header": True}
        doubt += f" Of the {len(nodes.ids):,} nodes, matching ids {'; '.join(counts)}."
        return Question(doubt, "id" if in_doubt["id"] else "match", answers)


def _holds_names(table: Table, column: str) -> bool:
    cells = as_text(table.columns[column])
    is_text = names.is_id(column) or not (mostly_numbers(cells) or names.key(column) in names.CLASSES)
    return is_text and is_distinct(cells) and not is_blank(cells).any()
