"""The tables that a user gives: listed, paired by a second cause, or growing trial by trial."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ninand_sym.errors import InputError, brief, expect, in_order, iterable, option
from ninand_sym.learning.contingency import Contingency

if TYPE_CHECKING:
    from ninand_sym.files.guard import FilePath
    from ninand_sym.files.read.sources import Frame
    from ninand_sym.learning.reading import ContingencyFile

SECOND_CAUSE = "with_second_cause"  # the label that shows a table's counts with that cause


class Tables(NamedTuple):
    """Each table with its counts under a second cause, if any; their labels; and their file."""

    pairs: list[tuple[Contingency, Contingency | None]]
    labels: dict[str, Sequence[Any]]
    file: ContingencyFile | None
    notes: list[str]


def tables_of(tables: Any, given: Any = None, *, ordered: bool) -> Tables:
    """A user's contingency, list, mapping or file, with what they gave for a second cause."""
    labels: dict[str, Sequence[Any]] = {}
    listed: Sequence[Any] = [tables]
    file = None
    if isinstance(tables, Mapping):
        listed, labels = tuple(tables.values()), {"label": list(map(str, tables))}
    elif iterable(tables):
        listed = in_order(tables, "tables") if ordered or given is not None else tuple(tables)
    elif not isinstance(tables, Contingency):
        from ninand_sym.learning.reading import ContingencyFile

        expect(tables, ContingencyFile, "contingencies, or what read_contingencies gives")
        file, given = _paired(tables, given) if isinstance(given, str) else (tables, given)
        listed, labels = file.tables, dict(file.labels)
    if not listed:
        raise InputError("at least one contingency is needed")
    for table in listed:
        expect(table, Contingency, "a Contingency")
    notes = list(file.notes) if file else []
    if given is None:
        return Tables([(table, None) for table in listed], labels, file, notes)
    others = [given] if isinstance(given, Contingency) else in_order(given, "tables")
    if len(others) != len(listed):
        raise InputError(f"there are {len(listed)} tables, but {option('given')} has {len(others)}")
    for table in others:
        expect(table, Contingency, "a Contingency")
    name = SECOND_CAUSE + "_counts" * (SECOND_CAUSE in labels)
    notes.append("The counts, delta-P and power are those without the second cause.")
    pairs = list(zip(listed, others, strict=True))
    return Tables(pairs, labels | {name: list(map(str, others))}, file, notes)


def _paired(file: ContingencyFile, column: str) -> tuple[ContingencyFile, list[Contingency]]:
    """The tables in which a second cause is absent, and for each the one in which it is present."""
    from ninand_sym.files.read.roles import flags

    second = file._label(column)
    others = {name: texts for name, texts in file.labels.items() if name != second.name}
    found: dict[tuple[str, ...], dict[bool, int]] = {}
    for table, present in enumerate(flags(second)[file._rows].tolist()):
        pair = found.setdefault(tuple(texts[table] for texts in others.values()), {})
        if pair.setdefault(present, table) != table:
            raise file.error("an earlier table has this state and the same labels", column, table)
    for (table,) in (pair.values() for pair in found.values() if len(pair) == 1):
        raise file.error("no table has the other state, and the same other labels", column, table)
    absent = [pair[False] for pair in found.values()]
    kept = replace(
        file,
        tables=tuple(file.tables[table] for table in absent),
        labels={name: [texts[table] for table in absent] for name, texts in others.items()},
        _rows=file._rows[absent],
    )
    return kept, [file.tables[pair[True]] for pair in found.values()]


