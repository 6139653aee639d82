"""``ninand infer`` and ``ninand compress``."""

import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

import ninand_sym as ns
from ninand_sym.cli.exports import NoisyMaxOption
from ninand_sym.cli.options import SchedulerOption, SheetOption, WorkersOption, listed, refuse
from ninand_sym.cli.output import (
    REPORT_FORMATS,
    ForceOption,
    OutputOption,
    format_option,
    opened,
    write_table,
)
from ninand_sym.errors import InputError, brief
from ninand_sym.files.formats import CPT_FORMATS, Format, chosen_format
from ninand_sym.files.guard import whole_file

NetworkArgument = Annotated[
    Path,
    typer.Argument(metavar="NETWORK", help="A .bif, .xmlbif, .xdsl or .json file, or one gzipped."),
]


def infer(
    network: NetworkArgument,
    evidence: Annotated[
        list[str] | None,
        typer.Option(
            "--evidence", "-e", metavar="NAME=STATE", help="An observed state. Repeat it."
        ),
    ] = None,
    target: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A variable to ask about. Default: all."),
    ] = None,
    cases: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table of cases: give a row of posteriors for each."),
    ] = None,
    label: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="A column of the cases to carry into the result."),
    ] = None,
    sheet: SheetOption = None,
    format: Annotated[str | None, format_option(*CPT_FORMATS)] = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Give a network's exact posteriors, and the probability of the evidence.

    It needs the extra bn.
    """
    from ninand_sym.networks.posteriors import evidence_line

    chosen = chosen_format(output, format, CPT_FORMATS)
    whole = ns.Network.read(network)
    given, targets = _evidence(evidence or [], whole.variables), None
    if target:
        targets = [
            x for each in target for x in ([each] if each in whole.nodes else listed([each]))
        ]
    if cases is not None:
        rows = whole.posteriors(
            cases,
            targets,
            evidence=given,
            labels=label or (),
            sheet=sheet,
            progress=sys.stderr.isatty(),
        )
        write_table(rows, output, format, force)
        return
    refuse("goes only with --cases", label=label, sheet=sheet)
    posterior = whole.posterior(given, targets)
    if chosen in (Format.TEXT, Format.JSON):
        with opened(output, format, force) as out:
            if chosen is Format.JSON:
                out.write_json(posterior.to_dict())
            else:
                out.stream.writelines(posterior.table().pieces(chosen))
                out.stream.write(f"\n{evidence_line(posterior)}\n" * bool(given))
    else:
        write_table(posterior.table(), output, format, force)
    if given and (output or chosen is not Format.TEXT):
        print(evidence_line(posterior), file=sys.stderr)


def _evidence(texts: list[str], variables: Mapping[str, object]) -> dict[str, str]:
    """Each NAME=STATE. Either may hold `=`, as the state `>=7.5` does."""
    given: dict[str, str] = {}
    for text in texts:
        pairs = [
            (text[:at].strip(), text[at + 1 :].strip()) for at, c in enumerate(text) if c == "="
        ]
        if not pairs:
            raise InputError(f"--evidence needs NAME=STATE, not {brief(text)}")
        name, state = next((pair for pair in pairs if pair[0] in variables), pairs[0])
        if any(x.partition("=")[0].strip() in variables for x in state.split(",")[1:] if "=" in x):
            raise InputError(f"--evidence takes one NAME=STATE, not {brief(text)}: repeat it")
        if given.setdefault(name, state) != state:
            raise InputError(f"--evidence gives {brief(name)} two states")
    return given


def compress(
    network: NetworkArgument,
    tolerance: Annotated[
        float, typer.Option(metavar="P", help="The largest error to allow in a cell of a table.")
    ] = 0.01,
    cases: Annotated[
        int, typer.Option(metavar="N", help="Compare posteriors in N sampled cases.")
    ] = 50,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of those cases.")] = 0,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help=f"The report's: {', '.join(REPORT_FORMATS)}. Default: text."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write the smaller network: .json, which keeps its trees, .bif, .xmlbif or .xdsl.",
        ),
    ] = None,
    noisymax: NoisyMaxOption = False,
    force: ForceOption = False,
) -> None:
    """Replace each table of a network that a smaller tree matches.

    It reports on each node, and on the largest shift in a posterior over sampled evidence.
    That needs the extra bn, and --cases 0 skips it.
    """
    from ninand_sym.networks import files

    if output is None:
        refuse("needs a file to write, such as -o net.xdsl", noisymax=noisymax)
    whole = ns.Network.read(network)
    with opened(None, format, force, REPORT_FORMATS) as out:
        with ExitStack() as stack:
            if output is not None:
                chosen = files.format_of(output, None)
                files.check_writable(whole.nodes, chosen, noisymax)
                draft = stack.enter_context(whole_file(output, force=force))
            found = whole.compress(
                tolerance,
                cases=cases,
                rng=seed,
                workers=workers,
                scheduler=scheduler,
                progress=sys.stderr.isatty(),
            )
            if output is not None:
                nodes = found.network.nodes
                draft.write_bytes(files.file_contents(nodes, output, chosen, None, noisymax))
        out.write_result(found)
    if out.format is not Format.TEXT:
        print(found.summary, file=sys.stderr)
    if output is not None and (caveat := files.format_caveat(found.network.nodes, chosen)):
        print(caveat, file=sys.stderr)
