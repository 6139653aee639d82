"""A model's maximum for data, within its parameters' ranges: exact if possible, else numerical."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import sympy

from ninand_sym.arrays import Flags, Floats
from ninand_sym.errors import InputError, brief, expect, in_words, iterable, option
from ninand_sym.learning.contingency import Contingency, Proportion, checked_group
from ninand_sym.learning.derivation.arithmetic import numeric
from ninand_sym.learning.derivation.conditions import exact
from ninand_sym.learning.derivation.likelihood import Likelihood, Solution

Estimates = dict[str, Fraction | float | None]

_TRIED, _STARTS = 200, 12  # random points, and how many of the best are climbed from
_ROUNDING = 1e-12
_ON_EDGE = 1e-9  # a parameter or probability this near to a limit is at it
_FLOOR = 1e-10  # below this probability the log goes on as its tangent, so a climb can come back
_SINGULAR = 1e-5  # a direction that moves the rates less than this may be one that is left open
_NUDGE = 0.01  # how far a parameter is moved to see whether it is
_AS_LIKELY = 1e-7  # a fall in the log-likelihood that is only the climb's error
_POLISHES = 20  # steps at most, each of which gains digits


class Surface:
    """A model's probabilities as functions of numbers: its parameters, then its constants."""

    def __init__(self, model: Likelihood) -> None:
        self.model = model
        symbols = (*model.parameters, *model.constants)
        self._rates = numeric(sympy.Tuple(*model.rates.values()), symbols)
        self._slopes = numeric(sympy.Tuple(*model.jacobian), symbols)
        self.lows, self.highs = np.array(list(model.bounds.values()), float).T

    def rates(self, point: Floats, constants: Iterable[float]) -> Floats:
        """Each condition's probability, which may be out of range or NaN."""
        with np.errstate(all="ignore"):
            return np.array(self._rates(*point, *constants), float)

    def slopes(self, point: Floats, constants: Iterable[float]) -> Floats:
        """The Jacobian."""
        with np.errstate(all="ignore"):
            return np.array(self._slopes(*point, *constants), float).reshape(-1, len(point))

    @cached_property
    def points(self) -> Floats:
        """Random points within the ranges, the same each time, and near 0 where there is no end."""
        lows = np.where(np.isfinite(self.lows), self.lows, np.minimum(self.highs, 1) - 2)
        highs = np.where(np.isfinite(self.highs), self.highs, np.maximum(lows, -1) + 2)
        return np.random.default_rng(0).uniform(lows, highs, (_TRIED, len(lows)))

    def check(self) -> None:
        """Refuse probabilities that are never in range, and parameters that cannot be told."""
        model = self.model
        constants = np.random.default_rng(1).uniform(0.2, 0.8, len(model.constants))
        if not model.constants and np.isfinite([self.lows, self.highs]).all():
            near_corner = self.lows + (self.points - self.lows) / len(self.lows)
            rates = np.array([self.rates(x, ()) for x in (*self.points, *near_corner)])
            for each, tried in zip(model.conditions, rates.T, strict=True):
                if not ((tried > 0) & (tried < 1)).any():
                    raise InputError(
                        f"the probability of the condition {brief(each.name)} leaves [0, 1] "
                        "at every value tried within the parameters' ranges: "
                        f"change it, or change them with {option('bounds')}"
                    )
        slopes = [self.slopes(x, constants) for x in self.points[: 2 * _STARTS]]
        loose = [_loose(_balanced(each), _ROUNDING) for each in slopes if np.isfinite(each).all()]
        if loose and all(each.any() for each in loose):
            fewest = min(loose, key=np.count_nonzero)
            names = [w.name for w, free in zip(model.parameters, fewest, strict=True) if free]
            raise InputError(
                f"the conditions cannot identify {in_words(names)}: they cannot tell apart values "
                "that give the same probabilities. Add a condition, or make a parameter a "
                f"constant with {option('constant', 'constants=')}"
            )


def _balanced(slopes: Floats) -> Floats:
    """The Jacobian with rows and columns of like size, so that its rank shows in any units."""
    for axis in (1, 0):
        sizes = np.abs(slopes).max(axis=axis, keepdims=True)
        slopes = slopes / np.where(sizes > 0, sizes, 1)
    return slopes


def _loose(slopes: Floats, tolerance: float) -> Flags:
    """Which parameters take part in a direction that leaves the rates as they are."""
    _, sizes, directions = np.linalg.svd(slopes)
    free: Flags = (np.abs(directions[np.count_nonzero(sizes > tolerance) :]) > 1e-6).any(axis=0)
    return free


