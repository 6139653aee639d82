"""A real Dask scheduler and worker processes, on loopback."""

import json
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import NamedTuple

import pytest
from distributed import Client

NINAND = [sys.executable, "-m", "ninand_sym"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster(NamedTuple):
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@pytest.fixture
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:

        def start(*arguments):
            command = [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                *LOOPBACK,
                "--scheduler-file",
                "s.json",
            ]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=DEVNULL))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with Client(scheduler_file=folder / "s.json", timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield Cluster(address, scheduler, workers)


def start_verify(cluster, max_n):
    """Start a run, and return once it is under way."""
    options = ["--max-n", str(max_n), "--format", "json", "--checkpoint", "log"]
    command = [*NINAND, "verify", "--scheduler", cluster.address, *options]
    Path("log").write_text("")
    process = subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True)
    while Path("log").read_text().count("\n") < 12:
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)
    return process


def test_results_are_the_same_though_a_worker_dies(cluster, ninand):
    there = ["--scheduler", cluster.address]
    assert ninand("table", "trees", 7, "-o", "there.csv", *there).status == 0
    ninand("table", "trees", 7, "-o", "here.csv")
    assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()
    assert ninand("simulate", "-W", 150, *there) == ninand("simulate", "-W", 150)
    orbits = ["verify", "--by", "orbits", "--max-n", 8]
    assert ninand(*orbits, *there) == ninand(*orbits, "--workers", 1)
    with start_verify(cluster, 10) as process:
        cluster.workers[0].kill()
        header, *finished = Path("log").read_text().splitlines()
        out, _ = process.communicate(timeout=300)
    assert len(finished) < json.loads(header)["shards"]
    assert (process.returncode, out) == (0, ninand("verify", "--format", "json").out)


def test_an_interrupt_and_a_lost_scheduler_end_cleanly(cluster, ninand):
    with start_verify(cluster, 11) as process:
        process.send_signal(signal.SIGTERM)
        out, err = process.communicate(timeout=300)
    assert (process.returncode, out, err.strip()) == (130, "", "")
    with start_verify(cluster, 11) as process:
        cluster.scheduler.kill()
        out, err = process.communicate(timeout=300)
    assert (process.returncode, out, err) == (
        2,
        "",
        f"Error: lost the scheduler at {cluster.address}: run the job again, "
        "with --checkpoint to keep finished work\n",
    )


def test_an_unreachable_scheduler_is_bad_input(tmp_path):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, but not listening
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        command = [*NINAND, "table", "trees", "3", "--scheduler", address, "-o", "t.csv"]
        run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (run.returncode, list(tmp_path.iterdir())) == (2, [])
    assert run.stderr.startswith(f"Error: cannot reach a Dask scheduler at {address}")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["verify", "--scheduler", ""], "address is empty"),
        (["verify", "--scheduler", "nonsense://127.0.0.1:1"], "cannot reach"),
        (["verify", "--scheduler", "tcp://127.0.0.1:port"], "cannot reach"),
        (["verify", "--scheduler", "127.0.0.1:1", "--workers", 2], "its own workers"),
        (["table", "counts", 3, "--scheduler", "127.0.0.1:1"], "only for the trees table"),
    ],
)
def test_bad_options(ninand, arguments, message):
    run = ninand(*arguments)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_without_the_extra_the_error_names_it(ninand, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install ".[cluster]"' in ninand("verify", "--scheduler", "127.0.0.1:1").err
