from functools import cache
from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ninand_sym as ns
from ninand_sym.pci.annealing import _insert, annealed, pair_sum
from ninand_sym.pci.nearest import cheapest_tree
from ninand_sym.pci.splitting import cheapest_by_pairs
from ninand_sym.search.moves import graft_sums
from ninand_sym.trees.postfix import from_postfix, graft, prune, to_postfix
from tests import oracles, strategies

PATH = ns.Pci(["a", "b", "c", "d"], [("a", "b"), ("b", "c"), ("c", "d")])


@cache
def valid_bits(n):
    """A row of 0s and 1s for every tree's pci, in the order of a code's bits."""
    names = oracles.names(n)
    codes = np.array([oracles.code(tree, names) for tree in oracles.minimal_trees(names)])
    return codes[:, None] >> np.arange(comb(n, 2)) & 1


def flipped(n, flips, rng):
    pci = ns.Pci.of(ns.Trees(n).sample(rng=rng))
    bits = rng.choice(comb(n, 2), flips, replace=False).tolist()
    return ns.Pci.from_code(pci.causes, pci.code ^ sum(1 << bit for bit in bits))


@pytest.mark.parametrize("n", [4, 5, 6])
@pytest.mark.parametrize("weighted", [False, True])
def test_agrees_with_a_scan_of_all_trees(n, weighted):
    rng, names = np.random.default_rng(n), oracles.names(n)
    pairs = [(names[i], names[j]) for j in range(n) for i in range(j)]
    invalid = 0
    for _ in range(60):
        pci = ns.Pci.from_code(names, int(rng.integers(1 << len(pairs))))
        tenths = rng.integers(1, 8, len(pairs)) if weighted else np.full(len(pairs), 10)
        costs = (valid_bits(n) ^ pci.code >> np.arange(len(pairs)) & 1) @ tenths
        weights = dict(zip(pairs, tenths / 10, strict=True)) if weighted else None
        nearest = ns.nearest_tree(pci, weights)
        assert nearest.cost == pytest.approx(costs.min() / 10)
        assert (nearest.optimal, nearest.ties) == (True, (costs == costs.min()).sum() - 1)
        own = ns.Pci.of(nearest.tree)
        assert set(nearest.changed) == {pair for pair in pairs if own[pair] != pci[pair]}
        assert nearest.witness == pci.witness()
        invalid += nearest.witness is not None
    assert invalid >= 5


def test_a_valid_pci_is_its_own_answer_at_any_size():
    tree = ns.Tree.parse(oracles.chain_text(1200))
    assert ns.nearest_tree(ns.Pci.of(tree)) == ns.NearestTree(tree, (), 0, True, 0, None)


def test_a_valid_pci_is_kept_though_changes_are_free():
    pci = ns.Pci(["a", "b"], [("a", "b")])
    nearest = ns.nearest_tree(pci, {("a", "b"): 0})
    assert (nearest.changes, nearest.ties) == (0, 1)


@pytest.mark.parametrize("n", [3, 4, 5, 6])
def test_ties_are_counted_when_some_pairs_weigh_nothing(n):
    rng, names = np.random.default_rng(n), oracles.names(n)
    pairs = [(names[i], names[j]) for j in range(n) for i in range(j)]
    for flips in [0, 1] * 20:
        pci, weights = flipped(n, flips, rng), rng.choice([0, 0, 1e-30, 2], len(pairs))
        costs = (valid_bits(n) ^ pci.code >> np.arange(len(pairs)) & 1) @ weights
        nearest = ns.nearest_tree(pci, dict(zip(pairs, weights, strict=True)))
        if costs.min() == 0:
            assert (nearest.cost, nearest.ties) == (0, (costs == 0).sum() - 1)


@pytest.mark.parametrize(("n", "counted"), [(12, True), (17, False)])
def test_with_no_weight_all_trees_tie_and_a_count_is_exact_or_absent(n, counted):
    names = oracles.names(n)
    nearest = ns.nearest_tree(ns.Pci(names), dict.fromkeys(combinations(names, 2), 0))
    assert nearest.ties == (ns.Trees(n).count() - 1 if counted else None)


def test_the_search_matches_the_exact_answer():
    rng = np.random.default_rng(1)
    for flips in (5, 15, 30):
        extra = np.where(flipped(13, flips, rng).matrix, -1, 1) - np.eye(13, dtype=int)
        assert pair_sum(annealed(extra), extra) == pair_sum(cheapest_by_pairs(extra).tree, extra)


@pytest.mark.parametrize("n", [30, 100])
def test_a_large_search_does_as_well_as_the_planted_tree_and_claims_no_proof(n):
    flips = comb(n, 2) // 20
    pci = flipped(n, flips, np.random.default_rng(n))
    nearest = ns.nearest_tree(pci)
    assert nearest.changes == (ns.Pci.of(nearest.tree).code ^ pci.code).bit_count() <= flips
    assert (nearest.optimal, nearest.ties) == (False, None)
    assert ns.nearest_tree(pci) == nearest


