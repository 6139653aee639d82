"""Split the check by codes into independent shards, and run one.

Shapes are grouped by degree sequence, and a group's codes come in batches, each for a range of last
rows. If every code has the degrees of its group and is in the range of its batch, and no code
repeats within a batch, then no code repeats at all. A shard checks all three. No range reaches a
bit of no pair, so the codes are different pci functions whatever the generator does. At 12 causes,
a shard has only the rows with one value of the two bits past a word.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from ninand_sym.arrays import Codes
from ninand_sym.trees.causes import numbered_causes
from ninand_sym.trees.labelling import deal_of, unrank_labelling
from ninand_sym.trees.patterns import template
from ninand_sym.trees.shape_order import shape_order
from ninand_sym.verification.codes import WORD
from ninand_sym.verification.degrees import MOST_CAUSES, census_of, first_stray, row_counts
from ninand_sym.verification.repeats import digest, repeats
from ninand_sym.verification.rows import Batches, row_shift
from ninand_sym.verification.tally import Finding, Tally

TOPS = range(4)  # the values of the two bits that a code of 12 causes has past a word

_SHARD_TREES = 1 << 23  # a shard takes groups until it has this many; checkpoints depend on it
_BATCH_TREES = 1 << 17  # few enough for a core's own cache, and enough to keep Python's share small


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
    top: int | None = None  # only the codes with these bits above the low word


def shards_up_to(max_n: int) -> tuple[list[Shard], list[int], list[int]]:
    """The shards for 2 to `max_n` causes, with each one's n and its share of the work."""
    shards = [shard for n in range(2, max_n + 1) for shard in shards_of(n, shape_order(n))]
    weights = [shard.size * (len(TOPS) if shard.top is None else 1) for shard in shards]
    return shards, [shard.n for shard in shards], weights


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
            yield from _by_top(shard)
            shard = Shard(n)
        shard.groups[census] = group
        shard.size += group.size
    yield from _by_top(shard)


def _by_top(shard: Shard) -> list[Shard]:
    return [replace(shard, top=top) for top in TOPS] if shard.n == MOST_CAUSES else [shard]


def check_shard(shard: Shard) -> Tally:
    """Generate the code of every tree in a shard, and check each batch of each group."""
    largest = max(group.size for group in shard.groups.values())
    room, scratch = np.empty((2, largest), dtype=np.uint64)  # only what is written takes memory
    shift, tally = row_shift(shard.n), Tally()
    for census, group in shard.groups.items():
        edges = _batch_edges(shard, census)
        shapes = [(pattern, Batches(deal_of(pattern), edges)) for pattern in group.patterns]
        tally += Tally(shapes=0 if shard.top else len(shapes))  # once, not for each top
        for batch, (low, high) in enumerate(pairwise(edges)):
            span = range(low << shift, high << shift)
            tally += _check_batch(shard.n, census, shapes, batch, span, room, scratch)
    return tally


def _batch_edges(shard: Shard, census: int) -> list[int]:
    """The last rows where a group's batches begin, and the one after the last batch."""
    counts = row_counts(shard.n, census, shard.groups[census].size)
    rows = len(counts) if shard.top is None else len(counts) // len(TOPS)
    low = (shard.top or 0) * rows
    filled = counts[low : low + rows].cumsum() // _BATCH_TREES
    return [low, *(low + 1 + np.flatnonzero(np.diff(filled))).tolist(), low + rows]


def _check_batch(
    n: int,
    census: int,
    shapes: list[tuple[str, Batches]],
    batch: int,
    span: range,
    room: Codes,
    scratch: Codes,
) -> Tally:
    starts = [0]
    for _, batches in shapes:
        starts.append(starts[-1] + batches.write(batch, room[starts[-1] :]))
    codes = room[: starts[-1]]

    def tree_at(index: int) -> str:
        which = bisect_right(starts, index) - 1
        pattern, batches = shapes[which]
        position = batches.position(batch, index - starts[which])
        row = unrank_labelling(batches.deal, list(numbered_causes(n)), position)
        return template(pattern) % tuple(row)

    def finding(*indexes: int) -> Finding:
        code = span.start >> WORD << WORD | int(codes[indexes[0]])
        return Finding(code, tuple(map(tree_at, indexes)))

    collision = stray = None
    if len(repeated := repeats(codes, scratch)):
        collision = finding(*np.flatnonzero(codes == repeated[0])[:2].tolist())
    if (index := first_stray(codes, n, census, span)) is not None:
        stray = finding(index)
    return Tally(0, len(codes), len(codes) - len(repeated), int(digest(codes)), collision, stray)
