import pytest
from hypothesis import given
from hypothesis import strategies as st

import ninand_sym as ns
from tests import oracles, strategies


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("a", "a"),
        ("rif(c2, udm(c3, c1))", "rif(udm(c1,c3),c2)"),
        (" DUAL ( b ,\n Direct(d,c), a )\r\n", "rif(udm(c,d),a,b)"),
        ('udm("high BP", c10, c9)', 'udm(c9,c10,"high BP")'),
        ("rif(c1, c01, c001, C2)", "rif(C2,c001,c01,c1)"),
        ("rif(udm(rif(a, b)), c)", "rif(a,b,c)"),
        ("rif(udm(c10,c11), udm(c9,c12))", "rif(udm(c9,c12),udm(c10,c11))"),
        ("rif(udm(a,b,c), udm(rif(x,y),z))", "rif(udm(rif(x,y),z),udm(a,b,c))"),
        (r'rif(rif, "udm", "\u00dc", "a\nb")', r'rif("a\nb",rif,udm,Ü)'),
    ],
)
def test_canonical_text(text, printed):
    assert str(ns.Tree.parse(text)) == printed


@pytest.mark.parametrize("name", [*strategies.AWKWARD, "", "\\", "\ud800", "\x1b[0m", "9" * 5000])
def test_any_name_round_trips(name):
    tree = ns.Tree("udm", [name, ns.Tree("rif", ["x", "y"])])
    again = ns.Tree.parse(str(tree).encode().decode())
    assert again == tree
    assert set(again.causes) == {name, "x", "y"}


@given(strategies.plain_trees())
def test_parsing_reduces_as_in_definition_2(plain):
    tree = ns.Tree.parse(oracles.text(plain))
    assert oracles.plain(tree) == oracles.reduced(plain)
    assert ns.Tree.parse(str(tree)) == tree


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rif(a, udm(b, c)", "position 4: unbalanced"),
        ("rif(a, udm(", "position 11: unbalanced"),
        ("rif(a, b))", "position 10: unbalanced"),
        ('rif(a, "b)', "position 8: unbalanced.*quote"),
        ('rif(a, udm(b, "a"))', "position 15: the cause a, first seen at .*5, is repeated"),
        ("rif(a, udm( ))", r"position 8: the gate udm\(\) is empty"),
        ("rif(a,,b)", "position 7: expected a cause"),
        ("rif(a,)", "position 7: expected a cause"),
        ("(a,b)", "position 1: expected a cause"),
        ("rif(high BP, a)", "position 10: .*double quotes"),
        ("rif(a-b, c)", "position 5: .*'a-b'.*double quotes"),
        ("rif(0, c)", "position 5: .*double quotes"),
        ("and(a, b)", "position 1: 'and' is not a gate"),
        ("rif(a, b), c", "position 10: expected the end"),
        (r'rif("a\q", b)', "position 5: .*escape"),
        (" \n", "empty"),
        (None, "expected a tree's text"),
    ],
)
def test_bad_text_names_the_cause_and_the_place(text, message):
    with pytest.raises(ns.InputError, match=message):
        ns.Tree.parse(text)


@given(strategies.plain_trees())
def test_a_shape_is_read_like_a_tree(plain):
    def stars(node):
        return "*" if isinstance(node, str) else f"{node[0]}({', '.join(map(stars, node[1]))})"

    assert ns.Shape(stars(plain)) == ns.Tree.parse(oracles.text(plain)).shape


@pytest.mark.parametrize(("text", "position"), [("***", 1), ("rif(*, a)", 8), ("rif(*, *", 4)])
def test_a_bad_shape(text, position):
    with pytest.raises(ns.InputError, match=f"position {position}:"):
        ns.Shape(text)


def test_an_error_points_at_its_place():
    with pytest.raises(ns.InputError) as caught:
        ns.Tree.parse(oracles.chain_text(500).replace("c300", "c7"))
    _, excerpt, pointer = str(caught.value).splitlines()
    assert excerpt[pointer.index("^") :].startswith("c7),c301")


@given(st.lists(st.sampled_from(["rif(", "udm(", "(", ")", ",", '"', "\\", " ", "a", "b", "1"])))
def test_any_text_is_a_tree_or_an_input_error(pieces):
    try:
        tree = ns.Tree.parse("".join(pieces))
    except ns.InputError:
        return
    assert ns.Tree.parse(str(tree)) == tree


def test_the_limit_on_causes():
    assert len(ns.Tree.parse(oracles.chain_text(10_000)).causes) == 10_000
    with pytest.raises(ns.InputError, match="more than 10,000 causes"):
        ns.Tree.parse(oracles.chain_text(10_001))
