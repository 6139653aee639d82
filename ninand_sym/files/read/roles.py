"""What `identify` and `learn` both ask of a table: states, weights and incomplete rows.

Whatever is decided here on the user's behalf gets a note, which the report prints.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse, islice, pairwise
from math import prod

import numpy as np

from ninand_sym.arrays import Flags
from ninand_sym.errors import InputError, brief, expect, in_order, option, some_of
from ninand_sym.files.read.cells import is_flag, is_fraction, is_missing, is_number, state_key
from ninand_sym.files.read.grouping import group_rows
from ninand_sym.files.read.headers import folded, names_remarks
from ninand_sym.files.read.sheet import SAMPLE, Sheet, SheetColumn, label, names_of

NO_WEIGHT = "none"

_COUNT_NAMES = ("count", "counts", "freq", "frequency", "proportion")
_WEIGHT_NAMES = ("weight", "weights")
_LABEL_NAME = re.compile(
    r"(.* )?id|age|year|(participant|subject|trial|block|session|site|study|question)( ?id)?"
)
_MOST_NAMED = 20  # rows in a note


def named_columns(**names: str | None) -> list[str]:
    """Those of a reader's arguments, each the name of a column, that were given."""
    for argument, name in names.items():
        if name is not None:
            expect(name, str, f"a column's name for {option(argument)}")
    return [name for name in names.values() if name is not None]


def is_remark(column: SheetColumn) -> bool:
    """Whether a column holds remarks. Other text may be a cause, with words for its states."""
    return names_remarks(column.name) and (column.is_blank() or not column.is_binary())


def with_states(
    sheet: Sheet, states: Mapping[str, Sequence[object]] | None, *, graded: bool = False
) -> Sheet:
    """The table with these columns' own words for their states, from the inactive one up."""
    if states is None:
        return sheet
    expect(states, Mapping, f"(inactive, active) words for each column in {option('states')}")
    columns = {column: column for column in sheet.columns}
    for name, given in states.items():
        column = sheet[str(name)]
        words = [label(str(word)) for word in in_order(given, f"the states of {brief(name)}")]
        keys = set(map(state_key, words))
        if not 2 <= len(words) == len(keys) or (len(words) > 2 and not graded):
            two = (
                "two states or more, all different" if graded else "two states, inactive and active"
            )
            raise column.error(f"it needs {two}, not {brief(given)}")
        # For a column of plain numbers, such as 0s and 1s, other words only name the states.
        plain = column.is_binary() or all(is_number(x) or is_fraction(x) for x in column.values())
        if not plain or keys & set(map(state_key, column.coded()[0])):
            columns[column] = replace(column, states=tuple(words))
    return replace(sheet, columns=tuple(columns.values()))


def flags(column: SheetColumn) -> Flags:
    """Where a cause or an effect of two states is active."""
    if column.is_binary():
        return column.flags()
    values = list(filterfalse(is_missing, column.coded()[0]))
    stray = next(filterfalse(is_flag, values))
    if len(values) > 2:
        found, remedy = f"more than two values, {brief(values)}", "recode it"
    else:
        found, remedy = brief(stray), f"give its inactive and active words with {option('states')}"
    raise column.error(
        f"it has {found}, but a cause or an effect is only 0 or 1: {remedy}",
        column.first_row(stray),
    )


def weight_column(
    sheet: Sheet, spare: Sequence[SheetColumn], weight: str | None, *, of_cases: bool
) -> SheetColumn | None:
    """The column that counts each row's cases: `weight`, or one of those with no other role."""
    if weight is None:
        found = [column for column in spare if of_cases and _counts_cases(sheet, column)]
        if len(found) > 1:
            raise sheet.error(
                f"{names_of(found)} could each count the cases of a row: "
                f"choose with {option('weight')}"
            )
        return found[0] if found else None
    if folded(weight) == NO_WEIGHT and weight not in sheet:
        return None
    if sheet[weight] not in spare:
        raise sheet[weight].error("it has another role, so it cannot also hold the weights")
    return sheet[weight]


def refuse_possible_weights(
    sheet: Sheet, unused: Sequence[SheetColumn], trials: SheetColumn | None = None
) -> None:
    """Ask about an unused column of numbers, since a tally read as single cases looks right."""
    numeric = list(filter(_holds_numbers, unused))
    if trials is None:
        doubtful = [column for column in numeric if not _is_label(sheet, column, numeric)]
        remedy = f"name the column with {option('weight')}"
    else:
        doubtful = [each for each in numeric if folded(each.name) in _COUNT_NAMES + _WEIGHT_NAMES]
        remedy = f"multiply them into {brief(trials.name)} and the counts of effects"
    if doubtful:
        raise weights_question(sheet, doubtful, remedy)


def weights_question(sheet: Sheet, doubtful: Sequence[SheetColumn], remedy: str) -> InputError:
    """The error that asks whether some numbers are weights."""
    none = option(f"weight {NO_WEIGHT}", python=f"weight={NO_WEIGHT!r}")
    return sheet.error(
        f"the numbers in {names_of(doubtful)} could say how many cases a row stands for. "
        f"If so, {remedy}. If not, give {none}"
    )


