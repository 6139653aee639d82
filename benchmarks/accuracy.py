"""Print the tables of accuracy in docs/methods/acquisition.md: ``python -m benchmarks.accuracy``.

Every expert here is simulated, and every true tree is drawn uniformly.
"""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

import ninand_sym as ns

Draw = Callable[[np.random.Generator], ns.Model]


def binary(n: int, low: float = 0.5, high: float = 1, leak: float | None = None) -> Draw:
    """Probabilities from U(low, high), and perhaps a leak anywhere in the tree."""

    def draw(rng: np.random.Generator) -> ns.Model:
        family = ns.Trees([*ns.Trees(n).causes, *["leak"] * (leak is not None)])
        p = dict(zip(family.causes, rng.uniform(low, high, family.n), strict=True))
        tree = family.sample(rng=rng)
        return ns.Model(tree, p) if leak is None else ns.Model(tree, p | {"leak": leak}, "leak")

    return draw


def preventers(rng: np.random.Generator) -> ns.Model:
    """Five causes, of which some only prevent."""
    while True:
        true = binary(5, 0.2, 0.9, leak=0)(rng)
        pci, idle = ns.Pci.of(true.tree), [c for c in true.causes if not true.probability([c])]
        has_something_to_prevent = all(true.sensitivity()[name] for name in idle)
        if any(pci[name, "leak"] == "udm" for name in true.causes) and has_something_to_prevent:
            return true


def graded(rng: np.random.Generator) -> ns.Model:
    """Five causes of three states and three levels, with distributions from Dirichlet(3, 3, 3)."""
    family = ns.Trees(5)
    p = {name: dict(enumerate(rng.dirichlet([3, 3, 3], 2), 1)) for name in family.causes}
    variables = [ns.Variable(name, range(3)) for name in family.causes]
    return ns.Model(
        family.sample(rng=rng), p, effect=ns.Variable("e", range(3)), variables=variables
    )


def asked(trials: int, size: int = 2) -> Callable[[ns.Model, np.random.Generator], object]:
    """Counts for the baseline, each state alone, and larger sets at their strongest states."""

    def answers(true: ns.Model, rng: np.random.Generator) -> object:
        states = {name: true.variables[name].order for name in true.causes}
        alone = [((name, state),) for name in states for state in states[name][1:]]
        larger = combinations(((name, order[-1]) for name, order in states.items()), size)
        return {
            question: dict(
                zip(
                    true.effect.states,
                    rng.multinomial(trials, true.distribution(dict(question))).tolist(),
                    strict=True,
                )
            )
            for question in [(), *alone, *larger]
        }

    return answers


def sampled(cases: int, active: float) -> Callable[[ns.Model, np.random.Generator], object]:
    """Single cases, in which each cause is active this often."""
    return lambda true, rng: true.sample(cases, priors=dict.fromkeys(true.causes, active), rng=rng)


def numbers(entry: object) -> list[float]:
    return list(np.ravel(list(entry.values()) if isinstance(entry, dict) else entry))


def measure(
    setting: str, draw: Draw, answer: Callable, models: int, method: str = "likelihood"
) -> str:
    rng = np.random.default_rng(2027)
    distances, right, confidences, covered = [], [], [], []
    for _ in range(models):
        true = draw(rng)
        found = ns.identify(
            answer(true, rng), method, causes=true.variables.values(), effect=true.effect
        )
        errors = (found.model.distributions() - true.distributions()).reshape(
            -1, len(true.effect.states)
        )
        distances.append(np.sqrt(np.mean(errors[true.leak is None :] ** 2)))
        right.append(found.model.tree.restrict(true.causes) == true.tree.restrict(true.causes))
        confidences.append(np.nan if found.confidence is None else found.confidence)
        for name in true.causes if method == "likelihood" else ():
            ends = np.reshape(numbers(found.intervals[name]), (-1, 2))
            covered += list(
                (ends[:, 0] <= (p := numbers(true.probabilities[name]))) & (p <= ends[:, 1])
            )
    sure = np.array(right)[np.array(confidences) > 0.95]
    cells = [
        setting,
        f"{models:,}",
        f"{np.mean(distances):.4f}",
        f"{np.mean(right):.1%}",
        "",
        "",
        "",
    ]
    if covered:
        cells[4:] = (
            f"{np.nanmean(confidences):.1%}",
            f"{sure.sum()} of {len(sure)}",
            f"{np.mean(covered):.1%}",
        )
    return f"| {' | '.join(cells)} |"


def rows() -> Iterator[str]:
    yield "| Setting | Models | Distance | Recovered | Confidence | Right if above 95% | Coverage |"
    yield "|---|--:|--:|--:|--:|--:|--:|"
    yield measure("7 causes, by `se` from triples", binary(7), asked(100, 3), 1000, "se")
    yield measure("7 causes, by `pci`", binary(7), asked(100), 1000, "pci")
    yield measure("7 causes", binary(7), asked(100), 1000)
    yield measure("7 causes, 10 trials", binary(7), asked(10), 100)
    yield measure("7 causes, a leak of 0.3", binary(7, leak=0.3), asked(100), 100)
    yield measure("4 causes, a leak of 0.005", binary(4, leak=0.005), asked(100), 400)
    yield measure("5 causes, with preventers", preventers, asked(100), 100)
    yield measure(
        "5 rare causes (0.001 to 0.01), 10,000 trials", binary(5, 0.001, 0.01), asked(10_000), 200
    )
    yield measure("6 causes, 2,000 cases", binary(6, 0.2, 0.9), sampled(2000, 0.4), 100)
    yield measure("5 graded causes, 21 questions", graded, asked(100), 100)
    yield measure("5 graded causes, 3,000 cases", graded, sampled(3000, 0.4), 50)


if __name__ == "__main__":
    for row in rows():
        print(row, flush=True)
