"""`Answers`: the effect's distribution, for each of some states of the causes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ninand_sym.arrays import Array, Flags, Floats
from ninand_sym.errors import InputError
from ninand_sym.files.read.cells import MAX_COUNT
from ninand_sym.model.structure import DEFAULT_EFFECT
from ninand_sym.model.variables import Variable
from ninand_sym.trees.causes import quote

MAX_CAUSES = 100
MAX_CELLS = 10_000_000  # distinct sets times causes
MAX_PARAMETERS = 2000
MAX_INFERRED_STATES = 12  # a scale from 0 to 10 fits; more values are measurements or labels
DEFAULT_TRIALS = 100
SIGNIFICANCE = 0.001  # of the tests of fit

_FINE = 0.01  # an answer nearer than this to 0 or 1 is not a round figure
RARE_CASES = 10  # that such an answer rests on, as one digit is good to about a third
_EXACT_TRIALS, _EXACT_CASES = 1e9, 1e6  # the same for a CPT: finer than any table is typed
_MOST_NEAR_0, _MOST_NEAR_1 = 1e100, 1e12  # trials, as far as floats can tell such answers apart
_NORMAL_95 = 1.96  # standard errors from the middle of a 95% interval to its end

Active = tuple[Any, ...]
"""The active causes: the name of one that has two states, and (name, state) for any other."""

Blame = Callable[[str, int | None], InputError]
"""Makes an error from its reason, and the row that it is about."""


def no_place(reason: str, _: int | None) -> InputError:
    """The `Blame` of answers that come from no table."""
    return InputError(reason)


class Contradiction(NamedTuple):
    """Two answers to one question, each a probability and its trials, that chance cannot part."""

    active: Active
    low: tuple[float, float]
    high: tuple[float, float]
    p_value: float


@dataclass(frozen=True, eq=False, repr=False)
class Answers:
    """Checked answers for `identify`, with a row for each set in the order of first mention.

    `read_answers` makes them, and so does `identify` from whatever it is given.

    Attributes
    ----------
    causes : tuple of str
        The causes, in natural order.
    variables : tuple of Variable
        Their states.
    effect : Variable
        The effect's.
    ranks : ndarray
        A row for each set and a column for each cause, with the place of its state in its `order`.
    distributions : ndarray of float
        Each set's answer, with a column for each level in the effect's `order`.
    trials : ndarray of float
        The cases behind each answer, or 0 where none were stated.
    unanswered : tuple of tuple of str
        The sets that were listed with no answer.
    left_out : tuple of int
        The numbers of a table's incomplete rows.
    notes : tuple of str
        What was done in reading the table, in sentences.
    unordered : tuple of str
        The causes whose inactive state is not evident, so that the search chooses it.
    sampled : bool
        Whether the sets are those that turned up in a sample, and not a list of questions.
    exact : bool
        Whether the answers are the entries of a CPT.
    contradictions : tuple
        For each set whose repeated answers disagree, its `active` causes, the `low` and the `high`
        answer as (probability, trials), and the `p_value`.

    Examples
    --------
    >>> import ninand_sym as ns
    >>> answers = ns.identify({("a",): 0.8, ("a", "b"): (4, 10), ("b",): None}).answers
    >>> answers, answers.trials.tolist(), answers.unanswered
    (<2 answers about {a, b}>, [0.0, 10.0], (('b',),))
    """

    causes: tuple[str, ...]
    ranks: Array
    distributions: Floats
    trials: Floats
    unanswered: tuple[Active, ...] = ()
    effect: Variable = DEFAULT_EFFECT
    declared: tuple[Variable, ...] = ()  # the causes with states of their own, as they were listed
    unordered: tuple[str, ...] = ()
    left_out: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    sampled: bool = False
    exact: bool = False
    contradictions: tuple[Contradiction, ...] = ()
    voices: Floats | float = 1.0  # the experts behind each answer that states no trials
    experts: tuple[tuple[str, Answers], ...] = ()  # each one's name and answers, if they are pooled
    assumed: int = 0  # for shares of a sample of unknown size, the mean trials that a set was given

    def __len__(self) -> int:
        return len(self.ranks)

    def __repr__(self) -> str:
        return f"<{len(self):,} answers about {spell(self.causes)}>"

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """The variable of each of `causes`."""
        declared = {variable.name: variable for variable in self.declared}
        return tuple(declared.get(name) or Variable(name) for name in self.causes)

    @cached_property
    def sizes(self) -> list[int]:
        """How many states each of `causes` has."""
        declared = {variable.name: len(variable.states) for variable in self.declared}
        return [declared.get(name, 2) for name in self.causes]

    @property
    def binary(self) -> bool:
        """Whether these are as in the paper: two states each, of which one is evidently active."""
        return {*self.sizes, len(self.effect.states)} == {2} and not self.unordered

    @cached_property
    def active(self) -> Flags:
        """For each row and cause, whether it is active."""
        flags: Flags = self.ranks > 0
        return flags

    @cached_property
    def probabilities(self) -> Floats:
        """Each row's probability that the effect is above its inactive level."""
        above: Floats = self.distributions[:, 1:].sum(axis=1)
        return above

    @cached_property
    def baseline(self) -> float | None:
        """How often the effect occurs with no cause active, if that was answered."""
        return next(iter(self.probabilities[~self.active.any(axis=1)].tolist()), None)

    @property
    def baseline_assumed(self) -> bool:
        """Whether the baseline is taken to be 0. A sample may lack it by chance, and then not."""
        return self.baseline is None and not self.sampled and not self.unordered

    def set_at(self, row: int) -> Active:
        """The causes that are active in a row."""
        return active_at(self.variables, self.ranks[row])

    def with_orders(self, variables: Iterable[Variable]) -> Answers:
        """The same answers, once the unordered causes have the `order` of these variables."""
        new, ranks = {variable.name: variable for variable in variables}, self.ranks.copy()
        for place, old in enumerate(self.variables):
            if old.name in self.unordered:
                places = np.array(list(map(new[old.name].rank, old.order)))
                ranks[:, place] = places.take(ranks[:, place])
        declared = tuple(new[variable.name] for variable in self.declared)
        experts = tuple((name, own.with_orders(new.values())) for name, own in self.experts)
        return replace(self, ranks=ranks, declared=declared, unordered=(), experts=experts)

    def resized(self, trials: int) -> Answers:
        """The same answers, with so many trials a set on average if they are shares of a sample."""
        if not self.assumed:
            return self
        return replace(self, trials=self.trials * (trials / self.assumed), assumed=trials)

    def cases(self, trials: int) -> Floats:
        """Each row's trials, with at least these where none were stated.

        Whoever answers 0.001 thinks in many thousands of cases. So that answer rests on enough to
        show ten effects, and so do the other rare ones. The same goes for each level.
        """
        stated = self.trials > 0
        cases = np.full(len(self), _EXACT_TRIALS if self.exact else float(trials))
        enough = _EXACT_CASES if self.exact else RARE_CASES
        for level, rates in enumerate(() if stated.all() else self.distributions.T):
            finest = rates[~stated & (rates > 0)].min(initial=1)
            if finest < min(_FINE, 1 / trials) * (1 - 1e-9):
                least = max(finest, enough / (_MOST_NEAR_0 if level else _MOST_NEAR_1))
                cases = np.maximum(cases, (enough / np.maximum(rates, least)).round())
        return np.where(stated, self.trials, cases * self.voices)