def course(
    trials: FilePath | Frame | Iterable[tuple[Any, Any]],
    *,
    cause: str = "cause",
    effect: str = "effect",
    by: str | Iterable[str] = (),
    weight: str | None = None,
    states: Mapping[str, Sequence[object]] | None = None,
    sheet: str | None = None,
) -> ContingencyFile:
    """The table of all the trials so far, after each trial. `learn` gives a judgment's course.

    Parameters
    ----------
    trials : path, data frame, or list of (cause, effect)
        Single cases, in the order in which they were seen. Incomplete ones are left out.
    cause, effect : str, optional
        Their columns, if those have other names.
    by : str or list of str, optional
        The columns, such as a participant's, whose groups each have a course of their own.
    weight : str, optional
        The column that says how many cases each row stands for, as in `read_contingencies`.
    states : mapping, optional
        For a cause or effect with words of its own, its (inactive, active) pair.
    sheet : str, optional
        The sheet of a workbook that has several.

    Returns
    -------
    ContingencyFile
        Its labels are the columns, and then `series` and `trials_seen`, which count from 1.

    Examples
    --------
    >>> print(*course([(1, 1), (0, 0), (1, 0)]).tables, sep=", ")
    1/1 against 0/0, 1/1 against 0/1, 1/2 against 0/1
    """
    import numpy as np

    from ninand_sym.files.read import roles
    from ninand_sym.files.read.sources import is_frame, read_table
    from ninand_sym.learning.reading import MAX_TABLES, ContingencyFile

    by = [by] if isinstance(by, str) else list(in_order(by, f"columns for {option('by')}"))
    named = roles.named_columns(cause=cause, effect=effect, weight=weight)
    source: Any = (
        _frame(trials, cause, effect) if iterable(trials) and not is_frame(trials) else trials
    )
    table = roles.with_states(read_table(source, [*named, *by], sheet=sheet), states)
    binary, groups = [table[cause], table[effect]], [table[name] for name in by]
    if len({*binary, *groups}) < 2 + len(groups):
        raise table.error(
            f"a column is named twice among {option('cause')}, {option('effect')} "
            f"and {option('by')}"
        )
    spare = [column for column in table.columns if column not in (*binary, *groups)]
    weights = roles.weight_column(table, spare, weight, of_cases=True)
    if weight is None and weights is None:
        unnumbered = [column for column in spare if column is not table.get("trial")]
        roles.refuse_possible_weights(table, unnumbered)
    roles.refuse_ticks(binary)
    complete = roles.complete_rows(table, [*binary, weights] if weights else binary)
    left_out, notes = roles.left_out(table, complete, groups)
    kept = table.only(complete)
    if len(kept) > MAX_TABLES:
        raise table.error(f"there are {len(kept):,} trials, and the limit is {MAX_TABLES:,}")
    labels = {c.name: kept[c.name].texts() for c in table.columns if c is not weights}
    causes, effects = (roles.flags(kept[column.name]) for column in binary)
    sizes = kept[weights.name].counts().tolist() if weights else [1] * len(kept)
    series: dict[tuple[str, ...], tuple[int, list[int]]] = {}
    tables, numbers, seen = [], [], []
    for row, cell in enumerate((2 * ~causes + ~effects).tolist()):
        key = tuple(labels[column.name][row] for column in groups)
        number, cells = series.setdefault(key, (len(series) + 1, [0] * 4))
        cells[cell] += sizes[row]
        a, b, c, d = cells
        tables.append(Contingency(with_cause=(a, a + b), without_cause=(c, c + d)))
        numbers.append(str(number))
        seen.append(str(sum(cells)))
    for name in sorted({"series", "trials_seen"} & set(labels)):
        raise table[name].error("the course has a column of this name, so rename it")
    labels |= {"series": numbers, "trials_seen": seen}
    notes += roles.column_notes(binary, weights, [])
    return ContingencyFile(
        tuple(tables), labels, kept, np.arange(len(kept)), left_out, tuple(notes)
    )


def _frame(trials: Any, cause: str, effect: str) -> Any:
    import pyarrow as pa

    pairs = [in_order(pair, "a trial's cause and effect") for pair in in_order(trials, "trials")]
    if not pairs or any(len(pair) != 2 for pair in pairs):
        raise InputError(f"expected a (cause, effect) for each trial, not {brief(trials)}")
    causes, effects = (
        ["NA" if x is None else str(x) for x in xs] for xs in zip(*pairs, strict=True)
    )
    return pa.table({cause: causes, effect: effects})
