"""What the formats of network files share: declared variables, notes, and lists of numbers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from math import prod
from xml.etree import ElementTree

import numpy as np

from ninand_sym.arrays import Floats
from ninand_sym.errors import InputError, brief
from ninand_sym.model.variables import Variable
from ninand_sym.networks.nodes import Node
from ninand_sym.trees.causes import quote

_NOTE = re.compile(r"\s*note\s*=(.*)", re.DOTALL)


def declare(variables: dict[str, Variable], variable: Variable) -> Variable:
    """Add a variable to those that a file has declared."""
    if variables.setdefault(variable.name, variable) is not variable:
        raise InputError(f"the variable {quote(variable.name)} is declared twice")
    return variable


def as_declared(nodes: Mapping[str, Node], variables: Mapping[str, Variable]) -> list[Node]:
    """The node of each declared variable, in their order."""
    if missing := [name for name in variables if name not in nodes]:
        raise InputError(f"{quote(missing[0])} has no table")
    return [nodes[name] for name in variables]


def variables_named(names: Sequence[str], variables: Mapping[str, Variable]) -> list[Variable]:
    """The variables of a table: its own, and then its parents."""
    for name in names:
        if name not in variables:
            raise InputError(
                f"the table of {quote(names[0])} uses {quote(name)}, which is not declared"
            )
    return [variables[name] for name in names]


def note_in(properties: Iterable[str]) -> str:
    """The note among a variable's properties, or nothing."""
    return next((found[1].strip() for found in map(_NOTE.match, properties) if found), "")


def numbers_in(text: str, name: str, shape: Sequence[int]) -> Floats:
    """The numbers of a variable's table, with the last axis fastest."""
    words = text.replace(",", " ").split()
    if len(words) != prod(shape):
        raise InputError(
            f"the table of {quote(name)} has {len(words):,} numbers, not {brief(prod(shape))}"
        )
    try:
        return np.array(words, float).reshape(shape)
    except ValueError as error:
        raise InputError(f"in the table of {quote(name)}, {error}") from None


def spelled(table: Floats) -> str:
    """A table's numbers with every digit, and the last axis fastest."""
    return " ".join(map(repr, table.ravel().tolist()))


def add_element(
    parent: ElementTree.Element, tag: str, text: str | None = None, **attributes: str
) -> ElementTree.Element:
    """Add an element to an XML document. Characters that XML cannot hold become spaces."""
    element = ElementTree.SubElement(parent, tag, attributes)
    if text is not None:
        element.text = text if text.isprintable() else "".join(_printable(text))
    return element


def _printable(text: str) -> Iterable[str]:
    return (char if char.isprintable() or char == "\n" else " " for char in text)


def xml_text(root: ElementTree.Element) -> str:
    """A whole XML document."""
    ElementTree.indent(root)
    return str(ElementTree.tostring(root, "utf-8", xml_declaration=True), "utf-8") + "\n"
