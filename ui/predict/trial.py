"""A trial: most labels of a fully labelled graph are hidden, so that a result can be checked against the truth."""

import assortlab as al


def graph(whole: al.Graph, ratio: float | None, seed: int) -> al.Graph:
    """With only the labels that stay known, which without a `ratio` is all of them."""
    if ratio is None:
        return whole
    return al.evaluation.declared_random(al.evaluation.keeping(whole, al.known_ids(whole, ratio, seed=seed)))


def known_argument(ratio: float | None, seed: int) -> al.export.Expression | None:
    """The same labels, as `known=` in a Code menu."""
    return None if ratio is None else al.export.Expression(f"al.known_ids(graph, {ratio}, seed={seed})")
