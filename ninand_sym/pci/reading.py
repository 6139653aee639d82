"""Read known pairs from a user's table, or from a graph6 file."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING
from unicodedata import normalize

from ninand_sym.errors import InputError, brief, in_order, option
from ninand_sym.files.formats import Format, endings
from ninand_sym.files.guard import FilePath, as_path, explained, read_bytes
from ninand_sym.files.read.cells import is_missing
from ninand_sym.files.read.headers import folded, names_remarks
from ninand_sym.files.read.sources import Frame, is_frame, read_table
from ninand_sym.pci.agreeing import Pair
from ninand_sym.pci.function import Pci
from ninand_sym.pci.pairs import KnownPairs
from ninand_sym.trees.causes import ordered_causes

if TYPE_CHECKING:
    from ninand_sym.files.read.sheet import Sheet, SheetColumn

_GATE_COLUMNS = ("interaction", "pci", "gate", "type")
_FLAG_COLUMNS = ("undermining", "undermines", "undermine")
_OUR_COLUMNS = ("share", "repaired")  # which `KnownPairs.table` adds
_PAIR_COLUMNS = ("first", "second")
_UNDERMINES = re.compile("udm|direct|undermin(es?|ing)", re.IGNORECASE)
_REINFORCES = re.compile("rif|dual|reinforc(es?|ing)", re.IGNORECASE)


def read_pairs(
    source: FilePath | Frame, *, causes: Iterable[str] | None = None, sheet: str | None = None
) -> KnownPairs:
    """Read how some or all pairs of causes interact.

    Parameters
    ----------
    source : str, path or data frame
        A table with two columns of causes, an `interaction` that is udm, rif or blank, and perhaps
        a `weight`. Or a file that ends in `.g6` or `.graph6`, with one graph.
    causes : list of str, optional
        All the causes, if some are in no row. For graph6, the nodes' names in order.
    sheet : str, optional
        The sheet to read, if a workbook has several.

    Returns
    -------
    KnownPairs
        A pair with no row is open.

    Examples
    --------
    >>> import pyarrow as pa
    >>> rows = {"first": ["a", "a"], "second": ["b", "c"], "interaction": ["udm", "rif"]}
    >>> read_pairs(pa.table(rows)).trees.count()
    2
    """
    names = None if causes is None else in_order(causes, "the causes' names")
    if not is_frame(source) and sheet is None:
        path = as_path(source)  # type: ignore[arg-type]
        if path.suffix.lower() in endings(Format.GRAPH6):
            with explained(f"cannot read {path}"):
                text = read_bytes(path).decode("utf-8-sig", "replace")
                return KnownPairs.of(_named(Pci.from_graph6(text), names))
    known = (*_GATE_COLUMNS, *_FLAG_COLUMNS, *_PAIR_COLUMNS, "weight")
    return _from_sheet(read_table(source, known, sheet=sheet), names)


def _named(pci: Pci, names: tuple[str, ...] | None) -> Pci:
    if names is None:
        return pci
    if len(names) != len(pci.causes):
        given = f"{option('name', python='causes=')} names {len(names)}"
        raise InputError(f"the graph has {len(pci.causes)} nodes, but {given}: name each node once")
    name = dict(zip(pci.causes, names, strict=True))
    return Pci(names, [(name[a], name[b]) for a, b in pci.undermining])


def _from_sheet(table: Sheet, names: tuple[str, ...] | None) -> KnownPairs:
    answers, weight = _answer_column(table), table.get("weight")
    others = [column for column in table.columns if column not in (answers, weight)]
    ends = _pair_columns(table, others)
    notes = [f"The column {brief(c.name)} was not used." for c in others if c not in ends]
    causes = _causes(ends, names)
    weights = [1.0] * len(table) if weight is None else weight.numbers(blank=1).tolist()
    rows: dict[Pair, int] = {}
    undermines = _undermines(answers)
    for row, (a, b) in enumerate(zip(ends[0].texts(), ends[1].texts(), strict=True)):
        if a == b:
            raise table.error(f"the cause {brief(a)} is paired with itself: drop this row", row)
        if weights[row] < 0:
            raise table.error("a weight must be 0 or more", row)
        if undermines[row] is not None:
            before = rows.setdefault((min(a, b), max(a, b)), row)
            if (undermines[before], weights[before]) != (undermines[row], weights[row]):
                raise table.error(
                    f"row {table.row_numbers[before]} differs on this pair: keep one of the two",
                    row,
                )
    with explained(table.source):
        return KnownPairs(
            causes,
            undermining=[pair for pair, row in rows.items() if undermines[row]],
            reinforcing=[pair for pair, row in rows.items() if not undermines[row]],
            weights=None if weight is None else {pair: weights[row] for pair, row in rows.items()},
            notes=notes,
        )


def _answer_column(table: Sheet) -> SheetColumn:
    found = [table[name] for name in (*_GATE_COLUMNS, *_FLAG_COLUMNS) if name in table]
    if len(found) != 1:
        raise table.error(
            "exactly one column must say how each pair interacts: 'interaction', with udm or rif, "
            f"or 'undermining', with 1 or 0. Its columns are {brief(list(table.names))}"
        )
    return found[0]


def _pair_columns(table: Sheet, columns: list[SheetColumn]) -> list[SheetColumn]:
    """A pair has no order, so any two columns will do, if they are the only candidates."""
    if all(name in table for name in _PAIR_COLUMNS):
        return [table[name] for name in _PAIR_COLUMNS]
    left = [c for c in columns if not (names_remarks(c.name) or folded(c.name) in _OUR_COLUMNS)]
    if len(left) != 2:
        raise table.error(
            "two columns must name each pair's causes, so call them 'first' and 'second'. "
            f"Its columns are {brief(list(table.names))}"
        )
    return left


def _undermines(column: SheetColumn) -> list[bool | None]:
    """For each row, whether its pair undermines, or None if that is open."""
    if folded(column.name) in _FLAG_COLUMNS:
        flags, blanks = column.flags(blank=False).tolist(), column.blanks().tolist()
        return [None if blank else flag for flag, blank in zip(flags, blanks, strict=True)]
    meanings: dict[str, bool | None] = {}
    for text in column.coded()[0]:
        if is_missing(text) or text == "?":
            meanings[text] = None
        elif _UNDERMINES.fullmatch(text) or _REINFORCES.fullmatch(text):
            meanings[text] = bool(_UNDERMINES.fullmatch(text))
        else:
            raise column.error(f"{brief(text)} is not udm, rif or blank", column.first_row(text))
    return [meanings[text] for text in column.texts()]


def _causes(ends: list[SheetColumn], given: tuple[str, ...] | None) -> Iterable[str]:
    """Those given, or else those in the table, where a slip must not add a cause in silence."""
    causes = None if given is None else ordered_causes(given)
    how = option("name", python="causes=")
    spellings: dict[str, str] = {}
    for column in ends:
        for name in column.coded()[0]:
            other = spellings.setdefault(folded(normalize("NFKC", name)).rstrip("."), name)
            if not name:
                fault = "it is empty"
            elif causes and name not in causes:
                fault = f"{brief(name)} is not among the causes given: add it with {how}"
            elif not causes and other != name:
                fault = (
                    f"{brief(name)} looks like {brief(other)}: "
                    f"spell them alike or, if they differ, give every cause with {how}"
                )
            else:
                continue
            raise column.error(fault, column.first_row(name))
    return causes or spellings.values()
