"""Answers from what a Python program has: a mapping, single cases, or a whole CPT."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from ninand_sym.acquire.answers import (
    MAX_INFERRED_STATES,
    Active,
    Answers,
    check_answer_limits,
    no_place,
    spell,
)
from ninand_sym.acquire.gathering import gather
from ninand_sym.acquire.layouts import OUTCOMES
from ninand_sym.acquire.reading import read_answers
from ninand_sym.arrays import Array
from ninand_sym.errors import InputError, brief, in_order, iterable, whole_number
from ninand_sym.files.read.cells import MAX_COUNT
from ninand_sym.files.read.sources import is_frame
from ninand_sym.files.write.table import Table
from ninand_sym.model.cpts import Cpt, checked_entries, cpt_array, given_cpt, is_cpd, is_tensor
from ninand_sym.model.distributions import checked_distribution
from ninand_sym.model.model import Cases
from ninand_sym.model.probabilities import checked_probability
from ninand_sym.model.rows import checked_ranks, column_names, named_cells
from ninand_sym.model.structure import DEFAULT_EFFECT, usual_effect_name
from ninand_sym.model.variables import States, Variable, checked_states, stray_variable
from ninand_sym.trees.causes import ordered_causes, quote, unknown_cause

Causes = Iterable[str | Variable]


def answers_from(
    source: Any,
    trials: Mapping[Any, int] | None = None,
    causes: Causes | None = None,
    effect: str | Variable | None = None,
    weight: str | None = None,
    states: States | None = None,
) -> Answers:
    """Check any of the forms that `identify` takes. `trials` is for a mapping's own sets."""
    if isinstance(source, Table):
        source = source.to_arrow()
    elif isinstance(source, Mapping) and _has_columns(source, getattr(effect, "name", effect)):
        import pyarrow as pa

        source = pa.table(source)
    is_table = is_frame(source) or _are_frames(source)
    if trials is not None and (is_table or not isinstance(source, Mapping)):
        raise InputError(
            "trials for each set go only with answers in a mapping: give trials= a number"
        )
    if weight is not None and not is_table:
        raise InputError("weight= names a column, so it goes only with a data frame")
    if isinstance(source, Answers):
        if (causes, effect, states) != (None, None, None):
            raise InputError(
                "these answers have their variables: "
                "give causes=, effect= and states= to read_answers"
            )
        return source
    unsorted = isinstance(causes, (set, frozenset)) and (is_table or isinstance(source, Mapping))
    listed = (
        None if causes is None else tuple(causes) if unsorted else in_order(causes, "the causes")
    )
    names = None if listed is None else [x.name if isinstance(x, Variable) else x for x in listed]
    declared = [each for each in (*(listed or ()), effect) if isinstance(each, Variable)]
    name = effect.name if isinstance(effect, Variable) else effect
    if is_table:
        orders = {**{each.name: each.order for each in declared}, **(states or {})} or states
        answers = read_answers(source, effect=name, causes=names, weight=weight, states=orders)
        return _as_listed(answers, declared)
    if isinstance(source, (Mapping, Cases)):
        variables = {each.name: each for each in declared}
        for named, order in checked_states(states or {}, list(states or ())).items():
            variables[named] = Variable(named, order)
        if isinstance(source, Cases):
            return _from_cases(source, names, name, variables)
        return _from_mapping(source, trials, names, name, variables)
    return _from_cpt(source, names, name, declared, states)


def variables_of(
    causes: Causes, effect: str | Variable | None, states: States | None
) -> tuple[Variable, tuple[Variable, ...]]:
    """Check the effect and the causes of some questions, which come in natural order."""
    listed: Any = list(causes) if iterable(causes) else causes
    names = ordered_causes([getattr(x, "name", x) for x in listed] if iterable(listed) else listed)
    name = effect.name if isinstance(effect, Variable) else effect
    if name is None:
        name = usual_effect_name(names)
    elif name in names:
        raise InputError(f"{quote(name)} cannot be both the effect and a cause")
    own = {each.name: each for each in (*listed, effect) if isinstance(each, Variable)}
    for named, order in checked_states({} if states is None else states, [*names, name]).items():
        own[named] = Variable(named, order)
    asked, *variables = (own.get(each) or Variable(each) for each in (name, *names))
    return DEFAULT_EFFECT if effect is None and name not in own else asked, tuple(variables)


def question_of(key: Any, variables: Mapping[str, Variable]) -> dict[str, int]:
    """Check a user's active causes, each a name or (name, state), and give their ranks."""
    items = key.items() if isinstance(key, Mapping) else key if iterable(key) else (key,)
    pairs = [each if isinstance(each, tuple) and len(each) == 2 else (each, None) for each in items]
    if pairs:
        ordered_causes(name for name, _ in pairs)
    ranks = {}
    for name, state in pairs:
        variable = variables.get(name)
        if state is not None:
            ranks[name] = (variable or Variable(name)).rank(state)
        elif variable and len(variable.states) > 2:
            example = (name, variable.order[-1])
            raise InputError(f"{quote(name)} has several active states: give one, as in {example}")
        else:
            ranks[name] = 1
    return ranks


