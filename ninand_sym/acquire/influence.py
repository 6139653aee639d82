"""What each cause does, as far as the answers tell: intervals, and the causes with no effect."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ninand_sym.acquire.likelihood import Likeliest
from ninand_sym.acquire.problem import Candidate, Problem, distributions_of
from ninand_sym.arrays import INACTIVE, Floats
from ninand_sym.search.fitting import fit_each
from ninand_sym.search.prior import ABOVE_ZERO

MASS = 0.95

_INSIDE = 1.92  # half the 95% point of chi-squared: a value that costs less is in the interval
_HALVINGS = 8  # of the way from a probability to 0 or 1, to place an interval's end to 1/256 of it
_SHOWS = 0.005  # the level of the test that a cause has an effect
_ENOUGH_CASES = 50  # with a cause active, below which no effect was to be seen anyway
_IN_DOUBT = 2  # times the bar of that test, which the search's choice of a place can give to noise
_MARGIN = 1e-6  # from 0 and 1, where a refit starts
_TOLERANCE = 1e-3  # of a cost


class Uncertainty(NamedTuple):
    """For each row of `p` and each level, its probability's standard error and interval."""

    error: Floats
    low: Floats
    high: Floats


def uncertainty_of(likeliest: Likeliest, idle: list[int]) -> Uncertainty:
    """The posterior's spread over all trees, with intervals widened toward 0 and 1.

    A leak too rare to be seen can silence a cause, so an `idle` input may have any probability.
    """
    p = likeliest.best.p
    draws = likeliest.posterior.draws()
    if (alike := ((draws < 0) == (p < 0)).all(axis=(1, 2))).any():  # in their inactive states
        draws = draws[alike]
    chances = distributions_of(draws.clip(0))
    low, high = np.quantile(chances, [(1 - MASS) / 2, (1 + MASS) / 2], axis=0)
    ends = np.concatenate([[low, high], distributions_of(_furthest(likeliest).clip(0))])
    low, high, problem = ends.min(axis=0), ends.max(axis=0), likeliest.problem
    for at in idle if problem.prior[ABOVE_ZERO] < np.inf else ():
        own = slice(*problem.firsts[at : at + 2])
        low[own], high[own] = 0, 1
    return Uncertainty(chances.std(axis=0), low, high)


def _furthest(likeliest: Likeliest) -> Floats:
    """The best model, then the same with each probability in turn as near 0 or 1 as it may be.

    A uniform prior pulls toward one half, so the posterior alone would often miss a rare event.
    """
    tree, p, cost = likeliest.best
    states, levels = np.nonzero(p >= 0)
    trees, ps = np.tile(tree, (len(states), 1)), np.tile(p, (len(states), 1, 1))
    moved, near = (np.arange(len(states)), states, levels), p[states, levels]
    ps[moved] = far = near.round()
    for _ in range(_HALVINGS):
        allowed = likeliest.search.objective.costs(trees, ps) < cost + _INSIDE
        near, far = np.where(allowed, ps[moved], near), np.where(allowed, far, ps[moved])
        ps[moved] = (near + far) / 2
    ps[moved] = near
    return np.concatenate([p[None], ps])


def idle_inputs(problem: Problem, found: Candidate) -> list[int]:
    """The inputs without which the tree fits about as well.

    Columns of noise can prop each other up. So all that are in doubt go at once, and come back one
    by one if they gain enough, the best first. Of two copies of a column, one thus stays.
    """
    from scipy.special import chdtri

    objective, (tree, p, cost) = problem.sorted_objective, found
    seen = objective.weights.sum(axis=1) @ (
        (objective.settings >= 0) & (p[objective.settings, 0] >= 0)
    )
    start = np.where(p < 0, p, p.clip(_MARGIN * p[p > 0].min(initial=1), 1 - _MARGIN))
    start[-1, 0] *= p[-1, 0] > 0

    def without(inputs: set[int], to_beat: float) -> float:
        """The cost of the tree, refitted as if these inputs were never active."""
        settings = objective.settings.copy()
        settings[:, list(inputs)] = INACTIVE
        fewer = objective._replace(settings=settings)
        return float(fit_each(tree[None], start[None], fewer, 0.0, _TOLERANCE, to_beat)[1][0])

    bars = {
        at: chdtri((p[first:last] >= 0).sum(), _SHOWS) / 2
        for at, (first, last) in enumerate(pairwise(problem.firsts[:-1]))
        if seen[at] >= _ENOUGH_CASES
    }
    limits = {at: cost + _IN_DOUBT * bar for at, bar in bars.items()}
    idle = {at for at, limit in limits.items() if without({at}, limit) < limit}
    if not idle:
        return []
    cost, alone = without(idle, np.inf), {at: without(idle - {at}, np.inf) for at in idle}
    for at in sorted(idle, key=lambda at: (alone[at], at)):
        if (
            alone[at] < cost - bars[at]
            and (with_it := without(idle - {at}, cost)) < cost - bars[at]
        ):
            idle, cost = idle - {at}, with_it
    # What is left must not matter even all together, as when two causes act only as a pair.
    return sorted(idle) if cost < found.cost + _IN_DOUBT * sum(bars[at] for at in idle) else []
