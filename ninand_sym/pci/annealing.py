"""Sums over a tree's undermining pairs, and a search by subtree moves for the least such sum.

A run inserts the causes one by one, and then again and again cuts off a branch and inserts that.
Each goes to its cheapest place, under weights that are blurred by noise which dies away.

A branch may undermine any subset of the inputs of any one gate, and reinforce the others. The
cheapest subset is that of the inputs whose weight to the branch is negative, so one pass finds the
cheapest of all places.
"""

from math import ceil

import numpy as np

from ninand_sym.arrays import Floats, Integers
from ninand_sym.kernels import empty, kernel, subkernel
from ninand_sym.trees.postfix import RIF, UDM, Postfix, append, cut, starts_of

_SWEEPS = 14  # a run's moves of each node
_FIRST_SWEEPS = 6  # the same for the first run
_FIRST_NOISE = 1.5  # the most that is added to a weight, in typical weights
_MOST_RUNS = 5  # after the first; more would seldom save a change in a hundred
_NEAR = 0.005  # the share of the pairs, changed or of no weight, that needs no more runs
_FAR = 0.18  # the share that gets the most
_WEIGHTED_RUNS = 32  # unequal weights make more local minima, however few pairs change
_WEIGHTED_CAUSES = 100  # past this, those runs fall in proportion, down to the most of the others
_LARGE = 64  # nodes: a larger branch moves more rarely, since it takes longer to weigh


def annealed(extra: Integers) -> Postfix:
    """A tree with a low sum of `extra[i, j]` over its undermining pairs. Nothing is proven.

    Runs from other starts differ more the further the pci is from a tree, so it gets more of them.
    """
    n, sizes, rng = len(extra), np.abs(extra[extra != 0]), np.random.default_rng(0)
    weights = extra / np.median(sizes)

    def run(sweeps: int = _SWEEPS) -> Postfix:
        moves = sweeps * (2 * n - 1)
        noise = rng.uniform(-1, 1, moves + 2 * n)  # each move takes a window of it
        return _anneal(weights, rng.permutation(n), rng.random(moves), noise)

    first = run(_FIRST_SWEEPS)
    if sizes.min() == sizes.max():
        kept = (extra.clip(min=0).sum() - 2 * pair_sum(first, extra)) / (sizes[0] * n * (n - 1))
        runs = min(ceil(_MOST_RUNS * (1 - kept - _NEAR) / (_FAR - _NEAR)), _MOST_RUNS)
    else:
        runs = max(_WEIGHTED_RUNS * _WEIGHTED_CAUSES // max(n, _WEIGHTED_CAUSES), _MOST_RUNS)
    return min([first, *(run() for _ in range(runs))], key=lambda tree: pair_sum(tree, extra))


@kernel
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


@kernel
def _anneal(weights: Floats, order: Integers, picks: Floats, noise: Floats) -> Postfix:
    """One run: insert the causes in this order, and then a branch for each of the uniform picks."""
    n, nodes = len(order), 2 * len(order) - 1
    tree, rest = empty(nodes, np.int16), empty(nodes, np.int16)
    branch, pulls = empty(nodes, np.int16), empty(n)
    links, sums = empty((2, nodes), np.int64), empty((3, nodes))  # room for `_cheapest_place`
    tree[0] = order[0]
    for step in range(1, n + len(picks)):
        if step < n:
            branch[0] = order[step]
            size, kept = 1, append(tree, 0, 2 * step - 1, rest, 0)
        else:
            pick = picks[step - n] * (nodes - 1)
            size, _ = cut(tree, int(pick), rest, branch)
            kept = nodes - size - 1
            if (pick - int(pick)) * size > _LARGE:
                continue
        blur = _FIRST_NOISE * (1 - step / (n + len(picks)))
        for other in range(n):
            pulls[other] = blur * noise[np.uint64(step + other)]
        for cause in branch[:size]:
            if cause >= 0:
                for other in range(n):
                    pulls[other] += weights[cause, other]
        _insert(rest[:kept], branch[:size], pulls, tree, links, sums)
    return tree


@subkernel
def _cheapest_place(rest: Postfix, pulls: Floats, links: Integers, sums: Floats) -> int:
    """The node where a branch goes, given its weight to each cause.

    For each subtree, `links` gets its start and its cheapest place. `sums` gets its weight to the
    branch, and what their pairs cost with the branch at its top and at that place.
    """
    starts, places, whole, here, least = links[0], links[1], sums[0], sums[1], sums[2]
    for node in range(len(rest)):
        if rest[node] >= 0:
            starts[node], places[node], whole[node] = node, node, pulls[rest[node]]
            here[node] = least[node] = min(whole[node], 0.0)
            continue
        second = np.uint64(node - 1)  # unsigned, which spares Numba's test for a negative index
        first, direct = np.uint64(starts[second] - 1), rest[node] == ~UDM
        starts[node], whole[node], cost = starts[first], whole[first] + whole[second], 0.0
        for part in (first, second):  # a gate of the same type only holds more of the inputs
            cost += here[part] if rest[part] == rest[node] else min(whole[part], 0.0)
        in_first = least[first] + direct * whole[second]
        in_second = least[second] + direct * whole[first]
        below = places[first] if in_first < in_second else places[second]
        here[node], least[node] = cost, min(cost, in_first, in_second)
        places[node] = node if least[node] == cost else below
    return int(places[len(rest) - 1])


@subkernel
def _insert(
    rest: Postfix, branch: Postfix, pulls: Floats, tree: Postfix, links: Integers, sums: Floats
) -> None:
    """Write into `tree` the rest with the branch at its cheapest place.

    The gate there becomes `gate(opposite(branch, gate(some inputs)), the other inputs)`.
    """
    place, starts, whole = _cheapest_place(rest, pulls, links, sums), links[0], sums[0]
    gate = min(rest[place], ~RIF)  # a cause counts as a gate's only input
    end = append(branch, 0, len(branch), tree, append(rest, 0, starts[place], tree, 0))
    for opposed in (True, False):
        node, taken = place, 0
        while node >= starts[place]:
            if rest[node] == gate:
                node -= 1
                continue
            if ((whole[node] < 0) == (gate == ~RIF)) == opposed:
                end, taken = append(rest, starts[node], node + 1, tree, end), taken + 1
                if taken > 1 or not opposed:
                    tree[end], end = gate, end + 1
            node = starts[node] - 1
        if opposed and taken:
            tree[end], end = ~UDM if gate == ~RIF else ~RIF, end + 1
    append(rest, place + 1, len(rest), tree, end)
