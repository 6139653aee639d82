"""A model as a network file, which ``cpt``, ``identify`` and ``interview`` can write."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

import ninand_sym as ns
from ninand_sym.cli.options import assignments, states_given
from ninand_sym.cli.output import opened
from ninand_sym.cli.subjects import by_variable, typed_entry
from ninand_sym.errors import brief
from ninand_sym.files.formats import NETWORK_FORMATS
from ninand_sym.trees.causes import quote

StatesOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=OFF,ON", help="A variable's states in a network. Default: false,true."
    ),
]
PriorOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="CAUSE=P",
        help="How often a cause is active in a network. Default: as in the cases, if any, or 0.5.",
    ),
]
NoisyMaxOption = Annotated[
    bool, typer.Option("--noisymax", help="In XDSL, write a lone rif gate as GeNIe's noisy-MAX.")
]


def write_network(
    model: ns.Model,
    path: Path | None,
    format: str | None,
    force: bool,
    effect: str | None,
    states: list[str] | None,
    prior: list[str] | None,
    seen: Mapping[str, Any] | None = None,
    noisymax: bool = False,
) -> None:
    """Write a network file, and say which priors are only defaults, and who misreads it.

    The priors that were `seen` in cases stand where `--prior` gives none.
    """
    from ninand_sym.networks.files import format_caveat, network_text
    from ninand_sym.networks.one_effect import one_effect
    from ninand_sym.networks.xdsl import is_noisy_max

    names = (*model.causes, model.effect.name if effect is None else effect)
    named = by_variable("--states", states_given(states), names)
    typed = by_variable("--prior", assignments("--prior", prior), model.causes)
    priors = {
        name: typed_entry(text, f"the prior of {brief(name)}") for name, text in typed.items()
    }
    priors = {**(seen or {}), **priors}
    nodes = one_effect(model, effect, named, priors)
    with opened(path, format, force, NETWORK_FORMATS) as out:
        out.stream.write(network_text(nodes, out.format, None, noisymax))
    if assumed := ", ".join(quote(name) for name in model.causes if name not in priors):
        binary = all(len(each.states) == 2 for each in model.variables.values())
        default = "of 0.5" if binary else "of equally likely states"
        print(
            f"These causes have the default prior {default} (see --prior): {assumed}",
            file=sys.stderr,
        )
    if noisymax and not any(map(is_noisy_max, nodes.values())):
        print("--noisymax changed nothing, as the tree is not one rif gate.", file=sys.stderr)
    if caveat := format_caveat(nodes, out.format):
        print(caveat, file=sys.stderr)
