import hashlib
import random
from collections import Counter
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from tskit.combinatorics import RankTree

import ninand_sym as ns
from tests import oracles, strategies


@pytest.mark.parametrize("n", range(1, 7))
def test_iteration_gives_each_tree_once_in_canonical_form(n):
    family = ns.Trees(n)
    assert Counter(map(oracles.plain, family)) == Counter(oracles.minimal_trees(oracles.names(n)))
    assert all(ns.Tree.parse(str(tree)) == tree for tree in family)


def test_against_tskit():
    def theirs(tree):
        return f"c{tree.label + 1}" if tree.is_leaf() else frozenset(map(theirs, tree.children))

    ours = Counter(tree.fold(str, lambda _, inputs: frozenset(inputs)) for tree in ns.Trees(6))
    assert ours == {theirs(tree): 2 for tree in RankTree.all_labelled_trees(6)}


@pytest.mark.parametrize("n", range(1, 8))
def test_ranks_are_positions(n):
    family = ns.Trees(n)
    for i, shape in enumerate(family.shapes()):
        trees = list(family.labellings(shape))
        assert len(trees) == family.count_labellings(shape)
        for j, tree in enumerate(trees):
            assert (family.rank(tree), family.unrank(i, j)) == ((i, j), tree)


@pytest.mark.parametrize("n", [12, 13])
def test_streamed_shapes_are_the_unranked_ones(n):
    family = ns.Trees(n)
    shapes = list(family.shapes())
    assert len(set(shapes)) == len(shapes) == family.count_shapes()
    assert shapes[::7] == [family.unrank_shape(i) for i in range(0, len(shapes), 7)]
    assert sum(map(family.count_labellings, shapes)) == family.count()


def test_shapes_come_in_the_documented_order():
    def sizes(_, inputs):
        return [sum(each[0] for each in inputs), *(size for each in inputs for size in each)]

    family = ns.Trees(10)
    trees = [family.unrank(i, 0) for i in range(family.count_shapes())]
    keys = [(tree.gate, tree.fold(lambda _: [1], sizes)) for tree in trees]
    assert all(a < b for a, b in pairwise(keys))
    assert all(tree.labels == family.causes and ns.Tree.parse(str(tree)) == tree for tree in trees)


def test_labellings_come_in_the_documented_order():
    def choices(inputs):
        run = [each for each in inputs if each.shape == inputs[0].shape]
        if len(inputs) == 1:
            return choices(inputs[0].inputs) if inputs[0].inputs else []
        cut = len(run) if len(run) < len(inputs) else 1
        chosen = sorted(name for each in inputs[:cut] for name in each.causes)
        return [chosen, *choices(inputs[:cut]), *choices(inputs[cut:])]

    family = ns.Trees(6)
    for shape in family.shapes():
        assert all(a < b for a, b in pairwise(choices([t]) for t in family.labellings(shape)))


def test_the_order_is_frozen():
    """Users store ranks. These values record the order, and must never change."""
    assert list(ns.Trees(3).texts()) == [
        *("rif(c1,c2,c3)", "rif(udm(c1,c2),c3)", "rif(udm(c1,c3),c2)", "rif(udm(c2,c3),c1)"),
        *("udm(c1,c2,c3)", "udm(rif(c1,c2),c3)", "udm(rif(c1,c3),c2)", "udm(rif(c2,c3),c1)"),
    ]

    def fingerprint(values):
        return hashlib.sha256("\n".join(map(str, values)).encode()).hexdigest()[:16]

    assert fingerprint(ns.Trees(7)) == "e43af2aa3c3c56eb"
    assert fingerprint(ns.Trees(12).shapes()) == "5a69114ceea3adbe"
    assert (
        fingerprint(ns.Trees(100).unrank(3**k, 7**k) for k in range(60, 100)) == "38897044535ab114"
    )


