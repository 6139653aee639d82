"""What a formula is written in: a symbol or a number for each of a model's parameters.

A parameter is an input's own chance, in one active combination, of reaching at least one level.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from ninand_sym.errors import InputError, brief, expect, option
from ninand_sym.model import distributions
from ninand_sym.model.leak import Leak, placed_leak
from ninand_sym.model.model import Model, structure_in
from ninand_sym.model.structure import Structure, Variables, structure_of
from ninand_sym.model.variables import Joint, Variable
from ninand_sym.symbolic.symbols import symbol_name
from ninand_sym.trees.causes import quote, unknown_cause
from ninand_sym.trees.tree import Tree

Leaves: TypeAlias = dict[str, int]
"""For each active input, the place of its parameter."""

Sides: TypeAlias = tuple[Leaves | None, Leaves]
"""An entry, as one formula less another. None stands for 1, and no leaves for 0."""

Span: TypeAlias = tuple[int, int]
"""The event that the effect is at the first level or above, and below the second."""

_DIGITS = 15  # of a float that is a sum, so that 0.1 + 0.2 is written 0.3


class Parameters(NamedTuple):
    """A structure's parameters: as the tree's labels stand, then by combination and by level."""

    structure: Structure
    names: list[str]
    values: list[Any]  # a number, the name of one of our symbols, or a user's SymPy symbol
    starts: dict[str, int]  # where each input's would start if combination 0 were active

    def leaves(self, active: Mapping[str, int], level: int) -> Leaves:
        """The parameters of some inputs' combinations at one level. None pass the highest."""
        starts, levels = self.starts, len(self.structure.effect.states) - 1
        if level > levels:
            return {}
        below = level - 1
        return {label: starts[label] + n * levels + below for label, n in active.items()}

    def sides(self, ranks: Mapping[str, int], span: Span) -> Sides:
        """The entry for some causes' ranks."""
        active, (lowest, above) = self.structure.active(ranks), span
        return self.leaves(active, lowest) if lowest else None, self.leaves(active, above)

    def span(self, at_least: Any = None, level: Any = None) -> Span:
        """Check the event that a user asks for. By default the effect is not inactive."""
        effect = self.structure.effect
        if level is None:
            return self.structure.level(at_least), len(effect.states)
        if at_least is not None:
            raise InputError(f"give {option('level')} or {option('at_least')}, not both")
        return effect.rank(level), effect.rank(level) + 1


def parameters_of(
    subject: Tree | Model,
    leak: Leak = None,
    values: Mapping[str, Any] | None = None,
    effect: Variable | str | None = None,
    variables: Variables = (),
) -> Parameters:
    """Check a user's tree or model, and the inputs that have numbers or symbols of their own."""
    given = {} if values is None else values
    expect(given, Mapping, "a mapping from some causes to their numbers or symbols")
    if isinstance(subject, Model):
        if leak is not None or effect is not None or variables:
            raise InputError(
                "a model has its own leak and variables: drop leak=, effect= and variables="
            )
        structure = structure_in(subject)
    else:
        expect(subject, Tree, "a Tree or a Model (Tree.parse reads a tree from text)")
        tree, leak, given = placed_leak(subject, leak, given)
        groups = {label: each.causes for label, each in given.items() if isinstance(each, Joint)}
        structure = structure_of(tree, leak, effect, variables, groups)
    for label in given:
        if label not in structure.members:
            raise unknown_cause(label, tuple(structure.members))
    found = Parameters(structure, [], [], {})
    for label in structure.tree.labels:
        before = structure.first(label) * (len(structure.effect.states) - 1)
        found.starts[label] = len(found.names) - before
        tails = list(_tails(structure, label))
        found.names.extend(label + tail for tail in tails)
        found.values.extend(
            _values(structure, label, given[label], tails)
            if label in given
            else (symbol_name(label + tail) for tail in tails)
        )
    if len(set(found.names)) < len(found.names):
        ((name, _),) = Counter(found.names).most_common(1)
        raise InputError(f"two parameters would both be {brief(name)}: rename a cause or a state")
    return found


def is_symbol(value: Any) -> bool:
    """Whether this is a symbol's name or a SymPy symbol, without loading SymPy."""
    return isinstance(value, str) or getattr(value, "is_Symbol", False)


def _tails(structure: Structure, label: str) -> Iterator[str]:
    """What follows an input's name in its parameters': the combination and the level, if needed."""
    keys = list(islice(structure.keys(label), structure.first(label), None))
    levels = structure.effect.order[1:]
    for key in keys:
        for level in levels:
            yield "".join(
                f" {word}" for word in key * (len(keys) > 1) + (level,) * (len(levels) > 1)
            )


def _values(structure: Structure, label: str, given: Any, tails: list[str]) -> list[Any]:
    """An input's own numbers, or its own symbol, which takes a suffix for each parameter."""
    if isinstance(given, str) or not is_symbol(given):
        levels = range(1, len(structure.effect.states))
        rows = distributions.input_chances(structure, label, given)
        sums = [distributions.at_least(row, level) for row in rows for level in levels]
        rounded = len(levels) > 1
        return [float(f"{x:.{_DIGITS}g}") if rounded and isinstance(x, float) else x for x in sums]
    if not given.name.isidentifier():
        raise InputError(
            f"the symbol of {quote(label)} needs a plain name, not {brief(given.name)}"
        )
    suffixes = (symbol_name(tail[1:]).removeprefix("p_") for tail in tails)
    return [given] if len(tails) == 1 else [f"{given.name}_{each.lstrip('_')}" for each in suffixes]
