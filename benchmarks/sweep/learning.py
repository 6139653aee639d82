"""Elemental causal learning."""

from functools import partial
from pathlib import Path

import numpy as np
import sympy

import ninand_sym as ns
from benchmarks.inputs import cases_file, contingency, model, scratch
from benchmarks.sweep.jobs import CASES, Job, Sizes, causes, members, then


def conditions(count: int) -> dict[str, str]:
    """The rates of a background alone, and with each of some generative causes."""
    return {"none": "w0"} | {f"c{i}": f"1-(1-w0)*(1-w{i})" for i in range(1, count + 1)}


def _table(cases: int) -> ns.Contingency:
    return contingency(cases * 5 // 7, cases // 3, cases)


def _tables(count: int) -> list[ns.Contingency]:
    """Of 100 cases a group, so that few are alike."""
    effects = np.random.default_rng(0).integers(101, size=(count, 2)).tolist()
    return [ns.Contingency.from_cells(b, 100 - b, a, 100 - a) for b, a in effects]


def _ratings(tables: list[ns.Contingency]) -> np.ndarray:
    noise = np.random.default_rng(0).normal(0, 10, len(tables))
    return (np.array([100 * float(each.delta_p) for each in tables]) + noise).clip(0, 100)


def _correlations(tables: list[ns.Contingency]) -> list[ns.Correlation]:
    return ns.correlate_ratings(tables, _ratings(tables), "generative")


def _histograms(count: int) -> ns.Histograms:
    """Ten conditions, which each participant rates."""
    tables = _tables(10) * (count // 10)
    return ns.compare_histograms(tables, _ratings(tables), np.arange(count) // 10, "generative")


def _trials(count: int) -> list[list[int]]:
    return np.random.default_rng(0).integers(2, size=(count, 2)).tolist()


def _tables_file(count: int) -> Path:
    tables = enumerate(_tables(count))
    rows = (f"{i},{t.with_cause[0]}/100,{t.without_cause[0]}/100\n" for i, t in tables)
    path = scratch(f"tables-{count}.csv")
    path.write_text("".join(["rating,with_cause,without_cause\n", *rows]))
    return path


def _labelled(path: Path) -> object:
    file = ns.read_contingencies(path)
    return file.numbers("rating"), file.texts("rating"), file.error("too high", "rating", 0)


def _grid_file(side: int) -> Path:
    w0, w1 = np.mgrid[0 : 1 : side * 1j, 0 : 1 : side * 1j].reshape(2, -1)
    path, rows = scratch(f"grid-{side}.csv"), np.column_stack([w0, w1, 1 + np.sin(9 * w0) * w1])
    np.savetxt(path, rows, "%.15g", ",", header="w0,w1,density", comments="")
    return path


def _strength(data: ns.Contingency) -> object:
    found = ns.strength(data, "noisy-or")
    figures = members("mean sd mode modes interval() averaged()")(found)
    return figures, found.cdf(0.5), found.density(0.5), found.joint_density(0.5, 0.5)


def _derived(rates: dict[str, str]) -> object:
    found, data = ns.derive_mle(rates), dict.fromkeys(rates, (30, 36)) | {"none": (12, 36)}
    at_data = found.estimates_at(data), found.standard_errors_at(data)
    return at_data, members("latex() to_dict()")(found.with_data(data))


def _hidden(n: int) -> ns.NoisyLogical:
    features = dict(zip(sympy.symbols(f"E:{n}"), sympy.symbols(f"C:{n}"), strict=True))
    return ns.NoisyLogical(sympy.Or(*features), features)


def _logical_form(given: ns.Model) -> float:
    return ns.noisy_logical_form(given.cpt(), given.causes).probability(given.causes)


_support = partial(ns.support, model="noisy-or")
TABLES, STUDIES = Sizes("tables", 10, 1000, 10_000), Sizes("studies", 3, 100, 1000)
RATINGS = Sizes("ratings", 10, 1000, 10_000)

JOBS = [
    Job("`Contingency`, `mle`", CASES, int, lambda k: ns.mle(_table(k), "noisy-or")),
    Job(
        "`support`, `link_probability`",
        CASES,
        _table,
        partial(ns.link_probability, model="noisy-or"),
    ),
    Job(
        "`support`, linear with a `Prior`",
        CASES,
        _table,
        partial(ns.support, model="linear", prior="generic"),
    ),
    Job(
        "`support`, a `BetaPrior`",
        CASES,
        _table,
        lambda t: _support(t, prior=ns.BetaPrior(w0=(1, 2), w1=(2, 1))),
    ),
    Job(
        "`support`, a `GridPrior` from a file",
        Sizes("values a side", 3, 30, 100),
        _grid_file,
        lambda path: _support(_table(36), prior=ns.GridPrior.read(path)),
    ),
    Job(
        "`support`, a function as prior",
        CASES,
        _table,
        partial(_support, prior=lambda w0, w1: (1 - w0) * w1),
    ),
    Job("`support`, given a second cause", CASES, _table, lambda t: _support(t, given=t)),
    Job(
        "`bayes_factor`, `evidence`",
        Sizes("cases", 36, 2000, 20_000),
        _table,
        partial(ns.evidence, model="noisy-or"),
    ),
    Job("`strength`, with all its figures", CASES, _table, _strength),
    Job("`direction_probability`", CASES, _table, ns.direction_probability),
    Job(
        "`interaction_support`", STUDIES, _tables, partial(ns.interaction_support, model="noisy-or")
    ),
    Job(
        "`generalisation_support`",
        CASES,
        _table,
        lambda t: ns.generalisation_support(t, t, "noisy-or"),
    ),
    Job("`learn`", TABLES, _tables, ns.learn),
    Job(
        "`learn`, with intervals",
        Sizes("tables", 1, 10, 100),
        _tables,
        partial(ns.learn, interval=0.95),
    ),
    Job(
        "`LearningReport`: text, LaTeX, JSON",
        TABLES,
        lambda k: ns.learn(_tables(k)),
        members("__str__() latex() to_dict() posteriors()"),
    ),
    Job(
        "`correlate_ratings`",
        TABLES,
        _tables,
        lambda ts: [each.to_dict() for each in _correlations(ts)],
    ),
    Job("`compare_histograms`", RATINGS, int, then(_histograms, "to_dict()")),
    Job("`course`", Sizes("trials", 10, 10_000, 100_000), _trials, ns.course),
    Job(
        "`read_contingencies`, single cases",
        CASES,
        partial(cases_file, names="cause,effect"),
        ns.read_contingencies,
    ),
    Job("`read_contingencies`, labelled tables", TABLES, _tables_file, _labelled),
    Job("`derive_mle`, with data", causes(1, 2, 4), conditions, _derived),
    Job("`NoisyLogical`", Sizes("hidden causes", 2, 6, 60), int, then(_hidden, "formula")),
    Job("`NoisyLogical.cpt`", Sizes("hidden causes", 2, 6, 9), _hidden, ns.NoisyLogical.cpt),
    Job("`noisy_logical_form`", causes(3, 9, 12), model, _logical_form),
    Job(
        "`NoisyLogicalForm.distribution`",
        causes(2, 3, 5),
        lambda n: ns.noisy_logical_form(model(n).cpt(), model(n).causes),
        members("distribution()"),
    ),
    Job(
        "`plot_strength`, `plot_joint`",
        CASES,
        lambda k: ns.strength(_table(k), "noisy-or"),
        lambda s: (ns.plot_strength(s).svg(), ns.plot_joint(s).svg()),
    ),
    Job(
        "`plot_ratings`",
        Sizes("tables", 10, 100, 1000),
        lambda k: _correlations(_tables(k)),
        then(ns.plot_ratings, "svg()"),
    ),
    Job("`plot_histograms`", RATINGS, _histograms, then(ns.plot_histograms, "svg()")),
    Job(
        "`plot_course`",
        Sizes("trials", 10, 100, 1000),
        lambda k: ns.learn(ns.course(_trials(k))),
        then(ns.plot_course, "svg()"),
    ),
]
