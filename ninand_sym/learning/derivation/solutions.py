"""Solve a model's score equations in symbols, and find where a solution is admissible."""

from collections import Counter, defaultdict
from typing import NamedTuple

import sympy

from ninand_sym.learning.derivation.likelihood import Likelihood, Solution, equal, require

_HIGHEST_DEGREE = 2  # the formulas for a cubic's roots fill pages, and hide which root is real


class Solved(NamedTuple):
    """The solutions, in the counts and the observed rates, and the way to them."""

    solutions: list[Solution]
    text: str
    equations: tuple[sympy.Eq, ...] = ()
    gate: Solution | None = None  # the values of a gate's parameters, which stay symbols above


class _Pool(NamedTuple):
    """The summed counts of the conditions that have one probability."""

    effects: sympy.Expr
    cases: sympy.Expr
    rate: sympy.Expr


Pools = dict[sympy.Expr, _Pool]


def solve_scores(model: Likelihood) -> Solved:
    """Match each rate that the parameters are free to match, and eliminate from what is left."""
    pools = _pools(model)
    if len(pools) == len(model.parameters):
        return _saturated(model, pools)
    core, matched = _core(model, pools)
    unknown = [w for w in model.parameters if any(p.has(w) for p in core)]
    found = _gate(model, core, unknown) or _one_parameter(core, unknown)
    if found is None:
        return Solved(
            [],
            "There are more conditions than parameters, so the observed rates cannot all be "
            "matched. No closed form was found: the score equations must be solved numerically.",
        )
    if not matched:
        return found
    others = [w for w in model.parameters if w not in unknown]
    rest = _matching(matched, others)
    whole = _combined(found.solutions, rest)
    text = " The other parameters are free to match their conditions' rates."
    return found._replace(solutions=whole, text=found.text + text)


def _pools(model: Likelihood) -> Pools:
    alike = defaultdict(list)
    for each in model.conditions:
        alike[each.probability].append(each)
    pools = {}
    for probability, some in alike.items():
        effects, cases = sum(c.effects for c in some), sum(c.cases for c in some)
        pools[probability] = _Pool(effects, cases, effects / cases if some[1:] else some[0].rate)
    return pools


def _core(model: Likelihood, pools: Pools) -> tuple[Pools, Pools]:
    """Set aside, over and over, a condition with a parameter that no other one left has."""
    core, parameters = dict(pools), set(model.parameters)
    while True:
        uses = Counter(w for p in core for w in p.free_symbols & parameters)
        free = [p for p in core if any(uses[w] == 1 for w in p.free_symbols)]
        if not free:
            return core, {p: pool for p, pool in pools.items() if p not in core}
        del core[free[0]]


def _matching(pools: Pools, unknown: list[sympy.Symbol]) -> list[Solution]:
    """Each way to give every probability its observed rate.

    SymPy is far quicker on one equation than on a system, so take first any with one unknown.
    """
    single = next((p for p in pools if len(p.free_symbols & set(unknown)) == 1), None)
    now = pools if single is None else {single: pools[single]}
    wanted = [w for w in unknown if any(p.has(w) for p in now)]
    try:
        found = sympy.solve([p - pool.rate for p, pool in now.items()], wanted, dict=True)
    except NotImplementedError:
        return []
    found = [solution for solution in found if len(solution) == len(wanted)]
    if len(now) == len(pools):
        return found if len(wanted) == len(unknown) else []
    later = {p: pool for p, pool in pools.items() if p not in now}
    rest = _matching(later, [w for w in unknown if w not in wanted])
    return _combined(found, rest)


def _combined(firsts: list[Solution], seconds: list[Solution]) -> list[Solution]:
    """Each solution for some parameters, with each for the others, which may be in those."""
    return [
        first | {w: value.xreplace(first) for w, value in second.items()}
        for first in firsts
        for second in seconds
    ]


def _saturated(model: Likelihood, pools: Pools) -> Solved:
    """With a parameter for each probability, solve for the rates first."""
    found = _matching(pools, list(model.parameters))
    solutions = [{w: _shortest(model, each[w]) for w in model.parameters} for each in found]
    equations = [equal(rate, value) for rate, value in model.observed.items()]
    if len(pools) == len(model.conditions):
        text = (
            "By the chain rule, wherever the Jacobian J of the rates is not zero, the score "
            "equations hold just when F is level in every rate. "
        )
        determinant = model.tidy(model.jacobian.det(method="berkowitz"))
        equations.insert(0, equal(sympy.Symbol("J"), determinant))
    else:
        text = (
            "Pool the conditions that have one probability, which leaves one for each parameter. "
        )
    if not solutions:
        text += "SymPy solved for the rates, but found no formula for the parameters."
    elif len(solutions) == 1:
        text += "Solve for the rates, and then for the parameters."
    else:
        text += f"Solving for the rates, and then for the parameters, gives {len(found)} solutions."
    return Solved(solutions, text, tuple(equations))


def _shortest(model: Likelihood, value: sympy.Expr) -> sympy.Expr:
    """The value factored, or 1 minus its complement factored if that is much shorter."""
    plain = model.tidy(value)
    if not value.is_rational_function():
        return plain
    other = 1 - model.tidy(1 - value)
    return other if sympy.count_ops(other) + 1 < sympy.count_ops(plain) else plain


