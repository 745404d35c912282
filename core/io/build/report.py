"""The import report: what became of every line, column, sheet and file."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
import pandas as pd

from ..._utils.arrays import Flags
from ...errors import counted, listed, quoted
from ...graph import Graph
from ..detect.classes import label_candidates
from ..options import NEIGHBOURS, Options
from ..tables.cells import column_of, equal_to, is_distinct
from ..tables.left_out import WHOLE, LeftOut
from ..tables.network import EdgeList, membership
from ..tables.spellings import caseless
from ..tables.table import Table
from .columns import NOT_USED, Use, edge_columns, node_columns
from .joining import Joined
from .labels import Label

Read = TypeVar("Read", bound=Joined)
BAD, LOOPS, WEIGHTLESS = "dropped as bad", "self-loops", "of weight 0"
NO_CLASSES = "No node has a class. Give a node table, or choose the column that holds the class."


@dataclass
class Account:
    """What is noted while a graph is built."""

    notes: list[str]
    weights: dict[str, str] = field(default_factory=dict)
    """For each file of edges its weight in words, or "" for none."""
    rows_read: int = 0
    """In the files of edges."""
    pairs: int = 0
    bad_nodes: int = 0
    set_aside: Counter[str] = field(default_factory=lambda: Counter({BAD: 0, LOOPS: 0, WEIGHTLESS: 0}))
    """How many rows give no edge, for each reason."""
    offered_weights: list[str] = field(default_factory=list)
    dropped: list[LeftOut] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    given: Options = field(default_factory=Options)
    """The options before any guess."""


@dataclass(frozen=True, eq=False)
class Report(Generic[Read]):
    graph: Graph
    source: Read
    options: Options
    account: Account

    @property
    def weighting(self) -> str:
        """The choice of weight, and of layers if not all, in words, for captions."""
        if self.source.has_no_edges:
            return f"to each node's {counted(self.options.neighbours or NEIGHBOURS, 'nearest neighbour')}"
        files = self.account.weights
        used = " plus ".join(dict.fromkeys(words or "no weights" for words in files.values()))
        weighted = f"weighted by {'ln(1 + w) of ' if self.options.log_weights else ''}{used}"
        some = f", from {' and '.join(files)}" if len(files) < len(self.source.layers) else ""
        return (weighted if any(files.values()) else "unweighted") + some

    @property
    def edge_rows(self) -> dict[str, int]:
        """Rows read, then what became of them; the other entries add up to the first."""
        read, pairs, kept = self.account.rows_read, self.account.pairs, self.graph.edge_count
        fates = dict(self.account.set_aside)
        fates |= {
            "merged into another row": read - sum(fates.values()) - pairs,
            "removed with their nodes": pairs - kept,
        }
        return {"read": read, **fates, "kept as edges": kept}

    @cached_property
    def _unmatched(self) -> tuple[Flags, Flags]:
        """The nodes that only the edges name, and those that only the node tables list, or else a graph file itself."""
        count, lists = len(self.source.ids), self.source.lists
        if self.source.has_no_edges:
            return np.zeros(count, bool), np.zeros(count, bool)
        in_edges = membership(count, [end for edges in self.source.layers for end in (edges.source, edges.target)])
        tables = [nodes for nodes in lists if nodes.id_column] or lists
        in_table = membership(count, [nodes.places[nodes.usable] for nodes in tables]) if lists else in_edges
        return in_edges & ~in_table, in_table & ~in_edges

    def unmatched(self) -> pd.DataFrame:
        """The ids that only the edges or only the node tables have, in the columns `id` and `only_in`."""
        sides = np.select(self._unmatched, ["edges", "node table"], "")
        return pd.DataFrame({"id": self.source.ids[sides != ""], "only_in": sides[sides != ""]})

    @cached_property
    def node_rows(self) -> dict[str, int]:
        """How the node lists and the edges agree."""
        count, places = len(self.source.ids), [nodes.places[nodes.usable] for nodes in self.source.lists]
        return {
            "read": sum(len(nodes.places) for nodes in self.source.lists),
            BAD: self.account.bad_nodes,
            "repeated": sum(len(each) - int(membership(count, [each]).sum()) for each in places),
            "in the node table only": int(self._unmatched[1].sum()),
            "in the edges only": int(self._unmatched[0].sum()),
            "removed by the options": count - self.graph.node_count,
        }

    @cached_property
    def totals(self) -> dict[str, int]:
        graph, apart = self.graph, self.graph.source != self.graph.target
        linked = membership(graph.node_count, [graph.source[apart], graph.target[apart]])
        return {
            "nodes": graph.node_count,
            "edges": graph.edge_count,
            "labelled": graph.labelled_count,
            "unlabelled": graph.node_count - graph.labelled_count,
            "isolated": graph.node_count - int(np.count_nonzero(linked)),
            "with a self-loop": graph.self_loop_count,
            "components": int(graph.component.max()) + 1,
        }

    @property
    def _layers(self) -> list[EdgeList]:
        return [edges for edges in self.source.layers if edges.table.name in self.account.weights]

    @property
    def _tables(self) -> list[Table]:
        return [edges.table for edges in self._layers] + [nodes.table for nodes in self.source.lists]

    @cached_property
    def guesses(self) -> list[str]:
        """A sentence for each guess that the options do not overrule, with its evidence."""
        given = self.account.given
        found = [
            text for table in self._tables for option, text in table.guesses if getattr(given, option, None) is None
        ]
        for nodes, name in self.account.labels[:1] if given.label is None else ():
            found.append(f"{nodes.table.name}: the class is {quoted(name)}, since {label_candidates(nodes).evidence}.")
        return list(dict.fromkeys(found))

    @cached_property
    def _parts_left_out(self) -> list[LeftOut]:
        """All but the columns of tables, and the rows that are dropped as bad."""
        others = [name for name in self.source.layer_names if name not in self.account.weights]
        parts = [
            *self.source.left_out,
            *(LeftOut(name, WHOLE, "it was not chosen", is_routine=True) for name in others),
        ]
        return list(dict.fromkeys([*parts, *(part for table in self._tables for part in table.not_used())]))

    @cached_property
    def _edge_columns(self) -> list[Use]:
        return [use for edges in self._layers for use in edge_columns(edges, self.options)]

    @cached_property
    def _columns(self) -> list[Use]:
        found = (node_columns(nodes, self.account.labels, self.graph, self.options) for nodes in self.source.lists)
        return [*self._edge_columns, *(use for uses in found for use in uses)]

    def columns(self) -> pd.DataFrame:
        """A row for each `file` and `column`: its `use`; for a node column its `kind` and `gaps`; and a `reason`."""
        return pd.DataFrame(self._columns, columns=list(Use._fields)).astype({"gaps": "Int64"})

    def left_out(self) -> pd.DataFrame:
        """Each file, sheet, column and run of lines that is not used, as `file`, `what` and `reason`."""
        parts = [part[:3] for part in (*self._parts_left_out, *self.account.dropped)]
        unused = (use for use in self._columns if use.use == NOT_USED)
        parts += [(use.file, f"the column {quoted(use.column)}", f"it {use.reason}") for use in unused]
        return pd.DataFrame(parts, columns=["file", "what", "reason"])

    @property
    def routine_notes(self) -> list[str]:
        """Sentences on what is left out as a matter of course, such as comments above a table."""
        return [part.sentence for part in self._parts_left_out if part.is_routine]

    def _unused_edge_columns(self) -> list[str]:
        """A note for each file. Columns that are offered as the weight have theirs already."""
        notes = []
        for edges in self._layers:
            unused = [use.column for use in self._edge_columns if (use.file, use.use) == (edges.table.name, NOT_USED)]
            offered = self.account.offered_weights
            if others := [n for n in unused if n in (*edges.attributes, *edges.table.vectors) and n not in offered]:
                notes.append(f"{edges.table.name}: the edges are made and weighted without {listed(others)}.")
        return notes

    @cached_property
    def notes(self) -> list[str]:
        """Sentences on everything that was skipped or changed, and on the guesses that are less sure."""
        edges, nodes = self.edge_rows, self.node_rows
        notes = [part.sentence for part in self._parts_left_out if not part.is_routine]
        notes += [*self.account.notes, *self._unused_edge_columns()]
        loops = "kept" if self.options.keep_self_loops else "left out"
        unlisted, unlinked = (listed(self.source.ids[odd], most=3) for odd in self._unmatched)
        for count, thing, note in (
            (self.graph.self_loop_count, "node", f"had a self-loop, which was {loops}"),
            (edges[WEIGHTLESS], "row", "of weight 0 gave no edge"),
            (edges["merged into another row"], "row", "repeated a pair, and merged with it"),
            (nodes["in the edges only"], "node", f"in the edges had no row in the node table: {unlisted}"),
            (nodes["in the node table only"], "listed node", f"had no edge: {unlinked}"),
        ):
            if count:
                notes.append(f"{counted(count, thing)} {note}.")
        ids = column_of(self.graph.ids if nodes["in the edges only"] or not self.source.lists else [""])
        if not (lower := caseless(ids)).equals(ids) and not is_distinct(lower):
            twins = listed(ids.filter(equal_to(lower, lower.to_pandas().mode()[0]))[:2])
            notes.append(f"{twins} were read as two nodes. Spell them alike if they are one.")
        if not self.graph.labelled_count:
            notes.append(NO_CLASSES)
        return notes

    def to_frame(self) -> pd.DataFrame:
        """The whole account, with the columns `of`, `what` and `count`."""
        sizes = dict(zip(self.graph.classes, self.graph.class_sizes.tolist(), strict=True))
        parts = {"edge rows": self.edge_rows, "node rows": self.node_rows, "graph": self.totals, "class": sizes}
        rows = [(part, what, count) for part, counts in parts.items() for what, count in counts.items()]
        return pd.DataFrame(rows, columns=["of", "what", "count"])
