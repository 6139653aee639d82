"""BIF, the Bayesian interchange format.

pyAgrum's reader keeps 8 digits, and refuses states such as `Asy/Patch`. pgmpy's refuses `default`
rows. Both fill a missing row with zeros, and let a repeated one replace the first.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod

import numpy as np

from ninand_sym.arrays import Floats
from ninand_sym.errors import InputError, brief
from ninand_sym.model.variables import Variable
from ninand_sym.networks.gates import MAX_GATE_CELLS, Factor
from ninand_sym.networks.nodes import Node
from ninand_sym.networks.parsing import as_declared, declare, note_in, numbers_in, variables_named
from ninand_sym.trees.causes import quote

_COMMENT = re.compile(r'("[^"\n]*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_PROPERTY = re.compile(r'property\b((?:"[^"\n]*"|[^;])*+)')
_BLOCK = re.compile(
    r"""(network|variable|probability)\b ([^{}]*+)
        \{ ( (?: "[^"\n]*" | [^{}"]++ | \{[^{}]*+\} )*+ ) \}""",
    re.VERBOSE,
)
_TYPE = re.compile(r"type\s+discrete\s*\[\s*(\d{1,9})\s*\]\s*\{([^{}]*)\}\s*;?")
_ENTRY = re.compile(r"(?:\((.*)\)|(table|default))(.*)", re.DOTALL)
_WORD = re.compile(r'"([^"]*)"|([^\s,|"]+)')
_SPACE = re.compile(r"\s*")


def bif_nodes(text: str) -> list[Node]:
    """The nodes in a file's text."""
    text = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n") or " ", text)
    variables: dict[str, Variable] = {}
    notes: dict[str, str] = {}
    nodes: dict[str, Node] = {}
    for block in sorted(_blocks(text), key=lambda block: block[1] == "probability"):
        try:
            if block[1] == "variable":
                variable = declare(variables, _variable(block[2], block[3]))
                notes[variable.name] = note_in(_PROPERTY.findall(block[3]))
            elif block[1] == "probability":
                node = _node(block[2], block[3], variables, notes)
                if nodes.setdefault(node.variable.name, node) is not node:
                    raise InputError(f"{quote(node.variable.name)} has two tables")
        except InputError as error:
            raise InputError(f"{_line(text, block.start())}: {error}") from None
    return as_declared(nodes, variables)


def _blocks(text: str) -> Iterator[re.Match[str]]:
    at = 0
    while (space := _SPACE.match(text, at)) and (at := space.end()) < len(text):
        if (block := _BLOCK.match(text, at)) is None:
            raise InputError(
                f"{_line(text, at)}: expected a whole network, variable or probability block, "
                f"not {brief(text[at : at + 80].splitlines()[0])}"
                + " (a network is read from BIF, XMLBIF, XDSL or our JSON)"
                * (not text[:at].strip())
            )
        yield block
        at = block.end()


def _line(text: str, at: int) -> str:
    number = text.count("\n", 0, at) + 1
    return f"line {number}"


def _words(text: str) -> list[str]:
    return [quoted or plain for quoted, plain in _WORD.findall(text)]


def _variable(head: str, body: str) -> Variable:
    name = " ".join(_words(head))
    if (found := _TYPE.search(body)) is None:
        raise InputError(f"{quote(name)} needs `type discrete [ n ] {{ its states }};`")
    if len(states := _states(found[2], int(found[1]))) != int(found[1]):
        raise InputError(f"{quote(name)} has {len(states)} states, but says {found[1]}")
    return Variable(name, states)


def _states(text: str, expected: int) -> list[str]:
    """States with commas or spaces between them. With commas, one may have spaces of its own."""
    parts = text.split(",")
    return [part.strip().strip('"') for part in parts] if len(parts) == expected else _words(text)


def _node(head: str, body: str, variables: Mapping[str, Variable], notes: dict[str, str]) -> Node:
    names = _words(head.strip().removeprefix("(").removesuffix(")")) or [""]
    variable, *parents = variables_named(names, variables)
    sizes, name = [len(each.states) for each in parents], variable.name
    if prod(sizes) * len(variable.states) > MAX_GATE_CELLS:
        raise InputError(f"the table of {quote(name)} has more than {MAX_GATE_CELLS:,} cells")
    rows: dict[tuple[str, ...] | str, str] = {}
    for entry in filter(None, map(str.strip, body.split(";"))):
        if found := _ENTRY.fullmatch(entry):
            key = found[2] or tuple(_states(found[1], len(parents)))
            if key in rows:
                raise InputError(f"the table of {quote(name)} has {brief(key)} twice")
            rows[key] = found[3]
        elif not entry.startswith("property"):
            raise InputError(f"{brief(entry)} is no row of the table of {quote(name)}")
    if rows.keys() == {"table"}:  # here the variable's own state changes slowest
        table = np.moveaxis(numbers_in(rows["table"], name, [len(variable.states), *sizes]), 0, -1)
    else:
        table = _by_rows(rows, variable, parents).reshape(*sizes, -1)
    return Node(variable, table, names[1:], note=notes[name])


def _by_rows(
    rows: dict[tuple[str, ...] | str, str], variable: Variable, parents: list[Variable]
) -> Floats:
    what, default = f"the table of {quote(variable.name)}", rows.pop("default", None)
    texts = []
    for key in product(*(each.states for each in parents)):
        if (text := rows.pop(key, default)) is None:
            raise InputError(f"{what} has no row for ({', '.join(key)})")
        if (count := len(text.replace(",", " ").split())) != len(variable.states):
            raise InputError(
                f"{what} has {count} numbers for ({', '.join(key)}), not {len(variable.states)}"
            )
        texts.append(text)
    if rows:
        raise InputError(f"{what} has the row {brief(next(iter(rows)))}, which fits no states")
    return numbers_in(" ".join(texts), variable.name, [len(texts), len(variable.states)])


def bif_text(factors: Sequence[Factor]) -> str:
    """A file's text, with every digit."""
    lines, states = ["network unknown {", "}"], {}
    for name, listed, _, _, note in factors:
        states[name] = list(map(str, listed))
        lines.append(f"variable {name} {{")
        lines.append(f"    type discrete [ {len(listed)} ] {{ {', '.join(states[name])} }};")
        if note:  # BIF has no escapes
            lines.append(f"    property note = {' '.join(re.findall(r'[A-Za-z0-9_.]+', note))} ;")
        lines.append("}")
    for name, listed, parents, table, _ in factors:
        lines.append(f"probability ( {name}{' | ' * bool(parents)}{', '.join(parents)} ) {{")
        keys = product(*map(states.__getitem__, parents))
        for key, row in zip(keys, table.reshape(-1, len(listed)).tolist(), strict=True):
            start = f"( {', '.join(key)} )" if parents else "table"
            lines.append(f"    {start} {', '.join(map(repr, row))};")
        lines.append("}")
    return "\n".join(lines) + "\n"
