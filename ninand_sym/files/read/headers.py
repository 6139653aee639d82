"""Find the header among a file's first rows, and compare names as people mean them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from itertools import islice

from ninand_sym.files.read.cells import is_value

FIRST_ROWS = 200  # how many rows decide the separator and the header

UNNAMED = re.compile(r"|Unnamed: [\d.]+|\.\.\.\d+")  # as pandas and readr fill an empty header
_REMARK = re.compile("(note|remark|comment|question)s?")  # folded


def folded(name: str) -> str:
    """A name without its letter case, stray spaces, or choice of space or underscore.

    >>> folded(" With  Cause") == folded("with_cause")
    True
    """
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFC", name).strip().casefold())


def recognised(row: Sequence[str], known: Set[str]) -> int:
    """How many of the `known` folded names a row holds."""
    return len(known & set(map(folded, row)))


def span(row: Sequence[str]) -> int:
    """The length of a row of trimmed cells, without the empty ones at its end."""
    return max((place for place, cell in enumerate(row, 1) if cell), default=0)


def find_header(rows: Iterable[Sequence[str]], known: Set[str]) -> int:
    """The index of the header among rows of trimmed cells, or 0 if all are empty.

    It is the row with the most known names, or else the first that is as wide as the table.

    >>> find_header([["Effect", "by dose"], ["dose", "age", "effect"], ["1", "0", "1"]], {"effect"})
    1
    """
    filled = dict(islice(((index, row) for index, row in enumerate(rows) if any(row)), FIRST_ROWS))
    if not filled:
        return 0
    width = Counter(map(span, reversed(filled.values()))).most_common(1)[0][0]
    scores: dict[int, tuple[int, int, int, int]] = {}
    below_names = False
    for index, row in filled.items():
        values = [is_value(cell) for cell in row if cell]
        reach = min(span(row), width)
        is_data = reach == width and (sum(values) > 1 or all(values))
        if is_data and below_names:
            break  # even if its label is a known name
        if names := recognised(row, known):
            scores[index] = names, reach, -sum(values), index
        else:  # R leaves out the header of its row names
            scores[index] = 0, reach >= max(width - 1, min(width, 2)), 0, -index
        if is_data:
            break  # a header further down would turn this row into a title
        below_names = reach == width > 1 and not any(values)
    return max(scores, key=scores.__getitem__)


def names_remarks(name: str) -> bool:
    """Whether a header is a word such as notes."""
    return bool(_REMARK.fullmatch(folded(name)))
