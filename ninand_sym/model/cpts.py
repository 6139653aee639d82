"""A CPT that a user brings: an array, a pgmpy `TabularCPD` or a pyAgrum tensor."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ninand_sym.arrays import Array
from ninand_sym.errors import InputError, brief, in_order, option
from ninand_sym.files.read.cells import flag, is_flag, state_key
from ninand_sym.model.distributions import slack
from ninand_sym.model.probabilities import all_exact, checked_probability
from ninand_sym.model.rows import column_names
from ninand_sym.model.structure import usual_effect_name
from ninand_sym.model.variables import DEFAULT_STATES, Variable, checked_states
from ninand_sym.model.variables import States as States
from ninand_sym.trees.causes import numbered_causes, ordered_causes, quote

_SCALES = (
    "none|no|absent|nil|zero|never|normal|off|false minimal|trace slight mild moderate "
    "marked severe very_severe|extreme|critical",
    "none|no|absent|nil|zero|off very_low low|weak|small medium|med|mid|middle|moderate|average "
    "high|strong|large very_high",
    "never rarely|seldom sometimes|occasionally often|frequently usually always",
    "none|no|never light some|partial|moderate heavy|full|complete",
)
"""Words whose meaning gives their order, from the inactive one up. A bar joins equals."""


class Cpt(NamedTuple):
    """A user's table, checked."""

    effect: Variable
    causes: tuple[Variable, ...]  # as the table lists them
    table: Array  # an axis for each of `causes` and then the effect's, with states as listed
    unordered: tuple[str, ...]  # the variables whose `order` is only that of their list

    def by_rank(self) -> Array:
        """The table with each axis from the inactive state up, which every variable must tell."""
        variables = (*self.causes, self.effect)
        for name, states in ((each.name, list(each.states)) for each in variables):
            if name in self.unordered:
                raise InputError(
                    f"the variable {quote(name)} has the states {brief(states)}, which do not say "
                    f"which is active: list them from the inactive one up in {option('states')}"
                )
        return self.table[np.ix_(*(np.argsort(each.ranks) for each in variables))]


def given_cpt(cpt: Any, causes: Iterable[str] | None = None, states: States | None = None) -> Cpt:
    """Read a CPD, a tensor, or an array like `Model.distributions()`, whose rows then sum to 1.

    An array's causes are `c1` to `cn` unless they are named. Its states are in rising order, and
    are "false" and "true", or 0, 1, 2, ..., unless `states` names them.

    >>> given_cpt([[1, 0], [0.5, 0.5], [0, 1]], ["dose"]).causes
    (Variable('dose', [0, 1, 2]),)
    """
    states = {} if states is None else states
    if is_cpd(cpt) or is_tensor(cpt):
        if causes is not None:
            raise InputError("this table has its own causes, so leave out causes=")
        listed, table = listed_table(cpt)
        given = checked_states(states, list(listed))
        orders = {name: given.get(name) or evident_order(each) for name, each in listed.items()}
        variables = [Variable(str(name), each, orders[name]) for name, each in listed.items()]
        unordered = tuple(str(name) for name, order in orders.items() if order is None)
    else:
        table = cpt_array(cpt)
        variables, unordered = _of_array(table, causes, states), ()
    *parents, effect = variables
    if not parents:
        raise InputError("the CPT has no causes")
    return Cpt(effect, tuple(parents), _normalised(checked_entries(table), parents), unordered)


def evident_order(states: Sequence[Any]) -> list[Any] | None:
    """States from the inactive one up, if they are numbers, flags or usual words.

    >>> evident_order(["Severe", "none", "mild"]), evident_order([True, False])
    (['none', 'mild', 'Severe'], [False, True])
    """
    texts = [str(state).strip() for state in states]
    keys = list(map(state_key, texts))
    words = [str(key).replace(" ", "_").replace("-", "_") for key in keys]
    readings: list[list[Any]] = [
        [key if isinstance(key, Decimal) else None for key in keys],
        [flag(text) if is_flag(text) else None for text in texts],
    ]
    for scale in _SCALES:
        steps = {word: at for at, step in enumerate(scale.split()) for word in step.split("|")}
        readings.append(list(map(steps.get, words)))
    for sizes in readings:
        if None not in sizes and len(set(sizes)) == len(states):
            return [state for _, state in sorted(zip(sizes, states, strict=True))]
    return None


def is_tensor(cpt: Any) -> bool:
    """Whether this is a pyAgrum tensor, without loading pyAgrum."""
    return hasattr(cpt, "variablesSequence")


