"""A tree as a TikZ picture."""

from collections.abc import Mapping
from itertools import accumulate, count
from typing import NamedTuple

from ninand_sym.errors import InputError
from ninand_sym.files.write.latex import as_label, roman
from ninand_sym.trees.patterns import Gate, fold

# In centimetres.
_LETTER = 0.2  # the width of a letter, with room to spare
_LEAST_COLUMN = 1.2
_ROW = 1.2
_LARGEST = 500  # TeX's lengths stop at 575
_TIKZ_OPENING = r"""\begin{tikzpicture}[
  cause/.style={anchor=south, align=center, text depth=0.25ex},
  gate/.style={draw, rounded corners, minimum width=11mm, minimum height=5mm, font=\small},
  negation/.style={draw, circle, fill=white, inner sep=1.5pt, pos=0.6}]"""


class _Placed(NamedTuple):
    name: str
    x: float
    row: int  # 0 for a cause


def tikz(pattern: str, labels: tuple[str, ...], notes: Mapping[str, str]) -> str:
    """A picture with the causes on top, each over its note, and a circle on each negation link."""
    widths = [
        max(_LEAST_COLUMN, _LETTER * (2 + max(len(name), len(notes.get(name, "")))))
        for name in labels
    ]
    causes: list[_Placed] = []
    lines, numbers = [], count(1)
    for name, width, end in zip(labels, widths, accumulate(widths), strict=True):
        causes.append(node := _Placed(f"c{len(causes) + 1}", end - width / 2, 0))
        text = as_label(name)
        text += rf"\\{{}}{roman(notes[name])}" if name in notes else ""
        lines.append(rf"\node[cause] ({node.name}) at ({node.x:.2f}, 0) {{{text}}};")

    def add_gate(gate: Gate, inputs: list[_Placed]) -> _Placed:
        x, row = (inputs[0].x + inputs[-1].x) / 2, 1 + max(each.row for each in inputs)
        name = f"g{next(numbers)}"
        lines.append(rf"\node[gate] ({name}) at ({x:.2f}, {-_ROW * row:.1f}) {{{gate}}};")
        for each in inputs:  # straight down to the row above, so that no link crosses a gate
            down = f" -- ({each.x:.2f}, {-_ROW * (row - 1):.1f})" * (each.row < row - 1)
            negation = " node[negation] {}" * (each.row > 0)
            lines.append(rf"\draw ({each.name}.south){down} --{negation} ({name});")
        return _Placed(name, x, row)

    output = fold(pattern, causes, add_gate)
    if (size := max(sum(widths), _ROW * output.row)) > _LARGEST:
        raise InputError(f"the picture would span {size:,.0f} cm, and TeX's limit is {_LARGEST}")
    lines.append(rf"\draw[->] ({output.name}.south) -- ++(0, -0.5) node[below] {{effect}};")
    return "\n  ".join([_TIKZ_OPENING, *lines]) + "\n\\end{tikzpicture}"
