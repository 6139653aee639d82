"""Models, their formulas, their tables and their pictures."""

from fractions import Fraction
from functools import partial
from pathlib import Path

from more_itertools import powerset

import ninand_sym as ns
from benchmarks.inputs import graded, model, scratch, tree
from benchmarks.measure import exhaust
from benchmarks.sweep.jobs import CASES, CAUSES, Job, Sizes, causes, members, then


def _exact(n: int) -> ns.Model:
    return ns.Model(tree(n), dict.fromkeys(tree(n).causes, Fraction(2, 3)))


def _group(n: int) -> tuple[tuple[str, ...], dict[tuple[str, ...], float]]:
    names = ns.Trees(n).causes
    return names, {active: 1 / len(active) for active in powerset(names) if active}


def _spreadsheet(n: int) -> tuple[Path, ns.Tree]:
    states = ("none,,,", "low,0.6,0.3,0.1", "high,0.2,0.3,0.5")
    rows = [f"{name},{state}\n" for name in tree(n).causes for state in states]
    (path := scratch(f"model-{n}.csv")).write_text("".join(["cause,state,e=0,e=1,e=2\n", *rows]))
    return path, tree(n)


def _saved(given: ns.Model) -> ns.Model:
    given.save(path := scratch("model.json"), force=True)
    return ns.Model.load(path)


def _with_rows(given: ns.Model, count: int) -> tuple[ns.Model, object]:
    return given, given.sample(count, rng=0).active


def _lookup(kind: str, n: int, **options: int) -> None:
    exhaust(ns.lookup_table(kind, n, **options).to_arrow())


def _written(ending: str, given: ns.Model) -> None:
    ns.cpt_table(given).write(scratch(f"cpt.{ending}"), force=True)


GRADED = Sizes("graded causes", 10, 100, 1000)

JOBS = [
    Job(
        "`formula`, `parameters`, `latex`",
        causes(3, 10, 100),
        tree,
        lambda t: (ns.latex(ns.formula(t)), ns.parameters(t)),
    ),
    Job(
        "`formula` of a level, expanded",
        Sizes("graded causes", 3, 9, 12),
        graded,
        partial(ns.formula, level=1, expand=True),
    ),
    Job("`formulas`", causes(3, 10, 13), tree, ns.formulas),
    Job("`formulas`, expanded", causes(3, 10, 13), tree, partial(ns.formulas, expand=True)),
    Job("`sensitivity`", causes(3, 10, 100), tree, ns.sensitivity),
    Job(
        "`dominates`",
        causes(4, 15, 18),
        lambda n: (ns.formula(tree(n)), ns.formula(tree(n).dual())),
        lambda pair: ns.dominates(*pair),
    ),
    Job(
        "`explain`: text, LaTeX, JSON",
        CAUSES,
        model,
        then(ns.explain, "__str__() latex() to_dict()"),
    ),
    Job(
        "`Variable`",
        Sizes("states", 3, 100, 1000),
        range,
        lambda states: ns.Variable("x", states).rank(1),
    ),
    Job("`Joint`", Sizes("members", 2, 11, 14), _group, lambda group: ns.Joint(*group)),
    Job(
        "`Model.probability`, `sensitivity`", CAUSES, model, members("probability() sensitivity()")
    ),
    Job(
        "`Model.distribution`", GRADED, graded, lambda m: m.distribution(dict.fromkeys(m.causes, 1))
    ),
    Job("`Model.cpt`", causes(3, 23, 26), model, ns.Model.cpt),
    Job("`Model.cpt`, exact", causes(3, 13, 16), _exact, ns.Model.cpt),
    Job("`Model.distributions`", Sizes("graded causes", 3, 12, 14), graded, ns.Model.distributions),
    Job(
        "`Model.sample`, 20 causes",
        CASES,
        lambda k: (model(20), k),
        lambda x: x[0].sample(x[1], rng=0),
    ),
    Job(
        "`Model.predict`, 20 causes",
        CASES,
        partial(_with_rows, model(20)),
        lambda x: x[0].predict(x[1]),
    ),
    Job(
        "`Model.distributions` of rows, 12 causes",
        CASES,
        partial(_with_rows, graded(12)),
        lambda x: x[0].distributions(x[1]),
    ),
    Job("`Model.renamed`", GRADED, graded, lambda m: m.renamed(effect="y")),
    Job("`Model.save`, `load`", CAUSES, model, _saved),
    Job("`read_model`", GRADED, _spreadsheet, lambda given: ns.read_model(*given)),
    Job("`interaction`", Sizes("sets", 3, 17, 20), model, lambda m: ns.interaction(m, m.causes)),
    Job(
        "`cpt_table`, as pieces of CSV",
        causes(3, 17, 20),
        model,
        lambda m: exhaust(ns.cpt_table(m).pieces("csv")),
    ),
    Job("`Table.write`, Parquet", causes(3, 17, 20), model, partial(_written, "parquet")),
    Job("`Table.write`, JSON", causes(3, 12, 15), model, partial(_written, "json")),
    Job("`lookup_table` of formulas", causes(3, 6, 7), int, partial(_lookup, "formulas")),
    Job(
        "`lookup_table` of graded formulas",
        causes(2, 4, 5),
        int,
        partial(_lookup, "formulas", states=3, levels=3),
    ),
    Job("`draw`, as SVG", causes(3, 20, 200), model, then(ns.draw, "svg()")),
    Job(
        "`draw`, as PNG",
        causes(3, 20, 200),
        model,
        lambda m: ns.draw(m).save(scratch("tree.png"), force=True),
    ),
]
