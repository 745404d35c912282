"""Which character separates the cells of a text file, and which of its lines are comments."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ..tables import names
from ..tables.table import SPACES

_MARKS = ("\t", ";", "|", ",")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")
_SURE_COMMENT = re.compile(r" *[#%]+([ \r\n]|$)|```\w*\s*$|[| :]*---[-+|: ]*\s*$")


def reader(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    if delimiter == SPACES:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def dialect(lines: list[str]) -> tuple[str, re.Pattern[str]]:
    """The delimiter in these first lines, and what starts a comment. Ids may be hashtags, and then only "# " does."""
    rest = [line for line in lines if line.strip() and not _SURE_COMMENT.match(line)]
    first_row = next((place for place, line in enumerate(rest) if line.lstrip()[0] not in "#%"), None)
    tags = first_row is None or any(re.search(r"\S[ \t]*[,;|\t ][#%][^\W\d]", line) for line in rest)
    tags = tags or any(re.match(r"\s*[#%][^\s,;|]+[,;|\t]", line) for line in rest[first_row:])
    comment = _SURE_COMMENT if tags else re.compile(rf" *[#%]|{_SURE_COMMENT.pattern}")
    if hint := re.match(r'"?sep=([,;|\t])"?\s*$', "".join(lines[:1])):
        return hint[1], re.compile(f'"?sep=.|{comment.pattern}')
    return _delimiter([line[:20_000] for line in lines if line.strip() and not comment.match(line)][:100]), comment


def _delimiter(lines: list[str]) -> str:
    """The delimiter under which these lines, which are no comments, look most like a table."""
    rows = {mark: _rows(lines, mark) for mark in (*_MARKS, SPACES)}
    fits = {mark: _fit(rows[mark]) for mark in rows}
    best = max(_MARKS, key=fits.__getitem__)
    words = [cell for row in rows[SPACES][-20:] for cell in row]
    if all(map(_NUMBER.fullmatch, words)) and lines and len(rows[SPACES][-1]) > len(rows[best][-1]):
        return SPACES
    if fits[SPACES] == 2 and fits[best] <= 1 and any(names.known_words(row) > 1 for row in rows[SPACES][:20]):
        return SPACES
    # Names hold spaces, so spaces must fit better than any mark, and far better where marks are left in the cells.
    marked = sum(any(re.search(r"[;|]|(?<!\d),|,(?!\d)", cell) for cell in row) for row in rows[SPACES])
    best = SPACES if fits[SPACES] * (0.3 if 2 * marked >= len(lines) else 0.99) > fits[best] else best
    # A list of ids or classes has one column, whatever marks some of them hold.
    is_titled = lines and names.key(lines[0]) in ("id", "name", "node", *names.CLASSES) and fits[best] <= 1
    is_titled = is_titled and '"' not in lines[0] and not lines[0].startswith(_MARKS)
    return "\t" if is_titled or (fits[best] < 0.5 and best != SPACES) else best


def _rows(lines: list[str], mark: str) -> list[list[str]]:
    """A quoted cell may run over several lines, but under a wrong mark a stray quote must not swallow the rest."""
    try:
        return list(reader(lines, mark, strict=True))
    except csv.Error:
        return [next(reader([line], mark), []) for line in lines]


def _fit(rows: list[list[str]]) -> float:
    """From 0 to 1, how regular the rows are below a possible title; one more if a header stands above them."""
    tops = [[cell.strip() for cell in row] for row in rows[:20]]
    headers = [place for place, top in enumerate(tops) if names.is_header(top) and not re.search(r"[\t,;|]", top[0])]
    headers = [place for place in headers if all(len(row) > 1 for row in rows[place + 1 : place + 2])]
    body = rows[headers[0] if headers else min(3, len(rows) // 3) :]
    widths = Counter(len(row) for row in body if len(row) > 1)
    return bool(headers) + ((widths.total() + max(widths.values())) / (2 * len(body)) if widths else 0.0)
