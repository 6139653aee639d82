"""Answers from users' tables: probabilities, counts or single cases."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from ninand_sym.acquire import wording
from ninand_sym.acquire.answers import Answers, check_answer_limits, spell
from ninand_sym.acquire.experts import pooled
from ninand_sym.acquire.gathering import gather
from ninand_sym.acquire.layouts import KNOWN, Layout, layout_of
from ninand_sym.acquire.outcomes import Rows, rows_of
from ninand_sym.acquire.states import Graded, as_states, graded, refuse_ids, unordered_effect
from ninand_sym.arrays import Array
from ninand_sym.errors import InputError, brief, expect, in_command, in_order, iterable, option
from ninand_sym.files.formats import names_network
from ninand_sym.files.guard import FilePath, as_path, identity
from ninand_sym.files.read import roles
from ninand_sym.files.read.cells import state_key
from ninand_sym.files.read.grouping import group_rows
from ninand_sym.files.read.headers import folded
from ninand_sym.files.read.sources import Frame, is_frame, read_merged
from ninand_sym.model.cpts import evident_order
from ninand_sym.model.structure import DEFAULT_EFFECT
from ninand_sym.model.variables import States, Variable
from ninand_sym.trees.causes import ordered_causes

Source = FilePath | Frame


def read_answers(
    path: Source | Sequence[Source] | Mapping[str, Source],
    *,
    effect: str | None = None,
    causes: Iterable[str] | None = None,
    weight: str | None = None,
    states: States | None = None,
    sheet: str | None = None,
) -> Answers:
    """Read a table with a column of 0s and 1s or of states for each cause, for `identify`.

    The table also has a `probability` column (with `trials`, optionally), or `effects` and
    `trials`, or an `effect` column of single cases, or a column for each level of the effect, such
    as `pain=mild`. Incomplete rows are left out. A column `expert` says whose answer each row is.

    Parameters
    ----------
    path : path or data frame, or a list or mapping of them
        A CSV, text, xlsx or Parquet file, or a frame of pandas, Polars or Arrow. Several are one
        for each expert, who has the file's name or the mapping's key.
    effect : str, optional
        The effect's name. A column of that name holds probabilities if a cell is a fraction or a
        percentage, or else counts if there are trials, or else the effect's states.
    causes : list of str, optional
        The columns of the causes. By default, every other column that is not remarks.
    weight : str, optional
        The column that says how many cases each row stands for, or ``"none"`` if none does.
        By default a tally under a name such as `count` is used, and any other unused column
        that could be one is an error.
    states : mapping, optional
        For any variable, its states from the inactive one up: ``{"sex": ("F", "M")}``. Numbers
        and usual words need none.
    sheet : str, optional
        The sheet of a workbook that has several.

    Returns
    -------
    Answers
        The pooled answers. `left_out` numbers the incomplete rows, and `notes` says what was done.

    Examples
    --------
    >>> import pyarrow as pa
    >>> frame = pa.table({"dose": [0, 2, 2, 1, None], "ill": ["no", "yes", "no", "no", "no"]})
    >>> answers = read_answers(frame, effect="ill")
    >>> answers.variables, answers.probabilities.tolist(), answers.left_out
    ((Variable('dose', [0, 1, 2]),), [0.0, 0.5, 0.0], (4,))
    """
    named = () if causes is None else ordered_causes(list(causes) if iterable(causes) else causes)
    known = [*KNOWN, *named, *roles.named_columns(effect=effect, weight=weight)]
    expect({} if states is None else states, Mapping, f"each column's states in {option('states')}")
    given = {
        name: in_order(x, f"the states of {brief(name)}") for name, x in (states or {}).items()
    }
    layouts = {
        name: layout_of(read_merged(source, known, sheet=sheet), effect, named, weight, given)
        for name, source in _by_expert(path).items()
    }
    answers = _answers(layouts)
    notes = [
        f"{layout.table.source}: " * (len(layouts) > 1) + note
        for layout in layouts.values()
        for note in layout.notes
    ]
    left_out = tuple(row for layout in layouts.values() for row in layout.left_out)
    return replace(answers, left_out=left_out, notes=(*notes, *answers.notes))


def _by_expert(given: Any) -> dict[str, Source]:
    """The tables, each under the name of its expert."""
    if isinstance(given, Mapping):
        names, sources = list(map(str, given)), list(given.values())
    else:
        sources = list(given) if isinstance(given, (list, tuple)) else [given]
        names = [
            f"expert {n}" if is_frame(x) else as_path(x).stem for n, x in enumerate(sources, 1)
        ]
        if len(set(names)) < len(names):
            names = [
                name if is_frame(x) else str(x) for name, x in zip(names, sources, strict=True)
            ]
    if not sources:
        raise InputError("there is no table to read")
    files: list[Path] = [as_path(source) for source in sources if not is_frame(source)]
    for place, file in enumerate(files):
        if names_network(file.name):
            how = f"ninand compress {file}" if in_command.get() else "Network.read and its compress"
            raise InputError(f"{file} is a network, and not a table of answers: use {how}")
        if identity(file) in map(identity, files[:place]):
            raise InputError(f"{file} is given twice, which would count its answers twice")
    return dict(zip(names, sources, strict=True))


def _answers(layouts: Mapping[str, Layout]) -> Answers:
    """The answers of all the tables, whose variables have the states that occur in any."""
    tables = list(layouts.values())
    first = tables[0]
    for other in tables[1:]:
        _check_alike(first, other)
    names = ordered_causes(first.causes)
    fewer = f"choose some with {option('causes')}"
    check_answer_limits(len(names), 0, lambda reason, _: first.table.error(f"{reason}: {fewer}"))
    causes = [_cause(name, tables) for name in names]
    effect = _effect(tables)
    variables = [each.variable for each in causes]
    parts = []
    for at, layout in enumerate(tables):
        ranks = [each.ranks[at] for each in causes]
        parts.append(rows_of(layout, variables, ranks, effect.variable, effect.ranks[at]))
    if len(parts) == 1:
        _refuse_levels_as_cause(first, variables, parts[0])
        variables = _as_listed(variables, parts[0])
    unnamed = DEFAULT_EFFECT.name in names and effect.variable == Variable("effect")
    gathered = partial(
        gather,
        names,
        effect=DEFAULT_EFFECT if unnamed else effect.variable,
        declared=[each for each in variables if each != Variable(each.name)],
        unordered=[each.variable.name for each in causes if not each.ordered],
    )
    answers = _gathered(dict(zip(layouts, parts, strict=True)), gathered)
    notes = [note for part in parts for note in part.notes]
    inferred = [
        own for own, _, known in (*causes, effect) if known and own.name not in first.states
    ]
    if lowest := [(x.name, x.inactive) for x in inferred if not wording.is_yes_or_no(x)]:
        notes.append(f"The inactive states are {spell(lowest)[1:-1]}.")
    return replace(answers, notes=(*notes, *answers.notes))


def _gathered(parts: Mapping[str, Rows], gathered: Callable[..., Answers]) -> Answers:
    """Each expert's answers, pooled if there are several."""
    by_expert = {
        title if name is None else name + f" in {title}" * (len(parts) > 1): rows
        for title, part in parts.items()
        for name, rows in part.by_expert()
    }
    several, experts = len(by_expert) > 1, {}
    for name, rows in by_expert.items():
        own = gathered(*rows.numbers, rows.blame, of_cases=rows.of_cases, partial=several)
        own, stamp = replace(own, assumed=rows.assumed), wording.first_stamp(rows.table)
        experts[name] = (
            replace(own, trials=own.cases(stamp.trials)) if stamp and stamp.trials else own
        )
    if not several:
        return experts.popitem()[1]
    tables = [part.table for part in parts.values()]
    blame = replace(tables[0], source=", ".join(table.source for table in tables)).error
    of_cases = all(part.of_cases for part in parts.values())
    asked = np.concatenate([part.ranks for part in parts.values()])
    return pooled(experts, asked, partial(gathered, blame=blame, of_cases=of_cases))


