"""Causal support, against SciPy's adaptive integration and Monte Carlo."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import integrate, special

import ninand_sym as ns
from benchmarks.inputs import contingency
from benchmarks.measure import Time, mean_time, timed
from benchmarks.rows import Plain, Versus, worst

MILLION = 10**6
TABLES = [contingency(6, 2, 8), contingency(30, 12, 36), contingency(300, 100, 400)]
PRIORS = {
    "a polynomial": lambda w0, w1: (1 - w0) * w1,
    "an exponential": lambda w0, w1: np.exp(-5 * (w0 + 1 - w1)) + np.exp(-5 * (1 - w0 + w1)),
}


def _likelihood(data: ns.Contingency) -> Callable:
    """The noisy-OR's, with no logs, which is the quickest way."""
    (b, n1), (a, n0) = data.with_cause, data.without_cause

    def likelihood(w1, w0):
        rate = w0 + w1 - w0 * w1
        return w0**a * (1 - w0) ** (n0 - a) * rate**b * (1 - rate) ** (n1 - b)

    return likelihood


def _log_unlinked(data: ns.Contingency) -> float:
    effects, cases = np.add(data.with_cause, data.without_cause)
    return special.betaln(effects + 1, cases - effects + 1)


def _log_dblquad(height: Callable) -> float:
    return np.log(integrate.dblquad(height, 0, 1, 0, 1, epsabs=0, epsrel=1e-6)[0])


def _by_dblquad(data: ns.Contingency, prior: Callable | None = None) -> float:
    likelihood = _likelihood(data)
    if prior is None:
        return _log_dblquad(likelihood) - _log_unlinked(data)
    linked = _log_dblquad(lambda w1, w0: likelihood(w1, w0) * prior(w0, w1))
    return linked - _log_dblquad(lambda w1, w0: likelihood(0, w0) * prior(w0, w1))


def _by_sampling(data: ns.Contingency, given: ns.Contingency | None = None) -> float:
    draw, likelihood = np.random.default_rng(0).random, _likelihood(data)
    w0, w1 = draw((2, MILLION))
    if given is None:
        return np.log(likelihood(w1, w0).mean()) - _log_unlinked(data)
    second, both = _likelihood(given), w0 + (1 - w0) * draw(MILLION)
    linked, unlinked = ((likelihood(w, w0) * second(w, both)).mean() for w in (w1, 0))
    return np.log(linked / unlinked)


def _ours(data: ns.Contingency, calls: int, **options: object) -> tuple[float, Time]:
    work = partial(ns.support, model="noisy-or", **options)
    return work(data), mean_time(work, [data] * calls)


def _quadrature(job: str, data: ns.Contingency, target: int, **prior: Callable) -> Versus:
    value, ours = _ours(data, 50, **prior)
    np.testing.assert_allclose(_by_dblquad(data, **prior), value, atol=1e-5)
    theirs = mean_time(partial(_by_dblquad, **prior), [data] * 3)
    return Versus(job, ours, "SciPy `dblquad`", theirs, target, "It is asked for only 6 digits.")


def _sampling(job: str, data: ns.Contingency, target: int, **given: ns.Contingency) -> Versus:
    value, ours = _ours(data, 50, **given)
    error = abs(_by_sampling(data, **given) - value)
    theirs = timed(partial(_by_sampling, data, **given), 9)
    caveat = f"It is approximate, and here off by {error:.1g}."
    return Versus(job, ours, "NumPy Monte Carlo, 10^6 samples", theirs, target, caveat)


def support() -> Iterator[Versus | Plain]:
    yield worst("`support`", (_quadrature(str(data), data, 15) for data in TABLES))
    usual = TABLES[1]
    yield _sampling(f"`support`, {usual}", usual, 2000)
    rows = (
        _quadrature(f"{name}, {data}", data, 5, prior=prior)
        for name, prior in PRIORS.items()
        for data in TABLES
    )
    yield worst("`support` with a function as prior", rows)
    job = "`support` given a second cause, 36 cases a group"
    yield _sampling(job, usual, 2, given=contingency(34, 24, 36))
    counts = (0, 1, 30_000, 500_000, MILLION - 1, MILLION)
    slowest = max(_ours(contingency(b, a, MILLION), 2)[1] for b in counts for a in counts)
    yield Plain("`support`, a million cases a group, slowest of 36 tables", slowest)
