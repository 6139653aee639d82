"""The leak: a cause of the tree that is always active, and so has no axis in a table."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any, TypeAlias

from ninand_sym.errors import InputError, brief
from ninand_sym.model.probabilities import Number
from ninand_sym.model.variables import Joint
from ninand_sym.trees.causes import unknown_cause
from ninand_sym.trees.tree import Tree, expect_tree

Leak: TypeAlias = str | Number | Iterable[Number] | None
"""A leak as users give it: a cause of the tree, or the probability of a new one."""


def placed_leak(
    tree: Tree, leak: Any, given: Mapping[str, Any]
) -> tuple[Tree, str | None, dict[str, Any]]:
    """A user's tree with its leak, the leak's label, and the entries with a new leak's among them.

    >>> placed_leak(Tree.parse("a"), 0.2, {"a": 0.5})
    (Tree.parse('rif(a,leak)'), 'leak', {'a': 0.5, 'leak': 0.2})
    """
    expect_tree(tree)
    entries = dict(given)
    joints = {label: each for label, each in entries.items() if isinstance(each, Joint)}
    if leak is None:
        return tree, next((x for x in joints if () in joints[x].probabilities), None), entries
    if isinstance(leak, str):
        for label, joint in joints.items():
            if leak in joint.causes and leak not in tree.labels:
                return tree, label, entries | {label: _without(leak, joint)}
        if leak not in tree.labels:
            raise InputError(
                f"the leak {unknown_cause(leak, tree.causes)}: name one, or give the probability "
                "of a new one"
            )
        return tree, leak, entries
    name = leak_name([*tree.labels, *(cause for each in joints.values() for cause in each.causes)])
    if name in entries:
        raise unknown_cause(name, tree.causes)
    return Tree("rif", [tree, name]), name, entries | {name: leak}


def _without(leak: str, joint: Joint) -> Joint:
    """A group that names the leak as a member, as the group of the others that is always active."""
    for key in joint.probabilities:
        if leak not in key:
            raise InputError(f"the combination {brief(key)} lacks the leak, which is always active")

    def others(names: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(name for name in names if name != leak)

    return Joint(others(joint.causes), {others(key): p for key, p in joint.probabilities.items()})


def leak_name(causes: Iterable[str]) -> str:
    """A name for a new leaky cause, which none of these has in any letter case.

    >>> leak_name(["a"]), leak_name(["a", "Leak"])
    ('leak', 'leak2')
    """
    taken = {name.casefold() for name in causes}
    names = (f"leak{number if number > 1 else ''}" for number in count(1))
    return next(name for name in names if name not in taken)
