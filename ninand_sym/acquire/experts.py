"""Pool the answers of several experts, and say where they disagree."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import takewhile

import numpy as np

from ninand_sym.acquire.answers import DEFAULT_TRIALS, Answers, active_at, spell
from ninand_sym.arrays import Array, Floats
from ninand_sym.errors import some_of
from ninand_sym.files.read.grouping import group_rows
from ninand_sym.files.write.numbers import readable

_FALSE_ALARMS = 0.05  # the chance that experts who believe the same are said to disagree somewhere
_MOST_NAMED = 10  # sets


def pooled(
    experts: Mapping[str, Answers],
    asked: Array,
    gathered: Callable[[Array, Floats, Floats], Answers],
    usual: int = DEFAULT_TRIALS,
) -> Answers:
    """One answer for each of the sets `asked`: the experts' mean, weighted by their trials.

    The trials add up, except where experts disagree. There they are divided by the dispersion, so
    that the mean is no surer than the scatter around it allows. `gathered` checks the result.
    An answer that states no trials has the `usual` number.
    """
    from scipy.special import chdtrc, rel_entr

    each = [answers.resized(usual) for answers in experts.values()]
    ranks = np.concatenate([asked, *(answers.ranks for answers in each)])
    groups = group_rows(*ranks.T)
    of_row, size = groups.of_row[len(asked) :], len(groups.sizes)
    given = np.concatenate([answers.distributions for answers in each])
    cases = np.concatenate([answers.cases(usual) for answers in each])
    stated = np.bincount(of_row, np.concatenate([answers.trials for answers in each]), size) > 0
    voices, trials = np.bincount(of_row, minlength=size), np.bincount(of_row, cases, size)
    means = np.full((size, given.shape[1]), np.nan)
    sums = np.transpose([np.bincount(of_row, cases * level, size) for level in given.T])
    np.divide(sums, trials[:, None], out=means, where=voices[:, None] > 0)

    deviances = 2 * np.bincount(of_row, cases * rel_entr(given, means[of_row]).sum(axis=1), size)
    freedom = np.maximum((voices - 1) * (given.shape[1] - 1), 1)
    shared = int((voices > 1).sum())
    apart = np.flatnonzero(chdtrc(freedom, deviances.clip(0)) * max(shared, 1) < _FALSE_ALARMS)
    apart = apart[np.argsort(-deviances[apart] / freedom[apart], kind="stable")]
    if not each[0].sampled:  # cases are still cases, wherever they were seen
        trials[apart] = np.ceil(trials[apart] * freedom[apart] / deviances[apart])
        stated[apart] = True
    sets = ranks[groups.first_rows]
    answers = gathered(sets, means, np.where(stated, trials, 0.0))
    names = np.repeat(list(experts), list(map(len, each)))

    def notes() -> Iterator[str]:
        opening = f"The answers of {some_of(list(experts))} are pooled."
        yield from takewhile(opening.__ne__, answers.notes)  # all but those of an earlier pooling
        yield opening
        for at in apart[:_MOST_NAMED]:
            rows = np.flatnonzero(of_row == at)
            rows = rows[np.argsort(-abs(given[rows] - means[at]).sum(axis=1), kind="stable")]
            views = [f"{names[row]} {_view(given[row], answers)}" for row in rows]
            active = spell(active_at(answers.variables, sets[at]))
            yield f"They disagree on {active}: {some_of(views)}."
        if len(apart) > _MOST_NAMED:
            yield f"They disagree on {len(apart) - _MOST_NAMED:,} more sets."
        if shared and not len(apart):
            yield "They agree within chance wherever they answer the same question."

    return replace(
        answers,
        voices=voices[voices > 0].astype(np.float64),
        experts=tuple(experts.items()),
        notes=tuple(notes()),
        contradictions=tuple(found for own in each for found in own.contradictions),
    )


def with_trials(answers: Answers, usual: int) -> Answers:
    """The answers when those that state no trials have so many, which decides who disagrees."""

    def same_sets(_: Array, distributions: Floats, trials: Floats) -> Answers:
        return replace(answers, distributions=distributions, trials=trials)

    if answers.experts:
        return pooled(dict(answers.experts), answers.ranks, same_sets, usual)
    return replace(answers.resized(usual), exact=False)


def _view(distribution: Floats, answers: Answers) -> str:
    """One expert's answer."""
    if len(distribution) == 2:
        return readable(distribution[1], 3)
    levels = zip(answers.effect.order, distribution.tolist(), strict=True)
    return f"({', '.join(f'{state} {readable(chance, 3)}' for state, chance in levels)})"
