"""The prior over trees: three kinds of leak, equally likely, and uniform trees within each kind.

Every tree in the search has the leak as its last cause. A leak of exactly 0 at a dual output gate
changes nothing, and stands for *no leak*. A leak of 0 at a dual gate further down makes the causes
that meet it at a direct gate pure *preventers*. The third kind is a leak *above 0*, anywhere. A
leak of 0 that feeds a direct gate would only silence causes, as their own probabilities can, so it
has no weight.
"""

import math
from functools import cache

import numpy as np

from ninand_sym.arrays import Floats
from ninand_sym.family import Trees
from ninand_sym.kernels import empty, inlined, kernel, subkernel
from ninand_sym.trees.postfix import RIF, UDM, Postfix, starts_of

NO_LEAK, PREVENTERS, ABOVE_ZERO = range(3)
SMALL_LEAK = 0.01  # where a leak starts that was 0


@cache
def leak_prior(causes: int, *, zero: bool, above_zero: bool) -> Floats:
    """Minus the log prior of one tree of each kind. It is infinite if the data rule the kind out.

    By duality the leak feeds a dual gate in half of the trees that have it.

    >>> np.exp(leak_prior(2, zero=True, above_zero=True)).round().tolist()
    [2.0, 2.0, 8.0]
    """
    plain, leaky = Trees(causes).count() if causes else 0, Trees(causes + 1).count()
    counts = (plain * zero, (leaky // 2 - plain) * zero, leaky * above_zero)
    return np.array([math.log(count) if count else np.inf for count in counts])


def one_side(prior: Floats, above_zero: bool) -> Floats:
    """A prior that allows only a leak above 0, or only one of 0."""
    return np.where((np.arange(len(prior)) == ABOVE_ZERO) == above_zero, prior, np.inf)


def without_leak(tree: Postfix) -> Postfix:
    """A tree of the named causes, with the leak added where it changes nothing."""
    return np.append(tree, np.array([len(tree) // 2 + 1, ~RIF], np.int16))


def with_each_leak(tree: Postfix, p: Floats, prior: Floats) -> tuple[Postfix, Floats]:
    """A model with a leak of 0 and with one above, of which those that the prior allows."""
    trees, ps = np.array([tree, tree]), np.array([p, p])
    ps[:, -1, 0] = 0, p[-1, 0] or SMALL_LEAK
    allowed = tree_costs(trees, ps, prior) < np.inf
    return trees[allowed], ps[allowed]


def kind_of(tree: Postfix, p: Floats) -> int:
    """A model's kind of leak."""
    return int(min(tree_costs(tree[None], p[None], np.arange(3.0))[0], ABOVE_ZERO))


@kernel
def tree_costs(trees: Postfix, ps: Floats, prior: Floats) -> Floats:
    """Minus the log prior of each model's tree and its kind of leak."""
    costs = empty(len(trees))
    for model in range(len(trees)):
        feeds, undermined = _gates_above(
            trees[model], _leak_node(trees[model], trees.shape[1] // 2)
        )
        costs[model] = prior[ABOVE_ZERO] if ps[model, -1, 0] else _at_zero(feeds, undermined, prior)
    return costs


@subkernel
def graft_priors(rest: Postfix, branch: Postfix, p: Floats, prior: Floats) -> Floats:
    """The `tree_costs` after each graft."""
    costs, leak = empty((len(rest), 2)), (len(rest) + len(branch)) // 2
    if p[-1, 0]:
        for place in range(len(rest)):
            costs[place, RIF] = costs[place, UDM] = prior[ABOVE_ZERO]
        return costs
    at = _leak_node(branch, leak)
    if at >= 0:
        feeds, undermined = _gates_above(branch, at)
        for place in range(len(rest)):
            above = undermined or _gates_above(rest, place)[1]
            for gate in range(2):
                own = gate if len(branch) == 1 else feeds
                costs[place, gate] = _at_zero(own, above | (gate == UDM), prior)
        return costs
    at, starts = _leak_node(rest, leak), starts_of(rest)
    feeds, undermined = _gates_above(rest, at)
    for place in range(len(rest)):
        for gate in range(2):
            newly = gate == UDM and starts[place] <= at <= place
            own = gate if place == at else feeds
            costs[place, gate] = _at_zero(own, undermined | newly, prior)
    return costs


@inlined
def _at_zero(feeds: int, undermined: bool, prior: Floats) -> float:
    """The cost of a leak of 0, by the gate that it feeds and whether any cause undermines it."""
    return np.inf if feeds == UDM else float(prior[PREVENTERS if undermined else NO_LEAK])


@subkernel
def _leak_node(tree: Postfix, leak: int) -> int:
    for node in range(len(tree)):
        if tree[node] == leak:
            return node
    return -1


@subkernel
def _gates_above(tree: Postfix, node: int) -> tuple[int, bool]:
    """The gate that a node feeds, and whether any on its way to the output is direct."""
    feeds, direct, waiting = -1, False, 0  # `waiting` counts the later subtrees not yet joined
    for later in tree[node + 1 :]:
        if later >= 0:
            waiting += 1
        elif waiting > 1:
            waiting -= 1
        else:
            feeds, direct, waiting = ~later if feeds < 0 else feeds, direct or later == ~UDM, 0
    return feeds, direct
