"""Generate only those codes of a shape whose last row is in a range, so that they fit the cache.

A code's *last row* is its highest n - 1 bits: the pairs of the last cause. For each choice of
labels one of the shape's two parts holds that cause, and the row rises with that part's own last
row. So once the parts' codes are in the order of their rows, a range of rows is a slice of one part
joined to all of the other.

The codes of 12 causes have 66 bits. Only their low words are written, and the row has the rest.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import comb

import numpy as np

from ninand_sym.arrays import Array, Codes, Flags, Integers
from ninand_sym.kernels import kernel
from ninand_sym.trees.labelling import Deal, splits
from ninand_sym.verification.codes import KEPT_SIZE, choices_of, part_codes, write_joined


class Batches:
    """A shape's codes, in a batch for each range of last rows from one of `edges` to the next."""

    def __init__(self, deal: Deal, edges: Sequence[int]) -> None:
        assert deal.parts is not None
        self.deal, self._parts = deal, deal.parts
        (self._first, first_starts), (self._rest, rest_starts) = map(_part_by_rows, deal.parts)
        size, first_size, self._udm = deal.size, deal.parts[0].size, deal.gate == "udm"
        self._choices = choices_of(size, first_size)
        self._in_first, places = _row_places(size, first_size, self._udm)
        self._cuts = np.concatenate([first_starts, rest_starts]).take(places[edges, : deal.ways])

    def write(self, batch: int, out: Codes) -> int:
        """Write a batch at the start of `out`, and return how many codes it has."""
        slices = self._in_first, self._cuts[batch], self._cuts[batch + 1]
        return write_joined(self._first, self._rest, *self._choices, *slices, self._udm, out)

    def position(self, batch: int, index: int) -> int:
        """The rank of the labelling whose code `write` puts at this index."""
        first, rest = (np.argsort(_last_rows(part), kind="stable") for part in self._parts)
        for way, cut in enumerate(map(slice, self._cuts[batch], self._cuts[batch + 1])):
            firsts, rests = (first[cut], rest) if self._in_first[way] else (first, rest[cut])
            if index < len(firsts) * len(rests):
                i, j = divmod(index, len(rests))
                if len(rests) < len(firsts):
                    j, i = divmod(index, len(firsts))
                return int((way * len(first) + firsts[i]) * len(rest) + rests[j])
            index -= len(firsts) * len(rests)
        raise IndexError(index)


def row_shift(n: int) -> int:
    """The number of bits below the last row."""
    return comb(n - 1, 2)


def _last_rows(part: Deal) -> Codes:
    return part_codes(part) >> np.uint64(row_shift(part.size))


@cache
def _row_places(size: int, first_size: int, udm: bool) -> tuple[Flags, Array]:
    """For each of the `splits`, whether the first part holds the last cause, and where rows begin.

    With the first part's rows and an end mark listed before the rest's, `places[row, way]` is the
    place of the holder's lowest row that gives at least this row.
    """
    rows, in_first, places = np.arange(2 ** (size - 1) + 1), [], []
    for first, rest in splits(size, first_size):
        in_first.append(size - 1 in first)
        holder, other = (first, rest) if in_first[-1] else (rest, first)
        given = [sum(udm << label for label in other)]
        for label in holder[:-1]:
            given += [row | 1 << label for row in given]
        before = 0 if in_first[-1] else 2 ** (first_size - 1) + 1
        places.append((before + np.searchsorted(given, rows)).astype(np.int16))
    return np.array(in_first), np.stack(places, axis=1)


def _by_rows(part: Deal) -> tuple[Codes, Integers]:
    """A part's codes in the order of their last rows, and the index where each row starts."""
    codes = part_codes(part)
    ordered, starts = np.empty_like(codes), np.zeros(2 ** (part.size - 1) + 2, np.int64)
    _counting_sort(codes, np.uint64(row_shift(part.size)), starts, ordered)
    return ordered, starts[:-1]


_small_by_rows = lru_cache(maxsize=4096)(_by_rows)
_large_by_rows = lru_cache(maxsize=8)(_by_rows)  # four shards of 12 causes share their parts


def _part_by_rows(part: Deal) -> tuple[Codes, Integers]:
    return (_small_by_rows if part.size <= KEPT_SIZE else _large_by_rows)(part)


@kernel
def _counting_sort(codes: Codes, shift: np.uint64, starts: Integers, out: Codes) -> None:
    """Sort by `code >> shift`. `starts` begins as zeros, two more than there are such values."""
    for i in range(len(codes)):
        starts[(codes[i] >> shift) + np.uint64(2)] += 1
    for row in range(2, len(starts)):
        starts[row] += starts[row - 1]
    for i in range(len(codes)):
        following = (codes[i] >> shift) + np.uint64(1)
        out[starts[following]] = codes[i]
        starts[following] += 1
