"""`Shape`: a tree with its gate types and without its labels."""

from itertools import repeat

from ninand_sym.trees import notation
from ninand_sym.trees.canonical import finish
from ninand_sym.trees.patterns import CAUSE, Gate, fold, gate_pattern


class Shape:
    """A tree with its gate types and without its labels.

    Its text has a star for each cause. Like a tree, it is minimal, canonical and immutable.

    Parameters
    ----------
    text : str
        A tree's notation, with `*` for each cause.

    Attributes
    ----------
    size, gates : int
        The numbers of causes and of gates.
    depth : int
        The most gates on the way from a cause to the effect.
    automorphisms : int
        The number of ways to swap the causes of any of its trees that give the same tree.

    Examples
    --------
    >>> Shape("rif(*, udm(*, *))")
    Shape('rif(udm(*,*),*)')
    """

    __slots__ = ("_pattern",)

    def __init__(self, text: str) -> None:
        self._pattern = finish(notation.parse(text, stars=True)).pattern

    @property
    def size(self) -> int:
        """The number of causes."""
        return self._pattern.count(CAUSE)

    @property
    def gates(self) -> int:
        """The number of gates."""
        return self._pattern.count("(")

    @property
    def depth(self) -> int:
        """The most gates on the way from a cause to the effect. A single cause has depth 0."""
        return fold(self._pattern, repeat(0), lambda _, depths: 1 + max(depths))

    @property
    def automorphisms(self) -> int:
        """The number of relabellings that keep a tree of this shape: equal inputs may swap."""

        def meet(gate: Gate, inputs: list[tuple[str, int]]) -> tuple[str, int]:
            # Equal inputs stand together, and the k-th of a run multiplies its orders by k.
            patterns, ways, run = [""], 1, 0
            for pattern, within in inputs:
                run = run + 1 if pattern == patterns[-1] else 1
                ways *= run * within
                patterns.append(pattern)
            return gate_pattern(gate, patterns[1:]), ways

        return fold(self._pattern, repeat((CAUSE, 1)), meet)[1]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Shape):
            return NotImplemented
        return self._pattern == other._pattern

    def __hash__(self) -> int:
        return hash(self._pattern)

    def __reduce__(self) -> tuple[type["Shape"], tuple[str]]:
        return Shape, (self._pattern,)

    def __str__(self) -> str:
        return self._pattern

    def __repr__(self) -> str:
        return f"Shape({self._pattern!r})"


def shape_of(pattern: str) -> Shape:
    """The shape with this pattern, which the caller knows to be canonical."""
    shape = object.__new__(Shape)
    shape._pattern = pattern
    return shape
