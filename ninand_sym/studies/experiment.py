"""`Experiment`: the paper's section 6, in which a participant learns a hidden model."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from ninand_sym.acquire.answers import Active, spell, spell_some
from ninand_sym.errors import InputError, expect, one_of, option, whole_number
from ninand_sym.family import Trees
from ninand_sym.files.documents import check_format, from_json, to_json
from ninand_sym.files.guard import FilePath, KeptFile, as_path, explained, whole_file
from ninand_sym.files.write.layouts import aligned
from ninand_sym.files.write.table import Table, small_table
from ninand_sym.model.model import Model
from ninand_sym.model.probabilities import checked_probability
from ninand_sym.model.rules import active_causes
from ninand_sym.studies.design import PROBABILITIES, distance, seed_of, sets_asked, true_model
from ninand_sym.trees.sampling import Rng
from ninand_sym.trees.tree import Tree

FORMAT = "ninand-sym experiment"
VERSION = 1

METHODS = ("dn", "se", "pci")
LEAST_OBSERVATIONS = 100
MAX_AT_ONCE = 1000
# Made up, so that a participant knows nothing of them but the training.
CAUSES = ("blim", "drox", "fenna", "gorp", "kesh", "murl", "tavi")
ERRORS = {
    "sampling_error": "sampling",
    "retention_error": "retention-articulation",
    "elicitation_error": "elicitation",
}


class Observed(NamedTuple):
    """How often the effect occurred, in how many cases."""

    effects: int
    cases: int


class ExperimentResult(NamedTuple):
    """The errors of one participant, as rms distances, and the tree that was discovered.

    Attributes
    ----------
    method : {"dn", "se", "pci"}
        The method that chose the questions.
    sampling_error : float
        The observed rates against the truth, over the sets asked.
    retention_error : float
        The answers against those rates: retention and articulation.
    elicitation_error : float
        The answers against the truth.
    distance : float
        The discovered CPT against the true one, over all non-empty sets.
    tree, true_tree : Tree
        The discovered tree and the hidden one. For "dn" the first is None.

    Examples
    --------
    >>> tree = Tree.parse("udm(a, b, c)")
    >>> print(ExperimentResult("dn", 0.04, 0.03, 0.05, 0.05, None, tree))
    method                        dn
    sampling error                0.0400
    retention-articulation error  0.0300
    elicitation error             0.0500
    model distance                0.0500
    true tree                     udm(a,b,c)
    """

    method: str
    sampling_error: float
    retention_error: float
    elicitation_error: float
    distance: float
    tree: Tree | None
    true_tree: Tree

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON's types.

        Returns
        -------
        dict
            Each attribute, with the trees as text.

        Examples
        --------
        >>> result = ExperimentResult("dn", 0, 0, 0, 0, None, Tree.parse("udm(a, b, c)"))
        >>> result.to_dict()["true_tree"]
        'udm(a,b,c)'
        """
        trees = {"tree": self.tree and str(self.tree), "true_tree": str(self.true_tree)}
        return self._asdict() | trees

    def table(self) -> Table:
        """The result as one row.

        Returns
        -------
        Table
            A column for each attribute.
        """
        cells = {name: "" if value is None else value for name, value in self.to_dict().items()}
        return small_table("experiment", list(cells), [list(cells.values())])

    def __str__(self) -> str:
        trees = {"tree": self.tree, "true tree": self.true_tree}
        rows = [
            *((f"{title} error", f"{getattr(self, name):.4f}") for name, title in ERRORS.items()),
            ("model distance", f"{self.distance:.4f}"),
            *((name, str(tree)) for name, tree in trees.items() if tree),
        ]
        return "\n".join(aligned(("method", self.method), rows, left=[0, 1]))


