"""The commands ``ninand learn`` and ``ninand derive``."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

import ninand_sym as ns
from ninand_sym.cli.learning_inputs import (
    COUNTS_TEXT,
    file_tables,
    typed_cell,
    typed_model,
    typed_prior,
    typed_table,
)
from ninand_sym.cli.options import SheetOption, assignments, listed, refuse, states_given
from ninand_sym.cli.output import (
    REPORT_FORMATS,
    TEXT_OR_JSON,
    ForceOption,
    Output,
    OutputOption,
    format_option,
    opened,
    picture_draft,
)
from ninand_sym.errors import InputError, brief
from ninand_sym.files.formats import Format

_DERIVATION_FORMATS = (Format.TEXT, Format.LATEX, Format.JSON)


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, show_default=False)


def _flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


def learn(
    source: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE | WITH WITHOUT",
            help="A file of tables, or effects/cases with the cause and without: 30/36 12/36.",
        ),
    ] = None,
    cells: Annotated[
        str | None, _option("A,B,C,D", "The columns, or counts, of c+e+, c+e-, c-e+ and c-e-.")
    ] = None,
    totals: Annotated[
        str | None, _option("E,N,E,N", "Those of effects and cases with the cause, then without.")
    ] = None,
    cause: Annotated[str | None, _option("COLUMN", "The cause, in single cases.")] = None,
    effect: Annotated[str | None, _option("COLUMN", "The effect, in single cases.")] = None,
    weight: Annotated[
        str | None, _option("COLUMN", "The column that counts each row's cases, or none.")
    ] = None,
    states: Annotated[
        list[str] | None, _option("COLUMN=INACTIVE,ACTIVE", "A column's two states. May repeat.")
    ] = None,
    by: Annotated[list[str] | None, _option("COLUMN", "Group single cases. May repeat.")] = None,
    pool: Annotated[bool, _flag("--pool", "Add up all single cases.")] = False,
    sheet: SheetOption = None,
    course: Annotated[bool, _flag("--course", "Judge after each single case, in order.")] = False,
    given: Annotated[
        str | None,
        _option("COLUMN | E/N,E/N", "A second cause: its column, or the counts with it."),
    ] = None,
    second: Annotated[
        str | None, _option("NAME", "How it acts: generative (default) or preventive.")
    ] = None,
    model: Annotated[
        list[str] | None,
        _option("NAME", "noisy (default), linear, or a formula in w0 and w1 for each direction."),
    ] = None,
    prior: Annotated[
        str | None,
        _option(
            "NAME",
            "uniform (default), ns, sufficiency, generic; or a formula in w0 and w1, "
            "beta(A,B),beta(A,B), or a grid's file.",
        ),
    ] = None,
    preventive_prior: Annotated[str | None, _option("NAME", "Another, for prevention.")] = None,
    alpha: Annotated[float | None, _option("A", "Favour necessary and sufficient causes.")] = None,
    beta: Annotated[float | None, _option("B", "Favour strong causes, in support.")] = None,
    odds: Annotated[float | None, _option("R", "The prior odds of a link. Default: 1.")] = None,
    interval: Annotated[float | None, _option("0.95", "Add modes and credible intervals.")] = None,
    averaged: Annotated[
        bool, _flag("--averaged", "Add strength over structures, and the direction's posterior.")
    ] = False,
    ratings: Annotated[str | None, _option("COLUMN", "Correlate with these ratings.")] = None,
    direction: Annotated[
        str | None, _option("NAME", "What was rated: generative, preventive or bidirectional.")
    ] = None,
    direction_column: Annotated[str | None, _option("COLUMN", "Each row's direction.")] = None,
    study: Annotated[str | None, _option("COLUMN", "Correlate within each study too.")] = None,
    fit_alpha: Annotated[
        str | None, _option("NAME", "Fit alpha to the ratings, by strength or support.")
    ] = None,
    predictions: Annotated[bool, _flag("--predictions", "Add each predicted rating.")] = False,
    resamples: Annotated[int | None, _option("N", "For the bootstrap. Default: 2000.")] = None,
    seed: Annotated[int | None, _option("S", "For the bootstrap. Default: 0.")] = None,
    participant: Annotated[
        str | None, _option("COLUMN", "Compare histograms of these people's own ratings.")
    ] = None,
    scale: Annotated[float | None, _option("100", "The rating for a strength of 1.")] = None,
    bins: Annotated[int | None, _option("10", "The histograms' bins.")] = None,
    screen: Annotated[
        float | None, _option("0.025", "Screen out people always this near to delta-P.")
    ] = None,
    keep_all: Annotated[bool, _flag("--keep-all", "Screen out nobody.")] = False,
    plot: Annotated[
        Path | None,
        _option("FILE", "Draw the strengths' posteriors, the course or the histograms."),
    ] = None,
    ratings_plot: Annotated[Path | None, _option("FILE", "Draw models against people.")] = None,
    joint_plot: Annotated[Path | None, _option("FILE", "Draw the joint posteriors.")] = None,
    format: Annotated[str | None, format_option(*REPORT_FORMATS)] = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Judge from counts whether a cause has an effect, and how strongly.

    It reports both directions, generative and preventive. A file's headers may be with_cause and
    without_cause; a, b, c and d; or cause and effect, for single cases. For others, give --cells
    or --totals, or --cause and --effect. Incomplete rows are left out, and the report says which.
    """
    source = source or []
    for unknown in (text for text in source if text.startswith("--")):
        raise InputError(f"there is no option {brief(unknown)} (see ninand learn --help)")
    priors = typed_prior(prior or "uniform", alpha, beta)
    if preventive_prior is not None:
        priors = {"generative": priors, "preventive": typed_prior(preventive_prior, alpha, beta)}
    reading: dict[str, Any] = {
        "cause": cause,
        "effect": effect,
        "weight": weight,
        "states": states_given(states) or None,
        "by": by or (),
        "pool": pool,
        "sheet": sheet,
    }
    other: Any = given
    if len(source) != 1 or (COUNTS_TEXT.fullmatch(source[0]) and not Path(source[0]).is_file()):
        needs = "needs a file: give one, in place of typed counts"
        refuse(needs, **reading, ratings=ratings, course=course, participant=participant)
        tables: Any = typed_table(source, cells, totals)
        if given is not None:
            if len(groups := given.replace(",", " ").split()) != 2:
                raise InputError("with typed counts, --given takes two more, as in 34/36,24/36")
            other = typed_table(groups, None, None)
    else:
        reading |= {"cells": cells and cells.split(","), "totals": totals and totals.split(",")}
        tables = file_tables(source[0], reading, given, course)
    shared: dict[str, Any] = {
        "model": typed_model(model or []),
        "prior": priors,
        "direction": direction,
        "direction_column": direction_column,
    }
    of_report = _typed_options(
        given=other,
        second=second,
        odds=odds,
        interval=interval,
        averaged=averaged,
        study=study,
        fit_alpha=fit_alpha,
        predictions=predictions,
        resamples=resamples,
    )
    of_histograms = _typed_options(scale=scale, bins=bins, screen=screen)
    if ratings is None:
        refuse("is only for --ratings", resamples=resamples, seed=seed)
    if keep_all:
        refuse("does not go with --keep-all", screen=screen)
    if participant is None:
        refuse("is only for --participant", **of_histograms, keep_all=keep_all)
    elif ratings is None:
        raise InputError("--participant needs --ratings")
    else:
        others = {"joint_plot": joint_plot, "ratings_plot": ratings_plot, "course": course}
        refuse("does not go with --participant", **of_report, **others, seed=seed)
    # Every file is checked before the work, and none appears unless all of them can.
    with ExitStack() as files:
        out = files.enter_context(opened(output, format, force, REPORT_FORMATS))
        main, joint, against = (
            path and files.enter_context(picture_draft(path, force))
            for path in (plot, joint_plot, ratings_plot)
        )
        if participant is not None and ratings is not None:
            of_histograms |= {"screen": None} if keep_all else {}
            found = ns.compare_histograms(tables, ratings, participant, **shared, **of_histograms)
            if main:
                ns.plot_histograms(found).save(main, force=True)
            _write(out, found)
            return
        of_report.setdefault("odds", 1)
        report = ns.learn(tables, ratings=ratings, rng=seed or 0, **shared, **of_report)
        if main:
            picture = ns.plot_course(report) if course else ns.plot_strength(report.posteriors())
            picture.save(main, force=True)
        if joint:
            ns.plot_joint(report.posteriors()).save(joint, force=True)
        if against:
            ns.plot_ratings(report).save(against, force=True)
        _write(out, report)


