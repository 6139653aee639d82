"""The error that bad input raises, and the checks that every layer shares."""

import math
import reprlib
from collections.abc import Collection, Iterable, Sequence
from contextvars import ContextVar
from numbers import Integral
from typing import Any, TypeGuard

_COMPARED = 80  # letters of a name, since comparing two takes time in the square of their length


class InputError(ValueError):
    """Bad input. The message names the cause, and the place where there is one."""


in_command = ContextVar("in_command", default=False)
"""Whether messages are for a user of the command, and not of Python."""


def option(name: str, python: str | None = None) -> str:
    """An option as its user types it: a command's flag, or else a function's keyword.

    >>> option("max_n"), option("force", python="force=True")
    ('max_n=', 'force=True')
    """
    return f"--{name.replace('_', '-')}" if in_command.get() else python or f"{name}="


def setting(name: str, value: str) -> str:
    """An option with a value, as its user types them.

    >>> setting("method", "pci")
    "method='pci'"
    """
    return f"{option(name)} {value}" if in_command.get() else f"{name}={value!r}"


def did_you_mean(typed: object, names: Iterable[object]) -> str:
    """The end of a message about an unknown name, with the known one that it may be a slip for.

    >>> did_you_mean("SMOK", ["cold", "smoke"]), did_you_mean("age", ["cold", "smoke"])
    (" (did you mean 'smoke'?)", '')
    """
    from difflib import get_close_matches

    known = {str(name)[:_COMPARED].casefold(): name for name in names}
    text = typed if isinstance(typed, str) else brief(typed)
    near = get_close_matches(text[:_COMPARED].casefold(), known, 1)
    return f" (did you mean {brief(known[near[0]])}?)" if near else ""


def one_of(value: object, what: str, choices: Collection[str]) -> str:
    """Return the choice that `value` names, in any letter case."""
    if not isinstance(value, str) or value.lower() not in choices:
        raise InputError(f"{what} must be {in_words([*choices], 'or')}, not {brief(value)}")
    return value.lower()


def brief(value: object) -> str:
    """Show a user's value in a message, at a readable length."""
    if isinstance(value, int) and value.bit_length() > 128:
        return f"about {'-' * (value < 0)}10^{round(math.log10(abs(value)))}"
    return reprlib.repr(value)


def in_words(names: Sequence[str], last: str = "and") -> str:
    """Names as in a sentence.

    >>> in_words(["a"]), in_words(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def some_of(names: Sequence[str], most: int = 10, total: int | None = None) -> str:
    """The first few of some names, which may themselves be the first of a `total`.

    >>> some_of(["a", "b", "c", "d"], 2)
    'a, b and 2 more'
    """
    more = (len(names) if total is None else total) - most
    return in_words([*names[:most], *[f"{more:,} more"] * (more > 0)])


def whole_number(value: object, what: str, least: int, most: int | None = None) -> int:
    """Return `value` as an int, if it is a whole number from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, (int, Integral)):
        raise InputError(f"{what} must be a whole number, not {brief(value)}")
    number = int(value)
    if number < least:
        raise InputError(f"{what} must be at least {least}, not {brief(number)}")
    if most is not None and number > most:
        raise InputError(f"{what} must be at most {brief(most)}, not {brief(number)}")
    return number


def iterable(value: object) -> TypeGuard[Iterable[Any]]:
    """Whether a value is a collection of items, and not a single text or number."""
    return (
        isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", 1) > 0
    )


def in_order(value: object, what: str) -> tuple[Any, ...]:
    """The items of a collection whose order matters, which `what` describes. A set has none."""
    if isinstance(value, (set, frozenset)):
        raise InputError(f"{what} must be in order, so give a list and not the set {brief(value)}")
    if not iterable(value):
        raise InputError(f"expected a list of {what}, not {brief(value)}")
    return tuple(value)


def expect(value: object, kind: type, what: str) -> None:
    """Refuse a value that is not of this kind, which `what` describes."""
    if not isinstance(value, kind):
        raise InputError(f"expected {what}, not {brief(value)}")


def missing_extra(package: str, extra: str) -> InputError:
    """The error for an optional package that is not installed."""
    return InputError(
        f"this needs {package}, which comes with the extra {extra}: "
        f"install ninand-sym[{extra}] from where you got it. "
        f'In a clone, run pip install ".[{extra}]", or uv run --extra {extra}'
    )
