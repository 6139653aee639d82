"""`simulate`: the paper's section 8, with our own methods beside its three."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from ninand_sym import jobs
from ninand_sym.acquire.elimination import MAX_BY_TRIPLES
from ninand_sym.errors import InputError, brief, in_order, iterable, one_of, option, whole_number
from ninand_sym.files.guard import FilePath
from ninand_sym.files.read.cells import MAX_COUNT
from ninand_sym.jobs.checkpoints import checkpoint_at
from ninand_sym.model.probabilities import checked_probability
from ninand_sym.studies.design import PROBABILITIES, seed_of
from ninand_sym.studies.outcomes import Simulation, outcome_of
from ninand_sym.studies.trials import Score, Setup, Shard, run_shard
from ninand_sym.trees.sampling import Rng

METHODS = ("dn", "se", "pci", "likelihood", "interview")
MAX_MODELS = 100_000

_MODELS_A_SHARD = {8: 100, 9: 25, 10: 6}  # by causes: each one more takes four times as long


def simulate(
    n: int | Iterable[int] = (4, 5, 6, 7),
    methods: str | Iterable[str] = METHODS[:4],
    *,
    trials: int = 100,
    models: int = 1000,
    probabilities: tuple[float, float] = PROBABILITIES,
    questions: int = 20,
    rng: Rng = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    checkpoint: FilePath | None = None,
    progress: bool = False,
) -> Simulation:
    """Score each method on random true models, with a simulated expert.

    Parameters
    ----------
    n : int or iterable of int
        The numbers of causes, each from 3 to 14.
    methods : str or iterable of str
        Of "dn", "se", "pci", "likelihood" and "interview".
    trials : int
        The paper's K: an answer is the effect's rate in so many sampled cases.
    models : int
        The paper's W: the number of uniform true trees for each n, from 2 to 100,000.
    probabilities : tuple of float
        The range, (low, high), in which the true single-causal probabilities are uniform.
    questions : int
        The number of answers after which "interview" stops.
    rng : int or numpy.random.Generator
        A seed or a generator.
    workers : int, optional
        The number of threads. Default: one for each core.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers then do the job.
    checkpoint : str or path, optional
        A file that keeps finished work. The same call resumes from it.
    progress : bool
        Whether to show a bar on standard error.

    Returns
    -------
    Simulation
        An outcome for each n and method.

    Examples
    --------
    >>> [(r.method, r.questions) for r in simulate(4, models=10).results]
    [('dn', 15), ('se', 8), ('pci', 10), ('likelihood', 10)]
    """
    sizes = sorted({whole_number(size, option("n"), 3, MAX_BY_TRIPLES) for size in _listed(n)})
    models = whole_number(models, option("models"), 2, MAX_MODELS)
    chosen = _methods(methods)
    settings = Setup(
        chosen,
        whole_number(trials, option("trials"), 1, MAX_COUNT),
        _range(probabilities),
        whole_number(
            questions, option("questions"), sizes[-1] if "interview" in chosen else 1, 1000
        ),
        seed_of(rng),
    )
    shards = [
        Shard(settings, size, range(start, min(start + step, models)))
        for size in sizes
        for step in [_models_a_shard(size, chosen)]
        for start in range(0, models, step)
    ]
    stored = {"job": "simulate", "n": sizes, "models": models, **settings._asdict()}
    done = jobs.run(
        run_shard,
        shards,
        weights=[len(shard.models) * 2 ** max(8, shard.n) for shard in shards],
        workers=workers,
        scheduler=scheduler,
        checkpoint=checkpoint_at(checkpoint, stored, list, _scores),
        progress="Simulating" if progress else None,
    )
    grouped = defaultdict(list)
    for shard, scores in zip(shards, done, strict=True):
        for score in scores:
            grouped[shard.n, score.method, score.questions].append(score)
    outcomes = [
        outcome_of(size, scores, settings.trials) for (size, _, _), scores in grouped.items()
    ]
    last = {(each.n, each.method): each for each in outcomes}
    curves = tuple(each for each in outcomes if each.method == "interview")
    return Simulation(
        tuple(last.values()), curves, settings.trials, settings.probabilities, settings.seed
    )


def _models_a_shard(n: int, methods: tuple[str, ...]) -> int:
    """Well under a second's work, or else one model. Checkpoints depend on these numbers."""
    return 1 if "interview" in methods else _MODELS_A_SHARD.get(max(n, 8), 1)


def _scores(stored: list[list[object]]) -> list[Score]:
    return list(map(Score._make, stored))


def _listed(value: object) -> list[object]:
    if not (items := list(islice(value, 1000)) if iterable(value) else [value]):
        raise InputError("at least one number of causes and one method are needed")
    return items


def _methods(given: str | Iterable[str]) -> tuple[str, ...]:
    names = [one_of(name, option("methods"), METHODS) for name in _listed(given)]
    return tuple(name for name in METHODS if name in names)


def _range(given: object) -> tuple[float, float]:
    pair = in_order(given, "the range's ends")
    if len(pair) != 2:
        raise InputError(f"probabilities= must be (low, high), not {brief(given)}")
    names = [option(end, f"the {end} end of probabilities=") for end in ("low", "high")]
    low, high = map(float, map(checked_probability, pair, names))
    if low > high:
        raise InputError(f"{names[0]} is {low:g}, which is above {names[1]}, {high:g}")
    return low, high
