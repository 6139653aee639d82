"""What an exponential prior does to a Beta function: it multiplies it by Kummer's 1F1.

SciPy's `hyp1f1` overflows under a steep prior, so here is its log. Its series takes time in
proportion to the slope, so along a Beta sum each factor comes from its neighbour instead.
"""

import math

import numpy as np

from ninand_sym.arrays import Floats
from ninand_sym.kernels import kernel, subkernel

_BIG = 2.0**256  # a power of 2, so that rescaling by it is exact


@kernel
def log_kummer(x: float, y: float, slope: float) -> float:
    """The log of 1F1(x; x+y; slope), which is the mean of exp(slope * w) for w ~ Beta(x, y)."""
    log_factor = 0.0
    if slope < 0:  # Kummer's transformation, w -> 1 - w, keeps every term positive
        x, y, log_factor, slope = y, x, slope, -slope
    term = total = 1.0
    j = 0.0
    while True:
        while 1e-17 * total < term < _BIG:
            term *= (x + j) * slope / ((x + y + j) * (j + 1))
            total += term
            j += 1
        if term < _BIG:
            return log_factor + math.log(total)
        # Rescaling inside the inner loop would double its time.
        term, total, log_factor = term / _BIG, total / _BIG, log_factor + math.log(_BIG)


@kernel
def tilt_ratios(
    hits: float, misses: float, last: float, x: float, y: float, along_w0: float, along_w1: float
) -> tuple[float, Floats]:
    """The log of the factor on a Beta sum's first term, and each later factor over the previous.

    Term k has w0 ~ Beta(hits + 1 - k, misses + 1 + k) and w1 ~ Beta(x + k, y).
    """
    ratios = np.ones(int(last))
    if last and along_w0:
        _tilt_background(ratios, hits + 1, misses + 1, along_w0)
    if last and along_w1:
        _tilt_cause(ratios, x, y, along_w1)
    return log_kummer(hits + 1, misses + 1, along_w0) + log_kummer(x, y, along_w1), ratios


@subkernel
def _tilt_background(ratios: Floats, x: float, y: float, slope: float) -> None:
    """Multiply each ratio by M(k+1) / M(k), where M(k) is the factor of Beta(x - k, y + k).

    Integration by parts gives  (y+k) M(k+1) = (x-k) M(k-1) + (y - x + 2k - slope) M(k).
    Going outward from the k at which that last bracket changes sign, nothing is subtracted.
    """
    start = min(max(int((x - y + slope) / 2), 0), len(ratios) - 1)
    after = log_kummer(x - start - 1, y + start + 1, slope)
    middle = math.exp(after - log_kummer(x - start, y + start, slope))
    ratios[start] *= middle
    ratio = middle
    for k in range(start + 1, len(ratios)):
        ratio = ((x - k) / ratio + (y - x + 2 * k - slope)) / (y + k)
        ratios[k] *= ratio
    ratio = middle
    for k in range(start, 0, -1):
        ratio = (x - k) / ((y + k) * ratio - (y - x + 2 * k - slope))
        ratios[k - 1] *= ratio


@subkernel
def _tilt_cause(ratios: Floats, x: float, y: float, slope: float) -> None:
    """Multiply each ratio by M(k+1) / M(k), where M(k) is the factor of Beta(x + k, y).

    Integration by parts gives the tilted mean of w as  m(k) = (x+k) / (x+y+k - slope (1-m(k+1))).
    Going down, that damps an error while k is at least |slope|. Below, each factor has its series.
    """
    steep = min(int(abs(slope)), len(ratios))
    log_factor = log_kummer(x, y, slope)
    for k in range(steep):
        previous, log_factor = log_factor, log_kummer(x + k + 1, y, slope)
        ratios[k] *= math.exp(log_factor - previous)
    if steep == len(ratios):
        return
    top = x + len(ratios)
    mean = top / (top + y) * math.exp(log_kummer(top + 1, y, slope) - log_kummer(top, y, slope))
    for k in range(len(ratios) - 1, steep - 1, -1):
        lower = x + y + k - slope * (1 - mean)
        mean = (x + k) / lower
        ratios[k] *= (x + y + k) / lower
