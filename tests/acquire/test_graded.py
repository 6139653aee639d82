"""`identify` with graded variables, a given tree, joint causes, intervals and idle causes."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, chi2

import ninand_sym as ns
from tests.acquire.simulated import counted, graded_answers, graded_model, random_model

PAIN = ns.Variable("pain", ["severe", "mild", "none"], order=["none", "mild", "severe"])
DOSE = ns.Variable("dose", ["none", "low", "high"])
SMOKING = ns.Variable("smoking", ["yes", "no"], order=["no", "yes"])
GRADED = ns.Model(
    ns.Tree.parse("udm(dose, smoking)"),
    {"dose": {"low": [0.1, 0.3, 0.6], "high": [0.5, 0.3, 0.2]}, "smoking": [0.2, 0.4, 0.4]},
    effect=PAIN,
    variables=[SMOKING, DOSE],
)


def test_graded_answers_are_lists_mappings_or_counts():
    answers = {
        (("dose", "low"),): [0.1, 0.3, 0.6],
        (("dose", "high"),): {"none": 0.2, "mild": 0.3, "severe": 0.5},
        ("smoking",): [20, 40, 40],
        (("dose", "high"), "smoking"): [0.1, 0.38, 0.52],
    }
    found = ns.identify(answers, causes=[DOSE, SMOKING], effect=PAIN)
    assert found.model.distributions() == pytest.approx(GRADED.distributions())
    assert found.rows[-1][:2] == ((("dose", "high"), "smoking"), (0.1, 0.38, 0.52))
    low, high = found.intervals["dose"]["high"][0]
    assert 0.38 < low < 0.5 < high < 0.62
    assert "dose = high" in str(found)
    assert ns.Model.from_dict(json.loads(json.dumps(found.to_dict()))) == found.model


def test_graded_trees_are_recovered_from_21_questions():
    rng, distances, recovered = np.random.default_rng(0), [], 0
    for _ in range(8):
        true = graded_model(5, rng)
        answers = graded_answers(true, 100, rng)
        model = ns.identify(answers, causes=true.variables.values(), effect=true.effect).model
        distances.append(np.sqrt(np.mean((model.distributions() - true.distributions()) ** 2)))
        recovered += model.tree == true.tree
    assert (len(answers), recovered >= 7, np.mean(distances) < 0.035) == (21, True, True)


def test_graded_cases_take_their_numbers_as_states():
    true = graded_model(3, np.random.default_rng(1))
    found = ns.identify(true.sample(4000, rng=1))
    assert (found.model.tree, found.fits) == (true.tree, True)
    assert found.model.distributions() == pytest.approx(true.distributions(), abs=0.12)
    assert found.priors["c1"] == pytest.approx([1 / 3] * 3, abs=0.03)


def test_with_many_trials_the_graded_test_of_fit_is_chi_squared():
    rng = np.random.default_rng(2)
    true = graded_model(4, rng)
    found = ns.identify(
        graded_answers(true, 10**6, rng), causes=true.variables.values(), effect=true.effect
    )
    assert found.p_value == pytest.approx(chi2.sf(found.deviance, 2 * 6), rel=1e-3)


def test_a_node_goes_back_into_its_network():
    from pgmpy.factors.discrete import TabularCPD

    names = {name: ["yes", "no"] for name in ("ill", "b", "a")}
    cpd = TabularCPD(
        "ill", 2, [[0.92, 0.2, 0.9, 0], [0.08, 0.8, 0.1, 1]], ["b", "a"], [2, 2], state_names=names
    )
    model = ns.identify(cpd).model
    assert dict(model.probabilities) == {"a": 0.9, "b": 0.2}
    node = ns.to_pgmpy(model)
    assert (node.variables, node.state_names) == (cpd.variables, names)
    assert np.array([0.1, 0.9]) @ node.values[0] @ np.array([0.1, 0.9]) == pytest.approx(0.1082)
    assert ns.identify(ns.to_pgmpy(GRADED)).model.distributions() == pytest.approx(
        GRADED.distributions()
    )


def test_the_search_chooses_an_inactive_state_that_is_not_evident():
    site = ns.Variable("site", ["arm", "leg", "back"], order=["leg", "arm", "back"])
    p = {"site": {"arm": 0.5, "back": 0.8}, "a": 0.6, "b": 0.3}
    true = ns.Model(ns.Tree.parse("rif(udm(site,a),b)"), p, variables=[site])
    found = ns.identify(ns.to_pgmpy(true))
    assert (found.model.tree, found.model.variables["site"]) == (true.tree, site)
    assert "took site=leg to be inactive" in str(found)
    assert found.rows[0][:2] == ((), 0)


def test_a_given_tree_is_fitted_alone_and_every_report_has_the_baseline():
    true = ns.Model(ns.Tree.parse("udm(rif(a,leak),b)"), {"a": 0.8, "b": 0.4, "leak": 0.2}, "leak")
    answers = {s: round(true.probability(s), 2) for s in [(), ("a",), ("b",), ("a", "b")]}
    assert ns.identify(answers, tree="udm(rif(a,other),b)").model.cpt() == pytest.approx(
        true.cpt(), abs=0.01
    )
    usual, free = ns.identify(answers, tree="Noisy-OR"), ns.identify(answers)
    assert (str(usual.model.tree), usual.fits, usual.confidence) == ("rif(a,b,leak)", False, None)
    assert free.baseline.model == usual.model
    assert f"Noisy-OR: fails, {usual.deviance / 2:.1f} behind" in str(free)


def test_many_causes_that_only_reinforce_give_the_simple_tree_unless_some_undermine():
    rng, names = np.random.default_rng(0), ns.Trees(16).causes
    p = dict(zip(names, rng.uniform(0.05, 0.3, 16), strict=True))
    plain = ns.Model(ns.Tree("rif", names), p)
    assert (
        ns.identify(plain.sample(1500, priors=dict.fromkeys(names, 0.3), rng=0)).model.tree
        == plain.tree
    )
    mixed = ns.Model(
        ns.Tree("rif", [ns.Tree("udm", names[:2]), *names[2:]]), p | {"c1": 0.9, "c2": 0.1}
    )
    found = ns.identify(mixed.sample(1500, priors=dict.fromkeys(names, 0.3), rng=0))
    assert ns.Pci.of(found.model.tree)["c1", "c2"] == "udm"


@pytest.mark.parametrize("ends", [False, True])
def test_intervals_cover_the_truth(ends):
    rng, covered = np.random.default_rng(3), []
    for _ in range(100):
        true = random_model(4, rng, least=0.2)
        if ends:
            true = ns.Model(true.tree, {**true.probabilities, "c1": 1})
        found = ns.identify(counted(true, (1, 2), 100, rng))
        covered += [
            found.intervals[c][0] <= p <= found.intervals[c][1]
            for c, p in true.probabilities.items()
        ]
    assert 0.92 <= np.mean(covered) <= 0.98
    assert 0 < found.standard_errors["c2"] < 0.06


def test_columns_of_noise_are_irrelevant_and_have_no_strength():
    rng = np.random.default_rng(4)
    true = ns.Model(ns.Tree.parse("rif(udm(a,b),c)"), {"a": 0.7, "b": 0.5, "c": 0.3}, 0.1)
    active, effect = true.sample(6000, rng=rng)
    noise = [f"n{i}" for i in range(8)]
    cases = ns.Cases(np.hstack([active, rng.random((6000, 8)) < 0.5]), effect)
    found = ns.identify(cases, causes=[*true.causes, *noise])
    assert len(found.irrelevant) >= 7
    assert set(found.irrelevant) <= set(noise)
    line = next(line for line in str(found).splitlines() if line.startswith(found.irrelevant[0]))
    assert line.split(maxsplit=1)[1] == "no effect seen"


def test_a_cause_that_changes_nothing_is_no_preventer():
    found = ns.identify({(): (30, 100), "a": (30, 100)})
    assert (found.irrelevant, found.preventive) == (("a",), ())


def test_a_misfit_names_the_joint_causes_and_relaxes_to_them():
    pair = ns.Joint(["a", "c"], {("a",): 0.05, ("c",): 0.1, ("a", "c"): 0.9})
    true = ns.Model(ns.Tree.parse("rif(udm(pair,b),d)"), {"pair": pair, "b": 0.6, "d": 0.3})
    answers = {s: true.probability(s) for k in (1, 2, 3) for s in combinations("abcd", k)}
    assert "fit if the causes {a, c} act jointly: identify gives" in str(ns.identify(answers))
    found = ns.identify(answers, relax=True)
    assert (str(found.model.tree), found.fits) == ('rif(udm("a+c",b),d)', True)
    assert found.model.cpt() == pytest.approx(true.cpt())
    assert found.intervals["a+c"]["a", "c"][0] > 0.75
    assert "act jointly" in str(found)


def test_any_answers_relax_to_a_model_that_fits():
    found = ns.identify({(): 0.5, "a": 0.9, "b": 0.9, ("a", "b"): 0.1}, trials=1000, relax=True)
    assert found.model.cpt().ravel() == pytest.approx([0.5, 0.9, 0.9, 0.1])
    assert found.to_dict()["fits"]


@pytest.mark.parametrize(
    ("answers", "options", "message"),
    [
        ({"dose": 0.5}, {"causes": [DOSE]}, "several active states"),
        ({(("dose", "low"),): 0.5}, {"causes": [DOSE]}, "state 'high' of dose is in no answer"),
        ({(("dose", "huge"),): 0.5}, {"causes": [DOSE]}, "no state 'huge'"),
        ({"a": [0.2, 0.3, 0.5]}, {}, "give effect= their Variable"),
        ({"a": [0.2, 0.3, 0.3]}, {"effect": PAIN}, "sums to 0.8"),
        ({"a": [0.2, 0.3, 0.5]}, {"effect": PAIN, "method": "pci"}, "two states"),
        ({"a": 0.5}, {"states": {"z": ["u", "v"]}}, "not one of the variables"),
        ({"a": 1e-110}, {}, "the limit for one cause"),
        ({"a": 0.5, "b": 0.5}, {"tree": "a"}, "must be a tree such as"),
        ({"a": 0.5, "b": 0.5}, {"tree": "rif(a,x)"}, "lacks the cause b"),
        ({"a": 0.5}, {"tree": "rif(a,x,y)"}, "only a leak may be added"),
        ({"a": 0.5}, {"tree": "a", "relax": True}, "not both"),
        (ns.Cases([[0], [1]], [1, 1]), {}, "in every case"),
        (ns.Cases(np.arange(50)[:, None], [0, 1] * 25), {}, "50 different values"),
    ],
)
def test_bad_input(answers, options, message):
    with pytest.raises(ns.InputError, match=message):
        ns.identify(answers, **options)


def test_a_graded_cause_with_no_effect_is_reported():
    answers = {("a",): 0.8, (("d", 1),): 0, (("d", 2),): 0, ("a", ("d", 2)): 0.8}
    assert "no effect seen" in str(ns.identify(answers, states={"d": [0, 1, 2]}))
    answers = {("a",): [0.2, 0.3, 0.5], ("b",): [1, 0, 0], ("a", "b"): [0.2, 0.3, 0.5]}
    assert "no effect seen" in str(ns.identify(answers, effect=ns.Variable("y", [0, 1, 2])))


@pytest.mark.parametrize("tree", ["noisy-min", "udm(a,b,leak)"])
def test_a_tree_that_lives_on_its_leak_asks_for_the_baseline(tree):
    with pytest.raises(ns.InputError, match="needs the answer with no cause active"):
        ns.identify({("a",): 0.8, ("b",): 0.5, ("a", "b"): 0.4}, tree=tree)


@pytest.fixture
def unordered_node():
    colour = ns.Variable("colour", ["red", "green", "blue"], order=["green", "red", "blue"])
    model = ns.Model(
        ns.Tree.parse("udm(colour, sex)"),
        {"colour": {"red": 0.7, "blue": 0.4}, "sex": 0.6},
        leak=0.05,
        effect=ns.Variable("y", ["no", "yes"]),
        variables=[colour, ns.Variable("sex", ["m", "f"], order=["f", "m"])],
    )
    return ns.to_pgmpy(model)


@pytest.mark.parametrize("tree", [None, "udm(colour,sex)"])
def test_open_inactive_states_are_all_tried(unordered_node, tree):
    found = ns.identify(unordered_node, tree=tree)
    assert (found.fits, found.unconfirmed) == (True, False)
    assert found.model.variables["colour"].inactive == "green"
    others = [each.model.tree for each in found.runners_up]
    assert len(set(others)) == len(others)


def test_a_nodes_effect_takes_the_order_that_is_asked_for(unordered_node):
    turned = ns.Variable("y", ["no", "yes"], order=["yes", "no"])
    assert ns.identify(unordered_node, effect=turned).model.effect == turned
    with pytest.raises(ns.InputError, match="effect is y, not 'z'"):
        ns.identify(unordered_node, effect="z")


def test_a_binary_models_distributions_are_no_table_of_one_more_cause():
    model = ns.Model(ns.Tree.parse("udm(c1,c2)"), {"c1": 0.8, "c2": 0.5})
    assert ns.identify(model.distributions()).model.tree == model.tree
    assert len(ns.identify([[0, 1], [1, 0]]).answers.causes) == 2


def test_intervals_cover_rare_events():
    ends = [ns.identify({("a",): (k, 100)}).intervals["a"] for k in range(25)]
    for truth in (0.002, 0.004, 0.01, 0.02, 0.03, 0.05):
        held = [k for k, (low, high) in enumerate(ends) if low <= truth <= high]
        assert binom.pmf(held, 100, truth).sum() > 0.94


def test_a_state_that_lowers_the_rate_is_not_said_to_raise_it():
    answers = {(): 0.4, (("dose", "low"),): 0.1, (("dose", "high"),): 0.9}
    found = ns.identify(answers, causes=[DOSE], trials=1000)
    words = found.table().to_arrow().read_all()["what it does"].to_pylist()
    assert words[:2] == ["adds nothing", "raises the rate"]
    assert "act jointly with the leak" in str(found)


def test_a_model_takes_active_states_as_a_report_gives_them():
    by_name = GRADED.distribution({"dose": "low", "smoking": "yes"})
    assert GRADED.distribution((("dose", "low"), "smoking")).tolist() == by_name.tolist()


def test_a_cause_that_a_rare_leak_may_silence_has_any_probability():
    answers = {(): 0, ("a",): 0.8, ("b",): 0, ("a", "b"): 0.8}
    assert ns.identify(answers).intervals["b"] == (0, 1)
    assert ns.identify(answers, tree="noisy-or").intervals["b"][1] < 0.1


@pytest.mark.parametrize("leak", [None, 0.05])
def test_a_clear_fit_with_five_open_inactive_states_is_confirmed(leak):
    rng, variables, singles = np.random.default_rng(5), [], {}
    for name, size in zip("abcdf", (3, 3, 2, 2, 2), strict=True):
        states = ["red", "green", "blue"][:size]
        variables.append(ns.Variable(name, states, order=(order := states[::-1])))
        singles[name] = {state: rng.uniform(0.3, 0.9) for state in order[1:]}
    tree = ns.Tree.parse("udm(rif(a,udm(c,d)),b,f)")
    cpd = ns.to_pgmpy(ns.Model(tree, singles, leak=leak, variables=variables))
    rates = rng.binomial(100, cpd.values[1].clip(0, 1)) / 100
    cpd.values = np.array([1 - rates, rates])
    found = ns.identify(cpd, trials=100)
    assert (found.fits, found.unconfirmed) == (True, False)


def test_of_two_readings_of_one_table_noisy_or_is_reported():
    rates = {("young", 0): 0.12, ("old", 0): 0.5, ("young", 1): 0.675, ("old", 1): 0.815}
    rows = [(*setting, rate) for setting, rate in rates.items()]
    found = ns.identify(pd.DataFrame(rows, columns=["age", "salt", "probability"]))
    assert str(found.model.tree) == "rif(age,leak,salt)"
    assert found.model.variables["age"].inactive == "young"
