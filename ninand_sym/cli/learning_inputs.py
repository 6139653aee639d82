"""What is typed to ``ninand learn``, as the library takes it: tables, models and priors."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import partial
from typing import Any

import ninand_sym as ns
from ninand_sym.cli.options import refuse
from ninand_sym.errors import InputError, brief
from ninand_sym.learning.priors import PRESETS

COUNTS_TEXT = re.compile(r"[-+\d.,/ ]+")
_FORMULA = re.compile(r"\bw[01]\b")
_BETAS = re.compile(r"beta\(([^,]*),([^,]*)\),beta\(([^,]*),([^,]*)\)")
_USAGE = (
    "give one file, or effects/cases with the cause and then without it, as in 30/36 12/36, "
    "or four counts, as in --cells 30,6,12,24"
)


def typed_table(source: list[str], cells: str | None, totals: str | None) -> ns.Contingency:
    """The table in two pairs, or in the four counts of one option."""
    from ninand_sym.files.read.cells import count, pair

    read = partial(typed_cell, usage=_USAGE)
    if len(source) == 2 and cells is None and totals is None:
        return ns.Contingency(with_cause=read(pair, source[0]), without_cause=read(pair, source[1]))
    texts = (cells or totals or "").split(",")
    if source or (cells and totals) or len(texts) != 4:
        raise InputError(_USAGE)
    first, second, third, fourth = (read(count, text) for text in texts)
    if cells:
        return ns.Contingency.from_cells(first, second, third, fourth)
    return ns.Contingency(with_cause=(first, second), without_cause=(third, fourth))


def typed_cell(convert: Callable[[str], Any], text: str, usage: str) -> Any:
    """A typed value, read as a file's cell would be."""
    from ninand_sym.files.read.cells import CellError

    try:
        return convert(text.strip())
    except CellError as error:
        raise InputError(f"{brief(text)} {error}; {usage}") from None


def typed_model(texts: list[str]) -> Any:
    """A family's name, or formulas of the user's own."""
    if len(texts) <= 1 and not any(map(_FORMULA.search, texts)):
        return texts[0] if texts else "noisy"
    from ninand_sym.learning.derivation.arithmetic import parse_formula

    return list(map(parse_formula, texts))


def typed_prior(text: str, alpha: float | None, beta: float | None) -> Any:
    """A preset's name, two Beta distributions, a grid's file, or a formula."""
    is_file = os.path.isfile(text)  # noqa: PTH113 (to Path, a long formula is an error)
    if text.lower() in PRESETS or (text.isalpha() and not is_file):
        preset = ns.Prior.named(text)
        return ns.Prior(
            preset.alpha if alpha is None else alpha, preset.beta if beta is None else beta
        )
    if alpha is not None or beta is not None:
        raise InputError("--alpha and --beta go with a preset prior, and not with one of your own")
    if betas := _BETAS.fullmatch("".join(text.lower().split())):
        from ninand_sym.files.read.cells import number

        a0, b0, a1, b1 = (typed_cell(number, x, "a shape is a number") for x in betas.groups())
        return ns.BetaPrior((a0, b0), (a1, b1))
    if text.lower().startswith("beta("):
        raise InputError("give the Beta distributions of both w0 and w1, as in beta(1,2),beta(2,1)")
    if is_file or not _FORMULA.search(text):
        try:
            return ns.GridPrior.read(text)
        except InputError as error:  # the command's --sheet is that of the data
            remedy = "choose one with --sheet", "save the grid as a file of its own"
            raise InputError(str(error).replace(*remedy)) from None
    from ninand_sym.learning.derivation.arithmetic import parse_formula

    return parse_formula(text)


def file_tables(path: str, reading: dict[str, Any], given: str | None, course: bool) -> Any:
    """A file's tables: as they stand, split by a second cause, or after each trial."""
    if course:
        refuse(
            "does not go with --course",
            given=given,
            cells=reading.pop("cells"),
            totals=reading.pop("totals"),
            pool=reading.pop("pool"),
        )
        return ns.course(path, **{name: x for name, x in reading.items() if x is not None})
    if given is not None and not (reading["cells"] or reading["totals"]):
        from ninand_sym.files.read.sources import read_merged

        named = any(reading[name] for name in ("cause", "effect", "by", "pool", "weight"))
        if named or "effect" in read_merged(path, ["effect", given], sheet=reading["sheet"]):
            by = dict.fromkeys([*reading["by"], given])
            reading = reading | {"by": list(by), "pool": False}
    return ns.read_contingencies(path, **reading)
