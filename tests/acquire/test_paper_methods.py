from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import ninand_sym as ns
from ninand_sym.acquire.pairwise import by_pci
from ninand_sym.trees.postfix import from_postfix
from ninand_sym.trees.tabulation import all_trees
from tests import oracles
from tests.acquire import simulated
from tests.acquire.simulated import sets

PAPER_METHODS = ["pci", "se", "se-threshold", "se-bounded"]


def judged(a, b, both):
    return ns.identify({("a",): a, ("b",): b, ("a", "b"): both}, "pci")


def random_answers(n, larger, rng):
    """Answers that fit no tree."""
    return {active: rng.integers(1, 100) / 100 for active in sets(oracles.names(n), 1) + larger}


def exact_answers(model, *sizes):
    return {active: model.probability(active) for active in sets(model.causes, *sizes)}


@pytest.mark.parametrize(
    ("a", "b", "both", "gate"),
    [(0.82, 0.67, 0.91, "rif"), (0.56, 0.93, 0.59, "udm"), (0.56, 0.93, 0.91, "rif")],
)
def test_the_papers_worked_examples(a, b, both, gate):
    found = judged(a, b, both)
    assert (found.model.tree.gate, found.confidence) == (gate, None)
    assert dict(found.model.probabilities) == {"a": a, "b": b}


def test_the_four_cases_in_exact_arithmetic():
    for a, b, both in product([Fraction(k, 10) for k in (0, 1, 2, 3, 6, 7, 8, 10)], repeat=3):
        low, high = min(a, b), max(a, b)
        if both >= high:
            gate = "rif"
        elif both < low or abs(both - low) < abs(both - high):
            gate = "udm"
        else:
            gate = "rif"
        found = judged(a, b, both)
        assert found.model.tree.gate == gate
        assert bool(found.tied_pairs) == (both - low == high - both)


def test_an_invalid_pci_reports_its_witness_changes_and_ties():
    path = sets("ab", 2) + sets("bc", 2) + sets("cd", 2)
    answers = {s: 0.5 if len(s) == 1 else 0.25 if s in path else 0.75 for s in sets("abcd", 1, 2)}
    found = ns.identify(answers, "pci")
    assert (found.witness, len(found.changed), found.ties) == (("a", "b", "c", "d"), 1, 5)
    assert "5 other trees are just as good" in found.notes[-1]
    assert from_postfix(by_pci(simulated.problem(answers).rates).tree, "abcd") == found.model.tree


@pytest.mark.parametrize("n", [2, 3, 4, 5, 6])
@pytest.mark.parametrize("sizes", [(3,), (2,), (2, 3), (2, 3, 4, 5)])
def test_simultaneous_elimination_agrees_with_a_scan_of_all_trees(n, sizes):
    rng, names = np.random.default_rng(n), oracles.names(n)
    for share in (1, 0.3) if n == 6 else (1, 1, 0.6, 0.3, 0.1):
        larger = [active for active in sets(names, *sizes) if rng.random() < share]
        answers = random_answers(n, larger or sets(names, 2)[:1], rng)
        totals = {tree: sum(row) for tree, row in simulated.squared_errors(answers, names).items()}
        least = min(totals.values())
        found = ns.identify(answers, "se")
        assert totals[oracles.plain(found.model.tree)] == pytest.approx(least, abs=1e-12)
        assert found.ties == sum(total < least + 1e-12 for total in totals.values()) - 1
        assert found.optimal


@pytest.mark.parametrize(("n", "sizes"), [(12, (1, 3)), (7, (1, 4)), (25, (1, 2))])
def test_simultaneous_elimination_finds_a_large_true_tree(n, sizes):
    model = simulated.random_model(n, np.random.default_rng(n))
    found = ns.identify(exact_answers(model, *sizes), "se")
    assert (found.model, found.ties, found.fits) == (model, 0, True)


@pytest.mark.parametrize("sizes", [(1, 2), (1, 3), (1, 2, 3), (1, 3, 4)])
def test_elimination_is_right_with_large_and_tiny_singles_mixed(sizes):
    rng = np.random.default_rng(len(sizes))
    for _ in range(20):
        tree = ns.Trees(5).sample(rng=rng)
        p = rng.uniform(0.5, 1, 5) * rng.choice([1, 1e-8], 5)
        true = ns.Model(tree, dict(zip(tree.causes, p, strict=True)))
        answers = exact_answers(true, *sizes)
        found = ns.identify(answers, "se")
        assert exact_answers(found.model, *sizes) == pytest.approx(answers, rel=1e-12, abs=0)
        assert found.optimal


