"""From a pci's graph back to its tree, or to four causes that rule a tree out.

The causes of a tree split into sets with no edge between them (a dual gate) or with every edge
between them (a direct gate). Splitting again and again gives the tree. It gets stuck exactly when
four causes induce a path.
"""

from bisect import bisect_left
from itertools import accumulate
from operator import or_

import numpy as np

from ninand_sym.arrays import Flags
from ninand_sym.trees.canonical import Draft, join
from ninand_sym.trees.patterns import OPPOSITE, Gate
from ninand_sym.trees.tree import Tree, from_draft

_Gate = tuple[int, Gate, list[Draft], list[Draft]]
"""A gate's causes, its type, its inputs so far, and those of the gate that it feeds."""


class Graph:
    """A graph in which a set of causes is the bits of an integer.

    Bits rise with degree. A search then starts from a cause that is likely to have a small
    component, and first visits those that reach the most others.
    """

    def __init__(self, causes: tuple[str, ...], matrix: Flags) -> None:
        order = matrix.sum(axis=1, dtype=np.uint16).argsort(kind="stable")
        packed = np.packbits(matrix.take(order, axis=1), axis=1, bitorder="little")
        rows = packed.view(f"V{packed.shape[1]}").ravel()[order].tolist()  # each as bytes
        self._names: list[str] = [causes[i] for i in order.tolist()]
        self._neighbours = [int.from_bytes(row, "little") for row in rows]
        self._all = (1 << len(causes)) - 1

    def tree(self) -> Tree | None:
        """The tree with this graph, if there is one."""
        if (gates := self._gates(self._all)) is None:
            return None
        for _, gate, inputs, siblings in reversed(gates):
            siblings.append(join(gate, inputs))
        return from_draft(siblings[0])

    def valid(self) -> bool:
        """Whether a tree has this graph."""
        return not self._has_path(self._all)

    def witness(self) -> tuple[str, str, str, str] | None:
        """Four causes that induce a path, in the path's order, if there are any."""
        if self.valid():
            return None
        # The last cause of the shortest prefix that completes a path must be on that path.
        prefixes = list(accumulate((1 << i for i in range(len(self._names))), or_, initial=0))
        found, end = 0, len(prefixes) - 1
        for _ in range(4):
            end = bisect_left(prefixes, True, hi=end, key=lambda p: self._has_path(p | found)) - 1
            found |= 1 << end
        members = [i for i in range(len(self._names)) if found >> i & 1]
        a, d = (i for i in members if (self._neighbours[i] & found).bit_count() == 1)
        b, c = ((self._neighbours[i] & found).bit_length() - 1 for i in (a, d))
        return self._names[a], self._names[b], self._names[c], self._names[d]

    def _has_path(self, members: int) -> bool:
        return members.bit_count() >= 4 and self._gates(members) is None

    def _gates(self, members: int) -> list[_Gate] | None:
        """The gates from the output up, or None if the splitting gets stuck.

        It begins with a dual gate, which has only one input if the output gate is direct.
        """
        gates: list[_Gate] = [(members, "rif", [], [])]
        for causes, gate, inputs, _ in gates:
            parts = self._components(causes) if gate == "rif" else self._co_components(causes)
            if len(parts) == 1 and len(gates) > 1:
                return None
            for part in parts:
                if part.bit_count() == 1:
                    inputs.append(self._names[part.bit_length() - 1])
                else:
                    gates.append((part, OPPOSITE[gate], [], inputs))
        return gates

    def _components(self, members: int) -> list[int]:
        """The sets of members that paths of edges join."""
        parts, neighbours = [], self._neighbours
        while members:
            frontier = members & -members
            unreached = members ^ frontier
            while frontier and unreached:
                highest = frontier.bit_length() - 1
                reached = unreached & neighbours[highest]
                unreached ^= reached
                frontier ^= reached | 1 << highest
            parts.append(members ^ unreached)
            members = unreached
        return parts

    def _co_components(self, members: int) -> list[int]:
        """The sets of members that paths of missing edges join."""
        parts, neighbours = [], self._neighbours
        while members:
            frontier = 1 << members.bit_length() - 1
            unreached = members ^ frontier
            while frontier and unreached:
                lowest = frontier & -frontier
                reached = unreached & ~neighbours[lowest.bit_length() - 1]
                unreached ^= reached
                frontier ^= reached | lowest
            parts.append(members ^ unreached)
            members = unreached
        return parts
