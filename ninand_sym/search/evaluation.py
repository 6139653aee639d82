"""The gates' rule, compiled: what a tree in postfix form gives for each level and setting."""

import numpy as np
from numpy.typing import NDArray

from ninand_sym.arrays import INACTIVE, Floats, Settings
from ninand_sym.kernels import empty, inlined, kernel, subkernel
from ninand_sym.trees.postfix import UDM, Postfix, starts_of

BLOCK = 128  # rows evaluated together, few enough to stay in the processor's cache

Rows = NDArray[np.uint32]  # unsigned, which spares each lookup the test for a negative index


@subkernel
def first_rows(size: int) -> Rows:
    """The numbers of all of so many rows."""
    rows = empty(size, np.uint32)
    for row in range(size):
        rows[row] = row
    return rows


@inlined
def combine(gate: int, x: float, y: float) -> float:
    """The output of a two-way gate, which passes over an inactive input."""
    both = x * y if gate == UDM else x + y * (1 - x)
    return both if min(x, y) >= 0 else max(x, y)


@subkernel
def node_values(tree: Postfix, p: Floats, settings: Settings, rows: Rows) -> Floats:
    """For each node, level k and row, the chance that the node's subtree passes level k."""
    starts, levels = starts_of(tree), p.shape[1]
    values = empty((len(tree), levels, len(rows)))
    passing = empty((levels, len(p) + 1))  # with a first column for an inactive cause
    for level in range(levels):
        passing[level, 0] = INACTIVE
        for state in range(len(p)):
            reached = passing[level - 1, state + 1] if level else 1.0
            passing[level, state + 1] = reached * p[state, level] if reached >= 0 else INACTIVE
        for node in range(len(tree)):
            if tree[node] >= 0:
                cause = np.uint16(tree[node])
                for i in range(len(rows)):
                    column = np.uint16(settings[rows[i], cause] - INACTIVE)
                    values[node, level, i] = passing[level, column]
            else:
                gate, first, second = ~tree[node], starts[node - 1] - 1, node - 1
                for i in range(len(rows)):
                    x, y = values[first, level, i], values[second, level, i]
                    values[node, level, i] = combine(gate, x, y)
    return values


@subkernel
def node_slopes(tree: Postfix, values: Floats) -> Floats:
    """The output's slope in each active node's value. It is a straight line in any one of them."""
    starts, slopes = starts_of(tree), empty(values.shape)
    for level in range(values.shape[1]):
        for i in range(values.shape[2]):
            slopes[-1, level, i] = 1
        for node in range(len(tree) - 1, 0, -1):
            if tree[node] < 0:
                gate, first, second = ~tree[node], starts[node - 1] - 1, node - 1
                for own, other in ((first, second), (second, first)):
                    for i in range(values.shape[2]):
                        beside = values[other, level, i]
                        factor = 1 if beside < 0 else beside if gate == UDM else 1 - beside
                        slopes[own, level, i] = slopes[node, level, i] * factor
    return slopes


@kernel
def outputs_at(trees: Postfix, ps: Floats, settings: Settings, rows: Rows) -> Floats:
    """For each model, level k and row, the chance that the effect passes level k."""
    outputs = empty((len(trees), ps.shape[2], len(rows)))
    for model in range(len(trees)):
        for start in range(0, len(rows), BLOCK):
            values = node_values(trees[model], ps[model], settings, rows[start : start + BLOCK])
            for level in range(values.shape[1]):
                for i in range(values.shape[2]):
                    outputs[model, level, start + i] = max(values[-1, level, i], 0.0)
    return outputs


def predict(trees: Postfix, ps: Floats, settings: Settings) -> Floats:
    """`outputs_at` every row."""
    return outputs_at(trees, ps, settings, np.arange(len(settings), dtype=np.uint32))


def level_chances(passing: Floats, axis: int = -1) -> Floats:
    """The chance of each level from 0, from those of passing each.

    >>> level_chances(np.array([0.75, 0.75])).tolist()
    [0.25, 0.0, 0.75]
    """
    chances: Floats = 0 - np.diff(passing, axis=axis, prepend=1, append=0)  # so that none is -0
    return chances
