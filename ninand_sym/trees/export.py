"""Write a tree, given as its pattern and labels, in other forms."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from ninand_sym.trees.causes import quote
from ninand_sym.trees.patterns import Gate, fold

if TYPE_CHECKING:
    import networkx as nx


class _Node(NamedTuple):
    text: str
    inputs: list[_Node]


def outline(pattern: str, labels: tuple[str, ...]) -> str:
    """A line for each gate and cause, indented under the gate that it feeds."""
    lines = []
    pending = [(fold(pattern, (_Node(quote(name), []) for name in labels), _Node), "", "")]
    while pending:
        node, branch, indent = pending.pop()
        lines.append(branch + node.text)
        pending += [(last, indent + "└── ", indent + "    ") for last in node.inputs[-1:]]
        pending += [(other, indent + "├── ", indent + "│   ") for other in node.inputs[-2::-1]]
    return "\n".join(lines)


def newick(pattern: str, labels: tuple[str, ...]) -> str:
    """Newick text. A bare underscore would be read as a blank, so such names are quoted too."""
    names = (name if name.isalnum() else "'" + name.replace("'", "''") + "'" for name in labels)
    return fold(pattern, names, lambda gate, inputs: f"({','.join(inputs)}){gate}") + ";"


def digraph(pattern: str, labels: tuple[str, ...]) -> nx.DiGraph[str | int]:
    """A graph whose gates are numbers, so that no gate can clash with a cause's name."""
    import networkx as nx

    graph: nx.DiGraph[str | int] = nx.DiGraph()
    graph.add_nodes_from(labels)
    numbers = count()

    def add_gate(gate: Gate, inputs: list[str | int]) -> str | int:
        number = next(numbers)
        graph.add_node(number, gate=gate)
        graph.add_edges_from((node, number) for node in inputs)
        return number

    nodes: tuple[str | int, ...] = labels
    fold(pattern, nodes, add_gate)
    return graph
