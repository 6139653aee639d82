"""The paper's sequential structure elimination: a round for each answer, in the order given."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ninand_sym.acquire.answers import Active, Answers
from ninand_sym.acquire.elimination import nearest_of, predictions
from ninand_sym.arrays import Floats
from ninand_sym.errors import InputError, brief, in_order, option, whole_number
from ninand_sym.pci.splitting import Cheapest
from ninand_sym.trees.postfix import Postfix, from_postfix
from ninand_sym.trees.tabulation import all_trees
from ninand_sym.trees.tree import Tree

DEFAULT_THRESHOLD = 0.15
MOST_SHOWN = 100

_DIGITS = 13  # errors that agree to this many places differ only by rounding


@dataclass(frozen=True)
class Round:
    """One answer in sequential elimination, and the trees that survived it.

    Attributes
    ----------
    active : tuple of str
        The causes that the answer is about.
    probability : float
        The answer.
    count : int
        The number of trees that remain.
    survivors : tuple of Tree
        Up to 100 of them, nearest first.
    cut_ties : int
        The trees that a bound cut though they were as near to this answer as one that it kept.

    Examples
    --------
    >>> import ninand_sym as ns
    >>> (only,) = ns.identify({("a",): 0.8, ("b",): 0.5, ("a", "b"): 0.4}, "se-threshold").rounds
    >>> only.active, only.survivors
    (('a', 'b'), (Tree.parse('udm(a,b)'),))
    """

    active: Active
    probability: float
    count: int
    survivors: tuple[Tree, ...]
    cut_ties: int


def in_rounds(
    answers: Answers, singles: Floats, threshold: float | None, bounds: Sequence[int] | None
) -> tuple[Cheapest, tuple[Round, ...]]:
    """Eliminate by the threshold, or without one by bounds, until at most one tree is left.

    Unless exactly one is, the answer is the nearest by equation 3 of the last trees that were.
    """
    rows = np.flatnonzero(answers.active.sum(axis=1) > 1)
    limits = None if bounds is None else _checked(bounds, len(rows))
    asked = rows[: len(limits or rows)]
    trees, rounds = all_trees(len(singles)), []
    squares = np.zeros(len(trees))
    for number, row in enumerate(asked):
        errors = _errors(trees, singles, answers, row)
        squares += errors**2
        order = np.lexsort((squares.round(_DIGITS), errors))  # ties go by the rounds so far
        if threshold is not None:
            count = int((errors <= threshold).sum())
        elif limits is not None:
            count = min(limits[number], len(trees))
        else:
            count = _even_bound(errors[order], len(asked) - number)
        cut_ties = int((errors[order[count:]] == errors[order[count - 1]]).sum()) if count else 0
        shown = (from_postfix(t, answers.causes) for t in trees[order[: min(count, MOST_SHOWN)]])
        given = float(answers.probabilities[row])
        rounds.append(Round(answers.set_at(row), given, count, tuple(shown), cut_ties))
        if count:
            kept = np.sort(order[:count])
            trees, squares = trees[kept], squares[kept]
        if count <= 1:
            break
    nearest = nearest_of(trees, singles, answers.active[rows], answers.probabilities[rows])
    return Cheapest(nearest[0], False, len(nearest) - 1), tuple(rounds)


def _errors(trees: Postfix, singles: Floats, answers: Answers, row: int) -> Floats:
    predicted = predictions(trees, singles, answers.active[row : row + 1])
    errors: Floats = np.abs(predicted[:, 0] - answers.probabilities[row]).round(_DIGITS)
    return errors


def _even_bound(rising_errors: Floats, rounds_left: int) -> int:
    """Cut by the ratio that would leave one tree at the end, but keep ties until then."""
    if rounds_left == 1:
        return 1
    bound = math.ceil(len(rising_errors) ** (1 - 1 / rounds_left))
    return int(np.searchsorted(rising_errors, rising_errors[bound - 1], side="right"))


def _checked(bounds: Sequence[int], answers: int) -> list[int]:
    limits = [
        whole_number(bound, f"each of {option('bounds')}", 1)
        for bound in in_order(bounds, "the bounds")
    ]
    if not limits:
        raise InputError(f"expected a list of bounds such as 16, 8, 4, 1, not {brief(bounds)}")
    if any(later > earlier for earlier, later in pairwise(limits)):
        raise InputError(f"{option('bounds')} must not rise, but they are {brief(limits)}")
    if len(limits) > answers:
        raise InputError(
            f"there are {len(limits)} bounds, but answers with two or more causes for only "
            f"{answers} rounds: give fewer in {option('bounds')}"
        )
    return limits
