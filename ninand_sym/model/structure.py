"""All of a model but its numbers: the tree, the leak, the variables and the joint causes.

An *input* is a label of the tree. Its *members* are the causes behind it: itself, a group, or none
for a plain leak. Its *combinations* are their ranks, with the last member fastest, and are numbered
from 0. In combination 0 the input is inactive, unless it is the leak.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import compress, product
from math import prod
from operator import getitem
from typing import Any, NamedTuple, TypeAlias

from ninand_sym.errors import InputError, brief, expect, in_order, iterable
from ninand_sym.model.variables import DEFAULT_STATES, Variable, plain_variable
from ninand_sym.trees.causes import ordered_causes, quote, unknown_cause
from ninand_sym.trees.tree import Tree

DEFAULT_EFFECT = Variable("e")

Active: TypeAlias = Iterable[str] | Mapping[str, Any] | None
"""Some causes' states as users give them. A name alone is a cause in its highest state."""

Variables: TypeAlias = Iterable[Variable] | Mapping[str, Variable]


class Structure(NamedTuple):
    """A tree, and what its labels stand for."""

    tree: Tree
    leak: str | None  # the input that is always active
    effect: Variable
    members: Mapping[str, tuple[str, ...]]  # of each input; both are in natural order
    causes: tuple[str, ...]
    others: tuple[str, ...]  # the inputs that are not single causes: the groups and the leak
    declared: Mapping[str, Variable]  # the causes that were given a variable

    def variable(self, cause: str) -> Variable:
        """A cause's variable, which has the default states unless it was given one."""
        return self.declared.get(cause) or plain_variable(cause)

    def order(self, cause: str) -> tuple[Any, ...]:
        """A cause's states, from the inactive one up."""
        return self.declared[cause].order if cause in self.declared else DEFAULT_STATES

    def sizes(self, causes: Iterable[str]) -> list[int]:
        """How many states each of these causes has."""
        return [len(self.order(name)) for name in causes]

    def is_joint(self, label: str) -> bool:
        """Whether an input is a group of causes."""
        return self.members[label] not in ((), (label,))

    def number(self, label: str, ranks: Mapping[str, Any]) -> Any:
        """The number of an input's combination, from its members' ranks or arrays of them."""
        number = 0
        for name in self.members[label]:
            number = number * len(self.order(name)) + ranks.get(name, 0)
        return number

    def first(self, label: str) -> int:
        """The number of the first combination in which an input is active."""
        return int(label != self.leak)

    def keys(self, label: str) -> Iterator[tuple[Any, ...]]:
        """An input's combinations as users write them, in the order of their numbers."""
        members = self.members[label]
        if not self.is_joint(label):
            return product(*map(self.order, members))
        return self.spelled(members, product(*map(range, self.sizes(members))))

    def spelled(
        self, causes: Sequence[str], rows: Iterable[Sequence[int]]
    ) -> Iterator[tuple[Any, ...]]:
        """Rows of ranks as the names of the active causes or, if one is graded, as states."""
        orders = list(map(self.order, causes))
        if all(len(order) == 2 for order in orders):
            return (tuple(compress(causes, row)) for row in rows)
        return (tuple(map(getitem, orders, row)) for row in rows)

    def ranks(self, active: Active) -> dict[str, int]:
        """Check a user's active causes or states. By default each is in its highest state."""
        if active is None:
            active = self.causes
        elif not isinstance(active, (list, tuple)) and not iterable(active):
            raise InputError(f"expected a list of the active causes, not {brief(active)}")
        states: Any = active if hasattr(active, "keys") else None
        known = set(self.causes)
        ranks: dict[str, int] = {}
        for name in active if states is None else list(states.keys()):
            if isinstance(name, tuple) and len(name) == 2 and isinstance(name[0], str):
                ranks |= self.ranks(dict([name]))  # as an interview or a report gives it
            elif not isinstance(name, str) or name not in known:
                if states is not None or name != self.leak or self.is_joint(name):
                    raise unknown_cause(name, self.causes)
            elif states is not None:
                ranks[name] = self.variable(name).rank(states[name])
            else:
                ranks[name] = len(self.order(name)) - 1 if name in self.declared else 1
        return ranks

    def active(self, ranks: Mapping[str, int]) -> dict[str, int]:
        """The inputs that are active at these ranks, each with the number of its combination."""
        active = {name: rank for name, rank in ranks.items() if rank and name in self.members}
        for label in self.others:
            if (number := self.number(label, ranks)) or label == self.leak:
                active[label] = number
        return active

    def level(self, at_least: Any) -> int:
        """Check the level that a user asks for, by default the first above the inactive one."""
        if at_least is None:
            return 1
        if not (level := self.effect.rank(at_least)):
            raise InputError(
                f"{quote(self.effect.name)} is always at least {brief(at_least)}, "
                "its inactive state: give a higher one"
            )
        return level

    def renamed(self, effect: Variable | str | None, variables: Variables) -> "Structure":
        """The structure with some variables replaced by others of as many states."""
        if isinstance(effect, str):
            effect = Variable(effect, self.effect.states, self.effect.order)
        effect = _checked_effect(self.effect if effect is None else effect, self.causes)
        given = _declared(variables, self.causes)
        sizes = self.sizes(given)
        for new, size in zip(
            (effect, *given.values()), (len(self.effect.order), *sizes), strict=True
        ):
            if len(new.states) != size:
                raise InputError(f"{quote(new.name)} needs {size} states, not {brief(new.states)}")
        declared = given if len(given) == len(self.causes) else {**self.declared, **given}
        return self._replace(effect=effect, declared=declared)

    def check_whole_table(self, most: int, levels: int, remedy: str) -> None:
        """Refuse a whole table with more cells than `most` binary causes and 2 levels give."""
        sizes = Counter(self.sizes(self.causes))
        if levels * prod(size**count for size, count in sizes.items()) > 2 << most:
            rows = " * ".join(f"{size}^{count}" for size, count in sorted(sizes.items()))
            raise InputError(
                f"the whole table of {quote(self.effect.name)} has {rows} rows of {levels} cells, "
                f"and the limit for it is {most} causes of two states, or {2 << most:,} cells: "
                + remedy
            )


