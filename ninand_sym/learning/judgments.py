"""What a contingency says in both directions at once, and the table with a row for each."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import starmap
from typing import Any, NamedTuple

from ninand_sym.errors import InputError, brief
from ninand_sym.files.write.columns import Column
from ninand_sym.learning.contingency import Contingency
from ninand_sym.learning.models import SIDES, CausalModel, OwnModel, model_pair
from ninand_sym.learning.priors import UNIFORM, OwnPrior, Prior
from ninand_sym.learning.strength import Strength, evidences_of, strength
from ninand_sym.learning.support import as_prior, probability_from, support

# Each count has a column of its own, since a spreadsheet would turn 12/36 into a date.
COUNTS = ("effects_with", "cases_with", "effects_without", "cases_without")
_JUDGED = tuple(f"{stem}_{side}" for stem in ("support", "strength") for side in SIDES)
COLUMNS = (
    *(Column(name, "integer") for name in COUNTS),
    *(Column(name, "float") for name in ("delta_p", "power", *_JUDGED)),
)

Pair = tuple[Contingency, Contingency | None]  # a table, and its counts with any second cause


class Judgment(NamedTuple):
    """Support and strength, each under the generative model and then the preventive one."""

    data: Contingency
    supports: tuple[float, float]
    strengths: tuple[Strength, Strength]

    def figures(self) -> tuple[float, ...]:
        """Both supports, then both mean strengths."""
        return (*self.supports, self.strengths[0].mean, self.strengths[1].mean)

    def signed_support(self) -> float:
        """How much more support generation has than prevention."""
        return self.supports[0] - self.supports[1]

    def generating(self) -> float:
        """The probability that a link is generative, if both directions were equally likely.

        It compares the evidence for the two links, and not their supports, since with alpha each
        direction has a Graph 0 of its own.
        """
        up, down = (evidences_of(each)[0] for each in self.strengths)
        return probability_from(up - down, odds=1)

    def signed_strength(self) -> float:
        """The mean strength over both directions, with prevention negative."""
        generating = self.generating()
        return generating * self.strengths[0].mean - (1 - generating) * self.strengths[1].mean

    def extras(
        self, odds: float | None, mass: float | None, averaged: bool, signed: bool
    ) -> dict[str, float | None]:
        """The figures that are given on request. Those of a direction end in its name."""
        pairs: dict[str, Sequence[float | None]] = {}
        if odds is not None:
            pairs["link_probability"] = [probability_from(each, odds) for each in self.supports]
        if mass is not None:
            intervals = [each.interval(mass) for each in self.strengths]
            pairs["mode"] = [each.mode for each in self.strengths]
            pairs["low"], pairs["high"] = zip(*intervals, strict=True)
        if averaged:
            pairs["averaged_strength"] = [each.averaged(odds or 1) for each in self.strengths]
            pairs["direction_probability"] = [share := self.generating(), 1 - share]
        figures = {
            f"{stem}_{side}": pair[i]
            for stem, pair in pairs.items()
            for i, side in enumerate(SIDES)
        }
        if signed:
            figures["support_signed"] = self.signed_support()
            figures["strength_signed"] = self.signed_strength()
        return figures


class Judge(NamedTuple):
    """A model and a prior for each direction, and how any second cause acts."""

    models: tuple[CausalModel | OwnModel, ...]
    priors: tuple[Prior | OwnPrior, ...]
    second: str = SIDES[0]

    def __call__(self, data: Contingency, given: Contingency | None = None) -> Judgment:
        """Judge a table in both directions."""
        (up, down), (prior_up, prior_down), second = self
        return Judgment(
            data,
            (
                support(data, up, prior=prior_up, given=given, second=second),
                support(data, down, prior=prior_down, given=given, second=second),
            ),
            (
                strength(data, up, prior=prior_up, given=given, second=second),
                strength(data, down, prior=prior_down, given=given, second=second),
            ),
        )

    def each(self, pairs: Iterable[Pair]) -> list[Judgment]:
        """Judge many tables. Those that are alike, as for each participant, share a judgment."""
        return list(starmap(cache(self.__call__), pairs))

    def __str__(self) -> str:
        """The settings, as a sentence and the start of another."""
        up, down = (
            f"alpha = {float(p.alpha):g}, beta = {float(p.beta):g}" if isinstance(p, Prior) else p
            for p in self.priors
        )
        priors = (
            up if self.priors[0] == self.priors[1] else f"{up} (generative) and {down} (preventive)"
        )
        names = [model.name for model in self.models]
        return f"Models: {names[0]} (generative) and {names[1]} (preventive). Prior: {priors}"


def judge_of(model: Any, prior: Any, second: str = SIDES[0], two_causes: bool = False) -> Judge:
    """The judge for a user's family or own models, and their prior or one for each direction."""
    if not isinstance(prior, Mapping):
        priors = (as_prior(prior),) * 2
    elif set(prior) == set(SIDES):
        priors = (as_prior(prior[SIDES[0]]), as_prior(prior[SIDES[1]]))
    else:
        raise InputError(f"the priors' keys must be {' and '.join(SIDES)}, not {brief([*prior])}")
    if isinstance(model, str):
        return Judge(model_pair(model), priors, second)
    from ninand_sym.learning.own.models import mechanism

    models: list[CausalModel | OwnModel] = list(model_pair("noisy"))
    for own in map(OwnModel, model if isinstance(model, (list, tuple)) else [model]):
        side = mechanism(own, second if two_causes else None).preventive
        if isinstance(models[side], OwnModel):
            raise InputError(f"two of the models are {SIDES[side]}: give one for each direction")
        models[side] = own
    return Judge(tuple(models), priors, second)


def direction_probability(
    data: Contingency,
    model: Any = "noisy",
    *,
    prior: Any = UNIFORM,
    given: Contingency | None = None,
    second: str = "generative",
) -> float:
    """The posterior probability that a link is generative, and not preventive.

    The two directions are equally likely beforehand.

    Parameters
    ----------
    data : Contingency
        The counts with the cause and without it.
    model, prior : optional
        As for `learn`. By default they are the noisy models and the uniform prior.
    given, second : optional
        A second cause, as for `support`.

    Returns
    -------
    float

    Examples
    --------
    >>> round(direction_probability(Contingency(with_cause=(5, 8), without_cause=(3, 8))), 3)
    0.808
    """
    return judge_of(model, prior, second, given is not None)(data, given).generating()


def table_batch(tables: Iterable[Contingency], figures: Iterable[Sequence[float]]) -> list[Any]:
    """The values of each of `COLUMNS`, given those of each of a judgment's four figures."""
    rows = [
        (*data.with_cause, *data.without_cause, _float(data.delta_p), _float(data.power))
        for data in tables
    ]
    return [*zip(*rows, strict=True), *figures]


def _float(measure: Any) -> float | None:
    return None if measure is None else float(measure)
