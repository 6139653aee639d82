"""The cheapest tree, exactly, by dynamic programming over two-way splits of the causes.

A state is a set of causes, held as bits, that form a subtree. When triples have costs, it also
marks the outside causes that join the subtree at a direct gate. Let `flat[gate, state]` be the
cost if the whole set feeds one gate. Splitting the set at that gate changes the cost only by what
each part saves on its own flat cost, so

    best(state) = min over gates and splits of flat(state) + excess(first) + excess(second)

where `excess = best - flat` at the same gate. That takes 3^n steps for pairs, and 4^n for triples.
The same steps count the cheapest trees, and a pass back down counts those that hold each subtree.
"""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ninand_sym.arrays import Array, Integers
from ninand_sym.kernels import empty, inlined, kernel, subkernel, zeros
from ninand_sym.trees.postfix import RIF, UDM, Postfix


class Cheapest(NamedTuple):
    """A tree, and how many others cost the same. `ties` is None if they were not counted."""

    tree: Postfix
    optimal: bool
    ties: int | None


def decimal_scale(largest: float, terms: int) -> float:
    """The power of ten that turns costs into whole numbers, whose sums and ties are exact.

    The largest cost keeps 14 digits, or fewer if a sum of `terms` of them could overflow.
    """
    room = min(1e14, 1e18 / max(terms, 1))
    return 10.0 ** min(300, math.floor(math.log10(room) - math.log10(largest or 1)))


def cheapest_by_pairs(extra: Integers) -> Cheapest:
    """The tree with the least sum of `extra[i, j]` over its undermining pairs."""
    return _cheapest(_flat_pairs(extra), _indices(len(extra), 2), 0)


def cheapest_by_triples(extra: Integers, triples: Integers) -> Cheapest:
    """As `cheapest_by_pairs`, with a further cost for each triple.

    It is `triples[i, j, k, inner, outer]` if i and j meet at an `inner` gate, and k then joins them
    at an `outer` gate.
    """
    index = _indices(len(extra), 3)
    return _cheapest(_flat_triples(_flat_pairs(extra), triples, index), index, 2)


def _cheapest(costs: Integers, index: Integers, mark: int) -> Cheapest:
    """Trees are counted in floats here, which skip whole numbers from 2^53."""
    tree, count = _solve(costs, np.ones(costs.shape), index, mark)
    return Cheapest(tree, True, int(count) - 1 if count < 2**53 else None)


def count_by_pairs(extra: Integers, dtype: type) -> tuple[Integers, Array]:
    """The programme's tables, by gate and set of causes: the excess, and the cheapest trees.

    Those counted are the set's trees that lack this output gate. With `np.uint64` they are counted
    modulo 2^64.
    """
    excess = _flat_pairs(extra)
    counts: Array = np.ones(excess.shape, dtype)
    _solve(excess, counts, _indices(len(extra), 2), 0)
    return excess, counts


@kernel
def count_direct_sets(excess: Integers, counts: Array) -> Array:
    """From those tables, a number for each set of causes.

    Summed over the sets that hold a pair, it is the number of cheapest trees in which the pair
    undermines. A direct split makes the pairs of its set undermine, less those within either part.
    """
    direct: Array = np.zeros_like(counts[0])
    outside = np.zeros_like(counts)  # the ways to complete a subtree with this output gate
    outside[:, -1] = 1
    for members in range(len(direct) - 1, 0, -1):
        for gate in range(2):
            ways, least = outside[gate, members], excess[gate, members]
            second = others = members & (members - 1) if ways else 0
            while second:
                first_state, second_state = np.uint64(members - second), np.uint64(second)
                if excess[gate, first_state] + excess[gate, second_state] == least:
                    around_first = ways * _total(counts, second_state, second)
                    around_second = ways * counts[gate, first_state]
                    outside[1 - gate, first_state] += around_first
                    outside[RIF, second_state] += around_second
                    outside[UDM, second_state] += around_second
                    if gate == UDM:
                        trees = around_first * counts[gate, first_state]
                        direct[members] += trees
                        direct[first_state] -= trees
                        direct[second_state] -= trees
                second = (second - 1) & others
    return direct


@lru_cache(maxsize=8)
def _indices(n: int, base: int) -> Integers:
    """Each set's bits, read as digits. A state's index has 1 for a member and 2 for a mark."""
    index = np.zeros(1, np.int64)
    for cause in range(n):
        index = np.concatenate([index, index + base**cause])
    return index


@kernel
def _flat_pairs(extra: Integers) -> Integers:
    flat = zeros((2, 1 << len(extra)), np.int64)
    for last in range(len(extra)):
        for others in range(1 << last):
            cost = flat[UDM, others]
            for i in range(last):
                cost += extra[last, i] * (others >> i & 1)
            flat[UDM, others | 1 << last] = cost
    return flat


