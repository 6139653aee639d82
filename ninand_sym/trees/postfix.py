"""The form of a tree that kernels use, and the subtree moves that every search is made of.

A tree over causes 0 to n - 1 is written as nested two-way gates, in postfix: an array of 2n - 1
nodes, each a cause's number or `~gate`. So `rif(udm(0,2),1)` is `[0, 2, ~UDM, 1, ~RIF]`. A subtree
is a slice, and a gate's second input stands just before it. A gate with more than two inputs can
be written in several ways.

A move prunes a branch, and grafts it onto any node of the rest through a new gate of either type.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ninand_sym.arrays import Integers
from ninand_sym.kernels import empty, kernel, subkernel
from ninand_sym.trees.canonical import Draft, join
from ninand_sym.trees.patterns import GATES, Gate
from ninand_sym.trees.tree import Tree, from_draft

Postfix = NDArray[np.int16]

RIF, UDM = GATES.index("rif"), GATES.index("udm")


def to_postfix(tree: Tree, causes: Sequence[str]) -> Postfix:
    """Write a tree with each cause as its position in `causes`.

    >>> to_postfix(Tree.parse("rif(udm(a, c), b)"), "abc").tolist()
    [0, 2, -2, 1, -1]
    """
    number = {name: i for i, name in enumerate(causes)}

    def chained(gate: Gate, inputs: list[list[int]]) -> list[int]:
        return [*chain(*inputs), *[~GATES.index(gate)] * (len(inputs) - 1)]

    return np.array(tree.fold(lambda name: [number[name]], chained), dtype=np.int16)


def from_postfix(tree: Postfix, causes: Sequence[str]) -> Tree:
    """The minimal tree that an array stands for."""
    drafts: list[Draft] = []
    for node in tree.tolist():
        drafts.append(
            causes[node] if node >= 0 else join(GATES[~node], [drafts.pop(), drafts.pop()])
        )
    return from_draft(drafts[0])


def one_gate(n: int, gate: int) -> Postfix:
    """The tree in which all n causes feed one gate."""
    return np.array([*range(n), *[~gate] * (n - 1)], dtype=np.int16)


@subkernel
def starts_of(tree: Postfix) -> Integers:
    """Where each node's subtree starts. The first input of gate `g` is `starts[g - 1] - 1`."""
    starts = empty(len(tree), np.int64)
    for node in range(len(tree)):
        starts[node] = node if tree[node] >= 0 else starts[starts[node - 1] - 1]
    return starts


@kernel
def prune(tree: Postfix, node: int) -> tuple[Postfix, Postfix, int, int]:
    """Cut off the subtree of any node but the last.

    This gives the rest, the branch, and the place and gate that would graft it back.
    """
    rest, branch = empty(len(tree), np.int16), empty(len(tree), np.int16)
    size, parent = cut(tree, node, rest, branch)
    return rest[: len(tree) - size - 1], branch[:size], parent - size - 1, ~tree[parent]


@subkernel
def cut(tree: Postfix, node: int, rest: Postfix, branch: Postfix) -> tuple[int, int]:
    """Write a node's subtree and what is left without it. Give its length and the gate it fed."""
    start, lacking = node + 1, 1
    while lacking:
        start -= 1
        lacking += 1 if tree[start] < 0 else -1
    parent, unjoined = node + 1, 0
    while tree[parent] >= 0 or unjoined > 1:
        unjoined += 1 if tree[parent] >= 0 else -1
        parent += 1
    kept = append(tree, node + 1, parent, rest, append(tree, 0, start, rest, 0))
    append(tree, parent + 1, len(tree), rest, kept)
    return append(tree, start, node + 1, branch, 0), parent


@subkernel
def graft(rest: Postfix, branch: Postfix, place: int, gate: int, tree: Postfix) -> None:
    """Write into `tree` the rest, with the branch joined to node `place` by a new gate."""
    end = append(branch, 0, len(branch), tree, append(rest, 0, place + 1, tree, 0))
    tree[end] = ~gate
    append(rest, place + 1, len(rest), tree, end + 1)


@subkernel
def append(nodes: Postfix, start: int, stop: int, out: Postfix, end: int) -> int:
    """Write a slice of the nodes after the first `end` of `out`, and return its new end."""
    for i in range(stop - start):
        out[np.uint64(end + i)] = nodes[np.uint64(start + i)]
    return end + stop - start
