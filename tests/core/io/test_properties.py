"""Whatever is written is read back, the merge rules agree with a plain restatement, and damage never crashes."""

import csv
import io
import json
from collections import Counter
from contextlib import suppress

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import io as scipy_io
from scipy import sparse

import assortlab as al
from assortlab.io.build.weights import Pairs
from assortlab.io.files import File
from assortlab.io.formats import delimited
from assortlab.io.tables import cells, hashing
from assortlab.io.tables.network import number_ids
from tests.core.io.test_formats import MATRIX, NETWORK
from tests.support.files import EDGE_TEXT, NODE_TEXT, contents, edges_of, graph_of, load, saved, zipped

ids = st.text("ab07é名,;|\"' .#&<\\[]", min_size=1, max_size=5).filter(
    lambda text: text == text.strip() and not text.startswith("#")
)
weights = st.sampled_from([1, 2, 0.1, 0.2, 0.3, 1e-9, 12345.678])


@st.composite
def networks(draw):
    nodes = draw(st.lists(ids, min_size=2, max_size=7, unique=True))
    network = nx.Graph()
    network.add_nodes_from((node, {"class": draw(st.sampled_from(["x", "y z", "7"]))}) for node in nodes)
    for one, other, *_ in draw(st.lists(st.permutations(nodes), min_size=1, max_size=10)):
        network.add_edge(one, other, weight=draw(weights))
    return network


def expected(network):
    edges = {tuple(sorted(pair)): weight for *pair, weight in network.edges(data="weight")}
    return edges, dict(network.nodes(data="class"))


def as_csv(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


@settings(max_examples=150)
@given(
    networks(),
    st.sampled_from(",;\t| "),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([[], [["Contacts in March"]], [["Contacts"], []]]),
)
def test_delimited_text_reads_back(network, delimiter, line_end, quoting, encoding, titles):
    edges, nodes = (
        as_csv([*titles, *rows], delimiter=delimiter, lineterminator=line_end, quoting=quoting).encode(encoding)
        for rows in (
            [("Source", "Target", "Weight"), *network.edges(data="weight")],
            [("ID", "Class"), *network.nodes(data="class")],
        )
    )
    assert contents(load(edges, nodes)) == expected(network)


@settings(max_examples=150)
@given(
    st.integers(0, 1000),
    st.sampled_from(["{}", "1{:03}", "{:04}", "n{}", "Person {} Smith", "p{}@example.org"]),
    st.sampled_from([None, ("source", "target"), ("V1", "V2"), ("user", "friend")]),
    st.sampled_from([None, ("id", "class"), ("node", "label"), ("user", "party")]),
    st.sampled_from(["", "An export of our network\n", "Network export, 2024\n\n", "# A comment\n"]),
    st.sampled_from(",;\t "),
    st.booleans(),
)
def test_a_pair_of_files_is_read_right_however_it_was_saved(seed, spelling, ends, titles, title, delimiter, weighted):
    network = nx.relabel_nodes(nx.gnm_random_graph(20, 30, seed=seed), spelling.format)
    nx.set_node_attributes(network, {node: "01"[number % 2] for number, node in enumerate(network)}, "class")
    for number, (_, _, data) in enumerate(network.edges(data=True)):
        data["weight"] = 1 + weighted * (number % 4)
    edges = [ends and ends + ("weight",) * weighted, *(row[: 2 + weighted] for row in network.edges(data="weight"))]
    nodes = [titles, *network.nodes(data="class")]
    files = (title + as_csv(filter(None, rows), delimiter=delimiter) for rows in (edges, nodes))
    assert contents(load(*files)) == expected(network)


@settings(max_examples=200)
@given(st.text("ab,\n#éÃ€±名😀→", min_size=1), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_unicode_is_never_taken_for_another_encoding(text, encoding):
    assert File("t", text.encode(encoding)).utf8() == text.encode()


@pytest.mark.parametrize("format", ["gml", "graphml", "gexf"])
@given(networks())
def test_graph_formats_read_back(format, network):
    text = "\n".join(getattr(nx, f"generate_{format}")(network))
    assert contents(load(text, name=f"g.{format}")) == expected(network)


@given(networks())
def test_pajek_reads_back(network):
    network = nx.relabel_nodes(network, {node: f"node {n}" for n, node in enumerate(network)})
    assert edges_of(load("\n".join(nx.generate_pajek(network)), name="g.net")) == expected(network)[0]


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(["a", "b c", "", " d", '"e,f"', '"g\nh"', "# i", "#j"]), min_size=1, max_size=3)),
    st.sampled_from([",", " ", "\t", ", ", "  "]),
    st.sampled_from(["\n", "\r\n", "\n "]),
    st.integers(1, 12),
)
def test_the_fast_and_the_general_text_parser_agree(rows, delimiter, line_end, stretch):
    data = line_end.join(map(delimiter.join, [["id", "class"]] * delimited.HEAD_ROWS + rows)).encode()

    def parsed():
        table = delimited.read_delimited("t", data)
        return table.lines.tolist(), [column.to_pylist() for column in table.columns.values()]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_regular", lambda *_: None)
        general = parsed()
    assert parsed() == general
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_STRETCH", stretch)
        assert parsed() == general


