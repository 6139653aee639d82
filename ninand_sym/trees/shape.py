"""Shapes: trees with their gate types and without their labels.

Inside the package a shape is its *pattern*, the tree's text with a star for each cause, such as
``rif(udm(*,*),*)``. Flat text compares, hashes and pickles at any depth.
"""

import re
from collections.abc import Callable, Iterable
from typing import Literal, TypeVar

Gate = Literal["rif", "udm"]
GATES: tuple[Gate, Gate] = ("rif", "udm")
OPPOSITE: dict[Gate, Gate] = {"rif": "udm", "udm": "rif"}
CAUSE = "*"

T = TypeVar("T")

_TOKEN = re.compile(r"rif|udm|[*)]")


def gate_pattern(gate: Gate, inputs: Iterable[str]) -> str:
    """The text of a gate, from the texts of its inputs."""
    return f"{gate}({','.join(inputs)})"


def output_gate(pattern: str) -> Gate:
    """The type of the output gate of a pattern that has one."""
    return "rif" if pattern.startswith("rif") else "udm"


def inputs_of(pattern: str) -> list[str]:
    """The patterns of the output gate's inputs.

    >>> inputs_of("rif(udm(*,*),*)")
    ['udm(*,*)', '*']
    """
    inputs = []
    start = end = len("rif(")
    depth = 0
    for piece in pattern[start:-1].split(","):
        end += len(piece) + 1
        if piece != CAUSE:
            depth += piece.count("(") - piece.count(")")
        if not depth:
            inputs.append(pattern[start : end - 1])
            start = end
    return inputs


def template(pattern: str) -> str:
    """A `%` template that takes the causes' spellings, from left to right."""
    return pattern.replace(CAUSE, "%s")


def fold(pattern: str, values: Iterable[T], combine: Callable[[Gate, list[T]], T]) -> T:
    """Combine the causes' values gate by gate, with no recursion."""
    next_value = iter(values).__next__
    open_gates: list[tuple[Gate, list[T]]] = []
    inputs: list[T] = []
    for token in _TOKEN.findall(pattern):
        if token == CAUSE:
            inputs.append(next_value())
        elif token == ")":
            gate, outer = open_gates.pop()
            outer.append(combine(gate, inputs))
            inputs = outer
        else:
            open_gates.append((token, inputs))
            inputs = []
    return inputs[0]


class Shape:
    """A tree with its gate types and without its labels.

    Shapes come from `Tree.shape` and `Trees.shapes`. They are immutable and hashable.
    """

    __slots__ = ("_pattern",)

    def __init__(self, _pattern: str) -> None:
        self._pattern = _pattern

    @property
    def size(self) -> int:
        """The number of causes."""
        return self._pattern.count(CAUSE)

    @property
    def gates(self) -> int:
        """The number of gates."""
        return self._pattern.count("(")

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
        return f"<Shape {self._pattern}>"
