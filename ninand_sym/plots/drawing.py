"""`draw`: the picture of a tree, a model, a pci or a network."""

from typing import Literal

from ninand_sym.errors import InputError, brief, one_of, option, whole_number
from ninand_sym.model.model import Model
from ninand_sym.networks.network import Network
from ninand_sym.pci.function import Pci
from ninand_sym.plots.networks import network_picture
from ninand_sym.plots.pci import graph_picture, matrix_picture
from ninand_sym.plots.picture import Picture
from ninand_sym.plots.trees import tree_picture
from ninand_sym.trees.tree import Tree

MAX_DRAWN = 200
MAX_DRAWN_NODES = 2000


def draw(subject: object, *, pci: Literal["matrix", "graph"] | None = None) -> Picture:
    """Draw a tree, a model with its probabilities, a pci, or a network with its trees marked.

    Parameters
    ----------
    subject : Tree, Model, Pci or Network
        What to draw, with up to 200 causes, or 2,000 nodes.
    pci : {"matrix", "graph"}, optional
        Draw the subject's pci: with a cell for each pair, or an edge for each undermining pair.
        A `Pci` is a matrix by default.

    Returns
    -------
    Picture

    Examples
    --------
    >>> "udm" in draw(Tree.parse("udm(a, b)")).svg()
    True
    """
    if isinstance(subject, Network):
        if pci is not None:
            raise InputError(
                f"a network has no pci: drop {option('pci')}, or draw one of its models"
            )
        whole_number(len(subject.nodes), "in a picture, the number of nodes", 1, MAX_DRAWN_NODES)
        return network_picture(subject)
    if not isinstance(subject, (Tree, Model, Pci)):
        hint = " (Tree.parse reads a tree from text)" * isinstance(subject, str)
        raise InputError(
            f"expected a Tree, a Model, a Pci or a Network, not {brief(subject)}{hint}"
        )
    style = None if pci is None else one_of(pci, option("pci"), ("matrix", "graph"))
    drawn = subject.tree if isinstance(subject, Model) else subject
    whole_number(len(drawn.causes), "in a picture, the number of causes", 1, MAX_DRAWN)
    if isinstance(drawn, Tree) and pci is None:
        return tree_picture(drawn, subject if isinstance(subject, Model) else None)
    picture = graph_picture if style == "graph" else matrix_picture
    if isinstance(drawn, Pci):
        return picture(drawn, drawn.causes)
    return picture(Pci.of(drawn), drawn.labels)  # in this order each gate is a block
