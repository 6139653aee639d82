"""Read the one-line notation, such as ``rif(udm(c1, c3), "high BP")``."""

import json
import re
from typing import NamedTuple

from ninand_sym.errors import InputError, brief, expect
from ninand_sym.trees.canonical import Draft, join
from ninand_sym.trees.causes import MAX_CAUSES, TOO_MANY_CAUSES, quote
from ninand_sym.trees.patterns import CAUSE, Gate

_GATE_NAMES: dict[str, Gate] = {"rif": "rif", "dual": "rif", "udm": "udm", "direct": "udm"}
_GATE_HINT = "use rif or dual for reinforcing inputs, udm or direct for undermining ones"

_TOKEN = re.compile(
    r"""
      (?P<gate> [^\s(),"]++ ) \s*+ \(
    | (?P<bare> [^\s(),"]++ )
    | (?P<quoted> " (?: [^"\\]++ | \\. )*+ " )
    | (?P<mark> \S )
    """,
    re.VERBOSE | re.DOTALL,
)


class _Bracket(NamedTuple):
    gate: Gate
    token: re.Match[str]
    inputs: list[Draft]


def gate_named(name: str) -> Gate:
    """The gate type that a name in any letter case stands for."""
    expect(name, str, "a gate's name")
    if name.lower() not in _GATE_NAMES:
        raise InputError(f"{brief(name)} is not a gate ({_GATE_HINT})")
    return _GATE_NAMES[name.lower()]


def parse(text: str, *, stars: bool = False) -> Draft:
    """Read a tree of any depth, or with `stars` a shape. An error gives its position, from 1."""
    expect(text, str, "a tree's text")
    brackets: list[_Bracket] = []
    seen: dict[str, int] = {}
    last: Draft | None = None  # the input just read, until a comma or bracket takes it
    for token in _TOKEN.finditer(text):
        try:
            if last is not None:
                last = _after_input(token[0], last, brackets)
            elif token["gate"]:
                brackets.append(_Bracket(gate_named(token["gate"]), token, []))
            elif token[0] == ")" and brackets and not brackets[-1].inputs:
                token = brackets[-1].token
                raise InputError(f"the gate {token['gate']}() is empty")
            else:
                last = _new_cause(token, seen, stars)
        except InputError as error:
            raise _located(str(error), text, token.start()) from None
    if brackets:
        raise _located("unbalanced text: '(' is never closed", text, brackets[-1].token.end() - 1)
    if last is None:
        raise InputError("the text is empty: a tree needs at least one cause")
    return last


def _after_input(token: str, last: Draft, brackets: list[_Bracket]) -> Draft | None:
    """Give an input to the innermost gate, and return that gate if the token closes it."""
    if not brackets and token == ")":
        raise InputError("unbalanced text: ')' closes no gate")
    if not brackets or token not in (",", ")"):
        wanted = "',' or ')'" if brackets else "the end of the tree"
        spaced = isinstance(last, str) and token.isalnum()
        hint = " (a name with spaces goes in double quotes)" if spaced else ""
        raise InputError(f"expected {wanted} but found {brief(token)}{hint}")
    brackets[-1].inputs.append(last)
    if token == ",":
        return None
    gate, _, inputs = brackets.pop()
    return join(gate, inputs)


def _new_cause(token: re.Match[str], seen: dict[str, int], stars: bool) -> str:
    """The name that a token spells, which is noted in `seen` with its position."""
    name = token[0]
    if stars:
        if name != CAUSE:
            raise InputError(f"expected {CAUSE} or a gate but found {brief(name)}")
        name = str(len(seen))
    elif token["quoted"]:
        try:
            name = json.loads(name, strict=False)
        except json.JSONDecodeError:
            raise InputError(r"a quoted name has a bad escape (a backslash is \\)") from None
    elif name == '"':
        raise InputError("unbalanced text: a double quote is never closed")
    elif token["mark"]:
        raise InputError(f"expected a cause or a gate but found {brief(name)}")
    elif not name.isidentifier():
        raise InputError(f"the name {brief(name)} is not an identifier and needs double quotes")
    if name in seen:
        first = f"first seen at position {seen[name]}"
        raise InputError(f"the cause {quote(name)}, {first}, is repeated")
    if len(seen) == MAX_CAUSES:
        raise InputError(TOO_MANY_CAUSES)
    seen[name] = token.start() + 1
    return name


def _located(message: str, text: str, index: int) -> InputError:
    """An error that gives its position, and points at it in an excerpt."""
    start = max(0, index - 40)
    excerpt = "".join(c if c.isprintable() else " " for c in text[start : index + 30])
    return InputError(
        f"at position {index + 1}: {message}\n  {excerpt}\n  {' ' * (index - start)}^"
    )
