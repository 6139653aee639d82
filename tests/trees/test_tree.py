import copy
import pickle
from itertools import combinations

import dendropy
import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ninand_sym as ns
from tests import oracles, strategies

EXAMPLE = ns.Tree.parse("rif(udm(c1,c3),c2)")


@given(strategies.plain_trees(), st.randoms())
def test_the_order_of_inputs_does_not_matter(plain, random):
    def shuffled(node):
        if isinstance(node, str):
            return node
        return ns.Tree(node[0], map(shuffled, random.sample(node[1], len(node[1]))))

    tree, other = ns.Tree.parse(oracles.text(plain)), ns.Tree("rif", [shuffled(plain)])
    assert (tree, hash(tree), str(tree)) == (other, hash(other), str(other))


def test_different_trees_differ():
    trees = [ns.Tree.parse(oracles.text(t)) for t in oracles.minimal_trees(oracles.names(4))]
    assert all(a != b for a, b in combinations(trees, 2))
    assert str(EXAMPLE) != EXAMPLE


def test_parts():
    assert (EXAMPLE.causes, EXAMPLE.labels) == (("c1", "c2", "c3"), ("c1", "c3", "c2"))
    assert (EXAMPLE.gate, list(map(str, EXAMPLE.inputs))) == ("rif", ["udm(c1,c3)", "c2"])
    shape = EXAMPLE.shape
    assert (str(shape), shape.size, shape.gates) == ("rif(udm(*,*),*)", 3, 2)
    single = ns.Tree.parse("a")
    assert (single.gate, single.inputs, single.dual(), single.pretty()) == (None, (), single, "a")


@given(strategies.trees())
def test_a_tree_is_its_gate_over_its_inputs(tree):
    assert ns.Tree(tree.gate or "rif", tree.inputs or [tree]) == tree


@given(strategies.trees())
def test_dual(tree):
    swapped = tree.fold(str, lambda gate, inputs: (oracles.OPPOSITE[gate], inputs))
    assert tree.dual() == ns.Tree.parse(oracles.text(swapped))


@given(strategies.trees(), st.data())
def test_restriction_keeps_each_pairs_gate(tree, data):
    kept = data.draw(st.sets(st.sampled_from(tree.causes), min_size=1))
    part = tree.restrict(kept)
    assert set(part.causes) == kept
    assert part == ns.Tree.parse(str(part))
    small, large = oracles.plain(part), oracles.plain(tree)
    for pair in combinations(kept, 2):
        assert oracles.meeting_gate(small, *pair) == oracles.meeting_gate(large, *pair)


@given(strategies.trees())
def test_networkx(tree):
    graph = tree.to_networkx()

    def read(node):
        if "gate" not in graph.nodes[node]:
            return node
        return graph.nodes[node]["gate"], frozenset(map(read, graph.predecessors(node)))

    assert nx.is_arborescence(graph.reverse())
    (output,) = (node for node, degree in graph.out_degree if degree == 0)
    assert read(output) == oracles.plain(tree)


# DendroPy takes a name that is just "(" for a bracket, even in quotes.
NEWICK_NAMES = [name.replace("(", "f(x)") for name in strategies.AWKWARD] + ["it's", "a:1", "[x]"]


@given(strategies.trees(names=st.sampled_from(NEWICK_NAMES)))
def test_dendropy_reads_our_newick(tree):
    def read(node):
        if node.is_leaf():
            return node.label
        return node.label, frozenset(map(read, node.child_nodes()))

    theirs = dendropy.Tree.get(data=tree.to_newick(), schema="newick", suppress_leaf_node_taxa=True)
    assert read(theirs.seed_node) == oracles.plain(tree)


def test_pretty():
    assert ns.Tree.parse('udm(rif(a, b), rif(c, "d e"))').pretty().splitlines() == [
        "udm",
        "├── rif",
        "│   ├── a",
        "│   └── b",
        "└── rif",
        "    ├── c",
        '    └── "d e"',
    ]


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
@pytest.mark.parametrize(
    "value", [EXAMPLE, EXAMPLE.shape, ns.Trees(["b", "a"]), ns.Pci.of(EXAMPLE)]
)
def test_pickling(value, protocol):
    again = pickle.loads(pickle.dumps(value, protocol))
    assert (again, hash(again)) == (value, hash(value))


def test_a_stored_pickle_opens():
    stored = b"cninand_sym.trees.tree\nTree.parse\n(Vrif(udm(c1,c3),c2)\ntR."
    assert pickle.loads(b"\x80\x04" + stored) == EXAMPLE


@pytest.mark.parametrize("name", ["causes", "labels", "gate", "shape", "anything"])
def test_immutable(name):
    with pytest.raises(AttributeError):
        setattr(EXAMPLE, name, None)


@pytest.mark.parametrize(("gates", "count"), [(("rif", "udm"), 999), (("udm",), 1)])
def test_a_thousand_causes_at_any_depth(gates, count):
    tree = ns.Tree.parse(oracles.chain_text(1000, gates))
    assert tree.shape.gates == count
    assert len({tree, ns.Tree.parse(str(tree)), copy.deepcopy(tree), tree.dual().dual()}) == 1
    assert pickle.loads(pickle.dumps(tree)) == tree == ns.Tree(tree.gate, tree.inputs)
    assert tree.restrict(tree.causes[1::2]).shape.gates == 1
    assert len(tree.pretty().splitlines()) == len(tree.to_networkx()) == 1000 + count
    assert tree.to_newick().count("(") == count
    assert tree in ns.Trees(1000)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ns.Tree("rif", []), "empty"),
        (lambda: ns.Tree("rif", "ab"), "list of the gate's inputs"),
        (lambda: ns.Tree("rif", ["a", 1]), "text as a cause's name"),
        (lambda: ns.Tree("rif", [EXAMPLE, "c3"]), "c3 is repeated"),
        (lambda: ns.Tree("xor", ["a", "b"]), "'xor' is not a gate"),
        (lambda: ns.Tree("rif(a, b)"), "use Tree.parse"),
        (lambda: EXAMPLE.restrict([]), "at least one cause"),
        (lambda: EXAMPLE.restrict("c1"), "list of causes"),
        (lambda: EXAMPLE.restrict(["c1", "c7"]), "'c7' is not one of the causes"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ns.InputError, match=message):
        call()
