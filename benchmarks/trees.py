"""Listing, unranking and recognising trees, against the peer libraries."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations
from statistics import fmean

import tskit
from cograph_generator import generate_all_cotree_structures
from more_itertools import divide
from tralda.cograph import edit_to_cograph, to_cotree
from tskit import combinatorics

import ninand_sym as ns
from benchmarks.commands import cached
from benchmarks.inputs import deepest, flipped, tree
from benchmarks.measure import exhaust, mean_time, timed
from benchmarks.rows import Plain, Versus, worst


def listing() -> Iterator[Versus]:
    peer = "tskit `all_labelled_trees`"
    theirs = timed(lambda: exhaust(combinatorics.RankTree.all_labelled_trees(8)))
    less = "It does less: its trees have no gates, so there are half as many."
    yield Versus("Iterate `Trees(8)`", timed(lambda: exhaust(ns.Trees(8))), peer, theirs, 25, less)
    less += " It does not start up or print."
    yield Versus("`ninand trees 8`", cached("trees 8"), peer, theirs, caveat=less)
    ours = timed(lambda: exhaust(ns.Trees(14).shapes()))
    theirs = timed(lambda: exhaust(generate_all_cotree_structures(14)))
    yield Versus("All shapes of 14 causes", ours, "cograph-generator", theirs, 10)


def unrank() -> Iterator[Versus]:
    n, draws = 15, 300
    family, chance = ns.Trees(n), random.Random(n)
    our_ranks, their_ranks = [], []
    for _ in range(draws):
        shape = chance.randrange(family.count_shapes())
        labellings = family.count_labellings(family.unrank_shape(shape))
        our_ranks.append((shape, chance.randrange(labellings)))
        shape = chance.randrange(combinatorics.num_shapes(n))
        their_ranks.append((shape, chance.randrange(combinatorics.num_labellings(n, shape))))
    yield Versus(
        f"Unrank a tree of {n} causes, mean of {draws}",
        mean_time(lambda rank: family.unrank(*rank), our_ranks),
        "tskit `Tree.unrank`",
        mean_time(partial(tskit.Tree.unrank, n), their_ranks),
        200,
        "Each has its own order, so each gets uniform ranks of its own.",
    )


def _balanced(causes: tuple[str, ...], gate: str = "rif") -> ns.Tree:
    if len(causes) == 1:
        return ns.Tree.parse(causes[0])
    other = "udm" if gate == "rif" else "rif"
    return ns.Tree(gate, [_balanced(tuple(half), other) for half in divide(2, causes)])


def _blocks(n: int, size: int) -> ns.Tree:
    """Groups that undermine within and reinforce each other: a sparse graph."""
    return ns.Tree("rif", [ns.Tree("udm", [*x]) for x in divide(n // size, ns.Trees(n).causes)])


FAMILIES: dict[str, Callable[[int, int], ns.Tree]] = {
    "uniform trees": tree,
    "the deepest tree": lambda n, _: deepest(n),
    "a balanced tree": lambda n, _: _balanced(ns.Trees(n).causes),
    "one `rif` gate": lambda n, _: ns.Tree("rif", ns.Trees(n).causes),
    "groups of 5 under `rif`": lambda n, _: _blocks(n, 5),
    "groups of 5 under `udm`": lambda n, _: _blocks(n, 5).dual(),
}
FLIPPED = (0.01, 0.05, 0.1, 0.2, 0.5)  # the shares of pairs, of which the last gives a random graph


def recognition() -> Iterator[Versus]:
    def compared(family: str, n: int, count: int, target: int) -> Versus:
        graphs = [ns.Pci.of(FAMILIES[family](n, seed)).to_networkx() for seed in range(count)]
        ours = mean_time(lambda graph: ns.Pci.from_networkx(graph).tree(), graphs)
        return Versus(family, ours, "tralda `to_cotree`", mean_time(to_cotree, graphs, 3), target)

    for n, count in ((20, 100), (1000, 1)):
        job = f"The tree of a graph of {n:,} nodes"
        rows = [compared(family, n, count, target=2) for family in FAMILIES]
        yield replace(rows[0], job=f"{job}: {rows[0].job}")
        yield worst(job, rows)


def nearest() -> Iterator[Versus | Plain]:
    for n, count in ((30, 5), (100, 2)):
        rows = (_editing(family, n, share, count) for family in FAMILIES for share in FLIPPED)
        yield worst(f"The nearest tree of {n} causes", rows)
    for n in (16, 20):
        time = timed(partial(ns.nearest_tree, flipped(tree(n), 0.2)))
        yield Plain(f"The nearest tree of {n} causes, proven", time)


def _editing(family: str, n: int, share: float, count: int) -> Versus:
    cases = [flipped(FAMILIES[family](n, seed), share, seed) for seed in range(100, 100 + count)]
    graphs, found, edited = [pci.to_networkx() for pci in cases], [], []
    ours = mean_time(lambda pci: found.append(ns.nearest_tree(pci).changes), cases)
    theirs = mean_time(
        lambda g: edited.append(edit_to_cograph(g, run_number=10)), graphs, 3 - n // 50
    )
    changes = sum(
        (ns.Pci.from_networkx(graph).code ^ pci.code).bit_count()
        for graph, pci in zip(edited[:count], cases, strict=True)
    )
    return Versus(
        f"{family}, {share:.0%} flipped",
        ours,
        "tralda `edit_to_cograph`, best of 10",
        theirs,
        2,
        f"Both are heuristics. On average we change {fmean(found):,.1f} pairs, "
        f"and it changes {changes / count:,.1f}.",
    )


def agreeing() -> Iterator[Plain]:
    family, truth = ns.Trees(16), ns.Pci.of(tree(16))
    known = random.Random(0).sample(list(combinations(family.causes, 2)), 10)
    udm, rif = ([pair for pair in known if truth[pair] == gate] for gate in ("udm", "rif"))
    time = timed(lambda: family.where(undermining=udm, reinforcing=rif).count())
    yield Plain("Count the trees of 16 causes that agree with 10 pairs", time)
