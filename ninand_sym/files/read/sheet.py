"""A table as it was read: named columns that convert themselves, and errors that say where."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import filterfalse
from typing import Self
from unicodedata import normalize

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike

from ninand_sym.arrays import Array, Flags, Floats, Indices, Integers
from ninand_sym.errors import InputError, brief, did_you_mean
from ninand_sym.files.read import cells
from ninand_sym.files.read.grid import text_bytes, to_arrow, to_numpy
from ninand_sym.files.read.headers import folded
from ninand_sym.files.spreadsheets import unguarded

NO_RESULT = "the formula has no stored result, so recalculate the file in a spreadsheet and save it"

SAMPLE = 20  # the first cells of a column, which show what it is without reading a million IDs
_MOST_NAMED = 30  # columns in a message


def cleaned(cell: str) -> str:
    """A cell's text without stray spaces, or the apostrophe that kept it from being a formula."""
    return unguarded(cell.strip()).strip()


def label(cell: str) -> str:
    """A cleaned cell in one spelling, so that labels which look alike are equal."""
    return normalize("NFC", cleaned(cell)).replace("\xa0", " ")


@dataclass(frozen=True, eq=False)
class SheetColumn:
    """One column. A conversion gives an array with an item for each row of data.

    An empty or `NA` cell is an error, unless `blank` gives the value to put in its place.
    `states` has the column's own words from the inactive one up, if the user gave them, and
    `categories` those of a frame's ordered column.
    """

    name: str
    source: str
    row_numbers: Indices = field(repr=False)
    _cells: pa.Array = field(repr=False)
    states: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()

    def counts(self, *, blank: int | None = None) -> Integers:
        """Whole numbers that are not negative."""
        return self._convert(cells.count, np.int64, "a count", blank)

    def probabilities(self, *, blank: float | None = None) -> Floats:
        """Decimals, percentages or fractions from 0 to 1."""
        return self._convert(cells.probability, np.float64, "a probability", blank)

    def ranges(self) -> Floats:
        """The two ends of probabilities that may be ranges, or NaN for a blank."""
        return self._convert(cells.probability_range, np.float64, "a probability", (np.nan,) * 2)

    def numbers(self, *, blank: float | None = None) -> Floats:
        """Signed numbers, with the decimal mark that the column shows."""
        read = partial(cells.number, decimal_mark=self._decimal_mark())
        return self._convert(read, np.float64, "a number", blank)

    def weights(self, *, blank: float | None = None) -> Floats:
        """Counts or, if some cell clearly has a fraction, any numbers that are not negative."""
        fractional = partial(cells.weight, decimal_mark=self._decimal_mark())
        read = fractional if self.has_fractions() else cells.count
        return self._convert(read, np.float64, "a count", blank)

    def ranks(self) -> Array:
        """The place of each cell in `states`."""
        return self._convert(self._state, np.int16, "a state", None)

    def flags(self, *, blank: bool | None = None) -> Flags:
        """Which cells say active."""
        read = partial(cells.flag, dash_is_zero=cells.dash_means_zero(self.coded()[0]))
        return self._convert(self._state if self.states else read, np.bool_, "0 or 1", blank)

    def pairs(self, *, blank: tuple[int, int] | None = None) -> Integers:
        """Cells such as `30/36`, in an array of two columns."""
        return self._convert(cells.pair, np.int64, "a pair such as 30/36", blank)

    def text(self, row: int) -> str:
        """The cell at index `row` of the data."""
        return label(self._cells[row].as_py())

    def texts(self) -> list[str]:
        """Each cell as it was typed, trimmed. Here `NA` is text like any other."""
        texts, codes = self.coded()
        return [texts[code] for code in codes.tolist()]

    def coded(self) -> tuple[list[str], Array]:
        """The distinct texts in order of first appearance, and each row's place among them."""
        texts, codes = self._coded
        if cells.UNCOMPUTED in texts:
            raise self.error(NO_RESULT, self.first_row(cells.UNCOMPUTED))
        return texts, codes

    def first_row(self, text: str) -> int:
        """The index of the first row that has one of the distinct texts."""
        texts, codes = self._coded
        return int(np.argmax(codes == texts.index(text)))

    @cached_property
    def sample(self) -> list[str]:
        """The first few cells."""
        return list(map(label, self._cells[:SAMPLE].to_pylist()))

    def distinct(self) -> Iterator[str]:
        """Generate each distinct text. The column is read only when the sample has run out."""
        yield from (seen := dict.fromkeys(self.sample))
        yield from self._coded[0][len(seen) :]

    def all(self, test: Callable[[str], object]) -> bool:
        """Whether every cell passes."""
        return all(map(test, self.distinct()))

    def blanks(self) -> Flags:
        """Which cells are empty or `NA`."""
        texts, codes = self.coded()
        return np.take(list(map(self._is_missing, texts)), codes)

    def is_blank(self) -> bool:
        """Whether every cell is empty or `NA`."""
        return self.all(self._is_missing)

    def is_binary(self) -> bool:
        """Whether the column has two states, or every cell is blank or a way to write 0 or 1."""
        if self.states:
            return len(self.states) == 2
        return self.all(lambda text: cells.is_missing(text) or cells.is_flag(text))

    def has_fractions(self) -> bool:
        """Whether some cell is a share, or a number that is not whole."""
        return any(map(cells.is_fraction, self.distinct()))

    def values(self) -> Iterator[str]:
        """Generate each distinct text that is not blank."""
        return filterfalse(self._is_missing, self.distinct())

    def error(self, reason: str, row: int | None = None) -> InputError:
        """An error to raise about this column, or about its cell at index `row` of the data."""
        place = "" if row is None else f", row {self.row_numbers[row]}"
        return InputError(f"{self.source}{place}, column {brief(self.name)}: {reason}")

    def take(self, rows: Indices, row_numbers: Indices) -> Self:
        """The column of the rows at these indices."""
        return replace(self, row_numbers=row_numbers, _cells=self._cells.take(to_arrow(rows)))

    @cached_property
    def _coded(self) -> tuple[list[str], Array]:
        typed, codes = _distinct(self._cells)
        places: dict[str, int] = {}
        merged = [places.setdefault(label(text), len(places)) for text in typed]
        return list(places), codes if len(places) == len(typed) else np.take(merged, codes)

    @cached_property
    def _meanings(self) -> dict[object, int]:
        return {cells.state_key(word): at for at, word in enumerate(self.states)}

    def _decimal_mark(self) -> str:
        return "," if any(map(cells.shows_decimal_comma, self.coded()[0])) else "."

    def _state(self, text: str) -> int:
        if cells.state_key(text) not in self._meanings:
            none = "neither" if len(self.states) == 2 else "none"
            raise cells.CellError(f"is {none} of its states, {brief(self.states)}")
        return self._meanings[cells.state_key(text)]

    def _is_missing(self, text: str) -> bool:
        return cells.is_missing(text) and cells.state_key(text) not in self._meanings

    def _convert(
        self, read: Callable[[str], object], dtype: DTypeLike, what: str, blank: object
    ) -> Array:
        """Read each distinct text once. They come in file order, so the first fault is named."""
        texts, codes = self.coded()
        values: list[object] = []
        for text in texts:
            try:
                if not self._is_missing(text):
                    values.append(read(text))
                elif blank is None:
                    raise cells.CellError(f"stands where {what} is needed")
                else:
                    values.append(blank)
            except cells.CellError as error:
                shown = brief(text) if text else "an empty cell"
                raise self.error(f"{shown} {error}", self.first_row(text)) from None
        return np.array(values, dtype).take(codes, axis=0)


