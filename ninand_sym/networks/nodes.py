"""`Node`, and the check that some nodes and models make one network."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from math import prod
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ninand_sym.arrays import Floats
from ninand_sym.errors import InputError, brief, did_you_mean, expect, in_order
from ninand_sym.model.distributions import slack
from ninand_sym.model.model import Model, chances_in
from ninand_sym.model.variables import Variable
from ninand_sym.trees.causes import quote

HIDDEN = "hidden in the gates of "
"""How the note of a hidden variable starts, so that it stays hidden when its file is read again."""

_FLOAT_ROUNDING = 1e-12  # a row that is this near to 1 stays as it is, so that files round-trip


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Node:
    """A variable of a network, with a plain table. It is immutable.

    Parameters
    ----------
    variable : Variable or str
        A name alone has the states "false" and "true".
    table : array
        An axis for each parent and then the variable's own, each of which follows its states. A
        distribution that sums to 1 but for rounding is scaled.
    parents : list of str or Variable, optional
        In the order of the axes.
    note : str, optional
        A remark, which files and other libraries' networks keep.

    Attributes
    ----------
    variable : Variable
    table : ndarray
    parents : tuple of str
    note : str

    Examples
    --------
    >>> Node(Variable("lawn", ["dry", "wet"]), [[0.9, 0.1], [0.2, 0.8]], parents=["rain"])
    <Node lawn | rain: 4 cells>
    """

    variable: Variable
    table: Floats
    parents: tuple[str, ...]
    note: str
    _given: tuple[Variable, ...]  # the parents that came with their states

    def __init__(
        self,
        variable: Variable | str,
        table: ArrayLike,
        parents: Iterable[Variable | str] = (),
        *,
        note: str = "",
    ) -> None:
        variable = Variable(variable) if isinstance(variable, str) else variable
        expect(variable, Variable, "a Variable or its name")
        expect(note, str, "text as a note")
        listed = in_order(parents, f"the parents of {quote(variable.name)}")
        names = tuple(each.name if isinstance(each, Variable) else each for each in listed)
        for place, name in enumerate(names):
            expect(name, str, "a parent's name or Variable")
            if name in names[:place]:
                raise InputError(f"{quote(variable.name)} has the parent {quote(name)} twice")
        given = tuple(each for each in listed if isinstance(each, Variable))
        table = _checked_table(table, variable, names)
        vars(self).update(variable=variable, table=table, parents=names, note=note, _given=given)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return NotImplemented
        same = (self.variable, self.parents) == (other.variable, other.parents)
        return same and np.array_equal(self.table, other.table)

    def __hash__(self) -> int:
        return hash((self.variable, self.parents))

    def __repr__(self) -> str:
        given = " | " * bool(self.parents) + ", ".join(map(quote, self.parents))
        return f"<Node {quote(self.variable.name)}{given}: {self.table.size:,} cells>"


AnyNode: TypeAlias = Node | Model
Nodes: TypeAlias = Mapping[str, AnyNode]
"""A whole network's nodes by name, which agree on their states and have no cycle."""


