"""Read a table as people keep it: CSV, TSV, text aligned with spaces, xlsx, Parquet or a frame.

Each format loads its libraries only when it is met, so importing this module is cheap.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Set
from typing import TYPE_CHECKING, Any, Protocol

from ninand_sym.errors import InputError, expect, option
from ninand_sym.files.guard import FilePath, as_path, explained, read_bytes
from ninand_sym.files.read.headers import folded

if TYPE_CHECKING:
    from ninand_sym.files.read.grid import Grid
    from ninand_sym.files.read.sheet import Sheet


class Frame(Protocol):
    """A data frame of pandas, Polars or Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


def is_frame(value: object) -> bool:
    """Whether this is a `Frame`, and not a single column of one."""
    kind = type(value)
    return hasattr(kind, "__arrow_c_stream__") and (
        hasattr(kind, "columns") or hasattr(kind, "read_all")
    )


def read_table(
    path: FilePath | Frame,
    known: Iterable[str] = (),
    *,
    sheet: str | None = None,
    each_row: bool = False,
) -> Sheet:
    """Read the table in a file or a frame, with a row for each of its rows."""
    return read_merged(path, known, sheet=sheet, each_row=each_row).unmerged()


def read_merged(
    path: FilePath | Frame,
    known: Iterable[str] = (),
    *,
    sheet: str | None = None,
    each_row: bool = False,
) -> Sheet:
    """Read the table in a file or a frame. One of its rows may stand for several equal ones.

    `known` lists the headers that the caller would recognise, which tell the header from a title
    above it. None of them has to be there. `sheet` chooses among the sheets of a workbook.
    `each_row` is for a caller that gives a result for each row, and adds none up.
    """
    from ninand_sym.files.read.tidying import sheet_of

    source = "the data frame" if is_frame(path) else str(path)
    return sheet_of(_grid(path, source, set(map(folded, known)), sheet), source, each_row=each_row)


def _grid(path: Any, source: str, known: Set[str], sheet: str | None) -> Grid:
    """A file's content gives its format, whatever its name ends in."""
    data = b""
    if not is_frame(path):
        file = as_path(path)
        with explained(f"cannot read {source}"):
            data = read_bytes(file)
    if sheet is not None:
        expect(sheet, str, f"a sheet's name for {option('sheet')}")
    if data.startswith(b"PK\x03\x04"):
        from ninand_sym.files.read.workbooks import workbook_grid

        return workbook_grid(data, source, known, sheet)
    if sheet is not None:
        raise InputError(
            f"{source} is not an xlsx workbook, so it has no sheets: drop {option('sheet')}"
        )
    if is_frame(path) or data.startswith(b"PAR1\x15"):
        from ninand_sym.files.read.frames import frame_grid, parquet_grid

        return parquet_grid(data, source) if data else frame_grid(path, source)
    if re.match(rb'\[?\s*\{\s*"', data):
        raise InputError(f"{source} is JSON, but a table is read from CSV, text, xlsx or Parquet")
    from ninand_sym.files.read.delimited import text_grid

    return text_grid(data, source, known)
