"""What a sweep computes: its cells, what each depends on, and the table that they make."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, Protocol

import pandas as pd

from ..evaluation.evaluate import RUNS
from ..evaluation.pairing import NO_SCORE, Baseline, Measured, paired, summary
from ..evaluation.splits import RATIOS, AnySplits, make_splits
from ..graph import Graph

TABLE_FORMAT = 2


class Cell(NamedTuple):
    dataset: str
    score: str
    classifier: str
    ratio: float


class Origin(NamedTuple):
    """All that a cell's result in one split depends on, beside the cell's name."""

    data: str
    splits: str
    draw: str
    """The digest of the splits."""
    seed: int
    engine: str
    score: str
    classifier: str


class Result(NamedTuple):
    """A cell's metrics in its first splits, and the assortativity of its graph. Never changed once it is made."""

    measured: Measured
    mixing: Mapping[str, Any]

    @property
    def runs(self) -> int:
        return len(self.measured["accuracy"])


class Results(Protocol):
    """Where finished cells are kept: a dict, a `Store` on disk, or a cache. One can serve any number of sweeps."""

    def get(self, key: tuple[Cell, Origin], /) -> Result | None: ...

    def __setitem__(self, key: tuple[Cell, Origin], result: Result, /) -> None: ...


@dataclass(frozen=True, kw_only=True)
class Grid:
    """What is run on each dataset, in the terms of `evaluate`. With `splits` or `per_class`, `ratios` is not used."""

    scores: Sequence[str] = (NO_SCORE, "jaccard")
    classifiers: Sequence[str] = ("prior-wvrn-relaxation",)
    ratios: Sequence[float] = RATIOS
    runs: int = RUNS
    seed: int = 0
    stratified: bool = False
    splits: str | Sequence[str] | None = None
    test: str | None = None
    per_class: int | None = None
    baseline: str = NO_SCORE

    def splits_of(self, graph: Graph) -> list[AnySplits]:
        ratios = self.ratios if self.splits is None and self.per_class is None else None
        options = {name: getattr(self, name) for name in ("splits", "test", "per_class", "seed", "stratified")}
        return make_splits(graph, ratios=ratios, **options)


class Dataset(NamedTuple):
    """What a plan needs to know of a graph and its splits."""

    data: str
    metric: str
    splits: str
    runs: int
    draws: Sequence[tuple[float, str]]
    """Each ratio, with the digest of its splits."""


@dataclass(frozen=True)
class Plan:
    """A sweep without its graphs. It is saved with the cells, so that they make a table on their own."""

    grid: Grid
    baseline: Baseline
    datasets: Mapping[str, Dataset]
    engine: str
    scores: Mapping[str, str]
    classifiers: Mapping[str, str]
    """The version of each score and classifier, in the order of the work."""

    @staticmethod
    def from_json(saved: dict[str, Any]) -> "Plan":
        datasets = {name: Dataset(*values) for name, values in saved["datasets"].items()}
        versions = saved["engine"], saved["scores"], saved["classifiers"]
        return Plan(Grid(**saved["grid"]), Baseline(*saved["baseline"]), datasets, *versions)

    @property
    def size(self) -> int:
        """An upper bound on the number of its cells, found without listing them."""
        methods = max(len(each.scores) * len(each.classifiers) for each in (self, self.grid))
        return methods * sum(len(dataset.draws) or 1 for dataset in self.datasets.values())

    def _cells(self, methods: Sequence[tuple[str, str]]) -> Iterable[tuple[Cell, str]]:
        for name, dataset in self.datasets.items():
            for method, (ratio, draw) in product(methods, dataset.draws):
                yield Cell(name, *method, ratio), draw

    @cached_property
    def rows(self) -> list[Cell]:
        """The cells of the table."""
        return [cell for cell, _ in self._cells(list(product(self.grid.scores, self.grid.classifiers)))]

    @cached_property
    def origins(self) -> dict[Cell, Origin]:
        """The rows and their baselines, in the order of the work."""
        listed = set(product(self.grid.scores, self.grid.classifiers))
        needed = listed | {self.baseline.of(*method) for method in listed}
        origins = {}
        for cell, draw in self._cells([each for each in product(self.scores, self.classifiers) if each in needed]):
            dataset, versions = (
                self.datasets[cell.dataset],
                (self.scores[cell.score], self.classifiers[cell.classifier]),
            )
            origins[cell] = Origin(dataset.data, dataset.splits, draw, self.grid.seed, self.engine, *versions)
        return origins

    def table(self, found: Mapping[Cell, Result]) -> pd.DataFrame:
        """A row for each cell that has all its runs, as has its baseline."""
        whole = {}
        for cell, result in found.items():
            if result.runs >= (runs := self.datasets[cell.dataset].runs):
                whole[cell] = {name: values[:runs] for name, values in result.measured.items()}
        partners = {cell: Cell(cell.dataset, *self.baseline.of(*cell[1:3]), cell.ratio) for cell in self.rows}
        cells = [cell for cell, partner in partners.items() if cell in whole and partner in whole]
        datasets = [self.datasets[cell.dataset] for cell in cells]
        columns = {
            **pd.DataFrame(cells, columns=list(Cell._fields)),
            **summary([paired(whole[cell], whole[partners[cell]]) for cell in cells]),
            "splits": [dataset.splits for dataset in datasets],
            "baseline": str(self.baseline),
            **pd.DataFrame([found[cell].mixing for cell in cells]),
            "seed": self.grid.seed,
            # Yes and no are numbers, because a spreadsheet would translate a word.
            "stratified": int(self.grid.stratified),
            "data": [dataset.data for dataset in datasets],
            "metric": [dataset.metric for dataset in datasets],
            "cells": len(partners),
            "finished": int(len(cells) == len(partners)),
            "format": TABLE_FORMAT,
        }
        return pd.DataFrame(columns)
