"""`learn` and its report: contingencies side by side, each judged in both directions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

from ninand_sym.errors import InputError, option
from ninand_sym.files.write.columns import Column
from ninand_sym.files.write.layouts import aligned, latex_pages
from ninand_sym.files.write.table import Table
from ninand_sym.learning.contingency import Contingency
from ninand_sym.learning.judgments import COLUMNS, COUNTS, Judgment, judge_of, table_batch
from ninand_sym.learning.models import SIDES
from ninand_sym.learning.people.ratings import (
    Rating,
    checked_labels,
    checked_ratings,
    unrated_notes,
)
from ninand_sym.learning.priors import UNIFORM, OwnPrior, Prior
from ninand_sym.learning.strength import Strength
from ninand_sym.learning.tables import SECOND_CAUSE, tables_of

if TYPE_CHECKING:
    from ninand_sym.learning.ratings import Correlation
    from ninand_sym.learning.reading import ContingencyFile
    from ninand_sym.trees.sampling import Rng

Named = dict[str, Sequence[Any]]  # the values of some columns, by their names

_GROUPS = ("with_cause", "without_cause")
_ROW_BYTES = 200
_TITLE_LABELS = 2  # more would not fit over a panel
_ROUNDING, _SMALL = 1e-12, 1e-3  # between these, four decimals would hide a figure's digits


def learn(
    tables: Contingency | Iterable[Contingency] | Mapping[str, Contingency] | ContingencyFile,
    model: Any = "noisy",
    *,
    prior: Any = UNIFORM,
    given: Contingency | Iterable[Contingency] | str | None = None,
    second: str = "generative",
    odds: float | None = None,
    interval: float | None = None,
    averaged: bool = False,
    ratings: str | Iterable[float | None] | None = None,
    direction: str | Iterable[str] | None = None,
    direction_column: str | None = None,
    study: str | Iterable[object] | None = None,
    fit_alpha: str | None = None,
    predictions: bool = False,
    resamples: int = 2000,
    rng: Rng = 0,
) -> LearningReport:
    """Judge contingencies in both directions: delta-P, power, support and strength.

    Parameters
    ----------
    tables : Contingency, iterable of them, mapping to them, or ContingencyFile
        A mapping's keys become the column `label`. What `read_contingencies` gives brings its
        labels, and its notes on the rows that were left out.
    model : {"noisy", "linear"}, or your own, default "noisy"
        The family of models. The name of either of its models will do. A model of your own, as for
        `support`, or a list of two, replaces the noisy one of its direction.
    prior : any that `support` takes, or a mapping, default uniform
        The prior on the two strengths. A mapping has one for "generative" and for "preventive".
    given : Contingency, list of them, or str, optional
        Each table's counts where a second cause is present. Or a file's column of labels that says
        whether it is, which pairs the tables whose other labels agree.
    second : {"generative", "preventive"}, default "generative"
        How that second cause acts.
    odds : float, optional
        The prior odds of a link. They add its posterior probability.
    interval : float, optional
        A probability such as 0.95. It adds each strength's mode and credible interval.
    averaged : bool, default False
        Whether to add the strength averaged over structures, and each direction's probability.
    ratings : sequence of float, or str, optional
        People's rating of each table, or the file's column that has them. They add correlations,
        as `correlate_ratings` finds them.
    direction : {"generative", "preventive", "bidirectional"}, or a sequence of them, optional
        The question that was rated, for all tables or for each.
    direction_column : str, optional
        The file's column that has each table's direction, in place of `direction`.
    study : sequence, or str, optional
        Each table's study, or the file's column that has it. It adds correlations within each.
    fit_alpha : {"strength", "support"}, optional
        Use the alpha, from 0 to 100, at which this predictor follows the ratings best.
    predictions : bool, default False
        Whether to add the rating that each predictor gives each table.
    resamples : int, default 2000
        How many the correlations' bootstrap draws. With 0 there are no intervals.
    rng : int or numpy.random.Generator, default 0
        Its seed.

    Returns
    -------
    LearningReport
        A `Table` with a row for each contingency, which prints as `ninand learn` does.

    Examples
    --------
    >>> report = learn({"B": Contingency(with_cause=(30, 36), without_cause=(12, 36))})
    >>> report.header[:2], round(report.figures["support_generative"][0], 4)
    (('label', 'effects_with'), 8.6198)
    """
    judge = judge_of(model, prior, second, given is not None)
    source = tables_of(tables, given, ordered=ratings is not None)
    size, file, notes = len(source.pairs), source.file, source.notes
    rated: list[Rating] = []
    studies = None
    if ratings is None:
        _refuse(
            direction=direction,
            direction_column=direction_column,
            study=study,
            fit_alpha=fit_alpha,
            predictions=predictions or None,
        )
    else:
        from ninand_sym.learning.ratings import correlations, fitted_alpha

        rated = checked_ratings(size, ratings, direction, direction_column, file)
        studies = None if study is None else checked_labels(size, study, "study", file)
        notes = [*notes, *unrated_notes(size, rated, "correlations")]
        if fit_alpha is not None:
            judge = fitted_alpha(judge, source.pairs, rated, fit_alpha)
            notes.append(f"Alpha, from 0 to 100, was fitted to the ratings by {fit_alpha}.")
    signed = any(rating.direction not in SIDES for rating in rated)
    judgments = judge.each(source.pairs)
    added = [each.extras(odds, interval, averaged, signed) for each in judgments]
    found = correlations(judgments, rated, studies, resamples, rng) if rated else []
    extras: Named = {name: [row[name] for row in added] for name in added[0]}
    if predictions:
        extras |= _predicted(found, size)
    columns = [*COLUMNS, *(Column(name, "float") for name in extras)]
    figures = zip(*map(Judgment.figures, judgments), strict=True)
    batch = [*table_batch([each.data for each in judgments], figures), *extras.values()]
    results = dict(zip((column.name for column in columns), batch, strict=True))
    labels = _renamed(source.labels, {*_GROUPS, *results})
    return LearningReport(
        "learn",
        (*(Column(name, "text", typed=True) for name in labels), *columns),
        size,
        lambda: [[*labels.values(), *batch]],
        _ROW_BYTES,
        labels=labels,
        figures={name: values for name, values in results.items() if name not in COUNTS},
        correlations=tuple(found),
        left_out=file.left_out if file else (),
        notes=tuple(notes),
        prior=judge.priors[0],
        _judgments=judgments,
        _settings=f"{judge}"
        + ("." if odds is None else f", odds = {float(odds):g}.")
        + f" The second cause is {second}." * (given is not None),
    )


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class LearningReport(Table):
    """What `learn` found. It is a `Table`, and `print` shows it as the command does.

    Attributes
    ----------
    labels : dict
        For each column of labels, a text for each table.
    figures : dict
        For each result, such as "support_generative", a float or None for each table.
    correlations : tuple of Correlation
        How well each predictor follows the ratings, if there were any.
    left_out : tuple of int
        The numbers of the file's incomplete rows.
    notes : tuple of str
        What was left out, in sentences.
    prior : Prior, or one of your own
        The generative direction's prior, with its alpha if that was fitted.

    Examples
    --------
    >>> print(learn(Contingency(with_cause=(30, 36), without_cause=(12, 36))))
    with_cause     30/36
    without_cause  12/36
    delta_p        0.5000
    power          0.7500
    <BLANKLINE>
              generative  preventive
    support       8.6198     -3.1383
    strength      0.7117      0.0406
    <BLANKLINE>
    Models: noisy-or (generative) and noisy-and-not (preventive). Prior: alpha = 0, beta = 0.
    """

    labels: Named
    figures: Named
    correlations: tuple[Correlation, ...]
    left_out: tuple[int, ...]
    notes: tuple[str, ...]
    prior: Prior | OwnPrior
    _judgments: Sequence[Judgment]
    _settings: str

    def to_dict(self) -> list[dict[str, Any]] | dict[str, Any]:
        """What the command writes as JSON: a list with an object for each table.

        With ratings, it is an object with that list as `tables`, the `correlations`, and `alpha`.
        """
        named = self.labels | self._groups() | self.figures
        tables = [dict(zip(named, row, strict=True)) for row in zip(*named.values(), strict=True)]
        rated: dict[str, object] = {
            "tables": tables,
            "correlations": [c.to_dict() for c in self.correlations],
        }
        if isinstance(self.prior, Prior):
            rated["alpha"] = float(self.prior.alpha)
        return rated if self.correlations else tables

    def latex(self) -> str:
        """The tables as LaTeX, with numbered rows, in as many parts as it takes to fit a page.

        It needs no package. In a heading, + means generative and - preventive.
        """
        texts = self.labels | self._fractions()
        columns = [
            Column("#", "integer"),
            *(Column(name, "text") for name in texts),
            *(Column(_heading(name), "float") for name in self.figures),
        ]
        batch = [range(1, self.rows + 1), *texts.values(), *self.figures.values()]
        return "".join(latex_pages(columns, batch))

    def remarks(self) -> list[str]:
        """What a table in CSV or LaTeX has no place for.

        Returns
        -------
        list of str
            The notes, then the lines of a table of the correlations.

        Examples
        --------
        >>> data = Contingency.from_cells(30, 6, 12, 24)
        >>> learn([data, data], ratings=[68, None], direction="generative").remarks()[0]
        'The correlations leave out 1 table with no rating: number 2.'
        """
        if not self.correlations:
            return list(self.notes)
        lines = _correlation_lines(self.correlations)
        return [*self.notes, *[""] * bool(self.notes), *lines]

    def posteriors(self) -> dict[str, Strength]:
        """Each posterior of strength under a title, for `plot_strength` and `plot_joint`.

        Returns
        -------
        dict
            Each direction has its own title, and so its own panel, since the wrong one's spike at
            0 would flatten the other.

        Examples
        --------
        >>> list(learn({"B": Contingency.from_cells(30, 6, 12, 24)}).posteriors())
        ['Generative: B', 'Preventive: B']
        """
        own = [texts for name, texts in self.labels.items() if name != SECOND_CAUSE]
        titled, labels = {}, own[:_TITLE_LABELS]
        for row, judgment in enumerate(self._judgments):
            title = ", ".join(filter(None, (texts[row] for texts in labels)))
            place = f" ({row + 1})" * (self.rows > 1) + f": {title}" * bool(title)
            for side, posterior in zip(SIDES, judgment.strengths, strict=True):
                titled[side.capitalize() + place] = posterior
        return titled

    def __str__(self) -> str:
        labels = {name: list(map(_one_line, texts)) for name, texts in self.labels.items()}
        figures: Named = {name: list(map(_shown, values)) for name, values in self.figures.items()}
        if self.rows == 1:
            body = _one_table(labels | self._fractions(), figures)
        else:
            header = [*labels, *_GROUPS, *map(_heading, figures)]
            rows = zip(*(labels | self._fractions() | figures).values(), strict=True)
            body = aligned(header, list(rows), left=range(len(labels)))
            body += ["", "A heading with + is for a generative cause, and with - a preventive one."]
        return "\n".join([*body, "", self._closing()])

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n\n{self._closing()}"

    def _repr_html_(self) -> str:
        return f"{super()._repr_html_()}\n<pre>{escape(self._closing())}</pre>"

    def _closing(self) -> str:
        return "\n\n".join(filter(None, [self._settings, "\n".join(self.remarks())]))

    def _groups(self) -> Named:
        return {name: [getattr(each.data, name) for each in self._judgments] for name in _GROUPS}

    def _fractions(self) -> Named:
        return {name: [f"{e}/{n}" for e, n in pairs] for name, pairs in self._groups().items()}


def _refuse(**for_ratings: object) -> None:
    for name in (name for name, value in for_ratings.items() if value is not None):
        raise InputError(f"{option(name)} is only for {option('ratings')}")


def _predicted(correlations: Sequence[Correlation], size: int) -> Named:
    """Each table's predicted rating, by the line of the narrowest group that has one."""
    found: dict[str, dict[int, float]] = {}
    for each in correlations:
        found.setdefault(f"predicted_{each.predictor}", {}).update(each.predictions)
    return {name: list(map(values.get, range(size))) for name, values in found.items()}


