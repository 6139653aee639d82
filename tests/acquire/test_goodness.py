import numpy as np
import pytest
from scipy.stats import chi2

import ninand_sym as ns
from ninand_sym.acquire.gathering import gather
from ninand_sym.acquire.goodness import p_value
from ninand_sym.search.prior import without_leak
from ninand_sym.trees.postfix import to_postfix
from tests.acquire.simulated import counted, problem, random_model


def test_with_many_trials_it_is_the_chi_squared_test():
    rng = np.random.default_rng(0)
    found = ns.identify(counted(random_model(5, rng), (1, 2), 10**6, rng))
    assert found.p_value == pytest.approx(chi2.sf(found.deviance, 15 - 5), rel=1e-4)


@pytest.mark.parametrize("trials", [100, 5, None])
def test_true_trees_are_rejected_at_about_the_level(trials):
    rng, values = np.random.default_rng(1), []
    for _ in range(300):
        true = random_model(7, rng)
        given = counted(true, (1, 2), trials, rng) if trials else true.sample(250, rng=rng)
        asked, tree = problem(given), without_leak(to_postfix(true.tree, true.causes))
        fitted = asked.fitted(tree, np.array([[0.7]] * 7 + [[0]]))
        values.append(p_value(tree, fitted.p, asked.objective))
    assert 0.05 < np.mean(np.array(values) < 0.1) < 0.17
    assert np.sum(np.array(values) < 0.001) <= 2


def test_synergy_fits_no_tree_and_its_row_is_the_worst():
    answers = {("a",): 0.05, ("b",): 0.05, ("c",): 0.5, ("a", "b"): 0.9, ("a", "c"): 0.52}
    found = ns.identify(answers)
    assert (found.fits, found.confidence, found.worst_rows()[0].active) == (False, None, ("a", "b"))
    assert "No tree was found that fits" in found.notes[0]


def test_two_answers_that_contradict_each_other_fail_and_are_named():
    answers = {("a",): (80, 100), ("b",): (60, 100), ("a", "b"): (95, 100), ("b", "a"): (15, 100)}
    found = ns.identify(answers)
    assert (found.fits, found.confidence) == (False, None)
    assert "{a, b} contradict each other: 0.15 of 100 trials and 0.95 of 100 trials" in str(found)


@pytest.mark.parametrize("trials", [1, 5, 100])
def test_repeats_that_differ_by_chance_seldom_contradict(trials):
    rng, active = np.random.default_rng(trials), np.tile([[True, False], [True, True]], (6, 1))
    rates = rng.binomial(trials, [0.5, 0.1] * 6, (1000, 12)) / trials
    found = (gather(["a", "b"], active, each, np.full(12, trials), None) for each in rates)
    assert sum(bool(answers.contradictions) for answers in found) <= 1


@pytest.mark.parametrize("flip", [False, True])
def test_whoever_types_a_thousandth_means_more_than_100_trials(flip):
    answers = {("a",): 0.001, ("b",): 0.001, ("a", "b"): 0.03}
    found = ns.identify({key: 1 - p for key, p in answers.items()} if flip else {(): 0} | answers)
    assert not found.fits
    assert [row.trials for row in found.rows][-3:] == [10_000, 10_000, 333]


@pytest.mark.parametrize("answers", [(0.001, 0.002, 0.02), (0.001, 0.001, 0.01)])
def test_other_rare_synergies_fail_too(answers):
    assert not ns.identify(dict(zip(["a", "b", ("a", "b")], answers, strict=True))).fits


def test_small_probabilities_are_shown_with_their_digits():
    report = str(ns.identify({("a",): 0.0002, ("b",): 0.00004, ("a", "b"): 0.99995}))
    assert all(f" {text} " in report for text in ("0.0002", "4e-05", "0.99995"))


def test_a_misfit_shows_even_with_one_case_a_row():
    rng = np.random.default_rng(2)
    active = rng.random((600, 14)) < 0.5
    effect = rng.random(600) < np.where(active[:, 0] ^ active[:, 1], 0.85, 0.15)
    assert not ns.identify(ns.Cases(active, effect)).fits


def test_the_papers_methods_are_not_failed_for_keeping_the_elicited_singles():
    rng = np.random.default_rng(3)
    experts = (counted(random_model(4, rng), (1, 2), 10_000, rng) for _ in range(30))
    assert all(ns.identify(answers, "pci").fits for answers in experts)
