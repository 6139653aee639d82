"""All the labellings of a shape at once, and all the trees of a few causes, as arrays.

`labelling.py` defines the order, and gives labellings one at a time: at any size, and with no NumPy
to load. A table needs them far faster than Python makes tuples, so here the same `Deal` and
`splits` fill an array.
"""

from functools import cache, lru_cache

import numpy as np

from ninand_sym.arrays import Bytes
from ninand_sym.trees.causes import numbered_causes
from ninand_sym.trees.labelling import Deal, deal_of, splits
from ninand_sym.trees.postfix import Postfix, to_postfix
from ninand_sym.trees.shape_order import shape_order
from ninand_sym.trees.tree import labelled

_KEPT_SIZE = 7  # parts up to this size recur in many shapes, and are small enough to keep


@cache
def all_trees(n: int) -> Postfix:
    """Every tree of n causes as a row, in the order of `Trees(n)`. Do not change the array.

    >>> all_trees(2).tolist()
    [[0, 1, -1], [0, 1, -2]]
    """
    causes, blocks = numbered_causes(n), []
    for pattern in shape_order(n):
        nodes, labels = to_postfix(labelled(pattern, causes), causes), label_rows(deal_of(pattern))
        block = np.tile(nodes, (len(labels), 1))
        block[:, nodes >= 0] = labels
        blocks.append(block)
    return np.concatenate(blocks)


def label_rows(deal: Deal) -> Bytes:
    """A row of labels, from 0, for each labelling in order. Do not change the array."""
    return _kept_rows(deal) if deal.size <= _KEPT_SIZE else _new_rows(deal)


def _new_rows(deal: Deal) -> Bytes:
    if deal.parts is None:
        return np.zeros((1, 1), np.uint8)
    first, rest = map(label_rows, deal.parts)
    return _combine(first, rest, _choices(deal.size, first.shape[1])[: deal.ways])


_kept_rows = lru_cache(maxsize=4096)(_new_rows)


@cache
def _choices(size: int, first_size: int) -> Bytes:
    """Each subset that the first part may take, followed by the labels that it leaves."""
    return np.array([first + rest for first, rest in splits(size, first_size)], np.uint8)


def _combine(first: Bytes, rest: Bytes, choices: Bytes) -> Bytes:
    """A row for each choice, each row of the first part and each of the rest."""
    parts = choices.take(first, axis=1), choices[:, first.shape[1] :].take(rest, axis=1)
    kinds = [np.dtype((np.void, part.shape[2])) for part in parts]  # so that a part moves as one
    rows = np.empty((len(choices), len(first), len(rest)), [("", kind) for kind in kinds])
    rows["f0"], rows["f1"] = parts[0].view(kinds[0]), parts[1].view(kinds[1]).swapaxes(1, 2)
    return rows.view(np.uint8).reshape(-1, choices.shape[1])
