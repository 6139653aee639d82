"""Numeric and symbolic CPTs."""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import product

import numpy as np
import pyagrum as gum
import sympy
from sympy.core.cache import clear_cache

import ninand_sym as ns
from benchmarks.inputs import deepest, graded, model, tree
from benchmarks.measure import exhaust, mean_time, timed
from benchmarks.rows import Plain, Versus


def dense_noisy_or(n: int) -> object:
    network = gum.BayesNet()
    effect = network.addNoisyORNet(gum.LabelizedVariable("e", "", 2), 0.0)
    for name in ns.Trees(n).causes:
        network.addWeightedArc(network.add(gum.LabelizedVariable(name, "", 2)), effect, 0.5)
    dense = gum.Tensor()
    for variable in network.cpt(effect).variablesSequence():
        dense.add(variable)
    return network, dense.fillWith(network.cpt(effect))  # whose variables are the network's


def by_doubling(n: int) -> np.ndarray:
    """The noisy-OR's table in plain NumPy, with the long axis innermost."""
    return 1 - reduce(lambda table, _: np.outer([1, 0.5], table), range(n), np.ones(1))


def by_broadcast(model: ns.Model) -> np.ndarray:
    """The same rule in plain NumPy, with an axis for each cause and the levels first."""
    n = len(model.causes)

    def cause(name: str) -> tuple[np.ndarray, np.ndarray]:
        shape = [3 if each == name else 1 for each in model.causes]
        rows = np.array([[1, 0, 0], *model.probabilities[name].values()])
        reached = rows[:, :0:-1].cumsum(axis=1)[:, ::-1]
        return reached.T.reshape(2, *shape), (np.arange(3) > 0).reshape(shape)

    def gate(gate: str, inputs: list) -> tuple[np.ndarray, np.ndarray]:
        active = reduce(np.logical_or, [on for _, on in inputs])
        if gate == "rif":
            return 1 - reduce(np.multiply, [1 - p for p, _ in inputs]), active
        return reduce(np.multiply, [np.where(on, p, 1) for p, on in inputs]) * active, active

    mild, severe = model.tree.fold(cause, gate)[0]
    return np.stack([1 - mild, mild - severe, severe]).transpose(*range(1, n + 1), 0)


def numeric() -> Iterator[Versus | Plain]:
    def halves(tree: ns.Tree) -> ns.Model:
        return ns.Model(tree, dict.fromkeys(tree.causes, 0.5))

    noisy_or = halves(ns.Tree("rif", ns.Trees(20).causes))
    np.testing.assert_allclose(noisy_or.cpt().ravel(), by_doubling(20).ravel())
    job, ours = "The CPT of a noisy-OR of 20 causes", timed(noisy_or.cpt, 15)
    more = "It does more: it stores both states of the effect."
    yield Versus(job, ours, "pyAgrum's noisy-OR", timed(partial(dense_noisy_or, 20)), 200, more)
    yield Versus(job, ours, "NumPy outer products", timed(partial(by_doubling, 20), 15))
    trees = [deepest(20), *(tree(20, seed) for seed in range(49))]
    slowest = max(timed(halves(each).cpt) for each in trees)
    yield Plain("The CPT of 20 causes, slowest of 50 trees", slowest)
    models = [graded(12, seed) for seed in range(10)]
    np.testing.assert_allclose(models[0].distributions(), by_broadcast(models[0]), atol=1e-12)
    ours, theirs = (mean_time(work, models) for work in (ns.Model.distributions, by_broadcast))
    job = "The CPT of 12 three-state causes, mean of 10 trees"
    yield Versus(job, ours, "NumPy broadcasting", theirs, 2)


def all_cpts() -> Iterator[Plain]:
    def ours(n: int):
        p = model(n).probabilities
        return timed(lambda: exhaust(ns.Trees(n).cpts(p)))

    yield Plain("`Trees(6).cpts`", ours(6))
    yield Plain("`Trees(8).cpts`", ours(8))


def symbolic() -> Iterator[Versus]:
    def afresh(work):
        return lambda x: (clear_cache(), work(x))

    trees = [tree(11, seed) for seed in range(3)]
    factored = [ns.formulas(each).values() for each in trees]
    yield Versus(
        "All expanded formulas of 11 causes, mean of 3 trees",
        mean_time(afresh(partial(ns.formulas, expand=True)), trees),
        "`sympy.expand`, row by row",
        mean_time(afresh(lambda rows: list(map(sympy.expand, rows))), factored),
        5,
        "It does less: it is given the factored formulas.",
    )
    first, second = (ns.formula(tree(8, seed)) for seed in (0, 1))
    symbols, bits = sorted(first.free_symbols, key=str), (sympy.S.Zero, sympy.S.One)
    corners = [dict(zip(symbols, row, strict=True)) for row in product(bits, repeat=8)]
    ours = mean_time(afresh(partial(ns.dominates, first)), [second])
    theirs = mean_time(afresh(lambda gap: min(map(gap.xreplace, corners))), [first - second])
    yield Versus("`dominates`, 8 causes", ours, "SymPy at each corner", theirs)
