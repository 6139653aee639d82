"""Inference in whole networks, against pyAgrum on their full tables."""

from collections.abc import Iterator
from functools import partial
from importlib.metadata import distribution

import numpy as np
import pyagrum as gum

import ninand_sym as ns
from benchmarks.measure import mean_time, timed
from benchmarks.rows import Plain, Versus, tables, worst

SHIPPED = distribution("pgmpy").locate_file("pgmpy/utils/example_models")
FULL_TABLES = "pyAgrum on full tables"


def random_model(effect: ns.Variable, causes: list[ns.Variable], rng: np.random.Generator):
    levels = [1] * len(effect.states)
    given = {x.name: {state: rng.dirichlet(levels) for state in x.states[1:]} for x in causes}
    tree = ns.Trees(list(given)).sample(rng=rng)
    return ns.Model(tree, given, rng.dirichlet(levels), effect=effect, variables=causes)


def ring(effects: int, parents: int, states: int, seed: int) -> tuple[list, dict]:
    """Random trees, each of which shares two causes with the next, and every effect observed."""
    rng, names = np.random.default_rng(seed), [f"s{number}" for number in range(states)]
    causes = [ns.Variable(f"c{number}", names) for number in range(effects * (parents - 2))]
    nodes = [ns.Node(cause, rng.dirichlet([2] * states)) for cause in causes]
    for number in range(effects):
        own = (causes * 2)[number * (parents - 2) :][:parents]
        nodes.append(random_model(ns.Variable(f"e{number}", names), own, rng))
    return nodes, {f"e{number}": names[-1] for number in range(effects)}


def ours(nodes: list, evidence: dict) -> object:
    return ns.Network(nodes).posterior(evidence)


def full_network(nodes: list) -> object:
    network, cpts = gum.BayesNet(), []
    for place, node in enumerate(nodes):
        is_model = isinstance(node, ns.Model)
        variable = node.effect if is_model else node.variable
        network.add(gum.LabelizedVariable(variable.name, "", list(variable.states)), place)
        cpts.append((node.causes, node.distributions()) if is_model else (node.parents, node.table))
    network.beginTopologyTransformation()
    for place, (parents, _) in enumerate(cpts):
        for parent in parents:
            network.addArc(network.idFromName(parent), place)
    network.endTopologyTransformation()
    for place, (parents, table) in enumerate(cpts):
        network.cpt(place).fillWith(table.transpose(*range(len(parents))[::-1], -1).flatten())
    return network


def engine_of(network: object) -> object:
    engine = gum.LazyPropagation(network)
    engine.network = network  # which must outlive it
    return engine


def posteriors(engine: object, evidence: dict) -> object:
    engine.updateEvidence(evidence)
    engine.makeInference()
    return [engine.posterior(place).toarray() for place in engine.network.nodes()]


def theirs(nodes: list, evidence: dict) -> object:
    return posteriors(engine_of(full_network(nodes)), evidence)


def compared(job: str, nodes: list, evidence: dict, target: float) -> Versus:
    mine, other = (timed(partial(work, nodes, evidence), 15) for work in (ours, theirs))
    return Versus(job, mine, FULL_TABLES, other, target)


def leaves_observed(network: ns.Network, seed: int) -> dict:
    inner = {parent for parents in network.parents.values() for parent in parents}
    return {x: each[0] for x, each in network.sample(1, rng=seed).items() if x not in inner}


def _published() -> Iterator[Versus]:
    for name in ("asia", "alarm", "hepar2", "win95pts", "andes"):
        network = ns.Network.read(SHIPPED / f"{name}.bif.gz")
        nodes = list(network.nodes.values())
        yield compared(f"{name}, leaves observed", nodes, leaves_observed(network, 0), 0.8)
        yield compared(f"{name}, no evidence", nodes, {}, 0.8)


def networks() -> Iterator[Versus | Plain]:
    yield worst("Posteriors in a published network of tables", _published())
    for effects, states, parents, target in ((10, 2, 4, 0.8), (6, 2, 20, 30), (6, 3, 13, 100)):
        job = f"Posteriors in a ring of {effects} trees of {parents} causes with {states} states"
        yield compared(job, *ring(effects, parents, states, seed=100), target)
    causes = list(map(ns.Variable, ns.Trees(1000).causes))
    model = random_model(ns.Variable("e"), causes, np.random.default_rng(103))
    nodes = [*(ns.Node(cause, [0.8, 0.2]) for cause in causes), model]
    time = timed(partial(ours, nodes, {"e": "true"}))
    yield Plain("Posteriors of the 1,000 causes of one effect", time)


def many_cases() -> Iterator[Versus]:
    network = ns.Network.read(SHIPPED / "alarm.bif.gz")
    drawn = network.sample(1000, rng=104)
    cases = {name: drawn[name] for name in list(drawn)[::2]}
    distinct = set(zip(*cases.values(), strict=True))
    rows = [dict(zip(cases, row, strict=True)) for row in distinct]
    engine = engine_of(full_network(list(network.nodes.values())))
    yield Versus(
        "Posteriors in 1,000 cases of alarm",
        timed(partial(network.posteriors, cases)),
        "pyAgrum, with one engine",
        timed(lambda: [posteriors(engine, row) for row in rows]),
        caveat=f"It does less: only the {len(rows)} that differ, and no probability of evidence.",
    )


def compressed(path: str, tolerance: float = 1e-4) -> Versus:
    """Inference alone, with every leaf observed, in a network of your own such as cpcs360b."""
    network = ns.Network.read(path)
    small = network.compress(tolerance, cases=0).network
    full = full_network(list(network.nodes.values()))
    cases = [leaves_observed(network, seed) for seed in range(5)]
    return Versus(
        f"Posteriors in {path}",
        mean_time(small.posterior, cases),
        FULL_TABLES,
        mean_time(lambda case: posteriors(engine_of(full), case), cases),
        2,
        f"Our tables are compressed, to within {tolerance:g}.",
    )


if __name__ == "__main__":
    import sys

    print(tables([compressed(sys.argv[1])]))
