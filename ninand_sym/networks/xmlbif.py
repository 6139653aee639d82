"""XMLBIF 0.3, in whose tables a variable's own state changes fastest, and then its last parent."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from ninand_sym.errors import InputError, brief
from ninand_sym.model.variables import Variable
from ninand_sym.networks.gates import Factor
from ninand_sym.networks.nodes import Node
from ninand_sym.networks.parsing import (
    add_element,
    as_declared,
    declare,
    note_in,
    numbers_in,
    spelled,
    variables_named,
    xml_text,
)
from ninand_sym.trees.causes import quote


def xmlbif_nodes(root: Element) -> list[Node]:
    """The nodes in a document."""
    variables: dict[str, Variable] = {}
    notes, nodes = {}, dict[str, Node]()
    for element in root.iter("VARIABLE"):
        name = element.findtext("NAME", "").strip()
        if (kind := element.get("TYPE", "nature")) != "nature":
            raise InputError(f"{quote(name)} is of the type {brief(kind)}, and not a chance node")
        declare(variables, Variable(name, _texts(element, "OUTCOME")))
        notes[name] = note_in(_texts(element, "PROPERTY"))
    for element in root.iter("DEFINITION"):
        name, given = element.findtext("FOR", "").strip(), _texts(element, "GIVEN")
        variable, *parents = variables_named([name, *given], variables)
        if name in nodes:
            raise InputError(f"{quote(name)} has two tables")
        shape = [len(each.states) for each in (*parents, variable)]
        table = numbers_in(element.findtext("TABLE", ""), name, shape)
        nodes[name] = Node(variable, table, given, note=notes[name])
    return as_declared(nodes, variables)


def _texts(element: Element, tag: str) -> list[str]:
    return [(each.text or "").strip() for each in element.findall(tag)]


def xmlbif_text(factors: Sequence[Factor]) -> str:
    """A file's text, with every digit."""
    root = Element("BIF", VERSION="0.3")
    network = add_element(root, "NETWORK")
    add_element(network, "NAME", "UNTITLED")
    for factor in factors:
        variable = add_element(network, "VARIABLE", TYPE="nature")
        add_element(variable, "NAME", factor.name)
        for state in factor.states:
            add_element(variable, "OUTCOME", str(state))
        add_element(variable, "PROPERTY", f"note = {factor.note}" if factor.note else None)
    for factor in factors:
        definition = add_element(network, "DEFINITION")
        add_element(definition, "FOR", factor.name)
        for parent in factor.parents:
            add_element(definition, "GIVEN", parent)
        add_element(definition, "TABLE", spelled(factor.table))
    return xml_text(root)
