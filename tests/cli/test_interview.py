import json
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pytest

import ninand_sym as ns

NAMES = ("--effect", "cancer", "--causes", "smoking, asbestos")


@pytest.fixture
def interview(typed):
    return partial(typed, "interview")


def answers():
    return [turn.probability for turn in ns.Transcript.resume("interview.csv").interview.turns]


def test_a_new_user_ends_with_a_model(interview, ninand):
    typed = ["", "cancer", "a, a", "smoking, asbestos", "0", "80", "50%", "90", "", "x.y", "m.json"]
    run = interview(typed)
    assert run.status == 0
    assert "1. Of 100 cases with none of these causes present, how many show cancer?" in run.err
    assert "Of 100 cases with only smoking present, how many show cancer?" in run.err
    assert "That is enough" in run.err
    assert run.out.splitlines()[:3] == ninand("identify", "interview.csv").out.splitlines()[:3]
    assert run.out.startswith(f"Tree: {ns.Model.load('m.json').tree}\n")


def test_unclear_entries_are_asked_again(interview):
    run = interview(["0.5", "", "101", "half", "5", "72%", "1"], *NAMES)
    assert "could mean" in run.err
    assert answers() == [0.05, 0.72, 0.01]


def test_skip_and_back(interview):
    run = interview(["back", "SKIP", "10", "20", "back", "back", "100", "skip"], *NAMES)
    assert "no answer to take back" in run.err
    assert "cancer is taken never to occur" in run.err
    assert answers() == [None, 1, None]


def test_ctrl_c_and_end_of_input_lose_nothing(interview):
    assert interview(["0", "^C"], *NAMES, "--trials", 50, "-o", "m.json").status == 130
    assert [path.name for path in Path().iterdir()] == ["interview.csv"]
    ended = interview([])
    assert ended.status == 2
    assert "2. Of 50 cases" in ended.err
    assert "there is no model yet" in ended.err
    run = interview(["40", "25", "45"], "--format", "json", "-o", "net.bif")
    assert answers() == [0, 0.8, 0.5, 0.9]
    assert json.loads(run.out)["tree"] == "rif(asbestos,smoking)"
    assert "variable cancer" in Path("net.bif").read_text()


def test_ctrl_c_while_it_thinks_keeps_the_last_answer(interview, monkeypatch):
    def ask(self, real=ns.Interview.ask):
        if "smoking" in self.causes and len(self.turns) == 2:
            raise KeyboardInterrupt
        return real(self)

    monkeypatch.setattr(ns.Interview, "ask", ask)
    assert interview(["0", "80"], *NAMES).status == 130
    assert answers() == [0, 0.8]


def test_a_slow_start_is_not_blamed_on_compiling(interview, monkeypatch):
    """Only the compiler knows whether it is at work."""

    def expired(_, call, arguments):
        return Mock(start=partial(call, *arguments))

    monkeypatch.setattr("ninand_sym.cli.dialogues.interview.Timer", expired)
    assert "Getting ready...\n" in interview(["0"], *NAMES).err


def test_answers_that_fit_no_tree_get_no_confidence(interview):
    run = interview(["0", "5", "5", "90"], *NAMES, "--format", "json")
    assert "No tree was found that fits" in run.err
    assert "enough" not in run.err
    assert json.loads(run.out)["confidence"] is None


def test_one_cause_with_a_leak(interview):
    run = interview(["20", "60"], "--effect", "e", "--causes", "a", "--format", "json")
    assert json.loads(run.out)["probabilities"] == pytest.approx({"a": 0.5, "leak": 0.2}, abs=1e-3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["other.csv", "--force"], "not an interview's file"),
        (["--effect", "rain"], "holds an interview about cancer"),
        (["--causes", "smoking"], "holds an interview about cancer"),
        (["--trials", 20], "has 100 trials"),
        (["-o", "other.csv"], "already exists"),
        (["-o", "interview.csv", "--force"], "no output replaces"),
        (["new.xlsx"], "does not end in .csv"),
        (["new.csv", "--trials", 0], "at least 1"),
        (["new.csv", "--causes", "a,trials"], "would not read back"),
        (["new.csv", "--effect", "e", "--causes", "high BP", "-o", "n.bif"], "BIF cannot hold"),
        (["-o", "n.bif", "--prior", "z=0.2"], "'z' is not one of the causes"),
        (["new.csv", *NAMES, "--states", "z=a,b"], "'z' is not one of the variables"),
        (["-o", "v.xlsx", "--format", "json"], "disagrees with --format"),
        (["new.csv"], "the input ended"),
    ],
)
def test_refusals_touch_no_file(interview, arguments, message):
    interview(["0"], *NAMES)
    Path("other.csv").write_text("a,probability\n1,0.5\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    run = interview([], *arguments)
    assert run.status == 2
    assert message in run.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_ranges_and_odds(interview):
    interview(["1 in 1000", "80-60", "60-80%", "10 to 30"], *NAMES)
    turns = ns.Transcript.resume("interview.csv").interview.turns
    assert [turn.probability for turn in turns] == pytest.approx([0.001, 0.7, 0.2])
    assert [turn.trials for turn in turns] == [10_000, 79, 58]


def test_a_graded_interview(interview, ninand):
    states = ["--states", "dose=none,low,high", "--states", "pain=none,mild,severe"]
    typed = ["100 0 0", "50 50", "50 40 30", "20,30,50", "back", "1/5 30% 50"]
    run = interview(typed, "--effect", "pain", "--causes", "dose", *states, "--trials", 100)
    assert "with no cause present, how many have pain = none, mild and severe?" in run.err
    for said in "type 3 answers", "add up to 120 cases", "Took back 20%, 30% and 50%", "no model":
        assert said in run.err
    assert "drop --states" in interview([], "--states", "dose=no,yes").err
    run = interview(["20 30 50"], "-o", "n.bif", "-o", "r.html")
    assert "{ none, mild, severe }" in Path("n.bif").read_text()
    assert run.out == ninand("identify", "interview.csv").out


def test_states_name_those_of_a_binary_interview_in_a_network(interview):
    interview(["0", "80", "50", "90"], *NAMES)
    assert interview([], "--states", "smoking=never,daily", "-o", "n.bif").status == 0
    assert "{ never, daily }" in Path("n.bif").read_text()
