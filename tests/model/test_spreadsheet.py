import numpy as np
import pytest

import ninand_sym as ns

TREE = ns.Tree.parse("udm(dose, smoking)")
SHEET = """cause,state,pain=severe,pain=mild,pain=none,notes
dose,high,0.5,0.3,0.2,from a trial
,low,10%,30%,60%,
,none,,,,
smoking,yes,1/5,2/5,2/5,
smoking,no,0,0,1,
other,always,0,0.1,0.9,
"""


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "pain.csv").write_text(SHEET)
    return path


def test_a_sheet_gives_the_variables_as_listed(path):
    model = ns.read_model(path, TREE)
    assert (model.leak, model.effect.order) == ("other", ("none", "mild", "severe"))
    assert model.variables["dose"].states == ("high", "low", "none")
    assert model.distributions()[0, 0] == pytest.approx([0.1, 0.432, 0.468])


def test_a_binary_sheet_is_a_binary_model(path):
    path.write_text("cause,probability\ndose,0.5\nsmoking,20%\n")
    assert ns.read_model(path, TREE) == ns.Model(TREE, {"dose": 0.5, "smoking": 0.2})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("10%", "20%", "row 3: the distribution of dose low sums to 1.1"),
        ("30%", "", "row 3, column 'pain=mild': an empty cell"),
        (",low", ",high", "row 3: the state 'high' of dose is repeated"),
        (",none,,,,\n", "", "dose needs one row with no numbers"),
        ("always", "yes", "row 7: 'other' is not one of the causes"),
        ("notes", "weight", "one for each level"),
    ],
)
def test_a_fault_is_placed(path, old, new, message):
    path.write_text(SHEET.replace(old, new))
    with pytest.raises(ns.InputError, match=message):
        ns.read_model(path, TREE)


def test_the_commands_take_a_sheet_and_its_model(ninand, path):
    saved, picture = path.with_name("pain.json"), path.with_name("pain.svg")
    ninand("cpt", str(TREE), "--probabilities", str(path), "--save", str(saved))
    row = ("--active", "dose=low,smoking", "--format", "csv")
    assert ninand("cpt", str(saved), "--exact", *row).out.splitlines() == [
        "dose,smoking,pain=severe,pain=mild,pain=none",
        '"low","yes","1/50","37/125","171/250"',
    ]
    changed = ("--p", "dose=low=0.5:0.5:0", "--symbol", "smoking", "--at-least", "severe")
    mixed = ninand("cpt", str(saved), *changed, "--expand", *row).out
    assert mixed.endswith('"0.5*p__smoking_severe"\n')
    ninand("draw", str(saved), "-o", str(picture))
    assert "low: 0.1, 0.3, 0.6" in picture.read_text()
    assert "P(pain &gt; none | all highest) = 0.532" in picture.read_text()


JOINT = """cause;state;probability
habits;{dose=low};0.1
;{ dose = high };0.2
;{age>=50};0.3
;{age>=50, dose=low};0.4
;{dose=high,"age>=50"};0.9
dose;high;
;low;
;none;
c;;0.5
"""


@pytest.mark.parametrize("leak", [0, 0.25])
def test_a_group_has_a_row_for_each_combination(path, leak):
    path.write_text(JOINT + f"habits;{{}};{leak or ''}\n")
    model = ns.read_model(path, ns.Tree.parse("rif(habits, c)"))
    assert (model.causes, model.leak) == (("age>=50", "c", "dose"), "habits" if leak else None)
    alone = np.array([[0.2, 0.1, leak], [0.9, 0.4, 0.3]])
    assert model.cpt() == pytest.approx(np.stack([alone, 1 - (1 - alone) / 2], axis=1))


def test_a_group_of_plain_causes_needs_no_more_rows(ninand, path):
    path.write_text('cause,state,probability\ng,{a},0.1\ng,{b},0.2\ng,"{b, a}",0.9\n')
    assert ninand("cpt", "g", "--probabilities", path, "--save", "m.json").status == 0
    joint = ns.Joint(["a", "b"], {("a",): 0.1, ("b",): 0.2, ("a", "b"): 0.9})
    assert ns.Model.load("m.json") == ns.Model(ns.Tree.parse("g"), {"g": joint})


PAIR = 'cause,state,probability\ng,{a},0.1\ng,{b},0.2\ng,"{a, b}",0.9\n'


def test_a_group_may_have_a_row_for_its_inactive_state(path):
    path.write_text(PAIR + "g,none,\n")
    assert ns.read_model(path, ns.Tree.parse("g")).cpt().tolist() == [[0, 0.2], [0.1, 0.9]]


@pytest.mark.parametrize("states", [("treated", "placebo"), ("placebo", "treated")])
def test_a_members_states_may_be_listed_in_any_order(path, states):
    listing = "a,{},\na,{},\n".format(*states)
    path.write_text(PAIR + listing)
    with pytest.raises(ns.InputError, match="row 5: it is not evident which state of a is active"):
        ns.read_model(path, ns.Tree.parse("g"))
    path.write_text(PAIR.replace("{a", "{a=treated") + listing)
    model = ns.read_model(path, ns.Tree.parse("g"))
    assert [model.probability({"a": state}) for state in ("placebo", "treated")] == [0, 0.1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{dose=low}", "dose=low", "row 2: the rest of this group has braces"),
        ("{dose=low}", "{dose}", "row 2: dose needs a state, as in dose=high"),
        ("{dose=low}", "{dose=lwo}", "row 2: dose has no state 'lwo'"),
        ("{dose=low}", "{dose=low, dose=high}", "row 2: .* names a cause twice"),
        ("{dose=low}", "{dose=high}", "row 3: the combination .* is repeated"),
        ("{age>=50};0.3", "{age>=50};", "the combination .* of habits has no probability"),
        (";low;", ";low;0.5", "row 7: dose is in a group"),
        ("dose;high;\n;low;\n;none;\n", "", "row 2: list the states of dose"),
    ],
)
def test_a_fault_in_a_group_is_placed(path, old, new, message):
    path.write_text(JOINT.replace(old, new))
    with pytest.raises(ns.InputError, match=message):
        ns.read_model(path, ns.Tree.parse("rif(habits, c)"))