def test_elimination_claims_no_proof_where_rounding_hides_a_difference():
    path = {("a", "b"): 0.25, ("b", "c"): 0.25, ("c", "d"): 0.25, ("a", "c"): 0.75}
    answers = dict.fromkeys(sets("abcd", 1), 0.5) | path | {("a", "d"): 0.75, ("b", "d"): 0.75}
    tiny = {("x",): 1e-10, ("y",): 1e-10, ("x", "y"): 1e-20}
    assert (ns.identify(answers, "se").optimal, ns.identify(answers | tiny, "se").optimal) == (
        True,
        False,
    )


def test_the_table_of_trees_is_the_family_in_order():
    family = ns.Trees(5)
    assert [from_postfix(tree, family.causes) for tree in all_trees(5)] == list(family)


@pytest.mark.parametrize("threshold", [0.3, 0.45, 0.9])
def test_each_round_keeps_the_trees_within_the_threshold(threshold):
    names = oracles.names(4)
    answers = random_answers(4, sets(names, 3, 2), np.random.default_rng(3))
    errors = simulated.squared_errors(answers, names)
    found = ns.identify(answers, "se-threshold", threshold=threshold)
    assert found.rounds
    for number, step in enumerate(found.rounds, 1):
        alive = {tree for tree, row in errors.items() if max(row[:number]) <= threshold**2 + 1e-12}
        assert (set(map(oracles.plain, step.survivors)), step.count) == (alive, len(alive))


def test_each_round_keeps_its_bound_of_the_nearest_trees():
    names = oracles.names(4)
    answers = random_answers(4, sets(names, 3), np.random.default_rng(4))
    errors = simulated.squared_errors(answers, names)
    found = ns.identify(answers, "se-bounded", bounds=[16, 8, 4, 1])
    alive = set(errors)
    for number, (step, bound) in enumerate(zip(found.rounds, [16, 8, 4, 1], strict=True)):
        kept = set(map(oracles.plain, step.survivors))
        last = max(errors[tree][number] for tree in kept)
        gaps = [errors[tree][number] - last for tree in alive - kept]
        assert (len(kept), kept <= alive, min(gaps) > -1e-12) == (bound, True, True)
        assert step.cut_ties == sum(gap < 1e-12 for gap in gaps)
        alive = kept
    assert alive == {oracles.plain(found.model.tree)}


@pytest.mark.parametrize("method", PAPER_METHODS)
def test_exact_answers_give_the_true_model_by_default(method):
    rng = np.random.default_rng(0)
    for n in (2, 3, 4, 5, 5, 6, 6):
        model = simulated.random_model(n, rng)
        answers = exact_answers(model, 0, 1, 2 if method == "pci" else min(n, 3))
        assert ns.identify(answers, method).model == model


def test_it_says_when_none_or_several_remain():
    answers = {("a",): 0.6, ("b",): 0.5, ("a", "b"): 0.5}
    none = ns.identify(answers, "se-threshold", threshold=0.1)
    assert none.rounds[-1].count == 0
    assert any("No tree remains after round 1" in note for note in none.notes)
    several = ns.identify(answers, "se-threshold", threshold=0.3)
    assert any("Several trees remain (2)" in note for note in several.notes)
    assert none.model.tree.gate == several.model.tree.gate == "udm"


@pytest.mark.parametrize("method", PAPER_METHODS)
def test_what_the_papers_methods_refuse(method):
    answers = {("a",): 0.6, ("b",): 0.5, ("a", "b"): 0.8}
    with pytest.raises(ns.InputError, match=r"no cause active .* use method='likelihood'"):
        ns.identify({**answers, (): 0.1}, method)
    with pytest.raises(ns.InputError, match=r"lacks \{a\}"):
        ns.identify({**answers, ("a",): None}, method)
    with pytest.raises(ns.InputError, match=r"lacks \{a, b\}|two or more causes"):
        ns.identify({**answers, ("a", "b"): None}, method)


@pytest.mark.parametrize(
    ("n", "size", "method", "most"), [(15, 3, "se", 14), (9, 4, "se", 8), (9, 2, "se-bounded", 8)]
)
def test_limits(n, size, method, most):
    with pytest.raises(ns.InputError, match=f"limit for the method {method} is {most}"):
        ns.identify(dict.fromkeys(sets(oracles.names(n), 1, size), 0.5), method)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "se-bounded", "bounds": [1, 2]}, "must not rise"),
        ({"method": "se-bounded", "bounds": [2, 1]}, "2 bounds"),
        ({"method": "se-bounded", "bounds": []}, "a list of bounds"),
        ({"method": "se-threshold", "threshold": -1}, "from 0 to 1"),
        ({"threshold": 0.1}, "only with method='se-threshold'"),
        ({"bounds": [1]}, "only with method='se-bounded'"),
        ({"method": "best"}, "must be likelihood, pci"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ns.InputError, match=message):
        ns.identify({("a",): 0.6, ("b",): 0.5, ("a", "b"): 0.8}, **options)
