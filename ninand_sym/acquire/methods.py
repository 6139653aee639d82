"""The methods of acquisition: their names, their questions, their limits, and the one dispatch."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ninand_sym.acquire.answers import MAX_CAUSES, Answers, spell_some
from ninand_sym.acquire.elimination import MAX_SCANNED, by_se, most_causes
from ninand_sym.acquire.likelihood import Likeliest, by_likelihood
from ninand_sym.acquire.pairwise import by_pci
from ninand_sym.acquire.problem import Problem
from ninand_sym.acquire.sequential import Round, in_rounds
from ninand_sym.arrays import Floats
from ninand_sym.errors import InputError, one_of, option, setting
from ninand_sym.search.prior import without_leak
from ninand_sym.trees.postfix import Postfix

# The size of the sets that each method asks about, after the baseline and the singles.
SET_SIZES = {"likelihood": 2, "pci": 2, "se": 3, "se-threshold": 3, "se-bounded": 3}


class Solution(NamedTuple):
    """What a method found, as arrays. The last input is the leak, which may stand for none."""

    problem: Problem
    tree: Postfix
    p: Floats
    optimal: bool
    ties: int | None
    rounds: tuple[Round, ...] = ()
    likeliest: Likeliest | None = None

    @classmethod
    def of(cls, likeliest: Likeliest) -> "Solution":
        """The solution of a search, which proves nothing."""
        tree, p, _ = likeliest.best
        return cls(likeliest.problem, tree, p, False, likeliest.ties, likeliest=likeliest)


def solve(
    method: str,
    problem: Problem,
    threshold: float | None = None,
    bounds: Sequence[int] | None = None,
    progress: bool = False,
) -> Solution:
    """Run a method on answers that `check_answers` allows it."""
    if method == "likelihood":
        return Solution.of(by_likelihood(problem, progress=progress))
    singles = problem.rates.singles
    rounds: tuple[Round, ...] = ()
    if method == "pci":
        found = by_pci(problem.rates)
    elif method == "se":
        found = by_se(problem.rates)
    else:
        found, rounds = in_rounds(problem.answers, singles, threshold, bounds)
    p = np.append(singles, 0.0)[:, None]
    return Solution(problem, without_leak(found.tree), p, found.optimal, found.ties, rounds)


def method_named(name: object) -> str:
    """Check a method's name."""
    return one_of(name, option("method"), SET_SIZES)


def check_reach(method: str, causes: int, largest_set: int) -> None:
    """Refuse more causes than a method can take, with sets of up to this size."""
    most, why = MAX_CAUSES, ""
    if method.startswith("se-"):
        most, why = MAX_SCANNED, ", since it scans every tree"
    elif method == "se" and most_causes(largest_set) < most:
        most, why = most_causes(largest_set), f" with sets of {largest_set}"
    if causes > most:
        raise InputError(
            f"there are {causes:,} causes, and the limit for the method {method} is {most}{why}"
            + f" ({setting('method', 'likelihood')} goes to {MAX_CAUSES})" * (most < MAX_CAUSES)
        )


def check_answers(method: str, answers: Answers) -> None:
    """Refuse answers that one of the paper's methods cannot use. Likelihood takes any."""
    if method == "likelihood":
        return
    likelihood = setting("method", "likelihood")
    if not answers.binary:
        raise InputError(
            f"the method {method} needs variables of two states, one of them evidently inactive: "
            f"use {likelihood}"
        )
    if answers.baseline:
        raise InputError(
            f"the effect occurs with no cause active (probability {answers.baseline:g}), but the "
            f"method {method} assumes that it never does: use {likelihood}, which adds a leak"
        )
    causes, sizes = answers.causes, answers.active.sum(axis=1)
    check_reach(method, len(causes), sizes.max())
    needed, what = ((1, 2), "alone and every pair") if method == "pci" else ((1,), "alone")
    have = set(map(answers.set_at, np.flatnonzero(sizes <= needed[-1]).tolist()))
    wanted = (active for size in needed for active in combinations(causes, size))
    if missing := [active for active in wanted if active not in have]:
        raise InputError(
            f"the method {method} needs an answer for every cause {what}, and lacks "
            f"{spell_some(missing)}: add what is missing, or use {likelihood}"
        )
    if sizes.max() == 1 < len(causes):
        raise InputError(f"the method {method} needs an answer with two or more causes active")
