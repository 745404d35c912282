"""Graphs as plain values, and files from text, for the tests of the readers."""

import io
import zipfile

import networkx as nx
import openpyxl

import assortlab as al

EDGES = {("ann", "bo"): 9.0, ("bo", "cy"): 1.0, ("cy", "di"): 9.0, ("ann", "cy"): 0.5}
CLASSES = {"ann": "x", "bo": "x", "cy": "y", "di": "y"}
UNWEIGHTED = dict.fromkeys(EDGES, 1.0)
EDGE_TEXT = "source,target,weight\nann,bo,9\nbo,cy,1\ncy,di,9\nann,cy,0.5\n"
NODE_TEXT = "id,class\nann,x\nbo,x\ncy,y\ndi,y\n"


def upload(content, name="edges.csv"):
    return al.io.Upload(name, content.encode() if isinstance(content, str) else content)


def read(edges, nodes=None, *, name="edges.csv", **options):
    return al.io.read(upload(edges, name), nodes=None if nodes is None else upload(nodes, "nodes.csv"), **options)


def load(edges, nodes=None, **options):
    return read(edges, nodes, **options).graph()


def edges_of(graph):
    pairs = zip(graph.ids[graph.source], graph.ids[graph.target], strict=True)
    return dict(zip(map(tuple, map(sorted, pairs)), graph.weight, strict=True))


def classes_of(graph):
    return dict(zip(graph.ids, graph.label_names, strict=True))


def contents(graph):
    return edges_of(graph), classes_of(graph)


def renamed(names, edges=EDGES, classes=CLASSES):
    """The usual graph, with these ids in place of ann, bo, cy and di."""
    new = dict(zip(CLASSES, map(str, names), strict=True))
    return (
        {tuple(sorted(map(new.get, pair))): weight for pair, weight in edges.items()},
        {new[node]: name for node, name in classes.items()},
    )


def saved(write, *values, **options):
    stream = io.BytesIO()
    write(stream, *values, **options)
    return stream.getvalue()


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def graph_of(ids, source, target, weight=None, *, directed=False, nodes=None, edges=None):
    """From the places of each row's ends in `ids`, and columns of the nodes and of the rows."""
    network, edges = (nx.MultiDiGraph if directed else nx.MultiGraph)(), dict(edges or {})
    edges |= {} if weight is None else {"weight": weight}
    for row, node in enumerate(ids):
        network.add_node(node, **{name: values[row] for name, values in (nodes or {}).items()})
    for row, (one, other) in enumerate(zip(source, target, strict=True)):
        network.add_edge(ids[one], ids[other], **{name: values[row] for name, values in edges.items()})
    return al.Graph.from_networkx(network, directions=False)
