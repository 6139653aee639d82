"""The paper's Definition 1: whether sets of causes reinforce or undermine each other."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ninand_sym.arrays import Array
from ninand_sym.errors import InputError, brief, iterable, option, whole_number
from ninand_sym.model.cpts import given_cpt, given_table, is_cpd, is_tensor
from ninand_sym.model.evaluation import bit_rows
from ninand_sym.model.model import Model, evaluator_of
from ninand_sym.model.variables import States, Variable
from ninand_sym.trees.causes import ordered_causes, unknown_cause

MAX_SETS = 20

_TIE = 1e-12  # floats this close, relatively, count as equal
_BLOCK = 1 << 13


def interaction(
    cpt: Model | ArrayLike,
    sets: Iterable[Iterable[str] | str],
    *,
    causes: Iterable[str] | None = None,
    states: States | None = None,
) -> Literal["reinforce", "undermine", "neither"]:
    """Say how some sets of causes interact, while all other causes are inactive.

    A graded effect occurs if it is above its inactive level.

    Parameters
    ----------
    cpt : Model, TabularCPD, pyAgrum tensor or array
        An array is like `Model.cpt()`.
    sets : collection of collections of str
        From 2 to 20 disjoint sets of causes. A name alone is a set of one. A graded cause is in
        its highest state, unless its set is a mapping from causes to their states.
    causes : list of str, optional
        The names of an array's axes, in order. By default they are `c1` to `cn`.
    states : mapping of str to list, optional
        For a CPD or tensor, any variable's states from the inactive one up.

    Returns
    -------
    {"reinforce", "undermine", "neither"}
        The sets reinforce if all together are at least as effective as any fewer of them, and
        undermine if they are less effective than any fewer.

    Examples
    --------
    >>> interaction([[0, 0.8], [0.5, 0.6]], ["a", "b"], causes=["a", "b"])
    'neither'
    """
    variables, in_rows = _subject(cpt, causes, states)
    owners, ranks = _owners(sets, variables)
    count = int(owners.max())

    def values(start: int, stop: int) -> Any:
        return in_rows(bit_rows(start, stop, count + 1)[:, owners] * ranks)  # bit 0 is never set

    every = (1 << count) - 1
    (together,) = values(every, every + 1)
    tie = together * (1 + _TIE) if isinstance(together, float) else together
    stronger = sum(
        int((values(start, min(start + _BLOCK, every)) > tie).sum())
        for start in range(1, every, _BLOCK)
    )
    return "reinforce" if not stronger else "undermine" if stronger == every - 1 else "neither"


def _subject(
    cpt: Any, causes: Iterable[str] | None, states: States | None
) -> tuple[list[Variable], Callable[[Array], Any]]:
    """The causes, and the function from rows of their ranks to the effect's probabilities."""
    if states is not None and not (is_cpd(cpt) or is_tensor(cpt)):
        raise InputError(f"{option('states')} goes only with a TabularCPD or a tensor")
    if isinstance(cpt, Model):
        if causes is not None:
            raise InputError("a model has its own causes, so leave out causes=")
        variables = [cpt.variables[name] for name in cpt.causes]
        return variables, lambda rows: evaluator_of(cpt).in_rows(rows)[0]
    if is_cpd(cpt) or is_tensor(cpt):
        given = given_cpt(cpt, causes, states)
        variables, table = list(given.causes), given.by_rank()[..., 1:].sum(axis=-1)
    else:
        names, table = given_table(cpt, causes)
        variables = list(map(Variable, names))
    return variables, lambda rows: table[tuple(rows.T)]


def _owners(sets: Iterable[Any], variables: list[Variable]) -> tuple[Array, Array]:
    """For each cause the number of its set, from 1, or 0 if it is in none, and its rank there."""
    if not iterable(sets):
        raise InputError(f"expected a list of sets of causes, not {brief(sets)}")
    given = [[each] if isinstance(each, str) else each for each in sets]
    blocks = list(map(ordered_causes, given))
    whole_number(len(blocks), "the number of sets", 2, MAX_SETS)
    ordered_causes(name for block in blocks for name in block)
    places = {variable.name: place for place, variable in enumerate(variables)}
    owners, ranks = np.zeros((2, len(places)), np.int16)
    for number, (block, states) in enumerate(zip(blocks, given, strict=True), 1):
        for name in block:
            if name not in places:
                raise unknown_cause(name, tuple(places))
            variable = variables[places[name]]
            state = states[name] if isinstance(states, Mapping) else variable.order[-1]
            owners[places[name]], ranks[places[name]] = number, variable.rank(state)
    return owners, ranks
