"""A table with no edges at all becomes a graph of nearest neighbours."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, load_iris

import assortlab as al
from tests.support import uploads
from tests.support.command import table
from tests.support.files import NODE_TEXT, edges_of, load, read, saved, upload

IRIS = load_iris(as_frame=True).data.assign(species=load_iris().target_names[load_iris().target])
TEXT = IRIS.to_csv(index=False)
RANDOM = np.random.default_rng(0)
CUSTOMERS = pd.DataFrame(
    {
        "customer_id": [f"c{n}" for n in range(60)],
        "age": RANDOM.integers(18, 80, 60),
        "city": RANDOM.choice(["A", "B"], 60),
    }
).assign(segment=lambda frame: np.where(frame["age"] > 50, "old", "young"))


def test_measurements_get_the_edges_that_the_score_knn_gives():
    report = read(TEXT, name="iris.csv").report()
    graph = report.graph
    assert graph.label_names.tolist() == IRIS["species"].tolist() and graph.features.width == 4
    assert edges_of(graph) == edges_of(al.reweight(graph.with_weights(np.zeros(graph.edge_count)), "knn"))
    assert graph.degree.min() >= 10 and al.assortativity(graph).edge > 0.8 and graph.original_weight is None
    assert "no edges" in report.notes[0] and "10 nearest neighbours" in report.weighting
    assert 3 <= load(TEXT, neighbours=3).degree.min() < 10
    assert edges_of(load(TEXT, features="none")) == edges_of(graph)


def test_neither_the_classes_nor_the_order_of_the_rows_shape_the_edges():
    named = IRIS.rename(index="f{}".format).rename_axis("flower")
    scrambled = named.assign(species=RANDOM.permutation(named["species"])).iloc[::-1]
    assert edges_of(load(named.to_csv())) == edges_of(load(scrambled.to_csv()))


def test_images_in_a_table_or_in_arrays():
    pixels, digits = (part[:300] for part in load_digits(return_X_y=True))
    graphs = [
        load(
            pd.DataFrame(pixels.astype(int)).add_prefix("pixel").assign(digit=digits).to_csv(index=False), label="digit"
        ),
        load(saved(np.savez, x=pixels, y=digits), name="d.npz"),
        al.load(upload(saved(np.save, pixels), "x.npy"), nodes=upload(saved(np.save, digits), "y.npy")),
    ]
    for graph in graphs:
        assert graph.labels.tolist() == digits.tolist() and al.assortativity(graph).edge > 0.8


def test_a_table_that_might_list_edges_is_asked_about():
    with pytest.raises(al.io.Question) as asked:
        load(text := CUSTOMERS.to_csv(index=False))
    answer = asked.value.answers["It has no edges: link similar rows"]
    assert load(text, label="segment", **answer).digest == load(text, label="segment").digest
    assert al.load([], nodes=upload(text), label="segment").ids[0] == "c0"


def test_nodes_without_features_cannot_be_linked():
    with pytest.raises(al.InputError, match="no features to link them by"):
        load(NODE_TEXT)


def test_on_the_command_line(tmp_path):
    IRIS.assign(species=IRIS["species"].where(IRIS.index % 3 == 0)).to_csv(tmp_path / "iris.csv", index=False)
    found = table("predict", str(tmp_path / "iris.csv"), "--neighbours", "5", "--classifier", "prior-wvrn-relaxation")
    assert np.mean(found["predicted"].to_numpy() == IRIS["species"][found["node"].astype(int)].to_numpy()) > 0.85


def test_on_the_data_page_from_either_box():
    first = uploads.uploaded(TEXT)
    second = uploads.press(uploads.uploaded(None, TEXT), "There are none: link similar rows")
    for app in (first, second):
        assert "nearest neighbours" in app.success[0].value
        assert edges_of(uploads.graph(app)) == edges_of(load(TEXT))
    second.number_input(key="import_neighbours").set_value(3).run()
    assert edges_of(uploads.graph(second)) == edges_of(load(TEXT, neighbours=3))


def test_whole_numbers_beside_fractions_are_measurements_too():
    assert read(IRIS.assign(mass=3000 + 25 * IRIS.index, height=IRIS.index + 170).to_csv(index=False)).has_no_edges


def test_codes_in_the_first_column_are_the_ids():
    codes = [f"{7 * number:05}" for number in range(60)]
    text = CUSTOMERS.assign(customer_id=codes).rename(columns={"customer_id": "Staff no"}).to_csv(index=False)
    assert load(text, label="segment").ids.tolist() == codes
