"""One split's fit: the base models, their stack, and with features or directions a second stage of trees."""

from typing import Any, NamedTuple

import numpy as np

from ..._utils import parallel
from ..._utils.arrays import Flags, Floats, Integers, softmax
from ..._utils.stopping import checkpoint
from ...graph import Graph
from ...limits import LimitError
from ..linalg import one_blas_thread
from .cross_validation import Folds, dealt, most_stacked
from .directions import Directions
from .evidence import Evidence, Source
from .features import Features
from .network import Network
from .priors import FOREST_PRIORS, Prior, combined
from .relations import Relations
from .stacking import Stack, fit_stack
from .trees.forest import Forest, fit_forest, tree_count

MAX_CELLS = 20_000_000
"""The most nodes × classes that `auto` takes."""
NEARBY = ["harmonic", "spread", "close_spread", "close_rows"]
SMOOTHED = ["smoothed_columns", "diffused_columns"]
_LABELS_FOR_TREES = 30
_SAMPLED_CELLS = 10_000
_CROSS_FITS = 5
_RULED_OUT = 1e-3
"""A prior that is less probable than this is left out of the cross-fits. A forest with less weight is not run."""
_SEEN_BY_TREES = ["spread", "unit_rows", "class_mix", "columns", "diffused_columns"]
"""The base models whose scores are among the inputs of the trees."""


class Term(NamedTuple):
    name: str
    """Of a base model."""
    values: Floats
    """Nodes × classes: what it adds to the log odds."""
    credit: Floats | None
    """If it rests on node features, the part that each encoded column has in it."""


class Trees(NamedTuple):
    name: str
    forest: Forest
    groups: Integers
    """For each input of the forest, its place in `origins`."""
    origins: list[tuple[str, Any]]
    """A base model's name, and the credit of the encoded columns."""


