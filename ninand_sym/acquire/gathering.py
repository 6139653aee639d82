"""From rows to `Answers`: pool the rows of each set, and refuse those that tell nothing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ninand_sym.acquire.answers import (
    SIGNIFICANCE,
    Answers,
    Blame,
    Contradiction,
    check_answer_limits,
    check_parameters,
    spell,
)
from ninand_sym.arrays import Array, Floats, Indices
from ninand_sym.errors import brief, option
from ninand_sym.files.read.grouping import group_rows
from ninand_sym.model.structure import DEFAULT_EFFECT
from ninand_sym.model.variables import Variable
from ninand_sym.trees.causes import ordered_causes, quote

_RAREST = 1e-90  # of a cause alone, so that it rests on enough cases
_LONE_SHARE, _LONE_ROWS = 0.1, 3  # counts with so many sets seen just once are a sample


def gather(
    names: Sequence[str],
    ranks: Array,
    given: Floats,
    trials: Floats,
    blame: Blame,
    *,
    effect: Variable = DEFAULT_EFFECT,
    declared: Iterable[Variable] = (),
    unordered: Iterable[str] = (),
    of_cases: bool = False,
    partial: bool = False,
) -> Answers:
    """Put the columns in natural order, and pool the rows of each set.

    `given` has a distribution for each row, by rank, or else the probability of a binary effect.
    NaN is unanswered, and trials of 0 are unstated. `of_cases` says that rows are single cases or
    tallies of them, so that two rows of one set are not two answers. `partial` answers are to be
    pooled with others, so they need not speak of every state.
    """
    causes = ordered_causes(names)
    check_answer_limits(len(causes), 0, blame)
    ranks = ranks[:, [names.index(name) for name in causes]]
    groups = group_rows(*ranks.T)
    check_answer_limits(len(causes), len(groups.sizes), blame)
    given = np.column_stack([1 - given, given]) if given.ndim == 1 else given
    rows = np.flatnonzero(~np.isnan(given[:, 0]))
    if not len(rows):
        raise blame("no question has an answer yet", None)
    size = len(groups.sizes)
    sets = Answers(
        causes,
        np.ascontiguousarray(ranks[groups.first_rows]),
        np.full((size, given.shape[1]), np.nan),
        np.bincount(groups.of_row[rows], trials[rows], size).astype(np.float64),
        effect=effect,
        declared=tuple(declared),
        unordered=tuple(unordered),
    )
    sets.distributions[groups.of_row[rows]] = given[rows]
    differ = np.zeros(size, np.bool_)
    differ[
        groups.of_row[rows[(sets.distributions[groups.of_row[rows]] != given[rows]).any(axis=1)]]
    ] = True
    repeats = rows[differ[groups.of_row[rows]]]
    contradictions = _pool(sets, groups.of_row, given, trials, repeats, blame, of_cases)

    answered = ~np.isnan(sets.distributions[:, 0])
    lone = np.count_nonzero(sets.trials == 1)
    answers = replace(
        sets,
        ranks=sets.ranks[answered],
        distributions=sets.distributions[answered],
        trials=sets.trials[answered],
        unanswered=tuple(map(sets.set_at, np.flatnonzero(~answered).tolist())),
        sampled=of_cases or bool(lone >= max(_LONE_ROWS, _LONE_SHARE * size)),
        contradictions=contradictions,
    )
    if not partial:
        _check_informative(answers, of_cases, blame)
    return answers


def _pool(
    sets: Answers,
    of_row: Indices,
    given: Floats,
    trials: Floats,
    repeats: Indices,
    blame: Blame,
    of_cases: bool,
) -> tuple[Contradiction, ...]:
    """Give each set with different answers their weighted mean, and list those that contradict."""
    if not len(repeats):
        return ()
    if len(unweighted := repeats[trials[repeats] == 0]):
        at = of_row[unweighted[-1]]
        lowest, *_, highest = sorted(given[repeats[of_row[repeats] == at], 1:].tolist())
        both = " and ".join(str(each[0] if len(each) == 1 else each) for each in (lowest, highest))
        raise blame(
            f"{spell(sets.set_at(at))} has two different probabilities, {both}: "
            "keep one, or give each its trials",
            int(unweighted[-1]),
        )
    if not of_cases:  # whole numbers add up exactly, but other sums depend on their order
        repeats = repeats[np.lexsort((trials[repeats], *given[repeats].T))]
    group, cases, pooled = of_row[repeats], trials[repeats], np.unique(of_row[repeats])
    for level, rates in enumerate(given[repeats].T):
        sums = np.bincount(group, rates * cases)
        sets.distributions[pooled, level] = sums[pooled] / sets.trials[pooled]
    found: dict[int, Contradiction] = {}
    for level in range(1, 0 if of_cases else given.shape[1]):
        for at, low, high, chance in _clashes(group, given[repeats, level:].sum(axis=1), cases):
            found.setdefault(at, Contradiction(sets.set_at(at), low, high, chance))
    return tuple(found.values())


def _check_informative(answers: Answers, of_cases: bool, blame: Blame) -> None:
    """Refuse answers that say nothing of some state, or more than can be fitted."""
    for place, (name, size) in enumerate(zip(answers.causes, answers.sizes, strict=True)):
        seen = np.bincount(answers.ranks[:, place], minlength=size)
        if size == 2 and not seen[1]:
            raise blame(
                f"the cause {quote(name)} is never active in an answer, so nothing can be said of "
                f"it: add an answer with it, or leave it out with {option('causes')}",
                None,
            )
        first = 0 if of_cases and size > 2 else 1  # questions need not include an inactive state
        for rank in np.flatnonzero(seen[first:] == 0) + first:
            state = brief(answers.variables[place].order[rank])
            raise blame(
                f"the state {state} of {quote(name)} is in no answer, so nothing can be said of "
                f"it: add an answer with it, or leave it out of {option('states')}",
                None,
            )
    if of_cases and not (occurs := answers.distributions.any(axis=0)).all():
        if occurs.sum() == 1:
            only = brief(answers.effect.order[occurs.argmax()])
            raise blame(f"the effect is {only} in every case, so no cause can explain it", None)
        never = brief(answers.effect.order[occurs.argmin()])
        raise blame(f"the effect is {never} in no case: leave that out of {option('states')}", None)
    check_parameters(answers.sizes, len(answers.effect.states), blame)
    alone = answers.distributions[answers.active.sum(axis=1) < 2]
    if (rarest := alone[alone > 0].min(initial=1)) < _RAREST:
        raise blame(f"a probability is {rarest:g}, and the limit for one cause is {_RAREST}", None)


def _clashes(
    group: Indices, rates: Floats, trials: Floats
) -> Iterator[tuple[int, tuple[float, float], tuple[float, float], float]]:
    """Each group with an answer too far from its others, its two extremes, and the chance of that.

    The chance is Chernoff's bound, times the number of answers. It is cautious enough to add little
    to the level of the test of fit.
    """
    if not len(group):
        return
    from scipy.special import rel_entr

    def divergence(rate: Floats) -> Floats:
        both: Floats = rel_entr(rate, pooled) + rel_entr(1 - rate, 1 - pooled)
        return both

    effects, cases = (np.bincount(group, each)[group] for each in (rates * trials, trials))
    pooled, others = effects / cases, ((effects - rates * trials) / (cases - trials)).clip(0, 1)
    exponents = trials * divergence(rates) + (cases - trials) * divergence(others)
    chances = 2 * len(group) * np.exp(-exponents)
    errors = (rates - pooled) * np.sqrt(trials)
    order = np.lexsort((trials, errors, group))
    ends = np.flatnonzero(np.diff(group[order], prepend=-1, append=-1))
    least = np.minimum.reduceat(chances[order], ends[:-1])
    for at in np.flatnonzero(least < SIGNIFICANCE):
        low, high = order[ends[at]], order[ends[at + 1] - 1]
        answers = ((float(rates[each]), float(trials[each])) for each in (low, high))
        yield int(group[low]), next(answers), next(answers), float(least[at])
