"""A score with its options, and the text that names one."""

import math
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from ..errors import InputError
from ..graph import Graph
from .mixtures import mixture
from .registry import SCORES, Score, ScoreFunction, get_score

_DEFAULTS = {"power": 1.0, "floor": 0.0, "strength": 1.0}
_WHOLE_NUMBERS = {"k": (1, 1000), "hops": (0, 10)}


@dataclass(frozen=True)
class ScoreSetting:
    """A score with its options.

    An edge's factor is max(score ** power, floor). The result gets the share `strength` of the graph's total weight,
    and the original edges keep the rest.
    """

    name: str
    power: float = 1.0
    floor: float = 0.0
    function: ScoreFunction | None = None
    strength: float = 1.0
    own_options: tuple[tuple[str, float], ...] = ()
    """Those of the score's own options, such as `k`, that differ from its defaults. `with_options` sets them."""
    entry: Score | None = field(default=None, compare=False, repr=False)
    """What the name stood for when it was `resolved`."""

    def __post_init__(self) -> None:
        for option in ("power", "floor"):
            if not 0 <= (value := getattr(self, option)) < math.inf:
                raise InputError(f"A score's {option} must be a number from 0 up, not {value}.")
        if not 0 <= self.strength <= 1:
            raise InputError(f"A score's strength must be a number from 0 to 1, not {self.strength}.")

    @staticmethod
    def parse(score: "ScoreLike", graph: Graph | None = None) -> "ScoreSetting":
        """From text such as `equivalence:k=5,strength=0.5`, or a function. With a graph, its edge columns count too."""
        if isinstance(score, ScoreSetting):
            return score
        if callable(score):
            return ScoreSetting(getattr(score, "__name__", "custom").strip("<>"), function=score)
        if not isinstance(score, str):
            raise InputError(f"A score is a name, an edge column or a function, not {type(score).__name__}.")
        columns = graph.edge_attributes if graph else {}
        name, colon, tail = score.rpartition(":")
        if score in columns or not colon or ("=" not in tail and name not in SCORES.all()):
            name, tail = score, ""
        if name not in columns and (parts := registered_parts(name)):
            name = "+".join(part.name for part in parts)
        options = {}
        for part in filter(None, tail.replace(" ", "").split(",")):
            option, _, value = part.lower().partition("=")
            try:
                options[option] = float(value)
            except ValueError:
                example = "Write jaccard:power=2,floor=0.01 or equivalence:k=5,strength=0.5."
                raise InputError(f"Cannot read {part!r} in the score {score!r}. {example}") from None
        if options.keys() - _DEFAULTS.keys():
            ScoreSetting(name).score(graph)  # A misspelt name is the likelier fault.
        return ScoreSetting(name).with_options(**options) if options else ScoreSetting(name)

    def _known(self) -> Score | None:
        """The registered score. None for a function, an edge column, or the name of a plugin that is not loaded."""
        is_registered = "+".join(part.name for part in registered_parts(self.name)) == self.name
        return self.score() if self.entry or (is_registered and not self.function) else None

    def _defaults(self) -> dict[str, float]:
        if (score := self._known()) is None:
            return _DEFAULTS
        return {**score.options, **({"strength": 1.0} if score.adds_edges else _DEFAULTS)}

    @property
    def options(self) -> dict[str, float]:
        """Every option that this score takes, with its value."""
        values = {option: getattr(self, option) for option in _DEFAULTS} | dict(self.own_options)
        return {option: values.get(option, default) for option, default in self._defaults().items()}

    def with_options(self, **options: float) -> "ScoreSetting":
        """With other values for some of its `options`."""
        defaults = self._defaults()
        if unknown := [option for option in options if option not in defaults]:
            raise InputError(f"The score {self.name!r} has no option {unknown[0]!r}. It takes {', '.join(defaults)}.")
        values = self.options | options
        own = (
            (option, _checked(option, values[option], default))
            for option, default in defaults.items()
            if option not in _DEFAULTS and values[option] != default
        )
        shared = {option: values[option] for option in _DEFAULTS if option in values}
        return replace(self, own_options=tuple(own), **shared)  # type: ignore[arg-type]

    def _changed(self) -> dict[str, str]:
        shared = {key: value for key, default in _DEFAULTS.items() if (value := getattr(self, key)) != default}
        return {key: repr(float(value)).removesuffix(".0") for key, value in (*self.own_options, *shared.items())}

    def __str__(self) -> str:
        options = ",".join(f"{option}={value}" for option, value in self._changed().items())
        return f"{self.name}:{options}" if options else self.name

    @property
    def title(self) -> str:
        title = known.title if (known := self._known()) else self.name
        options = ", ".join(f"{option} {value}" for option, value in self._changed().items())
        return f"{title} ({options})" if options else title

    def resolved(self, graph: Graph | None = None) -> "ScoreSetting":
        """With the score itself, so that a later use of its name changes nothing."""
        return replace(self, entry=self.score(graph))

    def score(self, graph: Graph | None = None) -> Score:
        """The function, registered score, mixture or edge column that the name stands for."""
        if self.entry is not None:
            return self.entry
        if self.function is not None:
            return Score(name=self.name, title=self.name, compute=self.function)
        if self.name in SCORES.all():
            return get_score(self.name)
        if graph is not None and self.name in graph.edge_attributes:
            return _column_score(self.name)
        parts = [get_score(part) for part in self.name.split("+")]
        return mixture(parts) if len(parts) > 1 else parts[0]


def registered_parts(name: str) -> list[Score]:
    """The score of this name, or those of a mixture such as `blend+knn`; none unless all are registered."""
    scores = SCORES.all()
    names = [name] if name in scores else [part.strip() for part in name.split("+")]
    return (
        [get_score(part) for part in names] if all(part in scores or part.lower() in scores for part in names) else []
    )


def _checked(option: str, value: float, default: float) -> float:
    """An option whose default is a whole number takes only those."""
    low, high = _WHOLE_NUMBERS.get(option, (0, math.inf))
    is_whole = isinstance(default, int)
    if not (math.isfinite(value) and low <= value <= high) or (is_whole and value % 1):
        wanted = (
            f"a {'whole number' if is_whole else 'number'} from {low} {f'to {high:,}' if high < math.inf else 'up'}"
        )
        raise InputError(f"A score's {option} must be {wanted}, not {value:g}.")
    return int(value) if is_whole else value


def _column_score(name: str) -> Score:
    about = "A column of the edge table."
    return Score(
        name=name, title=name, explanation=about, version="column", compute=lambda edges: edges.attribute(name)
    )


ScoreLike: TypeAlias = str | ScoreFunction | ScoreSetting
NO_REWEIGHTING = ScoreSetting("none")
