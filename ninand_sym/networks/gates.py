"""A model gate by gate: small tables that give its variables exactly the same distribution.

Each gate is split into two-way gates, and each of those gets a hidden variable. A cause's own
distribution is folded into the table of the gate that it feeds. `proofs/expansion.md` shows that
this is exact, and so is passing an observation through the output gate.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from itertools import count, product
from typing import Any, NamedTuple

import numpy as np

from ninand_sym.arrays import Floats
from ninand_sym.errors import InputError
from ninand_sym.model.model import MAX_EXACT_TABLE_CAUSES, Model, chances_in, structure_in
from ninand_sym.networks.nodes import HIDDEN, AnyNode, Node, Nodes, table_cells
from ninand_sym.trees.causes import quote
from ninand_sym.trees.patterns import Gate

MAX_NODE_CAUSES = 26  # in a whole table
MAX_GATE_CELLS = 2 << MAX_NODE_CAUSES
LARGE = 1 << 13
"""A model whose table has more cells, which is that of 12 binary causes, goes out gate by gate."""


class Factor(NamedTuple):
    """A named or hidden variable with a plain table, as libraries and files take it."""

    name: str
    states: Sequence[Any]
    parents: tuple[str, ...]
    table: Floats  # an axis for each parent, and then its own
    note: str = ""


class Likelihood(NamedTuple):
    """The chance of something that was observed, with an axis for each of some variables."""

    parents: tuple[str, ...]
    table: Floats


class _Signal(NamedTuple):
    """What a subtree gives, for each state of some variables."""

    parents: tuple[str, ...]
    table: Floats  # its last axis has the levels, and then "inactive"
    inputs: int = 1
    leaky: bool = False


def hidden_stem(names: Iterable[str]) -> str:
    """A start for hidden variables' names that none of these has, in any letter case.

    >>> hidden_stem(["a"]), hidden_stem(["Gate_1"])
    ('gate_', 'gate2_')
    """
    starts = {name.lower().partition("_")[0] for name in names}
    stems = (f"gate{number if number > 1 else ''}" for number in count(1))
    return next(stem for stem in stems if stem not in starts) + "_"


def factors_of(nodes: Nodes, gates: bool | None = None) -> list[Factor]:
    """A network as plain tables, with all of its models gate by gate, none, or the large ones."""
    stem = hidden_stem(nodes)
    return [factor for node in nodes.values() for factor in node_factors(node, stem, gates)]


def node_factors(node: AnyNode, stem: str, gates: bool | None) -> list[Factor]:
    """The same for one node, whose own variable comes last."""
    if isinstance(node, Model) and (pays(node, LARGE) if gates is None else gates):
        return Expansion(node, stem).whole()
    return [whole_table(node)]


def pays(model: Model, small: int) -> bool:
    """Whether a model's whole table is larger than this, and than its gates."""
    cells = table_cells(model)
    return cells > small and cells > _gate_cells(model)


def _gate_cells(model: Model) -> int:
    """About the size of a model's two-way gates."""
    return (len(model.tree.labels) - 1) * len(model.effect.states) ** 3


def whole_table(node: AnyNode) -> Factor:
    """A node as one table."""
    if isinstance(node, Node):
        variable = node.variable
        return Factor(variable.name, variable.states, node.parents, node.table, node.note)
    most = MAX_EXACT_TABLE_CAUSES if node.exact else MAX_NODE_CAUSES
    remedy = "a whole network with gates=True has only small tables"
    structure_in(node).check_whole_table(most, len(node.effect.states), remedy)
    table = node.distributions().transpose(*map(node.causes.index, node.variables), -1)
    return Factor(
        node.effect.name, node.effect.states, (*node.variables,), np.asarray(table, float)
    )


def passes(model: Model, rank: int) -> bool:
    """Whether the effect is at this level just if each input of the output gate allows it.

    A dual gate gives the lowest level if no input is above it. A direct gate that is always active
    gives the highest if no input is below it.
    """
    if model.tree.gate == "rif":
        return rank == 0
    return (
        model.tree.gate == "udm" and model.leak is not None and rank == len(model.effect.order) - 1
    )


