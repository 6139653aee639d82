"""Batches by last row, and samples of twelve causes, whose codes have 66 bits."""

import random
from dataclasses import replace
from math import comb

import numpy as np
import pytest

import ninand_sym as ns
from ninand_sym.trees.labelling import deal_of
from ninand_sym.verification import shards
from ninand_sym.verification.codes import codes_of
from ninand_sym.verification.degrees import census_of, row_counts
from ninand_sym.verification.rows import Batches
from tests import oracles

FAMILY = ns.Trees(12)
PATTERNS = list(map(str, FAMILY.shapes()))
BY_TOP = range(0, 2**11 + 1, 2**9)


def code(tree):
    return oracles.code(oracles.plain(tree), FAMILY.causes)


def written(batches, batch):
    out = np.empty(batches.deal.count, np.uint64)
    return out[: batches.write(batch, out)].tolist()


def checked(patterns):
    return sum(map(shards.check_shard, shards.shards_of(12, patterns)), shards.Tally())


@pytest.fixture(scope="module")
def counts():
    return [deal_of(pattern).count for pattern in PATTERNS]


@pytest.mark.parametrize("n", range(2, 7))
def test_a_batch_has_the_codes_of_its_row_and_knows_their_ranks(n):
    for pattern in map(str, ns.Trees(n).shapes()):
        deal = deal_of(pattern)
        codes, batches = codes_of(deal).tolist(), Batches(deal, range(2 ** (n - 1) + 1))
        for row, count in enumerate(row_counts(n, census_of(pattern), deal.count)):
            batch = written(batches, row)
            assert sorted(batch) == sorted(c for c in codes if c >> comb(n - 1, 2) == row)
            assert batch == [codes[batches.position(row, i)] for i in range(count)]


def test_the_kernel_never_writes_past_its_array():
    with pytest.raises(ValueError, match="room"):
        Batches(deal_of("rif(udm(*,*),*)"), [0, 4]).write(0, np.empty(2, np.uint64))


def test_whole_small_shapes_against_the_definition(counts):
    small = [pattern for pattern, count in zip(PATTERNS, counts, strict=True) if count <= 220]
    codes = []
    for pattern in small:
        own = [code(tree) for tree in FAMILY.labellings(ns.Shape(pattern))]
        for top in shards.TOPS:
            words = written(Batches(deal_of(pattern), BY_TOP), top)
            assert sorted(words) == sorted(c % 2**64 for c in own if c >> 64 == top)
        codes += own
    assert len({c % 2**64 for c in codes}) < len(codes)  # so the top bits matter
    assert checked(small) == shards.Tally(
        len(small), len(codes), len(codes), int(oracles.digest(codes), 16)
    )


def test_sampled_codes_of_larger_shapes(counts):
    rng = random.Random(0)
    for rank in rng.sample([rank for rank, count in enumerate(counts) if count < 500_000], 30):
        batches = Batches(deal_of(PATTERNS[rank]), BY_TOP)
        words = [written(batches, top) for top in shards.TOPS]
        assert sum(map(len, words)) == counts[rank]
        for top, each in enumerate(words):
            for index in rng.sample(range(len(each)), min(3, len(each))):
                tree = FAMILY.unrank(rank, batches.position(top, index))
                assert code(tree) == top << 64 | each[index]


def test_a_sample_of_the_real_shards():
    every = list(shards.shards_of(12, PATTERNS))
    assert sum(shard.size for shard in every if shard.top == 0) == 377_332_365_568  # OEIS A006351
    light = [shard for shard in every if shard.top == 0 and shard.size < 12_000_000]
    for shard in random.Random(0).sample(light, 4):
        tally = sum(
            (shards.check_shard(replace(shard, top=top)) for top in shards.TOPS), shards.Tally()
        )
        assert (tally.trees, tally.distinct, tally.stray) == (shard.size, shard.size, None)


def test_planted_faults_are_caught(monkeypatch):
    pattern = "rif(udm(rif(*,*),*),*,*,*,*,*,*,*,*,*)"
    assert checked([pattern]).collision is None
    twins = checked([pattern, pattern]).collision
    assert [code(ns.Tree.parse(text)) for text in twins.trees] == [twins.code] * 2

    def another_top(deal, edges):
        return Batches(deal, [edge + (-(2**9) if edges[0] else 2**9) for edge in edges])

    monkeypatch.setattr(shards, "Batches", another_top)
    assert checked([pattern]).stray