class Maximum:
    """The likelihood of one set of data, and the `estimates` at which it is greatest."""

    def __init__(
        self, surface: Surface, solutions: Sequence[Solution], data: Any, constants: Any
    ) -> None:
        self._surface, model = surface, surface.model
        groups, known = _groups(model, data), _constants(model, constants)
        self._constants = np.array(list(known.values()), float)
        self._hits, self._cases = np.array(groups, float).T
        for each, (effects, cases) in zip(model.conditions, groups, strict=True):
            known |= {each.effects: sympy.Integer(effects), each.cases: sympy.Integer(cases)}
        candidates = [[_number(s[w].xreplace(known)) for w in model.parameters] for s in solutions]
        allowed = [each for each in candidates if self._allowed(np.array(each, float))]
        matching = [each for each in allowed if self._matches(np.array(each, float))]
        if not self._cases.any():
            matching = [[math.nan] * len(model.parameters)]
        elif not matching:
            matching = [self._searched(allowed)]
        self.estimates: Estimates = {
            w.name: first if all(first == x for x in (first, *others)) else None
            for w, first, *others in zip(model.parameters, *matching, strict=True)
        }

    def standard_errors(self) -> dict[str, float] | None:
        """The roots of the diagonal of the inverse information, or None on a boundary."""
        point = np.array([math.nan if x is None else x for x in self.estimates.values()], float)
        rates = self._rates(point)[self._cases > 0]
        if not (self._inside(point).all() and np.all(np.minimum(rates, 1 - rates) > _ON_EDGE)):
            return None
        slopes = self._slopes(point)[self._cases > 0]
        weighted = slopes * np.sqrt(self._cases[self._cases > 0] / (rates * (1 - rates)))[:, None]
        if not np.isfinite(weighted).all() or _loose(_balanced(weighted), _ROUNDING).any():
            return None
        errors = np.linalg.norm(np.linalg.pinv(weighted), axis=1)
        return dict(zip(self.estimates, errors.tolist(), strict=True))

    def _rates(self, point: Floats) -> Floats:
        return self._surface.rates(point, self._constants)

    def _slopes(self, point: Floats) -> Floats:
        return self._surface.slopes(point, self._constants)

    def _inside(self, point: Floats) -> Flags:
        lows, highs = self._surface.lows, self._surface.highs
        inside: Flags = (point > lows + _ON_EDGE) & (point < highs - _ON_EDGE)
        return inside

    def _allowed(self, point: Floats) -> bool:
        in_range = (point >= self._surface.lows) & (point <= self._surface.highs)
        return bool(in_range.all() and np.all(np.abs(self._rates(point) - 0.5) <= 0.5 + _ON_EDGE))

    def _matches(self, point: Floats) -> bool:
        """Whether a point gives the observed rates, which no other rates can better."""
        gaps = np.abs(self._rates(point) * self._cases - self._hits)
        return bool(self._cases.all() and np.all(gaps <= _ROUNDING * self._cases))

    def _loss(self, point: Floats) -> tuple[float, Floats]:
        """Minus the log-likelihood of an average case, and its gradient."""
        rates, total = self._rates(point), self._cases.sum()
        chances = np.array([rates, 1 - rates])
        counts = np.array([self._hits, self._cases - self._hits]) / total
        floored = np.maximum(chances, _FLOOR)
        with np.errstate(all="ignore"):
            loss = -np.sum(counts * (np.log(floored) + (chances - floored) / floored))
            pulls = counts / floored
            gradient = (pulls[1] - pulls[0]) @ self._slopes(point)
        return (float(loss) if np.isfinite(loss) else math.inf), np.nan_to_num(gradient)

    def _climbed(self, start: Floats, lows: Floats, highs: Floats) -> tuple[float, Floats]:
        """The least loss that is reached from a start, and where."""
        from scipy.optimize import minimize

        in_range: Any = {
            "type": "ineq",
            "fun": lambda x: np.nan_to_num(np.append(p := self._rates(x), 1 - p), nan=-1),
            "jac": lambda x: np.nan_to_num(np.vstack([s := self._slopes(x), -s])),
        }
        found = minimize(
            self._loss,
            np.clip(start, lows, highs),
            jac=True,
            method="SLSQP",
            bounds=list(zip(lows, highs, strict=True)),
            constraints=in_range,
            options={"ftol": 1e-15, "maxiter": 300},
        )
        point = np.clip(found.x, lows, highs)
        return (self._loss(point)[0] if self._allowed(point) else math.inf), point

    def _polished(self, point: Floats) -> Floats:
        """Fisher scoring in the parameters off their limits, for the digits that a climb lacks."""
        lows, highs = self._surface.lows, self._surface.highs
        free = self._inside(point)
        point = np.where(free, point, np.where(point - lows < highs - point, lows, highs))
        for _ in range(_POLISHES):
            (loss, gradient), rates = self._loss(point), self._rates(point)
            slopes = np.nan_to_num(self._slopes(point)[:, free])
            weights = self._cases / self._cases.sum() / np.maximum(rates * (1 - rates), _FLOOR)
            moved = point.copy()
            moved[free] -= np.linalg.lstsq(slopes.T * weights @ slopes, gradient[free])[0]
            if not (self._allowed(moved) and self._loss(moved)[0] <= loss + 1e-15):
                break
            point = moved
        return point

    def _searched(self, solutions: list[list[Fraction | float]]) -> list[Fraction | float]:
        """The best of several climbs, or a solution that is as good. NaN marks what is open."""
        lows, highs = self._surface.lows, self._surface.highs
        starts = sorted(self._surface.points, key=lambda x: self._loss(x)[0])[:_STARTS]
        tops = [self._climbed(x, lows, highs) for x in starts]
        loss, point = min(tops, key=lambda top: top[0])
        if loss == math.inf:
            raise InputError("a probability leaves [0, 1] at every value of the parameters tried")
        found = self._polished(point).tolist()
        for solution in solutions:
            if self._loss(np.array(solution, float))[0] <= loss + 1e-15:
                found = solution
        point = np.array(found, float)
        loose = _loose(np.nan_to_num(self._slopes(point)[self._cases > 0]), _SINGULAR)
        tied = np.ptp([x for other, x in tops if other <= loss + 1e-14], axis=0) > _NUDGE
        is_open = [tied[i] or (loose[i] and self._open(point, i)) for i in range(len(found))]
        return [math.nan if unknown else x for x, unknown in zip(found, is_open, strict=True)]

    def _open(self, point: Floats, i: int) -> bool:
        """Whether another value of a parameter does as well, once the others have adjusted."""
        enough = self._log_likelihood(point) - _AS_LIKELY - 1e-14 * self._cases.sum()
        for moved in (point[i] - _NUDGE, point[i] + _NUDGE):
            lows, highs = self._surface.lows.copy(), self._surface.highs.copy()
            if lows[i] <= moved <= highs[i]:
                lows[i] = highs[i] = moved
                starts = (point, self._surface.points[0]) if len(point) > 1 else ()
                tried = [
                    np.clip(point, lows, highs),
                    *(self._climbed(x, lows, highs)[1] for x in starts),
                ]
                if any(self._allowed(x) and self._log_likelihood(x) >= enough for x in tried):
                    return True
        return False

    def _log_likelihood(self, point: Floats) -> float:
        from scipy.special import xlogy

        rates = np.clip(self._rates(point), 0, 1)
        return float(np.sum(xlogy(self._hits, rates) + xlogy(self._cases - self._hits, 1 - rates)))


