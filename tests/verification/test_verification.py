import json
from math import comb
from pathlib import Path

import numpy as np
import pytest

import ninand_sym as ns
from ninand_sym.verification import check as verification
from ninand_sym.verification import shards
from tests import oracles

TABLE = Path(__file__).parents[2] / "tables" / "verification.json"


def test_digests_against_brute_force():
    for check in ns.verify(6).results:
        causes = oracles.names(check.n)
        expected = [oracles.code(tree, causes) for tree in oracles.minimal_trees(causes)]
        assert check.trees == check.distinct == len(expected)
        assert check.digest == oracles.digest(expected)
        assert check.ok


def test_the_shipped_table_is_current_to_9_and_has_the_right_counts_beyond():
    table = json.loads(TABLE.read_text())
    by_orbits = json.loads(TABLE.with_name("verification-orbits.json").read_text())["results"]
    assert table["results"][:8] == ns.verify(9).to_dict()["results"]
    assert table["ok"]
    for n, row, other in zip(range(2, 13), table["results"], by_orbits[:11], strict=True):
        assert row["trees"] == row["distinct"] == other["distinct"] == ns.Trees(n).count()
        assert row["shapes"] == other["shapes"] == ns.Trees(n).count_shapes()


def test_the_result_prints_what_the_command_does(ninand):
    assert ninand("verify", "--max-n", 4).out == f"{ns.verify(4)}\n"


def test_workers_and_the_sizes_of_shards_and_batches_do_not_change_the_result(monkeypatch):
    expected = ns.verify(8, workers=1)
    monkeypatch.setattr(shards, "_SHARD_TREES", 1000)
    monkeypatch.setattr(shards, "_BATCH_TREES", 300)
    assert ns.verify(8, workers=3) == expected


def plant_shapes(monkeypatch, n, change):
    real = shards.shape_order
    monkeypatch.setattr(
        shards, "shape_order", lambda m: change(list(real(m))) if m == n else real(m)
    )


def plant_codes(monkeypatch, pattern, change):
    """Let `change` spoil one shape's codes, and say how many to keep."""
    real, target = shards.Batches.write, shards.deal_of(pattern)

    def write(batches, batch, out):
        written = real(batches, batch, out)
        return change(out[:written]) if batches.deal is target and written else written

    monkeypatch.setattr(shards.Batches, "write", write)


def test_a_duplicate_that_keeps_the_count_right_is_caught(monkeypatch, ninand):
    def duplicate(written):
        twins[:] = (ns.Pci.from_code(family.causes, code).tree() for code in written[[5, -1]])
        written[-1] = written[5]
        return len(written)

    family, twins = ns.Trees(8), []
    plant_codes(monkeypatch, str(family.unrank_shape(200)), duplicate)
    run = ninand("verify", "--max-n", 8)
    one, other = twins
    assert run.status == 1
    assert f"FAILED at n = 8: {one} and {other} have the same pci" in run.out
    last = ns.verify(8).results[-1]
    assert (last.trees, last.distinct) == (family.count(), family.count() - 1)


def test_a_duplicate_of_a_code_in_another_group_is_caught(monkeypatch, ninand):
    def duplicate(written):
        written[1] = ns.Pci.of(ns.Tree.parse("rif(c1,c2,c3,c4)")).code
        return len(written)

    plant_codes(monkeypatch, "rif(udm(*,*),*,*)", duplicate)
    run = ninand("verify", "--max-n", 4)
    assert run.status == 1
    assert "FAILED at n = 4: rif(udm(c1,c3),c2,c4) got the code 0, which is not its own" in run.out


def test_a_duplicate_of_a_code_in_another_batch_is_caught(monkeypatch):
    def duplicate(written):
        firsts.append(written[0])
        written[0] = firsts[0]
        return len(written)

    firsts = []
    monkeypatch.setattr(shards, "_BATCH_TREES", 1)
    plant_codes(monkeypatch, "rif(udm(*,*),*,*,*)", duplicate)
    check = ns.verify(5).results[-1]
    assert (check.ok, check.trees, check.stray.code) == (False, 472, firsts[0])


@pytest.mark.parametrize("shift", [comb(5, 2), 40, 60])
def test_one_pci_with_a_counter_in_the_unused_bits_is_caught(monkeypatch, shift):
    def count_instead(written):
        written[:] = written[0] | np.arange(len(written), dtype=np.uint64) << np.uint64(shift)
        return len(written)

    plant_codes(monkeypatch, "rif(udm(*,*),*,*,*)", count_instead)
    check = ns.verify(5).results[-1]
    assert (check.ok, check.trees, check.stray.code) == (False, 472, 1 | 1 << shift)


def test_a_dropped_tree_is_caught(monkeypatch, ninand):
    plant_codes(monkeypatch, str(ns.Trees(8).unrank_shape(200)), lambda written: len(written) - 1)
    run = ninand("verify", "--max-n", 8)
    assert run.status == 1
    assert "1,320,063 trees were generated, but the recurrence gives 1,320,064" in run.out
    assert "1,320,063 trees were generated, but the OEIS gives 1,320,064" in run.out


def test_a_non_minimal_tree_is_caught_even_in_place_of_a_real_one(monkeypatch, ninand):
    def swap(patterns):
        return [p.replace("rif(udm(*,*),*,*)", "rif(rif(*,*),*,*)") for p in patterns]

    plant_shapes(monkeypatch, 4, swap)
    run = ninand("verify", "--max-n", 5, "--format", "json")
    report = json.loads(run.out)
    assert (run.status, report["ok"]) == (1, False)
    assert [result["ok"] for result in report["results"]] == [True, True, False, True]
    assert (report["results"][2]["trees"], report["results"][2]["distinct"]) == (52, 46)
    assert "rif(c1,c2,c3,c4) and rif(rif(c1,c2),c3,c4) have the same pci" in run.err


def test_a_repeated_shape_is_caught(monkeypatch):
    plant_shapes(monkeypatch, 6, lambda patterns: [*patterns, patterns[20]])
    check = ns.verify(6).results[-1]
    assert "67 shapes were generated, but the recurrence gives 66" in check.faults
    assert ns.Pci.of(ns.Tree.parse(check.collision.trees[1])).code == check.collision.code


def test_a_wrong_published_value_is_caught(monkeypatch):
    monkeypatch.setitem(verification._PUBLISHED["paper"], 4, 53)
    assert ns.verify(4).results[-1].faults == ["52 trees were generated, but the paper gives 53"]
