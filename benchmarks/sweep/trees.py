"""Trees, their families and their pci functions."""

from fractions import Fraction
from itertools import combinations, islice
from pathlib import Path

import ninand_sym as ns
from benchmarks.inputs import flipped, model, scratch, tree
from benchmarks.measure import exhaust
from benchmarks.sweep.jobs import CAUSES, Job, Sizes, causes, members, then


def pci(n: int) -> ns.Pci:
    return ns.Pci.of(tree(n))


def pairs_file(n: int) -> Path:
    """Every pair, with some of them wrong."""
    noisy = flipped(tree(n), 0.1)
    rows = (f"{a},{b},{noisy[a, b]}\n" for a, b in combinations(noisy.causes, 2))
    (path := scratch(f"pairs-{n}.csv")).write_text("".join(["first,second,interaction\n", *rows]))
    return path


def _text(n: int) -> str:
    return str(tree(n))


def _refusal(text: str) -> ns.InputError:
    try:
        ns.Tree.parse(text[:-1])
    except ns.InputError as error:
        return error
    raise AssertionError("an unfinished tree was read")


def _agreeing(family: ns.Trees) -> ns.AgreeingTrees:
    return family.where(undermining=[("c1", "c2")]).where(reinforcing=[("c2", "c3")])


def _ranks(given: ns.Tree) -> None:
    family = ns.Trees(given.causes)
    shape, labelling = family.rank(given)
    family.unrank(shape, labelling)
    family.count_labellings(family.unrank_shape(shape))


def _labellings(count: int) -> None:
    exhaust(islice(ns.Trees(12).labellings(tree(12).shape), count))


def _sharing(family: ns.Trees) -> object:
    return family.sharing_cpts(dict.fromkeys(family.causes, Fraction(2, 3)))


def _series(terms: int) -> object:
    function = ns.generating_function("trees")
    return function.series(terms), members("equation closed_form asymptotic()")(function)


TREES = Sizes("trees", 100, 10**5, 10**6)

JOBS = [
    Job("`Tree.parse`", CAUSES, _text, ns.Tree.parse),
    Job("`Tree.parse`, to an `InputError`", CAUSES, _text, _refusal),
    Job(
        "`Tree`: its depth, automorphisms and dual",
        CAUSES,
        tree,
        members("depth automorphisms dual()"),
    ),
    Job(
        "`Tree.restrict`, `fold`",
        CAUSES,
        tree,
        lambda t: t.restrict(t.causes[::2]).fold(len, lambda _, x: sum(x)),
    ),
    Job(
        "`Tree`: text, Newick, TikZ and networkx",
        causes(4, 40, 400),
        tree,
        members("pretty() to_newick() to_tikz() to_networkx()"),
    ),
    Job(
        "`Shape`", CAUSES, lambda n: str(tree(n).shape), then(ns.Shape, "gates depth automorphisms")
    ),
    Job("`Trees.count`, `count_shapes`", CAUSES, ns.Trees, members("count() count_shapes()")),
    Job(
        "`Trees`: counts by gates and by depth",
        causes(10, 30, 100),
        ns.Trees,
        members(
            "count_by_gates() count_shapes_by_gates() count_by_depth() count_shapes_by_depth()"
        ),
    ),
    Job("`Trees.sample`", CAUSES, ns.Trees, lambda family: family.sample(rng=0)),
    Job("`Trees.rank`, `unrank`", causes(5, 20, 200), tree, _ranks),
    Job("Iterating `Trees(12)`", TREES, int, lambda k: exhaust(islice(ns.Trees(12), k))),
    Job("`Trees.labellings`", TREES, int, _labellings),
    Job("`Trees.texts`", causes(4, 7, 8), ns.Trees, lambda family: exhaust(family.texts())),
    Job("`Trees.shapes`", causes(4, 13, 15), ns.Trees, lambda family: exhaust(family.shapes())),
    Job(
        "`Trees.cpts`",
        causes(4, 7, 8),
        model,
        lambda m: exhaust(ns.Trees(m.causes).cpts(m.probabilities)),
    ),
    Job("`Trees.sharing_cpts`", causes(3, 6, 7), ns.Trees, _sharing),
    Job("`generating_function`", Sizes("terms", 5, 10, 100), int, _series),
    Job("`Pci.of`, `tree`", CAUSES, tree, lambda t: ns.Pci.of(t).tree()),
    Job(
        "`Pci.from_code`, `numbers`",
        CAUSES,
        pci,
        lambda x: ns.Pci.from_code(x.causes, x.code).numbers(x.causes[:2]),
    ),
    Job("`Pci.witness`", CAUSES, lambda n: flipped(tree(n)), ns.Pci.witness),
    Job("`Pci`, to graph6 and back", CAUSES, pci, lambda x: ns.Pci.from_graph6(x.to_graph6())),
    Job(
        "`Pci`, to networkx and back",
        causes(10, 100, 316),
        pci,
        lambda x: ns.Pci.from_networkx(x.to_networkx()),
    ),
    Job("`nearest_tree`", causes(6, 100, 300), lambda n: flipped(tree(n)), ns.nearest_tree),
    Job(
        "`Trees.where`: `count`, `sample`",
        causes(6, 14, 16),
        ns.Trees,
        then(_agreeing, "count() sample()"),
    ),
    Job(
        "`AgreeingTrees`: forced pairs, shares",
        causes(6, 14, 16),
        ns.Trees,
        then(_agreeing, "forced open_pairs shares"),
    ),
    Job(
        "`KnownPairs`: text, table, JSON",
        causes(10, 100, 316),
        pci,
        then(ns.KnownPairs.of, "__str__() table() to_dict()"),
    ),
    Job(
        "`read_pairs`, to the nearest tree",
        causes(6, 30, 100),
        pairs_file,
        then(ns.read_pairs, "pci nearest"),
    ),
    Job(
        "`read_pairs`, to the trees that agree",
        causes(6, 14, 16),
        pairs_file,
        then(ns.read_pairs, "trees.count()"),
    ),
    Job("`verify`", causes(5, 9, 10), int, then(ns.verify, "table() to_dict()")),
    Job(
        "`verify` by orbits", causes(5, 10, 12), int, lambda n: ns.verify(n, by="orbits", workers=1)
    ),
]
