"""XDSL, the format of GeNIe and SMILE. The readers of pgmpy and pyAgrum take only its `cpt` nodes.

In a table a node's own state changes fastest, and then its last parent. A `noisymax` lists its
states from the strongest to the inactive one. Its `strengths` has each parent's state numbers in
the order of its columns, with the inactive one last. Its `parameters` has a distribution for each
column, and then the leak's. SMILE's header for `DSL_noisyMAX` agrees: a strength gives a state's
number, and a column is what that cause does alone, without the leak.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import islice
from math import prod
from typing import Any, TypeGuard
from xml.etree.ElementTree import Element

import numpy as np

from ninand_sym.errors import InputError, brief
from ninand_sym.files.guard import explained
from ninand_sym.model.model import Model, chances_in, structure_in
from ninand_sym.model.variables import Variable
from ninand_sym.networks.gates import Factor, hidden_stem, node_factors
from ninand_sym.networks.nodes import AnyNode, Node, Nodes, parents_first
from ninand_sym.networks.parsing import (
    add_element,
    declare,
    numbers_in,
    spelled,
    variables_named,
    xml_text,
)
from ninand_sym.trees.causes import quote
from ninand_sym.trees.tree import Tree

_KINDS = ("cpt", "deterministic", "noisymax")


def xdsl_nodes(root: Element) -> list[AnyNode]:
    """The nodes in a document."""
    if root.find("dynamic") is not None:
        raise InputError("it is a dynamic network: unroll it in GeNIe first")
    variables: dict[str, Variable] = {}
    for element in (elements := root.findall("nodes/*")):
        name = element.get("id", "")
        if element.tag not in _KINDS:
            raise InputError(
                f"{quote(name)} is a {brief(element.tag)} node, and only {', '.join(_KINDS)} "
                "nodes are read"
            )
        states = [state.get("id", "") for state in element.findall("state")]
        declare(
            variables, Variable(name, states, states[::-1] if element.tag == "noisymax" else None)
        )
    notes = {each.get("id"): each.findtext("comment", "") for each in root.iter("node")}
    return [_node(each, variables, notes.get(each.get("id"), "")) for each in elements]


def _node(element: Element, variables: Mapping[str, Variable], note: str) -> AnyNode:
    name, given = element.get("id", ""), element.findtext("parents", "").split()
    variable, *parents = variables_named([name, *given], variables)
    shape = [len(each.states) for each in (*parents, variable)]
    if element.tag == "noisymax":
        with explained(f"in the noisymax {quote(name)}"):
            return _noisy_max(element, variable, parents)
    if element.tag == "cpt":
        table = numbers_in(element.findtext("probabilities", ""), name, shape)
        return Node(variable, table, given, note=note)
    results = element.findtext("resultingstates", "").split()
    if unknown := set(results) - set(variable.states):
        raise InputError(f"{quote(name)} results in {brief(min(unknown))}, which is not its state")
    if len(results) != prod(shape[:-1]):
        raise InputError(f"{quote(name)} has {len(results):,} results, not {prod(shape[:-1]):,}")
    table = np.eye(shape[-1])[list(map(variable.states.index, results))]
    return Node(variable, table.reshape(shape), given, note=note)


def _noisy_max(element: Element, effect: Variable, parents: list[Variable]) -> Model:
    columns = sum(len(each.states) for each in parents)
    shape = (columns + 1, len(effect.states))
    rows = iter(numbers_in(element.findtext("parameters", ""), effect.name, shape).tolist())
    if len(strengths := element.findtext("strengths", "").split()) != columns:
        raise InputError(f"there are {len(strengths)} strengths, not {columns}")
    probabilities: dict[str, Any] = {}
    causes, numbers = [], iter(strengths)
    for parent in parents:
        own = list(islice(numbers, len(parent.states)))
        if set(own) != set(map(str, range(len(own)))):
            raise InputError(f"the strengths {' '.join(own)} do not order {quote(parent.name)}")
        states = [parent.states[int(number)] for number in own]
        probabilities[parent.name] = {state: next(rows) for state in states}
        causes.append(Variable(parent.name, parent.states, states[::-1]))
    leak = next(rows)
    if not parents:
        return Model(Tree.parse("leak"), {"leak": leak}, "leak", effect=effect)
    tree = Tree("rif", [parent.name for parent in parents])
    return Model(
        tree, probabilities, leak if any(leak[:-1]) else None, effect=effect, variables=causes
    )


def is_noisy_max(node: AnyNode) -> TypeGuard[Model]:
    """Whether a node is one dual gate of single causes, and perhaps a leak."""
    if not isinstance(node, Model) or node.tree.gate != "rif" or node.tree.depth > 1:
        return False
    return not any(map(structure_in(node).is_joint, node.tree.labels))


def xdsl_text(nodes: Nodes, gates: bool | None, noisymax: bool) -> str:
    """A file's text, with every digit. SMILE needs each node after its parents."""
    root = Element("smile", version="1.0", id="MyNetwork", numsamples="10000")
    listing = add_element(root, "nodes")
    genie = add_element(
        add_element(root, "extensions"), "genie", version="1.0", app="ninand-sym", name="MyNetwork"
    )
    noisy = {name: node for name, node in nodes.items() if noisymax and is_noisy_max(node)}
    # Where each state of a variable, as it is written, stands in its own list.
    written = {name: np.argsort(node.effect.ranks)[::-1] for name, node in noisy.items()}
    stem, depths, widths = hidden_stem(nodes), dict[str, int](), Counter[int]()

    def place(name: str, parents: Any, note: str) -> None:
        depth = depths[name] = 1 + max(map(depths.__getitem__, parents), default=-1)
        x, y = 20 + 100 * widths[depth], 20 + 140 * depth
        widths[depth] += 1
        _add_icon(genie, name, x, y, note)

    for name in parents_first(nodes):
        if name in noisy:
            _add_noisy_max(listing, noisy[name], written)
            place(name, noisy[name].causes, "")
            continue
        for factor in node_factors(nodes[name], stem, gates):
            _add_table(listing, factor, written)
            place(factor.name, factor.parents, factor.note)
    return xml_text(root)


