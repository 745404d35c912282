"""What a sweep computes: its cells, and what each depends on."""

from collections.abc import Iterable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from .._utils.arrays import Floats
from ..classifiers.registry import get_classifier
from ..graph import Graph
from ..scores.reweighting import ScoreSetting
from .versions import data_version, engine_version

BASELINE = "none"
TABLE_FORMAT = 1


class Cell(NamedTuple):
    dataset: str
    score: str
    classifier: str
    ratio: float


Results: TypeAlias = MutableMapping[Cell, dict[str, Any]]
"""The finished cells: a dict, or a `Store` to keep them on disk."""

Measured: TypeAlias = Mapping[str, Floats]
"""For each metric its value in each split."""


@dataclass(frozen=True, kw_only=True)
class Grid:
    """What is run on each dataset."""

    scores: Sequence[str] = (BASELINE, "jaccard")
    classifiers: Sequence[str] = ("prior-wvrn-relaxation",)
    ratios: Sequence[float] = (0.2, 0.35, 0.5, 0.65)
    runs: int = 100
    seed: int = 0
    stratified: bool = False

    def cells(self, datasets: Iterable[str]) -> list[Cell]:
        """In the order of the table."""
        return [Cell(*choice) for choice in product(datasets, self.scores, self.classifiers, self.ratios)]

    def with_baseline(self) -> "Grid":
        """With no reweighting first, since every gain is measured from it."""
        return replace(self, scores=list(dict.fromkeys([BASELINE, *self.scores])))

    def missing(self, datasets: Iterable[str], results: Results) -> list[Cell]:
        """The cells still to compute, in the order in which they will be."""
        return [cell for cell in self.with_baseline().cells(datasets) if cell not in results]

    def origins(self, graphs: Mapping[str, Graph]) -> dict[Cell, dict[str, Any]]:
        """For each cell, all that its result depends on beside its name."""
        grid, origins = self.with_baseline(), {}
        shared = {"runs": self.runs, "seed": self.seed, "stratified": self.stratified, "engine": engine_version()}
        classifiers = {name: get_classifier(name).version for name in self.classifiers}
        for dataset, graph in graphs.items():
            data = data_version(graph)
            scores = {name: ScoreSetting.parse(name, graph).score(graph).version for name in grid.scores}
            for cell in grid.cells([dataset]):
                own = {"data": data, "score": scores[cell.score], "classifier": classifiers[cell.classifier]}
                origins[cell] = shared | own
        return origins
