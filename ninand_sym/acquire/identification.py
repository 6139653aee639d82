"""`identify`: check the answers, and run a method on them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ninand_sym.acquire.answers import DEFAULT_TRIALS, SIGNIFICANCE, Answers
from ninand_sym.acquire.experts import with_trials
from ninand_sym.acquire.goodness import p_value
from ninand_sym.acquire.joints import relaxations
from ninand_sym.acquire.likelihood import Likeliest, by_likelihood, of_tree
from ninand_sym.acquire.methods import Solution, check_answers, method_named, solve
from ninand_sym.acquire.problem import Problem
from ninand_sym.acquire.result import Identification
from ninand_sym.acquire.sequential import DEFAULT_THRESHOLD
from ninand_sym.acquire.sources import Causes, answers_from
from ninand_sym.arrays import Floats
from ninand_sym.errors import (
    InputError,
    brief,
    did_you_mean,
    expect,
    in_words,
    option,
    setting,
    whole_number,
)
from ninand_sym.files.read.cells import MAX_COUNT
from ninand_sym.model.probabilities import checked_probability
from ninand_sym.model.variables import States, Variable
from ninand_sym.search.prior import without_leak
from ninand_sym.trees.causes import quote
from ninand_sym.trees.postfix import RIF, UDM, Postfix, one_gate, to_postfix
from ninand_sym.trees.tree import Tree

_USUAL_TREES = {"noisy-or": RIF, "noisy-max": RIF, "noisy-min": UDM}
_MOST_DECIMALS = 7  # that a rounded CPT has; single precision has about as many
_EXACTLY = 1e-6  # a deviance, at a CPT's trials, that only rounding leaves


def identify(
    answers: Any,
    method: str = "likelihood",
    *,
    trials: int | Mapping[Any, int] | None = None,
    causes: Causes | None = None,
    effect: str | Variable | None = None,
    weight: str | None = None,
    states: States | None = None,
    tree: Tree | str | None = None,
    relax: bool = False,
    threshold: float | None = None,
    bounds: Sequence[int] | None = None,
    progress: bool = False,
) -> Identification:
    """Find the model behind an expert's answers, counts, single cases or a CPT.

    Parameters
    ----------
    answers : mapping, data frame, Answers, Cases, array, TabularCPD or pyAgrum tensor
        A mapping takes each tuple of active causes to a probability, to (effects, trials), or to
        None if it is unanswered. The empty tuple is the baseline. A graded cause stands in it as
        (name, state), and a graded effect's answer is a list or mapping of its states' counts or
        probabilities. A data frame is read as `read_answers` reads a file. An array is a CPT, like
        that of `Model.cpt` or `Model.distributions`.
    method : {"likelihood", "pci", "se", "se-threshold", "se-bounded"}
        The most probable tree with all its probabilities fitted, or one of the paper's methods.
    trials : int or mapping, optional
        The number of cases behind a probability that states none, or a number for each set of a
        mapping. The default is 100, and a CPT is exact. Answers nearer than 0.01 to 0 or 1 show a
        finer scale, and get more.
    causes : list of str or Variable, optional
        The columns to take from a data frame, or the names of an array's columns or axes, in
        order. Those are `c1`, `c2`, ... by default. A `Variable` gives a cause its states.
    effect : str or Variable, optional
        The effect's name or variable. In a data frame that is the column with the answers.
    weight : str, optional
        For a data frame, the column that counts each row's cases, or "none".
    states : mapping, optional
        For any variable, its states from the inactive one up. Numbers and usual words need none.
    tree : Tree or str, optional
        Fit this tree alone: a `Tree`, its notation, "noisy-or", "noisy-max" or "noisy-min". A label
        that is no cause places the leak, which otherwise joins at a `rif` output gate if needed.
    relax : bool, default False
        If no tree fits, join causes step by step until the model does.
    threshold : float, optional
        For "se-threshold", the error that a tree may have on each answer. The default is 0.15.
    bounds : list of int, optional
        For "se-bounded", the number of trees that each round keeps, such as 16, 8, 4, 1.
    progress : bool, default False
        Show a bar on standard error during a long search.

    Returns
    -------
    Identification
        The `model`, whether it `fits`, its `confidence`, and more. It prints as a report.

    Examples
    --------
    >>> found = identify({("a",): 0.8, ("b",): 0.5, ("a", "b"): 0.4})
    >>> print(found.model.tree, found.fits, round(found.confidence, 3))
    udm(a,b) True 1.0
    """
    method = method_named(method)
    if threshold is not None and method != "se-threshold":
        raise InputError(
            f"{option('threshold')} goes only with {setting('method', 'se-threshold')}"
        )
    if bounds is not None and method != "se-bounded":
        raise InputError(f"{option('bounds')} goes only with {setting('method', 'se-bounded')}")
    if tree is not None and relax:
        raise InputError(f"give {option('tree')} or {option('relax')}, not both")
    if (tree is not None or relax) and method != "likelihood":
        name = option("relax" if relax else "tree")
        raise InputError(f"{name} goes only with {setting('method', 'likelihood')}")
    if method == "se-threshold":
        chosen = DEFAULT_THRESHOLD if threshold is None else threshold
        threshold = float(checked_probability(chosen, option("threshold")))
    by_set, usual = (trials, None) if isinstance(trials, Mapping) else (None, trials)
    given = answers_from(answers, by_set, causes, effect, weight, states)
    if usual is not None:
        usual = whole_number(usual, option("trials"), 1, MAX_COUNT)
        given = with_trials(given, usual)
    check_answers(method, given)

    given_tree = None if tree is None else _postfix_of(tree, given.causes)

    def identified(answers: Answers, cases: Any = None) -> Identification:
        problem = Problem(
            answers, answers.cases(usual or DEFAULT_TRIALS) if cases is None else cases
        )
        if given_tree is not None:
            return Identification(
                method, Solution.of(of_tree(problem, given_tree)), tree_given=True
            )
        return Identification(method, solve(method, problem, threshold, bounds, progress))

    if usual is None and _may_be_cpt(given):
        note = "One tree gives this whole table to its last digit, so it is taken as an exact CPT."
        found = identified(replace(given, exact=True, notes=(*given.notes, note)))
        if found.deviance < _EXACTLY and _distinct(given.distributions) > _free(found):
            return found
    found = identified(given)
    if given.exact and (cases := _rounded_cases(given)) is not None and not found.fits:
        found = identified(replace(given, exact=False), cases)
    if relax and not found.fits and not given.contradictions:
        assert found._likeliest is not None
        return Identification(method, Solution.of(_relaxed(found._likeliest, progress)))
    return found


def _postfix_of(tree: Tree | str, causes: tuple[str, ...]) -> Postfix:
    """Check a user's tree, and add the leak if it has none."""
    if isinstance(tree, str):
        if (gate := _USUAL_TREES.get(tree.strip().lower())) is not None:
            return one_gate(len(causes) + 1, gate)
        if "(" not in tree and len(causes) > 1:
            kinds = in_words(["a tree such as rif(a,b)", *_USUAL_TREES], "or")
            raise InputError(f"{option('tree')} must be {kinds}, not {brief(tree)}")
        tree = Tree.parse(tree)
    expect(tree, Tree, "a Tree, its notation, or noisy-or")
    extra = [label for label in tree.causes if label not in causes]
    if missing := [name for name in causes if name not in tree.causes]:
        if extra and (hint := did_you_mean(extra[0], missing)):
            raise InputError(f"the tree has {brief(extra[0])}, which is no cause{hint}")
        raise InputError(
            f"the tree lacks the cause {quote(missing[0])}: add it, or leave it out with "
            + option("causes")
        )
    if len(extra) > 1:
        raise InputError(
            f"the tree has {brief(extra)}, which are no causes: only a leak may be added"
        )
    array = to_postfix(tree, (*causes, *extra))
    return array if extra else without_leak(array)