def _number(expression: sympy.Expr) -> Fraction | float:
    """The value, or NaN if it is not real. In symbols SymPy often cannot tell, as with erfinv."""
    if expression.is_Rational:
        return Fraction(expression.p, expression.q)
    value = expression.rewrite(sympy.erfcinv, sympy.erfinv).evalf()  # it has no numbers for erfcinv
    real, imaginary = value.as_real_imag()
    if not (value.is_finite and real.is_Number and abs(imaginary) <= _ROUNDING * abs(real)):
        return math.nan
    return float(real)


def _groups(model: Likelihood, data: Any) -> list[Proportion]:
    """The effects and cases of each condition, in the model's order."""
    if isinstance(data, Contingency):
        data = {"without_cause": data.without_cause, "with_cause": data.with_cause}
    expect(data, Mapping, "a Contingency, or a mapping from conditions to (effects, cases)")
    names = [each.name for each in model.conditions]
    keys: dict[Any, str] = {name: name for name in names}
    keys |= {each.causes: each.name for each in model.conditions if each.causes is not None}
    groups = {}
    for key, counts in data.items():
        name = keys.get(frozenset(key) if iterable(key) else key)
        if name is None:
            raise InputError(f"there is no condition {brief(key)}: they are {brief(names)}")
        if name in groups:
            raise InputError(f"the data give the condition {brief(name)} twice")
        groups[name] = checked_group(counts, f"in the condition {brief(name)}")
    if missing := [brief(name) for name in names if name not in groups]:
        raise InputError(f"the data lack the effects and cases of {in_words(missing)}")
    return [groups[name] for name in names]


def _constants(model: Likelihood, values: Any) -> Solution:
    values = {} if values is None else values
    expect(values, Mapping, "a mapping from the constants to their values")
    given = {str(name): exact(value) for name, value in values.items()}
    names = [symbol.name for symbol in model.constants]
    for name in sorted(set(given) - set(names)):
        only = f", only {in_words(names)}" if names else ""
        raise InputError(f"the model has no constant {brief(name)}{only}")
    for name in names:
        if name not in given or not given[name].is_number:
            how = f"give it in {option('constant', 'constants=')}"
            raise InputError(f"the constant {name} needs a number, to estimate from data: {how}")
    return {symbol: given[symbol.name] for symbol in model.constants}
