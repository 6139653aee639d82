"""`compress`: the nearest model to a conditional probability table."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from heapq import merge
from typing import Any

import numpy as np

from ninand_sym.acquire.joints import relaxations
from ninand_sym.acquire.problem import Candidate, Problem, distributions_of, passing_chances
from ninand_sym.acquire.sources import answers_of_cpt
from ninand_sym.arrays import INACTIVE, Floats
from ninand_sym.errors import InputError, option, whole_number
from ninand_sym.model.cpts import given_cpt
from ninand_sym.model.model import Model
from ninand_sym.model.probabilities import checked_probability
from ninand_sym.model.variables import States
from ninand_sym.search.evaluation import level_chances
from ninand_sym.search.fitting import inside
from ninand_sym.search.local import Budget, Search
from ninand_sym.search.prior import NO_LEAK, kind_of, leak_prior
from ninand_sym.trees.postfix import RIF, UDM, one_gate

MAX_COMPRESSED = 1 << 20  # cells

_SEARCH_WEIGHT = 1e4  # of a row: the prior then hardly matters, and fits still end in few steps
_FINAL_WEIGHT = 1e12  # so that no entry of the table is too small to count
_TRACE = 1e-3  # a fit only approaches a leak of 0, so one below this is tried at 0
# Chains seldom change an inactive state, so many short ones from random states do best.
_RUNS, _STAGES = Budget(150_000, 1, 10), 2


@dataclass(frozen=True, repr=False)
class Compression:
    """A model in place of a table, and how near it is.

    Attributes
    ----------
    model : Model
        It has the table's variables, with their states as the table lists them.
    divergence : float
        The mean Kullback-Leibler divergence of a row, in nats.
    error : float
        The largest difference in a cell.
    parameters : int
        The model's free probabilities.
    table_parameters : int
        The table's.
    baseline : Compression or None
        The same result for the better of noisy-MAX and noisy-MIN, which has no baseline itself.

    Examples
    --------
    >>> small = compress([[[1, 0], [0.5, 0.5]], [[0.2, 0.8], [0.6, 0.4]]])
    >>> small.parameters, small.table_parameters, small.error < 1e-9
    (2, 4, True)
    """

    model: Model
    divergence: float
    error: float
    parameters: int
    table_parameters: int
    baseline: Compression | None = None

    def to_dict(self) -> dict[str, Any]:
        """Give the result as JSON's types.

        Returns
        -------
        dict
            The keys of a stored model, and the other attributes.
        """
        figures = {name: value for name, value in vars(self).items() if name != "model"}
        return (
            self.model.to_dict() | figures | {"baseline": self.baseline and self.baseline.to_dict()}
        )

    def __repr__(self) -> str:
        return (
            f"<Compression to {self.model.tree}: {self.parameters:,} of {self.table_parameters:,} "
            f"parameters, divergence {self.divergence:.3g}, error {self.error:.3g}>"
        )


def compress(
    cpt: Any,
    *,
    causes: Iterable[str] | None = None,
    states: States | None = None,
    tolerance: float | None = None,
    max_parameters: int | None = None,
) -> Compression:
    """Find a model near to any table: its tree, the leak's place, and each cause's inactive state.

    The search is local, so a nearer model may exist. The result is never further than noisy-MAX or
    noisy-MIN, and never gives 0 to what the table allows, down to a float's precision of 1e-16.

    Parameters
    ----------
    cpt : TabularCPD, pyAgrum tensor or array
        An array is like that of `Model.distributions`. It may have up to 2^20 cells.
    causes : list of str, optional
        The names of an array's axes, in order. Those are `c1`, `c2`, ... by default.
    states : mapping, optional
        For any variable, its states from the inactive one up. That fixes a cause's inactive state.
        The effect's levels otherwise go by their names if those tell, and else as they are listed.
    tolerance : float, optional
        The largest `error` to allow. Causes are joined until the model is within it.
    max_parameters : int, optional
        Join causes only up to this many parameters. If that is not enough, the result is the
        nearest tree, whose `error` is above the tolerance.

    Returns
    -------
    Compression
        The `model`, how near it is, and the `baseline` to judge that by.

    Examples
    --------
    >>> xor = [[[1, 0], [0, 1]], [[0, 1], [1, 0]]]
    >>> print(compress(xor, causes=["a", "b"], tolerance=0.01).model.tree)
    "a+b"
    """
    if tolerance is not None:
        tolerance = float(checked_probability(tolerance, option("tolerance")))
    most = (
        math.inf
        if max_parameters is None
        else whole_number(max_parameters, option("max_parameters"), 0)
    )
    given = given_cpt(cpt, causes, states)
    if given.table.size > MAX_COMPRESSED:
        raise InputError(
            f"the table has {given.table.size:,} cells, and the limit is {MAX_COMPRESSED:,}"
        )
    fixed = set(map(str, states or ()))
    unordered = tuple(cause.name for cause in given.causes if cause.name not in fixed)
    answers = answers_of_cpt(given._replace(unordered=unordered))
    largest_first = sorted(range(len(answers.causes)), key=lambda place: -answers.sizes[place])
    inputs = [*((place,) for place in largest_first), ()]  # which makes each step of a fit quick
    problem = Problem(answers, np.full(len(answers), _SEARCH_WEIGHT), inputs)
    usual, best = _searched(problem)
    baseline = _measured(problem, usual)
    found = baseline if best is usual else _measured(problem, best)
    if found.divergence > baseline.divergence:
        found, best = baseline, usual
    if tolerance is not None and found.error > tolerance:
        size = found.table_parameters
        joined = _joined(problem, best, tolerance, int(min(most, size - 1)))
        found = joined or (_whole(problem) if most >= size else found)
    return replace(found, baseline=baseline)


def _joined(problem: Problem, best: Candidate, tolerance: float, most: int) -> Compression | None:
    """The smallest model within the tolerance on two ways of joining causes, if any is.

    Odd inactive states can mimic causes that act jointly, and then lead astray. So one way starts
    from the nearest tree, and the other from the nearest with the states in their own order.
    """
    plain = Problem(replace(problem.answers, unordered=()), problem.cases, problem.inputs)
    ways = relaxations(problem, best), relaxations(plain, _searched(plain)[1])
    for step in merge(*ways, key=lambda step: np.count_nonzero(step[1].p >= 0)):
        found = _measured(*step)
        if found.parameters > most + step[1].p.shape[1]:  # a later one may do without the leak
            break
        if found.error <= tolerance and found.parameters <= most:
            return found
    return None


def _searched(problem: Problem) -> tuple[Candidate, Candidate]:
    """The better of noisy-MAX and noisy-MIN, and the best tree found from both and from chains."""
    objective, n = problem.sorted_objective, len(problem.inputs) - 1
    prior, starts = leak_prior(n, zero=False, above_zero=True), []
    for gate in (RIF, UDM):
        search = Search(objective, prior, one_gate(n + 1, gate)[None], _start(problem, gate)[None])
        search.settle()
        starts.append(search.best)
    starts.sort(key=lambda fit: fit.cost)
    trees, ps = np.array([fit.tree for fit in starts]), np.array([fit.p for fit in starts])
    search = Search(objective, prior, trees, ps)
    search.near_enough = 2 * search.best.p.size  # all that the prior can cost
    search.look_widely()
    for start in starts:
        if not search.exact():
            search.climb(start)
    if not search.exact():
        search.widen(_RUNS, _STAGES)
    usual = Candidate(*starts[0][:3])
    nearest = min(search.fits.values(), key=lambda fit: fit.cost)
    return usual, usual if nearest.cost > usual.cost - 1 else Candidate(*nearest[:3])


def _start(problem: Problem, gate: int) -> Floats:
    """One gate's model, in which the inactive states are those with the least effect, or most."""
    settings, weights, firsts = problem.sorted_objective
    totals = np.zeros((firsts[-1] + 1, weights.shape[1]))
    for column in settings.T:
        np.add.at(totals, column, weights)
    p = inside(passing_chances(totals[:-1]))
    heights = distributions_of(p) @ np.arange(weights.shape[1]) * (1 if gate == RIF else -1)
    for at in np.flatnonzero(problem.open):
        p[firsts[at] + heights[firsts[at] : firsts[at + 1]].round(9).argmin()] = INACTIVE
    return p


