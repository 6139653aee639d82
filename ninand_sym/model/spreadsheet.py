"""A model's numbers as a spreadsheet, with a row for each state of each cause."""

import csv
import re
from typing import Any, NamedTuple

from ninand_sym.errors import InputError, brief
from ninand_sym.files.guard import FilePath
from ninand_sym.files.read.cells import CellError, exact_probability, is_missing, state_key
from ninand_sym.files.read.headers import folded, names_remarks
from ninand_sym.files.read.sheet import Sheet, SheetColumn
from ninand_sym.files.read.sources import Frame, read_table
from ninand_sym.model.cpts import evident_order
from ninand_sym.model.distributions import checked_distribution
from ninand_sym.model.model import Model
from ninand_sym.model.structure import DEFAULT_EFFECT
from ninand_sym.model.variables import Joint, Variable
from ninand_sym.trees.causes import quote, unknown_cause
from ninand_sym.trees.tree import Tree, expect_tree

_LEAK_STATE = "always"
_COMBINATION = re.compile(r"\{.*\}")
_MEMBER = re.compile(r"(.*?)\s*(?:(?<![<>])=\s*(.*))?")  # age>=50 is a name, and dose=low a state


class _Row(NamedTuple):
    place: int
    state: str
    chances: list[Any] | None  # by the effect's listed states, or None if the cells are empty


def read_model(
    path: FilePath | Frame, tree: Tree, *, exact: bool = False, sheet: str | None = None
) -> Model:
    """Read a tree's numbers from a table with a row for each state of each cause.

    Parameters
    ----------
    path : str, path or data frame
        The columns are `cause`, `state`, and either `probability` or one for each level, such as
        `pain=mild`. A cause's inactive state has no numbers. The leak has the state `always`, and
        joins at a `rif` output gate unless it is in the tree. A group of joint causes has a row for
        each combination, as in `{a, dose=low}`. A member with states of its own lists them in rows
        with no numbers.
    tree : Tree
        How the causes interact.
    exact : bool, default False
        Read the numbers as fractions.
    sheet : str, optional
        Which sheet of a workbook to read.

    Returns
    -------
    Model

    Examples
    --------
    >>> import pyarrow as pa
    >>> rows = {"cause": ["dose"] * 3, "state": [0, 10, 20], "probability": [None, 0.25, 0.5]}
    >>> read_model(pa.table(rows), Tree.parse("dose")).cpt()
    array([0.  , 0.25, 0.5 ])
    """
    expect_tree(tree)
    table = read_table(path, ("cause", "state", "probability"), sheet=sheet)
    effect, levels = _effect(table)
    given: dict[str, Any] = {}
    by_cause = _rows_by_cause(table, effect, levels, exact)
    groups = {
        name: {row.place: _combination(table, row) for row in rows}
        for name, rows in by_cause.items()
        if any(_COMBINATION.fullmatch(row.state) for row in rows)
    }
    members: dict[str, set[str | None]] = {}
    for active in (active for group in groups.values() for active in group.values()):
        for name, state in active.items():
            members.setdefault(name, set()).add(state)
    listed = {
        name: _member(table, name, by_cause.pop(name), members[name])
        for name in list(by_cause)
        if name in members and name not in groups
    }
    variables, leak = list(listed.values()), None
    for name, rows in by_cause.items():
        if len(rows) == 1 and folded(rows[0].state) == _LEAK_STATE:
            if leak is not None:
                raise table.error(f"{quote(leak)} is already the leak", rows[0].place)
            leak, tree = name, tree if name in tree.labels else Tree("rif", [tree, name])
        elif name not in tree.labels:
            hint = f" (a leak has the state {_LEAK_STATE!r})"
            raise table.error(f"{unknown_cause(name, tree.causes)}{hint}", rows[0].place)
        if name in groups:
            given[name] = _joint(table, rows, groups[name], listed)
        elif name == leak or [row.state for row in rows] == [""]:
            if rows[0].chances is None:
                raise table.error(f"{quote(name)} has no probability", rows[0].place)
            given[name] = rows[0].chances
        else:
            variables.append(variable := _variable(table, name, rows, effect))
            given[name] = {r.state: r.chances for r in rows if r.state != variable.inactive}
    try:
        return Model(tree, given, leak, effect=effect, variables=variables)
    except InputError as error:
        raise table.error(str(error)) from None


def _effect(table: Sheet) -> tuple[Variable, list[SheetColumn]]:
    """The effect, and the columns of its states, or the one of its probability."""
    own = (table["cause"], table.get("state"))
    levels = [
        column for column in table.columns if column not in own and not names_remarks(column.name)
    ]
    if len(levels) == 1 and "probability" in table:
        return DEFAULT_EFFECT, levels
    parts = [column.name.partition("=") for column in levels]
    names = {name.strip() if equals else DEFAULT_EFFECT.name for name, equals, _ in parts}
    if len(levels) < 2 or len(names) > 1 or "probability" in table:
        raise table.error(
            "after cause and state, expected only a column probability or one for each level, "
            f"such as pain=none and pain=mild, not {brief([column.name for column in levels])}"
        )
    states = [state.strip() if equals else name for name, equals, state in parts]
    return Variable(names.pop(), states, evident_order(states)), levels


