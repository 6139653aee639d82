"""The formulas of a tree's CPT: one entry, all of them, and their derivatives."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any, Literal

from ninand_sym.errors import InputError, brief
from ninand_sym.model.leak import Leak
from ninand_sym.model.model import Model
from ninand_sym.model.structure import Active, Structure, Variables
from ninand_sym.model.variables import Variable
from ninand_sym.symbolic.parameters import Leaves, Parameters, Sides, parameters_of
from ninand_sym.symbolic.symbols import latex_formula
from ninand_sym.symbolic.texts import text_slopes, text_writer
from ninand_sym.trees.tree import Tree

MAX_FACTORED_CAUSES = 16
MAX_EXPANDED_CAUSES = 14
MAX_DERIVATIVES = 1000

Form = Literal["sympy", "text", "latex"]


def formula(
    tree: Tree | Model,
    active: Active = None,
    *,
    expand: bool = False,
    leak: Leak = None,
    form: Form = "sympy",
    at_least: Any = None,
    level: Any = None,
    values: Mapping[str, Any] | None = None,
    effect: Variable | str | None = None,
    variables: Variables = (),
) -> Any:
    """Give the formula of P(effect | exactly these causes are active).

    Parameters
    ----------
    tree : Tree or Model
        A model stands for its tree, leak and variables. Its probabilities stay symbols.
    active : collection of str or mapping, optional
        The active causes, all by default, or their states.
    expand : bool, default False
        Multiply out. Otherwise a formula is factored as the tree is, with each cause once.
    leak : str, number, distribution or sympy.Symbol, optional
        With a tree, the cause that is always active, or the probability of a new one.
    form : {"sympy", "text", "latex"}, default "sympy"
        SymPy expressions, or strings, which work at any depth.
    at_least, level : state, optional
        Give P(effect >= at_least), or P(effect = level). By default the effect is not inactive.
    values : mapping, optional
        For some causes, numbers as `Model` takes them, or a SymPy symbol to use.
    effect, variables : optional
        With a tree, the graded effect and causes, as for `Model`.

    Returns
    -------
    sympy.Expr or str
        A formula in the symbols that `parameters` gives.

    Examples
    --------
    >>> formula(Tree.parse("rif(udm(a, b), c)"), form="text")
    '1 - (1 - p_a*p_b)*(1 - p_c)'
    >>> formula(Tree.parse("rif(udm(a, b), c)"), ["a", "c"], expand=True)
    -p_a*p_c + p_a + p_c
    """
    parameters = parameters_of(tree, leak, values, effect, variables)
    sides = parameters.sides(parameters.structure.ranks(active), parameters.span(at_least, level))
    return _entries(parameters, [sides], expand, form)[0]


def formulas(
    tree: Tree | Model,
    *,
    expand: bool = False,
    leak: Leak = None,
    form: Form = "sympy",
    at_least: Any = None,
    level: Any = None,
    values: Mapping[str, Any] | None = None,
    effect: Variable | str | None = None,
    variables: Variables = (),
) -> dict[tuple[str, ...], Any]:
    """Give the formula of every entry of the CPT, for up to 16 causes, or 14 if expanded.

    Parameters
    ----------
    tree : Tree or Model
        A model stands for its tree, leak and variables. Its probabilities stay symbols.
    expand : bool, default False
        Multiply out. Otherwise a formula is factored as the tree is, with each cause once.
    leak : str, number, distribution or sympy.Symbol, optional
        With a tree, the cause that is always active, or the probability of a new one.
    form : {"sympy", "text", "latex"}, default "sympy"
        SymPy expressions, or strings, which work at any depth.
    at_least, level : state, optional
        Give P(effect >= at_least), or P(effect = level). By default the effect is not inactive.
    values : mapping, optional
        For some causes, numbers as `Model` takes them, or a SymPy symbol to use.
    effect, variables : optional
        With a tree, the graded effect and causes, as for `Model`.

    Returns
    -------
    dict
        From each tuple of active causes to its `formula`, in the order of the CPT's rows. If a
        cause is graded, a key has the state of each cause.

    Examples
    --------
    >>> formulas(Tree.parse("udm(a, b)"))
    {(): 0, ('b',): p_b, ('a',): p_a, ('a', 'b'): p_a*p_b}
    """
    parameters = parameters_of(tree, leak, values, effect, variables)
    structure, span = parameters.structure, parameters.span(at_least, level)
    check_formula_table(structure, expand, 2, "formula gives one entry")
    rows = list(product(*(structure.variable(name).ranks for name in structure.causes)))
    sides = (parameters.sides(dict(zip(structure.causes, row, strict=True)), span) for row in rows)
    keys = structure.spelled(structure.causes, rows)
    return dict(zip(keys, _entries(parameters, sides, expand, form), strict=True))


def sensitivity(
    tree: Tree | Model,
    active: Active = None,
    *,
    leak: Leak = None,
    form: Form = "sympy",
    at_least: Any = None,
    values: Mapping[str, Any] | None = None,
    effect: Variable | str | None = None,
    variables: Variables = (),
) -> dict[str, Any]:
    """Give the derivative of `formula(tree, active)` in each cause's probability.

    Parameters
    ----------
    tree : Tree or Model
        A model stands for its tree, leak and variables. Its probabilities stay symbols. For
        numbers, use `Model.sensitivity`.
    active : collection of str or mapping, optional
        The active causes, all by default, or their states.
    leak : str, number, distribution or sympy.Symbol, optional
        With a tree, the cause that is always active, or the probability of a new one.
    form : {"sympy", "text", "latex"}, default "sympy"
        SymPy expressions, or strings, which work at any depth.
    at_least : state, optional
        The level to reach. By default any above the inactive one will do.
    values : mapping, optional
        For some causes, numbers as `Model` takes them, or a SymPy symbol to use.
    effect, variables : optional
        With a tree, the graded effect and causes, as for `Model`.

    Returns
    -------
    dict
        From each cause of the tree, the leak included, to a factored formula.

    Examples
    --------
    >>> sensitivity(Tree.parse("rif(udm(a, b), c)"), form="text")
    {'a': '(1 - p_c)*p_b', 'b': '(1 - p_c)*p_a', 'c': '1 - p_a*p_b'}
    """
    parameters = parameters_of(tree, leak, values, effect, variables)
    structure = parameters.structure
    leaves = parameters.leaves(structure.active(structure.ranks(active)), structure.level(at_least))
    return entry_slopes(parameters, leaves, form)


def entry_slopes(parameters: Parameters, leaves: Leaves, form: Form) -> dict[str, Any]:
    """`sensitivity`, once its tree and active causes are checked."""
    if len(leaves) > MAX_DERIVATIVES:
        raise InputError(f"the limit for symbolic derivatives is {MAX_DERIVATIVES:,} active causes")
    if _checked(form) == "sympy":
        from ninand_sym.symbolic.expressions import derivatives

        return derivatives(parameters, leaves)
    texts = text_slopes(parameters, leaves)
    return {name: latex_formula(text) if form == "latex" else text for name, text in texts.items()}


def check_formula_table(structure: Structure, expand: bool, levels: int, remedy: str) -> None:
    """Refuse a whole table of formulas that is too big."""
    most = MAX_EXPANDED_CAUSES if expand else MAX_FACTORED_CAUSES
    structure.check_whole_table(most, levels, remedy)


def _entries(parameters: Parameters, rows: Iterable[Sides], expand: bool, form: Form) -> list[Any]:
    if _checked(form) == "sympy":
        from ninand_sym.symbolic.expressions import expanded, factored

        return (expanded if expand else factored)(parameters, rows)
    texts = map(text_writer(parameters, expand), rows)
    return list(map(latex_formula, texts) if form == "latex" else texts)


def _checked(form: Form) -> Form:
    if form not in ("sympy", "text", "latex"):
        raise InputError(f'form= must be "sympy", "text" or "latex", not {brief(form)}')
    return form
