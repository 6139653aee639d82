"""Files that an earlier release wrote open whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import ninand_sym as ns

STORED = Path(__file__).parent / "stored"


@pytest.fixture
def copy_of(tmp_path):
    return lambda name: Path(shutil.copy(STORED / name, tmp_path))


@pytest.mark.parametrize(
    ("name", "tree", "probabilities", "leak"),
    [
        (
            "model-1.json",
            'rif(udm(c3,"high BP"),c2,leak)',
            {"c2": 0.8, "c3": 0.7, "high BP": 0.85, "leak": 0.05},
            "leak",
        ),
        (
            "model-1-exact.json",
            "udm(rif(b,rain),a)",
            {"a": Fraction(17, 20), "b": Fraction(1, 3), "rain": Fraction(1, 10)},
            "rain",
        ),
        ("identify-1.json", "udm(a,b)", {"a": 0.8, "b": 0.5}, None),
    ],
)
def test_models(name, tree, probabilities, leak):
    model = ns.Model.load(STORED / name)
    assert (str(model.tree), dict(model.probabilities), model.leak) == (tree, probabilities, leak)
    assert model.to_dict().items() <= json.loads((STORED / name).read_text()).items()


def test_a_graded_model():
    model = ns.Model.load(STORED / "model-2.json")
    dose = ns.Variable("dose", [20, 10, 0], order=[0, 10, 20])
    smoke = ns.Variable("smoke", [True, False], order=[False, True])
    habits = {"drink": [0.8, 0.2, 0], "smoke": [0.4, 0.4, 0.2], ("drink", "smoke"): [0.1, 0.2, 0.7]}
    doses = {10: [0.6, 0.3, 0.1], 20: [0.2, 0.3, 0.5]}
    assert model == ns.Model(
        ns.Tree.parse("udm(dose, habits)"),
        {"dose": doses, "habits": ns.Joint(["drink", "smoke"], habits)},
        [0.9, 0.1, 0],
        effect=ns.Variable("pain", ["none", "mild", "severe"]),
        variables=[dose, smoke],
    )
    assert model.distribution({"dose": 20, "smoke": True}) == pytest.approx([0.468, 0.432, 0.1])
    assert model.to_dict() == json.loads((STORED / "model-2.json").read_text())


def test_a_noisymax_node_of_xdsl():
    model = ns.Network.read(STORED / "noisymax.xdsl").nodes["pain"]
    assert (str(model.tree), model.effect.states) == (
        "rif(dose,smoking)",
        ("severe", "mild", "none"),
    )
    assert model.distribution({"dose": "low"}) == pytest.approx([0.1, 0.3, 0.6])
    both = {"dose": "high", "smoking": "yes"}
    assert model.distribution(both) == pytest.approx([1 - 0.5 * 0.8, 0.32, 0.2 * 0.4])


def test_a_parquet_table_is_what_we_write_today(tmp_path):
    ns.lookup_table("trees", 3).write(tmp_path / "new.parquet")
    old = pq.read_table(STORED / "trees-1.parquet")
    assert old.num_rows == 8
    assert old.equals(pq.read_table(tmp_path / "new.parquet"), check_metadata=True)


def test_a_sqlite_table_is_what_we_write_today(copy_of, tmp_path):
    def contents(path):
        with closing(sqlite3.connect(path)) as database:
            return sorted(database.iterdump()), database.execute("PRAGMA user_version").fetchone()

    ns.lookup_table("trees", 3).write(tmp_path / "new.sqlite")
    assert contents(copy_of("trees-1.sqlite")) == contents(tmp_path / "new.sqlite")


def test_a_checkpoint_of_verify_leaves_no_work(copy_of):
    path = copy_of("verify-1.checkpoint")
    assert ns.verify(5, checkpoint=path) == ns.verify(5)
    assert path.read_bytes() == (STORED / path.name).read_bytes()


@pytest.mark.parametrize(
    ("name", "by"), [("verify-1-half.checkpoint", "codes"), ("orbits-1-half.checkpoint", "orbits")]
)
def test_a_half_done_checkpoint_resumes(copy_of, name, by):
    """By codes it has two of the four shards of 9 causes, so today's must be cut as those were."""
    path = copy_of(name)
    assert ns.verify(9, by=by, workers=1, checkpoint=path) == ns.verify(9, by=by, workers=1)
    assert path.read_bytes().startswith((STORED / name).read_bytes())
    header, *shards = map(json.loads, path.read_text().splitlines())
    assert sorted(index for index, *_ in shards) == list(range(header["shards"]))


def test_a_checkpoint_of_simulate_gives_its_own_scores(copy_of):
    path = copy_of("simulate-1.checkpoint")
    results = ns.simulate(4, models=6, checkpoint=path).results
    scores = json.loads(path.read_text().splitlines()[1])[1]
    for result in results:
        stored = [distance for method, _, distance, *_ in scores if method == result.method]
        assert result.mean == pytest.approx(sum(stored) / 6, rel=1e-12)
    assert len(results) == 4
    assert path.read_bytes() == (STORED / path.name).read_bytes()


def test_an_experiments_log(tmp_path):
    experiment = ns.Experiment.load(STORED / "experiment-1.json")
    assert list(experiment.answers.values()) == [0.9, 1.0, 0.9, 1.0]
    assert list(experiment.observed.values()) == [(86, 100), (96, 100), (86, 100), (100, 100)]
    assert experiment.result().distance == pytest.approx(0.03907077582711329)
    experiment.save(tmp_path / "again.json")
    again, stored = (
        path.read_text() for path in (tmp_path / "again.json", STORED / "experiment-1.json")
    )
    assert json.loads(again) == json.loads(stored)


def test_an_interview(copy_of):
    path = copy_of("interview-1.csv")
    transcript = ns.Transcript.resume(path)
    assert transcript.effect == "lung cancer"
    assert transcript.interview.turns == (
        ((), 0, 100),
        (("café",), 0.72, 100),
        (("b",), None, 100),
        (("high BP",), 0.5, 40),
        (("b", "café"), 0.9, 100),
    )
    answers = ns.read_answers(path)
    assert (len(answers), answers.unanswered) == (4, (("b",),))
    transcript.save()
    assert path.read_bytes() == (STORED / path.name).read_bytes()


def test_a_graded_interview(copy_of):
    path = copy_of("interview-2.csv")
    transcript = ns.Transcript.resume(path)
    assert transcript.interview.effect.states == ("severe", "mild", "none")
    assert transcript.interview.turns == (
        ((), (0, 0, 1), 50),
        ((("dose", "high"),), (0.5, 0.3, 0.2), 50),
        (("café",), None, 50),
        (("café", ("dose", "low")), (0.25, 0.25, 0.5), 40),
    )
    assert ns.read_answers(path).trials.tolist() == [50, 50, 40]
    transcript.save()
    assert path.read_bytes() == (STORED / path.name).read_bytes()
