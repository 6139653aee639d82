"""The command ``ninand table``."""

from typing import Annotated

import typer

import ninand_sym as ns
from ninand_sym.cli.options import SchedulerOption, number_of_causes
from ninand_sym.cli.output import ForceOption, OutputOption, format_option, write_table
from ninand_sym.files.formats import STORED_FORMATS, Format


def table(
    kind: Annotated[
        str, typer.Argument(metavar="KIND", help="trees, shapes, counts, formulas or support.")
    ],
    n: Annotated[int, number_of_causes("The number of causes or, for support, of cases.")],
    expand: Annotated[bool, typer.Option("--expand", help="Multiply formulas out.")] = False,
    states: Annotated[
        int, typer.Option(metavar="K", help="For formulas: each cause's states.")
    ] = 2,
    levels: Annotated[
        int, typer.Option(metavar="K", help="For formulas: the effect's states.")
    ] = 2,
    only: Annotated[
        str | None,
        typer.Option(metavar="shapes|trees", help="Keep one count. A b-file has trees by default."),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="For support: noisy (default) or linear.")
    ] = None,
    prior: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="For support: uniform (default), ns, sufficiency, generic."
        ),
    ] = None,
    scheduler: SchedulerOption = None,
    format: Annotated[str | None, format_option(*STORED_FORMATS, Format.BFILE)] = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Make a lookup table for use in other tools.

    The trees table has every tree with N causes, and formulas every entry of their CPTs. The shapes
    table has each shape's gates, depth, automorphisms and labellings. The counts table has the
    numbers of shapes and trees up to N. The support table has causal support and strength for every
    contingency table with N cases a group.
    """
    rows = ns.lookup_table(
        kind,
        n,
        expand=expand,
        states=states,
        levels=levels,
        only=only,
        model=model,
        prior=prior,
        scheduler=scheduler,
    )
    write_table(rows, output, format, force)