class Expansion:
    """The two-way gates of one model. `hidden` collects their variables, parents first.

    Neighbouring gates share a table if that has at most `room` cells.
    """

    def __init__(self, model: Model, stem: str, room: int = 0) -> None:
        self._room = room
        self._model, self._stem = model, f"{stem}{model.effect.name}_"
        self._levels = len(model.effect.states)
        self.hidden: list[Factor] = []
        if (cells := _gate_cells(model)) > MAX_GATE_CELLS:
            raise InputError(
                f"the gates of {quote(model.effect.name)}, which has {self._levels} states, take "
                f"{cells:,} cells, and the limit is {MAX_GATE_CELLS:,}"
            )

    def whole(self) -> list[Factor]:
        """The hidden variables, and then the effect."""
        effect, output = self._model.effect, self._model.tree.fold(self._input, self._gate)
        table = _absorbed(output.table, "rif").take(effect.ranks, axis=-1)
        return [*self.hidden, Factor(effect.name, effect.states, output.parents, table)]

    def observed(self, rank: int) -> list[Likelihood]:
        """What a level that `passes` says of each input of the output gate."""
        signals = (branch.fold(self._input, self._gate) for branch in self._model.tree.inputs)
        return [Likelihood(x.parents, x.table[..., rank] + x.table[..., -1]) for x in signals]

    def _input(self, label: str) -> _Signal:
        structure = structure_in(self._model)
        members, leaky = structure.members[label], label == structure.leak
        rows: list[Any] = [] if leaky else [[0] * self._levels + [1]]
        rows += [(row[-1], *row[:-1], 0) for row in chances_in(self._model)[label]]
        ranks = [structure.variable(name).ranks for name in members]
        listed = (dict(zip(members, each, strict=True)) for each in product(*ranks))
        table = np.array([rows[structure.number(label, each)] for each in listed], float)
        return _Signal(members, table.reshape(*map(len, ranks), -1), 1, leaky)

    def _gate(self, gate: Gate, inputs: list[_Signal]) -> _Signal:
        # With nothing active, the output is at level 0. A gate above the leak is never inactive.
        is_output = sum(each.inputs for each in inputs) == len(self._model.tree.labels)
        absorbs = (is_output and gate == "rif") or any(each.leaky for each in inputs)
        rule, size = _rule(gate, self._levels), self._levels + 1

        def meet(x: _Signal, y: _Signal) -> _Signal:
            if x.table.size * y.table.size > self._room * size:
                x, y = self._named(x, gate, absorbs), self._named(y, gate, absorbs)
            table = y.table.reshape(-1, size) @ (x.table @ rule).reshape(-1, size, size)
            table = table.reshape(*x.table.shape[:-1], *y.table.shape)
            return _Signal(x.parents + y.parents, table, x.inputs + y.inputs, x.leaky or y.leaky)

        return reduce(meet, inputs)

    def _named(self, signal: _Signal, gate: Gate, absorbs: bool) -> _Signal:
        """The signal as a function of at most one variable, which is a new one if need be."""
        if len(signal.parents) < 2:
            return signal
        table = _absorbed(signal.table, gate) if absorbs else np.minimum(signal.table, 1)
        name, size = f"{self._stem}{len(self.hidden) + 1}", table.shape[-1]
        states, identity = _hidden_states(self._levels)
        note = HIDDEN + self._model.effect.name
        self.hidden.append(Factor(name, states[:size], signal.parents, table, note))
        return _Signal((name,), identity[:size], signal.inputs, signal.leaky)


def _absorbed(table: Floats, gate: Gate) -> Floats:
    """A signal's table in which "inactive" has become the level that changes nothing in a gate."""
    levels = table[..., :-1].copy()
    levels[..., 0 if gate == "rif" else -1] += table[..., -1]
    return np.minimum(levels, 1)  # which rounding could pass


@lru_cache(maxsize=8)
def _hidden_states(levels: int) -> tuple[tuple[str, ...], Floats]:
    """A hidden variable's states, and the table of a signal that repeats it."""
    return (*(f"level{level}" for level in range(levels)), "inactive"), np.eye(levels + 1)


@lru_cache(maxsize=8)
def _rule(gate: Gate, levels: int) -> Floats:
    """A two-way gate in 0s and 1s: by its first input, and then by its second and its output."""
    x, y = np.indices((levels + 1, levels + 1))
    both = np.maximum(x, y) if gate == "rif" else np.minimum(x, y)
    output = np.where(x == levels, y, np.where(y == levels, x, both))
    return np.eye(levels + 1)[output].reshape(levels + 1, -1)
