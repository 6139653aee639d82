"""The error that bad input raises, and the checks that every layer shares."""

import operator
import reprlib
from typing import Any


class InputError(ValueError):
    """Bad input. The message names the cause, and the place where there is one."""


def brief(value: object) -> str:
    """Show a user's value in a message, at a readable length."""
    if isinstance(value, int) and value.bit_length() > 128:
        return f"about {'-' * (value < 0)}2^{value.bit_length()}"
    return reprlib.repr(value)


def whole_number(value: Any, what: str, least: int, most: int | None = None) -> int:
    """Return `value` as an int, if it is a whole number from `least` to `most`."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{what} must be a whole number, not {brief(value)}")
    number = operator.index(value)
    if number < least:
        raise InputError(f"{what} must be at least {least}, not {brief(number)}")
    if most is not None and number > most:
        raise InputError(f"{what} must be at most {brief(most)}, not {brief(number)}")
    return number


def expect(value: object, kind: type, what: str) -> None:
    """Refuse a value that is not of this kind, which `what` describes."""
    if not isinstance(value, kind):
        raise InputError(f"expected {what}, not {brief(value)}")
