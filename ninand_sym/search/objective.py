"""What the search minimises: the weighted Kullback-Leibler divergence of a model from the data.

For counts that is the log-likelihood lost against the observed rates, or half the deviance. This
file has the cost, its derivatives, and the cost of every graft. No other knows what the data are.
"""

from typing import NamedTuple

import numpy as np

from ninand_sym.arrays import Floats, Indices, Integers, Settings
from ninand_sym.kernels import empty, fastmath, inlined, kernel, subkernel, unrolled, zeros
from ninand_sym.search.evaluation import (
    BLOCK,
    Rows,
    combine,
    first_rows,
    level_chances,
    node_slopes,
    node_values,
    predict,
)
from ninand_sym.trees.postfix import Postfix, starts_of

_FLOOR = 1e-18  # no outcome counts as less likely than this share of its observed rate
_ROOT_HALF = int(np.float64(0.5**0.5).view(np.int64))
_SERIES = tuple(2 / odd for odd in range(19, 0, -2))  # of 2 artanh(s) / s, in powers of s^2


class Objective(NamedTuple):
    """Rows of data: a setting of the causes, and a weight for each of the effect's levels.

    The states of cause i have the rows of `p` from `firsts[i]` up to `firsts[i + 1]`. The cost is
    quickest if rows with the same levels at weight 0 stand together.
    """

    settings: Settings
    weights: Floats
    firsts: Integers

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.settings)

    def take(self, rows: Indices) -> "Objective":
        """The objective of some of the rows."""
        return Objective(self.settings[rows], self.weights[rows], self.firsts)

    def tempered(self, power: float | Floats) -> "Objective":
        """The objective whose likelihood is this one's, raised to a power, or one for each row."""
        return Objective(self.settings, self.weights * np.reshape(power, (-1, 1)), self.firsts)

    def allows(self, tree: Postfix, p: Floats) -> bool:
        """Whether a model gives some chance to all that has weight."""
        reached = predict(tree[None], p[None], self.settings)[0].T
        return bool((level_chances(reached)[self.weights > 0] > 0).all())

    def costs(self, trees: Postfix, ps: Floats) -> Floats:
        """The cost of each of some models."""
        observed = observed_at(self, np.arange(self.size, dtype=np.uint32))
        return divergences(predict(trees, ps, self.settings), observed)


@kernel
def observed_at(objective: Objective, rows: Rows) -> Floats:
    """What `divergences` needs of some rows, for each level.

    That is its weight, the inverse of its rate, and the row's whole weight if it has none itself.
    """
    weights = objective.weights
    observed = empty((3, weights.shape[1], len(rows)))
    for i in range(len(rows)):
        total = 0.0
        for level in range(weights.shape[1]):
            total += weights[rows[i], level]
        for level in range(weights.shape[1]):
            observed[0, level, i] = weight = weights[rows[i], level]
            observed[1, level, i] = total / weight if weight else 0.0
            observed[2, level, i] = 0.0 if weight else total
    return observed


@inlined
@fastmath("contract")
@unrolled
def _excess(ratio: float) -> float:
    """`ratio - 1 - log(ratio)`. Unlike the library's, this logarithm runs on several at a time."""
    bits = np.float64(ratio).view(np.int64)
    twos = (bits - _ROOT_HALF) >> 52
    near_one = np.int64(bits - (twos << 52)).view(np.float64)
    s, series = (near_one - 1) / (near_one + 1), 0.0
    for coefficient in _SERIES:
        series = series * (s * s) + coefficient
    return float(ratio - 1 - (s * series + np.int32(twos) * np.log(2.0)))


@inlined
def _chance(outputs: Floats, model: int, level: int, i: int) -> float:
    """The chance of exactly a level, from those of passing each."""
    reached = outputs[model, level - 1, i] if level else 1.0
    return float(reached - (outputs[model, level, i] if level < outputs.shape[1] else 0.0))


