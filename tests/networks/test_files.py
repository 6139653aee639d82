import gzip
import json
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pyagrum as gum
import pytest
from pgmpy.readwrite import BIFReader, XDSLReader, XMLBIFReader

import ninand_sym as ns
from tests.networks import examples

pytestmark = pytest.mark.filterwarnings("ignore:pyAgrum misreads XDSL")

READERS = {"bif": BIFReader, "bifxml": XMLBIFReader, "xdsl": XDSLReader}

BIF = """// a comment
network "a; b" { property author = "x { y"; }
variable a { type discrete [ 2 ] { <5, 5+ }; property position = (1, 2); }
variable "b" { type discrete[3] { "x" "y/z" "w" }; } /* another
comment */
probability ( a ) { table 0.1, 0.9; }
probability ( b | a ) { (5+) 0.2, 0.3, 0.5; default 1 0 0; }
"""

XDSL = """<?xml version="1.0" encoding="ISO-8859-1"?>
<smile version="1.0" id="N"><nodes>
<cpt id="a"><state id="x"/><state id="y"/><state id="z"/>
  <probabilities>0.2 0.3 0.5</probabilities></cpt>
<cpt id="b"><state id="on"/><state id="off"/><probabilities>0.5 0.5</probabilities></cpt>
<noisymax id="m"><state id="high"/><state id="low"/><state id="none"/><parents>a b</parents>
  <strengths>1 2 0 0 1</strengths>
  <parameters>0.5 0.25 0.25 0 0.5 0.5 0 0 1 0.2 0 0.8 0 0 1 0 0.1 0.9</parameters></noisymax>
<deterministic id="é"><state id="p"/><state id="q"/><parents>b a</parents>
  <resultingstates>p p q q q q</resultingstates></deterministic>
</nodes></smile>"""


@pytest.fixture
def read(tmp_path):
    def from_text(text, encoding="utf-8"):
        (tmp_path / "net").write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return ns.Network.read(tmp_path / "net")

    return from_text


def assert_same(found, network, tolerance=1e-12):
    assert found.variables.keys() == network.variables.keys()
    np.testing.assert_allclose(
        examples.joint(found, network), examples.joint(network), 0, tolerance
    )


@pytest.mark.parametrize("ending", ["json", "json.gz", "bif.gz", "bifxml", "xdsl"])
@pytest.mark.parametrize("seed", range(6))
def test_a_file_reads_back(seed, ending, tmp_path):
    network = examples.random_network(seed)
    network.write(path := tmp_path / f"net.{ending}")
    assert_same(ns.Network.read(path), network)
    if "json" in ending:
        assert ns.Network.read(path) == network
    network.write(path, gates=True, noisymax=ending == "xdsl", force=True)
    assert_same(ns.Network.read(path), network)  # in which the hidden variables stay hidden


@pytest.mark.parametrize("gates", [False, True])
@pytest.mark.parametrize("ending", READERS)
def test_other_libraries_read_our_files(ending, gates, tmp_path):
    network = examples.random_network(3, size=7)
    network.write(path := tmp_path / f"net.{ending}", gates=gates)
    theirs = [(READERS[ending](str(path)).get_model(), 1e-12)]
    if ending != "xdsl":
        theirs.append((gum.loadBN(str(path)), 1e-6 if ending == "bif" else 1e-12))
    for other, tolerance in theirs:
        found = ns.Network(other)
        assert (len(found.nodes) > 7) == gates
        np.testing.assert_allclose(
            examples.joint(found, network), examples.joint(network), 0, tolerance
        )


def test_we_read_the_files_of_other_libraries(tmp_path):
    theirs = BIFReader(string=examples.shipped_text("child")).get_model()
    assert ns.Network.read(examples.SHIPPED / "child.bif.gz") == ns.Network(theirs)
    network = examples.random_network(4, size=6)
    for ending in ("bif", "xmlbif", "xdsl"):
        network.to_pgmpy().save(path := str(tmp_path / f"pgmpy.{ending}"), filetype=ending)
        assert_same(ns.Network.read(path), network)
    for ending in ("bif", "bifxml"):
        gum.saveBN(network.to_pyagrum(), path := str(tmp_path / f"agrum.{ending}"))
        assert_same(ns.Network.read(path), network, 1e-5)


