"""The command ``ninand verify``."""

import sys
from typing import Annotated, Any, cast

import typer

import ninand_sym as ns
from ninand_sym.cli.options import CheckpointOption, SchedulerOption, WorkersOption
from ninand_sym.cli.output import (
    REPORT_FORMATS,
    ForceOption,
    OutputOption,
    ReportFormatOption,
    opened,
)
from ninand_sym.files.formats import Format


def verify(
    max_n: Annotated[
        int, typer.Option(metavar="N", help="Check 2 to N causes: up to 12, or 17 by orbits.")
    ] = 10,
    by: Annotated[str, typer.Option(metavar="codes|orbits", help="Which check to run.")] = "codes",
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    checkpoint: CheckpointOption = None,
    format: ReportFormatOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Check the tree counts, and that no two trees share a pci.

    By codes, it generates the pci code of every labelled tree. By orbits, it counts the
    relabellings of one graph for each shape, and needs the extra orbits. If the check fails it says
    why, and exits with 1.
    """
    with opened(output, format, force, REPORT_FORMATS) as out:
        verification = ns.verify(
            max_n,
            by=cast(Any, by),
            workers=workers,
            scheduler=scheduler,
            checkpoint=checkpoint,
            progress=sys.stderr.isatty(),
        )
        out.write_result(verification)
    if output or (out.format is not Format.TEXT and not verification.ok):
        print(verification.verdict, file=sys.stderr)
    if not verification.ok:
        raise typer.Exit(1)