@kernel
def _flat_triples(pairs: Integers, triples: Integers, index: Integers) -> Integers:
    """The flat cost of each state: that of its pairs, and of triples with two or three members."""
    n, everyone = len(triples), len(index) - 1
    flat = zeros((2, 2 * index[everyone] + 1), np.int64)
    marking = zeros(n, np.int64)  # what a mark on each outside cause adds
    for gate in range(2):
        for members in range(everyone + 1):
            unmarked = pairs[gate, members]
            for k in range(n):
                marking[k] = 0
            for i in range(n):
                for j in range(i):
                    if members >> i & members >> j & 1:
                        for k in range(n):
                            if not members >> k & 1:
                                unmarked += triples[i, j, k, gate, RIF]
                                marking[k] += triples[i, j, k, gate, UDM]
                                marking[k] -= triples[i, j, k, gate, RIF]
                            elif k < j:
                                unmarked += triples[i, j, k, gate, gate]
            outside = marks = everyone ^ members
            while marks >= 0:
                cost = unmarked
                for k in range(n):
                    cost += marking[k] * (marks >> k & 1)
                flat[gate, index[members] + 2 * index[marks]] = cost
                marks = (marks - 1) & outside if marks else -1
    return flat


@kernel
def _solve(costs: Integers, counts: Array, index: Integers, mark: int) -> tuple[Postfix, Any]:
    """The cheapest tree, and how many are as cheap. `mark` is a mark's digit, or 0 for no marks.

    Each state's flat costs turn into its excesses, and its `counts`, from 1, into the number of its
    cheapest trees that lack each output gate. Ties go to a dual gate, then to the first split.
    """
    everyone = len(index) - 1
    choices = zeros(costs.shape[1], np.int64)  # twice the second part, plus the gate
    for members in range(1, everyone + 1):
        if not members & (members - 1):
            continue  # one cause has no cost, and one tree
        outside = marks = everyone ^ members if mark else 0
        while marks >= 0:
            state = index[members] + mark * index[marks]
            rif = _best_split(costs, counts, index, mark, members, marks, RIF)
            udm = _best_split(costs, counts, index, mark, members, marks, UDM)
            by_rif, by_udm = costs[RIF, state] + rif[0], costs[UDM, state] + udm[0]
            best = min(by_rif, by_udm)
            choices[state] = 2 * rif[1] + RIF if by_rif == best else 2 * udm[1] + UDM
            counts[UDM, state] = rif[2] * (by_rif == best)
            counts[RIF, state] = udm[2] * (by_udm == best)
            costs[RIF, state] = best - costs[RIF, state]
            costs[UDM, state] = best - costs[UDM, state]
            marks = (marks - 1) & outside if marks else -1
    count = _total(counts, np.uint64(index[everyone]), everyone)
    return _unfold(choices, index, mark), count


@inlined
def _best_split(
    excess: Integers,
    counts: Array,
    index: Integers,
    mark: int,
    members: int,
    marks: int,
    gate: int,
) -> tuple[int, int, Any]:
    """The least excess of a split at this gate, its second part, and the trees that reach it.

    A minimal tree is counted once, by the split whose first part is the whole input that holds
    the lowest cause.
    """
    whole, marked, others = index[members], mark * index[marks], members & (members - 1)
    none = counts.dtype.type(0)
    least, chosen, count = 1 << 62, 0, none
    second = others
    while second:
        # Unsigned indices spare the test for a negative one. With no marks, a set is its index.
        part = index[np.uint64(second)] if mark else second
        first_state = np.uint64(marked + whole - part + mark * gate * part)
        second_state = np.uint64(marked + part + mark * gate * (whole - part))
        cost = excess[gate, first_state] + excess[gate, second_state]
        if cost <= least:
            if cost < least:
                least, chosen, count = cost, second, none
            count += counts[gate, first_state] * _total(counts, second_state, second)
        second = (second - 1) & others
    return least, chosen, count


@inlined
def _total(counts: Array, state: np.uint64, members: int) -> Any:
    """A state's cheapest trees. A single cause lacks both gates, but is one tree."""
    return counts[RIF, state] + counts[UDM, state] if members & (members - 1) else counts[RIF, 0]


@subkernel
def _unfold(choices: Integers, index: Integers, mark: int) -> Postfix:
    """Follow the choices from the output gate, which fills the postfix form from its end."""
    n = round(np.log2(len(index)))
    tree = empty(2 * n - 1, np.int16)
    pending = zeros((n, 2), np.int64)  # members and marks
    pending[0, 0], top = len(index) - 1, 0
    for node in range(len(tree) - 1, -1, -1):
        members, marks = pending[top, 0], pending[top, 1]
        if members & (members - 1):
            second, gate = divmod(choices[index[members] + mark * index[marks]], 2)
            first = members ^ second
            tree[node] = ~gate
            pending[top, 0], pending[top, 1] = first, marks | gate * second
            top += 1
            pending[top, 0], pending[top, 1] = second, marks | gate * first
        else:
            tree[node] = round(np.log2(members))
            top -= 1
    return tree