@pytest.mark.parametrize("flips", [3, 6, 20])
def test_the_search_finds_the_proven_optimum(flips):
    rng = np.random.default_rng(flips)
    for _ in range(10):
        extra = np.where(flipped(14, flips, rng).matrix, -1, 1) * ~np.eye(14, dtype=bool)
        assert pair_sum(annealed(extra), extra) == pair_sum(cheapest_tree(extra).tree, extra)


@given(st.integers(1, 5), st.integers(1, 3), st.integers(0, 2**32))
def test_a_branch_is_inserted_at_the_cheapest_of_all_places(n, size, seed):
    rng, names = np.random.default_rng(seed), oracles.names(n + size)
    rest, branch = (ns.Trees(part).sample(rng=rng) for part in (names[:n], names[n:]))
    pulls, tree = rng.normal(size=n + size), np.empty(2 * len(names) - 1, np.int16)
    room = np.empty((2, len(tree)), int), np.empty((3, len(tree)))
    _insert(to_postfix(rest, names), to_postfix(branch, names), pulls, tree, *room)
    found = from_postfix(tree, names)
    assert (found.restrict(rest.causes), found.restrict(branch.causes)) == (rest, branch)
    rows = valid_bits(n + 1)  # the branch counts as one last cause
    kept = rows[:, : comb(n, 2)] @ (1 << np.arange(comb(n, 2))) == ns.Pci.of(rest).code
    least = (rows[kept, comb(n, 2) :] @ pulls[:n]).min()
    assert ns.Pci.of(found).matrix[n:, :n] @ pulls[:n] == pytest.approx([least] * size)


def test_the_search_matches_the_exact_answer_with_unequal_weights():
    rng = np.random.default_rng(2)
    for _ in range(5):
        extra = np.triu(rng.integers(-100, 100, (12, 12)), 1)
        extra += extra.T
        assert pair_sum(annealed(extra), extra) == pair_sum(cheapest_by_pairs(extra).tree, extra)


def test_one_change_to_an_invalid_pci_is_proven_at_any_size():
    nearest = ns.nearest_tree(ns.Pci([*PATH.causes, *oracles.names(26)], PATH.undermining))
    assert (nearest.changes, nearest.optimal) == (1, True)


def test_weights_too_far_apart_to_add_are_not_called_proven():
    weights = dict.fromkeys(combinations("abcd", 2), 2) | {("a", "b"): 1e30, ("b", "d"): 1}
    nearest = ns.nearest_tree(PATH, weights)
    assert nearest.optimal == (nearest.cost == 1)
    assert ("a", "b") not in nearest.changed


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({("a", "b"): -1}, "finite number of 0 or more"),
        ({("a", "b"): float("nan")}, "finite number"),
        ({("a", "b"): "1"}, "finite number"),
        ({("a", "z"): 1}, "'z' is not one of the causes"),
        ({("a", "b"): 1, ("b", "a"): 2}, "two different weights"),
        ([1, 2], "expected weights"),
    ],
)
def test_bad_weights(weights, message):
    with pytest.raises(ns.InputError, match=message):
        ns.nearest_tree(PATH, weights)


def test_too_many_causes():
    with pytest.raises(ns.InputError, match="stops at 1,000"):
        ns.nearest_tree(ns.Pci([*PATH.causes, *oracles.names(1000)], PATH.undermining))


@given(strategies.trees().filter(lambda tree: tree.gate), st.data())
def test_a_move_keeps_both_parts_and_changes_the_pair_sum_as_foretold(tree, data):
    causes = tree.causes
    before = to_postfix(tree, causes)
    rest, branch, *home = prune(before, data.draw(st.integers(0, len(before) - 2)))
    back, after = np.empty_like(before), np.empty_like(before)
    graft(rest, branch, *home, back)
    assert from_postfix(back, causes) == tree

    move = data.draw(st.integers(0, len(rest) - 1)), data.draw(st.integers(0, 1))
    graft(rest, branch, *move, after)
    moved = from_postfix(after, causes)
    for part in (from_postfix(rest, causes), from_postfix(branch, causes)):
        assert moved.restrict(part.causes) == part == tree.restrict(part.causes)

    weights = np.add.outer(*[3 ** np.arange(len(causes))] * 2)
    sums = graft_sums(rest, branch, weights)
    assert pair_sum(after, weights) == weights[ns.Pci.of(moved).matrix].sum() // 2
    assert pair_sum(after, weights) - pair_sum(before, weights) == sums[move] - sums[*home]
