"""The CPTs of all the trees over some causes, and the trees that share one.

The trees of a shape differ only in which probability stands at each star. So one traversal of the
shape evaluates a block of them, and each tree's cells are then put in the order of its causes.

The arithmetic is the evaluator's `rules.meet`, and `Model` checks the numbers. But the layout is
not that of `model/tables.py`, which suits one large table: with the trees in the place of its
levels it is about five times as slow, and it cannot hold fractions by their numbers.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache, reduce
from typing import Any, NamedTuple

import numpy as np

from ninand_sym.arrays import Array, Bytes
from ninand_sym.errors import InputError, whole_number
from ninand_sym.kernels import empty, kernel, zeros
from ninand_sym.model.model import Model
from ninand_sym.model.rules import meet
from ninand_sym.trees.causes import quote
from ninand_sym.trees.labelling import deal_of
from ninand_sym.trees.patterns import Gate, fold
from ninand_sym.trees.shape_order import shape_order
from ninand_sym.trees.tabulation import label_rows
from ninand_sym.trees.tree import Tree, labelled

MAX_CAUSES = 10
MAX_EXACT = 7  # every different fraction is kept

_BLOCK_CELLS = 1 << 16  # so that a block stays in the processor's cache

_Rule = Callable[[Gate, Any, Any], Any]


class _Block(NamedTuple):
    """Some trees of one shape: a row of labels and a row of cells for each."""

    pattern: str
    labels: Bytes
    cells: Array


class _Exact:
    """Fractions, each known by a number. Tables repeat a few values, so each is worked out once."""

    def __init__(self) -> None:
        self.values = [Fraction(0)]
        self._numbers = {Fraction(0): 0}
        self._meet = cache(
            lambda gate, x, y: self.number(meet(gate, self.values[x], self.values[y]))
        )

    def number(self, value: Any) -> int:
        """A value's number. A float is taken as the decimal that it prints as."""
        exact = Fraction(str(value)) if isinstance(value, float) else Fraction(value)
        if (number := self._numbers.setdefault(exact, len(self.values))) == len(self.values):
            self.values.append(exact)
        return number

    def meet(self, gate: Gate, x: Any, y: Any) -> Array:
        """`rules.meet`, on arrays of these numbers."""
        base = len(self.values)
        pairs, places = np.unique(keys := x * base + y, return_inverse=True)
        met = [self._meet(gate, *divmod(pair, base)) for pair in pairs.tolist()]
        return np.take(met, places).reshape(keys.shape)


def cpt_blocks(
    causes: tuple[str, ...], probabilities: Mapping[str, Any], leak: Any
) -> Iterator[Array]:
    """Every tree's `cpt().ravel()`, in rank order."""
    whole_number(len(causes), "for the tables of all trees, the number of causes", 1, MAX_CAUSES)
    model = _checked(causes, probabilities, leak)
    if not model.exact:
        return (block.cells for block in _blocks(causes, model, float, meet))
    whole_number(len(causes), "with fractions, the number of causes", 1, MAX_EXACT)
    exact = _Exact()

    def fractions(block: _Block) -> Array:
        numbers, places = np.unique(block.cells, return_inverse=True)
        values = np.array([exact.values[number] for number in numbers.tolist()])
        return values[places].reshape(block.cells.shape)

    return map(fractions, _blocks(causes, model, exact.number, exact.meet))


def sharing_cpts(
    causes: tuple[str, ...], probabilities: Mapping[str, Any], leak: Any
) -> list[tuple[Tree, ...]]:
    """The groups of two or more trees whose tables are exactly equal, in rank order."""
    whole_number(len(causes), "to compare all tables, the number of causes", 1, MAX_EXACT)
    model, exact = _checked(causes, probabilities, leak), _Exact()
    groups: dict[bytes, list[tuple[str, list[int]]]] = defaultdict(list)
    for pattern, labels, cells in _blocks(causes, model, exact.number, exact.meet):
        for row, table in zip(labels.tolist(), cells.astype(np.int32), strict=True):
            groups[table.tobytes()].append((pattern, row))
    return [
        tuple(labelled(pattern, tuple(causes[i] for i in row)) for pattern, row in group)
        for group in groups.values()
        if len(group) > 1
    ]


def _checked(causes: tuple[str, ...], probabilities: Mapping[str, Any], leak: Any) -> Model:
    """The numbers, as a model of any one of the trees holds them."""
    model = Model(Tree("rif", causes), probabilities, leak)
    for name, value in model.probabilities.items():
        if not isinstance(value, (float, Fraction)):
            raise InputError(f"for the tables of all trees, {quote(name)} needs one probability")
    return model


def _blocks(
    causes: tuple[str, ...], model: Model, number: Callable[[Any], Any], rule: _Rule
) -> Iterator[_Block]:
    """The tables, with each probability held as a `number`, and `rule` in the place of `meet`."""
    n, given = len(causes), {name: number(p) for name, p in model.probabilities.items()}
    tables, rows = np.array([(0, given[name]) for name in causes]).T, _BLOCK_CELLS >> n
    for pattern in shape_order(n):
        every = label_rows(deal_of(pattern))
        for labels in (every[start : start + rows] for start in range(0, len(every), rows)):
            stars = tables.take(labels.T, axis=1).swapaxes(0, 1)
            cells = _by_cause(_by_star(pattern, stars, rule), labels)
            if model.leak in causes:
                by_leak = cells.reshape(len(cells), 1 << causes.index(model.leak), 2, -1)
                cells = by_leak[:, :, 1].reshape(len(cells), -1)
            elif model.leak is not None:
                cells = rule("rif", cells, given[model.leak])
            yield _Block(pattern, labels, cells)


def _by_star(pattern: str, stars: Array, rule: _Rule) -> Array:
    """From each star's rows, inactive and active, one for each set of stars, the last fastest."""

    def pair(gate: Gate, first: Array, rest: Array) -> Array:
        # An input with nothing active leaves the gate, which passes on the other.
        table = np.empty((len(first), *rest.shape), rest.dtype)
        table[0], table[:, 0] = rest, first
        table[1:, 1:] = rule(gate, rest[1:], first[1:, None])
        return table.reshape(-1, rest.shape[1])

    return fold(
        pattern, stars, lambda gate, inputs: reduce(lambda y, x: pair(gate, x, y), inputs[::-1])
    )


@kernel
def _by_cause(table: Array, labels: Bytes) -> Array:
    """A row for each tree, with the last cause fastest in the place of the last star."""
    trees, n = labels.shape
    cells = empty((trees, len(table)), table.dtype)
    stars, sources = empty(n, np.uint64), zeros(len(table), np.uint64)
    flat = table.ravel()
    for tree in range(trees):
        for star in range(n):
            stars[n - 1 - labels[tree, star]] = trees << n - 1 - star
        sources[0] = tree
        for cause in range(n):
            lower, upper = sources[: 1 << cause], sources[1 << cause :]
            for cell in range(len(lower)):
                upper[cell] = lower[cell] + stars[cause]
        for cell in range(len(table)):
            cells[tree, cell] = flat[sources[cell]]
    return cells
