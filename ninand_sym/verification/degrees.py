"""Degree sequences, which split the exhaustive check into groups.

A cause's degree is the number of causes that it undermines. Equal codes have equal degrees, so
codes with different degree sequences need no comparing. A sequence is kept as a *census*: an
integer whose hex digit d is the number of causes of degree d.
"""

from bisect import bisect_left
from functools import cache
from math import comb

import numpy as np

from ninand_sym.arrays import Codes, Integers
from ninand_sym.kernels import inlined, kernel, unrolled
from ninand_sym.trees.patterns import CAUSE, Gate, fold
from ninand_sym.verification.codes import WORD, pair_bit

MOST_CAUSES = 12


def census_of(pattern: str) -> int:
    """The census that all the trees of a shape have.

    >>> hex(census_of("udm(rif(*,*),*)"))
    '0x120'
    """

    def meet(gate: Gate, inputs: list[tuple[int, int]]) -> tuple[int, int]:
        total = sum(size for size, _ in inputs)
        gain = 4 if gate == "udm" else 0  # each cause of another input adds a degree
        return total, sum(census << gain * (total - size) for size, census in inputs)

    return fold(pattern, [(1, 1)] * pattern.count(CAUSE), meet)[1]


def row_counts(n: int, census: int, trees: int) -> Integers:
    """How many of a group's trees have each last row, since relabelling favours none."""
    by_degree = [trees * (census >> 4 * d & 15) // (n * comb(n - 1, d)) for d in range(n)]
    return np.array(by_degree)[_row_degrees(n)]


@cache
def _row_degrees(n: int) -> Integers:
    return np.array([row.bit_count() for row in range(2 ** (n - 1))])


def first_stray(codes: Codes, n: int, census: int, span: range) -> int | None:
    """The index of the first code that lacks this census or is outside `span`, if any.

    `codes` are low words. The higher bits are the same throughout `span`.
    """
    top, lowest = divmod(span.start, 2**WORD)
    # The kernel always counts MOST_CAUSES causes, so that its loop unrolls. The rest have degree 0.
    wanted, width = np.uint64(census + MOST_CAUSES - n), np.uint64(span[-1] - span.start)
    tests = (*_each_cause(n, top), wanted, np.uint64(lowest), width)
    if not _count_strays(codes, *tests):
        return None
    return bisect_left(range(len(codes)), 1, key=lambda i: _count_strays(codes[: i + 1], *tests))


@cache
def _each_cause(n: int, top: int) -> tuple[Codes, Codes]:
    """Each cause's pairs in the low word, and what it adds to a census if none of those is set."""
    pairs = [sum(1 << pair_bit(i, j) for j in range(n) if j != i) for i in range(n)]
    pairs += [0] * (MOST_CAUSES - n)
    least = [16 ** (mask >> WORD & top).bit_count() for mask in pairs]
    return np.array([mask % 2**WORD for mask in pairs], np.uint64), np.array(least, np.uint64)


@inlined
def _bit_count(word: np.uint64) -> np.uint64:
    """The compiler knows this idiom, and makes it one instruction."""
    word -= word >> np.uint64(1) & np.uint64(0x5555555555555555)
    twos = np.uint64(0x3333333333333333)
    word = (word & twos) + (word >> np.uint64(2) & twos)
    word = word + (word >> np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return word * np.uint64(0x0101010101010101) >> np.uint64(56)


@kernel
@unrolled
def _count_strays(
    codes: Codes, pairs: Codes, least: Codes, wanted: np.uint64, lowest: np.uint64, width: np.uint64
) -> int:
    strays = 0
    for i in range(len(codes)):
        census = np.uint64(0)
        for cause in range(MOST_CAUSES):
            census += least[cause] << np.uint64(4) * _bit_count(codes[i] & pairs[cause])
        strays += (census != wanted) | (codes[i] - lowest > width)  # a lower one wraps around
    return strays