def trials_of_range(low: Floats | float, high: Floats | float) -> Floats:
    """The trials at which a range is a 95% interval, or 0 if it has no width.

    >>> trials_of_range(np.array([0.6, 0.5]), np.array([0.8, 0.5])).tolist()
    [79.0, 0.0]
    """
    # On this scale a standard error is 1 / sqrt(4 trials).
    width = np.arcsin(np.sqrt(high)) - np.arcsin(np.sqrt(low))
    trials = (_NORMAL_95 / np.where(width > 0, width, np.inf)) ** 2
    return np.minimum(trials.round(), MAX_COUNT)


def active_at(variables: Sequence[Variable], ranks: Array) -> Active:
    """The active causes, from each one's rank."""
    return tuple(
        variable.name if len(variable.states) == 2 else (variable.name, variable.order[rank])
        for variable, rank in zip(variables, ranks.tolist(), strict=True)
        if rank
    )


def check_parameters(sizes: Sequence[int], levels: int, blame: Blame = no_place) -> None:
    """Refuse causes with so many states that their model is past the limit."""
    if (parameters := (sum(sizes) - len(sizes) + 1) * (levels - 1)) > MAX_PARAMETERS:
        raise blame(
            f"a model of these states has {parameters:,} probabilities, and the limit is "
            f"{MAX_PARAMETERS:,}",
            None,
        )


def check_answer_limits(causes: int, sets: int, blame: Blame = no_place) -> None:
    """Refuse answers past the limits."""
    if causes > MAX_CAUSES:
        raise blame(f"there are {causes:,} causes, and the limit is {MAX_CAUSES}", None)
    if causes * sets > MAX_CELLS:
        most = MAX_CELLS // causes
        raise blame(f"there are {sets:,} sets, and the limit for {causes} causes is {most:,}", None)


def spell(active: Iterable[Any]) -> str:
    """Show a set of active causes.

    >>> spell(["a", "high BP", ("dose", "low")]), spell([])
    ('{a, "high BP", dose=low}', '{}')
    """
    items = (quote(x) if isinstance(x, str) else f"{quote(x[0])}={x[1]}" for x in active)
    return f"{{{', '.join(items)}}}"


def spell_some(sets: Sequence[Active], most: int = 10) -> str:
    """Show the first few of some sets."""
    more = f" and {len(sets) - most:,} more" if len(sets) > most else ""
    return ", ".join(map(spell, sets[:most])) + more