def _rows_by_cause(
    table: Sheet, effect: Variable, levels: list[SheetColumn], exact: bool
) -> dict[str, list[_Row]]:
    """The rows of each cause. An empty cell for the cause stands for the one above it."""

    def chance(column: SheetColumn, place: int) -> Any:
        try:
            value = exact_probability(text := column.text(place))
        except CellError as error:
            raise column.error(
                f"{brief(text) if text else 'an empty cell'} {error}", place
            ) from None
        return value if exact else float(value)

    states = table["state"].texts() if "state" in table else [""] * len(table)
    found: dict[str, list[_Row]] = {}
    name = ""
    for place, (typed, state) in enumerate(zip(table["cause"].texts(), states, strict=True)):
        if not (name := typed or name):
            raise table["cause"].error("the cause has no name", place)
        chances = None
        if not all(is_missing(column.text(place)) for column in levels):
            chances = [chance(column, place) for column in levels]
            chances = chances if len(chances) > 1 else [1 - chances[0], *chances]
            try:
                checked_distribution(chances, effect, f"the distribution of {name} {state}".strip())
            except InputError as error:
                raise table.error(str(error), place) from None
        state = "" if is_missing(state) and chances else state
        if state in (row.state for row in found.setdefault(name, [])):
            raise table.error(f"the state {brief(state)} of {quote(name)} is repeated", place)
        found[name].append(_Row(place, state, chances))
    return found


def _variable(table: Sheet, name: str, rows: list[_Row], effect: Variable) -> Variable:
    """A cause's variable. Its inactive state has no numbers, or else does nothing."""
    states, lowest = [row.state for row in rows], effect.ranks.index(0)
    if "" in states:
        raise table.error(f"a state of {quote(name)} has no name", rows[states.index("")].place)
    idle = [row for row in rows if row.chances is None]
    idle = idle or [row for row in rows if row.chances and row.chances[lowest] == 1]
    if len(idle) != 1 or len(rows) < 2:
        raise table.error(
            f"{quote(name)} needs one row with no numbers, for its inactive state, and numbers for "
            f"the others: of {brief(states)}, {len(idle)} look inactive",
            (idle or rows)[-1].place,
        )
    rising = evident_order(states) or states
    rising = rising[::-1] if rising[-1] == idle[0].state else rising
    return Variable(name, states, sorted(rising, key=lambda state: state != idle[0].state))


def _combination(table: Sheet, row: _Row) -> dict[str, str | None]:
    """The members that a row of a group names, each with its state if it gives one."""
    if not _COMBINATION.fullmatch(row.state):
        if row.chances is None:  # the row for the inactive state, as other causes have it
            return {}
        raise table.error(
            f"the rest of this group has braces: write {{{row.state}}} for {brief(row.state)}",
            row.place,
        )
    items = filter(str.strip, next(csv.reader([row.state[1:-1]], skipinitialspace=True), []))
    pairs = [(match[1], match[2]) for item in items if (match := _MEMBER.fullmatch(item.strip()))]
    if len(active := dict(pairs)) < len(pairs):
        raise table.error(f"{row.state} names a cause twice", row.place)
    return active


def _member(table: Sheet, name: str, rows: list[_Row], named: set[str | None]) -> Variable:
    """The variable of a group's member, whose rows only list its states.

    Unless their order is evident, the inactive one is the first that no combination has `named`.
    """
    states = [row.state for row in rows]
    if len(rows) < 2 or "" in states or any(row.chances for row in rows):
        raise table.error(
            f"{quote(name)} is in a group, which has its numbers: give it no rows, or one with no "
            "numbers for each of its states",
            rows[0].place,
        )
    if (order := evident_order(states)) is None:
        if None in named:
            raise table.error(
                f"it is not evident which state of {quote(name)} is active: name it in each "
                f"combination, as in {{{name}={states[-1]}}}",
                rows[0].place,
            )
        keys = {state_key(state) for state in named if state is not None}
        inactive = next((state for state in states if state_key(state) not in keys), states[0])
        order = sorted(states, key=lambda state: state != inactive)
    return Variable(name, states, order)


def _joint(
    table: Sheet,
    rows: list[_Row],
    named: dict[int, dict[str, str | None]],
    listed: dict[str, Variable],
) -> Joint:
    """A group of joint causes. A member that a row does not name is inactive there."""
    names = list(dict.fromkeys(name for active in named.values() for name in active))
    if not names:
        raise table.error("a group needs a row that names a cause, as in {a, b}", rows[0].place)
    entries: dict[tuple[str, ...], Any] = {}
    for row in rows:
        try:
            key = tuple(_state(name, named[row.place], listed.get(name)) for name in names)
        except InputError as error:
            raise table.error(str(error), row.place) from None
        key = key if named[row.place] else ()
        if key in entries:
            raise table.error(f"the combination {row.state} is repeated", row.place)
        if row.chances is not None:
            entries[key] = row.chances
    return Joint(names, entries)


def _state(name: str, active: dict[str, str | None], listed: Variable | None) -> Any:
    """A member's state in a combination. Only one with two states can go by its name alone."""
    variable = listed or Variable(name)
    if name not in active:
        return variable.inactive
    if active[name] is None and len(variable.states) > 2:
        raise InputError(f"{quote(name)} needs a state, as in {name}={variable.order[-1]}")
    if active[name] is not None and listed is None:
        raise InputError(f"list the states of {quote(name)}, in rows of its own with no numbers")
    return variable.order[1 if active[name] is None else variable.rank(active[name])]
