"""Print the sweep in docs/benchmarks.md: ``uv run --group benchmarks python -m benchmarks.sweep``.

It fails if something public has no job.
"""

import argparse
import shlex
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from sympy.core.cache import clear_cache

from benchmarks.measure import NINAND, Time, figure, run, timed
from benchmarks.rows import line
from benchmarks.sweep import acquire, learning, models, networks, trees
from benchmarks.sweep.commands import COMMANDS
from benchmarks.sweep.coverage import untimed, used_by
from benchmarks.sweep.jobs import Job

FUNCTIONS = [job for topic in (trees, models, acquire, networks, learning) for job in topic.JOBS]
ENOUGH = 0.2  # seconds, after which a job is not run again


def with_growth(times: Iterable[Time]) -> list[object]:
    small, large, larger = times
    return [small, large, larger, f"{figure(larger.seconds / large.seconds)}x"]


def once_compiled(work: Callable[[], object], cache: str) -> Time:
    """A command's time, taken again if it added kernels to the cache, as a larger input may."""
    kernels = set(Path(cache).rglob("*"))
    time = timed(work, enough=ENOUGH)
    return time if kernels == set(Path(cache).rglob("*")) else timed(work, enough=ENOUGH)


def afresh(job: Job, size: int) -> Callable[[], object]:
    given = job.make(size)
    return lambda: (clear_cache(), job.work(given))


def time_functions(jobs: list[Job]) -> None:
    print("| Function | Sizes | Small | Large | Larger | Growth |\n|---|---|--:|--:|--:|--:|")
    for job in jobs:
        works = [afresh(job, size) for size in job.sizes[1:]]
        works[0]()  # loads libraries and kernels
        times = with_growth(timed(work, enough=ENOUGH) for work in works)
        print(line([job.title, job.sizes, *times]), flush=True)


def time_commands(commands: list) -> None:
    print("| Command | Sizes | First run | Small | Large | Larger | Growth |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name, sizes, arguments in commands:
        lines = [shlex.split(f"{name} {arguments(size)}") for size in sizes[1:]]
        with tempfile.TemporaryDirectory() as cache:
            works = [partial(run, NINAND, *each, NUMBA_CACHE_DIR=cache) for each in lines]
            first = timed(works[0], runs=1)
            times = with_growth(once_compiled(work, cache) for work in works)
            print(line([f"`{name}`", sizes, first, *times]), flush=True)


def check_coverage() -> None:
    used: set[object] = set()
    for job in FUNCTIONS:
        afresh(job, job.sizes.small)()  # so that no compiler is watched
        used |= used_by(afresh(job, job.sizes.small))
    if missing := untimed(used, (name for name, *_ in COMMANDS)):
        sys.exit(f"The sweep has no job for {', '.join(missing)}.")


parser = argparse.ArgumentParser(prog="benchmarks.sweep")
parser.add_argument("names", nargs="*", help="time only the jobs with one of these in their titles")
parser.add_argument("--check", action="store_true", help="only check that all is covered")
options = parser.parse_args()
warnings.filterwarnings("ignore", "pyAgrum misreads XDSL")
wanted = options.names or [""]
if not options.check:
    time_functions([job for job in FUNCTIONS if any(name in job.title for name in wanted)])
    print()
    time_commands(
        [each for each in COMMANDS if any(name in f"ninand {each[0]}" for name in wanted)]
    )
if options.check or not options.names:
    check_coverage()
