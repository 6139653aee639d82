"""The likelihood of w1 alone, and the posterior's density, modes and intervals that it gives.

To integrate out the background, let w0 = span * u, where span is 1 in a noisy model and 1 - w1 in a
linear one. Then u runs from 0 to 1, and in both models a hit with the cause has probability
w1 + (1-w1)*u. The integrand is log-concave in u, so one Gauss-Legendre rule on each side of its
peak is enough.
"""

import math
from abc import ABC, abstractmethod
from functools import partial
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from ninand_sym.arrays import Floats
from ninand_sym.errors import InputError, brief
from ninand_sym.kernels import empty, inlined, kernel, subkernel
from ninand_sym.learning.contingency import Contingency
from ninand_sym.learning.integrals.quadrature import (
    LogFunction,
    Panels,
    joined,
    peaks,
    resolve,
    rounding,
)
from ninand_sym.learning.models import CausalModel, Cells
from ninand_sym.learning.priors import FLAT, Prior, Tilt, with_link

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)
_NEGLIGIBLE = 38.0  # how far the log of the integrand falls before the rule stops
_PEAK_STEP = 1e-11  # the peak is found to this, far within its width at the largest table
_QUANTILE_STEP = 1e-15  # a few of the smallest steps that a float near 1 can take


class Density(ABC):
    """The posterior of (w0, w1) under Graph 1.

    Its panels are in a variable from 0 to 1, which is w1 itself unless `_warp` says otherwise.
    """

    _panels: Panels  # with a total of 1
    _noise: float  # in the log of the density

    def marginal(self, w1: ArrayLike) -> Floats:
        """The density of w1."""
        w1 = _strengths(w1)
        inside = np.clip(w1, 0, 1)
        logs = self._log_marginal(inside.ravel()).reshape(w1.shape)
        density: Floats = np.exp(logs) * (w1 == inside)
        return density

    def joint(self, w0: ArrayLike, w1: ArrayLike) -> Floats:
        """The density of both strengths, which is 0 outside the model's region."""
        w0, w1 = np.broadcast_arrays(_strengths(w0), _strengths(w1))
        inside0, inside1 = np.clip(w0, 0, 1), np.clip(w1, 0, 1)
        with np.errstate(divide="ignore"):
            logs = self._log_joint(inside0, inside1)
        return np.exp(np.where((w0 == inside0) & (w1 == inside1), logs, -np.inf))

    def moment(self, w1_power: int, complement_power: int) -> float:
        """The mean of w1**w1_power * (1-w1)**complement_power."""
        w1 = self._warp(self._panels.nodes)
        weighted = self._panels.integral(w1**w1_power * (1 - w1) ** complement_power)
        return weighted / self._panels.integral(np.ones_like(w1))

    def modes(self) -> tuple[float, ...]:
        """Every local maximum of the density of w1, the highest first."""
        grid = np.unique(self._warp(self._panels.nodes))
        return tuple(peaks(self._log_marginal, grid, self._noise))

    def cdf(self, w1: ArrayLike) -> Floats:
        """The probability of a strength of at most w1."""
        places = self._unwarp(np.clip(_strengths(w1), 0, 1))
        below = self._panels.antiderivative()
        none, whole = below(0), below(1)
        areas = np.reshape([below(place) for place in places.ravel()], places.shape)
        shares: Floats = np.clip((areas - none) / (whole - none), 0, 1)
        return shares

    def interval(self, mass: float) -> tuple[float, float]:
        """The ends of the credible interval with equal tails."""
        from scipy.optimize import brentq

        if not (isinstance(mass, Real) and 0 < mass < 1):
            raise InputError(
                f"an interval's mass, such as 0.95, must be between 0 and 1, not {brief(mass)}"
            )
        below = self._panels.antiderivative()
        none, whole = below(0), below(1)

        def quantile(share: float) -> float:
            wanted = min(none + share * (whole - none), whole)
            place = brentq(lambda x: below(x) - wanted, 0, 1, xtol=_QUANTILE_STEP, maxiter=500)
            return float(self._warp(np.array(place)))

        return quantile((1 - mass) / 2), quantile((1 + mass) / 2)

    def _warp(self, places: Floats) -> Floats:
        return places

    def _unwarp(self, w1: Floats) -> Floats:
        return w1

    @abstractmethod
    def _log_marginal(self, w1: Floats) -> Floats: ...

    @abstractmethod
    def _log_joint(self, w0: Floats, w1: Floats) -> Floats: ...


