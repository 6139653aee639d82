"""Split the exhaustive check into independent shards, and run one.

Trees with equal codes have the same graph, and so the same degree sequence, which depends on the
shape alone. Each group of shapes with one degree sequence can therefore be checked by itself.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ninand_sym.pci.codes import codes_of, write_codes
from ninand_sym.pci.repeats import digest, repeats
from ninand_sym.trees.labelling import deal_of, unrank_labelling
from ninand_sym.trees.shape import CAUSE, Gate, fold, template

_SHARD_TREES = 1 << 23  # a shard takes groups until it has this many trees

Group = list[str]


@dataclass(frozen=True)
class Shard:
    """Whole groups of patterns with n causes."""

    n: int
    groups: list[Group]
    sizes: list[int]  # the number of trees that each group should have


@dataclass(frozen=True)
class Collision:
    """Two trees with one code. They are text, since a `Tree` would hide a non-minimal one."""

    code: int
    trees: tuple[str, str]


@dataclass(frozen=True)
class Tally:
    """What some shards generated. Tallies add up."""

    shapes: int = 0
    trees: int = 0
    distinct: int = 0
    digest: int = 0
    collision: Collision | None = None

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.shapes + other.shapes,
            self.trees + other.trees,
            self.distinct + other.distinct,
            (self.digest + other.digest) % 2**64,
            self.collision or other.collision,
        )


def degree_sequence(pattern: str) -> tuple[int, ...]:
    """How many causes each cause undermines, in rising order.

    >>> degree_sequence("udm(rif(*,*),*)")
    (1, 1, 2)
    """

    def meet(gate: Gate, inputs: list[list[int]]) -> list[int]:
        size = sum(map(len, inputs))
        return [d + (size - len(each)) * (gate == "udm") for each in inputs for d in each]

    return tuple(sorted(fold(pattern, [[0]] * pattern.count(CAUSE), meet)))


def shards_of(n: int, patterns: Iterable[str]) -> Iterator[Shard]:
    """Shards that hold each pattern once. They do not depend on the number of workers."""
    by_degrees: dict[tuple[int, ...], Group] = defaultdict(list)
    for pattern in patterns:
        by_degrees[degree_sequence(pattern)].append(pattern)
    groups: list[Group] = []
    sizes: list[int] = []
    for group in by_degrees.values():
        groups.append(group)
        sizes.append(sum(deal_of(pattern).count for pattern in group))
        if sum(sizes) >= _SHARD_TREES:
            yield Shard(n, groups, sizes)
            groups, sizes = [], []
    if groups:
        yield Shard(n, groups, sizes)


def check_shard(shard: Shard) -> Tally:
    """Generate the code of every tree in a shard, and look for repeats within each group."""
    room, scratch = np.empty((2, max(shard.sizes)), dtype=np.uint64)
    tally = Tally()
    for group in shard.groups:
        written = 0
        for pattern in group:
            written += write_codes(deal_of(pattern), room[written:])
        codes = room[:written]
        repeated = repeats(codes, scratch)
        first = len(repeated) > 0 and tally.collision is None
        collision = _collision(group, int(repeated[0])) if first else None
        tally += Tally(len(group), written, written - len(repeated), int(digest(codes)), collision)
    return tally


def _collision(group: Group, code: int) -> Collision:
    def trees_with_code() -> Iterator[str]:
        for pattern in group:
            deal = deal_of(pattern)
            for position in np.flatnonzero(codes_of(deal) == code).tolist():
                row = unrank_labelling(deal, [f"c{i + 1}" for i in range(deal.size)], position)
                yield template(pattern) % tuple(row)

    one, other = islice(trees_with_code(), 2)
    return Collision(code, (one, other))