def test_a_noisy_node_of_pyagrum():
    theirs = gum.BayesNet()
    effect = theirs.addNoisyORNet(gum.LabelizedVariable("e", "", 2), 0.1)
    theirs.addWeightedArc(theirs.add(gum.LabelizedVariable("a", "", 2)), effect, 0.5)
    theirs.cpt("a").fillWith([0.5, 0.5])
    np.testing.assert_allclose(ns.Network(theirs).nodes["e"].table[:, 1], [0.1, 0.55])


def test_bif_as_people_write_it(read):
    for text in (BIF, "\ufeff" + BIF.replace("\n", "\r\n")):
        node = read(text).nodes["b"]
        assert node.variable.states == ("x", "y/z", "w")
        assert node.table.tolist() == [[1, 0, 0], [0.2, 0.3, 0.5]]
    whole = BIF.replace("(5+) 0.2, 0.3, 0.5; default 1 0 0;", "table 1 0.2 0 0.3 0 0.5;")
    assert read(whole) == read(BIF)


def test_noisymax_and_deterministic_nodes(read):
    network = read(XDSL, "latin-1")
    model = network.nodes["m"]
    assert str(model.tree) == "rif(a,b,leak)"
    assert model.distribution({"a": "x", "b": "off"}) == pytest.approx([0, 0.1, 0.9])
    assert model.distribution({"a": "y", "b": "on"}) == pytest.approx([0.6, 0.22, 0.18])
    assert model.distribution({"a": "z", "b": "off"}) == pytest.approx([0, 0.55, 0.45])
    assert network.nodes["é"].table[..., 0].tolist() == [[1, 1, 0], [0, 0, 0]]


def test_by_default_pgmpy_reads_every_node_of_our_xdsl(read, tmp_path):
    network = read(XDSL.replace("é", "d"))
    network.write(path := tmp_path / "again.xdsl")
    assert_same(ns.Network(XDSLReader(str(path)).get_model()), network)


def test_the_commands_write_a_noisymax_on_request(ninand, tmp_path):
    model = ("cpt", "rif(a,b)", "--p", "a=0.5", "--p", "b=0.25")
    assert "only with an .xdsl file" in ninand(*model, "--noisymax", "-o", "a.bif").err
    ninand(*model, "-o", "plain.xdsl")
    ninand(*model, "--noisymax", "-o", "noisy.xdsl")
    ninand("compress", "noisy.xdsl", "--cases", 0, "--noisymax", "-o", "again.xdsl")
    counts = {path.stem: path.read_text().count("<noisymax") for path in tmp_path.iterdir()}
    assert counts == {"plain": 0, "noisy": 1, "again": 1}


def test_a_single_dual_gate_is_a_noisymax_on_request(read, tmp_path):
    read(XDSL, "latin-1").write(path := tmp_path / "again.xdsl", noisymax=True)
    ours, theirs = (
        root.find("nodes/noisymax")
        for root in (ElementTree.parse(path), ElementTree.fromstring(XDSL))
    )
    assert [each.attrib for each in ours] == [each.attrib for each in theirs]
    assert ours.findtext("strengths") == theirs.findtext("strengths")
    numbers = [list(map(float, x.findtext("parameters").split())) for x in (ours, theirs)]
    assert numbers[0] == numbers[1]


def test_a_thousand_causes_go_out_gate_by_gate(tmp_path):
    tree = ns.Trees(1000).sample(rng=0)
    model = ns.Model(tree, dict.fromkeys(tree.causes, 0.9))
    ns.write_network(model, path := tmp_path / "n.bifxml", priors=dict.fromkeys(tree.causes, 1))
    theirs = gum.loadBN(str(path))
    assert gum.getPosterior(theirs, target="e")[1] == pytest.approx(model.probability())
    assert ns.to_pyagrum(model).size() == len(ns.to_pgmpy_network(model)) == theirs.size() == 1999


