"""Exact posteriors. We choose the network that pyAgrum's junction tree runs on."""

import os
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from heapq import heappop, heappush
from math import log, prod
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from ninand_sym.arrays import Floats
from ninand_sym.errors import InputError, option
from ninand_sym.model.model import Model
from ninand_sym.networks.gates import (
    Expansion,
    Factor,
    Likelihood,
    hidden_stem,
    passes,
    pays,
    whole_table,
)
from ninand_sym.networks.libraries import library, pyagrum_network
from ninand_sym.networks.nodes import Nodes, parents_of, table_cells, variable_of

Evidence: TypeAlias = Mapping[str, int]
"""The observed variables, each with the place of its state in its list."""

_SMALL_TABLE = 1 << 12  # cells, up to which one table is faster than a variable for each gate
_TINY_TABLE = 1 << 4  # up to which splitting an observed node costs more than it saves
_LARGE_TABLE = 1 << 21  # beyond which a model is never tried as a table
_MOST_TABLES = 1 << 26  # cells in all the tables that are built for such a try
_GATE_ROOM = 1 << 7  # cells of neighbouring gates in one table: each variable slows pyAgrum
_SMALL_TREE = 1 << 17  # cells, up to which building a junction tree costs more than running it
_LARGE_TREE = 1 << 23  # cells, from which it is worth building another that may be smaller
_HOPELESS_TREE = 1 << 100  # from which another would only make the refusal slow
_MANY_VARIABLES = 500  # from which pyAgrum may take seconds to find that a tree is hopeless
_HOPELESS_CLIQUE = 40  # variables, whose table would take 8 TiB
_LARGE_CLIQUE = 1 << 14  # cells, from which its targets are worth summing out together
_CELL_BYTES = 8
_MEMORY_SHARE = 0.5  # the rest is for the messages, and for other programs
_USUAL_MEMORY = 16 << 30  # on Windows, where Python cannot tell
_ALL_TENSORS = 0  # or pyAgrum searches the graph for each message, and starts again for P(evidence)
_TOO_SMALL = "the evidence has probability 0, or one too small to compute (below about 1e-308)"


class ImpossibleError(InputError):
    """The evidence has probability 0."""

    def __init__(self, reason: str = "") -> None:
        super().__init__(reason or "the evidence has probability 0")


class TooLargeError(InputError):
    """The junction tree would not fit in memory."""


class Marginals(NamedTuple):
    """The posterior of each target, and the log of the evidence's probability."""

    chances: list[list[float]]
    log_probability: float


class _Problem:
    """A network without its observed variables, which have become likelihoods of the others."""

    def __init__(self, nodes: Nodes, evidence: Evidence, small: int) -> None:
        self.factors: dict[str, Factor] = {}
        self.findings: dict[str, list[float]] = {}  # a weight for each state of a variable
        self.log_scale = 0.0
        self._evidence, self._stem = evidence, hidden_stem(nodes)
        self._single: dict[str, list[Floats]] = {}
        for name, node in nodes.items():
            if not isinstance(node, Model):
                self._add([whole_table(node)])
            elif (
                name in evidence
                and passes(node, rank := node.effect.ranks[evidence[name]])
                and pays(node, _TINY_TABLE)
            ):
                expansion = Expansion(node, self._stem, _GATE_ROOM)
                for likelihood in expansion.observed(rank):
                    self._weigh(likelihood)
                self._add(expansion.hidden)
            elif pays(node, small):
                self._add(Expansion(node, self._stem, _GATE_ROOM).whole())
            else:
                self._add([whole_table(node)])
        for name, weights in self._single.items():
            self._weigh_one(name, weights)

    def may_underflow(self) -> bool:
        """Whether some case that is possible could be too improbable for a float."""
        tables = [
            *(factor.table for factor in self.factors.values()),
            *map(np.array, self.findings.values()),
        ]
        return sum(log(table[table > 0].min(initial=1)) for table in tables) < log(
            sys.float_info.min
        )

    def families(self) -> Iterator[set[str]]:
        """The variables of each table, but for those that have only one possible state."""
        fixed = {name for name, weights in self.findings.items() if np.count_nonzero(weights) < 2}
        fixed.update(name for name, factor in self.factors.items() if len(factor.states) < 2)
        return ({name, *factor.parents} - fixed for name, factor in self.factors.items())

    def _add(self, factors: Iterable[Factor]) -> None:
        for factor in factors:
            if factor.name in self._evidence:
                observed = factor.table[..., self._evidence[factor.name]]
                self._weigh(Likelihood(factor.parents, observed))
            else:
                parents, table = self._sliced(factor.parents, factor.table)
                self.factors[factor.name] = Factor(factor.name, factor.states, parents, table)

    def _sliced(self, parents: tuple[str, ...], table: Floats) -> tuple[tuple[str, ...], Floats]:
        """A table with its observed parents in their states."""
        if self._evidence.keys().isdisjoint(parents):
            return parents, table
        at = tuple(self._evidence.get(name, slice(None)) for name in parents)
        return tuple(name for name in parents if name not in self._evidence), table[at]

    def _weigh(self, likelihood: Likelihood) -> None:
        parents, table = self._sliced(*likelihood)
        if len(parents) == 1:
            self._single.setdefault(parents[0], []).append(table)
            return
        table = table / self._scale(table.max())
        if parents:  # pyAgrum takes it as a child that is observed
            name = f"{self._stem}{len(self.findings)}"
            both = np.empty((*table.shape, 2))
            both[..., 0], both[..., 1] = 1 - table, table
            self.factors[name] = Factor(name, "01", parents, both)
            self.findings[name] = [0.0, 1.0]

    def _weigh_one(self, name: str, weights: list[Floats]) -> None:
        """Put all that bears on one variable into one finding or, for a root, into its prior."""
        factor = self.factors[name]
        with np.errstate(divide="ignore"):
            logs = np.log(weights if factor.parents else [*weights, factor.table]).sum(axis=0)
        if (top := logs.max()) == -np.inf:
            raise ImpossibleError
        self.log_scale += top
        table = np.exp(logs - top)
        if factor.parents:
            self.findings[name] = table.tolist()
        else:
            self.factors[name] = factor._replace(table=table / self._scale(table.sum()))

    def _scale(self, size: float) -> float:
        """Keep a factor of the evidence's probability aside, where it cannot underflow."""
        if not size:
            raise ImpossibleError
        self.log_scale += log(size)
        return size


