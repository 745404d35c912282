"""Files and tables of sets of nodes.

The graph tells the layout: a cell is a member if it names a node, and otherwise the name of a set.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from .. import datasets, io
from ..errors import InputError, listed, quoted
from ..graph import Graph
from ..io.files import Opener
from ..io.tables import names
from ..io.tables.cells import cell_text
from .matching import NodeFinder, spelling
from .reading import (
    NO,
    NODE_TITLES,
    SET_TITLES,
    YES,
    File,
    Grid,
    ids_in,
    list_items,
    node_column,
    read_grid,
    tick_columns,
)

LAYOUTS = {
    "node-a-line": "A node, then its sets",
    "set-a-line": "A set's name, then its nodes",
    "ids-only": "A set's nodes, without a name",
    "set-a-column": "A set's name, with its nodes below it",
}
_MOSTLY = 0.5
_FAR_FEWER = 3
"""In pairs whose sides both look like nodes, the sets are the side with this many times fewer values."""


class UnclearLayout(InputError):
    """A file of sets can be read in several ways."""

    def __init__(self, doubt: str) -> None:
        self.doubt = doubt
        ways = "; ".join(f"{name} ({meaning.lower()})" for name, meaning in LAYOUTS.items())
        super().__init__(f"{doubt} Say how it is laid out with the option layout (--layout): {ways}.")


class Sets(NamedTuple):
    members: dict[str, list[str]]
    """The ids of each set as they were given, whether or not they name a node."""
    notes: list[str]


def read_sets(graph: Graph, given: File | pd.DataFrame | Mapping[Any, Any], *, layout: str | None = None) -> Sets:
    """Read sets of nodes, which may overlap.

    Parameters
    ----------
    graph : Graph
    given : path, DataFrame or dataset name
        A long table of nodes and sets; nodes with their sets in a cell or along the row; a set a line or a column; a
        column of yes and no for each set; or GMT. The names "interactome" and "ppi" stand for the sets that come with
        those datasets.
    layout : {"node-a-line", "set-a-line", "ids-only", "set-a-column"}, optional
        Needed only where the names of the sets could be nodes too.

    Returns
    -------
    Sets
        `members` has each set's ids by its name, and `notes` says what was skipped.

    Examples
    --------
    >>> import assortlab as al, pathlib
    >>> _ = pathlib.Path("clubs.csv").write_text("id,groups\\n0,chess;choir\\n1,chess\\n33,choir\\n")
    >>> al.ranking.read_sets(al.load("karate"), "clubs.csv").members
    {'chess': ['0', '1'], 'choir': ['0', '33']}
    """
    if layout is not None and layout not in LAYOUTS:
        raise InputError(f"The layout must be {listed(list(LAYOUTS), 'or')}, not {layout!r}.")
    if isinstance(given, Mapping):
        return Sets({cell_text(name): _listed_ids(name, ids) for name, ids in given.items()}, [])
    if isinstance(given, str) and (entry := datasets.find(given)) and entry.sets:
        given, layout = datasets.download(entry.name)[-1], entry.sets
    finder = NodeFinder(graph)
    if _suffix(given) == ".gmt":
        return Sets(_grouped(_gmt_pairs(given)), [])
    grid = read_grid(given, finder)
    if layout is None and (ticked := _ticked_pairs(grid, finder)):
        return Sets(_grouped(ticked), grid.notes)
    layout = layout or _titled_layout(grid, finder)
    if layout is None and grid.header is not None:
        grid = _two_columns(grid, finder)
    pairs = _PAIRS[layout or _layout(grid, finder)](grid, finder)
    return Sets(_grouped(pairs), grid.notes)


def _listed_ids(name: Any, ids: Any) -> list[str]:
    if isinstance(ids, str) or not isinstance(ids, Iterable):
        raise InputError(f"Give the set {quoted(name)} as a list of ids, not {quoted(ids)}.")
    return [cell_text(node) for node in ids]


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """A set keeps the first spelling of its name."""
    members: dict[str, dict[str, None]] = {}
    first: dict[str, str] = {}
    for name, node in pairs:
        members.setdefault(first.setdefault(spelling(name), name), {})[node] = None
    if not members:
        raise InputError("The file gives no node a set.")
    return {name: list(ids) for name, ids in members.items()}


def _suffix(given: Any) -> str:
    name = given.name if isinstance(given, io.Upload) else "" if isinstance(given, pd.DataFrame) else os.fspath(given)
    return "".join(re.findall(r"(\.\w+?)(?:\.(?:gz|bz2|xz))?$", name.lower()))


def _gmt_pairs(given: Any) -> Iterator[tuple[str, str]]:
    """Each line has a name, a description and the members, between tabs."""
    for file in Opener().open(given):
        for number, line in enumerate(file.text().splitlines(), 1):
            name, *rest = (cell.strip() for cell in line.split("\t"))
            if name and not rest and not name.startswith("#"):
                raise InputError(f"{file.name}, line {number} has no tab. GMT has a name, a description and the ids.")
            yield from ((name, node) for node in rest[1:] if node)


def _share_of_nodes(cells: Iterable[str], finder: NodeFinder) -> float:
    ids = {each for cell in set(cells) for each in ids_in(cell, finder)}
    return sum(each in finder for each in ids) / max(len(ids), 1)


def _ticked_pairs(grid: Grid, finder: NodeFinder) -> list[tuple[str, str]]:
    """From a table with a column of yes and no for each set; empty for any other."""
    nodes = node_column(grid, finder)
    titles = grid.header or grid.rows[0]
    body = grid if grid.header else grid._replace(rows=grid.rows[1:])
    ticked = tick_columns(body, nodes) if body.rows else []
    is_titled = all(titles[place].casefold() not in YES | NO for place in ticked)
    if not (is_titled and len(ticked) > (grid.width - 1) / 2):
        return []
    return [(titles[place], row[nodes]) for place in ticked for row in body.rows if row[place].casefold() in YES]


def _titled_layout(grid: Grid, finder: NodeFinder) -> str | None:
    """Sets in columns show by a first row without a node, above several columns of nodes."""
    titles, body = (grid.header, grid) if grid.header else (grid.rows[0], grid._replace(rows=grid.rows[1:]))
    filled = [place for place, title in enumerate(titles) if title]
    if len(filled) < 2 or any(title in finder or names.key(title) in (*NODE_TITLES, *SET_TITLES) for title in titles):
        return None
    are_nodes = all(_share_of_nodes(body.column(place), finder) > _MOSTLY for place in filled)
    return "set-a-column" if are_nodes and (len(filled) > 2 or _ends_unevenly(body)) else None


def _ends_unevenly(grid: Grid) -> bool:
    """Two columns of equal length may as well be pairs of a node and a numbered set."""
    columns = [grid.column(place) for place in range(grid.width)]
    return len(set(map(len, columns))) > 1 or all(len(set(cells)) == len(cells) for cells in columns)


def _two_columns(grid: Grid, finder: NodeFinder) -> Grid:
    """A table with a header, as rows of nodes and then sets. Its other columns, such as a source, are left out."""
    assert grid.header is not None
    nodes = node_column(grid, finder)
    titles = {place: title for place, title in enumerate(grid.header) if place != nodes and title}
    named = [place for place, title in titles.items() if re.sub(r"(name|\d+)$", "", names.key(title)) in SET_TITLES]
    if not named and len(titles) != 1:
        choices = f" It has {listed(list(titles.values()))} besides the nodes." if titles else ""
        raise InputError(f"{grid.name} does not say which column holds the sets. Title it 'set'.{choices}")
    unused = [title for place, title in titles.items() if place not in (named or titles)]
    kept = [nodes, *(named or titles), *(place for place in range(grid.width) if place > max(nodes, *titles))]
    notes = [f"{grid.name}: {listed(unused)} not used."] if unused else []
    rows = [[row[place] for place in kept] for row in grid.rows]
    return Grid(grid.name, [grid.header[nodes]], rows, [*grid.notes, *notes])


def _layout(grid: Grid, finder: NodeFinder) -> str:
    if grid.header is not None:
        return "node-a-line"
    rows = [cells for row in grid.rows if (cells := [cell for cell in row if cell])]
    heads, tails = {row[0] for row in rows}, {cell for row in rows for cell in row[1:]}
    of_heads, of_tails = _share_of_nodes(heads, finder), _share_of_nodes(tails, finder)
    if not tails:
        raise InputError(f"{grid.name} has one column, and so names no sets. Give it as the positives.")
    if not of_heads and not of_tails:
        raise InputError(f"{grid.name} names no node of the graph, whose ids are like {listed(finder.graph.ids[:3])}.")
    if min(of_heads, of_tails) < _MOSTLY * max(of_heads, of_tails):
        return "node-a-line" if of_heads > of_tails else "set-a-line"
    if _FAR_FEWER * len(tails) <= len(heads):
        return "node-a-line"
    if _FAR_FEWER * len(heads) <= len(tails) and max(map(len, rows)) == 2:
        return "set-a-line"
    raise UnclearLayout(f"{grid.name}: the first cell of a line and the others all look like nodes.")


def _node_a_line(grid: Grid, finder: NodeFinder) -> Iterator[tuple[str, str]]:
    rows = [row for row in grid.rows if row[0]]
    # In a long table a comma is part of a name, as in "arthritis, rheumatoid".
    is_long = len({row[0] for row in rows}) < len(rows) or any(row[0] not in finder and "," in row[0] for row in rows)
    has_other_marks = any(re.search("[;|]", cell) for row in rows for cell in row[1:])
    marks = "[;|]" if is_long or has_other_marks else ","
    for first, *cells in rows:
        sets = [name for cell in cells if cell for name in list_items(cell, marks)]
        yield from ((name, node) for node in ids_in(first, finder) for name in sets)


def _set_a_line(grid: Grid, finder: NodeFinder) -> Iterator[tuple[str, str]]:
    for name, *cells in filter(None, ([cell for cell in row if cell] for row in grid.rows)):
        yield from ((name, node) for cell in cells for node in ids_in(cell, finder))


def _ids_only(grid: Grid, finder: NodeFinder) -> Iterator[tuple[str, str]]:
    for number, row in enumerate(grid.rows, 1):
        yield from ((f"set {number}", node) for cell in row for node in ids_in(cell, finder))


def _set_a_column(grid: Grid, finder: NodeFinder) -> Iterator[tuple[str, str]]:
    titles, body = (grid.header, grid) if grid.header else (grid.rows[0], grid._replace(rows=grid.rows[1:]))
    for place, title in enumerate(titles):
        yield from ((title or f"column {place + 1}", node) for node in body.column(place))


_PAIRS = dict(zip(LAYOUTS, (_node_a_line, _set_a_line, _ids_only, _set_a_column), strict=True))
