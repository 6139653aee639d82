"""The candidates for the next question, and two measures of what an answer would tell."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import lru_cache
from itertools import combinations, product
from math import prod

import numpy as np
from numpy.typing import NDArray

from ninand_sym.arrays import Array, Floats
from ninand_sym.kernels import kernel, subkernel, zeros
from ninand_sym.search.evaluation import level_chances

Question = tuple[int, ...]
"""The rank of each cause's state, which is 0 for the inactive one."""

MAX_LISTED_QUESTIONS = 1024  # those of 10 binary causes; with more, the candidates are a sample

_DRAWN = 512  # candidates, so that a sample takes about as long as the longest list
_LEADERS, _ROUNDS = 8, 3  # of the climb from the sample, which then tries about as many again
_BINS = 128  # of predicted probability, spaced as an answer's noise is
_SCALE = (_BINS - 0.01) / (np.pi / 2)  # from the arcsine of a probability's root to its bin
_MOST_TRIALS = 400  # a finer answer than this would tell the bins apart, and no more


def best_question(
    worth: Callable[[Array], Floats],
    sizes: Sequence[int],
    asked: Set[Question],
    rng: np.random.Generator,
    among: Set[Question] = frozenset(),
) -> Question:
    """The most telling question not yet asked, of those `among` if there are any.

    `worth` scores each of some rows of ranks.
    """
    scores: dict[Question, float] = {}

    def ranked(questions: Set[Question]) -> list[Question]:
        fresh = sorted(questions - asked - scores.keys(), key=lambda each: each[::-1])
        scores.update(zip(fresh, worth(rows_of(fresh, len(sizes))), strict=True))
        return sorted(scores, key=scores.__getitem__, reverse=True)[:_LEADERS]

    if among:
        return ranked(among)[0]
    leaders = ranked(candidates(sizes, rng))
    for _ in range(_ROUNDS if prod(sizes) > MAX_LISTED_QUESTIONS else 0):
        leaders = ranked({near for each in leaders for near in neighbours(each, sizes)})
    return leaders[0] if leaders else next(x for x in product(*map(range, sizes)) if x not in asked)


def candidates(sizes: Sequence[int], rng: np.random.Generator) -> set[Question]:
    """Every question, or if those are many, the singles, the pairs and some of each size."""
    if prod(sizes) <= MAX_LISTED_QUESTIONS:
        return set(product(*map(range, sizes)))
    n = len(sizes)
    active = rng.random((_DRAWN, n)) < rng.random((_DRAWN, 1))
    drawn = active * rng.integers(1, sizes, active.shape)
    pairs = (
        tuple((size - 1) * (at in pair) for at, size in enumerate(sizes))
        for pair in combinations(range(n), 2)
    )
    return {*neighbours((0,) * n, sizes), *pairs, *map(tuple, drawn.tolist())}


def neighbours(question: Question, sizes: Sequence[int]) -> Iterator[Question]:
    """The questions that differ in one cause. Those of the baseline are the singles.

    >>> list(neighbours((0, 0), [2, 3]))
    [(1, 0), (0, 1), (0, 2)]
    """
    for at, size in enumerate(sizes):
        others = (rank for rank in range(size) if rank != question[at])
        yield from ((*question[:at], rank, *question[at + 1 :]) for rank in others)


def rows_of(questions: Iterable[Question], n: int) -> Array:
    """A row of ranks for each question."""
    return np.array(list(questions), np.int16).reshape(-1, n)


def variance_removed(reached: Floats, targets: Floats, trials: int) -> Floats:
    """For each question, how much of the variance of some `targets` its answer would remove.

    Both arrays are as `predict` gives them. That is a regression of the targets on the roots of the
    answer's shares, which have a noise of 1 / (4 trials).
    """

    def shares(chances: Floats) -> Floats:
        return level_chances(chances, axis=1).clip(0)

    roots, wanted = np.sqrt(shares(reached)), shares(targets).reshape(len(targets), -1)
    roots = (roots - roots.mean(axis=0)).T / np.sqrt(len(roots))  # question, level, particle
    wanted = (wanted - wanted.mean(axis=0)) / np.sqrt(len(wanted))
    own = roots @ roots.swapaxes(1, 2) + np.eye(roots.shape[1]) / (4 * trials)
    shared = np.tensordot(roots, wanted, 1)
    removed: Floats = (shared * np.linalg.solve(own, shared)).sum(axis=(1, 2))
    return removed


def information(predicted: Floats, trials: int) -> Floats:
    """For each column of predictions, the mutual information of model and count, in nats.

    It is the entropy of the count, less the part that would remain if the model were known.
    """
    angles = np.arcsin(np.sqrt(predicted.astype(np.float32)))
    bins = np.ascontiguousarray((angles * _SCALE).astype(np.uint8).T)
    return _information(bins, _chances(min(trials, _MOST_TRIALS)))


@lru_cache(maxsize=8)
def _chances(trials: int) -> Floats:
    """The binomial distribution of the count in each bin. `scipy.stats` is slow to import."""
    from scipy.special import binom

    p, k = np.sin(np.arange(0.5, _BINS)[:, None] / _SCALE) ** 2, np.arange(trials + 1)
    chances: Floats = binom(trials, k) * p**k * (1 - p) ** (trials - k)
    return np.where(chances > 1e-30, chances, 0)  # arithmetic on subnormal numbers is slow


@subkernel
def _entropy(chances: Floats) -> float:
    total = 0.0
    for chance in chances:
        if chance > 0:
            total -= chance * np.log(chance)
    return total


@kernel
def _information(bins: NDArray[np.uint8], chances: Floats) -> Floats:
    noise, gains = zeros(len(chances)), zeros(len(bins))
    for at in range(len(chances)):
        noise[at] = _entropy(chances[at])
    for question in range(len(bins)):
        shares, mixture = zeros(len(chances)), zeros(chances.shape[1])
        for particle in range(bins.shape[1]):
            shares[bins[question, particle]] += 1 / bins.shape[1]
        for at in range(len(chances)):
            share = shares[at]
            if share > 0:
                gains[question] -= share * noise[at]
                for count in range(len(mixture)):
                    mixture[count] += share * chances[at, count]
        gains[question] += _entropy(mixture)
    return gains
