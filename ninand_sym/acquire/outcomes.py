"""The numbers of a table's answers, in each layout, as a distribution and its trials."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ninand_sym.acquire.answers import DEFAULT_TRIALS, active_at, spell, trials_of_range
from ninand_sym.acquire.layouts import Layout, has_probabilities
from ninand_sym.arrays import Array, Floats, Indices
from ninand_sym.errors import InputError, option
from ninand_sym.files.read.cells import ends
from ninand_sym.files.read.grouping import group_rows
from ninand_sym.files.read.headers import folded
from ninand_sym.files.read.sheet import Sheet, SheetColumn
from ninand_sym.model.distributions import slack
from ninand_sym.model.variables import Variable

_FLOAT_ROUNDING = 1e-12  # of a distribution's sum


@dataclass(frozen=True)
class Rows:
    """Answers as `gather` takes them, and the row of `table` that each starts in."""

    table: Sheet
    places: Indices
    ranks: Array
    given: Floats
    trials: Floats
    expert: str | None  # the column
    of_cases: bool = False
    notes: tuple[str, ...] = ()
    assumed: int = 0  # as in `Answers`

    @property
    def numbers(self) -> tuple[Array, Floats, Floats]:
        """The ranks, the distributions and the trials."""
        return self.ranks, self.given, self.trials

    def blame(self, reason: str, row: int | None) -> InputError:
        """An error about the table, or about one of these rows."""
        return self.table.error(reason, None if row is None else int(self.places[row]))

    def by_expert(self) -> Iterator[tuple[str | None, Self]]:
        """Each expert's name and rows."""
        if self.expert is None:
            yield None, self
            return
        names, codes = _experts(self.table[self.expert])
        for code, name in enumerate(names):
            if (own := codes[self.places] == code).any():
                ranks, given, trials = (each[own] for each in self.numbers)
                yield (
                    name,
                    replace(self, places=self.places[own], ranks=ranks, given=given, trials=trials),
                )


def rows_of(
    layout: Layout,
    variables: Sequence[Variable],
    ranks: list[Array],
    effect: Variable,
    levels: Array,
) -> Rows:
    """A table's answers. `levels` has the rank of each row, or else of each column of levels."""
    if layout.by_level:
        return _by_level(layout, variables, ranks, len(effect.states), levels)
    table, sets = layout.table.unmerged(), np.transpose(ranks)[layout.table.places]
    stated = None if layout.trials is None else table[layout.trials]
    if layout.levels:
        names = list(layout.levels.values())
        columns = [table[names[at]] for at in np.argsort(levels)]
        repeats = len(group_rows(*sets.T).sizes) < len(sets) and layout.expert is None
        given, trials = distributions(table, columns, stated, repeats)
    elif has_probabilities(outcome := table[str(layout.outcome)]):
        given, trials = distributions(table, [outcome], stated)
    else:
        given, trials = _counts(outcome, stated)
    return Rows(table, np.arange(len(table)), sets, given, trials, layout.expert)


def distributions(
    table: Sheet, columns: Sequence[SheetColumn], trials: SheetColumn | None, repeats: bool = False
) -> tuple[Floats, Floats]:
    """Each row's distribution and its trials, from a column for each level or one of probabilities.

    If sets have `repeats`, a 1 among 0s is a case and no certainty.
    """
    stated = np.zeros(len(table)) if trials is None else trials.counts(blank=0).astype(np.float64)
    if len(columns) > 1 and not any(ends(x)[0] != x for each in columns for x in each.values()):
        weights = np.transpose([column.weights(blank=np.nan) for column in columns])
        sums = np.nansum(weights, axis=1)
        fractional = (weights % 1 > 0).any(axis=1)
        is_small = not (weights > 1).any() and (fractional.any() or not repeats)
        if not (is_small or (fractional & (abs(sums - 1) <= slack(len(columns)))).any()):
            for row in np.flatnonzero((stated > 0) & (sums > 0) & ~np.isclose(stated, sums)):
                reason = f"the levels add up to {sums[row]:g}, but the trials are {stated[row]:g}"
                raise table.error(reason, int(row))
            return _shares(np.nan_to_num(weights)), sums
    low, high = np.transpose([column.ranges() for column in columns], (2, 1, 0))
    answered = ~np.isnan(low).all(axis=1)
    for row in np.flatnonzero((stated == 0) & answered & ~trials.blanks()) if trials else ():
        assert trials is not None
        raise trials.error("a probability cannot come from 0 trials", int(row))
    given, own, sums = middles(low, high)
    for row in np.flatnonzero(answered & (sums != 1)):
        raise table.error(f"the levels add up to {sums[row]:g}, not to 1", int(row))
    given[~answered] = np.nan
    return given, np.where(own > 0, own, stated)


