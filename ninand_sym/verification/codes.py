"""Generate the pci codes of a shape's labellings, in their order, by a compiled kernel.

A deal's codes come from those of its two parts. Giving a part a subset of the labels keeps the
order of its pairs, so it only spreads the bits of the part's codes apart. That takes a few
instructions a tree. Reading each code off a row of `trees/tabulation.py` would take a step for each
pair of causes, which is why this walks the same `Deal` and `splits` by itself.
"""

from functools import cache, lru_cache
from itertools import combinations
from math import comb

import numpy as np

from ninand_sym.arrays import Codes, Flags, Integers
from ninand_sym.kernels import inlined, kernel, unrolled
from ninand_sym.trees.labelling import Deal, splits

WORD = 64  # bits, which hold the 55 pairs of 11 causes
KEPT_SIZE = 7  # the codes of parts up to this size are kept

_SHIFTS = (32, 16, 8, 4, 2, 1)


def pair_bit(i: int, j: int) -> int:
    """The bit of a code that belongs to causes i and j."""
    return comb(max(i, j), 2) + min(i, j)


def codes_of(deal: Deal) -> Codes:
    """The code of each labelling, in order."""
    if deal.parts is None:
        return np.zeros(1, np.uint64)
    first, rest = map(part_codes, deal.parts)
    choices, out = choices_of(deal.size, deal.parts[0].size), np.empty(deal.count, np.uint64)
    whole = np.full(deal.ways, True), np.full(deal.ways, 0), np.full(deal.ways, len(first))
    codes = out[: write_joined(first, rest, *choices, *whole, deal.gate == "udm", out)]
    if len(rest) < len(first):
        return codes.reshape(-1, len(rest), len(first)).swapaxes(1, 2).ravel()
    return codes


_kept_codes = lru_cache(maxsize=4096)(codes_of)


def part_codes(deal: Deal) -> Codes:
    """`codes_of` a part of a shape. Do not change the array."""
    return _kept_codes(deal) if deal.size <= KEPT_SIZE else codes_of(deal)


@cache
def choices_of(size: int, first_size: int) -> tuple[Codes, Codes, Codes]:
    """For each of the `splits`, three things, all within the low word.

    They are the masks that spread the first part's code, those that spread the rest's, and the
    bits of the pairs across the two.
    """
    rows = []
    every_pair = (1 << min(comb(size, 2), WORD)) - 1
    for parts in splits(size, first_size):
        (first_bits, first_masks), (rest_bits, rest_masks) = map(_spreading, parts)
        rows.append((first_masks, rest_masks, every_pair - first_bits - rest_bits))
    firsts, rests, across = (np.array(column, np.uint64) for column in zip(*rows, strict=True))
    return firsts, rests, across


@cache
def _spreading(labels: tuple[int, ...]) -> tuple[int, list[int]]:
    """The bits of the pairs of these labels, and for each of `_SHIFTS` the bits that it moves.

    A bit travels by the powers of two in its distance, largest first. Distances never fall from
    one bit to the next, so no two bits meet on the way. A last mask keeps the bits that
    end within the word.
    """
    targets = sorted(bit for i, j in combinations(labels, 2) if (bit := pair_bit(i, j)) < WORD)
    masks = [0] * len(_SHIFTS)
    for bit, target in enumerate(targets):
        for stage, shift in enumerate(_SHIFTS):
            if target - bit >= shift:
                masks[stage] |= 1 << bit
                bit += shift
    return sum(1 << target for target in targets), [*masks, (1 << len(targets)) - 1]


@inlined
def _in_registers(masks: Codes, way: int) -> tuple[np.uint64, ...]:
    """One choice's masks as a tuple, which the compiler need not read again after each write."""
    row = masks[way]
    return row[0], row[1], row[2], row[3], row[4], row[5], row[6]


@inlined
@unrolled
def _spread(code: np.uint64, masks: tuple[np.uint64, ...]) -> np.uint64:
    """A code with its bits spread apart."""
    code &= masks[-1]
    for stage in range(len(_SHIFTS)):
        code = code & ~masks[stage] | (code & masks[stage]) << np.uint64(_SHIFTS[stage])
    return code


@kernel
@unrolled
def write_joined(
    first: Codes,
    rest: Codes,
    first_masks: Codes,
    rest_masks: Codes,
    across: Codes,
    in_first: Flags,
    begins: Integers,
    ends: Integers,
    udm: bool,
    out: Codes,
) -> int:
    """For each choice of labels, join each code of the first part to each of the rest.

    A choice takes only the codes from `begins` to `ends` of one part, which `in_first` names. The
    part with more codes varies fastest, or the rest in a tie, since only long loops use vectors.
    """
    written = 0
    for way in range(len(begins)):
        if begins[way] == ends[way]:
            continue
        firsts = first[begins[way] : ends[way]] if in_first[way] else first
        rests = rest if in_first[way] else rest[begins[way] : ends[way]]
        if written + len(firsts) * len(rests) > len(out):
            raise ValueError("there are more codes than room for them")
        outer, outer_masks = firsts, _in_registers(first_masks, way)
        inner, inner_masks = rests, _in_registers(rest_masks, way)
        if len(rests) < len(firsts):
            outer, inner, outer_masks, inner_masks = inner, outer, inner_masks, outer_masks
        gate = across[way] if udm else np.uint64(0)
        for i in range(len(outer)):
            fixed, row = _spread(outer[i], outer_masks) | gate, out[written:]
            for j in range(len(inner)):
                row[j] = fixed | _spread(inner[j], inner_masks)
            written += len(inner)
    return written