class TiltedDensity(Density):
    """That of a named model, under a prior that is a sum of exponentials."""

    def __init__(self, data: Contingency, model: CausalModel, prior: Prior) -> None:
        self._model, self._tally = model, model.tally(data)
        self._tilts = with_link(prior, model.preventive)
        # The prior's terms may peak in different places, so each has panels of its own.
        whole = joined(*(marginal_panels(self._tally, model.linear, t) for t in self._tilts))
        self._log_total = whole.log_total()
        self._panels = Panels(whole.nodes, whole.logs - self._log_total)
        self._noise = 10 * rounding(sum(self._tally) + round(prior.alpha))

    def _log_marginal(self, w1: Floats) -> Floats:
        terms = [log_marginal(self._tally, self._model.linear, t)(w1) for t in self._tilts]
        logs: Floats = np.logaddexp.reduce(terms) - self._log_total
        return logs

    def _log_joint(self, w0: Floats, w1: Floats) -> Floats:
        w0 = 1 - w0 if self._model.preventive else w0
        rate = w0 + w1 * (1 if self._model.linear else 1 - w0)
        logs = np.logaddexp.reduce([level + s0 * w0 + s1 * w1 for level, s0, s1 in self._tilts])
        for count, chance in zip(self._tally, (w0, 1 - w0, rate, 1 - rate), strict=True):
            if count:
                logs = logs + count * np.log(np.clip(chance, 0, 1))
        return np.where(rate <= 1 + 1e-15, logs - self._log_total, -np.inf)


def _strengths(values: ArrayLike) -> Floats:
    try:
        strengths = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        strengths = np.array(np.nan)
    if not np.isfinite(strengths).all():
        raise InputError(f"a strength must be a finite number, not {brief(values)}")
    return strengths


def log_marginal(tally: Cells, linear: bool, tilt: Tilt = FLAT) -> LogFunction:
    """The log of the integral over w0 of likelihood * tilt, as a function of w1."""
    a, f0, b, f1 = map(float, tally)
    return partial(_log_marginals, (a, f0, b, f1), linear, tuple(tilt))


def marginal_panels(tally: Cells, linear: bool, tilt: Tilt = FLAT) -> Panels:
    """That function, resolved for w1 from 0 to 1."""
    return resolve(log_marginal(tally, linear, tilt), sum(tally))


@kernel
def _log_marginals(
    tally: tuple[float, float, float, float], linear: bool, tilt: tuple[float, ...], w1s: Floats
) -> Floats:
    hits0, _, _, misses1 = tally
    level, along_w0, along_w1 = tilt
    logs = empty(len(w1s))
    for i, w1 in enumerate(w1s):
        span = 1 - w1 if linear else 1.0
        logs[i] = level + along_w1 * w1 + _log_integral(tally, w1, span, along_w0 * span)
        complements = misses1 + (hits0 + 1 if linear else 0)  # factors of 1 - w1 that u is free of
        if complements:
            logs[i] += complements * math.log1p(-w1)
    return logs


@subkernel
def _log_integral(
    tally: tuple[float, float, float, float], w1: float, span: float, slope: float
) -> float:
    hits0, misses0, hits1, misses1 = tally
    peak, step = 0.5, 0.25
    while step > _PEAK_STEP:
        gain = hits0 / peak + hits1 * (1 - w1) / (w1 + (1 - w1) * peak) + slope
        loss = misses0 * span / (1 - span * peak) + misses1 / (1 - peak)
        peak += math.copysign(step, gain - loss)
        step /= 2
    top, total = _log_height(peak, tally, w1, span, slope), 0.0
    for side, room in ((-1.0, peak), (1.0, 1 - peak)):
        # The height falls by at least _NEGLIGIBLE within `reach`, or else `reach` is all the room.
        reach = room
        for shrink in (1 / 16, 1 / 2, 5 / 6):
            while (
                top - _log_height(peak + side * reach * shrink, tally, w1, span, slope)
                > _NEGLIGIBLE
            ):
                reach *= shrink
        for j in range(len(_NODES)):
            u = peak + side * reach * (_NODES[j] + 1) / 2
            total += (
                reach / 2 * _WEIGHTS[j] * math.exp(_log_height(u, tally, w1, span, slope) - top)
            )
    return top + math.log(total)


@inlined
def _log_height(
    u: float, tally: tuple[float, float, float, float], w1: float, span: float, slope: float
) -> float:
    hits0, misses0, hits1, misses1 = tally
    without = hits0 * math.log(u) + misses0 * math.log(1 - span * u)
    return without + hits1 * math.log(w1 + (1 - w1) * u) + misses1 * math.log(1 - u) + slope * u
