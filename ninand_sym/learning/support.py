"""Structure judgments: Graph 1, which has a link from the cause to the effect, against Graph 0."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from numbers import Real
from typing import TYPE_CHECKING, Any

from ninand_sym.errors import InputError, brief, expect, option
from ninand_sym.learning.contingency import Contingency
from ninand_sym.learning.integrals.beta_sums import beta_sum, exact_beta_sum, log_beta
from ninand_sym.learning.models import (
    MAX_CASES,
    NO_DATA,
    SIDES,
    CausalModel,
    Cells,
    OwnModel,
    as_model,
    causal_model,
    check_cases,
)
from ninand_sym.learning.priors import FLAT, UNIFORM, OwnPrior, Prior, with_link, without_link

if TYPE_CHECKING:
    from ninand_sym.learning.own.density import OwnDensity

MAX_EXACT_CASES = 20_000


def support(
    data: Contingency,
    model: Any,
    *,
    prior: Any = UNIFORM,
    given: Contingency | None = None,
    second: str = "generative",
) -> float:
    """Causal support: how far the data favour a link from the cause to the effect.

    Parameters
    ----------
    data : Contingency
        The counts with the cause and without it.
    model : str, function, sympy.Expr or NoisyLogical
        How the cause combines with the background: "noisy-or" (or "noisy"), "noisy-and-not",
        "linear", "linear-preventive", or your own P(e+|c+) in the strengths w0 and w1.
    prior : str, Prior, BetaPrior, GridPrior or function, default uniform
        The prior on the two strengths: "uniform", "ns", "sufficiency", "generic", or your own. A
        function takes arrays w0 and w1, and gives the density up to a constant.
    given : Contingency, optional
        The same counts where a second cause is present. `data` then has those where it is absent.
    second : {"generative", "preventive"}, default "generative"
        How that second cause acts in a named model.

    Returns
    -------
    float
        The natural log of the Bayes factor of Graph 1, with the link, against Graph 0.

    Examples
    --------
    >>> round(support(Contingency(with_cause=(240, 288), without_cause=(96, 288)), "noisy-or"), 3)
    75.946
    """
    linked, unlinked = log_evidences(data, as_model(model), as_prior(prior), given, second)
    return linked - unlinked


def as_prior(prior: Any) -> Prior | OwnPrior:
    """A user's prior: itself, a preset's name, or anything that gives one of their own."""
    if isinstance(prior, (Prior, OwnPrior)):
        return prior
    if isinstance(prior, str):
        return Prior.named(prior)
    from ninand_sym.learning.own.priors import own_prior

    return own_prior(prior)


def integrated(
    data: Contingency,
    model: CausalModel | OwnModel,
    prior: Prior | OwnPrior,
    given: Contingency | None,
    second: str,
) -> OwnDensity:
    """The posterior by numerical integration, which is for whatever has no closed form."""
    from ninand_sym.learning.own.density import OwnDensity

    tables = [data] if given is None else [data, given]
    for table in tables:
        expect(table, Contingency, "a Contingency")
        check_cases(table, MAX_CASES)
    check_second(given, second)
    return OwnDensity(tables, model, prior, None if given is None else second)


def check_second(given: object, second: str) -> None:
    """Refuse a second cause's direction that is unknown, or that comes with no such cause."""
    if second not in SIDES:
        raise InputError(f"{option('second')} must be {' or '.join(SIDES)}, not {brief(second)}")
    if given is None and second != SIDES[0]:
        raise InputError(f"{option('second')} is for a second cause, so it needs {option('given')}")


def log_evidences(
    data: Contingency,
    model: CausalModel | OwnModel,
    prior: Prior | OwnPrior,
    given: Contingency | None = None,
    second: str = "generative",
) -> tuple[float, float]:
    """The log evidence for Graph 1 and for Graph 0, each over a unit that only the data fix.

    So the two directions can be compared as well. With one cause, it is a uniform Graph 0's.
    """
    if not (isinstance(model, CausalModel) and isinstance(prior, Prior) and given is None):
        linked, unlinked = integrated(data, model, prior, given, second).log_evidences()
        (b, n1), (a, n0) = data.with_cause, data.without_cause
        unit = log_beta(1 + a + b, 1 + n0 + n1 - a - b)
        return linked - unit, unlinked - unit
    check_second(given, second)
    tally = model.tally(data)
    if prior.alpha or prior.beta:
        linked, unlinked = _log_integrals(tally, model, prior)
        linked_mass, unlinked_mass = _log_masses(model, prior)
        return linked - linked_mass, unlinked - unlinked_mass
    if model.linear:
        tally, factor = _as_noisy(tally)
        return beta_sum(tally, FLAT).log() + math.log(factor), 0.0
    return beta_sum(tally, FLAT).log(), 0.0


