"""Classifiers by name."""

from collections.abc import Callable
from itertools import product
from typing import Any, TypeAlias, TypeVar

from .._utils.registry import Entry, Registry
from ..errors import InputError
from ..graph import Graph
from .base import Classifier, Model
from .estimators import from_estimator, is_estimator

Prepare = TypeVar("Prepare", bound=Callable[[Graph], Model])
ClassifierLike: TypeAlias = str | Classifier | Callable[[Graph], Model]


def _choices(entries: dict[str, Classifier]) -> str:
    whole = ", ".join(name for name, entry in entries.items() if not entry.parts)
    parts = "; ".join(f"{kind.upper()} is one of {', '.join(names)}" for kind, names in classifier_parts().items())
    return f"{whole}, or join three parts as LOCAL-RELATIONAL-INFERENCE, where {parts}"


CLASSIFIERS: Registry[Classifier] = Registry("classifier", __name__.rpartition(".")[0], _choices)


def register_classifier(name: str, *, title: str = "", **details: Any) -> Callable[[Prepare], Prepare]:
    """Make the decorated `prepare(graph) -> model` function a classifier that every picker and command offers.

    `prepare` runs once for each graph, and is given no labels. `model(known, seeds)` takes the class codes of a batch
    of splits (splits × nodes, -1 where hidden) and a seed for each, and gives splits × nodes × classes, from 0 up.
    Nodes come in the order of `graph.ids`.

    Parameters
    ----------
    name : str
        What `classifiers=` and `--classifier` call it. It cannot be a built-in classifier's.
    title : str, optional
        What the dashboard calls it; by default the name.
    **details
        Other fields of `Classifier`, such as `explanation`, `citation` and `cost`.

    Returns
    -------
    callable
        The decorator, which returns the function unchanged.

    Examples
    --------
    >>> import assortlab as al
    >>> @al.register_classifier("soft_vote", title="Smoothed vote")
    ... def prepare(graph):
    ...     classes = np.arange(len(graph.classes))
    ...     return lambda known, seeds: [1 + graph.weights @ (split[:, None] == classes) for split in known]
    >>> al.classify(al.load("karate"), "soft_vote", known=["0", "33"]).probabilities.shape
    (34, 2)

    For one use, the function needs no registering:

    >>> def guess(graph):
    ...     return lambda known, seeds: np.ones((*known.shape, len(graph.classes)))
    >>> al.get_classifier(guess).name
    'guess'
    """

    def register(prepare: Prepare) -> Prepare:
        entry = Classifier(name=name, title=title or name, prepare=prepare, **details)
        CLASSIFIERS.add(entry, prepare.__module__)
        return prepare

    return register


def get_classifier(classifier: ClassifierLike) -> Classifier:
    """The classifier that a name, a function or an estimator stands for.

    Parameters
    ----------
    classifier : str, Classifier, callable or estimator
        A registered name, a function `prepare(graph)` as `register_classifier` describes it, or a scikit-learn
        classifier, which is fitted on the node features.

    Returns
    -------
    Classifier

    Examples
    --------
    >>> import assortlab as al
    >>> al.get_classifier("prior-wvrn-relaxation").title
    'Weighted vote, relaxation'
    """
    if isinstance(classifier, Classifier):
        return classifier
    if isinstance(classifier, str):
        return CLASSIFIERS.get(classifier)
    if is_estimator(classifier):
        return from_estimator(classifier)
    if not callable(classifier):
        raise InputError(f"A classifier is a name, a function or a scikit-learn classifier, not {classifier!r}.")
    name = getattr(classifier, "__name__", "custom").strip("<>")
    return Classifier(name=name, title=name, prepare=classifier)


def list_classifiers() -> list[Classifier]:
    """Every registered classifier.

    Returns
    -------
    list of Classifier
        Those made of three parts come first.

    Examples
    --------
    >>> import assortlab as al
    >>> [entry.name for entry in al.list_classifiers() if entry.name.startswith("vote")]
    ['vote1', 'vote2']
    """
    return sorted(CLASSIFIERS.all().values(), key=lambda entry: not entry.parts)


def classifier_parts() -> dict[str, dict[str, Entry]]:
    """The choices for `local`, `relational` and `inference`."""
    made_of = [entry.parts for entry in CLASSIFIERS.all().values() if entry.parts]
    kinds = ("local", "relational", "inference")
    return {kind: {parts[place].name: parts[place] for parts in made_of} for place, kind in enumerate(kinds)}


def classifier_name(local: str, relational: str, inference: str) -> str:
    return f"{local}-{relational}-{inference}"


def paper_classifiers() -> list[str]:
    """The 24 that Pérez-Solà and Herrera-Joancomartí (2013) ran."""
    parts = product(("prior", "uniform"), ("wvrn", "prn", "cdrn", "nobayes"), ("none", "iterative", "relaxation"))
    return [classifier_name(*choice) for choice in parts]
