"""`Layout`: which columns of a user's table are the causes, the answers and their sizes."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ninand_sym.acquire import wording
from ninand_sym.errors import InputError, brief, in_words, option
from ninand_sym.files.read import roles
from ninand_sym.files.read.cells import is_missing, state_key
from ninand_sym.files.read.headers import UNNAMED, folded, names_remarks
from ninand_sym.files.read.sheet import Sheet, SheetColumn, names_of
from ninand_sym.model.cpts import evident_order
from ninand_sym.model.structure import usual_effect_name
from ninand_sym.model.variables import States, Variable
from ninand_sym.trees.causes import quote

OUTCOMES = ("probability", "effects", "effect")
KNOWN = (*OUTCOMES, "trials", "expert")

_LEVEL = re.compile(r"(.*?[^<>!=\s])\s*=\s*(.+)", re.DOTALL)  # pain=mild, and not age>=50


@dataclass(frozen=True)
class Layout:
    """The complete rows of a table, and the names of the columns that have each role.

    The answers are in `outcome`, or in `levels`, which has a column for each state. `states` has
    those that were given for any variable, and `by_level` says that `outcome` holds states.
    """

    table: Sheet
    causes: list[str]
    effect: str
    outcome: str | None
    levels: dict[str, str]
    by_level: bool
    trials: str | None
    weights: str | None
    expert: str | None
    states: dict[str, Sequence[Any]]
    left_out: tuple[int, ...]
    notes: list[str]


def check_reads_back(causes: Sequence[Variable], effect: Variable) -> None:
    """Refuse names and states that a questionnaire or a transcript would not give back."""
    for variable in (effect, *causes):
        for text in (variable.name, *map(str, variable.states)):
            if not text:
                raise InputError("a name cannot be empty")
            if not text.isprintable() or text != text.strip():
                raise InputError(
                    f"a name must be plain text with no outer spaces, not {brief(text)}"
                )
        texts = list(map(str, variable.states))
        if len(set(map(state_key, texts))) < len(texts) or any(map(is_missing, texts)):
            raise InputError(
                f"the states {brief(texts)} of {quote(variable.name)} would not read back: make "
                "them differ in more than case, and none a word for a gap, such as NA"
            )
    taken = {*KNOWN, *map(folded, wording.level_columns(effect))}
    if Variable("expert") in causes:  # in 0s and 1s, that is a cause
        taken.remove("expert")
    for name in (cause.name for cause in causes):
        if folded(name) in taken or names_remarks(name) or UNNAMED.fullmatch(name):
            raise InputError(
                f"a column named {quote(name)} would not read back as a cause: rename it"
            )


def layout_of(
    table: Sheet, effect: str | None, causes: Sequence[str], weight: str | None, states: States
) -> Layout:
    """Give each column its role, or refuse the table if that takes a guess."""
    stamp, asked = wording.first_stamp(table), wording.asked_effect(table)
    if stamp and stamp.trials:
        states = {**{each.name: each.order for each in stamp.variables}, **states}
        asked = stamp.effect
    in_columns = {name: given for name, given in states.items() if str(name) in table}
    others = {str(name): given for name, given in states.items() if name not in in_columns}
    table = roles.with_states(table, in_columns, graded=True)
    chosen = [table[name] for name in causes]
    free = [column for column in table.columns if column not in chosen]
    name, outcome, levels = _answers(table, free, effect, others)
    if outcome and outcome in chosen:
        raise outcome.error("it cannot be both the effect and a cause")
    answers = [outcome] if outcome else list(levels.values())
    free = [column for column in free if column not in answers]
    named = (column for column in free if folded(column.name) == "expert")
    expert = next((each for each in named if not (each.states or each.is_binary())), None)
    free = [column for column in free if column is not expert]
    trials, weights, by_level = _sizes(table, outcome, free, weight)
    free = [column for column in free if column not in (trials, weights)]
    columns = chosen or [column for column in free if not roles.is_remark(column)]
    if not columns:
        raise table.error("there is no column for a cause")
    unused = [column for column in free if column not in columns]
    if stamp or asked:
        unused = [column for column in unused if column is not table[wording.QUESTION]]
    if weight is None and weights is None:
        roles.refuse_possible_weights(table, unused, trials)
        suspects = () if chosen or trials or asked else columns
        beside = () if by_level else answers
        if doubtful := [each for each in suspects if roles.could_count(table, each, beside)]:
            remedy = f"name the column with {option('weight')}"
            raise roles.weights_question(table, doubtful, remedy)

    needed = [*columns, *answers] if by_level else columns
    roles.refuse_ticks(needed)
    complete = roles.complete_rows(table, [*needed, *filter(None, (weights, expert))])
    if outcome and trials and not by_level and not has_probabilities(outcome):
        if trials.is_blank() and not outcome.is_blank():
            raise trials.error("it has no values, but a count of effects needs its trials")
        complete &= outcome.blanks() | ~trials.blanks()
    left_out, notes = roles.left_out(table, complete)
    counted = weights or (trials if weight else None)
    is_share = counted is not None and folded(counted.name) == "probability"
    notes += roles.column_notes(needed, None if is_share else counted, unused)
    if levels and not all("=" in column.name for column in answers):
        notes.append(f"The columns {names_of(answers)} are the effect's levels.")

    names = [column.name for column in columns]
    given = {table[str(key)].name: own for key, own in in_columns.items()}
    name = name or (asked if asked != wording.UNNAMED_EFFECT else None)
    name = name or _usual_name(outcome, by_level, names, given)
    if outcome and outcome.name in given:
        given[name] = given[outcome.name]
    for key, own in others.items():
        if folded(key) != folded(name):
            table[key]  # which says that there is no such column
        given[name] = own
    return Layout(
        table.only(complete),
        names,
        name,
        outcome.name if outcome else None,
        {state: column.name for state, column in levels.items()},
        by_level,
        trials.name if trials else None,
        weights.name if weights else None,
        expert.name if expert else None,
        given,
        left_out,
        notes,
    )


def has_probabilities(outcome: SheetColumn) -> bool:
    """Whether the answers are probabilities. A header of the user's own goes by its content."""
    if (name := folded(outcome.name)) in OUTCOMES:
        return name == "probability"
    return not outcome.states and outcome.has_fractions()


