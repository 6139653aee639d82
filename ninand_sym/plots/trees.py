"""A tree in the paper's manner: causes on top, AND gates below, and ovals on negation links.

A gate bears the word that it has in the tree's text. The inputs and output of `udm`, a direct gate,
are successes, and those of `rif`, a dual gate, are failures. So a link between two gates, which
always differ in type, negates its event.
"""

from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Ellipse, PathPatch
from matplotlib.path import Path

from ninand_sym.files.write.numbers import readable
from ninand_sym.model.model import Model, input_values, structure_in
from ninand_sym.model.rules import NUMBERS
from ninand_sym.model.variables import Joint
from ninand_sym.plots.canvas import canvas, frame, put, shown, width_of
from ninand_sym.plots.picture import COLOURS, INK, TINTS, Picture
from ninand_sym.trees.patterns import Gate
from ninand_sym.trees.tree import Tree

# In inches.
_CLEARANCE = 0.23  # between a gate and a link that runs across
_LANE = 0.06  # between two such links
_GATE_HEIGHT = 0.4
_PIN = 0.2  # between the inputs of a gate
_SLANTED_COLUMN = 0.7
_WIDEST_LEVEL_ROW = 11  # a wider row of names is slanted

_LINE = 0.15  # of a cause's numbers
_MOST_LINES = 8  # past which only the last is shown

_EVENTS = {"rif": "failure", "udm": "success"}


class _Node(NamedTuple):
    x: float
    y: float  # where its output leaves
    is_gate: bool
    value: Any


def tree_picture(tree: Tree, model: Model | None) -> Picture:
    """The tree, with a model's probabilities when each cause is in its highest state."""
    names = {label: shown(label) for label in tree.labels}
    notes: dict[str, list[str]] = {label: [] for label in tree.labels}
    own = {}
    if model:
        structure = structure_in(model)
        own = input_values(model, structure.ranks(None), 1)
        for label in tree.labels:
            if structure.is_joint(label):
                names[label] = shown(f"{label}: {', '.join(structure.members[label])}")
            names[label] += " (always active)" * (label == model.leak)
            notes[label] = _notes(model.probabilities[label])
    note_width = max((width_of(line) for lines in notes.values() for line in lines), default=0)
    column = max(0.8, note_width + 0.15, *(width_of(text) + 0.15 for text in names.values()))
    if slanted := column > 1 and column * len(names) > _WIDEST_LEVEL_ROW:
        column = max(_SLANTED_COLUMN, note_width)
    extra = _LINE * max(0, *(len(lines) - 1 for lines in notes.values()))
    picture, axes = canvas()
    places = {name: place * column for place, name in enumerate(tree.labels)}
    links: list[list[tuple[float, float]]] = []

    def cause(name: str) -> _Node:
        x, y = places[name], 0.3 + extra if model else 0.12
        style = {"rotation": 50, "ha": "left"} if slanted else {}
        put(axes, x, y, names[name], **style)
        for line, note in enumerate(notes[name]):
            put(axes, x, 0.11 + extra - _LINE * line, note, fontsize=8.5)
        if extra:
            links.append([(x, 0), (x, extra - _LINE * (len(notes[name]) - 1))])
        return _Node(x, 0, False, own.get(name))

    def gate(gate: Gate, inputs: list[_Node]) -> _Node:
        x = (inputs[0].x + inputs[-1].x) / 2
        pins = [x + (place - (len(inputs) - 1) / 2) * _PIN for place in range(len(inputs))]
        lanes = _lanes([node.x for node in inputs], pins)
        top = min(node.y for node in inputs) - 2 * _CLEARANCE - _LANE * max(lanes)
        for node, pin, lane in zip(inputs, pins, lanes, strict=True):
            turn = top + _CLEARANCE + _LANE * lane
            links.append([(node.x, node.y), (node.x, turn), (pin, turn), (pin, top)])
            if node.is_gate:
                oval = Ellipse((pin, top + 0.07), 0.1, 0.14, fc="white", ec=INK, zorder=3)
                axes.add_artist(oval).set_gid(f"negation-{len(links)}")
        _draw_gate(axes, gate, x, top, max(0.62, _PIN * len(inputs) + 0.1))
        value, event = None, _EVENTS[gate]
        if model:
            values = [node.value for node in inputs]
            value, failure = NUMBERS.success(gate, values), NUMBERS.failure(gate, values)
            event += f" {_short(failure if gate == 'rif' else value)}"
        put(
            axes,
            x + 0.05,
            top - _GATE_HEIGHT - 0.08,
            event,
            ha="left",
            fontsize=8,
            color=COLOURS[gate],
        )
        return _Node(x, top - _GATE_HEIGHT, True, value)

    output = tree.fold(cause, gate)
    links.append([(output.x, output.y), (output.x, output.y - 0.26)])
    axes.add_collection(LineCollection(links, colors=INK, linewidths=1), autolim=False)
    lines = _effect_lines(model, output.value) if model else ["effect"]
    for line, text in enumerate(lines):
        put(axes, output.x, output.y - 0.38 - 0.2 * line, text)
    bottom = output.y - 0.3 - 0.2 * len(lines)
    frame(picture, -column / 2, bottom, (len(names) - 0.5) * column, 0.4 + extra)
    return picture


