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
    inputs: list[Canonical]  # those that are gates
    causes: list[str]


Draft = str | _OpenGate
"""A cause's name, or the result of `join`. A draft is used once."""


def join(gate: Gate, drafts: list[Draft]) -> Draft:
    """Put drafts under one gate. Gates of its type merge into it (the paper's Definition 2)."""
    if len(drafts) == 1:
        return drafts[0]
    joined = _OpenGate(gate, [], [])
    for draft in drafts:
        if isinstance(draft, str):
            joined.causes.append(draft)
        elif draft.gate != gate:
            joined.inputs.append(finish(draft))
        else:  # extend the longer lists, or chains go quadratic
            if len(draft.inputs) + len(draft.causes) > len(joined.inputs) + len(joined.causes):
                joined, draft = draft, joined
            joined.inputs += draft.inputs
            joined.causes += draft.causes
    return joined


def finish(draft: Draft) -> Canonical:
    """Order a draft's inputs: by falling size, then falling shape, then rising smallest cause."""
    if isinstance(draft, str):
        return Canonical(CAUSE, [draft], [1], natural_key(draft))
    inputs, causes = draft.inputs, draft.causes
    causes.sort(key=natural_key)
    if not inputs:
        pattern = gate_pattern(draft.gate, CAUSE * len(causes))
        return Canonical(pattern, causes, [len(causes)] + [1] * len(causes), natural_key(causes[0]))
    whole = inputs[0] if len(inputs) == 1 else _side_by_side(inputs)
    if causes:
        whole.labels += causes
        whole.sizes += [1] * len(causes)
        whole.smallest = min(whole.smallest, natural_key(causes[0]))
    whole.sizes.insert(0, len(whole.labels))
    whole.pattern = gate_pattern(draft.gate, [whole.pattern, *CAUSE * len(causes)])
    return whole


def _side_by_side(inputs: list[Canonical]) -> Canonical:
    """Put subtrees in order, and append the others to the first. Their gate is yet to be added."""
    inputs.sort(key=attrgetter("smallest"))
    smallest = inputs[0].smallest
    inputs.sort(key=attrgetter("sizes"), reverse=True)
    whole, *others = inputs
    patterns = [whole.pattern]
    for other in others:
        patterns.append(other.pattern)
        whole.labels += other.labels
        whole.sizes += other.sizes
    whole.pattern, whole.smallest = ",".join(patterns), smallest
    return whole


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
