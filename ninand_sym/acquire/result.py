"""`Identification`: the model that a method found, and how far to trust it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from html import escape
from typing import Any

import numpy as np

from ninand_sym.acquire import notes, report
from ninand_sym.acquire.answers import SIGNIFICANCE, Active
from ninand_sym.acquire.goodness import p_value
from ninand_sym.acquire.influence import Uncertainty, idle_inputs, uncertainty_of
from ninand_sym.acquire.likelihood import of_tree
from ninand_sym.acquire.methods import Solution
from ninand_sym.acquire.pairwise import judge_pairs
from ninand_sym.acquire.problem import Candidate, Problem
from ninand_sym.acquire.report import Report, Row, RunnerUp, Section
from ninand_sym.arrays import Flags, Floats, Indices
from ninand_sym.errors import option
from ninand_sym.files.write.table import Table, small_table
from ninand_sym.pci.function import Pci
from ninand_sym.search.evaluation import level_chances
from ninand_sym.search.fitting import inside
from ninand_sym.search.objective import row_costs
from ninand_sym.trees.postfix import RIF, one_gate

_PLAIN = (
    *("method", "baseline_assumed", "fits", "p_value", "deviance", "confidence", "optimal", "ties"),
    *("unconfirmed", "preventive", "irrelevant", "dropped", "priors", "notes"),
    *("witness", "changed", "tied_pairs"),
)
_MOST_ROWS = 500  # in the report


class Identification:
    """What `identify` found. It prints as a report, and most of it is worked out when first read.

    Attributes
    ----------
    model : Model
        The tree and its probabilities.
    method : str
        How it was found.
    answers : Answers
        What it was found from.
    optimal : bool
        Whether no tree is better by the method's own measure, by proof.
    ties : int or None
        The other trees that are as good (for likelihood, among those met), or None if unknown.
    rounds : tuple of Round
        For sequential elimination, what each round left.

    Examples
    --------
    >>> import ninand_sym as ns
    >>> found = ns.identify({(): 0, ("germ",): 0.8, ("drug",): 0, ("germ", "drug"): 0.2})
    >>> print(found.model.tree, found.fits, found.model.probability(["germ", "drug"]))
    udm(rif(germ,leak),drug) True 0.2
    """

    def __init__(self, method: str, solution: Solution, *, tree_given: bool = False) -> None:
        self.method, self._solution, self._tree_given = method, solution, tree_given
        self._problem, self._likeliest = solution.problem, solution.likeliest
        self.optimal, self.ties, self.rounds = solution.optimal, solution.ties, solution.rounds
        self.model = solution.problem.model(solution.tree, solution.p)
        self.answers = solution.problem.answers
        if self.answers.unordered:
            self.answers = self.answers.with_orders(self.model.variables.values())

    @property
    def baseline_assumed(self) -> bool:
        """Whether no answer gave the baseline, so that it was taken to be 0."""
        return self._problem.answers.baseline_assumed

    @property
    def dropped(self) -> int:
        """The number of a table's incomplete rows, which were left out."""
        return len(self.answers.left_out)

    @property
    def unconfirmed(self) -> bool:
        """Whether the runs of the search ended on different trees, which halves the confidence."""
        return self._likeliest is not None and self._likeliest.search.unconfirmed

    @property
    def fits(self) -> bool:
        """Whether the tree passes the goodness-of-fit test at the 0.001 level."""
        return self.p_value >= SIGNIFICANCE

    @cached_property
    def p_value(self) -> float:
        """The test's p-value, at the tree's best probabilities whatever the method."""
        own = p_value(self._best.tree, self._best.p, self._problem.sorted_objective)
        return min(own, 1.0, *(each.p_value for each in self.answers.contradictions))

    @property
    def confidence(self) -> float | None:
        """The tree's posterior probability: None for a misfit, a given tree or a paper's method."""
        if self._likeliest is None or self._tree_given or not self.fits:
            return None
        return self._likeliest.confidence

    @property
    def deviance(self) -> float:
        """Twice the log-likelihood that the model is behind a table of the answers themselves."""
        return math.fsum(self._residuals**2)

    @property
    def intervals(self) -> dict[str, Any]:
        """For likelihood, a 95% interval (low, high) for each number in `model.probabilities`.

        They are the posterior's over all trees, unless the tree was given.
        """
        spread = self._uncertainty
        return {} if spread is None else self._by_input(np.stack([spread.low, spread.high], axis=1))

    @property
    def standard_errors(self) -> dict[str, Any]:
        """For likelihood, the posterior standard deviation of each of those numbers."""
        return {} if self._uncertainty is None else self._by_input(self._uncertainty.error)

    @cached_property
    def irrelevant(self) -> tuple[str, ...]:
        """For likelihood, the causes without which the tree fits about as well."""
        return tuple(self._problem.labels()[at] for at in self._idle)

    @cached_property
    def preventive(self) -> tuple[str, ...]:
        """The other causes that undermine the leak, and so can only lower the effect."""
        leak, pci = self.model.leak, Pci.of(self.model.tree)
        lowering = (
            name
            for name in pci.causes
            if leak not in (None, name) and pci[name, str(leak)] == "udm"
        )
        return tuple(name for name in lowering if name not in self.irrelevant)

    @cached_property
    def baseline(self) -> Identification:
        """The fit of noisy-OR, or for graded variables of noisy-MAX, to the same answers."""
        plain = Problem(self._problem.answers, self._problem.cases)
        usual = of_tree(plain, one_gate(len(plain.inputs), RIF))
        return Identification("likelihood", Solution.of(usual), tree_given=True)

    @cached_property
    def priors(self) -> dict[str, Any]:
        """For a sample, how often each cause was active, or in each of its states."""
        answers, priors = self.answers, {}
        for variable, ranks in zip(answers.variables, answers.ranks.T, strict=True):
            shares = (
                np.bincount(ranks, self._problem.cases, len(variable.states))
                / self._problem.cases.sum()
            )
            priors[variable.name] = (
                shares[1] if len(shares) == 2 else shares[list(variable.ranks)]
            ).tolist()
        return priors if answers.sampled else {}

    @cached_property
    def runners_up(self) -> tuple[RunnerUp, ...]:
        """For likelihood, the next three trees: each `model`, and the log-likelihood `behind`."""
        if self._likeliest is None or self._tree_given:
            return ()
        others = (
            RunnerUp(self._problem.model(tree, p), cost - self._best.cost)
            for tree, p, cost in self._likeliest.runners_up
        )
        return tuple(each for each in others if each.model.tree != self.model.tree)

    @property
    def witness(self) -> Active | None:
        """For PCI, four causes that make the elicited pci invalid, if it is."""
        return self._elicited.witness() if self.method == "pci" else None

    @property
    def changed(self) -> tuple[Active, ...]:
        """For PCI, the pairs on which the tree differs from the elicited pci."""
        if self.method != "pci":
            return ()
        return self._pairs(Pci.of(self.model.tree).matrix != self._elicited.matrix)

    @property
    def tied_pairs(self) -> tuple[Active, ...]:
        """For PCI, the pairs whose answer is midway between their singles."""
        return self._pairs(judge_pairs(self._problem.rates)[1]) if self.method == "pci" else ()

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """In sentences, what the tree and its probabilities do not show."""
        return tuple(self._notes())

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        """Each answer's `active`, `given`, `fitted`, `trials` and `residual`, by size of set."""
        active, ranks = self.answers.active, self.answers.ranks
        order = np.lexsort((*ranks.T[::-1], *~active.T[::-1], active.sum(axis=1)))
        return self._rows(order)

    def worst_rows(self, count: int = 5) -> tuple[Row, ...]:
        """The rows that the model fits worst.

        Parameters
        ----------
        count : int
            How many to give.

        Returns
        -------
        tuple
            Some of `rows`, the worst first.
        """
        order = np.lexsort((*-self.answers.ranks.T[::-1].astype(int), -np.abs(self._residuals)))
        return self._rows(order[:count])

    def to_dict(self) -> dict[str, Any]:
        """All of the result as JSON's types.

        Returns
        -------
        dict
            It is also a stored model, for `Model.from_dict`.
        """
        rounds = [
            {**vars(each), "survivors": list(map(str, each.survivors))} for each in self.rounds
        ]
        return self.model.to_dict() | {
            **{name: getattr(self, name) for name in _PLAIN},
            "intervals": _with_text_keys(self.intervals),
            "standard_errors": _with_text_keys(self.standard_errors),
            "baseline": {
                **self.baseline.model.to_dict(),
                "fits": self.baseline.fits,
                "behind": self._ahead_of_baseline,
            },
            "unanswered": self.answers.unanswered,
            "left_out": self.answers.left_out,
            "runners_up": [{**model.to_dict(), "behind": by} for model, by in self.runners_up],
            "rounds": rounds,
            "rows": [row._asdict() for row in self.rows],
        }

    def table(self) -> Table:
        """The report's table of the causes, to write as CSV or LaTeX.

        Returns
        -------
        Table
            Each cause's probability, its interval, and what it does.
        """
        return small_table("causes", *self._cause_section())

    def __repr__(self) -> str:
        return f"<Identification by {self.method}: {self.model!r}>"

    def __str__(self) -> str:
        lines = report_of(self).lines()
        if len(self.answers) > _MOST_ROWS:
            where = option("format json", python="The attribute rows")
            lines.append(f"{where} has all {len(self.answers):,} rows.")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"

    def _notes(self) -> Iterator[str]:
        if not self.fits:
            yield from notes.misfit_notes(
                self.answers, None if self._tree_given else self._likeliest
            )
        yield from notes.answer_notes(self.answers, self.baseline_assumed)
        yield from notes.state_notes(self.model, self._problem.answers.unordered)
        yield from notes.leak_notes(self.model, self.answers.baseline)
        yield from notes.idle_notes(self.model, self.irrelevant)
        if self._likeliest is not None:
            yield from notes.search_notes(self._likeliest, self.runners_up)
        yield from notes.pci_notes(self.witness, self.changed, self.tied_pairs)
        yield from notes.round_notes(self.rounds, self.answers)
        if not self._tree_given:
            yield from notes.choice_notes(self.method, self._solution)

    def _cause_section(self) -> Section:
        return report.cause_section(self.model, self.intervals, self.preventive, self.irrelevant)

    @cached_property
    def _best(self) -> Candidate:
        """The tree at its likeliest probabilities, which the paper's methods do not give."""
        if self._likeliest is not None:
            return self._likeliest.best
        start = inside(self._solution.p)
        start[-1] = 0
        return self._problem.fitted(self._solution.tree, start)

    @property
    def _ahead_of_baseline(self) -> float:
        return (self.baseline.deviance - self.deviance) / 2

    @cached_property
    def _uncertainty(self) -> Uncertainty | None:
        idle = [] if self._tree_given else self._idle
        return None if self._likeliest is None else uncertainty_of(self._likeliest, idle)

    @cached_property
    def _idle(self) -> list[int]:
        return idle_inputs(self._problem, self._best) if self._likeliest and self.fits else []

    def _by_input(self, by_rank: Floats) -> dict[str, Any]:
        """Figures for each row of the search's probabilities, arranged as the model's are."""
        problem, figures = self._problem, {}
        entries = problem.entries(by_rank)
        entries = entries.swapaxes(1, 2) if entries.ndim == 3 else entries
        for at, label in enumerate(problem.labels()):
            rows = [row for row in range(*problem.firsts[at : at + 2]) if self._best.p[row, 0] >= 0]
            if label in self.model.probabilities:
                own = dict(
                    zip(
                        report.entries_of(self.model, label),
                        map(_frozen, entries[rows].tolist()),
                        strict=True,
                    )
                )
                figures[label] = own.get(None, own)
        return figures

    @cached_property
    def _elicited(self) -> Pci:
        return Pci(self.answers.causes, self._pairs(judge_pairs(self._problem.rates)[0] < 0))

    def _pairs(self, flags: Flags) -> tuple[Active, ...]:
        causes = self.answers.causes
        return tuple((causes[i], causes[j]) for i, j in np.argwhere(np.triu(flags)).tolist())

    @cached_property
    def _reached(self) -> Floats:
        return self._problem.predicted(self._solution.tree, self._solution.p)

    @cached_property
    def _residuals(self) -> Floats:
        """Positive where the answer's mean level is above the model's."""
        sizes = np.sqrt(2 * row_costs(self._reached, self._problem.objective))
        levels = self.answers.distributions @ np.arange(len(self._reached) + 1)
        signed: Floats = np.where(levels < self._reached.sum(axis=0), -sizes, sizes)
        return signed

    def _rows(self, rows: Indices) -> tuple[Row, ...]:
        predicted = level_chances(self._reached[:, rows].T)
        given, fitted = (
            _frozen(self._problem.entries(each).tolist())
            for each in (self.answers.distributions[rows], predicted)
        )
        trials, residuals = map(int, self._problem.cases[rows]), self._residuals[rows].tolist()
        return tuple(map(Row, map(self.answers.set_at, rows), given, fitted, trials, residuals))


def report_of(found: Identification) -> Report:
    """What the text and the page of a report say."""
    usual = RunnerUp(found.baseline.model, found._ahead_of_baseline)
    verdicts = report.verdicts(found.model, found.p_value, found.confidence)
    verdicts |= report.baseline_verdict(found.model, usual, found.baseline.fits)
    too_many, exact = len(found.answers) > _MOST_ROWS, found.answers.exact
    worst = found.worst_rows(20 if too_many else 5) if too_many or not found.fits else ()
    sections = (
        found._cause_section(),
        report.runner_up_section(found.runners_up),
        report.round_section(found.rounds),
        report.row_section("worst rows", worst, exact),
        report.row_section("active", () if too_many else found.rows, exact),
    )
    return Report(verdicts, found.notes, [each for each in sections if each.rows])


def _frozen(figures: Any) -> Any:
    return tuple(map(_frozen, figures)) if isinstance(figures, list) else figures


def _with_text_keys(figures: Any) -> Any:
    if not isinstance(figures, Mapping):
        return figures
    keys = (",".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in figures)
    return dict(zip(keys, map(_with_text_keys, figures.values()), strict=True))
