"""The names of causes: their order, their spelling and their checks."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from ninand_sym.errors import InputError, brief, did_you_mean, iterable

MAX_CAUSES = 10_000
TOO_MANY_CAUSES = f"there are more than {MAX_CAUSES:,} causes, which is the limit"

NaturalKey = tuple[tuple[str | tuple[int, str], ...], str]

_NUMBER = re.compile(r"([0-9]+)")


@lru_cache(maxsize=2 * MAX_CAUSES)
def natural_key(name: str) -> NaturalKey:
    """Sort runs of digits by value and other text by code point, then break ties by code point.

    >>> sorted(["c10", "c9", "c09", "B", "a"], key=natural_key)
    ['B', 'a', 'c09', 'c9', 'c10']
    """
    pieces: list[str | tuple[int, str]] = []
    for place, piece in enumerate(_NUMBER.split(name)):
        digits = piece.lstrip("0")
        pieces.append((len(digits), digits) if place % 2 else piece)
    return tuple(pieces), name


def quote(name: str) -> str:
    """Spell a name as the notation does: bare if it is an identifier, or else as a JSON string."""
    if name.isidentifier():
        return name
    return json.dumps(name, ensure_ascii=not name.isprintable())


def numbered_causes(n: int) -> tuple[str, ...]:
    """The default names, `c1` to `cn`."""
    return tuple(f"c{i}" for i in range(1, n + 1))


def ordered_causes(names: Iterable[str]) -> tuple[str, ...]:
    """Check a user's collection of names, and put it in natural order."""
    if not iterable(names):
        raise InputError(f"expected a list of causes' names, not {brief(names)}")
    seen: dict[str, None] = {}  # in the order given, which is quick to sort if it is right already
    for name in islice(names, MAX_CAUSES + 1):
        if not isinstance(name, str):
            raise InputError(f"expected text as a cause's name, not {brief(name)}")
        if name in seen:
            raise InputError(f"the cause {quote(name)} is repeated")
        seen[str(name)] = None
    if not seen:
        raise InputError("at least one cause is needed")
    if len(seen) > MAX_CAUSES:
        raise InputError(TOO_MANY_CAUSES)
    return tuple(sorted(seen, key=natural_key))


def unknown_cause(name: object, causes: tuple[str, ...]) -> InputError:
    """The error for a name that is not among `causes`."""
    hint = did_you_mean(name, causes)
    return InputError(f"{brief(name)} is not one of the causes {brief(list(causes))}{hint}")
