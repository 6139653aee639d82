"""Read contingency tables from a file, in the layouts that researchers keep them in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ninand_sym.arrays import Indices, Integers
from ninand_sym.errors import InputError, brief, in_order, option, some_of
from ninand_sym.files.guard import FilePath
from ninand_sym.files.read import roles
from ninand_sym.files.read.grouping import group_rows
from ninand_sym.files.read.headers import folded
from ninand_sym.files.read.sheet import Sheet, SheetColumn, names_of
from ninand_sym.files.read.sources import Frame, read_merged
from ninand_sym.learning.contingency import Contingency
from ninand_sym.learning.judgments import COUNTS
from ninand_sym.learning.models import MAX_CASES, check_cases
from ninand_sym.model.variables import States

MAX_TABLES = 200_000

_LAYOUTS = {
    "pairs": ("with_cause", "without_cause"),
    "cells": ("a", "b", "c", "d"),
    "totals": COUNTS,
    "cases": ("cause", "effect"),
}

Totals = Integers  # a row a table: effects and cases with the cause, then without it


@dataclass(frozen=True)
class ContingencyFile:
    """The contingency tables of a file, as `read_contingencies` gives them.

    Attributes
    ----------
    tables : tuple of Contingency
        The tables, in the file's order.
    labels : dict
        For each other column, by name, a list with its text for each table.
    left_out : tuple of int
        The numbers of the incomplete rows.
    notes : tuple of str
        Sentences on what was left out, not used, or read as weights or states.

    Examples
    --------
    >>> import pyarrow as pa
    >>> counts = {"with_cause": ["3/4", None], "without_cause": ["1/4", "0/4"]}
    >>> found = read_contingencies(pa.table({"study": ["x", "y"], **counts}))
    >>> found.labels, found.notes
    ({'study': ['x']}, ('Left out 1 incomplete row: row 1 (y).',))
    """

    tables: tuple[Contingency, ...]
    labels: dict[str, list[str]]
    _sheet: Sheet = field(repr=False, compare=False)
    _rows: Indices = field(repr=False, compare=False)  # each table's first row of data
    left_out: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()

    def numbers(self, column: str) -> list[float]:
        """Read a column of labels, such as ratings, as numbers.

        Parameters
        ----------
        column : str
            Its name, in any letter case.

        Returns
        -------
        list of float
            A number for each table, or NaN where its cell is empty or `NA`.

        Examples
        --------
        >>> import pyarrow as pa
        >>> frame = pa.table({"with_cause": ["3/4"], "without_cause": ["1/4"], "Rating": ["62,5"]})
        >>> read_contingencies(frame).numbers("rating")
        [62.5]
        """
        numbers: list[float] = self._label(column).numbers(blank=np.nan)[self._rows].tolist()
        return numbers

    def texts(self, column: str) -> list[str]:
        """Look up a column of labels.

        Parameters
        ----------
        column : str
            Its name, in any letter case.

        Returns
        -------
        list of str
            A text for each table.

        Examples
        --------
        >>> import pyarrow as pa
        >>> frame = pa.table({"with_cause": ["3/4"], "without_cause": ["1/4"], "Study": ["x"]})
        >>> read_contingencies(frame).texts("study")
        ['x']
        """
        return self.labels[self._label(column).name]

    def error(self, reason: str, column: str, table: int | None = None) -> InputError:
        """Make an error that names the place of a label in the file.

        Parameters
        ----------
        reason : str
            What is wrong.
        column : str
            The name of a column of labels.
        table : int, optional
            The index of a table, if only its cell is wrong.

        Returns
        -------
        InputError
            The error, to be raised.

        Examples
        --------
        >>> import pyarrow as pa
        >>> frame = pa.table({"with_cause": ["3/4"], "without_cause": ["1/4"], "study": ["x"]})
        >>> print(read_contingencies(frame).error("it is unknown", "study", 0))
        the data frame, row 0, column 'study': it is unknown
        """
        return self._label(column).error(reason, None if table is None else int(self._rows[table]))

    def _label(self, name: str) -> SheetColumn:
        if (column := self._sheet[name]).name not in self.labels:
            those = f", as {some_of(list(self.labels))} can" if self.labels else ""
            raise column.error(f"this column does not label the tables{those}")
        return column


def read_contingencies(
    path: FilePath | Frame,
    *,
    cells: Sequence[str] | None = None,
    totals: Sequence[str] | None = None,
    by: str | Iterable[str] = (),
    pool: bool = False,
    cause: str | None = None,
    effect: str | None = None,
    weight: str | None = None,
    states: States | None = None,
    sheet: str | None = None,
) -> ContingencyFile:
    """Read a contingency table from each row of a file, or add up its single cases.

    It knows the headers `with_cause` and `without_cause`, `a` to `d`, `cause` and `effect`, and
    those that `learn` writes. Incomplete rows are left out.

    Parameters
    ----------
    path : path or data frame
        A CSV, text, xlsx or Parquet file, or a frame of pandas, Polars or Arrow.
    cells : list of str, optional
        The four columns of N(c+,e+), N(c+,e-), N(c-,e+) and N(c-,e-).
    totals : list of str, optional
        The four columns of the effects and the cases with the cause, then without it.
    by : str or list of str, optional
        For single cases, the columns whose groups each get a table.
    pool : bool, default False
        For single cases, whether to add them all up, whatever other columns there are.
    cause, effect : str, optional
        For single cases, their columns, if those have other names.
    weight : str, optional
        For single cases, the column that says how many each row stands for, or ``"none"`` if
        none does. By default a tally under a name such as `count` is used, and any other unused
        column that could be one is an error.
    states : mapping, optional
        For a cause or effect with words of its own, its (inactive, active) pair:
        ``{"sex": ("F", "M")}``.
    sheet : str, optional
        The sheet of a workbook that has several.

    Returns
    -------
    ContingencyFile
        The `tables`, their `labels`, and what was `left_out`.

    Examples
    --------
    >>> import pyarrow as pa
    >>> frame = pa.table({"smoker": [1, 1, 0, 0], "cough": [1, 0, 1, 0], "count": [30, 6, 12, 24]})
    >>> print(*read_contingencies(frame, cause="smoker", effect="cough").tables)
    30/36 against 12/36
    """
    by = _names([by] if isinstance(by, str) else by, "by")
    if by and pool:
        raise InputError(f"give {option('by')} or {option('pool')}, not both")
    named = roles.named_columns(cause=cause, effect=effect, weight=weight)
    layout, names = _given_layout(cells, totals, cause, effect)
    known = [*(names or sum(_LAYOUTS.values(), ())), *by, *named]
    found = roles.with_states(read_merged(path, known, sheet=sheet), states)
    layout = layout or _layout(found)
    columns = [found[name] for name in names or _LAYOUTS[layout]]
    if len(set(columns)) < len(columns):
        raise found.error(f"a column is named twice among {names_of(columns)}")
    if layout == "cases":
        return _add_cases(found, columns, [found[name] for name in by], pool, weight)
    for name, given in {"by": by, "pool": pool, "weight": weight, "states": states}.items():
        if given:
            raise found.error(f"{option(name)} is for single cases, but here each row is a table")
    return _read_tables(found.unmerged(), layout, [column.name for column in columns])


def _names(names: object, argument: str) -> tuple[str, ...]:
    found = in_order(names, f"columns for {option(argument)}")
    if not all(isinstance(name, str) for name in found):
        raise InputError(f"{option(argument)} takes a list of columns' names, not {brief(names)}")
    return found


def _given_layout(
    cells: Sequence[str] | None, totals: Sequence[str] | None, cause: str | None, effect: str | None
) -> tuple[str | None, tuple[str, ...]]:
    """The layout that the arguments choose, if any, and its columns."""
    arguments = {"cells": cells, "totals": totals, "cause": cause, "effect": effect}
    given = [name for name, value in arguments.items() if value is not None]
    if not given:
        return None, ()
    if given[0] in ("cause", "effect"):
        return "cases", (cause or "cause", effect or "effect")
    if len(given) > 1:
        raise InputError(f"give {option(given[0])} or {option(given[1])}, not both")
    names = _names(arguments[given[0]], given[0])
    if len(names) != 4:
        raise InputError(f"{option(given[0])} needs the names of 4 columns, not {len(names)}")
    return given[0], names


def _layout(sheet: Sheet) -> str:
    fitting = [layout for layout, names in _LAYOUTS.items() if all(n in sheet for n in names)]
    if fitting[1:] == ["cases"] and not all(sheet[n].is_binary() for n in _LAYOUTS["cases"]):
        fitting.pop()  # these columns name each table's cause and effect
    if len(fitting) > 1:
        sets = " and ".join("/".join(_LAYOUTS[layout]) for layout in fitting)
        raise sheet.error(
            f"the counts could be in {sets}: give {option('cells')}, or {option('cause')}"
        )
    if not fitting:
        raise sheet.error(
            f"the headers {names_of(sheet.columns)} do not say where the counts are. Use "
            "with_cause and without_cause, or a, b, c and d, or cause and effect; or name four "
            f"columns with {option('cells')} or {option('totals')}, or those of single "
            f"cases with {option('cause')} and {option('effect')}"
        )
    for name in _LAYOUTS[fitting[0]]:
        if len(alike := [brief(each) for each in sheet.names if folded(each) == folded(name)]) > 1:
            raise sheet.error(f"{name} could be the column {' or '.join(alike)}: rename one")
    return fitting[0]


def _read_tables(sheet: Sheet, layout: str, names: list[str]) -> ContingencyFile:
    """A table from each complete row."""
    complete = roles.complete_rows(sheet, [sheet[name] for name in names])
    left_out, notes = roles.left_out(sheet, complete, _label_columns(sheet, names))
    kept = sheet.only(complete)
    labels = {column.name or "row": column.texts() for column in _label_columns(kept, names)}
    rows = np.arange(len(kept))
    tables = _tables(kept, _totals(layout, [kept[name] for name in names]), rows)
    return ContingencyFile(tables, labels, kept, rows, left_out, tuple(notes))


def _label_columns(sheet: Sheet, counts: list[str]) -> list[SheetColumn]:
    """The other columns, after the unnamed first one if it does more than number the rows."""
    others = [column for column in sheet.columns if column.name not in counts]
    if sheet.row_names is None or sheet.row_names.all(str.isdecimal):
        return others
    return [sheet.row_names, *others]


def _totals(layout: str, columns: list[SheetColumn]) -> Totals:
    if layout == "pairs":
        return np.hstack([column.pairs() for column in columns])
    counts = np.column_stack([column.counts() for column in columns])
    if layout == "cells":
        counts[:, 1::2] += counts[:, ::2]
    return counts


def _add_cases(
    sheet: Sheet, binary: list[SheetColumn], by: list[SheetColumn], pool: bool, weight: str | None
) -> ContingencyFile:
    """A table from the complete single cases of each group."""
    for column in set(by) & set(binary):
        raise column.error(
            f"the cause and the effect cannot also group the cases: drop it from {option('by')}"
        )
    spare = [column for column in sheet.columns if column not in (*binary, *by)]
    weights = roles.weight_column(sheet, spare, weight, of_cases=True)
    unused = [column for column in spare if column is not weights]
    if weight is None and weights is None:
        roles.refuse_possible_weights(sheet, unused)
    others = [column for column in unused if not (column.is_blank() or roles.is_remark(column))]
    if others and not (by or pool):
        raise sheet.error(
            f"these single cases have other columns ({names_of(others)}): give {option('by')} for "
            f"a table for each group, or {option('pool', 'pool=True')} to add them all up"
        )
    roles.refuse_ticks(binary)
    complete = roles.complete_rows(sheet, [*binary, weights] if weights else binary)
    left_out, notes = roles.left_out(sheet, complete, by)
    if left_out and by:
        groups = group_rows(*(column.coded()[1] for column in by))
        empty = groups.first_rows[np.bincount(groups.of_row, complete) == 0]
        if lost := [brief(", ".join(column.text(row) for column in by)) for row in empty]:
            notes.append(f"That leaves no table for {some_of(lost)}.")
    notes += roles.column_notes(binary, weights, unused)

    kept = sheet.only(complete)
    cause, effect = (roles.flags(kept[column.name]) for column in binary)
    groups = group_rows(np.zeros_like(cause), *(kept[column.name].coded()[1] for column in by))
    sizes = kept.copies() * (1 if weights is None else kept[weights.name].counts())
    kinds = (cause & effect, cause, ~cause & effect, ~cause)
    counts = np.column_stack([np.bincount(groups.of_row, kind * sizes) for kind in kinds])
    rows = groups.first_rows
    tables = _tables(kept, counts.astype(np.int64), rows)
    labels = {column.name: list(map(kept[column.name].text, rows)) for column in by}
    return ContingencyFile(tables, labels, kept, rows, left_out, tuple(notes))


def _tables(sheet: Sheet, counts: Totals, rows: Indices) -> tuple[Contingency, ...]:
    if len(counts) > MAX_TABLES:
        raise sheet.error(f"there are {len(counts):,} tables, and the limit is {MAX_TABLES:,}")
    tables = []
    for row, (b, n1, a, n0) in zip(rows.tolist(), counts.tolist(), strict=True):
        try:
            tables.append(Contingency(with_cause=(b, n1), without_cause=(a, n0)))
            check_cases(tables[-1], MAX_CASES)
        except InputError as error:
            raise sheet.error(str(error), row) from None
    return tuple(tables)