def structure_of(
    tree: Tree,
    leak: str | None,
    effect: Variable | str | None = None,
    variables: Variables = (),
    groups: Mapping[str, Sequence[str]] | None = None,
) -> Structure:
    """Check a user's effect, variables and groups against a tree that has its leak."""
    members: dict[str, tuple[str, ...]]
    members = {label: () if label == leak else (label,) for label in tree.causes}
    causes = tuple(filter(members.get, members))
    if groups:
        _check_groups(groups, tree)
        members |= {label: ordered_causes(group) for label, group in groups.items()}
        causes = ordered_causes(name for group in members.values() for name in group)
    effect = DEFAULT_EFFECT if effect is None else _checked_effect(effect, causes)
    others = tuple(label for label, group in members.items() if group != (label,))
    return Structure(tree, leak, effect, members, causes, others, _declared(variables, causes))


def _checked_effect(effect: Variable | str, causes: tuple[str, ...]) -> Variable:
    """A cause may be named `e`, until an export needs a name for the effect."""
    effect = Variable(effect) if isinstance(effect, str) else effect
    expect(effect, Variable, "a Variable as the effect")
    if effect.name in causes and effect.name != DEFAULT_EFFECT.name:
        raise InputError(
            f"the cause {quote(effect.name)} has the effect's name: rename one of them"
        )
    return effect


def _check_groups(groups: Mapping[str, Sequence[str]], tree: Tree) -> None:
    places = dict.fromkeys(tree.labels, "the tree")
    for label, group in groups.items():
        if label not in tree.labels:
            raise unknown_cause(label, tree.causes)
        for name in group:
            if name in places:
                both = f"{places[name]} and the group {quote(label)}"
                raise InputError(f"the cause {quote(name)} is in both {both}")
            places[name] = f"the group {quote(label)}"


def _declared(variables: Variables, causes: tuple[str, ...]) -> dict[str, Variable]:
    declared: dict[str, Variable] = {}
    if variables == ():
        return declared
    listed = variables.values() if isinstance(variables, Mapping) else variables
    for variable in in_order(listed, "the causes' variables"):
        expect(variable, Variable, "a Variable for a cause")
        if variable.name not in causes:
            raise InputError(f"the variable {unknown_cause(variable.name, causes)}")
        if variable.name in declared:
            raise InputError(f"the variable {quote(variable.name)} is repeated")
        declared[variable.name] = variable
    return declared


def usual_effect_name(causes: Container[str]) -> str:
    """The name of an effect that was given none: `e`, unless a cause has that."""
    return "effect" if DEFAULT_EFFECT.name in causes else DEFAULT_EFFECT.name
