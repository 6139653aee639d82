"""``ninand questionnaire``, ``ninand identify`` and ``ninand interview``."""

from __future__ import annotations

import io
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Annotated, Any

import typer

import ninand_sym as ns
from ninand_sym.cli.dialogues.prompts import ask, say
from ninand_sym.cli.exports import PriorOption, write_network
from ninand_sym.cli.options import SheetOption, listed, states_given
from ninand_sym.cli.output import (
    REPORT_FORMATS,
    TEXT_OR_JSON,
    ForceOption,
    OutputOption,
    ReportFormatOption,
    format_option,
    opened,
    write_table,
)
from ninand_sym.errors import InputError, brief
from ninand_sym.files.formats import (
    CPT_FORMATS,
    NETWORK_FORMATS,
    PICTURE_FORMATS,
    Format,
    chosen_format,
    endings,
)
from ninand_sym.files.guard import whole_file

StatesOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=STATES",
        help="A variable's states from the inactive one up, as in dose=none,low,high.",
    ),
]
MethodOption = Annotated[
    str, typer.Option(metavar="M", help="likelihood, pci, se, se-threshold or se-bounded.")
]


def questionnaire(
    causes: Annotated[
        list[str], typer.Argument(metavar="CAUSES...", help="Their names, with spaces or commas.")
    ],
    method: MethodOption = "likelihood",
    effect: Annotated[
        str | None, typer.Option(metavar="NAME", help="The effect, to word each row's question.")
    ] = None,
    states: StatesOption = None,
    format: Annotated[str | None, format_option("csv", "xlsx", "json", "latex", "tabular")] = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Write a method's questions, to fill in and give to `identify`.

    Each row asks how often the effect occurs when just some causes are active. The first row is
    the baseline, with none active.
    """
    table = ns.questionnaire(listed(causes), method, effect=effect, states=states_given(states))
    write_table(table, output, format, force)


OutputsOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write the report (.txt, .json, .html), the picture (.svg, .png, .pdf), the CPT "
        "(.csv, .tex, .parquet) or the network (.bif, .xmlbif, .xdsl). May repeat.",
    ),
]

_MODEL_FORMATS = [
    each
    for each in (Format.HTML, *PICTURE_FORMATS, *CPT_FORMATS, *NETWORK_FORMATS)
    if each not in TEXT_OR_JSON
]


class Results:
    """Where a found model goes. `format` is the report's."""

    def __init__(
        self,
        paths: list[Path],
        force: bool,
        format: str | None = None,
        states: list[str] | None = None,
        prior: list[str] | None = None,
    ) -> None:
        self._formats = _formats(paths, format)
        self._force, self._format, self._states, self._prior = force, format, states, prior or []
        self._networks = set(self._formats.values()) & set(NETWORK_FORMATS)
        if prior and not self._networks:
            raise InputError("--prior goes only with a network file, such as -o net.bif")

    @contextmanager
    def files(self) -> Iterator[Callable[[ns.Identification], None]]:
        """Check the files now, and give a way to write them later. All appear, or none does."""

        def save(found: ns.Identification) -> None:
            for draft, chosen in drafts.items():
                if chosen in TEXT_OR_JSON:
                    _write_report(found, draft, chosen)
                elif chosen is Format.HTML:
                    ns.write_report(found, draft, force=True)
                elif chosen in PICTURE_FORMATS:
                    ns.draw(found.model).save(draft, force=True)
                elif chosen in NETWORK_FORMATS:
                    self._write_network(found.model, found.priors, draft, chosen)
                else:
                    ns.cpt_table(found.model).write(draft, force=True)

        with ExitStack() as stack:
            drafts = {
                stack.enter_context(whole_file(path, force=self._force)): chosen
                for path, chosen in self._formats.items()
            }
            yield save

    def show(self, found: ns.Identification) -> None:
        """Print the report, or only its notes if it went to a file."""
        as_table = chosen_format(None, self._format, REPORT_FORMATS) not in TEXT_OR_JSON
        if set(self._formats.values()) & set(TEXT_OR_JSON) and not as_table:
            sys.stderr.writelines(note + "\n" for note in found.notes)
        else:
            _write_report(found, None, self._format)

    def rehearse(self, interview: ns.Interview) -> None:
        """Refuse names, states and priors that a network cannot take, before any question."""
        for chosen in self._networks:
            effect, variables = interview.effect, interview.variables
            even = [1 / len(effect.states)] * len(effect.states)
            tree = ns.Tree("rif", interview.causes)
            chances = {each.name: dict.fromkeys(each.order[1:], even) for each in variables}
            model = ns.Model(tree, chances, effect=effect, variables=variables)
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                self._write_network(model, {}, None, chosen)

    def _write_network(
        self, model: ns.Model, seen: Mapping[str, Any], draft: Path | None, chosen: Format
    ) -> None:
        effect = "effect" if model.effect.name in model.causes else None
        write_network(model, draft, chosen, True, effect, self._states, self._prior, seen)


def _write_report(found: ns.Identification, draft: Path | None, format: str | None) -> None:
    with opened(draft, format, True, REPORT_FORMATS) as out:
        out.write_result(found)


def _formats(paths: list[Path], format: str | None) -> dict[Path, Format]:
    """A .csv or .tex file gets the CPT, so the table of causes goes only to standard output."""
    as_table = chosen_format(None, format, REPORT_FORMATS) not in TEXT_OR_JSON
    formats = {}
    for path in paths:
        of_model = any(path.suffix.lower() in endings(each) for each in _MODEL_FORMATS)
        if format is None or of_model or as_table:
            formats[path] = chosen_format(path, None, [*TEXT_OR_JSON, *_MODEL_FORMATS])
        else:
            formats[path] = chosen_format(path, format, TEXT_OR_JSON)
    return formats


def identify(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="CSV, xlsx or Parquet: one, or one for each expert."
        ),
    ],
    method: MethodOption = "likelihood",
    trials: Annotated[
        int | None,
        typer.Option(metavar="N", help="The cases behind a probability that states none: 100."),
    ] = None,
    effect: Annotated[
        str | None, typer.Option(metavar="NAME", help="The effect, or the column of answers.")
    ] = None,
    causes: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMNS", help="The causes, with commas. Default: all the others."),
    ] = None,
    weight: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The column that counts each row's cases, or none."),
    ] = None,
    sheet: SheetOption = None,
    threshold: Annotated[
        float | None,
        typer.Option(metavar="S", help="For se-threshold: the error allowed. Default: 0.15."),
    ] = None,
    bounds: Annotated[
        str | None,
        typer.Option(metavar="16,8,4,1", help="For se-bounded: the trees that each round keeps."),
    ] = None,
    states: StatesOption = None,
    tree: Annotated[
        str | None,
        typer.Option(
            "--tree",
            metavar="TREE",
            help="Fit just this tree, or noisy-or, noisy-max or noisy-min.",
        ),
    ] = None,
    relax: Annotated[
        bool, typer.Option("--relax", help="If no tree fits, join causes until the model does.")
    ] = False,
    prior: PriorOption = None,
    format: ReportFormatOption = None,
    output: OutputsOption = None,
    force: ForceOption = False,
) -> None:
    """Find the model behind an expert's answers, counts or single cases.

    FILE has a column of 0s and 1s or of states for each cause. The answers are in a column
    `probability`, or `effects` and `trials`, or `effect`, or in one for each level, such as
    `pain=mild`. `ninand questionnaire` writes a blank one.
    """
    results = Results(output or [], force, format, prior=prior)
    limits = None if bounds is None else _bounds(bounds)
    with results.files() as save:
        answers = ns.read_answers(
            files,
            effect=effect,
            causes=listed(causes) if causes else None,
            weight=weight,
            states=states_given(states),
            sheet=sheet,
        )
        found = ns.identify(
            answers,
            method,
            trials=trials,
            tree=tree,
            relax=relax,
            threshold=threshold,
            bounds=limits,
            progress=sys.stderr.isatty(),
        )
        save(found)
    results.show(found)


