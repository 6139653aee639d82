"""How a benchmark times things."""

import gc
import os
import statistics
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from numba.core.event import install_recorder

NINAND = str(Path(sys.executable).with_name("ninand"))


@dataclass(frozen=True, order=True)
class Time:
    """A measured time. It has no arithmetic, so that one which is scaled up always says so."""

    seconds: float
    sample: str = ""  # what was really timed, if this is a projection

    def each(self, count: int) -> "Time":
        """The mean time of the things that it was spent on."""
        return replace(self, seconds=self.seconds / count)

    def projected(self, timed: int, whole: int, parts: str) -> "Time":
        """The time of a whole job, if this is the time of some of its parts."""
        if timed == whole:
            return self
        return Time(self.seconds * whole / timed, f"{timed:,} of {whole:,} {parts}")

    def __str__(self) -> str:
        units = (("s", 1), ("ms", 1e-3), ("µs", 1e-6))
        unit, size = next((each for each in units if self.seconds >= each[1]), ("ns", 1e-9))
        shown = f"{figure(self.seconds / size)} {unit}"
        return f"{shown}, **projected** from {self.sample}" if self.sample else shown


def timed(work: Callable[[], object], runs: int = 5, enough: float = 2) -> Time:
    """The median time of some runs, which stop once they have taken `enough` seconds.

    The package's caches are emptied before each. If Numba compiled or loaded a kernel, it starts
    again.
    """
    with install_recorder("numba:compiler_lock") as compiling:
        median = _median(work, runs, enough)
    return _median(work, runs, enough) if compiling.buffer else median


def _median(work: Callable[[], object], runs: int, enough: float) -> Time:
    gc.collect()
    gc.freeze()  # or the collector would go through every library that other jobs loaded
    times: list[float] = []
    while len(times) < runs and sum(times) < enough:
        _forget()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return Time(statistics.median(times))


def mean_time(work: Callable[..., object], inputs: list, runs: int = 5) -> Time:
    """The mean time of `work` on each of some inputs."""
    return timed(lambda: exhaust(map(work, inputs)), runs).each(len(inputs))


def exhaust(items: Iterable[object]) -> None:
    deque(items, maxlen=0)


def run(*command: object, **environment: str) -> None:
    """Run a whole process, and discard what it prints unless it fails."""
    done = subprocess.run(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | environment,
    )
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stderr.decode()}")


def peak_mib(*command: object) -> int:
    """A process's peak memory. A small parent starts it, since Linux counts the parent's too."""
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"
    )
    return int(subprocess.check_output([sys.executable, "-c", script, *map(str, command)]))


def figure(value: float) -> str:
    """A number to three digits."""
    return f"{float(f'{value:.3g}'):,.12g}"


def _forget() -> None:
    for name, module in list(sys.modules.items()):
        if name.startswith("ninand_sym."):
            for value in vars(module).values():
                if hasattr(value, "cache_clear") and value.__name__ != "_compiled":  # a kernel
                    value.cache_clear()