@pytest.mark.parametrize("n", [17, 30, 100, 200])
def test_large_ranks(n):
    family, chance = ns.Trees(n), random.Random(n)
    last = family.count_shapes() - 1
    for i in [0, 1, last // 2, last // 2 + 1, last, *(chance.randrange(last) for _ in range(20))]:
        count = family.count_labellings(family.unrank_shape(i))
        for j in (0, chance.randrange(count), count - 1):
            tree = family.unrank(i, j)
            assert family.rank(ns.Tree.parse(str(tree))) == (i, j)


@given(strategies.trees(max_size=16))
def test_any_tree_has_a_rank_among_its_causes(tree):
    family = ns.Trees(reversed(tree.causes))
    assert tree in family
    assert family.unrank(*family.rank(tree)) == tree


@pytest.mark.parametrize("n", [100, 200])
def test_streams_start_at_any_size(n):
    family = ns.Trees(n)
    assert list(islice(family.shapes(), 300)) == list(map(family.unrank_shape, range(300)))
    assert [family.rank(tree) for tree in islice(family, 3)] == [(0, 0), (1, 0), (1, 1)]
    for tree in (family.sample(rng=1), ns.Tree.parse(oracles.chain_text(n))):
        i, _ = family.rank(tree)
        some = islice(family.labellings(tree.shape), 0, 10_000, 999)
        assert list(some) == [family.unrank(i, j) for j in range(0, 10_000, 999)]


def test_texts_are_the_trees_texts():
    family = ns.Trees(["%s", "A B", "*", "rif"])
    assert list(family.texts()) == list(map(str, family))


def test_membership_and_equality():
    assert ns.Tree.parse("rif(c1,c2)") not in ns.Trees(3)
    assert "rif(c1,c2)" not in ns.Trees(2)
    assert ns.Trees(np.int64(2)) == ns.Trees(["c2", "c1"]) != ns.Trees(["a", "b"])
    assert (repr(ns.Trees(2)), repr(ns.Trees({"b", "a"}))) == ("Trees(2)", "Trees(['a', 'b'])")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ns.Trees(0), "at least 1, not 0"),
        (lambda: ns.Trees(1001), "at most 1000"),
        (lambda: ns.Trees(10**5000), "at most 1000"),
        (lambda: ns.Trees(oracles.names(1001)), "at most 1000"),
        (lambda: ns.Trees(2.5), "whole number"),
        (lambda: ns.Trees(np.array(3)), "whole number"),
        (lambda: ns.Trees(3).unrank(np.array([1, 2]), 0), "whole number"),
        (lambda: ns.Trees(True), "whole number"),
        (lambda: ns.Trees("abc"), "list of causes"),
        (lambda: ns.Trees([]), "at least one"),
        (lambda: ns.Trees(["a", "a"]), "a is repeated"),
        (lambda: iter(ns.Trees(201)), "at most 200"),
        (lambda: ns.Trees(201).texts(), "at most 200"),
        (lambda: ns.Trees(201).count_shapes_by_gates(), "at most 200"),
        (lambda: ns.Trees(1000).rank(ns.Tree.parse(oracles.chain_text(1000))), "at most 200"),
        (lambda: ns.Trees(3).unrank(4, 0), "shape's rank must be at most 3"),
        (lambda: ns.Trees(3).unrank(1, 3), "labelling's rank must be at most 2"),
        (lambda: ns.Trees(3).unrank(-1, 0), "at least 0"),
        (lambda: ns.Trees(3).rank(ns.Tree.parse("rif(c1,c2)")), "lacks cause c3"),
        (lambda: ns.Trees(2).rank(ns.Tree.parse("rif(c1,c2,x)")), "extra cause x"),
        (lambda: ns.Trees(2).rank("rif(c1,c2)"), "Tree.parse"),
        (lambda: ns.Trees(3).labellings(ns.Trees(4).unrank_shape(0)), "4 causes, not 3"),
        (lambda: ns.Trees(3).labellings(0), "expected a Shape"),
        (lambda: ns.Trees(3).sample(rng=-1), "seed"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ns.InputError, match=message):
        call()
