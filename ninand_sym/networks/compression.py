"""Replace a network's tables by smaller models, and measure what that does to its posteriors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from ninand_sym import jobs
from ninand_sym.acquire.compression import MAX_COMPRESSED, compress
from ninand_sym.files.write.table import Table, small_table
from ninand_sym.model.cpts import evident_order
from ninand_sym.model.model import Model
from ninand_sym.model.variables import Variable
from ninand_sym.networks.inference import Evidence, marginals_in_cases
from ninand_sym.networks.nodes import (
    AnyNode,
    Node,
    Nodes,
    free_parameters,
    is_hidden,
    parents_of,
    table_cells,
    variable_of,
)
from ninand_sym.networks.posteriors import with_typed_text
from ninand_sym.networks.sampling import sampled
from ninand_sym.progress import progress_bar

N = TypeVar("N")

_ROUNDING = 1e-12  # a smaller shift is only the order of the sums, and has no place
MAX_CASES = 100_000

_MOST_OBSERVED = 0.5  # the share of the variables in a case's evidence, on average half of this


class NodeReport(NamedTuple):
    """What became of a node that has two or more parents."""

    node: str
    tree: str | None  # the nearest that was found, also for a table that stays
    divergence: float | None
    error: float | None
    parameters: int | None  # the tree's
    table_parameters: int
    saved: int
    replaced: bool
    baseline_divergence: float | None = None
    baseline_error: float | None = None


class Shift(NamedTuple):
    """The largest change in a posterior probability over some cases, and where it was."""

    size: float
    variable: str
    evidence: dict[str, Any]
    cases: int


@dataclass(frozen=True, repr=False)
class NetworkCompression(Generic[N]):
    """A smaller network, and what was done to each node. Print it for a report.

    Attributes
    ----------
    network : Network
        The same variables and graph, with models in place of the tables that they match.
    nodes : tuple of named tuple
        For each node with two or more parents: `node`, the nearest `tree` that was found, its
        `divergence`, `error` and `parameters`, the `table_parameters`, those `saved`, whether it
        was `replaced`, and the `baseline_divergence` and `baseline_error` of the better of
        noisy-MAX and noisy-MIN.
    parameters, parameters_before : int
        The free probabilities of the whole network.
    tolerance : float
        The largest error that a replaced table may have in a cell.
    shift : named tuple or None
        The largest change in a posterior probability over sampled evidence: its `size`,
        `variable` and `evidence`, and the number of `cases`. Other evidence may give more.
    unmeasured : str or None
        Why there is no `shift`.

    Examples
    --------
    >>> from ninand_sym import Network
    >>> both = Node("c", [[[1, 0], [0.5, 0.5]], [[0.2, 0.8], [0.6, 0.4]]], ["a", "b"])
    >>> found = Network([Node("a", [0.5, 0.5]), Node("b", [0.5, 0.5]), both]).compress()
    >>> found.nodes[0].tree, found.parameters, found.shift.size < 1e-6
    ('udm(a,b)', 4, True)
    """

    network: N
    nodes: tuple[NodeReport, ...]
    parameters: int
    parameters_before: int
    tolerance: float
    shift: Shift | None
    unmeasured: str | None

    @property
    def summary(self) -> str:
        """The tables replaced, the parameters saved and the shift in the posteriors, in words."""
        replaced, before = sum(each.replaced for each in self.nodes), self.parameters_before
        lines = [
            f"Replaced {replaced:,} of the {len(self.nodes):,} nodes with two or more parents, "
            f"each within {self.tolerance:g} in every cell.",
            f"Parameters: {before:,} before, {self.parameters:,} after "
            f"({1 - self.parameters / before:.1%} fewer).",
        ]
        if self.shift is None:
            lines.append(f"The shift in the posteriors was not measured: {self.unmeasured}.")
        else:
            size, cases = self.shift.size, self.shift.cases
            shift = "none" if size < _ROUNDING else f"{size:.2g}, for {self.shift.variable}"
            lines.append(f"Largest shift in a posterior, over {cases:,} sampled cases: {shift}.")
        return "\n".join(lines)

    def to_dict(self) -> list[dict[str, Any]]:
        """Give the nodes' reports as JSON's types.

        Returns
        -------
        list of dict
            An item for each of `nodes`, with its fields.
        """
        return [each._asdict() for each in self.nodes]

    def table(self) -> Table:
        """Give the nodes' reports as a table.

        Returns
        -------
        Table
            A row for each of `nodes`. The tree, which may be long, comes last.
        """
        header = [name for name in NodeReport._fields if name != "tree"] + ["tree"]
        reports = (
            each | {"replaced": "yes" if each["replaced"] else "no"} for each in self.to_dict()
        )
        rows = [[each[name] for name in header] for each in reports]
        return with_typed_text(small_table("compression", header, rows))

    def __str__(self) -> str:
        header = ("node", "replaced", "saved", "of", "error", "noisy-MAX/MIN", "tree")
        rows = [
            (
                each.node,
                "yes" if each.replaced else "no",
                each.saved,
                each.table_parameters,
                *(None if x is None else round(x, 6) for x in (each.error, each.baseline_error)),
                each.tree or "(too large to search)",
            )
            for each in self.nodes
        ]
        listing = "".join(small_table("compression", header, rows).pieces("text")) + "\n"
        return listing * bool(rows) + self.summary

    def __repr__(self) -> str:
        return f"<NetworkCompression: {self.parameters:,} of {self.parameters_before:,} parameters>"


def compressed_nodes(
    nodes: Nodes, tolerance: float, workers: int | None, scheduler: str | None, progress: bool
) -> tuple[dict[str, AnyNode], tuple[NodeReport, ...]]:
    """The new nodes, and a report on each that has two or more parents."""
    names = [
        name for name, node in nodes.items() if len(parents_of(node)) > 1 and not is_hidden(node)
    ]
    largest_first = sorted(names, key=lambda name: -table_cells(nodes[name]))
    shards = [
        (node, [variable_of(nodes[parent]) for parent in parents_of(node)])
        for node in map(nodes.__getitem__, largest_first)
    ]
    results = jobs.run(
        partial(_compressed, tolerance),
        shards,
        weights=[node.table.size if isinstance(node, Node) else 1 for node, _ in shards],
        workers=workers,
        scheduler=scheduler,
        progress="Nodes" if progress else None,
    )
    found = dict(zip(largest_first, results, strict=True))
    return {**nodes, **{name: found[name][0] for name in names}}, tuple(found[x][1] for x in names)


def _compressed(
    tolerance: float, shard: tuple[AnyNode, list[Variable]]
) -> tuple[AnyNode, NodeReport]:
    node, parents = shard
    effect, cells = variable_of(node), table_cells(node)
    size = cells - cells // len(effect.states)
    if isinstance(node, Model):
        return node, NodeReport(
            effect.name, str(node.tree), 0.0, 0.0, free_parameters(node), size, 0, False
        )
    if cells > MAX_COMPRESSED:
        return node, NodeReport(effect.name, None, None, None, None, size, 0, False)
    if effect.order == effect.states:
        effect = Variable(effect.name, effect.states, evident_order(effect.states))
    by_level = node.table.take(np.argsort(effect.ranks), axis=-1)
    found = compress(by_level, causes=node.parents, tolerance=tolerance, max_parameters=size - 1)
    model = _renamed(found.model, effect, parents)
    parameters, baseline = free_parameters(model), found.baseline or found
    replaced = found.error <= tolerance and parameters < size
    return model if replaced else node, NodeReport(
        effect.name,
        str(model.tree),
        found.divergence,
        found.error,
        parameters,
        size,
        (size - parameters) * replaced,
        replaced,
        baseline.divergence,
        baseline.error,
    )


def _renamed(model: Model, effect: Variable, parents: list[Variable]) -> Model:
    """A model of an array, with the network's names for the states at each place."""

    def named(found: Variable, name: str, listed: Sequence[Any], states: Sequence[Any]) -> Variable:
        return Variable(name, states, [listed[place] for place in np.argsort(found.ranks)])

    return model.renamed(
        effect=named(model.effect, effect.name, effect.order, effect.states),
        variables=[named(model.variables[x.name], x.name, x.states, x.states) for x in parents],
    )


def largest_shift(
    before: Nodes, after: Nodes, cases: int, rng: np.random.Generator, progress: bool
) -> Shift:
    """Compare all posteriors, in partly observed cases that are drawn from the first network."""
    names = [name for name, node in before.items() if not is_hidden(node)]
    largest = Shift(0.0, names[0], {}, cases)
    if all(before[name] is after[name] for name in before):
        return largest
    drawn = sampled(before, cases, rng)
    seen = rng.random((cases, len(names))) < rng.uniform(0, _MOST_OBSERVED, (cases, 1))
    given: list[Evidence] = [
        {names[at]: int(drawn[names[at]][case]) for at in np.flatnonzero(row)}
        for case, row in enumerate(seen)
    ]
    old, new = (marginals_in_cases(nodes, given, names) for nodes in (before, after))
    with progress_bar("Posteriors" if progress else None, cases) as advance:
        for evidence, first, second in zip(given, old, new, strict=True):
            for name, x, y in zip(names, first.chances, second.chances, strict=True):
                if (size := max(abs(p - q) for p, q in zip(x, y, strict=True))) > largest.size:
                    states = {x: variable_of(before[x]).states[at] for x, at in evidence.items()}
                    largest = Shift(size, name, states, cases)
            advance(1)
    return largest
