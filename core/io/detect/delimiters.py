"""What separates the cells of a text file, and which of its lines are comments."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from ..tables import names
from ..tables.table import SPACES
from .rules import Finding, Guess

MARKS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
TOP_ROWS = 20
"""The header is looked for among this many rows."""
TITLE_ROWS = 3
"""Up to this many rows may be titles, and do not count against a delimiter."""
REGULAR = 0.5
"""Below this regularity, a delimiter makes no table."""
SPACES_DISCOUNT = 0.99
"""Scales down how well a space fits as the delimiter, since names hold spaces too."""
SPACES_DISCOUNT_AMONG_MARKS = 0.3
"""The same, if splitting at spaces leaves another delimiter inside the cells of most rows."""

_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")
_MARK_IN_CELL = re.compile(r"[;|]|(?<!\d),|,(?!\d)")
SURE_COMMENT = re.compile(r" *[#%]+([ \r\n]|$)|```\w*\s*$|[| :]*---[-+|: ]*\s*$")
"""A line that starts with # or % and then a space, or a Markdown code fence or table rule."""
ANY_COMMENT = re.compile(rf" *[#%]|{SURE_COMMENT.pattern}")
_TAG_AFTER_CELL = re.compile(rb"\S[ \t]*[,;|\t ][#%][A-Za-z_\x80-\xff]")
_TAG_BEFORE_CELL = re.compile(rb"\s*[#%][^\s,;|]+[,;|\t]")
_TAG_BEFORE_SPACE = re.compile(rb"\s*[#%][A-Za-z_\x80-\xff]\S* ")
_LINE = re.compile(rb"[^\r\n]+")
_POSSIBLE_TAG = re.compile(rb"[#%](?:(?<![\d#%][#%])[^\s#%])")


