"""Reduce a tree to its minimal, canonical form while it is built from the causes down."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeVar

from ninand_sym.trees.causes import NaturalKey, natural_key
from ninand_sym.trees.patterns import CAUSE, Gate, gate_pattern

State = TypeVar("State")


@dataclass(slots=True)
class Canonical:
    """A subtree in its final form."""

    pattern: str
    labels: list[str]
    sizes: list[int]  # causes under each node, in preorder: shapes compare by this list
    smallest: NaturalKey


@dataclass(slots=True)
class _OpenGate:
    """A gate that may yet merge into the next one, so its inputs are not sorted yet."""

    gate: Gate
    inputs: list[Canonical]


Draft = str | _OpenGate
"""A cause's name, or the result of `join`. A draft is used once."""


def join(gate: Gate, drafts: list[Draft]) -> Draft:
    """Put drafts under one gate. Gates of its type merge into it (the paper's Definition 2)."""
    if len(drafts) == 1:
        return drafts[0]
    inputs: list[Canonical] = []
    for draft in drafts:
        if isinstance(draft, str) or draft.gate != gate:
            inputs.append(finish(draft))
        elif len(draft.inputs) > len(inputs):  # extend the longer list, or chains go quadratic
            draft.inputs += inputs
            inputs = draft.inputs
        else:
            inputs += draft.inputs
    return _OpenGate(gate, inputs)


def finish(draft: Draft) -> Canonical:
    """Order a draft's inputs: by falling size, then falling shape, then rising smallest cause."""
    if isinstance(draft, str):
        return Canonical(CAUSE, [draft], [1], natural_key(draft))
    inputs = sorted(draft.inputs, key=attrgetter("smallest"))
    smallest = inputs[0].smallest
    inputs.sort(key=attrgetter("sizes"), reverse=True)
    labels, sizes = inputs[0].labels, inputs[0].sizes
    for other in inputs[1:]:
        labels += other.labels
        sizes += other.sizes
    sizes.insert(0, len(labels))
    pattern = gate_pattern(draft.gate, [each.pattern for each in inputs])
    return Canonical(pattern, labels, sizes, smallest)


def grow(seed: State, split: Callable[[State], str | tuple[Gate, State, State]]) -> Draft:
    """Build a tree by two-way splits. `split` gives a cause's name, or a gate and two states."""
    steps: list[str | tuple[Gate, State, State]] = []
    pending = [seed]
    while pending:
        step = split(pending.pop())
        steps.append(step)
        if not isinstance(step, str):
            pending += step[1:]
    drafts: list[Draft] = []
    for step in reversed(steps):
        drafts.append(
            step if isinstance(step, str) else join(step[0], [drafts.pop(), drafts.pop()])
        )
    return drafts[0]
