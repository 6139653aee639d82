"""What the benchmarks report. Each kind of row has a table of its own."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from benchmarks.measure import Time, figure


@dataclass(frozen=True)
class Versus:
    """Two programs' times for one job. `target` is the least speed-up that we aim for."""

    job: str
    ours: Time
    peer: str
    theirs: Time
    target: float | None = None
    caveat: str = ""  # where the peer does less or more, or is approximate

    TITLE = "Against other programs"
    HEADER = (
        "| Job | Ours | Peer | Its time | Speed-up | Target | How the two differ |\n"
        "|---|--:|---|--:|--:|---|---|"
    )

    @property
    def ratio(self) -> float:
        return self.theirs.seconds / self.ours.seconds

    def cells(self) -> tuple[object, ...]:
        verdict = _verdict(self.ratio, self.target)
        return self.job, self.ours, self.peer, self.theirs, *verdict, self.caveat

    def __post_init__(self) -> None:
        if self.ours.sample or self.theirs.sample:
            raise ValueError("a speed-up needs two measured times")


@dataclass(frozen=True)
class PerTree:
    """A check's time on one core for all the trees of n causes."""

    program: str
    n: int
    trees: int
    time: Time

    TITLE = "The check, for a tree and core"
    HEADER = "| Program | Causes | Trees | Nanoseconds a tree | In all |\n|---|--:|--:|--:|--:|"

    def cells(self) -> tuple[object, ...]:
        each = figure(self.time.each(self.trees).seconds * 1e9)
        each += ", **projected**" * bool(self.time.sample)
        return self.program, self.n, f"{self.trees:,}", each, self.time


@dataclass(frozen=True)
class Plain:
    """The time of a job that no peer does. `limit` is the most seconds that we allow it."""

    job: str
    time: Time
    limit: float | None = None

    TITLE = "Jobs with no peer"
    HEADER = "| Job | Time | Limit |\n|---|--:|---|"

    def cells(self) -> tuple[object, ...]:
        if self.limit is None:
            return self.job, self.time, ""
        return self.job, self.time, f"{Time(self.limit)}, {_met(self.time.seconds <= self.limit)}"


@dataclass(frozen=True)
class Change:
    """A command's time in this version, and in another."""

    job: str
    now: Time
    before: Time
    target: float | None = None

    TITLE = "Against an earlier version"
    HEADER = "| Job | Now | Before | Speed-up | Target |\n|---|--:|--:|--:|---|"

    def cells(self) -> tuple[object, ...]:
        ratio = self.before.seconds / self.now.seconds
        return self.job, self.now, self.before, *_verdict(ratio, self.target)


Row = Versus | PerTree | Plain | Change


def worst(job: str, inputs: Iterable[Versus]) -> Versus:
    """The comparison that favours us least, of some whose `job` names their input."""
    rows = sorted(inputs, key=lambda row: row.ratio)
    return replace(rows[0], job=f"{job}. Worst of {len(rows)}: {rows[0].job}")


def line(cells: Iterable[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def tables(rows: list[Row]) -> str:
    """The rows as Markdown, under a heading for each kind."""
    parts = []
    for kind in Row.__args__:
        if lines := [line(row.cells()) for row in rows if isinstance(row, kind)]:
            parts.append("\n".join([f"### {kind.TITLE}", "", kind.HEADER, *lines]))
    return "\n\n".join(parts)


def _verdict(ratio: float, target: float | None) -> tuple[str, str]:
    verdict = "" if target is None else f"{figure(target)}x, {_met(ratio >= target)}"
    return f"{figure(ratio)}x", verdict


def _met(met: bool) -> str:
    return "met" if met else "**missed**"
