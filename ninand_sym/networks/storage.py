"""The network file: JSON with a format name and a version, in which a model keeps its tree."""

from collections.abc import Mapping
from typing import Any

from ninand_sym.errors import InputError, expect, in_order
from ninand_sym.files.documents import check_format
from ninand_sym.files.guard import explained
from ninand_sym.model.model import Model
from ninand_sym.model.storage import checked_fields, decode_variable, encode_variable
from ninand_sym.networks.nodes import AnyNode, Node, Nodes

FORMAT = "ninand-sym network"
VERSION = 1


def encode(nodes: Nodes) -> dict[str, Any]:
    """A network as JSON's types."""
    return {"format": FORMAT, "version": VERSION, "nodes": list(map(_stored, nodes.values()))}


def _stored(node: AnyNode) -> dict[str, Any]:
    if isinstance(node, Model):
        return node.to_dict()
    return {
        "variable": encode_variable(node.variable),
        "parents": list(node.parents),
        "table": node.table.tolist(),
    } | ({"note": node.note} if node.note else {})


def decode(stored: Any) -> list[AnyNode]:
    """The nodes of a stored network."""
    if isinstance(stored, list):
        raise InputError("it holds a table's rows, and no network: write the model as .bif instead")
    expect(stored, Mapping, "a network, as Network.write stores it")
    check_format(stored, FORMAT, VERSION)
    fields = checked_fields(stored, "a network", {"nodes"}, ("format", "version"))
    nodes: list[AnyNode] = []
    for number, each in enumerate(in_order(fields["nodes"], "nodes"), 1):
        with explained(f"node {number}"):
            if isinstance(each, Mapping) and "tree" in each:
                nodes.append(Model.from_dict(each))
            else:
                own = checked_fields(each, "a node", {"variable", "table"}, ("parents", "note"))
                nodes.append(Node(**own | {"variable": decode_variable(own["variable"])}))
    return nodes
