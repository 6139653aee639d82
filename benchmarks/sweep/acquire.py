"""Acquiring a model: from answers, by an interview, and in the paper's studies."""

from functools import cache, partial
from pathlib import Path

import numpy as np

import ninand_sym as ns
from benchmarks.inputs import answers, cases_file, graded, model, scratch, tree
from benchmarks.sweep.jobs import CASES, Job, Sizes, causes, then

TRIALS = 20  # so few that many trees are plausible


def noisy(n: int, size: int = 2) -> dict[tuple, float]:
    return answers(n, size, trials=TRIALS)


def interviewed(n: int) -> ns.Interview:
    """An interview after 2n answers of a simulated expert."""
    true, rng = model(n), np.random.default_rng(0)
    interview = ns.Interview(true.causes, baseline=0, rng=0)
    for _ in range(2 * n):
        question = interview.ask()
        interview.tell(question, rng.binomial(100, true.probability(question)) / 100)
    return interview


def transcript_file(n: int) -> Path:
    """An interview with an answer for each cause alone and each pair."""
    interview = ns.Interview(tree(n).causes, baseline=0, rng=0)
    for question, rate in answers(n).items():
        interview.tell(question, rate)
    (path := scratch(f"interview-{n}.csv")).unlink(missing_ok=True)
    return ns.Transcript.start(path, "effect", interview).path


@cache
def sitting(seed: int) -> ns.Experiment:
    experiment = ns.Experiment("pci", 4, rng=seed)
    for active in experiment.questions:
        experiment.observe(active, 100)
    for active, (effects, cases) in experiment.observed.items():
        experiment.tell(active, effects / cases)
    return experiment


def log_files(count: int) -> list[Path]:
    paths = [scratch(f"log-{seed}.json") for seed in range(count)]
    for seed, path in enumerate(paths):
        path.unlink(missing_ok=True)
        sitting(seed).save(path)
    return paths


def _identified(given: dict) -> ns.Identification:
    return ns.identify(given, trials=TRIALS)


def _skipping(n: int) -> None:
    interview = ns.Interview(tree(n).causes, baseline=0, rng=0)
    interview.skip(interview.ask())
    interview.undo()
    ns.Transcript.start(path := scratch("new.csv"), "effect", interview)
    path.unlink()


def _summary(paths: list[Path]) -> None:
    results = [ns.Experiment.load(path).result() for path in paths]
    for each in (results[0], ns.summarise_experiments(results)):
        each.table(), each.to_dict()


def _read(path: Path) -> object:
    found = ns.read_answers(path)
    return found.set_at(1), found.cases(100), found.with_orders(found.variables)


_REPORT = "__str__() table() to_dict() worst_rows()"

JOBS = [
    Job("`questionnaire`", causes(3, 30, 100), lambda n: tree(n).causes, ns.questionnaire),
    Job("`read_answers`", CASES, cases_file, _read),
    Job("`identify`, noisy answers", causes(4, 20, 30), noisy, then(_identified, "model")),
    Job("`identify`, with confidence", causes(4, 10, 30), noisy, then(_identified, "confidence")),
    Job("`identify`, with its whole report", causes(4, 10, 30), noisy, then(_identified, _REPORT)),
    Job("`identify` by PCI", causes(4, 30, 100), noisy, partial(ns.identify, method="pci")),
    Job(
        "`identify` by SE",
        causes(4, 11, 13),
        partial(noisy, size=3),
        partial(ns.identify, method="se"),
    ),
    Job(
        "`identify` by SE with a threshold",
        causes(4, 6, 7),
        partial(answers, size=3),
        then(partial(ns.identify, method="se-threshold"), "rounds"),
    ),
    Job("`identify` a CPT", causes(4, 11, 14), lambda n: model(n).cpt(), ns.identify),
    Job(
        "`identify` with a given tree",
        causes(4, 10, 30),
        lambda n: (noisy(n), tree(n)),
        lambda x: ns.identify(x[0], tree=x[1]),
    ),
    Job(
        "`identify`, `write_report`",
        causes(3, 10, 30),
        noisy,
        lambda x: ns.write_report(_identified(x), scratch("report.html"), force=True),
    ),
    Job(
        "`compress`",
        Sizes("graded causes", 2, 4, 6),
        lambda n: graded(n).distributions(),
        then(ns.compress, "baseline to_dict()"),
    ),
    Job("`Interview`, 2n questions", causes(3, 5, 10), int, then(interviewed, "result() enough")),
    Job("`Interview.skip`, `undo`, `Transcript.start`", causes(3, 7, 20), int, _skipping),
    Job(
        "`Transcript.resume`, `save`",
        causes(3, 7, 20),
        transcript_file,
        then(ns.Transcript.resume, "save()"),
    ),
    Job(
        "`simulate`, 7 causes",
        Sizes("models", 10, 100, 1000),
        int,
        then(lambda k: ns.simulate(7, models=k), "table() to_list()"),
    ),
    Job(
        "`plot_simulation`",
        Sizes("sizes", 1, 2, 8),
        lambda k: ns.simulate(range(3, 3 + k), models=5),
        then(ns.plot_simulation, "svg()"),
    ),
    Job(
        "`Experiment`, with its log",
        Sizes("sittings", 1, 30, 300),
        int,
        lambda k: (sitting.cache_clear(), log_files(k)),
    ),
    Job(
        "`Experiment.load`, `summarise_experiments`", Sizes("logs", 1, 30, 300), log_files, _summary
    ),
]