def _gate(model: Likelihood, core: Pools, unknown: list[sympy.Symbol]) -> Solved | None:
    """The solution for each input of a gate alone and all of them together, if that is the design.

    A dual gate is a direct one with each probability complemented, and effects for failures.
    """
    together = [p for p in core if p not in unknown]
    if len(unknown) < 2 or len(together) != 1 or len(core) != len(unknown) + 1:
        return None
    direct = together[0] == sympy.Mul(*unknown)
    dual = 1 - sympy.Mul(*(1 - w for w in unknown))
    if not direct and together[0] != dual and (unknown[2:] or (together[0] - dual).expand()):
        return None

    def counts(p: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
        effects, failures = core[p].effects, core[p].cases - core[p].effects
        return (effects, failures) if direct else (failures, effects)

    t, f = _new(model, "t"), _new(model, "f")
    hits = [_new(model, f"K{i}") for i, _ in enumerate(unknown, 1)]
    misses = [_new(model, f"f{i}") for i, _ in enumerate(unknown, 1)]
    meanings = {f: counts(together[0])[1]}
    for w, hit, miss in zip(unknown, hits, misses, strict=True):
        meanings |= {hit: counts(w)[0] + counts(together[0])[0], miss: counts(w)[1]}
    shares = [(hit - t) / (hit - t + miss) for hit, miss in zip(hits, misses, strict=True)]
    values = {w: x if direct else 1 - x for w, x in zip(unknown, shares, strict=True)}
    left = sympy.Mul(*(hit - t for hit in hits), t + f)
    right = sympy.Mul(t, *(hit - t + miss for hit, miss in zip(hits, misses, strict=True)))
    equations = [*map(equal, meanings, meanings.values()), *map(equal, values, values.values())]
    equations.append(equal(left, right))
    text = (
        f"Let x be the chance of {'the' if direct else 'no'} effect with all the causes active, "
        "and t = f x / (1 - x). In t, each score equation is linear in its own parameter. Putting "
        "those values back into x leaves one equation, "
    )
    if unknown[2:]:
        text += f"of degree {len(unknown)}. No closed form is given: solve it numerically."
        return Solved([], text, tuple(equations))
    for x, hit, miss in zip(shares, hits, misses, strict=True):
        require(sympy.cancel(hit - miss * x / (1 - x) - t) == 0)  # x times its score
    names = [_new(model, name) for name in "ABC"]
    coefficients = sympy.Poly(left - right, t).all_coeffs()
    require(len(coefficients) == 3 and coefficients[0] == f + sum(misses))
    first, second, third = names
    root = (-second - sympy.sqrt(second**2 - 4 * first * third)) / (2 * first)
    equations += [equal(first * t**2 + second * t + third, 0), *map(equal, names, coefficients)]
    equations.append(equal(t, root))
    text += (
        "a quadratic. It is positive at t = 0 and negative at the lesser K, and A > 0, so only "
        "its smaller root gives probabilities."
    )
    root = root.xreplace(dict(zip(names, coefficients, strict=True)))
    solution = {w: value.xreplace({t: root}).xreplace(meanings) for w, value in values.items()}
    return Solved([{w: w for w in unknown}], text, tuple(equations), solution)


def _new(model: Likelihood, name: str) -> sympy.Symbol:
    """A symbol that the user's model does not have."""
    while name in {symbol.name for symbol in (*model.parameters, *model.constants)}:
        name += "'"
    return sympy.Symbol(name)


def _one_parameter(core: Pools, unknown: list[sympy.Symbol]) -> Solved | None:
    """The roots of a single score equation, if its factors are of low degree."""
    if len(unknown) != 1 or not all(p.is_rational_function(*unknown) for p in core):
        return None
    (w,) = unknown
    score = sum(p.diff(w) * (k - n * p) / (p * (1 - p)) for p, (k, n, _) in core.items())
    factors = sympy.factor_list(sympy.numer(sympy.cancel(sympy.together(score))))[1]
    polynomials = [sympy.Poly(factor, w) for factor, _ in factors if factor.has(w)]
    equations = tuple(equal(each.as_expr().collect(w), 0) for each in polynomials)
    text = "Clear the denominators of the score equation. "
    if any(each.degree() > _HIGHEST_DEGREE for each in polynomials):
        text += "Its degree is above 2, so no closed form is given: solve it numerically."
        return Solved([], text, equations)
    roots = [{w: root} for each in polynomials for root in sympy.roots(each)]
    return Solved(roots, text + "Each root is a solution.", equations)


def region(model: Likelihood, solution: Solution) -> list[sympy.Basic]:
    """What rates strictly between 0 and 1 must satisfy, for a solution to be real and in range."""
    found = []
    for w, value in solution.items():
        low, high = model.bounds[w]
        roots = [x.base for x in value.atoms(sympy.Pow) if x.exp.is_Rational and x.exp.q % 2 == 0]
        margins = [value - low] * low.is_finite + [high - value] * high.is_finite
        logs = [x.args[0] for x in value.atoms(sympy.log)]
        found += [_positive(model, x, sympy.Ge) for x in (*sorted(roots, key=str), *margins)]
        found += [_positive(model, x, sympy.Gt) for x in sorted(logs, key=str)]
    return [each for each in dict.fromkeys(found) if each is not sympy.true]


def _positive(model: Likelihood, margin: sympy.Expr, relation: type) -> sympy.Basic:
    """That a margin is positive, without the factors whose signs are known."""
    if not margin.is_rational_function():
        return relation(margin, 0, evaluate=False)
    factors = sympy.Mul.make_args(model.tidy(margin))
    unsure = sympy.Mul(*(model.sign(factor) or factor for factor in factors))
    terms = sympy.Add.make_args(unsure)
    negative = sympy.Add(*(term for term in terms if term.could_extract_minus_sign()))
    return relation(unsure - negative, -negative)
