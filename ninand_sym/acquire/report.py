"""The report of an identification: its verdicts and its tables. `notes.py` has its sentences."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ninand_sym.acquire.answers import SIGNIFICANCE, Active, spell
from ninand_sym.acquire.sequential import Round
from ninand_sym.errors import some_of
from ninand_sym.files.write.layouts import aligned_counts
from ninand_sym.files.write.numbers import readable
from ninand_sym.model.model import Model
from ninand_sym.model.variables import Joint
from ninand_sym.pci.function import Pci
from ninand_sym.trees.causes import quote

_MOST_SURVIVORS = 4
_MOST_UNDERMINED = 3  # causes named in a cell
_MOST_DIGITS = 1e12  # trials beyond this are shown as a power of ten


class Section(NamedTuple):
    """A table of the report."""

    header: Sequence[str]
    rows: Sequence[Sequence[Any]]


class Row(NamedTuple):
    """An answer beside the model's value. `residual` is the signed root of the row's deviance.

    For a graded effect, `given` and `fitted` are distributions over its states.
    """

    active: Active
    given: Any
    fitted: Any
    trials: int
    residual: float


class RunnerUp(NamedTuple):
    """Another tree with its own best probabilities, and the log-likelihood that it is behind."""

    model: Model
    behind: float


class Report(NamedTuple):
    """All that a report says, to set as text or as a page."""

    verdicts: dict[str, str]
    notes: Sequence[str]
    sections: Sequence[Section]  # the causes first, then the evidence

    def lines(self) -> list[str]:
        """The report as text."""
        tables = (line for each in self.sections for line in ("", *aligned_counts(*each)))
        return [*(f"{term}: {text}" for term, text in self.verdicts.items()), *self.notes, *tables]


def verdicts(model: Model, p_value: float, confidence: float | None) -> dict[str, str]:
    """The first lines of a report: the tree, its fit and its confidence."""
    chance = "p < 1e-10" if p_value < 1e-10 else f"p = {p_value:.2g}"
    fit = "passes" if p_value >= SIGNIFICANCE else "FAILS"
    lines = {"Tree": str(model.tree), "Fit": f"{fit} ({chance})"}
    return lines if confidence is None else lines | {"Confidence": percent(confidence)}


def baseline_verdict(model: Model, usual: RunnerUp, fits: bool) -> dict[str, str]:
    """How noisy-OR or noisy-MAX does beside a model."""
    binary = all(len(each.states) == 2 for each in (model.effect, *model.variables.values()))
    name = "Noisy-OR" if binary else "Noisy-MAX"
    joint = any(isinstance(each, Joint) for each in model.probabilities.values())
    if usual.model.tree == model.tree and not joint:
        return {name: "this is its tree"}
    gap = f"{abs(usual.behind):,.1f} {'behind' if usual.behind >= 0 else 'ahead'}"
    return {name: f"{'passes' if fits else 'fails'}, {gap} in log-likelihood"}


def percent(confidence: float) -> str:
    """A confidence. An estimate is never shown as a certainty."""
    if confidence < 0.001:
        return "below 0.1%"
    return "above 99.9%" if confidence > 0.999 else f"{confidence:.1%}"


def with_digits(probability: float) -> str:
    """Three decimals, or more where those would hide how near it is to 0 or 1.

    >>> print(*map(with_digits, [0, 0.85, 0.00042, 2e-12, 0.99995]))
    0.000 0.850 0.00042 2e-12 0.99995
    """
    if 0 < probability < 0.01:
        return f"{probability:.3g}"
    if 0 < 1 - probability < 0.001:
        return f"{probability:.{2 - int(np.log10(1 - probability))}f}".rstrip("0")
    return f"{probability:.3f}"


def spelled(entry: Any) -> str:
    """A probability, or those of a distribution."""
    return " ".join(map(with_digits, np.atleast_1d(entry).tolist()))


def entries_of(model: Model, label: str) -> dict[Any, Any]:
    """An input's probability or distribution for each of its states, or under None if just one."""
    given = model.probabilities[label]
    given = given.probabilities if isinstance(given, Joint) else given
    return dict(given) if isinstance(given, Mapping) else {None: given}