def _notes(given: Any) -> list[str]:
    """An input's numbers, with a line for each of its states or combinations."""
    if isinstance(given, Joint):
        given = {", ".join(map(str, key)) or "none": p for key, p in given.probabilities.items()}
    if not isinstance(given, dict):
        return [_entry(given)]
    lines = [f"{shown(str(key))}: {_entry(entry)}" for key, entry in given.items()]
    return lines if len(lines) <= _MOST_LINES else [f"{len(lines) - 1:,} more, and", lines[-1]]


def _effect_lines(model: Model, probability: Any) -> list[str]:
    """What stands below the output gate."""
    effect, sizes = model.effect, [len(each.states) for each in model.variables.values()]
    name = "effect" if effect.name == "e" else shown(effect.name)
    case = "all highest" if max(sizes, default=2) > 2 else "all active"
    if len(effect.states) == 2:
        return [f"P({name} | {case}) = {_short(probability)}"]
    return [
        f"P({name} > {shown(str(effect.inactive))} | {case}) = {_short(probability)}",
        f"{shown(', '.join(map(str, effect.states)))}: {_entry(tuple(model.distribution(None)))}",
    ]


def _entry(entry: Any) -> str:
    return ", ".join(map(_short, entry)) if isinstance(entry, tuple) else _short(entry)


def _lanes(starts: list[float], pins: list[float]) -> list[int]:
    """How high each link runs across to its pin. It passes above those that start outside it."""
    shifts = [pin - start for start, pin in zip(starts, pins, strict=True)]
    return [
        sum(other > 0 for other in shifts[:place])
        if shift > 0
        else sum(other < 0 for other in shifts[place + 1 :])
        for place, shift in enumerate(shifts)
    ]


def _draw_gate(axes: Axes, gate: Gate, x: float, top: float, width: float) -> None:
    """An AND gate that points down: flat above, and round below."""
    left, right, bottom = x - width / 2, x + width / 2, top - _GATE_HEIGHT
    corners = [(left, top), (right, top), (right, bottom), (x, bottom), (left, bottom), (left, top)]
    outline = Path(
        [*corners, corners[0]], [Path.MOVETO, Path.LINETO, *[Path.CURVE3] * 4, Path.CLOSEPOLY]
    )
    axes.add_artist(PathPatch(outline, fc=TINTS[gate], ec=COLOURS[gate], lw=1.4, zorder=2.5))
    put(axes, x, top - 0.16, gate)


def _short(value: Any) -> str:
    """A short fraction as it is, or else 4 digits."""
    text = readable(value)
    return text if len(text) <= 7 else readable(float(value), 4)
