import numpy as np
import pytest

import ninand_sym as ns
from ninand_sym.networks import compression, inference
from tests.networks import examples


@pytest.fixture(scope="module")
def network():
    """A tree and a near one, with states in odd orders, and a table that is no tree."""
    dose = ns.Variable("dose", ["high", "none", "low"], order=["none", "low", "high"])
    smoke = ns.Variable("smoke", ["yes", "no"], order=["no", "yes"])
    pain = ns.Variable("pain", ["severe", "none", "mild"], order=["none", "mild", "severe"])
    doses = {"low": [0.1, 0.6, 0.3], "high": [0.5, 0.2, 0.3]}
    given = {"dose": doses, "smoke": [0.2, 0.4, 0.4], "e": [0.3, 0.3, 0.4]}
    leak = [0.05, 0.85, 0.1]
    model = ns.Model(
        ns.Tree.parse("rif(udm(dose, smoke), e)"), given, leak, effect=pain, variables=[dose, smoke]
    )
    near = ns.Model(ns.Tree.parse("udm(a, b, c)"), {"a": 0.5, "b": 0.7, "c": 0.9}).distributions()
    near[1, 1, 1] += [0.005, -0.005]
    xor = [[[0.9, 0.1], [0.1, 0.9]], [[0.1, 0.9], [0.8, 0.2]]]
    return ns.Network(
        [
            ns.Node(ns.Variable("dose", dose.states), [0.2, 0.5, 0.3]),
            ns.Node(ns.Variable("smoke", smoke.states), [0.3, 0.7]),
            ns.Node("e", [0.5, 0.5]),
            ns.Node(ns.Variable("pain", pain.states), model.distributions(), model.causes),
            ns.Node("xor", xor, ["smoke", "e"]),
            ns.Node("near", near, ["xor", "smoke", "e"]),
        ]
    )


def test_only_tables_that_a_smaller_model_matches_are_replaced(network):
    found = network.compress()
    pain, xor, near = found.nodes
    assert (pain.tree, pain.parameters, pain.saved) == ("rif(udm(dose,smoke),e,leak)", 10, 14)
    assert pain.error < 1e-6 < 0.01 < pain.baseline_error
    assert (xor.replaced, xor.saved, near.replaced) == (False, 0, True)
    assert xor.error > 0.01 > near.error > 0
    assert found.network.nodes["xor"] is network.nodes["xor"]
    assert found.network.parents == network.parents
    assert found.network.parameters == network.parameters - pain.saved - near.saved
    tables = ns.Network(found.network.to_pgmpy()).nodes
    for report in (pain, near):
        difference = tables[report.node].table - network.nodes[report.node].table
        assert abs(difference).max() == pytest.approx(report.error, abs=1e-12)
    assert not any(each.replaced for each in found.network.compress().nodes)


def test_the_shift_is_real(network):
    found = network.compress()
    size, name, evidence, _ = found.shift
    old, new = (examples.by_enumeration(x, evidence)[0][name] for x in (network, found.network))
    assert size == pytest.approx(abs(old - new).max())
    assert size > 1e-4
    assert size == pytest.approx(network.compress(workers=1).shift.size)


def test_what_cannot_be_done_is_said_and_nothing_is_lost(network, monkeypatch):
    monkeypatch.setattr(inference, "_memory", lambda: 0)
    monkeypatch.setattr(inference, "_SMALL_TREE", 0)
    monkeypatch.setattr(compression, "MAX_COMPRESSED", 20)
    found = network.compress()
    assert [each.replaced for each in found.nodes] == [False, False, True]
    assert "too large to search" in str(found)
    assert "not measured: the junction tree would take" in found.summary


def test_andes_loses_two_fifths_of_its_parameters():
    andes = ns.Network.read(examples.SHIPPED / "andes.bif.gz")
    found = andes.compress(cases=0)
    assert found.parameters <= 0.6 * andes.parameters
    tables = ns.Network(found.network.to_pyagrum()).nodes
    for name, node in andes.nodes.items():
        np.testing.assert_allclose(tables[name].table, node.table, 0, 0.01)


def test_rounding_is_not_reported_as_a_shift(paper_model):
    causes = [ns.Node(name, [0.3, 0.7]) for name in paper_model.causes]
    table = ns.Node("e", paper_model.distributions(), paper_model.causes)
    found = ns.Network([*causes, table]).compress(cases=5)
    assert found.nodes[0].replaced
    assert found.summary.endswith("over 5 sampled cases: none.")
