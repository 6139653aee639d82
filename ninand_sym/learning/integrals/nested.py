"""Integrals over several strengths, one inside another, of any function given by its log.

Each level takes all the points of the level outside it at once, as rows, so that NumPy does the
work. A row has panels of its own, so it can follow a ridge or a jump that lies aslant.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ninand_sym.arrays import Flags, Floats, Indices
from ninand_sym.errors import InputError, option
from ninand_sym.learning.integrals.quadrature import LOG_NOTHING, Panels, joined, rule

# Given each panel's row, and its nodes in a row of an array, the function's log at them.
RowFunction = Callable[[Indices, Floats], Floats]

_NEGLIGIBLE = 30.0  # how far the log lies below a panel's top where the panel may be cut short
_WORTH_CUTTING = 0.6  # a panel that would keep more than this share is split instead
_NEAR_END = 1 / 8  # where to split a panel that is highest at 0 or 1, as at a singularity
_NARROWEST = 2.0**-46  # about one float to a node, near 1
_UNRESOLVED = 1e-6  # the share of an integral that panels so narrow may hold
_SHORT_ROW = 0.1  # as at the tip of a linear model's triangle
_NOISY = 16  # rough panels in a row, which is more than a few peaks or jumps explain
_MOST_SPLITS = 1000  # of a row's panels at once
_BATCH = 2**15  # nodes in a call, so that its arrays stay in the processor's cache


class Axis(NamedTuple):
    """Where a function of one strength may have kinks, and so how many nodes a panel gets."""

    edges: Floats = np.array([0.0, 1.0])

    @property
    def nodes(self) -> int:
        """Many for a smooth function, so that one panel does for a small table."""
        cells = len(self.edges) - 1
        return 65 if cells == 1 else 17 if cells <= 16 else 9


class Integrator:
    """The integrals over one strength of one function, whose rows may come in many calls."""

    def __init__(self, axis: Axis, tolerance: float) -> None:
        self._axis, self._tolerance = axis, tolerance
        self._highest = LOG_NOTHING  # the log of the greatest row's integral so far

    def whole(self, function: Callable[[Floats], Floats]) -> tuple[float, Panels]:
        """The log of a single row's integral from 0 to 1, and the panels that give it."""
        kept: list[Panels] = []

        def on_panels(_: Indices, nodes: Floats) -> Floats:
            return function(nodes.ravel()).reshape(nodes.shape)

        (total,) = self.rows(on_panels, np.zeros(1), np.ones(1), kept)
        return float(total), kept[0] if len(kept) == 1 else joined(*kept)

    def rows(
        self, function: RowFunction, lows: Floats, highs: Floats, kept: list[Panels] | None = None
    ) -> Floats:
        """The log of each row's integral from its low to its high.

        Panels are cut or split until the rule on every other node agrees with the rule on all.
        """
        shares, _, weights, doubts = rule(self._axis.nodes)
        settled, long = np.full(len(lows), -np.inf), highs - lows > _SHORT_ROW
        edges = np.minimum(np.maximum(self._axis.edges, lows[:, None]), highs[:, None])
        rows, cells = np.nonzero(edges[:, 1:] > edges[:, :-1])
        lows, highs = edges[rows, cells], edges[rows, cells + 1]
        while len(rows):
            widths = highs - lows
            nodes = lows[:, None] + widths[:, None] * shares
            logs = _in_batches(function, rows, nodes)
            tops = logs.max(axis=1, initial=LOG_NOTHING)
            heights = np.exp(np.maximum(logs - tops[:, None], -2 * _NEGLIGIBLE))  # no underflow
            boxes = np.where(tops > LOG_NOTHING, tops + np.log(widths), -np.inf)
            means, errors = heights @ weights, np.abs(heights @ doubts)
            areas = boxes + np.log(means)
            totals = settled.copy()
            np.logaddexp.at(totals, rows, areas)
            rough = errors > self._tolerance * means
            if rough.any():
                rough &= self._matter(boxes + np.log(errors) + _hidden(logs), totals, rows)
                narrow = rough & (widths < _NARROWEST)
                if narrow.any():
                    # A short row, or one that is mostly zero, may rightly have its weight here.
                    steep = narrow & long[rows] & (logs.min(axis=1) > -np.inf)
                    _refuse_singularity(areas[steep] - totals[rows[steep]])
                    rough &= ~narrow
            if not rough.any():
                self._highest = max(self._highest, totals.max())
                if kept is not None:
                    kept.append(Panels(nodes, logs))
                return totals
            if kept is not None:
                kept.append(Panels(nodes[~rough], logs[~rough]))
            np.logaddexp.at(settled, rows[~rough], areas[~rough])
            rows, lows, highs = _finer(rows[rough], nodes[rough], logs[rough])
        return settled

    def _matter(self, log_errors: Floats, totals: Floats, rows: Indices) -> Flags:
        """Which panels' errors are too large a part of their row.

        Where a probability is within rounding of 1, a row is all noise and never settles. So a
        row that is rough in many places is held only to the scale of the greatest.
        """
        log_errors = log_errors - np.log(self._tolerance)
        matter: Flags = log_errors > np.maximum(totals[rows], LOG_NOTHING)
        if np.count_nonzero(matter) >= _NOISY:
            crowded = np.bincount(rows, matter)[rows] >= _NOISY
            matter &= ~crowded | (log_errors > max(self._highest, totals.max()) - np.log(_NOISY))
            if np.bincount(rows, matter).max() > _MOST_SPLITS:
                raise InputError(
                    "the prior or the model is too irregular to integrate: smooth it, or give "
                    f"the prior's values on a grid, with {option('prior FILE', 'GridPrior')}"
                )
        return matter


