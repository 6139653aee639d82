"""`verify`: count the trees, by codes or by orbits, and check that each has its own pci."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, cast

from ninand_sym import jobs
from ninand_sym.errors import InputError, one_of, option, setting, whole_number
from ninand_sym.files.guard import FilePath
from ninand_sym.files.write.layouts import aligned_counts
from ninand_sym.files.write.table import Table, small_table
from ninand_sym.jobs.checkpoints import checkpoint_at
from ninand_sym.trees.counts import count_shapes, count_trees
from ninand_sym.verification.tally import Finding, Tally

MAX_CAUSES = {"codes": 12, "orbits": 17}

# Published numbers of trees, only ever compared against.
_A006351 = (
    *(2, 8, 52, 472, 5504, 78416, 1320064, 25637824, 564275648, 13879795712, 377332365568),
    *(11234698041088, 363581406419456, 12707452084972544, 477027941930515456),
    19142041172838025216,
)
_PUBLISHED = {
    # Xiang, Truong, Zhu, Stanley and Nonnecke, "Indirect Elicitation of NIN-AND Trees in Causal
    # Model Acquisition", section 4.
    "paper": {4: 52, 5: 472, 6: 5504, 7: 78416},
    # The On-Line Encyclopedia of Integer Sequences, A006351.
    "OEIS": dict(enumerate(_A006351, start=2)),
}


@dataclass(frozen=True)
class Check:
    """The result for n causes: what was generated, and the counts that it is set against."""

    n: int
    shapes: int
    trees: int
    distinct: int  # the number of different pci functions
    digest: str | None  # by codes only
    recurrence: dict[str, int]  # the numbers of "shapes" and of "trees"
    published: dict[str, int]  # the number of trees, by source
    collision: Finding | None  # two trees with one code
    stray: Finding | None  # a tree whose code has an unused bit, or not its shape's degrees
    shape_fault: str | None = None  # by orbits: a shape that is missing, miscounted or not minimal

    @property
    def faults(self) -> list[str]:
        """A sentence for each thing that is wrong."""
        claims = [("the recurrence", what, count) for what, count in self.recurrence.items()]
        claims += [(f"the {source}", "trees", count) for source, count in self.published.items()]
        generated = {"shapes": self.shapes, "trees": self.trees}
        faults = [
            f"{generated[what]:,} {what} were generated, but {source} gives {count:,}"
            for source, what, count in claims
            if generated[what] != count
        ]
        if self.collision:
            one, other = self.collision.trees
            faults.append(f"{one} and {other} have the same pci, with code {self.collision.code}")
        if self.stray:
            faults.append(
                f"{self.stray.trees[0]} got the code {self.stray.code}, which is not its own"
            )
        if self.shape_fault:
            faults.append(self.shape_fault)
        if self.distinct != self.trees and not faults:
            faults.append(f"{self.trees:,} trees have {self.distinct:,} different pci functions")
        return faults

    @property
    def ok(self) -> bool:
        """Whether all counts agree and all codes differ."""
        return not self.faults

    def to_dict(self) -> dict[str, Any]:
        """The fields and `ok`, without the one that belongs to the other kind of check."""
        fields = asdict(self)
        del fields["shape_fault" if self.digest else "digest"]
        return {**fields, "ok": self.ok}


@dataclass(frozen=True, repr=False)
class Verification:
    """The result of `verify`, which prints as a table and a verdict.

    Attributes
    ----------
    results : tuple of Check
        For each `n` from 2: the `shapes`, `trees` and `distinct` pci functions found, their
        `digest` (None by orbits), the `recurrence` and `published` counts, and any `faults`.
    ok : bool
        Whether every check passed.
    verdict : str
        The same in words, with the faults.

    Examples
    --------
    >>> verify(3)
    n  shapes  trees  distinct pci  digest            count agrees with
    2       2      2             2  9e3779b9e17d05ac  recurrence, OEIS
    3       4      8             8  4e115048b4c4b065  recurrence, OEIS
    <BLANKLINE>
    OK: up to n = 3, the counts agree and no two trees share a pci.
    """

    results: tuple[Check, ...]

    @property
    def ok(self) -> bool:
        """Whether every check passed."""
        return all(check.ok for check in self.results)

    @property
    def verdict(self) -> str:
        """A line that says that all is well, or else a line for each fault."""
        checks = self.results
        if self.ok:
            return f"OK: up to n = {checks[-1].n}, the counts agree and no two trees share a pci."
        return "\n".join(f"FAILED at n = {c.n}: {fault}" for c in checks for fault in c.faults)

    def to_dict(self) -> dict[str, Any]:
        """The report as JSON's types.

        `ok`, and `results` with each check's fields.
        """
        return {"ok": self.ok, "results": [check.to_dict() for check in self.results]}

    def table(self) -> Table:
        """The table that it prints, to write in any format.

        Returns
        -------
        Table
            A row for each n.

        Examples
        --------
        >>> verify(3).table().header[:4]
        ('n', 'shapes', 'trees', 'distinct pci')
        """
        digest = ["digest"] if self.results[0].digest else []
        header, rows = ["n", "shapes", "trees", "distinct pci", *digest, "count agrees with"], []
        for c in self.results:
            counts = {"recurrence": c.recurrence["trees"], **c.published}
            agreeing = ", ".join(source for source, count in counts.items() if count == c.trees)
            row = [c.n, c.shapes, c.trees, c.distinct, c.digest, agreeing]
            rows.append([cell for cell in row if cell is not None])
        return small_table("verification", header, rows)

    def __repr__(self) -> str:
        table = self.table()
        return "\n".join([*aligned_counts(table.header, list(table)), "", self.verdict])


def verify(
    max_n: int = 10,
    *,
    by: Literal["codes", "orbits"] = "codes",
    workers: int | None = None,
    scheduler: str | None = None,
    checkpoint: FilePath | None = None,
    progress: bool = False,
) -> Verification:
    """Check the number of trees with 2 to `max_n` causes, and that no two share a pci.

    Parameters
    ----------
    max_n : int
        The most causes, from 2: up to 12 by codes, where each one more takes over 20 times as long,
        and up to 17 by orbits, where it takes nearly 4 times as long.
    by : {"codes", "orbits"}
        Whether to generate the pci code of every tree, or to count the relabellings of one graph
        for each shape with igraph, which comes with the extra `orbits`.
    workers : int, optional
        The number of cores to use. Default: all of them.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers then do the job.
    checkpoint : str or path, optional
        A file that keeps finished work. The same call resumes from it.
    progress : bool
        Whether to show a bar on standard error.

    Returns
    -------
    Verification
        The counts for each number of causes, and any faults.

    Examples
    --------
    >>> verification = verify(5)
    >>> verification.ok, [check.distinct for check in verification.results]
    (True, [2, 8, 52, 472])
    """
    by = cast(Any, one_of(by, option("by"), MAX_CAUSES))
    max_n = _checked_size(max_n, by)
    settings: dict[str, Any] = {"job": "verify", "max_n": max_n}
    work: Any
    shards: Sequence[Any]
    if by == "codes":
        from ninand_sym.verification.shards import check_shard, shards_up_to

        work, (shards, sizes, weights) = check_shard, shards_up_to(max_n)
    else:
        from ninand_sym.verification import orbits

        work, (shards, sizes, weights) = orbits.check_shard, orbits.shards_up_to(max_n)
        settings["job"] = "verify by orbits"
    tallies = jobs.run(
        work,
        shards,
        weights=weights,
        workers=workers,
        scheduler=scheduler,
        processes=by == "orbits",
        checkpoint=checkpoint_at(checkpoint, settings, asdict, Tally.from_dict),
        progress="Checking trees" if progress else None,
    )
    totals = dict.fromkeys(sizes, Tally())
    for n, tally in zip(sizes, tallies, strict=True):
        totals[n] += tally
    if by == "orbits":
        totals = {n: orbits.with_missing_shape(n, tally) for n, tally in totals.items()}
    return Verification(tuple(_check(n, tally, by) for n, tally in totals.items()))


def _checked_size(max_n: int, by: str) -> int:
    try:
        return whole_number(max_n, option("max_n"), 2, MAX_CAUSES[by])
    except InputError as error:
        if by == "codes" and max_n in range(MAX_CAUSES[by], MAX_CAUSES["orbits"] + 1):
            how = setting("by", "orbits")
            raise InputError(f"{error} ({how} goes up to {MAX_CAUSES['orbits']})") from None
        raise


def _check(n: int, tally: Tally, by: str) -> Check:
    return Check(
        n=n,
        shapes=tally.shapes,
        trees=tally.trees,
        distinct=tally.distinct,
        digest=f"{tally.digest:016x}" if by == "codes" else None,
        recurrence={"shapes": count_shapes(n), "trees": count_trees(n)},
        published={source: counts[n] for source, counts in _PUBLISHED.items() if n in counts},
        collision=tally.collision,
        stray=tally.stray,
        shape_fault=tally.shape_fault,
    )