def cause_section(
    model: Model, intervals: Mapping[str, Any], preventive: Sequence[str], irrelevant: Sequence[str]
) -> Section:
    """What each input does, with its probabilities, unless those would pass for a strength."""
    graded, rows, pci = len(model.effect.states) > 2, [], Pci.of(model.tree)
    for label in model.probabilities:
        entries, own = entries_of(model, label), intervals.get(label)
        if label in irrelevant:
            blanks = [""] * (len(model.effect.states) if graded else 2)
            rows.append([quote(label), *blanks, "no effect seen"])
            continue
        role, rest = _role(model, pci, label, preventive, irrelevant), ""
        cuts = label in preventive and role.startswith("lowers the rate")
        for state, entry in entries.items():
            ends = np.reshape(own[state] if isinstance(own, Mapping) else own or [], (-1, 2))
            words, role = role, rest
            if graded:
                cells = [
                    f"{with_digits(p)} ({_span(*each)})"
                    for p, each in zip(entry, ends, strict=True)
                ]
            elif cuts:
                role = rest = "lowers the rate"
                cut = f"cuts the rate by {_share(1 - entry)}" if entry < 1 else "keeps the rate"
                words = words.replace(rest, cut, 1)
                cells = ["", *(f"{_share(1 - high)} to {_share(1 - low)}" for low, high in ends)]
            else:
                cells = [readable(entry, 4), "".join(_span(*each) for each in ends)]
                if entry == 0 and words == "raises the rate":
                    words, role = "adds nothing", words
            rows.append(
                [quote(label) + _state_text(state, model, label, len(entries)), *cells, words]
            )
    figures = [*map(str, model.effect.states)] if graded else ["probability", "95% interval"]
    header = ["cause", *figures, "what it does"]
    shown = range(len(header)) if intervals else (0, 1, 3)  # the paper's methods give none
    return Section([header[at] for at in shown], [[row[at] for at in shown] for row in rows])


def _role(
    model: Model, pci: Pci, label: str, preventive: Sequence[str], irrelevant: Sequence[str]
) -> str:
    """What an input does, in words."""
    what = "the rate" if len(model.effect.states) == 2 else quote(model.effect.name)
    others = [
        each for each in pci.causes if each not in (label, model.leak, *preventive, *irrelevant)
    ]
    undermined = [each for each in others if pci[each, label] == "udm"]
    if label == model.leak:
        joint = isinstance(model.probabilities[label], Joint)
        return f"act jointly on {what}" if joint else f"{what} with no cause active"
    if label in preventive and not isinstance(model.probabilities[label], Joint):
        sources = _few(undermined or [str(model.leak)])
        return f"lowers {what}" + f" from {sources}" * (len(undermined) < len(others))
    verb = "act jointly on" if isinstance(model.probabilities[label], Joint) else "raises"
    return f"{verb} {what}" + (f", but undermines {_few(undermined)}" if undermined else "")


def _state_text(state: Any, model: Model, label: str, states: int) -> str:
    if isinstance(state, tuple):
        return f": {', '.join(map(str, state)) or 'none'}"
    variable = model.variables.get(label)
    plain = variable is None or (states == 1 and variable.order == ("false", "true"))
    return (
        "" if plain or variable is None else f" = {variable.order[1] if state is None else state}"
    )


def _span(low: float, high: float) -> str:
    ends = (f"{end:.2f}" if 0.1 <= end <= 0.99 else readable(end, 2) for end in (low, high))
    return " to ".join(ends)


def _share(share: float) -> str:
    return f"{readable(100 * share, 2 if share < 0.995 else 6)}%".replace("1e+02", "100")


def runner_up_section(runners_up: Sequence[RunnerUp]) -> Section:
    """The next trees, and how far each is behind."""
    rows = [(str(model.tree), f"{behind:z,.1f}") for model, behind in runners_up]
    return Section(("runner-up", "log-likelihood behind"), rows)


def round_section(rounds: Sequence[Round]) -> Section:
    """What each round of sequential elimination left."""
    rows = []
    for number, each in enumerate(rounds, 1):
        shown = " ".join(map(str, each.survivors[:_MOST_SURVIVORS]))
        shown += " ..." * (each.count > _MOST_SURVIVORS)
        rows.append((number, spell(each.active), with_digits(each.probability), each.count, shown))
    return Section(("round", "active", "given", "remain", "survivors"), rows)


def row_section(title: str, rows: Sequence[Row], exact: bool) -> Section:
    """Answers beside the model's values. The entries of a CPT have no trials to show."""
    lines = [
        [spell(active), trials, spelled(given), spelled(fitted), f"{residual:+z.1f}"]
        for active, given, fitted, trials, residual in rows
    ]
    if exact or any(row.trials > _MOST_DIGITS for row in rows):
        for line in lines:
            line[1] = "exact" if exact else f"{line[1]:.3g}"
    return Section((title, "trials", "given", "fitted", "residual"), lines)


def _few(names: Sequence[str]) -> str:
    return some_of(list(map(quote, names)), _MOST_UNDERMINED)
