"""The study file: which graphs to load, and the grid to run on each."""

import difflib
import tomllib
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

from .. import datasets
from .._utils.files import FileName, protect
from ..classifiers.registry import get_classifier
from ..errors import InputError
from ..evaluation.evaluate import MAX_RUNS, checked_baseline
from ..graph import Graph
from ..io.options import Options
from ..loading import read
from ..scores.setting import ScoreSetting
from .grid import Grid

FORMAT = 1
MOST_CELLS = 1_000_000
_DEFAULTS = {"datasets": [], **asdict(Grid()), "keep_self_loops": False, "format": FORMAT}
_LOAD_OPTIONS = {option.name: option.default for option in fields(Options)}


class Input(NamedTuple):
    """The arguments of `load` for one graph."""

    source: str | Path | list[Path]
    options: Mapping[str, Any]


@dataclass(frozen=True)
class Study:
    datasets: Mapping[str, Input]
    """By the name that the table gives them."""
    grid: Grid

    def load(self, *, note: Callable[[str], object] = lambda text: None) -> dict[str, Graph]:
        """Every graph, checked, so that a mistake in the last one does not wait for the work on the first."""
        graphs = {}
        for name, (source, options) in self.datasets.items():
            if isinstance(source, str) and datasets.get(source).public and not datasets.available(source):
                note(f"Downloading {source}. Credit: {datasets.get(source).credit}.")
            try:
                report = read(source, **options).report()
                graph = graphs[name] = report.graph
                if graph.labelled_count < 2:
                    raise InputError('It needs two labelled nodes at least. Give { file = "...", nodes = "..." }.')
            except InputError as error:
                raise InputError(f"The dataset {name}: {error}") from error
            for line in () if isinstance(source, str) else report.notes:
                note(f"{name}: {line}")
        return graphs


