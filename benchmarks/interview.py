"""The wait between an interview's questions and, as a script, a graded one's accuracy."""

import statistics
import time
from collections.abc import Iterator
from itertools import islice

import numpy as np

import ninand_sym as ns
from benchmarks.measure import Time
from benchmarks.rows import Plain


def _interviewed(n: int, seed: int) -> Iterator[ns.Interview]:
    """An interview after each answer of a simulated expert, in the paper's setting."""
    rng = np.random.default_rng([2027, n, seed])
    tree = ns.Trees(n).sample(rng=rng)
    true = ns.Model(tree, dict(zip(tree.causes, rng.uniform(0.5, 1, n), strict=True)))
    interview = ns.Interview(tree.causes, baseline=0, rng=rng)
    while (question := interview.ask()) is not None:
        interview.tell(question, rng.binomial(100, true.probability(question)) / 100)
        yield interview


def _graded(n: int, seed: int) -> tuple[ns.Model, Iterator[ns.Interview]]:
    """A true model with three states for each variable, and its interview after each answer."""
    rng = np.random.default_rng([2027, n, seed])
    tree = ns.Trees(n).sample(rng=rng)
    effect, *causes = (ns.Variable(name, range(3)) for name in ("e", *tree.causes))
    p = {name: dict(zip((1, 2), rng.dirichlet([3, 3, 3], 2), strict=True)) for name in tree.causes}
    true = ns.Model(tree, p, effect=effect, variables=causes)
    interview = ns.Interview(causes, effect=effect, rng=rng)

    def turns() -> Iterator[ns.Interview]:
        while (question := interview.ask()) is not None:
            interview.tell(question, rng.multinomial(100, true.distribution(dict(question))))
            yield interview

    return true, turns()


def _waits(n: int, seed: int, *, graded: bool = False) -> Iterator[float]:
    """The command's work from one answer to the next: the question, the tree and its confidence."""
    turns = _graded(n, seed)[1] if graded else _interviewed(n, seed)
    for _ in range((4 if graded else 3) * n):
        start = time.perf_counter()
        interview = next(turns)
        if not interview.untried:
            _ = interview.result().confidence, interview.enough
        yield time.perf_counter() - start


def interview() -> Iterator[Plain]:
    list(_waits(6, seed=0))  # loads the kernels
    for n, graded, limit in ((7, False, 1), (12, False, 1), (20, False, None), (5, True, 1)):
        seeds = range(2 if limit else 1)
        waits = [wait for seed in seeds for wait in _waits(n, seed, graded=graded)]
        job = f"An interview's longest wait, {n} {'graded ' * graded}causes"
        yield Plain(f"{job} (median {Time(statistics.median(waits))})", Time(max(waits)), limit)


def graded_accuracy(experts: range, questions: int = 16) -> None:
    """Print how near 5 graded causes are found, with the baseline as the first question."""
    distances, recovered = [], 0
    for seed in experts:
        true, turns = _graded(5, seed)
        model = next(islice(turns, questions - 1, None)).result().model
        errors = (model.distributions() - true.distributions()).reshape(-1, 3)[1:]
        distances.append(np.sqrt(np.mean(errors**2)))
        recovered += model.tree == true.tree
    error = np.std(distances) / np.sqrt(len(experts))
    print(f"distance {np.mean(distances):.4f} ± {error:.4f}, {recovered} of {len(experts)} trees")


if __name__ == "__main__":
    graded_accuracy(range(60))
