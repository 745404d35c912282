"""Where a dataset's files are, and how they get there."""

import hashlib
import logging
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from .._utils.parallel import Progress, report
from .._utils.stopping import checkpoint
from ..errors import InputError
from .entries import Dataset, File, get

TIMEOUT = 20
"""Seconds of silence after which a download is given up."""
PAUSES = (1, 2, 4, 8)
"""Seconds before each retry, where a busy server does not say how long to wait."""
_LONGEST_PAUSE = 60

_PACKAGE = Path(__file__).parents[1]
# The wheel carries the samples inside the package, and a checkout beside it.
_SAMPLES = _PACKAGE / "sample_data" if (_PACKAGE / "sample_data").is_dir() else _PACKAGE.parent / "sample_data"


def cache_folder() -> Path:
    """`ASSORTLAB_CACHE`, or else the user's cache folder. It may not exist yet."""
    return Path(os.environ.get("ASSORTLAB_CACHE") or platformdirs.user_cache_dir("assortlab")).expanduser()


def local_files(name: str) -> list[Path]:
    """The files that the dataset is read from, or will be once downloaded; the main one first."""
    entry = get(name)
    if entry.format == "sample":
        return [_SAMPLES / f"{entry.name}-{part}.csv" for part in ("edges", "nodes")]
    return _supplied(entry) or [_cached(file) for file in entry.files]


def available(name: str) -> bool:
    """Whether the dataset loads without the network."""
    entry = get(name)
    return bool(_supplied(entry)) or all(map(_is_intact, _needed(entry)))


def download(name: str, *, progress: Progress | None = None) -> list[Path]:
    """Fetch whichever of a dataset's files are absent or damaged. A busy server is asked again, up to four times.

    Parameters
    ----------
    name : str
        A name in the catalogue.
    progress : callable, optional
        Called with the bytes done and the bytes in all.

    Returns
    -------
    list of Path
        All of the dataset's files, the main one first.

    Examples
    --------
    >>> import assortlab as al
    >>> [path.name for path in al.datasets.download("karate")]
    ['karate-edges.csv', 'karate-nodes.csv']
    """
    entry = get(name)
    if not _supplied(entry):
        done = 0
        for file in _needed(entry):
            if not _is_intact(file):
                report(progress, done, entry.download_size)
                _fetch(entry, file)
            done += file.size
    return local_files(name)


def _needed(entry: Dataset) -> tuple[File, ...]:
    """A schema that the user supplies may name its other files as it likes."""
    return entry.files if entry.public else entry.files[:1]


def _data_folder() -> Path | None:
    setting = os.environ.get("ASSORTLAB_DATA")
    return Path(setting).expanduser() if setting else None


def _supplied(entry: Dataset) -> list[Path]:
    """The user's own copy, which is taken as it is; empty unless it is whole."""
    folder = _data_folder()
    paths = [folder / file.path for file in entry.files] if folder else []
    return paths if all(map(os.path.isfile, paths[: len(_needed(entry))])) else []


def _cached(file: File) -> Path:
    return cache_folder() / "datasets" / file.path


def _is_intact(file: File) -> bool:
    try:
        with _cached(file).open("rb") as stream:
            return not file.sha256 or hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256
    except OSError:
        return False


def _fetch(entry: Dataset, file: File) -> None:
    if not file.url:
        raise InputError(f"No public copy of {entry.name} is known. If you have its NetKit files, {_remedy(entry)}")
    import requests

    path = _cached(file)
    pauses = iter(PAUSES)
    try:
        while True:
            try:
                return _retrieve(file, path)
            except requests.HTTPError as error:
                pause = _pause(error.response, next(pauses, None))
                if pause is None:
                    raise
            until = time.monotonic() + pause
            while time.monotonic() < until:
                checkpoint()
                time.sleep(0.05)
    except requests.HTTPError as error:
        cause = f"the server answered {getattr(error.response, 'status_code', 'with an error')}"
    except requests.RequestException:
        cause = "the connection failed"
    except OSError as error:
        cause = f"{path.parent} cannot be written ({error.strerror or 'no permission'}; ASSORTLAB_CACHE moves it)"
    except ValueError:
        cause = "what arrived has the wrong checksum"
    raise InputError(f"{entry.name} could not be downloaded: {cause}. Try again, or {_remedy(entry)}")


def _retrieve(file: File, path: Path) -> None:
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    # pooch writes to a private temporary file, and moves it into place only once its checksum is right.
    downloader = pooch.HTTPDownloader(timeout=TIMEOUT, chunk_size=1 << 16)
    pooch.retrieve(file.url, file.sha256, fname=path.name, path=path.parent, downloader=downloader)
    # One account often prepares the cache that another serves from.
    path.chmod(0o644)


def _pause(response: Any, usual: float | None) -> float | None:
    """Seconds to wait before asking again, or None to give up."""
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    if usual is None or not (response.status_code == 429 or response.status_code >= 500):
        return None
    with suppress(InvalidHeader):
        usual = Retry().parse_retry_after(response.headers.get("Retry-After", ""))
    return usual if usual <= _LONGEST_PAUSE else None


def _remedy(entry: Dataset) -> str:
    folder = _data_folder() or cache_folder() / "datasets"
    lines = (f"\n  {folder / file.path}" + (f" from {file.url}" if file.url else "") for file in entry.files)
    return "put them here:" + "".join(lines) if not entry.public else "fetch and save by hand:" + "".join(lines)