spellings = st.one_of(
    st.integers(0, 120).map(str), st.text("07+x-é", max_size=20), st.text("ab", min_size=7, max_size=18)
)


@settings(max_examples=150)
@given(
    st.lists(st.lists(spellings) | st.lists(st.integers(0, 120).map(str)), min_size=1, max_size=3),
    st.sampled_from([[], [], ["a\0", "a"], ["a" * 65], ["1", "10", "100", "0"], ["7", "07"], ["16", "0x10"], ["-0"]]),
)
def test_numbering_loses_no_spelling(columns, unusual):
    columns[0] += unusual
    found, places = number_ids([cells.column_of(column) for column in columns])
    found = found.to_pylist()
    assert found == sorted({cell for column in columns for cell in column})
    assert [[found[place] for place in each] for each in places] == columns


@settings(max_examples=150, deadline=None)
@given(st.lists(st.lists(spellings | st.text("a\0", max_size=18)), min_size=1, max_size=3), st.integers(1, 9))
def test_the_hash_table_agrees_with_arrow(chunks, piece):
    column = cells.chained([["cut off", "a", *chunks[0]], *chunks[1:]])[1:]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hashing, "_PIECE", piece)
        texts, codes = hashing.encode(column, "t")
    expected = column.combine_chunks().dictionary_encode()
    assert texts.to_pylist() == expected.dictionary.to_pylist()
    assert codes.tolist() == expected.indices.to_pylist()


def test_too_many_ids_are_refused_before_the_hash_table_is_full(monkeypatch):
    monkeypatch.setattr(al.limits, "NODES", 50)
    monkeypatch.setattr(hashing, "_PIECE", 10)
    assert len(hashing.encode(cells.chained([["", *map(str, range(50))] * 9]), "t")[0]) == 51
    with pytest.raises(al.limits.LimitError, match="t has 59 nodes or more"):
        hashing.encode(cells.numbered(5000, 0), "t")


@pytest.mark.parametrize("pattern", ["{}", "person number {}"])
def test_numbering_agrees_with_numpy(pattern):
    column = [pattern.format(number) for number in np.random.default_rng(0).integers(400_000, size=400_000)]
    found, (places,) = number_ids([cells.column_of(column)])
    ids, inverse = np.unique(column, return_inverse=True)
    assert found.to_pylist() == ids.tolist()
    assert np.array_equal(places, inverse)