def _distinct(texts: pa.Array) -> tuple[list[str], Array]:
    """The distinct texts in order of first appearance, and each one's place among them."""
    data, sizes = text_bytes(texts)
    if (sizes == 1).all():  # a column of digits is a column of bytes, which need no hashing
        encoded = pa.Array.from_buffers(pa.uint8(), len(texts), [None, data]).dictionary_encode()
        return list(map(chr, encoded.dictionary.to_pylist())), to_numpy(encoded.indices)
    encoded = texts.dictionary_encode()
    return encoded.dictionary.to_pylist(), to_numpy(encoded.indices)


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table's named columns, in file order. Its length is the number of rows in them.

    A row may stand for several equal rows of the source. `places` has the row that stands for each
    of those, and `source_rows` their numbers as a user sees them, of which `row_numbers` has the
    first for each row. `title` holds the rows above the header, and `row_names` the unnamed first
    column that R and pandas write.
    """

    source: str
    columns: tuple[SheetColumn, ...]
    row_numbers: Indices = field(repr=False)
    places: Indices = field(repr=False)
    source_rows: Indices = field(repr=False)
    title: tuple[str, ...]
    row_names: SheetColumn | None = None

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def names(self) -> tuple[str, ...]:
        """The columns' names."""
        return tuple(column.name for column in self.columns)

    def get(self, name: str) -> SheetColumn | None:
        """The column of exactly this name, or else the one that differs in case or spaces."""
        found = [column for column in self.columns if column.name == name.strip()] or [
            column for column in self.columns if folded(column.name) == folded(name)
        ]
        if len(found) > 1:
            names = " or ".join(brief(column.name) for column in found)
            raise self.error(f"{brief(name)} could be the column {names}: type it exactly")
        return found[0] if found else None

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not None

    def __getitem__(self, name: str) -> SheetColumn:
        if (column := self.get(name)) is None:
            hint = did_you_mean(name, self.names)
            raise self.error(
                f"there is no column {brief(name)}, only {names_of(self.columns)}{hint}"
            )
        return column

    def error(self, reason: str, row: int | None = None) -> InputError:
        """An error to raise about the table, or about the row at index `row` of the data."""
        place = "" if row is None else f", row {self.row_numbers[row]}"
        return InputError(f"{self.source}{place}: {reason}")

    def copies(self) -> Indices:
        """How many rows of the source each row stands for."""
        return np.bincount(self.places)

    def unmerged(self) -> Self:
        """The table with a row for each row of the source."""
        if len(self) == len(self.places):
            return self
        return self._of(
            self.places, self.source_rows, np.arange(len(self.places)), self.source_rows
        )

    def only(self, kept: Flags) -> Self:
        """The table without the rows that are not marked."""
        if kept.all():
            return self
        rows, stays = np.flatnonzero(kept), kept[self.places]
        places = (np.cumsum(kept) - 1)[self.places[stays]]
        return self._of(rows, self.row_numbers[rows], places, self.source_rows[stays])

    def _of(self, rows: Indices, numbers: Indices, places: Indices, source_rows: Indices) -> Self:
        columns = tuple(column.take(rows, numbers) for column in self.columns)
        row_names = self.row_names and self.row_names.take(rows, numbers)
        return type(self)(self.source, columns, numbers, places, source_rows, self.title, row_names)


def names_of(columns: Sequence[SheetColumn]) -> str:
    """Some columns' names, for a message."""
    names = [brief(column.name) for column in columns[:_MOST_NAMED]]
    return ", ".join(names) + ", ..." * (len(columns) > _MOST_NAMED)
