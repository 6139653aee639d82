import json
import statistics
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import ninand_sym as ns
from tests import oracles


@pytest.fixture
def typing(typed):
    return partial(typed, "experiment")


def simulated_participant(method, seed):
    """One who reads each bar to the nearest 5."""
    experiment = ns.Experiment(method, rng=seed)
    for active in experiment.questions:
        experiment.observe(active, 100)
    for active, (effects, _) in experiment.observed.items():
        experiment.tell(active, round(effects / 5) / 20)
    return experiment


@pytest.mark.parametrize(("method", "count"), [("dn", 15), ("se", 8), ("pci", 10)])
def test_errors_follow_the_papers_definitions(method, count):
    experiment = simulated_participant(method, 3)
    true, told, result = experiment.model, experiment.answers, experiment.result()
    seen = {active: effects / cases for active, (effects, cases) in experiment.observed.items()}

    def rms(first, second, sets=told):
        return pytest.approx(np.sqrt(np.mean([(first(s) - second(s)) ** 2 for s in sets])))

    found = told.get if method == "dn" else ns.identify(told, method).model.probability
    assert len(told) == count
    assert result.sampling_error == rms(seen.get, true.probability)
    assert result.retention_error == rms(told.get, seen.get)
    assert result.elicitation_error == rms(told.get, true.probability)
    assert result.distance == rms(found, true.probability, oracles.active_sets(true.causes)[1:])


def test_observations_follow_the_hidden_model():
    experiment = ns.Experiment(rng=0)
    nights = [experiment.observe(experiment.causes[:2], 1000) for _ in range(20)]
    assert nights[0] != nights[1]
    assert np.mean(nights) == pytest.approx(
        experiment.model.probability(experiment.causes[:2]), abs=0.012
    )


def test_the_stages_keep_their_order():
    experiment = ns.Experiment(rng=0)
    for active in experiment.questions:
        experiment.observe(active, 99 if active == ("gorp",) else 100)
    with pytest.raises(ns.InputError, match=r"need 100 observations: \{gorp\}"):
        experiment.tell(["blim"], 0.5)
    experiment.observe(["gorp"], 1)
    experiment.tell(["blim"], 0.5)
    with pytest.raises(ns.InputError, match="training is over"):
        experiment.observe(["blim"], 1)
    with pytest.raises(ns.InputError, match="not finished"):
        experiment.result()


def test_a_whole_sitting_with_slips(typing):
    training = [
        "done",
        "9",
        "1 x0",
        "Blim and drox",
        "1,2,3 x7",
        "bars",
        *["x100"] * 10,
        "",
        "done",
    ]
    answers = ["0.7", "10", "back", "70%", "", "150", *["60"] * 9]
    run = typing([*training, *answers], "--seed", 5, "--format", "json")
    for hint in ("Not yet", "'9' is not a mineral", "could mean", "out of range", "seen enough"):
        assert hint in run.err
    log = ns.Experiment.load("experiment-1.json")
    assert (log.observed["blim", "drox"].cases, log.observed["blim", "drox", "fenna"].cases) == (
        125,
        7,
    )
    assert list(log.answers.values()) == [0.7, *[0.6] * 9]
    assert json.loads(run.out)["distance"] == log.result().distance
    assert str(log.model.tree) not in run.err


@pytest.mark.parametrize(("stop", "status"), [(["^C"], 130), ([], 2)])
@pytest.mark.parametrize("after", [3, 12])
def test_a_stopped_sitting_resumes_with_nothing_lost(typing, stop, status, after):
    lines = [*["x100"] * 8, "done", *map(str, range(50, 58))]
    whole = typing(lines, "whole.json", "--method", "se", "--seed", 1)
    stopped = typing(
        [*lines[:after], *stop], "log.json", "--method", "se", "--seed", 1, "-o", "r.txt"
    )
    assert (stopped.status, Path("r.txt").exists()) == (status, False)
    assert "To go on: ninand experiment log.json" in stopped.err
    assert typing(lines[after:], "log.json").out == whole.out
    assert Path("log.json").read_text() == Path("whole.json").read_text()


