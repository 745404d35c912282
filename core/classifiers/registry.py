"""Classifiers by name."""

from collections.abc import Callable
from itertools import product
from typing import Any, TypeVar

from .._utils.registry import Method, Registry, code_version
from ..graph import Graph
from .base import Classifier, Model

Prepare = TypeVar("Prepare", bound=Callable[[Graph], Model])

CLASSIFIERS: Registry[Classifier] = Registry("classifier", __name__.rpartition(".")[0])


def register_classifier(name: str, *, title: str = "", **details: Any) -> Callable[[Prepare], Prepare]:
    """Register the decorated `prepare(graph) -> model` function. `details` are the fields of `Classifier`."""

    def register(prepare: Prepare) -> Prepare:
        entry = Classifier(name=name, title=title or name, prepare=prepare, version=code_version(prepare), **details)
        CLASSIFIERS.add(entry, prepare.__module__)
        return prepare

    return register


def get_classifier(name: str) -> Classifier:
    return CLASSIFIERS.get(name)


def list_classifiers() -> list[Classifier]:
    """Every classifier, those made of three parts first."""
    return sorted(CLASSIFIERS.all().values(), key=lambda entry: not entry.parts)


def classifier_parts() -> dict[str, dict[str, Method]]:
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
