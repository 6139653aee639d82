"""`Variable` and `Joint`: a cause or an effect with its states, and a group of causes."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np

from ninand_sym.errors import InputError, brief, did_you_mean, expect, in_order, iterable
from ninand_sym.trees.causes import MAX_CAUSES, ordered_causes, quote

DEFAULT_STATES = ("false", "true")
MAX_STATES = 1000

States: TypeAlias = Mapping[str, Sequence[Any]]
"""The names of some variables' states, each from the inactive one up."""


@dataclass(frozen=True, init=False, repr=False)
class Variable:
    """A cause or an effect, with its states. It is immutable and hashable.

    Parameters
    ----------
    name : str
        The variable's name.
    states : list, default ("false", "true")
        From 2 to 1,000 states, as the variable's network or file lists them. A distribution, and
        an axis of a table, follow this list.
    order : list, optional
        The same states from the inactive one up, `states` by default.

    Attributes
    ----------
    name : str
    states, order : tuple

    Examples
    --------
    >>> smoking = Variable("smoking", ["yes", "no"], order=["no", "yes"])
    >>> smoking.inactive, smoking.rank("yes")
    ('no', 1)
    """

    name: str
    states: tuple[Any, ...]
    order: tuple[Any, ...]

    def __init__(
        self, name: str, states: Iterable[Any] = DEFAULT_STATES, order: Iterable[Any] | None = None
    ) -> None:
        expect(name, str, "text as a variable's name")
        listed = _distinct(states, name)
        if not 2 <= len(listed) <= MAX_STATES:
            raise InputError(
                f"{quote(name)} needs from 2 to {MAX_STATES:,} states, not {brief(list(listed))}"
            )
        spelled = {str(state): state for state in listed}
        rising = list(spelled) if order is None else list(map(str, _distinct(order, name)))
        if unknown := [text for text in rising if text not in spelled]:
            raise _unknown_state(unknown[0], name, listed)
        if missing := spelled.keys() - rising:
            raise InputError(f"the order of {quote(name)} lacks the state {brief(min(missing))}")
        vars(self).update(name=str(name), states=listed, order=tuple(map(spelled.get, rising)))

    @property
    def inactive(self) -> Any:
        """The state in which a cause does nothing, or the effect's lowest level."""
        return self.order[0]

    @cached_property
    def ranks(self) -> tuple[int, ...]:
        """The place in `order` of each of `states`."""
        return tuple(map(self.order.index, self.states))

    @cached_property
    def numbers(self) -> tuple[int, ...]:
        """What stands for each of `order` in an array of cases: 0 for inactive, then 1, 2, ...

        A state that is itself a whole number, true or false stands for itself.
        """
        numbers = [-1]
        for text in (str(state).lower().removesuffix(".0") for state in self.order):
            if text in DEFAULT_STATES:
                numbers.append(DEFAULT_STATES.index(text))
            else:
                is_whole = text.removeprefix("-").isdecimal() and len(text) < 10
                numbers.append(int(text) if is_whole else numbers[-1] + 1)
        distinct = len(set(numbers[1:])) == len(self.order)
        return tuple(numbers[1:] if distinct else range(len(self.order)))

    def rank(self, state: Any) -> int:
        """Give a state's place in `order`, which is 0 for the inactive one.

        Parameters
        ----------
        state : object
            One of `states`, its text, or its number in `numbers`.

        Returns
        -------
        int

        Examples
        --------
        >>> Variable("pain", ["severe", "none"], order=["none", "severe"]).rank("severe")
        1
        """
        if not isinstance(state, Hashable) or state not in self._spellings:
            raise _unknown_state(state, self.name, self.states)
        return self._spellings[state]

    @cached_property
    def _spellings(self) -> dict[Any, int]:
        spellings = (self.numbers, map(str, self.order), self.order)
        return {state: rank for each in spellings for rank, state in enumerate(each)}

    def __repr__(self) -> str:
        order = "" if self.order == self.states else f", order={list(self.order)}"
        return f"Variable({self.name!r}, {list(self.states)}{order})"


@lru_cache(maxsize=MAX_CAUSES)
def plain_variable(name: str) -> Variable:
    """The variable of a cause that was given none."""
    return Variable(name)


def _distinct(states: Iterable[Any], name: str) -> tuple[Any, ...]:
    """A user's states, which must differ both as values and as text."""
    given = in_order(states, f"the states of {quote(name)}")
    plain = tuple(state.item() if isinstance(state, np.generic) else state for state in given)
    seen: set[Any] = set()
    for state in plain:
        if not isinstance(state, Hashable) or state != state:
            raise InputError(f"{brief(state)} cannot be a state of {quote(name)}")
        if state in seen or str(state) in seen:
            raise InputError(f"the state {brief(state)} of {quote(name)} is repeated")
        seen |= {state, str(state)}
    return plain


def _unknown_state(state: Any, name: str, states: Sequence[Any]) -> InputError:
    hint = did_you_mean(state, states)
    return InputError(
        f"{quote(name)} has no state {brief(state)}, only {brief(list(states))}{hint}"
    )


def stray_variable(name: object, names: Sequence[Any]) -> InputError:
    """The error for states that are given for none of these variables."""
    hint = did_you_mean(name, names)
    return InputError(f"{brief(name)} is not one of the variables {brief(list(names))}{hint}")


def checked_states(states: States, names: Sequence[Any]) -> dict[str, list[Any]]:
    """Check a user's states, from the inactive one up, for some of these variables."""
    expect(states, Mapping, "states that map a variable to its (inactive, active) names")
    for name in states:
        if name not in names:
            raise stray_variable(name, names)
    return {name: list(Variable(str(name), given).states) for name, given in states.items()}


@dataclass(frozen=True, init=False, repr=False)
class Joint:
    """Causes that act as one input of a tree, with a probability for each of their combinations.

    Parameters
    ----------
    causes : list of str
        The members, which become causes of the model.
    probabilities : mapping of tuple to number or distribution
        An entry for each combination in which a member is active. A combination is a state for
        each member or, if all have two states, the names of the active ones. With an entry for
        `()` as well, the group holds the model's leak.

    Attributes
    ----------
    causes : tuple of str
    probabilities : mapping

    Examples
    --------
    >>> Joint(["a", "b"], {("a",): 0.05, ("b",): 0.05, ("a", "b"): 0.9}).causes
    ('a', 'b')
    """

    causes: tuple[str, ...]
    _entries: dict[tuple[Any, ...], Any]

    def __init__(self, causes: Iterable[str], probabilities: Mapping[Any, Any]) -> None:
        names = in_order(causes, "the joint causes")
        ordered_causes(names)
        expect(probabilities, Mapping, "a mapping from each combination to its probability")
        entries: dict[tuple[Any, ...], Any] = {}
        for key, entry in probabilities.items():
            if (combination := tuple(key) if iterable(key) else (key,)) in entries:
                raise InputError(f"the combination {brief(combination)} is repeated")
            is_list = iterable(entry) and not isinstance(entry, (Mapping, set))
            entries[combination] = tuple(entry) if is_list else entry
        vars(self).update(causes=names, _entries=entries)

    @property
    def probabilities(self) -> Mapping[tuple[Any, ...], Any]:
        """The probability or distribution of each combination."""
        return MappingProxyType(self._entries)

    def __hash__(self) -> int:
        return hash((self.causes, frozenset(self._entries.items())))

    def __repr__(self) -> str:
        return f"Joint({list(self.causes)}, {self._entries})"
