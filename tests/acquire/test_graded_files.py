"""Graded variables, ranges and several experts, from files and data frames."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import ninand_sym as ns

PAIN = ns.Variable("pain", ["none", "mild", "severe"])
DOSE = ns.Variable("dose", ["none", "low", "high"])
COUNTS = {"none": (8, 2, 0), "low": (5, 3, 2), "high": (2, 2, 6)}
LONG = [(d, p, n) for d, row in COUNTS.items() for p, n in zip(PAIN.states, row, strict=True)]


def lines(header, rows):
    return " | ".join([header, *(",".join(map(str, row)) for row in rows)])


def wide(header, scale=1):
    return lines(header, [(dose, *(n * scale for n in row)) for dose, row in COUNTS.items()])


@pytest.fixture
def read(tmp_path):
    def run(*texts, **options):
        paths = [tmp_path / f"{name}.csv" for name in ("north", "south", "west")[: len(texts)]]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text.replace(" | ", "\n"), "utf-8")
        return ns.read_answers(paths, **options)

    return run


PAIN_NAMED = {"effect": "pain"}


@pytest.mark.parametrize(
    ("text", "options", "trials"),
    [
        (lines("dose,pain", [r[:2] for r in LONG[::-1] for _ in range(r[2])]), PAIN_NAMED, 10),
        (lines("dose,pain,count", LONG), PAIN_NAMED, 10),
        (
            lines("dose,pain,w", [(d, p, n / 4) for d, p, n in LONG]),
            PAIN_NAMED | {"weight": "w"},
            2.5,
        ),
        (lines("dose,pain,weight", [(d, p, f"{n}/10") for d, p, n in LONG]), PAIN_NAMED, 0),
        (lines("dose,pain,weight", [(d, p, n / 30) for d, p, n in LONG]), PAIN_NAMED, 100),
        (lines("dose,pain,probability", [(d, p, n / 10) for d, p, n in LONG]), PAIN_NAMED, 0),
        (wide("dose,pain=none,pain=mild,pain=severe"), {}, 10),
        (wide("dose,pain = none,pain = mild,pain = severe", 0.1), {}, 0),
        (wide("dose,pain_none,pain_mild,pain_severe", 0.25), PAIN_NAMED, 2.5),
        (wide("dose,none,mild,severe"), PAIN_NAMED, 10),
        (wide("dose,None,Mild,Severe"), {"states": {"pain": PAIN.states}}, 10),
        (
            "dose,pain=none,pain=mild,pain=severe | none,80%,20%, | "
            "low,1/2,,0.2 | high,.2,1 in 5,.6",
            {},
            0,
        ),
    ],
)
def test_every_layout_gives_the_same_answers(read, text, options, trials):
    answers = read(text, **options)
    assert (answers.variables, answers.effect) == ((DOSE,), PAIN)
    rows = np.argsort(answers.ranks[:, 0])
    assert answers.distributions[rows] * 10 == pytest.approx(np.array(list(COUNTS.values())))
    assert answers.trials == pytest.approx(trials)
    assert ns.identify(answers).fits


@given(st.lists(st.tuples(*[st.sampled_from([-1, 0, 2.5, 10])] * 2, st.integers(1, 3)), min_size=1))
def test_cases_are_tallied_with_numbers_in_order_of_size(more):
    cases = [(10, 10, 1), (2.5, 0, 2), (0, 2.5, 3), (-1, -1, 3), (-1, -1, 1), *more]
    answers = ns.read_answers(pd.DataFrame(cases * 2, columns=["b", "a", "effect"]))
    a, b = answers.variables
    assert a.order == b.order == (-1, 0, 2.5, 10)
    found = {}
    for (i, j), shares, n in zip(answers.ranks, answers.distributions, answers.trials, strict=True):
        for level, share in zip(answers.effect.order, shares, strict=True):
            found[b.order[j], a.order[i], level] = round(share * n)
    assert Counter(found) == Counter(cases * 2)


def test_the_model_has_the_files_own_words_and_a_plain_file_none(read):
    worded = read("smoker,x,ill | Yes,+,no | Yes,-,yes | No,+,no | yes,+,yes", effect="ill")
    assert worded.variables == (ns.Variable("smoker", ["No", "yes"]), ns.Variable("x"))
    assert ns.identify(worded).model.effect == ns.Variable("ill", ["no", "yes"])
    plain = ns.identify(read("a,e,effect | 1,0,1 | 0,true,0 | 1,1,1"))
    assert plain.model.to_dict()["version"] == 1
    named = read(
        "dose,probability | 0,0 | 1,0.4 | 2,0.7", states={"dose": DOSE.states}, effect="ill"
    )
    assert (named.variables, named.effect.name) == ((DOSE,), "ill")


def test_an_inactive_state_that_is_not_evident_is_chosen():
    site = ns.Variable("site", ["arm", "back", "leg"], order=["leg", "arm", "back"])
    p = {"site": {"arm": 0.5, "back": 0.8}, "a": 0.6}
    true = ns.Model(ns.Tree.parse("udm(site,a)"), p, variables=[site])
    found = ns.identify(ns.cpt_table(true))
    assert (found.model.tree, found.model.variables["site"]) == (true.tree, site)


def test_a_frames_ordered_categories_give_the_order():
    grades = pd.Categorical(list("BACA"), ["D", "C", "B", "A"], ordered=True)
    answers = ns.read_answers(pd.DataFrame({"a": [0, 1, 0, 1], "effect": grades}))
    assert answers.effect.order == ("C", "B", "A")


@pytest.mark.parametrize("ending", ["csv", "txt", "parquet"])
def test_a_graded_cpt_reads_back(tmp_path, ending):
    true = ns.Model(
        ns.Tree.parse("rif(udm(dose, smoking), b)"),
        {
            "dose": {"low": [0.1, 0.3, 0.6], "high": [0.5, 0.3, 0.2]},
            "smoking": [0.2, 0.4, 0.4],
            "b": [0.15, 0.1, 0.75],
        },
        effect=ns.Variable("pain", PAIN.states[::-1], PAIN.order),
        variables=[DOSE, ns.Variable("smoking", ["yes", "no"], order=["no", "yes"])],
    )
    ns.cpt_table(true).write(path := tmp_path / f"cpt.{ending}")
    model = ns.identify(ns.read_answers(path)).model
    assert (model.tree, model.effect, model.variables) == (true.tree, true.effect, true.variables)
    assert model.distributions() == pytest.approx(true.distributions())


AGES = [(20 + i % 40, i % 2, i % 3 % 2) for i in range(200)]
SHARES = [(a, p, n / 10) for a in (0, 1) for _, p, n in LONG[3:6]]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (lines("age,a,effect", AGES), {}, "column 'age': it has more than 12 different values"),
        (lines("id,a,effect", [(f"p{i}", i % 2, 1) for i in range(6)]), {}, "value in every row"),
        (
            lines("a,effect,k", [(1, 1, 5), (1, 0, 5), (0, 1, 9), (0, 0, 30)]),
            {},
            "in 'k' could say",
        ),
        ("a,probability,n | 0,0.1,30 | 1,0.8,40", {}, "in 'n' could say"),
        ("a,ill | 0,12 | 1,30", {"effect": "ill"}, "or effects with trials"),
        ("a,effect | 0,0.2 | 1,0.7", {}, "name it probability"),
        ("a,effect | no,1 | yes,0 | yse,1", {}, "row 4, column 'a': 'yse' does not go with"),
        ("a,effect | none,1 | low,0 | ?,1", {}, r"row 4, column 'a': '\?' does not go with"),
        ("a,effect | low,1 | high,0 | low.,1", {}, "row 4, column 'a': 'low.' does not go with"),
        ("a,x=0,x=1 | 1,5,3", {"states": {"z": ["u", "v"]}}, "no column 'z'"),
        ("a,sex,effect | 0,M,0 | 1,M,1", {}, "column 'sex': it is 'M' in every row"),
        ("a,effect | 0,mild | 1,mild", {}, "'mild' in every row"),
        ("a,effect | 0,red | 1,blue", {}, "do not tell their order.* with states="),
        ("a,x=red,x=blue | 1,0.5,0.5", {}, "do not tell their order"),
        ("a,effect | 0,none | 1,mild", {"states": {"effect": PAIN.states}}, "'severe' in no case"),
        ("dose,effect | none,0 | low,1", {"states": {"dose": DOSE.states}}, "'high' of dose"),
        ("dose,effect | high,0 | low,1", {"states": {"dose": DOSE.states}}, "'none' of dose"),
        ("dose,effect | none,0 | lo,1", {"states": {"dose": DOSE.states}}, "'lo' is none of its"),
        ("a,none,mild,severe | 1,0.5,0.3,0.3", {}, "row 2: the levels add up to 1.1, not to 1"),
        ("a,none,mild,severe | 0,0.5,0.3,0.2 | 1,50,30,20", {}, "row 3, column 'none'"),
        ("a,none,mild,severe,trials | 1,5,3,1,10", {}, "add up to 9, but the trials are 10"),
        ("a,pain=none,pain=mild | 1,5,3", {"states": {"pain": PAIN.states}}, "but the states of"),
        ("a,x=0,x=1,y=0,y=1 | 1,1,0,1,0", {}, "'x' and 'y' could each be the effect"),
        ("a,probability | 1,0.5", {"states": {"e": PAIN.states}}, "give each a column"),
        (lines("a,pain,probability", SHARES), {}, "column 'pain': .* with effect="),
        ("a,probability | 1,80-60%", {}, "runs downwards"),
        ("a,probability | 1,60-80", {}, "has an end that is more than 1"),
        ("a,probability | 1,3 in 2", {}, "counts 3 out of only 2"),
    ],
)
def test_bad_tables(read, text, options, message):
    with pytest.raises(ns.InputError, match=message):
        read(text, **options)


@pytest.mark.parametrize("cell", ["60-80%", "60% \N{EN DASH} 80%", "0.6 to 0.8"])
def test_a_range_is_a_95_percent_interval(read, cell):
    answers = read(f"a,b,probability | 1,0,{cell} | 0,1,1 in 1000")
    assert answers.probabilities.tolist() == pytest.approx([0.7, 0.001])
    trials = int(answers.trials[0])
    interval = binomtest(round(0.7 * trials), trials).proportion_ci(method="wilson")
    assert interval.high - interval.low == pytest.approx(0.2, abs=0.005)


def test_the_widest_range_of_a_distribution_sets_its_trials(read):
    answers = read("a,none,mild,severe | 1,60-80%,19-21%,")
    assert answers.distributions[0] == pytest.approx([0.7, 0.2, 0.1])
    assert answers.trials.tolist() == [79]


NORTH = "a,b,probability | 1,0,0.8 | 0,1,0.5 | 1,1,0.9"
SOUTH = "B,A,probability | 1,0,0.52 | 1,1,0.4"


def test_experts_are_pooled_and_named_where_they_disagree(read):
    rows = "North,1,0,0.8 | north,0,1,0.5 | North,1,1,0.9 | south,0,1,0.52 | south,1,1,0.4"
    for answers in read(NORTH, SOUTH), read(f"Expert,a,b,probability | {rows}"):
        assert answers.probabilities == pytest.approx([0.8, 0.51, 0.65])
        assert answers.cases(100).tolist() == [100, 200, 4]
        assert answers.cases(20)[:2].tolist() == [20, 40]
        report = str(ns.identify(answers)).lower()
        assert "they disagree on {a, b}: north 0.9 and south 0.4." in report
        assert report.count("disagree") == 1


@pytest.mark.parametrize(("trials", "disputes"), [(3, 0), (20, 1), (20_000, 2)])
def test_the_usual_trials_count_in_pooling_as_if_they_were_stated(read, trials, disputes):
    def stated(text):
        header, *rows = text.split(" | ")
        return " | ".join([f"{header},trials", *(f"{row},{trials}" for row in rows)])

    west = "a,b,probability,trials | 1,0,0.81,50"
    found = ns.identify(read(NORTH, SOUTH, west), "pci", trials=trials)
    same = ns.identify(read(stated(NORTH), stated(SOUTH), west), "pci")
    assert found.answers.notes == same.answers.notes
    assert sum("disagree" in note for note in found.notes) == disputes
    assert found.rows == same.rows


def test_the_usual_trials_give_the_size_of_a_sample_of_shares(read):
    answers = read("a,effect,proportion | 0,0,0.7 | 0,1,0.05 | 1,0,0.05 | 1,1,0.2")
    assert answers.trials == pytest.approx([150, 50])
    assert ns.identify(answers, trials=1000).answers.trials == pytest.approx([1500, 500])


def test_experts_who_believe_the_same_are_seldom_said_to_disagree():
    rng, sets = np.random.default_rng(0), {"a": [1, 0, 1], "b": [0, 1, 1]}

    def expert():
        return pd.DataFrame({**sets, "probability": rng.binomial(100, [0.8, 0.5, 0.4]) / 100})

    notes = [ns.read_answers([expert(), expert(), expert()]).notes[1] for _ in range(60)]
    assert sum("disagree" in note for note in notes) <= 7


def test_each_file_may_lack_some_states():
    north = pd.DataFrame({"dose": [0, 1, 1], "effect": ["none", "mild", "none"]})
    south = pd.DataFrame({"dose": [1, 2, 2], "effect": ["none", "severe", "severe"]})
    answers = ns.identify({"north": north, "south": south}).answers
    assert (answers.variables[0].order, answers.effect.order) == ((0, 1, 2), PAIN.order)
    assert (answers.trials.tolist(), answers.sampled) == ([1, 3, 2], True)


def test_files_about_other_things_are_refused(read, tmp_path):
    with pytest.raises(ns.InputError, match=r"south.csv: it lacks the cause 'b', which .*north"):
        read(NORTH, "a,probability | 1,0.5")
    with pytest.raises(ns.InputError, match=r"south.csv, row 3: \{a\} has two different"):
        read(NORTH, "a,b,probability | 1,0,0.5 | 1,0,0.6")
    with pytest.raises(ns.InputError, match="given twice"):
        ns.read_answers([tmp_path / "north.csv"] * 2)