def answer_of(answer: Any, effect: Variable, of: str) -> tuple[list[float], int]:
    """Check a user's answer, and give its distribution by rank and its stated trials, or 0."""
    if isinstance(answer, Mapping):
        by_rank = {effect.rank(state): value for state, value in answer.items()}
        answer = [by_rank.get(rank, 0) for rank in effect.ranks]
    elif len(effect.states) == 2 and isinstance(answer, (tuple, list)) and len(answer) == 2:
        if all(isinstance(each, float) and 0 < each < 1 for each in answer):
            raise InputError(f"the answer {of} needs one probability, or a mapping from the states")
        trials = whole_number(answer[1], f"the trials {of}", 0, MAX_COUNT)
        effects = whole_number(answer[0], f"the effects {of}", 0, trials)
        return [(trials - effects) / trials, effects / trials] if trials else [np.nan] * 2, trials
    elif len(effect.states) == 2:
        if iterable(answer):
            raise InputError(f"the answer {of} has several levels, so give effect= their Variable")
        chance = checked_probability(answer, f"the probability {of}")
        return [float(1 - chance), float(chance)], 0
    total = 0
    if iterable(answer) and all(isinstance(each, Integral) for each in answer) and sum(answer) > 1:
        total = whole_number(sum(answer), f"the trials {of}", 0, MAX_COUNT)
        answer = [each / total for each in answer]
    return list(map(float, checked_distribution(answer, effect, f"the answer {of}"))), total