def _relaxed(likeliest: Likeliest, progress: bool) -> Likeliest:
    """The search of the first model with joint causes that fits, or of the largest tried."""
    problem, found = likeliest.problem, likeliest.best
    for problem, found in relaxations(likeliest.problem, likeliest.best):
        if p_value(found.tree, found.p, problem.sorted_objective) >= SIGNIFICANCE:
            break
    return by_likelihood(problem, (found.tree[None], found.p[None]), progress=progress)


def _may_be_cpt(answers: Answers) -> bool:
    """Whether these are a whole table that no count of 100 gave, such as `ninand cpt` writes.

    It is taken for one if a tree gives more of its numbers exactly than the tree has itself.
    """
    percentages = 100 * answers.distributions
    whole = (
        len(answers) == math.prod(answers.sizes) and not answers.trials.any() and not answers.exact
    )
    return whole and not np.allclose(
        percentages[:, 1:], percentages[:, 1:].round(), rtol=1e-9, atol=0
    )


def _distinct(chances: Floats) -> int:
    """How many different numbers between 0 and 1 some distributions have above level 0."""
    numbers = np.unique(chances[:, 1:])
    return int(((numbers > 0) & (numbers < 1)).sum())


def _free(found: Identification) -> int:
    p = found._solution.p
    return int(((p > 0) & (p < 1)).sum())


def _rounded_cases(answers: Answers) -> Floats | None:
    """If a CPT has few decimals, the trials at which its rounding would pass for chance."""
    table = answers.distributions
    for decimals in range(1, _MOST_DECIMALS + 1):
        single = decimals == _MOST_DECIMALS and np.allclose(
            table, table.astype(np.float32), rtol=1e-12
        )
        if single or np.allclose(table, table.round(decimals), rtol=0, atol=1e-12):
            steps = 10.0**decimals
            cases: Floats = np.clip(table.min(axis=1) * steps, 1, 100) * steps
            return np.maximum(cases, DEFAULT_TRIALS)
    return None
