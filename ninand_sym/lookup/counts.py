"""The numbers of shapes and trees."""

from collections.abc import Callable

from ninand_sym.errors import one_of, option, whole_number
from ninand_sym.files.formats import STORED_FORMATS, Format
from ninand_sym.files.write.columns import Column, integer_kind
from ninand_sym.files.write.table import Table
from ninand_sym.trees.counts import MAX_COUNTED, both_types, shape_counts, tree_counts

_COUNTS: dict[str, Callable[[int], tuple[int, ...]]] = {
    "shapes": shape_counts,
    "trees": tree_counts,
}


def counts_table(n: int, only: str | None) -> Table:
    """A row for each number of causes from 1 to n."""
    sizes = range(1, whole_number(n, "the number of causes", 1, MAX_COUNTED) + 1)
    values = {"n": list(sizes)}
    for name in _COUNTS if only is None else [one_of(only, option("only"), _COUNTS)]:
        values[name] = list(map(both_types, _COUNTS[name](len(sizes))[1:], sizes))
    columns = tuple(Column(name, integer_kind(each[-1])) for name, each in values.items())
    batch, formats = list(values.values()), (*STORED_FORMATS, Format.BFILE)
    return Table("counts", columns, len(sizes), lambda: [batch], 2 * len(sizes), formats)
