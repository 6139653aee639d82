"""Whether a fitted tree could have produced the answers."""

import numpy as np

from ninand_sym.acquire.problem import passing_chances, reaching
from ninand_sym.arrays import Flags, Floats
from ninand_sym.search.evaluation import level_chances, predict
from ninand_sym.search.objective import Objective
from ninand_sym.trees.postfix import Postfix

_NEAREST = (1e-120, 1 - 1e-15)  # to 0 and 1 that a fitted value is taken to be
_POISSON = 1e9  # beyond this many trials, only the expected number of a rare outcome matters
_CHI_SQUARED = np.array([1.0, 2.0, 8.0])  # the first three cumulants, for one degree of freedom
_MOST_SUMMED = 30  # a row that expects more than this of each outcome is chi-squared
_NUDGE = 1e-5  # of a probability, in proportion, to find a slope


def p_value(tree: Postfix, p: Floats, objective: Objective) -> float:
    """The chance of a fit this bad if the tree were true. `p` is the tree's best fit.

    The deviance is chi-squared only if every row has many cases. So its first three cumulants are
    summed from each row's own binomial distribution, less the share that fitting takes up, and
    matched to a gamma distribution. With a case or two a row the deviance says little, so rows are
    also pooled. A graded effect counts as a binomial row for passing each level that is reached.
    """
    from scipy.special import gammaincc

    settings, weights, _ = objective
    reached = reaching(weights)
    kept = reached[:, :-1] > 0
    trials, effects = reached[:, :-1][kept], reached[:, 1:][kept]

    def passing(p: Floats) -> Floats:
        outputs = predict(tree[None], p[None], settings)[0].T
        return passing_chances(level_chances(outputs))[kept]

    deviance, fitted = 2 * objective.costs(tree[None], p[None])[0], passing(p).clip(*_NEAREST)
    nudges = (np.arange(p.size).reshape(p.shape) == at for at in np.flatnonzero((p > 0) & (p < 1)))
    slopes = np.reshape(
        [fitted - passing(p * (1 - _NUDGE * each)).clip(*_NEAREST) for each in nudges],
        (-1, len(fitted)),
    )
    free = 1 - _leverages(slopes.T * np.sqrt(trials / (fitted * (1 - fitted)))[:, None])
    mean, variance, third = free @ _cumulants(fitted, trials)
    # Even a model with as many probabilities as rows can misfit, as they must stay in [0, 1].
    mean, variance, third = (mean, variance, third) + max(0, 1 - mean) * _CHI_SQUARED
    variance = max(variance, _CHI_SQUARED[1])
    scale = max(third / (2 * variance), 0.5)
    shape = variance / scale**2
    overall = gammaincc(shape, max(0, shape + (deviance - mean) / scale))
    rows, levels = kept.nonzero()
    active = ((settings >= 0) & (p[settings, 0] >= 0))[rows, :-1]
    pools = (
        _pooled(*(each[levels == k] for each in (active, fitted, effects, trials)))
        for k in set(levels)
    )
    return float(min(overall, min(pools) * p.shape[1]))


def _leverages(design: Floats) -> Floats:
    """The share of each row's error that fitting removes. They add up to the free parameters."""
    design = design / np.maximum(np.abs(design).max(axis=0), 1e-300)
    basis, sizes, _ = np.linalg.svd(design, full_matrices=False)
    leverages: Floats = (basis[:, sizes > 100 * _NUDGE * sizes.max(initial=0)] ** 2).sum(axis=1)
    return leverages


def _cumulants(fitted: Floats, trials: Floats) -> Floats:
    """The mean, variance and third cumulant of each row's deviance, were `fitted` the truth.

    The binomial's terms come from their recurrence, many times quicker than from SciPy's pmf.
    """
    from scipy.special import xlogy

    cumulants = np.tile(_CHI_SQUARED, (len(fitted), 1))
    rarer = np.minimum(fitted, 1 - fitted)
    summed = trials * rarer < _MOST_SUMMED
    n = np.minimum(trials[summed], _POISSON)
    q = rarer[summed] * trials[summed] / n
    moments, chance = np.zeros((3, len(q))), np.exp(n * np.log1p(-q))
    for k in range(int(min(3 * _MOST_SUMMED, n.max(initial=0))) + 1):
        others = np.maximum(n - k, 0)
        deviance = 2 * (xlogy(k, k / (n * q)) + xlogy(others, others / (n * (1 - q))))
        moments += [chance * deviance, chance * deviance**2, chance * deviance**3]
        chance *= others / (k + 1) * q / (1 - q)
    first, second, third = moments
    cumulants[summed] = np.transpose(
        [first, second - first**2, third - 3 * first * second + 2 * first**3]
    )
    return cumulants


def _pooled(active: Flags, fitted: Floats, effects: Floats, trials: Floats) -> float:
    """A bound on the chance that any pool of rows is as far from its expected effects.

    The pools are the rows in which two given causes are both active, those in which both are
    inactive, and those with a given number active. Bennett's inequality, times the number of pools,
    is cautious enough to add little to the level of the test.
    """

    def sums(values: Floats) -> Floats:
        def of_pairs(flags: Flags) -> Floats:
            pairs: Floats = ((flags.T * values) @ flags)[np.triu_indices(flags.shape[1])]
            return pairs

        by_size = np.bincount(active.sum(axis=1), values)
        return np.concatenate([of_pairs(active), of_pairs(~active), by_size])

    expected = trials * fitted
    errors = np.abs(sums(effects - expected))
    variances = sums(expected * (1 - fitted)) + 1e-15
    exponents = (variances + errors) * np.log1p(errors / variances) - errors
    return float(2 * len(errors) * np.exp(-exponents.max()))
