"""What the host decides, through environment variables that `assortlab serve` also sets from its options."""

import os
import secrets
from pathlib import Path

import assortlab as al

_MEGABYTE = 1_000_000


def _amount(variable: str, default: int) -> int:
    given = os.environ.get(variable) or str(default)
    if not given.isdecimal():
        raise al.InputError(f"The host has set {variable} to {given!r}, but it must be a whole number.")
    return int(given)


def cache_bytes() -> int:
    """For the results of all visitors together."""
    return _amount("ASSORTLAB_CACHE_MB", 600) * _MEGABYTE


def visitor_bytes() -> int:
    """For one visitor's projects, and again for their results that are too large for the shared cache."""
    return _amount("ASSORTLAB_VISITOR_MB", 2000) * _MEGABYTE


def project_bytes(*, on_disk: bool) -> int:
    """For the projects of all visitors together, since anyone on a public server can come back as someone new."""
    return _amount("ASSORTLAB_PROJECTS_MB", 50_000 if on_disk else 2000) * _MEGABYTE


def memory_minutes() -> int:
    """For how long a project that is not stored outlives its last tab."""
    return _amount("ASSORTLAB_MEMORY_MINUTES", 60)


def stores_projects(*, by_default: bool) -> bool:
    """Whether projects go to disk."""
    return _amount("ASSORTLAB_STORE_PROJECTS", int(by_default)) > 0


def job_bytes() -> int:
    """For the work in progress of all visitors together."""
    return _amount("ASSORTLAB_WORK_MB", 12_000) * _MEGABYTE


def job_seconds() -> int:
    """For one piece of work."""
    return _amount("ASSORTLAB_JOB_SECONDS", 3600)


def folder() -> Path | None:
    """Where the graphs and sweep results that everyone may see are."""
    given = os.environ.get("ASSORTLAB_FOLDER")
    return Path(given) if given else None


def plugins() -> list[Path]:
    return [Path(path) for path in os.environ.get("ASSORTLAB_PLUGINS", "").split(os.pathsep) if path]


def token() -> str:
    """What the link in the terminal holds, to prove that its visitor started the server."""
    return os.environ.get("ASSORTLAB_TOKEN", "")


def make_token() -> None:
    os.environ.setdefault("ASSORTLAB_TOKEN", secrets.token_hex(24))


def is_public() -> bool:
    """Whether anyone who reaches the server may use it without signing in."""
    return os.environ.get("ASSORTLAB_PUBLIC") == "1"
