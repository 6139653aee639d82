"""The slides' histogram analysis: the posterior of strength against individual people's ratings."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from numbers import Real
from typing import Any

import numpy as np

from ninand_sym.arrays import Floats
from ninand_sym.errors import InputError, brief, in_words, option, whole_number
from ninand_sym.files.write.columns import Column
from ninand_sym.files.write.table import Table
from ninand_sym.learning.contingency import Contingency
from ninand_sym.learning.judgments import COUNTS, Judgment, judge_of
from ninand_sym.learning.models import SIDES
from ninand_sym.learning.people.predictors import classical
from ninand_sym.learning.people.ratings import (
    Rating,
    checked_labels,
    checked_ratings,
    unrated_notes,
)
from ninand_sym.learning.priors import UNIFORM
from ninand_sym.learning.reading import ContingencyFile
from ninand_sym.learning.tables import tables_of

MAX_BINS = 100

_USUAL_SCALE = 100
_SMALL_SCALE = 10  # ratings that all stay within this were hardly on the usual scale
_ROUNDING = 1e-9  # so that a rating of 30 is in the bin that starts at 0.3
_COLUMNS = (
    Column("direction", "text"),
    *(Column(name, "integer") for name in (*COUNTS, "ratings")),
    *(Column(name, "float") for name in ("mean_rating", "mean_strength", "distance")),
)


@dataclass(frozen=True)
class Histogram:
    """One condition: a table, the question asked of it, and where people and the model put it.

    `people` and `model` are the shares between neighbouring `edges`, on the ratings' scale.
    """

    data: Contingency
    direction: str
    ratings: tuple[float, ...]
    edges: tuple[float, ...]
    people: tuple[float, ...]
    model: tuple[float, ...]
    mean_strength: float

    @property
    def distance(self) -> float:
        """The total variation distance: the share of people who would have to change bins."""
        return math.fsum(abs(p - q) for p, q in zip(self.people, self.model, strict=True)) / 2

    def _row(self) -> tuple[Any, ...]:
        counts = (*self.data.with_cause, *self.data.without_cause, len(self.ratings))
        mean = math.fsum(self.ratings) / len(self.ratings)
        return self.direction, *counts, mean, self.mean_strength, self.distance


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Histograms(Table):
    """What `compare_histograms` found. It is a `Table` with a row for each condition.

    Attributes
    ----------
    conditions : tuple
        Each has its `data`, `direction`, `ratings`, the bins' `edges`, the shares of `people` and
        of the `model` in them, the `mean_strength` and the `distance` between the two histograms.
    screened : tuple of str
        The participants who answered delta-P throughout, and were left out.
    notes : tuple of str
        What was left out, and the settings, in sentences.

    Examples
    --------
    >>> data = Contingency(with_cause=(16, 16), without_cause=(12, 16))
    >>> compare_histograms([data] * 2, [100, 25], ["x", "y"], "generative").screened
    ('y',)
    """

    conditions: tuple[Histogram, ...]
    screened: tuple[str, ...]
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, object]:
        """The result, ready for JSON.

        Who was `screened`, and the `conditions`: each row, with `edges`, `people` and `model`.
        """
        conditions = [
            dict(zip(self.header, each._row(), strict=True))
            | {"edges": each.edges, "people": each.people, "model": each.model}
            for each in self.conditions
        ]
        return {"screened": list(self.screened), "conditions": conditions}

    def __str__(self) -> str:
        return "\n".join(["".join(self.pieces("text")), *self.notes])

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), "", *self.notes])

    def _repr_html_(self) -> str:
        notes = escape("\n".join(self.notes))
        return f"{super()._repr_html_()}\n<pre>{notes}</pre>"


def compare_histograms(
    tables: Iterable[Contingency] | ContingencyFile,
    ratings: str | Iterable[float | None],
    participant: str | Iterable[object],
    direction: str | Iterable[str] | None = None,
    *,
    direction_column: str | None = None,
    model: Any = "noisy",
    prior: Any = UNIFORM,
    scale: float | None = None,
    bins: int = 10,
    screen: float | None = 0.025,
) -> Histograms:
    """Set the posterior of strength against individual ratings, in each condition.

    Participants who answer delta-P throughout are screened out first.

    Parameters
    ----------
    tables : sequence of Contingency, or ContingencyFile
        The table behind each rating. Equal tables with one direction are a condition.
    ratings : sequence of float, or str
        Each rating, or the file's column that has them. None or NaN is no rating.
    participant : sequence, or str
        Who gave each rating, or the file's column that says.
    direction : {"generative", "preventive", "bidirectional"}, or a sequence of them
        The question that was asked, of all tables or of each.
    direction_column : str, optional
        The file's column that has each table's direction, in place of `direction`.
    model, prior : optional
        As for `learn`. By default they are the noisy models and the uniform prior.
    scale : float, optional
        The rating that means a strength of 1. It is 100, but must be given if no rating is over 10.
    bins : int, default 10
        The number of bins from 0 to `scale`. Each holds its end nearer to 0, and the last both.
    screen : float or None, default 0.025
        How near to delta-P, as a share of the scale, counts as answering it. None keeps everyone.

    Returns
    -------
    Histograms

    Examples
    --------
    >>> data = Contingency(with_cause=(16, 16), without_cause=(12, 16))
    >>> found = compare_histograms([data] * 3, [100, 90, 40], [1, 2, 3], "generative", bins=2)
    >>> [round(share, 2) for share in (*found.conditions[0].people, *found.conditions[0].model)]
    [0.33, 0.67, 0.13, 0.87]
    """
    judge, source = judge_of(model, prior), tables_of(tables, ordered=True)
    size, bins = len(source.pairs), whole_number(bins, "the number of bins", 2, MAX_BINS)
    rated = checked_ratings(size, ratings, direction, direction_column, source.file)
    people = checked_labels(size, participant, "participant", source.file)
    top = _scale(scale, rated)
    for table, asked, value in rated:
        lowest = 0 if asked in SIDES else -top
        if not lowest <= value <= top:
            fault = f"a {asked} rating must be from {lowest:g} to {top:g}, not {value:g}"
            raise _error(f"{fault} (see {option('scale')})", source.file, ratings, table)
        if not people[table].strip():
            raise _error("a rating has no participant", source.file, participant, table)
    judgments = judge.each(source.pairs)
    screened = [] if screen is None else _screened(judgments, rated, people, top, screen)
    kept, gone = defaultdict(list), set(screened)
    for table, asked, value in rated:
        if people[table] not in gone:
            kept[source.pairs[table], asked].append(value)
    if not kept:
        raise InputError(
            "every participant answered delta-P throughout, so no rating is left: "
            f"keep them with {option('keep_all', 'screen=None')}"
        )
    judged = dict(zip(source.pairs, judgments, strict=True))
    conditions = tuple(
        _histogram(judged[pair], asked, values, top, bins) for (pair, asked), values in kept.items()
    )
    notes = [*source.notes, *unrated_notes(size, rated, "histograms")]
    if screen is not None:
        everyone = len({people[rating.table] for rating in rated})
        who = f": {in_words(list(map(brief, screened)))}" if screened else ""
        notes.append(
            f"Screened out {len(screened)} of {everyone} participants, for answering delta-P "
            f"throughout{who}."
        )
    batch = list(zip(*(each._row() for each in conditions), strict=True))
    return Histograms(
        "histograms",
        _COLUMNS,
        len(conditions),
        lambda: [batch],
        row_bytes=80,
        conditions=conditions,
        screened=tuple(screened),
        notes=(*notes, f"{judge}."),
    )


def _error(cause: str, file: ContingencyFile | None, column: object, table: int) -> InputError:
    if file and isinstance(column, str):
        return file.error(cause, column, table)
    return InputError(f"{cause}, at number {table + 1}")


def _scale(scale: float | None, rated: Sequence[Rating]) -> float:
    if scale is None and max(abs(rating.value) for rating in rated) <= _SMALL_SCALE:
        raise InputError(
            f"no rating is above {_SMALL_SCALE}, so they may not be out of {_USUAL_SCALE}: "
            f"give the rating that means a strength of 1, with {option('scale')}"
        )
    if not (scale is None or (isinstance(scale, Real) and 0 < scale < math.inf)):
        raise InputError(f"{option('scale')} must be a positive number, not {brief(scale)}")
    return float(scale or _USUAL_SCALE)


def _screened(
    judgments: Sequence[Judgment],
    rated: Sequence[Rating],
    people: Sequence[str],
    scale: float,
    near: float,
) -> list[str]:
    """Those who are always near delta-P, and rated a table where power is far from it."""
    if isinstance(near, bool) or not (isinstance(near, Real) and 0 <= near < 0.5):
        raise InputError(f"{option('screen')} must be a share from 0 to 0.5, not {brief(near)}")
    follows: dict[str, bool] = {}
    telling = set()
    for table, asked, value in rated:
        measures = classical(judgments[table].data, asked)[:2]
        lowest = 0 if asked in SIDES else -1  # a question in one direction has no lower answer
        delta_p, power = (math.nan if x is None else max(float(x), lowest) for x in measures)
        person = people[table]
        strays = abs(value / scale - delta_p) > near + _ROUNDING
        follows[person] = follows.get(person, True) and not strays
        if abs(power - delta_p) > 2 * near + _ROUNDING:
            telling.add(person)
    return [person for person, always in follows.items() if always and person in telling]


def _histogram(
    judgment: Judgment, direction: str, ratings: list[float], scale: float, bins: int
) -> Histogram:
    edges = np.linspace(0, 1, bins + 1)
    values = np.array(ratings) / scale
    places = np.minimum(np.abs(values) * bins + _ROUNDING, bins - 1).astype(int)

    def masses(side: int) -> Floats:
        return np.diff(judgment.strengths[side].cdf(edges))

    if direction in SIDES:
        side = SIDES.index(direction)
        model, mean = masses(side), judgment.strengths[side].mean
        counts = np.bincount(places, minlength=bins) / 1
    else:
        up, mean = judgment.generating(), judgment.signed_strength()
        model = np.append((1 - up) * masses(1)[::-1], up * masses(0))
        # A rating of 0 has no side, so each gets half.
        positive = np.bincount(places, (1 + np.sign(values)) / 2, bins)
        negative = np.bincount(places, (1 - np.sign(values)) / 2, bins)
        counts, edges = np.append(negative[::-1], positive), np.append(-edges[:0:-1], edges)
    ends, people, shares = (
        tuple(each.tolist()) for each in ((scale * edges).round(12), counts / len(ratings), model)
    )
    return Histogram(judgment.data, direction, tuple(ratings), ends, people, shares, scale * mean)
