"""The command ``ninand pci``."""

import os
import re
from typing import Annotated

import typer

import ninand_sym as ns
from ninand_sym.cli.options import SheetOption, refuse
from ninand_sym.cli.output import REPORT_FORMATS, ForceOption, OutputOption, format_option, opened
from ninand_sym.files.formats import Format

_FORMATS = (*REPORT_FORMATS, Format.GRAPH6)
_FILE = re.compile(r"\.\w+$")  # as in pairs (1).csv, which no tree ends with


def pci(
    source: Annotated[
        str,
        typer.Argument(metavar="TREE-OR-FILE", help="A tree, a table of pairs, or a .g6 file."),
    ],
    name: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="A cause's name. Give every cause of the file, or none."),
    ] = None,
    sheet: SheetOption = None,
    format: Annotated[str | None, format_option(*_FORMATS)] = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Give a tree's pci, or the trees that agree with some pairs.

    A table has the columns first, second and interaction, which is udm, rif or blank. From every
    pair it gives the tree, or else a witness and the nearest tree. From some pairs it gives the
    number of trees that agree, and the pairs that are forced and open. To list or sample those
    trees, use ninand trees N --where FILE.
    """
    is_tree = "(" in source and not os.path.lexists(source) and not _FILE.search(source)
    if is_tree:
        refuse("is for a file, and not for a tree", name=name, sheet=sheet)
        pairs = ns.KnownPairs.of(ns.Pci.of(ns.Tree.parse(source)))
    else:
        pairs = ns.read_pairs(source, causes=name or None, sheet=sheet)
    with opened(output, format, force, _FORMATS) as out:
        if out.format is Format.GRAPH6:
            out.write_lines([pairs.pci.to_graph6()])
        elif is_tree and out.format is Format.TEXT:
            out.stream.writelines(pairs.table().pieces())
        else:
            out.write_result(pairs)