def _correlation_lines(correlations: Sequence[Correlation]) -> list[str]:
    def span(ends: tuple[float, float] | None) -> str:
        return "" if ends is None else f"{ends[0]:z.3f} to {ends[1]:z.3f}"

    header = ["study", "direction", "predictor", "tables", "r", "95% interval"]
    header += ["rmse", "95% interval", "gamma"]
    rows = [
        (
            *("(all)" if c.study is None else _one_line(c.study), c.direction, c.predictor),
            *(c.tables, _shown(c.r), span(c.r_interval), _shown(c.rmse), span(c.rmse_interval)),
            "" if c.gamma is None else _shown(c.gamma),
        )
        for c in correlations
    ]
    first = int(correlations[-1].study is None)
    return aligned(header[first:], [row[first:] for row in rows], left=range(3 - first))


def _renamed(labels: Named, results: set[str]) -> Named:
    """The labels, under names that no result has."""
    renamed: Named = {}
    for original, texts in labels.items():
        name = original
        while name.lower() in results or name in renamed or (name != original and name in labels):
            name += "_in_file"
        renamed[name] = texts
    return renamed


def _one_table(texts: Named, figures: Named) -> list[str]:
    """What holds for both directions, and then a column for each."""
    facts = [(name, text) for name, (text,) in texts.items()]
    facts += [(name, text) for name, (text,) in figures.items() if not name.endswith(SIDES)]
    stems = [name.rpartition("_")[0] for name in figures if name.endswith(SIDES[0])]
    rows = [(stem, *(figures[f"{stem}_{side}"][0] for side in SIDES)) for stem in stems]
    return [*aligned(facts[0], facts[1:], [0, 1]), "", *aligned(("", *SIDES), rows, [0])]


def _heading(name: str) -> str:
    return name.replace("_generative", "+").replace("_preventive", "-")


def _shown(value: float | None) -> str:
    if value is None:
        return "undefined"
    return f"{value:.2e}" if _ROUNDING < abs(value) < _SMALL else f"{value:z.4f}"


def _one_line(text: str) -> str:
    return text if text.isprintable() else repr(text)
