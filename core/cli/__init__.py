"""The `assortlab` command.

Each other module here, `common` and `_unused` apart, is the subcommand of its name. It has a docstring, whose first
line is its help; `add_arguments(parser)`; and `run(args)`, which returns the table to print, or None. All are imported
for `--help`, so they import heavy libraries inside `run`.
"""

import argparse
import atexit
import gc
import importlib
import os
import pkgutil
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from .._utils.files import guarding_inputs
from ..errors import InputError
from . import _unused, common


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="assortlab",
        description="Classify the nodes of a network from its structure, and see whether reweighting its edges helps.",
        epilog="To begin: `assortlab serve`, or `assortlab evaluate digits`.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in (module.name for module in pkgutil.iter_modules(__path__) if module.name not in ("common", "_unused")):
        module = importlib.import_module(f"{__name__}.{name}")
        about = module.__doc__ or ""
        command = commands.add_parser(name, help=about.partition("\n")[0], description=about)
        module.add_arguments(command)
        command.add_argument(
            "--plugin",
            action="append",
            default=[],
            metavar="FILE",
            help="a Python file of your own methods; repeatable",
        )
        command.set_defaults(run=module.run, command=name, default_of=command.get_default)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status: 2 for bad input."""
    if arguments is None:
        # We are the whole program. Collecting among the libraries' objects, as they load and again at exit, would
        # take a third of a short command's time.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    try:
        parser = build_parser()
        words = sys.argv[1:] if arguments is None else arguments
        _run(parser.parse_args([str(word) for word in words] or ["--help"]))
    except InputError as error:
        common.note(f"assortlab: {getattr(error, 'for_command_line', error)}")
        return 2
    except MemoryError:
        common.note("assortlab: this needs more memory than the machine has free.")
        return 2
    except KeyboardInterrupt:
        common.note("assortlab: interrupted.")
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _run(args: argparse.Namespace) -> None:
    with guarding_inputs(), warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: common.note(str(message))
        common.check_output(args)
        if args.plugin:
            from .. import plugins

            plugins.load(args.plugin)
        for line in _unused.notes(args):
            common.note(line)
        table = args.run(args)
        if table is not None:
            common.emit(table, args)
