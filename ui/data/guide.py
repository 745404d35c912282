"""What to upload, for a visitor who has not yet."""

import streamlit as st

import assortlab as al

EDGE_FILES = (
    "An edge list, a log of events, an adjacency matrix or a graph file. Give several files over the same nodes, "
    "such as calls and messages, to combine them or switch between them."
)
NODE_FILES = (
    "One row per node, with its id and its class. Its other columns can be features. Several such files are combined."
)

_EDGES = "source,target,weight\nann,bo,9\nann,cy,4\nbo,cy,6\ncy,di,1\ndi,eve,7\ndi,fay,5\neve,fay,8\n"
_NODES = "id,class\nann,sales\nbo,sales\ncy,\ndi,design\neve,design\nfay,\n"


def show() -> None:
    examples = (
        ("edges.csv", _EDGES, "One row per edge. The header and the weight are optional."),
        ("nodes.csv", _NODES, "One row per node. Leave the class empty where you want it predicted."),
    )
    for (name, content, about), column in zip(examples, st.columns(2, gap="medium"), strict=True):
        column.caption(about)
        column.code("".join(content.splitlines(keepends=True)[:4]), language=None)
        column.download_button(f"Example {name}", content, name, icon=":material/download:", on_click="ignore")
    limits = al.limits
    st.caption(
        "**Formats:** CSV, TSV, text with spaces, Excel (.xlsx), Parquet, adjacency matrices, GraphML, GEXF, GML, "
        "JSON, Pajek (.net, .clu), NetKit (.arff, .csv, .rn), LINQS (.cites, .content), MATLAB (.mat), "
        "Matrix Market and NumPy (.npz, .npy); also gzipped or in a zip.  \n"
        f"**Limits:** {limits.UPLOAD_BYTES / 2**20:g} MB a file, {limits.UNPACKED_BYTES / 2**30:g} GB unpacked, "
        f"{limits.NODES:,} nodes, {limits.EDGES:,} edges, {limits.CLASSES} classes."
    )
