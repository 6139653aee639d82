"""How well each model's predictions correlate with people's ratings."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from ninand_sym.arrays import Floats
from ninand_sym.errors import InputError, brief, expect, option, whole_number
from ninand_sym.learning.contingency import Contingency
from ninand_sym.learning.integrals.quadrature import summit
from ninand_sym.learning.judgments import Judge, Judgment, Pair, judge_of
from ninand_sym.learning.people.predictors import (
    PREDICTORS,
    Interval,
    fitted_line,
    intervals,
    predictor_values,
)
from ninand_sym.learning.people.ratings import (
    DIRECTIONS,
    Rating,
    checked_labels,
    checked_ratings,
    one_each,
)
from ninand_sym.learning.priors import UNIFORM, Prior
from ninand_sym.trees.sampling import Rng, generator

MAX_RESAMPLES = 1_000_000

_ALPHAS = np.append(0, np.geomspace(0.25, 100, 18))  # steps of about 40%
_LEVEL = 1e-9  # a gain in r that is no reason to move alpha from an end


@dataclass(frozen=True)
class Correlation:
    """How well one predictor follows the ratings of one direction.

    Attributes
    ----------
    direction : {"generative", "preventive", "bidirectional", "all"}
        The question that was rated.
    predictor : {"delta_p", "power", "support", "strength", "chi_square"}
        What the ratings are compared with.
    tables : int
        How many of that direction's tables are rated, and have the predictor defined.
    r : float or None
        Pearson's correlation, or None with under three tables or no variation.
    gamma : float or None
        The exponent that was fitted to support or chi-square. The other predictors have none.
    rmse : float or None
        The root-mean-square error, in the ratings' units, of the least-squares line.
    r_interval, rmse_interval : (float, float) or None
        Their 95% intervals, by the percentile bootstrap over tables, if there are at least five.
    study : str or None
        The study, or None for all the tables.
    predictions, ratings : dict
        By each table's index, the rating that the line predicts, and the one that was given.

    Examples
    --------
    >>> correlate_ratings([Contingency.from_cells(30, 6, 12, 24)], [68], "generative")[0].tables
    1
    """

    direction: str
    predictor: str
    tables: int
    r: float | None
    gamma: float | None = None
    rmse: float | None = None
    r_interval: Interval | None = None
    rmse_interval: Interval | None = None
    study: str | None = None
    predictions: dict[int, float] = field(default_factory=dict, repr=False, compare=False)
    ratings: dict[int, float] = field(default_factory=dict, repr=False, compare=False)

    def to_dict(self) -> dict[str, object]:
        """The attributes but those with a value for each table, ready for JSON."""
        return {each.name: getattr(self, each.name) for each in fields(self) if each.repr}


def correlate_ratings(
    tables: Iterable[Contingency],
    ratings: Iterable[float | None],
    direction: str | Iterable[str],
    *,
    model: Any = "noisy",
    prior: Any = UNIFORM,
    study: Iterable[object] | None = None,
    resamples: int = 2000,
    rng: Rng = 0,
) -> list[Correlation]:
    """Correlate delta-P, power, support, strength and chi-square with a rating of each table.

    Support or chi-square x first becomes sign(x)*|x|**gamma, with the gamma that correlates best.

    Parameters
    ----------
    tables : sequence of Contingency
        The conditions that were rated.
    ratings : sequence of float
        A rating for each table, or None or NaN if it has none. Preventive ratings are all
        unsigned or all negative. Bidirectional ones are negative for prevention.
    direction : {"generative", "preventive", "bidirectional"}, or a sequence of them
        The question that was asked, of all tables or of each.
    model, prior : optional
        As for `learn`. By default they are the noisy models and the uniform prior.
    study : sequence, optional
        Each table's study. It adds correlations within each.
    resamples : int, default 2000
        How many the bootstrap draws. With 0 there are no intervals.
    rng : int or numpy.random.Generator, default 0
        Its seed.

    Returns
    -------
    list of Correlation
        One for each direction and predictor and, if directions differ, for all tables first.
        Then the same for each study.

    Examples
    --------
    >>> tables = [Contingency(with_cause=(b, 8), without_cause=(2, 8)) for b in (2, 4, 8)]
    >>> delta_p, *others = correlate_ratings(tables, [10, 30, 70], "generative")
    >>> delta_p.predictor, round(delta_p.r, 9)
    ('delta_p', 1.0)
    """
    judge, tables = judge_of(model, prior), one_each(tables, "tables")
    checked = checked_ratings(len(tables), ratings, direction)
    studies = None if study is None else checked_labels(len(tables), study, "study", None)
    for table in tables:
        expect(table, Contingency, "a Contingency")
    judgments = judge.each((table, None) for table in tables)
    return correlations(judgments, checked, studies, resamples, rng)


def correlations(
    judgments: Sequence[Judgment],
    rated: Sequence[Rating],
    studies: Sequence[str] | None,
    resamples: int,
    rng: Rng,
) -> list[Correlation]:
    """Correlate over all the rated tables, and within each direction and each study."""
    resamples = whole_number(resamples, "the number of resamples", 0, MAX_RESAMPLES)
    draws = generator(rng)
    places = np.array([rating.table for rating in rated], int)
    values = np.array([rating.value for rating in rated])
    predicted = _predicted(judgments, rated)
    found = []
    for (study, direction), rows in _groups(rated, studies).items():
        for predictor, column in zip(PREDICTORS, predicted.T, strict=True):
            used = [row for row in rows if not np.isnan(column[row])]
            x, y, tables = column[used], values[used], places[used].tolist()
            if (line := fitted_line(predictor, x, y)) is None:
                found.append(Correlation(direction, predictor, len(used), None, study=study))
                continue
            r_ends, rmse_ends = intervals(line, x, y, resamples, draws)
            fit = (line.r, line.gamma, line.rmse, r_ends, rmse_ends)
            model, people = (dict(zip(tables, z.tolist(), strict=True)) for z in (line.fitted, y))
            found.append(Correlation(direction, predictor, len(used), *fit, study, model, people))
    return found


def fitted_alpha(
    judge: Judge, tables: Sequence[Pair], rated: Sequence[Rating], predictor: str
) -> Judge:
    """The judge with the alpha at which a predictor follows the ratings best."""
    if predictor not in ("strength", "support"):
        raise InputError(
            f"{option('fit_alpha')} takes strength or support, which alpha bears on, "
            f"not {brief(predictor)}"
        )
    prior = judge.priors[0]
    if not isinstance(prior, Prior) or prior != judge.priors[1] or prior.alpha:
        raise InputError(
            f"{option('fit_alpha')} needs one built-in prior, with no alpha given: "
            f"leave out {option('prior and --alpha', 'prior=, or give Prior(beta=...)')}"
        )
    values = np.array([rating.value for rating in rated])

    def at(alpha: float) -> Judge:
        return judge._replace(priors=(Prior(float(alpha), prior.beta),) * 2)

    def r(alpha: float) -> float:
        column = _predicted(at(alpha).each(tables), rated)[:, PREDICTORS.index(predictor)]
        line = fitted_line(predictor, column, values)
        return line.r if line else -1.0

    curve = np.vectorize(r)
    tried = curve(_ALPHAS)
    if (tried == -1).all():
        raise InputError("alpha cannot be fitted: it needs three tables whose ratings vary")
    return at(summit(curve, _ALPHAS, int(tried.argmax()), _LEVEL)[0])


def _predicted(judgments: Sequence[Judgment], rated: Sequence[Rating]) -> Floats:
    """A row for each rating and a column for each predictor, which is NaN if undefined."""
    return np.array([predictor_values(judgments[r.table], r.direction) for r in rated], float)


def _groups(
    rated: Sequence[Rating], studies: Sequence[str] | None
) -> dict[tuple[str | None, str], list[int]]:
    """The ratings of each study and direction, with the wider groups first."""
    by_study: dict[str | None, list[int]] = {None: list(range(len(rated)))}
    for row, rating in enumerate(rated if studies else ()):
        by_study.setdefault(studies[rating.table] if studies else None, []).append(row)
    groups: dict[tuple[str | None, str], list[int]] = {}
    for study, rows in by_study.items():
        parts = {name: [row for row in rows if rated[row].direction == name] for name in DIRECTIONS}
        parts = {name: some for name, some in parts.items() if some}
        parts = {"all": rows, **parts} if len(parts) > 1 else parts
        groups |= {(study, name): some for name, some in parts.items()}
    return groups
