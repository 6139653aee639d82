"""A network in layers, with its tree nodes marked."""

from collections.abc import Hashable, Mapping
from itertools import pairwise
from statistics import fmean
from typing import Any

from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, Patch
from matplotlib.path import Path

from ninand_sym.model.model import Model
from ninand_sym.networks.network import Network
from ninand_sym.networks.nodes import AnyNode, parents_first
from ninand_sym.plots.canvas import FONT_SIZE, canvas, frame, put, shown, width_of
from ninand_sym.plots.picture import COLOURS, INK, TINTS, Picture

_HEIGHT, _GAP, _LAYER = 0.42, 0.22, 1.0  # inches
_LANE = 0.1  # the room for an arrow that passes between the nodes of a layer
_SWEEPS = 4
_MAX_TREE = 40  # characters of a tree under its node's name
_SMALL = 0.7  # that text's size
_ARROW: dict[str, Any] = {
    "arrowstyle": "-|>",
    "mutation_scale": 9,
    "color": "#7b8794",
    "linewidth": 0.8,
    "in_layout": False,
}
_KINDS = {
    "rif": "rif(…): a tree whose output gate reinforces",
    "udm": "udm(…): a tree whose output gate undermines",
}


def network_picture(network: Network) -> Picture:
    """Parents stand above their children. A model has its output gate's colour, and its tree."""
    parents = network.parents
    captions = {name: _caption(node) for name, node in network.nodes.items()}
    widths = {x: max(width_of(shown(x)), _SMALL * width_of(captions[x])) + 0.2 for x in parents}
    depths = _depths(parents, parents_first(network.nodes))
    # The arrows from one parent share a lane in each layer that they pass.
    routes = {
        (parent, name): [(parent, depth) for depth in range(depths[parent] + 1, depths[name])]
        for name, own in parents.items()
        for parent in own
    }
    xs = _positions(routes, depths, widths)
    picture, axes = canvas()
    side = max(abs(xs[name]) + widths[name] / 2 for name in parents) + 0.1
    side = max(side, *map(abs, xs.values())) + _LANE
    frame(picture, -side, -_LAYER * max(depths.values()) - _HEIGHT, side, _HEIGHT)
    for (parent, name), lanes in routes.items():
        points = [(xs[parent], -_LAYER * depths[parent] - _HEIGHT / 2)]
        points += [(xs[x], -_LAYER * x[1] + y) for x in lanes for y in (_HEIGHT / 2, -_HEIGHT / 2)]
        lean = min(max((points[-1][0] - xs[name]) / 6, -widths[name] / 3), widths[name] / 3)
        points.append((xs[name] + lean, -_LAYER * depths[name] + _HEIGHT / 2))
        axes.add_artist(FancyArrowPatch(path=Path(points), **_ARROW))
    gates = {name: _gate(node) for name, node in network.nodes.items()}
    for name, gate in gates.items():
        x, y = xs[name], -_LAYER * depths[name]
        corner = (x - widths[name] / 2, y - _HEIGHT / 2)
        fill, line = (TINTS[gate], COLOURS[gate]) if gate else ("white", INK)
        style = f"round,pad=0,rounding_size={0.01 if gate else 0.15}"
        axes.add_artist(FancyBboxPatch(corner, widths[name], _HEIGHT, style, fc=fill, ec=line))
        put(axes, x, y + 0.07 * bool(gate), shown(name))
        if gate:
            put(axes, x, y - 0.11, captions[name], fontsize=FONT_SIZE * _SMALL)
    if kinds := [gate for gate in _KINDS if gate in gates.values()]:
        handles = [Patch(fc=TINTS[gate], ec=COLOURS[gate], label=_KINDS[gate]) for gate in kinds]
        axes.legend(handles=handles, loc="upper center", bbox_to_anchor=(0.5, 0), frameon=False)
    return picture


def _gate(node: AnyNode) -> str | None:
    return (node.tree.gate or "rif") if isinstance(node, Model) else None


def _caption(node: AnyNode) -> str:
    if not isinstance(node, Model):
        return ""
    text = str(node.tree)
    return text if len(text) <= _MAX_TREE else f"{_gate(node)}(… {len(node.causes)} causes …)"


def _depths(parents: Mapping[str, tuple[str, ...]], order: list[str]) -> dict[str, int]:
    """Each node's layer. A root stands just above its highest child."""
    depths: dict[str, int] = {}
    for name in order:
        depths[name] = 1 + max(map(depths.__getitem__, parents[name]), default=-1)
    for name in sorted(order, key=depths.__getitem__, reverse=True):
        depths |= {root: depths[name] - 1 for root in parents[name] if not parents[root]}
    return depths


def _positions(
    routes: Mapping[tuple[str, str], list[tuple[str, int]]],
    depths: dict[str, int],
    widths: dict[str, float],
) -> dict[Hashable, float]:
    """Sort each layer's nodes and lanes by their neighbours' mean place, so few arrows cross."""
    room: dict[Hashable, float] = {name: width + _GAP for name, width in widths.items()}
    layers: dict[int, list[Hashable]] = {depth: [] for depth in range(max(depths.values()) + 1)}
    for name in widths:
        layers[depths[name]].append(name)
    for lane in dict.fromkeys(lane for lanes in routes.values() for lane in lanes):
        layers[lane[1]].append(lane)
        room[lane] = _LANE
    neighbours = {each: {each: None} for each in room}
    for (parent, name), lanes in routes.items():
        for upper, lower in pairwise([parent, *lanes, name]):
            neighbours[upper][lower] = neighbours[lower][upper] = None
    xs = dict.fromkeys(room, 0.0)
    for layer in [*layers.values(), *reversed(layers.values())] * _SWEEPS:
        layer.sort(key=lambda each: fmean(map(xs.__getitem__, neighbours[each])))
        left = -sum(map(room.__getitem__, layer)) / 2
        for each in layer:
            xs[each] = left + room[each] / 2
            left += room[each]
    return xs