def _measured(problem: Problem, found: Candidate) -> Compression:
    final = Problem(problem.answers, np.full(len(problem.cases), _FINAL_WEIGHT), problem.inputs)
    tree, p, cost = final.fitted(found.tree, found.p)
    if not problem.inputs[-1] and 0 < p[-1, 0] < _TRACE:
        start = p.copy()
        start[-1, 0] = 0
        sealed = final.fitted(tree, start)
        if sealed.cost < cost + 1 and final.objective.allows(tree, sealed.p):
            p = sealed.p
    if not final.objective.allows(tree, p):
        p = np.where(p < 0, p, p.clip(1 / _FINAL_WEIGHT, 1 - 1 / _FINAL_WEIGHT))
    table = problem.answers.distributions
    fitted = level_chances(final.predicted(tree, p).T)
    cost = max(float(final.objective.costs(tree[None], p[None])[0]), 0.0)
    no_leak = not problem.inputs[-1] and kind_of(tree, p) == NO_LEAK
    return Compression(
        final.model(tree, p),
        cost / _FINAL_WEIGHT / len(table),
        float(np.abs(fitted - table).max()),
        int((p >= 0).sum()) - no_leak * p.shape[1],
        table.size - len(table),
    )


def _whole(problem: Problem) -> Compression:
    """The table itself, as one group of all the causes and the leak."""
    answers = replace(problem.answers, unordered=())
    whole = Problem(answers, problem.cases, [tuple(range(len(answers.causes)))])
    p = passing_chances(answers.distributions[np.lexsort(answers.ranks.T[::-1])])
    return Compression(whole.model(np.zeros(1, np.int16), p), 0.0, 0.0, p.size, p.size)
