from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy.parsing.sympy_parser import parse_expr

import ninand_sym as ns
from ninand_sym.symbolic.symbols import cause_of, symbol_name
from tests import oracles, strategies

RESERVED = ["E", "I", "S", "N", "beta", "lambda"]
MARKED = [
    "A B",
    "A_B",
    "50%_x",
    "a&b",
    "<x>",
    "$y$",
    "\\end{x}",
    "a^b~#'\"|",
    "Übel",
    "TNF-β≥λΔ₂",
    "",
    "a\nb",
]


def read(text, tree):
    return parse_expr(text, {symbol.name: symbol for symbol in ns.parameters(tree).values()})


@settings(max_examples=25)
@given(strategies.models(max_size=4), st.booleans())
def test_formulas_agree_with_the_definition(model, expand):
    tree, p = model.tree, ns.parameters(model.tree)
    leak = () if model.leak is None else (model.leak,)
    table = ns.formulas(tree, expand=expand, leak=model.leak)
    texts = ns.formulas(tree, expand=expand, leak=model.leak, form="text")
    assert list(table) == list(texts) == oracles.active_sets(model.causes)
    for active, found in table.items():
        assert sympy.expand(found - oracles.probability(oracles.plain(tree), p, active + leak)) == 0
        assert read(texts[active], tree) == found
        assert ns.formula(tree, active, expand=expand, leak=model.leak) == found


@pytest.mark.parametrize("seed", range(4))
def test_expanded_formulas_are_in_sympys_own_form(seed):
    tree = ns.Trees(["c9", "c10", "B", "a b", "é", "Z", "_"]).sample(rng=seed)
    expanded = {active: sympy.expand(each) for active, each in ns.formulas(tree).items()}
    assert ns.formulas(tree, expand=True) == expanded


@pytest.mark.parametrize("expand", [False, True])
def test_a_leak_may_be_a_number(expand):
    tree = ns.Tree.parse("udm(a, b)")
    a, b = ns.parameters(tree).values()
    expected = sympy.Rational(1, 5) + 4 * a * b / 5
    found = ns.formula(tree, leak=Fraction(1, 5), expand=expand)
    assert (found if expand else found.expand()) == expected
    text = ns.formula(tree, leak=Fraction(1, 5), expand=expand, form="text")
    assert read(text, tree).expand() == expected


@pytest.mark.parametrize(("leak", "text"), [(0.7, "0.7 + 0.3*p_a*p_b"), (0, "p_a*p_b"), (1, "1")])
def test_expanded_text_collects_a_leak(leak, text):
    assert ns.formula(ns.Tree.parse("udm(a, b)"), leak=leak, expand=True, form="text") == text


def test_long_fractions_and_near_certainty_print_truly():
    tree = ns.Tree("udm", oracles.names(300))
    model = ns.Model(tree, dict.fromkeys(tree.causes, Fraction(1, 10**15)))
    for shown in ns.explain(model), ns.cpt_table(model, tree.causes):
        assert str(shown).endswith(" 1/1" + "0" * 4500)
    nearly = ns.Model(ns.Tree.parse("rif(a, b)"), {"a": 0.9999, "b": 0.999})
    assert str(ns.explain(nearly)).endswith("1 - 1e-07 = 0.9999999")


@pytest.mark.parametrize("names", [RESERVED, MARKED])
def test_any_name_gives_a_plain_symbol_that_sympy_reads_back(names):
    tree = ns.Trees(names).sample(rng=1)
    formula = ns.formula(tree)
    assert [type(symbol) for symbol in formula.free_symbols] == [sympy.Symbol] * len(names)
    assert read(ns.formula(tree, form="text"), tree) == formula
    assert read(str(formula), tree).expand() == formula.expand()


@settings(max_examples=500)
@given(st.text() | st.text("_ a2f%"))
def test_a_symbol_names_one_cause(name):
    symbol = symbol_name(name)
    assert cause_of(symbol) == name
    assert compile(symbol, "", "eval").co_names == (symbol,)


def test_latex_is_as_an_author_would_type_it():
    p, q = sympy.symbols("p q")
    tree = ns.Tree.parse("rif(udm(c1, c10), a)")
    assert [ns.latex(each) for each in (1 - p * q, q - 1, -p - q)] == [
        "1 - p q",
        "q - 1",
        "- p - q",
    ]
    assert ns.formula(tree, form="latex") == "1 - (1 - p_{c_1} p_{c_{10}}) (1 - p_a)"
    assert ns.latex(ns.formula(tree, expand=True)) == (
        "p_a + p_{c_1} p_{c_{10}} - p_a p_{c_1} p_{c_{10}}"
    )


def test_a_number_is_a_plain_subscript():
    assert ns.latex(sympy.Symbol("p_1") * sympy.Symbol("p_12")) == "p_1 p_{12}"


