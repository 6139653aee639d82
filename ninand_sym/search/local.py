"""A seeded local search for the most probable model: climb, widen, and visit the rivals."""

import math
from collections.abc import Iterator
from itertools import chain, product
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ninand_sym.arrays import INACTIVE, Flags, Floats, Integers
from ninand_sym.progress import progress_bar
from ninand_sym.search.chains import move_each
from ninand_sym.search.fitting import fit_each
from ninand_sym.search.moves import KEEP, changed, key_weights, keys_of, list_moves, make_moves
from ninand_sym.search.objective import Objective
from ninand_sym.search.prior import ABOVE_ZERO, NO_LEAK, SMALL_LEAK, one_side, tree_costs
from ninand_sym.trees.postfix import RIF, Postfix, one_gate
from ninand_sym.trees.tabulation import all_trees

MAX_LISTED = 4  # causes besides the leak, up to which a wide search fits every tree

# In log posterior.
_TOLERANCE = 1e-4  # what a fit may leave to gain
TIE = 0.02  # fits this near differ only by where they stopped
_RIVAL = 7.0  # a model this near to the best may have a neighbour that matters
_UNBEATABLE = 1.0  # a cost this low leaves no other peak much to gain
_HOPELESS = 20.0  # a fit this far behind may stop early

_MOST_CHOICES = 1500  # of a tree and inactive states, up to which all are fitted
_CHOICE_COST = 16  # of those, that one counts as when the tree is given and a quick fit is expected
_RESETS = (0.05, 0.35, 0.65, 0.95)  # the new probabilities that a wide look gives a moved cause
_TURNS = (0.1, 0.5, 0.9)  # the same, for a cause that changes its inactive state
_STEP = 1e-4  # the least share of the cost that is worth another step of a climb


class Budget(NamedTuple):
    """How often to do a job: as often as its work allows, within bounds, and never by the clock.

    The unit of work is one cause in one row.
    """

    work: int
    least: int
    most: int


_REFITS = Budget(2_000_000, 3, 2000)  # of a model's neighbours
_VISITS = Budget(60_000, 1, 30)  # to rivals
_RUNS = Budget(300_000, 2, 16)  # of a cooling chain, were it to take one sweep a stage
_OPEN_RUNS = Budget(300_000, 4, 100)  # more of them, as with open inactive states few reach the top
_SWEEPS = Budget(600_000, 1, 40)  # of a chain over all nodes, in one stage
_WIDE = Budget(40_000, 0, 1)  # whether wide looks, with their many fits, are worth their time

_EXTRA_RUNS = 4  # to find a second run that ends at the top
_FAIR_TRIAL = 12  # runs with a leak of 0, after which one above 0 stands though they all differ
_STAGES = 12
_SWEEPS_A_CAUSE = 1.5  # for each active cause of a usual row: crowded rows are harder to untangle
_FIRST_ROWS = 200
_HOT, _COLD = 1.0, 100.0  # the weight of a usual row as a chain starts, and at most as it ends
_ENOUGH = 300_000  # the weight of rows beyond which more would tell a chain nothing


class Fit(NamedTuple):
    """A model at the peak of its posterior.

    `cost` is the objective's, and `score` is Laplace's figure for minus the model's log posterior.
    """

    tree: Postfix
    p: Floats
    cost: float
    score: float
    key: int


