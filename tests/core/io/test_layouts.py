"""Random graphs in every layout that is read, however they were saved, give the same graph or a question."""

import json
import random
from collections import Counter
from itertools import zip_longest

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import io as scipy_io
from scipy import sparse

import assortlab as al
from tests.support.files import contents, saved, upload, workbook, zipped

SPELLINGS = ["{}", "{}", "n{}", "{:04}", "Person {}", "p{}@example.org"]
TEAMS = [["red", "blue", "green"], ["0", "1", "2"], ["1", "2"]]
ENDS = [("source", "target"), ("from", "to"), ("Person 1", "Person 2"), ("who", "whom"), ("start", "end"), None]


class Case:
    """A connected graph whose nodes are 0 to n - 1, and a way to call them."""

    def __init__(self, seed):
        self.random = pick = random.Random(seed)
        self.size = pick.choice([12, 30, 80])
        self.network = nx.connected_watts_strogatz_graph(self.size, pick.choice([4, 6]), 0.5, seed=seed)
        teams, self.weighted = pick.choice(TEAMS), pick.random() < 0.5
        self.teams = [teams[node % len(teams)] for node in pick.sample(range(self.size), self.size)]
        for _, _, data in self.network.edges(data=True):
            data["weight"] = pick.choice([1, 2, 3, 5, 9]) if self.weighted else 1
        self.call(pick.choice(SPELLINGS), pick.choice([0, 1]))

    def call(self, spelling, first):
        self.ids = [spelling.format(node + first) for node in range(self.size)]

    def without_weights(self):
        self.weighted = False
        nx.set_edge_attributes(self.network, 1, "weight")

    def expected(self):
        edges = self.network.edges(data="weight")
        return {tuple(sorted((self.ids[a], self.ids[b]))): w for a, b, w in edges}, dict(
            zip(self.ids, self.teams, strict=True)
        )

    def named(self):
        nx.set_node_attributes(self.network, dict(enumerate(self.teams)), "team")
        return nx.relabel_nodes(self.network, dict(enumerate(self.ids)))

    def shuffled(self, items):
        return self.random.sample(list(items), len(items))

    def edge_frame(self, ids=None, titled=False):
        """With its rows and columns shuffled, and sometimes with columns that the graph does not need."""
        pick, ids = self.random, ids or self.ids
        rows = [(*self.shuffled([ids[a], ids[b]]), w) for a, b, w in self.shuffled(self.network.edges(data="weight"))]
        ends = pick.choice(ENDS[:-1] if titled else ENDS)
        frame = pd.DataFrame(rows, columns=[*(ends or "ab"), "weight"]).iloc[:, : 2 + self.weighted]
        extras = {
            "kind": pick.choices(["call", "visit"], k=len(rows)),
            "time": [1_700_000_000 + pick.randrange(10**6) for _ in rows],
        }
        if ends:
            extras |= {"edge": range(len(rows)), "floor": pick.choices([1, 2, 3], k=len(rows))}
        frame = frame.assign(**{name: extras[name] for name in extras if pick.random() < 0.3})
        return frame[self.shuffled(frame.columns)] if pick.random() < 0.5 else frame, bool(ends)

    def node_frame(self, in_order=False):
        pick = self.random
        frame = pd.DataFrame({pick.choice(["id", "name", "member"]): self.ids, "class": self.teams})
        extras = {
            "age": pick.choices(range(18, 70), k=self.size),
            "rank": self.shuffled(range(1, self.size + 1)),
            "city": pick.choices(["Oslo", "Rome"], k=self.size),
        }
        frame = frame.assign(**{name: extras[name] for name in extras if pick.random() < 0.3})
        frame = frame if in_order else frame.iloc[self.shuffled(range(self.size))]
        return frame[self.shuffled(frame.columns)] if pick.random() < 0.5 else frame

    def text(self, frame, header=True):
        return frame.to_csv(index=False, header=header, sep=self.random.choice(",;\t"))

    def with_nodes(self, edges, name="edges.csv", **options):
        return {name: edges}, {"nodes.csv": self.text(self.node_frame(**options))}


def edge_list(case):
    return case.with_nodes(case.text(*case.edge_frame()))