def _checked_table(given: ArrayLike, variable: Variable, parents: tuple[str, ...]) -> Floats:
    what, states = f"the table of {quote(variable.name)}", len(variable.states)
    try:
        table = np.array(given, float, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{what} must be an array of numbers, not {brief(given)}") from None
    if table.shape[len(parents) :] != (states,) or not table.size:
        raise InputError(
            f"{what} has the shape {table.shape}, but needs an axis for each of its "
            f"{len(parents)} parents, and then one for its {states} states"
        )
    if not table.min() >= 0:
        at = np.argwhere(~(table >= 0))[0]
        raise InputError(f"{what} has {table[*at]} at {at.tolist()}, which is no probability")
    sums = table.sum(axis=-1, keepdims=True)
    if (miss := abs(sums - 1).max()) > slack(states):
        at = np.argwhere(abs(sums - 1) > slack(states))[0]
        row = f" in the row {at[:-1].tolist()}" * bool(parents)
        raise InputError(f"{what} sums to {sums[*at]:g}{row}, not to 1")
    if miss > _FLOAT_ROUNDING:
        table /= sums
    table.flags.writeable = False
    return table


def variable_of(node: AnyNode) -> Variable:
    """A node's own variable."""
    return node.variable if isinstance(node, Node) else node.effect


def parents_of(node: AnyNode) -> tuple[str, ...]:
    """A node's parents, in the order in which files list them."""
    return node.parents if isinstance(node, Node) else tuple(node.variables)


def is_hidden(node: AnyNode) -> bool:
    """Whether a node is a part of a gate, from a network that we wrote gate by gate."""
    return isinstance(node, Node) and node.note.startswith(HIDDEN)


def table_cells(node: AnyNode) -> int:
    """The size of a node's whole table."""
    if isinstance(node, Node):
        return node.table.size
    return prod(len(each.states) for each in (node.effect, *node.variables.values()))


def free_parameters(node: AnyNode) -> int:
    """How many of a node's probabilities are free."""
    if isinstance(node, Node):
        return node.table.size - node.table.size // len(node.variable.states)
    return sum(map(len, chances_in(node).values())) * (len(node.effect.states) - 1)


def joined(given: Iterable[AnyNode]) -> dict[str, AnyNode]:
    """Check a user's nodes. Each model then lists its causes' states as their own nodes do."""
    if isinstance(given, (str, PathLike)):
        raise InputError(f"to read a network from a file, use Network.read({str(given)!r})")
    nodes: dict[str, AnyNode] = {}
    for node in in_order(given.values() if isinstance(given, Mapping) else given, "nodes"):
        if not isinstance(node, (Node, Model)):
            raise InputError(f"expected a Node or a Model, not {brief(node)}")
        if (name := variable_of(node).name) in nodes:
            advice = ": give each model its own effect=" * isinstance(node, Model)
            raise InputError(f"there are two nodes for {quote(name)}{advice}")
        nodes[name] = node
    if not nodes:
        raise InputError("a network needs at least one node")
    variables = {name: variable_of(node) for name, node in nodes.items()}
    earlier: set[str] = set()
    ordered = True
    for name, node in nodes.items():
        parents = parents_of(node)
        if not earlier.issuperset(parents):
            ordered = False
            if missing := [parent for parent in parents if parent not in nodes]:
                raise InputError(f"{quote(name)} has a parent, {quote(missing[0])}, with no node")
        earlier.add(name)
        nodes[name] = _agreeing(node, variables)
    if not ordered:
        parents_first(nodes)
    return nodes


def parents_first(nodes: Nodes) -> list[str]:
    """The names, each after those of its parents."""
    sorter = TopologicalSorter({name: parents_of(node) for name, node in nodes.items()})
    try:
        return list(sorter.static_order())
    except CycleError as error:
        cycle = " -> ".join(map(quote, error.args[1]))
        raise InputError(f"the network has a cycle: {cycle}") from None


def _agreeing(node: AnyNode, variables: Mapping[str, Variable]) -> AnyNode:
    """The node, if its parents have the states that it expects."""

    def disagreement(parent: str, expected: str) -> InputError:
        return InputError(
            f"{quote(parent)} has the states {brief(list(variables[parent].states))}, but its "
            f"child {quote(variable_of(node).name)} expects {expected}"
        )

    if isinstance(node, Node):
        for own in node._given:
            states = variables[own.name].states
            if own.states != states and _texts(own.states) != _texts(states):
                raise disagreement(own.name, brief(list(own.states)))
        for parent, size in zip(node.parents, node.table.shape, strict=False):
            if size != len(variables[parent].states):
                raise disagreement(parent, f"{size} of them")
        return node
    relisted = {}
    for name, own in node.variables.items():
        if own.states != (states := variables[name].states):
            if set(_texts(own.states)) != set(_texts(states)):
                advice = "give the model that Variable in variables="
                raise disagreement(name, f"{brief(list(own.states))}: {advice}")
            relisted[name] = Variable(name, states, own.order)
    return node.renamed(variables={**node.variables, **relisted}) if relisted else node


def _texts(states: Iterable[Any]) -> list[str]:
    return list(map(str, states))


def unknown_variable(name: object, known: Iterable[str]) -> InputError:
    """The error for a name that a network does not have."""
    return InputError(f"the network has no variable {brief(name)}{did_you_mean(name, known)}")