def _typed_options(**options: Any) -> dict[str, Any]:
    """Those that the user gave, so that the library's defaults hold for the rest."""
    return {name: x for name, x in options.items() if x is not None and x is not False}


def _write(out: Output, result: ns.LearningReport | ns.Histograms) -> None:
    """What a format has no place for goes to standard error."""
    aside: Sequence[str] = () if out.format is Format.TEXT else result.notes
    if out.format in TEXT_OR_JSON:
        out.write_result(result)
    elif isinstance(result, ns.LearningReport):
        latex = out.format is Format.LATEX
        out.stream.writelines([result.latex()] if latex else result.pieces(out.format))
        aside = result.remarks()
    else:
        out.stream.writelines(result.pieces(out.format))
    sys.stderr.writelines(line + "\n" for line in aside)


def derive(
    model: Annotated[
        str | None,
        typer.Argument(
            metavar="MODEL | TREE",
            help="noisy-or, noisy-and-not, linear or linear-preventive, or a tree: udm(a,b).",
        ),
    ] = None,
    condition: Annotated[
        list[str] | None, _option("NAME=EXPRESSION", "A condition of your own model. May repeat.")
    ] = None,
    observed: Annotated[
        list[str] | None, _option("CAUSES", "A tree's observed set, as in a,b. May repeat.")
    ] = None,
    leak: Annotated[str | None, _option("CAUSE", "The tree's cause that is always active.")] = None,
    constant: Annotated[
        list[str] | None, _option("NAME[=VALUE]", "A symbol that is known. May repeat.")
    ] = None,
    bounds: Annotated[
        list[str] | None,
        _option("NAME=LOW,HIGH", "A parameter's range, as in k=0,inf. May repeat."),
    ] = None,
    data: Annotated[
        list[str] | None, _option("NAME=E/N", "A condition's effects and cases. May repeat.")
    ] = None,
    timeout: Annotated[float, _option("SECONDS", "The limit on SymPy's time. Default: 10.")] = 10,
    format: Annotated[str | None, format_option(*_DERIVATION_FORMATS)] = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Derive a causal model's maximum-likelihood estimates, step by step.

    Name a model, give a tree, or type each condition's probability, as in --condition off=w0
    --condition on=w0*w1. With --data it ends with the estimates, on a boundary too. A named
    model's conditions are with_cause and without_cause, and a tree's its sets of causes.
    """
    from ninand_sym.files.read.cells import pair

    if (model is None) == (not condition):
        raise InputError("give either a model's name or a tree, or --condition for each condition")
    counts: dict[Any, Any] = {
        n: typed_cell(pair, x, "--data takes NAME=EFFECTS/CASES")
        for n, x in assignments("--data", data).items()
    }
    values = assignments("--constant", [text for text in constant or () if "=" in text])
    ranges: Any = {n: x.split(",") for n, x in assignments("--bounds", bounds).items()}
    chosen: Any = model or assignments("--condition", condition)
    if model and "(" in model:
        chosen = ns.Tree.parse(model)
        if leak is not None and leak not in chosen.causes:
            from ninand_sym.files.read.cells import exact_probability

            leak = typed_cell(
                exact_probability, leak, "--leak takes a cause of the tree, or a number"
            )

    def causes(text: str) -> tuple[str, ...]:
        empty = text.strip() == "none" and "none" not in getattr(chosen, "causes", ())
        return () if empty else tuple(listed([text]))

    sets = list(map(causes, observed)) if observed else None
    if isinstance(chosen, ns.Tree) and counts:
        sets = sets or list(map(causes, counts))
        counts = {causes(text): group for text, group in counts.items()}
    with opened(output, format, force, _DERIVATION_FORMATS) as out:
        derivation = ns.derive_mle(
            chosen,
            sets,
            leak=leak,
            constants=[text.partition("=")[0].strip() for text in constant or ()],
            bounds=ranges or None,
            timeout=timeout,
        )
        if counts:
            derivation = derivation.with_data(counts, values)
        elif values:
            raise InputError("a constant's value is for --data: without it, give only the name")
        if out.format is Format.LATEX:
            out.write_lines([derivation.latex()])
        else:
            out.write_result(derivation)
