"""What a network sorts by, against NetworkX."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import assortlab as al


def test_each_column_has_networkxs_coefficient_without_its_gaps():
    karate, random = al.load("karate", weight="none"), np.random.default_rng(0)
    age = np.where(np.arange(34) % 7, 20 + 10 * karate.labels + random.integers(15, size=34), np.nan)
    columns = {"age": age, "town": random.choice(["Ayr", "Ely", "Rye", None], 34), "row": np.arange(34)}
    graph = karate.with_features(pd.DataFrame(columns))
    found = al.column_assortativity(graph, ["none", "jaccard"]).set_index(["score", "column"])

    def having(column):
        club = graph.to_networkx()
        return club.subgraph(nx.get_node_attributes(club, column))

    expected = {
        "class": nx.attribute_assortativity_coefficient(having("class"), "class"),
        "age": nx.numeric_assortativity_coefficient(having("age"), "age"),
        "town": nx.attribute_assortativity_coefficient(having("town"), "town"),
    }
    assert found.loc["none", "assortativity"].to_dict() == pytest.approx(expected)
    assert list(found.loc["none"].index) == sorted(expected, key=lambda name: -abs(expected[name]))
    after = al.assortativity(al.reweight(karate, "jaccard")).edge
    assert found.loc[("jaccard", "class"), "assortativity"] == pytest.approx(after)


def test_whole_weights_count_as_repeated_edges():
    karate = al.load("karate")
    graph = karate.with_features(pd.DataFrame({"strength": karate.strength}))
    times = np.tile(karate.weight.astype(int), 2)
    one, other = (
        np.repeat(karate.strength[np.r_[ends]], times)
        for ends in ((karate.source, karate.target), (karate.target, karate.source))
    )
    found = al.column_assortativity(graph).set_index("column")["assortativity"]
    assert found["strength"] == pytest.approx(np.corrcoef(one, other)[0, 1])
