"""The commands ``ninand simulate`` and ``ninand experiment``."""

from __future__ import annotations

import re
import sys
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

import ninand_sym as ns
from ninand_sym.cli.options import CheckpointOption, SchedulerOption, WorkersOption, listed
from ninand_sym.cli.output import (
    REPORT_FORMATS,
    ForceOption,
    OutputOption,
    ReportFormatOption,
    opened,
    picture_draft,
)
from ninand_sym.errors import InputError, brief
from ninand_sym.files.formats import Format
from ninand_sym.files.guard import identity


def simulate(
    n: Annotated[
        list[str] | None,
        typer.Option("--n", metavar="SIZES", help="Such as 7, 4,6 or 4-12. Default: 4-7."),
    ] = None,
    methods: Annotated[
        list[str] | None,
        typer.Option(
            "--methods",
            "--method",
            metavar="NAMES",
            help="Of dn, se, pci, likelihood and interview, with commas. Default: the first four.",
        ),
    ] = None,
    trials: Annotated[
        int, typer.Option("--trials", "-K", metavar="K", help="The cases behind each answer.")
    ] = 100,
    models: Annotated[
        int, typer.Option("--models", "-W", metavar="W", help="The true models for each n.")
    ] = 1000,
    low: Annotated[float, typer.Option(metavar="P", help="The least true probability.")] = 0.5,
    high: Annotated[float, typer.Option(metavar="P", help="The greatest true probability.")] = 1.0,
    questions: Annotated[int, typer.Option(metavar="Q", help="An interview's length.")] = 20,
    seed: Annotated[int, typer.Option(metavar="S", help="The seed of all the draws.")] = 0,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw an .svg, .png or .pdf file.")
    ] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    checkpoint: CheckpointOption = None,
    format: ReportFormatOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Score the acquisition methods with simulated experts, beside the paper's Tables 4 and 5."""
    from ninand_sym.studies.simulation import METHODS

    with opened(output, format, force, REPORT_FORMATS) as out, ExitStack() as stack:
        if plot:
            draft = stack.enter_context(picture_draft(plot, force))
        simulation = ns.simulate(
            [size for text in listed(n or ["4-7"]) for size in _sizes(text)],
            METHODS[:4] if methods is None else listed(methods),
            trials=trials,
            models=models,
            probabilities=(low, high),
            questions=questions,
            rng=seed,
            workers=workers,
            scheduler=scheduler,
            checkpoint=checkpoint,
            progress=sys.stderr.isatty(),
        )
        if out.format is Format.JSON:
            out.write_json(simulation.to_list())
        else:
            out.write_result(simulation)
        if plot:
            ns.plot_simulation(simulation).save(draft, force=True)


def _sizes(text: str) -> range:
    found = re.fullmatch(r"(\d{1,3})(?:\s*(?:-|\.\.)\s*(\d{1,3}))?", text)
    if not found or not (sizes := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise InputError(f"--n takes sizes such as 7, 4,6 or 4-12, not {brief(text)}")
    return sizes


def experiment(
    logs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[LOG]...", help="The log to start or resume. Default: a new experiment-N.json."
        ),
    ] = None,
    method: Annotated[
        str | None, typer.Option(metavar="M", help="dn, se or pci. Default: pci.")
    ] = None,
    n: Annotated[
        int | None, typer.Option("--n", metavar="N", help="The causes, 3 to 7. Default: 4.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="Fix the hidden model and the samples.")
    ] = None,
    summarise: Annotated[
        bool, typer.Option("--summarise", "--summarize", help="Sum up finished logs instead.")
    ] = False,
    format: ReportFormatOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Train a participant on a hidden model, ask about it, and discover it from the answers."""
    from ninand_sym.cli.dialogues.experiment import conduct

    with opened(output, format, force, REPORT_FORMATS) as out:
        if summarise:
            if (method, n, seed) != (None, None, None):
                raise InputError("--summarise takes only logs: drop --method, --n and --seed")
            out.write_result(_summary(logs or []))
            return
        if logs and len(logs) > 1:
            raise InputError("an experiment has one log: to sum up several, give --summarise")
        names = (Path(f"experiment-{number}.json") for number in count(1))
        log = logs[0] if logs else next(name for name in names if not name.exists())
        sitting = _started(log, method, n, seed)
        conduct(sitting, log)
        out.write_result(sitting.result())


def _started(log: Path, method: str | None, n: int | None, seed: int | None) -> ns.Experiment:
    if not log.exists():
        sitting = ns.Experiment(method or "pci", 4 if n is None else n, rng=seed)
        sitting.save(log)
        return sitting
    sitting = ns.Experiment.load(log)
    kept = {"--method": sitting.method, "--n": len(sitting.causes), "--seed": sitting.seed}
    for (option, stored), given in zip(
        kept.items(), (method and method.lower(), n, seed), strict=True
    ):
        if given not in (None, stored):
            raise InputError(
                f"{log} was started with {option} {stored}, not {given}: "
                f"drop {option}, or name another log"
            )
    return sitting


def _summary(logs: list[Path]) -> ns.ExperimentSummary:
    if not logs:
        raise InputError("--summarise needs some logs")
    results = {}
    for log in logs:
        if identity(log) in results:
            raise InputError(f"{log} is given twice, and would count as two participants")
        sitting = ns.Experiment.load(log)
        try:
            results[identity(log)] = sitting.result()
        except InputError as error:
            raise InputError(f"{log}: {error}") from None
    return ns.summarise_experiments(results.values())
