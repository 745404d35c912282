"""Which reader a file goes to, and whether a table lists edges or nodes."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from functools import partial
from importlib import import_module
from typing import Any

from ...errors import InputError
from ..detect.headers import without_titles
from ..files import File, Opener, base_name, stem
from ..tables import names
from ..tables.cells import as_text
from ..tables.network import Contents
from ..tables.table import Table
from . import bundles, tables

# Imported on use, since SciPy's readers are slow to import.
_GRAPHS = {
    ".graphml": "xml.read_graphml",
    ".gexf": "xml.read_gexf",
    ".gml": "gml.read_gml",
    ".mat": "arrays.read_matlab",
    ".mtx": "arrays.read_market",
    ".npz": "arrays.read_numpy",
    ".npy": "arrays.read_numpy",
}
_BUNDLES = {".arff": "bundles.read_netkit", ".cites": "bundles.read_linqs", ".net": "pajek.read_pajek"}
_STARTS = {
    rb"\s*<(?s:.{0,2000}?)graphml\b": ".graphml",
    rb"\s*<(?s:.{0,2000}?)gexf\b": ".gexf",
    rb"%%MatrixMarket": ".mtx",
    rb"(?i)(%.*\s+)*\*(vertices|network)\b": ".net",
    rb"MATLAB \d": ".mat",
    rb"PAR1[^\w\s,;]": ".parquet",
}
_REFUSED = {
    (".pkl", ".pickle", ".gpickle", ".pt", ".joblib"): "a pickle, which could run any code when it is opened",
    (".xls", ".xlsb", ".ods", ".numbers"): "a spreadsheet in a format other than .xlsx",
    (".json", ".rds", ".rdata", ".gephi", ".dot", ".gv", ".adjlist", ".7z", ".rar"): "in a format that is not read",
}
NODE_FILE = re.compile(r"(?i)(?<![a-z])(node|vert|label|class|attr|meta|people)|nodes|labels")
EDGE_FILE = re.compile(r"(?i)edge|(?<![a-z])link|matrix|adjacency")


def sort_files(files: Sequence[File], node_files: Sequence[File], opener: Opener) -> Contents:
    """Read every file. Those in `node_files` describe nodes; for the others that is guessed."""
    contents, waiting = Contents(), [*files, *node_files]

    def companion(leader: File, wanted: str) -> File | None:
        for file in waiting:
            name, pattern = base_name(file.name).casefold(), base_name(wanted).casefold()
            if name == pattern or (pattern == "*.clu" and fnmatch(name, pattern)):
                waiting.remove(file)
                return file
        given = any(file.suffix == ".clu" for file in node_files) and wanted.endswith(".clu")
        return None if given or "*" in wanted else opener.beside(leader, wanted)

    for file in files:
        if reader := _BUNDLES.get(_kind(file)):
            waiting.remove(file)
            contents.networks += _reader(reader)(file, partial(companion, file))
    loose = []
    for file in waiting:
        as_nodes = any(file is other for other in node_files)
        if reader := _GRAPHS.get(_kind(file)):
            if as_nodes:
                raise InputError(f"{file.name} is a whole graph. Give it as the graph, and a table as the nodes.")
            contents.networks.append(_reader(reader)(file))
        elif as_nodes or file.suffix == ".content":
            found = _data_sheets(_tables(file), contents.notes)
            contents.node_tables += [table for table in found if len(found) == 1 or _role(table) != "edges"]
        else:
            loose += _data_sheets(_tables(file), contents.notes)
    _share_out(loose, contents, nodes_given=bool(node_files))
    layer_names = [edges.table.name for edges, _ in contents.networks] + [each.name for each in contents.edge_tables]
    if twice := [name for name in layer_names if layer_names.count(name) > 1]:
        raise InputError(f"Two files of edges are called {twice[0]}. Remove one, or rename it if they differ.")
    return contents


def _reader(name: str) -> Callable[..., Any]:
    module, _, function = name.partition(".")
    return getattr(import_module(f".{module}", __package__), function)


def _kind(file: File) -> str:
    """The suffix that the file's content deserves."""
    start = file.data[:4096].removeprefix(b"\xef\xbb\xbf")
    by_content = next((suffix for pattern, suffix in _STARTS.items() if re.match(pattern, start)), None)
    return by_content or {".paj": ".net", ".pq": ".parquet", ".xlsm": ".xlsx"}.get(file.suffix, file.suffix)


