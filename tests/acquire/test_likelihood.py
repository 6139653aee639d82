import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import kl_div

import ninand_sym as ns
from ninand_sym.search import local
from tests import oracles
from tests.acquire.simulated import counted, log_likelihood, random_model, sets


def best_log_likelihood(tree, answers, start):
    """A tree's best fit, by SciPy."""

    def cost(p):
        return -log_likelihood(ns.Model(tree, dict(zip(tree.causes, p, strict=True))), answers)

    return -minimize(cost, start, bounds=[(1e-4, 1 - 1e-4)] * len(start)).fun


def test_the_probabilities_are_the_likeliest_by_an_independent_optimiser():
    rng = np.random.default_rng(0)
    for _ in range(5):
        answers = {active: (int(rng.integers(1, 20)), 20) for active in sets("abc", 1, 2, 3)}
        model = ns.identify(answers).model
        best = best_log_likelihood(model.tree, answers, [0.5] * 3)
        assert log_likelihood(model, answers) == pytest.approx(best, abs=1e-3)


def test_a_probability_that_touches_1_can_leave_it():
    found = ns.identify({"a": (9998, 10_000), "b": (10_000, 10_000), ("a", "b"): (9997, 10_000)})
    assert (str(found.model.tree), found.deviance < 1) == ("udm(a,b)", True)


def test_it_is_far_more_accurate_than_pci_on_the_same_answers():
    rng, distances, recovered = np.random.default_rng(1), np.zeros(2), 0
    for _ in range(200):
        true = random_model(7, rng)
        answers = counted(true, (1, 2), 100, rng)
        ours, papers = ns.identify(answers).model, ns.identify(answers, "pci").model
        distances += [np.linalg.norm(model.cpt() - true.cpt()) for model in (ours, papers)]
        recovered += ours.tree == true.tree
    assert distances[0] / 200 / 127**0.5 < 0.0172
    assert distances[0] < 0.6 * distances[1]
    assert recovered >= 196


@pytest.mark.parametrize("n", range(1, 11))
@pytest.mark.parametrize("leaky", [False, True])
def test_a_whole_cpt_compresses_to_its_model(n, leaky):
    true = random_model(n, np.random.default_rng(n), least=0, leaky=leaky)
    found = ns.identify(true.cpt())
    assert (found.model.tree, found.model.leak, found.fits) == (true.tree, true.leak, True)
    assert found.model.cpt() == pytest.approx(true.cpt(), abs=1e-6)
    assert not found.baseline_assumed


def test_a_leaky_fit_is_never_worse_than_the_true_model():
    rng = np.random.default_rng(2)
    for n, trials in [(3, 100), (5, 100), (6, 10_000), (8, 100)] * 3:
        true = random_model(n, rng, least=0.2, leaky=True)
        answers = counted(true, (0, 1, 2), trials, rng)
        assert log_likelihood(ns.identify(answers).model, answers) >= log_likelihood(true, answers)


def noisy_or_deviance(answers, causes):
    """The best noisy-OR, by SciPy. Its likelihood is concave in the hazards."""
    effects, trials = np.array(list(answers.values()), float).T
    design = np.array([[name in active for name in causes] for active in answers], float)

    def deviance(log_hazards):
        failures = np.exp(-design @ np.exp(log_hazards))
        hits = -np.expm1(-design @ np.exp(log_hazards))
        return (
            2 * (kl_div(effects, trials * hits) + kl_div(trials - effects, trials * failures)).sum()
        )

    return minimize(deviance, np.zeros(len(causes)), bounds=[(-40, 3.5)] * len(causes)).fun


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from([0, 1e-7, 1e-4, 0.01, 0.5, 0.99, 0.9999, 1 - 1e-7, 1]),
        min_size=2,
        max_size=6,
    ),
    st.sampled_from([3, 100, 10**4, 10**8]),
    st.booleans(),
    st.integers(0, 999),
)
def test_it_is_never_worse_than_noisy_or_pci_or_se(p, trials, shuffled, seed):
    rng, family = np.random.default_rng(seed), ns.Trees(len(p))
    true = ns.Model(family.sample(rng=rng), dict(zip(family.causes, p, strict=True)))
    answers = counted(true, (1, 2, 3), trials, rng)
    if shuffled:  # so that no tree fits
        answers = dict(
            zip(answers, map(tuple, rng.permutation(list(answers.values()))), strict=True)
        )
    others = [ns.identify(answers, method).deviance for method in ("pci", "se")]
    best = min(*others, noisy_or_deviance(answers, true.causes))
    assert ns.identify(answers).deviance <= best * (1 + 1e-8) + 1e-5


@pytest.mark.parametrize("scale", [1e-12, 1e-30])
@pytest.mark.parametrize("typed", [False, True])
def test_a_cpt_is_exact_however_small_its_entries(scale, typed):
    p = {"a": scale, "b": 2 * scale, "c": 3 * scale}
    for tree in ns.Trees(list(p)):
        true = ns.Model(tree, p)
        table = {active: true.probability(active) for active in sets("abc", 0, 1, 2, 3)}
        found = ns.identify(table) if typed else ns.identify(true.cpt(), causes=true.causes)
        assert (found.model.tree, found.confidence > 0.99) == (tree, True)
        assert dict(found.model.probabilities) == pytest.approx(p, rel=1e-8, abs=0)