def ids_shifted_by_one(case):
    first = case.random.choice([0, 1])
    case.call("{}", first)
    return case.with_nodes(case.text(*case.edge_frame([str(node + 1 - first) for node in range(case.size)])))


def ids_respelt(case):
    spellings = case.shuffled(["{}", case.random.choice(["u{}", "{:03}", "user:{}"])])
    case.call(spellings[0], 90)
    nodes = case.text(case.node_frame())
    case.call(spellings[1], 90)
    edges = case.text(*case.edge_frame())
    case.call(spellings[0], 90)
    return {"edges.csv": edges}, {"nodes.csv": nodes}


def ends_are_row_numbers(case):
    case.call("tree {}x", 100)
    first = case.random.choice([0, 1])
    return case.with_nodes(case.text(*case.edge_frame(range(first, first + case.size))), in_order=True)


def one_label_a_line(case):
    case.call("{}", case.random.choice([0, 1]))
    labels = {"labels.txt": "\n".join(case.teams), "labels.npy": saved(np.save, np.array(case.teams))}
    return {"edges.csv": case.text(*case.edge_frame())}, dict([case.random.choice(list(labels.items()))])


def several_node_files(case):
    nodes = case.node_frame()
    return {"edges.csv": case.text(*case.edge_frame())}, {"a.csv": case.text(nodes[:7]), "b.csv": case.text(nodes[7:])}


def files_in_one_box(case):
    files = {"a.csv": case.text(*case.edge_frame()), "b.csv": case.text(case.node_frame())}
    return (dict(case.shuffled(files.items())) if case.random.random() < 0.5 else {"all.zip": zipped(files)}), {}


def sheets(case):
    pick, (edges, has_header), nodes = case.random, case.edge_frame(), case.node_frame()
    book = {
        pick.choice(["Edges", "Sheet1", "Meetings"]): [list(edges)] * has_header + edges.to_numpy().tolist(),
        pick.choice(["Nodes", "Employees", "Sheet2"]): [list(nodes), *nodes.to_numpy().tolist()],
        "Class summary": [["class", "count"], *Counter(case.teams).items()],
        "About": [["Made by", "hand"], ["in March"]],
    }
    return {"book.xlsx": workbook(**dict(case.shuffled(book.items())))}, {}


def parquet(case):
    nodes = case.node_frame()
    return {"e.parquet": saved(case.edge_frame(titled=True)[0].to_parquet)}, {"n.parquet": saved(nodes.to_parquet)}


def size_line(case):
    case.call("{}", case.random.choice([0, 1]))
    lines = [f"{case.ids[a]} {case.ids[b]}" + f" {w}" * case.weighted for a, b, w in case.network.edges(data="weight")]
    sizes = f"{case.size} " * case.random.choice([1, 2]) + str(len(lines))
    return case.with_nodes("\n".join([sizes, *lines]), "edges.txt")


def neighbours(case):
    case.without_weights()
    return [[case.ids[node] for node in (one, *others)] for one, others in case.network.adj.items()]


def survey(case):
    frame = pd.DataFrame(zip_longest(*neighbours(case))).T
    titles = case.random.choice([[f"friend{n}" for n in range(1, 30)], [f"the {'very ' * n}best" for n in range(30)]])
    return case.with_nodes(case.text(frame.set_axis(["respondent", *titles][: frame.shape[1]], axis=1)))


def adjacency_list(case):
    name = case.random.choice(["graph.txt", "graph.adjlist"])
    return case.with_nodes("\n".join(map("\t".join, neighbours(case))), name)


def lists_in_a_cell(case):
    mark = case.random.choice(["|", "; ", ", "])
    rows = [(one, mark.join(others)) for one, *others in neighbours(case)]
    return case.with_nodes(case.text(pd.DataFrame(rows, columns=case.random.choice(ENDS[:-1]))))


def sif(case):
    return case.with_nodes("\n".join("\t".join([one, "pp", *others]) for one, *others in neighbours(case)), "g.sif")


def matrix_table(case):
    if case.random.random() < 0.5:
        return case.with_nodes(nx.to_pandas_adjacency(case.named()).to_csv(), "matrix.csv")
    case.call(case.random.choice(["{}", "tree {}x"]), case.random.choice([0, 1]))
    matrix = pd.DataFrame(nx.to_numpy_array(case.network, range(case.size)))
    return case.with_nodes(case.text(matrix, header=False), "matrix.csv", in_order=True)