class _JunctionTree:
    """pyAgrum's junction tree for a problem. Its tables are not made until it runs."""

    def __init__(self, problem: _Problem, targets: Collection[str]) -> None:
        self._gum, self._log_scale = library("pyagrum"), problem.log_scale
        self._problem = problem
        self._places = {name: place for place, name in enumerate(problem.factors)}
        self._network = pyagrum_network(list(problem.factors.values()))
        self._engine = self._gum.LazyPropagation(self._network)
        self._engine.setRelevantTensorsFinderType(_ALL_TENSORS)
        wanted = {self._places[name] for name in targets if name in self._places}
        for place in wanted:
            self._engine.addTarget(place)
        for name, weights in problem.findings.items():
            self._engine.addEvidence(self._places[name], weights)
        sizes = [len(factor.states) for factor in problem.factors.values()]
        self.cells: int = prod(sizes)
        self._groups: list[set[int]] = []
        if len(sizes) > _MANY_VARIABLES and _needs_clique(problem.families(), _HOPELESS_CLIQUE):
            self.cells = 1 << _HOPELESS_CLIQUE  # or more, which pyAgrum would be slow to count
        elif self.cells > _SMALL_TREE:
            tree = self._engine.joinTree()
            cliques = [(prod(map(sizes.__getitem__, x)), x) for x in map(tree.clique, tree.nodes())]
            self.cells = sum(cells for cells, _ in cliques)
            if self.cells > _SMALL_TREE:
                self._groups = _groups(cliques, wanted)
        if self.cells <= _LARGE_TREE:  # starting threads for each product would cost more
            self._engine.setNumberOfThreads(1)

    def observe(self, evidence: Evidence) -> None:
        """Change the evidence. The tree stays, while the same variables are observed."""
        places = {self._places[name]: state for name, state in evidence.items()}
        for place in self._engine.hardEvidenceNodes() - places.keys():
            self._engine.eraseEvidence(place)
        self._engine.updateEvidence(places)

    def run(self, targets: Iterable[str]) -> tuple[dict[str, list[float]], float]:
        """Some posteriors, and the log of the evidence's probability."""
        for group in self._groups:
            self._engine.addJointTarget(group)
        try:
            self._engine.makeInference()
            chance = self._engine.evidenceProbability() if self._engine.nbrEvidence() else 1.0
        except self._gum.GumException as error:
            if "incompatible" not in str(error).lower():
                raise
            chance = 0.0
        if not chance >= sys.float_info.min:
            raise ImpossibleError(_TOO_SMALL if self._problem.may_underflow() else "")
        found = {}
        for group in self._groups:
            tensor = self._engine.jointPosterior(group)
            table = tensor.toarray()
            for variable in reversed(tensor.variablesSequence()):  # as the axes are
                found[variable.name()] = table.reshape(len(table), -1).sum(axis=1).tolist()
                table = table.sum(axis=0)
        for name in targets:
            if name not in found:
                found[name] = self._engine.posterior(self._places[name]).toarray().tolist()
        return found, self._log_scale + log(chance)


