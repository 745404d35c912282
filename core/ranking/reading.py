"""Examples and sets of nodes, from pasted text, files and tables.

What a cell means is told by the graph: it is a member if it names a node, and otherwise the name of a set.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from .. import datasets, io
from ..errors import InputError, counted, listed, quoted
from ..graph import Graph
from ..io.files import Opener
from ..io.tables import names
from ..io.tables.cells import SEVERAL, as_text, cell_text
from .matching import NodeFinder

File: TypeAlias = str | os.PathLike[str] | io.Upload
Row: TypeAlias = list[str]

LAYOUTS = {
    "node-a-line": "A node, then its sets",
    "set-a-line": "A set's name, then its nodes",
    "ids-only": "A set's nodes, without a name",
    "set-a-column": "A set's name, with its nodes below it",
}
_NODE_TITLES = (
    *names.IDS,
    "gene",
    "geneid",
    "symbol",
    "genesymbol",
    "protein",
    "account",
    "member",
    "members",
    "genes",
)
_SET_TITLES = (
    *("set", "sets", "group", "groups", *names.CLASSES, "category", "categories", "tag", "tags"),
    *("disease", "diseases", "pathway", "pathways", "function", "functions", "term", "terms"),
)
_YES, _NO = {"1", "yes", "y", "true", "x"}, {"0", "no", "n", "false", ""}
_MOSTLY = 0.5
_FAR_FEWER = 3
"""In pairs whose sides both look like nodes, the sets are the side with this many times fewer values."""
_MOST_TITLE_ROWS = 10


class UnclearLayout(InputError):
    """A file of sets can be read in several ways."""

    def __init__(self, doubt: str) -> None:
        self.doubt = doubt
        ways = "; ".join(f"{name} ({meaning.lower()})" for name, meaning in LAYOUTS.items())
        super().__init__(f"{doubt} Say how it is laid out with the option layout (--layout): {ways}.")


class Ids(NamedTuple):
    ids: list[str]
    notes: list[str]
    """What was skipped or assumed."""


class Sets(NamedTuple):
    members: dict[str, list[str]]
    """The ids of each set as they were given, whether or not they name a node."""
    notes: list[str]


class _Grid(NamedTuple):
    name: str
    header: Row | None
    rows: list[Row]
    notes: list[str]

    def column(self, place: int) -> Row:
        return [row[place] for row in self.rows if place < len(row) and row[place]]

    @property
    def width(self) -> int:
        return max(map(len, self.rows))


def pasted_ids(graph: Graph, text: str) -> list[str]:
    """The ids in text that has them on lines, or between commas, semicolons, tabs or spaces."""
    finder = NodeFinder(graph)
    return list(dict.fromkeys(each for line in text.splitlines() for each in _ids_in(line, finder)))


def _ids_in(cell: str, finder: NodeFinder) -> Iterator[str]:
    """An id may itself hold a comma or a space, so a cell is cut only where that finds a node."""
    if cell in finder:
        yield cell
        return
    for piece in _pieces(cell, r"[,;|\t]"):
        words = piece.split()
        is_list = piece not in finder and any(word in finder for word in words)
        yield from words if is_list else [piece]


def _pieces(cell: str, marks: str) -> list[str]:
    """The items of a list in a cell, which may be written as Python or JSON prints it."""
    cell = cell.strip()
    if cell[:1] + cell[-1:] in ("[]", "{}"):
        cell, marks = cell[1:-1], ","
    pieces = (piece.strip().strip("'\"") for piece in re.split(f"{marks}|{SEVERAL.strip()}", cell))
    return [piece for piece in pieces if piece]


def read_ids(graph: Graph, given: File | pd.DataFrame) -> Ids:
    """The ids in a list of examples: a column, a row, or the column of a table that names the most nodes."""
    finder = NodeFinder(graph)
    grid = _grid(given, finder)
    if len(grid.rows) == 1 and grid.header is None:
        return Ids([each for cell in grid.rows[0] for each in _ids_in(cell, finder)], grid.notes)
    place, notes = _node_column(grid, finder), grid.notes
    if len(ticked := _tick_columns(grid, place)) == 1 == grid.width - 1:
        title = quoted(grid.header[ticked[0]]) if grid.header else ticked[0] + 1
        raise InputError(
            f"{grid.name} has both yes and no in its column {title}, and every row would count as an example. Keep "
            "only the examples' rows, or give the file as the graph's nodes and rank for that class."
        )
    if grid.width > 1:
        title = quoted(grid.header[place]) if grid.header and place < len(grid.header) else place + 1
        notes = [*notes, f"{grid.name}: every row is an example, named in column {title}. No other column is used."]
    return Ids([each for cell in grid.column(place) for each in _ids_in(cell, finder)], notes)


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
    grid = _grid(given, finder)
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
    members: dict[str, dict[str, None]] = {}
    for name, node in pairs:
        members.setdefault(name, {})[node] = None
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


def _grid(given: File | pd.DataFrame, finder: NodeFinder) -> _Grid:
    if isinstance(given, pd.DataFrame):
        frame = given.reset_index() if any(given.index.names) else given
        rows = [[_cell(value) for value in row] for row in frame.itertuples(index=False)]
        grid = _Grid("The table", [cell_text(title) for title in frame.columns], rows, [])
    else:
        tables = io.parse(given).contents.tables[""]
        if not tables:
            raise InputError("This file is no table or list. Give a text, CSV, Excel or Parquet file.")
        table, *others = tables
        rows = [
            list(row) for row in zip(*(as_text(cells).to_pylist() for cells in table.columns.values()), strict=True)
        ]
        notes = [f"{other.name} is not used." for other in others]
        grid = _Grid(table.name, list(table.header) if table.header else None, rows, notes)
    if grid.header is None:
        grid = _with_header(grid, finder)
    if not grid.rows:
        raise InputError(f"{grid.name} lists no node.")
    return grid


def _cell(value: Any) -> str:
    is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return SEVERAL.join(map(cell_text, value)) if is_list else cell_text(value).strip()


def _with_header(grid: _Grid, finder: NodeFinder) -> _Grid:
    """The header is the last row above the first node that has a usual title. Any rows above it are a heading."""
    found = None
    for place, row in enumerate(grid.rows[:_MOST_TITLE_ROWS]):
        if any(node in finder for cell in row for node in _ids_in(cell, finder) if _is_data(cell, node)):
            break
        if any(names.is_id(cell) or names.key(cell) in (*_NODE_TITLES, *_SET_TITLES) for cell in row):
            found = place
    if found is None:
        return grid
    skipped = [f"{grid.name}: skipped {counted(found, 'row')} above the header."] if found else []
    return _Grid(grid.name, grid.rows[found], grid.rows[found + 1 :], [*grid.notes, *skipped])


def _is_data(cell: str, node: str) -> bool:
    """A number in a sentence, as in "Cases of March 3", is no id."""
    return node == cell or " " not in cell.replace(", ", ",").replace("; ", ";")


def _share_of_nodes(cells: Iterable[str], finder: NodeFinder) -> float:
    ids = {each for cell in set(cells) for each in _ids_in(cell, finder)}
    return sum(each in finder for each in ids) / max(len(ids), 1)


def _node_column(grid: _Grid, finder: NodeFinder) -> int:
    """The column that names the most nodes. One that is titled as ids goes before a column of ranks or ages."""
    titles = [*(grid.header or ()), *[""] * grid.width]

    def merit(place: int) -> tuple[bool, int]:
        found = {each for cell in set(grid.column(place)) for each in _ids_in(cell, finder) if each in finder}
        return bool(found) and names.key(titles[place]) in _NODE_TITLES, len(found)

    return max(range(grid.width), key=merit)


def _tick_columns(grid: _Grid, nodes: int) -> list[int]:
    """The columns, besides that of the nodes, that say yes of some rows and no or nothing of the others."""

    def has_ticks(place: int) -> bool:
        cells = {row[place].casefold() for row in grid.rows}
        return cells <= _YES | _NO and not cells.isdisjoint(_YES) and not cells.isdisjoint(_NO)

    return [place for place in range(grid.width) if place != nodes and has_ticks(place)]


def _ticked_pairs(grid: _Grid, finder: NodeFinder) -> list[tuple[str, str]]:
    """From a table with a column of yes and no for each set; empty for any other."""
    nodes = _node_column(grid, finder)
    titles = grid.header or grid.rows[0]
    body = grid if grid.header else grid._replace(rows=grid.rows[1:])
    ticked = _tick_columns(body, nodes) if body.rows else []
    is_titled = all(titles[place].casefold() not in _YES | _NO for place in ticked)
    if not (is_titled and len(ticked) > (grid.width - 1) / 2):
        return []
    return [(titles[place], row[nodes]) for place in ticked for row in body.rows if row[place].casefold() in _YES]


def _titled_layout(grid: _Grid, finder: NodeFinder) -> str | None:
    """Sets in columns show by a first row without a node, above several columns of nodes."""
    titles, body = (grid.header, grid) if grid.header else (grid.rows[0], grid._replace(rows=grid.rows[1:]))
    filled = [place for place, title in enumerate(titles) if title]
    if len(filled) < 2 or any(title in finder or names.key(title) in (*_NODE_TITLES, *_SET_TITLES) for title in titles):
        return None
    are_nodes = all(_share_of_nodes(body.column(place), finder) > _MOSTLY for place in filled)
    return "set-a-column" if are_nodes and (len(filled) > 2 or _ends_unevenly(body)) else None


def _ends_unevenly(grid: _Grid) -> bool:
    """Two columns of equal length may as well be pairs of a node and a numbered set."""
    columns = [grid.column(place) for place in range(grid.width)]
    return len(set(map(len, columns))) > 1 or all(len(set(cells)) == len(cells) for cells in columns)


def _two_columns(grid: _Grid, finder: NodeFinder) -> _Grid:
    """A table with a header, as rows of nodes and then sets. Its other columns, such as a source, are left out."""
    assert grid.header is not None
    nodes = _node_column(grid, finder)
    titles = {place: title for place, title in enumerate(grid.header) if place != nodes and title}
    named = [place for place, title in titles.items() if re.sub(r"(name|\d+)$", "", names.key(title)) in _SET_TITLES]
    if not named and len(titles) != 1:
        choices = f" It has {listed(list(titles.values()))} besides the nodes." if titles else ""
        raise InputError(f"{grid.name} does not say which column holds the sets. Title it 'set'.{choices}")
    unused = [title for place, title in titles.items() if place not in (named or titles)]
    kept = [nodes, *(named or titles), *(place for place in range(grid.width) if place > max(nodes, *titles))]
    notes = [f"{grid.name}: {listed(unused)} not used."] if unused else []
    rows = [[row[place] for place in kept] for row in grid.rows]
    return _Grid(grid.name, [grid.header[nodes]], rows, [*grid.notes, *notes])


def _layout(grid: _Grid, finder: NodeFinder) -> str:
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


def _node_a_line(grid: _Grid, finder: NodeFinder) -> Iterator[tuple[str, str]]:
    rows = [row for row in grid.rows if row[0]]
    # In a long table a comma is part of a name, as in "arthritis, rheumatoid".
    is_long = len({row[0] for row in rows}) < len(rows) or any(row[0] not in finder and "," in row[0] for row in rows)
    has_other_marks = any(re.search("[;|]", cell) for row in rows for cell in row[1:])
    marks = "[;|]" if is_long or has_other_marks else ","
    for first, *cells in rows:
        sets = [name for cell in cells if cell for name in _pieces(cell, marks)]
        yield from ((name, node) for node in _ids_in(first, finder) for name in sets)


def _set_a_line(grid: _Grid, finder: NodeFinder) -> Iterator[tuple[str, str]]:
    for name, *cells in filter(None, ([cell for cell in row if cell] for row in grid.rows)):
        yield from ((name, node) for cell in cells for node in _ids_in(cell, finder))


def _ids_only(grid: _Grid, finder: NodeFinder) -> Iterator[tuple[str, str]]:
    for number, row in enumerate(grid.rows, 1):
        yield from ((f"set {number}", node) for cell in row for node in _ids_in(cell, finder))


def _set_a_column(grid: _Grid, finder: NodeFinder) -> Iterator[tuple[str, str]]:
    titles, body = (grid.header, grid) if grid.header else (grid.rows[0], grid._replace(rows=grid.rows[1:]))
    for place, title in enumerate(titles):
        yield from ((title or f"column {place + 1}", node) for node in body.column(place))


_PAIRS = dict(zip(LAYOUTS, (_node_a_line, _set_a_line, _ids_only, _set_a_column), strict=True))
