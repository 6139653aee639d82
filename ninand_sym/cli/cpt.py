"""The command ``ninand cpt``."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

import ninand_sym as ns
from ninand_sym.cli.exports import NoisyMaxOption, PriorOption, StatesOption, write_network
from ninand_sym.cli.options import SheetOption, refuse
from ninand_sym.cli.output import ForceOption, OutputOption, format_option, opened, write_table
from ninand_sym.cli.subjects import (
    FileOption,
    LeakOption,
    ProbabilityOption,
    Subject,
    cause_named,
    subject_of,
)
from ninand_sym.errors import InputError, brief
from ninand_sym.files.formats import (
    CPT_FORMATS,
    NETWORK_FORMATS,
    Format,
    chosen_format,
)

TreeArgument = Annotated[
    str,
    typer.Argument(
        metavar="TREE", help="A tree, such as 'rif(udm(a,b),c)', or a model's .json file."
    ),
]


def cpt(
    tree: TreeArgument,
    p: ProbabilityOption = None,
    leak: LeakOption = None,
    probabilities: FileOption = None,
    sheet: SheetOption = None,
    symbol: Annotated[
        list[str] | None,
        typer.Option(metavar="CAUSE", help="Keep this cause a symbol among the numbers."),
    ] = None,
    at_least: Annotated[
        str | None, typer.Option(metavar="STATE", help="Give the chance of reaching this level.")
    ] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Compute with fractions.")] = False,
    expand: Annotated[bool, typer.Option("--expand", help="Multiply formulas out.")] = False,
    active: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CAUSES", help="Give only the row where just these are active: a,dose=low."
        ),
    ] = None,
    all_active: Annotated[
        bool, typer.Option("--all-active", help="Give only the row where all are active.")
    ] = False,
    steps: Annotated[
        bool, typer.Option("--steps", help="Derive one row, gate by gate. Default: all active.")
    ] = False,
    sensitivity: Annotated[
        bool, typer.Option("--sensitivity", help="Add the derivative in each probability.")
    ] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the model as JSON, and give no table.")
    ] = None,
    effect: Annotated[
        str | None, typer.Option(metavar="NAME", help="The effect's name in a network.")
    ] = None,
    states: StatesOption = None,
    prior: PriorOption = None,
    noisymax: NoisyMaxOption = False,
    format: Annotated[str | None, format_option(*CPT_FORMATS, *NETWORK_FORMATS)] = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Give a tree's CPT: as formulas, or with --p as numbers or a network file."""
    subject = subject_of(tree, p, leak, probabilities, sheet, exact, symbol or ())
    chosen = chosen_format(output, format, (*CPT_FORMATS, *NETWORK_FORMATS))
    of_row: dict[str, object] = {"active": active, "all_active": all_active, "steps": steps}
    of_row |= {"symbol": symbol, "at_least": at_least}
    of_table = {"expand": expand, "sensitivity": sensitivity}
    of_network = {"states": states, "prior": prior, "effect": effect, "noisymax": noisymax}
    if save:
        others = {**of_row, **of_table, **of_network, "output": output, "format": format}
        refuse("does not go with --save", **others)
        if save.suffix.lower() != ".json":
            raise InputError(f"a model is saved as JSON, so {save} should end in .json")
        _model(subject, "--save").save(save, force=force)
        return
    if chosen is not Format.XDSL:
        refuse("goes only with an .xdsl file, such as -o net.xdsl", noisymax=noisymax)
    if chosen in NETWORK_FORMATS:
        refuse("does not go with a network file", **of_row, **of_table)
        model = _model(subject, "a network file")
        write_network(model, output, chosen, force, effect, states, prior, noisymax=noisymax)
        return
    refuse("goes only with a network file, such as -o net.bif", **of_network)
    row: Any = None if active is None else _row(active, subject)
    if all_active:
        refuse("does not go with --all-active", active=active)
        row = _highest(subject)
    options: dict[str, Any] = {"leak": subject.leak, "values": subject.values, "at_least": at_least}
    if steps:
        refuse("does not go with --steps", **of_table)
        _write_steps(ns.explain(subject.value, row, **options), output, format, force)
        return
    table = ns.cpt_table(subject.value, row, expand=expand, sensitivity=sensitivity, **options)
    write_table(table, output, chosen, force)


def _model(subject: Subject, job: str) -> ns.Model:
    if isinstance(subject.value, ns.Tree):
        raise InputError(f"{job} needs each cause's probability: give --p CAUSE=P")
    return subject.value


def _highest(subject: Subject) -> dict[str, Any]:
    """Each cause in its highest state."""
    if isinstance(subject.value, ns.Tree):
        return {name: True for name in subject.value.causes if name != subject.leak}
    return {name: variable.order[-1] for name, variable in subject.value.variables.items()}


def _row(texts: list[str], subject: Subject) -> dict[str, Any]:
    """The states in each `--active`, which is one CAUSE or CAUSE=STATE, or a list with commas."""
    highest, row = _highest(subject), dict[str, Any]()
    leak = subject.leak if isinstance(subject.value, ns.Tree) else subject.value.leak
    causes = tuple(highest)
    lists = ([text] if cause_named(text, causes) in causes else text.split(",") for text in texts)
    for item in (item for items in lists for item in items if item or item in causes):
        name, equals, state = item.rpartition("=")
        if (whole := cause_named(item, causes)) in causes or not equals:
            name, state = whole, highest.get(whole, True)
        name, state = cause_named(name, causes), state.strip() if isinstance(state, str) else state
        if name != leak and row.setdefault(name, state) != state:
            raise InputError(f"--active gives {brief(name)} two states")
    return row


def _write_steps(found: ns.Explanation, path: Path | None, format: str | None, force: bool) -> None:
    with opened(path, format, force, (Format.TEXT, Format.JSON, Format.LATEX)) as out:
        if out.format is Format.LATEX:
            out.write_lines([r"\[", found.latex(), r"\]"])
        else:
            out.write_result(found)
