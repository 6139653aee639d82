"""Relax a model step by step, by joining the two inputs that gain most for each added parameter."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from ninand_sym.acquire.problem import Candidate, Members, Problem, passing_chances, reaching
from ninand_sym.arrays import INACTIVE, Floats
from ninand_sym.search.evaluation import level_chances, predict
from ninand_sym.search.fitting import inside
from ninand_sym.search.local import Search
from ninand_sym.trees.postfix import Postfix, prune

MAX_JOINED = 600  # parameters, beyond which a step of a fit takes seconds

_TRIED = 4  # pairs that are fitted, of those whose combinations the model misses most


def relaxations(problem: Problem, found: Candidate) -> Iterator[tuple[Problem, Candidate]]:
    """Ever larger models, until one group holds every cause and the leak or they grow too large.

    Each step is the best of those tried, so a smaller model that is as good may exist.
    """
    unordered = problem.answers.unordered
    while len(problem.inputs) > 1:
        problem, found = _settled(problem, found)
        steps = []
        for pair in _promising(problem, found):
            joined = _joined(problem, pair)
            search = Search(
                joined.sorted_objective, joined.prior, *_starts(problem, found, joined, pair)
            )
            gain = (found.cost - search.best.cost) / max(search.best.p.size - found.p.size, 1)
            steps.append((gain, joined, search))
        if not steps:
            return
        _, problem, search = max(steps, key=lambda step: step[0])
        problem, p = _reopened(problem, search.best.p, unordered)
        search = Search(problem.sorted_objective, problem.prior, search.best.tree[None], p[None])
        search.look_widely()
        search.climb(search.best)
        found = problem.fitted(search.best.tree, search.best.p)
        yield problem, found


def _settled(problem: Problem, found: Candidate) -> tuple[Problem, Candidate]:
    """The same model, with no choice of inactive state left."""
    answers = problem.answers.with_orders(problem.variables(found.p))
    p = found.p[found.p[:, 0] >= 0]
    return Problem(answers, problem.cases, problem.inputs), found._replace(p=p)


def _reopened(problem: Problem, p: Floats, unordered: tuple[str, ...]) -> tuple[Problem, Floats]:
    """The same model, in which these causes may change their inactive state, unless joined."""
    single = {problem.answers.causes[each[0]] for each in problem.inputs[:-1] if len(each) == 1}
    answers = replace(
        problem.answers, unordered=tuple(name for name in unordered if name in single)
    )
    reopened = Problem(answers, problem.cases, problem.inputs)
    return reopened, np.insert(p, problem.firsts[:-1][reopened.open], INACTIVE, axis=0)


def _joined(problem: Problem, pair: tuple[int, int]) -> Problem:
    """The problem in which the later of two inputs, which may be the leak, takes in the other."""
    inputs = list(problem.inputs)
    inputs[pair[1]] = tuple(sorted(inputs[pair[0]] + inputs[pair[1]]))
    del inputs[pair[0]]
    return Problem(problem.answers, problem.cases, inputs)


def _promising(problem: Problem, found: Candidate) -> list[tuple[int, int]]:
    """The pairs of inputs whose combinations have the largest errors, for each added parameter."""
    answers, (settings, weights, firsts) = problem.answers, problem.objective
    reached = problem.predicted(found.tree, found.p)
    errors = reaching(weights)[:, 1:].T - problem.cases * reached
    variances = problem.cases * reached * (1 - reached)
    states, scores = np.diff(firsts), {}
    for pair in combinations(range(len(problem.inputs)), 2):
        members = problem.inputs[pair[0]] + problem.inputs[pair[1]]
        size = np.prod([answers.sizes[place] for place in members])
        added = max(size - (pair[1] < settings.shape[1] - 1) - states[list(pair)].sum(), 1)
        if (firsts[-1] + added) * len(reached) <= MAX_JOINED:
            cells = problem.combination(members, answers.ranks)
            sums = [[np.bincount(cells, level) for level in each] for each in (errors, variances)]
            scores[pair] = (np.square(sums[0]) / (np.array(sums[1]) + 1)).sum() / added
    return sorted(scores, key=scores.__getitem__, reverse=True)[:_TRIED]


def _starts(
    problem: Problem, found: Candidate, joined: Problem, pair: tuple[int, int]
) -> tuple[Postfix, Floats]:
    """The group in the place of either input, with two guesses at its probabilities.

    One is what the model gave for its members alone, and the other the mean of their answers.
    """
    at, trees = pair[1] - 1, []
    for gone, stays in (pair, pair[::-1]):
        rest = prune(found.tree, int(np.argmax(found.tree == gone)))[0]
        rest[rest == stays] = pair[1]
        trees.append(rest - (rest > pair[0]).astype(np.int16))
    own = slice(*joined.firsts[at : at + 2])
    blocks = np.split(inside(found.p), problem.firsts[1:-1])
    blocks[-1] = blocks[-1] * (found.p[-len(blocks[-1]) :] > 0)  # a leak of 0 stays so
    settings, weights, _ = joined.objective
    totals = np.zeros((joined.firsts[-1] + 1, weights.shape[1]))
    np.add.at(totals, settings[:, at], weights)
    ps = []
    for guess in (_alone(problem, found, joined.inputs[at]), passing_chances(totals[own])):
        blocks[pair[1]] = inside(guess[-(own.stop - own.start) :])
        ps.append(np.concatenate(blocks[: pair[0]] + blocks[pair[0] + 1 :]))
    return np.repeat(trees, 2, axis=0), np.array(ps * 2)


def _alone(problem: Problem, found: Candidate, members: Members) -> Floats:
    """What a model gives for each combination of some causes, with the others inactive."""
    sizes = problem.answers.sizes
    states = list(product(*(range(sizes[place]) for place in members)))
    ranks = np.zeros((len(states), len(sizes)), np.int16)
    ranks[:, members] = states
    reached = predict(found.tree[None], found.p[None], problem.settings_of(ranks))[0].T
    return passing_chances(level_chances(reached))