def test_a_cpt_is_exact_to_its_digits_unless_it_is_given_trials():
    true = random_model(5, np.random.default_rng(0))
    for rounded in (true.cpt().round(2), true.cpt().round(4), true.cpt().astype(np.float32)):
        found = ns.identify(rounded)
        assert (found.model.tree, found.fits) == (true.tree, True)
    nearly = true.cpt() * np.random.default_rng(0).uniform(0.999, 1, (2,) * 5)
    assert (ns.identify(nearly).fits, ns.identify(nearly, trials=100).fits) == (False, True)


@pytest.mark.parametrize("answers", [(0.805, 0, 0.8), (1 / 3, 0, 0.3), (0.001, 0.001, 0.002)])
def test_a_third_decimal_does_not_make_typed_answers_exact(answers):
    found = ns.identify({(): 0} | dict(zip(["a", "b", ("a", "b")], answers, strict=True)))
    assert not found.answers.exact


@pytest.mark.parametrize(("n", "trials"), [(30, 1000), (7, 10**12)])
def test_many_causes_or_very_many_trials(n, trials):
    rng = np.random.default_rng(n)
    true = random_model(n, rng)
    found = ns.identify(counted(true, (1, 2), trials, rng))
    assert (found.model.tree, found.fits, found.baseline_assumed) == (true.tree, True, True)


def test_many_single_cases():
    true = random_model(13, np.random.default_rng(4), least=0.3)
    found = ns.identify(true.sample(40_000, priors=dict.fromkeys(true.causes, 0.3), rng=4))
    assert (found.model.tree, found.fits) == (true.tree, True)


def test_dense_single_cases_fit_no_worse_than_the_true_model():
    rng = np.random.default_rng([20, 5000, 2])  # a plain climb ends 20 behind on these
    true = random_model(20, rng)
    cases = true.sample(5000, rng=rng)
    ours, truth = (
        np.log(np.abs(1 - cases.effect - model.predict(cases.active))).sum()
        for model in (ns.identify(cases).model, true)
    )
    assert ours > truth


def test_runs_that_disagree_are_reported_and_halve_the_confidence(monkeypatch):
    cases = random_model(6, np.random.default_rng(8), least=0.7).sample(1500, rng=8)
    cases = ns.Cases(*(each[cases.active.sum(axis=1) != 2] for each in cases))
    agreed = ns.identify(cases)
    monkeypatch.setattr(local, "_RUNS", local.Budget(0, 1, 1))
    monkeypatch.setattr(local, "_EXTRA_RUNS", 0)
    alone = ns.identify(cases)
    assert (agreed.unconfirmed, alone.unconfirmed) == (False, True)
    assert any("may exist" in note for note in alone.notes)
    assert 0 < alone.confidence == pytest.approx(agreed.confidence / 2, rel=0.2)


def test_answers_of_exactly_0_and_1():
    true = ns.Model(ns.Tree.parse("rif(udm(a,b),c,d)"), {"a": 1, "b": 0.5, "c": 0, "d": 1})
    found = ns.identify(true.cpt(), causes=["a", "b", "c", "d"])
    assert found.model.cpt() == pytest.approx(true.cpt(), abs=1e-6)
    assert (found.model.probabilities["c"], found.model.probabilities["d"]) == (0, 1)
    for value in (0, 1):
        flat = ns.identify(dict.fromkeys(sets(oracles.names(7), 1, 2), value))
        assert (flat.fits, flat.deviance, flat.model.leak) == (True, 0, None)
        assert flat.confidence < 0.5


@pytest.mark.parametrize("method", ["likelihood", "pci", "se"])
def test_the_order_of_rows_and_columns_does_not_matter(method):
    rng = np.random.default_rng(5)
    true = random_model(6, rng, leaky=method == "likelihood")
    answers = counted(true, (0, 1, 2), 5, rng)
    backwards = {active[::-1]: answers[active] for active in reversed(answers)}
    assert ns.identify(answers, method).to_dict() == ns.identify(backwards, method).to_dict()


def test_runners_up_are_other_trees_in_order_of_their_own_fit():
    rng = np.random.default_rng(6)
    answers = counted(random_model(6, rng), (1, 2), 20, rng)
    found = ns.identify(answers)
    best = log_likelihood(found.model, answers)
    behind = [best - log_likelihood(each.model, answers) for each in found.runners_up]
    assert [each.behind for each in found.runners_up] == pytest.approx(sorted(behind), abs=1e-6)
    assert len({found.model.tree, *(each.model.tree for each in found.runners_up)}) == 4


def test_a_new_leak_takes_a_name_that_is_free():
    found = ns.identify({(): 0.2, ("leak",): 0.6})
    assert (found.model.causes, found.model.leak) == (("leak",), "leak2")