def _add_node(listing: Element, tag: str, name: str, states: Any, parents: Any) -> Element:
    element = add_element(listing, tag, id=name)
    for state in states:
        add_element(element, "state", id=str(state))
    if parents:
        add_element(element, "parents", " ".join(parents))
    return element


def _add_table(listing: Element, factor: Factor, written: Mapping[str, Any]) -> None:
    table = factor.table
    for axis, parent in enumerate(factor.parents):
        if parent in written:
            table = table.take(written[parent], axis)
    element = _add_node(listing, "cpt", factor.name, factor.states, factor.parents)
    add_element(element, "probabilities", spelled(table))


def _add_noisy_max(listing: Element, model: Model, written: Mapping[str, Any]) -> None:
    effect, chances = model.effect, chances_in(model)
    nothing = (0,) * (len(effect.states) - 1) + (1,)
    strengths, rows = [], []
    for name, cause in model.variables.items():
        ranks = np.take(cause.ranks, written[name]) if name in written else cause.ranks
        strengths += np.argsort(ranks)[::-1].tolist()
        rows += [*chances[name][::-1], nothing]
    rows.append(nothing if model.leak is None else chances[model.leak][0])
    element = _add_node(listing, "noisymax", effect.name, effect.order[::-1], model.variables)
    add_element(element, "strengths", " ".join(map(str, strengths)))
    strongest_first = [(*row[-2::-1], row[-1]) for row in rows]
    add_element(element, "parameters", spelled(np.array(strongest_first, float)))


def _add_icon(genie: Element, name: str, x: int, y: int, note: str) -> None:
    icon = add_element(genie, "node", id=name)
    add_element(icon, "name", name)
    add_element(icon, "interior", color="e5f6f7")
    add_element(icon, "outline", color="000080")
    add_element(icon, "font", color="000000", name="Arial", size="8")
    add_element(icon, "position", f"{x} {y} {x + 72} {y + 48}")
    if note:
        add_element(icon, "comment", note)
