"""The one way that the package compiles a function with Numba: on first use, and cached on disk.

Users wait for the compiler in their first run, so its work is kept small. Only a `kernel` gets the
code that lets Python call it, only what is `inlined` is compiled again inside each caller, and
`empty` and `zeros` need no compiling of their own.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from ninand_sym.kernels.allocation import empty, zeros
from ninand_sym.kernels.checksums import cached_name
from ninand_sym.kernels.dispatchers import Inlined, Kernel, Subkernel
from ninand_sym.kernels.pipeline import PlainCompiler

__all__ = ["empty", "fastmath", "inlined", "kernel", "subkernel", "unrolled", "zeros"]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """A function that Python and other kernels call. It runs without the GIL."""
    return _compiled(Kernel, function)


def subkernel(function: Function) -> Function:
    """A function that only kernels call. Called from Python, it is not compiled."""
    return _compiled(Subkernel, function)


def inlined(function: Function) -> Function:
    """A subkernel for an inner loop, which is copied into its callers."""
    return _compiled(Inlined, function)


def unrolled(function: Function) -> Function:
    """Beneath one of those decorators, let LLVM unroll loops, which takes longer to compile.

    A loop can use vector instructions only once those inside it, of a fixed length, are unrolled.
    """
    vars(function)["unrolled"] = True
    return function


def fastmath(*flags: str) -> Callable[[Function], Function]:
    """Beneath one of those decorators, allow some of LLVM's liberties with rounding.

    "reassoc" lets a sum take several terms at a time, and "contract" fuses a product with a sum.
    """

    def mark(function: Function) -> Function:
        vars(function)["fastmath"] = set(flags)
        return function

    return mark


def _compiled(kind: Any, function: Function) -> Function:
    function.__qualname__ = cached_name(function)
    options = {
        "nopython": True,
        "nogil": True,
        "error_model": "numpy",
        "fastmath": vars(function).get("fastmath", False),
        "no_cfunc_wrapper": True,
        "no_cpython_wrapper": kind is not Kernel,
    }
    compiled = kind(function, targetoptions=options, pipeline_class=PlainCompiler)
    with suppress(RuntimeError):  # no folder for the cache is writable, so each run compiles
        compiled.enable_caching()
    return cast(Function, compiled)
