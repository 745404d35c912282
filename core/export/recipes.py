"""The Python and the command line that reproduce a result."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .. import plugins
from ..classifiers.registry import CLASSIFIERS
from ..datasets.entries import MODEL_OPTIONS
from ..io.option_types import SWITCH, VALUES
from ..io.options import OPTIONS
from ..scores.setting import ScoreSetting, registered_parts
from .escaping import printable

Origin: TypeAlias = tuple[str | Sequence[str], Mapping[str, Any]]
"""What `load` was given: a dataset's name or file names, and its options."""

_FUNCTIONS = {"assortativity": "assortativity_table", "suspects": "trust.hold_out"}
_WHOLE = "result.to_string(index=False)"
_PRINTED = {
    "evaluate": 'result[["score", "classifier", "ratio", "accuracy", "gain", "auc"]].to_string(index=False)',
    "assortativity": _WHOLE,
    "column_assortativity": _WHOLE,
    "homophily": _WHOLE,
    "suggest": 'result[["node", "reason"]].to_string(index=False)',
    "rank": 'result[["rank", "node", "score", "reasons"]].to_string(index=False)',
    "predict": 'result[["node", "predicted", "confidence"]]',
    "suspects": 'result.expected(), result.per_class(), result.confusion(), result.suspects(), sep="\\n"',
}
"""pandas would leave out the middle columns of a wide table, where the accuracy is."""
_FLAGS = {f"{name}s": f"--{name}" for name in ("score", "classifier", "ratio")} | {"sought": "--class"}


class Recipe(NamedTuple):
    python: str
    command: str | None
    """Quoted for a POSIX shell. None if the command line cannot say it."""

    def titled(self, about: str) -> "Recipe":
        """With a comment, after the imports, that names the result."""
        if not about:
            return self
        return self._replace(python=self.python.replace("\n\n", f"\n\n# {printable(about)}\n", 1))


class Expression(str):
    """An argument that is written as the Python that computes it."""

    def __repr__(self) -> str:
        return str(self)


def recipe(action: str, graphs: Sequence[Origin], *, about: str = "", **arguments: Any) -> Recipe:
    """How to repeat a subcommand, such as `evaluate`, given its library function's keyword arguments.

    For `transfer`, the last graph is the one to label. `suspects` is `predict`'s check of the known labels.
    `compare` is `evaluate` on each graph, laid out as one table by `metric`.
    """
    arguments = _given(arguments)
    graphs = [(_plain(source), _given(options)) for source, options in graphs]
    files = _plugin_files(arguments)
    return Recipe(_python(action, graphs, arguments, files), _command(action, graphs, arguments, files)).titled(about)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Mapping):
        return {str(name): _plain(item) for name, item in value.items()}
    return value if isinstance(value, bool | int | float | Expression) else str(value)


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _plain(value) for name, value in options.items() if value is not None}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _plugin_files(arguments: dict[str, Any]) -> list[str]:
    """By name alone, like uploads: a visitor should not learn the server's folders."""

    def named(kind: str) -> list[str]:
        return _listed(arguments.get(kind, arguments.get(f"{kind}s", [])))

    used = [part for score in named("score") for part in registered_parts(ScoreSetting.parse(score).name)]
    methods = [*used, *map(CLASSIFIERS.all().get, named("classifier"))]
    versions = {method.version for method in methods if method}
    return [path.name for path, version in plugins.loaded().items() if version in versions]


def _call(function: str, values: list[str], options: Mapping[str, Any]) -> str:
    parts = [*values, *(f"{name}={value!r}" for name, value in options.items())]
    line = f"al.{function}({', '.join(parts)})"
    return line if len(line) <= 80 else f"al.{function}(\n" + "".join(f"    {part},\n" for part in parts) + ")"


def _python(action: str, graphs: list[Any], arguments: dict[str, Any], files: list[str]) -> str:
    loads = [_call("load", [repr(source)], options) for source, options in graphs]
    lines = ["import assortlab as al", "", *(f"al.plugins.load({file!r})" for file in files)]
    if action == "compare":
        return "\n".join([*lines, *_comparison(loads, arguments)])
    if action == "transfer":
        lines += [f"train = [{', '.join(loads[:-1])}]", f"test = {loads[-1]}"]
    else:
        lines.append(f"graph = {loads[0]}")
    call = _call(_FUNCTIONS.get(action, action), ["train", "test"] if action == "transfer" else ["graph"], arguments)
    return "\n".join([*lines, f"result = {call}", f"print({_PRINTED.get(action, 'result')})"])


def _comparison(loads: list[str], arguments: dict[str, Any]) -> Iterator[str]:
    metric = {name: arguments[name] for name in ("metric",) if name in arguments}
    options = {name: value for name, value in arguments.items() if name not in metric}
    yield f"graphs = [{', '.join(loads)}]"
    yield f"result = {{graph.name: {_call('evaluate', ['graph'], options)} for graph in graphs}}"
    yield f"print({_call('export.methods_table', ['result'], metric)})"
    if len(loads) > 1:
        yield f"print({_call('sweeps.mean_ranks', ['result'], metric)}.to_string(index=False))"


def _command(action: str, graphs: list[Any], arguments: dict[str, Any], files: list[str]) -> str | None:
    names, options = [_listed(source) for source, _ in graphs], graphs[0][1]
    alike = all(other == options for _, other in graphs) and (len(graphs) == 1 or max(map(len, names)) == 1)
    model = [f"{name}={','.join(map(str, _listed(options[name])))}" for name in MODEL_OPTIONS if name in options]
    options = {name: value for name, value in options.items() if name not in MODEL_OPTIONS}
    only_python = any(isinstance(value, Expression) for value in (options | arguments).values())
    if not alike or only_python or "known" in arguments or action == "compare":
        return None
    if action == "column_assortativity":
        action, arguments = "assortativity", arguments | {"columns": True}
    if action == "suspects":
        action, arguments = "predict", arguments | {"suspects": "suspects.csv"}
    words = ["assortlab", action, *(f"./{first}" if first.startswith("-") else first for first, *_ in names)]
    for name, value in ({"edges": names[0][1:], "model": model} | options | arguments | {"plugin": files}).items():
        words += _words(name, value)
    return shlex.join(words)


def _words(name: str, value: Any) -> list[str]:
    """A keyword argument as the command line spells it."""
    if name in OPTIONS:
        return OPTIONS[name].words(value)
    if isinstance(value, Mapping):
        value = [f"{key}={item}" for key, item in value.items()]
    flag = _FLAGS.get(name, f"--{name.replace('_', '-')}")
    return (SWITCH if isinstance(value, bool) else VALUES).words(flag, value)
