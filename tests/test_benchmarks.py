import pytest

import ninand_sym as ns
from benchmarks.measure import Time
from benchmarks.rows import PerTree, Versus
from benchmarks.sweep.coverage import untimed, used_by


def test_a_projection_is_marked_and_gives_no_speed_up():
    sampled = Time(2.0).projected(10, 1000, "shards")
    *_, each, whole = PerTree("ours", 12, 10**9, sampled).cells()
    assert each == "200, **projected**"
    assert str(whole) == "200 s, **projected** from 10 of 1,000 shards"
    assert str(Time(2.0).projected(10, 10, "shards")) == "2 s"
    with pytest.raises(ValueError, match="two measured times"):
        Versus("a job", Time(1.0), "a peer", sampled)


def test_the_sweep_names_what_no_job_runs():
    missing = set(untimed(used_by(lambda: ns.Tree.parse("rif(a,b)")), ["table trees"]))
    assert {"support", "Model", "Tree.dual", "ninand pci"} <= missing
    assert not {"Tree", "Tree.parse", "ninand table"} & missing
