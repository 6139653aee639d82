"""Make a `Sheet` of a grid: its names, row names and rows of data. Refuse what is left over."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ninand_sym.arrays import Flags
from ninand_sym.errors import InputError, brief
from ninand_sym.files.read.cells import UNCOMPUTED, is_missing, is_value
from ninand_sym.files.read.grid import Grid, to_arrow, to_numpy
from ninand_sym.files.read.headers import UNNAMED
from ninand_sym.files.read.sheet import NO_RESULT, Sheet, SheetColumn, cleaned

_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average)\s*(:|\(.*\))?", re.IGNORECASE)


def sheet_of(grid: Grid, source: str, *, each_row: bool = False) -> Sheet:
    """The table in a grid, without its empty rows and columns.

    If `each_row` gets a result of its own, a frame keeps its empty rows, and totals do no harm.
    """
    names = list(map(cleaned, grid.header))
    header = f"{source}, row {grid.first_row - 1}" if grid.first_row else source
    if not any(names):
        raise InputError(f"{source} is empty")
    if UNCOMPUTED in names:
        raise InputError(f"{header}: {NO_RESULT}")
    filled = _filled_rows(grid.columns) | (each_row and not grid.first_row)
    if not filled.any():
        raise InputError(f"{header}: there is no data below this header")
    numbers = np.arange(grid.first_row, grid.first_row + len(grid.places))
    row_numbers = np.full(len(filled), numbers[-1])
    np.minimum.at(row_numbers, grid.places, numbers)
    unnamed = tuple(SheetColumn("", source, row_numbers, cells) for cells in grid.columns)
    lines = (" ".join(cell for cell in row if cell not in ("", UNCOMPUTED)) for row in grid.title)
    title = tuple(filter(None, lines))
    sheet = Sheet(source, unnamed, row_numbers, grid.places, numbers, title).only(filled)

    if not each_row:
        _check_last_row(sheet, len(names))
    if grid.separator == " " and grid.lengths is not None:  # an empty cell leaves no trace there
        for row in np.flatnonzero(grid.lengths[filled] != len(names)):
            raise sheet.error(
                f"expected {len(names)} cells, not {grid.lengths[filled][row]}: "
                "write NA in an empty cell, and put quotes around text that has spaces",
                int(row),
            )
    return _named(sheet, names, header, grid)


def _filled_rows(columns: list[pa.Array]) -> Flags:
    """Which rows hold more than spaces. The first column settles nearly all."""
    filled = np.zeros(len(columns[0]) if columns else 0, bool)
    for cells in columns:
        if not len(rows := np.flatnonzero(~filled)):
            break
        open_cells = cells if len(rows) == len(cells) else cells.take(to_arrow(rows))
        filled[rows] = to_numpy(pc.binary_length(pc.utf8_ltrim_whitespace(open_cells))) > 0
    return filled


def _check_last_row(sheet: Sheet, width: int) -> None:
    """A row of totals would count every case twice."""
    last = int(sheet.places[-1])
    texts = [text for column in sheet.columns if (text := column.text(last))]
    is_labelled = bool(texts) and not is_value(texts[0]) and not is_missing(texts[0])
    if len(sheet.places) > 1 and width > 1 and is_labelled and any(map(_SUMMARY.fullmatch, texts)):
        raise sheet.error(
            "this looks like a summary of the rows above, not data: "
            "delete the row, or give it another label",
            last,
        )


def _named(sheet: Sheet, names: list[str], header: str, grid: Grid) -> Sheet:
    """The sheet with its columns named. One with no name is empty, or the first names the rows."""
    columns: dict[str, SheetColumn] = {}
    row_names = None
    for place, unnamed in enumerate(sheet.columns):
        name = names[place] if place < len(names) else ""
        column = replace(unnamed, name=name, categories=grid.categories.get(name, ()))
        if column.name in columns:
            raise InputError(f"{header}: two columns are named {brief(column.name)}: rename one")
        if not UNNAMED.fullmatch(column.name):
            columns[column.name] = column
        elif column.all(lambda text: not text):
            continue
        # A column of 0s and 1s that repeat is data that has lost its header.
        elif not columns and (
            len(sheet.places) <= 2 or column.is_blank() or not column.is_binary()
        ):
            row_names = row_names or column
        else:
            row, text = next((row, text) for row, text in enumerate(column.texts()) if text)
            hint = " (a cell that holds a comma needs quotes)" * (grid.separator == ",")
            raise InputError(
                f"{sheet.source}, row {sheet.row_numbers[row]}, column {place + 1}: "
                f"{brief(text)} has no header above it{hint}"
            )
    if not columns:
        raise InputError(f"{header}: no column has a name")
    return replace(sheet, columns=tuple(columns.values()), row_names=row_names)
