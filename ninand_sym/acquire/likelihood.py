"""The method "likelihood": the most probable tree given the answers, and its likeliest values."""

import math
from collections import defaultdict
from functools import cached_property

import numpy as np

from ninand_sym.acquire.elimination import by_se, most_causes
from ninand_sym.acquire.pairwise import by_pci
from ninand_sym.acquire.problem import Candidate, Problem
from ninand_sym.arrays import Floats
from ninand_sym.errors import InputError
from ninand_sym.search.evaluation import predict
from ninand_sym.search.local import TIE, Fit, Search
from ninand_sym.search.moves import keys_of
from ninand_sym.search.posterior import PROBABLE, Posterior
from ninand_sym.search.prior import NO_LEAK, kind_of, tree_costs, with_each_leak, without_leak
from ninand_sym.trees.postfix import RIF, UDM, Postfix, one_gate, prune

RUNNERS_UP = 3

_MOST_EXACT = 16  # causes, beyond which proving a starting tree would take longer than the search
_APART = 10.0  # in log-likelihood: a cause this far above the baseline is surely no preventer
_ROUNDING = 1e-6  # of a cost
_CHANCE = 2.0  # in log posterior, what the best of many moves gains by luck beyond their log count


class Likeliest:
    """A finished search, and the model that it reports.

    That is the most probable tree, of those that fit at least as well as the `floor`. A leaky tree
    is one answer, whether its leak is 0 or not.
    """

    def __init__(self, problem: Problem, search: Search, floor: Candidate | None = None) -> None:
        self.problem, self.search, self.posterior = problem, search, Posterior(search)
        fits, shares = self.posterior.fits, self.posterior.rough_shares()
        trees = defaultdict(list)
        for place in self.posterior.candidates():
            fit = fits[place]
            trees[fit.key | (kind_of(fit.tree, fit.p) != NO_LEAK)].append(place)
        totals = {tuple(places): float(shares[places].sum()) for places in trees.values()}
        top = max(totals.values())
        tied = [each for each in totals if totals[each] >= top * math.exp(-TIE)]
        order = [
            *sorted(tied, key=min),
            *sorted(totals.keys() - tied, key=lambda x: (-totals[x], x)),
        ]
        self._fits = [[fits[place] for place in places] for places in order]
        simple = self._simple(top)
        self.simplified, self.overruled = simple is not None, False
        for own in [[simple]] if simple else [*self._as_noisy_or(), *self._fits]:
            best = problem.fitted(own[0].tree, own[0].p)
            if floor is None or best.cost <= floor.cost * (1 + 1e-9) + _ROUNDING:
                break
            self.overruled = True
        else:
            assert floor is not None
            best = problem.fitted(floor.tree, floor.p)
            own = [search.fit(floor.tree[None], floor.p[None])]
        self._own = own
        self.ties = len(tied) - 1 if any(own[0].key == fits[each[0]].key for each in tied) else 0
        self.best = _plainest(problem, best)

    @cached_property
    def confidence(self) -> float:
        """The posterior probability of the tree."""
        return self.posterior.probability(self._own)

    @cached_property
    def runners_up(self) -> list[Candidate]:
        """The next most probable trees that could give the answers, from the best fit down."""
        shown = {_tree_key(self._own[0])}
        chosen: list[Candidate] = []
        for fit in (*(fits[0] for fits in self._fits), *self.search.ranked()):
            if len(chosen) == RUNNERS_UP:
                break
            if _tree_key(fit) not in shown and self.search.objective.allows(fit.tree, fit.p):
                shown.add(_tree_key(fit))
                chosen.append(self.problem.fitted(fit.tree, fit.p))
        return sorted(chosen, key=lambda each: each.cost)

    def _as_noisy_or(self) -> list[list[Fit]]:
        """The best model as noisy-OR, if other inactive states make that the same table.

        A cause that raises the rate when `old` is one that prevents the effect when `young`.
        """
        if not self.problem.answers.unordered:
            return []
        plain = (own for own in self._fits if not (own[0].tree == ~UDM).any())
        if (own := next(plain, None)) is None or own is self._fits[0]:
            return []
        ours, best = (self.problem.fitted(*fits[0][:2]).cost for fits in (own, self._fits[0]))
        return [own] if abs(ours - best) < _ROUNDING else []

    def _simple(self, top: float) -> Fit | None:
        """One dual gate, if no tree is probable and the answers do not tell against it.

        Among very many trees, some always fit better by luck. It stands if it predicts the answers
        as well as trees do on average, and no one move from it gains more than luck would.
        """
        search, posterior = self.search, self.posterior
        if search.complete or top > 1 / 2 or posterior.probability(self._fits[0]) > PROBABLE:
            return None
        simple = search.fit(
            *with_each_leak(one_gate(search.causes + 1, RIF), search.best.p, search.prior)
        )
        evidence = tree_costs(simple.tree[None], simple.p[None], search.prior)[0] - simple.score
        if evidence < posterior.log_evidence():
            return None
        luck = math.log(search.nodes**2) + _CHANCE
        return simple if search.best_neighbour(simple).score > simple.score - luck else None


