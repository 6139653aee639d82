"""Markov moves that keep the posterior over trees, kinds of leak and probabilities."""

import numpy as np

from ninand_sym.arrays import INACTIVE, Floats, Integers
from ninand_sym.kernels import empty, kernel, subkernel, zeros
from ninand_sym.search.evaluation import outputs_at
from ninand_sym.search.objective import Objective, divergences, graft_costs, observed_at, rows_of
from ninand_sym.search.prior import ABOVE_ZERO, NO_LEAK, graft_priors
from ninand_sym.trees.postfix import Postfix, graft, prune, starts_of

_NARROWEST = 1e-12  # a slice that shrinks to this share of its probability leaves it as it was


@kernel
def move_each(
    trees: Postfix,
    ps: Floats,
    objective: Objective,
    prior: Floats,
    steps: int,
    rng: np.random.Generator,
) -> None:
    """Move each model in place. A step regrafts a random branch, and redraws a single cause."""
    for model in range(len(trees)):
        tree, p = trees[model], ps[model]
        for _ in range(steps):
            node = int(rng.random() * (len(tree) - 1))
            if tree[node] >= 0:
                _redraw(trees[model : model + 1], node, ps[model : model + 1], objective, rng)
            _regraft(tree, node, p, objective, prior, rng)


@subkernel
def _redraw(
    trees: Postfix, node: int, ps: Floats, objective: Objective, rng: np.random.Generator
) -> None:
    """Slice-sample each probability of a cause of one model, which needs no step size.

    A leak of 0 stays.
    """
    (settings, _, firsts), cause = objective, trees[0, node]
    rows = rows_of(trees[0][node : node + 1], settings)
    observed = observed_at(objective, rows)
    for state in range(firsts[cause], firsts[cause + 1]):
        for level in range(ps.shape[2] if ps[0, state, 0] > 0 else 0):
            old, ps[0, state, level] = ps[0, state, level], 0
            at_zero = outputs_at(trees, ps, settings, rows)
            ps[0, state, level] = 1
            at_one = outputs_at(trees, ps, settings, rows)
            ps[0, state, level] = _sliced(old, at_zero, at_one, observed, rng)


@subkernel
def _sliced(
    old: float, at_zero: Floats, at_one: Floats, observed: Floats, rng: np.random.Generator
) -> float:
    """The next value of a probability in which the outputs are straight lines."""
    new, low, high, bar = old, 0.0, 1.0, np.nan
    _, levels, size = at_zero.shape
    outputs = empty((1, levels, size))
    while high - low > _NARROWEST * old:
        for level in range(levels):
            for i in range(size):
                outputs[0, level, i] = at_zero[0, level, i] * (1 - new) + at_one[0, level, i] * new
        cost = divergences(outputs, observed)[0]
        if np.isnan(bar):  # the first pass measures where we stand
            bar = cost - np.log1p(-rng.random())
        elif cost <= bar:
            return new
        elif new < old:
            low = new
        else:
            high = new
        new = low + (high - low) * rng.random()
    return old


@subkernel
def _regraft(
    tree: Postfix,
    node: int,
    p: Floats,
    objective: Objective,
    prior: Floats,
    rng: np.random.Generator,
) -> None:
    """Draw a branch's place and gate, given all else.

    Half the time a single cause may also take a fresh probability. It must, to cross between
    reinforcing weakly and undermining weakly.
    """
    rest, branch, _, _ = prune(tree, node)
    options = 2 if len(branch) == 1 and rng.random() < 0.5 else 1
    fresh = _refreshed(p, branch[0], objective.firsts, prior, rng) if options == 2 else p
    forms, costs = _log_forms(rest, branch), empty((options * len(rest), 2))
    for option in range(options):
        trial = fresh if option else p
        grafts = graft_costs(rest, branch, trial, objective)
        priors = graft_priors(rest, branch, trial, prior)
        for place in range(len(rest)):
            for gate in range(2):
                cost = grafts[place, gate] + priors[place, gate] + forms[place, gate]
                costs[option * len(rest) + place, gate] = cost
    place, gate = _draw_graft(costs, rng.random())
    graft(rest, branch, place % len(rest), gate, tree)
    for state in range(len(p) if place >= len(rest) else 0):
        for level in range(p.shape[1]):
            p[state, level] = fresh[state, level]


