"""The check that no two trees share a pci, against the same check with other libraries."""

import random
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import combinations, product

from more_itertools import set_partitions
from tskit.combinatorics import RankTree

import ninand_sym as ns
from benchmarks.commands import first_run, with_peak
from benchmarks.measure import NINAND, peak_mib, run, timed
from benchmarks.rows import PerTree, Plain
from ninand_sym.verification.shards import check_shard, shape_order, shards_of

SAMPLED_SHARDS = 100


def verify() -> Iterator[Plain]:
    run(NINAND, "verify")  # so that the peak is not the compiler's
    yield with_peak("`ninand verify`", "verify")
    yield Plain("`ninand verify`, first run", first_run("verify"))
    line = "verify --by orbits --max-n 13"
    yield with_peak(f"`ninand {line}`", line)


def per_tree() -> Iterator[PerTree]:
    yield _ours(10, "`verify`")
    yield _ours(11, "`verify`")
    script = (
        "from ninand_sym.verification.shards import check_shard, shape_order, shards_of;"
        "check_shard(max(shards_of(12, shape_order(12)),"
        " key=lambda shard: max(group.size for group in shard.groups.values())))"
    )
    peak = peak_mib(sys.executable, "-c", script)
    yield _ours(12, f"`verify`, with a peak of {peak:,} MiB on the largest group")
    yield _theirs("more-itertools' `set_partitions`, memoised, into a `set`", _by_partitions, 8)
    yield _theirs("tskit's `all_labelled_trees`, into a `set`", _by_tskit, 7)


def _ours(n: int, program: str) -> PerTree:
    shards = list(shards_of(n, shape_order(n)))
    sample = random.Random(0).sample(shards, min(len(shards), SAMPLED_SHARDS))
    check_shard(sample[0])  # loads the kernels
    time = timed(lambda: list(map(check_shard, sample)))
    whole = time.projected(len(sample), len(shards), "shards")
    return PerTree(program, n, ns.Trees(n).count(), whole)


def _theirs(program: str, codes: Callable[[int], set[int]], n: int) -> PerTree:
    assert codes(5) == {ns.Pci.of(tree).code for tree in ns.Trees(5)}
    return PerTree(program, n, ns.Trees(n).count(), timed(partial(codes, n)))


@cache
def _within(causes: tuple[int, ...]) -> int:
    """A bit for each pair of these causes, which are in rising order."""
    return sum(1 << j * (j - 1) // 2 + i for i, j in combinations(causes, 2))


def _by_partitions(n: int) -> set[int]:
    """The quickest check that we found in plain Python. It makes codes, and never a tree."""

    @cache
    def reinforcing(causes: tuple[int, ...]) -> list[int]:
        """The codes of the trees whose output gate is `rif`. Their inputs' are the complements."""
        splits = (blocks for blocks in set_partitions(causes) if len(blocks) > 1)
        inputs = ([undermining(tuple(block)) for block in blocks] for blocks in splits)
        return [code for each in inputs for code in map(sum, product(*each))]

    @cache
    def undermining(causes: tuple[int, ...]) -> list[int]:
        return list(map(_within(causes).__xor__, reinforcing(causes))) or [0]

    return {*reinforcing(tuple(range(n))), *undermining(tuple(range(n)))}


def _by_tskit(n: int) -> set[int]:
    """Its trees have no gates, so each gives two of ours, whose codes are complements."""

    def code(tree: RankTree) -> int:
        inputs = sum(code(child) for child in tree.children if child.children)
        return _within(tuple(tree.labels)) ^ inputs

    undermining = set(map(code, RankTree.all_labelled_trees(n)))
    return undermining | set(map(_within(tuple(range(n))).__xor__, undermining))
