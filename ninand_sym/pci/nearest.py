"""The tree whose pci is nearest to a given one. In graph terms, this is cograph editing."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from numbers import Real

import numpy as np

from ninand_sym.arrays import Floats, Integers
from ninand_sym.errors import InputError, brief, expect
from ninand_sym.pci.annealing import annealed
from ninand_sym.pci.function import Pci
from ninand_sym.pci.recovery import Graph
from ninand_sym.pci.splitting import Cheapest, cheapest_by_pairs, decimal_scale
from ninand_sym.trees.causes import numbered_causes
from ninand_sym.trees.postfix import from_postfix, to_postfix
from ninand_sym.trees.tree import Tree

MAX_EXACT = 20
MAX_SEARCHED = 1000
_ROUNDING = 1e-9  # costs this close, in proportion, count as equal
_MAX_QUICK = 9  # up to here, solving outright beats first looking for a valid pci


@dataclass(frozen=True)
class NearestTree:
    """A tree, and the pairs on which it differs from the given pci.

    Attributes
    ----------
    tree : Tree
        The nearest tree found.
    changed : tuple of pairs of str
        The pairs on which it differs. `changes` is their number.
    cost : float
        Their total weight.
    optimal : bool
        Whether no tree is nearer, by proof.
    ties : int or None
        How many other trees are as near. It is None if that is not known exactly: where it would
        take a search of more than 20 causes, or the number is past 2^53, or weights were rounded.
    witness : tuple of str or None
        Four causes that rule out the given pci, if it is invalid.

    Examples
    --------
    >>> nearest = nearest_tree(Pci("a b c d".split(), [("a", "b"), ("b", "c"), ("c", "d")]))
    >>> nearest.changes, nearest.optimal, nearest.ties
    (1, True, 5)
    """

    tree: Tree
    changed: tuple[tuple[str, str], ...]
    cost: float
    optimal: bool
    ties: int | None
    witness: tuple[str, ...] | None

    @property
    def changes(self) -> int:
        """The number of pairs that changed."""
        return len(self.changed)


def nearest_tree(pci: Pci, weights: Mapping[tuple[str, str], float] | None = None) -> NearestTree:
    """The tree that differs from a pci on the fewest pairs, or on pairs of the least total weight.

    The answer is proven optimal for a valid pci, and to 20 causes in O(3^n) time. Beyond that it
    comes from a seeded search.

    Parameters
    ----------
    pci : Pci
        A valid pci, or an invalid one of up to 1,000 causes.
    weights : mapping of pairs of str to float, optional
        What it costs to change each pair, 0 or more. A pair that is left out weighs 1.

    Returns
    -------
    NearestTree
        The tree, and what it changes.

    Examples
    --------
    >>> path = Pci("a b c d".split(), [("a", "b"), ("b", "c"), ("c", "d")])
    >>> nearest = nearest_tree(path, weights={("b", "c"): 0.5})
    >>> print(nearest.tree, nearest.changed, nearest.optimal)
    rif(udm(a,b),udm(c,d)) (('b', 'c'),) True
    """
    expect(pci, Pci, "a Pci")
    causes, witness = pci.causes, pci.witness()
    if witness is None and weights is None:
        return NearestTree(pci.tree(), (), 0.0, True, 0, None)
    if len(causes) > MAX_SEARCHED and witness:
        raise InputError(
            f"the pci is invalid and has {len(causes):,} causes, "
            f"but the search for its nearest tree stops at {MAX_SEARCHED:,}"
        )
    weight = _weight_matrix(pci, {} if weights is None else weights)
    np.fill_diagonal(weight, 0)
    if witness is None:  # the ties change only pairs that weigh nothing
        free = cheapest_tree(np.where(pci.matrix, -1, 1) * (weight > 0))
        return NearestTree(pci.tree(), (), 0.0, True, free.ties, None)

    scale = decimal_scale(weight.max(), weight.size)
    whole = np.rint(weight * scale).astype(np.int64)
    whole[(whole == 0) & (weight > 0)] = 1  # or a pair that is only light would tie as a free one
    found = cheapest_tree(np.where(pci.matrix, -whole, whole))
    tree = from_postfix(found.tree, causes)
    firsts, seconds = np.nonzero(np.triu(Pci.of(tree).matrix != pci.matrix))
    changed = tuple((causes[i], causes[j]) for i, j in zip(firsts, seconds, strict=True))
    cost = math.fsum(weight[firsts, seconds])
    # A pair that weighs more than the whole cost is in no tree that is as near.
    rounding = np.abs(whole / scale - weight)[weight <= cost].sum()
    exact = found.optimal and rounding <= _ROUNDING * cost
    unavoidable = min(weight[pci.numbers(pair)] for pair in combinations(witness, 2))
    optimal = bool(exact or cost <= unavoidable)
    return NearestTree(tree, changed, cost, optimal, found.ties if exact else None, witness)


def cheapest_tree(extra: Integers, most_exact: int = MAX_EXACT) -> Cheapest:
    """The tree with the least sum of `extra[i, j]` over its undermining pairs, at any size."""
    n = len(extra)
    if n > _MAX_QUICK:
        names = numbered_causes(n)
        ideal = Graph(names, extra < 0).tree()
        unique = np.count_nonzero(extra) == n * (n - 1)
        if ideal is not None and (unique or n > most_exact):
            return Cheapest(to_postfix(ideal, names), True, 0 if unique else None)
    return cheapest_by_pairs(extra) if n <= most_exact else Cheapest(annealed(extra), False, None)


def _weight_matrix(pci: Pci, weights: Mapping[tuple[str, str], float]) -> Floats:
    expect(weights, Mapping, "weights that map pairs of causes to numbers")
    matrix = np.full(pci.matrix.shape, np.nan)
    for pair, weight in weights.items():
        i, j = pci.numbers(pair)
        if not isinstance(weight, Real) or not 0 <= weight < 1e300:
            raise InputError(
                f"the weight of {brief(pair)} must be a finite number of 0 or more, "
                f"not {brief(weight)}"
            )
        if matrix[i, j] >= 0 and matrix[i, j] != float(weight):
            raise InputError(f"the pair {brief(pair)} has two different weights: keep one")
        matrix[i, j] = matrix[j, i] = weight
    matrix[np.isnan(matrix)] = 1
    return matrix
