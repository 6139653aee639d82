"""The arguments and options that several commands share."""

import csv
import re
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from ninand_sym.errors import InputError, brief, option


class TakesN(TyperCommand):
    """A command in which a negative N reaches our own check, and is not taken for an option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Let unknown options through only if a negative number is among them."""
        ctx.ignore_unknown_options = any(arg[:1] == "-" and arg[1:].isdecimal() for arg in args)
        return super().parse_args(ctx, args)


def number_of_causes(help: str) -> Any:
    """The argument N. Typer's own message for a bad one leaves out what was typed."""

    def integer(text: str) -> int:
        try:
            return int(text)
        except ValueError:
            raise typer.BadParameter(f"{brief(text)} is not a whole number") from None

    return typer.Argument(metavar="N", parser=integer, help=help)


WorkersOption = Annotated[
    int | None, typer.Option(metavar="K", help="Use K cores. Default: all of them.")
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
]
SheetOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The sheet to read, if a workbook has several.")
]
CheckpointOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Keep finished work here, and resume from it.")
]


def listed(texts: list[str]) -> list[str]:
    """The names in some lists with commas. A name with a comma of its own goes in double quotes.

    >>> listed(['a, "b,c"', "high BP"])
    ['a', 'b,c', 'high BP']
    """
    rows = (csv.reader(text.splitlines(), skipinitialspace=True) for text in texts)
    return [name.strip() for lines in rows for row in lines for name in row if name.strip()]


def assignments(flag: str, texts: list[str] | None, form: str = "(.*)=(.*)") -> dict[str, str]:
    """The values of an option that is repeated as NAME=VALUE. A name may itself hold `=`.

    >>> assignments("--p", ["a=0.5", "age>=50 = 85%"])
    {'a': '0.5', 'age>=50': '85%'}
    """
    values: dict[str, str] = {}
    for text in texts or ():
        if not (parts := re.fullmatch(form, text, re.DOTALL)):
            raise InputError(f"{flag} needs NAME=VALUE, not {brief(text)}")
        name, value = map(str.strip, parts.groups())
        if name in values:
            raise InputError(f"{flag} gives {brief(name)} twice")
        values[name] = value
    return values


def states_given(texts: list[str] | None) -> dict[str, list[str]]:
    """Each variable's states in `--states`, from the inactive one up.

    >>> states_given(["sex=F, M", "age=<65,>=65"])
    {'sex': ['F', 'M'], 'age': ['<65', '>=65']}
    """
    given = assignments("--states", texts, "(.*)(?<![<>])=(.*)")
    return {name: listed([states]) for name, states in given.items()}


def refuse(reason: str, **options: object) -> None:
    """Stop at the first of these options that was given."""
    for name, value in options.items():
        if value is not None and value is not False and value != ():
            raise InputError(f"{option(name)} {reason}")