class Fit(NamedTuple):
    names: list[str]
    """Of the base models."""
    evidence: Floats
    """Base models × classes × nodes."""
    credit: dict[str, Floats | None]
    trees: list[Trees]
    by_trees: Floats
    """Forests × classes × held-out nodes."""
    priors: list[Prior]
    stack: Stack
    """Its weights are those of the base models, and then of the forests."""
    scores: Floats
    """Nodes × classes: the log odds, out of fold for the held-out nodes."""
    known: Integers
    held_out: Integers
    """The known nodes on which the stack was fitted."""
    no_signal: float
    """The posterior probability that nothing but the class sizes tells anything."""

    def probabilities(self) -> Floats:
        return softmax(self.scores.T, axis=0).T

    def cross_fitted(self) -> tuple[Integers, Floats]:
        """The held-out nodes, and for each of them class probabilities that were found without its label.

        The evidence is out of fold already, so only the stack is fitted again, without a fifth of them at a time.
        """
        nodes, sizes, classes = self.held_out, self.names.index("sizes"), self.scores.shape[1]
        labels, counts = self.known[nodes], np.bincount(self.known[self.known >= 0], minlength=classes)
        evidence = np.concatenate([self.evidence[..., nodes], self.by_trees])
        priors = [prior for prior, chance in zip(self.priors, self.stack.posterior, strict=True) if chance > _RULED_OUT]
        part, scores = dealt(labels, _CROSS_FITS), np.empty((classes, len(nodes)))
        with one_blas_thread():
            for hidden in (part == number for number in np.unique(part)):
                stack, _ = _two_stages(evidence[..., ~hidden], self.names, self.trees, labels[~hidden], priors)
                tested = evidence[..., hidden]
                # Class sizes that leave out a node's own label would be biased against its true class.
                tested[sizes] = np.log1p(counts - np.bincount(labels[hidden], minlength=classes))[:, None]
                scores[:, hidden] = stack.scores(tested)
        return nodes, softmax(scores, axis=0).T

    def terms(self, nodes: Integers) -> list[Term]:
        """They add up to `scores[nodes]`. What the trees add is split among the base models akin to their inputs."""
        of_models, of_trees = np.split(self.stack.weights, [len(self.names)])
        parts = of_models[:, None, None] * self.evidence[:, :, nodes].transpose(0, 2, 1)
        parts[self.names.index("sizes")] += self.stack.bias
        terms = [Term(name, part, self.credit[name]) for name, part in zip(self.names, parts, strict=True)]
        for trees, weight in zip(self.trees, of_trees, strict=True):
            added = weight * trees.forest.contributions(nodes, trees.groups)
            terms += [Term(name, part, credit) for (name, credit), part in zip(trees.origins, added, strict=True)]
        return terms

    def sample(self, nodes: Integers) -> Integers:
        """As many of the nodes as `terms` can take quickly."""
        count = max(_SAMPLED_CELLS // self.scores.shape[1], 200) * (1 if self.trees else 100)
        return nodes if len(nodes) <= count else np.random.default_rng(0).choice(nodes, count, replace=False)

    def leads(self, among: Flags | bool = True) -> dict[str, float]:
        """Each base model's mean part in the lead that the predicted classes have over the runners-up."""
        unknown = np.flatnonzero((self.known < 0) & among)
        nodes = self.sample(unknown if len(unknown) else np.flatnonzero(self.known >= 0))
        ranked, leads = np.argsort(-self.scores[nodes], axis=1)[:, :2], dict.fromkeys(self.names, 0.0)
        for term in self.terms(nodes):
            best = np.take_along_axis(term.values, ranked, axis=1)
            leads[term.name] += float(np.mean(best[:, 0] - best[:, -1]))
        return leads

    def community_share(self) -> float:
        """How much of the predictions' lead, class sizes aside, comes from nearby nodes being alike."""
        leads = {name: max(lead, 0) for name, lead in self.leads().items() if name != "sizes"}
        return sum(leads.get(name, 0) for name in NEARBY + SMOOTHED) / max(sum(leads.values()), 1e-9)


def check_size(graph: Graph, method: str) -> None:
    if graph.node_count * len(graph.classes) > MAX_CELLS:
        raise LimitError(
            f"The graph has {graph.node_count:,} nodes and {len(graph.classes)} classes; {method} takes at most "
            f"{MAX_CELLS:,} nodes × classes. Merge the rare classes, or use prior-wvrn-relaxation."
        )


def sources_of(graph: Graph) -> list[Source]:
    check_size(graph, "auto")

    def prepare() -> list[Source]:
        sources: list[Source] = [Network(graph)]
        if graph.features is not None:
            with one_blas_thread():
                sources.append(Features(graph))
        if (arcs := graph.arcs) is not None:
            sources.append(Directions(graph, arcs))
        if any(len(relation.source) for relation in graph.relations):
            sources.append(Relations(graph))
        return sources

    return graph.derived("auto", prepare)


def fit(graph: Graph, known: Integers, seed: int) -> Fit:
    """What `auto` does for one split. `known` has a class code or -1 for each node, and at least one code."""
    return fit_sources(sources_of(graph), known, len(graph.classes), seed)


def fit_sources(sources: list[Source], known: Integers, classes: int, seed: int, *, every_part: bool = False) -> Fit:
    # With fewer labels, the stack could not tell whether the trees help.
    with_trees = any(source.wants_trees for source in sources) and int(np.sum(known >= 0)) >= _LABELS_FOR_TREES
    folds = Folds(known, classes, seed, for_trees=with_trees, every_part=every_part)
    priors = combined([source.priors for source in sources])
    names = list(dict.fromkeys(name for prior in priors for name in prior.weights))
    evidence, credit = np.empty((len(names), classes, len(known)), np.float32), {}
    held_out = folds.held_out[: most_stacked(classes)]
    with one_blas_thread():
        for source in sources:
            for name, values, credit[name] in source.base_models(folds):
                evidence[names.index(name)] = values.T
        seen = [Evidence(name, evidence[names.index(name)].T, credit[name]) for name in _SEEN_BY_TREES if name in names]
        trees = _grow_trees(sources, folds, seen, held_out, seed) if with_trees else []
        del folds
        by_trees = np.empty((len(trees), classes, len(held_out)), np.float32)
        for place, each in enumerate(trees):
            by_trees[place] = each.forest.scores(held_out).T
        held = np.concatenate([evidence[..., held_out], by_trees])
        stack, no_signal = _two_stages(held, names, trees, known[held_out], priors)
    scores, others = stack.scores(evidence).T, np.setdiff1d(np.arange(len(known)), held_out, assume_unique=True)
    for each, of_held_out, weight in zip(trees, by_trees, stack.weights[len(names) :], strict=True):
        if weight:
            scores[held_out] += weight * of_held_out.T
            scores[others] += weight * each.forest.scores(others)
    return Fit(names, evidence, credit, trees, by_trees, priors, stack, scores, known, held_out, no_signal)


def _grow_trees(
    sources: list[Source], folds: Folds, base_models: list[Evidence], training: Integers, seed: int
) -> list[Trees]:
    inputs = [measures for source in sources for measures in source.tree_inputs(folds)]
    # Among many weak inputs, trees miss a narrow range of one column, so the own columns get a forest of their own.
    own = [measures for measures in inputs if measures.name == "columns"]
    inputs += [model._replace(values=folds.contrasts(model.values)) for model in base_models]
    trees = []
    for name, parts in {"wide forest": inputs, "own forest": own}.items():
        if parts:
            table, groups, origins = _table(parts)
            forest = fit_forest(
                table, training, folds.known[training], folds.shares, tree_count(len(table), name), seed
            )
            trees.append(Trees(name, forest, groups, origins))
    return trees


def _table(inputs: list[Evidence]) -> tuple[Floats, Integers, list[tuple[str, Any]]]:
    """The inputs side by side, with the `groups` and `origins` that `Trees` needs."""
    groups: list[int] = []
    origins: list[tuple[str, Any]] = []
    for name, values, credit in inputs:
        one_each = np.ndim(credit) == 2
        groups += [len(origins) + (column if one_each else 0) for column in range(values.shape[1])]
        origins += [(name, credit[[row]]) for row in range(values.shape[1])] if one_each else [(name, credit)]
    table = np.empty((len(inputs[0].values), len(groups)), np.float32)
    for rows in parallel.slices(len(table), 2**16):
        checkpoint()
        np.concatenate([measures.values[rows] for measures in inputs], axis=1, out=table[rows])
    return table, np.array(groups), origins


def _two_stages(
    evidence: Floats, names: list[str], trees: list[Trees], labels: Integers, priors: list[Prior]
) -> tuple[Stack, float]:
    """Stack the base models, and weigh that stack against the forests, whose `evidence` follows theirs.

    Returns both stages as one stack, and the probability that nothing but the class sizes tells anything.
    """
    of_models, by_trees = np.split(evidence, [len(names)])
    first, sizes = fit_stack(of_models, names, labels, priors), names.index("sizes")
    no_signal = float(first.posterior[[list(prior.weights) == ["sizes"] for prior in priors]].sum())
    if not trees:
        return first, no_signal
    rivals = ["stack", "sizes", *(each.name for each in trees)]
    priors = [prior for prior in FOREST_PRIORS if set(prior.weights) <= set(rivals)]
    second = fit_stack(np.array([first.scores(of_models), of_models[sizes], *by_trees]), rivals, labels, priors)
    of_stack, of_sizes, of_trees = *second.weights[:2], second.weights[2:]
    of_trees[of_trees < _RULED_OUT] = 0
    weights = np.append(of_stack * first.weights, of_trees)
    weights[sizes] += of_sizes
    return Stack(weights, of_stack * first.bias + second.bias, first.posterior), no_signal * float(second.posterior[0])
