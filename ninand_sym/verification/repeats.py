"""Find the repeated codes in an array exactly, several times faster than by sorting it all.

Two sieves discard nearly every code, and can never discard a repeated one. Sorting the few that
are left settles the matter, so a clash of hashes costs time but cannot change the answer.
"""

import numpy as np

from ninand_sym.arrays import Codes, Flags
from ninand_sym.kernels import inlined, kernel, unrolled

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_ONE = np.uint64(1)
_CODES_A_WORD = 4  # of the Bloom filter, which then suspects about one code in 700
_MARK_SHIFTS = (20, 26, 32, 38)  # where a hash has the six bits that place each of a code's marks
_SLOTS_A_SUSPECT = 256  # so that few other codes hash like one
_BLOCK = 512  # codes that are hashed at a time, within the nearest cache


def repeats(codes: Codes, scratch: Codes) -> Codes:
    """The codes that equal an earlier one, in rising order. `scratch` is at least as long."""
    if len(scratch) < len(codes):
        raise ValueError("the scratch array is too short")
    bloom = np.zeros(1 + len(codes) // _CODES_A_WORD, np.uint64)
    slots, marks = np.empty((2, _BLOCK), np.uint64)
    suspects = _maybe_seen_before(codes, bloom, slots, marks, scratch)
    suspected = np.zeros(1 + min(suspects * _SLOTS_A_SUSPECT, len(codes)), np.bool_)
    left = scratch[: _maybe_among(codes, suspects, suspected, scratch)]
    left.sort()
    repeated: Codes = left[1:][left[1:] == left[:-1]]
    return repeated


@kernel
@unrolled
def digest(codes: Codes) -> np.uint64:
    """The sum of `x xor (x >> 32)` with `x = code * 0x9E3779B97F4A7C15`, all modulo 2^64."""
    total = np.uint64(0)
    for i in range(len(codes)):
        x = codes[i] * _MULTIPLIER
        total += x ^ x >> np.uint64(32)
    return total


@inlined
def _slot(code: np.uint64, slots: int) -> np.uint64:
    """The top of a code's hash, scaled to a table with this many slots."""
    return (code * _MULTIPLIER >> np.uint64(32)) * np.uint64(slots) >> np.uint64(32)


@kernel
@unrolled
def _maybe_seen_before(codes: Codes, bloom: Codes, slots: Codes, marks: Codes, out: Codes) -> int:
    """Copy out the codes whose marks are already set in a Bloom filter, and count them."""
    kept = 0
    for start in range(0, len(codes), len(marks)):
        block = codes[start : start + len(marks)]
        for i in range(len(block)):  # in a loop of its own, hashing uses vectors
            x, mark = block[i] * _MULTIPLIER, np.uint64(0)
            for shift in _MARK_SHIFTS:
                mark |= _ONE << (x >> np.uint64(shift) & np.uint64(63))
            slots[i], marks[i] = _slot(block[i], len(bloom)), mark
        for i in range(len(block)):
            slot, mark = slots[i], marks[i]
            word = bloom[slot]
            bloom[slot] = word | mark
            if word & mark == mark:
                out[kept] = block[i]
                kept += 1
    return kept


@kernel
@unrolled
def _maybe_among(codes: Codes, suspects: int, suspected: Flags, out: Codes) -> int:
    """Replace the suspects at the start of `out` by all codes that hash like one; count those."""
    for i in range(suspects):
        suspected[_slot(out[i], len(suspected))] = True
    kept = 0
    for i in range(len(codes)):
        if suspected[_slot(codes[i], len(suspected))]:
            out[kept] = codes[i]
            kept += 1
    return kept