def test_latex_compiles(compile_latex):
    tree = ns.Trees(MARKED).sample(rng=0)
    model = ns.Model(tree, dict.fromkeys(MARKED, 1e-5))
    displays = [
        ns.formula(tree, leak=Fraction(1, 3), form="latex"),
        ns.formula(tree, MARKED[:4], expand=True, leak=1e-5, form="latex"),
        ns.latex(ns.formula(tree)),
        ns.latex(ns.formula(ns.Tree.parse("rif(a, c10)")) * sympy.Symbol("theta1")),
        *ns.sensitivity(tree, form="latex").values(),
        ns.explain(tree).latex(),
        ns.explain(model).latex(),
    ]
    assert r"p_{\mathrm{50\%\_x}}" in displays[0]
    assert r"p_{\mathrm{A\ B}}" in displays[2]
    tables = [ns.cpt_table(each, MARKED, sensitivity=True) for each in (tree, model)]
    tables += [ns.lookup_table(kind, 3) for kind in ("trees", "shapes", "counts", "formulas")]
    tabulars = ["".join(table.pieces("latex")) for table in tables]
    compile_latex("\n\n".join([*(rf"\[{each}\]" for each in displays), *tabulars]))
    with pytest.raises(AssertionError):
        compile_latex(r"\[p_{a&b}\]")


@settings(max_examples=25)
@given(strategies.trees(max_size=5), st.data())
def test_sensitivity_is_the_derivative(tree, data):
    active = data.draw(st.sets(st.sampled_from(tree.causes)))
    formula, texts = ns.formula(tree, active), ns.sensitivity(tree, active, form="text")
    for name, slope in ns.sensitivity(tree, active).items():
        assert sympy.expand(slope - formula.diff(ns.parameters(tree)[name])) == 0
        assert sympy.expand(slope - read(texts[name], tree)) == 0


@settings(max_examples=15)
@given(strategies.models(max_size=4), st.booleans())
def test_a_models_formulas_give_its_numbers(model, expand):
    values = {symbol: model.probabilities[c] for c, symbol in ns.parameters(model).items()}
    table = ns.formulas(model, expand=expand)
    assert [each.subs(values) for each in table.values()] == model.cpt().ravel().tolist()
    assert ns.formula(model, [], expand=expand) == table[()]
    slopes = ns.sensitivity(model, model.causes)
    assert {name: each.subs(values) for name, each in slopes.items()} == model.sensitivity()


@pytest.mark.parametrize(
    "call", [ns.formula, ns.formulas, ns.sensitivity, ns.explain, ns.cpt_table]
)
def test_a_model_takes_no_second_leak(call, paper_model):
    with pytest.raises(ns.InputError, match="a model has its own leak"):
        call(paper_model, leak=0.1)
    with pytest.raises(ns.InputError, match="expected a Tree or a Model"):
        call("rif(a,b)")


def test_a_wide_dual_gate_stays_short():
    tree = ns.Tree("rif", oracles.names(60))
    assert len(str(ns.formula(tree))) < 5000
    assert len(ns.formula(tree, form="text")) < 5000
    with pytest.raises(ns.InputError, match=f"{2**60 - 1} terms"):
        ns.formula(tree, expand=True)


def test_depth_is_limited_only_for_sympy():
    deepest = ns.formula(ns.Tree.parse(oracles.chain_text(65)))
    assert str(deepest).count("p_") == ns.latex(deepest).count("p_") == 65
    chain = ns.Tree.parse(oracles.chain_text(1001))
    assert ns.formula(chain, form="text").count("p_") == 1001
    assert len(ns.formula(chain, ["c1", "c500"]).free_symbols) == 2
    for call in (ns.formula, ns.sensitivity):
        with pytest.raises(ns.InputError, match="999 gates deep"):
            call(chain, chain.causes[1:])


def test_whole_tables_have_limits():
    assert len(ns.formulas(ns.Trees(14).sample(rng=0), form="text")) == 2**14
    with pytest.raises(ns.InputError, match="limit for it is 16"):
        ns.formulas(ns.Trees(40).sample(rng=0))
    with pytest.raises(ns.InputError, match="form= must be"):
        ns.formula(ns.Tree.parse("a"), form="html")


def test_the_papers_worked_example(paper_model):
    direct, dual = ns.explain(paper_model).steps
    assert (direct.gate, *direct.output) == ("udm", ("c1", "c3"), pytest.approx(0.595))
    assert (dual.gate, dual.failure) == ("rif", pytest.approx(0.081))
    assert "= (1 - 0.595) * (1 - 0.8) = 0.081" in str(ns.explain(paper_model))


@given(strategies.models(max_size=6), st.data())
def test_each_step_is_an_entry_of_the_table(model, data):
    active = data.draw(st.sets(st.sampled_from(model.tree.causes)))
    explanation = ns.explain(model, active)
    assert explanation.result.probability == model.probability(active)
    for step in explanation.steps:
        value = ns.Model(model.tree, model.probabilities).probability(step.output.causes)
        assert (step.output.probability, step.failure) == (value, 1 - value)
