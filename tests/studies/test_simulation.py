import json
from dataclasses import replace
from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np
import pytest

import ninand_sym as ns
from ninand_sym.studies import simulation
from ninand_sym.studies.design import true_model
from ninand_sym.studies.outcomes import outcome_of
from ninand_sym.studies.trials import Score, Trial


@pytest.mark.parametrize("n", [3, 5, 7])
def test_a_trial_scores_what_identify_finds(n):
    invalid = 0
    for seed in range(25):
        rng = np.random.default_rng(seed)
        true = true_model(ns.Trees(n), (0.5, 1), rng)
        trial = Trial(true, 30, rng)
        sets = [tuple(np.compress(row, true.causes).tolist()) for row in trial.sets]
        rates = dict(zip(sets, trial.effects / 30, strict=True))

        def rms(probability, true=true, sets=sets):
            return np.sqrt(np.mean([(probability(s) - true.probability(s)) ** 2 for s in sets]))

        assert trial.score("dn") == ("dn", 2**n - 1, pytest.approx(rms(rates.get)), None, None)
        for method, size in ("se", 3), ("pci", 2), ("likelihood", 2):
            asked = {s: rates[s] for k in (1, size) for s in combinations(true.causes, k)}
            found, score = ns.identify(asked, method, trials=30), trial.score(method)
            assert score.questions == n + comb(n, size)
            assert score.invalid == (found.witness is not None if method == "pci" else None)
            invalid += bool(score.invalid)
            if found.ties == 0:
                assert score.distance == pytest.approx(rms(found.model.probability), abs=1e-4)
                assert score.recovered == (found.model.tree == true.tree)
    assert invalid or n == 3


def test_dn_has_the_binomial_error():
    """With every single at 1/2, the eight trees of three causes give known entries."""
    (found,) = ns.simulate(3, "dn", probabilities=(0.5, 0.5), models=2000).results
    tables = [
        ns.Model(tree, dict.fromkeys(tree.causes, 0.5)).cpt().ravel()[1:] for tree in ns.Trees(3)
    ]
    mean_square = np.mean([p * (1 - p) / 100 for p in tables])
    assert found.mean**2 + found.sd**2 == pytest.approx(mean_square, rel=0.04)


def test_standard_errors_match_the_spread_between_runs():
    rng = np.random.default_rng(0)
    runs = [
        outcome_of(4, [Score("se", 8, x, x < 2) for x in rng.exponential(size=400)], 100)
        for _ in range(300)
    ]
    for name in ("mean", "sd", "recovered"):
        spread = np.std([getattr(run, name) for run in runs])
        assert np.mean([run.errors[name] for run in runs]) == pytest.approx(spread, rel=0.15)


def test_a_cell_that_differs_from_the_paper_is_marked():
    (found,) = ns.simulate(4, "dn").results
    assert (found.paper["mean"], found.differs) == (0.0363, ())
    assert replace(found, mean=0.04).differs == ("mean",)
    assert ns.simulate(4, "dn", trials=10, models=5).results[0].paper == {"questions": 15}


def test_results_depend_on_the_seed_alone(monkeypatch):
    expected = ns.simulate([4, 6], models=60, workers=1)
    assert ns.simulate(6, "pci", models=60).results[0] in expected.results
    assert ns.simulate([4, 6], models=60, rng=1) != expected
    monkeypatch.setattr(simulation, "_models_a_shard", lambda *_: 7)
    assert ns.simulate([6, 4], models=60, workers=3) == expected


def test_a_checkpoint_resumes(ninand):
    arguments = ["simulate", "--n", "4,5", "-W", 250, "--checkpoint", "c"]
    expected = ninand(*arguments)
    lines = Path("c").read_text().splitlines(keepends=True)
    Path("c").write_text("".join(lines[:3]) + lines[3][:50])
    assert ninand(*arguments) == expected
    assert sorted(Path("c").read_text().splitlines(keepends=True)) == sorted(lines)
    assert "seed is 0, not 1" in ninand(*arguments, "--seed", 1).err


def test_the_command_writes_json_and_a_plot(ninand):
    run = ninand(
        "simulate", "--n", "4-5", "--n", 12, "-W", 2, "--format", "json", "--plot", "p.svg"
    )
    rows = json.loads(run.out)
    assert [(row["method"], row["questions"]) for row in rows if row["n"] == 12] == [
        ("dn", 4095),
        ("se", 232),
        ("pci", 78),
        ("likelihood", 78),
    ]
    assert [row["invalid"] is None for row in rows[:4]] == [True, True, False, True]
    assert "the paper" in Path("p.svg").read_text()
    assert ninand("simulate", "-W", 2, "--format", "csv").out.startswith("n,method,questions,mean,")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--n 15", "at most 14"),
        ("--n 7-4", "takes sizes"),
        ("--methods pcii", "must be dn, se"),
        ("-K 0", "at least 1"),
        ("-W 1", "at least 2"),
        ("--low 0.9 --high 0.1", "above --high"),
        ("--high 85", "from 0 to 1"),
        ("--seed -1", "a seed of 0 or more"),
        ("--plot p.gif", "does not end in"),
        ("--plot missing/p.svg", "cannot write"),
    ],
)
def test_bad_input(ninand, arguments, message):
    run = ninand("simulate", *arguments.split(), "-o", "out.json")
    assert run.status == 2
    assert message in run.err
    assert not list(Path().iterdir())


def test_an_interview_is_scored_after_each_question():
    found = ns.simulate([3, 4], ["pci", "interview"], models=6, questions=9, trials=10**4)
    assert [(each.n, each.questions) for each in found.curves if each.n == 4] == [
        (4, q) for q in range(4, 10)
    ]
    last = [each for each in found.results if each.method == "interview"]
    assert [(each.questions, each.recovered) for each in last] == [(7, 100), (9, 100)]
    assert last[1].mean < 0.01 < found.curves[-6].mean
    assert found.to_list()[-1]["curve"][-1]["mean"] == last[1].mean
    assert "questions, at 4 causes" in ns.plot_simulation(found).svg()