class Search:
    """The models fitted so far, by key, and the best of them. A tie goes to the one found first.

    `unconfirmed` says that no two runs of a wide search ended near the best, so that a higher peak
    may well exist. `complete` says that every model was fitted.
    """

    def __init__(
        self,
        objective: Objective,
        prior: Floats,
        trees: Postfix,
        ps: Floats,
        progress: bool = False,
    ) -> None:
        self.objective, self.prior, self.nodes = objective, prior, trees.shape[1]
        self.causes = self.nodes // 2  # besides the leak
        self.unconfirmed = self.complete = False
        self.best = Fit(trees[0], ps[0], np.inf, np.inf, 0)
        self.fits: dict[int, Fit] = {}
        self._open = (
            [i for i, own in enumerate(np.split(ps[0], objective.firsts[1:-1])) if own.min() < 0]
            if ps.min() < 0
            else []
        )
        self._expanded: set[int] = set()
        self._wide, self._progress = False, progress
        self.near_enough = _TOLERANCE  # a cost at which to stop
        self.fit(trees, ps)

    def run(self, *, wide: bool) -> None:
        """Search widely, or else climb and widen only if that fits badly. Then visit the rivals."""
        if not self.causes:
            self.complete = True
            return
        if not wide:
            wide = self.climb(self.best).cost > self.objective.size
        if wide and not self.exact():
            self.look_widely()
            if self.causes <= MAX_LISTED and self._few(len(all_trees(self.causes + 1))):
                self._fit_all()
            else:
                self.widen(_RUNS, _STAGES, self.afford(_OPEN_RUNS) if self._open else _EXTRA_RUNS)
        for _ in range(0 if self.complete else self.afford(_VISITS)):
            waiting = (fit for fit in self.fits.values() if fit.key not in self._expanded)
            rival = min(waiting, key=attrgetter("score"), default=None)
            if rival is None or rival.score > self.best.score + _RIVAL:
                break
            self.expand(rival)
        self.climb(self.best)

    def look_widely(self) -> None:
        """From now on also move single causes with other probabilities, if the rows are few."""
        self._wide = bool(self.afford(_WIDE))
        self._expanded.clear()

    def best_neighbour(self, fit: Fit) -> Fit:
        """The best that one step from a model reaches, were it fitted before or not."""
        apart = Search(self.objective, self.prior, fit.tree[None], fit.p[None])
        return apart.expand(apart.best)

    def fit(self, trees: Postfix, starts: Floats) -> Fit:
        """Fit and record some models, and give the best of them."""
        to_beat = self.best.cost + _HOPELESS
        ps, costs, volumes = fit_each(trees, starts, self.objective, 1.0, _TOLERANCE, to_beat)
        scores = (costs - volumes + tree_costs(trees, ps, self.prior)).tolist()
        batch = list(map(Fit, trees, ps, costs.tolist(), scores, keys_of(trees, ps)))
        for fit in batch:
            if _ahead(fit, self.fits.setdefault(fit.key, fit)):
                self.fits[fit.key] = fit
                self._expanded.discard(fit.key)
            if _ahead(fit, self.best):
                self.best = fit
        return min(batch, key=attrgetter("score"))

    def ranked(self) -> list[Fit]:
        """The models that were fitted, best first."""
        others = (fit for fit in self.fits.values() if fit.key != self.best.key)
        return [self.best, *sorted(others, key=attrgetter("score"))]

    def afford(self, budget: Budget, rows: int | None = None) -> int:
        """How often to do a job on these rows, all by default."""
        states, levels = self.best.p.shape
        work = (
            ((self.objective.size if rows is None else rows) + states)
            * max(self.causes, 1)
            * levels**2
        )
        return min(max(budget.work // work, budget.least), budget.most)

    def exact(self, within: float | None = None) -> bool:
        """Whether the best model gives every row exactly, with fewer probabilities than rows."""
        _, p, cost, *_ = self.best
        numbers = self.objective.size * p.shape[1]
        return cost < (within or self.near_enough) and numbers > np.count_nonzero(p >= 0)

    def climb(self, fit: Fit) -> Fit:
        """Move to a better neighbour for as long as there is one, and give the last."""
        while self.causes and fit.key not in self._expanded:
            fit = self.expand(fit)
        return fit

    def choose_states(self) -> None:
        """Keep the tree, and try every choice of inactive states, or some if they are many."""
        if self._open:
            rng = np.random.default_rng(0)
            drawn = (self._drawn(self.prior, rng)[1] for _ in range(self.afford(_VISITS)))
            starts = np.array(list(self._each_choice() if self._few(_CHOICE_COST) else drawn))
            starts[:, -1, 0] = SMALL_LEAK * (self.prior[ABOVE_ZERO] < np.inf)
            self.fit(np.array([self.best.tree] * len(starts)), starts)
        self.settle()

    def settle(self) -> None:
        """Keep the tree, and change the inactive state of one cause at a time while that helps."""
        before = None
        while before is not self.best:
            before = self.best
            firsts, turns = self.objective.firsts, self._turns(before).tolist()
            if ps := [changed(before.p, before.tree[node], 0.5, to, firsts) for node, to in turns]:
                self.fit(np.array([before.tree] * len(ps)), np.array(ps))
        self.complete = True

    def expand(self, fit: Fit) -> Fit:
        """Refit the most promising new neighbours. Give the best if it is ahead, or else `fit`."""
        self._expanded.add(fit.key)
        weights = key_weights(self.causes + 1)
        for movers, reset, most in self._looks(fit):
            moves, added = list_moves(
                fit.tree, fit.p, movers, float(reset), self.objective, self.prior, weights
            )
            order = added.argsort(kind="stable")
            chosen: dict[int, int] = {}
            # A turn's cost says little before a refit, so each has one try.
            turned: set[int] = set()
            for move in order:
                _, turn, _, _, key = moves[move].tolist()
                known = self.fits.get(key)
                if turn not in turned and (
                    known is None or fit.score + added[move] < known.score - _RIVAL
                ):
                    chosen.setdefault(key, move)
                    turned |= {turn} - {KEEP}
                    if len(chosen) >= most:
                        break
            if chosen:
                picked = moves[list(chosen.values())]
                found = self.fit(
                    *make_moves(fit.tree, fit.p, picked, float(reset), self.objective.firsts)
                )
                if found.score < fit.score - TIE - _STEP * fit.cost:
                    return found
        return fit

    def _looks(self, fit: Fit) -> Iterator[tuple[Integers, float, int]]:
        """The moves to try in turn: who moves, to which probability, and how many are refitted."""

        def movers(chosen: Flags) -> Integers:
            return np.array([(node, KEEP) for node in np.flatnonzero(chosen[:-1])], np.int64)

        width, can_be_above = min(self.afford(_REFITS), self.nodes), self.prior[ABOVE_ZERO] < np.inf
        yield movers(np.ones(self.nodes, np.bool_)), KEEP, width
        if can_be_above and self.prior[NO_LEAK] < np.inf:
            yield movers(fit.tree == self.causes), 0.0 if fit.p[-1, 0] else SMALL_LEAK, 3
        if self._open:
            turns = self._turns(fit)
            yield from ((turns, reset, min(width, len(turns))) for reset in _TURNS)
        if self._wide:
            causes = movers((fit.tree >= 0) & (can_be_above | (fit.tree < self.causes)))
            yield from ((causes, reset, max(width // 2, 2)) for reset in _RESETS)

    def _turns(self, fit: Fit) -> Integers:
        """The node of each cause whose inactive state is open, with a state to try.

        An inactive state mostly acts as the weakest under a dual gate, and as the strongest under a
        direct one. So of many states only those ends are tried.
        """
        firsts, turns = self.objective.firsts, []
        strengths = np.where(fit.p[:, 0] < 0, np.nan, fit.p.cumprod(axis=1).sum(axis=1))
        for cause in self._open:
            own, node = strengths[firsts[cause] : firsts[cause + 1]], np.argmax(fit.tree == cause)
            states = [i for i in own.argsort().tolist() if own[i] >= 0]
            turns += [(node, firsts[cause] + state) for state in sorted({*states[:2], states[-1]})]
        return np.array(turns, np.int64)

    def _few(self, trees: int) -> bool:
        """Whether so many trees can be fitted with every choice of inactive states."""
        choices = math.prod(np.diff(self.objective.firsts)[self._open].tolist())
        return trees * choices <= _MOST_CHOICES

    def _each_choice(self) -> Iterator[Floats]:
        """Even probabilities, with every choice of inactive states."""
        for states in product(*(range(*self.objective.firsts[at : at + 2]) for at in self._open)):
            start = np.full(self.best.p.shape, 0.5)
            start[list(states)] = INACTIVE
            yield start

    def _fit_all(self) -> None:
        """Fit every tree with each kind of leak, from the best probabilities and from even ones."""
        trees = all_trees(self.causes + 1)
        for start in (self.best.p, *self._each_choice()):
            for leak in (0.0, start[-1, 0] or SMALL_LEAK):
                ps = np.tile(start, (len(trees), 1, 1))
                ps[:, -1, 0] = leak
                if (allowed := tree_costs(trees, ps, self.prior) < np.inf).any():
                    self.fit(trees[allowed], ps[allowed])
        self.complete = True

    def widen(self, runs: Budget, stages: int, extra: int = 0) -> None:
        """Cool chains and climb from their ends, until two end about level, at the top.

        They take turns at a leak of 0 and one above, since a hot chain that could choose would keep
        the leak as a spare cause. For the same reason a leak above 0 does not end the search until
        two runs without one agree too, or many have failed. It may take `extra` runs for that.
        """
        sides = [side for side in (False, True) if one_side(self.prior, side).min() < np.inf]
        ends: dict[bool, list[float]] = {side: [] for side in sides}

        def unsettled() -> bool | None:
            """The side that needs another run, if one does."""
            above, zeros = bool(self.best.p[-1, 0]), sorted(ends.get(False, ()))
            agreed = len(zeros) > 1 and zeros[1] < zeros[0] + _RIVAL
            if above and False in sides and not agreed and len(zeros) < _FAIR_TRIAL:
                return False
            level = sum(end < self.best.score + _RIVAL for end in chain(*ends.values()))
            return None if level > 1 else above

        crowding = (self.objective.settings[:, :-1] >= 0).sum(axis=1).mean()
        sweeps = math.ceil(_SWEEPS_A_CAUSE * crowding)
        planned, rng = self.afford(runs, self.objective.size * sweeps), np.random.default_rng(0)
        title = "Searching" if self._progress and planned == runs.least else None
        with progress_bar(title, planned + extra) as advance:
            for run in range(planned + extra):
                # Wrong inactive states make peaks that many runs end on, so a bad fit is suspect.
                in_turn = run < planned or (self._open and self._fits_badly())
                side = sides[run % len(sides)] if in_turn else unsettled()
                if side is None or self.exact():
                    return
                prior = one_side(self.prior, side)
                tree, p = self._drawn(prior, rng)
                trees, ps = tree[None], p[None]
                for part in self._schedule(stages, rng):
                    steps = min(sweeps, self.afford(_SWEEPS, part.size)) * self.nodes
                    move_each(trees, ps, part, prior, steps, rng)
                ends[side].append(self.climb(self.fit(trees, ps)).score)
                advance(1)
        self.unconfirmed = unsettled() is not None and not self.exact(within=_UNBEATABLE)

    def _fits_badly(self) -> bool:
        """Whether the best cost is twice what chance would leave."""
        return self.best.cost > self.objective.size * len(self.best.p[0])

    def _drawn(self, prior: Floats, rng: np.random.Generator) -> tuple[Postfix, Floats]:
        """One dual gate, with random probabilities and inactive states."""
        p = 1 - rng.random(self.best.p.shape)
        for cause in self._open:
            p[rng.integers(*self.objective.firsts[cause : cause + 2])] = INACTIVE
        p[-1, 0] *= prior[ABOVE_ZERO] < np.inf
        return one_gate(self.causes + 1, RIF), p

    def _schedule(self, stages: int, rng: np.random.Generator) -> list[Objective]:
        """Ever more of the data: more rows, the most telling first, and at more weight.

        Rows with more weight and fewer active causes tell more.
        """
        settings, weights, _ = self.objective
        totals = weights.sum(axis=1)
        order = np.lexsort((rng.random(len(totals)), (settings >= 0).sum(axis=1), -totals))
        usual = float(np.median(totals))
        powers = np.geomspace(min(_HOT / usual, 1), min(_COLD / usual, 1), stages)
        most = min(len(order), int(_ENOUGH / (usual * powers[-1])))
        sizes = np.geomspace(min(_FIRST_ROWS, most), most, stages).round().astype(int)
        parts = (self.objective.take(np.sort(order[:size])) for size in sizes)
        return list(map(Objective.tempered, parts, powers))


def _ahead(fit: Fit, other: Fit) -> bool:
    """Whether one fit is the better by more than rounding, and where fits stop, can explain."""
    return fit.score < other.score - TIE - 1e-9 * fit.cost