def _needs_clique(families: Iterable[set[str]], size: int) -> bool:
    """Whether every junction tree surely has a clique of this size, by the minor-min-width bound.

    Some clique is as large as the smallest neighbourhood, and merging two neighbours never makes
    the best tree wider.
    """
    near: dict[str, set[str]] = defaultdict(set)  # each variable is its own neighbour too
    for family in families:
        for name in family:
            near[name] |= family
    queue = sorted((len(others), name) for name, others in near.items())
    while queue:
        count, name = heappop(queue)
        if count != len(near.get(name, ())):  # it has changed since it joined the queue
            continue
        if count >= size:
            return True
        if others := near.pop(name) - {name}:
            _, heir = min((len(near[other] & others), other) for other in others)
            near[heir] |= others
            for other in others:
                near[other].remove(name)
                near[other].add(heir)
                heappush(queue, (len(near[other]), other))
    return False


def _groups(cliques: list[tuple[int, set[int]]], wanted: set[int]) -> list[set[int]]:
    """Targets to sum out of a large clique together. pyAgrum would multiply it out for each."""
    groups, left = [], set(wanted)
    for cells, clique in sorted(cliques, key=itemgetter(0), reverse=True):
        if cells > _LARGE_CLIQUE and len(group := clique & left) > 2:
            groups.append(group)
            left -= group
    return groups


def marginals(nodes: Nodes, evidence: Evidence, targets: Sequence[str]) -> Marginals:
    """The posteriors in one case."""
    tree = _smallest_tree(_with_ancestors(nodes, [*evidence, *targets]), evidence, targets)
    needed = tree.cells * _CELL_BYTES
    if tree.cells > _SMALL_TREE and needed > (room := _memory() * _MEMORY_SHARE):
        raise TooLargeError(
            f"the junction tree would take {_gibibytes(needed)}, and there is room for "
            f"{_gibibytes(int(room))}: ask for fewer variables with {option('target', 'targets=')}"
            ", or observe fewer effects"
        )
    return _marginals(tree, nodes, evidence, targets)


def marginals_in_cases(
    nodes: Nodes, cases: Sequence[Evidence], targets: Sequence[str]
) -> Iterator[Marginals]:
    """The posteriors in each of many cases.

    They share one junction tree if it is small. A large one gains more from being cut down by each
    case's evidence than from being reused.
    """
    observed = list({name: None for evidence in cases for name in evidence})
    shared = _smallest_tree(_with_ancestors(nodes, [*observed, *targets]), {}, targets)
    for evidence in cases:
        found = None
        if shared.cells <= _SMALL_TREE:
            shared.observe(evidence)
            with suppress(ImpossibleError):  # it may only have underflowed
                found = _marginals(shared, nodes, evidence, targets)
        yield found or marginals(nodes, evidence, targets)


def _marginals(
    tree: _JunctionTree, nodes: Nodes, evidence: Evidence, targets: Sequence[str]
) -> Marginals:
    found, log_probability = tree.run(name for name in targets if name not in evidence)
    for name in evidence.keys() & targets:
        found[name] = [0.0] * len(variable_of(nodes[name]).states)
        found[name][evidence[name]] = 1.0
    return Marginals([found[name] for name in targets], min(float(log_probability), 0.0))


def _smallest_tree(nodes: Nodes, evidence: Evidence, targets: Sequence[str]) -> _JunctionTree:
    """With only the small models as tables or, if that tree is large, with more of them or none.

    Gates usually narrow the loops through a node. But where different trees share many causes,
    their hidden variables widen them.
    """
    tree = _JunctionTree(_Problem(nodes, evidence, _SMALL_TABLE), targets)
    if not _SMALL_TREE < tree.cells < _HOPELESS_TREE:
        return tree
    models = (node for node in nodes.values() if isinstance(node, Model))
    sizes = [table_cells(model) for model in models if pays(model, _TINY_TABLE)]
    middling = [size for size in sizes if _SMALL_TABLE < size <= _LARGE_TABLE]
    limits = []
    if middling and sum(middling) < min(tree.cells, _MOST_TABLES):
        limits.append(_LARGE_TABLE)
    if sizes and min(sizes) <= _SMALL_TABLE and tree.cells > _LARGE_TREE:
        limits.append(_TINY_TABLE)
    others = (_JunctionTree(_Problem(nodes, evidence, limit), targets) for limit in limits)
    return min([tree, *others], key=attrgetter("cells"))


def _with_ancestors(nodes: Nodes, names: list[str]) -> Nodes:
    """The part of a network that bears on some variables."""
    needed = set(names)
    if len(needed) == len(nodes):
        return nodes
    while names:
        new = set(parents_of(nodes[names.pop()])) - needed
        needed |= new
        names += new
    return {name: node for name, node in nodes.items() if name in needed}


def _memory() -> int:
    """The bytes that this machine has, or that its container may use."""
    if sys.platform == "win32":
        return _USUAL_MEMORY
    total = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    with suppress(OSError, ValueError):
        total = min(total, int(Path("/sys/fs/cgroup/memory.max").read_bytes()))
    return total


def _gibibytes(size: int) -> str:
    if size < _CELL_BYTES << _HOPELESS_CLIQUE:
        return f"{size / 2**30:,.1f} GiB"
    return f"over 2^{size.bit_length() - 31} GiB"
