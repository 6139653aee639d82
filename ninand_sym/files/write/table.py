"""`Table`: rows that are made a batch at a time, so that any number of them can be written."""

from __future__ import annotations

import pickle
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ninand_sym.errors import InputError, brief, option
from ninand_sym.files.formats import CPT_FORMATS, STORED_FORMATS, Format, chosen_format
from ninand_sym.files.guard import FilePath, as_path, whole_file
from ninand_sym.files.write import databases, layouts
from ninand_sym.files.write.columns import (
    Batch,
    Column,
    arrow_batch,
    arrow_schema,
    column_of,
    plain_rows,
)
from ninand_sym.files.write.numbers import readable
from ninand_sym.progress import progress_bar

if TYPE_CHECKING:
    import pyarrow as pa

MAX_LATEX_ROWS = 1024

# A file's size against the CSV's, rounded up. SQLite's includes the room to sort its indexes.
_SIZE_FACTORS = {Format.PARQUET: 0.2, Format.SQLITE: 4, Format.JSON: 3, Format.TEXT: 2}
_SORT_FACTOR = 2  # the room for that sort alone, which may be on another disk
_SHOWN_ROWS = 20
_CELL_BYTES = 16  # in a small table, roughly


@dataclass(frozen=True, repr=False)
class Table:
    """A table that holds no rows: it makes them again each time that it is read or written.

    Iteration gives each row as a tuple, and `len` counts them without making any.

    Attributes
    ----------
    name : str
        The table's name in a database.
    header : tuple of str
        The columns' names. `columns` has their kinds too.
    rows : int
        The number of rows.
    formats : tuple of str
        The formats that it can be written in.

    Examples
    --------
    >>> from ninand_sym import lookup_table
    >>> table = lookup_table("counts", 3)
    >>> table.header, len(table), list(table)
    (('n', 'shapes', 'trees'), 3, [(1, 1, 1), (2, 2, 2), (3, 4, 8)])
    """

    name: str
    columns: tuple[Column, ...]
    rows: int
    batches: Callable[[], Iterable[Batch]]  # some rows at a time, column by column
    row_bytes: int  # about what a row takes as CSV
    formats: tuple[Format, ...] = STORED_FORMATS
    for_spreadsheet: bool = False  # it is to be filled in, so Excel must read its CSV's header

    @property
    def header(self) -> tuple[str, ...]:
        """The columns' names."""
        return tuple(column.name for column in self.columns)

    def write(
        self,
        path: FilePath,
        *,
        format: str | None = None,
        force: bool = False,
        progress: bool = False,
    ) -> None:
        """Write a file, whole or not at all, in the format of its ending.

        Parameters
        ----------
        path : str or path
            The file.
        format : {"text", "csv", "json", "latex", "tabular", "parquet", "sqlite", "xlsx", "bfile"}
            One of the table's `formats`. Default: that of the ending.
        force : bool
            Whether to replace a file that exists.
        progress : bool
            Whether to show a bar on standard error.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> folder = tempfile.TemporaryDirectory()
        >>> from ninand_sym import lookup_table
        >>> lookup_table("counts", 2).write(path := pathlib.Path(folder.name, "counts.csv"))
        >>> path.read_text().split()
        ['n,shapes,trees', '1,1,1', '2,2,2']
        >>> folder.cleanup()
        """
        file = as_path(path)
        chosen = chosen_format(file, format, self.formats)
        with whole_file(file, force=force) as draft:
            self._check_room(draft.parent, _SIZE_FACTORS.get(chosen, 1), f"as {chosen}")
            if chosen is Format.SQLITE and any(column.indexed for column in self.columns):
                self._check_room(databases.sorting_folder(), _SORT_FACTOR, "to sort in TMPDIR")
            with progress_bar(self.name if progress else None, self.rows) as advance:
                batches = _reported(self.batches(), advance)
                if chosen in databases.WRITERS:
                    databases.WRITERS[chosen](draft, self.name, self.columns, batches)
                    return
                marked = self.for_spreadsheet and chosen is Format.CSV
                encoding = layouts.excel_encoding("".join(self.header)) if marked else "utf-8"
                with draft.open("w", encoding=encoding, newline="") as stream:
                    stream.writelines(replace(self, batches=lambda: batches).pieces(chosen))

    def pieces(self, format: str | None = None) -> Iterator[str]:
        """Generate the text of a format that has one, piece by piece.

        Parameters
        ----------
        format : {"text", "csv", "json", "latex", "tabular", "bfile"}, optional
            One of the table's `formats`. Default: the first.

        Returns
        -------
        iterator of str
            Pieces that join to the whole text.

        Examples
        --------
        >>> from ninand_sym import lookup_table
        >>> "".join(lookup_table("counts", 2).pieces("csv")).split()
        ['n,shapes,trees', '1,1,1', '2,2,2']
        """
        chosen = chosen_format(None, format, self.formats)
        if chosen not in layouts.LAYOUTS:
            how = option("output", python="Table.write")
            raise InputError(f"the format {chosen} needs a file to write to: use {how}")
        if chosen in (Format.LATEX, Format.TABULAR) and self.rows > MAX_LATEX_ROWS:
            raise InputError(
                f"the table has {self.rows:,} rows, and the limit for LaTeX is {MAX_LATEX_ROWS:,}: "
                "choose another format, such as CSV"
            )
        return layouts.LAYOUTS[chosen](self.columns, self.batches())

    def to_arrow(self) -> pa.RecordBatchReader:
        """A PyArrow stream of the rows. Its `read_pandas()` gives a data frame.

        Returns
        -------
        pyarrow.RecordBatchReader
            It makes each batch when that is read.

        Examples
        --------
        >>> from ninand_sym import lookup_table
        >>> lookup_table("counts", 3).to_arrow().read_all()["trees"].to_pylist()
        [1, 2, 8]
        """
        import pyarrow as pa

        schema = arrow_schema(self.columns)
        return pa.RecordBatchReader.from_batches(
            schema, (arrow_batch(self.columns, batch) for batch in self.batches())
        )

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return chain.from_iterable(chain.from_iterable(map(plain_rows, self.batches())))

    def __len__(self) -> int:
        return self.rows

    def __getstate__(self) -> bytes:
        import cloudpickle  # `batches` is often a closure, which pickle itself refuses

        return bytes(cloudpickle.dumps(vars(self)))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))

    def __repr__(self) -> str:
        shown = list(zip(*islice(self, _SHOWN_ROWS), strict=True))
        more = f"... {self.rows:,} rows in all" if self.rows > _SHOWN_ROWS else ""
        return ("".join(layouts.as_text(self.columns, [shown] if shown else [])) + more).rstrip()

    def _repr_html_(self) -> str:
        def row(tag: str, cells: Iterable[Any]) -> str:
            texts = (escape(readable(cell, 4)) for cell in cells)
            return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

        header = row("th", self.header)
        body = "\n".join(row("td", cells) for cells in islice(self, _SHOWN_ROWS))
        more = f"<p>{self.rows:,} rows in all</p>" if self.rows > _SHOWN_ROWS else ""
        return f'<table class="tex2jax_ignore mathjax_ignore">\n{header}\n{body}\n</table>{more}'

    def _check_room(self, folder: Path, factor: float, purpose: str) -> None:
        needed = self.rows * self.row_bytes * factor
        if needed > (free := shutil.disk_usage(folder).free):
            raise InputError(
                f"the table has {self.rows:,} rows, which take about {needed / 1e6:,.0f} MB "
                f"{purpose}, but {folder} has only {free / 1e6:,.0f} MB free"
            )


def small_table(name: str, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> Table:
    """A table of some rows in hand. Each column's kind is that of its values."""
    batch = [[row[place] for row in rows] for place in range(len(header))]
    columns = tuple(map(column_of, header, batch))
    return Table(name, columns, len(rows), lambda: [batch], _CELL_BYTES * len(header), CPT_FORMATS)


def check_rows(rows: int, most: int) -> None:
    """Refuse a table of more than `most` rows."""
    if rows > most:
        count = brief(rows) if rows > 10**30 else f"{rows:,}"
        raise InputError(f"the table would have {count} rows, and the limit is {most:,}")


def _reported(batches: Iterable[Batch], advance: Callable[[int], None]) -> Iterator[Batch]:
    for batch in batches:
        yield batch
        advance(len(batch[0]))
