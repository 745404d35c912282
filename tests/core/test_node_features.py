"""Which node columns become features, and as what."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import assortlab as al

NODES = 200
RANDOM = np.random.default_rng(0)
BLOCKS = al.datasets.block_model(sizes=[150, 50], degree=4)
KNOWN = np.arange(NODES) % 2 == 0
GRAPH = BLOCKS.with_labels(np.where(KNOWN, BLOCKS.labels, -1))


def drawn(*values):
    return RANDOM.choice(np.array(values, dtype=object), NODES)


def with_columns(**columns):
    return GRAPH.with_features(pd.DataFrame(columns))


@pytest.mark.parametrize(
    ("values", "kind", "read"),
    [
        ([1.5, np.nan, 3], "number", [1.5, np.nan, 3]),
        (["Yes", "no ", "N/A"], "yes/no", [1, 0, np.nan]),
        ([True, False, True], "yes/no", [1, 0, 1]),
        (["1970-01-02", "1970-01-03T12:00", None], "date", [1, 2.5, np.nan]),
        (["13/01/1970", "01/02/1970", "?"], "date", [12, 31, np.nan]),
        (pd.to_datetime(["1970-01-02", "1970-01-05", None]), "date", [1, 4, np.nan]),
        (["01/02/1970", "02/01/1970", None], "category", ["01/02/1970", "02/01/1970", None]),
        (["Sales", "sales ", "IT"], "category", ["sales", "sales", "it"]),
    ],
)
def test_a_column_is_read_as_its_kind(values, kind, read):
    features = with_columns(column=pd.Series(values).iloc[np.arange(NODES) % 3].tolist()).features
    assert features.kinds["column"] == kind
    np.testing.assert_array_equal(features.columns["column"][:3], read)


def test_leaks_are_left_out_with_the_reason():
    order = np.argsort(np.argsort(BLOCKS.labels))
    graph = with_columns(
        age=RANDOM.integers(18, 70, NODES),
        salary=RANDOM.choice(90_000, NODES, replace=False),
        about=drawn("likes maps", "reads a lot") + " " + np.arange(NODES).astype(str).astype(object),
        row=order,
        employee_id=1000 + 7 * order,
        email=[f"user{number}@example.org" for number in order],
        name=[f"Person {number}" for number in order],
        predicted=BLOCKS.label_names,
        confidence=RANDOM.random(NODES),
        p_A=RANDOM.random(NODES),
        coder=np.where(KNOWN, drawn("first", "second"), None),
        split=drawn("train", "test"),
        country=drawn("UK"),
    )
    assert graph.features.kinds == {"age": "number", "salary": "number", "about": "text"}
    reasons = {name: reason.split()[0] for name, reason in graph.unused_columns.items()}
    assert reasons == {
        **dict.fromkeys(["row", "employee_id", "email", "name"], "identifies"),
        **dict.fromkeys(["predicted", "confidence", "p_A"], "comes"),
        "coder": "is",
        "split": "names",
        "country": "is",
    }
    assert "only where the class is" in graph.unused_columns["coder"]
    assert graph.name_column == "name"
    assert graph.with_features("all").digest == graph.digest
    named = graph.with_features(["row", "predicted"])
    assert list(named.features.columns) == ["row"] and named.unused_columns["age"] == "was not asked for"


def test_a_column_that_all_but_names_the_class_is_pointed_out():
    rare = BLOCKS.labels == 1
    graph = with_columns(
        office=np.where(rare, drawn("a", "b"), drawn("c", "d", "e")),
        score=rare + RANDOM.random(NODES),
        left_on=np.where(rare, 2000 + RANDOM.random(NODES), np.nan),
        hint=rare + RANDOM.normal(size=NODES),
        town=drawn(*"abcdefgh"),
    )
    assert [name for name, found in graph.screen_columns().items() if found.warning] == ["office", "score", "left_on"]
    assert graph.features.width == 5


def test_features_follow_the_nodes_and_key_the_caches():
    graph = GRAPH.with_features(pd.DataFrame({"x": np.arange(NODES) / 3}), matrix=sparse.eye_array(NODES))
    part = al.reweight(graph, "pa").subgraph(KNOWN).without_labels().features
    assert part.matrix.indices.tolist() == (3 * part.columns["x"]).round().tolist() == list(range(0, NODES, 2))
    assert GRAPH.structure_digest == graph.with_features("none").structure_digest != graph.structure_digest
    graph.derived("fitted", lambda: "old")
    assert graph.with_features("none").derived("fitted", lambda: "new") == "new"


@pytest.mark.parametrize(
    ("features", "message"),
    [
        (["age"], "no node column 'age'"),
        (np.ones((5, 2)), "each of the 200 nodes"),
        (np.full(NODES, np.inf), "not finite"),
        (sparse.csr_array((NODES, al.limits.FEATURES + 1)), "the limit is 100,000"),
        (np.broadcast_to(np.float32(1), (NODES, al.limits.FEATURE_VALUES // 100)), "limit"),
        (pd.DataFrame({"x": [1.0]}, index=["000"]), "no row for the node '001'"),
    ],
)
def test_bad_features_are_refused(features, message):
    with pytest.raises(al.InputError, match=message):
        GRAPH.with_features(features)
