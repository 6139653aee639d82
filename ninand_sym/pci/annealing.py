"""Sums over a tree's undermining pairs, and a search by subtree moves for the least such sum."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice

import numpy as np

from ninand_sym.arrays import Floats, Integers
from ninand_sym.kernels import empty, kernel, short_loops, subkernel, zeros
from ninand_sym.trees.postfix import (
    RIF,
    UDM,
    Postfix,
    draw_graft,
    graft,
    one_gate,
    prune,
    starts_of,
)

_MOVES = 60_000  # in all long runs together, unless two need more
_MOST_RUNS = 16  # of each kind
_LONG = (40, 2.0, 0.1)  # a run's moves of each node, and its first and last temperatures
_SHORT = (15, 0.8, 0.07)  # the same for a short run
_NEAR = 0.07  # the share of pairs that a tree may change for short runs to be trusted
_AGREED = 4  # the short runs that must reach the least sum


def annealed(extra: Integers) -> Postfix:
    """A tree with a low sum of `extra[i, j]` over its undermining pairs. Nothing is proven.

    A pci near a tree, with equal weights, is easy: there a few short runs that agree are enough.
    """
    total = partial(pair_sum, weights=extra)
    near = (extra.clip(max=0).sum() + _NEAR * np.abs(extra).sum()) / 2
    short: list[Postfix] = []
    unweighted = len(np.unique(np.abs(extra[extra != 0]))) == 1
    for tree in islice(_runs(extra, *_SHORT), _MOST_RUNS if unweighted else 0):
        short.append(tree)
        sums = list(map(total, short))
        if min(sums) > near:
            break
        if sums.count(min(sums)) == _AGREED:
            return min(short, key=total)
    long = min(max(_MOVES // (_LONG[0] * 2 * len(extra)), 2), _MOST_RUNS)
    return min((*islice(_runs(extra, *_LONG), long), *short), key=total)


def _runs(extra: Integers, sweeps: int, hottest: float, coldest: float) -> Iterator[Postfix]:
    n, rng = len(extra), np.random.default_rng(0)
    typical = float(np.median(np.abs(extra[extra != 0])))
    temperatures = typical * np.geomspace(hottest, coldest, sweeps * 2 * n)
    for gate in cycle((RIF, UDM)):
        yield _anneal(one_gate(n, gate), extra, temperatures, rng.random((len(temperatures), 2)))


@kernel
@short_loops
def pair_sum(tree: Postfix, weights: Integers) -> int:
    """The sum of `weights[i, j]` over the pairs that meet at a direct gate."""
    starts, total = starts_of(tree), 0
    for node in range(len(tree)):
        if tree[node] == ~UDM:
            for i in tree[starts[node] : starts[node - 1]]:
                for j in tree[starts[node - 1] : node]:
                    if i >= 0 and j >= 0:
                        total += weights[i, j]
    return total


@subkernel
def graft_sums(rest: Postfix, branch: Postfix, weights: Integers) -> Integers:
    """For each place and gate, the part of `pair_sum` from pairs between branch and rest."""
    starts = starts_of(rest)
    pulls = zeros(len(rest), np.int64)  # the weight between the branch and each subtree
    for node in range(len(rest)):
        if rest[node] < 0:
            pulls[node] = pulls[node - 1] + pulls[starts[node - 1] - 1]
        else:
            for cause in branch:
                if cause >= 0:
                    pulls[node] += weights[rest[node], cause]
    sums = zeros((len(rest), 2), np.int64)
    for node in range(len(rest) - 1, -1, -1):
        sums[node, UDM] = sums[node, RIF] + pulls[node]
        if rest[node] < 0:
            first, second, direct = starts[node - 1] - 1, node - 1, rest[node] == ~UDM
            sums[first, RIF] = sums[node, RIF] + direct * pulls[second]
            sums[second, RIF] = sums[node, RIF] + direct * pulls[first]
    return sums


@kernel
def _anneal(tree: Postfix, extra: Integers, temperatures: Floats, uniforms: Floats) -> Postfix:
    """Regraft a random branch at each temperature, and return the best tree on the way."""
    best, above_best = tree, 0
    for step in range(len(temperatures)):
        rest, branch, old_place, old_gate = prune(tree, int(uniforms[step, 0] * (len(tree) - 1)))
        sums = graft_sums(rest, branch, extra)
        costs, coldness = empty(sums.shape), 1 / temperatures[step]
        for place in range(len(rest)):
            for gate in range(2):
                costs[place, gate] = sums[place, gate] * coldness
        place, gate = draw_graft(costs, uniforms[step, 1])
        tree = empty(len(tree), np.int16)
        graft(rest, branch, place, gate, tree)
        above_best += sums[place, gate] - sums[old_place, old_gate]
        if above_best < 0:
            best, above_best = tree, 0
    return best
