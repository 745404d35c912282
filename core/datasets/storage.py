"""Where a dataset's files are, and how they get there."""

import hashlib
import logging
import os
from pathlib import Path

import platformdirs

from .._utils.parallel import Progress, report
from ..errors import InputError
from .entries import Dataset, File, get

TIMEOUT = 20
"""Seconds of silence after which a download is given up."""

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
    """Fetch whichever of the dataset's files are absent or damaged, and return them all. Progress is in bytes."""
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
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    path = _cached(file)
    try:
        # pooch writes to a temporary file, and moves it into place only once its checksum is right.
        downloader = pooch.HTTPDownloader(timeout=TIMEOUT, chunk_size=1 << 16)
        pooch.retrieve(file.url, file.sha256, fname=path.name, path=path.parent, downloader=downloader)
        return
    except requests.HTTPError as error:
        cause = f"the server answered {getattr(error.response, 'status_code', 'with an error')}"
    except requests.RequestException:
        cause = "the connection failed"
    except OSError as error:
        cause = f"{path.parent} cannot be written ({error.strerror or 'no permission'}; ASSORTLAB_CACHE moves it)"
    except ValueError:
        cause = "what arrived has the wrong checksum"
    raise InputError(f"{entry.name} could not be downloaded: {cause}. Try again, or {_remedy(entry)}")


def _remedy(entry: Dataset) -> str:
    folder = _data_folder() or cache_folder() / "datasets"
    lines = (f"\n  {folder / file.path}" + (f" from {file.url}" if file.url else "") for file in entry.files)
    return "put them here:" + "".join(lines) if not entry.public else "fetch and save by hand:" + "".join(lines)
