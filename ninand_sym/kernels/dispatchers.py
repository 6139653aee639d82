"""What `numba.njit` makes, but each function is compiled once, and a user is told of the wait.

Numba copies a function into every caller, and optimises it again there. With our five levels of
calls that doubles the first run. Here a caller only names the function, as a program names one in
a shared library, and loads it first when it is itself loaded from the cache.
"""

import gc
import logging
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from threading import current_thread, main_thread
from typing import Any

from llvmlite.binding import add_symbol
from numba.core.caching import NullCache
from numba.core.event import Event, Listener, register
from numba.core.registry import CPUDispatcher
from numba.core.types import unliteral

from ninand_sym.errors import in_command
from ninand_sym.kernels.pipeline import remembered_signature

# For each function that is being compiled, the outermost first, how to load those that it calls.
# Numba compiles under one lock, so threads do not mix them up.
_needs: list[dict[str, partial[None]]] = []


class _Linked(CPUDispatcher):
    """A function that its callers name."""

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """Numba asks this as it compiles a caller. A constant gets no version of its own."""
        general = list(map(unliteral, arguments))
        template, signature, types, keywords = super().get_call_template(general, keywords)
        if _needs:
            symbol, own = self.overloads[tuple(types)].fndesc.llvm_func_name, self.py_func
            _needs[-1][symbol] = partial(_load, own.__module__, own.__name__, tuple(types), symbol)
        return template, signature, types, keywords

    def add_overload(self, result: Any) -> None:
        """Numba calls this with what it has loaded, or has compiled and is about to cache."""
        super().add_overload(result)
        if not isinstance(self, Inlined):
            self.targetctx.remove_user_function(result.entry_point)
            self.targetctx.insert_user_function(result.entry_point, result.fndesc, libs=())
        if result.metadata is not None:  # which is not cached
            result.reload_init.extend(_needs[-1].values())


class Kernel(_Linked):
    """Ctrl-C during a call is a `KeyboardInterrupt`.

    The signal is handled while Numba turns the result into Python's objects. For a tuple or a list
    it carries on regardless, and the interrupt ends up as the cause of a `SystemError`. For a named
    tuple it crashes, so a kernel must return a plain one.
    """

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        """Run the compiled function."""
        try:
            return CPUDispatcher.__call__(self, *arguments, **keywords)
        except SystemError as error:
            cause: BaseException = error
            while isinstance(cause, SystemError) and cause.__cause__:
                cause = cause.__cause__
            raise cause from None

    def _compile_for_args(self, *arguments: Any) -> Any:
        """Compile or load off the main thread, where Ctrl-C would be lost as LLVM calls back."""
        work = partial(_with_room, super()._compile_for_args, *arguments)
        with _collector_paused():
            if current_thread() is not main_thread() or not main_thread().is_alive():  # in atexit
                return work()
            pool = futures.ThreadPoolExecutor(1)
            compiled = pool.submit(work)
            pool.shutdown(wait=False)
            return compiled.result()


class Subkernel(_Linked):
    """A function whose compiled form Python cannot call."""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        """Run the plain function."""
        return self.py_func(*arguments, **keywords)


class Inlined(Subkernel):
    """A function that Numba copies into its callers, as it would any."""


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The garbage collector would spend a fifth of the time on the compiler's objects."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if in_command.get():  # the process is our own, so it need never look at them
            gc.freeze()
        if collecting:
            gc.enable()


def _with_room(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function from a frame so large that its block of memory holds all later ones too.

    Python maps and unmaps a small block whenever a call crosses the end of one. The compiler's
    calls do that so often that it takes a second.
    """
    return function(*arguments)


_with_room.__code__ = _with_room.__code__.replace(co_stacksize=2**16)


def _load(module: str, name: str, types: tuple[Any, ...], symbol: str) -> None:
    """Load or compile a function, under the symbol that it had when its caller was compiled."""
    function = getattr(import_module(module), name)
    function.compile(types)
    result = function.overloads[types]
    add_symbol(symbol, result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


class _Compiling(Listener):
    """Hears of each function that Numba does not find in the cache."""

    def on_start(self, event: Event) -> None:
        if isinstance(function := event.data["dispatcher"], _Linked):
            if not _needs:
                remembered_signature.cache_clear()
            _needs.append({})
            _say_so(kept=not isinstance(function._cache, NullCache))

    def on_end(self, event: Event) -> None:
        if isinstance(event.data["dispatcher"], _Linked):
            _needs.pop()


@cache
def _say_so(*, kept: bool) -> None:
    later = (
        "Later runs will not need to."
        if kept
        else "To spare later runs, set NUMBA_CACHE_DIR to a folder that you can write to."
    )
    logging.getLogger("ninand_sym").warning("Compiling, which takes a few seconds. %s", later)


register("numba:compile", _Compiling())
