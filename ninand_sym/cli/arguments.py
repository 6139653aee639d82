"""The argument N, which several commands take."""

from typing import Any

import typer

from ninand_sym.errors import brief

# With these settings a negative N reaches our own check, and is not taken for an unknown option.
TAKES_N = {"ignore_unknown_options": True}


def number_of_causes(help: str) -> Any:
    """The argument N of a command that has the context settings `TAKES_N`."""

    def integer(text: str) -> int:
        try:
            return int(text)
        except ValueError:
            what = (
                "neither a whole number nor an option" if text[:1] == "-" else "not a whole number"
            )
            raise typer.BadParameter(f"{brief(text)} is {what}") from None

    return typer.Argument(metavar="N", parser=integer, help=help)
