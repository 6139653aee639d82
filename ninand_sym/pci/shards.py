"""Split the exhaustive check into independent shards, and run one.

Shapes are grouped by degree sequence. If every code has the degrees of its group, and no code
repeats within a group, then no code repeats at all. A shard checks both, so the conclusion does not
rest on the generator being right.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from ninand_sym.pci.codes import Codes, write_codes
from ninand_sym.pci.degrees import census_of, first_stray
from ninand_sym.pci.repeats import digest, repeats
from ninand_sym.trees.causes import numbered_causes
from ninand_sym.trees.labelling import deal_of, unrank_labelling
from ninand_sym.trees.patterns import template

_SHARD_TREES = 1 << 23  # a shard takes groups until it has this many trees


@dataclass
class Group:
    """The patterns with one degree sequence, and the number of trees that they should have."""

    patterns: list[str] = field(default_factory=list)
    size: int = 0


@dataclass
class Shard:
    """Whole groups of patterns with n causes, each under its census."""

    n: int
    groups: dict[int, Group] = field(default_factory=dict)
    size: int = 0


@dataclass(frozen=True)
class Finding:
    """A code and the trees that got it, as text, since a `Tree` would hide a non-minimal one."""

    code: int
    trees: tuple[str, ...]


@dataclass(frozen=True)
class Tally:
    """What some shards generated. Tallies add up."""

    shapes: int = 0
    trees: int = 0
    distinct: int = 0
    digest: int = 0
    collision: Finding | None = None
    stray: Finding | None = None

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.shapes + other.shapes,
            self.trees + other.trees,
            self.distinct + other.distinct,
            (self.digest + other.digest) % 2**64,
            self.collision or other.collision,
            self.stray or other.stray,
        )


def shards_of(n: int, patterns: Iterable[str]) -> Iterator[Shard]:
    """Shards that hold each pattern once. They do not depend on the number of workers."""
    groups: dict[int, Group] = defaultdict(Group)
    for pattern in patterns:
        group = groups[census_of(pattern)]
        group.patterns.append(pattern)
        group.size += deal_of(pattern).count
    shard = Shard(n)
    for census, group in groups.items():
        if shard.size >= _SHARD_TREES:
            yield shard
            shard = Shard(n)
        shard.groups[census] = group
        shard.size += group.size
    yield shard


def check_shard(shard: Shard) -> Tally:
    """Generate the code of every tree in a shard, and check each group."""
    largest = max(group.size for group in shard.groups.values())
    room, scratch = np.empty((2, largest), dtype=np.uint64)
    tally = Tally()
    for census, group in shard.groups.items():
        tally += _check_group(shard.n, census, group.patterns, room, scratch)
    return tally


def _check_group(n: int, census: int, patterns: list[str], room: Codes, scratch: Codes) -> Tally:
    starts = [0]
    for pattern in patterns:
        starts.append(starts[-1] + write_codes(deal_of(pattern), room[starts[-1] :]))
    codes = room[: starts[-1]]

    def tree_at(index: int) -> str:
        which = bisect_right(starts, index) - 1
        pattern, names = patterns[which], list(numbered_causes(n))
        row = unrank_labelling(deal_of(pattern), names, index - starts[which])
        return template(pattern) % tuple(row)

    collision = stray = None
    if len(repeated := repeats(codes, scratch)):
        twins = np.flatnonzero(codes == repeated[0])[:2].tolist()
        collision = Finding(int(repeated[0]), tuple(map(tree_at, twins)))
    if (index := first_stray(codes, n, census)) is not None:
        stray = Finding(int(codes[index]), (tree_at(index),))
    distinct = len(codes) - len(repeated)
    return Tally(len(patterns), len(codes), distinct, int(digest(codes)), collision, stray)
