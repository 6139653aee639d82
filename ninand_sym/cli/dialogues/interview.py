"""What `ninand interview` says and asks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Timer
from typing import Any, NamedTuple

import numpy as np

import ninand_sym as ns
from ninand_sym.acquire import wording
from ninand_sym.acquire.answers import DEFAULT_TRIALS, Active
from ninand_sym.acquire.layouts import check_reads_back
from ninand_sym.acquire.outcomes import middles
from ninand_sym.acquire.report import percent
from ninand_sym.cli.dialogues.prompts import answers_in, ask, range_of, say
from ninand_sym.cli.options import listed, refuse
from ninand_sym.errors import InputError, in_words
from ninand_sym.files.formats import Format, chosen_format
from ninand_sym.files.guard import claim
from ninand_sym.interview.session import ENOUGH_CONFIDENCE

_COMMANDS = {
    **dict.fromkeys(("skip", "s"), "skip"),
    **dict.fromkeys(("back", "b", "undo", "u"), "back"),
    **dict.fromkeys(("done", "d", "quit", "q", "exit", "stop"), "done"),
}
_PATIENCE = 2.0  # seconds


class Subject(NamedTuple):
    """What the options say of an interview."""

    effect: str | None
    causes: list[str] | None
    states: dict[str, list[str]]
    trials: int | None
    seed: int
    sheet: str | None


def transcript_of(
    file: Path, subject: Subject, check: Callable[[ns.Interview], None]
) -> ns.Transcript:
    """Resume the interview in a file, or start one, and ask for the names that were not given.

    `check` may refuse it before its first question.
    """
    claim(file, "transcript")
    if file.exists():
        return _resumed(file, subject, check)
    chosen_format(file, None, [Format.CSV])
    effect, causes, states, trials, seed, sheet = subject
    refuse(f"is for resuming from a workbook, and {file} does not exist", sheet=sheet)
    trials = DEFAULT_TRIALS if trials is None else trials

    def about(name: str | None, names: list[str], states: Any = None) -> ns.Interview:
        interview = ns.Interview(names, effect=name, states=states, trials=trials, rng=seed)
        check_reads_back(interview.variables, interview.effect)
        return interview

    def effect_named(text: str | None) -> Any:
        about(text, [f"not {text}".strip()] if causes is None else causes)
        return text

    effect_named(effect)  # a bad option fails before any question
    try:
        name = ask("What is the effect? ", effect_named) if effect is None else effect
        prompt = "What are its causes? Put commas between them: "
        names = causes or ask(prompt, lambda text: list(about(name, listed([text])).causes))
    except EOFError:
        raise InputError(
            "the input ended before the effect and its causes were named: "
            "give --effect and --causes"
        ) from None
    check(interview := about(name, names, states))
    return ns.Transcript.start(file, name, interview)


def _resumed(file: Path, subject: Subject, check: Callable[[ns.Interview], None]) -> ns.Transcript:
    effect, causes, states, trials, seed, sheet = subject
    transcript = ns.Transcript.resume(file, sheet=sheet, rng=seed)
    interview = transcript.interview
    about = f"{transcript.effect}, from {in_words(interview.causes)}"
    other_causes = causes is not None and set(causes) != set(interview.causes)
    if other_causes or effect not in (None, transcript.effect):
        raise InputError(f"{file} holds an interview about {about}: name another file")
    if trials not in (None, interview.trials):
        raise InputError(f"the interview in {file} has {interview.trials} trials: drop --trials")
    variables = {each.name: each for each in (interview.effect, *interview.variables)}
    for name, given in states.items():
        if name not in variables:
            raise InputError(
                f"{file} holds an interview about {about}, with no {name}: drop --states"
            )
        own = list(map(str, variables[name].order))
        if given != own and (len(given) != 2 or variables[name] != ns.Variable(name)):
            raise InputError(f"in {file}, {name} has the states {in_words(own)}: drop --states")
    check(interview)
    say(f"Resuming {file}, about {about}.", "For a new interview, name another file.")
    return transcript


def converse(transcript: ns.Transcript) -> None:
    """Ask until the expert is done or the input ends, and save after every change."""
    interview = transcript.interview
    with _explaining("Getting ready..."):
        _load_kernels()
    worded = (each for each in interview.variables if not wording.is_yes_or_no(each))
    if inactive := [wording.state_of(each, 0) for each in worded]:
        say(f"A cause that a question does not name is absent: {in_words(inactive)}.")
    say(
        f"Answer{' each level' * (len(interview.effect.states) > 2)} with a number of cases, "
        "or such as 72%, 60-80% or 1 in 1000.",
        "Type skip to pass over a question, back to take back an answer, or done to finish.",
        f"Every answer is saved at once, in {transcript.path}.",
    )
    while True:
        with _explaining("Thinking..."):
            status, question = list(_status(interview)), interview.ask()
        say(*status, "", _wording(transcript, question))
        try:
            reply = ask("> ", partial(_reply, interview, question))
        except EOFError:
            return
        if reply == "done":
            return
        if reply == "back":
            _, taken, _ = interview.undo()
            say(f"  Took back {'a skip' if taken is None else _shares(interview, taken)}.")
        elif question is not None:
            interview.tell(question, *((None,) if isinstance(reply, str) else reply))
        transcript.save()
        if reply == "skip" and not question:
            say(f"  Then {transcript.effect} is taken never to occur without these causes.")


def _wording(transcript: ns.Transcript, question: Active | None) -> str:
    interview = transcript.interview
    if question is None:
        return "No question is left. Press Enter to finish, or type back."
    effect = interview.effect
    if len(effect.states) > 2:
        outcome = f"have {effect.name} = {in_words(list(map(str, effect.order)))}"
    else:
        outcome = (
            f"{'show' if wording.is_yes_or_no(effect) else 'have'} {wording.state_of(effect, 1)}"
        )
    return (
        f"{len(interview.turns) + 1}. Of {interview.trials} cases with "
        f"{_present(interview, question)}, how many {outcome}?"
    )


def _present(interview: ns.Interview, active: Active) -> str:
    return wording.present(interview.variables, interview._question(active))


def _shares(interview: ns.Interview, answer: Any) -> str:
    """An answer in percentages, from the lowest level up."""
    shares = np.take(answer, np.argsort(interview.effect.ranks)) if np.ndim(answer) else [answer]
    return in_words([f"{share * 100:.3g}%" for share in shares])


def _answer(interview: ns.Interview, text: str) -> tuple[Any, int | None]:
    """A typed answer, and its trials if it has a range."""
    order, cases = interview.effect.order, interview.trials
    texts = [text] if len(order) == 2 else answers_in(text, len(order))
    if len(order) > 2 and len(texts) != len(order):
        levels = in_words(list(map(str, order)))
        raise InputError(f"type {len(order)} answers with spaces between them, for {levels}")
    low, high = np.transpose([[range_of(each, cases) for each in texts]], (2, 0, 1))
    given, trials, sums = (each[0].tolist() for each in middles(low, high))
    if sums != 1:
        raise InputError(f"these add up to {sums * cases:.4g} cases, and not to {cases}")
    return dict(zip(order, given, strict=True)), int(trials) or None


def _reply(
    interview: ns.Interview, question: Active | None, text: str
) -> str | tuple[Any, int | None]:
    """A command's name, or an answer and its trials."""
    command = _COMMANDS.get(text.casefold())
    if command == "back" and not interview.turns:
        raise InputError("There is no answer to take back.")
    if question is None:
        if text and command not in ("back", "done"):
            raise InputError("Press Enter to finish, or type back.")
        return command or "done"
    try:
        return command or _answer(interview, text)
    except InputError as error:
        raise InputError(
            f"{error}" + ", or skip, back or done" * (not text[:1].isdigit())
        ) from None