def middles(low: Floats, high: Floats) -> tuple[Floats, Floats, Floats]:
    """From rows of ranges: the distributions, the trials of the widest, and the sum nearest to 1.

    A single column is that of the active level. A lone NaN is the rest, and several are 0.
    """
    trials = trials_of_range(low, high)
    trials = np.where(trials.any(axis=1), np.where(trials > 0, trials, np.inf).min(axis=1), 0)
    middle = (low + high) / 2
    if low.shape[1] == 1:
        return np.hstack([1 - middle, middle]), trials, np.ones(len(low))
    blank = np.isnan(middle)
    rest = (1 - np.nansum(middle, axis=1, keepdims=True)).clip(0)
    rest = blank * rest * (blank.sum(axis=1, keepdims=True) == 1)
    least, most = (np.nansum(end, axis=1) + rest.sum(axis=1) for end in (low, high))
    sums = np.clip(1, least, most)
    sums[abs(sums - 1) <= slack(low.shape[1])] = 1
    return _shares(np.nan_to_num(middle) + rest), trials, sums


def _by_level(
    layout: Layout, variables: Sequence[Variable], ranks: list[Array], size: int, levels: Array
) -> Rows:
    """Add up the rows of each set: single cases, a tally, or the probability of each level."""
    table = layout.table
    weights = None if layout.weights is None else table[layout.weights]
    experts = [] if layout.expert is None else [_experts(table[layout.expert])[1]]
    groups = group_rows(*experts, *ranks)
    sizes = table.copies() * (1 if weights is None else weights.weights())
    cells = np.bincount(groups.of_row * size + levels, sizes, len(groups.sizes) * size)
    tallies, firsts = cells.reshape(-1, size), groups.first_rows
    sets, sums = np.transpose([each[firsts] for each in ranks]), tallies.sum(axis=1)
    rows = Rows(table, firsts, sets, _shares(tallies), sums, layout.expert, of_cases=True)
    if weights is None:
        return rows
    whole, fractional = abs(sums - 1) <= slack(size), weights.has_fractions()
    if fractional and len(sums) > 1 and abs(sums.sum() - 1) <= slack(tallies.size):
        note = (
            "The weights add up to 1, so they are taken as shares of a sample, on whose size the "
            f"fit and the confidence depend. {option('trials')} gives its mean number of cases "
            f"for a set of causes, by default {DEFAULT_TRIALS}."
        )
        trials = sums * (DEFAULT_TRIALS * len(sums))
        return replace(rows, trials=trials, notes=(note,), assumed=DEFAULT_TRIALS)
    if folded(weights.name) != "probability" and not (fractional and whole.mean() > 1 / 2):
        return rows
    for row in np.flatnonzero(~whole):
        active = spell(active_at(variables, sets[row]))
        raise rows.blame(f"the levels of {active} add up to {sums[row]:g}, not to 1", int(row))
    stated = 0 if layout.trials is None else table[layout.trials].counts(blank=0)[firsts]
    return replace(rows, trials=np.zeros(len(sets)) + stated, of_cases=False)


def _experts(column: SheetColumn) -> tuple[list[str], Array]:
    """The experts' names, in any letter case, and each row's place among them."""
    texts, codes = column.coded()
    keys = list(map(folded, texts))
    return texts, np.take(list(map(keys.index, keys)), codes)


def _shares(weights: Array) -> Floats:
    """Each row scaled to sum to 1, or NaN if it is empty. One that does keeps its digits."""
    sums = weights.sum(axis=1, keepdims=True)
    sums[abs(sums - 1) < _FLOAT_ROUNDING] = 1
    shares: Floats = weights / np.where(sums > 0, sums, np.nan)
    return shares


def _counts(outcome: SheetColumn, trials: SheetColumn | None) -> tuple[Floats, Floats]:
    if trials is None:
        raise outcome.error("counts of effects need a column of trials beside them")
    sizes = trials.counts(blank=0)
    if folded(outcome.name) != "effects" and outcome.is_binary():
        if sizes.max() > 1:
            raise outcome.error(
                "beside trials, a 1 could mean one case or all of them: name the column effects "
                f"or probability, or name trials with {option('weight')}"
            )
        effects = outcome.flags(blank=False).astype(np.int64)
    else:
        effects = outcome.counts(blank=0)
    for row in np.flatnonzero(effects > sizes):
        raise outcome.error(f"{effects[row]} effects in only {sizes[row]} trials", int(row))
    tallies = np.column_stack([sizes - effects, effects]) * ~outcome.blanks()[:, None]
    return _shares(tallies), sizes.astype(np.float64)