def could_count(sheet: Sheet, column: SheetColumn, answers: Sequence[SheetColumn] = ()) -> bool:
    """Whether numbers that would pass for states could be counts, as the rows differ without them.

    Among many causes rows differ by chance, so there 1, 2, 3 are states, and so are numbers from 0.
    """
    if column.states or not _holds_numbers(column):
        return False
    if (keys := _tally_keys(sheet, [column, *answers])) is None:
        return False
    values = set(map(state_key, column.values()))
    graded = 0 in values or values == set(range(1, len(values) + 1))
    return not graded or _has_most_combinations(sheet, keys)


def _counts_cases(sheet: Sheet, column: SheetColumn) -> bool:
    """`n` may also be a sample's size, and `weight` a body's, but then the rows are no tally."""
    name = folded(column.name)
    if name not in ("n", *_WEIGHT_NAMES) or not _holds_numbers(column):
        return name in _COUNT_NAMES
    if (keys := _tally_keys(sheet, [column])) is None:
        return False
    varies = not (_is_constant(column) or _runs(column))
    return _has_most_combinations(sheet, keys) or (name == "n" and varies)


def _has_most_combinations(sheet: Sheet, keys: Sequence[SheetColumn]) -> bool:
    return 2 * len(sheet) > prod(len(key.coded()[0]) for key in keys)


def _tally_keys(sheet: Sheet, without: Sequence[SheetColumn]) -> list[SheetColumn] | None:
    """The other columns but IDs and remarks, if no two rows agree in them all, as in a tally."""
    keys = [
        column
        for column in sheet.columns
        if column not in without
        and not is_remark(column)
        and (column.is_binary() or len(set(column.sample)) < len(column.sample))
    ]
    groups = group_rows(np.zeros(len(sheet), bool), *(key.coded()[1] for key in keys))
    return keys if len(groups.sizes) == len(sheet.places) else None


def _holds_numbers(column: SheetColumn) -> bool:
    """Whether most values are numbers, so that a slip of the pen does not hide a tally."""
    values = list(islice(column.values(), SAMPLE // 2))
    return not column.is_binary() and 2 * sum(map(is_number, values)) >= len(values)


def _is_label(sheet: Sheet, column: SheetColumn, numeric: Sequence[SheetColumn]) -> bool:
    """Whether it numbers the rows, or is an ID, an age or a constant in rows that are no tally."""
    name, runs = folded(column.name), _runs(column)
    named = bool(_LABEL_NAME.fullmatch(name))
    if runs and (named or len(column.sample) == SAMPLE):  # counts may run too, but not for long
        return True
    is_likely = runs or _is_constant(column) or (named and name != "trial")  # a slip for `trials`
    return is_likely and _tally_keys(sheet, numeric) is None


def _is_constant(column: SheetColumn) -> bool:
    return len(list(islice(column.distinct(), 2))) == 1


def _runs(column: SheetColumn) -> bool:
    """Whether the first cells count up in ones."""
    texts = column.sample
    return all(text.isdecimal() and len(text) < SAMPLE for text in texts) and all(
        int(after) == int(before) + 1 for before, after in pairwise(texts)
    )


def complete_rows(sheet: Sheet, needed: Sequence[SheetColumn]) -> Flags:
    """Which rows have a value in each of these columns."""
    complete = np.ones(len(sheet), bool)
    for column in needed:
        if column.is_blank():
            raise column.error("it has no values")
        complete &= ~column.blanks()
    if not complete.any():
        raise sheet.error(f"no row has a value in each of {names_of(needed)}")
    return complete


def refuse_ticks(columns: Sequence[SheetColumn]) -> None:
    """Refuse a column of 1s and blanks, whose blanks are more likely 0s than gaps."""
    for column in columns:
        values = column.coded()[0]
        is_ticked = "" in values and column.is_binary() and not column.is_blank()
        if is_ticked and column.flags(blank=True).all():
            raise column.error(
                "an empty cell could mean 0 or no answer, since this column has no 0: "
                "write 0 or NA",
                column.first_row(""),
            )


def left_out(
    sheet: Sheet, complete: Flags, labels: Sequence[SheetColumn] = ()
) -> tuple[tuple[int, ...], list[str]]:
    """The numbers of the incomplete rows, and a note that names them, with their labels."""
    if complete.all():
        return (), []
    rows = np.flatnonzero(~complete[sheet.places])
    named = []
    for row in rows[:_MOST_NAMED]:
        texts = ", ".join(filter(None, (each.text(sheet.places[row]) for each in labels)))
        named.append(f"{sheet.source_rows[row]}" + f" ({texts})" * bool(texts))
    noun = "row" if len(rows) == 1 else "rows"
    which = some_of(named, _MOST_NAMED, len(rows))
    note = f"Left out {len(rows):,} incomplete {noun}: {noun} {which}."
    return tuple(sheet.source_rows[rows].tolist()), [note]


def column_notes(
    binary: Sequence[SheetColumn], weights: SheetColumn | None, unused: Sequence[SheetColumn]
) -> list[str]:
    """Sentences on how states were read, what weighs the rows, and which columns were not used."""
    notes = [
        f"In {brief(column.name)}, {brief(column.states[0])} is inactive and "
        f"{brief(column.states[1])} is active."
        for column in binary
        if len(column.states) == 2
    ]
    if weights is not None:
        notes.append(f"The column {brief(weights.name)} counts the cases of each row.")
    if filled := [column for column in unused if not column.is_blank()]:
        notes.append(f"Columns not used: {names_of(filled)}.")
    return notes
