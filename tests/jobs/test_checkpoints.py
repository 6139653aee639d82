import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

import ninand_sym as ns
from ninand_sym import jobs
from ninand_sym.jobs.checkpoints import Checkpoint, journal
from ninand_sym.verification import shards as verification


@pytest.fixture
def checkpoint(tmp_path):
    return Checkpoint(tmp_path / "job.checkpoint", {"job": "squares", "range": (0, 5)}, str, int)


def squares(checkpoint):
    """The results, and the shards that were worked on."""
    worked = []

    def square(x):
        worked.append(x)
        return x * x

    return jobs.run(square, range(5), weights=[1] * 5, workers=1, checkpoint=checkpoint), worked


def test_a_file_cut_at_any_byte_resumes(checkpoint):
    expected, _ = squares(checkpoint)
    whole = checkpoint.path.read_bytes()
    for end in range(len(whole) + 1):
        checkpoint.path.write_bytes(whole[:end])
        results, worked = squares(checkpoint)
        assert (results, len(worked)) == (expected, 6 - max(1, whole[:end].count(b"\n")))
        assert squares(checkpoint) == (expected, [])


def test_other_settings_other_files_and_damage_are_refused(checkpoint):
    squares(checkpoint)
    whole = checkpoint.path.read_text()
    with pytest.raises(ns.InputError, match=r"range is \[0, 5\], not \[0, 6\]"):
        squares(replace(checkpoint, settings={"job": "squares", "range": (0, 6)}))
    for text, message in (
        (whole.replace('"16"', '"17"'), "is damaged"),
        ("my notes", "some other file"),
    ):
        checkpoint.path.write_text(text)
        with pytest.raises(ns.InputError, match=message):
            squares(checkpoint)
        assert checkpoint.path.read_text() == text
    for path in checkpoint.path.parent, checkpoint.path.parent / "missing" / "file":
        with pytest.raises(ns.InputError, match="cannot use the checkpoint"):
            squares(replace(checkpoint, path=path))


def test_of_two_runs_on_one_checkpoint_one_stops_and_all_the_work_stays(checkpoint):
    with journal(checkpoint, 5) as (_, first):
        first(0, 0)
        with journal(checkpoint, 5) as (_, second):
            second(1, 1)
            with pytest.raises(ns.InputError, match="changed by another program"):
                first(2, 4)
            second(3, 9)
    assert squares(checkpoint) == ([0, 1, 4, 9, 16], [2, 4])


def test_a_killed_verify_resumes_with_the_same_result(ninand):
    arguments = ["verify", "--workers", "1", "--format", "json", "--checkpoint", "v.checkpoint"]
    path = Path("v.checkpoint")
    with subprocess.Popen([sys.executable, "-m", "ninand_sym", *arguments]) as process:
        while not path.exists() or path.read_text().count("\n") < 12:
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()
    kept = path.read_text().splitlines()
    shards = json.loads(kept[0])["shards"]
    assert len(kept) <= shards
    table = json.loads((Path(__file__).parents[2] / "tables" / "verification.json").read_text())
    assert json.loads(ninand(*arguments).out)["results"] == table["results"][:9]
    assert len(path.read_text().splitlines()) == 1 + shards
    assert "max_n is 10, not 9" in ninand(*arguments, "--max-n", 9).err


def test_a_fault_survives_a_checkpoint(tmp_path, monkeypatch):
    real = verification.shape_order
    monkeypatch.setattr(verification, "shape_order", lambda n: [*real(n), *real(n)])
    first = ns.verify(3, checkpoint=tmp_path / "v")
    assert first.results[0].collision
    assert ns.verify(3, checkpoint=tmp_path / "v") == first


def test_a_file_of_version_1_opens(tmp_path, monkeypatch):
    expected = ns.verify(3)
    (tmp_path / "v").write_text(
        '{"format": "ninand-sym checkpoint", "version": 1, "job": "verify", "max_n": 3, '
        '"shards": 2}\n'
        '[0, {"shapes": 2, "trees": 2, "distinct": 2, '
        '"digest": 11400714820970677676, "collision": null, "stray": null}, 1521130305]\n'
        '[1, {"shapes": 4, "trees": 8, "distinct": 8, '
        '"digest": 5625365682763116645, "collision": null, "stray": null}, 3892875829]\n'
    )
    monkeypatch.setattr(verification, "check_shard", None)
    assert ns.verify(3, checkpoint=tmp_path / "v") == expected


def test_the_shards_that_checkpoints_refer_to_are_frozen():
    sizes = [shard.size for shard in verification.shards_of(10, verification.shape_order(10))]
    assert (len(sizes), sizes[:2], sizes[-1]) == (66, [8446964, 8699670], 6350400)
