"""Step one of the enumeration: the shapes in order, and the position of each.

A *forest* is the list of a gate's inputs, falling by size and then by position among the shapes
of that size. Forests with the same number of causes compare lexicographically, and a shape's
position is that of its forest.

So the forests whose inputs all come before a given shape are the first ones in that order.
Streaming, ranking and unranking all rest on counting them.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from ninand_sym.trees.counts import both_types
from ninand_sym.trees.patterns import CAUSE, GATES, OPPOSITE, Gate, fold, gate_pattern, output_gate

_KEPT_SIZE = 10  # shapes and forests up to this size are kept; larger ones are streamed


class ShapeOrder:
    """The patterns with n causes: those with a dual output gate, then those with a direct one."""

    def __init__(self, n: int) -> None:
        self._n = n
        self._kept: dict[tuple[Gate, int, str, str], list[str]] = {}
        self._shapes = [0]  # by size, for one type of output gate
        # _smaller[total][size]: the forests of `total` causes with every input smaller than `size`.
        self._smaller = [[1] * (n + 2)] + [[0, 0] for _ in range(n)]
        for size in range(1, n + 1):
            self._shapes.append(self._smaller[size][size] if size > 1 else 1)
            for total in range(1, n + 1):
                self._smaller[total].append(self._before(total, size, self._shapes[size]))
        self.count = both_types(self._shapes[n], n)

    def __iter__(self) -> Iterator[str]:
        gates = GATES if self._n > 1 else GATES[:1]
        return chain.from_iterable(self._patterns(gate, self._n) for gate in gates)

    def rank(self, pattern: str) -> int:
        """The position of a canonical pattern."""

        def place(_: Gate, inputs: list[tuple[int, int]]) -> tuple[int, int]:
            total = position = 0
            for size, index in reversed(inputs):
                total += size
                position += self._before(total, size, index)
            return total, position

        if pattern == CAUSE:
            return 0
        _, position = fold(pattern, [(1, 0)] * self._n, place)
        return GATES.index(output_gate(pattern)) * self._shapes[self._n] + position

    def unrank(self, position: int) -> str:
        """The pattern at a position."""
        gate, index = divmod(position, self._shapes[self._n])
        return self._pattern_at(GATES[gate], self._n, index)

    def _before(self, total: int, size: int, index: int) -> int:
        """The number of forests with every input before shape `index` of this size."""
        forests, multisets = 0, 1
        for copies in range(total // size + 1):
            forests += multisets * self._smaller[total - copies * size][size]
            multisets = multisets * (index + copies) // (copies + 1)
        return forests

    def _pattern_at(self, gate: Gate, total: int, position: int) -> str:
        if total == 1:
            return CAUSE
        inputs = []
        while position:
            size = bisect_right(self._smaller[total], position) - 1
            index, position = self._first_input(total, size, position)
            inputs.append(self._pattern_at(OPPOSITE[gate], size, index))
            total -= size
        return gate_pattern(gate, inputs + [CAUSE] * total)  # the first forest is causes alone

    def _first_input(self, total: int, size: int, position: int) -> tuple[int, int]:
        """Which shape of this size starts the forest at `position`, and where the rest stands."""
        if 2 * size > total:  # any rest may follow
            return divmod(position - self._smaller[total][size], self._smaller[total - size][size])
        low, high = 0, self._shapes[size]  # too large for the bisect module
        while high - low > 1:
            middle = (low + high) // 2
            if self._before(total, size, middle) <= position:
                low = middle
            else:
                high = middle
        return low, position - self._before(total, size, low)

    def _patterns(self, gate: Gate, size: int) -> Iterable[str]:
        """The shapes of this size with this output gate."""
        if size == 1:
            return [CAUSE]
        return self._several(OPPOSITE[gate], size, f"{gate}(", ")")

    def _forests(self, gate: Gate, total: int) -> Iterable[str]:
        """The forests of inputs with this output gate, as text between a gate's brackets."""
        return chain(self._several(gate, total, "", ""), self._patterns(gate, total))

    def _several(self, gate: Gate, total: int, opening: str, closing: str) -> Iterable[str]:
        """The forests of two or more inputs, each between `opening` and `closing`."""
        key = (gate, total, opening, closing)
        if key in self._kept:
            return self._kept[key]
        forests = chain.from_iterable(
            self._starting_with(size, gate, total - size, opening, closing)
            for size in range(1, total)
        )
        return forests if total > _KEPT_SIZE else self._kept.setdefault(key, list(forests))

    def _starting_with(
        self, size: int, gate: Gate, left: int, opening: str, closing: str
    ) -> Iterator[str]:
        """Those of the forests above whose first input has this size, with `left` causes after."""
        firsts = self._patterns(gate, size)
        if left < size and left <= _KEPT_SIZE:  # any rest may follow
            endings = [f",{rest}{closing}" for rest in self._forests(gate, left)]
            return (f"{opening}{first}{ending}" for first in firsts for ending in endings)
        return (
            f"{opening}{first},{rest}{closing}"
            for index, first in enumerate(firsts)
            for _, rest in zip(
                range(self._before(left, size, index + 1)), self._forests(gate, left), strict=False
            )
        )


@lru_cache(maxsize=16)
def shape_order(n: int) -> ShapeOrder:
    """The order of the shapes with n causes, with its tables built once."""
    return ShapeOrder(n)
