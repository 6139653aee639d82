"""A pci as a matrix or as a graph."""

from collections.abc import Sequence
from itertools import combinations
from math import cos, degrees, pi, sin

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.patches import Patch

from ninand_sym.pci.function import Pci
from ninand_sym.plots.canvas import canvas, frame, put, shown, width_of
from ninand_sym.plots.picture import COLOURS, INK, TINTS, Picture

_CELL = 0.34  # inches
_MAX_LETTERED = 20


def matrix_picture(pci: Pci, causes: Sequence[str]) -> Picture:
    """A cell for each pair, with the causes in this order."""
    side = _CELL * len(causes)
    picture, axes = canvas()
    frame(picture, 0, -side, side, 0)
    fills = {"rif": TINTS["rif"], "udm": COLOURS["udm"]}  # light and dark, also in grey
    squares, colours = [], []
    for i, first in enumerate(causes):
        put(axes, -0.08, -(i + 0.5) * _CELL, shown(first), ha="right")
        put(axes, (i + 0.5) * _CELL, 0.1, shown(first), ha="left", rotation=50)
        for j, second in enumerate(causes):
            if i == j:
                continue
            gate, x, y = pci[first, second], j * _CELL, -i * _CELL
            squares.append([(x, y), (x + _CELL, y), (x + _CELL, y - _CELL), (x, y - _CELL)])
            colours.append(fills[gate])
            if len(causes) <= _MAX_LETTERED:
                ink = "white" if gate == "udm" else INK
                put(
                    axes, x + _CELL / 2, y - _CELL / 2, gate, fontsize=7, color=ink, in_layout=False
                )
    axes.add_collection(PolyCollection(squares, fc=colours, ec="white"), autolim=False)
    _legend(axes, {"rif: reinforce": fills["rif"], "udm: undermine": fills["udm"]})
    return picture


def graph_picture(pci: Pci, causes: Sequence[str]) -> Picture:
    """The causes on a circle, with an edge for each undermining pair."""
    radius = max(0.7, 0.09 * len(causes))
    picture, axes = canvas()
    frame(picture, -radius - 0.1, -radius - 0.1, radius + 0.1, radius + 0.1)
    points, turned = {}, len(causes) > 8
    for place, name in enumerate(causes):
        angle = pi / 2 - 2 * pi * place / len(causes)
        x, y = cos(angle), sin(angle)
        points[name] = radius * x, radius * y
        left = x < -1e-9
        turn = degrees(angle) + 180 * left if turned else 0
        at = (radius + 0.15) * x, (radius + 0.15) * y
        put(axes, *at, shown(name), ha="right" if left else "left", rotation=turn)
    edges = [(points[a], points[b]) for a, b in combinations(causes, 2) if pci[a, b] == "udm"]
    axes.add_collection(LineCollection(edges, colors=COLOURS["udm"], linewidths=1), autolim=False)
    axes.plot(*zip(*points.values(), strict=True), "o", color=INK)
    reach = max(map(width_of, map(shown, causes))) if turned else 0.1
    below = -(reach + 0.05) / picture.get_figheight()
    _legend(axes, {"udm: undermine (the other pairs are rif)": COLOURS["udm"]}, below)
    return picture


def _legend(axes: Axes, colours: dict[str, str], y: float = 0) -> None:
    handles = [Patch(color=colour, label=label) for label, colour in colours.items()]
    axes.legend(
        handles=handles, loc="upper center", bbox_to_anchor=(0.5, y), ncols=2, frameon=False
    )
