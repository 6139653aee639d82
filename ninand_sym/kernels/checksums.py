"""The name that a kernel is cached under.

Numba's cache watches only a kernel's own file, and would keep an outdated copy of a kernel or a
constant imported from another. So the name ends in a checksum of that file, and of the constants
and kernels that the file names.
"""

import re
import zlib
from collections.abc import Callable
from functools import cache
from numbers import Number
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numba.core.registry import CPUDispatcher


def cached_name(function: Callable[..., Any]) -> str:
    """A function's name, with the checksum."""
    source, names = _source(function.__code__.co_filename)
    named = [_fingerprint(_value(name, function.__globals__)) for name in names]
    return f"{function.__name__}_{zlib.crc32(f'{source}{named}'.encode(), _ours()):08x}"


@cache
def _ours() -> int:
    """The checksum of this folder, which decides how every kernel is compiled."""
    return zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


@cache
def _source(file: str) -> tuple[str, list[str]]:
    """A file's text, and the names in it, such as `UDM` or `postfix.UDM`."""
    text = Path(file).read_text("utf-8")
    return text, sorted(set(re.findall(r"\b(?!__)\w+(?:\.\w+)*", text)))


def _value(name: str, scope: dict[str, Any]) -> object:
    """What a dotted name stands for, once it has led through any modules."""
    first, _, rest = name.partition(".")
    value = scope.get(first)
    return _value(rest, vars(value)) if isinstance(value, ModuleType) else value


def _fingerprint(value: object) -> object:
    """What Numba would compile in for a global. A kernel's name has its own checksum."""
    if isinstance(value, CPUDispatcher):
        return value.py_func.__qualname__
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, zlib.crc32(value.tobytes())
    if isinstance(value, tuple):
        return list(map(_fingerprint, value))
    return repr(value) if isinstance(value, (Number, np.generic, str, bytes)) else None
