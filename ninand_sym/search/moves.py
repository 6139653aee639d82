"""The models one subtree move away from a model, and keys that tell models apart."""

from functools import cache

import numpy as np

from ninand_sym.arrays import INACTIVE, Floats, Integers
from ninand_sym.kernels import empty, kernel, subkernel, zeros
from ninand_sym.pci.annealing import pair_sum
from ninand_sym.search.objective import Objective, graft_costs
from ninand_sym.search.prior import graft_priors
from ninand_sym.trees.postfix import RIF, UDM, Postfix, graft, prune, starts_of

KEEP = -1
"""In place of a moved cause's new probability, or of its new inactive state."""

_ODD = 0x9E3779B1  # scatters the numbers of states


def keys_of(trees: Postfix, ps: Floats) -> list[int]:
    """A number for each model that depends only on its pci and its inactive states.

    It is odd if the leak is above 0. As a sum of random 48-bit weights, it is shared by two
    different trees with a chance of 2^-48.
    """
    keys: list[int] = _keys(trees, ps, key_weights(trees.shape[1] // 2 + 1)).tolist()
    return keys


@cache
def key_weights(n: int) -> Integers:
    """What each undermining pair adds to a key."""
    upper = np.triu(2 * np.random.default_rng(n).integers(1 << 48, size=(n, n)), 1)
    return upper + upper.T


@kernel
def _keys(trees: Postfix, ps: Floats, weights: Integers) -> Integers:
    keys = empty(len(trees), np.int64)
    for model in range(len(trees)):
        keys[model] = pair_sum(trees[model], weights) + _key_of_marks(ps[model])
    return keys


@subkernel
def _key_of_marks(p: Floats) -> int:
    key = int(p[-1, 0] > 0)
    for state in range(len(p)):
        if p[state, 0] < 0:
            scattered = (state + 1) * _ODD % 2**31
            key += 2 * (scattered * scattered % 2**48)
    return key


@kernel
def list_moves(
    tree: Postfix,
    p: Floats,
    movers: Integers,
    reset: float,
    objective: Objective,
    prior: Floats,
    weights: Integers,
) -> tuple[Integers, Floats]:
    """Every move as (node, new inactive state, place, gate, new key), and what it adds to the cost.

    `movers` has the first two. Nothing is refitted. Unless `reset` is `KEEP`, a cause takes that
    probability as it moves, and its costs are measured from its cheapest graft. With a new inactive
    state they are whole costs.
    """
    moves = empty((2 * len(movers) * len(tree), 5), np.int64)
    costs = empty(len(moves))
    pairs, size = pair_sum(tree, weights), 0
    for mover in range(len(movers)):
        node, inactive = movers[mover, 0], movers[mover, 1]
        rest, branch, old_place, old_gate = prune(tree, node)
        trial = changed(p, tree[node], reset, inactive, objective.firsts)
        key = pairs + _key_of_marks(trial)
        grafts = graft_costs(rest, branch, trial, objective)
        priors = graft_priors(rest, branch, trial, prior)
        sums, first, least = graft_sums(rest, branch, weights), size, np.inf
        for place in range(len(rest)):
            for gate in range(2):
                if priors[place, gate] < np.inf:
                    moves[size, 0], moves[size, 1] = node, inactive
                    moves[size, 2], moves[size, 3] = place, gate
                    moves[size, 4] = key + sums[place, gate] - sums[old_place, old_gate]
                    costs[size] = grafts[place, gate] + priors[place, gate]
                    least, size = min(least, costs[size]), size + 1
        here = grafts[old_place, old_gate] + priors[old_place, old_gate]
        for move in range(first, size):
            costs[move] -= here if reset == KEEP else least if inactive == KEEP else 0
    return moves[:size], costs[:size]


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
def make_moves(
    tree: Postfix, p: Floats, moves: Integers, reset: float, firsts: Integers
) -> tuple[Postfix, Floats]:
    """The model after each of some moves from `list_moves`."""
    trees = empty((len(moves), len(tree)), np.int16)
    ps = empty((len(moves), p.shape[0], p.shape[1]))
    for i in range(len(moves)):
        rest, branch, _, _ = prune(tree, moves[i, 0])
        graft(rest, branch, moves[i, 2], moves[i, 3], trees[i])
        moved = changed(p, tree[moves[i, 0]], reset, moves[i, 1], firsts)
        for state in range(p.shape[0]):
            for level in range(p.shape[1]):
                ps[i, state, level] = moved[state, level]
    return trees, ps


@kernel
def changed(p: Floats, cause: int, value: float, inactive: int, firsts: Integers) -> Floats:
    """A copy of `p` in which a cause has this inactive state, and this chance of an effect."""
    new = p.copy()
    for state in range(firsts[cause], firsts[cause + 1] if value != KEEP else 0):
        if state == inactive or (inactive != KEEP and p[state, 0] < 0):
            for level in range(p.shape[1]):
                new[state, level] = INACTIVE if state == inactive else value
        elif p[state, 0] >= 0:
            new[state, 0] = value
    return new
