"""Reading a million single cases and counting those that are alike, against pandas."""

import csv
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import ninand_sym as ns
from benchmarks.inputs import scratch
from benchmarks.measure import timed
from benchmarks.rows import Versus, worst


def _compared(job: str, states: list, columns: int = 10, **layout: Any) -> Versus:
    names, path = [*(f"c{i}" for i in range(1, columns)), "effect"], scratch("cases.csv")
    cells = np.random.default_rng(0).choice(np.array(states, object), (10**6, columns))
    pd.DataFrame(cells, columns=names).to_csv(path, **{"index": False} | layout)
    read = partial(pd.read_csv, path, sep=layout.get("sep", ","), usecols=names)
    causes = names[:-1] if "index_label" in layout else None
    return Versus(
        job,
        timed(partial(ns.read_answers, path, causes=causes), 3),
        "pandas `read_csv` and `value_counts`",
        timed(lambda: read().value_counts(names), 3),
        2,
        f"It does not check the cells. `read_csv` alone takes {timed(read, 3)}.",
    )


def reading() -> Iterator[Versus]:
    words = ["no", "yes"]
    yield _compared("Read a million cases, 10 columns of 0/1", [0, 1])
    layouts = (
        _compared("2 columns of 0/1", [0, 1], columns=2),
        _compared("0/1 between spaces", [0, 1], sep=" "),
        _compared("yes/no", words),
        _compared("yes/no in quotes, as R saves them", words, index=True, quoting=csv.QUOTE_ALL),
        _compared("yes/no beside a named ID", words, index=True, index_label="id"),
        _compared("6 graded columns", ["none", "mild", "severe"], columns=6),
    )
    yield worst("Read a million cases in other layouts", layouts)
