"""`Interview`: ask an expert the questions that tell most, one at a time."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import compress
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ninand_sym.acquire.answers import (
    DEFAULT_TRIALS,
    RARE_CASES,
    Active,
    Answers,
    active_at,
    check_parameters,
    spell,
)
from ninand_sym.acquire.likelihood import by_likelihood
from ninand_sym.acquire.methods import Solution
from ninand_sym.acquire.problem import Problem
from ninand_sym.acquire.result import Identification
from ninand_sym.acquire.sources import Causes, answer_of, question_of, variables_of
from ninand_sym.arrays import Array, Floats
from ninand_sym.errors import InputError, brief, iterable, option, whole_number
from ninand_sym.files.read.cells import MAX_COUNT
from ninand_sym.interview.questions import (
    Question,
    best_question,
    candidates,
    information,
    neighbours,
    rows_of,
    variance_removed,
)
from ninand_sym.model.variables import States, Variable
from ninand_sym.search.evaluation import predict
from ninand_sym.search.local import MAX_LISTED
from ninand_sym.search.particles import Particles
from ninand_sym.trees.causes import unknown_cause
from ninand_sym.trees.sampling import Rng, generator

MAX_INTERVIEWED = 20
ENOUGH_CONFIDENCE = 0.95

_LITTLE = 0.2  # nats: an answer that tells less is predicted with half the variance that it has
_TOLL = 0.5  # in nats, on a set of all the causes: small sets are easier, and pin down the singles
_TARGETS = 64  # random rows, which stand for the whole table
_OPEN_TREE = 0.5  # of the particles on one model, below which the tree matters most
_CHAINS = 250  # of particles: about as many as leave a wait of under a second at 12 causes
_MOST_FITTED = 64  # of the particles' models: rarer ones have a few particles each
_SETTLED = 0.95  # a leak too rare to have shown keeps a few particles to itself
_AGREED = 0.8  # of the particles on one model, from which they may have lost a distant peak
_SURELY_FITS = 8.0  # a deviance below this spares the test
_REMEMBERED = 16  # populations, so that taking back an answer brings back the one before it


class Turn(NamedTuple):
    """A question and its answer, which is None if it was skipped.

    For a graded effect, `probability` is a distribution over its states.
    """

    active: Active
    probability: Any
    trials: int


class Told(NamedTuple):
    """An answer as it was given: its distribution by rank, and its stated trials or 0."""

    distribution: list[float] | None
    trials: int


class Interview:
    """Questions of the form "how often does the effect occur with just these causes active?".

    Each is chosen from the answers so far, to tell most about the model.

    Parameters
    ----------
    causes : collection of str or Variable
        At most 20. A `Variable` gives a cause its states.
    effect : str or Variable, optional
        The effect's name or variable.
    states : mapping, optional
        For any variable, its states from the inactive one up.
    trials : int
        The number of cases behind an answer. Answers nearer than 0.01 to 0 or 1 show a finer scale,
        and get more.
    baseline : float or distribution, optional
        The answer with no cause active. Without it, that is the first question.
    rng : int or numpy.random.Generator, optional
        The same seed and the same answers give the same questions.

    Attributes
    ----------
    causes : tuple of str
        The causes, in natural order.
    variables : tuple of Variable
        Their states.
    effect : Variable
        The effect's.
    trials : int
        The number of cases in a question.

    Examples
    --------
    >>> interview = Interview(["a", "b"], baseline=0, rng=0)
    >>> expert = {("a",): 0.8, ("b",): 0.5, ("a", "b"): 0.4}
    >>> while (question := interview.ask()) is not None:
    ...     interview.tell(question, expert[question])
    >>> print(interview.result().model.tree, interview.enough)
    udm(a,b) True
    """

    def __init__(
        self,
        causes: Causes,
        *,
        effect: str | Variable | None = None,
        states: States | None = None,
        trials: int = DEFAULT_TRIALS,
        baseline: Any = None,
        rng: Rng = None,
    ) -> None:
        self.effect, self.variables = variables_of(causes, effect, states)
        self.causes = tuple(variable.name for variable in self.variables)
        if len(self.causes) > MAX_INTERVIEWED:
            raise InputError(
                f"there are {len(self.causes):,} causes, and the limit for an interview is "
                f"{MAX_INTERVIEWED}: use a questionnaire"
            )
        self.trials = whole_number(trials, option("trials"), 1, MAX_COUNT)
        self._seed = int(generator(rng).integers(1 << 63))
        self._sizes = [len(variable.states) for variable in self.variables]
        check_parameters(self._sizes, len(self.effect.states))
        self._baseline = (0,) * len(self.causes)
        self._told: dict[Question, Told] = {}
        self._populations: list[Particles] = []
        self._result: Identification | None = None
        if baseline is not None:
            self._told[self._baseline] = Told(*answer_of(baseline, self.effect, "of the baseline"))

    def __repr__(self) -> str:
        return f"<Interview about {spell(self.causes)}, at question {len(self._told) + 1}>"

    @property
    def turns(self) -> tuple[Turn, ...]:
        """Each turn's `active` causes, `probability` (None if skipped) and `trials`, in order."""
        cases, ranks = iter(self._problem().cases.clip(max=MAX_COUNT)), self.effect.ranks
        turns = []
        for question, (answer, trials) in self._told.items():
            if answer is None:
                turns.append(Turn(self._active(question), None, trials or self.trials))
            else:
                listed = answer[1] if len(ranks) == 2 else tuple(answer[rank] for rank in ranks)
                turns.append(Turn(self._active(question), listed, int(next(cases))))
        return tuple(turns)

    @property
    def untried(self) -> Active:
        """The causes, or their states, that are active in no answer, so that nothing is known."""
        ranks, singles = self._answers().ranks, list(neighbours(self._baseline, self._sizes))
        tried = ((ranks == single)[:, np.argmax(single)].any() for single in singles)
        return tuple(self._active(x)[0] for x in compress(singles, (not each for each in tried)))

    @property
    def enough(self) -> bool:
        """Whether the model has passed a real test of fit, and little is left open.

        That is when the tree is confident, or when no open question would tell much.
        """
        if self.untried or self._open_singles():
            return False
        needed = min(sum(self._sizes), prod(self._sizes) - 1)
        if self._answers().active.any(axis=1).sum() < needed:
            return False
        if (confidence := self.result().confidence) is None:
            return False
        return confidence >= ENOUGH_CONFIDENCE or self._most_to_learn() < _LITTLE

    def ask(self) -> Active | None:
        """Choose the next question.

        Returns
        -------
        tuple or None
            The causes to ask about, in which a graded one is (name, state). None if every set has
            been answered or skipped.
        """
        if len(self._told) == prod(self._sizes):
            return None
        if self._baseline not in self._told:
            return ()
        # Until a cause is asked about alone, its probabilities are only inferred, and can bend to
        # fit an expert whose beliefs follow no tree. So that comes first once the tree is settled.
        # A graded model has so many probabilities that the singles are the best start in any case.
        particles, singles = self._particles().thinned(), self._open_singles()
        agreement, graded = (
            particles.commonest(1)[2],
            max(*self._sizes, len(self.effect.states)) > 2,
        )
        among = singles if graded or agreement >= _SETTLED else set()

        def worth(ranks: Array) -> Floats:
            if graded and agreement >= _OPEN_TREE:
                return self._sharpening(particles, ranks)
            toll: Floats = _TOLL * (ranks > 0).mean(axis=1)
            return self._gains(particles, ranks) - toll

        asked = self._told.keys()
        return self._active(best_question(worth, self._sizes, asked, self._rng(0), among))

    def tell(self, question: Iterable[Any], probability: Any, trials: int | None = None) -> None:
        """Record the answer for any set that has none yet.

        Parameters
        ----------
        question : collection or mapping
            The active causes, each a name or (name, state).
        probability : float, list, mapping or None
            How often the effect occurs with just those, or for a graded effect the probability or
            count of each state. None skips the question.
        trials : int, optional
            The number of cases behind this answer alone.
        """
        ranks = self._question(question)
        active = spell(self._active(ranks))
        if ranks in self._told:
            raise InputError(f"{active} has already been answered or skipped")
        answer, stated = None, 0
        if probability is not None:
            answer, stated = answer_of(probability, self.effect, f"of {active}")
            if np.isnan(answer[0]):
                raise InputError(f"the answer of {active} has no trials")
        if trials is not None:
            stated = whole_number(trials, "the trials", 1, MAX_COUNT)
        self._told[ranks], self._result = Told(answer, stated), None

    def skip(self, question: Iterable[Any]) -> None:
        """Pass over a question for good. A skipped baseline is taken to be 0.

        Parameters
        ----------
        question : collection or mapping
            The active causes, each a name or (name, state).
        """
        self.tell(question, None)

    def undo(self) -> Turn:
        """Take back the last answer or skip.

        Returns
        -------
        tuple
            What was the last of `turns`.
        """
        if not self._told:
            raise InputError("there is no answer to take back")
        turn, self._result = self.turns[-1], None
        self._told.popitem()
        return turn

    def result(self) -> Identification:
        """Find the best model so far.

        Returns
        -------
        Identification
            As `identify` gives it. The place and probability of an `untried` cause mean nothing.
        """
        if not self._answers().active.any():
            raise InputError("no question about a cause has an answer yet")
        if self._result is None:
            self._result = self._identified()
        return self._result

    def _question(self, given: Iterable[Any]) -> Question:
        if not iterable(given):
            raise InputError(f"expected a question, as a tuple of causes, not {brief(given)}")
        ranks = question_of(given, dict(zip(self.causes, self.variables, strict=True)))
        for name in ranks.keys() - set(self.causes):
            raise unknown_cause(name, self.causes)
        return tuple(ranks.get(name, 0) for name in self.causes)

    def _active(self, question: Question) -> Active:
        return active_at(self.variables, np.array(question))

    def _open_singles(self) -> set[Question]:
        return set(neighbours(self._baseline, self._sizes)) - self._told.keys()

    def _rng(self, purpose: int) -> np.random.Generator:
        """Its draws depend on no earlier call, so a look at the result changes no question."""
        return np.random.default_rng([self._seed, purpose, len(self._told)])

    def _answers(self) -> Answers:
        """The answers in the order given. Only trials that came with one count as stated."""
        given = {key: told for key, told in self._told.items() if told.distribution is not None}
        distributions = np.array([told.distribution for told in given.values()], np.float64)
        return Answers(
            self.causes,
            rows_of(given, len(self.causes)),
            distributions.reshape(-1, len(self.effect.states)),
            np.array([told.trials for told in given.values()], np.float64),
            tuple(self._active(key) for key in self._told if key not in given),
            self.effect,
            tuple(each for each in self.variables if each != Variable(each.name)),
        )

    def _problem(self) -> Problem:
        answers = self._answers()
        return Problem(answers, answers.cases(self.trials))

    def _particles(self) -> Particles:
        """The posterior now, from the latest population that the answers have not outdated."""
        problem = self._problem()
        objective, prior = problem.objective, problem.prior
        kept = self._populations
        while kept and not kept[-1].precede(objective, prior):
            kept.pop()
        if not kept:
            kept.append(Particles.from_prior(objective, prior, _CHAINS, self._rng(1)))
        if kept[-1].objective.size < objective.size:
            kept.append(kept[-1].given(objective, self._rng(2)))
            del kept[:-_REMEMBERED]
        return kept[-1]

    def _identified(self) -> Identification:
        """What `identify` gives, with the particles in place of its wide search if they may be.

        They may not if they agree, perhaps only because they have lost a distant peak. Nor may they
        say that no tree fits.
        """
        problem = self._problem()
        trees, ps, agreement = self._particles().commonest(_MOST_FITTED)

        def searched(wide: bool) -> Identification:
            solution = Solution.of(by_likelihood(problem, (trees, ps), wide=wide))
            return Identification("likelihood", solution)

        if agreement < _AGREED and len(self.causes) > MAX_LISTED:
            found = searched(wide=False)
            if found.deviance < _SURELY_FITS or self.untried or found.fits:
                return found
        return searched(wide=True)

    def _gains(self, particles: Particles, ranks: Array) -> Floats:
        """What each question would tell, in nats: the sum over the levels that a case may reach.

        An expert who has shown a finer scale would use it for a rare answer. Few cases in very many
        tell as much as that many in `trials` would.
        """
        problem = self._problem()
        reached = predict(particles.trees, particles.ps, problem.settings_of(ranks))
        finest = problem.cases[problem.answers.trials == 0].max(initial=self.trials)
        if finest > self.trials:
            rarer = np.where(reached.mean(axis=0) < 1 / 2, reached, 1 - reached).clip(0)
            cases = RARE_CASES / np.maximum(rarer.mean(axis=0), RARE_CASES / finest)
            reached = (rarer * np.maximum(cases / self.trials, 1)).clip(max=1)
        gains: Floats = np.sum(
            [information(x, self.trials) for x in reached.swapaxes(0, 1)], axis=0
        )
        return gains

    def _sharpening(self, particles: Particles, ranks: Array) -> Floats:
        """How much each question would take from the squared error of the whole table."""
        problem, rows = (
            self._problem(),
            self._rng(3).integers(self._sizes, size=(_TARGETS, len(self.causes))),
        )
        reached, targets = (
            predict(particles.trees, particles.ps, problem.settings_of(each))
            for each in (ranks, rows)
        )
        return variance_removed(reached, targets, self.trials)

    def _most_to_learn(self) -> float:
        """What the best open question would tell, in nats for each level above the lowest."""
        ranks = rows_of(candidates(self._sizes, self._rng(0)) - self._told.keys(), len(self.causes))
        gains = self._gains(self._particles().thinned(), ranks)
        return float(gains.max(initial=0)) / (len(self.effect.states) - 1)
