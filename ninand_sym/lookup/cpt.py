"""A CPT as a table to print or write: a column for each cause, then the entry."""

from collections.abc import Callable, Iterator, Mapping
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ninand_sym.arrays import Array
from ninand_sym.errors import InputError, in_command, option
from ninand_sym.files.formats import CPT_FORMATS
from ninand_sym.files.write.columns import Batch, Column
from ninand_sym.files.write.numbers import readable
from ninand_sym.files.write.table import Table
from ninand_sym.model.evaluation import bit_rows, listed_chances
from ninand_sym.model.leak import Leak
from ninand_sym.model.model import (
    MAX_EXACT_TABLE_CAUSES,
    MAX_TABLE_CAUSES,
    Model,
    evaluator_of,
    input_values,
    structure_in,
)
from ninand_sym.model.rules import NUMBERS, slopes
from ninand_sym.model.structure import Active, Structure, Variables
from ninand_sym.model.variables import DEFAULT_STATES, Variable
from ninand_sym.symbolic import formulas
from ninand_sym.symbolic.parameters import Parameters, parameters_of
from ninand_sym.symbolic.symbols import latex_formula, symbol_name
from ninand_sym.symbolic.texts import text_writer
from ninand_sym.trees.causes import quote
from ninand_sym.trees.tree import Tree

_FLOAT_ROWS, _TEXT_ROWS = 1 << 16, 1 << 9  # in a batch


def cpt_table(
    subject: Tree | Model,
    active: Active = None,
    *,
    expand: bool = False,
    leak: Leak = None,
    sensitivity: bool = False,
    at_least: Any = None,
    values: Mapping[str, Any] | None = None,
    effect: Variable | str | None = None,
    variables: Variables = (),
) -> Table:
    """Give a CPT as a table to print or write, with a column of 0s and 1s or states for each cause.

    Parameters
    ----------
    subject : Tree or Model
        A model gives a column of probabilities, and a tree one of formulas. A graded effect has
        a column for each level.
    active : collection of str or mapping, optional
        Give only the row in which just these are active. That works for any number of causes.
    expand : bool, default False
        Multiply a tree's formulas out.
    leak : str, number, distribution or sympy.Symbol, optional
        With a tree, the cause that is always active, or the probability of a new one.
    sensitivity : bool, default False
        Add a column for each cause, with the entry's derivative in its probability.
    at_least : state, optional
        Give one column, for the effect's reaching this level.
    values : mapping, optional
        Numbers for some causes, as for `formula`. The others of a model are then symbols.
    effect, variables : optional
        With a tree, the graded effect and causes, as for `Model`.

    Returns
    -------
    Table

    Examples
    --------
    >>> cpt_table(Tree.parse("udm(a, b)"))
    a  b  formula
    0  0  0
    0  1  p_b
    1  0  p_a
    1  1  p_a*p_b
    """
    parameters = parameters_of(subject, leak, values, effect, variables)
    structure = parameters.structure
    by_state = at_least is None and not sensitivity and len(structure.effect.states) > 2
    asked = _Asked(None if by_state else structure.level(at_least), sensitivity, active is None)
    if not isinstance(subject, Model) or values is not None:
        return _table(structure, _formulas(parameters, asked, expand), active)
    if expand:
        raise InputError(f"{option('expand')} is for a tree's formulas, not for a model's numbers")
    return _table(structure, _numbers(subject, asked), active)


class _Asked(NamedTuple):
    level: int | None  # to reach, or None for a column for each of the effect's states
    sensitivity: bool
    whole: bool

    def names(self, structure: Structure, entry: str) -> list[str]:
        """The names of the columns that follow the causes'."""
        effect = structure.effect
        if self.level is None:
            return [f"{effect.name}={state}" for state in effect.states]
        if len(effect.states) > 2:
            entry = f"{effect.name}>={effect.order[self.level]}"
        return [entry, *(f"d/d{symbol_name(x)}" for x in structure.members if self.sensitivity)]


class _Entries(NamedTuple):
    """The columns that follow the causes', and the function from rows of ranks to their cells."""

    names: list[str]
    in_floats: bool
    cells: Callable[[Array], list[Any]]


def _one_row() -> str:
    """What to do if the whole table is too large. Other commands than cpt write one too."""
    how = "ninand cpt gives with --active" if in_command.get() else "active= gives"
    return f"ask for one row, which {how}"