def split_cells(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    if delimiter == SPACES:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


class Text:
    """A whole file, in which # and % may start comments or ids."""

    def __init__(self, data: bytes) -> None:
        self.data, self.last_mark = data, max(data.rfind(b"#"), data.rfind(b"%"))
        self.first_row = next((line for line in _LINE.finditer(data) if _is_row(line[0])), None)

    def marked_lines(self, start: int = 0) -> Iterator[bytes]:
        """The lines in which # or % starts a word, and that are not surely comments."""
        data, end = self.data, self.last_mark + 2
        while mark := _POSSIBLE_TAG.search(data, start, end):
            newline = data.rfind(b"\n", start, mark.start())
            line = _LINE.search(data, max(start, newline, data.rfind(b"\r", max(start, newline), mark.start())))
            assert line is not None
            start = line.end()
            if not SURE_COMMENT.match(line[0].decode(errors="ignore")):
                yield line[0]


def _is_row(line: bytes) -> bool:
    return bool(line.strip()) and not ANY_COMMENT.match(line[:1000].decode(errors="ignore"))


def no_other_lines(text: Text) -> Finding[bool] | None:
    return None if text.first_row else Finding(True, "every line starts with one")


def tag_in_a_later_cell(text: Text) -> Finding[bool] | None:
    return Finding(True, "later cells do too") if any(map(_TAG_AFTER_CELL.search, text.marked_lines())) else None


def tag_starts_a_row(text: Text) -> Finding[bool] | None:
    """Between spaces a comment also looks like cells, so such a line counts only if it is as wide as the first row."""
    assert text.first_row is not None
    width = len(text.first_row[0].split())
    for line in text.marked_lines(text.first_row.end()):
        if _TAG_BEFORE_CELL.match(line) or (_TAG_BEFORE_SPACE.match(line) and len(line.split()) == width):
            return Finding(True, "such lines stand among the rows and look like them")
    return None


def no_tags(text: Text) -> Finding[bool]:
    return Finding(False, "no row holds such an id")


IDS_MAY_BE_TAGS: Guess[Text, bool] = Guess([no_other_lines], [tag_in_a_later_cell], [tag_starts_a_row], [no_tags])


class Split:
    """Some lines as the cells that one delimiter makes of them."""

    def __init__(self, lines: list[str], delimiter: str) -> None:
        self.delimiter = delimiter
        try:
            self.rows = list(split_cells(lines, delimiter, strict=True))
        except csv.Error:
            # Under a wrong delimiter a stray quote would swallow the lines after it, so each line is split alone.
            self.rows = [next(split_cells([line], delimiter), []) for line in lines]

    @cached_property
    def header(self) -> int | None:
        """The first row whose words make it a header, and that has a row of several cells below it."""
        for place, row in enumerate(self.rows[:TOP_ROWS]):
            top = [cell.strip() for cell in row]
            is_header = names.is_header(top) and not re.search(r"[\t,;|]", top[0])
            if is_header and all(len(below) > 1 for below in self.rows[place + 1 : place + 2]):
                return place
        return None

    @cached_property
    def regularity(self) -> float:
        """The mean of two shares of the rows: those with several cells, and those with the commonest number of them."""
        body = self.rows[min(TITLE_ROWS, len(self.rows) // 3) if self.header is None else self.header :]
        widths = Counter(len(row) for row in body if len(row) > 1)
        return (widths.total() + max(widths.values())) / (2 * len(body)) if widths else 0.0

    @property
    def fit(self) -> float:
        """The regularity, plus 1 if this delimiter gives a header."""
        return self.regularity if self.header is None else 1 + self.regularity

    @property
    def widths(self) -> set[int]:
        return {len(row) for row in self.rows}


class Lines:
    """The first lines of a file, without its comments."""

    def __init__(self, lines: list[str]) -> None:
        self.lines, self.by_spaces = lines, Split(lines, SPACES)
        self.by_mark = {mark: Split(lines, mark) for mark in MARKS}
        self.best_mark = max(self.by_mark.values(), key=lambda split: split.fit)
        self.last_words = list(chain.from_iterable(self.by_spaces.rows[-TOP_ROWS:]))

    @cached_property
    def best(self) -> Split:
        marked = sum(any(map(_MARK_IN_CELL.search, row)) for row in self.by_spaces.rows)
        discount = SPACES_DISCOUNT_AMONG_MARKS if 2 * marked >= len(self.lines) else SPACES_DISCOUNT
        return self.by_spaces if self.by_spaces.fit * discount > self.best_mark.fit else self.best_mark


def numbers_between_spaces(case: Lines) -> Finding[str] | None:
    """If every word is a number, any comma in one is a decimal mark and no delimiter."""
    if all(map(_NUMBER.fullmatch, case.last_words)) and len(case.by_spaces.rows[-1]) > len(case.best_mark.rows[-1]):
        return Finding(SPACES, "every word is a number")
    return None


def space_between_the_ends_and_tab_before_the_weight(case: Lines) -> Finding[str] | None:
    if case.by_spaces.widths != {3} or case.by_mark["\t"].widths != {2} or not _NUMBER.fullmatch(case.last_words[-1]):
        return None
    one, other = ({row[end] for row in case.by_spaces.rows} for end in (0, 1))
    are_nodes = 2 * len(one & other) > min(len(one), len(other))
    return Finding(SPACES, "the two words before each tab are the same ids") if are_nodes else None


def header_between_spaces(case: Lines) -> Finding[str] | None:
    spaced = case.by_spaces
    is_table = spaced.header is not None and spaced.regularity == 1 and case.best_mark.header is None
    if is_table and any(names.known_words(row) > 1 for row in spaced.rows[:TOP_ROWS]):
        return Finding(SPACES, "only they give a header")
    return None


def title_of_one_column(case: Lines) -> Finding[str] | None:
    """A file that starts with a lone word such as "id" has one column, even if some of its cells hold commas."""
    first = case.lines[0]
    is_title = names.key(first) in ("id", "name", "node", *names.CLASSES)
    if is_title and '"' not in first and first[0] not in MARKS and case.best.header is None:
        return Finding("\t", "the first line names a single column")
    return None


def nothing_makes_a_table(case: Lines) -> Finding[str] | None:
    """Irregular lines are single cells. But words between spaces may be an adjacency list, if no title heads them."""
    if case.best.fit < REGULAR and (case.best.delimiter != SPACES or case.lines[0].strip().isalpha()):
        return Finding("\t", "most lines are a single cell")
    return None


def most_regular_rows(case: Lines) -> Finding[str]:
    return Finding(case.best.delimiter, "they give the most regular rows")


DELIMITER: Guess[Lines, str] = Guess(
    [numbers_between_spaces, space_between_the_ends_and_tab_before_the_weight, header_between_spaces],
    [title_of_one_column, nothing_makes_a_table],
    [most_regular_rows],
)