@pytest.mark.parametrize("node_count", [300, 2**30], ids=["few nodes", "keys past 32 bits"])
def test_pairs_agree_with_pandas(node_count):
    source, target, values = np.random.default_rng(0).integers(1, 300, size=(3, 100_000), dtype=np.int32)
    pairs = Pairs(source, target, node_count)
    groups = pd.Series(values).groupby([np.minimum(source, target), np.maximum(source, target)])
    assert list(zip(pairs.low, pairs.high, strict=True)) == groups.size().index.tolist()
    assert np.array_equal(pairs.count, groups.size())
    assert np.array_equal(values[pairs.first_rows], groups.first())
    assert np.array_equal(pairs.total(values / 1, mirror_once=True), groups.sum())


@settings(max_examples=200)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), weights | st.just(0))), st.booleans(), st.randoms())
def test_the_merge_rules(rows, mirror, random):
    rows += [(other, one, weight) for one, other, weight in rows if mirror and one != other]
    directed, counts = Counter(), Counter()
    for one, other, weight in rows:
        directed[one, other] += weight
        counts[min(one, other), max(one, other)] += 1
    mirrored = all(weight == pytest.approx(directed[other, one], abs=0) for (one, other), weight in directed.items())
    sums = {(a, b): directed[a, b] + (not mirrored) * directed[b, a] for a, b in counts if a != b}

    def built():
        return graph_of(range(4), *(np.array([row[part] for row in rows]) for part in range(3)), directed=True)

    graph = built()
    assert edges_of(graph) == pytest.approx({(str(a), str(b)): total for (a, b), total in sums.items() if total})
    assert graph.edge_attributes["count"].tolist() == [counts[pair] for pair in sorted(sums) if sums[pair]]
    assert graph.self_loop_count == sum(directed[node, node] > 0 for node in range(4))
    random.shuffle(rows)
    assert built().structure_digest == graph.structure_digest


SAMPLES = {
    "g.csv": EDGE_TEXT.encode(),
    "nodes.csv": NODE_TEXT.encode(),
    "matrix.csv": nx.to_pandas_adjacency(NETWORK).to_csv().encode(),
    "g.edgelist": "\n".join(nx.generate_edgelist(NETWORK)).encode(),
    "g.mtx": saved(scipy_io.mmwrite, MATRIX),
    "g.npz": saved(sparse.save_npz, MATRIX, compressed=False),
    "arrays.npz": saved(np.savez, edges=[[0, 1], [1, 2], [2, 0]], y=[0, 1, 1], x=np.eye(3), train_mask=[1, 0, 0]),
    "g.json": json.dumps(nx.node_link_data(NETWORK)).encode(),
    "survey.csv": b"name,friend1,friend2\nann,bo,cy\nbo,cy,\ncy,ann,di\ndi,,\n",
    "g.zip": zipped({"e.csv": EDGE_TEXT}),
    "g.parquet": saved(nx.to_pandas_edgelist(NETWORK).to_parquet),
    "g.xlsx": saved(nx.to_pandas_edgelist(NETWORK).to_excel),
    **{
        f"g.{kind}": "\n".join(getattr(nx, f"generate_{kind}")(NETWORK)).encode() for kind in ("gml", "graphml", "gexf")
    },
    "g.net": "\n".join(nx.generate_pajek(NETWORK)).encode(),
}
scraps = st.sampled_from([b"", b"\n", b",", b" ", b'"', b"]", b"[", b"-", b"#", b"*", b"9", b"\xff", b"\t", b"x"])


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=40)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), scraps), min_size=1, max_size=3))
def test_a_damaged_file_gives_a_sound_graph_or_an_input_error(name, cuts):
    data = SAMPLES[name]
    for share, length, scrap in cuts:
        place = int(share * len(data))
        data = data[:place] + scrap + data[place + length :]
    with suppress(al.InputError):
        graph = load(EDGE_TEXT, data) if name == "nodes.csv" else load(data, name=name)
        assert np.all(graph.weight > 0) and np.all(graph.source < graph.target) and "" not in graph.ids
