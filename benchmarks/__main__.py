"""Time AssortLab beside its peers: `python -m benchmarks [NAME…] [--write]`."""

import argparse
import importlib
import pkgutil
import re
from pathlib import Path

from .harness import ROOT, Options, Row

PAGE = ROOT / "docs" / "performance.md"


def _names() -> list[str]:
    """A benchmark is a module here with `run(options) -> Iterator[Row]`."""
    folder = Path(__file__).parent
    modules = [module.name for module in pkgutil.iter_modules([str(folder)])]
    return [name for name in modules if "\ndef run(" in (folder / f"{name}.py").read_text(encoding="utf-8")]


def _line(row: Row) -> str:
    return f"| {row.work} | {row.measured} | {row.result} |"


def _aim(row: Row) -> str:
    return row.target and f" {row.target}" + ("" if row.met is None else ": met" if row.met else ": NOT MET")


def _write(name: str, lines: list[str]) -> None:
    table = "\n".join(["| Work | Measured | Result |", "|---|---|---|", *lines])
    opening, closing, page = f"<!-- {name} -->", f"<!-- /{name} -->", PAGE.read_text(encoding="utf-8")
    if opening not in page:
        page += f"\n{opening}\n{closing}\n"
    section = re.compile(f"{opening}.*?{closing}", re.DOTALL)
    PAGE.write_text(section.sub(lambda _: f"{opening}\n{table}\n{closing}", page), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"by default all of: {', '.join(_names())}")
    parser.add_argument("--netkit", type=Path, metavar="JAR", help="NetKit 1.3.0's jar; without it, no row for it")
    parser.add_argument("--refex", type=Path, metavar="FOLDER", help="LLNL's refex-rolx, compiled; likewise")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="small inputs, to check that the benchmarks run")
    mode.add_argument("--write", action="store_true", help="put the tables in docs/performance.md")
    args = parser.parse_args()
    if unknown := set(args.names) - set(_names()):
        parser.error(f"there is no benchmark {unknown.pop()!r}")
    options = Options(args.quick, args.netkit and args.netkit.resolve(), args.refex and args.refex.resolve())
    for name in args.names or _names():
        print(f"\n## {name}", flush=True)
        lines = []
        for row in importlib.import_module(f"benchmarks.{name}").run(options):
            lines.append(_line(row))
            print(lines[-1] + _aim(row), flush=True)
        if args.write:
            _write(name, lines)


if __name__ == "__main__":
    main()
