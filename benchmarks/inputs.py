"""Seeded inputs of any size, for the benchmarks and the sweep."""

import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np

import ninand_sym as ns

_FOLDER = tempfile.TemporaryDirectory()


def scratch(name: str) -> Path:
    return Path(_FOLDER.name, name)


def tree(n: int, seed: int = 0) -> ns.Tree:
    return ns.Trees(n).sample(rng=np.random.default_rng([n, seed]))


def deepest(n: int) -> ns.Tree:
    first, *rest = ns.Trees(n).causes
    chain = ns.Tree.parse(first)
    for depth, name in enumerate(rest):
        chain = ns.Tree(("rif", "udm")[depth % 2], [chain, name])
    return chain


def model(n: int, seed: int = 0) -> ns.Model:
    """A uniform tree, with probabilities as in the paper's simulation."""
    p = np.random.default_rng(seed).uniform(0.5, 1, n)
    return ns.Model(tree(n, seed), dict(zip(ns.Trees(n).causes, p, strict=True)))


def graded(n: int, seed: int = 0) -> ns.Model:
    """A uniform tree whose variables have three states."""
    rng, causes = np.random.default_rng(seed), ns.Trees(n).causes
    alone = {name: dict(enumerate(rng.dirichlet([3] * 3, 2), 1)) for name in causes}
    effect, *variables = (ns.Variable(name, range(3)) for name in ("e", *causes))
    return ns.Model(tree(n, seed), alone, effect=effect, variables=variables)


def answers(n: int, size: int = 2, seed: int = 0, trials: int = 100) -> dict[tuple, float]:
    """A simulated expert's rates for each cause alone, and each set of a size."""
    true, rng = model(n, seed), np.random.default_rng(seed)
    sets = (active for k in (1, size) for active in combinations(true.causes, k))
    return {active: rng.binomial(trials, true.probability(active)) / trials for active in sets}


def flipped(true: ns.Tree, share: float = 0.05, seed: int = 0) -> ns.Pci:
    """A tree's pci with a share of its pairs flipped."""
    pci, rng = ns.Pci.of(true), np.random.default_rng(seed)
    pairs = len(pci.causes) * (len(pci.causes) - 1) // 2
    bits = rng.choice(pairs, round(share * pairs), replace=False).tolist()
    return ns.Pci.from_code(pci.causes, pci.code ^ sum(1 << bit for bit in bits))


def cases_file(rows: int, names: str = "a,b,c,d,e,effect") -> Path:
    """Single cases from a model, with a column for each cause and one for the effect."""
    active, effect = model(names.count(",")).sample(rows, rng=0)
    cells = np.column_stack([active, effect]).astype(np.uint8) + ord("0")
    text = np.full((rows, 2 * cells.shape[1]), ord(","), np.uint8)
    text[:, ::2], text[:, -1] = cells, ord("\n")
    (path := scratch(f"{rows}-{names}.csv")).write_bytes(f"{names}\n".encode() + text.tobytes())
    return path


def contingency(with_cause: int, without_cause: int, cases: int) -> ns.Contingency:
    return ns.Contingency(with_cause=(with_cause, cases), without_cause=(without_cause, cases))
