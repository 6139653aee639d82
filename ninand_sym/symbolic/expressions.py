"""Formulas as SymPy expressions."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import chain, starmap
from typing import Any

import sympy
from sympy import Add, Expr, Mul, S

from ninand_sym.errors import InputError, expect
from ninand_sym.files.write.latex import typeset
from ninand_sym.model.model import Model
from ninand_sym.model.rules import Algebra, evaluate, slopes
from ninand_sym.model.structure import Variables
from ninand_sym.model.variables import Variable
from ninand_sym.symbolic.parameters import Leaves, Parameters, Sides, parameters_of
from ninand_sym.symbolic.polynomials import Polynomials, factors_of
from ninand_sym.symbolic.symbols import PREFIXES, latex_symbol
from ninand_sym.trees.causes import natural_key
from ninand_sym.trees.tree import Tree

MAX_DEPTH = 64  # SymPy recurses, and must still be able to print the formula


class _Expressions(Algebra[Expr]):
    """Factored formulas, in which each cause appears once."""

    one = S.One

    def product(self, values: Sequence[Expr]) -> Expr:
        return Mul(*values)

    def complement(self, value: Expr) -> Expr:
        return S.One - value


def parameters(
    tree: Tree | Model, *, effect: Variable | str | None = None, variables: Variables = ()
) -> dict[str, sympy.Symbol]:
    """Give the symbol of each cause's single-causal probability.

    Parameters
    ----------
    tree : Tree or Model
        Whose causes to name. A model's leak is among them.
    effect, variables : optional
        With a tree, the graded effect and causes, as for `Model`.

    Returns
    -------
    dict of str to sympy.Symbol
        `p_` and the cause's name, or `p__` and a spelling of a name that is no identifier.
        Where there are several, the name goes on with the cause's state and the level to reach.

    Examples
    --------
    >>> parameters(Tree.parse('rif(lambda, "high BP")'))
    {'high BP': p__high_BP, 'lambda': p_lambda}
    """
    found = parameters_of(tree, effect=effect, variables=variables)
    symbols = dict(zip(found.names, _values(found), strict=True))
    return {name: symbols[name] for name in sorted(symbols, key=natural_key)}


def latex(expression: Expr) -> str:
    r"""Write an expression as LaTeX, with the causes' own names as subscripts.

    Parameters
    ----------
    expression : sympy.Expr
        Any expression in the symbols that `parameters` gives.

    Returns
    -------
    str
        LaTeX for math mode.

    Examples
    --------
    >>> print(latex(1 - parameters(Tree.parse('"high BP"'))["high BP"]))
    1 - p_{\mathrm{high\ BP}}
    """
    expect(expression, Expr, "a SymPy expression")
    ours = [symbol for symbol in expression.free_symbols if symbol.name.startswith(PREFIXES)]
    return typeset(expression, {symbol: latex_symbol(symbol.name) for symbol in ours})


def derivatives(parameters: Parameters, leaves: Leaves) -> dict[str, Expr]:
    """An entry's derivative in each input's parameter."""
    tree, values = parameters.structure.tree, _values(parameters)
    _check_depth(tree, leaves)
    found = slopes(tree, {label: values[i] for label, i in leaves.items()}, _Expressions())
    return {label: found.get(label, S.Zero) for label in parameters.structure.members}


def _values(parameters: Parameters) -> list[Any]:
    """Each parameter's number if it has one, or else its symbol."""
    return [sympy.Symbol(x) if isinstance(x, str) else S.One * x for x in parameters.values]


def _check_depth(tree: Tree, active: Collection[str]) -> None:
    """Refuse a formula that is nested too deeply for SymPy."""
    if len(active) > MAX_DEPTH:
        depth = tree.restrict(active).depth
        if depth > MAX_DEPTH:
            raise InputError(
                f"the formula is {depth:,} gates deep, and the limit for a SymPy expression is "
                f"{MAX_DEPTH}: form='text' works at any depth, as numbers do"
            )


def factored(parameters: Parameters, rows: Iterable[Sides]) -> list[Expr]:
    """The formula of each entry. Entries share the gates that they have in common."""
    tree, values = parameters.structure.tree, _values(parameters)
    shared = cache(_Expressions().success)

    def formula(leaves: Leaves | None) -> Expr:
        if leaves is None:
            return S.One
        _check_depth(tree, leaves)
        present = {label: values[place] for label, place in leaves.items()}
        found = evaluate(tree, present, lambda gate, inputs: shared(gate, tuple(inputs)))
        return S.Zero if found is None else found

    return [formula(whole) - formula(part) if part else formula(whole) for whole, part in rows]


def expanded(parameters: Parameters, rows: Iterable[Sides]) -> list[Expr]:
    """The expanded formula of each entry. Entries share their terms.

    SymPy's time goes into sorting the arguments of each product and sum, by `Basic.compare`. So
    sort the symbols and the terms once, and hand it arguments that are already in order.
    """
    factors = _values(parameters)
    entries = [terms.items() for terms in map(Polynomials(parameters).terms, rows)]
    distinct = {factor for factor in factors if factor.is_Symbol}
    if len(distinct) < len(factors) or any((0, 1) in terms for terms in entries):
        # SymPy must place the numbers, and collect what a repeated symbol makes alike.
        term = cache(lambda product, coefficient: Mul(coefficient, *factors_of(product, factors)))
        return [Add(*starmap(term, terms)) for terms in entries]
    symbols = [S.NegativeOne, *Mul.make_args(Mul(*factors))]
    ranks = list(map({symbol: rank for rank, symbol in enumerate(symbols)}.__getitem__, factors))
    spelled = {t: [0] * (t[1] < 0) + sorted(factors_of(t[0], ranks)) for t in set(chain(*entries))}
    order = sorted(spelled, key=lambda term: (len(spelled[term]), spelled[term]))
    products = [Mul(*[symbols[rank] for rank in spelled[t]], evaluate=False) for t in order]
    place = {term: number for number, term in enumerate(order)}.__getitem__
    return [
        Add(*[products[number] for number in sorted(map(place, terms))], evaluate=False)
        for terms in entries
    ]