def answers_of_cpt(cpt: Cpt) -> Answers:
    """A whole table as answers."""
    names, sizes = [cause.name for cause in cpt.causes], cpt.table.shape[:-1]
    check_answer_limits(len(names), cpt.table.size // len(cpt.effect.states))
    table = cpt.table[np.ix_(*(np.argsort(each.ranks) for each in (*cpt.causes, cpt.effect)))]
    ranks = np.indices(sizes, np.int16).reshape(len(sizes), -1).T
    answers = gather(
        names,
        ranks > 0 if set(sizes) == {2} else ranks,
        table.astype(np.float64).reshape(len(ranks), -1),
        np.zeros(len(ranks)),
        no_place,
        effect=cpt.effect,
        declared=cpt.causes,
        unordered=cpt.unordered,
    )
    return replace(answers, exact=True)


def _has_columns(given: Mapping[Any, Any], effect: object) -> bool:
    """Whether a mapping is a table by columns, and not answers by set."""
    named = (key for key in given if isinstance(key, str) and (key in OUTCOMES or key == effect))
    return any(iterable(given[key]) for key in named)


def _are_frames(given: object) -> bool:
    """Whether this is a frame for each of several experts."""
    frames = list(given.values()) if isinstance(given, Mapping) else given
    return isinstance(frames, (list, tuple)) and bool(frames) and all(map(is_frame, frames))


def _as_listed(answers: Answers, variables: Iterable[Variable]) -> Answers:
    """The answers with the user's own variables, whose states may be listed in any order."""
    own = {(each.name, each.order): each for each in variables}
    effect, *declared = (own.get((x.name, x.order), x) for x in (answers.effect, *answers.declared))
    return replace(answers, effect=effect, declared=tuple(declared))


def _split(
    names: Sequence[str], effect: str | None, variables: dict[str, Variable]
) -> tuple[Variable, list[Variable]]:
    """The effect's variable, and those of the causes that have one."""
    effect = effect or DEFAULT_EFFECT.name
    for name in variables.keys() - {*names, effect}:
        raise stray_variable(name, [*names, effect])
    own = Variable(effect) if effect in names else variables.get(effect, Variable(effect))
    return own, [variable for variable in variables.values() if variable.name in names]


def _from_mapping(
    given: Mapping[Any, Any],
    trials: Mapping[Any, int] | None,
    causes: Sequence[str] | None,
    effect_name: str | None,
    variables: dict[str, Variable],
) -> Answers:
    if not given:
        raise InputError("there are no answers")
    questions = [question_of(key, variables) for key in given]
    mentioned = {name for question in questions for name in question}
    names = ordered_causes(mentioned if causes is None else causes)
    check_answer_limits(len(names), len(questions))
    if unknown := mentioned.difference(names):
        raise unknown_cause(min(unknown), names)
    effect, declared = _split(names, effect_name, variables)
    column, ranks = (
        {name: i for i, name in enumerate(names)},
        np.zeros((len(given), len(names)), np.int16),
    )
    rows = np.repeat(np.arange(len(questions)), list(map(len, questions)))
    ranks[rows, [column[name] for question in questions for name in question]] = [
        rank for question in questions for rank in question.values()
    ]
    stated = {
        frozenset(question_of(key, variables).items()): n for key, n in (trials or {}).items()
    }

    def checked(key: Active, question: dict[str, int], answer: Any) -> list[float]:
        if answer is None:
            return [np.nan] * len(effect.states) + [0]
        if (
            trials is None
            and isinstance(answer, float)
            and 0 <= answer <= 1
            and len(effect.states) == 2
        ):
            return [1 - answer, answer, 0]  # the usual case, spared the words for an error
        of = f"of {spell(key if iterable(key) else [key])}"
        distribution, cases = answer_of(answer, effect, of)
        if trials is not None and not cases:
            if (own := stated.get(frozenset(question.items()))) is None:
                raise InputError(f"the trials {of} are missing from trials=")
            cases = whole_number(own, f"the trials {of}", 1, MAX_COUNT)
        return [*distribution, cases]

    numbers = np.array(list(map(checked, given, questions, given.values())), np.float64)
    return gather(
        names,
        ranks if declared else ranks > 0,
        numbers[:, :-1],
        numbers[:, -1],
        no_place,
        effect=effect,
        declared=declared,
    )


def _from_cases(
    cases: Cases,
    causes: Sequence[str] | None,
    effect_name: str | None,
    variables: dict[str, Variable],
) -> Answers:
    names, cells = named_cells(cases.active, None if causes is None else tuple(causes))
    outcomes = np.asarray(cases.effect)
    if outcomes.shape != (len(cells),):
        raise InputError(f"there are {len(cells):,} rows of causes, but {outcomes.size:,} effects")
    effect_name = effect_name or usual_effect_name(names)
    for name, column in zip((*names, effect_name), (*cells.T, outcomes), strict=True):
        if name not in variables and (inferred := _numbered(name, column)):
            variables[name] = inferred
    effect, declared = _split(names, effect_name, variables)
    ranks = checked_ranks(cells, names, variables)
    levels = checked_ranks(outcomes[:, None], (effect.name,), {effect.name: effect})[:, 0]
    given = np.eye(len(effect.states))[levels.astype(np.intp)]
    return gather(
        names,
        ranks,
        given,
        np.ones(len(given)),
        no_place,
        effect=effect,
        declared=declared,
        of_cases=True,
    )


def _numbered(name: str, column: Array) -> Variable | None:
    """The variable of a column of whole numbers that are not just 0 and 1, in order of size."""
    if column.dtype.kind not in "iuf" or np.isin(column, (0, 1)).all():
        return None
    if not np.isfinite(column).all():
        row = int(np.isfinite(column).argmin())
        raise InputError(f"row {row}: {quote(name)} must be a state, not {column[row]}")
    if (column % 1).any():
        return None
    numbers = np.unique(column).astype(np.int64).tolist()
    if len(numbers) > MAX_INFERRED_STATES:
        raise InputError(
            f"{quote(name)} has {len(numbers):,} different values, too many to be states: "
            "group them, list them in states=, or leave it out"
        )
    return Variable(name, numbers) if len(numbers) > 1 else None


def _from_cpt(
    source: Any,
    causes: Sequence[str] | None,
    effect: str | None,
    declared: list[Variable],
    states: States | None,
) -> Answers:
    if is_cpd(source) or is_tensor(source):
        orders: States = {**{each.name: each.order for each in declared}, **(states or {})}
        cpt = given_cpt(source, causes, orders)
        if effect not in (None, cpt.effect.name):
            raise InputError(
                f"this table's effect is {quote(cpt.effect.name)}, not {brief(effect)}"
            )
        if cpt.effect.name in cpt.unordered:
            raise InputError(
                f"the effect {quote(cpt.effect.name)} has the states "
                f"{brief(list(cpt.effect.states))}, which do not tell their order: give them in "
                "states=, from the inactive one up"
            )
        return answers_of_cpt(cpt)
    if not iterable(source) or column_names(source) is not None:
        raise InputError(
            "expected answers: a mapping, a data frame (not a series), Cases, a CPT, or what "
            f"read_answers gives for a file, not {brief(source)}"
        )
    named = {DEFAULT_EFFECT.name if x == effect else x: own for x, own in (states or {}).items()}
    cpt = given_cpt(_with_effect_axis(source, causes), causes, named)
    own = {variable.name: variable for variable in declared}
    variables = [own.get(each.name, each) for each in cpt.causes]
    variables.append(own.get(effect or "", Variable(effect or cpt.effect.name, cpt.effect.states)))
    for variable, size in zip(variables, cpt.table.shape, strict=True):
        if len(variable.states) != size:
            raise InputError(f"the axis of {quote(variable.name)} has {size} states")
    answers = answers_of_cpt(cpt._replace(effect=variables.pop(), causes=tuple(variables)))
    return replace(
        answers, declared=tuple(each for each in variables if each != Variable(each.name))
    )


def _with_effect_axis(source: Any, causes: Sequence[str] | None) -> Array:
    """An array like `Model.distributions()`, from such a one or from one like `Model.cpt()`."""
    table = checked_entries(cpt_array(source))
    misses = np.abs(table.astype(float).sum(axis=-1) - 1).max(initial=0)
    if causes is not None:
        has_axis = len(causes) == table.ndim - 1 and misses <= 0.05
    elif set(table.shape) != {2}:
        has_axis = misses <= 0.02
    else:  # two rows may sum to 1 by chance, and a first entry of 0 is the table of no leak
        has_axis = table.ndim > 2 and misses < 1e-9 and table.flat[0] > 0
    return table if has_axis else np.stack([1 - table, table], axis=-1)
