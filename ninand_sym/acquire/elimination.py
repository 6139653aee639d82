"""The paper's simultaneous structure elimination (SE): the tree nearest to the answers.

Each cause keeps its elicited single-causal probability, and every larger set given equally.
"""

import numpy as np

from ninand_sym.acquire.pairwise import Rates
from ninand_sym.arrays import INACTIVE, Flags, Floats, Integers, Settings
from ninand_sym.kernels import empty, kernel, zeros
from ninand_sym.pci.nearest import MAX_EXACT, MAX_SEARCHED, cheapest_tree
from ninand_sym.pci.splitting import Cheapest, cheapest_by_triples, decimal_scale
from ninand_sym.search.evaluation import combine, first_rows, node_values, predict
from ninand_sym.trees.postfix import Postfix
from ninand_sym.trees.tabulation import all_trees

MAX_BY_TRIPLES = 14
MAX_SCANNED = 8

_ROUNDING = 1e-15  # of a prediction, in proportion
_TIE = 1e-12  # sums of squares this close, in proportion, differ only by rounding
_CLEAR = 1000  # a cost of this many units is not lost in the rounding of others
_FIRST_ROWS = 16  # a scan checks this often whether a tree is already behind


def most_causes(largest_set: int) -> int:
    """How many causes `by_se` can take, when no answer has more active than `largest_set`."""
    return MAX_SEARCHED if largest_set < 3 else MAX_BY_TRIPLES if largest_set == 3 else MAX_SCANNED


def by_se(given: Rates, most_exact: int = MAX_EXACT) -> Cheapest:
    """The tree with the least distance in the paper's equation 3. Every single must be there.

    Costs are added as whole numbers, with 14 digits for the largest. If that loses small ones, it
    solves again with every cost capped just above the best total, which leaves room for them.
    """
    singles, larger, largest = given.singles, given.sizes > 1, given.sizes.max()
    active, rates = given.active[larger], given.rates[larger]
    if largest > 3:
        nearest = nearest_of(all_trees(len(singles)), singles, active, rates)
        return Cheapest(nearest[0], True, len(nearest) - 1)
    pairs, triples, least = _regrets(active, rates, singles, len(singles) if largest == 3 else 0)
    regrets = np.abs(np.concatenate([pairs.ravel(), triples.ravel()]))
    cap, finest = regrets.max(), regrets[regrets > 0].min(initial=np.inf)
    while True:
        scale = decimal_scale(cap, pairs.size)
        extra, more = (_whole(each.clip(-cap, cap), scale) for each in (pairs, triples))
        found = (
            cheapest_by_triples(extra, more) if largest == 3 else cheapest_tree(extra, most_exact)
        )
        if finest * scale >= _CLEAR:
            return found
        predicted = predictions(found.tree[None], singles, active)[0]
        regret = np.sum(_errors(predicted, rates) ** 2 - least).clip(0)
        if (needed := 2 * max(regret, finest)) > cap / 10:
            # The costs that no tree avoids dwarf the finest, so a tie may only seem to be one.
            return found._replace(optimal=found.optimal and found.ties == 0)
        cap = needed


def predictions(trees: Postfix, singles: Floats, active: Flags) -> Floats:
    """P(effect) for each tree and row, at the elicited singles and with no leak."""
    ps = np.tile(singles[:, None], (len(trees), 1, 1))
    return predict(trees, ps, _settings(active))[:, 0]


def nearest_of(trees: Postfix, singles: Floats, active: Flags, rates: Floats) -> Postfix:
    """The trees whose predictions are nearest to the rates, by the paper's equation 3."""
    order = np.argsort(-active.sum(axis=1), kind="stable")  # large sets rule out the most trees
    squares = _squares(trees, singles[:, None].copy(), _settings(active[order]), rates[order])
    nearest: Postfix = trees[squares <= squares.min() * (1 + _TIE)]
    return nearest


def _settings(active: Flags) -> Settings:
    return np.where(active, np.arange(active.shape[1]), INACTIVE).astype(np.int16)


def _whole(costs: Floats, scale: float) -> Integers:
    return np.rint(costs * scale).astype(np.int64)


def _errors(predicted: Floats, rates: Floats) -> Floats:
    return np.array(list(map(_error, predicted, rates)))


@kernel
def _error(predicted: float, rate: float) -> float:
    """How far a prediction is off, unless rounding explains it."""
    error = abs(predicted - rate)
    return error if error > _ROUNDING * rate else 0.0


@kernel
def _regrets(
    active: Flags, rates: Floats, p: Floats, in_triples: int
) -> tuple[Floats, Floats, Floats]:
    """The costs that `cheapest_by_triples` takes, each over its row's least, and those least."""
    pairs, least = zeros((len(p), len(p))), empty(len(rates))
    triples, errors = zeros((in_triples, in_triples, in_triples, 2, 2)), empty((3, 2, 2))
    for row in range(len(rates)):
        size = a = b = c = 0
        for cause in range(len(p)):
            if active[row, cause]:
                size, a, b, c = size + 1, cause, a, b
        rate, orders = rates[row], ((a, b, c), (b, c, a), (c, a, b))
        best = np.inf
        for order in range(3 if size == 3 else 1):
            i, j, k = orders[order]
            for inner in range(2):
                for outer in range(2):
                    both, third = combine(inner, p[i], p[j]), p[k] if size == 3 else INACTIVE
                    errors[order, inner, outer] = _error(combine(outer, both, third), rate)
                    best = min(best, errors[order, inner, outer])
        least[row] = best**2
        for order in range(3 if size == 3 else 1):
            i, j, k = orders[order]
            for inner in range(2):
                for outer in range(2):
                    error = errors[order, inner, outer]
                    regret = (error**2 - best**2) * (error - best > _ROUNDING * (error + rate))
                    if size == 3:
                        triples[i, j, k, inner, outer] = triples[j, i, k, inner, outer] = regret
                    elif regret:
                        pairs[i, j] = pairs[j, i] = regret if inner else -regret
    return pairs, triples, least


@kernel
def _squares(trees: Postfix, p: Floats, settings: Settings, rates: Floats) -> Floats:
    """Each tree's sum of squared errors. A sum stops once it has passed an earlier tree's."""
    squares, bound, rows = zeros(len(trees)), np.inf, first_rows(len(rates))
    for tree in range(len(trees)):
        for start in range(0, len(rates), _FIRST_ROWS):
            values = node_values(trees[tree], p, settings, rows[start : start + _FIRST_ROWS])
            for i in range(values.shape[2]):
                squares[tree] += _error(values[-1, 0, i], rates[start + i]) ** 2
            if squares[tree] > bound:
                break
        bound = min(bound, squares[tree] * (1 + _TIE))
    return squares