def by_likelihood(
    problem: Problem,
    hints: tuple[Postfix, Floats] | None = None,
    *,
    wide: bool = True,
    progress: bool = False,
) -> Likeliest:
    """Search from noisy-OR, and from the trees of PCI and SE where they apply.

    `hints` are more models to start from. If they come from a wide search, it needs no other.
    """
    answers, objective, n = problem.answers, problem.sorted_objective, len(problem.inputs) - 1
    binary = answers.binary and n == len(answers.causes)
    sizes = np.bincount(answers.active.sum(axis=1), minlength=3).tolist()
    has_singles = binary and sizes[1] == n
    has_pairs = has_singles and sizes[2] == math.comb(n, 2)
    trees = [one_gate(n + 1, RIF)]
    if has_pairs and n > 1:
        trees.append(without_leak(by_pci(problem.rates, _MOST_EXACT).tree))
    if has_singles and 1 < n <= most_causes(len(sizes) - 1):
        trees.append(without_leak(by_se(problem.rates, _MOST_EXACT).tree))
    starts = np.array([problem.start()] * len(trees))
    search = Search(objective, problem.prior, np.array(trees), starts, progress)
    floor = _floor(problem, search, trees[1:]) if binary and not answers.baseline else None
    if hints is not None:
        search.fit(*hints)
    # Singles hold the probabilities still and pairs give a good start, unless a cause may prevent.
    search.run(wide=wide and not (has_pairs and _all_generate(problem)))
    return Likeliest(problem, search, floor)


def of_tree(problem: Problem, tree: Postfix) -> Likeliest:
    """Fit one tree. It is still open whether its leak is 0, and which states may be inactive."""
    starts = with_each_leak(tree, problem.start(), problem.prior)
    if not len(starts[0]):
        raise InputError(
            "this tree's leak feeds a udm gate, so it needs the answer with no cause active: add it"
        )
    search = Search(problem.sorted_objective, problem.prior, *starts)
    search.choose_states()
    return Likeliest(problem, search)


def _tree_key(fit: Fit) -> int:
    """A model's key without its leak's size and its inactive states."""
    return keys_of(fit.tree[None], np.zeros_like(fit.p)[None])[0]


def _floor(problem: Problem, search: Search, papers: list[Postfix]) -> Candidate | None:
    """The best of noisy-OR and the paper's models, which no result may fit worse than."""
    usual: list[Candidate] = []
    noisy_or = next(iter(search.fits.values()))
    if papers:
        singles = np.append(problem.rates.singles, 0.0)[:, None]
        costs = search.objective.costs(np.array(papers), np.array([singles] * len(papers)))
        usual += map(Candidate, papers, [singles] * len(papers), costs.tolist())
    # The prior moves a probability by a cost of 2 at most, so most often this needs no fit.
    if noisy_or.cost - 2 * search.causes < search.best.cost:
        usual.append(problem.fitted(noisy_or.tree, noisy_or.p))
    return min(usual, key=lambda each: each.cost, default=None)


def _all_generate(problem: Problem) -> bool:
    """Whether each cause alone is clearly above the baseline, as no preventer can be."""
    answers, cases = problem.answers, problem.cases
    sizes = answers.active.sum(axis=1)
    alone = answers.probabilities[sizes == 1]
    if answers.baseline is None:
        return bool(alone.all())
    # On this scale a rate's variance is a quarter over its cases.
    gaps = np.arcsin(np.sqrt(alone)) - math.asin(math.sqrt(answers.baseline))
    errors = np.sqrt((1 / cases[sizes == 1] + 1 / cases[sizes == 0]) / 4)
    return bool((gaps / errors > math.sqrt(2 * _APART)).all())


def _plainest(problem: Problem, found: Candidate) -> Candidate:
    """The same table with no leak, if the leak is 0 and its preventers prevent nothing."""
    tree, p, cost = found
    n = len(problem.inputs) - 1
    if p[-1, 0] or kind_of(tree, p) == NO_LEAK or p.size != len(problem.answers.causes) + 1:
        return found
    firsts, seconds = np.triu_indices(n)
    probes = problem.settings_of(
        np.eye(n, dtype=np.bool_)[firsts] | np.eye(n, dtype=np.bool_)[seconds]
    )
    table = predict(tree[None], p[None], probes)[0, 0]
    idle = np.flatnonzero(table[firsts == seconds] == 0)
    plain, values = tree, p.copy()
    for cause in (*idle.tolist(), n):
        rest = prune(plain, int(np.argmax(plain == cause)))[0]
        plain, values[cause] = np.append(rest, np.array([cause, ~RIF], np.int16)), 0
    same = np.allclose(predict(plain[None], values[None], probes)[0, 0], table, rtol=1e-9, atol=0)
    return Candidate(plain, values, cost) if same else found