def listed_table(cpt: Any) -> tuple[dict[Any, list[Any]], Array]:
    """The states of each variable of a CPD or a tensor, and its table, with the effect last."""
    return _of_cpd(cpt) if is_cpd(cpt) else _of_tensor(cpt)


def _of_cpd(cpd: Any) -> tuple[dict[Any, list[Any]], Array]:
    effect, *causes = cpd.variables
    listed = {name: list(cpd.state_names[name]) for name in (*causes, effect)}
    return listed, np.moveaxis(np.asarray(cpd.values), 0, -1)


def _of_tensor(tensor: Any) -> tuple[dict[Any, list[Any]], Array]:
    """A tensor's first variable is the effect."""
    if not (variables := tensor.variablesSequence()):
        raise InputError("the tensor has no variables")
    plain = type(tensor)()  # a noisy node's own `toarray` is wrong
    for variable in variables:
        plain.add(variable)
    table = plain.fillWith(tensor).toarray().T
    listed = {each.name(): list(each.labels()) for each in (*variables[1:], variables[0])}
    return listed, np.moveaxis(table, 0, -1)


def _of_array(table: Array, causes: Iterable[str] | None, states: States) -> list[Variable]:
    if table.ndim < 2:
        raise InputError(
            "expected a CPT with an axis for each cause and then the effect's, as "
            f"Model.distributions gives, not {brief(table)}"
        )
    names = _axis_names(table.ndim - 1, causes)
    effect = usual_effect_name(names)
    given, variables = checked_states(states, [*names, effect]), []
    for name, size in zip((*names, effect), table.shape, strict=True):
        own = given.get(name, DEFAULT_STATES if size == 2 else range(size))
        if len(own) != size:
            raise InputError(f"the axis of {quote(name)} has {size} states, not {brief(own)}")
        variables.append(Variable(name, own))
    return variables


def _normalised(table: Array, causes: Sequence[Variable]) -> Array:
    """The table with each row scaled to sum to 1, which it must nearly do."""
    sums = table.sum(axis=-1, keepdims=True)
    if len(wrong := np.argwhere(abs(sums - 1) > slack(table.shape[-1]))):
        places = zip(causes, wrong[0], strict=False)
        row = ", ".join(f"{quote(cause.name)} = {cause.states[at]}" for cause, at in places)
        raise InputError(f"the distribution for {row} sums to {float(sums[*wrong[0]]):g}, not to 1")
    scaled: Array = table / sums
    return scaled


def is_cpd(cpt: Any) -> bool:
    """Whether this is a `TabularCPD`, without loading pgmpy."""
    return hasattr(cpt, "state_names")


def given_table(
    cpt: Any, causes: Iterable[str] | None = None, states: States | None = None
) -> tuple[tuple[str, ...], Array]:
    """The names of the axes, `c1` to `cn` by default, and a checked table like `Model.cpt()`.

    Every variable must have two states. `states` has (inactive, active) names for a CPD's.
    """
    if is_cpd(cpt):
        given = given_cpt(cpt, causes, states)
        for each in (*given.causes, given.effect):
            if len(each.states) != 2:
                about = f"the variable {quote(each.name)} has the states {brief(list(each.states))}"
                raise InputError(f"{about}, but it must have two")
        return tuple(each.name for each in given.causes), given.by_rank()[..., 1]
    table = cpt_array(cpt)
    if set(table.shape) != {2}:
        raise InputError(f"expected a CPT with an axis of length 2 a cause, not {brief(cpt)}")
    return _axis_names(table.ndim, causes), checked_entries(table)


def cpt_array(cpt: Any) -> Array:
    """A user's table as an array, whose entries are not yet checked."""
    if column_names(cpt) is not None:
        raise InputError("expected a CPT with an axis for each cause, not a table of named columns")
    try:
        return np.asarray(cpt)
    except ValueError:
        raise InputError("the CPT's rows differ in length") from None


def _axis_names(axes: int, causes: Iterable[str] | None) -> tuple[str, ...]:
    names = numbered_causes(axes) if causes is None else in_order(causes, "the causes")
    if len(ordered_causes(names)) != axes:
        raise InputError(f"the CPT has {axes} axes, but there are {len(names)} causes")
    return names


def checked_entries(table: Array) -> Array:
    """A table of checked probabilities, as Fractions if they are exact and else as floats."""
    numeric = table.dtype.kind in "fiub"
    suspects = np.argwhere(~((table >= 0) & (table <= 1)) if numeric else np.ones(table.shape))
    checked = [
        checked_probability(table.item(*i), f"the CPT's entry {i.tolist()}") for i in suspects
    ]
    if all_exact(checked):
        return np.array([Fraction(each) for each in checked]).reshape(table.shape)
    return table.astype(float)
