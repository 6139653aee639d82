"""Rows of causes' states that a user brings: an array, a list, or a data frame taken by name."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ninand_sym.arrays import Array, Flags
from ninand_sym.errors import InputError, brief, in_order, in_words
from ninand_sym.model.variables import Variable, plain_variable
from ninand_sym.trees.causes import numbered_causes, ordered_causes, quote


def checked_ranks(rows: Any, causes: tuple[str, ...], variables: Mapping[str, Variable]) -> Array:
    """Check a user's rows of states or their numbers, and give each cell's rank.

    A cause that is not in `variables` has the default states.

    >>> checked_ranks([["high", 1]], ("a", "b"), {"a": Variable("a", ["none", "low", "high"])})
    array([[2, 1]], dtype=int16)
    """
    cells = named_cells(rows, causes)[1]
    if not variables and cells.dtype != object:
        return _flags(cells, causes)
    ranks = np.empty(cells.shape, np.int16, order="F")
    for place, name in enumerate(causes):
        ranks[:, place] = _ranks(
            np.ascontiguousarray(cells[:, place]), variables.get(name) or plain_variable(name)
        )
    return ranks


def _ranks(column: Array, variable: Variable) -> Any:
    """A column of numbers is compared as a whole, and any other is looked up cell by cell."""
    if column.dtype != object:
        found = np.zeros(len(column), np.int16)
        for rank, number in enumerate(variable.numbers, 1):
            found += (column == number) * np.int16(rank)
        if found.all() and not any(isinstance(state, float) for state in variable.states):
            return found - 1
    ranks: list[int] = []
    try:
        ranks.extend(map(variable.rank, column.tolist()))
    except InputError:
        numbers = in_words(list(map(str, variable.numbers)), "or")
        raise InputError(
            f"row {len(ranks)}: {quote(variable.name)} must be {numbers}, not "
            f"{brief(column.item(len(ranks)))} (or one of {brief(list(variable.order))})"
        ) from None
    return ranks


def named_cells(rows: Any, names: tuple[str, ...] | None) -> tuple[tuple[str, ...], Array]:
    """The causes, and a column of a user's cells for each.

    Columns that have names are taken by name, and others by position. Without `names`, every
    column is a cause, under its own name or else as `c1` to `cn`.
    """
    if isinstance(rows, Sequence) and rows and column_names(_record(rows[0])) is not None:
        rows = _columns_of([_record(row) for row in rows])
    if (header := column_names(rows)) is None:
        cells = _array(rows, "the rows")
    else:
        names = _checked_names(header) if names is None else names
        cells = _by_name(rows, header, names)
    if cells.ndim != 2 or (names is not None and cells.shape[1] != len(names)):
        width = "" if names is None else f"{len(names)} "
        raise InputError(f"expected rows of {width}flags, not an array of shape {cells.shape}")
    return numbered_causes(cells.shape[1]) if names is None else names, cells


def column_names(rows: Any) -> list[Any] | None:
    """The names in a pandas, Polars or Arrow table, a record array or a mapping, or else None."""
    if isinstance(rows, np.ndarray):
        names: Any = rows.dtype.names
    elif hasattr(rows, "keys"):
        names = rows.keys()
    else:
        names = getattr(rows, "column_names", None) or getattr(rows, "columns", None)
    # pandas numbers the columns that have no names.
    return None if names is None or list(names) == list(range(len(names))) else list(names)


def _checked_names(causes: Iterable[str]) -> tuple[str, ...]:
    if names := in_order(causes, "the causes"):  # a model that is only a leak has none
        ordered_causes(names)
    return names


def _record(row: Any) -> Any:
    return row._asdict() if hasattr(row, "_asdict") else row


def _columns_of(records: list[Any]) -> Mapping[Any, list[Any]]:
    """The columns of rows that each name their own cells."""
    names = column_names(records[0]) or []
    for number, record in enumerate(records):
        if set(column_names(record) or []) != set(names):
            raise InputError(f"row {number} does not have the columns of row 0, {brief(names)}")
    return {name: [record[name] for record in records] for name in names}


def _by_name(rows: Any, header: list[Any], causes: tuple[str, ...]) -> Array:
    counts = Counter(header)
    for name in causes:
        if counts[name] != 1:
            some = "more than one column" if counts[name] else "no column"
            raise InputError(f"there is {some} for the cause {quote(name)} in {brief(header)}")
    columns = [_column(rows[name], name) for name in causes]
    if len(set(map(len, columns))) > 1:
        raise InputError("the columns differ in length")
    return np.transpose(columns) if columns else np.empty((len(rows[header[0]]), 0))


def _column(cells: Any, name: str) -> Array:
    column = _array(cells, f"the cells of {quote(name)}")
    if column.ndim != 1:
        raise InputError(f"expected a 0 or 1 of {quote(name)} for each row, not {brief(cells)}")
    return column


def _array(cells: Any, what: str) -> Array:
    """Numbers as they are, and anything else as objects, so that no number turns into text."""
    listed = cells if hasattr(cells, "__array__") else in_order(cells, what)
    try:
        array = np.asarray(listed)
    except ValueError:
        raise InputError(f"{what} differ in length") from None
    return array if array.dtype.kind in "biuf" else np.asarray(listed, object)


def _flags(cells: Array, names: Sequence[str]) -> Flags:
    if cells.dtype == np.bool_:
        return cells
    # By hash, because pandas' NA cannot be compared.
    is_flag = np.vectorize(lambda cell: isinstance(cell, Hashable) and cell in {0, 1}, "?")
    good = is_flag(cells) if cells.dtype == object else (cells == 0) | (cells == 1)
    if not good.all():
        row, column = np.argwhere(~good)[0]
        value = brief(cells.item(row, column))
        raise InputError(f"row {row}: {quote(names[column])} must be 0 or 1, not {value}")
    return cells.astype(np.bool_)
