"""The commands ``ninand count`` and ``ninand trees``."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

import ninand_sym as ns
from ninand_sym.cli.options import SheetOption, number_of_causes, refuse
from ninand_sym.cli.output import (
    REPORT_FORMATS,
    TEXT_OR_JSON,
    ForceOption,
    FormatOption,
    Output,
    OutputOption,
    ReportFormatOption,
    opened,
)
from ninand_sym.errors import InputError, brief, whole_number
from ninand_sym.files.formats import Format

_Row = tuple[int, int, int]
_COUNTED = ("shapes", "trees")


def count(
    n: Annotated[int, number_of_causes("The number of causes, up to 1,000.")],
    by_gates: Annotated[
        bool, typer.Option("--by-gates", help="Also count by number of gates, for N up to 200.")
    ] = False,
    by_depth: Annotated[
        bool, typer.Option("--by-depth", help="Also count by depth, for N up to 200.")
    ] = False,
    format: ReportFormatOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Count the trees and shapes with N causes, exactly."""
    family = ns.Trees(n)
    with opened(output, format, force, REPORT_FORMATS) as out:
        if by_gates and by_depth and out.format not in TEXT_OR_JSON:
            raise InputError(f"{out.format} holds one table, so give --by-gates or --by-depth")
        details = {}
        if by_gates:
            details["gates"] = _rows(family.count_shapes_by_gates(), family.count_by_gates())
        if by_depth:
            details["depth"] = _rows(family.count_shapes_by_depth(), family.count_by_depth())
        _write_counts(out, (n, family.count_shapes(), family.count()), details)


def _rows(shapes: dict[int, int], trees: dict[int, int]) -> list[_Row]:
    return [(key, shapes[key], trees[key]) for key in trees]


def _write_counts(out: Output, totals: _Row, details: dict[str, list[_Row]]) -> None:
    if out.format is Format.JSON:
        report: dict[str, object] = dict(zip(("n", *_COUNTED), totals, strict=True))
        for by, rows in details.items():
            report[f"by_{by}"] = [dict(zip((by, *_COUNTED), row, strict=True)) for row in rows]
        out.write_json(report)
    elif out.format is Format.TEXT:
        named = zip(("causes", *_COUNTED), totals, strict=True)
        out.write_lines(f"{what:<6}  {number:,}" for what, number in named)
        for by, rows in details.items():
            from ninand_sym.files.write.layouts import aligned_counts

            out.write_lines(["", *aligned_counts((by, *_COUNTED), rows)])
    else:
        from ninand_sym.files.write.table import small_table

        [(by, rows)] = (details or {"n": [totals]}).items()
        out.stream.writelines(small_table("counts", (by, *_COUNTED), rows).pieces(out.format))


MAX_FILE_LINES = 100_000_000


def trees(
    n: Annotated[
        int,
        number_of_causes("The number of causes: up to 200, or 1,000 to sample."),
    ],
    name: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="A cause's name. Give N of them, in place of c1..cN."),
    ] = None,
    where: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Only the trees that agree with this table of pairs."),
    ] = None,
    sheet: SheetOption = None,
    shapes: Annotated[bool, typer.Option("--shapes", help="List shapes, not trees.")] = False,
    limit: Annotated[int | None, typer.Option(metavar="K", help="Stop after K lines.")] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="K", help="Draw K trees, uniformly and independently.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="The seed for --sample.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """List the trees with N causes, in rank order."""
    from ninand_sym.family import MAX_ORDERED

    whole_number(n, "the number of causes", 1)
    if sample is None:
        whole_number(n, "without --sample, the number of causes", 1, MAX_ORDERED)
    if where is None:
        refuse("goes only with --where", sheet=sheet)
    if where and shapes:
        raise InputError("--where is about trees, so it does not go with --shapes")
    family = _agreeing(where, name, sheet) if where else ns.Trees(name or n)
    if len(family.causes) != n:
        given = "--name" if name else where
        raise InputError(
            f"{n} causes need {n} names, but {given} gives {len(family.causes)}: "
            "repeat --name for each"
        )
    if sample is not None:
        if shapes:
            raise InputError("--sample draws trees, so it does not go with --shapes")
        total = whole_number(sample, "--sample", 0, sys.maxsize)
        lines = _samples(family, total, seed)
    elif seed is not None:
        raise InputError("--seed needs --sample")
    elif not isinstance(family, ns.Trees):
        lines, total = map(str, family), family.count()
    elif shapes:
        lines, total = map(str, family.shapes()), family.count_shapes()
    else:
        lines, total = family.texts(), family.count()
    if limit is not None:
        total = min(total, whole_number(limit, "--limit", 0, sys.maxsize))
        lines = islice(lines, total)
    if output and total > MAX_FILE_LINES:
        raise InputError(
            f"{output} would have {brief(total)} lines, and the limit is {MAX_FILE_LINES:,} "
            "(use --limit, or read standard output)"
        )
    with opened(output, format, force) as out:
        _stream(lines, out)


def _agreeing(path: Path, names: list[str] | None, sheet: str | None) -> ns.AgreeingTrees:
    pairs = ns.read_pairs(path, causes=names or None, sheet=sheet)
    for note in pairs.notes:
        print(note, file=sys.stderr)
    return pairs.trees


def _samples(family: ns.Trees | ns.AgreeingTrees, count: int, seed: int | None) -> Iterator[str]:
    from ninand_sym.trees.sampling import generator

    rng = generator(seed)
    return (str(family.sample(rng=rng)) for _ in range(count))


def _stream(lines: Iterator[str], out: Output) -> None:
    """Write lines, or a JSON list of them, a batch at a time."""
    from more_itertools import chunked

    batches = chunked(lines, 1024)
    if out.format is Format.TEXT:
        out.stream.writelines("\n".join(batch) + "\n" for batch in batches)
        return
    out.stream.write("[")
    for number, batch in enumerate(batches):
        items = json.dumps(batch, separators=(",\n  ", ":"))[1:-1]
        out.stream.write(f"{',' if number else ''}\n  {items}")
    out.stream.write("\n]\n")
