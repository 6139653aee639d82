"""A model's conditions, from each form in which users give one: a name, formulas or a tree."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from numbers import Real
from typing import Any

import sympy
from more_itertools import duplicates_everseen, powerset
from sympy.core.function import AppliedUndef

from ninand_sym.errors import InputError, brief, expect, in_order, iterable, option
from ninand_sym.learning.derivation.arithmetic import parse_formula
from ninand_sym.learning.derivation.likelihood import (
    Condition,
    Likelihood,
    a,
    b,
    n0,
    n1,
    p0,
    p1,
    w0,
    w1,
)
from ninand_sym.learning.models import CausalModel
from ninand_sym.symbolic.formulas import formula
from ninand_sym.trees.causes import natural_key
from ninand_sym.trees.tree import Tree

MAX_CONDITIONS = 64
MAX_PARAMETERS = 16

Conditions = tuple[Condition, ...]


def of_named(model: CausalModel) -> Conditions:
    """Those of one of the four models."""
    return _two_groups(w0, model.rate(w0, w1))


def of_formula(with_cause: Any, without_cause: Any = None) -> Conditions:
    """The two groups of a contingency, from P(e+|c+), P(e+|c) or both probabilities."""
    expect(with_cause, sympy.Expr, "a model's name, a SymPy expression, a mapping or a tree")
    with_cause = exact(with_cause)
    named = {symbol.name: symbol for symbol in with_cause.free_symbols}
    if without_cause is not None:
        return _two_groups(exact(without_cause), with_cause)
    if "c" in named and len(named) > 2:
        if "b" in named and len(named) > 3:  # the background, which is always there
            with_cause = with_cause.subs(named["b"], 1)
        return _two_groups(*(with_cause.subs(named["c"], state) for state in (0, 1)))
    if "w0" in named:
        return _two_groups(named["w0"], with_cause)
    raise InputError(
        "the model does not say what happens without the cause: call the background's "
        "strength w0, use a symbol c for the cause's presence, or give without_cause="
    )


def _two_groups(without_cause: sympy.Expr, with_cause: sympy.Expr) -> Conditions:
    return (
        Condition("without_cause", without_cause, a, n0, p0),
        Condition("with_cause", with_cause, b, n1, p1),
    )


def of_mapping(probabilities: Mapping[Any, Any]) -> Conditions:
    """A condition for each key, which is a name or, as in a CPT, a tuple of active causes."""
    return _named([(key, exact(value)) for key, value in probabilities.items()])


def of_tree(tree: Tree, observed: Iterable[Iterable[str] | str] | None, leak: Any) -> Conditions:
    """A condition for each observed set of causes: by default, each that can give the effect."""
    if observed is None:
        sets = powerset(cause for cause in tree.causes if cause != leak)
        observed = list(islice(sets, leak is None, MAX_CONDITIONS + 2))
        if len(observed) > MAX_CONDITIONS:
            raise InputError(
                f"the tree has over {MAX_CONDITIONS} sets of causes: "
                f"say which were observed, with {option('observed')}"
            )
    listed = in_order(observed, "observed sets of causes")
    causes = [tuple(each) if iterable(each) else (each,) for each in listed]
    return _named([(each, exact(formula(tree, each, leak=leak))) for each in causes])


def _named(probabilities: Sequence[tuple[Any, sympy.Expr]]) -> Conditions:
    if not 1 <= len(probabilities) <= MAX_CONDITIONS:
        raise InputError(
            f"a model needs from 1 to {MAX_CONDITIONS} conditions, not {len(probabilities)}"
        )
    names = [_name(key) for key, _ in probabilities]
    for name in duplicates_everseen(names):
        raise InputError(f"the condition {brief(name)} is given twice")
    tags = [re.sub(r"\W+", "_", name) for name in names]
    if len(set(tags)) < len(tags):
        tags = [f"{tag}_{number}" for number, tag in enumerate(tags, 1)]
    conditions = []
    for name, tag, (key, probability) in zip(names, tags, probabilities, strict=True):
        effects, cases, rate = (sympy.Symbol(f"{letter}_{tag}") for letter in "knr")
        causes = None if isinstance(key, str) else frozenset(key)
        conditions.append(Condition(name, probability, effects, cases, rate, causes))
    return tuple(conditions)


def _name(key: Any) -> str:
    if isinstance(key, str) and key.strip():
        return key
    if isinstance(key, (tuple, frozenset)) and all(isinstance(cause, str) for cause in key):
        return ",".join(sorted(key, key=natural_key)) or "none"
    raise InputError(f"a condition needs a name, or a tuple of causes, not {brief(key)}")


def exact(rate: Any) -> sympy.Expr:
    """A user's probability as an expression with no floats."""
    if isinstance(rate, str):
        rate = parse_formula(rate)
    elif isinstance(rate, Real) and not isinstance(rate, bool):
        rate = sympy.S.One * rate
    if not isinstance(rate, sympy.Expr) or rate.is_Matrix:
        raise InputError(f"expected a formula, as text or a SymPy expression, not {brief(rate)}")
    if rate.atoms(AppliedUndef) or rate.has(sympy.nan, sympy.oo, -sympy.oo, sympy.zoo, sympy.I):
        raise InputError(f"a model must be a finite formula of known functions, not {brief(rate)}")
    return rate.xreplace({x: sympy.nsimplify(x, rational=True) for x in rate.atoms(sympy.Float)})