def _tables(file: File) -> list[Table]:
    for suffixes, what in _REFUSED.items():
        if file.suffix in suffixes:
            raise InputError(f"{file.name} is {what}. Save the graph as CSV, .xlsx or GraphML.")
    match _kind(file):
        case ".xlsx":
            return tables.read_workbook(file)
        case ".parquet":
            return [tables.read_parquet(file)]
        case ".content":
            return [bundles.linqs_nodes(file)]
        case ".clu":
            raise InputError(f"{file.name} is a Pajek partition. Give it together with its .net file.")
    return [tables.read_text(file)]


def _data_sheets(sheets: list[Table], notes: list[str]) -> list[Table]:
    """Without sheets of notes, which neither say what they list nor share a value with another sheet."""
    if len(sheets) == 1:
        return sheets
    values = [{cell for column in list(sheet.columns.values())[:4] for cell in column.to_pylist()} for sheet in sheets]
    seen = Counter(value for each in values for value in each if value)
    kept = []
    for sheet, own in zip(sheets, values, strict=True):
        only_guess = sheet is max(sheets, key=len) and not any(map(_role, sheets))
        if _role(sheet) or only_guess or any(seen[value] > 1 for value in own):
            kept.append(sheet)
        else:
            notes.append(f"{sheet.name} was not used.")
    return kept


def _role(table: Table) -> str | None:
    """ "edges" or "nodes" if the header or the name of the file says so."""
    table = without_titles(table)
    top = list(table.header or table.row(0))
    if names.end_pairs(top):
        return "edges"
    title = table.name.rpartition(", sheet ")[2] if ", sheet " in table.name else stem(table.name)
    if EDGE_FILE.search(title):
        return "edges"
    is_nodes = NODE_FILE.search(title) or (names.first_named(top, names.IDS) and names.is_header(top))
    return "nodes" if is_nodes else None


def _lists_nodes(table: Table, others: Sequence[Table], contents: Contents) -> bool:
    """A node table names each node once, and its second column holds something else than nodes."""
    if len(table.columns) < 2:
        return True
    first, second = (as_text(column[:5000]).to_pylist() for column in list(table.columns.values())[:2])
    if len(set(first)) < len(first) or 2 * len(set(second[1:])) > len(second):
        return False
    return bool(others or contents.networks) and len(set(first) & set(second)) < len(first) / 2 + 1


def _share_out(loose: list[Table], contents: Contents, *, nodes_given: bool) -> None:
    if len(loose) == 1 and not contents.networks:
        only_nodes = names.first_named(top := list(loose[0].header or loose[0].row(0)), names.CLASSES[:3])
        is_nodes = only_nodes and names.first_named(top, names.IDS) and not names.end_pairs(top)
        (contents.node_tables if is_nodes else contents.edge_tables).append(loose[0])
        return
    roles = [_role(table) for table in loose]
    for table, role in zip(loose, roles, strict=True):
        others = [other for other in loose if other is not table]
        if role is None and ", sheet " in table.name and "edges" in roles and ("nodes" in roles or nodes_given):
            role = "skipped"
        elif role is None:
            guessing = not nodes_given and "nodes" not in roles
            role = "nodes" if guessing and _lists_nodes(table, others, contents) else "edges"
        if role == "edges":
            contents.edge_tables.append(table)
        elif role == "nodes" and not (nodes_given and ", sheet " in table.name):
            contents.node_tables.insert(0, table)
        else:
            contents.notes.append(f"{table.name} was not used.")
    if len(contents.edge_tables) + len(contents.networks) > 1:
        layers = [edges.table.name for edges, _ in contents.networks] + [table.name for table in contents.edge_tables]
        contents.notes.append(f"Read as edges over the same nodes: {', '.join(layers)}.")
