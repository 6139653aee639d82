"""Expanded formulas, with no computer algebra.

Each input appears once in a tree, so a formula is a sum of products of distinct parameters. A
product is an integer with a bit for each, and the first parameter has the highest. Two inputs share
no parameter, so their products multiply by `|`, and no like terms arise.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from math import prod
from typing import Any, TypeAlias, TypeVar

from ninand_sym.errors import InputError, brief, option
from ninand_sym.model.rules import Algebra, evaluate
from ninand_sym.symbolic.parameters import Leaves, Parameters, Sides, is_symbol
from ninand_sym.trees.patterns import Gate

MAX_TERMS = 100_000

T = TypeVar("T")

Terms: TypeAlias = dict[int, Any]
"""Each product's coefficient, which is never 0. The product 0 is the constant."""


class Polynomials(Algebra[Terms]):
    """The expanded formulas in some parameters. Floats are worked as decimals: 1 - 0.7 is 0.3."""

    one = {0: 1}  # noqa: RUF012

    def __init__(self, parameters: Parameters) -> None:
        self._tree, values = parameters.structure.tree, parameters.values
        self._in_floats = any(isinstance(value, float) for value in values)
        self._leaves: list[Terms] = [
            {1 << bit: 1} if is_symbol(value) else {0: Fraction(str(value))} if value else {}
            for bit, value in enumerate(reversed(values))
        ][::-1]

    def product(self, values: Sequence[Terms]) -> Terms:
        """The product of sums that share no parameter."""
        return reduce(
            lambda xs, ys: {x | y: a * b for y, b in ys.items() for x, a in xs.items()}, values
        )

    def complement(self, value: Terms) -> Terms:
        """One minus a sum."""
        return _less(self.one, value)

    def success(self, gate: Gate, inputs: Sequence[Terms]) -> Terms:
        """A dual gate is x + y - xy, in which only constants would make like terms."""
        if gate == "udm" or any(0 in each for each in inputs):
            return super().success(gate, inputs)
        return reduce(
            lambda xs, ys: xs | ys | {x | y: -a * b for y, b in ys.items() for x, a in xs.items()},
            reversed(inputs),
        )

    def terms(self, sides: Sides) -> Terms:
        """The terms of one entry."""
        whole, part = sides
        terms = self.one if whole is None else self._formula(whole)
        terms = _less(terms, self._formula(part)) if part else terms
        if self._in_floats:
            return {x: int(a) if a in (1, -1) else float(a) for x, a in terms.items()}
        return terms

    def _formula(self, leaves: Leaves) -> Terms:
        values = {label: self._leaves[place] for label, place in leaves.items()}
        if 2 ** len(values) > MAX_TERMS:
            sizes = {label: (len(each) - (0 in each), 0 in each) for label, each in values.items()}
            if (count := sum(evaluate(self._tree, sizes, _size) or ())) > MAX_TERMS:
                limit = f"the limit is {MAX_TERMS:,}: drop {option('expand', 'expand=True')}"
                raise InputError(f"expanded, the formula has {brief(count)} terms, and {limit}")
        return evaluate(self._tree, values, self.success) or {}


def factors_of(product: int, values: Sequence[T]) -> list[T]:
    """Those of the parameters' values that a product multiplies."""
    factors = []
    while bits := product.bit_length():
        factors.append(values[-bits])
        product ^= 1 << bits - 1
    return factors


def _less(whole: Terms, part: Terms) -> Terms:
    """The difference of two sums that share at most a constant."""
    terms = {x: -a for x, a in part.items()}
    terms.update(whole)
    if constant := whole.get(0, 0) - part.get(0, 0):
        terms[0] = constant
    else:
        terms.pop(0, None)
    return terms


def _size(gate: Gate, inputs: list[tuple[int, bool]]) -> tuple[int, bool]:
    """How many products with a symbol a gate has, and whether it has a constant.

    A term takes one from each input of a direct gate, or from some inputs of a dual one.
    """
    counts, constants = zip(*inputs, strict=True)
    if gate == "rif":
        return prod(count + 1 for count in counts) - 1, any(constants)
    return prod(map(sum, inputs)) - all(constants), all(constants)
