"""The closed form of the noisy models' evidence and moments: a sum of positive terms.

With the cause, a hit has probability w0 + (1-w0)*w1 and a miss (1-w0)*(1-w1). Expand the first
binomially, with k the number of hits that are owed to the cause alone. Then each term integrates to

    C(hits1, k) * B(hits - k + 1, misses + k + 1) * B(k + 1, misses1 + 1),

where `hits` and `misses` count both groups. The ratio of neighbouring terms is a small fraction.
Sums here are relative to B(hits + 1, misses + 1), which is the evidence for no link.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from more_itertools import chunked

from ninand_sym.learning.models import Cells
from ninand_sym.learning.priors import Tilt

# Python adds this many terms in a few milliseconds, and Numba takes half a second to load.
_MAX_INTERPRETED = 30_000
_BIG = 2.0**256  # a power of 2, so that rescaling by it is exact
_LOG_BIG = math.log(_BIG)
_SPENT = 1e-290  # a term this small is far past the peak, and about to underflow
_UNREDUCED = 256  # terms between reductions to lowest terms, which cancel most of the digits


class Scaled(NamedTuple):
    """The number exp(rest) * _BIG**scale. Two of them divide with no loss of digits."""

    rest: float
    scale: int

    def log(self) -> float:
        """The number's log."""
        return self.rest + self.scale * _LOG_BIG

    def over(self, other: "Scaled") -> float:
        """The quotient by another."""
        return math.exp(self.rest - other.rest + (self.scale - other.scale) * _LOG_BIG)


def log_beta(x: float, y: float) -> float:
    """The log of the Beta function, without loading SciPy."""
    return math.lgamma(x) + math.lgamma(y) - math.lgamma(x + y)


def beta_sum(tally: Cells, tilt: Tilt, w1_power: int = 0, complement_power: int = 0) -> Scaled:
    """The integral of likelihood * tilt * w1**w1_power * (1-w1)**complement_power.

    `w1_power` is 0 or 1.
    """
    hits0, misses0, hits1, misses1 = tally
    x, y = 1.0 + w1_power, 1.0 + misses1 + complement_power
    shape = (float(hits0 + hits1), float(misses0 + misses1), float(hits1), x, y)
    first = 1 / (y * (y + 1) if w1_power else y)  # B(x, y)
    level, along_w0, along_w1 = tilt
    if along_w0 or along_w1:
        from ninand_sym.learning.integrals.kummer import tilt_ratios

        log_first_tilt, ratios = tilt_ratios(*shape, along_w0, along_w1)
        level += log_first_tilt
        total, scale = _compiled()(*shape, ratios)
    else:
        total, scale = (_add_terms if hits1 <= _MAX_INTERPRETED else _compiled())(*shape, None)
    return Scaled(level + math.log(first * total), scale)


def _add_terms(
    hits: float, misses: float, last: float, x: float, y: float, tilt_ratios: Any
) -> tuple[float, int]:
    """The sum of the terms for k up to `last`, with the first as 1. Their w1 part is B(k+x, y)."""
    term = total = 1.0
    scale, k, moment = 0, 0.0, x > 1.0
    upper, lower = misses + 1.0, x + y
    while k < last:
        term *= (last - k) * (upper + k) / ((hits - k) * (lower + k))
        if moment:
            term *= (x + k) / (1.0 + k)
        if tilt_ratios is not None:
            term *= tilt_ratios[int(k)]
        total += term
        if term > _BIG:
            term, total, scale = term / _BIG, total / _BIG, scale + 1
        elif term < _SPENT:
            break
        k += 1.0
    return total, scale


@cache
def _compiled() -> Callable[..., tuple[float, int]]:
    from ninand_sym.kernels import kernel

    return kernel(_add_terms)


def exact_beta_sum(tally: Cells) -> Fraction:
    """The sum with no tilt, by Horner's rule in whole numbers.

    >>> exact_beta_sum(Cells(0, 8, 8, 0))
    Fraction(24309, 8)
    """
    hits0, misses0, hits1, misses1 = tally
    total = Fraction(1)
    for steps in chunked(reversed(range(hits1)), _UNREDUCED):
        offset, slope, bottom = 0, 1, 1  # the steps take t to (offset + slope * t) / bottom
        for k in steps:
            top = (hits1 - k) * (misses0 + misses1 + k + 1)
            bottom *= (hits0 + hits1 - k) * (misses1 + k + 2)
            offset, slope = bottom + top * offset, top * slope
        total = (Fraction(offset, slope) + total) * Fraction(slope, bottom)
    return total / (misses1 + 1)