def _status(interview: ns.Interview) -> Iterator[str]:
    """How things stand, once every cause has been heard of."""
    if interview.untried:
        return
    found = interview.result()
    if found.confidence is None:
        worst = found.worst_rows(1)[0]
        yield f"  No tree was found that fits these answers. The nearest is {found.model.tree}."
        yield (
            f"  It is furthest off with {_present(interview, worst.active)}: "
            f"{_shares(interview, worst.fitted)}, against the answer of "
            f"{_shares(interview, worst.given)}."
        )
        return
    yield f"  Best tree so far: {found.model.tree}, with confidence {percent(found.confidence)}"
    if interview.enough:
        if found.confidence < ENOUGH_CONFIDENCE:
            yield "  More answers would hardly help: the trees that remain predict nearly the same."
        yield "  That is enough. Type done to finish, or go on to sharpen the probabilities."


def _load_kernels() -> None:
    """Rehearse, so that all the loading and compiling comes before the first question."""
    rehearsal = ns.Interview(["a", "b", "c"], baseline=0, rng=0)
    for active, answer in ("a", 0.5), ("b", 0.5), ("ab", 0.7):
        rehearsal.tell(tuple(active), answer)
    rehearsal.ask()
    _ = rehearsal.result().confidence


@contextmanager
def _explaining(wait: str) -> Iterator[None]:
    """Say why, if the block takes long."""
    timer = Timer(_PATIENCE, say, [wait])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
