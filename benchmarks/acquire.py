"""Finding a model from answers or from a table."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

import ninand_sym as ns
from benchmarks.inputs import answers
from benchmarks.measure import Time, mean_time, timed
from benchmarks.rows import Plain, Versus
from ninand_sym.acquire.elimination import predictions
from ninand_sym.trees.tabulation import all_trees


def _identifying(cases: list[dict], method: str, read: str = "model") -> Time:
    return mean_time(lambda given: getattr(ns.identify(given, method), read), cases)


def _scan(given: dict) -> Time:
    """The paper's equation 3, for the 56 triples of every tree of 8 causes."""
    rates = np.array(list(given.values()))
    triples = np.array([[i in each for i in range(8)] for each in combinations(range(8), 3)])
    table = predictions(all_trees(8), rates[:8], triples)
    squares = np.vecdot(table, table)
    return timed(lambda: (squares - 2 * (table @ rates[8:])).argmin())


def identify() -> Iterator[Versus | Plain]:
    given = answers(8, size=3)
    yield Versus(
        "`identify` by SE, 8 causes",
        _identifying([given], "se"),
        "A NumPy scan of all trees",
        _scan(given),
        2,
        "It does less: it is given every tree's predictions, and their sums of squares.",
    )
    for n, count in ((12, 10), (14, 2)):
        time = _identifying([answers(n, 3, seed) for seed in range(count)], "se")
        yield Plain(f"`identify` by SE, {n} causes, mean of {count}", time)
    for n, count in ((7, 10), (30, 3)):
        cases = [answers(n, 2, seed) for seed in range(count)]
        job = f"`identify` with its confidence, singles and pairs of {n} causes, mean of {count}"
        yield Plain(job, _identifying(cases, "likelihood", "confidence"))


def compress() -> Iterator[Plain]:
    tables = [np.random.default_rng(seed).dirichlet([1] * 4, (4, 3, 2, 4, 3)) for seed in range(5)]
    job = "`compress`, a random table of 5 causes with up to 4 states, mean of 5"
    yield Plain(job, mean_time(ns.compress, tables))
