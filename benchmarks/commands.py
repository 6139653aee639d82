"""Whole processes, start-up included."""

import shlex
import tempfile
from collections.abc import Iterator
from functools import partial
from operator import attrgetter

from benchmarks.inputs import cases_file, scratch
from benchmarks.measure import NINAND, Time, peak_mib, run, timed
from benchmarks.rows import Change, Plain


def cached(line: str) -> Time:
    """A command's time once its kernels are compiled."""
    run(NINAND, *shlex.split(line))
    return timed(partial(run, NINAND, *shlex.split(line)), runs=9)


def with_peak(job: str, line: str) -> Plain:
    """A command's time and memory. The run that finds the memory also compiles."""
    command = (NINAND, *shlex.split(line))
    peak = peak_mib(*command)
    return Plain(f"{job}, with a peak of {peak:,} MiB", timed(partial(run, *command), enough=4))


def first_run(line: str, ninand: str = NINAND, **environment: str) -> Time:
    """A command's time with no kernel cached."""
    with tempfile.TemporaryDirectory() as empty:
        work = partial(run, ninand, *shlex.split(line), NUMBA_CACHE_DIR=empty, **environment)
        return timed(work, runs=1)


def start_up() -> Iterator[Plain]:
    for line in ("--help", "count 20"):
        yield Plain(f"`ninand {line}`", cached(line))


def tables() -> Iterator[Plain]:
    for table, ending in (("trees 9", "parquet"), ("trees 9", "csv"), ("trees 8", "sqlite")):
        line = f"table {table} --force -o {scratch(f'table.{ending}')}"
        yield with_peak(f"`ninand table {table}` as {ending}", line)
    line = f"table support 100 --force -o {scratch('table.csv')}"
    yield Plain("`ninand table support 100` as csv", cached(line))


def acquiring() -> Iterator[Plain]:
    job, line = _identify()
    yield Plain(job, cached(line))
    yield Plain(f"{job}, first run", first_run(line))
    run(NINAND, "simulate", "-W", "5")
    yield Plain("`ninand simulate`", timed(partial(run, NINAND, "simulate")))


def learning() -> Iterator[Plain]:
    line = "learn 30/36 12/36"
    yield Plain(f"`ninand {line}`", cached(line))
    line += " --prior generic --interval 0.95"
    yield Plain(f"`ninand {line}`", cached(line))
    yield Plain(f"`ninand {line}`, first run", first_run(line))
    i, j = "1-(1-w0)*(1-qi)", "1-(1-w0)*(1-qj)"
    rates = {"none": "w0", "i": i, "j": j, "both": f"{i}*(1-qj)*(1-qij)"}
    conditions = shlex.join(f"--condition={name}={rate}" for name, rate in rates.items())
    yield Plain("`ninand derive`, conjunctive power", cached(f"derive {conditions}"))


def changes(before: str) -> Iterator[Change]:
    """This version against another. Each starts with an empty cache of kernels."""
    versions = ((NINAND, {}), (before, {"PYTHONPATH": ""}))  # or the other might import this one
    job, line = _identify()
    rounds = [[first_run(line, ninand, **extra) for ninand, extra in versions] for _ in range(5)]
    firsts = (sorted(times, key=attrgetter("seconds"))[2] for times in zip(*rounds, strict=True))
    yield Change(f"{job}, first run", *firsts, target=2)
    times = []
    for ninand, environment in versions:
        with tempfile.TemporaryDirectory() as cache:
            verify = partial(run, ninand, "verify", NUMBA_CACHE_DIR=cache, **environment)
            verify()
            times.append((timed(verify), timed(partial(verify, "--max-n", 11))))
    for line, target, *both in zip(
        ("verify", "verify --max-n 11"), (None, 1.5), *times, strict=True
    ):
        yield Change(f"`ninand {line}`", *both, target)


def _identify() -> tuple[str, str]:
    return "`ninand identify`, 1,000 cases of 5 causes", f"identify {cases_file(1000)}"
