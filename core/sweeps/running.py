"""Run a study to its end, saving as it goes."""

import hashlib
import json
from collections import deque
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from .._utils.files import FileName, check_writable, write
from .._utils.parallel import Progress
from ..errors import InputError
from ..export.tables import table_bytes, table_format
from .grid import Cell, Plan
from .store import Store
from .study import Study, read_study
from .sweep import Sweep


def run(
    study: Study | FileName,
    *,
    output: FileName | None = None,
    format: str | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    note: Callable[[str], object] = lambda text: None,
) -> pd.DataFrame:
    """Measure every combination of a study's datasets, scores, classifiers and ratios.

    Parameters
    ----------
    study : path or Study
        A TOML study file, or what `read_study` made of one.
    output : path, optional
        Where to write the table once it is whole. Each finished cell is saved beside it, in a file of the same name
        plus ``.cells``, and a later run goes on from there.
    format : str, optional
        By default the one that the suffix of `output` stands for.
    scheduler : str, optional
        The address of a Dask scheduler to compute on.
    progress : callable, optional
        Called with (done, total). By returning False it stops the work with `Stopped`.
    note : callable, optional
        Called with each sentence that a user would like to read along the way.

    Returns
    -------
    DataFrame
        A row for each cell: ``dataset``, the columns of `evaluate` and of `assortativity_table`, then ``seed``,
        ``stratified``, ``data`` (a digest of the graph), ``metric`` (the dataset's usual one), ``cells`` (the rows of
        the whole table), ``finished`` and ``format``.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import assortlab as al
    >>> study = pathlib.Path(tempfile.mkdtemp(), "study.toml")
    >>> _ = study.write_text('datasets = ["karate"]\\nratios = [0.5]\\nruns = 20')
    >>> al.sweeps.run(study)[["dataset", "score", "accuracy"]].round(2)
      dataset    score  accuracy
    0  karate     none      0.96
    1  karate  jaccard      0.92
    """
    study = study if isinstance(study, Study) else read_study(study)
    target = None if output is None else Path(output).expanduser()
    if target is not None:
        format = format or table_format(target)
        check_writable(target)
    graphs = study.load(note=note)
    store = None if target is None else _open_store(target)
    sweep = Sweep(graphs, study.grid, store)
    missing, outdated = sweep.missing, 0
    if store is not None:
        _check_belongs(store, sweep.plan)
        outdated = len({Cell(*cell) for cell in store.saved("cell")} & set(missing))
        store.add_plan(sweep.plan)
    runs, saved = max(dataset.runs for dataset in sweep.plan.datasets.values()), len(sweep.cells) - len(missing)
    note(f"{len(missing):,} cells of {runs:,} runs to compute" + (f"; {saved:,} are saved." if saved else "."))
    if outdated:
        note(f"{outdated:,} of them were saved by another version of AssortLab or of a method, and are computed again.")
    deque(sweep.compute(scheduler=scheduler, progress=progress, note=note), maxlen=0)
    frame = sweep.table()
    if target is not None and store is not None:
        _write_table(table_bytes(frame, format or "csv"), target, store, sweep.plan, note)
    return frame


def _open_store(target: Path) -> Store:
    if target.exists() and not target.is_file():
        raise InputError(f"{target} is not an ordinary file, so the cells cannot be saved beside it.")
    store = Store(target.with_name(f"{target.name}.cells"))
    check_writable(store.path)
    _our_table(target, store)
    return store


def _our_table(target: Path, store: Store) -> bytes:
    """A file is replaced only if it is empty or, byte for byte, a table that was written from this store."""
    check_writable(target)
    try:
        content = target.read_bytes() if target.exists() else b""
    except OSError as error:
        raise InputError(f"{target} cannot be read: {str(error.strerror).lower()}.") from None
    if content and hashlib.sha256(content).hexdigest() not in store.saved("table"):
        raise InputError(
            f"{target} exists, and this sweep did not write it or it was changed since. "
            "Move it away, or choose another output."
        )
    return content


def _write_table(content: bytes, target: Path, store: Store, plan: Plan, note: Callable[[str], object]) -> None:
    """A table with results that the new one lacks, because they were computed again, is kept under another name."""
    earlier = _our_table(target, store)
    if earlier not in (b"", content) and _holds_outdated(store, plan, hashlib.sha256(earlier).hexdigest()):
        names = (target.with_stem(f"{target.stem}-earlier-{number}") for number in count(1))
        copy = next(name for name in names if not name.exists())
        note(f"The earlier table is kept as {write(copy, earlier)}.")
    # Recorded first: after a kill between the two, either table is known to be ours.
    store.add_table(hashlib.sha256(content).hexdigest())
    write(target, content)


def _holds_outdated(store: Store, plan: Plan, table: str) -> bool:
    """Whether any cell of that table came from other versions than the plan's."""
    last = max(place for place, record in enumerate(store.records) if record.get("table") == table)
    plans = [record["plan"] for record in store.records[:last] if "plan" in record]
    return not plans or not Plan.from_json(plans[-1]).origins.items() <= plan.origins.items()


def _check_belongs(store: Store, plan: Plan) -> None:
    """Other versions are no reason to refuse, but other data or settings are: they make another study."""
    for record in store.records:
        if "cell" in record and (reason := _objection(record, plan)):
            raise InputError(
                f"{store.path} holds results that do not belong to this study: {reason}. "
                "Choose another output, or delete that file and its table to start again."
            )


def _objection(record: dict[str, Any], plan: Plan) -> str | None:
    cell, origin = Cell(*record["cell"]), record["origin"]
    if dataset := plan.datasets.get(cell.dataset):
        # A cell without a digest of its splits is from before graphs had features, directions and splits.
        if origin["data"] != (dataset.data if "draw" in origin else dataset.data.partition("-")[0]):
            return f"the data of {cell.dataset} has changed"
        splits = origin.get("splits") or ("stratified" if origin["stratified"] else "random")
        settings = {
            "stratified": (splits == "stratified", dataset.splits == "stratified"),
            "splits": (splits, dataset.splits),
            "runs": (record.get("runs") or origin["runs"], dataset.runs),
            "seed": (origin["seed"], plan.grid.seed),
        }
        for name, (stored, wanted) in settings.items():
            if stored != wanted:
                return f"they have {name} = {json.dumps(stored)}, not {json.dumps(wanted)}"
    if cell not in plan.origins:
        for place, (field, value) in enumerate(cell._asdict().items()):
            if all(wanted[place] != value for wanted in plan.origins):
                return f"they include the {field} {value}, which this study has not"
        return "they include cells that this study has not"
    if origin.get("draw", plan.origins[cell].draw) != plan.origins[cell].draw:
        return f"the splits of {cell.dataset} have changed"
    return None