@kernel
@fastmath("reassoc")
def divergences(outputs: Floats, observed: Floats) -> Floats:
    """The cost of each model's outputs.

    A level adds `weight * (ratio - 1 - log(ratio))`, with the ratio of its chance to its rate. The
    first two terms cancel over a row, but they leave each level a cost of second order, so rounding
    does not swamp a probability of 1e-20.
    """
    costs, size = zeros(len(outputs)), observed.shape[2]
    terms = empty((len(outputs), size))
    flat = terms.flat
    for level in range(observed.shape[1]):
        seen = 0
        for i in range(size):
            seen += observed[0, level, i] > 0
        if seen < size:
            for model in range(len(outputs)):
                cost = 0.0
                for i in range(size):
                    cost += observed[2, level, i] * _chance(outputs, model, level, i)
                costs[model] += cost
        if seen:
            for model in range(len(outputs)):
                for i in range(size):
                    terms[model, i] = _chance(outputs, model, level, i) * observed[1, level, i]
            for i in range(terms.size):  # one long loop, however few the rows
                flat[i] = _excess(max(flat[i], _FLOOR))
            for model in range(len(outputs)):
                cost = 0.0
                for i in range(size):
                    cost += observed[0, level, i] * terms[model, i]
                costs[model] += cost
    return costs


@subkernel
def expansion(tree: Postfix, p: Floats, objective: Objective) -> tuple[float, Floats, Floats]:
    """The cost, its gradient, and the lower triangle of its Gauss-Newton Hessian.

    The derivatives are in each entry's relative change, so that no size of it is special.
    """
    settings, _, firsts = objective
    cost, gradient, hessian = 0.0, zeros(p.size), zeros((p.size, p.size))
    levels, rows, root = p.shape[1], first_rows(len(settings)), len(tree) - 1
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        values, observed = node_values(tree, p, settings, block), observed_at(objective, block)
        slopes = node_slopes(tree, values)
        cost += divergences(values[root:], observed)[0]
        design, pulls = empty((len(firsts) - 1, levels, len(block))), empty((2, len(block)))
        for level in range(levels + 1):
            for i in range(len(block)):
                weight, inverse = observed[0, level, i], observed[1, level, i]
                ratio = max(_chance(values, root, level, i) * inverse, _FLOOR)
                pulls[0, i] = weight * inverse * (1 - 1 / ratio) + observed[2, level, i]
                pulls[1, i] = weight * (inverse / ratio) ** 2
            factors = min(level + 1, levels)  # entry k is a factor of passing level k and above
            for node in range(len(tree)):
                for k in range(factors if tree[node] >= 0 else 0):
                    for i in range(len(block)):
                        move = 0.0
                        if k < level:
                            move += slopes[node, level - 1, i] * max(
                                values[node, level - 1, i], 0.0
                            )
                        if level < levels:
                            move -= slopes[node, level, i] * max(values[node, level, i], 0.0)
                        design[tree[node], k, i] = move
            _add_products(design, factors, pulls, settings[start:], firsts, gradient, hessian)
    return cost, gradient, hessian


@subkernel
@fastmath("reassoc")
def _add_products(
    design: Floats,
    factors: int,
    pulls: Floats,
    settings: Settings,
    firsts: Integers,
    gradient: Floats,
    hessian: Floats,
) -> None:
    """The chain rule, from the cost's two derivatives in each row's chance, and the chance's own.

    Rows add to the entries of their causes' states. For causes of one state that is a plain sum.
    """
    causes, levels, size = design.shape
    entries, pulled = empty((causes, size), np.uint32), empty(size)
    for a in range(causes):
        one = firsts[a + 1] - firsts[a] == 1
        for i in range(size):
            entries[a, i] = levels * (firsts[a] if one else max(settings[i, a], firsts[a]))
        for k in range(factors):
            first = 0.0
            for i in range(size):
                first += design[a, k, i] * pulls[0, i]
                pulled[i] = design[a, k, i] * pulls[1, i]
            if one:
                gradient[entries[a, 0] + k] += first
            for i in range(0 if one else size):
                gradient[entries[a, i] + k] += design[a, k, i] * pulls[0, i]
            for b in range(a + 1):
                for m in range(factors if b < a else k + 1):
                    if one and firsts[b + 1] - firsts[b] == 1:
                        mixed = 0.0
                        for i in range(size):
                            mixed += pulled[i] * design[b, m, i]
                        hessian[entries[a, 0] + k, entries[b, 0] + m] += mixed
                    else:
                        for i in range(size):
                            row, column = entries[a, i] + np.uint32(k), entries[b, i] + np.uint32(m)
                            hessian[row, column] += pulled[i] * design[b, m, i]


