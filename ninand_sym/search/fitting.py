"""Fit the probabilities of a given tree, by damped Newton steps that stay inside (0, 1).

A leak that starts at exactly 0 stays there, and so does the mark of an inactive state.
"""

import numpy as np

from ninand_sym.arrays import Floats
from ninand_sym.kernels import empty, fastmath, kernel, subkernel, zeros
from ninand_sym.search.objective import Objective, expansion
from ninand_sym.trees.postfix import Postfix

_MARGIN = 0.01
_MOST_STEPS = 200  # enough to go from one half to the least probability and back
_SHRINK = 1e-3  # a step leaves at least this share of the way to 0 or 1
_LEAST, _MOST = 1e-120, 1 - 2e-16  # within which squares do not overflow, and 1 - p is not 0
_LEAST_DAMPING, _FIRST_DAMPING = 1e-9, 0.01  # after steps that gain, and after one that fails
_FUTILE = 0.02  # a fit stops once a step gains less than this share of what it is behind
_ROUNDING = 1e-13  # of a cost, in proportion
_FINEST = 1e-18  # the gain that a last fit may leave, which puts a probability within 1e-10
_NEAR = (1e-4, 1e-7, 0)  # probabilities this near to 0 or 1 are tried there, the most at first
_DIGITS = 10  # of a probability, that such a fit can be trusted for


def inside(p: Floats) -> Floats:
    """Probabilities to start from. At 0 or 1 an answer could be impossible."""
    return np.where((p == 0) | (p == 1), p.clip(_MARGIN, 1 - _MARGIN), p)


def fit_tree(tree: Postfix, start: Floats, objective: Objective) -> tuple[Floats, float]:
    """The most likely probabilities of a tree, climbing from a start, and their cost."""
    (p,), _, _ = fit_each(tree[None], start[None], objective, 0.0, _FINEST, np.inf)
    # The steps only approach 0, 1 or an answer such as 0.8. Go there if that is no worse.
    rounded = np.reshape([float(f"{each:.{_DIGITS}g}") for each in p.flat], p.shape)
    tries = [np.where(np.abs(p - p.round()) < near, p.round(), rounded) for near in _NEAR]
    ps = np.array([*tries, p])
    costs = objective.costs(np.array([tree] * len(ps)), ps)
    chosen = np.argmax(costs <= costs[-1] * (1 + 10 * _ROUNDING) + 1e-9)
    return ps[chosen], float(costs[chosen])


@kernel
def fit_each(
    trees: Postfix,
    starts: Floats,
    objective: Objective,
    smoothing: float,
    tolerance: float,
    to_beat: float,
) -> tuple[Floats, Floats, Floats]:
    """Fit each tree from its own start. Give its probabilities, their cost, and their log volume.

    `smoothing` adds that many successes and as many failures to each probability. With 1, which is
    the uniform prior in log-odds, the volume less the cost is Laplace's figure for the log
    evidence. A fit stops when a step promises less than `tolerance`, or it is far behind `to_beat`.
    """
    ps, costs, volumes = empty(starts.shape), empty(len(trees)), zeros(len(trees))
    _, states, levels = starts.shape
    size = states * levels
    for model in range(len(trees)):
        p, start = ps[model].flat, starts[model].flat
        for i in range(size):
            stays = start[i] < 0 or (start[i] == 0 and i == size - levels)
            p[i] = start[i] if stays else min(max(start[i], _LEAST), _MOST)
        cost, total, gradient, hessian = smoothed(trees[model], ps[model], objective, smoothing)
        damping = _LEAST_DAMPING
        for _ in range(_MOST_STEPS):
            trial, promise = _step(ps[model], gradient, hessian, damping)
            if promise < tolerance + (tolerance / 100 + _ROUNDING) * total + _FUTILE * max(
                cost - to_beat, 0.0
            ):
                break
            tried = smoothed(trees[model], trial, objective, smoothing)
            if tried[1] < total:
                (cost, total, gradient, hessian), damping = tried, max(damping / 10, _LEAST_DAMPING)
                for i in range(size):
                    p[i] = trial.flat[i]
            else:
                damping = max(damping * 10, _FIRST_DAMPING)
        costs[model], lower = cost, _cholesky(hessian, zeros(size))
        for i in range(size):
            if p[i] > 0:
                volumes[model] += np.log(np.sqrt(2 * np.pi) * p[i] / lower[i, i])
    return ps, costs, volumes


@kernel
def smoothed(
    tree: Postfix, p: Floats, objective: Objective, smoothing: float
) -> tuple[float, float, Floats, Floats]:
    """The objective's cost, and then its `expansion` with the smoothing added."""
    cost, gradient, hessian = expansion(tree, p, objective)
    total = cost
    for i in range(p.size):
        each = p.flat[i]
        if each > 0:
            odds = each / (1 - each)
            total -= smoothing * np.log(4 * each * (1 - each))
            gradient[i] += smoothing * (odds - 1)
            hessian[i, i] += smoothing * (1 + odds**2)
        else:
            hessian[i, i] = 1
    return cost, total, gradient, hessian


@subkernel
def _step(start: Floats, gradient: Floats, hessian: Floats, damping: float) -> tuple[Floats, float]:
    """Where a damped Newton step leads, and the gain that it promises.

    As in Coleman and Li's method, each probability's curvature gains its slope over its distance to
    the end that it is heading for. So it slows down there, and the others allow for that.
    """
    p, n = start.flat, start.size
    step, promise = empty(n), 0.0
    for i in range(n):
        step[i] = max(gradient[i], -gradient[i] * p[i] / (1 - p[i])) + damping * hessian[i, i]
    lower = _cholesky(hessian, step)
    for i in range(n):
        pull = -gradient[i]
        for j in range(i):
            pull -= lower[i, j] * step[j]
        step[i] = pull / lower[i, i]
        promise += step[i] ** 2 / 2
    trial = empty(start.shape)
    for i in range(n - 1, -1, -1):
        for j in range(i + 1, n):
            step[i] -= lower[j, i] * step[j]
        step[i] /= lower[i, i]
        low, high = max(p[i] * _SHRINK, _LEAST), min(1 - (1 - p[i]) * _SHRINK, _MOST)
        trial.flat[i] = min(max(p[i] * (1 + step[i]), low), high) if p[i] > 0 else p[i]
    return trial, promise


@subkernel
@fastmath("reassoc")
def _cholesky(matrix: Floats, diagonal: Floats) -> Floats:
    """The factor of a lower triangle plus a diagonal. LAPACK's would load SciPy, and can fail.

    A row's leading zeros stay so. Two states of a cause share no row of data, so a first cause with
    very many states costs little.
    """
    lower, firsts = zeros(matrix.shape), zeros(len(matrix), np.uint64)
    for i in range(len(matrix)):
        while firsts[i] < i and matrix[i, firsts[i]] == 0:
            firsts[i] += 1
        for j in range(firsts[i], np.uint64(i + 1)):
            entry = matrix[i, j]
            for k in range(max(firsts[i], firsts[j]), j):
                entry -= lower[i, k] * lower[j, k]
            if j < i:
                lower[i, j] = entry / lower[j, j]
            else:  # the data may leave a direction open
                lower[i, i] = np.sqrt(max(entry + diagonal[i], 1e-15 * matrix[i, i], 1e-30))
    return lower
