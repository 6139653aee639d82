"""Whole networks, and a model's way into other libraries."""

from functools import partial
from pathlib import Path

import numpy as np

import ninand_sym as ns
from benchmarks.inputs import model, scratch, tree
from benchmarks.sweep.jobs import CAUSES, Job, Sizes, causes, members, then


def network(n: int) -> ns.Network:
    """One effect of n parents."""
    return ns.Network([*(ns.Node(name, [0.9, 0.1]) for name in tree(n).causes), model(n)])


def of_tables(count: int) -> ns.Network:
    """A chain of full tables, each with the four nodes before it as parents. Half are trees."""
    names, rng = [f"x{i}" for i in range(count + 4)], np.random.default_rng(0)
    nodes = [ns.Node(name, [0.5, 0.5]) for name in names[:4]]
    for i, name in enumerate(names[4:]):
        table = rng.dirichlet([1, 1], (2,) * 4) if i % 2 else model(4, i).distributions()
        nodes.append(ns.Node(name, table, names[i : i + 4]))
    return ns.Network(nodes)


def network_file(given: ns.Network, ending: str = "json") -> Path:
    given.write(path := scratch(f"network-{len(given.nodes)}.{ending}"), force=True)
    return path


def _with_cases(count: int) -> tuple[ns.Network, dict]:
    drawn = (chain := of_tables(36)).sample(count, rng=0)
    return chain, {name: drawn[name] for name in list(drawn)[::2]}


PARENTS, NODES = Sizes("parents", 10, 100, 1000), Sizes("tables", 10, 100, 1000)

JOBS = [
    Job("`Network`, `Node`", NODES, int, then(of_tables, "parameters")),
    Job(
        "`Network.posterior`, one effect",
        PARENTS,
        network,
        then(lambda x: x.posterior({"e": "true"}), "table() to_dict()"),
    ),
    Job("`Network.posterior`, a chain", NODES, of_tables, lambda x: x.posterior({"x9": "true"})),
    Job(
        "`Network.posteriors`, 40 nodes",
        Sizes("cases", 10, 100, 1000),
        _with_cases,
        lambda x: x[0].posteriors(x[1]),
    ),
    Job("`Network.sample`, 1,000 cases", PARENTS, network, lambda x: x.sample(1000, rng=0)),
    Job(
        "`Network.compress`",
        Sizes("tables", 2, 10, 100),
        of_tables,
        then(ns.Network.compress, "table() to_dict()"),
    ),
    *(
        Job(
            f"`Network.write`, `read`, as {ending}",
            NODES,
            of_tables,
            lambda x, ending=ending: ns.Network.read(network_file(x, ending)),
        )
        for ending in ("bif", "xmlbif", "xdsl", "json")
    ),
    Job("`Network.to_pyagrum`, `to_pgmpy`", PARENTS, network, members("to_pyagrum() to_pgmpy()")),
    Job(
        "`posterior_formula`, with steps",
        CAUSES,
        tree,
        partial(ns.posterior_formula, cause="c1", steps=True),
    ),
    Job("`marginal_formula`", causes(3, 10, 100), tree, ns.marginal_formula),
    Job("`to_pgmpy`", causes(3, 15, 18), model, ns.to_pgmpy),
    Job("`to_pgmpy_network`", CAUSES, model, ns.to_pgmpy_network),
    Job("`to_pyagrum`", CAUSES, model, ns.to_pyagrum),
    Job(
        "`write_network`, BIF",
        CAUSES,
        model,
        partial(ns.write_network, path=scratch("model.bif"), force=True),
    ),
]
