import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import assortlab as al
from tests.support.graphs import as_networkx, from_matrix, graphs, random_graph

VOTE = "prior-wvrn-relaxation"


def both(graph, score, classifier=VOTE):
    known = al.known_ids(graph, 0.4)
    return [al.classify(graph, classifier, score=name, known=known) for name in ("none", score)]


@given(graphs())
def test_a_node_lists_its_neighbours_as_networkx_scores_them(graph):
    network = as_networkx(graph)
    place = int(np.argmax(graph.degree))
    rows = al.explain.node(*both(graph, "jaccard"), graph.ids[place]).neighbours.set_index("node")
    assert set(rows.index) == set(graph.ids[list(network[place])])
    for _, other, score in nx.jaccard_coefficient(network, network.edges(place)):
        weight = network[place][other]["weight"]
        row = rows.loc[graph.ids[other]]
        assert [row.weight, row.score, row.new_weight] == pytest.approx([weight, score, weight * score])
    assert rows.vote.is_monotonic_decreasing


@pytest.mark.parametrize("loops", [False, True])
def test_the_shares_of_the_vote_give_the_settled_probabilities(loops):
    graph = random_graph(3, density=0.4, loops=loops)
    before, after = both(graph, "aa")
    for node in graph.ids[~after.known]:
        explained = al.explain.node(before, after, node)
        odds = explained.probabilities.set_index("class").loc[list(graph.classes)]
        voters = graph.index(explained.neighbours.node)
        for side, votes, column in ((before, "vote_before", "before"), (after, "vote", "after")):
            total = explained.neighbours[votes].to_numpy() @ side.probabilities[voters]
            assert total == pytest.approx(odds[column].to_numpy(), abs=1e-4)


def test_a_neighbour_votes_with_what_it_believed_before_the_step():
    club = al.load("karate")
    known = al.known_ids(club, 0.2)
    start, before, after = (
        al.classify(club, VOTE, score=score, known=known, steps=steps)
        for score, steps in (("jaccard", 0), ("none", 1), ("jaccard", 1))
    )
    explained = al.explain.node(before, after, "12")
    voters = club.index(explained.neighbours.node)
    assert explained.terms.estimates == pytest.approx(start.probabilities[voters])
    assert list(explained.neighbours["class"]) == [club.classes[code] for code in start.predicted[voters]]
    assert explained.terms.contributions.sum(axis=0) == pytest.approx(after.probabilities[club.index("12")[0]])


def test_a_hidden_neighbour_is_listed_by_its_predicted_class():
    path = from_matrix(np.eye(3, k=1), [0, 0, 1])
    result = al.classify(path, VOTE, known=path.ids[:1])
    assert list(al.explain.node(result, result, path.ids[1]).neighbours["class"]) == ["c0", "c0"]


@pytest.mark.parametrize("score", ["cn", "jaccard", "pa", "cc", "jaccard:power=2,floor=0.01"])
def test_the_worked_formula_comes_to_the_score(score):
    graph = al.load("karate")
    network, expected = as_networkx(graph), al.edge_scores(graph, score)
    for place, (one, other) in enumerate(zip(graph.source, graph.target, strict=True)):
        edge = al.explain.edge(graph, graph.ids[other], graph.ids[one], score=score)
        arithmetic = edge.worked.translate(str.maketrans({"−": "-", "×": "*", "^": "**"}))
        assert eval(arithmetic) == pytest.approx(edge.score) == expected[place]
        assert edge.new_weight == expected[place] * graph.weight[place]
        assert set(edge.common) == set(graph.ids[list(nx.common_neighbors(network, one, other))])


def test_a_pair_without_an_edge_is_refused():
    with pytest.raises(al.InputError, match="no edge between '0' and '33'"):
        al.explain.edge(al.load("karate"), "0", "33", score="jaccard")


def test_a_label_travels_one_hop_a_step():
    path = from_matrix(np.eye(30, k=1), [0] * 15 + [1] * 15)
    steps = al.explain.steps(path, VOTE, known=path.ids[[0, -1]])
    assert [int(steps[step].guessed.sum()) for step in range(6)] == [28, 26, 24, 22, 20, 18]
    assert steps[max(steps)].accuracy == 1


@pytest.mark.parametrize("inference", ["none", "iterative", "relaxation"])
def test_the_last_step_is_the_answer(inference):
    graph, classifier = al.load("karate"), f"prior-nobayes-{inference}"
    known = al.known_ids(graph, 0.2, seed=4)
    steps = al.explain.steps(graph, classifier, known=known, seed=4)
    final = al.classify(graph, classifier, known=known, seed=4)
    assert min(steps) == 0
    assert np.array_equal(steps[max(steps)].predicted, final.predicted)
    assert steps[max(steps)].accuracy == pytest.approx(np.mean((final.predicted == graph.labels)[~final.known]))


def test_unlabelled_nodes_are_neither_right_nor_wrong():
    outcome = al.explain.outcome(al.classify(from_matrix(np.eye(4, k=1), [0, -1, -1, 1]), VOTE))
    assert outcome.accuracy is None
    assert not outcome.wrong.any()


def test_a_classifier_without_steps_says_so():
    with pytest.raises(al.InputError, match="does not work in steps"):
        al.explain.steps(al.load("karate"), "vote1")


def test_with_one_known_class_only_unreached_nodes_guess():
    graph = from_matrix(np.diag([1, 1, 0, 1], k=1), [0, 0, 0, 1, 1])
    assert list(al.explain.outcome(al.classify(graph, VOTE, known=graph.ids[:1])).guessed) == [0, 0, 0, 1, 1]


@pytest.mark.parametrize(("classifier", "guesses"), [(VOTE, True), ("uniform-prn-iterative", True), ("refex1", False)])
def test_an_unreached_node_guesses_unless_its_shape_is_read(classifier, guesses):
    stars = nx.to_numpy_array(nx.disjoint_union(nx.star_graph(6), nx.star_graph(6)))
    graph = from_matrix(stars, [0, *[1] * 6] * 2)
    assert list(al.explain.outcome(al.classify(graph, classifier, known=graph.ids[:7])).guessed[7:]) == [guesses] * 7


@pytest.mark.parametrize(
    ("classifier", "steps", "hops"), [("vote1", None, 1), ("prior-wvrn-none", None, 1), (VOTE, 0, 0), (VOTE, 2, 2)]
)
def test_with_one_known_class_the_nodes_out_of_reach_guess(classifier, steps, hops):
    club = al.load("karate")
    outcome = al.explain.outcome(al.classify(club, classifier, known=["33"], steps=steps))
    near = nx.ego_graph(nx.karate_club_graph(), 33, hops)
    assert set(club.ids[~outcome.guessed]) == set(map(str, near))


def test_a_node_whose_neighbours_happen_to_vote_for_the_class_shares_is_no_guess():
    club = al.load("karate")
    known, (node,) = al.known_ids(club, 0.5, split=2), club.index("8")
    result, shares = (al.classify(club, name, known=known) for name in ("prior-wvrn-relaxation", "majority"))
    assert result.probabilities[node] == pytest.approx(shares.probabilities[node])
    assert not al.explain.outcome(result).guessed[node] and al.explain.outcome(shares).guessed[node]
