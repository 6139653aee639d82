"""A table's columns, and its batches as Python values or as PyArrow arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

if TYPE_CHECKING:
    import pyarrow as pa

Kind: TypeAlias = Literal["integer", "large integer", "float", "text"]

Batch: TypeAlias = Sequence[Any]
"""For each column a list, a NumPy array or a PyArrow array. None is a missing value."""

_ARROW_TYPES = {"integer": "int64", "large integer": "string", "float": "double", "text": "string"}
_PLAIN_ROWS = 1 << 14  # Python's objects are large, so only this many rows are made at a time


class Column(NamedTuple):
    """A column. Formats whose integers have 64 bits store a large integer as text."""

    name: str
    kind: Kind
    indexed: bool = False  # in SQLite
    typed: bool = False  # by users, so that in CSV it must be kept from running as a formula
    latex: Callable[[Any], str] | None = None  # a cell in math mode, if it is more than text


def integer_kind(largest: int) -> Kind:
    """The kind of column that holds integers up to `largest` exactly."""
    return "integer" if largest < 2**63 else "large integer"


def column_of(name: str, values: Sequence[int | float | str | None]) -> Column:
    """The column that holds these values, which are all text or all numbers."""
    if any(isinstance(value, str) for value in values):
        return Column(name, "text")
    if any(isinstance(value, float) for value in values):
        return Column(name, "float")
    return Column(name, integer_kind(max((abs(int(value or 0)) for value in values), default=0)))


def plain_rows(batch: Batch) -> Iterator[list[tuple[Any, ...]]]:
    """A batch as short lists of rows."""
    for start in range(0, len(batch[0]), _PLAIN_ROWS):
        parts = (values[start : start + _PLAIN_ROWS] for values in batch)
        lists = (part.tolist() if hasattr(part, "tolist") else part for part in parts)
        yield list(zip(*lists, strict=True))


def storable(columns: Sequence[Column], batch: Batch) -> Batch:
    """A batch with its large integers as text."""
    return [
        list(map(str, values)) if column.kind == "large integer" else values
        for column, values in zip(columns, batch, strict=True)
    ]


def arrow_schema(columns: Sequence[Column]) -> pa.Schema:
    """The columns' names and types."""
    import pyarrow as pa

    return pa.schema([(column.name, _ARROW_TYPES[column.kind]) for column in columns])


def arrow_batch(columns: Sequence[Column], batch: Batch) -> pa.RecordBatch:
    """A batch as PyArrow holds it."""
    import pyarrow as pa

    arrays = list(map(arrow_array, storable(columns, batch), (each.kind for each in columns)))
    return pa.record_batch(arrays, schema=arrow_schema(columns))


def arrow_array(values: Any, kind: Kind) -> pa.Array:
    """A column's values. `pa.array` would import pandas, which outlasts writing most tables."""
    import numpy as np
    import pyarrow as pa

    if isinstance(values, pa.Array):
        return values
    name, present = _ARROW_TYPES[kind], None
    if getattr(values, "dtype", object) == np.dtype(object) and None in values:
        present = pa.py_buffer(np.packbits([x is not None for x in values], bitorder="little"))
        values = ["0" if x is None else x for x in values]  # text that is a number too
    if name == "string":
        texts = list(map(str.encode, values))
        data = text_array(list(map(len, texts)), b"".join(texts)).buffers()[1:]
    else:
        data = [pa.py_buffer(np.ascontiguousarray(values, name))]
    return pa.Array.from_buffers(pa.type_for_alias(name), len(values), [present, *data])


def text_array(lengths: Any, data: Any) -> pa.Array:
    """Texts of these lengths, from their UTF-8 bytes end to end, which are not copied."""
    import numpy as np
    import pyarrow as pa

    ends = np.zeros(len(lengths) + 1, np.int32)
    ends[1:] = np.cumsum(lengths)
    return pa.StringArray.from_buffers(len(lengths), pa.py_buffer(ends), pa.py_buffer(data))
