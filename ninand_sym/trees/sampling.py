"""Exactly uniform random trees: a uniform ticket below the count names one tree."""

from __future__ import annotations

from math import comb
from typing import TYPE_CHECKING, TypeAlias

from ninand_sym.errors import InputError, brief, in_command, option
from ninand_sym.trees.canonical import grow
from ninand_sym.trees.counts import both_types, tree_counts
from ninand_sym.trees.labelling import take_rest
from ninand_sym.trees.patterns import GATES, Gate
from ninand_sym.trees.tree import Tree, from_draft

if TYPE_CHECKING:
    import numpy as np

Rng: TypeAlias = "int | np.random.Generator | None"
_Share = tuple[list[str], int]  # some causes, and the ticket of their tree


def generator(rng: Rng) -> np.random.Generator:
    """A NumPy generator from a user's seed or generator."""
    import numpy as np

    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        kinds = "a seed of 0 or more" + " or a NumPy Generator" * (not in_command.get())
        raise InputError(f"{option('seed', 'rng=')} must be {kinds}, not {brief(rng)}") from None


def random_below(limit: int, rng: np.random.Generator) -> int:
    """A uniform integer of any size, by rejection."""
    bits = (limit - 1).bit_length()
    while True:
        number = int.from_bytes(rng.bytes((bits + 7) // 8)) >> (-bits % 8)
        if number < limit:
            return number


def tree_of_ticket(causes: tuple[str, ...], ticket: int) -> Tree:
    """A different tree for each ticket below the number of trees.

    A tree is its output gate's type, the input that holds its first cause, and any tree over the
    other causes, which merges into the output gate if it is of the same type. Unlike a rank, a
    ticket needs only the labelled counts, which are cheap far beyond those of shapes.
    """
    one_type = tree_counts(len(causes))

    def split(share: _Share) -> str | tuple[Gate, _Share, _Share]:
        names, ticket = share
        n = len(names)
        if n == 1:
            return names[0]
        gate, ticket = divmod(ticket, one_type[n])
        for others in range(1, n):
            rests = both_types(one_type[others], others)
            pairs = one_type[n - others] * rests
            if ticket < (tickets := comb(n - 1, others) * pairs):
                break
            ticket -= tickets
        choice, ticket = divmod(ticket, pairs)
        first, rest = divmod(ticket, rests)
        taken = take_rest(names, others, choice)
        opposite = (1 - gate) * one_type[n - others]
        return GATES[gate], (names, opposite + first), (taken, rest)

    return from_draft(grow((list(causes), ticket), split))
