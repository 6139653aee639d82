"""What the sweep times."""

from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple


class Sizes(NamedTuple):
    """Three sizes. The last is about ten times the one before, in input or in output."""

    unit: str
    small: int
    large: int
    larger: int

    def __str__(self) -> str:
        return f"{self.small:,} / {self.large:,} / {self.larger:,} {self.unit}"


class Job(NamedTuple):
    """Some work on what `make` gives for a size. Making it is not timed."""

    title: str
    sizes: Sizes
    make: Callable[[int], Any]
    work: Callable[[Any], object]


def causes(*sizes: int) -> Sizes:
    return Sizes("causes", *sizes)


CAUSES, CASES = causes(10, 100, 1000), Sizes("cases", 36, 10**5, 10**6)


def members(names: str) -> Callable[[object], list]:
    """Work that reads these attributes afresh, and calls those that end in brackets."""

    def work(subject: object) -> list:
        for name, member in vars(type(subject)).items():
            if isinstance(member, cached_property):
                vars(subject).pop(name, None)
        read = ((name, attrgetter(name.removesuffix("()"))(subject)) for name in names.split())
        return [value() if name.endswith("()") else value for name, value in read]

    return work


def then(first: Callable[[Any], object], names: str) -> Callable[[Any], list]:
    """Work that makes a result, and goes on to its `members`."""
    return lambda given: members(names)(first(given))
