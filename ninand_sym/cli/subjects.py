"""The tree or the model that a command is about, from TREE and the options that go with it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

import typer

import ninand_sym as ns
from ninand_sym.cli.options import assignments, refuse
from ninand_sym.errors import InputError, brief
from ninand_sym.files.formats import names_network
from ninand_sym.trees.causes import quote, unknown_cause

T = TypeVar("T")

ProbabilityOption = Annotated[
    list[str] | None,
    typer.Option(
        "--p",
        metavar="CAUSE=P",
        help="A cause's probability: 0.85, 85% or 17/20, or if graded dose=low=0.6:0.3:0.1. "
        "Give one each.",
    ),
]
LeakOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME-OR-NUMBER", help="The always active cause, or a new one's probability."
    ),
]
FileOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A spreadsheet with a row for each state of each cause."),
]


class Subject(NamedTuple):
    """A model, or else a tree with its leak. Causes that `values` lacks are symbols."""

    value: ns.Tree | ns.Model
    leak: Any = None
    values: dict[str, Any] | None = None


def subject_of(
    text: str,
    p: list[str] | None,
    leak: str | None,
    file: Path | None,
    sheet: str | None,
    exact: bool = False,
    symbols: Sequence[str] | None = None,
) -> Subject:
    """What TREE and the options describe. They change a model from a file.

    `symbols` is None for a command that has no --symbol.
    """
    if file is None:
        refuse("goes only with --probabilities", sheet=sheet)
    stored = None
    if text.lower().endswith(".json") or ("." in text and "(" not in text and '"' not in text):
        refuse("does not go with a model file", probabilities=file)
        stored = _loaded(text)
    elif file:
        stored = ns.read_model(file, ns.Tree.parse(text), exact=exact, sheet=sheet)
    tree, exact = (
        stored.tree if stored else ns.Tree.parse(text),
        exact or bool(stored and stored.exact),
    )
    given = (
        {x: _exactly(p) if exact else p for x, p in stored.probabilities.items()} if stored else {}
    )
    leaky: Any = stored and stored.leak
    if leak is not None:
        if leaky is not None:
            raise InputError(f"the model in {file or text} already has a leak: drop --leak")
        if (leaky := cause_named(leak, tree.labels)) not in tree.labels:
            if leaky in (symbols or ()):
                tree = ns.Tree("rif", [tree, leaky])
            elif not leak.isidentifier():
                leaky = typed_entry(leak, "--leak", exact)
    _change(given, assignments("--p", p), tree.labels, exact)
    unknown = {cause_named(name, tree.labels): None for name in symbols or ()}
    if stray := unknown.keys() - set(tree.labels):
        raise InputError(f"--symbol: {unknown_cause(min(stray), tree.causes)}")
    if not given:
        return Subject(tree, leaky)
    if not stored:
        given = dict.fromkeys(unknown, 0) | given
        if given.keys() < set(tree.causes):
            name = quote(next(name for name in tree.causes if name not in given))
            other = "" if symbols is None else f", or --symbol {name}"
            raise InputError(f"the cause {name} has no probability: give --p {name}=P{other}")
    elif tree != stored.tree:  # a new leak, which any distribution can stand in for
        given[leaky] = [1, *[0] * (len(stored.effect.states) - 1)]
    effect, causes = (stored.effect, stored.variables) if stored else (None, {})
    variables = [each for name, each in causes.items() if name != leaky]
    model = ns.Model(tree, given, leaky, effect=effect, variables=variables)
    numbers = {label: each for label, each in model.probabilities.items() if label not in unknown}
    return Subject(model, None, numbers if unknown else None)


def _loaded(path: str) -> ns.Model:
    """The model in a file, whose ending tells what else it may have been meant as."""
    try:
        return ns.Model.load(path)
    except InputError as error:
        if path.lower().endswith(".json"):
            raise
        if names_network(path):
            raise InputError(f"{path} is a network, and not a model: use ninand infer") from None
        raise InputError(
            f"{error}. TREE is a tree or a model's .json file, and a spreadsheet of a tree's "
            "numbers goes in --probabilities"
        ) from None


def _exactly(value: Any) -> Any:
    """A model's numbers as the fractions that their decimals spell."""
    if isinstance(value, ns.Joint):
        return ns.Joint(value.causes, _exactly(value.probabilities))
    if isinstance(value, Mapping):
        return {key: _exactly(each) for key, each in value.items()}
    return list(map(_exactly, value)) if isinstance(value, tuple) else Fraction(str(value))


def _change(
    given: dict[str, Any], typed: dict[str, str], labels: tuple[str, ...], exact: bool
) -> None:
    """Put in each `--p`, which is for a cause or, as CAUSE=STATE, for one of its states."""
    states = {
        f"{label}={state}": (label, state)
        for label, each in given.items()
        if isinstance(each, dict)
        for state in each
    }
    for name, text in by_variable("--p", typed, (*labels, *states)).items():
        entry = typed_entry(text, f"the probability of {brief(name)}", exact)
        if name in states and name not in labels:
            label, state = states[name]
            given[label] = given[label] | {state: entry}
        else:
            given[name] = entry


def cause_named(text: str, causes: tuple[str, ...]) -> str:
    """A name as typed, or else without stray spaces or the double quotes that it has in a tree."""
    if text not in causes:
        with suppress(InputError):
            if (tree := ns.Tree.parse(text)).gate is None:
                return tree.labels[0]
    return text


def by_variable(option: str, values: dict[str, T], variables: tuple[str, ...]) -> dict[str, T]:
    """An option's values, under the names that the typed ones stand for."""
    found = {}
    for typed, value in values.items():
        if (name := cause_named(typed, variables)) in found:
            raise InputError(f"{option} gives {brief(name)} twice")
        if "=" in name and name not in variables:
            raise InputError(
                f"{option} takes one NAME=VALUE, and {brief(name)} is no name here: "
                f"repeat {option} for each"
            )
        found[name] = value
    return found


def typed_entry(text: str, what: str, exact: bool = False) -> Any:
    """A probability, or a distribution with colons between its numbers."""
    numbers = [_probability(part, what, exact) for part in text.split(":")]
    return numbers if len(numbers) > 1 else numbers[0]


def _probability(text: str, what: str, exact: bool) -> float | Fraction:
    from ninand_sym.files.read.cells import CellError, exact_probability

    try:
        value = exact_probability(text.strip())
    except CellError as error:
        raise InputError(f"{what}: {brief(text)} {error}") from None
    return value if exact else float(value)
