"""Which format a file is in. It is read by that format's reader, or refused by name; only the rest are tables."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ...errors import InputError
from ..files import File, Opener, base_name
from ..tables.network import Contents, Network
from ..tables.problems import NotRead
from ..tables.table import Table
from . import bundles, gml, json, pajek, tables, workbooks, xml

_BUNDLES = {".arff": bundles.read_netkit, ".cites": bundles.read_linqs, ".net": pajek.read_pajek}
_READERS: dict[str, Callable[[File], Network | Table]] = {".gml": gml.read_gml}
_READERS |= {f".{kind.lower()}": partial(xml.read_xml, kind=kind) for kind in ("GraphML", "GEXF")}
_READERS |= {".parquet": tables.read_parquet, ".content": bundles.linqs_nodes}
_SAME = {".paj": ".net", ".pq": ".parquet", ".xlsm": ".xlsx", ".mtx": ".txt"}
_SAME |= dict.fromkeys((".cyjs", ".cx", ".cx2", ".jsonl", ".ndjson"), ".json")
_OFTEN_SETTINGS = (".yaml", ".yml", ".xml")
_STARTS = {
    ".graphml": rb"\s*(?=<)(?s:.*?)<(\w+:)?graphml\b",
    ".gexf": rb"\s*(?=<)(?s:.*?)<(\w+:)?gexf\b",
    ".mtx": rb"%%MatrixMarket",
    ".net": rb"(?i)\s*(%.*\s+)*+\*(vertices|network)\b",
    ".mat": rb"MATLAB \d",
    ".parquet": rb"PAR1[^\w\s,;]",
    ".gml": rb"\s*((#|Creator|Version).*\s+)*+graph\s*\[",
    ".json": rb'\s*(\{\s*"|\[\s*[\[{])',
    ".gdf": rb"(?i)\s*nodedef\s*>",
    ".tgf": rb"(\w.*\n)++#\s*\n\w+[ \t]\w",
    ".lgl": rb"((# \S+\s*\n)++([^#\s,;]+( [-+.\de]+)?\s*(\n|$))++){2}",
    ".dl": rb"(?i)\s*dl[\s,]+((n[rcm]?\s*=?\s*\d)|format\b)",
    ".vna": rb"(?i)\s*\*(node|tie) (data|properties)",
    ".dot": rb"(?i)\s*((//.*|#.*|/\*(?s:.*?)\*/)\s*)*+(strict\s+)?(di)?graph\b[^\n{,]*\s*\{",
    ".dimacs": rb"(c.*\s+)*+p +(edges?|col|max|min|sp|asn|tw) +\d",
    ".lgr": rb"(#.*\s+)*+LEDA\.GRAPH",
    ".multiline": rb"(#.*\s+)*+(\S+ 0\s+)*+\S+ \d+\r?\n\S+ \{",
    ".printed": rb"\s*\[?(\([^()\n]+,[^()\n]+\)(,|\s*\n)\s*){2}",
    ".xml": rb"(?i)\s*<(\?xml|!doctype|html)",
}
_BY_GEPHI = "Open it in Gephi, and export it as GraphML"
_BY_IGRAPH = "Read it with igraph, and write it as GraphML"
_REFUSED = {
    ".gdf": ("in the format GDF", _BY_GEPHI),
    ".tgf": ("in the Trivial Graph Format (TGF)", "Open it in yEd, and save it as GraphML"),
    ".lgl": ("in the format LGL", _BY_IGRAPH),
    ".dl .##h .##d": ("in UCINET's format DL", _BY_GEPHI),
    ".vna": ("in NetDraw's format VNA", _BY_GEPHI),
    ".dot .gv": ("in Graphviz's format DOT", _BY_GEPHI),
    ".gephi .tlp": ("a project of Gephi or Tulip", _BY_GEPHI),
    ".dimacs": ("in the format DIMACS", _BY_IGRAPH),
    ".lgr .gw .leda .metis .chaco .g6 .s6 .gt": ("in a graph library's own format", "Write it as GraphML"),
    ".multiline": ("a multiline adjacency list", "Read it with NetworkX, and write it as GraphML"),
    ".printed": ("a printed list of Python tuples", "Write the edges without brackets, one a line"),
    ".yaml .yml": ("YAML", "Export the graph as node-link JSON"),
    ".xml .xgmml": ("XML other than GraphML and GEXF", "Export the graph as GraphML"),
    ".pkl .pickle .gpickle .pt .joblib": ("a pickle, which could run any code when it is opened", "Save it as .npz"),
    ".xls .xlsb .ods .numbers": ("a spreadsheet in a format other than .xlsx", "Save it as .xlsx or CSV"),
    ".rds .rdata .rda .dta .sav": ("a data file of R, Stata or SPSS", "Save its tables as CSV"),
    ".7z .rar": ("an archive other than zip and tar", "Unpack it"),
}


def read_all(opener: Opener, files: Sequence[File], nodes: Sequence[File], features: Sequence[File]) -> Contents:
    """Read every file. The role of a table among `files` is left open."""
    contents, waiting = Contents(left_out=list(opener.left_out)), [*files, *nodes, *features]

    def companion(leader: File, wanted: str) -> File | None:
        for file in waiting:
            name, pattern = base_name(file.name).casefold(), base_name(wanted).casefold()
            if name == pattern or pattern == f"*{file.suffix}":
                waiting.remove(file)
                return file
        given = any(file.suffix == ".clu" for file in nodes) and wanted.endswith(".clu")
        return None if given or "*" in wanted else opener.beside(leader, wanted)

    for file in files:
        if reader := _BUNDLES.get(_kind(file)):
            waiting.remove(file)
            contents.networks += reader(file, partial(companion, file))
    for role, given in {"": files, "nodes": nodes, "features": features}.items():
        for file in (file for file in given if any(file is other for other in waiting)):
            _add(contents, file, role)
    return contents


def _add(contents: Contents, file: File, role: str) -> None:
    try:
        parts = _parts(file, of_nodes=bool(role))
    except NotRead as error:
        if not file.is_member:
            raise
        contents.leave_out(file.name, f"it {str(error).removeprefix(f'{file.name} ').partition('. ')[0]}")
        return
    for part in parts:
        if isinstance(part, Table):
            table = replace(part, is_part=part.is_part or file.is_member)
            contents.tables["unused" if table.is_hidden else role].append(table)
        elif role:
            raise InputError(f"{file.name} is a whole graph. Give it as the graph, and a table as the nodes.")
        else:
            contents.networks.append(part)


def _parts(file: File, *, of_nodes: bool) -> Sequence[Network | Table]:
    kind = _kind(file)
    for suffixes, (what, remedy) in _REFUSED.items():
        if kind in suffixes.split():
            error = NotRead if kind in _OFTEN_SETTINGS else InputError
            raise error(f"{file.name} is {what}, which is not read. {remedy}.")
    if kind in _BUNDLES:
        return _BUNDLES[kind](file, lambda _: None)
    if kind in (".mat", ".mtx", ".npz", ".npy"):
        from . import arrays  # SciPy's readers are slow to import.

        return {".mat": arrays.read_matlab, ".mtx": arrays.read_market}.get(kind, arrays.read_numpy)(file, of_nodes)
    if kind == ".json":
        return json.read_json(file, of_nodes=of_nodes)
    return workbooks.read_workbook(file) if kind == ".xlsx" else [_READERS.get(kind, tables.read_text)(file)]


def _kind(file: File) -> str:
    """The suffix that the file's content deserves."""
    start = file.data[: 2**16].removeprefix(b"\xef\xbb\xbf")
    if start[:2] in (b"\xff\xfe", b"\xfe\xff"):
        start = start[2:].replace(b"\0", b"")
    by_content = next((suffix for suffix, pattern in _STARTS.items() if re.match(pattern, start)), None)
    return file.suffix if file.suffix == ".clu" else by_content or _SAME.get(file.suffix, file.suffix)
