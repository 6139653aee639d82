"""Derive a model's maximum-likelihood estimates, with SymPy doing each step."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy

from ninand_sym.errors import InputError, in_words, option
from ninand_sym.learning.derivation import conditions
from ninand_sym.learning.derivation.boundaries import proof_steps
from ninand_sym.learning.derivation.likelihood import Likelihood, Solution, equal
from ninand_sym.learning.derivation.maximum import Surface
from ninand_sym.learning.derivation.solutions import Solved, region, solve_scores
from ninand_sym.learning.derivation.steps import Derivation, Step, standard_error
from ninand_sym.learning.derivation.time_limit import TimeLimit
from ninand_sym.learning.models import causal_model
from ninand_sym.trees.tree import Tree

_SHOWN_INFORMATION = 100  # entries times conditions, beyond which the matrix would fill pages
_SOLVERS_SHARE = 0.8  # of the time, so that the other steps are tidy even if it fails
_PLENTY = 3600  # seconds for a named model, whose proofs need every step


def derive_mle(
    model: str | sympy.Expr | Mapping[Any, Any] | Tree,
    observed: Iterable[Iterable[str] | str] | None = None,
    *,
    without_cause: sympy.Expr | None = None,
    leak: str | float | None = None,
    constants: Iterable[str | sympy.Symbol] = (),
    bounds: Mapping[Any, tuple[float | None, float | None]] | None = None,
    timeout: float = 10,
) -> Derivation:
    """Derive a model's maximum-likelihood estimates, step by step.

    Parameters
    ----------
    model : str, sympy.Expr, mapping or Tree
        A name ("noisy-or" or "noisy", "noisy-and-not", "linear", "linear-preventive"); your own
        P(e+|c+), or P(e+|c) if it has a symbol c; a mapping from the names of up to 64 conditions
        to their probabilities, as expressions or as text; or a tree.
    observed : list of collections of str, optional
        With a tree, each set of causes that was active in a condition. By default, every set.
    without_cause : sympy.Expr, optional
        With an expression, your own P(e+|c-). By default it is the parameter w0.
    leak : str or number, optional
        With a tree, the cause that is always active, or the probability of a new one.
    constants : collection of str or symbols, optional
        The symbols that are known. The others, up to 16, are parameters.
    bounds : mapping, optional
        A parameter's least and greatest value, with None for no limit. By default they are 0 and
        1 if the probabilities are polynomials in it, and otherwise there are none.
    timeout : float, default 10
        The seconds that SymPy may take over your own model. The result says what is `unsolved`.

    Returns
    -------
    Derivation

    Examples
    --------
    >>> derive_mle("linear").estimates
    {'w0': a/n0, 'w1': (-a*n1 + b*n0)/(n0*n1)}
    >>> derive_mle({"off": "w0", "on": "w0 * w1"}).estimates["w1"]
    k_on*n_off/(k_off*n_on)
    """
    limit = TimeLimit(timeout)
    named = causal_model(model) if isinstance(model, str) else None
    if without_cause is not None and isinstance(model, (str, Mapping, Tree)):
        raise InputError("without_cause= goes with a SymPy expression, and no other kind of model")
    for name, value in (("observed", observed), ("leak", leak)):
        if value is not None and not isinstance(model, Tree):
            raise InputError(f"{option(name)} goes with a tree")
    if named:
        if constants or bounds:
            given = option("constant", "constants=") if constants else option("bounds")
            raise InputError(f"a named model has no constants, and its own bounds: drop {given}")
        listed, limit = conditions.of_named(named), TimeLimit(_PLENTY)
    elif isinstance(model, Tree):
        listed = conditions.of_tree(model, observed, leak)
    elif isinstance(model, Mapping):
        listed = conditions.of_mapping(model)
    else:
        listed = conditions.of_formula(model, without_cause)
    likelihood = conditions.likelihood_of(listed, constants, bounds)
    if not named:
        limit.attempt("checking the model", lambda: Surface(likelihood).check())
    return _derivation(likelihood, named.name if named else None, limit)


def _derivation(model: Likelihood, name: str | None, limit: TimeLimit) -> Derivation:
    solved = limit.attempt(
        "solving the score equations", lambda: solve_scores(model), _SOLVERS_SHARE
    )
    solved = solved or Solved([], "No closed form was found within the time limit.")
    solutions = [
        {w: _in_counts(model, solved, each[w]) for w in model.parameters}
        for each in solved.solutions
    ]
    regions = errors = None
    if solutions:
        regions = limit.attempt(
            "the admissible region", lambda: [region(model, each) for each in solved.solutions]
        )
        errors = limit.attempt("the standard errors", lambda: _errors(model, solved))
    regions, errors = regions or [], errors or {}
    scores = limit.attempt("factoring the scores", lambda: model.scores(model.tidy))
    scores = scores or model.scores(_as_it_is)
    size = len(model.parameters)
    shown = size * (size + 1) // 2 * len(model.conditions) <= _SHOWN_INFORMATION
    information = None
    if shown:
        information = limit.attempt(
            "factoring the information", lambda: model.information(model.tidy)
        )
    if information is None:
        information = model.information(_as_it_is)

    steps = _opening_steps(model, scores)
    steps.append(_solution_step(solved, solutions if model.two_groups else solved.solutions))
    if name:
        steps += proof_steps(causal_model(name), model, scores, solutions[0])
    else:
        steps.append(_maximum_step(solved))
    steps += _region_steps(regions)
    steps.append(_information_step(information if shown else None, errors))
    if limit.missed:
        text = f"SymPy reached the limit of {limit.seconds:g} s, and left undone: "
        how = f"Give it longer with {option('timeout')}."
        steps.append(Step("Not solved", f"{text}{in_words(limit.missed)}. {how}"))
    return Derivation(
        model=name,
        steps=tuple(steps),
        log_likelihood=model.log,
        score_equations=tuple(equal(score, 0) for score in scores),
        solutions=tuple({w.name: value for w, value in each.items()} for each in solutions),
        information=information,
        standard_errors={w.name: error.xreplace(model.observed) for w, error in errors.items()},
        admissible=tuple(_in_counts(model, solved, sympy.And(*each)) for each in regions),
        unsolved=tuple(limit.missed),
        _likelihood=model,
    )


def _as_it_is(expression: sympy.Expr) -> sympy.Expr:
    return expression


def _in_counts(model: Likelihood, solved: Solved, value: sympy.Basic) -> sympy.Basic:
    """A value in the counts alone. With many conditions, one fraction would be unreadable."""
    counted = value.xreplace(solved.gate or {}).xreplace(model.observed)
    two = len(model.conditions) == 2 and isinstance(counted, sympy.Expr)
    return model.tidy(counted) if two and counted.is_rational_function() else counted


def _errors(model: Likelihood, solved: Solved) -> Solution:
    """The standard errors in the observed rates, if one solution matches them all.

    The inverse information is then the rates' variance, carried through the solution's derivatives.
    """
    if len(solved.solutions) != 1 or len(model.conditions) != len(model.parameters):
        return {}

    solution = {w: solved.solutions[0][w] for w in model.parameters}

    def variance(value: sympy.Expr) -> sympy.Expr:
        rates = ((each.rate, each.cases) for each in model.conditions)
        return sympy.Add(*(model.tidy(value.diff(r) ** 2 * r * (1 - r)) / n for r, n in rates))

    return {w: sympy.sqrt(variance(value)) for w, value in solution.items()}


def _opening_steps(model: Likelihood, scores: Sequence[sympy.Expr]) -> list[Step]:
    if model.two_groups:
        chances = "The effect has probability p0 without the cause, and p1 with it."
        counts = "There are a effects in n0 cases without the cause, and b in n1 cases with it."
        parts = sympy.symbols("F0 F1")
    else:
        chances = "Each r is the effect's probability in the condition that its subscript names."
        counts = "In each condition there are k effects in n cases."
        parts = [sympy.Symbol("F" + each.rate.name[1:]) for each in model.conditions]
    if model.constants:
        chances += " The constants are taken as known."
    limits = []
    if all(ends == (0, 1) for ends in model.bounds.values()):
        chances += " Each parameter is from 0 to 1."
    else:
        chances += " A parameter has no limits but those shown."
        for w, (low, high) in model.bounds.items():
            limits += [sympy.Ge(w, low, evaluate=False)] * low.is_finite
            limits += [sympy.Le(w, high, evaluate=False)] * high.is_finite
    whole = sympy.Mul(*(each.likelihood(each.probability) for each in model.conditions))
    return [
        Step("Model", chances, *map(equal, model.rates, model.rates.values()), *limits),
        Step("Likelihood", counts, equal(sympy.Symbol("L"), whole)),
        Step(
            "Log-likelihood",
            "Its logarithm has a part for each group.",
            equal(sympy.Symbol("F"), sympy.Add(*parts)),
            *map(
                equal, parts, (each.log_likelihood(each.probability) for each in model.conditions)
            ),
        ),
        Step(
            "Score equations",
            "Set the derivative of F in each parameter to zero.",
            *(equal(score, 0) for score in scores),
        ),
    ]


def _solution_step(solved: Solved, solutions: list[Solution]) -> Step:
    values = [equal(w, x) for solution in solutions for w, x in solution.items() if x != w]
    title = "Solution" if solutions else "No closed form"
    return Step(title, solved.text, *solved.equations, *values)


def _maximum_step(solved: Solved) -> Step:
    if solved.gate:
        return Step(
            "It is the maximum",
            "F is concave in the logs of the chances that multiply to x. So with every observed "
            "rate strictly between 0 and 1, and the solution in range, nothing does better.",
        )
    text = "The maximum for given counts is sought numerically, within the parameters' ranges."
    if solved.solutions:
        text = (
            "An admissible solution that gives the observed rates is a maximum, since no other "
            "rates do as well. For other counts the maximum may lie on a boundary, or where the "
            "Jacobian is singular. That is not derived in symbols, but sought numerically."
        )
    return Step("Maximality is unproven", text)


def _region_steps(regions: list[list[sympy.Basic]]) -> list[Step]:
    steps = []
    for number, needs in enumerate(regions, 1):
        which = f"solution {number}" if regions[1:] else "the solution"
        text = f"For observed rates strictly between 0 and 1, {which} is "
        if sympy.false in needs:
            steps.append(Step("Admissible region", text + "never within the parameters' ranges."))
        elif needs:
            steps.append(
                Step("Admissible region", text + "in range where all of these hold.", *needs)
            )
        else:
            steps.append(Step("Admissible region", text + "never out of range."))
    return steps


def _information_step(information: sympy.ImmutableMatrix | None, errors: Solution) -> Step:
    text = "The information I is minus the expected Hessian."
    entries = []
    if information is None:
        text += (
            " It is too long to show: each case adds the product of two derivatives of its "
            "probability r, over r(1 - r)."
        )
    else:
        text += " Its rows and columns follow the parameters' names, in order."
        places = [(i, j) for i in range(information.rows) for j in range(i, information.rows)]
        entries = [equal(sympy.Symbol(f"I{i}{j}"), information[i, j]) for i, j in places]
    if errors:
        text += (
            " The standard errors are the square roots of the diagonal of its inverse, at the "
            "solution, here in the observed rates. They hold for large groups, off the boundary."
        )
    standard_errors = [equal(standard_error(w), error) for w, error in errors.items()]
    return Step("Fisher information", text, *entries, *standard_errors)