def link_probability(
    data: Contingency,
    model: Any,
    *,
    prior: Any = UNIFORM,
    odds: float = 1,
    given: Contingency | None = None,
    second: str = "generative",
) -> float:
    """The posterior probability that there is a link from the cause to the effect.

    Parameters
    ----------
    data : Contingency
        The counts with the cause and without it.
    model : str, function, sympy.Expr or NoisyLogical
        How the cause combines with the background: "noisy-or" (or "noisy"), "noisy-and-not",
        "linear", "linear-preventive", or your own P(e+|c+) in the strengths w0 and w1.
    prior : str, Prior, BetaPrior, GridPrior or function, default uniform
        The prior on the two strengths: "uniform", "ns", "sufficiency", "generic", or your own. A
        function takes arrays w0 and w1, and gives the density up to a constant.
    odds : float, default 1
        The prior odds of a link.
    given : Contingency, optional
        The same counts where a second cause is present. `data` then has those where it is absent.
    second : {"generative", "preventive"}, default "generative"
        How that second cause acts in a named model.

    Returns
    -------
    float

    Examples
    --------
    >>> round(link_probability(Contingency(with_cause=(0, 8), without_cause=(0, 8)), "noisy-or"), 9)
    0.1
    """
    return probability_from(support(data, model, prior=prior, given=given, second=second), odds)


def probability_from(log_bayes_factor: float, odds: float) -> float:
    """The posterior probability that a log Bayes factor gives to prior odds."""
    if isinstance(odds, bool) or not (isinstance(odds, Real) and 0 < odds < math.inf):
        raise InputError(
            f"the prior odds ({option('odds')}) must be a positive number, not {brief(odds)}"
        )
    log_odds = log_bayes_factor + math.log(odds)
    return math.exp(log_odds - _log_sum([0, log_odds]))


def bayes_factor(data: Contingency, model: str) -> Fraction:
    """The exact Bayes factor for a link, under the uniform prior.

    Parameters
    ----------
    data : Contingency
        The counts, with at most 20,000 cases a group.
    model : {"noisy-or", "noisy-and-not", "linear", "linear-preventive"}
        How the cause combines with the background. "noisy" stands for "noisy-or".

    Returns
    -------
    Fraction
        The evidence for Graph 1 over that for Graph 0. `support` is its log.

    Examples
    --------
    >>> bayes_factor(Contingency(with_cause=(0, 8), without_cause=(0, 8)), "noisy-or")
    Fraction(1, 9)
    """
    chosen = causal_model(model)
    tally = chosen.tally(data, most=MAX_EXACT_CASES)
    tally, factor = _as_noisy(tally) if chosen.linear else (tally, Fraction(1))
    return factor * exact_beta_sum(tally)


def evidence(data: Contingency, model: str, *, link: bool = True) -> Fraction:
    """The exact probability of the two counts of effects, under the uniform prior.

    Parameters
    ----------
    data : Contingency
        The counts, with at most 20,000 cases a group.
    model : {"noisy-or", "noisy-and-not", "linear", "linear-preventive"}
        How the cause combines with the background. "noisy" stands for "noisy-or".
    link : bool, default True
        Whether to take Graph 1, which has the link, or Graph 0.

    Returns
    -------
    Fraction
        The probability, with the binomial coefficients.

    Examples
    --------
    >>> evidence(Contingency(with_cause=(1, 1), without_cause=(0, 0)), "noisy-or")
    Fraction(3, 4)
    """
    a, f0, b, f1 = causal_model(model).tally(data, most=MAX_EXACT_CASES)
    n = a + f0 + b + f1
    unlinked = Fraction(math.comb(a + f0, a) * math.comb(b + f1, b), (n + 1) * math.comb(n, a + b))
    return unlinked * bayes_factor(data, model) if link else unlinked


def _log_sum(logs: Sequence[float]) -> float:
    """SciPy's `logsumexp` takes ten times as long as all of `support`, and would load NumPy."""
    top = max(logs)
    return top + math.log(sum([math.exp(value - top) for value in logs]))


def _as_noisy(tally: Cells) -> tuple[Cells, Fraction]:
    """A table whose noisy Bayes factor, times a factor, is the linear one of `tally`.

    Putting (1-w0)*w1 for w1 makes the linear model noisy. The Jacobian, 1 - w0, acts as one more
    miss without the cause, and the uniform density on the triangle is 2.
    """
    a, f0, b, f1 = tally
    return Cells(a, f0 + 1, b, f1), Fraction(2 * (f0 + f1 + 1), a + f0 + b + f1 + 2)


def _log_integrals(tally: Cells, model: CausalModel, prior: Prior) -> tuple[float, float]:
    """The two log evidences, but for the constants that normalise the graphs' priors."""
    from ninand_sym.learning.integrals.kummer import log_kummer

    x, y = 1.0 + tally.hits0 + tally.hits1, 1.0 + tally.misses0 + tally.misses1
    tilts = with_link(prior, model.preventive)
    if model.linear:
        from ninand_sym.learning.integrals.density import marginal_panels

        unit = log_beta(x, y)
        linked = [marginal_panels(tally, True, tilt).log_total() - unit for tilt in tilts]
    else:
        linked = [beta_sum(tally, tilt).log() for tilt in tilts]
    tilts = without_link(prior, model.preventive)
    return _log_sum(linked), _log_sum([t.level + log_kummer(x, y, t.along_w0) for t in tilts])


@lru_cache(maxsize=64)
def _log_masses(model: CausalModel, prior: Prior) -> tuple[float, float]:
    """The logs of those constants."""
    return _log_integrals(NO_DATA, model, prior)
