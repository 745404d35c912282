"""Start the dashboard.

It is open to this machine only, unless sign-in is set up or --public is given.
"""

import argparse
import os
import socket
import subprocess
import sys
import tomllib
from ipaddress import ip_address
from pathlib import Path
from secrets import token_hex
from typing import Any

from ..errors import InputError

_PACKAGE = Path(__file__).resolve().parents[1]
# The wheel carries the dashboard inside the package, and a checkout beside it.
_DASHBOARD = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard").is_dir() else _PACKAGE.parent
_LESS_MEMORY = {"ARROW_DEFAULT_MEMORY_POOL": "system", "MALLOC_ARENA_MAX": "2"}
"""Each run of a page is a new thread, and allocators with a heap for each thread never give that memory back."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, help="(default: 8501, or the next one free)")
    parser.add_argument("--folder", type=Path, help="graphs and sweep results for every visitor to see")
    parser.add_argument("--secrets", type=Path, metavar="FILE", help="a TOML file that sets up sign-in")
    parser.add_argument("--public", action="store_true", help="let in anyone who can reach it, without sign-in")
    parser.add_argument(
        "--store-projects",
        action=argparse.BooleanOptionalAction,
        help="save visitors' projects under ASSORTLAB_PROJECTS, and not only in memory (default: yes, unless --public)",
    )


def run(args: argparse.Namespace) -> None:
    command, environment = prepare(args)
    if os.name == "posix":
        # In this process's place, so that a signal from a terminal or a service manager reaches the server itself.
        os.execve(sys.executable, command, environment)
    raise SystemExit(subprocess.call(command, env=environment))


def prepare(args: argparse.Namespace) -> tuple[list[str], dict[str, str]]:
    """Check the options, and return the server's command and environment."""
    environment = _LESS_MEMORY | dict(os.environ)
    if args.public:
        environment["ASSORTLAB_PUBLIC"] = "1"
    if args.store_projects is not None:
        environment["ASSORTLAB_STORE_PROJECTS"] = str(int(args.store_projects))
    secrets = args.secrets or _usual_secrets()
    sign_in = secrets is not None and _has_sign_in(secrets, required=args.secrets is not None)
    if not (sign_in or environment.get("ASSORTLAB_PUBLIC") == "1" or _is_loopback(args.host)):
        raise InputError(
            f"Listening on {args.host or 'every address'} would let in anyone who can reach this machine. "
            "Set up sign-in with --secrets FILE, or give --public if that is what you want."
        )
    _check_address(args.host, args.port)
    environment["ASSORTLAB_TOKEN"] = "" if sign_in or environment.get("ASSORTLAB_PUBLIC") == "1" else token_hex(24)
    if folder := args.folder or environment.get("ASSORTLAB_FOLDER"):
        if not Path(folder).is_dir():
            raise InputError(f"{folder} is not a folder.")
        environment["ASSORTLAB_FOLDER"] = str(Path(folder).resolve())
    if args.plugin:
        environment["ASSORTLAB_PLUGINS"] = os.pathsep.join(str(Path(path).resolve()) for path in args.plugin)
    options = {"server.address": args.host, "server.port": args.port, "secrets.files": secrets and secrets.resolve()}
    flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
    return [sys.executable, "-P", str(_DASHBOARD / "ui" / "server" / "launch.py"), *flags], environment


def _usual_secrets() -> Path | None:
    """Where Streamlit itself would look, the first place winning."""
    places = (Path(folder, ".streamlit", "secrets.toml").expanduser() for folder in (_DASHBOARD, ".", "~"))
    return next(filter(os.path.isfile, places), None)


def _has_sign_in(path: Path, *, required: bool) -> bool:
    """A set-up that is only partly there is refused now, and not when the first visitor comes."""
    if path.suffix != ".toml":
        raise InputError(f"Streamlit reads secrets only from a file whose name ends in .toml, not {path}.")
    try:
        secrets: dict[str, Any] = tomllib.loads(path.read_text("utf-8"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {error}.") from error
    auth, access = (part if isinstance(part := secrets.get(name), dict) else {} for name in ("auth", "access"))
    if not (required or auth or access):
        return False
    providers = [part for part in auth.values() if isinstance(part, dict) and "client_id" in part] or [auth]
    missing = [f"{key} under [auth]" for key in ("redirect_uri", "cookie_secret") if not auth.get(key)]
    for key in ("client_id", "client_secret", "server_metadata_url"):
        if not all(provider.get(key) for provider in providers):
            missing.append(f"{key} under [auth]")
    lists = [access.get(name, []) for name in ("allowed", "issuers")]
    if not (all(isinstance(entries, list) for entries in lists) and any(lists)):
        missing.append('allowed = ["you@example.org"] or a list of issuers under [access]')
    if missing:
        raise InputError(f"To set up sign-in, {path} also needs {', '.join(missing)}.")
    return True


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _check_address(host: str, port: int | None) -> None:
    if port is not None and not 0 < port < 65536:
        raise InputError(f"--port must be from 1 to 65535, not {port}.")
    try:
        socket.create_server((host, port or 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise InputError(f"Cannot listen there: {error.strerror}. Choose another --host or --port.") from error