def matrix_file(case):
    case.call("{}", case.random.choice([0, 1]))
    matrix = nx.to_scipy_sparse_array(case.network, range(case.size))
    files = {"g.mtx": saved(scipy_io.mmwrite, matrix), "g.npz": saved(sparse.save_npz, matrix)}
    files |= {"g.npy": saved(np.save, matrix.toarray()), "g.mat": saved(scipy_io.savemat, {"A": matrix})}
    name = case.random.choice(list(files))
    return case.with_nodes(files[name], name)


def named_arrays(case):
    case.call("{}", 0)
    ends, weights = np.hsplit(np.array([*case.network.edges(data="weight")]), [2])
    arrays = case.random.choice([{"edges": ends}, {"edge_index": ends.T}]) | {"edge_weight": weights.ravel()}
    arrays |= {case.random.choice(["y", "labels"]): np.array(case.teams), "x": np.eye(case.size)}
    return {"g.npz": saved(np.savez, **dict(case.shuffled(arrays.items())))}, {}


def graph_format(case):
    kind = case.random.choice(["graphml", "gexf", "gml"])
    return {f"g.{kind}": "\n".join(getattr(nx, f"generate_{kind}")(case.named()))}, {}


def pajek(case):
    partition = "\n".join(["*Vertices", *(str(sorted(set(case.teams)).index(team)) for team in case.teams)])
    case.teams, network = partition.split()[1:], nx.Graph()
    network.add_nodes_from(case.ids)
    network.add_edges_from(case.named().edges(data=True))
    return {"g.net": "\n".join(nx.generate_pajek(network))}, {"g.clu": partition}


def json_graph(case):
    write = case.random.choice([nx.node_link_data, nx.cytoscape_data])
    return {"g.json": json.dumps(write(case.named()))}, {}


def linqs(case):
    case.without_weights()
    cites = "".join(f"{case.ids[a]}\t{case.ids[b]}\n" for a, b in case.network.edges)
    content = "".join(f"{node}\t0\t1\t{team}\n" for node, team in zip(case.ids, case.teams, strict=True))
    return {"g.cites": cites, "g.content": content}, {}


def netkit(case):
    schema = (
        "@nodetype n\n@attribute id KEY\n@attribute class CATEGORICAL\n@nodedata g.csv\n@edgetype e n n\n@edgedata g.rn"
    )
    edges = "".join(f"{case.ids[a]},{case.ids[b]},{w}\n" for a, b, w in case.network.edges(data="weight"))
    nodes = "".join(f"{node},{team}\n" for node, team in zip(case.ids, case.teams, strict=True))
    return {"g.arff": schema, "g.rn": edges, "g.csv": nodes}, {}


LAYOUTS = [
    edge_list, ids_shifted_by_one, ids_respelt, ends_are_row_numbers, one_label_a_line, several_node_files,
    files_in_one_box, sheets, parquet, size_line, survey, adjacency_list, lists_in_a_cell, sif, matrix_table,
    matrix_file, named_arrays, graph_format, pajek, json_graph, linqs, netkit,
]  # fmt: skip
SEEDS = range(12)


def answered(draft, expected, options, questions=3):
    """Whether some way of answering the questions gives the graph."""
    try:
        return contents(draft.source(**options).graph()) == expected
    except al.io.Question as question:
        answers = question.answers.values() if questions else []
        return any(answered(draft, expected, options | answer, questions - 1) for answer in answers)
    except al.InputError:
        return False


def outcome(layout, seed):
    case = Case(seed)
    edges, nodes = ([upload(content, name) for name, content in files.items()] for files in layout(case))
    draft = al.io.parse(edges, nodes=nodes)
    try:
        return "right" if contents(draft.source().graph()) == case.expected() else "another graph"
    except al.io.Question:
        return "asked" if answered(draft, case.expected(), {}) else "asked, with no right answer"


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
def test_the_same_graph_or_a_question_with_a_right_answer(layout):
    outcomes = {seed: outcome(layout, seed) for seed in SEEDS}
    assert {seed: found for seed, found in outcomes.items() if found not in ("right", "asked")} == {}
