"""Time AssortLab beside its peers: `python -m benchmarks [NAME…] [--write]`."""

import argparse
import importlib
from pathlib import Path

from .harness import ROOT, Options, Row
from .results import add_write_option, write_table

_HEADER = ("| Work | Measured | Result |", "|---|---|---|")


def timings() -> dict[str, str]:
    """A benchmark is a file here or in a folder here with `run(options) -> Iterator[Row]`, and goes by its name."""
    files = (
        path for path in sorted((ROOT / "benchmarks").rglob("*.py")) if "\ndef run(options" in path.read_text("utf-8")
    )
    return {path.stem: ".".join(path.relative_to(ROOT).with_suffix("").parts) for path in files}


def _line(row: Row) -> str:
    return f"| {row.work} | {row.measured} | {row.result} |"


def _aim(row: Row) -> str:
    return row.target and f" {row.target}" + ("" if row.met is None else ": met" if row.met else ": NOT MET")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"by default all of: {', '.join(timings())}")
    parser.add_argument("--netkit", type=Path, metavar="JAR", help="NetKit 1.3.0's jar; without it, no row for it")
    parser.add_argument("--refex", type=Path, metavar="FOLDER", help="LLNL's refex-rolx, compiled; likewise")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="small inputs, to check that the benchmarks run")
    add_write_option(mode)
    args = parser.parse_args()
    if unknown := set(args.names) - set(timings()):
        parser.error(f"there is no benchmark {unknown.pop()!r}")
    options = Options(args.quick, args.netkit and args.netkit.resolve(), args.refex and args.refex.resolve())
    for name in args.names or timings():
        print(f"\n## {name}", flush=True)
        lines = []
        for row in importlib.import_module(timings()[name]).run(options):
            lines.append(_line(row))
            print(lines[-1] + _aim(row), flush=True)
        if args.write and lines:
            write_table(name, [*_HEADER, *lines])


if __name__ == "__main__":
    main()
