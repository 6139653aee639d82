"""`Pci`: for each pair of causes, whether they reinforce or undermine each other."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from math import comb
from typing import TYPE_CHECKING, Any

import numpy as np

from ninand_sym import notebook
from ninand_sym.arrays import Flags
from ninand_sym.errors import InputError, brief, expect, iterable, whole_number
from ninand_sym.pci.recovery import Graph
from ninand_sym.trees.causes import (
    natural_key,
    numbered_causes,
    ordered_causes,
    quote,
    unknown_cause,
)
from ninand_sym.trees.patterns import Gate
from ninand_sym.trees.tree import Tree, expect_tree

if TYPE_CHECKING:
    import networkx as nx

MAX_GRAPH6 = 1000  # causes: networkx takes a step of Python for each pair


class Pci:
    """A pairwise-causal-interaction function. It is immutable and hashable, and may be invalid.

    `pci[a, b]` is "udm" if the two causes undermine each other, or else "rif".

    Parameters
    ----------
    causes : iterable of str
        The causes' names, in any order.
    undermining : iterable of pairs of str
        The pairs that undermine each other. All other pairs reinforce.

    Attributes
    ----------
    causes, undermining : tuple
        The same, in natural order.
    matrix : numpy.ndarray
        True where a pair undermines.
    code : int
        A bit for each pair.

    Examples
    --------
    >>> pci = Pci(["a", "b", "c"], undermining=[("c", "a")])
    >>> pci["a", "c"], pci["a", "b"]
    ('udm', 'rif')
    >>> print(pci.tree())
    rif(udm(a,c),b)
    """

    __slots__ = ("_causes", "_matrix", "_number")
    __iter__ = None  # or Python would iterate with pci[0], pci[1], ...

    def __init__(self, causes: Iterable[str], undermining: Iterable[Iterable[str]] = ()) -> None:
        self._causes = ordered_causes(causes)
        self._number = {name: i for i, name in enumerate(self._causes)}
        self._matrix = np.zeros((len(self._causes),) * 2, dtype=np.bool_)
        if not iterable(undermining) or isinstance(undermining, Mapping):
            raise InputError(f"expected a list of pairs of causes, not {brief(undermining)}")
        for pair in undermining:
            i, j = self.numbers(pair)
            self._matrix[i, j] = self._matrix[j, i] = True

    @staticmethod
    def of(tree: Tree) -> Pci:
        """A tree's pci: each pair has the type of the gate where its two causes first meet.

        Parameters
        ----------
        tree : Tree
            Any tree.

        Returns
        -------
        Pci
            A valid pci.

        Examples
        --------
        >>> Pci.of(Tree.parse("rif(udm(a, c), b)")).undermining
        (('a', 'c'),)
        """
        expect_tree(tree)
        pci = Pci(tree.labels)
        place = {name: i for i, name in enumerate(tree.labels)}
        by_place = np.zeros_like(pci._matrix)  # in the order of the text, where an input is a slice

        def meet(gate: Gate, inputs: list[slice]) -> slice:
            start = inputs[0].start
            if gate == "udm":
                for each in inputs[1:]:
                    by_place[each, start : each.start] = by_place[start : each.start, each] = True
            return slice(start, inputs[-1].stop)

        tree.fold(lambda name: slice(place[name], place[name] + 1), meet)
        order = [place[name] for name in pci._causes]
        pci._matrix = by_place.take(order, axis=0).take(order, axis=1)
        return pci

    @staticmethod
    def from_code(causes: Iterable[str], code: int) -> Pci:
        """The pci of these causes that has this `code`.

        Parameters
        ----------
        causes : iterable of str
            The causes' names, in any order.
        code : int
            Bit `j*(j-1)/2 + i` is set when causes `i < j` undermine, counted from 0 in natural
            order.

        Returns
        -------
        Pci
            It may be invalid.

        Examples
        --------
        >>> Pci.from_code(["a", "b", "c"], 2).undermining
        (('a', 'c'),)
        """
        pci = Pci(causes)
        pairs = comb(len(pci._causes), 2)
        code = whole_number(code, f"a code of {len(pci._causes)} causes", 0, (1 << pairs) - 1)
        packed = np.frombuffer(code.to_bytes((pairs + 7) // 8, "little"), dtype=np.uint8)
        pci._matrix[pci._below_diagonal()] = np.unpackbits(packed, count=pairs, bitorder="little")
        pci._matrix |= pci._matrix.T
        return pci

    @staticmethod
    def from_networkx(graph: nx.Graph[Any]) -> Pci:
        """Read an undirected graph with an edge per undermining pair. `str(node)` names a cause.

        Parameters
        ----------
        graph : networkx.Graph
            A graph with no loops.

        Returns
        -------
        Pci
            It may be invalid.

        Examples
        --------
        >>> import networkx as nx
        >>> print(Pci.from_networkx(nx.Graph([("a", "b"), ("b", "c")])).tree())
        udm(rif(a,c),b)
        """
        import networkx as nx

        expect(graph, nx.Graph, "a networkx graph")
        if graph.is_directed():
            raise InputError(
                "a pci's graph is undirected, but this one is directed: use its to_undirected()"
            )
        pci = Pci(map(str, graph))
        number = {node: pci._number[str(node)] for node in graph}
        rows = [bytearray(len(number)) for _ in number]
        for node, neighbours in graph.adjacency():
            if node in neighbours:
                raise _self_pair(str(node))
            row = rows[number[node]]
            for other in neighbours:
                row[number[other]] = 1
        pci._matrix = np.ndarray(pci._matrix.shape, np.bool_, bytearray().join(rows))
        return pci

    @staticmethod
    def from_graph6(text: str) -> Pci:
        """Read one graph in graph6 format. Its nodes, in order, are the causes `c1` to `cn`.

        Parameters
        ----------
        text : str
            One line, with or without the header `>>graph6<<`, for up to 1,000 nodes.

        Returns
        -------
        Pci
            It may be invalid.

        Examples
        --------
        >>> Pci.from_graph6("BO").undermining
        (('c1', 'c3'),)
        """
        import networkx as nx

        expect(text, str, "a graph6 text")
        line = text.strip().removeprefix(">>graph6<<").lstrip()
        if not re.fullmatch("[?-~]+", line):
            raise InputError(f"expected one graph in graph6 format, not {brief(text)}")
        if 6 * len(line) > comb(MAX_GRAPH6 + 1, 2):
            raise InputError(f"a graph in graph6 format may have at most {MAX_GRAPH6:,} nodes")
        try:
            graph = nx.from_graph6_bytes(line.encode())
        except (nx.NetworkXError, IndexError):
            raise InputError(f"{brief(line)} has the wrong length for graph6") from None
        names = dict(enumerate(numbered_causes(len(graph))))
        return Pci.from_networkx(nx.relabel_nodes(graph, names))

    @property
    def causes(self) -> tuple[str, ...]:
        """The causes, in natural order."""
        return self._causes

    @property
    def undermining(self) -> tuple[tuple[str, str], ...]:
        """The pairs that undermine each other, in natural order."""
        names = np.array(self._causes, dtype=object)
        firsts, seconds = np.nonzero(np.triu(self._matrix))
        return tuple(zip(names[firsts].tolist(), names[seconds].tolist(), strict=True))

    @property
    def matrix(self) -> Flags:
        """A read-only matrix, in the order of `causes`, that is true where a pair undermines."""
        view = self._matrix.view()
        view.flags.writeable = False
        return view

    @property
    def code(self) -> int:
        """An integer with bit `j*(j-1)/2 + i` set when causes `i < j`, from 0, undermine."""
        bits = self._matrix[self._below_diagonal()]
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    def to_networkx(self) -> nx.Graph[str]:
        """A graph with a node per cause and an edge per undermining pair.

        Returns
        -------
        networkx.Graph
            Its nodes are the causes' names.

        Examples
        --------
        >>> list(Pci(["a", "b", "c"], [("a", "c")]).to_networkx().edges)
        [('a', 'c')]
        """
        import networkx as nx

        graph: nx.Graph[str] = nx.Graph()
        graph.add_nodes_from(self._causes)
        graph.add_edges_from(self.undermining)
        return graph

    def to_graph6(self) -> str:
        """The graph in graph6 format, with the causes as nodes in natural order, and no names.

        Returns
        -------
        str
            One line with no header, for up to 1,000 causes.

        Examples
        --------
        >>> Pci(["a", "b", "c"], [("a", "c")]).to_graph6()
        'BO'
        """
        import networkx as nx

        whole_number(len(self._causes), "for graph6, the number of causes", 1, MAX_GRAPH6)
        return str(nx.to_graph6_bytes(self.to_networkx(), header=False), "ascii").strip()

    def tree(self) -> Tree:
        """The tree with this pci, found with no enumeration. An invalid pci is an `InputError`.

        Returns
        -------
        Tree
            The only such tree.

        Examples
        --------
        >>> print(Pci(["a", "b"], [("a", "b")]).tree())
        udm(a,b)
        """
        tree = Graph(self._causes, self._matrix).tree()
        if tree is None:
            a, b, c, d = map(quote, self.witness() or ())
            raise InputError(
                f"no tree has this pci: among {a}, {b}, {c} and {d}, "
                f"the undermining pairs are just ({a}, {b}), ({b}, {c}) and ({c}, {d}). "
                "nearest_tree finds a tree that changes few pairs"
            )
        return tree

    def witness(self) -> tuple[str, ...] | None:
        """Four causes that no tree can hold, or None if the pci is valid.

        Each undermines its neighbours in the tuple, and reinforces the others.

        Returns
        -------
        tuple of str or None
            The four, in the order of the path that they form.

        Examples
        --------
        >>> Pci("a b c d".split(), [("c", "a"), ("a", "d"), ("d", "b")]).witness()
        ('b', 'd', 'a', 'c')
        """
        path = Graph(self._causes, self._matrix).witness()
        return path and min(path, path[::-1], key=lambda names: natural_key(names[0]))

    def numbers(self, pair: Iterable[str]) -> tuple[int, int]:
        """A pair's row and column in `matrix`. A set is taken in natural order."""
        if isinstance(pair, (set, frozenset)):  # no order of its own, so give it ours
            pair = ordered_causes(pair)
        names = tuple(pair) if iterable(pair) else ()
        if len(names) != 2:
            raise InputError(f"expected a pair of causes, not {brief(pair)}")
        for name in names:
            if not isinstance(name, str) or name not in self._number:
                raise unknown_cause(name, self._causes)
        if names[0] == names[1]:
            raise _self_pair(names[0])
        return self._number[names[0]], self._number[names[1]]

    def __getitem__(self, pair: tuple[str, str]) -> Gate:
        return "udm" if self._matrix[self.numbers(pair)] else "rif"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pci):
            return NotImplemented
        return self._causes == other._causes and np.array_equal(self._matrix, other._matrix)

    def __hash__(self) -> int:
        return hash((self._causes, self.code))

    def __reduce__(self) -> tuple[Callable[..., Pci], tuple[tuple[str, ...], int]]:
        return Pci.from_code, (self._causes, self.code)

    def __repr__(self) -> str:
        return f"Pci({list(self._causes)}, undermining={list(self.undermining)})"

    def _repr_svg_(self) -> str | None:
        return notebook.svg(self, len(self._causes))

    def _below_diagonal(self) -> Flags:
        """A mask that takes the matrix's entries in the order of the code's bits."""
        return np.tri(len(self._causes), k=-1, dtype=np.bool_)


def _self_pair(name: str) -> InputError:
    return InputError(f"the cause {quote(name)} is paired with itself: drop that pair")
