"""The lookup tables by name."""

from ninand_sym.errors import InputError, one_of, option
from ninand_sym.files.write.table import Table
from ninand_sym.learning.priors import Prior

KINDS = ("trees", "shapes", "counts", "formulas", "support")


def lookup_table(
    kind: str,
    n: int,
    *,
    expand: bool = False,
    states: int = 2,
    levels: int = 2,
    only: str | None = None,
    model: str | None = None,
    prior: Prior | str | None = None,
    scheduler: str | None = None,
) -> Table:
    """A lookup table, to iterate or to write.

    Parameters
    ----------
    kind : {"trees", "shapes", "formulas", "counts", "support"}
        Every tree of n causes, every shape, every entry of the trees' CPTs, the numbers of shapes
        and trees up to n, or the judgments of every contingency table with n cases a group.
    n : int
        The number of causes or, for "support", of cases.
    expand : bool
        For "formulas": whether to multiply them out.
    states, levels : int, default 2
        For "formulas": how many states each cause has, and how many the effect has.
    only : {"shapes", "trees"}, optional
        For "counts": the one column to keep.
    model : {"noisy", "linear"}, optional
        For "support": the causal models. Default: "noisy".
    prior : Prior or {"uniform", "ns", "sufficiency", "generic"}, optional
        For "support". Default: "uniform".
    scheduler : str, optional
        For "trees": the address of a Dask scheduler, whose workers then make the rows.

    Returns
    -------
    Table
        Its rows are made on demand.

    Examples
    --------
    >>> lookup_table("trees", 2)
    shape  labelling  tree        gates  pci
        0          0  rif(c1,c2)      1    0
        1          0  udm(c1,c2)      1    1
    """
    kind = one_of(kind, "the table", KINDS)
    given = {
        "formulas": {"expand": expand, "states": states != 2, "levels": levels != 2},
        "counts": {"only": only is not None},
        "support": {"model": bool(model), "prior": bool(prior)},
        "trees": {"scheduler": scheduler is not None},
    }
    for other, options in given.items():
        for name in filter(options.get, options if other != kind else ()):
            raise InputError(f"{option(name)} is only for the {other} table, and not for {kind}")
    # Each table loads only what it needs.
    if kind == "support":
        from ninand_sym.lookup.support import support_table

        return support_table(n, model or "noisy", prior or "uniform")
    if kind == "shapes":
        from ninand_sym.lookup.shapes import shapes_table

        return shapes_table(n)
    if kind == "counts":
        from ninand_sym.lookup.counts import counts_table

        return counts_table(n, only)
    if kind == "formulas":
        from ninand_sym.lookup.formulas import formulas_table

        return formulas_table(n, expand, states, levels)
    from ninand_sym.lookup.trees import trees_table

    return trees_table(n, scheduler)