@subkernel
def _draw_graft(costs: Floats, uniform: float) -> tuple[int, int]:
    """Draw a place and a gate in proportion to `exp(-costs)`, which this overwrites."""
    weights, least, total = costs.flat, np.inf, 0.0
    for i in range(costs.size):
        least = min(least, weights[i])
    for i in range(costs.size):
        if weights[i] - least < 30:  # most grafts are hopeless, and exp is slow
            total += np.exp(least - weights[i])
        weights[i] = total
    chosen = 0
    while weights[chosen] <= uniform * total and chosen < costs.size - 1:
        chosen += 1
    return chosen >> 1, chosen & 1


@subkernel
def _refreshed(
    p: Floats, cause: int, firsts: Integers, prior: Floats, rng: np.random.Generator
) -> Floats:
    """A copy of `p` with one state of a cause drawn afresh from the prior.

    A fresh leak is 0 as often as not. If the state was the inactive one, another becomes so.
    """
    fresh, states = p.copy(), firsts[cause + 1] - firsts[cause]
    own = int(rng.random() * states)
    state = firsts[cause] + own
    if p[state, 0] < 0:
        other = firsts[cause] + (own + 1 + int(rng.random() * (states - 1))) % states
        for level in range(p.shape[1]):
            fresh[state, level], fresh[other, level] = 1 - rng.random(), INACTIVE
    fresh[state, 0] = 1 - rng.random()
    if state == len(p) - 1 and prior[NO_LEAK] < np.inf:
        fresh[state, 0] *= prior[ABOVE_ZERO] < np.inf and rng.random() < 0.5
    return fresh


@subkernel
def _log_forms(rest: Postfix, branch: Postfix) -> Floats:
    """For each graft, the log of the number of ways to write the tree, up to a constant.

    A gate with k inputs nests in (2k - 3)!! ways. Dividing by these makes the prior uniform over
    minimal trees.
    """
    nestings = zeros(len(rest) + len(branch) + 2)
    for k in range(3, len(nestings) // 2 + 1):
        nestings[k] = nestings[k - 1] + np.log(2 * k - 3)
    starts, below, grafted = starts_of(rest), _inputs_below(rest), _inputs_below(branch)[-1]
    whole = empty(len(rest), np.int16)  # all the inputs of the minimal gate that a node is part of
    parents = zeros(len(rest), np.int64)
    forms = empty((len(rest), 2))
    for place in range(len(rest) - 1, -1, -1):
        parent = parents[place]
        above = rest[parent] if parent else 0
        inside = rest[place] < 0 and rest[place] == above
        whole[place] = whole[parent] if inside else below[place]
        if rest[place] < 0:
            parents[place - 1] = parents[starts[place - 1] - 1] = place
        for gate in range(2):
            ours = grafted if branch[-1] == ~gate else 1
            theirs = (
                whole[parent] if above == ~gate else whole[place] if rest[place] == ~gate else 1
            )
            forms[place, gate] = nestings[ours + theirs] - nestings[ours] - nestings[theirs]
            if inside and above != ~gate:  # the graft cuts a gate in two
                forms[place, gate] += nestings[below[place]] - nestings[whole[place]]
                forms[place, gate] += nestings[whole[place] - below[place] + 1]
    return forms


@subkernel
def _inputs_below(tree: Postfix) -> Postfix:
    """The number of inputs of each node, once the gates of its type below it are merged in."""
    starts, below = starts_of(tree), zeros(len(tree), np.int16)
    for node in range(len(tree)):
        if tree[node] < 0:
            for each in (starts[node - 1] - 1, node - 1):
                below[node] += below[each] if tree[each] == tree[node] else 1
    return below
