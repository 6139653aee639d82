"""What each predictor says of a table, and the straight line from it to people's ratings."""

from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ninand_sym.arrays import Floats
from ninand_sym.learning.contingency import Contingency
from ninand_sym.learning.integrals.quadrature import summit
from ninand_sym.learning.judgments import Judgment
from ninand_sym.learning.models import SIDES

PREDICTORS = ("delta_p", "power", "support", "strength", "chi_square")

_UNBOUNDED = ("support", "chi_square")  # these are raised to a power, gamma, before the line
_GAMMAS = np.geomspace(0.01, 10, 61)  # steps of 12%, within which r has at most one peak
_DECIMALS = 10  # of a predictor: a small gamma would blow up the rounding error in a support of 0
_FEWEST_TABLES = 3  # two always correlate perfectly
_FEWEST_RESAMPLED = 5  # of fewer, many resamples have just two tables
_STEADY = 500  # tables, past which a resample gains so little by its own gamma that fewer are tried
_TAILS = (0.025, 0.975)
_DRAWS_AT_ONCE = 2**20
_CONSTANT = 1e-12  # a variance below this share of the mean square is rounding error

Interval = tuple[float, float]


@lru_cache(maxsize=1024)  # many participants rate one table, and fractions are slow
def classical(data: Contingency, direction: str) -> tuple[Fraction | None, ...]:
    """Delta-P, power and chi-square, each positive in a question's direction, or None."""
    delta_p, power = data.delta_p, data.power
    chi_square = (data.chi_square or 0) * delta_p / abs(delta_p) if delta_p else delta_p
    if power is None and delta_p is not None and direction in SIDES:
        # Both rates are 0, or both 1. A cause with room to act in this direction has a power of 0.
        had_room = (data.without_cause[0] == 0) == (direction == "generative")
        power = delta_p if had_room else None
    return tuple(-x if x and direction == "preventive" else x for x in (delta_p, power, chi_square))


def predictor_values(judgment: Judgment, direction: str) -> tuple[Any, ...]:
    """What each of `PREDICTORS` answers to a question, or None where it is undefined."""
    delta_p, power, chi_square = classical(judgment.data, direction)
    if direction in SIDES:
        side = SIDES.index(direction)
        return delta_p, power, judgment.supports[side], judgment.strengths[side].mean, chi_square
    return delta_p, power, judgment.signed_support(), judgment.signed_strength(), chi_square


class Line(NamedTuple):
    """The least-squares line from a predictor to the ratings."""

    r: float
    gamma: float | None
    rmse: float
    fitted: Floats


def fitted_line(predictor: str, values: Floats, ratings: Floats) -> Line | None:
    """The line, at the gamma that makes r highest. There is none if too little varies."""
    if len(values) < _FEWEST_TABLES or not np.ptp(values.round(_DECIMALS)) or not np.ptp(ratings):
        return None

    def r(gammas: Floats) -> Floats:
        each, _ = _scores(_terms(_powers(values, gammas), ratings).mean(axis=0, keepdims=True))
        return np.where(np.isnan(each[0]), -1.0, each[0])

    gamma = None
    if predictor in _UNBOUNDED:
        gamma, _ = summit(r, _GAMMAS, int(r(_GAMMAS).argmax()), noise=0)
    exponent = np.array([gamma or 1.0])
    x, unit = _powers(values, exponent), np.abs(ratings).max()
    fitted = (ratings / unit).mean() + x @ np.linalg.lstsq(x, ratings / unit)[0]
    rmse = unit * np.sqrt(np.mean((fitted - ratings / unit) ** 2))
    return Line(float(r(exponent)[0]), gamma, float(rmse), unit * fitted)


def intervals(
    line: Line, values: Floats, ratings: Floats, resamples: int, rng: np.random.Generator
) -> tuple[Interval, Interval] | tuple[None, None]:
    """The 95% percentile intervals of r and RMSE, with the line and gamma fitted anew each time."""
    if len(values) < _FEWEST_RESAMPLED:
        return None, None
    tried = _GAMMAS[:: 1 + len(values) // _STEADY]
    gammas = np.append(tried, line.gamma) if line.gamma else np.ones(1)
    terms, size = _terms(_powers(values, gammas), ratings), len(values)
    found = [np.zeros((2, 0))]
    step = max(_DRAWS_AT_ONCE // size, 1)
    for start in range(0, resamples, step):
        rows = min(step, resamples - start)
        draws = rng.integers(size, size=(rows, size)) + size * np.arange(rows)[:, None]
        counts = np.bincount(draws.ravel(), minlength=rows * size).reshape(rows, size)
        each, spread = _scores(counts / size @ terms)
        r = np.fmax.reduce(each, axis=1)
        rmse = np.abs(ratings).max() * spread * np.sqrt(1 - r**2)
        found.append(np.array([r, rmse])[:, ~np.isnan(r)])
    scores = np.hstack(found)
    if not scores.size:
        return None, None
    (r_low, rmse_low), (r_high, rmse_high) = np.quantile(scores, _TAILS, axis=1).tolist()
    return (r_low, r_high), (rmse_low, rmse_high)


def _powers(values: Floats, gammas: Floats) -> Floats:
    """A centred column of sign(x)*|x|**gamma for each gamma."""
    values = values.round(_DECIMALS)[:, None]
    powers: Floats = np.sign(values) * (np.abs(values) / np.abs(values).max()) ** gammas
    powers -= powers.mean(axis=0)
    return powers


def _terms(x: Floats, ratings: Floats) -> Floats:
    """For each table, what r needs the means of: y, y*y, then x, x*x and x*y for each column."""
    y = ratings[:, None] / np.abs(ratings).max()
    y = y - y.mean()
    return np.hstack([y, y**2, x, x**2, x * y])


def _scores(means: Floats) -> tuple[Floats, Floats]:
    """For each row of the terms' means, r with each column (NaN if undefined), and the sd of y."""

    def variance(mean: Floats, square: Floats) -> Floats:
        spread = square - mean**2
        return np.where(spread > _CONSTANT * square, spread, np.nan)

    y, yy = np.hsplit(means[:, :2], 2)
    x, xx, xy = np.hsplit(means[:, 2:], 3)
    r = np.clip((xy - x * y) / np.sqrt(variance(x, xx) * variance(y, yy)), -1, 1)
    return r, np.sqrt(variance(y, yy)[:, 0])
