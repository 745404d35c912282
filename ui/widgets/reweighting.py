"""One reweighted graph for all the parts of a page, so that what a classifier derives from it is derived once."""

import assortlab as al

from ..server.cache import cached


def reweighted(graph: al.Graph, score: str | al.ScoreSetting) -> al.Graph:
    return _reweighted(graph, str(score))


@cached
def _reweighted(graph: al.Graph, score: str) -> al.Graph:
    return al.reweight(graph, score)