def _numbers(model: Model, asked: _Asked) -> _Entries:
    structure, level = structure_in(model), asked.level
    if asked.whole:
        most = MAX_EXACT_TABLE_CAUSES if model.exact else MAX_TABLE_CAUSES
        levels = 2 if level else len(model.effect.states)
        most = formulas.MAX_FACTORED_CAUSES if asked.sensitivity else most
        structure.check_whole_table(most, levels, _one_row())

    def derivatives(ranks: dict[str, int]) -> list[Any]:
        found = slopes(model.tree, input_values(model, ranks, level or 1), NUMBERS)
        return [found.get(label, 0) * (1 if model.exact else 1.0) for label in structure.members]

    def cells(rows: Array) -> list[Any]:
        reached = evaluator_of(model).in_rows(rows)
        columns: list[Any] = (
            [reached[level - 1]] if level else [*listed_chances(model.effect, reached)]
        )
        if asked.sensitivity:
            columns += zip(*map(derivatives, _by_name(structure, rows)), strict=True)
        return [list(map(readable, column)) for column in columns] if model.exact else columns

    return _Entries(asked.names(structure, "probability"), not model.exact, cells)


def _formulas(parameters: Parameters, asked: _Asked, expand: bool) -> _Entries:
    structure, write = parameters.structure, text_writer(parameters, expand)
    levels = len(structure.effect.states)
    spans = [(asked.level, levels)] if asked.level else [(k, k + 1) for k in structure.effect.ranks]
    if asked.whole:
        formulas.check_formula_table(structure, expand, max(2, len(spans)), _one_row())

    def row_cells(ranks: dict[str, int]) -> list[str]:
        texts = [write(parameters.sides(ranks, span)) for span in spans]
        if asked.sensitivity:
            leaves = parameters.leaves(structure.active(ranks), spans[0][0])
            texts += formulas.entry_slopes(parameters, leaves, "text").values()
        return texts

    def cells(rows: Array) -> list[Any]:
        return list(zip(*map(row_cells, _by_name(structure, rows)), strict=True))

    return _Entries(asked.names(structure, "formula"), False, cells)


def _table(structure: Structure, entries: _Entries, active: Active) -> Table:
    (names, in_floats, cells), causes = entries, structure.causes
    taken = {name.casefold() for name in names}
    for cause in causes:
        if cause.strip().casefold() in taken:
            raise InputError(f"the cause {quote(cause)} is named like a column of ours: rename it")
    worded = {
        name: np.array(list(map(str, variable.order)), object)
        for name, variable in structure.declared.items()
        if variable.order != DEFAULT_STATES
    }
    columns = [
        Column(x, "text", typed=True) if x in worded else Column(x, "integer") for x in causes
    ]
    for name in names:
        columns.append(
            Column(name, "float") if in_floats else Column(name, "text", latex=latex_formula)
        )

    def batch(rows: Array) -> Batch:
        ranks = zip(causes, np.ascontiguousarray(rows.T), strict=True)
        return [*(worded[x][r].tolist() if x in worded else r for x, r in ranks), *cells(rows)]

    def batches() -> Iterator[Batch]:
        step = _FLOAT_ROWS if in_floats else _TEXT_ROWS
        for start in range(0, count, step):
            yield batch(_rank_rows(structure, start, min(start + step, count)))

    row_bytes = 2 * len(causes) + len(names) * (20 if in_floats else 10 * len(causes))
    if active is None:
        count = prod(structure.sizes(causes))
        return Table("cpt", tuple(columns), count, batches, row_bytes, CPT_FORMATS)
    chosen = structure.ranks(active)
    only = [batch(np.array([[chosen.get(name, 0) for name in causes]], np.int16))]
    return Table("cpt", tuple(columns), 1, lambda: only, row_bytes, CPT_FORMATS)


def _rank_rows(structure: Structure, start: int, stop: int) -> Array:
    """Some rows of the table, which runs through each cause's states as they are listed."""
    if not structure.declared:
        return bit_rows(start, stop, len(structure.causes)).view(np.uint8)
    places = np.unravel_index(np.arange(start, stop), structure.sizes(structure.causes))
    ranks = (np.array(structure.variable(name).ranks, np.int16) for name in structure.causes)
    return np.array([own[place] for own, place in zip(ranks, places, strict=True)]).T


def _by_name(structure: Structure, rows: Array) -> Iterator[dict[str, int]]:
    return (dict(zip(structure.causes, row, strict=True)) for row in rows.tolist())
