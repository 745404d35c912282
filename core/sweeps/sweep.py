"""Run a study to its end, saving as it goes."""

import hashlib
from collections import deque
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from .._utils.files import FileName, check_writable, write
from .._utils.parallel import Progress
from ..errors import InputError
from ..export.tables import table_format, table_text
from .computing import compute, table
from .grid import Results
from .store import Store
from .study import Study, read_study


def run(
    study: Study | FileName,
    *,
    output: FileName | None = None,
    format: str | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    note: Callable[[str], object] = lambda text: None,
) -> pd.DataFrame:
    """The study's table, which is also written to `output` once it is whole.

    Each finished cell is saved beside `output`, in a file of the same name plus `.cells`, and a later run goes on from
    there. `scheduler` is a Dask scheduler's address. `note` hears what a user would like to know along the way.
    """
    study = study if isinstance(study, Study) else read_study(study)
    target = None if output is None else Path(output).expanduser()
    if target is not None:
        format = format or table_format(target)
        check_writable(target)
    graphs, grid = study.load(note=note), study.grid
    store = None if target is None else _open_store(target, grid.origins(graphs))
    results: Results = {} if store is None else store
    missing = len(grid.missing(graphs, results))
    note(f"{missing:,} cells of {grid.runs:,} runs to compute" + (f"; {len(results):,} are saved." if results else "."))
    if missing:
        deque(compute(graphs, grid, results, scheduler=scheduler, progress=progress, note=note), maxlen=0)
    frame = table(graphs, grid, results)
    if target is not None and store is not None:
        content = table_text(frame, format or "csv").encode()
        _check_ours(target, store)
        # Recorded first: after a kill between the two, either table is known to be ours.
        store.add_table(hashlib.sha256(content).hexdigest())
        write(target, content)
    return frame


def _open_store(target: Path, origins: dict) -> Store:
    if target.exists() and not target.is_file():
        raise InputError(f"{target} is not an ordinary file, so the cells cannot be saved beside it.")
    store = Store(target.with_name(f"{target.name}.cells"), origins)
    check_writable(store.path)
    _check_ours(target, store)
    return store


def _check_ours(target: Path, store: Store) -> None:
    """A file is replaced only if it is empty or, byte for byte, a table that was written from this store."""
    check_writable(target)
    if target.exists() and target.stat().st_size:
        try:
            with target.open("rb") as stream:
                ours = hashlib.file_digest(stream, "sha256").hexdigest() in store.tables
        except OSError:
            ours = False
        if not ours:
            raise InputError(
                f"{target} exists, and this sweep did not write it or it was changed since. "
                "Move it away, or choose another output."
            )