@subkernel
def rows_of(branch: Postfix, settings: Settings) -> Rows:
    """The rows in which a branch may have an active cause."""
    rows, size = zeros(len(settings), np.uint32), 0
    for cause in branch:
        if cause >= 0:
            for row in range(len(settings)):
                rows[row] |= settings[row, np.uint16(cause)] >= 0
    for row in range(len(settings)):
        rows[size], size = row, size + rows[row]
    return rows[:size]


@subkernel
def graft_costs(rest: Postfix, branch: Postfix, p: Floats, objective: Objective) -> Floats:
    """For each place and gate, the cost of the rows in which the branch has an active cause.

    The other rows cost the same wherever the branch goes. A graft at a gate's input, through a
    gate of the same type, is the graft at that gate. So each place has one new output to work out.
    """
    starts, root, settings = starts_of(rest), len(rest) - 1, objective.settings
    slots = empty((len(rest), 2), np.int64)  # where each graft's output and cost are
    slots[root, 0], slots[root, 1] = root, root + 1
    for node in range(root, 0, -1):
        if rest[node] < 0:
            for place in (starts[node - 1] - 1, node - 1):
                slots[place, ~rest[node]] = slots[node, ~rest[node]]
                slots[place, 1 - ~rest[node]] = place
    rows, costs = rows_of(branch, settings), zeros((len(rest), 2))
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        values, grafted = (
            node_values(rest, p, settings, block),
            node_values(branch, p, settings, block),
        )
        outputs = _graft_outputs(rest, starts, slots, values, grafted[-1])
        added = divergences(outputs, observed_at(objective, block))
        for place in range(len(rest)):
            for gate in range(2):
                costs[place, gate] += added[slots[place, gate]]
    return costs


@subkernel
def _graft_outputs(
    rest: Postfix, starts: Integers, slots: Integers, values: Floats, grafted: Floats
) -> Floats:
    """The tree's output after each graft, from the output gate down."""
    slopes, root = node_slopes(rest, values), len(rest) - 1
    outputs = empty((len(rest) + 1, values.shape[1], values.shape[2]))
    for level in range(values.shape[1]):
        for gate in range(2):
            for i in range(values.shape[2]):
                outputs[root + gate, level, i] = combine(
                    gate, values[root, level, i], grafted[level, i]
                )
        for node in range(root, 0, -1):
            if rest[node] >= 0:
                continue
            other, first, second = 1 - ~rest[node], starts[node - 1] - 1, node - 1
            same_slot, other_slot = slots[node, 1 - other], slots[node, other]
            for place, sibling in ((first, second), (second, first)):
                slot = slots[place, other]  # which is `place`, but LLVM then keeps to vectors
                for i in range(values.shape[2]):
                    here, beside = values[place, level, i], values[sibling, level, i]
                    change = combine(other, here, grafted[level, i]) - here
                    moved = values[root, level, i] + slopes[place, level, i] * change
                    # With this input inactive the branch feeds the gate. With the other, it is as
                    # if the gate were not there.
                    feeds, skips = outputs[same_slot, level, i], outputs[other_slot, level, i]
                    outputs[slot, level, i] = feeds if here < 0 else skips if beside < 0 else moved
    return outputs


@kernel
def row_costs(outputs: Floats, objective: Objective) -> Floats:
    """The cost of each row apart, for one model's outputs."""
    costs, one = empty(outputs.shape[1]), empty((1, len(outputs), 1))
    rows = first_rows(len(costs))
    for row in range(len(costs)):
        for level in range(len(outputs)):
            one[0, level, 0] = outputs[level, row]
        costs[row] = max(divergences(one, observed_at(objective, rows[row : row + 1]))[0], 0.0)
    return costs