def test_hidden_names_collide_with_none():
    names = ["gate_e_1", "GATE2_e_1", "c"]
    model = ns.Model(ns.Tree("udm", names), dict.fromkeys(names, 0.5))
    assert ns.to_pyagrum(model, gates=True).names() == {*names, "gate3_e_1", "e"}


def test_a_note_stays_text(tmp_path):
    network = ns.Network([ns.Node("a", [0.5, 0.5], note="x; } <b> & \0 // table 1")])
    for ending in ("bif", "bifxml", "xdsl", "json"):
        network.write(path := tmp_path / f"net.{ending}")
        assert ns.Network.read(path) == network
        assert ns.Network.read(path).nodes["a"].note.startswith("x")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "at least one node"),
        ("a,b\n1,0\n", "line 1: expected a whole network, variable or probability block"),
        (BIF[:-10], "line 7: expected a whole"),
        (BIF.rpartition("probability")[0], "b has no table"),
        (BIF.replace("default 1 0 0;", ""), r"line 7: .* no row for \(<5\)"),
        (BIF.replace("default", "(5+)"), "twice"),
        (BIF.replace("(5+)", "(6+)"), "'6.*fits no states"),
        (BIF.replace("0.3, 0.5", "0.8"), r"2 numbers for \(5\+\), not 3"),
        (BIF.replace("0.9", "O.9"), "line 6: in the table of a.*'O.9'"),
        (BIF.replace("0.9", "0.7"), "sums to 0.8"),
        (BIF.replace("b | a", "b | c"), "uses c, which is not declared"),
        (BIF.replace("[3]", "[4]"), "b has 3 states, but says 4"),
        (BIF + "probability ( a ) { table 0.1, 0.9; }", "a has two tables"),
        (BIF.replace('variable "b"', "variable a"), "a is declared twice"),
        (gzip.compress(BIF.encode(), mtime=0)[:-20], "gzip is damaged"),
        (b"\x80", "not JSON, XML, or BIF in UTF-8"),
        (XDSL[:-20], "XML is damaged"),
        ("<html/>", "starts with <html>"),
        (XDSL.replace("deterministic", "decision"), "is a 'decision' node"),
        (XDSL.replace("1 2 0 0 1", "1 1 0 0 1"), "noisymax m: the strengths 1 1 0 do not order a"),
        (XDSL.replace("0.5 0 0 1", "0.5 0 1 0"), "'x' of a is inactive"),
        (XDSL.replace("p p q q q q", "p p q"), "3 results, not 6"),
        (XDSL.replace("0.2 0.3 0.5", "0.2 0.8"), "a has 2 numbers, not 3"),
        ('{"format": "ninand-sym network", "version": 2}', "needs a newer"),
        ('{"format": "ninand-sym model"}', "its format is 'ninand-sym model'"),
        ('{"nodes": [{"variable": {"name": "a"}}]}', "node 1: a node needs the key 'table'"),
    ],
    ids=lambda value: value[:30] if len(value) < 70 and isinstance(value, str) else "",
)
def test_a_damaged_file_names_its_fault(text, message, read):
    with pytest.raises(ns.InputError, match=f"cannot read the network .*{message}"):
        read(text)


def test_the_stored_network_of_version_1_opens_whole(tmp_path):
    stored = Path(__file__).parents[1] / "stored" / "network-1.json"
    network = ns.Network.read(stored)
    dose, age, pressure, pain, stroke = network.nodes.values()
    assert (dose.note, dose.table.tolist()) == ("from a survey", [0.25, 0.5, 0.25])
    assert age.variable.states == (0, 1)
    assert (pressure.parents, pressure.table.tolist()) == (("age",), [[0.875, 0.125], [0.5, 0.5]])
    assert (str(pain.tree), pain.leak) == ('rif(udm(dose,"high BP"),leak)', "leak")
    assert pain.distribution({"dose": "high"}).tolist() == [0.5, 0.21875, 0.28125]
    assert stroke.probability(["high BP"]) == Fraction(1, 3)
    network.write(again := tmp_path / "again.json")
    assert json.loads(again.read_text()) == json.loads(stored.read_text())
