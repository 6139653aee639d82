"""What the sweep leaves out. It watches the jobs run, so a title alone covers nothing."""

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from types import CodeType, FrameType

import typer

import ninand_sym as ns
from ninand_sym.cli import app


def used_by(work: Callable[[], object]) -> set[object]:
    """The code that some work runs, and the types that this code makes or works on."""
    used: set[object] = set()

    def note(frame: FrameType, event: str, result: object) -> None:
        if event == "return":
            used.update((frame.f_code, type(result)))
            if frame.f_code.co_varnames[:1] == ("self",):
                used.add(type(frame.f_locals.get("self")))

    sys.setprofile(note)
    try:
        work()
    finally:
        sys.setprofile(None)
    return used


def untimed(used: set[object], commands: Iterable[str]) -> list[str]:
    """The public names and the commands that no job reached."""
    timed = {line.split()[0] for line in commands}
    missing = [f"ninand {x}" for x in typer.main.get_command(app).commands if x not in timed]
    return missing + [name for name, sign in _public() if sign not in used]


def _public() -> Iterator[tuple[str, type | CodeType]]:
    for name in ns.__all__:
        if inspect.isfunction(value := getattr(ns, name)):
            yield name, inspect.unwrap(value).__code__
        elif inspect.isclass(value):
            yield name, value
            for member, attribute in vars(value).items():
                if not member.startswith("_") and (code := _own_code(attribute)):
                    yield f"{name}.{member}", code


def _own_code(attribute: object) -> CodeType | None:
    """A method's code, or that of a property which is costly enough to be cached."""
    function = inspect.unwrap(
        attribute.func if isinstance(attribute, cached_property) else attribute
    )
    if inspect.isfunction(function) and function.__code__.co_filename.startswith(ns.__path__[0]):
        return function.__code__
    return None