class Experiment:
    """A participant's sitting: `observe` until nothing is `missing`, `tell`, then the `result`.

    Parameters
    ----------
    method : {"pci", "se", "dn"}
        The method, which fixes the questions.
    n : int
        The number of causes, from 3 to 7.
    rng : int or numpy.random.Generator, optional
        A seed or a generator. Default: a fresh one.

    Attributes
    ----------
    causes : tuple of str
        Made-up names.
    questions : tuple of tuple of str
        The sets of active causes that the method asks about.
    model : Model
        The hidden model.
    seed : int
        What fixes that model and the observations.
    observed, missing, answers : mapping
        For each set: the effects and cases seen, the cases still to see, and the answer.

    Examples
    --------
    >>> experiment = Experiment("pci", rng=1)
    >>> for active in experiment.questions:
    ...     cases = experiment.observe(active, 100)
    >>> for active, (effects, cases) in experiment.observed.items():
    ...     experiment.tell(active, effects / cases)
    >>> len(experiment.questions), experiment.result().retention_error
    (10, 0.0)
    """

    def __init__(self, method: str = "pci", n: int = 4, *, rng: Rng = None) -> None:
        self.method = one_of(method, option("method"), METHODS)
        self.causes = CAUSES[: whole_number(n, option("n"), 3, len(CAUSES))]
        self.questions: tuple[Active, ...] = tuple(sets_asked(self.method, self.causes))
        self.seed = seed_of(rng)
        self.model = true_model(Trees(self.causes), PROBABILITIES, np.random.default_rng(self.seed))
        self._training: list[tuple[Active, Observed]] = []
        self._observed: dict[Active, Observed] = {}
        self._answers: dict[Active, float] = {}
        self._logs: dict[str, KeptFile] = {}  # those that it was loaded from or saved to

    @property
    def observed(self) -> Mapping[Active, Observed]:
        """The totals of the training so far."""
        return MappingProxyType(self._observed)

    @property
    def answers(self) -> Mapping[Active, float]:
        """The probabilities told so far."""
        return MappingProxyType(self._answers)

    @property
    def missing(self) -> dict[Active, int]:
        """The observations that each question still lacks."""
        seen = {active: cases for active, (_, cases) in self._observed.items()}
        lacking = {active: LEAST_OBSERVATIONS - seen.get(active, 0) for active in self.questions}
        return {active: count for active, count in lacking.items() if count > 0}

    def observe(self, active: Iterable[str], cases: int) -> list[bool]:
        """Sample whether the effect occurs, in each of some cases with just these causes active.

        Parameters
        ----------
        active : iterable of str
            The causes that are active.
        cases : int
            How many to sample, from 1 to 1,000.

        Returns
        -------
        list of bool
            Whether the effect occurred in each.

        Examples
        --------
        >>> len(Experiment(rng=0).observe(["blim", "drox"], 25))
        25
        """
        if self._answers:
            raise InputError("the training is over, since a question has been answered")
        chosen = self._set(active)
        draws = np.random.default_rng([self.seed, 1 + len(self._training)]).random(
            whole_number(cases, "the number of cases", 1, MAX_AT_ONCE)
        )
        outcomes: list[bool] = (draws < float(self.model.probability(chosen))).tolist()
        self._record(chosen, Observed(sum(outcomes), len(outcomes)))
        return outcomes

    def tell(self, active: Iterable[str], probability: float) -> None:
        """Give or change the answer to one of the questions.

        Parameters
        ----------
        active : iterable of str
            The causes that are active.
        probability : float
            The participant's estimate of the effect's probability.

        Examples
        --------
        >>> experiment = Experiment("dn", 3, rng=0)
        >>> nights = [experiment.observe(active, 100) for active in experiment.questions]
        >>> experiment.tell(["blim"], 0.7)
        >>> experiment
        <Experiment by dn: 1 of 7 answers>
        """
        if (chosen := self._set(active)) not in self.questions:
            raise InputError(f"the method {self.method} does not ask about {spell(chosen)}")
        if missing := list(self.missing):
            raise InputError(f"these need {LEAST_OBSERVATIONS} observations: {spell_some(missing)}")
        self._answers[chosen] = float(checked_probability(probability, "an answer"))

    def result(self) -> ExperimentResult:
        """Discover a model from the answers, and measure the errors.

        Returns
        -------
        ExperimentResult
            It needs an answer to every question.

        Examples
        --------
        >>> experiment = Experiment("dn", 3, rng=0)
        >>> nights = [experiment.observe(active, 100) for active in experiment.questions]
        >>> for active in experiment.questions:
        ...     experiment.tell(active, experiment.model.probability(active))
        >>> experiment.result().distance
        0.0
        """
        if unanswered := [active for active in self.questions if active not in self._answers]:
            raise InputError(f"the experiment is not finished: {spell_some(unanswered)} to answer")
        true = [float(self.model.probability(active)) for active in self.questions]
        seen = [
            effects / cases for effects, cases in map(self._observed.__getitem__, self.questions)
        ]
        told = [self._answers[active] for active in self.questions]
        errors = distance(seen, true), distance(told, seen), distance(told, true)
        if self.method == "dn":
            return ExperimentResult("dn", *errors, errors[-1], None, self.model.tree)
        from ninand_sym.acquire.identification import identify  # training need not wait for Numba

        found = identify(self._answers, self.method).model
        away = distance(found.cpt().ravel()[1:], self.model.cpt().ravel()[1:])
        return ExperimentResult(self.method, *errors, away, found.tree, self.model.tree)

    def save(self, path: FilePath, *, force: bool = False) -> None:
        """Write the log, as JSON. It gives the hidden model away.

        Parameters
        ----------
        path : str or path
            The file.
        force : bool
            Whether to replace a file that is not this experiment's own log. Another saved log,
            interview or checkpoint is never replaced.

        Raises
        ------
        InputError
            If another program has changed the file since this experiment loaded or saved it. That
            is left as it is, and this log is saved beside it, under a name that the message gives.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> folder = tempfile.TemporaryDirectory()
        >>> Experiment("se").save(path := pathlib.Path(folder.name, "log.json"))
        >>> Experiment.load(path)
        <Experiment by se: 0 of 8 answers>
        >>> folder.cleanup()
        """
        log = {
            "format": FORMAT,
            "version": VERSION,
            "method": self.method,
            "seed": self.seed,
            "model": self.model.to_dict(),
            "training": [{"active": active, **seen._asdict()} for active, seen in self._training],
            "answers": [
                {"active": active, "probability": p} for active, p in self._answers.items()
            ],
        }
        file = as_path(path)
        if (kept := self._logs.get(os.path.realpath(file))) is None:
            kept = KeptFile(file, "log")
            if file.is_file():  # not ours, so it is replaced only as any output would be
                with whole_file(file, force=force) as draft:
                    draft.write_bytes(to_json(log))
                kept.read()
        kept.write(to_json(log))
        self._logs[os.path.realpath(file)] = kept

    @staticmethod
    def load(path: FilePath) -> Experiment:
        """Read a log, finished or not.

        Parameters
        ----------
        path : str or path
            A file that `save` wrote.

        Returns
        -------
        Experiment
            The sitting, as it was then.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> folder = tempfile.TemporaryDirectory()
        >>> Experiment("se").save(path := pathlib.Path(folder.name, "log.json"))
        >>> Experiment.load(path)
        <Experiment by se: 0 of 8 answers>
        >>> folder.cleanup()
        """
        kept = KeptFile(as_path(path), "log")
        with explained(f"cannot read the log {kept.path}"):
            try:
                experiment = _from_log(from_json(kept.read()))
            except KeyError as error:
                raise InputError(f"it lacks the key {error}") from None
            except TypeError:
                raise InputError("it is damaged") from None
        experiment._logs[os.path.realpath(kept.path)] = kept
        return experiment

    def __repr__(self) -> str:
        return (
            f"<Experiment by {self.method}: {len(self._answers)} of {len(self.questions)} answers>"
        )

    def _set(self, active: Iterable[str]) -> Active:
        names = active_causes(self.model.tree, () if active is None else active)
        return tuple(name for name in self.causes if name in names)

    def _record(self, active: Active, seen: Observed) -> None:
        self._training.append((active, seen))
        effects, cases = self._observed.get(active, (0, 0))
        self._observed[active] = Observed(effects + seen.effects, cases + seen.cases)


def _from_log(log: Any) -> Experiment:
    expect(log, Mapping, "an experiment's log")
    check_format(log, FORMAT, VERSION)
    model = Model.from_dict(log["model"])
    experiment = Experiment(
        one_of(log["method"], "its method", METHODS),
        whole_number(len(model.causes), "its number of causes", 3, len(CAUSES)),
        rng=whole_number(log["seed"], "the seed", 0),
    )
    if model.tree.causes != experiment.causes:
        raise InputError(f"its causes are not {spell(experiment.causes)}")
    experiment.model = model
    for entry in log["training"]:
        cases = whole_number(entry["cases"], "the number of cases", 1, MAX_AT_ONCE)
        effects = whole_number(entry["effects"], "the number of effects", 0, cases)
        experiment._record(experiment._set(entry["active"]), Observed(effects, cases))
    for entry in log["answers"]:
        experiment.tell(entry["active"], entry["probability"])
    return experiment
