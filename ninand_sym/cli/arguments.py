"""The argument N, which several commands take."""

from typing import Any

import typer
from typer.core import TyperCommand

from ninand_sym.errors import brief


class TakesN(TyperCommand):
    """A command in which a negative N reaches our own check, and is not taken for an option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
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
