"""The command ``ninand draw``."""

from __future__ import annotations

from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import typer

import ninand_sym as ns
from ninand_sym.cli.options import SheetOption, refuse
from ninand_sym.cli.output import ForceOption, opened
from ninand_sym.cli.subjects import (
    FileOption,
    LeakOption,
    ProbabilityOption,
    subject_of,
)
from ninand_sym.errors import InputError
from ninand_sym.files.formats import (
    PICTURE_FORMATS,
    Format,
    chosen_format,
)


def draw(
    tree: Annotated[
        str,
        typer.Argument(
            metavar="TREE", help="A tree, such as 'rif(udm(a,b),c)', a model's file or a network's."
        ),
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help="An .svg, .png or .pdf file, or .tex for TikZ."
        ),
    ],
    p: ProbabilityOption = None,
    leak: LeakOption = None,
    probabilities: FileOption = None,
    sheet: SheetOption = None,
    pci: Annotated[
        str | None, typer.Option(metavar="matrix|graph", help="Draw the pci, not the tree.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Draw a tree, with its probabilities if they are given, or its pci, or a network."""
    from ninand_sym.networks.files import holds_network

    if holds_network(Path(tree)):
        refuse(
            "does not go with a network",
            p=p,
            leak=leak,
            probabilities=probabilities,
            sheet=sheet,
            pci=pci,
        )
        chosen_format(output, None, PICTURE_FORMATS)
        ns.draw(ns.Network.read(tree)).save(output, force=force)
        return
    subject = subject_of(tree, p, leak, probabilities, sheet)
    if subject.leak is not None:
        raise InputError("--leak needs each cause's probability: give --p CAUSE=P")
    if chosen_format(output, None, (*PICTURE_FORMATS, Format.TIKZ)) is Format.TIKZ:
        refuse("does not go with TikZ: write an .svg, .png or .pdf file", pci=pci)
        with opened(output, None, force, [Format.TIKZ]) as out:
            out.stream.write(_tikz(subject.value).rstrip() + "\n")
        return
    style: Any = pci
    ns.draw(subject.value, pci=style).save(output, force=force)


def _tikz(drawn: ns.Tree | ns.Model) -> str:
    """A tree, with a model's probability under each cause that has just one."""
    if isinstance(drawn, ns.Tree):
        return drawn.to_tikz()
    single = {x: p for x, p in drawn.probabilities.items() if isinstance(p, (float, Fraction))}
    return drawn.tree.to_tikz(single)