def test_logs_summarise_as_tables_2_and_3(ninand):
    sittings = [
        simulated_participant(method, seed) for seed, method in enumerate(["pci", "dn", "pci"])
    ]
    for number, sitting in enumerate(sittings):
        sitting.save(f"{number}.json")
    found = json.loads(
        ninand("experiment", "--summarise", *Path().glob("*"), "--format", "json").out
    )
    errors = [sitting.result().sampling_error for sitting in sittings]
    assert list(found["errors"]["sampling_error"].values()) == pytest.approx(
        [3, np.mean(errors), statistics.stdev(errors)]
    )
    assert found["distances"]["dn"] == {
        "participants": 1,
        "mean": sittings[1].result().distance,
        "sd": None,
    }
    assert "retention-articulation" in ninand("experiment", "--summarise", "0.json").out


def test_a_log_of_version_1_opens(tmp_path):
    (path := tmp_path / "log.json").write_text(
        """{"format": "ninand-sym experiment", "version": 1, "method": "se", "seed": 7,
        "model": {"tree": "udm(blim,drox,fenna)",
        "probabilities": {"blim": 1, "drox": 1, "fenna": 0}},
        "training": [{"active": ["blim"], "effects": 100, "cases": 100}], "answers": []}"""
    )
    experiment = ns.Experiment.load(path)
    assert (experiment.observed, len(experiment.missing)) == ({("blim",): (100, 100)}, 3)
    assert experiment.observe(["drox", "fenna"], 2) == [False, False]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("notes.json", "it lacks the key 'model'"),
        ("open.json --method dn", "was started with --method pci"),
        ("--summarise open.json", "open.json: the experiment is not finished"),
        ("--summarise", "needs some logs"),
        ("a.json b.json", "give --summarise"),
        ("--method likelihood", "must be dn, se"),
        ("--n 8", "at most 7"),
        ("missing/a.json", "cannot write"),
    ],
)
def test_bad_input_changes_no_file(typing, arguments, message):
    Path("notes.json").write_text('{"mine": 1}')
    ns.Experiment().save("open.json")
    before = {path: path.read_text() for path in Path().iterdir()}
    run = typing([], *arguments.split())
    assert (run.status, message in run.err) == (2, True)
    assert {path: path.read_text() for path in Path().iterdir()} == before


def test_a_log_needs_no_force_of_its_own_experiment_and_yields_to_no_other(tmp_path):
    experiment, log, notes = ns.Experiment(rng=0), tmp_path / "log.json", tmp_path / "notes.json"
    experiment.save(log)
    experiment.observe(experiment.questions[0], 5)
    experiment.save(log)
    with pytest.raises(ns.InputError, match="no output replaces"):
        ns.Experiment(rng=1).save(log, force=True)
    assert ns.Experiment.load(log).observed == experiment.observed
    notes.write_text("{}")
    with pytest.raises(ns.InputError, match="already exists"):
        experiment.save(notes)
    experiment.save(notes, force=True)
    assert notes.read_text() == log.read_text()


def test_results_come_as_tables_for_a_paper(ninand, compile_latex):
    result = ns.ExperimentResult("dn", 0.04, 0.03, 0.05, 0.05, None, ns.Tree.parse("udm(a,b,c)"))
    summary = ns.summarise_experiments([result, result]).table()
    assert list(summary)[-1] == ("distance_dn", 2, 0.05, 0.0)
    simulation = ninand("simulate", "--n", 3, "-W", 3, "--format", "tabular").out
    tables = (result.table(), summary, ns.identify({"a": 0.5, "b": 0.2, ("a", "b"): 0.1}).table())
    compile_latex(simulation + "".join(text for t in tables for text in t.pieces("tabular")))
