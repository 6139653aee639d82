"""Each command, with what its sizes count, and its arguments at a size."""

import shlex

from benchmarks.inputs import cases_file, model, scratch
from benchmarks.sweep.acquire import log_files, transcript_file
from benchmarks.sweep.jobs import CASES, CAUSES, Sizes, causes
from benchmarks.sweep.learning import conditions
from benchmarks.sweep.networks import PARENTS, network, network_file, of_tables
from benchmarks.sweep.trees import pairs_file


def _model(n: int) -> str:
    model(n).save(path := scratch(f"model-{n}.json"), force=True)
    return str(path)


def _out(ending: str) -> str:
    return f"--force -o {scratch('out.' + ending)}"


def _conditions(n: int) -> str:
    return shlex.join(f"--condition={name}={rate}" for name, rate in conditions(n).items())


COMMANDS = [
    ("verify", causes(5, 9, 10), "--max-n {}".format),
    ("count", CAUSES, str),
    ("trees", Sizes("trees", 10, 10**5, 10**6), "12 --limit {}".format),
    ("pci", causes(6, 30, 100), pairs_file),
    ("cpt", causes(3, 18, 21), lambda n: f"{_model(n)} {_out('csv')}"),
    ("draw", causes(3, 20, 200), lambda n: f"{_model(n)} {_out('png')}"),
    ("infer", PARENTS, lambda n: f"{network_file(network(n))} --evidence e=true"),
    ("compress", Sizes("tables", 2, 10, 100), lambda k: network_file(of_tables(k), "bif")),
    ("table trees", causes(4, 8, 9), lambda n: f"{n} {_out('parquet')}"),
    ("table shapes", causes(4, 10, 12), lambda n: f"{n} {_out('csv')}"),
    ("table counts", CAUSES, lambda n: f"{n} {_out('csv')}"),
    ("table formulas", causes(3, 6, 7), lambda n: f"{n} {_out('parquet')}"),
    ("table support", Sizes("cases", 8, 100, 316), lambda n: f"{n} {_out('csv')}"),
    ("learn", CASES, lambda k: f"{cases_file(k, 'cause,effect')} --interval 0.95"),
    ("derive", causes(1, 2, 4), _conditions),
    ("identify", CASES._replace(small=100), cases_file),
    ("questionnaire", causes(3, 30, 100), lambda n: " ".join(model(n).causes)),
    ("simulate", Sizes("models", 10, 100, 1000), "--n 7 -W {}".format),
    (
        "experiment --summarise",
        Sizes("logs", 1, 30, 300),
        lambda k: shlex.join(map(str, log_files(k))),
    ),
    ("interview", causes(3, 5, 16), lambda n: f"{transcript_file(n)} {_out('json')}"),
]
