"""The paper's PCI technique: judge each pair of causes, then take the nearest tree."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ninand_sym.arrays import Flags, Floats, Integers
from ninand_sym.pci.annealing import pair_sum
from ninand_sym.pci.nearest import MAX_EXACT, cheapest_tree
from ninand_sym.pci.splitting import Cheapest

_TIE = 1e-14  # in proportion, so that 0.15 is midway from 0.1 to 0.2


@dataclass
class Rates:
    """Binary answers as the paper's methods take them: each set's rate, whatever its trials."""

    active: Flags
    rates: Floats

    @cached_property
    def sizes(self) -> Integers:
        """The number of active causes in each row."""
        sizes: Integers = self.active.sum(axis=1)
        return sizes

    @cached_property
    def singles(self) -> Floats:
        """Each cause's rate when it alone is active, or NaN if no row says."""
        singles, (members, rates) = np.full(self.active.shape[1], np.nan), self.sets_of(1)
        singles[members[:, 0]] = rates
        return singles

    def sets_of(self, size: int) -> tuple[Integers, Floats]:
        """The causes and the rate of each set of one size."""
        rows = self.sizes == size
        return self.active[rows].nonzero()[1].reshape(-1, size), self.rates[rows]


def by_pci(given: Rates, most_exact: int = MAX_EXACT) -> Cheapest:
    """The tree nearest to the pci that the answers give. Every single and pair must be there."""
    verdicts = judge_pairs(given)[0]
    found = cheapest_tree(verdicts, most_exact)
    # A search gives no proof, but an invalid pci needs at least one change.
    changes = pair_sum(found.tree, verdicts) + (verdicts < 0).sum() // 2
    return found._replace(optimal=found.optimal or changes <= 1)


def judge_pairs(given: Rates) -> tuple[Integers, Flags]:
    """The paper's rule: -1 where a pair undermines and 1 where it reinforces, and where it tied.

    A pair reinforces at or above both its singles, and undermines below both. Between them it goes
    with the nearer, and reinforces at a tie. The four cases thus ask one thing: whether the pair's
    rate is below the midpoint of its singles.
    """
    (members, both), n = given.sets_of(2), len(given.singles)
    (i, j), midpoints = members.T, given.singles[members].sum(axis=1) / 2
    verdicts, tied = np.zeros((n, n), np.int64), np.zeros((n, n), np.bool_)
    tied[i, j] = np.abs(both - midpoints) <= _TIE * midpoints
    verdicts[i, j] = verdicts[j, i] = np.where(both < midpoints * (1 - _TIE), -1, 1)
    return verdicts, tied
