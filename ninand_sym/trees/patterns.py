"""Patterns: a tree's text with a star for each cause, such as ``rif(udm(*,*),*)``.

This is how the package holds a shape. Flat text compares, hashes and pickles at any depth.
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