def _refuse_singularity(log_shares: Floats) -> None:
    if (log_shares > np.log(_UNRESOLVED)).any():
        raise InputError(
            "the prior's integral is not finite, or the prior grows too steeply near some "
            "strength to be integrated. Give Beta distributions as such, with "
            + option("prior 'beta(A,B),beta(A,B)'", "BetaPrior")
        )


def _in_batches(function: RowFunction, rows: Indices, nodes: Floats) -> Floats:
    step = _BATCH // nodes.shape[1]
    if len(rows) <= step:
        return function(rows, nodes)
    starts = range(0, len(rows), step)
    return np.concatenate([function(rows[i : i + step], nodes[i : i + step]) for i in starts])


def _hidden(logs: Floats) -> Floats:
    """How far a peak between nodes may rise above a panel's highest: its drop to a neighbour."""
    panels, top = np.arange(len(logs)), logs.argmax(axis=1)
    inner = np.clip(top, 1, logs.shape[1] - 2)
    beside = np.minimum(logs[panels, inner - 1], logs[panels, inner + 1])
    seen = (top == inner) & (beside > -np.inf)
    drops: Floats = np.subtract(logs[panels, top], beside, out=np.zeros(len(logs)), where=seen)
    return drops


def _finer(rows: Indices, nodes: Floats, logs: Floats) -> tuple[Indices, Floats, Floats]:
    """Each panel without its negligible ends or, if those are short, in two parts."""
    panels, last = np.arange(len(rows)), logs.shape[1] - 1
    needed = logs > logs.max(axis=1, keepdims=True) - _NEGLIGIBLE
    needed[:, 1:-1] |= (logs[:, 1:-1] > logs[:, :-2]) & (logs[:, 1:-1] >= logs[:, 2:])  # any peak
    needed[:, 0] |= logs[:, 0] > logs[:, 1]
    needed[:, -1] |= logs[:, -1] > logs[:, -2]
    # One node further, since a likelihood is 0 at an end however near to it the peak lies.
    lows = nodes[panels, np.maximum(needed.argmax(axis=1) - 1, 0)]
    highs = nodes[panels, np.minimum(last + 1 - needed[:, ::-1].argmax(axis=1), last)]
    split = highs - lows > _WORTH_CUTTING * (nodes[:, -1] - nodes[:, 0])
    top = nodes[panels, logs.argmax(axis=1)]
    share = np.where(top == 0, _NEAR_END, np.where(top == 1, 1 - _NEAR_END, 0.5))
    cuts = np.where(split, lows + share * (highs - lows), highs)
    rows = np.append(rows, rows[split])
    lows, highs = np.append(lows, cuts[split]), np.append(cuts, highs[split])
    wide = highs > lows
    return rows[wide], lows[wide], highs[wide]