def read_study(path: FileName) -> Study:
    """Read and check a study file, without loading its graphs.

    Parameters
    ----------
    path : path
        A TOML file. The files that it names are found from its own folder.

    Returns
    -------
    Study
        With ``datasets`` and ``grid``, for `run`.

    Examples
    --------
    >>> import assortlab as al
    >>> al.sweeps.read_study(al.paper1.STUDY).grid.runs
    100
    """
    path = Path(path).expanduser()
    try:
        given = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"The study {path} cannot be read: {str(error.strerror).lower()}.") from None
    except UnicodeDecodeError:
        raise InputError(f"The study {path} is not UTF-8 text, which TOML requires. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f'{path} is not valid TOML: {error}. A line is like: scores = ["none", "jaccard"]') from None
    protect(path)
    try:
        given = _known_keys(given, _DEFAULTS)
        if len(ways := [key for key in ("ratios", "splits", "per_class") if key in given]) > 1:
            raise InputError(f"Both {ways[0]} and {ways[1]} say which labels are known. Give only one.")
        return _study(_DEFAULTS | given, path.parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _study(given: dict[str, Any], folder: Path) -> Study:
    if _whole(given, "format", 1) != FORMAT:
        raise InputError(f"It has format {given['format']}, and this AssortLab reads format {FORMAT}.")
    ratios = _listed(given, "ratios", float | int, "[0.2, 0.35]")
    for ratio in ratios:
        if not 0 < ratio < 1:
            raise InputError(f"A ratio is the share of labels known, between 0 and 1 (0.35 for 35%), not {ratio}.")
    scores = (str(ScoreSetting.parse(score)) for score in _listed(given, "scores", str, '["none", "jaccard"]'))
    classifiers = (get_classifier(name).name for name in _listed(given, "classifiers", str, '["prior-wvrn-none"]'))
    grid = Grid(
        scores=list(dict.fromkeys(scores)),
        classifiers=list(dict.fromkeys(classifiers)),
        ratios=list(dict.fromkeys(ratios)),
        runs=_whole(given, "runs", 1),
        seed=_whole(given, "seed", 0),
        stratified=_switch(given, "stratified"),
        splits=None if given["splits"] is None else _listed(given, "splits", str, '"published"'),
        test=None if given["test"] is None else _text(given, "test"),
        per_class=None if given["per_class"] is None else _whole(given, "per_class", 1),
        baseline=str(checked_baseline(_text(given, "baseline"), None)),
    )
    if grid.runs > MAX_RUNS:
        raise InputError(f"runs can be {MAX_RUNS:,} at most, not {grid.runs:,}.")
    shared = {"keep_self_loops": True} if _switch(given, "keep_self_loops") else {}
    inputs: dict[str, Input] = {}
    for entry in _listed(given, "datasets", str | dict, '["karate", { file = "edges.csv", nodes = "nodes.csv" }]'):
        name, dataset = _input(entry, folder, shared)
        if inputs.setdefault(name, dataset) != dataset:
            raise InputError(f'Two different datasets are called {name!r}. Give each its own name = "...".')
    if (cells := len(inputs) * len(grid.scores) * len(grid.classifiers) * len(grid.ratios)) > MOST_CELLS:
        raise InputError(f"It has {cells:,} cells, and the limit is {MOST_CELLS:,}. Split it in several studies.")
    return Study(inputs, grid)


def _input(entry: str | dict[str, Any], folder: Path, shared: dict[str, Any]) -> tuple[str, Input]:
    if isinstance(entry, str):
        is_file = not datasets.find(entry) and (Path(entry).suffix or (folder / entry).exists())
        entry = {"file" if is_file else "dataset": entry}
    options = shared | _known_keys(entry, ["dataset", "file", "name", "nodes", *_LOAD_OPTIONS])
    for key in options.keys() & _LOAD_OPTIONS:
        if isinstance(_LOAD_OPTIONS[key], bool):
            _switch(options, key)
    if ("dataset" in options) == ("file" in options):
        raise InputError('Each dataset needs either dataset = "a name in the catalogue" or file = "a path".')
    for key in options.keys() & {"dataset", "name"}:
        _text(options, key)
    if "nodes" in options:
        tables = [folder / Path(file).expanduser() for file in _listed(options, "nodes", str, '"nodes.csv"')]
        options["nodes"] = tables if len(tables) > 1 else tables[0]
    if "features" in options:
        # Each is a node column, unless a file of that name lies beside the study.
        named = {name: folder / Path(name).expanduser() for name in _listed(options, "features", str, '"all"')}
        options["features"] = [path if path.is_file() else name for name, path in named.items()]
    source: str | Path | list[Path]
    if "dataset" in options:
        source = usual_name = datasets.get(options.pop("dataset")).name
    else:
        files = _listed(options, "file", str, '"edges.csv"')
        paths = [folder / Path(file).expanduser() for file in files]
        source, usual_name = paths if len(paths) > 1 else paths[0], "+".join(files)
        del options["file"]
    return options.pop("name", "") or usual_name, Input(source, options)


def _known_keys(given: dict[str, Any], known: Collection[str]) -> dict[str, Any]:
    """With each key in its usual spelling. A misspelt one is an error, or its default would be used unseen."""
    found = {}
    for key, value in given.items():
        usual = key.lower().replace("-", "_")
        if usual not in known:
            close = difflib.get_close_matches(usual, known, n=1)
            advice = f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(known)}."
            raise InputError(f"There is no key called {key!r}. {advice}")
        if usual in found:
            raise InputError(f"The key {usual} is given twice.")
        found[usual] = value
    return found


def _listed(given: dict[str, Any], key: str, kind: Any, example: str) -> list[Any]:
    values = given[key] if isinstance(given[key], list | tuple) else [given[key]]
    wrong = [value for value in values if isinstance(value, bool) or not isinstance(value, kind)]
    if wrong or not values:
        problem = f"cannot hold {wrong[0]!r}" if wrong else "must name one at least"
        raise InputError(f"{key} {problem}. Write it like: {key} = {example}")
    return values


def _whole(given: dict[str, Any], key: str, least: int) -> int:
    if type(given[key]) is not int or given[key] < least:
        raise InputError(f"{key} must be a whole number from {least}, without quotes, not {given[key]!r}.")
    return given[key]


def _text(given: dict[str, Any], key: str) -> str:
    if not isinstance(given[key], str):
        raise InputError(f"{key} must be text in quotes, not {given[key]!r}.")
    return given[key]


def _switch(given: dict[str, Any], key: str) -> bool:
    if not isinstance(given[key], bool):
        raise InputError(f"{key} must be true or false, without quotes, not {given[key]!r}.")
    return given[key]
