"""`KnownPairs`: what is known of a pci, and what follows from it. This is `ninand pci`'s result."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from math import comb
from typing import Any

import numpy as np

from ninand_sym.errors import InputError, expect, in_words, whole_number
from ninand_sym.files.formats import CPT_FORMATS
from ninand_sym.files.write.columns import Column
from ninand_sym.files.write.layouts import aligned
from ninand_sym.files.write.numbers import readable
from ninand_sym.files.write.table import Table
from ninand_sym.pci.agreeing import AgreeingTrees, Pair, Pairs
from ninand_sym.pci.function import Pci
from ninand_sym.pci.nearest import MAX_EXACT, MAX_SEARCHED, NearestTree, nearest_tree
from ninand_sym.trees.causes import ordered_causes, quote
from ninand_sym.trees.patterns import OPPOSITE

_GATES = np.array([None, "udm", "rif"])  # by a pair's two bits: known to undermine, to reinforce
_MAX_CODE_CAUSES = 100  # a longer code is more than JSON's readers take
_ROW_BYTES = 32


class KnownPairs:
    """How some or all of the pairs of causes interact, and what follows.

    If every pair is known, it prints as the tree, or else a witness and a repair. Otherwise it
    prints as the number of trees that agree, with the forced and the open pairs.

    Parameters
    ----------
    causes : iterable of str
        The causes' names: up to 1,000, or 20 if some pairs are open.
    undermining, reinforcing : iterable of pairs of str
        The pairs that are known to interact so.
    weights : mapping of pairs of str to float, optional
        What it costs a repair to change each known pair. A pair that is left out weighs 1.
    notes : iterable of str
        Sentences to print with the result.

    Attributes
    ----------
    causes, notes : tuple of str
        The same, with the causes in natural order.
    complete : bool
        Whether every pair is known.
    pci : Pci
        The pci, if it is complete.
    trees : AgreeingTrees
        The trees that agree, for up to 20 causes.
    nearest : NearestTree
        A tree that changes the known pairs least.

    Examples
    --------
    >>> KnownPairs(["a", "b", "c"], undermining=[("a", "b")], reinforcing=[("b", "c")])
    2 trees agree with the 2 known pairs of a, b and c.
    <BLANKLINE>
    Open pairs, from the most telling:
    first  second  share undermining
    a      c                     0.5
    """

    def __init__(
        self,
        causes: Iterable[str],
        *,
        undermining: Pairs = (),
        reinforcing: Pairs = (),
        weights: Mapping[Pair, float] | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        self.causes, self.notes, self._weights = ordered_causes(causes), tuple(notes), weights
        whole_number(len(self.causes), "the number of causes in a list of pairs", 1, MAX_SEARCHED)
        self._udm, self._rif = Pci(self.causes, undermining), Pci(self.causes, reinforcing)
        if (both := np.argwhere(self._udm.matrix & self._rif.matrix)).size:
            pair = _spelled([self.causes[i] for i in both[0]])
            raise InputError(
                f"the pair {pair} is given as undermining and as reinforcing: keep one"
            )

    @staticmethod
    def of(pci: Pci) -> KnownPairs:
        """All the pairs of a pci.

        Parameters
        ----------
        pci : Pci
            It may be invalid.

        Returns
        -------
        KnownPairs
            They are complete.

        Examples
        --------
        >>> KnownPairs.of(Pci(["a", "b"])).table()
        first  second  interaction
        a      b       rif
        """
        expect(pci, Pci, "a Pci")
        known, every_pair = KnownPairs(pci.causes), (1 << comb(len(pci.causes), 2)) - 1
        known._udm, known._rif = pci, Pci.from_code(pci.causes, pci.code ^ every_pair)
        return known

    @property
    def complete(self) -> bool:
        """Whether every pair is known."""
        return self._known_count() == comb(len(self.causes), 2)

    @property
    def pci(self) -> Pci:
        """The pci, if every pair is known."""
        if not self.complete:
            raise InputError(
                f"a pci needs every pair, but {_spelled(next(self._open()))} is open: fill it in"
            )
        return self._udm

    @cached_property
    def trees(self) -> AgreeingTrees:
        """The trees that agree, for up to 20 causes."""
        return AgreeingTrees(
            self.causes, undermining=self._udm.undermining, reinforcing=self._rif.undermining
        )

    @cached_property
    def nearest(self) -> NearestTree:
        """A tree that changes the known pairs least."""
        if self.complete:
            return nearest_tree(self._udm, self._weights)
        free = dict.fromkeys(self._open(), 0.0)
        found = nearest_tree(self._udm, {**(self._weights or {}), **free})
        changed = tuple(pair for pair in found.changed if pair not in free)
        return replace(found, changed=changed, witness=self._known_witness() if changed else None)

    def table(self) -> Table:
        """A row for each pair, which `read_pairs` reads back.

        Returns
        -------
        Table
            `first`, `second`, and the `interaction` if it is known. If no tree agrees, `repaired`
            has that of the nearest tree. Or else, if pairs are open, `share` has their shares.

        Examples
        --------
        >>> KnownPairs(["a", "b"]).table()
        first  second  interaction  share
        a      b                      0.5
        """
        columns = [Column(name, "text", typed=True) for name in ("first", "second")]
        columns.append(Column("interaction", "text"))
        pairs = np.triu_indices(len(self.causes), 1)
        names = np.array(self.causes, dtype=object)
        gates = _GATES[(self._udm.matrix + 2 * self._rif.matrix)[pairs]]
        batch = [names[pairs[0]].tolist(), names[pairs[1]].tolist(), gates.tolist()]
        if not self._count():
            columns.append(Column("repaired", "text"))
            batch.append(np.where(Pci.of(self.nearest.tree).matrix[pairs], "udm", "rif").tolist())
        elif not self.complete:
            columns.append(Column("share", "float"))
            batch.append(list(map(float, self.trees.shares.values())))
        return Table("pairs", tuple(columns), len(gates), lambda: [batch], _ROW_BYTES, CPT_FORMATS)

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON's types.

        `causes`, `undermining`, `reinforcing`, `complete`, `code`, `count`, `tree`, `witness`,
        `repair`, `forced`, `open` and `notes`. What does not apply is None or empty.
        """
        count, short = self._count(), len(self.causes) <= _MAX_CODE_CAUSES
        result: dict[str, Any] = {
            "causes": list(self.causes),
            "undermining": list(map(list, self._udm.undermining)),
            "reinforcing": list(map(list, self._rif.undermining)),
            "complete": self.complete,
            "code": self._udm.code if self.complete and short else None,
            "count": count,
            "tree": str(self.nearest.tree) if count == 1 else None,
            "witness": None,
            "repair": None,
            "forced": [],
            "open": [],
            "notes": list(self.notes),
        }
        if not count:
            found = self.nearest
            result["witness"] = found.witness and list(found.witness)
            result["repair"] = {
                "tree": str(found.tree),
                "changed": list(map(list, found.changed)),
                **{key: getattr(found, key) for key in ("cost", "optimal", "ties")},
            }
        elif not self.complete:
            shares, forced = self.trees.shares, self.trees.forced.items()
            result["forced"] = [{"pair": list(pair), "interaction": gate} for pair, gate in forced]
            result["open"] = [
                {"pair": list(p), "undermining": int(count * shares[p]), "share": float(shares[p])}
                for p in self.trees.open_pairs
            ]
        return result

    def __repr__(self) -> str:
        count = self._count()
        if not count:
            lines = self._repair_lines()
        elif self.complete:
            lines = [f"Tree: {self.nearest.tree}"]
        else:
            lines = self._family_lines(count)
        return "\n".join([*lines, *[""] * bool(self.notes), *self.notes])

    def _known_count(self) -> int:
        return int(np.count_nonzero(self._udm.matrix | self._rif.matrix)) // 2

    def _open(self) -> Iterator[Pair]:
        unknown = np.triu(~(self._udm.matrix | self._rif.matrix), 1)
        return ((self.causes[i], self.causes[j]) for i, j in np.argwhere(unknown))

    def _known_witness(self) -> tuple[str, str, str, str] | None:
        """Four causes whose six pairs are known, and make a path. A pci's could use open ones."""
        if len(self.causes) > MAX_EXACT:
            return None
        udm, rif, names = self._udm.matrix, self._rif.matrix, self.causes
        for b, c in np.argwhere(udm):
            for a, d in np.argwhere(np.outer(udm[b] & rif[c], udm[c] & rif[b]) & rif):
                return names[a], names[b], names[c], names[d]
        return None

    def _count(self) -> int:
        return int(self._udm.witness() is None) if self.complete else self.trees.count()

    def _repair_lines(self) -> list[str]:
        found, lines = self.nearest, ["No tree agrees with these pairs."]
        if found.witness:
            path = in_words([_spelled(pair) for pair in pairwise(found.witness)])
            lines.append(f"Witness: among {_spelled(found.witness)}, just {path} undermine.")
        changes = [f"{_spelled(p)} to {OPPOSITE[self._udm[p]]}" for p in found.changed]
        lines.append(f"{'Nearest tree' if found.optimal else 'Nearest tree found'}: {found.tree}")
        lines.append(f"It changes {in_words(changes)}, at a cost of {found.cost:g}.")
        if found.ties:
            lines.append(f"Other trees that are as near: {found.ties:,}")
        return lines

    def _family_lines(self, count: int) -> list[str]:
        known = f"the {self._known_count()} known pair{'s' * (self._known_count() != 1)}"
        known += f" of {in_words(list(map(quote, self.causes)))}"
        lines = [f"{count:,} trees agree with {known}."]
        if count == 1:
            lines = [f"One tree agrees with {known}: {self.nearest.tree}"]
        if forced := [(*map(quote, pair), gate) for pair, gate in self.trees.forced.items()]:
            lines += ["", "Forced pairs:"]
            lines += aligned(["first", "second", "interaction"], forced, range(3))
        shares = self.trees.shares
        if rows := [
            (*map(quote, pair), readable(float(shares[pair]), 3)) for pair in self.trees.open_pairs
        ]:
            lines += ["", "Open pairs, from the most telling:"]
            lines += aligned(["first", "second", "share undermining"], rows, range(2))
        return lines


def _spelled(names: Iterable[str]) -> str:
    return f"({', '.join(map(quote, names))})"