def likelihood_of(conditions: Conditions, constants: Any = (), bounds: Any = None) -> Likelihood:
    """Sort the conditions' symbols into constants, and parameters with their ranges."""
    free = set().union(*(each.probability.free_symbols for each in conditions))
    symbols = {s.name: s for s in sorted(free, key=lambda symbol: natural_key(symbol.name))}
    if len(symbols) < len(free):
        raise InputError("two different symbols of the model have one name")
    ours = {s.name for each in conditions for s in (each.effects, each.cases, each.rate)}
    for name in sorted(ours & set(symbols)):
        raise InputError(f"the derivation uses the name {name}, so rename that parameter")

    def taken(name: object, argument: str) -> sympy.Symbol:
        if str(name) not in symbols:
            raise InputError(
                f"{brief(str(name))}, given as {argument}, is not among the model's parameters: "
                f"{', '.join(symbols)}"
            )
        return symbols.pop(str(name))

    listed = constants if iterable(constants) else [constants]
    known = tuple(taken(name, "a constant") for name in sorted(set(map(str, listed))))
    if not 1 <= len(symbols) <= MAX_PARAMETERS:
        raise InputError(f"a model needs from 1 to {MAX_PARAMETERS} parameters, not {len(symbols)}")
    ranges = {w: _usual_range(w, conditions) for w in symbols.values()}
    for each in conditions:
        if not each.probability.free_symbols & set(ranges):
            raise InputError(
                f"the condition {brief(each.name)} has the probability {each.probability}, with no "
                "parameter, so it says nothing about them: leave it out"
            )
    if bounds is not None:
        expect(bounds, Mapping, "a mapping from parameters to their (least, greatest) values")
        ranges |= {taken(w, "having bounds"): _range(w, ends) for w, ends in bounds.items()}
    return Likelihood(conditions, ranges, known)


def _usual_range(w: sympy.Symbol, conditions: Conditions) -> tuple[sympy.Expr, sympy.Expr]:
    """A parameter that is only added and multiplied is a strength. One in a link is any number."""
    if all(each.probability.is_polynomial(w) for each in conditions):
        return sympy.S.Zero, sympy.S.One
    return (sympy.S.Zero if w.is_nonnegative else -sympy.oo), sympy.oo


def _range(name: object, ends: Any) -> tuple[sympy.Expr, sympy.Expr]:
    try:
        low, high = ends
        low, high = (
            float(-math.inf if low is None else low),
            float(math.inf if high is None else high),
        )
    except (TypeError, ValueError):
        low = high = math.nan
    if not low < high:
        raise InputError(f"the bounds of {name} must be two rising numbers, not {brief(ends)}")
    return sympy.nsimplify(low, rational=True), sympy.nsimplify(high, rational=True)