def _check_alike(first: Layout, other: Layout) -> None:
    """Refuse tables that are not about the same variables."""
    mine, theirs = ({folded(name): name for name in each.causes} for each in (first, other))
    for key in sorted(mine.keys() ^ theirs.keys()):
        has, lacks = (first, other) if key in mine else (other, first)
        raise lacks.table.error(
            f"it lacks the cause {brief((mine | theirs)[key])}, which {has.table.source} has"
        )
    if other.by_level != first.by_level or bool(other.levels) != bool(first.levels):
        raise other.table.error(f"its answers must be laid out as those of {first.table.source}")
    if folded(other.effect) != folded(first.effect):
        raise other.table.error(
            f"its effect is {brief(other.effect)}, but that of {first.table.source} is "
            f"{brief(first.effect)}: give both one name with {option('effect')}"
        )


def _cause(name: str, tables: Sequence[Layout]) -> Graded:
    first, remedy = tables[0], f"leave it out with {option('causes')}"
    columns = [layout.table[name] for layout in tables]
    row = wording.baseline_row(first.table) if wording.asked_effect(first.table) else None
    inactive = None if row is None else columns[0].text(row)
    found = graded(name, columns, first.states.get(name), remedy, inactive)
    if len(first.causes) > 1 or first.by_level:
        refuse_ids(columns[0], len(first.table.places), remedy)
    return found