def _bounds(text: str) -> list[int]:
    try:
        return [int(bound) for bound in text.split(",")]
    except ValueError:
        raise InputError(f"--bounds needs whole numbers with commas, not {brief(text)}") from None


def interview(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="The CSV file of answers. If it exists, it resumes."),
    ] = Path("interview.csv"),
    effect: Annotated[
        str | None, typer.Option(metavar="NAME", help="The effect. Default: ask.")
    ] = None,
    causes: Annotated[
        list[str] | None,
        typer.Option(metavar="NAMES", help="The causes, with commas. Default: ask."),
    ] = None,
    trials: Annotated[
        int | None, typer.Option(metavar="N", help="The cases behind an answer. Default: 100.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="For the choice of questions.")] = 0,
    sheet: SheetOption = None,
    states: StatesOption = None,
    prior: PriorOption = None,
    format: ReportFormatOption = None,
    output: OutputsOption = None,
    force: ForceOption = False,
) -> None:
    """Ask an expert the questions that tell most, and end with a model.

    Every answer is saved at once in FILE, which `identify` reads. Run the command again to resume.
    """
    from ninand_sym.acquire.answers import spell
    from ninand_sym.cli.dialogues.interview import Subject, converse, transcript_of

    results = Results(output or [], force, format, states, prior)
    subject = Subject(
        effect, listed(causes) if causes else None, states_given(states), trials, seed, sheet
    )
    with results.files() as save:
        transcript = transcript_of(file, subject, results.rehearse)
        try:
            converse(transcript)
        except KeyboardInterrupt:
            say("")
            _say_where(transcript)
            raise
        _say_where(transcript)
        if untried := transcript.interview.untried:
            names = " or ".join(spell([each])[1:-1] for each in untried)
            raise InputError(
                f"there is no model yet: no answer has {names} present. Resume, and give one"
            )
        save(transcript.interview.result())
    say(*(f"Wrote {written}." for written in output or ()), "")
    results.show(transcript.interview.result())
    if not output:
        _offer_to_save(transcript, force)


def _say_where(transcript: ns.Transcript) -> None:
    transcript.save()  # which fails if another program has changed the file
    path = shlex.quote(str(transcript.path))
    say(f"The answers are in {path}. To go on: ninand interview {path}")


def _offer_to_save(transcript: ns.Transcript, force: bool) -> None:
    def save_as(text: str) -> None:
        paths = [Path(name).expanduser() for name in listed([text])]
        with Results(paths, force).files() as save:
            save(transcript.interview.result())
        say(*(f"Wrote {path}." for path in paths))

    say("", "To save the model, name files such as model.json, report.html or net.bif.")
    with suppress(EOFError):
        ask("Files, with commas (Enter for none): ", save_as)
