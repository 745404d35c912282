"""Time AssortLab beside its peers: `python -m benchmarks [NAME…] [--write]`."""

import argparse
import importlib
import re
from pathlib import Path

from .harness import ROOT, Options, Row

PAGE = ROOT / "docs" / "performance.md"


def _modules() -> dict[str, str]:
    """A benchmark is a file here or in a folder here with `run(options) -> Iterator[Row]`, and goes by its name."""
    files = (
        path for path in sorted((ROOT / "benchmarks").rglob("*.py")) if "\ndef run(options" in path.read_text("utf-8")
    )
    return {path.stem: ".".join(path.relative_to(ROOT).with_suffix("").parts) for path in files}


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
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"by default all of: {', '.join(_modules())}")
    parser.add_argument("--netkit", type=Path, metavar="JAR", help="NetKit 1.3.0's jar; without it, no row for it")
    parser.add_argument("--refex", type=Path, metavar="FOLDER", help="LLNL's refex-rolx, compiled; likewise")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="small inputs, to check that the benchmarks run")
    mode.add_argument("--write", action="store_true", help="put the tables in docs/performance.md")
    args = parser.parse_args()
    if unknown := set(args.names) - set(_modules()):
        parser.error(f"there is no benchmark {unknown.pop()!r}")
    options = Options(args.quick, args.netkit and args.netkit.resolve(), args.refex and args.refex.resolve())
    for name in args.names or _modules():
        print(f"\n## {name}", flush=True)
        lines = []
        for row in importlib.import_module(_modules()[name]).run(options):
            lines.append(_line(row))
            print(lines[-1] + _aim(row), flush=True)
        if args.write and lines:
            _write(name, lines)


if __name__ == "__main__":
    main()