def _effect(tables: Sequence[Layout]) -> Graded:
    """The effect. Its ranks are those of a table's rows, or else of its columns of levels."""
    first = tables[0]
    name, given = first.effect, first.states.get(first.effect)
    if first.levels:
        return _effect_of_columns(tables)
    columns = [layout.table[str(layout.outcome)] for layout in tables]
    if not first.by_level:
        if given is not None and len(given) != 2:
            raise columns[0].error(
                f"it gives one number for each row, but {brief(name)} has {len(given)} states: "
                f"give each a column, such as {brief(f'{name}={given[-1]}')}"
            )
        variable = Variable(name) if given is None else Variable(name, given)
        return Graded(variable, [np.arange(2)] * len(tables))
    remedy = "name it probability, or effects with trials, if it holds those"
    if given is None and (columns[0].has_fractions() or _could_be_counts(first)):
        raise columns[0].error(
            f"list its numbers with {option('states')} if they are levels, or {remedy}"
        )
    found = graded(name, columns, given, remedy)
    if not found.ordered:
        raise unordered_effect(name, found.variable.states, first.table.source)
    return found


def _could_be_counts(layout: Layout) -> bool:
    """Whether what would pass for levels is more likely a count of effects without its trials."""
    column = layout.table[str(layout.outcome)]
    return layout.weights is None and roles.could_count(layout.table, column)


def _effect_of_columns(tables: Sequence[Layout]) -> Graded:
    first = tables[0]
    name, given, texts = first.effect, first.states.get(first.effect), list(first.levels)
    if given is not None:
        variable = Variable(name, given)
    elif order := texts if wording.asked_effect(first.table) else evident_order(texts):
        variable = Variable(name, as_states(texts), as_states(order))
    else:
        raise unordered_effect(name, texts, first.table.source)
    keys = [state_key(folded(str(state))) for state in variable.order]
    ranks = []
    for layout in tables:
        own = [state_key(folded(text)) for text in layout.levels]
        if len(own) != len(keys) or set(own) != set(keys):
            raise layout.table.error(
                f"it has columns for the levels {brief(list(layout.levels))}, but the states of "
                f"{brief(name)} are {brief(list(variable.order))}"
            )
        ranks.append(np.array(list(map(keys.index, own))))
    return Graded(variable, ranks)


def _refuse_levels_as_cause(layout: Layout, variables: Sequence[Variable], rows: Rows) -> None:
    """A table with a row for each level would pass for one of a binary effect."""
    if layout.by_level or layout.levels or layout.effect not in (DEFAULT_EFFECT.name, "effect"):
        return
    for place, variable in enumerate(variables):
        if len(variable.states) > 2 and len(variables) > 1:
            groups = group_rows(*np.delete(rows.ranks, place, axis=1).T)
            if np.allclose(np.bincount(groups.of_row, rows.given[:, 1]), 1, atol=1e-6):
                raise layout.table[variable.name].error(
                    "the probabilities of its states add up to 1, as those of an effect would: "
                    f"name the effect with {option('effect')}"
                )


def _as_listed(variables: list[Variable], rows: Rows) -> list[Variable]:
    """In a whole CPT, words are listed as the table lists them, which is as its network does."""
    if rows.trials.any() or len(rows.ranks) != prod(len(each.states) for each in variables):
        return variables

    def listed(variable: Variable, ranks: Array) -> Variable:
        met = dict.fromkeys(ranks.tolist())
        if len(met) < len(variable.states) or variable == Variable(variable.name):
            return variable
        states = [variable.order[rank] for rank in met]
        return (
            Variable(variable.name, states, variable.order)
            if isinstance(states[0], str)
            else variable
        )

    return list(map(listed, variables, rows.ranks.T))
