"""The import report: what became of every row."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

import numpy as np

from ..._utils.arrays import Flags
from ...errors import counted, listed
from ...graph import Graph
from ..detect.spellings import case_note
from ..options import Options
from ..tables.cells import column_of
from .joining import Joined, membership

if TYPE_CHECKING:
    import pandas as pd

Read = TypeVar("Read", bound=Joined)


class RowCounts(NamedTuple):
    """The rows of one file of edges."""

    file: str
    weight: str
    weight_is_column: bool
    read: int
    dropped: int
    self_loops: int
    zero_weight: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Report(Generic[Read]):
    graph: Graph
    source: Read
    options: Options
    rows: tuple[RowCounts, ...]
    edges_before_filters: int
    node_rows_dropped: int
    remarks: tuple[str, ...]

    @property
    def weighting(self) -> str:
        """The choice of weight, and of layers if not all, in words, for captions."""
        words = {"none": "no weights", "count": "the number of rows"}
        used = dict.fromkeys(
            f"the column “{each.weight}”" if each.weight_is_column else words[each.weight] for each in self.rows
        )
        some = f", from {' and '.join(each.file for each in self.rows)}" * (len(self.rows) < len(self.source.layers))
        if list(used) == [words["none"]]:
            return f"unweighted{some}"
        return f"weighted by {'ln(1 + w) of ' if self.options.log_weights else ''}{' plus '.join(used)}{some}"

    @cached_property
    def edge_rows(self) -> dict[str, int]:
        """Rows read, then what became of them; the other entries add up to the first."""
        read, dropped, loops, zero = (sum(each[place] for each in self.rows) for place in range(3, 7))  # type: ignore[misc]
        return {
            "read": read,
            "dropped as bad": dropped,
            "self-loops": loops,
            "of weight 0": zero,
            "merged into another row": read - dropped - loops - zero - self.edges_before_filters,
            "removed with their nodes": self.edges_before_filters - self.graph.edge_count,
            "kept as edges": self.graph.edge_count,
        }

    @cached_property
    def _found(self) -> tuple[Flags, Flags]:
        """Which nodes the edges name, and which the node tables list, or else a graph file itself."""
        count, lists = len(self.source.ids), self.source.lists
        in_edges = membership(count, [end for edges in self.source.layers for end in (edges.source, edges.target)])
        tables = [each for each in lists if each.nodes.id_column] or lists
        return in_edges, membership(count, [each.places[each.usable()] for each in tables]) if lists else in_edges

    def unmatched(self) -> pd.DataFrame:
        """The ids that only the edges or only the node tables have, in the columns `id` and `only_in`."""
        import pandas as pd

        in_edges, in_table = self._found
        odd = in_edges != in_table
        return pd.DataFrame({"id": self.source.ids[odd], "only_in": np.where(in_edges[odd], "edges", "node table")})

    @cached_property
    def node_rows(self) -> dict[str, int]:
        """How the node lists and the edges agree."""
        count, lists, (in_edges, in_table) = len(self.source.ids), self.source.lists, self._found
        rows = [membership(count, [each.places[each.usable()]]) for each in lists]
        return {
            "read": sum(len(each.places) for each in lists),
            "dropped as bad": self.node_rows_dropped,
            "repeated": sum(int(each.usable().sum() - seen.sum()) for each, seen in zip(lists, rows, strict=True)),
            "in the node table only": int(np.count_nonzero(in_table & ~in_edges)),
            "in the edges only": int(np.count_nonzero(in_edges & ~in_table)),
            "removed by the options": count - self.graph.node_count,
        }

    @cached_property
    def totals(self) -> dict[str, int]:
        graph = self.graph
        apart = graph.source != graph.target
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

    @cached_property
    def notes(self) -> list[str]:
        """Sentences on everything that was guessed, skipped or changed."""
        edges, nodes, notes = self.edge_rows, self.node_rows, list(self.remarks)
        loops = "kept" if self.options.keep_self_loops else "left out"
        in_edges, in_table = self._found
        unlisted, unlinked = (
            listed(self.source.ids[odd], most=3) for odd in (in_edges & ~in_table, in_table & ~in_edges)
        )
        for count, thing, note in (
            (self.graph.self_loop_count, "node", f"had a self-loop, which was {loops}"),
            (edges["of weight 0"], "row", "of weight 0 gave no edge"),
            (edges["merged into another row"], "row", "repeated a pair, and merged with it"),
            (nodes["in the edges only"], "node", f"in the edges had no row in the node table: {unlisted}"),
            (nodes["in the node table only"], "listed node", f"had no edge: {unlinked}"),
        ):
            if count:
                notes.append(f"{counted(count, thing)} {note}.")
        if nodes["in the edges only"] or not self.source.lists:
            notes += filter(None, [case_note(column_of(self.graph.ids))])
        if not self.graph.labelled_count:
            notes.append("No node has a class. Give a node table, or choose the column that holds the class.")
        return notes

    def to_frame(self) -> pd.DataFrame:
        """The whole account, with the columns `of`, `what` and `count`."""
        import pandas as pd

        sizes = dict(zip(self.graph.classes, self.graph.class_sizes.tolist(), strict=True))
        parts = {"edge rows": self.edge_rows, "node rows": self.node_rows, "graph": self.totals, "class": sizes}
        rows = [(part, what, count) for part, counts in parts.items() for what, count in counts.items()]
        return pd.DataFrame(rows, columns=["of", "what", "count"])