def _usual_name(
    outcome: SheetColumn | None, by_level: bool, causes: list[str], given: Mapping[str, Any]
) -> str:
    """The effect's name, if the table gives it none but `effect`."""
    if outcome and by_level and (outcome.name in given or not outcome.is_binary()):
        return outcome.name
    return usual_effect_name(causes)


def _answers(
    table: Sheet, free: list[SheetColumn], effect: str | None, states: States
) -> tuple[str | None, SheetColumn | None, dict[str, SheetColumn]]:
    """The effect's name if it has one, and the one column of answers or that of each level."""
    if effect is not None and effect in table:
        column = table[effect]
        return None if folded(effect) in OUTCOMES[:2] else column.name, column, {}
    usual = {name: table[name] for name in OUTCOMES if table.get(name) in free}
    if list(usual) == ["probability", "effect"]:  # a row for each level
        del usual["probability"]
    if len(usual) > 1:
        raise table.error(
            f"{names_of(list(usual.values()))} could each hold the answers: "
            f"choose with {option('effect')} and {option('causes')}"
        )
    if (effect is not None or not usual) and (found := _levels(table, free, effect, states)):
        return found[0], None, found[1]
    if usual:
        return effect, usual.popitem()[1], {}
    if effect is not None:
        table[effect]  # which says that there is no such column
    raise table.error(
        f"none of the columns {names_of(table.columns)} is named probability, effects or effect, "
        f"or like pain=mild: name the one that holds the answers with {option('effect')}"
    )


def _levels(
    table: Sheet, free: list[SheetColumn], effect: str | None, states: States
) -> tuple[str | None, dict[str, SheetColumn]] | None:
    """An effect's name and the column of each level: `pain=mild`, `pain_mild` or just `mild`."""
    has_equals = sum(bool(_LEVEL.fullmatch(column.name)) for column in free) > 1
    named = effect or (None if has_equals else next(iter(states), None))
    pattern = _LEVEL if named is None else re.compile(rf"({re.escape(named)})[\s=_:.]+(.+)", re.I)
    groups: dict[str, dict[str, SheetColumn]] = defaultdict(dict)
    for column in free:
        if match := pattern.fullmatch(column.name):
            groups[folded(match[1])][match[2]] = column
    if found := [levels for levels in groups.values() if len(levels) > 1]:
        names = [pattern.sub(r"\1", next(iter(levels.values())).name) for levels in found]
        if len(found) > 1:
            both = in_words(list(map(brief, names)))
            raise table.error(f"{both} could each be the effect: choose with {option('effect')}")
        return names[0], found[0]
    if listed := {folded(str(state)) for own in states.values() for state in own}:
        bare = {column.name: column for column in free if folded(column.name) in listed}
        return (named, bare) if len(bare) > 1 else None
    words = [x for x in free if (x.name[1:] or x.name.isdecimal()) and evident_order([x.name])]
    bare = {column.name: column for column in words}
    return (named, bare) if len(bare) > 1 and evident_order(list(bare)) else None


def _sizes(
    table: Sheet, outcome: SheetColumn | None, free: list[SheetColumn], weight: str | None
) -> tuple[SheetColumn | None, SheetColumn | None, bool]:
    """The columns of trials and of weights, and whether the outcome holds the effect's states.

    Beside anything but states, weights are trials.
    """
    trials, shares = (
        table.get(x) if table.get(x) in free else None for x in ("trials", OUTCOMES[0])
    )
    states = outcome is not None and _could_be_states(outcome)
    if states and shares and weight in (None, shares.name):
        return trials, shares, True
    weights = roles.weight_column(table, free, weight, of_cases=states and trials is None)
    if weights is None:
        return trials, None, states and trials is None
    if trials not in (None, weights):
        raise weights.error(
            f"the column trials already counts the cases of each row: drop {option('weight')}"
        )
    if states and outcome and not _could_be_counts(table, outcome, weights):
        return None, weights, True
    return weights, None, False


def _could_be_states(outcome: SheetColumn) -> bool:
    return not has_probabilities(outcome) and folded(outcome.name) != "effects"


def _could_be_counts(table: Sheet, outcome: SheetColumn, weights: SheetColumn) -> bool:
    """Whether numbers beside weights are effects out of so many, as no set has a second row."""
    return folded(outcome.name) != "effect" and roles.could_count(table, outcome, [weights])
