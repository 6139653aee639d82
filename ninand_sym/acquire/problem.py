"""`Problem`: answers as the search's arrays, and the search's arrays as a `Model`."""

from __future__ import annotations

from functools import cached_property
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ninand_sym.acquire.answers import Answers
from ninand_sym.acquire.pairwise import Rates
from ninand_sym.arrays import INACTIVE, Array, Floats, Settings
from ninand_sym.model.leak import leak_name
from ninand_sym.model.model import Model
from ninand_sym.model.variables import Joint, Variable
from ninand_sym.search.evaluation import predict
from ninand_sym.search.fitting import fit_tree, inside
from ninand_sym.search.objective import Objective
from ninand_sym.search.prior import NO_LEAK, kind_of, leak_prior
from ninand_sym.trees.postfix import Postfix, from_postfix

Members = tuple[int, ...]
"""The places among the answers' causes of those behind one input of a tree."""


class Candidate(NamedTuple):
    """A tree with its likeliest probabilities, and their cost. The last input is the leak."""

    tree: Postfix
    p: Floats
    cost: float


class Problem:
    """Answers, the cases behind each, and the inputs of the trees that are fitted to them.

    By default each cause is an input, and the leak, which is the last, has no member. An input has
    a row of `p` for each combination of its members' states but the inactive one. That has a row
    too if the input is the leak, or if the search is to choose which it is.
    """

    def __init__(
        self, answers: Answers, cases: Floats, inputs: list[Members] | None = None
    ) -> None:
        self.answers, self.cases, self._plain = answers, cases, inputs is None
        self.inputs = inputs or [*((place,) for place in range(len(answers.causes))), ()]
        self.open = [
            len(members) == 1 and answers.causes[members[0]] in answers.unordered
            for members in self.inputs[:-1]
        ] + [False]
        self._skipped = [*(int(not each) for each in self.open[:-1]), 0]
        combinations = [prod(answers.sizes[place] for place in members) for members in self.inputs]
        self.firsts = np.cumsum([0, *np.subtract(combinations, self._skipped)])

    @cached_property
    def objective(self) -> Objective:
        """The answers' likelihood, with the rows in the order given."""
        weights = self.answers.distributions * self.cases[:, None]
        return Objective(self.settings_of(self.answers.ranks), weights, self.firsts)

    @cached_property
    def sorted_objective(self) -> Objective:
        """The same in an order of its own, so that results do not depend on the order given."""
        return self.objective.take(self._order)

    @cached_property
    def rates(self) -> Rates:
        """Binary answers for the paper's methods, in that order too."""
        return Rates(self.answers.active[self._order], self.answers.probabilities[self._order])

    @property
    def prior(self) -> Floats:
        """The prior over trees. Only an effect at baseline rules out a leak of 0."""
        answers, joined = self.answers, bool(self.inputs[-1])
        zero = not joined and (not answers.baseline or bool(answers.unordered))
        above_zero = joined or not answers.baseline_assumed
        return leak_prior(len(self.inputs) - 1, zero=zero, above_zero=above_zero)

    def combination(self, members: Members, ranks: Array) -> Array:
        """The number of some causes' combination of states in each row, the last fastest."""
        number = np.zeros(len(ranks), np.int16)
        for place in members:
            number = number * np.int16(self.answers.sizes[place]) + ranks[:, place]
        return number

    def settings_of(self, ranks: Array) -> Settings:
        """Rows of the causes' ranks as the search takes them."""
        numbers = np.zeros((len(ranks), len(self.inputs)), np.int16)
        if self._plain:
            numbers[:, :-1] = ranks
        else:
            numbers[:] = np.transpose([self.combination(each, ranks) for each in self.inputs])
        numbers -= np.array(self._skipped, np.int16)
        return np.where(
            numbers < 0, np.int16(INACTIVE), numbers + self.firsts[:-1].astype(np.int16)
        )

    def start(self) -> Floats:
        """Probabilities to start from: each state's answer alone, or else one half."""
        settings, weights, firsts = self.sorted_objective
        p = np.full((firsts[-1], weights.shape[1] - 1), 0.5)
        named = settings[:, :-1].max(axis=1, initial=INACTIVE)
        alone = np.flatnonzero((settings[:, :-1] >= 0).sum(axis=1) < 2)
        p[np.where(named < 0, settings[:, -1], named)[alone]] = passing_chances(weights[alone])
        p = inside(p)
        p[firsts[:-1][self.open]] = INACTIVE
        p[-1, 0] *= self.prior[NO_LEAK] == np.inf
        return p

    def fitted(self, tree: Postfix, start: Floats) -> Candidate:
        """A tree at its likeliest probabilities."""
        return Candidate(tree, *fit_tree(tree, start, self.sorted_objective))

    def predicted(self, tree: Postfix, p: Floats) -> Floats:
        """For each level above 0 and each row in the order given, the chance of reaching it."""
        outputs: Floats = predict(tree[None], p[None], self.objective.settings)[0]
        return outputs

    def labels(self) -> list[str]:
        """The name of each input in a tree."""
        causes = self.answers.causes
        labels: list[str] = []
        for members in self.inputs[:-1]:
            label = "+".join(causes[place] for place in members)
            while len(members) > 1 and label in (*causes, *labels):
                label += "+"
            labels.append(label)
        leak = [leak_name(causes), *(causes[place] for place in self.inputs[-1])]
        return [*labels, "+".join(leak)]

    def variables(self, p: Floats) -> list[Variable]:
        """The declared variables, with the inactive states that a model has chosen."""
        variables = {variable.name: variable for variable in self.answers.declared}
        for at in np.flatnonzero(self.open).tolist():
            old = self.answers.variables[self.inputs[at][0]]
            inactive = old.order[p[self.firsts[at] : self.firsts[at + 1], 0].argmin()]
            order = sorted(old.order, key=lambda state: state != inactive)
            variables[old.name] = Variable(old.name, old.states, order)
        return list(variables.values())

    def states_of(self, at: int) -> list[tuple[Any, ...]]:
        """The states of an input's members, for each of its rows of `p`."""
        orders = (self.answers.variables[place].order for place in self.inputs[at])
        return list(product(*orders))[self._skipped[at] :]

    def model(self, tree: Postfix, p: Floats) -> Model:
        """A model from the search's arrays, without a leak that changes nothing."""
        answers, labels = self.answers, self.labels()
        entries = self.entries(distributions_of(p)).tolist()
        given: dict[str, Any] = {}
        for at, (label, members) in enumerate(zip(labels, self.inputs, strict=True)):
            rows = [row for row in range(*self.firsts[at : at + 2]) if p[row, 0] >= 0]
            if len(rows) == 1:
                given[label] = entries[rows[0]]
                continue
            states = self.states_of(at)
            own = {states[row - self.firsts[at]]: entries[row] for row in rows}
            if len(members) == 1 and label != labels[-1]:
                given[label] = {state: entry for (state,), entry in own.items()}
            else:
                given[label] = Joint([answers.causes[place] for place in members], own)
        whole = from_postfix(tree, labels)
        if not self.inputs[-1] and kind_of(tree, p) == NO_LEAK:
            del given[labels[-1]]
            whole = whole.restrict(given)
        leak = labels[-1] if labels[-1] in given else None
        return Model(whole, given, leak, effect=answers.effect, variables=self.variables(p))

    def entries(self, by_rank: Floats) -> Floats:
        """Figures for each level as a model lists them, or for a binary effect the active one's."""
        ranks = self.answers.effect.ranks
        return by_rank[..., 1] if len(ranks) == 2 else by_rank[..., list(ranks)]

    @cached_property
    def _order(self) -> Array:
        """Rows that leave the same levels at 0 stand together, which makes the cost quick."""
        return np.lexsort((*self.answers.ranks.T, *(self.answers.distributions > 0).T))


def reaching(weights: Floats) -> Floats:
    """The weight of each level and all above it, along the last axis."""
    return weights[..., ::-1].cumsum(axis=-1)[..., ::-1]


def passing_chances(weights: Floats) -> Floats:
    """From weights on the levels, the chance of passing each once it is reached."""
    reached = reaching(weights)
    halves = np.full(reached[..., 1:].shape, 0.5)
    chances: Floats = np.divide(
        reached[..., 1:], reached[..., :-1], halves, where=reached[..., :-1] > 0
    )
    return chances


def distributions_of(p: Floats) -> Floats:
    """The inverse of `passing_chances`.

    >>> distributions_of(passing_chances(np.array([2, 1, 1]))).tolist()
    [0.5, 0.25, 0.25]
    """
    ones = np.ones((*p.shape[:-1], 1))
    reached = np.concatenate([ones, p.cumprod(axis=-1)], axis=-1)
    chances: Floats = reached * np.concatenate([1 - p, ones], axis=-1)
    return chances
