"""What people and programs call their columns."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations

_END_WORDS = (
    ("source", "target"), ("from", "to"), ("src", "dst"), ("src", "dest"), ("src", "tgt"), ("src", "trg"),
    ("source", "destination"), ("source", "dest"), ("origin", "destination"), ("origin", "dest"),
    ("sender", "receiver"), ("sender", "recipient"), ("send", "receive"), ("caller", "callee"),
    ("citing", "cited"), ("ego", "alter"),
    ("head", "tail"), ("subject", "object"), ("follower", "followee"), ("parent", "child"),
    ("startnode", "endnode"), ("startid", "endid"), ("startvertex", "endvertex"),
)  # fmt: skip
_END_LETTERS = (("u", "v"), ("i", "j"))
_KINDS = r"node|vertex|id|user|person|actor|agent|author|protein|gene|\w*interactor|character|name|end"
_NUMBERED_END = re.compile(rf"({_KINDS})(id)?([12ab])")
_NEXT = {"1": "2", "a": "b"}
SURE_IDS = ("id", "nodeid", "node", "vertexid", "vertex", "key", "userid", "personid", "name")
IDS = (*SURE_IDS, "nodes", "nodename", "index")
SURE_WEIGHTS = ("weight", "weights", "edgeweight", "gewicht", "poids", "peso", "combinedscore", "wt")
WEIGHTS = (*SURE_WEIGHTS, "w", "value", "count")
"""Those that are not in `SURE_WEIGHTS` are weights only if they hold numbers."""
SURE_CLASSES = ("class", "classes", "classlabel")
CLASSES = (*SURE_CLASSES, "label", "labels")
"""Less sure than `SURE_CLASSES`, since a label may also be a name for display."""
TIMES = ("t", "time", "timestamp", "ts", "unixts", "date", "datetime", "year", "timeset")


def key(name: str) -> str:
    """A column's name without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def first_named(names: Sequence[str], wanted: Sequence[str]) -> str | None:
    """The column whose name comes first in `wanted`. A unit in brackets, as in "Weight (min)", is ignored."""
    keys = {key(re.sub(r"\s*[(\[].*[)\]]$", "", name)): name for name in reversed(names)}
    return next((keys[word] for word in wanted if word in keys), None)


def is_id(name: str) -> bool:
    return key(name) in IDS or bool(re.search(r"(?i:[\W_]id)$|[a-z]I[Dd]$", name))


def without_id(name: str) -> str:
    """What a column of ids is of: "paper" for paper_id or paperID."""
    return re.sub(r"(?i:[\W_]id)$|(?<=[a-z])I[Dd]$", "", name)


def is_made_up(name: str) -> bool:
    """Whether this is what pandas or R call a column without a name: 0, V1 or X1."""
    return re.fullmatch(r"([VX]?\d+)?", name) is not None


def end_pairs(names: Sequence[str], *, letters: bool = True) -> list[tuple[str, str]]:
    """Pairs of columns whose names say that they are the two ends of an edge, such as FromNodeId and ToNodeId."""
    keys = {key(name): name for name in reversed(names[:100])}
    for first, second in _END_WORDS + (_END_LETTERS if letters else ()):
        if first in keys and second in keys:
            return [(keys[first], keys[second])]
    return [(keys[one], keys[other]) for one, other in permutations(reversed(keys), 2) if other in _other_ends(one)]


@lru_cache(maxsize=1000)
def _other_ends(one: str) -> set[str]:
    """What the second end would be called if this were the first: person2 for person1, toid for fromid."""
    others = set()
    if (numbered := _NUMBERED_END.fullmatch(one)) and numbered[3] in _NEXT:
        others.add(one[:-1] + _NEXT[numbered[3]])
    for first, second in _END_WORDS:
        if one.startswith(first):
            others.add(second + one.removeprefix(first))
        if one.endswith(first):
            others.add(one.removesuffix(first) + second)
    return others


def known_words(cells: Sequence[str]) -> int:
    """How many kinds of column a row names: ids, classes, weights, and each of the ends."""
    keys = {key(cell) for cell in cells[:100]}
    kinds = sum(not keys.isdisjoint(words) for words in (IDS, CLASSES, SURE_WEIGHTS))
    return kinds + 2 if end_pairs(cells, letters=False) else kinds


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row is surely a header, by its words alone."""
    if len(filled := [cell for cell in cells[:100] if cell]) < 2:
        return False
    keys = [key(cell) for cell in filled]
    of_nodes = not set(keys).isdisjoint(IDS) and (keys[0] in IDS or not cells[0] or not set(keys).isdisjoint(CLASSES))
    return of_nodes or "weight" in keys[2:] or bool(end_pairs(filled, letters=False))
