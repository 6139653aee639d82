import math
import pickle
import sys
from functools import cache
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pyagrum as gum
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pgmpy.inference import VariableElimination

import ninand_sym as ns
from ninand_sym.networks import inference
from tests.networks import examples


@pytest.fixture(scope="module")
def asia():
    return ns.Network.read(examples.SHIPPED / "asia.bif.gz")


@pytest.mark.parametrize(
    "limits",
    [
        [],
        ["_SMALL_TABLE"],
        ["_SMALL_TABLE", "_GATE_ROOM"],
        ["_SMALL_TREE", "_LARGE_CLIQUE", "_LARGE_TREE"],
    ],
    ids=str,
)
@settings(max_examples=60)
@given(seed=st.integers(0, 10**6))
def test_posteriors_are_those_of_the_joint_distribution(limits, seed):
    network = examples.random_network(seed)
    evidence = examples.random_evidence(network, seed)
    expected, chance = examples.by_enumeration(network, evidence)
    with pytest.MonkeyPatch.context() as patch:
        for limit in limits:  # so that small networks take the ways of large ones
            patch.setattr(inference, limit, 0)
        found, one = network.posterior(evidence), network.posterior(evidence, ["v3"])
    assert (found.probability, one.probability) == pytest.approx((chance, chance), rel=1e-9)
    assert (list(found), list(one)) == (list(network.nodes), ["v3"])
    for name, chances in [*found.items(), *one.items()]:
        np.testing.assert_allclose(list(chances.values()), expected[name], 0, 1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_both_libraries_agree_on_whole_tables_and_on_gates(seed):
    network = examples.random_network(seed)
    evidence = examples.random_evidence(network, seed)
    ours = network.posterior(evidence)
    for gates in (False, True):
        engine = gum.LazyPropagation(theirs := network.to_pyagrum(gates=gates))
        engine.setEvidence(evidence)
        elimination = VariableElimination(other := network.to_pgmpy(gates=gates))
        assert theirs.names() == set(other)
        assert (len(other) > len(ours)) == gates
        for name in ours.keys() - evidence.keys():
            expected = list(ours[name].values())
            np.testing.assert_allclose(engine.posterior(name).tolist(), expected, 0, 1e-9)
            np.testing.assert_allclose(
                elimination.query([name], evidence).values, expected, 0, 1e-9
            )


def test_a_thousand_parents():
    network = examples.one_gate(1000, chance=0.01)
    absent = 0.99 * 0.999**1000
    found = network.posterior({"e": "true"})
    assert found.probability == pytest.approx(1 - absent)
    assert found["c7"]["true"] == pytest.approx(0.1 * (1 - absent / 0.999 * 0.99) / (1 - absent))
    assert len(found) == 1001
    assert network.posterior({"e": "false"}).probability == pytest.approx(absent)


def test_evidence_too_unlikely_for_a_float_is_still_answered():
    findings = [ns.Node(f"f{i}", [[0.9, 0.1], [0.9, 0.1]], ["d"]) for i in range(400)]
    network = ns.Network([ns.Node("d", [0.75, 0.25]), *findings])
    evidence = {each.variable.name: "true" for each in findings}
    found = network.posterior(evidence)
    assert found["d"]["true"] == pytest.approx(0.25)
    assert found.log_probability == pytest.approx(400 * math.log(0.1))
    assert list(network.posteriors([evidence], ["d"])) == [
        pytest.approx((0, found.log_probability, 0.75, 0.25))
    ]


def dense(gate):
    """Each two of ten groups of causes share an effect, so all 40 causes form one clique."""
    names = ns.Trees(40).causes
    groups = combinations([names[at : at + 4] for at in range(0, 40, 4)], 2)
    trees = [ns.Tree(gate, [*a, *b, "leak"]) for a, b in groups]
    effects = [
        ns.Model(tree, dict.fromkeys(tree.causes, 0.5), "leak", effect=f"e{number}")
        for number, tree in enumerate(trees)
    ]
    return ns.Network([*(ns.Node(name, [0.5, 0.5]) for name in names), *effects])


@pytest.mark.parametrize(("gate", "passing"), [("rif", "false"), ("udm", "true")])
def test_evidence_that_passes_a_gate_cuts_its_loops(gate, passing, monkeypatch):
    monkeypatch.setattr(inference, "_memory", lambda: 1 << 16)
    network = dense(gate)
    found = network.posterior({f"e{number}": passing for number in range(45)})
    assert found["c1"]["true"] == pytest.approx(1 / (1 + 2**9))
    with pytest.raises(ns.InputError, match=r"junction tree would take .*\d GiB.*targets="):
        network.posterior()
    assert network.posterior({}, ["e0"])["e0"][passing] == pytest.approx(0.5 * 0.75**8)


def test_trees_that_share_all_their_causes_stay_tables(monkeypatch):
    monkeypatch.setattr(inference, "_memory", lambda: 1 << 20)
    family, prior = ns.Trees(14), [0.5, 0.5]
    models = [
        ns.Model(family.sample(rng=seed), dict.fromkeys(family.causes, 0.7), effect=f"e{seed}")
        for seed in range(10)
    ]
    network = ns.Network([*(ns.Node(name, prior) for name in family.causes), *models])
    found = network.posterior({model.effect.name: "true" for model in models})
    assert found.probability == pytest.approx(math.prod(x.cpt() for x in models).mean())
    monkeypatch.setattr(inference, "_LARGE_TABLE", 0)
    with pytest.raises(ns.InputError, match="junction tree would take"):
        network.posterior({model.effect.name: "true" for model in models})


@pytest.mark.parametrize("reused", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_each_row_of_cases_is_its_posterior(seed, reused, monkeypatch):
    monkeypatch.setattr(inference, "_SMALL_TREE", reused << 20)
    network = examples.random_network(seed)
    cases = [examples.random_evidence(network, number // 2) for number in range(16)]
    frame = pd.DataFrame(cases).assign(id=range(16))
    rows = network.posteriors(frame, ["v1", "v7"], labels=["id"])
    assert rows.header[:4] == ("id", "probability", "log_probability", "v1=lo")
    for number, (row, case) in enumerate(zip(rows, cases, strict=True)):
        found, chance = examples.by_enumeration(network, case)
        assert row[0] == str(number)
        assert row[1:] == pytest.approx((chance, math.log(chance), *found["v1"], *found["v7"]))


def test_a_state_is_never_taken_by_its_position(asia):
    for spelling in ("YES", True, 1):
        assert asia.posterior({"smoke": spelling})["smoke"] == {"yes": 1, "no": 0}
    with pytest.raises(ns.InputError, match="v0 has no state 1"):
        examples.random_network(0).posterior({"v0": 1})


@pytest.mark.parametrize(
    ("evidence", "targets", "message"),
    [
        ({"smok": "yes"}, None, r"no variable 'smok' \(did you mean 'smoke'"),
        ({}, ["x"], "no variable 'x'"),
        ({"smoke": "often"}, None, r"smoke has no state 'often', only \['yes', 'no'\]"),
        (["smoke"], None, "expected a mapping"),
        ({"either": "no", "lung": "yes"}, None, "probability 0"),
        ({"either": "no", "lung": "yes", "tub": "no"}, ["asia"], "probability 0"),
    ],
)
def test_bad_questions(asia, evidence, targets, message):
    with pytest.raises(ns.InputError, match=message):
        asia.posterior(evidence, targets)


def test_evidence_that_only_the_junction_tree_finds_impossible():
    chain = [ns.Node(b, np.eye(2), [a]) for a, b in ("ab", "bc", "cd")]
    network = ns.Network([ns.Node("a", [0.5, 0.5]), *chain, ns.Node("z", [0.5, 0.5])])
    with pytest.raises(ns.InputError, match="probability 0"):
        network.posterior({"a": "true", "d": "false"}, ["z"])
    with pytest.raises(ns.InputError, match="row 1: the evidence has probability 0"):
        network.posteriors({"a": ["true", "true"], "d": ["true", "false"]}, ["z"])


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        ({"smoke": ["yes"], "xrey": ["no"]}, r"did you mean 'xray'.*labels="),
        ({"smoke": ["yes", "often"]}, "row 1, column 'smoke': smoke has no state 'often'"),
        ({"smoke": ["yes"], "xray": []}, "differ in length"),
    ],
)
def test_bad_cases(asia, cases, message):
    with pytest.raises(ns.InputError, match=message):
        asia.posteriors(cases)


def test_without_the_extra_the_error_says_how_to_install_it(asia, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyagrum", None)
    for ask in (asia.posterior, asia.compress):
        with pytest.raises(ns.InputError, match=r'pip install "\.\[bn\]"'):
            ask()
    with pytest.raises(ns.InputError, match="which cases=0 skips"):
        asia.compress()
    assert asia.compress(cases=0).shift is None


def test_samples_follow_the_distribution():
    for network in (examples.random_network(1), examples.one_gate(30, "udm", 0.7, None)):
        cases = network.sample(20_000, rng=0)
        assert list(cases) == list(network.nodes)
        first, state = next((x, v.states[1]) for x, v in network.variables.items())
        kept = cases[first] == state
        for name, chances in network.posterior({first: state}).items():
            shares = [np.mean(cases[name][kept] == each) for each in chances]
            np.testing.assert_allclose(shares, list(chances.values()), 0, 2 / kept.sum() ** 0.5)


def test_a_network_and_its_posteriors_pickle():
    network = examples.random_network(2)
    again, found = pickle.loads(pickle.dumps((network, network.posterior({"v0": "lo"}))))
    assert (again, hash(again)) == (network, hash(network))
    assert found.probability == pytest.approx(network.posterior()["v0"]["lo"])


def test_a_model_may_list_a_causes_states_in_another_order():
    model = ns.Model(ns.Tree.parse("a"), {"a": 0.5})
    network = ns.Network([ns.Node(ns.Variable("a", ["true", "false"]), [0.2, 0.8]), model])
    assert network.posterior()["e"]["true"] == pytest.approx(0.1)


HALF, ROWS = [0.5, 0.5], [[0.5, 0.5]] * 2
YES_NO = ns.Variable("a", ["yes", "no"])


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        (lambda: [ns.Node("a", ROWS, ["b"]), ns.Node("b", ROWS, ["a"])], "cycle: a -> b -> a"),
        (lambda: [ns.Node("a", ROWS, ["a"])], "cycle: a -> a"),
        (lambda: [ns.Node("a", ROWS, ["b"])], "a has a parent, b, with no node"),
        (lambda: [ns.Node("a", HALF)] * 2, "two nodes for a"),
        (lambda: [ns.Node("a", HALF), ns.Node("b", ROWS, [YES_NO])], "child b expects .'yes'"),
        (lambda: [ns.Node("a", HALF), ns.Node("b", [HALF] * 3, ["a"])], "expects 3 of them"),
        (
            lambda: [ns.Node(YES_NO, HALF), ns.Model(ns.Tree.parse("a"), {"a": 1})],
            r"a has the states \['yes', 'no'\], but its child e expects \['false', 'true'\]",
        ),
        (lambda: [ns.Node("a", [0.5, 0.4])], "sums to 0.9"),
        (lambda: [ns.Node("a", [-0.5, 1.5])], "-0.5 at"),
        (lambda: [ns.Node("a", [np.nan, 1])], "nan at"),
        (lambda: [ns.Node("a", ROWS)], r"has the shape \(2, 2\)"),
        (lambda: [ns.Node("a", [ROWS] * 2, ["b", "b"])], "the parent b twice"),
        (lambda: ["a"], "expected a Node or a Model"),
        (list, "at least one node"),
    ],
)
def test_bad_networks(nodes, message):
    with pytest.raises(ns.InputError, match=message):
        ns.Network(nodes())


@pytest.fixture
def pair():
    size = ns.Variable("size", ["None", "Average"])
    model = ns.Model(ns.Tree.parse("size"), {"size": 0.8}, leak=0.1, variables=[size])
    return ns.Network([ns.Node(size, [0.75, 0.25]), model])


def column(table, name):
    return table.to_arrow().read_all()[name].to_pylist()


def test_a_case_with_nothing_observed_keeps_its_place(pair, tmp_path):
    found = pair.posteriors([{"size": "None"}, {}, {"size": "Average"}], ["e"])
    assert column(found, "e=true") == pytest.approx([0.1, 0.28, 0.82])
    assert column(pair.posteriors([{}], ["e"]), "e=true") == pytest.approx([0.28])
    assert pair.posterior({"size": None})["size"]["Average"] == pytest.approx(0.25)
    (path := tmp_path / "cases.csv").write_text("size,e\nNone,NA\n,\nAverage,NA\n")
    assert column(pair.posteriors(path, ["e"]), "row") == ["2", "4"]


def test_a_labelled_variable_is_held_out_or_refused(pair):
    cases = {"size": ["None", "Average"], "e": ["true", "false"]}
    found = pair.posteriors(cases, ["e"], labels=["e"])
    assert column(found, "e=true") == pytest.approx([0.1, 0.82])
    with pytest.raises(ns.InputError, match="to hold it out"):
        pair.posteriors(cases, labels=["e"])


def test_evidence_too_rare_for_a_float_is_not_called_impossible():
    names = ns.Trees(1000).causes
    model = ns.Model(ns.Tree.parse(f"udm({','.join(names)})"), dict.fromkeys(names, 0.4))
    network = ns.Network([*(ns.Node(name, [0.1, 0.9]) for name in names), model])
    with pytest.raises(ns.InputError, match="too small to compute"):
        network.posterior({"e": "true"}, ["c1"])


@given(st.lists(st.sets(st.sampled_from("abcdefg"), min_size=1, max_size=4), max_size=12))
@settings(max_examples=40)
def test_the_bound_on_a_clique_is_never_too_high(families):
    @cache
    def best(left):
        """The largest clique, when these are eliminated in the best order after all the others."""
        if not left:
            return 0

        def clique(name):
            part = nx.node_connected_component(graph.subgraph(graph.nodes - left | {name}), name)
            return 1 + len(nx.node_boundary(graph, part))

        return min(max(clique(name), best(left - {name})) for name in left)

    graph = nx.compose_all([nx.Graph(), *map(nx.complete_graph, map(sorted, families))])
    assert not inference._needs_clique(families, best(frozenset(graph)) + 1)
    assert all(inference._needs_clique(families, len(family)) for family in families)


def test_a_hopeless_network_is_refused_with_no_junction_tree(monkeypatch):
    monkeypatch.delattr(gum.LazyPropagation, "joinTree")
    rng, names = np.random.default_rng(0), ns.Trees(400).causes
    roots = [ns.Node(name, [0.5, 0.5]) for name in names]
    trees = [ns.Tree("rif", rng.choice(names, 10, replace=False).tolist()) for _ in range(200)]
    effects = [
        ns.Model(tree, dict.fromkeys(tree.causes, 0.5), effect=f"e{number}")
        for number, tree in enumerate(trees)
    ]
    network = ns.Network([*roots, *effects])
    with pytest.raises(ns.InputError, match=r"would take over 2\^13 GiB"):
        network.posterior({each.effect.name: "true" for each in effects})
    monkeypatch.undo()
    seen = dict.fromkeys(names, "true") | {"e0": "true"}
    assert network.posterior(seen)["e1"]["false"] == pytest.approx(0.5**10)
